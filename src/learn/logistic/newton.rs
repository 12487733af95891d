//! Newton's method on shares, for all classifiers at once. Each has a row in w, and a matrix in H.
//!
//! ```text
//! p = σ(X·w)      g = Xᵀ(p − y) + w/C      H = Xᵀ·diag(σ′)·X + I/C      step = −H⁻¹·g
//! ```
//!
//! A full step can overshoot. If the objective then rises along it more than half as steeply as it fell at its
//! start, the next iteration halves that step instead of taking a new one. Nobody learns which happened.
//!
//! The steps come in rounds of public length. Between two rounds the servers open one bit: whether to go on.

use super::plan::{FEATURE_POINT, LOW_GRADIENT_BITS, Plan, WEIGHT_POINT};
use crate::base::Result;
use crate::shares::{Bits, Fixed, Party, Reason};

/// A fit has converged only if g·H⁻¹·g is below 2^−FALL_BITS. Its root, about 0.02, is the distance from the
/// optimum in standard errors, which means the same for any number of rows and any C.
const FALL_BITS: usize = 11;
/// Where the objective is flat, a standard error is long. So each weight must also be within 2^−DISTANCE_BITS
/// of the optimum.
const DISTANCE_BITS: usize = 6;
/// The bits below a tolerance that its comparison looks at.
const GUARD_BITS: usize = 3;
/// Residuals whose mean is below 2^−RESIDUAL_BITS are lost in the last bit of σ.
const RESIDUAL_BITS: usize = 28;
/// A rise below 2^−NOISE_BITS for each row comes from rounding, and is no overshoot.
const NOISE_BITS: usize = 40;

/// One side's shares of a block of standardised rows.
pub(super) struct Design {
    pub x: Fixed,
    /// What rounding took from `x`, if [`Plan::has_low_features`].
    pub low: Option<Fixed>,
    /// `x` with fewer bits after the point, for the Hessian.
    pub coarse: Fixed,
    /// A row for each classifier.
    pub y: Fixed,
}

pub(super) struct Fit {
    pub weights: Fixed,
    pub gradient: Fixed,
    /// One bit, for all classifiers.
    pub converged: Bits,
}

/// Where the iteration stands. The weights are anchor + step.
struct Search {
    anchor: Fixed,
    /// The step was chosen for this gradient, at the anchor.
    anchor_gradient: Fixed,
    step: Fixed,
    /// The latest H⁻¹.
    inverse: Fixed,
}

/// The weights that minimise the objective. `idle` marks the classifiers that have nothing to tell apart.
pub(super) async fn fit(party: &mut Party, plan: &Plan, design: &[Design], start: Fixed, idle: &Bits) -> Result<Fit> {
    let zero = Fixed::zero(start.rows(), start.columns());
    let mut search = Search { anchor: start, anchor_gradient: zero.clone(), step: zero.clone(), inverse: zero };
    let mut done = 0;
    loop {
        let end = plan.end_of_round(done);
        for iteration in done + 1..=end {
            search = iterate(party, plan, design, &search, iteration).await?;
            party.net.progress("iterate", iteration, end).await;
        }
        done = end;
        let fit = judge(party, plan, design, &search, idle).await?;
        if done == plan.most_iterations || party.reveal_bit(Reason::HasConverged, &fit.converged).await? {
            return Ok(fit);
        }
    }
}

async fn iterate(party: &mut Party, plan: &Plan, design: &[Design], at: &Search, iteration: usize) -> Result<Search> {
    let weights = &at.anchor + &at.step;
    let classifiers = weights.rows();
    let size = weights.columns();

    // H is the product of a matrix with its own transpose, so that rounding can make no eigenvalue negative.
    let hessian_point = 2 * (plan.root_point + plan.coarse_point);
    let mut hessian = party.diagonal(classifiers, size, hessian_point, ridge(plan, size));
    let mut gradient = penalty_gradient(plan, &weights);
    for block in design {
        let (residuals, roots) = residuals_and_roots(party, plan, block, &weights).await?;
        gradient = &gradient + &loss_gradient(party, block, &residuals).await?;
        let weighted = party.scale_rows(&roots, plan.root_point, &block.coarse).await?;
        hessian = &hessian + &party.gram(&weighted, classifiers).await?;
    }
    let gradient = party.round(&gradient, plan.gradient_point_in(iteration)).await?;
    let inverse = party.invert(&hessian, classifiers, plan.top_bits, plan.bottom_bits(iteration)).await?;
    let next = newton_step(party, plan, &inverse, &gradient).await?;

    let slopes = &gradient + &at.anchor_gradient.over_power_of_two(1);
    let rise = times_gradient(party, plan, &slopes, &at.step).await?;
    let noise = for_each_row(party, plan, classifiers, NOISE_BITS, rise.point());
    let overshot = party.is_negative(&(&noise - &rise)).await?;
    let half = party.round(&at.step.over_power_of_two(1), WEIGHT_POINT).await?;
    let choices = [[&half, &next], [&at.anchor, &weights], [&at.anchor_gradient, &gradient]];
    let [step, anchor, anchor_gradient] = party.select_rows(&overshot, choices).await?;
    Ok(Search { anchor, anchor_gradient, step, inverse })
}

