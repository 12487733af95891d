//! How the store and the lead agree on the owner that a result goes to.
//!
//! Each has a roster of its own, and the two may differ while a key is being replaced.

use super::{LeadSide, StoreSide};
use crate::base::codec::{decode, encode};
use crate::base::{Result, error};
use crate::paillier::OwnerPublicKey;

fn fingerprint(key: &OwnerPublicKey) -> [u8; 32] {
    blake3::derive_key("veilfit 1 recipient's key", &encode(|writer| key.write(writer)))
}

impl StoreSide {
    /// Names an owner to the lead, and returns the key that it had when the task started.
    pub(super) async fn name_owner(&self, name: &str) -> Result<OwnerPublicKey> {
        let key = self.roster.owner_key(self.share.public_key(), name)?;
        self.party.send(encode(|writer| _ = writer.text(name).raw(&fingerprint(&key)))).await?;
        Ok(key)
    }
}

impl LeadSide {
    /// The owner that the store names, if the lead's own roster has it now, with the same key.
    pub(super) async fn receive_owner(&self) -> Result<(String, OwnerPublicKey)> {
        let message = self.party.receive().await?;
        let (name, stores) = decode(&message, |reader| Ok((reader.text()?, reader.array()?)))?;
        let key = self.party.net.roster().owner_key(self.share.public_key(), name)?;
        if fingerprint(&key) != stores {
            return Err(
                error!(KeyMismatch, "the store's roster and the lead's have different keys for {name}").by(name)
            );
        }
        Ok((name.to_owned(), key))
    }
}
