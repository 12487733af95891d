//! Arithmetic modulo one prime p just below 2⁵⁴.
//!
//! A residue is any `i64` of its class. The ten spare bits absorb sums, so nothing compares a
//! residue with p and the compiler has no selection to turn into a branch. Each function states
//! the sizes it needs and leaves; the overflow checks of a debug build guard them.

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
    pub fn shrink(self, a: i64) -> i64 {
        a - (a >> PRIME_BITS) * self.p
    }

    /// Takes a time that depends on the exponent.
    pub fn power_public(self, base: i64, exponent: i64) -> i64 {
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
