//! Newton's method on shares, for all classifiers at once. Each has a row in w, and a matrix in H.
//!
//! ```text
//! p = σ(X·w)      g = Xᵀ(p − y) + w/C      H = Xᵀ·diag(σ′)·X + I/C      step = −H⁻¹·g
//! ```
//!
//! A full step can overshoot. If the objective then rises along it more than half as steeply as it fell at its
//! start, the next iteration halves that step instead of taking a new one. Nobody learns which happened.

use super::plan::{FEATURE_POINT, Plan, WEIGHT_POINT};
use crate::base::Result;
use crate::shares::{Bits, Fixed, Party};

/// A fit has converged if g·H⁻¹·g is below 2^−TOLERANCE_BITS. Its root, about 0.02, is the distance from the
/// optimum in standard errors, which means the same for any number of rows and any C.
const TOLERANCE_BITS: usize = 11;
/// The bits below the tolerance that the comparison looks at.
const GUARD_BITS: usize = 3;

/// One side's shares of a block of standardised rows.
pub(super) struct Design {
    pub x: Fixed,
    /// The same with fewer bits after the point, for the Hessian.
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

pub(super) async fn fit(party: &mut Party, plan: &Plan, design: &[Design], mut anchor: Fixed) -> Result<Fit> {
    // The weights are anchor + step, and the step was chosen for the gradient at the anchor.
    let (classifiers, size) = (anchor.rows(), anchor.columns());
    let [mut step, mut anchor_gradient, mut inverse] = [(); 3].map(|()| Fixed::zero(classifiers, size));
    for iteration in 1..=plan.iterations {
        let weights = &anchor + &step;
        let (gradient, roots) = gradient(party, plan, design, &weights).await?;
        let hessian = hessian(party, plan, design, &roots).await?;
        inverse = party.invert(&hessian, classifiers, plan.top_bits, plan.bottom_bits(iteration)).await?;
        let next = newton_step(party, &inverse, &gradient).await?;

        let rise = party.multiply(&(&gradient + &anchor_gradient.over_power_of_two(1)), &step, classifiers).await?;
        let overshot = party.is_negative(&-&rise).await?;
        let half = party.round(&step.over_power_of_two(1), WEIGHT_POINT).await?;
        let choices = [[&half, &next], [&anchor, &weights], [&anchor_gradient, &gradient]];
        [step, anchor, anchor_gradient] = party.select_rows(&overshot, choices).await?;
        party.net.progress("iterate", iteration, plan.iterations).await;
    }

    let weights = &anchor + &step;
    let (gradient, _) = gradient(party, plan, design, &weights).await?;
    let next = newton_step(party, &inverse, &gradient).await?;
    let fall = party.multiply(&gradient, &next, classifiers).await?;
    let fall = party.bits_of(&fall, TOLERANCE_BITS + GUARD_BITS).await?;
    let close = party.is_within(&fall, GUARD_BITS).await?;
    let far: Vec<_> = (0..classifiers).map(|classifier| party.not(&close.gather(1, |_| classifier))).collect();
    Ok(Fit { weights, gradient, converged: party.none(&far).await? })
}

/// g, and the bits of √σ′ for each block.
async fn gradient(party: &mut Party, plan: &Plan, design: &[Design], w: &Fixed) -> Result<(Fixed, Vec<Vec<Bits>>)> {
    let ridge_point = FEATURE_POINT + plan.residual_point - WEIGHT_POINT;
    let (mut gradient, mut roots) = (w.times(ridge_point, ridge(plan, w.columns())), Vec::new());
    for Design { x, y, .. } in design {
        let z = party.multiply(w, x, 1).await?;
        let (p, root) = party.sigmoid(&z, plan.root_point).await?;
        let residuals = party.round(&(&p - y), plan.residual_point).await?;
        gradient = &gradient + &party.multiply(&residuals, &x.transposed(1), 1).await?;
        roots.push(root);
    }
    Ok((party.round(&gradient, plan.gradient_point).await?, roots))
}

/// H, as the product of a matrix with its own transpose, so that rounding can make no eigenvalue negative.
async fn hessian(party: &mut Party, plan: &Plan, design: &[Design], roots: &[Vec<Bits>]) -> Result<Fixed> {
    let (classifiers, size) = (design[0].y.rows(), design[0].x.columns());
    let point = 2 * (plan.root_point + plan.coarse_point);
    let mut hessian = party.diagonal(classifiers, size, point, ridge(plan, size));
    for (block, root) in design.iter().zip(roots) {
        let weighted = party.scale_rows(root, plan.root_point, &block.coarse).await?;
        hessian = &hessian + &party.gram(&weighted, classifiers).await?;
    }
    Ok(hessian)
}

async fn newton_step(party: &mut Party, inverse: &Fixed, gradient: &Fixed) -> Result<Fixed> {
    let step = party.multiply(&-gradient, inverse, gradient.rows()).await?;
    party.round(&step, WEIGHT_POINT).await
}

/// The penalty on each of `size` weights. The last is the intercept.
fn ridge(plan: &Plan, size: usize) -> impl Fn(usize) -> f64 {
    move |weight| if weight + 1 < size { plan.ridge } else { 0.0 }
}