/// The weights as they stand, and whether they are the optimum.
async fn judge(party: &mut Party, plan: &Plan, design: &[Design], at: &Search, idle: &Bits) -> Result<Fit> {
    let weights = &at.anchor + &at.step;
    let classifiers = weights.rows();
    let mut gradient = penalty_gradient(plan, &weights);
    // Σ y·(1 − p): what the rows that have the label fall short of certainty.
    let mut shortfall = Fixed::zero(classifiers, 1);
    for block in design {
        let (residuals, _) = residuals_and_roots(party, plan, block, &weights).await?;
        gradient = &gradient + &loss_gradient(party, block, &residuals).await?;
        shortfall = &shortfall - &party.multiply(&residuals, &block.y, classifiers).await?;
    }
    let gradient = party.round(&gradient, plan.gradient_point + LOW_GRADIENT_BITS).await?;
    let next = newton_step(party, plan, &at.inverse, &gradient).await?;
    let fall = times_gradient(party, plan, &gradient, &next).await?;

    // No penalty holds up the intercept's curvature, so H⁻¹ cannot vouch for it. Its gradient over the
    // shortfall can, as long as the shortfall is more than rounding.
    let lost = for_each_row(party, plan, classifiers, RESIDUAL_BITS, RESIDUAL_BITS);
    let allowed = (&shortfall - &lost).over_power_of_two(DISTANCE_BITS);
    let imbalance = gradient.column(gradient.columns() - 1);
    let too_high = party.is_negative(&(&allowed - &imbalance)).await?;
    let too_low = party.is_negative(&(&allowed + &imbalance)).await?;
    let unbalanced = party.any(&[too_high, too_low]).await?;

    let faults = [
        party.and(&party.not(idle), &[unbalanced]).await?.remove(0),
        exceeds(party, &fall, FALL_BITS).await?,
        exceeds(party, &next, DISTANCE_BITS + plan.understated_bits).await?,
    ];
    let faults = faults.iter().flat_map(|bits| (0..bits.len()).map(|place| bits.gather(1, |_| place)));
    let converged = party.none(&Vec::from_iter(faults)).await?;
    Ok(Fit { weights, gradient, converged })
}

/// Whether each value is further than 2^−bits from 0.
async fn exceeds(party: &mut Party, x: &Fixed, bits: usize) -> Result<Bits> {
    let number = party.bits_of(x, bits + GUARD_BITS).await?;
    let within = party.is_within(&number, GUARD_BITS).await?;
    Ok(party.not(&within))
}

/// The number of rows over 2^bits, once for each classifier.
fn for_each_row(party: &Party, plan: &Plan, classifiers: usize, bits: usize, point: usize) -> Fixed {
    party.diagonal(classifiers, 1, point, |_| plan.rows as f64 / (1u64 << bits) as f64)
}

/// p − y, and the bits of √σ′.
async fn residuals_and_roots(party: &mut Party, plan: &Plan, block: &Design, w: &Fixed) -> Result<(Fixed, Vec<Bits>)> {
    let z = party.multiply(w, &block.x, 1).await?;
    let (p, roots) = party.sigmoid(&z, plan.root_point).await?;
    Ok((party.round(&(&p - &block.y), plan.residual_point).await?, roots))
}

/// Xᵀ(p − y).
async fn loss_gradient(party: &mut Party, block: &Design, residuals: &Fixed) -> Result<Fixed> {
    let high = party.multiply(residuals, &block.x.transposed(1), 1).await?;
    let Some(low) = &block.low else { return Ok(high) };
    let low = party.multiply(residuals, &low.transposed(1), 1).await?;
    Ok(&high + &party.round(&low, high.point()).await?)
}

/// w/C, with as many bits after the point as [`loss_gradient`] has.
fn penalty_gradient(plan: &Plan, w: &Fixed) -> Fixed {
    w.times(FEATURE_POINT + plan.residual_point - WEIGHT_POINT, ridge(plan, w.columns()))
}

async fn newton_step(party: &mut Party, plan: &Plan, inverse: &Fixed, gradient: &Fixed) -> Result<Fixed> {
    let step = times_gradient(party, plan, &-gradient, inverse).await?;
    party.round(&step, WEIGHT_POINT).await
}

/// g·bᵀ for each classifier. The ring has no room for a gradient's low bits, so they are multiplied apart.
async fn times_gradient(party: &mut Party, plan: &Plan, gradient: &Fixed, b: &Fixed) -> Result<Fixed> {
    let classifiers = gradient.rows();
    if gradient.point() < plan.gradient_point + LOW_GRADIENT_BITS {
        return party.multiply(gradient, b, classifiers).await;
    }
    let rounded = party.round(gradient, plan.gradient_point).await?;
    let high = party.multiply(&rounded, b, classifiers).await?;
    let low = party.multiply(&(gradient - &rounded), b, classifiers).await?;
    Ok(&high + &party.round(&low, high.point()).await?)
}

/// The penalty on each of `size` weights. The last is the intercept.
fn ridge(plan: &Plan, size: usize) -> impl Fn(usize) -> f64 {
    move |weight| if weight + 1 < size { plan.ridge } else { 0.0 }
}
