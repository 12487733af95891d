//! The distributions of keys, errors and floods.

use zeroize::Zeroizing;

use super::prime::{Factor, PRIME_BITS, Prime};
use super::{DEGREE, Secret};
use crate::base::Rng;

/// No error is larger. The standard deviation is √(21/2) ≈ 3.24.
pub(super) const ERROR_BOUND: u32 = 21;

/// A polynomial with coefficients uniform in {−1, 0, 1}.
pub(super) fn ternary(rng: &mut Rng) -> Secret {
    polynomial(rng, |bits| ((u128::from(bits) * 3) >> 64) as i64 - 1)
}

/// A polynomial with centred binomial coefficients.
pub(super) fn error(rng: &mut Rng) -> Secret {
    polynomial(rng, |bits| i64::from((bits >> (64 - 2 * ERROR_BOUND)).count_ones()) - i64::from(ERROR_BOUND))
}

fn polynomial(rng: &mut Rng, coefficient: impl Fn(u64) -> i64) -> Secret {
    let mut coefficients = rng.vec::<i64>(DEGREE);
    coefficients.iter_mut().for_each(|bits| *bits = coefficient(*bits as u64));
    coefficients
}

/// The values, in [0, p), of a uniform polynomial. They are public: rejection takes variable time.
pub(super) fn uniform(prime: Prime, rng: &mut Rng) -> impl Iterator<Item = i64> {
    std::iter::repeat_with(|| (rng.u64() >> (64 - PRIME_BITS)) as i64).filter(move |&x| x < prime.p).take(DEGREE)
}

/// Integers uniform in [−2^bits, 2^bits), each as a signed top digit and three unsigned ones.
pub(super) struct Flood {
    digits: Zeroizing<Vec<[u64; 4]>>,
    top_bits: u32,
}

impl Flood {
    const DIGIT_BITS: u32 = 51;

    /// Needs 153 ≤ `bits` ≤ 215.
    pub fn new(count: usize, bits: u32, rng: &mut Rng) -> Self {
        Self { digits: rng.vec(count), top_bits: bits + 1 - 3 * Self::DIGIT_BITS }
    }

    /// The integers modulo p, of size below 2⁵⁵.
    pub fn residues(&self, prime: Prime) -> impl Iterator<Item = i64> {
        let radix = Factor::new(1 << Self::DIGIT_BITS, prime.p);
        self.digits.iter().map(move |[top, rest @ ..]| {
            let top = *top as i64 >> (64 - self.top_bits);
            rest.iter().fold(top, |sum, digit| prime.mul(sum, radix) + (digit >> (64 - Self::DIGIT_BITS)) as i64)
        })
    }
}
