//! An owner: it has data or a query, signs what it sends, and needs no link.

use crate::base::codec::Writer;
use crate::base::saved::Kind;
use crate::base::{Result, ensure, error};
use crate::link::{Identity, Roster, signed};
use crate::paillier::{OwnerSecretKey, PublicKey};

/// An owner's secrets, and the roster by which it knows the store.
#[derive(Clone, Debug)]
pub struct Owner {
    name: String,
    identity: Identity,
    secret_key: OwnerSecretKey,
    roster: Roster,
}

impl Owner {
    /// The owner that `roster` lists under `identity`. The roster need list no other owner.
    pub fn new(identity: &Identity, secret_key: &OwnerSecretKey, roster: &Roster) -> Result<Self> {
        let public_key = secret_key.public_key();
        roster.key_id().expect(public_key.key().id(), "the owner's key")?;
        let name =
            roster.name_of(&identity.public()).ok_or_else(|| error!(Refused, "this identity is not on the roster"))?;
        ensure!(
            roster.owner_key(public_key.key(), name)? == *public_key,
            KeyMismatch,
            "the roster has another key for {name}"
        );
        Ok(Self {
            name: name.to_owned(),
            identity: identity.clone(),
            secret_key: secret_key.clone(),
            roster: roster.clone(),
        })
    }

    /// Its name on the roster.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn key(&self) -> &PublicKey {
        self.secret_key.public_key().key()
    }

    pub(crate) fn secret_key(&self) -> &OwnerSecretKey {
        &self.secret_key
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// An object signed by this owner.
    pub(crate) fn sign(&self, kind: Kind, write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        signed::seal(kind, &self.roster, &self.name, &self.identity, write)
    }
}
