//! The natural logarithm, to within 2⁻²⁰.
//!
//! With x = m·2ᵉ and 1 ≤ m < 2, ln x = e·ln 2 + ln m. The top 9 bits of m's fraction pick a chord of the
//! curve from a table, and the next 14 say how far along it m lies. No step rounds at random, so equal
//! inputs give equal results, and ties stay ties.
//!
//! The error, in steps of 10⁻⁸, where 2⁻²⁰ is 95.3: the chord 47.7, the bits of m that are dropped 12,
//! the truncated products 14, and at most 0.5 for each of the 16 constants that a result can involve.

use std::f64::consts::{LN_2, LN_10};
use std::sync::LazyLock;

use num_bigint_dig::BigInt;
use num_traits::Signed;

use super::{Bits, Party, Secret, Shared};
use crate::base::{Result, ensure};
use crate::paillier::Range;

const DECIMALS: u32 = 8;
const INDEX_BITS: usize = 9;
const ALONG_BITS: usize = 14;
/// ln 2 is below 2²⁷ steps, and a chord rises by less than 2¹⁸.
const START_BITS: usize = 27;
const RISE_BITS: usize = 18;
/// Above the error, in steps.
const SLACK: i128 = 100;
/// Values worked on at once, which bounds memory.
const CHUNK: usize = 1 << 14;

fn steps(value: f64) -> i128 {
    (value * f64::from(10u32.pow(DECIMALS))).round() as i128
}

/// For each chord, its start, with its rise in the bits above.
static CHORDS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let knot = |index: usize| steps((index as f64 / (1 << INDEX_BITS) as f64).ln_1p()) as u64;
    (0..1 << INDEX_BITS).map(|index| knot(index) | (knot(index + 1) - knot(index)) << START_BITS).collect()
});

/// The range of the logarithms of a range's positive values, and of the 0 that any others give.
pub(crate) fn ln_range(range: &Range) -> Result<Range> {
    ensure!(
        range.max_steps().is_positive(),
        Range,
        "the range {range} has no positive number to take the logarithm of"
    );
    let positive = range.is_positive();
    let (least, most) = (if positive { range.min_steps().bits() - 1 } else { 0 }, range.max_steps().bits());
    let bound = |bits: usize, slack| BigInt::from(steps(bits as f64 * LN_2) - unit(range.decimals()) + slack);
    let logarithms = Range::in_steps(bound(least, -SLACK), bound(most, SLACK), DECIMALS)?;
    Ok(if positive { logarithms } else { logarithms.with_zero() })
}

/// ln 10^decimals, in steps.
fn unit(decimals: u32) -> i128 {
    steps(f64::from(decimals) * LN_10)
}

impl Party {
    /// The logarithm of each value, in a ring of `width` bits. The range may not go below 0, which gives 0.
    pub async fn ln(&mut self, x: &Shared, width: usize) -> Result<Shared> {
        assert!(!x.range().min_steps().is_negative());
        let bits = x.range().magnitude_bits();
        let (x, range) = (self.widen(x, bits).await?, x.range());
        let mut logarithms = Secret::new(Vec::with_capacity(x.len()));
        for shares in x.shares.chunks(CHUNK) {
            let number = self.add_private(&Bits::of_values(shares, bits), 0).await?;
            let positive = if range.is_positive() { None } else { Some(self.any(&number).await?) };
            let (part, _) = self.ln_of_bits(number, positive.as_ref(), range, width).await?;
            logarithms.extend_from_slice(&part.shares);
            self.net.progress("ln", logarithms.len(), x.len()).await;
        }
        Shared::new(logarithms, width, ln_range(range)?)
    }

