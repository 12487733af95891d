//! The list of who takes part under one key, in which role, and under which rules.

mod saved;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use super::{PublicIdentity, Rules};
use crate::base::codec::{decode, encode};
use crate::base::{KeyId, Result, ensure, error, names};
use crate::paillier::{OwnerPublicKey, Proof, PublicKey};

pub(crate) const MAX_SERVERS: usize = 64;
const MAX_OWNERS: usize = 1_000_000;
const MAX_NAME_BYTES: usize = 255;

/// Fails unless a roster could list `name`.
pub(crate) fn expect_party_name(name: &str) -> Result<()> {
    names::expect("a name", name, MAX_NAME_BYTES)
}

/// Fails unless a roster could be called `name`.
pub(crate) fn expect_roster_name(name: &str) -> Result<()> {
    if name.is_empty() { Ok(()) } else { names::expect("a roster's name", name, MAX_NAME_BYTES) }
}

/// What a party does. All but owners are servers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Keeps the ciphertexts and drives every job.
    Store = 0,
    /// A node that can also compute with the store and combine partial decryptions.
    Lead = 1,
    /// Keeps a key share and makes partial decryptions for a lead.
    Node = 2,
    /// Has data or a query.
    Owner = 3,
}

impl Role {
    const ALL: [Self; 4] = [Self::Store, Self::Lead, Self::Node, Self::Owner];

    /// Whether a party in this role may open a link to one in the `other`.
    pub(super) fn may_open(self, other: Self) -> bool {
        matches!((self, other), (Self::Store, Self::Lead) | (Self::Lead, Self::Lead | Self::Node))
    }
}

/// One party on a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: String,
    pub role: Role,
    pub identity: PublicIdentity,
    /// Empty for a server.
    owner_key: SavedOwnerKey,
}

/// An owner's public key. A roster may have a million, so decoding and checking wait until one is needed.
#[derive(Clone, Debug, Default)]
struct SavedOwnerKey {
    base: Vec<u8>,
    /// Empty if it has none.
    proof: Vec<u8>,
    proof_holds: OnceLock<Result<()>>,
}

impl PartialEq for SavedOwnerKey {
    fn eq(&self, other: &Self) -> bool {
        self.base == other.base
    }
}

impl Eq for SavedOwnerKey {}

/// The names, roles and identities of the parties under one key, and the rules that they work by.
///
/// Servers keep the order in which they are added; owners are ordered by name. Clones share their
/// entries until one of them changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roster {
    key: KeyId,
    name: Arc<str>,
    rules: Arc<Rules>,
    members: Arc<Members>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Members {
    servers: Vec<Arc<Member>>,
    owners: BTreeMap<String, Arc<Member>>,
    by_identity: HashMap<PublicIdentity, Arc<Member>>,
}

impl Roster {
    /// An empty roster for `key`, with no name and the default rules.
    pub fn new(key: &PublicKey) -> Self {
        Self::under(key.id())
    }

    pub(super) fn under(key: KeyId) -> Self {
        Self { key, name: Arc::default(), rules: Arc::default(), members: Arc::default() }
    }

