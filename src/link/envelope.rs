//! Encryption to one identity, for a party that has no link with it: a fresh X25519 key, then AES-GCM.
//!
//! An envelope says which of the recipient's keys it is for, and has the fresh public key, the ciphertext and its
//! tag. It does not say who made it, so it goes with something signed, whose author is in its `context`.

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use x25519_dalek::{PublicKey, SharedSecret, StaticSecret};
use zeroize::Zeroizing;

use super::suite::TAG_BYTES;
use super::{Identity, PublicIdentity};
use crate::base::codec::{decode, encode};
use crate::base::{Result, Rng, error};

/// Each key encrypts once.
const NONCE: [u8; 12] = [0; 12];

fn cipher(shared: &SharedSecret, fresh: &PublicKey, recipient: &PublicKey) -> Aes256Gcm {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("veilfit 2 envelope"));
    hasher.update(shared.as_bytes()).update(fresh.as_bytes()).update(recipient.as_bytes());
    let key: Zeroizing<[u8; 32]> = Zeroizing::new(hasher.finalize().into());
    Aes256Gcm::new((&*key).into())
}

/// `content` in a form that only `recipient` can read, and only with the same `context`.
pub(crate) fn close(recipient: &PublicIdentity, context: &[u8], mut content: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    let (theirs, is_own_key) = recipient.envelope_key();
    let theirs = PublicKey::from(theirs);
    let secret = StaticSecret::from(rng.array());
    let fresh = PublicKey::from(&secret);
    let tag = cipher(&secret.diffie_hellman(&theirs), &fresh, &theirs)
        .encrypt_inout_detached(&NONCE.into(), context, content.as_mut_slice().into())
        .expect("an object is far below GCM's limit");
    encode(|writer| _ = writer.flag(is_own_key).raw(fresh.as_bytes()).raw(&content).raw(&tag))
}

/// The content of an envelope.
pub(crate) fn open(recipient: &Identity, context: &[u8], envelope: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
    decode(envelope, |reader| {
        let secret = StaticSecret::from(*recipient.envelope_key(reader.flag()?));
        let fresh = PublicKey::from(reader.array::<32>()?);
        let (content, tag) =
            reader.rest().split_last_chunk::<TAG_BYTES>().ok_or_else(|| error!(Format, "the data ends too early"))?;
        let mut content = Zeroizing::new(content.to_vec());
        cipher(&secret.diffie_hellman(&fresh), &fresh, &PublicKey::from(&secret))
            .decrypt_inout_detached(&NONCE.into(), context, content.as_mut_slice().into(), tag.into())
            .map_err(|_| error!(Refused, "it was encrypted for another recipient, or by another author"))?;
        Ok(content)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::identity;

    #[test]
    fn an_envelope_opens_whole_for_one_recipient_in_one_context() {
        let (store, rng) = (identity("store"), &mut Rng::seeded(1));
        let [first, second] = [(); 2].map(|()| close(&store.public(), b"ann", vec![7; 40], rng));
        assert_ne!(first[32..72], second[32..72]);
        assert_eq!(*open(&store, b"ann", &first).unwrap(), [7; 40]);
        assert!(open(&identity("lead"), b"ann", &first).is_err() && open(&store, b"bob", &first).is_err());
        for place in 0..first.len() {
            let mut altered = first.clone();
            altered[place] ^= 1;
            assert!(open(&store, b"ann", &altered).is_err() && open(&store, b"ann", &first[..place]).is_err());
        }
    }

    #[test]
    fn no_envelope_is_made_for_the_key_that_opens_links() {
        let store = identity("store");
        let of_format_1 = decode(&encode(|writer| store.public().write(writer)), PublicIdentity::read).unwrap();
        for public in [store.public(), of_format_1] {
            assert_ne!(&public.envelope_key().0, public.exchange_key());
            let envelope = close(&public, b"ann", vec![7], &mut Rng::seeded(1));
            assert_eq!(*open(&store, b"ann", &envelope).unwrap(), [7]);
        }
    }
}