    /// The logarithm of each number of `range`, given by its bits; 0 where `positive` is given and clear.
    /// With it comes whether each number is 0, which is found on the way.
    pub async fn ln_of_bits(
        &mut self,
        number: Vec<Bits>,
        positive: Option<&Bits>,
        range: &Range,
        width: usize,
    ) -> Result<(Shared, Bits)> {
        let (len, top) = (number[0].len(), number.len() - 1);
        let (mantissa, shifts) = self.normalise(number).await?;
        let is_zero = self.not(&mantissa[0]);
        let (index, along) = mantissa[1..].split_at(INDEX_BITS);
        let chord = self.look_up(index, &CHORDS, START_BITS + RISE_BITS).await?;
        let integers = self.to_integers(&chord.iter().chain(&shifts).collect::<Vec<_>>(), width).await?;
        let (start, rest) = integers.split_at(START_BITS);
        let (rise, shifts) = rest.split_at(RISE_BITS);

        // e is the top position less the shift. Both go through the same constants, so ln 1 is exactly 0.
        let ln_shift = |level: usize| steps((1 << level) as f64 * LN_2);
        let ln_top: i128 = (0..shifts.len()).filter(|level| top >> level & 1 == 1).map(ln_shift).sum();
        let mut sum = Secret::new(vec![self.my_part((ln_top - unit(range.decimals())) as u128); len]);
        shifts.iter().enumerate().for_each(|(level, bit)| add_multiple(&mut sum, &bit.shares, -ln_shift(level)));
        start.iter().enumerate().for_each(|(place, bit)| add_multiple(&mut sum, &bit.shares, 1 << place));

        // Bit i of the way along, from 1, adds ⌊rise / 2ⁱ⌋, which the rise's own bits give without a division.
        let mut parts = vec![Secret::new(vec![0; len])];
        for bit in rise[1..].iter().rev() {
            let mut part = bit.shares.clone();
            add_multiple(&mut part, &parts[parts.len() - 1], 2);
            parts.push(part);
        }
        let terms: Vec<_> = along.iter().zip(parts.iter().rev()).map(|(bit, part)| (bit, &part[..])).collect();
        self.products(&terms, width).await?.iter().for_each(|term| add_multiple(&mut sum, term, 1));

        let sum = Shared::new(sum, width, ln_range(range)?)?;
        match positive {
            Some(positive) => Ok((self.keep_where(positive, &sum).await?, is_zero)),
            None => Ok((sum, is_zero)),
        }
    }

    /// Shifts each number left until its top bit is set. Returns its bits, highest first and with at least as
    /// many after the top one as the index needs, and the bits of the shift, lowest first.
    pub(super) async fn normalise(&mut self, mut number: Vec<Bits>) -> Result<(Vec<Bits>, Vec<Bits>)> {
        number.reverse();
        let (zero, mut shifts) = (Bits::zero(number[0].len()), Vec::new());
        for step in (0..number.len().next_power_of_two().ilog2()).rev().map(|level| 1 << level) {
            let shift = self.none(&number[..step]).await?;
            // The shifts still to come add up to less than `step`, so bits further down cannot matter.
            let kept = number.len().min(step + INDEX_BITS + ALONG_BITS);
            let changes: Vec<_> = (0..kept).map(|i| &number[i] ^ number.get(i + step).unwrap_or(&zero)).collect();
            number.truncate(kept);
            number.iter_mut().zip(&self.and(&shift, &changes).await?).for_each(|(bit, change)| *bit ^= change);
            shifts.insert(0, shift);
        }
        number.resize(number.len().max(1 + INDEX_BITS), zero);
        Ok((number, shifts))
    }

    /// The low `width` bits of `table[index]`, for an index given highest bit first.
    pub(super) async fn look_up(&mut self, index: &[Bits], table: &[u64], width: usize) -> Result<Vec<Bits>> {
        // One bit for each entry, set for the chosen one alone. Each bit of the index splits every entry in two.
        let mut chosen = vec![self.not(&index[0]), index[0].clone()];
        for bit in &index[1..] {
            let odd = self.and(bit, &chosen).await?;
            chosen = chosen.iter().zip(odd).flat_map(|(either, odd)| [either ^ &odd, odd]).collect();
        }
        let mut found = vec![Bits::zero(index[0].len()); width];
        for (entry, chosen) in table.iter().zip(&chosen) {
            found
                .iter_mut()
                .enumerate()
                .filter(|(place, _)| entry >> place & 1 == 1)
                .for_each(|(_, bit)| *bit ^= chosen);
        }
        Ok(found)
    }
}

fn add_multiple(sum: &mut [u128], shares: &[u128], factor: i128) {
    sum.iter_mut().zip(shares).for_each(|(sum, share)| *sum = sum.wrapping_add(share.wrapping_mul(factor as u128)));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both sides must have the same table, though their maths libraries may differ in the last bit.
    #[test]
    fn no_knot_is_near_a_rounding_boundary() {
        for index in 0..=1 << INDEX_BITS {
            let knot = (f64::from(index) / f64::from(1 << INDEX_BITS)).ln_1p();
            assert_eq!(steps(knot - 1e-13), steps(knot + 1e-13));
        }
    }
}
