//! Delivery: a vector moves from the shared key to one owner's, and the store signs it.

use serde_json::Value;

use super::convert::BATCH;
use super::masking::{GAP_BITS, Slots, Use};
use super::{AtStore, Description, Encrypted, Job, Output, Owner, Side, Source, Store};
use crate::base::codec::{Reader, Writer};
use crate::base::saved::Kind;
use crate::base::{Result, ensure};
use crate::link::{JobKind, Net, Role, Task, signed};
use crate::paillier::{Ciphertexts, MAX_VALUES, Packing, Plaintexts, PublicKey, Shape};
use crate::shares::{Reason, Shared};

const MAX_SUBJECT_BYTES: usize = 1024;

impl Store {
    /// A message that only the owner `recipient` can read, with [`Owner::open`]. The subject, at most 1024
    /// bytes, says which result this is, so that the network cannot pass one off as another.
    ///
    /// The vector can be any under the key, so the default rules do not allow this.
    pub fn deliver(&self, x: &Ciphertexts, recipient: &str, subject: &str) -> Result<Task<Vec<u8>>> {
        ensure!(
            subject.len() <= MAX_SUBJECT_BYTES,
            InvalidArgument,
            "a subject is at most {MAX_SUBJECT_BYTES} bytes long"
        );
        self.deliver_as(Description::new(JobKind::Deliver, Source::Vectors), x, recipient, subject.to_owned())
    }

    /// The same, as a job that says where the vector comes from.
    pub(crate) fn deliver_as(
        &self,
        description: Description,
        x: &Ciphertexts,
        recipient: &str,
        subject: String,
    ) -> Result<Task<Vec<u8>>> {
        let x = self.adopt(x)?;
        let size = BATCH / 4 * packing_to_deliver(x.shape()).0.slots;
        self.start(description.with_recipients(&[recipient])?, |runner| async move {
            let parts = runner.run_in_parts("deliver", size, [x], |[x]| Ok(Deliver { x: x.into() })).await?;
            sign_delivery(&runner.net, &Ciphertexts::join(&parts)?, &subject)
        })
    }
}

/// Packing first makes for fewer decryptions, unless the values are too wide for slots. Values whose range is only
/// claimed could spill into each other's, so they are checked as digits.
fn packing_to_deliver(x: &Shape) -> (Packing, Use) {
    let (packing, purpose) = match x.is_claimed {
        true => (Packing::with_slots_of(&x.key, x.range.span().bits() + GAP_BITS), Use::Digits),
        false => (Packing::tightest(&x.key, &x.range), Use::Whole),
    };
    match packing {
        Ok(packing) if !x.is_packed() => (packing, purpose),
        _ => (x.packing, Use::Whole),
    }
}

/// The lead sees each plaintext under a mask, and encrypts that for the recipient.
pub(crate) struct Deliver {
    x: Encrypted,
}

impl Job for Deliver {
    type Output = Ciphertexts;

    fn write(&self, writer: &mut Writer) {
        self.x.write(writer);
    }

    fn read(description: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        ensure!(description.recipients.len() == 1, Format, "a delivery has one recipient");
        Ok(Self { x: Encrypted::read(key, MAX_VALUES, reader)? })
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"x": self.x.outline()})
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<Ciphertexts>> {
        let (packing, purpose) = packing_to_deliver(&self.x.shape);
        let slots = Slots { x: &self.x, range: self.x.shape.range.clone(), packing };
        let (masked, audit) = side.open(Reason::MaskedToDeliver, purpose, [slots]).await?;
        side.settle_digits(audit, &masked);
        let owner = Some(side.key_of(&side.description.recipients[0])?);
        let [masked] = masked;
        side.encrypt_above_minimum(Shape { owner, packing, ..self.x.shape.clone() }, masked.halves).await
    }
}

impl Side {
    /// Shared values as a delivery, for a recipient or asker that the job's description names.
    pub async fn deliver(&mut self, x: &Shared, to: &str, subject: AtStore<&str>) -> Result<AtStore<Vec<u8>>> {
        let vector = self.encrypt(x, Output::For(to)).await?;
        vector.zip(subject).map(|(vector, subject)| sign_delivery(&self.party.net, &vector, subject)).transpose()
    }
}

/// The store's signed message round a vector that is under an owner's key.
fn sign_delivery(net: &Net, vector: &Ciphertexts, subject: &str) -> Result<Vec<u8>> {
    let shown = vector.to_show()?;
    Ok(signed::seal(Kind::DELIVERY, &net.roster(), net.name(), net.identity(), |writer| {
        shown.write(writer.text(subject))
    }))
}

/// What ties an answer to its query, and to the digest of the schema that names its labels.
pub(crate) fn answer_subject(query: &str, schema: [u8; 32]) -> String {
    format!("{query} {}", blake3::Hash::from_bytes(schema))
}

fn expect_request(is_ours: bool) -> Result<()> {
    ensure!(is_ours, Refused, "it answers another request");
    Ok(())
}

impl Owner {
    /// The values in a delivery, if the store signed it for this owner under this subject.
    pub fn open(&self, delivery: &[u8], subject: &str) -> Result<Plaintexts> {
        self.open_if(delivery, |found| expect_request(found == subject))
    }

    /// The values in an answer whose subject is [`answer_subject`], for this schema if one is given.
    pub(crate) fn open_answer(&self, answer: &[u8], query: &str, schema: Option<[u8; 32]>) -> Result<Plaintexts> {
        self.open_if(answer, |found| {
            expect_request(found.rsplit_once(' ').is_some_and(|(asked, _)| asked == query))?;
            let fits = schema.is_none_or(|digest| found == answer_subject(query, digest));
            ensure!(fits, InvalidArgument, "the query was made for another schema");
            Ok(())
        })
    }

    fn open_if(&self, delivery: &[u8], check_subject: impl FnOnce(&str) -> Result<()>) -> Result<Plaintexts> {
        signed::open(Kind::DELIVERY, self.roster(), Role::Store, delivery, |_, reader| {
            check_subject(reader.text()?)?;
            self.secret_key().decrypt(&Ciphertexts::read(self.key(), reader)?)
        })
    }
}
