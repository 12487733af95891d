//! Training: from the corpus to shares, through the formulas, and back to an encrypted model.

use num_traits::{Signed, Zero};

use super::schema::Table;
use super::{Classifier, TextCorpus, TextSchema, train};
use crate::base::Result;
use crate::base::codec::{Reader, decode, encode};
use crate::base::saved::{self, Kind};
use crate::link::Task;
use crate::paillier::{Ciphertexts, PublicKey, Range};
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
            schema.table().expect_model([&weights, &priors].map(|part| (part.len(), part.range())))?;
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
        // The sum's own range would tell the lead how many uploads there are.
        let counts = self.mask(counts, schema.counts_of(schema.max_uploads())?).await?;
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
        let of_counts =
            |range: &Range| range.min_steps().is_zero() && range.max_steps().is_positive() && range.decimals() == 0;
        let counts = self.masked_if(|range, _, len| of_counts(range) && len == table.len()).await?;
        let parameters = train(&mut self.party, table, &counts).await?;
        self.encrypt(&parameters.weights, Output::Packed).await?;
        self.encrypt(&parameters.priors, Output::Packed).await?;
        let classifier = Classifier::prepare(&mut self.party, id, table, parameters).await?;
        self.party.keep(classifier);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::TextFeatures;
    use crate::paillier::{Plaintexts, fixtures};

    #[test]
    fn a_model_with_two_scales_does_not_load() {
        let key = fixtures::secret_key().public_key().clone();
        let schema = TextSchema::new(&["only"], &TextFeatures::counted(1).unwrap(), 1, 1).unwrap();
        let [weights, priors] = [8, 7].map(|decimals| {
            key.encrypt(&Plaintexts::from_i64(&Range::parse("0", "1", decimals).unwrap(), &[0]).unwrap()).unwrap()
        });
        let saved = TextModel { id: [0; 16], schema, weights, priors }.to_bytes().unwrap();
        assert!(TextModel::from_bytes(&key, &saved).unwrap_err().to_string().contains("differ in scale"));
    }
}
