//! The whole secret key, which only its maker ever has: the dealer, or an organisation of a federation.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::public_key::expect_key_size;
use super::{Ciphertexts, Plaintexts, PublicKey};
use crate::arith::{Nat, Ring, primes};
use crate::base::saved::Kind;
use crate::base::{Result, Rng, ensure, error, redacted};

/// The factors of N. Clones share one copy, which is wiped with the last of them.
#[derive(Clone)]
pub struct SecretKey {
    public: PublicKey,
    factors: Arc<[Factor; 2]>,
}
redacted!(SecretKey);

/// What decryption needs of one prime p, where N = pq.
struct Factor {
    p: Nat,
    mod_p2: Ring,
    /// −1/q modulo p, and 0 modulo q.
    weight: Nat,
}

impl Factor {
    fn new(p: &Nat, q: &Nat) -> Result<Self> {
        let inverse = q.invert_secret(p).ok_or_else(|| error!(Format, "the key's factors are not coprime"))?;
        let weight = p.wrapping_sub(&inverse.mul(&inverse).rem(p)).mul(q);
        Ok(Self { p: p.clone(), mod_p2: Ring::modulo_square(p), weight })
    }

    /// The part of each plaintext m that is m modulo p and 0 modulo q, from c^(p−1) ≡ 1 − mqp (mod p²).
    fn decrypt(&self, ciphertexts: &[Nat]) -> Vec<Nat> {
        let ring = &self.mod_p2;
        let powers = ring.pow(&ring.enter(ciphertexts), &self.p.wrapping_sub(&1.into()), self.p.capacity());
        ring.map_digits(&powers, |_, minus_mq| minus_mq.mul(&self.weight))
    }
}

impl SecretKey {
    /// A new key of 2048, 3072 or 4096 bits, from two safe primes.
    pub fn generate(bits: usize) -> Result<Self> {
        expect_key_size(bits)?;
        let rng = &mut Rng::new()?;
        let (p, q) = (primes::safe_prime(bits / 2, rng), primes::safe_prime(bits / 2, rng));
        Self::from_primes(&p, &q, rng)
    }

    /// A new key that one party keeps whole, such as an organisation's. It needs no safe primes, so it is made
    /// far sooner, but it cannot be split.
    pub fn generate_unsplittable(bits: usize) -> Result<Self> {
        expect_key_size(bits)?;
        let rng = &mut Rng::new()?;
        let (p, half) = (primes::blum_prime(bits / 2, rng), |prime: &Nat| prime.slice(1, bits / 2));
        // Short exponents need gcd(p − 1, q − 1) = 2, which makes the units of Jacobi symbol 1 a cyclic group.
        loop {
            let q = primes::blum_prime(bits / 2, rng);
            if half(&q).invert_secret(&half(&p)).is_some() {
                return Self::from_primes(&p, &q, rng);
            }
        }
    }

    fn from_primes(p: &Nat, q: &Nat, rng: &mut Rng) -> Result<Self> {
        let n = p.mul(q);

        // g = (−y²)ᴺ generates the N-th residues of Jacobi symbol 1, or without safe primes a large subgroup of them.
        let (ring, y) = (Ring::modulo_square(&n), Nat::random(2 * n.capacity(), rng).rem(&n));
        let minus_square = ring.enter(&[n.wrapping_sub(&y.mul(&y).rem(&n))]);
        let g = ring.leave(&ring.pow_public(&minus_square, &n.to_public())).remove(0);
        Self::new(PublicKey::new(n.to_public(), Some(g))?, p, q)
    }

