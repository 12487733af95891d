//! The inverse of a symmetric matrix with no negative eigenvalue, by Newton and Schulz's iteration.
//!
//! P ← c·(t − P·H)·P takes each eigenvalue a of P·H to c·a·(t − a). Chebyshev's choice of c and t, made from
//! public bounds, multiplies the least eigenvalue by almost 4 and keeps the greatest at 1. Each step starts
//! afresh from H, so rounding errors do not add up.

use super::{Fixed, Party};
use crate::base::Result;

/// The greatest ratio of eigenvalues that the ring has room for, in bits.
pub(crate) const MAX_CONDITION_BITS: usize = 28;

// Bits after the point, when the greatest eigenvalue is scaled to 1. H's count from its least eigenvalue.
const MATRIX_POINT: usize = 8;
pub(crate) const INVERSE_POINT: usize = 12;
const FACTOR_POINT: usize = 14;
const SCALE_POINT: usize = 6;

/// How far above 1 rounding may push an eigenvalue before the next step would make it negative.
const MARGIN: f64 = 1.0 / 32.0;
/// The iteration ends once the least eigenvalue is this part of the greatest.
const GOAL: f64 = 0.9;

/// c and t for each step, when the eigenvalues start between `least` and 1.
fn schedule(mut least: f64) -> Vec<(f64, f64)> {
    let (mut steps, unit) = (Vec::new(), f64::from(1 << SCALE_POINT));
    while least < GOAL {
        let t = 1.0 + least.max(MARGIN);
        let c = (4.0 / (t * t) * unit).floor() / unit;
        least *= c * (t - least);
        // The last step centres the eigenvalues on 1.
        steps.push((if least < GOAL { c } else { (c * 2.0 / (1.0 + least) * unit).floor() / unit }, t));
    }
    steps
}

impl Party {
    /// The inverse of each matrix in a batch, to within 7% along each eigenvector. It has
    /// `top_bits + INVERSE_POINT` bits after the point.
    ///
    /// No eigenvalue may exceed 2^`top_bits`. One below 2^−`bottom_bits`, or more than 2²⁸ times below the
    /// upper bound, gets less than its inverse, which stays finite even for 0.
    pub async fn invert(&mut self, h: &Fixed, batch: usize, top_bits: usize, bottom_bits: usize) -> Result<Fixed> {
        let (size, condition_bits) = (h.columns, (top_bits + bottom_bits).clamp(1, MAX_CONDITION_BITS));
        let h = self.round(&h.over_power_of_two(top_bits), condition_bits + MATRIX_POINT).await?;
        let mut inverse: Option<Fixed> = None;
        for (c, t) in schedule(1.0 / f64::from(1 << condition_bits)) {
            let (scaled, constant) = (h.times(SCALE_POINT, |_| c), self.diagonal(batch, size, FACTOR_POINT, |_| c * t));
            let next = match inverse {
                None => &constant - &scaled,
                Some(inverse) => {
                    let product = self.multiply(&inverse, &scaled, batch).await?;
                    let factor = self.round(&(&constant - &product), FACTOR_POINT).await?;
                    self.multiply(&factor, &inverse.transposed(batch), batch).await?
                }
            };
            inverse = Some(self.round(&next, INVERSE_POINT).await?);
        }
        Ok(inverse.expect("there is a step").over_power_of_two(top_bits))
    }
}
