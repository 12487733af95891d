//! The logistic function σ(z) = 1/(1 + e⁻ᶻ), and the square root of its slope.
//!
//! |z| picks one of 256 straight pieces, each an eighth long, from a table. The pieces are as fine in the tails
//! as in the middle, so both σ and 1 − σ are right to 0.2%, or to 2⁻²⁸ where that is more.

use super::fixed::RING_BITS;
use super::{Bits, Fixed, Party, secret};
use crate::base::Result;

/// The bits of z that pick a piece, those of them that come after the point, and the bits below them.
const INDEX_BITS: usize = 8;
const INDEX_POINT: usize = 3;
const ALONG_BITS: usize = 10;

/// The table's bits after the point. σ(−|z|) is below 1/2, and a piece rises by less than 1/32.
pub(crate) const SIGMOID_POINT: usize = 29;
const MIDDLE_BITS: usize = SIGMOID_POINT - 1;
const RISE_BITS: usize = SIGMOID_POINT - 5;
/// The most bits after the point that a table entry has left for the root, which is below 1/2.
pub(crate) const MAX_ROOT_POINT: usize = 64 - MIDDLE_BITS - RISE_BITS + 1;

/// The piece's mean height on the negative side, its rise and the root of the slope in its middle, in units.
fn piece(index: usize, root_point: usize) -> [f64; 3] {
    let height = |along: f64| 1.0 / (1.0 + ((index as f64 + along) / f64::from(1 << INDEX_POINT)).exp());
    let (near, middle, far, unit) = (height(0.0), height(0.5), height(1.0), f64::from(1 << SIGMOID_POINT));
    let root = (middle * (1.0 - middle)).sqrt() * f64::from(1 << root_point);
    // Newton's method copes better with too much curvature than with none, so a quarter of a unit rounds to 1.
    let root = if root < 0.5 { 2.0 * root } else { root };
    [(near + 4.0 * middle + far) / 6.0 * unit, (near - far) * unit, root.min(f64::from(1 << (root_point - 1)) - 1.0)]
}

impl Party {
    /// σ of each value, and the bits of √σ′ to within 4% or one unit, with `root_point` bits after the point.
    pub async fn sigmoid(&mut self, z: &Fixed, root_point: usize) -> Result<(Fixed, Vec<Bits>)> {
        let number = self.bits_of(z, INDEX_POINT + ALONG_BITS).await?;
        let (along, negative) = (&number[..ALONG_BITS], &number[number.len() - 1]);
        let index: Vec<_> = number[ALONG_BITS..][..INDEX_BITS].iter().rev().map(|bit| bit ^ negative).collect();
        let entry = |index| {
            let [middle, rise, root] = piece(index, root_point).map(|units| units.round() as u64);
            middle | rise << MIDDLE_BITS | root << (MIDDLE_BITS + RISE_BITS)
        };
        let table: Vec<_> = (0..1 << INDEX_BITS).map(entry).collect();
        let found = self.look_up(&index, &table, MIDDLE_BITS + RISE_BITS + root_point - 1).await?;
        let inside = self.is_within(&number, ALONG_BITS + INDEX_BITS).await?;
        let mut found = self.and(&inside, &found).await?;
        let root = found.split_off(MIDDLE_BITS + RISE_BITS);

        // σ(z) = 1 − σ(−z), and flipping all bits after the point gives that less one unit.
        let (rise, positive) = (found.split_off(MIDDLE_BITS), [self.not(negative)]);
        let middle: Vec<_> = found.iter().map(|bit| bit ^ &positive[0]).chain(positive.clone()).collect();
        let values = self.values_modulo(&[&middle, &positive, &rise], RING_BITS).await?;
        let start = &(&values[0] + &values[1]).shifted(ALONG_BITS) - &values[2].shifted(ALONG_BITS - 1);
        let sum = &start + &self.times_modulo(&[(along, &values[2])], RING_BITS).await?[0];
        let shares = secret(sum.shares.iter().map(|&share| share as u64));
        Ok((Fixed { shares, columns: z.columns, point: SIGMOID_POINT + ALONG_BITS }, root))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both sides must have the same table, though their maths libraries may differ in the last bit.
    #[test]
    fn no_entry_is_near_a_rounding_boundary() {
        for root_point in 2..=MAX_ROOT_POINT {
            for units in (0..1 << INDEX_BITS).flat_map(|index| piece(index, root_point)) {
                assert_eq!((units - 1e-5).round(), (units + 1e-5).round());
            }
        }
    }
}
