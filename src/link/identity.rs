//! A party's long-term keys: Ed25519 to sign, X25519 to open links, and X25519 again to open envelopes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use curve25519_dalek::MontgomeryPoint;
use curve25519_dalek::traits::IsIdentity;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use zeroize::Zeroizing;

use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{Kind, fingerprint, format_of, load_under, save};
use crate::base::{KeyId, Result, Rng, ensure, redacted};

/// A party's secret identity. Clones share one copy of the keys, which is wiped with the last of them.
#[derive(Clone)]
pub struct Identity(Arc<Keys>);
redacted!(Identity);

struct Keys {
    seed: Zeroizing<[u8; 32]>,
    signing: SigningKey,
    exchange: Zeroizing<[u8; 32]>,
    envelope: Zeroizing<[u8; 32]>,
    public: PublicIdentity,
}

impl Identity {
    /// A new identity from the system's random generator.
    pub fn generate() -> Result<Self> {
        Ok(Self::from_seed(Rng::new()?.array()))
    }

    pub(crate) fn from_seed(seed: [u8; 32]) -> Self {
        let seed = Zeroizing::new(seed);
        let derive = |context| Zeroizing::new(blake3::derive_key(context, &*seed));
        let signing = SigningKey::from_bytes(&derive("veilfit 1 identity: Ed25519 key"));
        let exchange = derive("veilfit 1 identity: X25519 key");
        let envelope = derive("veilfit 2 identity: X25519 key for envelopes");
        let public = PublicIdentity {
            signing: signing.verifying_key().to_bytes(),
            exchange: MontgomeryPoint::mul_base_clamped(*exchange).to_bytes(),
            envelope: Some(MontgomeryPoint::mul_base_clamped(*envelope).to_bytes()),
        };
        Self(Arc::new(Keys { seed, signing, exchange, envelope, public }))
    }

    /// The half that goes on a roster.
    pub fn public(&self) -> PublicIdentity {
        self.0.public.clone()
    }

    /// The saved form. It is secret and not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(save(Kind::IDENTITY, KeyId::NONE, |w| _ = w.raw(&*self.0.seed)))
    }

    /// Loads what [`to_bytes`](Self::to_bytes) saves.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        load_under(Kind::IDENTITY, KeyId::NONE, bytes, |r| r.array().map(Self::from_seed))
    }

    /// A signature on `message` that is good for `purpose` alone.
    pub(crate) fn sign(&self, purpose: &str, message: &[u8]) -> [u8; 64] {
        self.0.signing.sign(&self.0.public.digest(purpose, message)).to_bytes()
    }

    /// A secret key that is good for `purpose` alone, and another for each `salt`.
    pub(crate) fn derive_key(&self, purpose: &str, salt: &[u8; 32]) -> Zeroizing<[u8; 32]> {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("veilfit 1 identity: derived key"));
        Zeroizing::new(hasher.update(&*self.0.seed).update(salt).update(purpose.as_bytes()).finalize().into())
    }

    pub(super) fn exchange_key(&self) -> &[u8; 32] {
        &self.0.exchange
    }

    /// The secret half of what [`PublicIdentity::envelope_key`] gives.
    pub(super) fn envelope_key(&self, is_own_key: bool) -> Zeroizing<[u8; 32]> {
        if is_own_key { self.0.envelope.clone() } else { Zeroizing::new(self.0.signing.to_scalar_bytes()) }
    }
}

/// The public half of an [`Identity`].
#[derive(Clone, Debug)]
pub struct PublicIdentity {
    signing: [u8; 32],
    exchange: [u8; 32],
    /// Absent if it was saved in format 1. It is the same party either way.
    envelope: Option<[u8; 32]>,
}

impl PartialEq for PublicIdentity {
    fn eq(&self, other: &Self) -> bool {
        self.signing == other.signing && self.exchange == other.exchange
    }
}

impl Eq for PublicIdentity {}

impl Hash for PublicIdentity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.signing.hash(state);
    }
}

