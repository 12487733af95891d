//! Training: from the corpus to shares, through the formulas, and back to an encrypted model.

use super::schema::Table;
use super::{Classifier, TextCorpus, TextSchema, train};
use crate::base::codec::{Reader, decode, encode};
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure};
use crate::link::Task;
use crate::paillier::{Ciphertexts, PublicKey};
use crate::protocols::{Job, LeadSide, Output, Store, StoreSide};

/// A trained classifier, encrypted under the shared key. Clones are cheap.
#[derive(Clone, Debug)]
pub struct TextModel {
    /// Random, so that the store and a lead can tell whether their link already has this model's shares.
    pub(super) id: [u8; 16],
    pub(super) schema: TextSchema,
    pub(super) weights: Ciphertexts,
    pub(super) priors: Ciphertexts,
}

impl TextModel {
    /// The schema.
    pub fn schema(&self) -> &TextSchema {
        &self.schema
    }

    /// The saved form, still encrypted.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (weights, priors) = (self.weights.to_show()?, self.priors.to_show()?);
        Ok(saved::save(Kind::TEXT_MODEL, self.weights.key().id(), |writer| {
            self.schema.write(writer.raw(&self.id));
            weights.write(writer);
            priors.write(writer);
        }))
    }

    /// Loads the saved form of a model under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::TEXT_MODEL, key.id(), bytes, |reader| {
            let (id, schema) = (reader.array()?, TextSchema::read(reader)?);
            let (weights, priors) = (Ciphertexts::read(key, reader)?, Ciphertexts::read(key, reader)?);
            let Table { classes, buckets } = schema.table();
            ensure!(
                (weights.len(), priors.len()) == (classes * buckets, classes),
                Format,
                "the model does not match its schema"
            );
            Ok(Self { id, schema, weights, priors })
        })
    }
}

impl Store {
    /// Trains on the uploads that the corpus has now. The corpus may change while the task runs.
    pub fn train_text(&self, corpus: &TextCorpus) -> Result<Task<TextModel>> {
        let (counts, schema) = (self.adopt(corpus.counts()?)?, corpus.schema().clone());
        self.start(|jobs| async move { jobs.run(Job::TrainText, |store| store.train_text(&schema, &counts)).await })
    }
}

/// The first message of a job on a model.
pub(super) fn describe(id: [u8; 16], table: Table) -> Vec<u8> {
    encode(|writer| table.write(writer.raw(&id)))
}

pub(super) fn read_description(reader: &mut Reader) -> Result<([u8; 16], Table)> {
    Ok((reader.array()?, Table::read(reader)?))
}

impl StoreSide {
    async fn train_text(mut self, schema: &TextSchema, counts: &Ciphertexts) -> Result<TextModel> {
        let (id, table) = (self.party.rng.array(), schema.table());
        self.party.send(describe(id, table)).await?;
        self.party.take::<Classifier>();
        let counts = self.mask(counts, counts.range().clone()).await?;
        let parameters = train(&mut self.party, table, &counts).await?;
        let weights = self.encrypt(&parameters.weights, Output::Packed).await?;
        let priors = self.encrypt(&parameters.priors, Output::Packed).await?;
        let classifier = Classifier::prepare(&mut self.party, id, table, parameters).await?;
        self.party.keep(classifier);
        Ok(TextModel { id, schema: schema.clone(), weights, priors })
    }
}

impl LeadSide {
    pub(crate) async fn train_text(mut self) -> Result<()> {
        let (id, table) = decode(&self.party.receive().await?, read_description)?;
        self.party.take::<Classifier>();
        let counts = self.masked().await?;
        let parameters = train(&mut self.party, table, &counts).await?;
        self.encrypt(&parameters.weights, Output::Packed).await?;
        self.encrypt(&parameters.priors, Output::Packed).await?;
        let classifier = Classifier::prepare(&mut self.party, id, table, parameters).await?;
        self.party.keep(classifier);
        Ok(())
    }
}
