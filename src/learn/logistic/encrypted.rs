//! What training leaves at the store, and its saved form.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Encoding, MAX_LOGISTIC_ROWS, Trained};
use crate::base::codec::Writer;
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure, error};
use crate::learn::TableSchema;
use crate::paillier::{Ciphertexts, PublicKey};
use crate::protocols::Provenance;
use crate::shares::LIMBS;

/// What training leaves at the store: the model under the shared key, and a copy for each recipient under its
/// own. The store can read neither. Clones are cheap.
#[derive(Clone, Debug)]
pub struct EncryptedLogisticModel {
    pub(super) content: Content,
    pub(super) provenance: Provenance,
    pub(super) deliveries: Arc<BTreeMap<String, Vec<u8>>>,
}

/// What the lead's certificate covers.
#[derive(Clone, Debug)]
pub(super) struct Content {
    pub schema: TableSchema,
    pub rows: usize,
    /// The limbs of a [`Trained`].
    pub limbs: Ciphertexts,
}

impl Content {
    pub fn digest(&self) -> Result<[u8; 32]> {
        Ok(Provenance::digest_of(Kind::LOGISTIC_MODEL, &self.encode()?))
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::default();
        self.schema.write(&mut writer);
        self.limbs.to_show()?.write(writer.size(self.rows));
        Ok(writer.finish())
    }
}

impl EncryptedLogisticModel {
    /// The schema.
    pub fn schema(&self) -> &TableSchema {
        &self.content.schema
    }

    /// The message for a recipient that the run named, which [`crate::Owner::logistic_model`] opens.
    pub fn delivery(&self, recipient: &str) -> Result<&[u8]> {
        let unnamed = || error!(Refused, "{recipient:?} was not named as a recipient of this run").by(recipient);
        self.deliveries.get(recipient).map(Vec::as_slice).ok_or_else(unnamed)
    }

    /// The saved form, still encrypted.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let content = self.content.encode()?;
        Ok(saved::save(Kind::LOGISTIC_MODEL, self.content.limbs.key().id(), |writer| {
            self.provenance.write(writer.raw(&content));
            writer.size(self.deliveries.len());
            self.deliveries.iter().for_each(|(recipient, delivery)| _ = writer.text(recipient).bytes(delivery));
        }))
    }

    /// Loads the saved form of a model under `key`. It must be the very model that its lead certified.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::LOGISTIC_MODEL, key.id(), bytes, |reader| {
            let schema = TableSchema::read(reader)?;
            let rows = reader.size(MAX_LOGISTIC_ROWS)?;
            let limbs = Ciphertexts::read(key, reader)?;
            let numbers = Trained::<()>::len(&Encoding::of(&schema)?);
            ensure!(limbs.len() == LIMBS * numbers, Format, "the model does not match its schema");
            let content = Content { schema, rows, limbs };
            let provenance = Provenance::read(key.id(), saved::format_of(bytes), content.digest()?, reader)?;
            let deliveries = (0..reader.count(1)?).map(|_| Ok((reader.text()?.into(), reader.bytes()?.into())));
            Ok(Self { content, provenance, deliveries: Arc::new(deliveries.collect::<Result<_>>()?) })
        })
    }
}
