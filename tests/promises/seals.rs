//! The key ids, tags, signatures and checksums of saved objects, worked out from docs/formats.md alone.

use std::ops::Range;

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use blake3::derive_key;
use ed25519_dalek::{Signer, SigningKey};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

use super::parties::file;

pub const KIND: usize = 4;
pub const FORMAT: usize = 5;
pub const BODY: usize = 38;
/// The length of N in the fixtures.
pub const B: usize = 256;
pub const PROOF_BYTES: usize = 4 * B + 28;

/// Whether the whole body is signed, as opposed to a statement in it.
pub fn is_signed(object: &[u8]) -> bool {
    matches!((object[KIND], object[FORMAT]), (12 | 14 | 17 | 51 | 60 | 63, 1))
}

/// Makes everything that vouches for an object's bytes fit them again, with the secrets of the fixtures' parties.
/// Proofs and inner objects stay as they are. It gives up on any part that it cannot find.
pub fn mend(object: &mut [u8]) -> Option<()> {
    let content = object.split_last_chunk_mut::<32>()?.0;
    match (*content.get(KIND)?, *content.get(FORMAT)?) {
        (1..=5, _) => mend_key_id(content),
        (40, _) => open_knn_model(content).map(drop),
        (12, _) => sign_body(content, "store"),
        _ if is_signed(content) => sign_body(content, "ann"),
        (14 | 51 | 60, _) => mend_upload(content),
        (17 | 63, _) => mend_query(content),
        (16 | 53 | 62, 2) => mend_certificate(content),
        (19 | 20, _) => {
            statements(content).into_iter().try_for_each(|signed| sign(content, signed, "withdrawal", "ann"))
        }
        _ => None,
    };
    mend_checksum(object)
}

pub fn mend_checksum(object: &mut [u8]) -> Option<()> {
    let (content, checksum) = object.split_last_chunk_mut()?;
    *checksum = blake3::hash(content).into();
    Some(())
}

