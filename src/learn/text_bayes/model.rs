//! A trained classifier at the store, and its saved form.

use super::TextSchema;
use crate::base::Result;
use crate::base::codec::Writer;
use crate::base::saved::{self, Kind};
use crate::paillier::{Ciphertexts, PublicKey};
use crate::protocols::Provenance;

/// A trained classifier, encrypted under the shared key. Clones are cheap.
#[derive(Clone, Debug)]
pub struct TextModel {
    pub(super) content: Content,
    pub(super) provenance: Provenance,
}

/// What the lead's certificate covers.
#[derive(Clone, Debug)]
pub(super) struct Content {
    pub schema: TextSchema,
    pub weights: Ciphertexts,
    pub priors: Ciphertexts,
}

impl Content {
    pub fn digest(&self) -> Result<[u8; 32]> {
        Ok(Provenance::digest_of(Kind::TEXT_MODEL, &self.encode()?))
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::default();
        self.schema.write(&mut writer);
        self.weights.to_show()?.write(&mut writer);
        self.priors.to_show()?.write(&mut writer);
        Ok(writer.finish())
    }
}

impl TextModel {
    /// The schema.
    pub fn schema(&self) -> &TextSchema {
        &self.content.schema
    }

    /// The saved form, still encrypted.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let content = self.content.encode()?;
        let key = self.content.weights.key();
        Ok(saved::save(Kind::TEXT_MODEL, key.id(), |writer| self.provenance.write(writer.raw(&content))))
    }

    /// Loads the saved form of a model under `key`. It must be the very model that its lead certified.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::TEXT_MODEL, key.id(), bytes, |reader| {
            let format = saved::format_of(bytes);
            if format == 1 {
                let _random_id = reader.raw(16)?;
            }
            let schema = TextSchema::read(reader)?;
            let weights = Ciphertexts::read(key, reader)?;
            let priors = Ciphertexts::read(key, reader)?;
            schema.table().expect_model([&weights, &priors].map(|part| (part.len(), part.range())))?;
            let content = Content { schema, weights, priors };
            Ok(Self { provenance: Provenance::read(key.id(), format, content.digest()?, reader)?, content })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::TextFeatures;
    use crate::paillier::{Plaintexts, Range, fixtures};

    #[test]
    fn a_model_with_two_scales_does_not_load() {
        let key = fixtures::secret_key().public_key().clone();
        let schema = TextSchema::new(&["only"], &TextFeatures::counted(1).unwrap(), 1, 1).unwrap();
        let [weights, priors] = [8, 7].map(|decimals| {
            key.encrypt(&Plaintexts::from_i64(&Range::parse("0", "1", decimals).unwrap(), &[0]).unwrap()).unwrap()
        });
        let content = Content { schema, weights, priors }.encode().unwrap();
        let saved = saved::save(Kind::TEXT_MODEL, key.id(), |writer| _ = writer.raw(&content).flag(false));
        assert!(TextModel::from_bytes(&key, &saved).unwrap_err().to_string().contains("differ in scale"));
    }
}
