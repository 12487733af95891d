//! The party with the matrix and the secret key.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::prime::PRIME_BITS;
use super::ring::{LIMBS, RING};
use super::shape::{GUARD_BITS, Shape};
use super::wire::{pack, unpack};
use super::{DEGREE, Secret, sample};
use crate::base::codec::{decode, encode};
use crate::base::threads::spread;
use crate::base::{Result, Rng, ensure, redacted};
use crate::shares::secret;

/// Half of the widest reply coefficient. DEGREE such halves add up to far less than p/2.
const HALF_BITS: u32 = 37;

/// Encrypts one matrix and decrypts the replies to it.
pub(crate) struct Holder {
    shape: Shape,
    pub(super) key: Arc<SecretKey>,
    public_key: Arc<[u8]>,
}

redacted!(Holder);

impl Holder {
    pub fn new(shape: Shape, rng: &mut Rng) -> Self {
        let key = SecretKey::new(rng);
        let public_key = key.encrypt(&[0; DEGREE], shape.width, rng);
        Self { shape, key: key.into(), public_key: public_key.into() }
    }

    /// The holder of another matrix, under the same key.
    pub fn for_shape(&self, shape: Shape) -> Self {
        Self { shape, key: self.key.clone(), public_key: self.public_key.clone() }
    }

    /// An encryption of zero, from which the evaluator makes others.
    pub fn public_key(&self) -> Vec<u8> {
        self.public_key.to_vec()
    }

    /// Message number `piece` of the encrypted matrix. `matrix` is all of it, row by row; bits
    /// above the width are ignored.
    pub fn encrypt_piece(&self, piece: usize, matrix: &[u64], rng: &mut Rng) -> Vec<u8> {
        assert!(piece < self.shape.pieces(), "the shape has no such piece");
        assert_eq!(matrix.len(), self.shape.rows * self.shape.columns, "the matrix has another shape");
        let jobs = self.shape.piece(piece).map(|place| (place, rng.split()));
        let encrypt =
            |((tile, block), mut rng)| self.key.encrypt(&self.lay_out(matrix, tile, block), self.shape.width, &mut rng);
        spread(jobs, encrypt).concat()
    }

    /// [`Self::decrypt`] for `count` replies one after another, on all threads.
    pub fn decrypt_all(&self, replies: &[u8], count: usize) -> Result<Zeroizing<Vec<u64>>> {
        let reply_bytes = self.shape.reply_bytes();
        ensure!(replies.len() == count * reply_bytes, Format, "the matrix product's replies have the wrong length");
        let shares: Result<Vec<_>> =
            spread(replies.chunks(reply_bytes), |reply| self.decrypt(reply)).into_iter().collect();
        Ok(secret(shares?.iter().flat_map(|shares| shares.iter().copied())))
    }

    /// The holder's share of each row of each product, below 2ʷ.
    pub fn decrypt(&self, reply: &[u8]) -> Result<Zeroizing<Vec<u64>>> {
        let shape = self.shape;
        decode(reply, |reader| {
            let mut shares = Zeroizing::new(vec![0; shape.results()]);
            for rows in shape.tiles() {
                let (count, mut c0) = (shape.places(&rows).len(), vec![0; shape.reach(&rows)]);
                let coefficients = unpack(reader, count + DEGREE, shape.reply_bits())?;
                shape.places(&rows).zip(&coefficients).for_each(|((coefficient, _), &sent)| c0[coefficient] = sent);
                let phases = self.key.phases(&c0, &coefficients[count..]);
                let round = |phase: u128| shape.wrap((phase.wrapping_add(1 << (GUARD_BITS - 1)) >> GUARD_BITS) as u64);
                shape.places(&rows).for_each(|(coefficient, result)| shares[result] = round(phases[coefficient]));
            }
            Ok(shares)
        })
    }

    /// The plaintext of one block. The entry in row i of its k-th column multiplies X^(i − k·span),
    /// so that vector j's term in X^(j·stride + k·span) carries it to coefficient j·stride + i.
    fn lay_out(&self, matrix: &[u64], tile: usize, block: usize) -> Zeroizing<Vec<u64>> {
        let (shape, stride, span) = (self.shape, self.shape.stride, self.shape.span());
        let mut plaintext = Zeroizing::new(vec![0; DEGREE]);
        for (i, row) in matrix.chunks(shape.columns).skip(tile * stride).take(stride).enumerate() {
            plaintext[i] = row[block];
            for (k, entry) in row[block..].iter().step_by(shape.blocks()).enumerate().skip(1) {
                plaintext[DEGREE + i - k * span] = entry.wrapping_neg();
            }
        }
        plaintext
    }
}

/// The values of a ternary polynomial s modulo each prime.
pub(super) struct SecretKey(pub [Secret; LIMBS]);

impl SecretKey {
    fn new(rng: &mut Rng) -> Self {
        let s = sample::ternary(rng);
        Self(RING.each_ref().map(|limb| limb.transform.forward(s.iter().copied(), 1)))
    }

    /// The seed of a uniform c₁, and the values of c₀ = ⌊q·m/2ʷ⌋ + e − c₁·s.
    fn encrypt(&self, plaintext: &[u64], width: u32, rng: &mut Rng) -> Vec<u8> {
        let (seed, error) = (rng.array(), sample::error(rng));
        let mut expander = Rng::from_seed(&seed);
        encode(|writer| {
            writer.raw(&seed);
            for (limb, s) in RING.iter().zip(&self.0) {
                let prime = limb.prime;
                let noisy = plaintext.iter().zip(error.iter()).map(|(&m, e)| limb.encode(m, width) + e);
                let noisy = limb.transform.forward(noisy, 1);
                let pads = sample::uniform(prime, &mut expander).zip(s.iter()).map(|(c1, &s)| prime.product(c1, s));
                let c0 = noisy.iter().zip(pads).map(|(noisy, pad)| prime.centre(noisy - pad));
                pack(writer, c0.map(|public| public.rem_euclid(prime.p) as u128), PRIME_BITS);
            }
        })
    }

    /// As many coefficients of c₀ + c₁·s modulo 2¹²⁸ as `c0` has. Each half of c₁ is multiplied
    /// modulo one prime, which gives the product over the integers.
    pub fn phases(&self, c0: &[u128], c1: &[u128]) -> Zeroizing<Vec<u128>> {
        let (limb, s) = (&RING[0], &self.0[0]);
        let mut phases = Zeroizing::new(c0.to_vec());
        for shift in [0, HALF_BITS] {
            let half = limb.transform.forward(c1.iter().map(|c| (c >> shift) as i64 & ((1 << HALF_BITS) - 1)), 1);
            for (phase, &term) in phases.iter_mut().zip(limb.transform.convolve(&half, s, c0.len()).iter()) {
                *phase = phase.wrapping_add_signed(i128::from(limb.prime.centre(term)) << shift);
            }
        }
        phases
    }
}
