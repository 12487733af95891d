//! The public key (N, g), and what it does to single plaintexts and ciphertexts.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use num_bigint_dig::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::range::magnitude;
use crate::arith::{Comb, Nat, Power, Residues, Ring, jacobi_public, powers_modulo_squares, primes};
use crate::base::codec::{Reader, Writer};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, MASK_MARGIN, Result, Rng, ensure, error};

/// The key size to use unless there is a reason for another.
pub const DEFAULT_KEY_BITS: usize = 3072;

pub(super) fn expect_key_size(bits: usize) -> Result<()> {
    ensure!([2048, 3072, 4096].contains(&bits), InvalidArgument, "a key has 2048, 3072 or 4096 bits, not {bits}");
    Ok(())
}

/// The key that every party shares. Clones are cheap.
#[derive(Clone)]
pub struct PublicKey(Arc<Parts>);

struct Parts {
    id: KeyId,
    modulus: BigUint,
    n: Nat,
    /// Absent in a key from another library.
    g: Option<FixedBase>,
    mod_n: Ring,
    mod_n2: Ring,
}

/// An N-th residue modulo N² whose short powers randomise ciphertexts: g, or an owner's h.
pub(super) struct FixedBase {
    pub value: Nat,
    comb: OnceLock<Comb>,
}

impl FixedBase {
    /// Refuses a base whose powers would not hide what they should.
    pub fn new(value: Nat, n: &BigUint) -> Result<Self> {
        let base = value.to_public();
        let symbol = jacobi_public(&value, &Nat::from_public(n));
        ensure!(base < n * n && symbol == 1, InvalidArgument, "the key's base is not a unit of Jacobi symbol 1");
        ensure!(!(&base * &base % n).is_one(), InvalidArgument, "the key's base has order 1 or 2");
        Ok(Self { value: value.resized(2 * n.bits()), comb: OnceLock::new() })
    }

    pub fn pow(&self, key: &PublicKey, exponents: &[Nat]) -> Residues {
        let comb = self.comb.get_or_init(|| Comb::new(key.mod_n(), key.mod_n2(), &self.value, key.exponent_bits()));
        comb.pow(key.mod_n2(), exponents)
    }
}

impl PublicKey {
    /// A modulus that is visibly not a product of two large primes is refused. Needs a g that is an N-th residue,
    /// which cannot be checked, so a host can give one only in a saved key.
    pub(super) fn new(modulus: BigUint, g: Option<Nat>) -> Result<Self> {
        expect_key_size(modulus.bits())?;
        let n = Nat::from_public(&modulus);
        ensure!(modulus.is_odd(), InvalidArgument, "the modulus is even");
        ensure!(!primes::has_small_factor_public(&n), InvalidArgument, "the modulus has a small factor");
        let root = modulus.sqrt();
        ensure!(&root * &root != modulus, InvalidArgument, "the modulus is a square");
        ensure!(primes::passing_fermat(std::slice::from_ref(&n)).is_empty(), InvalidArgument, "the modulus is prime");
        let g = g.map(|g| FixedBase::new(g, &modulus)).transpose()?;

        let mut id = blake3::Hasher::new_derive_key("veilfit key id");
        id.update(&(modulus.bits() as u64).to_le_bytes());
        id.update(&modulus.to_bytes_le());
        g.iter().for_each(|g| _ = id.update(&g.value.to_public().to_bytes_le()));
        let (mod_n, mod_n2) = (Ring::modulo(&n), Ring::modulo_square(&n));
        Ok(Self(Arc::new(Parts { id: KeyId(id.finalize().into()), modulus, n, g, mod_n, mod_n2 })))
    }

    /// The fingerprint that everything made under this key carries.
    pub fn id(&self) -> KeyId {
        self.0.id
    }

    /// The length of N.
    pub fn bits(&self) -> usize {
        self.0.n.capacity()
    }

    /// N, big-endian.
    pub fn modulus(&self) -> Vec<u8> {
        self.0.modulus.to_bytes_be()
    }

    /// g, big-endian. It randomises ciphertexts; the plaintext's base is always 1 + N. It is 0 in a key
    /// from another library, which has none.
    pub fn generator(&self) -> Vec<u8> {
        self.g_or_zero().to_public().to_bytes_be()
    }

    fn g_or_zero(&self) -> Nat {
        self.g().map_or(Nat::from(0), |g| g.value.clone())
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.save(Kind::PUBLIC_KEY, |_| ())
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::load(Kind::PUBLIC_KEY, bytes, |key, _| Ok(key))
    }

    /// Saves an object that carries this key with it.
    pub(crate) fn save(&self, kind: Kind, write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        saved::save(kind, self.id(), |writer| {
            self.0.n.write(writer.size(self.bits()), self.bytes());
            self.g_or_zero().write(writer, 2 * self.bytes());
            write(writer);
        })
    }

