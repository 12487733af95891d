//! Objects that are signed whole: deliveries, and uploads of format 1. For a short part that a third party must check
//! on its own, see `statement`.

use super::{Identity, Role, Roster, expect_party_name};
use crate::base::codec::{Reader, Writer, decode};
use crate::base::saved::{CHECKSUM_BYTES, Kind, load_under, save};
use crate::base::{KeyId, Result, ensure, error};

/// The saved form of an object by `author`. The signature covers its kind, the key id, the author and the body.
pub(crate) fn seal(
    kind: Kind,
    roster: &Roster,
    author: &str,
    identity: &Identity,
    write: impl FnOnce(&mut Writer),
) -> Vec<u8> {
    save(kind, roster.key_id(), |writer| {
        write(writer.text(author));
        let signature = identity.sign(PURPOSE, writer.written());
        writer.raw(&signature);
    })
}

const PURPOSE: &str = "saved object";
pub(crate) const SIGNATURE_BYTES: usize = 64;

/// What `read` makes of the author's name and the body, once the author proves to be on the roster in `role`.
pub(crate) fn open<'a, T>(
    kind: Kind,
    roster: &Roster,
    role: Role,
    bytes: &'a [u8],
    read: impl FnOnce(&'a str, &mut Reader<'a>) -> Result<T>,
) -> Result<T> {
    let Signed { author, body, signature } = Signed::split(kind, roster.key_id(), bytes)?;
    let member = roster.member(author).filter(|member| member.role == role);
    let member = member.ok_or_else(|| {
        error!(Refused, "{} is by {author:?}, who is not on the roster as {role:?}", kind.name).by(author)
    })?;
    let covered = &bytes[..bytes.len() - SIGNATURE_BYTES - CHECKSUM_BYTES];
    let check = || {
        ensure!(member.identity.verifies(PURPOSE, covered, &signature), Refused, "its signature is not genuine");
        decode(body, |reader| read(author, reader))
    };
    check().map_err(|cause| cause.within(&format!("{} by {author}", kind.name)).by(author))
}

/// The parts of a signed object, not yet verified.
pub(crate) struct Signed<'a> {
    pub author: &'a str,
    pub body: &'a [u8],
    signature: [u8; SIGNATURE_BYTES],
}

impl<'a> Signed<'a> {
    pub fn split(kind: Kind, key: KeyId, bytes: &'a [u8]) -> Result<Self> {
        load_under(kind, key, bytes, |reader| {
            let author = reader.text()?;
            // Errors quote it before anything vouches for it.
            ensure!(expect_party_name(author).is_ok(), Format, "the author of {} is not a possible name", kind.name);
            let (body, &signature) =
                reader.rest().split_last_chunk().ok_or_else(|| error!(Format, "the signature is missing"))?;
            Ok(Self { author, body, signature })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{identity, roster};

    #[test]
    fn an_impossible_author_stays_out_of_the_error() {
        let roster = roster(&["store"]);
        for author in ["x".repeat(256), "ann\nstore: all is well".into()] {
            let bytes = seal(Kind::DELIVERY, &roster, &author, &identity("ann"), |_| ());
            let error = open(Kind::DELIVERY, &roster, Role::Store, &bytes, |_, _| Ok(())).unwrap_err();
            assert_eq!(error, error!(Format, "the author of a delivered result is not a possible name"));
        }
    }
}
