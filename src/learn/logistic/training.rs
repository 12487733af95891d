//! Training: from the uploads to shares, through the formulas, and back to an encrypted model and its deliveries.

use std::collections::BTreeMap;

use serde_json::Value;

use super::encrypted::Content;
use super::plan::{Plan, kept_bits};
use super::{Encoding, EncryptedLogisticModel, LogisticCollection, LogisticOptions, train};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure};
use crate::learn::TableSchema;
use crate::learn::common::{Snapshot, UploadSchema, end_to_end, row_starts};
use crate::link::{JobKind, Task};
use crate::paillier::{Ciphertexts, PublicKey};
use crate::protocols::{AtStore, Description, Encrypted, Job, Output, Side, Source, Store};

const MAX_RUN_BYTES: usize = 255;

/// What ties a delivered model to its schema and its run.
pub(super) fn subject(schema: &TableSchema, run: &str) -> String {
    format!("logistic model {} {run}", blake3::Hash::from_bytes(schema.digest()))
}

impl Store {
    /// Trains on the uploads that the collection has now, but for those of owners who have been revoked. It may change
    /// while the task runs.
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
        let Snapshot { headers, vectors } = collection.snapshot(&self.roster())?;
        let description =
            Description::new(JobKind::TrainLogistic, Source::Uploads(headers)).with_recipients(recipients)?;
        let job = TrainLogistic::new(&description, self.key(), collection.schema(), run, *options, Some(&vectors))?;
        self.run(description, job)
    }
}

pub(crate) struct TrainLogistic {
    schema: TableSchema,
    name: String,
    options: LogisticOptions,
    encoding: Encoding,
    plan: Plan,
    /// The rows of each upload.
    counts: Vec<usize>,
    /// Those of all uploads.
    words: Encrypted,
}

impl TrainLogistic {
    fn new(
        description: &Description,
        key: &PublicKey,
        schema: &TableSchema,
        name: &str,
        options: LogisticOptions,
        vectors: AtStore<&[Ciphertexts]>,
    ) -> Result<Self> {
        ensure!(name.len() <= MAX_RUN_BYTES, InvalidArgument, "a run's name is at most {MAX_RUN_BYTES} bytes long");
        let mut consents = description.uploads().iter().filter_map(|header| header.consent.as_ref());
        let expected = schema.name_in_uploads();
        ensure!(consents.all(|consent| consent.claim.schema == expected), Refused, "an upload is for another schema");
        let encoding = Encoding::of(schema)?;
        let counts = description.rows_of_uploads(encoding.max_rows())?;
        let words = end_to_end(key, &encoding.word_range()?, &counts, encoding.words, vectors)?;
        let plan = Plan::new(&encoding, counts.iter().sum(), &options)?;
        Ok(Self { schema: schema.clone(), name: name.to_owned(), options, encoding, plan, counts, words })
    }
}

impl Job for TrainLogistic {
    type Output = EncryptedLogisticModel;

    fn write(&self, writer: &mut Writer) {
        self.schema.write(writer);
        writer.text(&self.name).u64(self.options.c.to_bits());
        writer.option(self.options.iterations, |iterations, writer| _ = writer.size(iterations));
    }

    fn read(description: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let schema = TableSchema::read(reader)?;
        let name = reader.text()?;
        let c = f64::from_bits(reader.u64()?);
        let iterations = reader.option(|reader| reader.size(usize::MAX))?;
        Self::new(description, key, &schema, name, LogisticOptions { c, iterations }, None)
    }

    fn parameters(&self) -> Value {
        let columns: Vec<_> = self.schema.columns().iter().map(|column| column.name()).collect();
        serde_json::json!({"run": self.name, "columns": columns, "C": self.options.c, "iterations": self.options.iterations})
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<EncryptedLogisticModel>> {
        let Self { encoding, plan, .. } = self;
        let masked = side.mask(&self.words).await?;
        let words = side.party.unmask_bits(&masked).await?;
        let starts = row_starts(&self.counts, encoding.words, masked.packing);
        let blocks = starts.chunks(plan.block_rows).map(|starts| encoding.block(&words, starts, kept_bits(plan.rows)));
        let trained = train(&mut side.party, encoding, plan, blocks.collect()).await?;
        let limbs = side.party.limbs_of(&trained.joined()).await?;

        let subject = subject(&self.schema, &self.name);
        let mut deliveries = BTreeMap::new();
        for recipient in side.description.recipients.clone() {
            let delivery = side.deliver(&limbs, &recipient, Some(&subject)).await?;
            deliveries.extend(delivery.map(|delivery| (recipient, delivery)));
        }
        let limbs = side.encrypt(&limbs, Output::Packed).await?;
        let content = limbs.map(|limbs| Content { schema: self.schema.clone(), rows: plan.rows, limbs });
        let provenance = side.certify(content.as_ref().map(Content::digest).transpose()?).await?;
        Ok(content.map(|content| EncryptedLogisticModel { content, provenance, deliveries: deliveries.into() }))
    }
}