    /// Loads an object that carries its key with it.
    pub(crate) fn load<T>(kind: Kind, bytes: &[u8], read: impl FnOnce(Self, &mut Reader) -> Result<T>) -> Result<T> {
        saved::load(kind, bytes, |id, reader| {
            let bits = reader.size(1 << 16)?;
            expect_key_size(bits)?;
            let (n, g) = (Nat::read(reader, bits / 8)?, Nat::read(reader, bits / 4)?);
            let key = Self::new(n.to_public(), Some(g).filter(|g| g.bits() > 0))?;
            ensure!(key.id() == id, Format, "the saved key does not match its id");
            read(key, reader)
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bits() / 8
    }

    /// The length of the short exponents that randomise.
    pub(super) fn exponent_bits(&self) -> usize {
        self.bits() / 2
    }

    /// The length of a mask over a whole plaintext. Two such numbers add up to less than N.
    pub(crate) fn mask_bits(&self) -> usize {
        self.bits() - 2
    }

    pub(crate) fn n(&self) -> &Nat {
        &self.0.n
    }

    pub(crate) fn n_public(&self) -> &BigUint {
        &self.0.modulus
    }

    pub(super) fn g(&self) -> Option<&FixedBase> {
        self.0.g.as_ref()
    }

    /// Encryptions of zero that need no g: rᴺ for a uniform r.
    pub(super) fn nth_powers(&self, count: usize, rng: &mut Rng) -> Residues {
        let bases: Vec<_> = (0..count).map(|_| Nat::random(self.bits() + 128, rng)).collect();
        self.mod_n2().pow_public(&self.mod_n2().enter(&bases), self.n_public())
    }

    pub(crate) fn mod_n(&self) -> &Ring {
        &self.0.mod_n
    }

    pub(crate) fn mod_n2(&self) -> &Ring {
        &self.0.mod_n2
    }

    /// A public integer modulo N.
    pub(crate) fn residue(&self, value: &BigInt) -> Nat {
        Nat::from_public(&magnitude(&value.mod_floor(&self.0.modulus.clone().into()))).resized(self.bits())
    }

    /// Secret integers modulo N.
    pub(crate) fn reduce(&self, values: &[Nat]) -> Vec<Nat> {
        self.mod_n().leave(&self.mod_n().enter(values))
    }

    /// Adds a plaintext below N to each ciphertext, without refreshing it.
    pub(crate) fn add_plain(&self, ciphertexts: &Residues, plaintexts: &[Nat]) -> Residues {
        self.mod_n2().mul_one_plus(ciphertexts, plaintexts)
    }

    /// Encrypts each plaintext under a key of its own. A table for g would cost more than it saves on one use.
    pub(crate) fn encrypt_under_each(keys: &[&Self], plaintexts: &[Nat], rng: &mut Rng) -> Vec<Residues> {
        let (mut places, mut ciphertexts) = (Vec::from_iter(0..keys.len()), BTreeMap::new());
        let sizes = |&at: &usize| (keys[at].bits(), keys[at].g().map_or(keys[at].bits(), |_| keys[at].exponent_bits()));
        places.sort_by_key(sizes);
        for alike in places.chunk_by(|a, b| sizes(a) == sizes(b)) {
            let zeros: Vec<_> = alike.iter().map(|&at| keys[at].fresh_zero(rng)).collect();
            for (&at, zero) in alike.iter().zip(powers_modulo_squares(&zeros, sizes(&alike[0]).1)) {
                ciphertexts.insert(at, keys[at].add_plain(&keys[at].mod_n2().enter(&[zero]), &plaintexts[at..=at]));
            }
        }
        ciphertexts.into_values().collect()
    }

    /// gˣ, or rᴺ for a key without g, still to be worked out.
    fn fresh_zero(&self, rng: &mut Rng) -> Power<'_> {
        let (base, exponent) = match self.g() {
            Some(g) => (g.value.clone(), Nat::random(self.exponent_bits(), rng)),
            None => (Nat::random(2 * self.bits(), rng).rem(self.n()), self.n().clone()),
        };
        Power { n: self.n(), base, exponent }
    }

    /// Ciphertexts of the negatives.
    pub(crate) fn negate(&self, ciphertexts: &Residues) -> Residues {
        self.mod_n2().invert(ciphertexts).expect("ciphertexts are checked to be units")
    }

    /// Ciphertexts from outside, once they are known to be units below N². Using a key on anything
    /// else could give the key away.
    pub(crate) fn checked(&self, ciphertexts: &[Nat]) -> Result<Residues> {
        let n_squared = self.n().mul(self.n());
        if let Some(index) = ciphertexts.iter().position(|c| !c.less_than(&n_squared).to_bool()) {
            return Err(error!(Format, "a ciphertext is not below N²").at(index));
        }
        let residues = self.mod_n2().enter(ciphertexts);
        ensure!(self.mod_n2().are_units(&residues), Format, "a ciphertext is zero or shares a factor with N");
        Ok(residues)
    }

    /// Fails, but for a chance of 2⁻⁴⁰, if any ciphertext has the Jacobi symbol −1, as none does that is made with g.
    /// Refreshing keeps that symbol, which would then betray the parity of a secret factor.
    pub(crate) fn expect_jacobi_one(&self, ciphertexts: &Residues) -> Result<()> {
        if self.g().is_none() {
            // Refreshing under such a key draws the symbol anew.
            return Ok(());
        }
        let mut tested = self.mod_n2().map_digits(ciphertexts, |modulo_n, _| modulo_n);
        if tested.len() > MASK_MARGIN {
            // The symbol is multiplicative, so one of −1 shows in each random subset with probability ½.
            let ring = self.mod_n();
            let subsets = Rng::new()?.vec::<u128>(tested.len());
            tested = ring.leave(&ring.subset_products_public(&ring.enter(&tested), &subsets, MASK_MARGIN));
        }
        let are_one = tested.iter().all(|value| jacobi_public(value, self.n()) == 1);
        ensure!(are_one, Format, "a ciphertext has the Jacobi symbol −1, which only an import may have");
        Ok(())
    }

    pub(crate) fn write_ciphertexts(&self, writer: &mut Writer, ciphertexts: &Residues) {
        Nat::write_all(writer, &self.mod_n2().leave(ciphertexts), 2 * self.bytes());
    }

    pub(crate) fn read_ciphertexts(&self, reader: &mut Reader, count: usize) -> Result<Residues> {
        self.checked(&Nat::read_all(reader, count, 2 * self.bytes())?)
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl std::fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PublicKey({}, {} bits)", self.id(), self.bits())
    }
}
