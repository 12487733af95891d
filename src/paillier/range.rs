//! The public bounds and scale that every vector carries, and how operations change them.

use num_bigint_dig::{BigInt, BigUint, Sign};
use num_traits::{Signed, Zero};

use super::decimal::{self, MAX_DIGITS};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure};

/// No key holds a longer number.
const MAX_BOUND_BITS: usize = 4096;

/// The numbers from `min` to `max`, both included, in steps of 10^−decimals.
///
/// A range is public. Choose it from what the values could be, never from what they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    // Both in steps.
    min: BigInt,
    max: BigInt,
    decimals: u32,
}

impl Range {
    /// From bounds in decimal text, such as `"-2.5"` and `"1e6"`.
    pub fn parse(min: &str, max: &str, decimals: u32) -> Result<Self> {
        let bound = |name: &str, text: &str| {
            let (negative, magnitude) =
                decimal::parse(text, decimals).map_err(|cause| cause.within(&format!("the range's {name}")))?;
            Ok(BigInt::from_biguint(if negative { Sign::Minus } else { Sign::Plus }, magnitude.to_public()))
        };
        Self::in_steps(bound("minimum", min)?, bound("maximum", max)?, decimals)
    }

    /// The whole numbers from `min` to `max`.
    pub fn integers(min: i128, max: i128) -> Result<Self> {
        Self::in_steps(min.into(), max.into(), 0)
    }

    pub(crate) fn in_steps(min: BigInt, max: BigInt, decimals: u32) -> Result<Self> {
        ensure!(min <= max, InvalidArgument, "the range's minimum is above its maximum");
        ensure!(decimals as usize <= MAX_DIGITS, Range, "{decimals} decimals are more than the limit of {MAX_DIGITS}");
        let range = Self { min, max, decimals };
        let bits = range.magnitude_bits();
        ensure!(bits <= MAX_BOUND_BITS, Range, "the range needs {bits} bits, more than any key holds");
        Ok(range)
    }

    /// The least value, in decimal text.
    pub fn min(&self) -> String {
        self.format(&self.min)
    }

    /// The greatest value, in decimal text.
    pub fn max(&self) -> String {
        self.format(&self.max)
    }

    /// The number of digits after the point.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Whether every value is above 0.
    pub fn is_positive(&self) -> bool {
        self.min.is_positive()
    }

    fn format(&self, steps: &BigInt) -> String {
        decimal::format(steps.is_negative(), &crate::arith::Nat::from_public(&magnitude(steps)), self.decimals)
    }

    pub(crate) fn min_steps(&self) -> &BigInt {
        &self.min
    }

    pub(crate) fn max_steps(&self) -> &BigInt {
        &self.max
    }

    /// max − min, in steps.
    pub(crate) fn span(&self) -> BigUint {
        magnitude(&(&self.max - &self.min))
    }

    /// The bits of the largest magnitude, in steps.
    pub(crate) fn magnitude_bits(&self) -> usize {
        self.min.bits().max(self.max.bits())
    }

    /// The same bounds with `decimals` decimals, at least as many as now, and the factor that takes.
    pub(crate) fn rescaled(&self, decimals: u32) -> Result<(Self, BigUint)> {
        let factor = num_traits::pow(BigInt::from(10), (decimals - self.decimals) as usize);
        Ok((Self::in_steps(&self.min * &factor, &self.max * &factor, decimals)?, magnitude(&factor)))
    }

    pub(crate) fn negated(&self) -> Self {
        Self { min: -&self.max, max: -&self.min, decimals: self.decimals }
    }

    /// The range of a sum. Needs equal decimals.
    pub(crate) fn plus(&self, other: &Self) -> Result<Self> {
        Self::in_steps(&self.min + &other.min, &self.max + &other.max, self.decimals)
    }

    /// The range of a product.
    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        let mut corners =
            [&self.min * &other.min, &self.min * &other.max, &self.max * &other.min, &self.max * &other.max];
        corners.sort();
        let [min, _, _, max] = corners;
        Self::in_steps(min, max, self.decimals + other.decimals)
    }

    /// The range of a sum of `count` values.
    pub(crate) fn sum_of(&self, count: usize) -> Result<Self> {
        self.times(&Self::integers(count as i128, count as i128)?)
    }

    /// The least range that holds this one and 0.
    pub(crate) fn with_zero(&self) -> Self {
        Self { min: self.min.clone().min(BigInt::zero()), max: self.max.clone().max(BigInt::zero()), ..*self }
    }

    /// The least range from −2ᵇ to 2ᵇ − 1, b ≥ 1, that holds this one. Counted from its minimum, a value
    /// has its sign in bit b.
    pub(crate) fn biased(&self) -> Result<Self> {
        let half = BigInt::from(1) << self.magnitude_bits().max(1);
        Self::in_steps(-&half, half - 1, self.decimals)
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.min.to_signed_bytes_le()).bytes(&self.max.to_signed_bytes_le()).size(self.decimals as usize);
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let mut bound = || reader.bytes().map(BigInt::from_signed_bytes_le);
        Self::in_steps(bound()?, bound()?, reader.size(MAX_DIGITS)? as u32)
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} to {}", self.min(), self.max())
    }
}

pub(super) fn magnitude(value: &BigInt) -> BigUint {
    value.abs().to_biguint().expect("a magnitude is not negative")
}
