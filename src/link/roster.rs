//! The list of who takes part under one key, and in which role.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::PublicIdentity;
use crate::base::codec::{Writer, decode, encode};
use crate::base::saved::{Kind, load, save};
use crate::base::{KeyId, Result, ensure, error, names};
use crate::paillier::{OwnerPublicKey, PublicKey};

const MAX_SERVERS: usize = 64;
const MAX_OWNERS: usize = 1_000_000;
const MAX_NAME_BYTES: usize = 255;

/// Fails unless a roster could list `name`.
pub(crate) fn expect_party_name(name: &str) -> Result<()> {
    names::expect("a name", name, MAX_NAME_BYTES)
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
    /// An owner's public key, encoded; empty for a server. Decoding waits until it is needed.
    owner_key: Vec<u8>,
}

impl Member {
    fn write(&self, writer: &mut Writer) {
        self.identity.write(writer.text(&self.name).u8(self.role as u8));
        writer.bytes(&self.owner_key);
    }
}

/// The names, roles and identities of the parties under one key.
///
/// Servers keep the order in which they are added; owners are ordered by name. Clones share their
/// entries until one of them changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roster {
    key: KeyId,
    members: Arc<Members>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Members {
    servers: Vec<Arc<Member>>,
    owners: BTreeMap<String, Arc<Member>>,
    by_identity: HashMap<PublicIdentity, Arc<Member>>,
}

impl Roster {
    /// An empty roster for `key`.
    pub fn new(key: &PublicKey) -> Self {
        Self::under(key.id())
    }

    pub(super) fn under(key: KeyId) -> Self {
        Self { key, members: Arc::default() }
    }

    /// Adds the store, a lead or a node, up to 64 in all. The store tries the leads in this order.
    ///
    /// A name is 1 to 255 bytes without control characters. No name or identity may appear twice.
    pub fn add_server(&mut self, name: &str, role: Role, identity: &PublicIdentity) -> Result<()> {
        ensure!(role != Role::Owner, InvalidArgument, "an owner is not a server");
        ensure!(role != Role::Store || self.store().is_none(), InvalidArgument, "the roster already has a store");
        ensure!(self.servers().count() < MAX_SERVERS, InvalidArgument, "a roster holds at most {MAX_SERVERS} servers");
        let server = self.admit(name, role, identity, Vec::new())?;
        Arc::make_mut(&mut self.members).servers.push(server);
        Ok(())
    }

    /// Adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under.
    /// Names and identities follow the rules for servers.
    pub fn add_owner(&mut self, name: &str, identity: &PublicIdentity, owner_key: &OwnerPublicKey) -> Result<()> {
        self.key.expect(owner_key.key().id(), "the owner's key")?;
        self.add_encoded_owner(name, identity, encode(|w| owner_key.write(w)))
    }

    fn add_encoded_owner(&mut self, name: &str, identity: &PublicIdentity, owner_key: Vec<u8>) -> Result<()> {
        ensure!(self.members.owners.len() < MAX_OWNERS, InvalidArgument, "a roster holds at most {MAX_OWNERS} owners");
        let owner = self.admit(name, Role::Owner, identity, owner_key)?;
        Arc::make_mut(&mut self.members).owners.insert(name.to_owned(), owner);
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

    /// Checks that a party is new and well named, and files it under its identity.
    fn admit(&mut self, name: &str, role: Role, identity: &PublicIdentity, owner_key: Vec<u8>) -> Result<Arc<Member>> {
        expect_party_name(name)?;
        ensure!(self.member(name).is_none(), InvalidArgument, "the roster already has a party named {name}");
        if let Some(holder) = self.name_of(identity) {
            return Err(error!(InvalidArgument, "the identity given for {name} already belongs to {holder}"));
        }
        let member = Arc::new(Member { name: name.to_owned(), role, identity: identity.clone(), owner_key });
        Arc::make_mut(&mut self.members).by_identity.insert(identity.clone(), member.clone());
        Ok(member)
    }

    /// The saved form. It is not signed, so it must reach each party by a trusted route.
    pub fn to_bytes(&self) -> Vec<u8> {
        save(Kind::ROSTER, self.key, |w| {
            w.size(self.members.by_identity.len());
            self.servers().chain(self.owners()).for_each(|member| member.write(w));
        })
    }

    /// Loads what [`to_bytes`](Self::to_bytes) saves.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        load(Kind::ROSTER, bytes, |key, r| {
            let mut roster = Self::under(key);
            for _ in 0..r.size(MAX_SERVERS + MAX_OWNERS)? {
                let (name, role, identity, owner_key) = (r.text()?, r.u8()?, PublicIdentity::read(r)?, r.bytes()?);
                match Role::ALL.get(usize::from(role)) {
                    Some(Role::Owner) => roster.add_encoded_owner(name, &identity, owner_key.to_vec()),
                    Some(&role) if owner_key.is_empty() => roster.add_server(name, role, &identity),
                    _ => Err(error!(Format, "an entry is neither a server nor an owner")),
                }
                .map_err(|cause| error!(Format, "the saved roster is invalid: {cause}"))?;
            }
            Ok(roster)
        })
    }

    pub(crate) fn key_id(&self) -> KeyId {
        self.key
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Member> {
        self.servers().find(|server| server.name == name).or_else(|| self.members.owners.get(name).map(Arc::as_ref))
    }

    /// The key that results for the owner `name` go under.
    pub(crate) fn owner_key(&self, key: &PublicKey, name: &str) -> Result<OwnerPublicKey> {
        let owner = self.members.owners.get(name);
        let owner = owner.ok_or_else(|| error!(Refused, "{name:?} is not an owner on the roster").by(name))?;
        decode(&owner.owner_key, |r| OwnerPublicKey::read(key, r))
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

    /// What both ends of a link must agree on: the key id and the servers, but not the owners.
    pub(super) fn charter(&self) -> Vec<u8> {
        encode(|w| {
            w.raw(&self.key.0).size(self.members.servers.len());
            self.servers().for_each(|server| server.write(w));
        })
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
        let bytes = roster.to_bytes();
        let loaded = Roster::from_bytes(&bytes).unwrap();
        assert_eq!(loaded, roster);
        assert!(loaded.named(Role::Lead).eq(["lead 2", "lead 1"]) && loaded.named(Role::Owner).eq(["ann"]));
        assert!((0..bytes.len()).all(|len| Roster::from_bytes(&bytes[..len]).is_err()));
    }
}
