//! The key ids, tags, signatures and checksums of saved objects, worked out from docs/formats.md alone.

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use blake3::derive_key;
use ed25519_dalek::{Signer, SigningKey};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

use super::parties::file;

pub const KIND: usize = 4;
pub const BODY: usize = 38;
pub const SIGNED: [u8; 6] = [12, 14, 17, 51, 60, 63];

/// Makes everything that vouches for an object's bytes fit them again, with the secrets of the fixtures' parties.
/// It gives up on an object too short to have those parts.
pub fn mend(object: &mut [u8]) -> Option<()> {
    let content = object.split_last_chunk_mut::<32>()?.0;
    match *content.get(KIND)? {
        1..=5 => mend_key_id(content),
        17 | 63 => open_envelope(content.split_last_chunk_mut::<64>()?.0).map(drop),
        40 => open_knn_model(content).map(drop),
        _ => None,
    };
    if SIGNED.contains(&content[KIND]) {
        sign(content, if content[KIND] == 12 { "store" } else { "ann" });
    }
    mend_checksum(object)
}

pub fn mend_checksum(object: &mut [u8]) -> Option<()> {
    let (content, checksum) = object.split_last_chunk_mut()?;
    *checksum = blake3::hash(content).into();
    Some(())
}

fn size(bytes: &[u8], at: usize) -> Option<usize> {
    Some(usize::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

pub fn seed(party: &str) -> &'static [u8] {
    &file(&format!("{party}.identity"))[BODY..][..32]
}

/// A party's Ed25519 and X25519 secret keys.
pub fn secret_keys(party: &str) -> [[u8; 32]; 2] {
    ["veilfit 1 identity: Ed25519 key", "veilfit 1 identity: X25519 key"]
        .map(|context| derive_key(context, seed(party)))
}

fn mend_key_id(content: &mut [u8]) -> Option<()> {
    let bits = size(content, BODY)?;
    let numbers = content.get(BODY..)?.get(..8 + bits / 8 * 3)?;
    let id = derive_key("veilfit key id", &numbers[..=numbers.iter().rposition(|&byte| byte != 0)?]);
    content[BODY - 32..BODY].copy_from_slice(&id);
    Some(())
}

fn sign(content: &mut [u8], author: &str) -> Option<()> {
    let ((covered, signature), [signing, exchange]) = (content.split_last_chunk_mut()?, secret_keys(author));
    let signing = SigningKey::from_bytes(&signing);
    let public = [signing.verifying_key().to_bytes(), x25519(exchange, X25519_BASEPOINT_BYTES)].concat();
    let key = derive_key(
        "veilfit 1 identity: signed digest",
        &[&12u64.to_le_bytes(), &b"saved object"[..], &public].concat(),
    );
    *signature = signing.sign(blake3::keyed_hash(&key, covered).as_bytes()).to_bytes();
    Some(())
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

/// The content of a query that is given up to its signature. Its tag is mended on the way.
pub fn open_envelope(query: &mut [u8]) -> Option<Vec<u8>> {
    let (head, envelope) = query.split_at_mut_checked(size(query, BODY)?.checked_add(BODY + 8)?)?;
    let (fresh, rest) = envelope.split_first_chunk_mut()?;
    let ((ciphertext, tag), [_, secret]) = (rest.split_last_chunk_mut()?, secret_keys("store"));
    let key = derive_key(
        "veilfit 1 envelope",
        &[x25519(secret, *fresh), *fresh, x25519(secret, X25519_BASEPOINT_BYTES)].concat(),
    );
    Some(mend_tag(key, &[&head[..], blake3::hash(head).as_bytes()].concat(), ciphertext, tag))
}

/// The content of a kNN model that is given up to its checksum. Its tag is mended on the way.
pub fn open_knn_model(content: &mut [u8]) -> Option<Vec<u8>> {
    let (salt, rest) = content.get_mut(BODY..)?.split_at_mut_checked(32)?;
    let (tag, ciphertext) = rest.split_first_chunk_mut()?;
    let key = derive_key("veilfit 1 identity: derived key", &[seed("ann"), salt, b"saved kNN model"].concat());
    Some(mend_tag(key, &[], ciphertext, tag))
}
