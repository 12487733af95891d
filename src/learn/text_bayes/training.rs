//! Training: from the corpus to shares, through the formulas, and back to an encrypted model.

use num_traits::{Signed, Zero};
use serde_json::Value;

use super::model::Content;
use super::schema::Table;
use super::{Prepared, TextCorpus, TextModel, TextSchema, train};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure};
use crate::link::{JobKind, Task};
use crate::paillier::{MAX_VALUES, PublicKey};
use crate::protocols::{AtStore, Description, Encrypted, Job, Output, Side, Source, Store};

impl Store {
    /// Trains on the uploads that the corpus has now, but for those of owners who have been revoked. The corpus may
    /// change while the task runs.
    pub fn train_text(&self, corpus: &TextCorpus) -> Result<Task<TextModel>> {
        let (headers, sum) = corpus.snapshot(&self.roster())?;
        let schema = corpus.schema();
        let mut counts = Encrypted::from(sum);
        // With the widest range, the work and the model's size follow from the schema alone.
        counts.shape.range = schema.counts_of(schema.max_uploads())?;
        let job = TrainText { table: schema.table(), counts, schema: Some(schema.clone()) };
        self.run(Description::new(JobKind::TrainText, Source::Uploads(headers)), job)
    }
}

pub(crate) struct TrainText {
    table: Table,
    counts: Encrypted,
    schema: AtStore<TextSchema>,
}

impl Job for TrainText {
    type Output = TextModel;

    fn write(&self, writer: &mut Writer) {
        self.table.write(writer);
        self.counts.write(writer);
    }

    fn read(_: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let table = Table::read(reader)?;
        let counts = Encrypted::read(key, MAX_VALUES, reader)?;
        let range = &counts.shape.range;
        let are_counts = range.min_steps().is_zero() && range.max_steps().is_positive() && range.decimals() == 0;
        ensure!(are_counts && counts.shape.len == table.len(), Format, "the job's vector is not a table of counts");
        Ok(Self { table, counts, schema: None })
    }

    fn parameters(&self) -> Value {
        self.table.to_json()
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<TextModel>> {
        side.party.take::<Prepared>();
        let counts = side.mask(&self.counts).await?;
        let parameters = train(&mut side.party, self.table, &counts).await?;

        let weights = side.encrypt(&parameters.weights, Output::Packed).await?;
        let priors = side.encrypt(&parameters.priors, Output::Packed).await?;
        let content = self.schema.clone().zip(weights.zip(priors));
        let content = content.map(|(schema, (weights, priors))| Content { schema, weights, priors });
        let provenance = side.certify(content.as_ref().map(Content::digest).transpose()?).await?;

        // The shares stay with the link, so that the first query need not open the model again.
        let prepared = Prepared::new(&mut side.party, provenance.digest, self.table, parameters).await?;
        side.party.keep(prepared);
        Ok(content.map(|content| TextModel { content, provenance }))
    }
}
