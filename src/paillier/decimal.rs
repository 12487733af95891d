//! Decimal text to and from whole numbers of units of 10^−decimals. Not constant-time.

use std::cmp::Ordering;

use zeroize::Zeroizing;

use crate::arith::Nat;
use crate::base::{Result, ensure, error};

/// More digits than the largest key holds.
pub(super) const MAX_DIGITS: usize = 1300;

/// A number as it was written: its significant digits, times a power of ten.
pub(crate) struct Decimal<'a> {
    pub negative: bool,
    /// Those before the point and those after it. Together they neither start nor end with 0.
    digits: [&'a str; 2],
    exponent: i64,
}

impl<'a> Decimal<'a> {
    /// Reads forms such as `-12`, `+.50` and `1.2e3`.
    pub fn read(text: &'a str) -> Result<Self> {
        let not_a_number = || error!(InvalidArgument, "not a decimal number");
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| not_a_number())?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|c| c.is_ascii_digit()) {
            return Err(not_a_number());
        }

        let (digits, shift) = match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
            ("", "") => return Ok(Self { negative: false, digits: ["", ""], exponent: 0 }),
            ("", fraction) => (["", fraction.trim_start_matches('0')], -(fraction.len() as i64)),
            (whole, "") => {
                let significant = whole.trim_end_matches('0');
                ([significant, ""], (whole.len() - significant.len()) as i64)
            }
            (whole, fraction) => ([whole, fraction], -(fraction.len() as i64)),
        };
        Ok(Self { negative: text.starts_with('-'), digits, exponent: i64::from(exponent) + shift })
    }

    /// The decimals that it takes to write the number exactly.
    pub fn decimals(&self) -> u64 {
        self.exponent.min(0).unsigned_abs()
    }

    /// The least k for which the magnitude is below 10ᵏ, or `None` for zero.
    pub fn order(&self) -> Option<i64> {
        let len = self.significant_digits();
        (len > 0).then_some(len as i64 + self.exponent)
    }

    pub fn significant_digits(&self) -> usize {
        self.digits[0].len() + self.digits[1].len()
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.digits[0].bytes().chain(self.digits[1].bytes()).map(|digit| digit - b'0')
    }

    /// By exact value.
    pub fn compare(&self, other: &Self) -> Ordering {
        let magnitudes = self.order().cmp(&other.order()).then_with(|| self.digits().cmp(other.digits()));
        other.negative.cmp(&self.negative).then(if self.negative { magnitudes.reverse() } else { magnitudes })
    }

    /// A form that equal numbers share, such as `-125e-1`.
    pub fn scientific(&self) -> String {
        let sign = if self.negative { "-" } else { "" };
        let [whole, fraction] = if self.order().is_some() { self.digits } else { ["0", ""] };
        format!("{sign}{whole}{fraction}e{}", self.exponent)
    }

    pub fn expect_decimals(&self, decimals: u32) -> Result<()> {
        ensure!(self.decimals() <= decimals.into(), Range, "the number has more than {decimals} decimals");
        Ok(())
    }

    /// The nearest number of steps of 10^−decimals, if it fits. A tie goes to the even one.
    pub fn nearest_steps(&self, decimals: u32) -> Option<i64> {
        self.nearest_wide_steps(decimals)?.try_into().ok()
    }

    /// As [`Self::nearest_steps`], for up to 38 digits.
    pub fn nearest_wide_steps(&self, decimals: u32) -> Option<i128> {
        let Some(Ok(kept)) = self.order().map(|order| usize::try_from(order + i64::from(decimals))) else {
            return Some(0);
        };
        let mut digits = self.digits().map(i128::from);
        let steps =
            (0..kept).try_fold(0i128, |steps, _| steps.checked_mul(10)?.checked_add(digits.next().unwrap_or(0)))?;
        let up = match digits.next() {
            Some(5) => digits.next().is_some() || steps % 2 == 1,
            digit => digit > Some(5),
        };
        steps.checked_add(up.into()).map(|steps| if self.negative { -steps } else { steps })
    }
}

/// Whether a number is negative, and its exact magnitude.
pub(super) fn parse(text: &str, decimals: u32) -> Result<(bool, Nat)> {
    let number = Decimal::read(text)?;
    let Some(order) = number.order() else { return Ok((false, Nat::from(0))) };
    number.expect_decimals(decimals)?;
    ensure!(order + i64::from(decimals) <= MAX_DIGITS as i64, Range, "the number has more than {MAX_DIGITS} digits");
    let zeros = "0".repeat((number.exponent + i64::from(decimals)) as usize);
    let scaled = Zeroizing::new([number.digits[0], number.digits[1], &zeros].concat());
    Ok((number.negative, Nat::from_digits_vartime(&scaled).expect("the digits were checked")))
}

/// The plain form, with exactly `decimals` digits after the point.
pub(super) fn format(negative: bool, magnitude: &Nat, decimals: u32) -> String {
    let decimals = decimals as usize;
    let digits = Zeroizing::new(format!("{:0>1$}", *magnitude.to_digits_vartime(), decimals + 1));
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    [if negative { "-" } else { "" }, whole, if decimals > 0 { "." } else { "" }, fraction].concat()
}