pub fn size(bytes: &[u8], at: usize) -> Option<usize> {
    Some(usize::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Where the content is of the `bytes` or `text` field that starts `at`.
pub fn field(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let end = size(bytes, at)?.checked_add(at + 8).filter(|&end| end <= bytes.len())?;
    Some(at + 8..end)
}

/// A `bytes` or `text` field.
pub fn with_length(content: &[u8]) -> Vec<u8> {
    [&content.len().to_le_bytes(), content].concat()
}

pub fn seed(party: &str) -> &'static [u8] {
    &file(&format!("v1/{party}.identity"))[BODY..][..32]
}

/// A party's secret keys: for signing, for links and for envelopes.
pub fn secret_keys(party: &str) -> [[u8; 32]; 3] {
    [
        "veilfit 1 identity: Ed25519 key",
        "veilfit 1 identity: X25519 key",
        "veilfit 2 identity: X25519 key for envelopes",
    ]
    .map(|context| derive_key(context, seed(party)))
}

/// The three public keys, in the same order.
pub fn public_keys(party: &str) -> [[u8; 32]; 3] {
    let [signing, link, envelope] = secret_keys(party);
    let signing = SigningKey::from_bytes(&signing).verifying_key().to_bytes();
    [signing, x25519(link, X25519_BASEPOINT_BYTES), x25519(envelope, X25519_BASEPOINT_BYTES)]
}

/// The secret key that opens a party's envelopes, by an envelope's first byte.
pub fn envelope_key(party: &str, flag: u8) -> [u8; 32] {
    let [signing, _, envelope] = secret_keys(party);
    if flag == 1 { envelope } else { SigningKey::from_bytes(&signing).to_scalar_bytes() }
}

fn mend_key_id(content: &mut [u8]) -> Option<()> {
    let bits = size(content, BODY)?;
    let numbers = content.get(BODY..)?.get(..8 + bits / 8 * 3)?;
    let id = derive_key("veilfit key id", &numbers[..=numbers.iter().rposition(|&byte| byte != 0)?]);
    content[BODY - 32..BODY].copy_from_slice(&id);
    Some(())
}

/// Writes the signature that follows the `signed` bytes.
fn sign(content: &mut [u8], signed: Range<usize>, purpose: &str, author: &str) -> Option<()> {
    let context = [with_length(purpose.as_bytes()), public_keys(author)[..2].concat()].concat();
    let digest =
        blake3::keyed_hash(&derive_key("veilfit 1 identity: signed digest", &context), &content[signed.clone()]);
    let signature = SigningKey::from_bytes(&secret_keys(author)[0]).sign(digest.as_bytes());
    *content[signed.end..].first_chunk_mut()? = signature.to_bytes();
    Some(())
}

fn sign_body(content: &mut [u8], author: &str) -> Option<()> {
    sign(content, 0..content.len().checked_sub(64)?, "saved object", author)
}

/// Where the signed bytes of each statement are. They start with the object's key id, and follow their length.
pub fn statements(object: &[u8]) -> Vec<Range<usize>> {
    let starts_with_key_id = |at: &usize| object[*at..].starts_with(&object[BODY - 32..BODY]);
    (BODY + 8..object.len()).filter(starts_with_key_id).filter_map(|at| field(object, at - 8)).collect()
}

/// Where the name of the job is, in a statement whose claim starts with one.
pub fn job_of(object: &[u8], signed: &Range<usize>) -> Option<Range<usize>> {
    let roster = field(object, signed.start + 32)?;
    let author = field(object, roster.end)?;
    field(object, author.end + 64)
}

/// The claims of uploads and of queries end with the hash of all from `start` on.
fn mend_header(content: &mut [u8], signed: Range<usize>, start: usize, purpose: &str) -> Option<()> {
    let digest = blake3::hash(content.get(start..)?);
    *content[signed.clone()].last_chunk_mut()? = *digest.as_bytes();
    sign(content, signed, purpose, "ann")
}

fn mend_upload(content: &mut [u8]) -> Option<()> {
    let signed = field(content, BODY)?;
    mend_header(content, signed.clone(), signed.end + 64 + PROOF_BYTES, "upload header")
}

fn mend_query(content: &mut [u8]) -> Option<()> {
    let signed = field(content, BODY)?;
    open_query(content);
    mend_header(content, signed.clone(), signed.end + 64, "query header")
}

fn mend_certificate(content: &mut [u8]) -> Option<()> {
    let signed = statements(content).into_iter().next()?;
    // The certificate's flag and length lie between the result and the signed bytes.
    let result = content.get(BODY..signed.start - 9)?;
    let digest = derive_key("veilfit 2 certified result", &[&[content[KIND]], result].concat());
    if let Some(place) = job_of(content, &signed).and_then(|job| content[job.end..].first_chunk_mut()) {
        *place = digest;
    }
    sign(content, signed, "certificate", "lead")
}

/// Makes the tag fit an AES-GCM ciphertext, and gives the plaintext. In counter mode, encrypting also decrypts.
fn mend_tag(key: [u8; 32], associated: &[u8], ciphertext: &mut [u8], tag: &mut [u8; 16]) -> Vec<u8> {
    let cipher = Aes256Gcm::new(&key.into());
    let apply = |bytes: &mut [u8]| cipher.encrypt_inout_detached(&[0; 12].into(), associated, bytes.into()).unwrap();
    apply(ciphertext);
    let plaintext = ciphertext.to_vec();
    *tag = apply(ciphertext).into();
    plaintext
}

fn open_envelope(recipient: &str, associated: &[u8], envelope: &mut [u8]) -> Option<Vec<u8>> {
    let (flag, rest) = envelope.split_first_mut()?;
    let (fresh, rest) = rest.split_first_chunk_mut()?;
    let (ciphertext, tag) = rest.split_last_chunk_mut()?;
    let secret = envelope_key(recipient, *flag);
    let material = [x25519(secret, *fresh), *fresh, x25519(secret, X25519_BASEPOINT_BYTES)].concat();
    Some(mend_tag(derive_key("veilfit 2 envelope", &material), associated, ciphertext, tag))
}

/// What is in the envelopes of a query that is given up to its checksum: each lead's seed, and last the store's share.
/// Their tags are mended on the way.
pub fn open_query(query: &mut [u8]) -> Option<Vec<Vec<u8>>> {
    let signed = field(query, BODY)?;
    let job = job_of(query, &signed)?;
    let identity = job.start - 8 - 64..job.start - 8;
    let associated = [&query[signed.start..identity.start], &query[identity.end..job.end], &query[identity]].concat();

    let mut contents = Vec::new();
    let leads = size(query, job.end + 32 + 8)?;
    let mut at = job.end + 32 + 16;
    for _ in 0..leads {
        let name = field(query, at)?;
        let envelope = field(query, name.end)?;
        let lead = ["lead", "spare"].into_iter().find(|lead| query[name.clone()] == *lead.as_bytes())?;
        at = envelope.end;
        contents.push(open_envelope(lead, &associated, &mut query[envelope])?);
    }
    contents.push(open_envelope("store", &associated, query.get_mut(signed.end + 64..)?)?);
    Some(contents)
}

/// The content of a kNN model that is given up to its checksum. Its tag is mended on the way.
pub fn open_knn_model(content: &mut [u8]) -> Option<Vec<u8>> {
    let (salt, rest) = content.get_mut(BODY..)?.split_at_mut_checked(32)?;
    let (tag, ciphertext) = rest.split_first_chunk_mut()?;
    let key = derive_key("veilfit 1 identity: derived key", &[seed("ann"), salt, b"saved kNN model"].concat());
    Some(mend_tag(key, &[], ciphertext, tag))
}
