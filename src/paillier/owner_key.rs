//! Owner keys: a second trapdoor under the shared key, which opens one owner's ciphertexts only.
//!
//! With secret θ and public h = g^θ, a ciphertext is ((1 + mN)·hˣ, gˣ). The first half is also a
//! Paillier ciphertext, so any quorum of share holders can open it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use zeroize::Zeroizing;

use super::public_key::FixedBase;
use super::{Ciphertexts, Plaintexts, Proof, PublicKey};
use crate::arith::Nat;
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{Kind, format_of};
use crate::base::{Result, Rng, ensure, error, redacted};

fn base_of(key: &PublicKey) -> Result<&FixedBase> {
    key.g().ok_or_else(|| error!(InvalidArgument, "a key from another library has no g, so it can have no owner keys"))
}

/// What others need to encrypt for one owner. Clones are cheap.
#[derive(Clone)]
pub struct OwnerPublicKey {
    key: PublicKey,
    h: Arc<FixedBase>,
    /// That its maker knows θ. A key of format 1 has none, and nor does one that came with a vector.
    proof: Option<Arc<Proof>>,
}

impl OwnerPublicKey {
    /// The shared key that this one lives under.
    pub fn key(&self) -> &PublicKey {
        &self.key
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.key.save(Kind::OWNER_PUBLIC_KEY, |writer| {
            self.write(writer);
            writer.option(self.proof(), |proof, writer| proof.write(&self.key, writer));
        })
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        PublicKey::load(Kind::OWNER_PUBLIC_KEY, bytes, |key, reader| {
            let unproved = Self::read(&key, reader)?;
            match format_of(bytes) > 1 && reader.flag()? {
                true => unproved.with_proof(Proof::read(&key, reader)?),
                false => Ok(unproved),
            }
        })
    }

    /// This key with its proof, if that holds.
    pub(crate) fn with_proof(self, proof: Proof) -> Result<Self> {
        proof.check_owner_key(&self.key, &self.h.value)?;
        Ok(Self { proof: Some(proof.into()), ..self })
    }

    pub(crate) fn proof(&self) -> Option<&Proof> {
        self.proof.as_deref()
    }

    fn new(key: &PublicKey, h: Nat) -> Result<Self> {
        base_of(key)?;
        Ok(Self { key: key.clone(), h: Arc::new(FixedBase::new(h, key.n_public())?), proof: None })
    }

    pub(super) fn h(&self) -> &FixedBase {
        &self.h
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.h.value.write(writer, 2 * self.key.bytes());
    }

    pub(crate) fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Self::new(key, Nat::read(reader, 2 * key.bytes())?)
    }
}

impl PartialEq for OwnerPublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.h.value.equals(&other.h.value).to_bool()
    }
}

impl Eq for OwnerPublicKey {}

impl Hash for OwnerPublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        encode(|writer| self.write(writer)).hash(state);
    }
}

impl std::fmt::Debug for OwnerPublicKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "OwnerPublicKey(under {})", self.key.id())
    }
}

/// One owner's secret θ. Wiped on drop.
#[derive(Clone)]
pub struct OwnerSecretKey {
    public: OwnerPublicKey,
    theta: Nat,
}
redacted!(OwnerSecretKey);

impl OwnerSecretKey {
    /// A new owner key under `key`. The dealer has no part in it.
    pub fn generate(key: &PublicKey) -> Result<Self> {
        Self::new(key, Nat::random(key.exponent_bits(), &mut Rng::new()?))
    }

    fn new(key: &PublicKey, theta: Nat) -> Result<Self> {
        let h = key.mod_n2().leave(&base_of(key)?.pow(key, std::slice::from_ref(&theta))).remove(0);
        let proof = Some(Proof::of_owner_key(key, &h, &theta).into());
        Ok(Self { public: OwnerPublicKey { proof, ..OwnerPublicKey::new(key, h)? }, theta })
    }

    pub(super) fn theta(&self) -> &Nat {
        &self.theta
    }

    /// The public half.
    pub fn public_key(&self) -> &OwnerPublicKey {
        &self.public
    }

    /// Decrypts a vector under this owner's key.
    pub fn decrypt(&self, ciphertexts: &Ciphertexts) -> Result<Plaintexts> {
        let (key, ring) = (&self.public.key, self.public.key.mod_n2());
        key.id().expect(ciphertexts.key().id(), "the vector")?;
        ensure!(ciphertexts.owner() == Some(&self.public), KeyMismatch, "the vector is not under this owner's key");
        let blinding = ring.pow(&key.negate(ciphertexts.owner_halves()), &self.theta, key.exponent_bits());
        let opened =
            ring.map_digits(&ring.mul(ciphertexts.residues(), &blinding), |low, m| low.is_one().to_bool().then_some(m));
        let plaintexts: Option<Vec<_>> = opened.into_iter().collect();
        ciphertexts.decode(&plaintexts.ok_or_else(|| error!(Format, "the two halves of a ciphertext do not match"))?)
    }

    /// The saved form. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let key = &self.public.key;
        Zeroizing::new(key.save(Kind::OWNER_SECRET_KEY, |writer| self.theta.write(writer, key.exponent_bits() / 8)))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        PublicKey::load(Kind::OWNER_SECRET_KEY, bytes, |key, reader| {
            Self::new(&key, Nat::read(reader, key.exponent_bits() / 8)?)
        })
    }
}
