//! Decimal text to and from whole numbers of units of 10^−decimals. Not constant-time.

use zeroize::Zeroizing;

use crate::arith::Nat;
use crate::base::{Result, ensure, error};

/// More digits than the largest key holds.
pub(super) const MAX_DIGITS: usize = 1300;

/// Reads forms such as `-12`, `+.50` and `1.2e3`, giving whether it is negative and its magnitude.
pub(super) fn parse(text: &str, decimals: u32) -> Result<(bool, Nat)> {
    let not_a_number = || error!(InvalidArgument, "not a decimal number");
    let text = text.trim();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent: i32 = exponent.parse().map_err(|_| not_a_number())?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = Zeroizing::new([whole, fraction].concat());
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(not_a_number());
    }

    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Ok((false, Nat::from(0)));
    }
    let trailing = digits.len() - digits.trim_end_matches('0').len();
    let zeros = i64::from(exponent) + i64::from(decimals) + trailing as i64 - fraction.len() as i64;
    ensure!(zeros >= 0, Range, "the number has more than {decimals} decimals");
    ensure!(
        significant.len() as i64 + zeros <= MAX_DIGITS as i64,
        Range,
        "the number has more than {MAX_DIGITS} digits"
    );
    let scaled = Zeroizing::new([significant, &"0".repeat(zeros as usize)].concat());
    Ok((text.starts_with('-'), Nat::from_digits_vartime(&scaled).ok_or_else(not_a_number)?))
}

/// The plain form, with exactly `decimals` digits after the point.
pub(super) fn format(negative: bool, magnitude: &Nat, decimals: u32) -> String {
    let decimals = decimals as usize;
    let digits = Zeroizing::new(format!("{:0>1$}", *magnitude.to_digits_vartime(), decimals + 1));
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    [if negative { "-" } else { "" }, whole, if decimals > 0 { "." } else { "" }, fraction].concat()
}
