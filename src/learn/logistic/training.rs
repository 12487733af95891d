//! Training: from the uploads to shares, through the formulas, and back to an encrypted model and its deliveries.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::plan::{Plan, kept_bits};
use super::{Encoding, LogisticCollection, LogisticOptions, MAX_LOGISTIC_ROWS, Trained, train};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure, error};
use crate::learn::TableSchema;
use crate::learn::uploads::{end_to_end, row_starts};
use crate::link::{Role, Task};
use crate::paillier::{Ciphertexts, PublicKey};
use crate::protocols::{Job, LeadSide, Output, Store, StoreSide, sign_delivery};
use crate::shares::{LIMBS, Masked, Party, Shared};

const MAX_RUN_BYTES: usize = 255;
const MAX_RECIPIENTS: usize = 1 << 16;

/// What ties a delivered model to its schema and its run.
pub(super) fn subject(schema: &TableSchema, run: &str) -> String {
    format!("logistic model {} {run}", blake3::Hash::from_bytes(schema.digest()))
}

/// What training leaves at the store: the model under the shared key, and a copy for each recipient under its
/// own. The store can read neither. Clones are cheap.
#[derive(Clone, Debug)]
pub struct EncryptedLogisticModel {
    pub(super) schema: TableSchema,
    pub(super) rows: usize,
    /// The limbs of a [`Trained`].
    pub(super) limbs: Ciphertexts,
    deliveries: Arc<BTreeMap<String, Vec<u8>>>,
}

impl EncryptedLogisticModel {
    /// The schema.
    pub fn schema(&self) -> &TableSchema {
        &self.schema
    }

    /// The message for a recipient that the run named, which [`crate::Owner::logistic_model`] opens.
    pub fn delivery(&self, recipient: &str) -> Result<&[u8]> {
        let unnamed = || error!(Refused, "{recipient:?} was not named as a recipient of this run").by(recipient);
        self.deliveries.get(recipient).map(Vec::as_slice).ok_or_else(unnamed)
    }

    /// The saved form, still encrypted.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let limbs = self.limbs.to_show()?;
        Ok(saved::save(Kind::LOGISTIC_MODEL, self.limbs.key().id(), |writer| {
            self.schema.write(writer);
            limbs.write(writer.size(self.rows));
            writer.size(self.deliveries.len());
            self.deliveries.iter().for_each(|(recipient, delivery)| _ = writer.text(recipient).bytes(delivery));
        }))
    }

    /// Loads the saved form of a model under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::LOGISTIC_MODEL, key.id(), bytes, |reader| {
            let (schema, rows) = (TableSchema::read(reader)?, reader.size(MAX_LOGISTIC_ROWS)?);
            let (limbs, len) = (Ciphertexts::read(key, reader)?, Trained::<()>::len(&Encoding::of(&schema)?));
            ensure!(limbs.len() == LIMBS * len, Format, "the model does not match its schema");
            let deliveries = (0..reader.count(1)?).map(|_| Ok((reader.text()?.into(), reader.bytes()?.into())));
            Ok(Self { schema, rows, limbs, deliveries: Arc::new(deliveries.collect::<Result<_>>()?) })
        })
    }
}

/// What is public about a run. The store tells it to the lead.
struct Run {
    schema: TableSchema,
    options: LogisticOptions,
    /// The rows of each upload, fewest first.
    counts: Vec<usize>,
    recipients: Vec<String>,
}

impl Run {
    fn rows(&self) -> usize {
        self.counts.iter().sum()
    }

    fn write(&self, writer: &mut Writer) {
        self.schema.write(writer);
        writer.u64(self.options.c.to_bits()).size(self.options.iterations.unwrap_or(0)).size(self.counts.len());
        self.counts.iter().for_each(|&count| _ = writer.size(count));
        writer.texts(&self.recipients);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let schema = TableSchema::read(reader)?;
        let c = f64::from_bits(reader.u64()?);
        let options = LogisticOptions { c, iterations: Some(reader.u64()? as usize).filter(|&count| count > 0) };
        let counts = (0..reader.count(8)?).map(|_| reader.size(MAX_LOGISTIC_ROWS)).collect::<Result<_>>()?;
        let recipients = reader.texts(MAX_RECIPIENTS)?.into_iter().map(Into::into).collect();
        Ok(Self { schema, options, counts, recipients })
    }

