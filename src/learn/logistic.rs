//! Logistic regression on encrypted rows: one classifier for two labels, or else one for each against the rest.
//!
//! ```text
//! minimise  Σᵢ loss(yᵢ, σ(w·xᵢ)) + |w|²/2C      over standardised rows xᵢ; the intercept is free
//! ```
//!
//! `encoding` lays rows out as bits, `standardise` makes features of them and `newton` finds w. This file joins
//! those steps, run alike by the store and the lead. `training` and `query` bring them their inputs and take
//! away their results, and `model` is what a recipient gets. docs/logistic.md explains the protocol.

mod encoding;
mod json;
mod model;
mod newton;
mod plan;
mod query;
mod standardise;
mod training;

pub use encoding::{LogisticCollection, MAX_LOGISTIC_FEATURES, MAX_LOGISTIC_ROWS};
pub use model::LogisticModel;
pub use plan::{LogisticOptions, MAX_LOGISTIC_ITERATIONS};
pub use query::MAX_LOGISTIC_QUERY_ROWS;
pub use training::EncryptedLogisticModel;

use crate::base::{Result, ensure};
use crate::shares::{Bits, Party, Wide, sign_extended};
use encoding::{Block, Encoding};
use newton::Fit;
use plan::{Plan, WEIGHT_POINT};

/// The bits after the point in the numbers of a [`Trained`].
const MODEL_POINT: usize = 56;

/// A model as a list of numbers modulo 2¹²⁸, shared or plain.
struct Trained<Numbers> {
    /// For each classifier, what a unit of each field adds to w·x, and then the intercept.
    coefficients: Numbers,
    squared_gradient: Numbers,
    /// 1 or 0, with no bits after the point. If it is 0, so are the coefficients.
    converged: Numbers,
    /// Likewise whole.
    rows: Numbers,
}

impl<Numbers> Trained<Numbers> {
    fn len(encoding: &Encoding) -> usize {
        encoding.coefficients() + 3
    }

    /// From the list, of which `part` gives a stretch.
    fn split(encoding: &Encoding, part: impl Fn(std::ops::Range<usize>) -> Numbers) -> Self {
        let end = encoding.coefficients();
        let [squared_gradient, converged, rows] = [0, 1, 2].map(|place| part(end + place..end + place + 1));
        Self { coefficients: part(0..end), squared_gradient, converged, rows }
    }
}

impl Trained<Wide> {
    fn joined(&self) -> Wide {
        Wide::concat([&self.coefficients, &self.squared_gradient, &self.converged, &self.rows])
    }
}

/// A plain [`Trained::converged`] must be 1.
fn expect_converged(flag: i128, detail: &str) -> Result<()> {
    ensure!(flag == 1, NotConverged, "training did not converge{detail}; train with more iterations or a smaller C");
    Ok(())
}

async fn train(party: &mut Party, encoding: &Encoding, plan: &Plan, blocks: Vec<Block>) -> Result<Trained<Wide>> {
    let (scales, start) = standardise::survey(party, encoding, plan, &blocks).await?;
    let mut design = Vec::new();
    for (done, block) in (1..).zip(&blocks) {
        design.push(scales.apply(party, encoding, plan, block).await?);
        party.net.progress("standardise", done, blocks.len()).await;
    }
    let Fit { weights, gradient, converged } = newton::fit(party, plan, &design, start).await?;

    // Weights that are not the optimum could tell anything about the rows, so nobody gets them.
    let weights = party.bits_of(&weights, WEIGHT_POINT).await?;
    let weights = party.and(&converged.gather(weights[0].len(), |_| 0), &weights).await?;
    let coefficients = scales.undo(party, encoding, &sign_extended(weights)).await?;

    let gradient = sign_extended(party.bits_of(&gradient, plan.gradient_point).await?);
    let values = party.values(&[&gradient, &[converged]]).await?;
    let squares = party.times(&[(&gradient, &values[0])]).await?.remove(0);
    Ok(Trained {
        coefficients,
        squared_gradient: squares.row_sums(squares.len()).shifted(MODEL_POINT - 2 * plan.gradient_point),
        converged: values[1].clone(),
        rows: party.wide(plan.rows as u128, 1),
    })
}

/// w·x for each classifier in turn and each row of a block.
async fn scores(party: &mut Party, encoding: &Encoding, coefficients: &Wide, block: &Block) -> Result<Wide> {
    let (rows, fields, len) = (block.rows(), block.fields.len(), block.rows() * encoding.classifiers);
    let of_field = |field: usize| coefficients.gather(len, |index| index / rows * (fields + 1) + field);
    let repeated = |number: &Vec<Bits>| Vec::from_iter(number.iter().map(|bit| bit.gather(len, |index| index % rows)));
    let terms: Vec<_> = block.fields.iter().map(repeated).zip((0..fields).map(of_field)).collect();
    let terms = party.times(&Vec::from_iter(terms.iter().map(|(number, factor)| (&number[..], factor)))).await?;
    Ok(terms.iter().fold(of_field(fields), |sum, term| &sum + term))
}
