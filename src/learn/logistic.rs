//! Logistic regression on encrypted rows: one classifier for two labels, or else one for each against the rest.
//!
//! ```text
//! minimise  Σᵢ loss(yᵢ, σ(w·xᵢ)) + |w|²/2C      over standardised rows xᵢ; the intercept is free
//! ```
//!
//! `encoding` lays rows out as bits, `standardise` makes features of them, `newton` finds w and `coefficients`
//! makes it apply to raw values. This file joins those steps, run alike by the store and the lead. `training` and
//! `query` bring them their inputs and take away their results, and `model` is what a recipient gets.
//! docs/logistic.md explains the protocol.

mod coefficients;
mod encoding;
mod encrypted;
mod json;
mod model;
mod newton;
mod plan;
mod query;
mod standardise;
mod training;

pub use encoding::{LogisticCollection, MAX_LOGISTIC_FEATURES, MAX_LOGISTIC_ROWS};
pub use encrypted::EncryptedLogisticModel;
pub use model::LogisticModel;
pub use plan::{LogisticOptions, MAX_LOGISTIC_ITERATIONS};
pub(super) use query::LogisticClassifier;
pub use query::MAX_LOGISTIC_QUERY_ROWS;
pub(super) use training::TrainLogistic;

use crate::base::{Result, ensure};
use crate::shares::{Bits, Party, Wide, sign_extended};
use encoding::{Block, Encoding};
use newton::Fit;
use plan::{Plan, kept_bits};

/// The bits after the point in the numbers of a [`Trained`].
const MODEL_POINT: usize = 56;

/// The two bits of a [`Trained::outcome`]. A column is blunted if its spread is lost with its low bits.
const USABLE: i128 = 1;
const BLUNTED: i128 = 2;

/// A model as a list of numbers modulo 2¹²⁸, shared or plain.
struct Trained<Numbers> {
    /// For each classifier, what a unit of each field adds to w·x, and then the intercept.
    coefficients: Numbers,
    squared_gradient: Numbers,
    /// [`USABLE`], [`BLUNTED`], or 0 if training did not converge; with no bits after the point. Unless it is the
    /// first, all coefficients are 0, but for a mark on each field that is blunted.
    outcome: Numbers,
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
        let [squared_gradient, outcome, rows] = [0, 1, 2].map(|place| part(end + place..end + place + 1));
        Self { coefficients: part(0..end), squared_gradient, outcome, rows }
    }
}

impl Trained<Wide> {
    fn joined(&self) -> Wide {
        Wide::concat([&self.coefficients, &self.squared_gradient, &self.outcome, &self.rows])
    }
}

/// Explains a plain [`Trained::outcome`] other than [`USABLE`], with what is known of the column or the gradient.
fn expect_usable(outcome: i128, column: &str, gradient: &str) -> Result<()> {
    ensure!(
        outcome != BLUNTED,
        Range,
        "{column} varies too little in the training rows for so wide a range; give it a narrower one in the schema"
    );
    ensure!(
        outcome == USABLE,
        NotConverged,
        "training did not converge{gradient}; leave the number of iterations unset, or else use a smaller C: a large one \
         leaves no clear optimum if labels can be told apart perfectly or columns are collinear"
    );
    Ok(())
}

async fn train(party: &mut Party, encoding: &Encoding, plan: &Plan, blocks: Vec<Block>) -> Result<Trained<Wide>> {
    let (survey, mut design) = (standardise::survey(party, encoding, plan, &blocks).await?, Vec::new());
    for (done, block) in (1..).zip(&blocks) {
        design.push(survey.scales.apply(party, encoding, plan, block).await?);
        party.net.progress("standardise", done, blocks.len()).await;
    }
    let start = survey.start(party).await?;
    let Fit { weights, gradient, converged } = newton::fit(party, plan, &design, start, &survey.idle()).await?;
    party.drop_product_keys();

    let usable = party.none(&[&survey.blunted[..], &[party.not(&converged)]].concat()).await?;
    let blunted = party.any(&[&survey.blunted[..], &[Bits::zero(1)]].concat()).await?;
    let coefficients = coefficients::coefficients(party, encoding, &survey, &weights, &usable).await?;

    let (gradient, outcome) = (sign_extended(party.bits_of(&gradient, plan.gradient_point).await?), [usable, blunted]);
    let values =
        party.values(&[vec![&gradient[..], &outcome[..]], survey.blunted.chunks(1).collect()].concat()).await?;
    let squares = party.times(&[(&gradient, &values[0])]).await?.remove(0);
    let mut marks = vec![Wide::zero(1); encoding.coefficients()];
    for (field, mark) in encoding.cut_fields(kept_bits(plan.rows)).into_iter().zip(&values[2..]) {
        marks[field] = mark.clone();
    }
    Ok(Trained {
        coefficients: &coefficients + &Wide::concat(&marks),
        squared_gradient: squares.row_sums(squares.len()).shifted(MODEL_POINT - 2 * plan.gradient_point),
        outcome: values[1].clone(),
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