impl PublicIdentity {
    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        save(Kind::PUBLIC_IDENTITY, KeyId::NONE, |w| self.write_whole(w))
    }

    /// Loads what [`to_bytes`](Self::to_bytes) saves. Keys of small order are refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        load_under(Kind::PUBLIC_IDENTITY, KeyId::NONE, bytes, |reader| Self::read_whole(format_of(bytes), reader))
    }

    /// A short text by which people can tell this identity from any other.
    pub fn fingerprint(&self) -> String {
        fingerprint(&self.to_bytes())
    }

    /// As a federation or a file of format 1 has it.
    pub(crate) fn without_envelope_key(&self) -> Self {
        Self { envelope: None, ..self.clone() }
    }

    /// Whether this identity signed `message` for `purpose`.
    pub(crate) fn verifies(&self, purpose: &str, message: &[u8], signature: &[u8; 64]) -> bool {
        VerifyingKey::from_bytes(&self.signing)
            .and_then(|key| key.verify_strict(&self.digest(purpose, message), &Signature::from_bytes(signature)))
            .is_ok()
    }

    /// What is signed in place of the message, which Ed25519 would pass through SHA-512 twice.
    fn digest(&self, purpose: &str, message: &[u8]) -> [u8; 32] {
        let context = encode(|w| self.write(w.text(purpose)));
        let key = blake3::derive_key("veilfit 1 identity: signed digest", &context);
        blake3::keyed_hash(&key, message).into()
    }

    pub(super) fn exchange_key(&self) -> &[u8; 32] {
        &self.exchange
    }

    /// The key that envelopes are made for, and whether it serves nothing else.
    ///
    /// Noise forbids any other use of the key for links. So an identity of format 1 lends its Ed25519 key instead,
    /// in Montgomery form, as the `age` format does with SSH keys.
    pub(super) fn envelope_key(&self) -> ([u8; 32], bool) {
        let lent = || VerifyingKey::from_bytes(&self.signing).expect("it was checked when read").to_montgomery();
        (self.envelope.unwrap_or_else(|| lent().to_bytes()), self.envelope.is_some())
    }

    /// The two keys that say who this is.
    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.raw(&self.signing).raw(&self.exchange);
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let signing = reader.array()?;
        let can_sign = VerifyingKey::from_bytes(&signing).is_ok_and(|key| !key.is_weak());
        ensure!(can_sign, Format, "a public identity holds an invalid or weak key");
        Ok(Self { signing, exchange: read_x25519_key(reader)?, envelope: None })
    }

    /// Those two, and the key for envelopes.
    pub(super) fn write_whole(&self, writer: &mut Writer) {
        self.write(writer);
        writer.option(self.envelope, |key, writer| _ = writer.raw(&key));
    }

    pub(super) fn read_whole(format: u8, reader: &mut Reader) -> Result<Self> {
        let identity = Self::read(reader)?;
        let envelope = if format > 1 { reader.option(read_x25519_key)? } else { None };
        Ok(Self { envelope, ..identity })
    }
}

fn read_x25519_key(reader: &mut Reader) -> Result<[u8; 32]> {
    let key = reader.array()?;
    let times_eight = MontgomeryPoint(key).mul_bits_be([true, false, false, false].into_iter());
    ensure!(!times_eight.is_identity(), Format, "a public identity holds an invalid or weak key");
    Ok(key)
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::constants::EIGHT_TORSION;

    use super::*;

    #[test]
    fn a_signature_binds_signer_purpose_and_message() {
        let (signer, other) = (Identity::from_seed([1; 32]), Identity::from_seed([2; 32]));
        let signature = signer.sign("upload", b"rows");
        assert!(signer.public().verifies("upload", b"rows", &signature));
        assert!(!other.public().verifies("upload", b"rows", &signature));
        assert!(!signer.public().verifies("query", b"rows", &signature));
        assert!(!signer.public().verifies("upload", b"rowz", &signature));
        assert!(!signer.public().verifies("uploadr", b"ows", &signature));
    }

    #[test]
    fn identities_load_whole_or_not_at_all() {
        let identity = Identity::generate().unwrap();
        let (secret, public) = (identity.to_bytes(), identity.public().to_bytes());
        assert_eq!(Identity::from_bytes(&secret).unwrap().public(), identity.public());
        assert_eq!(PublicIdentity::from_bytes(&public), Ok(identity.public()));
        assert!((0..secret.len()).all(|len| Identity::from_bytes(&secret[..len]).is_err()));
        assert!((0..public.len()).all(|len| PublicIdentity::from_bytes(&public[..len]).is_err()));
        assert!(Identity::from_bytes(&public).is_err());
        assert_eq!(format!("{identity:?}"), "Identity(redacted)");
    }

    #[test]
    fn keys_of_small_order_are_refused() {
        let good = Identity::from_seed([1; 32]).public();
        for point in EIGHT_TORSION {
            let signing = PublicIdentity { signing: point.compress().to_bytes(), ..good };
            let exchange = PublicIdentity { exchange: point.to_montgomery().to_bytes(), ..good };
            assert!(PublicIdentity::from_bytes(&signing.to_bytes()).is_err());
            assert!(PublicIdentity::from_bytes(&exchange.to_bytes()).is_err());
            let envelope = PublicIdentity { envelope: Some(point.to_montgomery().to_bytes()), ..good };
            assert!(PublicIdentity::from_bytes(&envelope.to_bytes()).is_err());
        }
    }
}
