//! Splitting the key k of n, and partial decryption, after Shoup's threshold RSA with exponent N.

use std::sync::Arc;

use num_bigint_dig::BigUint;
use zeroize::Zeroizing;

use super::{Ciphertexts, MAX_VALUES, PublicKey, SecretKey};
use crate::arith::Nat;
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, Rng, ensure, redacted};

/// The most shares that a key is split into.
pub const MAX_HOLDERS: usize = 64;

/// One dealing of shares. Those of different dealings do not combine, even under one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    id: [u8; 16],
    pub threshold: usize,
    pub holders: usize,
}

impl Split {
    fn new(id: [u8; 16], threshold: usize, holders: usize) -> Result<Self> {
        let valid = 2 <= threshold && threshold <= holders && holders <= MAX_HOLDERS;
        ensure!(
            valid,
            InvalidArgument,
            "a key is split k of n with 2 ≤ k ≤ n ≤ {MAX_HOLDERS}, not {threshold} of {holders}"
        );
        Ok(Self { id, threshold, holders })
    }

    /// Δ = n!, which makes every Lagrange coefficient whole.
    pub fn delta(self) -> BigUint {
        (1..=self.holders).map(BigUint::from).product()
    }

    /// Writes the split and one holder's index.
    pub fn write(self, writer: &mut Writer, index: usize) {
        writer.raw(&self.id).size(self.threshold).size(self.holders).size(index);
    }

    pub fn read(reader: &mut Reader) -> Result<(Self, usize)> {
        let split = Self::new(reader.array()?, reader.size(MAX_HOLDERS)?, reader.size(MAX_HOLDERS)?)?;
        let (index, holders) = (reader.u64()?, split.holders as u64);
        ensure!((1..=holders).contains(&index), Quorum, "holder index {index} is not from 1 to {holders}");
        Ok((split, index as usize))
    }
}

impl SecretKey {
    /// Shares 1 to `holders`, any `threshold` of which decrypt together.
    pub fn split(&self, threshold: usize, holders: usize) -> Result<Vec<KeyShare>> {
        let (key, rng) = (self.public_key(), &mut Rng::new()?);
        let split = Split::new(rng.array(), threshold, holders)?;

        // A random polynomial modulo p′q′ with d = −1/N at zero, from its highest coefficient down.
        let order = self.order_of_squares(rng)?;
        let mut coefficients: Vec<_> = (1..threshold).map(|_| Nat::random(2 * key.bits(), rng).rem(&order)).collect();
        coefficients.push(order.wrapping_sub(&key.n().invert_secret(&order).expect("safe primes of one length")));
        let share = |index: usize| {
            let horner = |sum: Nat, next| sum.mul(&(index as u128).into()).add(next).rem(&order);
            KeyShare {
                key: key.clone(),
                split,
                index,
                secret: Arc::new(coefficients.iter().fold(Nat::from(0), horner)),
            }
        };
        Ok((1..=holders).map(share).collect())
    }
}

/// One holder's share of the key. Clones are cheap, and the last one wipes it.
#[derive(Clone)]
pub struct KeyShare {
    key: PublicKey,
    split: Split,
    index: usize,
    secret: Arc<Nat>,
}
redacted!(KeyShare);

impl KeyShare {
    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.key
    }

    /// Which share this is, from 1.
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many holders it takes to decrypt.
    pub fn threshold(&self) -> usize {
        self.split.threshold
    }

    /// How many shares were dealt.
    pub fn holders(&self) -> usize {
        self.split.holders
    }

    pub(crate) fn split(&self) -> Split {
        self.split
    }

    /// This holder's part in decrypting a vector. Whoever gathers enough parts reads it.
    pub fn partial(&self, ciphertexts: &Ciphertexts) -> Result<Partial> {
        self.key.id().expect(ciphertexts.key().id(), "the vector")?;
        let (integers, digest) = shown_with_digest(ciphertexts)?;
        let values = self.raise(&integers);
        Ok(Partial {
            key: self.key.id(),
            width: self.key.bytes(),
            split: self.split,
            index: self.index,
            digest,
            values,
        })
    }

    /// c^(2Δs) mod N for each unit c.
    pub(crate) fn raise(&self, ciphertexts: &[Nat]) -> Vec<Nat> {
        let (ring, two_delta) = (self.key.mod_n(), self.split.delta() << 1);
        let exponent = self.secret.mul(&Nat::from_public(&two_delta));
        ring.leave(&ring.pow(&ring.enter(ciphertexts), &exponent, self.key.bits() - 2 + two_delta.bits()))
    }

    /// The saved form. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.key.save(Kind::KEY_SHARE, |writer| {
            self.split.write(writer, self.index);
            self.secret.write(writer, self.key.bytes());
        }))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        PublicKey::load(Kind::KEY_SHARE, bytes, |key, reader| {
            let ((split, index), secret) = (Split::read(reader)?, Nat::read(reader, key.bytes())?);
            Ok(Self { key, split, index, secret: Arc::new(secret) })
        })
    }
}

/// The ciphertexts that holders work on, and the digest that ties a partial decryption to them.
pub(super) fn shown_with_digest(ciphertexts: &Ciphertexts) -> Result<(Vec<Nat>, [u8; 32])> {
    let key = ciphertexts.key();
    let integers = key.mod_n2().leave(&ciphertexts.shown()?[0]);
    let bytes = encode(|writer| Nat::write_all(writer, &integers, 2 * key.bytes()));
    Ok((integers, blake3::derive_key("veilfit partially decrypted vector", &bytes)))
}

/// One holder's partial decryption of one vector.
#[derive(Clone)]
pub struct Partial {
    pub(super) key: KeyId,
    width: usize,
    pub(super) split: Split,
    pub(super) index: usize,
    pub(super) digest: [u8; 32],
    pub(super) values: Vec<Nat>,
}
redacted!(Partial);

impl Partial {
    /// The index of the share that made it.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(Kind::PARTIAL, self.key, |writer| {
            self.split.write(writer, self.index);
            Nat::write_all(writer.raw(&self.digest).size(self.values.len()), &self.values, self.width);
        })
    }

    /// What the saved form tells without its key: the split, and the index of the share that made it.
    pub(crate) fn holder(bytes: &[u8]) -> Result<(Split, usize)> {
        saved::load(Kind::PARTIAL, bytes, |_, reader| {
            let holder = Split::read(reader)?;
            reader.rest();
            Ok(holder)
        })
    }

    /// Loads the saved form of a partial decryption under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::PARTIAL, key.id(), bytes, |reader| {
            let ((split, index), digest, count) = (Split::read(reader)?, reader.array()?, reader.size(MAX_VALUES)?);
            let values = Nat::read_all(reader, count, key.bytes())?;
            Ok(Self { key: key.id(), width: key.bytes(), split, index, digest, values })
        })
    }
}
