//! Encryption to one identity, for a party that has no link with it: a fresh X25519 key, then AES-GCM.
//!
//! An envelope is the fresh public key, the ciphertext and its tag. It does not say who made it, so it
//! travels inside a signed object, whose kind and author are its `context`.

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use x25519_dalek::{PublicKey, SharedSecret, StaticSecret};
use zeroize::Zeroizing;

use super::suite::TAG_BYTES;
use super::{Identity, PublicIdentity};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, Rng, error};

/// Each key encrypts once.
const NONCE: [u8; 12] = [0; 12];

fn cipher(shared: &SharedSecret, fresh: &PublicKey, recipient: &PublicIdentity) -> Aes256Gcm {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("veilfit 1 envelope"));
    hasher.update(shared.as_bytes()).update(fresh.as_bytes()).update(recipient.exchange_key());
    let key: Zeroizing<[u8; 32]> = Zeroizing::new(hasher.finalize().into());
    Aes256Gcm::new((&*key).into())
}

/// Writes `content` so that only `recipient` can read it, and only with the same `context`.
pub(crate) fn write(recipient: &PublicIdentity, context: &[u8], mut content: Vec<u8>, rng: &mut Rng, to: &mut Writer) {
    let secret = StaticSecret::from(rng.array());
    let (fresh, shared) = (PublicKey::from(&secret), secret.diffie_hellman(&(*recipient.exchange_key()).into()));
    let tag = cipher(&shared, &fresh, recipient).encrypt_inout_detached(
        &NONCE.into(),
        context,
        content.as_mut_slice().into(),
    );
    to.raw(fresh.as_bytes()).raw(&content).raw(&tag.expect("an object is far below GCM's limit"));
}

/// The content of the envelope that takes up the rest of `reader`.
pub(crate) fn read(recipient: &Identity, context: &[u8], reader: &mut Reader) -> Result<Zeroizing<Vec<u8>>> {
    let fresh = PublicKey::from(reader.array::<32>()?);
    let (content, tag) =
        reader.rest().split_last_chunk::<TAG_BYTES>().ok_or_else(|| error!(Format, "the data ends too early"))?;
    let shared = StaticSecret::from(*recipient.exchange_key()).diffie_hellman(&fresh);
    let mut content = Zeroizing::new(content.to_vec());
    cipher(&shared, &fresh, &recipient.public())
        .decrypt_inout_detached(&NONCE.into(), context, content.as_mut_slice().into(), tag.into())
        .map_err(|_| error!(Refused, "it was encrypted for another recipient, or by another author"))?;
    Ok(content)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::codec::{decode, encode};
    use crate::link::testing::identity;

    #[test]
    fn an_envelope_opens_whole_for_one_recipient_in_one_context() {
        let (store, rng) = (identity("store"), &mut Rng::seeded(1));
        let [first, second] = [(); 2].map(|()| encode(|to| write(&store.public(), b"ann", vec![7; 40], rng, to)));
        assert_ne!(first[32..72], second[32..72]);
        let open = |by: &Identity, context: &[u8], bytes: &[u8]| decode(bytes, |reader| read(by, context, reader));
        assert_eq!(*open(&store, b"ann", &first).unwrap(), [7; 40]);
        assert!(open(&identity("lead"), b"ann", &first).is_err() && open(&store, b"bob", &first).is_err());
        for place in 0..first.len() {
            let mut altered = first.clone();
            altered[place] ^= 1;
            assert!(open(&store, b"ann", &altered).is_err() && open(&store, b"ann", &first[..place]).is_err());
        }
    }
}