    /// The limbs of the model, from the words of all uploads.
    async fn train(&self, party: &mut Party, words: Masked) -> Result<Shared> {
        let encoding = Encoding::of(&self.schema)?;
        let plan = Plan::new(&encoding, self.rows(), &self.options)?;
        let (starts, end) = row_starts(&self.counts, encoding.words, words.packing);
        ensure!((words.len, &words.range) == (end, &encoding.word_range()?), Format, "the rows do not match the run");
        let words = party.unmask_bits(&words).await?;
        let blocks = starts.chunks(plan.block_rows).map(|starts| encoding.block(&words, starts, kept_bits(plan.rows)));
        let trained = train(party, &encoding, &plan, blocks.collect()).await?;
        party.limbs_of(&trained.joined()).await
    }
}

impl Store {
    /// Trains on the uploads that the collection has now. It may change while the task runs.
    ///
    /// Only `recipients`, owners on the roster, can ever open the model; there may be none. `run` is a public
    /// name of at most 255 bytes, which a recipient must know, so that no other run's model can pass for this one.
    pub fn train_logistic(
        &self,
        collection: &LogisticCollection,
        run: &str,
        recipients: &[impl AsRef<str>],
        options: &LogisticOptions,
    ) -> Result<Task<EncryptedLogisticModel>> {
        options.check()?;
        ensure!(run.len() <= MAX_RUN_BYTES, InvalidArgument, "a run's name is at most {MAX_RUN_BYTES} bytes long");
        ensure!(recipients.len() <= MAX_RECIPIENTS, InvalidArgument, "a run has at most {MAX_RECIPIENTS} recipients");
        let (recipients, roster) = (Vec::from_iter(recipients.iter().map(|name| name.as_ref().into())), self.roster());
        recipients.iter().try_for_each(|name: &String| roster.owner_key(self.key(), name).map(drop))?;

        let (mut uploads, schema) = (collection.snapshot(self.key())?, collection.schema().clone());
        // The lead sees their lengths. In the ledger's order it could tell whose each is.
        uploads.sort_by_key(|upload| upload.count);
        let words = end_to_end(&Vec::from_iter(uploads.iter().map(|upload| upload.vectors[0].clone())))?;
        let (subject, counts) = (subject(&schema, run), uploads.iter().map(|upload| upload.count).collect());
        let run = Run { schema, options: *options, counts, recipients };
        Plan::new(&Encoding::of(&run.schema)?, run.rows(), options)?;
        self.start(|jobs| async move {
            let (limbs, copies) = jobs.run(Job::TrainLogistic, |store| store.train_logistic(&run, &words)).await?;
            let deliveries = run.recipients.iter().zip(&copies);
            let deliveries =
                deliveries.map(|(name, copy)| Ok((name.clone(), sign_delivery(&jobs.net, copy, &subject)?)));
            let deliveries = Arc::new(deliveries.collect::<Result<_>>()?);
            Ok(EncryptedLogisticModel { rows: run.rows(), schema: run.schema, limbs, deliveries })
        })
    }
}

impl StoreSide {
    async fn train_logistic(mut self, run: &Run, words: &Ciphertexts) -> Result<(Ciphertexts, Vec<Ciphertexts>)> {
        self.party.send(encode(|writer| run.write(writer))).await?;
        let words = self.mask(words, words.range().clone()).await?;
        let (limbs, mut copies) = (run.train(&mut self.party, words).await?, Vec::new());
        for recipient in &run.recipients {
            copies.push(self.encrypt(&limbs, Output::For(recipient)).await?);
        }
        Ok((self.encrypt(&limbs, Output::Packed).await?, copies))
    }
}

impl LeadSide {
    pub(crate) async fn train_logistic(mut self) -> Result<()> {
        let (run, roster) = (decode(&self.party.receive().await?, Run::read)?, self.party.net.roster());
        let owners: BTreeSet<_> = roster.named(Role::Owner).collect();
        if let Some(stranger) = run.recipients.iter().find(|name| !owners.contains(name.as_str())) {
            return Err(error!(Refused, "the recipient {stranger:?} is no owner on the lead's roster").by(stranger));
        }
        let words = self.masked().await?;
        let limbs = run.train(&mut self.party, words).await?;
        for recipient in &run.recipients {
            self.encrypt(&limbs, Output::For(recipient)).await?;
        }
        self.encrypt(&limbs, Output::Packed).await
    }
}