    /// From factors that another library made.
    pub(super) fn imported(public: PublicKey, p: &Nat, q: &Nat) -> Result<Self> {
        let (bits, rng) = (public.bits() / 2, &mut Rng::new()?);
        ensure!(p.mul(q).equals(public.n()).to_bool(), Format, "the key's secret numbers do not fit its modulus");
        ensure!(
            p.bits() == bits && q.bits() == bits,
            InvalidArgument,
            "the key's factors do not both have {bits} bits"
        );
        let (p, q) = (p.resized(bits), q.resized(bits));
        ensure!(
            primes::is_prime(&p, rng) && primes::is_prime(&q, rng),
            InvalidArgument,
            "a factor of the key is not prime"
        );
        Self::new(public, &p, &q)
    }

    pub(super) fn primes(&self) -> [&Nat; 2] {
        self.factors.each_ref().map(|factor| &factor.p)
    }

    fn new(public: PublicKey, p: &Nat, q: &Nat) -> Result<Self> {
        ensure!(p.mul(q).equals(public.n()).to_bool(), Format, "the key's factors do not multiply to its modulus");
        Ok(Self { public, factors: Arc::new([Factor::new(p, q)?, Factor::new(q, p)?]) })
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Decrypts any vector under this key, those under an owner's key included.
    pub fn decrypt(&self, ciphertexts: &Ciphertexts) -> Result<Plaintexts> {
        self.public.id().expect(ciphertexts.key().id(), "the vector")?;
        let (key, packing, range, len) = (&self.public, ciphertexts.packing(), ciphertexts.range(), ciphertexts.len());
        let integers = key.mod_n2().leave(ciphertexts.residues());
        let width =
            if ciphertexts.is_packed() { packing.slots.min(len) * packing.slot_bits } else { range.span().bits() };
        ciphertexts.decode(&if width <= key.bits() / 8 {
            self.decrypt_near(&integers, &packing.repeat(key, range.min_steps(), len))
        } else {
            self.decrypt_integers(&integers)
        })
    }

    /// Plaintexts that lie less than N^(1/8) above their minima, from p alone. Any other comes out far above its
    /// minimum too, unless it lies as near to a multiple of p. Whoever can find such a one can already factor N.
    fn decrypt_near(&self, ciphertexts: &[Nat], minima: &[Nat]) -> Vec<Nat> {
        let (n, factor) = (self.public.n(), &self.factors[0]);
        let offsets: Vec<_> =
            factor.decrypt(ciphertexts).iter().zip(minima).map(|(m, least)| m.add(&n.wrapping_sub(least))).collect();
        let offsets = factor.mod_p2.map_digits(&factor.mod_p2.enter(&offsets), |modulo_p, _| modulo_p);
        minima.iter().zip(&offsets).map(|(least, offset)| least.add_mod(offset, n)).collect()
    }

    /// The plaintexts, below N, of ciphertexts that have been checked.
    pub(crate) fn decrypt_integers(&self, ciphertexts: &[Nat]) -> Vec<Nat> {
        let [modulo_p, modulo_q] = self.factors.each_ref().map(|factor| factor.decrypt(ciphertexts));
        let sums: Vec<_> = modulo_p.iter().zip(&modulo_q).map(|(a, b)| a.add(b)).collect();
        self.public.reduce(&sums)
    }

    /// p′q′, the order of the squares modulo N, where p = 2p′ + 1 and q = 2q′ + 1 are safe primes.
    pub(super) fn order_of_squares(&self, rng: &mut Rng) -> Result<Nat> {
        let [p, q] = self.primes();
        ensure!(
            primes::is_safe_prime(p, rng) && primes::is_safe_prime(q, rng),
            InvalidArgument,
            "only a key of safe primes can be split"
        );
        Ok(p.slice(1, p.capacity()).mul(&q.slice(1, q.capacity())))
    }

    /// The saved form. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.public.save(Kind::SECRET_KEY, |writer| {
            self.factors.iter().for_each(|factor| factor.p.write(writer, self.public.bytes() / 2));
        }))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        PublicKey::load(Kind::SECRET_KEY, bytes, |public, reader| {
            let factors = Nat::read_all(reader, 2, public.bytes() / 2)?;
            Self::new(public, &factors[0], &factors[1])
        })
    }
}
