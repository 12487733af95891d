//! A short signed statement that a third party can check without what it is about, such as an upload's header.
//!
//! It names its key, roster, author and the author's identity. Its signature is checked whenever it is read, so
//! what remains is to ask whether a given roster lists that author.

use std::sync::Arc;

use super::{Identity, PublicIdentity, Role, Roster, expect_party_name, expect_roster_name};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::{KeyId, Result, ensure, error};

/// What a statement says.
pub(crate) trait Claim: Sized {
    /// A signature is good for this alone. It is part of the format.
    const PURPOSE: &str;
    /// What errors call it.
    const NAME: &str;
    /// Who may say it.
    const AUTHOR: Role;

    fn write(&self, writer: &mut Writer);

    fn read(reader: &mut Reader) -> Result<Self>;
}

/// A claim that `author`'s identity has signed.
#[derive(Clone, Debug)]
pub(crate) struct Statement<C> {
    pub author: String,
    pub roster: String,
    pub claim: C,
    key: KeyId,
    identity: PublicIdentity,
    /// All of the above, as it was signed.
    signed: Arc<[u8]>,
    signature: [u8; 64],
}

impl<C: Claim> Statement<C> {
    pub fn sign(roster: &Roster, author: &str, identity: &Identity, claim: C) -> Self {
        let signed = encode(|writer| {
            writer.raw(&roster.key_id().0).text(roster.name()).text(author);
            identity.public().write(writer);
            claim.write(writer);
        });
        Self {
            author: author.to_owned(),
            roster: roster.name().to_owned(),
            claim,
            key: roster.key_id(),
            identity: identity.public(),
            signature: identity.sign(C::PURPOSE, &signed),
            signed: signed.into(),
        }
    }

    /// The bytes that were signed, which a proof can be bound to.
    pub fn signed(&self) -> &[u8] {
        &self.signed
    }

    /// Whether `roster` lists the author, in the right role and under the identity that signed.
    pub fn is_by_member_of(&self, roster: &Roster) -> bool {
        roster.member(&self.author).is_some_and(|member| member.role == C::AUTHOR && member.identity == self.identity)
    }

    /// Fails unless it was made for `roster`, by one of its members.
    pub fn expect_on(&self, roster: &Roster) -> Result<()> {
        let check = || {
            roster.key_id().expect(self.key, "it")?;
            ensure!(self.is_by_member_of(roster), Refused, "its signer is not on the roster as {:?}", C::AUTHOR);
            let theirs = &self.roster;
            let ours = roster.name();
            ensure!(theirs == ours, Refused, "it was made for the roster named {theirs:?}, and this one is {ours:?}");
            Ok(())
        };
        check().map_err(|cause| cause.within(&format!("{} by {}", C::NAME, self.author)).by(&self.author))
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.signed).raw(&self.signature);
    }

    /// Reads a statement under `key` whose signature is genuine.
    pub fn read(key: KeyId, reader: &mut Reader) -> Result<Self> {
        let signed = reader.bytes()?;
        let signature = reader.array()?;
        decode(signed, |reader| {
            key.expect(KeyId(reader.array()?), C::NAME)?;
            let roster = reader.text()?;
            let author = reader.text()?;
            // Errors quote both before anything vouches for them.
            let possible = expect_roster_name(roster).and(expect_party_name(author));
            possible.map_err(|_| error!(Format, "{} has an impossible author or roster", C::NAME))?;
            let identity = PublicIdentity::read(reader)?;
            let mut claim = || {
                ensure!(identity.verifies(C::PURPOSE, signed, &signature), Refused, "its signature is not genuine");
                C::read(reader)
            };
            let claim = claim().map_err(|cause| cause.within(&format!("{} by {author}", C::NAME)).by(author))?;
            Ok(Self {
                author: author.into(),
                roster: roster.into(),
                claim,
                key,
                identity,
                signed: signed.into(),
                signature,
            })
        })
    }
}
