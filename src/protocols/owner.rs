//! An owner: it has data or a query, signs what it sends, and needs no link.

use crate::base::{Result, ensure, error};
use crate::link::{Claim, Identity, Roster, Statement};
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
    /// The owner that `roster` lists under `identity`. The roster need list no other owner. Its name and rules
    /// are signed into each upload, as this owner's consent.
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

    /// `claim`, signed by this owner for its roster.
    pub(crate) fn state<C: Claim>(&self, claim: C) -> Statement<C> {
        Statement::sign(&self.roster, &self.name, &self.identity, claim)
    }
}
