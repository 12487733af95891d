//! Arithmetic and the number-theoretic transform modulo one prime p just below 2⁵⁴.
//!
//! A residue is any `i64` of its class. The ten spare bits absorb sums, so nothing compares a
//! residue with p and the compiler has no selection to turn into a branch. Each function states
//! the sizes it needs and leaves; the overflow checks of a debug build guard them.

use std::iter::successors;

use super::{DEGREE, Secret};

pub(super) const PRIME_BITS: u32 = 54;

/// A public constant, prepared for Shoup's multiplication.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    /// Of size below p/2.
    value: i64,
    /// ⌊value·2⁶⁴/p⌋.
    quotient: i64,
}

impl Factor {
    pub fn new(c: i128, p: i64) -> Self {
        let p = i128::from(p);
        let value = (c + p / 2).rem_euclid(p) - p / 2;
        Self { value: value as i64, quotient: (value << 64).div_euclid(p) as i64 }
    }
}

/// Arithmetic modulo p.
#[derive(Clone, Copy)]
pub(super) struct Prime {
    pub p: i64,
    /// 1/p modulo 2⁶⁴.
    inverse: i64,
    /// 2⁶⁴, which undoes a [`Prime::reduce`].
    radix: Factor,
}

impl Prime {
    pub fn new(p: i64) -> Self {
        // Each of Newton's steps doubles the number of correct bits.
        let inverse = (0..6).fold(1_i64, |x, _| x.wrapping_mul(2_i64.wrapping_sub(p.wrapping_mul(x))));
        Self { p, inverse, radix: Factor::new(1 << 64, p) }
    }

    /// Montgomery's reduction: a/2⁶⁴, of size at most |a|/2⁶⁴ + p/2.
    #[inline]
    pub fn reduce(self, a: i128) -> i64 {
        let multiple = wide((a as i64).wrapping_mul(self.inverse), self.p);
        (a >> 64) as i64 - (multiple >> 64) as i64
    }

    /// a·c, of size at most p + p·|a|/2⁶⁴, which is below 2⁵⁵.
    #[inline]
    pub fn mul(self, a: i64, c: Factor) -> i64 {
        let quotient = (wide(a, c.quotient) >> 64) as i64;
        a.wrapping_mul(c.value).wrapping_sub(quotient.wrapping_mul(self.p))
    }

    /// a·b, of size below 2⁵⁵, for |a·b| < 2¹²⁶.
    pub fn product(self, a: i64, b: i64) -> i64 {
        self.mul(self.reduce(wide(a, b)), self.radix)
    }

    /// The one residue of `a` whose size is below p/2.
    #[inline]
    pub fn centre(self, a: i64) -> i64 {
        self.reduce(self.mul(a, self.radix).into())
    }

    /// A residue of `a` whose size is below 2⁵⁵.
    #[inline]
    fn shrink(self, a: i64) -> i64 {
        a - (a >> PRIME_BITS) * self.p
    }

    /// Takes a time that depends on the exponent.
    pub fn power(self, base: i64, exponent: i64) -> i64 {
        (0..PRIME_BITS).rev().fold(1, |x, bit| {
            let square = self.product(x, x);
            if exponent >> bit & 1 == 1 { self.product(square, base) } else { square }
        })
    }
}

#[inline]
pub(super) fn wide(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// Evaluation at the roots of X^DEGREE + 1, and interpolation from them.
pub(super) struct Transform {
    prime: Prime,
    /// The powers of a root of X^DEGREE + 1, in bit-reversed order.
    roots: Vec<Factor>,
    /// 2⁶⁴/DEGREE.
    unscale: Factor,
}

impl Transform {
    pub fn new(prime: Prime) -> Self {
        let root = (2..)
            .map(|base| prime.power(base, prime.p / (2 * DEGREE as i64)))
            .find(|&root| prime.centre(prime.power(root, DEGREE as i64)) == -1)
            .expect("half of all bases give a root");
        let powers: Vec<_> = successors(Some(1), |&x| Some(prime.product(x, root))).take(DEGREE).collect();
        let reversed = |i: usize| i.reverse_bits() >> (usize::BITS - DEGREE.ilog2());
        let roots = (0..DEGREE).map(|i| Factor::new(powers[reversed(i)].into(), prime.p)).collect();
        Self { prime, roots, unscale: Factor::new((1 << 64) / DEGREE as i128, prime.p) }
    }

    /// The values of `lanes` interleaved polynomials, interleaved likewise. Coefficients are of
    /// size at most 2⁵⁹, and values exceed them by less than 2⁵⁸.
    ///
    /// A polynomial of DEGREE/r coefficients is read as one in Xʳ. Its k-th value is then its value
    /// at each of the roots numbered k·r to k·r + r − 1.
    pub fn forward(&self, coefficients: impl Iterator<Item = i64>, lanes: usize) -> Secret {
        let prime = self.prime;
        let mut values = Secret::new(coefficients.collect());
        let (mut groups, mut span) = (1, values.len());
        while span > lanes {
            for (group, &root) in values.chunks_exact_mut(span).zip(&self.roots[groups..]) {
                let (low, high) = group.split_at_mut(span / 2);
                for (x, y) in low.iter_mut().zip(high) {
                    let turned = prime.mul(*y, root);
                    (*x, *y) = (*x + turned, *x - turned);
                }
            }
            (groups, span) = (groups * 2, span / 2);
        }
        values
    }

    /// The first `count` coefficients, of size below 2⁵⁵, of a polynomial. Its DEGREE values come as
    /// [`Prime::reduce`] leaves products: divided by 2⁶⁴, and of size below 2⁶².
    pub fn inverse(&self, mut values: Secret, count: usize) -> Secret {
        let prime = self.prime;
        let (mut groups, mut span) = (DEGREE, 1);
        while span < count {
            (groups, span) = (groups / 2, span * 2);
            for (group, &root) in values.chunks_exact_mut(span).zip(self.roots[..2 * groups].iter().rev()) {
                let (low, high) = group.split_at_mut(span / 2);
                for (x, y) in low.iter_mut().zip(high) {
                    (*x, *y) = (prime.shrink(*x + *y), prime.mul(*y - *x, root));
                }
            }
        }
        // On their way to the first coefficients, the remaining layers only add.
        while values.len() > span {
            let half = values.len() / 2;
            let (low, high) = values.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(x, y)| *x = prime.shrink(*x + *y));
            values.truncate(half);
        }
        values.truncate(count);
        values.iter_mut().for_each(|x| *x = prime.mul(*x, self.unscale));
        values
    }

    /// The first `count` coefficients of the product of two polynomials, given by their values.
    pub fn convolve(&self, a: &[i64], b: &[i64], count: usize) -> Secret {
        self.inverse(Secret::new(a.iter().zip(b).map(|(&a, &b)| self.prime.reduce(wide(a, b))).collect()), count)
    }
}
