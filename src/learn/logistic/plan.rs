//! Everything about a run that follows from public facts: the number of iterations, and where each point is.
//!
//! With n rows, a standardised feature's squares sum to at most n. The bounds below all come from that.

use super::Encoding;
use crate::base::{Result, ensure};
use crate::shares::{INVERSE_POINT, MAX_ROOT_POINT, ROOM_BITS, SCALED_BITS, SIGMOID_POINT};

/// The most iterations that can be asked for.
pub const MAX_LOGISTIC_ITERATIONS: usize = 100;
const C_RANGE: std::ops::RangeInclusive<f64> = 1e-4..=1e4;

/// The bits after the point in features and in weights. They leave 22 before it for w·x.
pub(super) const FEATURE_POINT: usize = 16;
pub(super) const WEIGHT_POINT: usize = 20;
/// A step changes no weight by 2^STEP_BITS.
const STEP_BITS: usize = 10;
/// A column's flags sum to 1, so in one direction only 1/C holds their weights, and the gradient's last bit moves
/// them by C times as much. That shows in a row of an unknown category, and must stay below 2^−DRIFT_BITS.
const DRIFT_BITS: usize = 5;

/// The settings of a training run. They are public.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogisticOptions {
    /// The inverse of the regularisation's strength, from 10⁻⁴ to 10⁴, as in scikit-learn. The default is 1.
    pub c: f64,
    /// How many steps to take, from 1 to [`MAX_LOGISTIC_ITERATIONS`]. The default follows from C and the
    /// number of rows: with C = 1 it is 10 for a hundred rows and 18 for a million.
    pub iterations: Option<usize>,
}

impl Default for LogisticOptions {
    fn default() -> Self {
        Self { c: 1.0, iterations: None }
    }
}

impl LogisticOptions {
    /// Fails unless the settings are within their limits.
    pub fn check(&self) -> Result<()> {
        ensure!(C_RANGE.contains(&self.c), InvalidArgument, "C is from 0.0001 to 10000, not {:?}", self.c);
        let (count, most) = (self.iterations.unwrap_or(1), MAX_LOGISTIC_ITERATIONS);
        ensure!((1..=most).contains(&count), InvalidArgument, "there are 1 to {most} iterations, not {count}");
        Ok(())
    }

    /// The steps for this many rows. Where labels can be told apart perfectly, w·x must grow to about ln nC,
    /// and a step adds a little more than 1.
    pub(super) fn iterations_for(&self, rows: usize) -> usize {
        self.iterations.unwrap_or((0.8 * (rows as f64 * self.c.max(1.0)).ln() + 6.0).ceil() as usize)
    }
}

/// The least b with value ≤ 2ᵇ, or 0. It uses no logarithm, on which two sides' maths libraries could differ.
fn bits_for(value: f64) -> usize {
    (value.ceil() as u64).next_power_of_two().ilog2() as usize
}

/// How many of a number's highest bits count, so that n³ times a variance fits in 128 bits.
pub(super) fn kept_bits(rows: usize) -> usize {
    ((128 - 3 * bits_for(rows as f64)) / 2).min(43)
}

pub(super) struct Plan {
    pub rows: usize,
    pub iterations: usize,
    /// 1/C.
    pub ridge: f64,
    /// The rows that are worked on at once, which bounds memory.
    pub block_rows: usize,
    /// The bits after the point in σ(w·x) − y, and in the gradient once it is rounded.
    pub residual_point: usize,
    pub gradient_point: usize,
    /// A row of the Hessian's root is √σ′·x. These are the bits after the point in its two factors.
    pub root_point: usize,
    pub coarse_point: usize,
    /// The Hessian's eigenvalues are at most 2^top_bits. All but the intercept's are above 2^−ridge_bits.
    pub top_bits: usize,
    ridge_bits: usize,
}

impl Plan {
    pub fn new(encoding: &Encoding, rows: usize, options: &LogisticOptions) -> Result<Self> {
        options.check()?;
        let most = encoding.max_rows();
        ensure!((1..=most).contains(&rows), Range, "this schema trains on 1 to {most} rows, not {rows}");
        let (n, ridge, size) = (rows as f64, 1.0 / options.c, encoding.features + 1);
        let (row_bits, top_bits) = (bits_for(n), bits_for(n * size as f64 / 4.0 + ridge));

        // An entry of the Hessian is at most n/4 + 1/C. Its errors must stay well below 1/C, summed over n rows.
        let root_bits = bits_for(n / 4.0 + ridge + 1.0).div_ceil(2);
        let points = SCALED_BITS.min(ROOM_BITS / 2) - root_bits;
        let root_point = (bits_for(n * options.c) / 2 + 4).clamp(7, MAX_ROOT_POINT).min(points / 2);

        // The gradient is below 2n. It is multiplied by the inverse for a step, and by a step for a slope.
        let for_step = ROOM_BITS - STEP_BITS - INVERSE_POINT - top_bits;
        let for_slope = ROOM_BITS - WEIGHT_POINT - row_bits - 6;
        let gradient_point = for_step.min(for_slope).min(24);
        let most_c = 1u32 << gradient_point.saturating_sub(DRIFT_BITS);
        ensure!(
            !encoding.has_categories || options.c <= f64::from(most_c),
            Range,
            "with categories, {rows} rows and {} features, C can be at most {most_c}, not {}",
            encoding.features,
            options.c
        );
        let widest = ((1 << 20) / size).min(1 << 16) / encoding.classifiers;
        let blocks = rows.div_ceil(widest.min((1 << 21) / encoding.row_bits()).max(1));
        Ok(Self {
            rows,
            iterations: options.iterations_for(rows),
            ridge,
            block_rows: rows.div_ceil(blocks),
            residual_point: SIGMOID_POINT.min(ROOM_BITS - FEATURE_POINT - row_bits - 1),
            gradient_point,
            root_point,
            coarse_point: (points - root_point).min(FEATURE_POINT),
            top_bits,
            ridge_bits: bits_for(options.c) + 1,
        })
    }

    /// Eigenvalues down to 2^−bottom_bits are inverted in this iteration, counted from 1. The intercept's has no
    /// penalty to hold it up, and sinks late in the run if nearly every row is certain.
    pub fn bottom_bits(&self, iteration: usize) -> usize {
        self.ridge_bits + if 2 * iteration > self.iterations { 4 } else { 0 }
    }
}
