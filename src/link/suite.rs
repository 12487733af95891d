//! X25519 and AES-GCM for `snow`, whose own versions do not wipe their keys.
//!
//! What `snow` holds outside these two is not wiped: a handshake's chaining key, cipher key and
//! hash state, and the stack temporaries of its key derivation.

use aes_gcm::aead::inout::InOutBuf;
use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::{Cipher, Dh, Hash, Random};
use snow::{Builder, Error};
use x25519_dalek::{PublicKey, StaticSecret};
use zeroize::Zeroizing;

const PROTOCOL: &str = "Noise_KK_25519_AESGCM_SHA256";
pub(super) const TAG_BYTES: usize = 16;

pub(super) fn builder<'a>() -> Result<Builder<'a>, Error> {
    Ok(Builder::with_resolver(PROTOCOL.parse()?, Box::new(Suite)))
}

struct Suite;

impl CryptoResolver for Suite {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        DefaultResolver.resolve_rng()
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_dh(&self, _: &DHChoice) -> Option<Box<dyn Dh>> {
        Some(Box::new(X25519 { secret: [0; 32].into(), public: [0; 32].into() }))
    }

    fn resolve_cipher(&self, _: &CipherChoice) -> Option<Box<dyn Cipher>> {
        Some(Box::new(AesGcm(Aes256Gcm::new(&[0; 32].into()))))
    }
}

struct X25519 {
    secret: StaticSecret,
    public: PublicKey,
}

impl Dh for X25519 {
    fn name(&self) -> &'static str {
        "25519"
    }

    fn pub_len(&self) -> usize {
        32
    }

    fn priv_len(&self) -> usize {
        32
    }

    fn set(&mut self, secret: &[u8]) {
        self.secret = StaticSecret::from(*secret.first_chunk::<32>().expect("every secret key has 32 bytes"));
        self.public = PublicKey::from(&self.secret);
    }

    fn generate(&mut self, rng: &mut dyn Random) -> Result<(), Error> {
        let mut secret = Zeroizing::new([0; 32]);
        rng.try_fill_bytes(&mut *secret)?;
        self.set(&*secret);
        Ok(())
    }

    fn pubkey(&self) -> &[u8] {
        self.public.as_bytes()
    }

    fn privkey(&self) -> &[u8] {
        self.secret.as_bytes()
    }

    fn dh(&self, public: &[u8], out: &mut [u8]) -> Result<(), Error> {
        let public = PublicKey::from(*public.first_chunk::<32>().ok_or(Error::Dh)?);
        out[..32].copy_from_slice(self.secret.diffie_hellman(&public).as_bytes());
        Ok(())
    }
}

struct AesGcm(Aes256Gcm);

/// Noise's nonce for AES-GCM: 32 zero bits, then the counter in big-endian order.
fn nonce(counter: u64) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&counter.to_be_bytes());
    nonce
}

// `snow` checks that `out` is long enough before it calls either direction.
impl Cipher for AesGcm {
    fn name(&self) -> &'static str {
        "AESGCM"
    }

    fn set(&mut self, key: &[u8; 32]) {
        self.0 = Aes256Gcm::new(key.into());
    }

    fn encrypt(&self, counter: u64, associated: &[u8], plain: &[u8], out: &mut [u8]) -> usize {
        let (sealed, rest) = out.split_at_mut(plain.len());
        let buffers = InOutBuf::new(plain, sealed).expect("the lengths are equal");
        let tag = self.0.encrypt_inout_detached(&nonce(counter).into(), associated, buffers);
        rest[..TAG_BYTES].copy_from_slice(&tag.expect("a frame is far below GCM's limit"));
        plain.len() + TAG_BYTES
    }

    fn decrypt(&self, counter: u64, associated: &[u8], frame: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let (sealed, tag) = frame.split_last_chunk::<TAG_BYTES>().ok_or(Error::Decrypt)?;
        let buffers = InOutBuf::new(sealed, &mut out[..sealed.len()]).expect("the lengths are equal");
        let opened = self.0.decrypt_inout_detached(&nonce(counter).into(), associated, buffers, tag.into());
        opened.map(|()| sealed.len()).map_err(|_| Error::Decrypt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_speaks_with_the_primitives_that_snow_ships() -> Result<(), Error> {
        let theirs = Builder::new(PROTOCOL.parse()?);
        let (a, b) = (builder()?.generate_keypair()?, theirs.generate_keypair()?);
        let mut ours = builder()?.local_private_key(&a.private)?.remote_public_key(&b.public)?.build_initiator()?;
        let mut theirs = theirs.local_private_key(&b.private)?.remote_public_key(&a.public)?.build_responder()?;
        let (mut wire, mut plain) = ([0; 48], [0; 32]);
        ours.write_message(&[], &mut wire)?;
        theirs.read_message(&wire, &mut [])?;
        theirs.write_message(&[], &mut wire)?;
        ours.read_message(&wire, &mut [])?;
        let (mut ours, mut theirs) = (ours.into_transport_mode()?, theirs.into_transport_mode()?);
        for round in 1..4 {
            ours.write_message(&[round; 32], &mut wire)?;
            theirs.read_message(&wire, &mut plain)?;
            theirs.write_message(&plain, &mut wire)?;
            ours.read_message(&wire, &mut plain)?;
            assert_eq!(plain, [round; 32]);
        }
        Ok(())
    }
}
