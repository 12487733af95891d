//! Everything about a run that follows from public facts: the number of iterations, and where each point is.
//!
//! With n rows, a standardised feature's squares sum to at most n. The bounds below all come from that.

use super::Encoding;
use crate::base::{Result, ensure};
use crate::shares::{INVERSE_POINT, MAX_CONDITION_BITS, MAX_ROOT_POINT, ROOM_BITS, SCALED_BITS, SIGMOID_POINT};

/// The most iterations that a run takes, or can be asked for.
pub const MAX_LOGISTIC_ITERATIONS: usize = 100;
const C_RANGE: std::ops::RangeInclusive<f64> = 1e-4..=1e4;

/// The bits after the point in features and in weights. They leave 22 before it for w·x.
pub(super) const FEATURE_POINT: usize = 16;
pub(super) const WEIGHT_POINT: usize = 20;
/// A step changes no weight by 2^STEP_BITS.
const STEP_BITS: usize = 10;
/// Where features are collinear, as a column's flags are, only 1/C holds their weights in one direction. An error
/// in the gradient moves them by C times as much, which shows in a row that breaks the relation.
/// Rounding is to move them by less than 2^−DRIFT_BITS.
const DRIFT_BITS: usize = 8;
/// The further bits after the point that a gradient has where it needs them.
pub(super) const LOW_GRADIENT_BITS: usize = 14;

/// The settings of a training run. They are public.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogisticOptions {
    /// The inverse of the regularisation's strength, from 10⁻⁴ to 10⁴: scikit-learn's 1/`alpha`. The default is 1.
    pub c: f64,
    /// Exactly how many steps to take, from 1 to [`MAX_LOGISTIC_ITERATIONS`]. By default a run takes a number that
    /// follows from C and the rows (with C = 1, 10 for a hundred and 18 for a million), and more if it has not
    /// converged by then. The servers learn whether it took more.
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
}

/// The steps that most data need: ⌈0.8·ln(n·max(C, 1)) + 6⌉. Where labels can be told apart perfectly, w·x must
/// grow to about ln nC, and a step adds a little more than 1. Like [`bits_for`], it uses no logarithm.
fn usual_iterations(rows: usize, c: f64) -> usize {
    /// e^(1/0.8).
    const GROWTH: f64 = 3.490_342_957_461_841;
    let powers = std::iter::successors(Some(1.0), |power| Some(power * GROWTH));
    6 + powers.take_while(|&power| power < rows as f64 * c.max(1.0)).count()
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
    /// The steps of the first round, and of all rounds together.
    first_iterations: usize,
    pub most_iterations: usize,
    usual_iterations: usize,
    /// 1/C.
    pub ridge: f64,
    /// The rows that are worked on at once, which bounds memory.
    pub block_rows: usize,
    /// The bits after the point in σ(w·x) − y, and in the gradient once it is rounded.
    pub residual_point: usize,
    pub gradient_point: usize,
    /// Whether the gradient needs the features to twice [`FEATURE_POINT`] bits, and low bits of its own from the start.
    pub has_low_features: bool,
    has_low_gradient: bool,
    /// A row of the Hessian's root is √σ′·x. These are the bits after the point in its two factors.
    pub root_point: usize,
    pub coarse_point: usize,
    /// The Hessian's eigenvalues are at most 2^top_bits. All but the intercept's are above 2^−ridge_bits.
    pub top_bits: usize,
    ridge_bits: usize,
    /// Where the objective is flattest, a step can be up to 2^understated_bits times too short.
    pub understated_bits: usize,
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
        let coarse_point = (points - root_point).min(FEATURE_POINT);

        // An eigenvalue counts as at least a third of the inverse's floor, plus the noise of the coarse features.
        let floor = (1u64 << top_bits) as f64 / (1u64 << MAX_CONDITION_BITS) as f64;
        let noise = n / 24.0 / (1u64 << (2 * coarse_point)) as f64;
        let understated_bits = bits_for(options.c * (floor / 3.0 + noise));

        // The gradient is below 2n. It is multiplied by the inverse for a step, and by a step for a slope.
        let for_step = ROOM_BITS - STEP_BITS - INVERSE_POINT - top_bits;
        let for_slope = ROOM_BITS - WEIGHT_POINT - row_bits - 6;
        let gradient_point = for_step.min(for_slope).min(24);

        // The features' rounding errors add up over the rows to about √n/4 of their last bit.
        let has_low_features = bits_for(options.c * n.sqrt() / 4.0) + DRIFT_BITS > FEATURE_POINT;
        let has_low_gradient = bits_for(options.c) + DRIFT_BITS > gradient_point;

        let usual_iterations = usual_iterations(rows, options.c);
        let widest = ((1 << 20) / size).min(1 << 16) / encoding.classifiers;
        let blocks = rows.div_ceil(widest.min((1 << 21) / encoding.row_bits()).max(1));
        Ok(Self {
            rows,
            first_iterations: options.iterations.unwrap_or(usual_iterations),
            most_iterations: options.iterations.unwrap_or(MAX_LOGISTIC_ITERATIONS),
            usual_iterations,
            ridge,
            block_rows: rows.div_ceil(blocks),
            residual_point: SIGMOID_POINT.min(ROOM_BITS - FEATURE_POINT - row_bits - 1),
            gradient_point,
            has_low_features,
            has_low_gradient,
            root_point,
            coarse_point,
            top_bits,
            ridge_bits: bits_for(options.c) + 1,
            understated_bits,
        })
    }

    /// The last iteration of the round that starts after `done` of them. Each further round doubles their number,
    /// so that the rounds are few and tell little.
    pub fn end_of_round(&self, done: usize) -> usize {
        (2 * done).clamp(self.first_iterations, self.most_iterations)
    }

    /// Eigenvalues down to 2^−bottom_bits are inverted in this iteration, counted from 1. The intercept's has no
    /// penalty to hold it up, and sinks late in the run if nearly every row is certain.
    pub fn bottom_bits(&self, iteration: usize) -> usize {
        if iteration > self.usual_iterations {
            self.ridge_bits + 7
        } else if 2 * iteration > self.first_iterations.min(self.usual_iterations) {
            self.ridge_bits + 4
        } else {
            self.ridge_bits
        }
    }

    /// The bits after the point in this iteration's gradient. A run that needs more than the usual steps may
    /// have a flat objective, and so a small gradient.
    pub fn gradient_point_in(&self, iteration: usize) -> usize {
        let has_low_bits = self.has_low_gradient || iteration > self.usual_iterations;
        self.gradient_point + if has_low_bits { LOW_GRADIENT_BITS } else { 0 }
    }
}
