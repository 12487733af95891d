//! The envelope round everything that is saved:
//! `"VFIT"`, kind, format version, key id, body, and a BLAKE3 checksum of all before it.

use super::codec::{Reader, Writer, decode};
use super::{Result, ensure, error};

const MAGIC: &[u8; 4] = b"VFIT";
pub(crate) const CHECKSUM_BYTES: usize = 32;

/// Larger than any saved key, share or identity, so that a growing buffer leaves no copy of one behind.
/// Plaintexts can be longer, and take their room all at once with [`Writer::space`].
const FIRST_CAPACITY: usize = 8192;

/// The fingerprint of a public key. Everything made under that key carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyId(pub [u8; 32]);

impl KeyId {
    /// Carried by objects that belong to no key, such as identities.
    pub(crate) const NONE: Self = Self([0; 32]);

    /// Fails unless `other`, the key id of `what`, is this one.
    pub(crate) fn expect(self, other: Self, what: &str) -> Result<()> {
        ensure!(self == other, KeyMismatch, "{what} belongs to key {other}, not to key {self}");
        Ok(())
    }
}

impl std::fmt::Display for KeyId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&blake3::Hash::from_bytes(self.0).to_hex()[..12])
    }
}

/// A kind of saved object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Kind {
    /// Part of the format, so it never changes.
    pub code: u8,
    /// The format in which it is saved now. It loads in any up to that.
    format: u8,
    pub name: &'static str,
}

macro_rules! kinds {
    ($($code:literal $kind:ident $name:literal $(format $format:literal)?,)+) => {
        impl Kind {
            $(pub const $kind: Self = Self { code: $code, format: kinds!(@or_first $($format)?), name: $name };)+
            const ALL: &[Self] = &[$(Self::$kind),+];
        }
    };
    (@or_first) => { 1 };
    (@or_first $format:literal) => { $format };
}

kinds! {
    1 PUBLIC_KEY "a public key",
    2 SECRET_KEY "a secret key",
    3 KEY_SHARE "a key share",
    4 OWNER_PUBLIC_KEY "an owner's public key" format 2,
    5 OWNER_SECRET_KEY "an owner's secret key",
    6 CIPHERTEXTS "a vector of ciphertexts",
    7 PARTIAL "a partial decryption",
    8 PLAINTEXTS "a vector of plaintexts",
    9 IDENTITY "a secret identity",
    10 PUBLIC_IDENTITY "a public identity" format 2,
    11 ROSTER "a roster" format 2,
    12 DELIVERY "a delivered result",
    13 TEXT_SCHEMA "a text schema",
    14 TEXT_UPLOAD "a text upload" format 2,
    15 TEXT_CORPUS "a text corpus" format 2,
    16 TEXT_MODEL "a text model" format 2,
    17 TEXT_QUERY "a text query" format 2,
    18 TABLE_SCHEMA "a table schema",
    19 WITHDRAWAL "a withdrawal" format 2,
    20 JOURNAL "a journal" format 2,
    30 FEDERATION "a federation",
    40 KNN_MODEL "a kNN model",
    50 BASKET_SCHEMA "a basket schema",
    51 BASKET_UPLOAD "an upload of baskets" format 2,
    52 BASKET_COLLECTION "a collection of baskets" format 2,
    53 FREQUENT_ITEMSETS "a list of frequent itemsets" format 2,
    60 LOGISTIC_UPLOAD "an upload for logistic regression" format 2,
    61 LOGISTIC_COLLECTION "a collection for logistic regression" format 2,
    62 LOGISTIC_MODEL "an encrypted logistic model" format 2,
    63 LOGISTIC_QUERY "a logistic query" format 2,
}

/// The saved form of an object whose body `write` produces.
pub(crate) fn save(kind: Kind, key: KeyId, write: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut writer = Writer::with_capacity(FIRST_CAPACITY);
    writer.raw(MAGIC).u8(kind.code).u8(kind.format).raw(&key.0);
    write(&mut writer);
    let checksum = blake3::hash(writer.written());
    writer.raw(checksum.as_bytes());
    writer.finish()
}

/// Checks the envelope, then lets `read` take the key id and the whole body.
pub(crate) fn load<'a, T>(
    kind: Kind,
    bytes: &'a [u8],
    read: impl FnOnce(KeyId, &mut Reader<'a>) -> Result<T>,
) -> Result<T> {
    let wanted = kind.name;
    ensure!(bytes.starts_with(MAGIC), Format, "expected {wanted}, but this is not veilfit data");
    let (content, _) = bytes
        .split_last_chunk::<CHECKSUM_BYTES>()
        .filter(|(content, checksum)| blake3::hash(content) == **checksum)
        .ok_or_else(|| error!(Format, "expected {wanted}, but the data is truncated or damaged (wrong checksum)"))?;
    decode(content, |reader| {
        reader.raw(MAGIC.len())?;
        let (code, version) = (reader.u8()?, reader.u8()?);
        let found = Kind::ALL.iter().find(|kind| kind.code == code).map_or("an unknown kind", |kind| kind.name);
        ensure!(code == kind.code, Format, "expected {wanted}, but this is {found}");
        let newest = kind.format;
        let is_known = (1..=newest).contains(&version);
        ensure!(is_known, Format, "this is {found} in format {version}; this release reads up to format {newest}");
        read(KeyId(reader.array()?), reader)
    })
}

/// The code of the kind that a saved object says it is, or 0 if it is too short to say. [`load`] checks it.
pub(crate) fn code_of(bytes: &[u8]) -> u8 {
    bytes.get(MAGIC.len()).copied().unwrap_or(0)
}

/// Likewise, its format.
pub(crate) fn format_of(bytes: &[u8]) -> u8 {
    bytes.get(MAGIC.len() + 1).copied().unwrap_or(0)
}

/// As [`load`], for an object that must belong to `key`.
pub(crate) fn load_under<'a, T>(
    kind: Kind,
    key: KeyId,
    bytes: &'a [u8],
    read: impl FnOnce(&mut Reader<'a>) -> Result<T>,
) -> Result<T> {
    load(kind, bytes, |found, reader| {
        key.expect(found, &format!("this is {} that", kind.name))?;
        read(reader)
    })
}

/// A hash of a saved form that people can read out: 160 bits, in ten groups of four hexadecimal digits.
pub(crate) fn fingerprint(saved: &[u8]) -> String {
    let hash = blake3::derive_key("veilfit 2 fingerprint", saved);
    let groups = hash[..20].chunks(2).map(|group| format!("{:02x}{:02x}", group[0], group[1]));
    groups.collect::<Vec<_>>().join(" ")
}

/// Whether these bytes start as every saved object does. Four are enough to tell.
pub fn is_saved(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// What the envelope says of an object.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub kind: Kind,
    pub version: u8,
    pub key: KeyId,
}

/// Checks the envelope of an object of any kind, and leaves its body unread.
pub(crate) fn frame(bytes: &[u8]) -> Result<Frame> {
    let Some(&[code, version, ..]) = bytes.strip_prefix(MAGIC) else {
        return Err(error!(Format, "this is not veilfit data"));
    };
    let kind = Kind::ALL.iter().find(|kind| kind.code == code);
    let &kind = kind.ok_or_else(|| error!(Format, "this is damaged, or of a kind ({code}) from a later release"))?;
    load(kind, bytes, |key, reader| {
        reader.rest();
        Ok(Frame { kind, version, key })
    })
}
