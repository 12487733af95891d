//! Delivery: a vector moves from the shared key to one owner's, and the store signs it.

use super::convert::BATCH;
use super::{Job, LeadSide, Owner, Store, StoreSide};
use crate::arith::Nat;
use crate::base::saved::Kind;
use crate::base::{Result, ensure};
use crate::link::{Net, Role, Task, signed};
use crate::paillier::{Ciphertexts, Packing, Plaintexts, Shape};
use crate::shares::Reason;

const MAX_SUBJECT_BYTES: usize = 1024;

impl Store {
    /// A message that only the owner `recipient` can read, with [`Owner::open`]. The subject, at most 1024
    /// bytes, says which result this is, so that the network cannot pass one off as another.
    pub fn deliver(&self, x: &Ciphertexts, recipient: &str, subject: &str) -> Result<Task<Vec<u8>>> {
        ensure!(
            subject.len() <= MAX_SUBJECT_BYTES,
            InvalidArgument,
            "a subject is at most {MAX_SUBJECT_BYTES} bytes long"
        );
        let (x, recipient, subject) = (self.adopt(x)?, recipient.to_owned(), subject.to_owned());
        self.roster().owner_key(self.key(), &recipient)?;
        // Packing first makes for fewer decryptions, unless the values are too wide for slots.
        let packing = Packing::tightest(self.key(), x.range()).ok().filter(|_| !x.is_packed()).unwrap_or(x.packing());
        let shape = Shape { packing, ..Shape::single(self.key(), x.range().clone(), x.len()) };
        self.start(|jobs| async move {
            let part = |store: StoreSide, [x]: [Ciphertexts; 1]| {
                store.deliver(Shape { len: x.len(), ..shape.clone() }, x, &recipient)
            };
            let parts = jobs.run_in_parts((Job::Deliver, "deliver", BATCH / 4 * packing.slots), [x], part).await?;
            sign_delivery(&jobs.net, &Ciphertexts::join(&parts)?, &subject)
        })
    }
}

impl StoreSide {
    /// The lead sees each plaintext plus a mask that is uniform modulo N, and encrypts that for the owner.
    async fn deliver(mut self, shape: Shape, x: Ciphertexts, recipient: &str) -> Result<Ciphertexts> {
        let shape = Shape { owner: Some(self.name_owner(recipient).await?), ..shape };
        let key = &shape.key;
        let packed = if x.packing() == shape.packing { x.residues() } else { &x.pack(shape.packing) };
        let masks = key.reduce(
            &(0..shape.count()).map(|_| Nat::random(key.bits() + 128, &mut self.party.rng)).collect::<Vec<_>>(),
        );
        self.open_to_lead(packed, &masks).await?;
        let corrections: Vec<_> = masks.iter().map(|mask| Nat::from(0).sub_mod(mask, key.n())).collect();
        let halves = self.receive_encrypted(&shape, &corrections).await?;
        Ciphertexts::computed(shape, halves)
    }
}

impl LeadSide {
    pub async fn deliver(mut self) -> Result<()> {
        let (_, owner) = self.receive_owner().await?;
        let masked = self.open(Reason::MaskedToDeliver).await?;
        self.send_encrypted(Some(&owner), &masked).await
    }
}

/// The store's signed message round a vector that is under an owner's key.
pub(crate) fn sign_delivery(net: &Net, vector: &Ciphertexts, subject: &str) -> Result<Vec<u8>> {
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
