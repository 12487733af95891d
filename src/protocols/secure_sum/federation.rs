//! The roster of a secure sum: a server, and organisations that each have a key of their own.

use std::sync::Arc;

use crate::base::codec::{Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, ensure, error};
use crate::link::{PublicIdentity, expect_party_name};
use crate::paillier::PublicKey;

/// The most organisations in a federation.
pub const MAX_ORGANISATIONS: usize = 1000;
/// With two, the sum and one's own input give the other's.
const MIN_ORGANISATIONS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Member {
    pub name: String,
    pub identity: PublicIdentity,
    pub key: PublicKey,
}

/// The server and the organisations of a secure sum, with their identities and keys. Clones are cheap.
///
/// A name is 1 to 255 bytes without control characters. No name, identity or key may appear twice.
/// Organisations are ordered by name, so the order in which they are added makes no difference.
#[derive(Clone, Debug, PartialEq)]
pub struct Federation {
    server: String,
    server_identity: PublicIdentity,
    members: Arc<Vec<Member>>,
}

impl Federation {
    /// A federation with this server and no organisations yet.
    pub fn new(server: &str, identity: &PublicIdentity) -> Result<Self> {
        expect_party_name(server)?;
        Ok(Self { server: server.into(), server_identity: identity.clone(), members: Arc::default() })
    }

    /// Adds an organisation, up to [`MAX_ORGANISATIONS`]. A run needs three or more.
    pub fn add(&mut self, name: &str, identity: &PublicIdentity, key: &PublicKey) -> Result<()> {
        expect_party_name(name)?;
        let room = self.members.len() < MAX_ORGANISATIONS;
        ensure!(room, InvalidArgument, "a federation holds at most {MAX_ORGANISATIONS} organisations");
        let listed = self.members.iter().map(|member| (member.name.as_str(), &member.identity));
        for (holder, held) in listed.chain([self.hub()]) {
            ensure!(holder != name, InvalidArgument, "the federation already has a party named {name}");
            ensure!(held != identity, InvalidArgument, "the identity given for {name} already belongs to {holder}");
        }
        if let Some(holder) = self.members.iter().find(|member| member.key.n_public() == key.n_public()) {
            return Err(error!(InvalidArgument, "the key given for {name} already belongs to {}", holder.name));
        }
        let place = self.members.partition_point(|member| member.name.as_str() < name);
        let member = Member { name: name.into(), identity: identity.clone(), key: key.clone() };
        Arc::make_mut(&mut self.members).insert(place, member);
        Ok(())
    }

    /// The server's name.
    pub fn server(&self) -> &str {
        &self.server
    }

    /// The organisations' names, sorted bytewise.
    pub fn organisations(&self) -> impl ExactSizeIterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    /// The identity of the server or of an organisation.
    pub fn identity_of(&self, name: &str) -> Result<&PublicIdentity> {
        if name == self.server { Ok(&self.server_identity) } else { Ok(&self.members[self.place_of(name)?].identity) }
    }

    /// An organisation's key.
    pub fn key_of(&self, name: &str) -> Result<&PublicKey> {
        Ok(&self.members[self.place_of(name)?].key)
    }

    /// The saved form, the same for equal federations. It is not signed, so it must reach each party by a
    /// trusted route, or be checked there against identities that did.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(Kind::FEDERATION, KeyId::NONE, |writer| {
            self.write(writer, |writer, key| _ = writer.bytes(&key.to_bytes()))
        })
    }

    /// Loads the saved form, and checks every key in it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::FEDERATION, KeyId::NONE, bytes, |reader| {
            let mut federation = Self::new(reader.text()?, &PublicIdentity::read(reader)?)?;
            for _ in 0..reader.size(MAX_ORGANISATIONS)? {
                let (name, identity) = (reader.text()?, PublicIdentity::read(reader)?);
                federation.add(name, &identity, &PublicKey::from_bytes(reader.bytes()?)?)?;
            }
            Ok(federation)
        })
    }

    fn write(&self, writer: &mut Writer, write_key: impl Fn(&mut Writer, &PublicKey)) {
        self.server_identity.write(writer.text(&self.server));
        writer.size(self.members.len());
        for Member { name, identity, key } in self.members.iter() {
            identity.write(writer.text(name));
            write_key(writer, key);
        }
    }

    /// What links and runs are bound to.
    pub(super) fn digest(&self) -> [u8; 32] {
        let listing = encode(|writer| self.write(writer, |writer, key| _ = writer.raw(&key.id().0)));
        blake3::derive_key("veilfit 1 secure sum: federation", &listing)
    }

    pub(super) fn expect_enough(&self) -> Result<()> {
        let count = self.members.len();
        ensure!(
            count >= MIN_ORGANISATIONS,
            InvalidArgument,
            "a federation needs {MIN_ORGANISATIONS} or more organisations, not {count}: of two, each could work out \
             the other's input from the sum"
        );
        Ok(())
    }

    pub(super) fn hub(&self) -> (&str, &PublicIdentity) {
        (&self.server, &self.server_identity)
    }

    pub(super) fn members(&self) -> &[Member] {
        &self.members
    }

    /// The places of all organisations but one.
    pub(super) fn others(&self, place: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.members.len()).filter(move |&other| other != place)
    }

    pub(super) fn place_of(&self, name: &str) -> Result<usize> {
        let found = self.members.binary_search_by(|member| member.name.as_str().cmp(name));
        found.map_err(|_| error!(InvalidArgument, "the federation has no organisation named {name:?}"))
    }
}