    /// What the parties call their purpose. It is empty until it is set.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets the name, at most 255 bytes. Uploads, queries, withdrawals and encrypted results are good for rosters
    /// of one name only, so give each purpose under a key its own.
    pub fn set_name(&mut self, name: &str) -> Result<()> {
        expect_roster_name(name)?;
        self.name = name.into();
        Ok(())
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Replaces the rules. An upload keeps those that it was made under.
    pub fn set_rules(&mut self, rules: &Rules) -> Result<()> {
        rules.validate()?;
        self.rules = Arc::new(rules.clone());
        Ok(())
    }

    /// Each party's name, role and identity: the servers, then the owners.
    pub fn parties(&self) -> impl Iterator<Item = (&str, Role, &PublicIdentity)> {
        self.servers().chain(self.owners()).map(|member| (member.name.as_str(), member.role, &member.identity))
    }

    /// Adds the store, a lead or a node, up to 64 in all. The store tries the leads in this order.
    ///
    /// A name is 1 to 255 bytes without control characters. No name or identity may appear twice.
    pub fn add_server(&mut self, name: &str, role: Role, identity: &PublicIdentity) -> Result<()> {
        ensure!(role != Role::Owner, InvalidArgument, "an owner is not a server");
        self.add(Member {
            name: name.to_owned(),
            role,
            identity: identity.clone(),
            owner_key: SavedOwnerKey::default(),
        })
    }

    /// Adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under.
    /// Names and identities follow the rules for servers.
    pub fn add_owner(&mut self, name: &str, identity: &PublicIdentity, owner_key: &OwnerPublicKey) -> Result<()> {
        let key = owner_key.key();
        self.key.expect(key.id(), "the owner's key")?;
        let owner_key = SavedOwnerKey {
            base: encode(|writer| owner_key.write(writer)),
            proof: encode(|writer| owner_key.proof().iter().for_each(|proof| proof.write(key, writer))),
            proof_holds: Ok(()).into(),
        };
        self.add(Member { name: name.to_owned(), role: Role::Owner, identity: identity.clone(), owner_key })
    }

    fn add(&mut self, member: Member) -> Result<()> {
        let Member { name, role, identity, .. } = &member;
        if *role == Role::Owner {
            let has_room = self.members.owners.len() < MAX_OWNERS;
            ensure!(has_room, InvalidArgument, "a roster holds at most {MAX_OWNERS} owners");
        } else {
            ensure!(*role != Role::Store || self.store().is_none(), InvalidArgument, "the roster already has a store");
            let has_room = self.members.servers.len() < MAX_SERVERS;
            ensure!(has_room, InvalidArgument, "a roster holds at most {MAX_SERVERS} servers");
        }
        expect_party_name(name)?;
        ensure!(self.member(name).is_none(), InvalidArgument, "the roster already has a party named {name}");
        if let Some(holder) = self.name_of(identity) {
            return Err(error!(InvalidArgument, "the identity given for {name} already belongs to {holder}"));
        }

        let members = Arc::make_mut(&mut self.members);
        let member = Arc::new(member);
        members.by_identity.insert(member.identity.clone(), member.clone());
        match member.role {
            Role::Owner => _ = members.owners.insert(member.name.clone(), member),
            _ => members.servers.push(member),
        }
        Ok(())
    }

    /// Takes an owner off the roster.
    pub fn revoke_owner(&mut self, name: &str) -> Result<()> {
        let members = Arc::make_mut(&mut self.members);
        let owner = members.owners.remove(name);
        let owner = owner.ok_or_else(|| error!(InvalidArgument, "the roster has no owner named {name:?}"))?;
        members.by_identity.remove(&owner.identity);
        Ok(())
    }

    pub(crate) fn key_id(&self) -> KeyId {
        self.key
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Member> {
        self.servers().find(|server| server.name == name).or_else(|| self.members.owners.get(name).map(Arc::as_ref))
    }

    /// The key that results for the owner `name` go under.
    pub(crate) fn owner_key(&self, key: &PublicKey, name: &str) -> Result<OwnerPublicKey> {
        decode(&self.owner(name)?.owner_key.base, |reader| OwnerPublicKey::read(key, reader))
    }

    pub(crate) fn owner_key_digest(&self, name: &str) -> Result<[u8; 32]> {
        Ok(blake3::derive_key("veilfit 2 owner's key", &self.owner(name)?.owner_key.base))
    }

    /// Whether the key of the owner `name` comes with a proof. A proof that does not hold is an error.
    pub(crate) fn owner_key_is_proved(&self, key: &PublicKey, name: &str) -> Result<bool> {
        let SavedOwnerKey { proof, proof_holds, .. } = &self.owner(name)?.owner_key;
        if proof.is_empty() {
            return Ok(false);
        }
        let check = || {
            let proof = decode(proof, |reader| Proof::read(key, reader))?;
            self.owner_key(key, name)?.with_proof(proof).map(drop)
        };
        let outcome = proof_holds.get_or_init(check).as_ref();
        outcome.map(|()| true).map_err(|cause| cause.within(&format!("the key of {name} on the roster")).by(name))
    }

    pub(crate) fn owner(&self, name: &str) -> Result<&Member> {
        let owner = self.members.owners.get(name).map(Arc::as_ref);
        owner.ok_or_else(|| error!(Refused, "{name:?} is not an owner on the roster").by(name))
    }

    pub(crate) fn name_of(&self, identity: &PublicIdentity) -> Option<&str> {
        self.members.by_identity.get(identity).map(|member| member.name.as_str())
    }

    /// The names of the parties in `role`, in roster order.
    pub(crate) fn named(&self, role: Role) -> impl Iterator<Item = &str> {
        let owners = self.owners().take_while(move |_| role == Role::Owner);
        self.servers().filter(move |server| server.role == role).chain(owners).map(|member| member.name.as_str())
    }

    /// The name of the store.
    pub(crate) fn store(&self) -> Option<&str> {
        self.named(Role::Store).next()
    }

    pub(crate) fn servers(&self) -> impl Iterator<Item = &Member> {
        self.members.servers.iter().map(Arc::as_ref)
    }

    fn owners(&self) -> impl Iterator<Item = &Member> {
        self.members.owners.values().map(Arc::as_ref)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{identity, owner_key, roster};

    #[test]
    fn names_and_identities_are_unique_and_well_formed() {
        let mut roster = roster(&["store", "lead"]);
        let (before, new) = (roster.clone(), identity("new").public());
        for name in ["", "a\nb", "a\u{85}", &"é".repeat(128), "lead"] {
            assert!(roster.add_owner(name, &new, &owner_key()).is_err(), "{name:?}");
        }
        assert!(roster.add_owner("twin", &identity("lead").public(), &owner_key()).is_err());
        assert!(roster.add_server("second", Role::Store, &new).is_err());
        assert!(roster.add_server("owner", Role::Owner, &new).is_err());
        assert!(roster.revoke_owner("lead").is_err());
        assert_eq!(roster, before);

        roster.add_owner("Zoë", &new, &owner_key()).unwrap();
        assert_eq!((roster.name_of(&new), before.name_of(&new)), (Some("Zoë"), None));
        roster.revoke_owner("Zoë").unwrap();
        assert_eq!(roster, before);
    }

    #[test]
    fn servers_are_limited() {
        let mut roster = roster(&[]);
        let add = |name: String| roster.add_server(&name, Role::Node, &identity(&name).public());
        assert_eq!((0..70).map(|n| n.to_string()).map(add).filter(Result::is_ok).count(), MAX_SERVERS);
    }

    #[test]
    fn a_roster_loads_whole_or_not_at_all() {
        let mut roster = roster(&["lead 2", "store", "node", "lead 1"]);
        roster.add_owner("ann", &identity("ann").public(), &owner_key()).unwrap();
        roster.set_name("trial").unwrap();
        roster.set_rules(&Rules::unrestricted()).unwrap();
        let bytes = roster.to_bytes();
        let loaded = Roster::from_bytes(&bytes).unwrap();
        assert_eq!(loaded, roster);
        assert_eq!(loaded.fingerprint(), roster.fingerprint());
        assert!(loaded.named(Role::Lead).eq(["lead 2", "lead 1"]) && loaded.named(Role::Owner).eq(["ann"]));
        assert!((0..bytes.len()).all(|len| Roster::from_bytes(&bytes[..len]).is_err()));
    }
}
