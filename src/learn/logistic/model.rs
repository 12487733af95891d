//! The plain model that a recipient gets. It applies to raw values, and predicts with nobody's help.

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, Zeroizing};

use super::encoding::value_bits;
use super::plan::kept_bits;
use super::training::subject;
use super::{Encoding, MODEL_POINT, Trained, expect_usable};
use crate::base::{Result, ensure, redacted};
use crate::learn::scores::{argmax, softmax};
use crate::learn::{Cell, Column, ColumnKind, Rows, TableSchema};
use crate::protocols::Owner;
use crate::shares::{LIMB_BITS, LIMBS, Secret, secret};

/// From this size on, a term of a score loses more in a float than the intercept's own rounding, 2⁻¹⁵.
const FAR_TERM: f64 = (1u64 << 38) as f64;

/// A trained model in the clear. Its weights are wiped on drop.
#[derive(Clone, PartialEq)]
pub struct LogisticModel {
    pub(super) schema: TableSchema,
    pub(super) rows: usize,
    pub(super) gradient_norm: f64,
    /// One for the second of two labels, or else one for each.
    pub(super) classifiers: Secret<Classifier>,
}
redacted!(LogisticModel);

#[derive(Clone, PartialEq, Serialize, Deserialize, Zeroize)]
#[serde(deny_unknown_fields, expecting = "a classifier")]
pub(super) struct Classifier {
    pub label: String,
    pub intercept: f64,
    pub columns: Vec<Weights>,
}

/// What a cell of one column adds to a score.
#[derive(Clone, PartialEq, Serialize, Deserialize, Zeroize)]
#[serde(deny_unknown_fields, expecting = "a column's weights")]
pub(super) struct Weights {
    pub name: String,
    /// For each unit of a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slope: Option<f64>,
    /// Where a number counts from, in its column's steps, if that is not 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_steps: Option<i64>,
    /// For each category. One that the schema lacks adds nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Vec<f64>>,
    pub empty: f64,
}

fn real(number: i128) -> f64 {
    number as f64 / (1u64 << MODEL_POINT) as f64
}

fn steps_per_unit(kind: &ColumnKind) -> f64 {
    match kind {
        ColumnKind::Numeric(range) => 10f64.powi(range.decimals() as i32),
        ColumnKind::Categorical(_) => 1.0,
    }
}

impl Owner {
    /// The model in a delivery, if the store signed it for this owner, schema and run.
    ///
    /// It fails with [`crate::ErrorKind::NotConverged`] if training stopped short of the optimum, and with
    /// [`crate::ErrorKind::Range`] if a column's range was too wide for training to see its values differ.
    pub fn logistic_model(&self, schema: &TableSchema, run: &str, delivery: &[u8]) -> Result<LogisticModel> {
        let encoding = Encoding::of(schema)?;
        let limbs = Zeroizing::new(self.open(delivery, &subject(schema, run))?.to_i64()?);
        ensure!(limbs.len() == LIMBS * Trained::<()>::len(&encoding), Format, "the model does not match its schema");
        let join = |limbs: &[i64]| limbs.iter().rev().fold(0, |number, &limb| number << LIMB_BITS | i128::from(limb));
        let numbers = secret(limbs.chunks(LIMBS).map(join));
        let trained = Trained::split(&encoding, |part| &numbers[part]);

        let (rows, gradient_norm) = (trained.rows[0] as usize, real(trained.squared_gradient[0]).abs().sqrt());
        let labels = &schema.labels()[schema.labels().len() - encoding.classifiers..];
        let classifiers = labels.iter().zip(trained.coefficients.chunks(encoding.fields.len() + 1));
        let classifiers = secret(classifiers.map(|(label, numbers)| Classifier::new(schema, rows, label, numbers)));
        let marked = classifiers[0].columns.iter().find(|weights| weights.slope.is_some_and(|slope| slope != 0.0));
        let column = format!("column {:?}", marked.map_or("", |weights| &weights.name));
        expect_usable(trained.outcome[0], &column, &format!(" (the gradient's norm is {gradient_norm:.3e})"))?;
        Ok(LogisticModel { schema: schema.clone(), rows, gradient_norm, classifiers })
    }
}

/// What the intercept gains when numbers no longer count from their columns' minima.
#[derive(Default)]
struct Move {
    /// The part that cancels against the intercept, which floats could not do.
    exact: i128,
    rest: f64,
}

impl Weights {
    /// From the coefficients of a number, which counts from its column's minimum in coarse steps, and of an empty
    /// cell. The result counts from 0, or from the column's mean if that is too far from 0 for floats.
    fn numeric(column: &Column, rows: usize, [per_coarse, empty]: [i128; 2], moved: &mut Move) -> Self {
        let (min, max) = column.bounds();
        let dropped_bits = value_bits(column).saturating_sub(kept_bits(rows));
        let coarse = (1u64 << dropped_bits) as f64;
        let per_step = real(per_coarse) / coarse;
        // A coarse step stands for the middle of the steps in it.
        let at_middle = per_step * (coarse - 1.0) / 2.0;
        let at_minimum = per_step * min as f64;

        let (origin_steps, exact, rest) = if at_minimum.abs().max(real(empty).abs()) < FAR_TERM {
            (None, 0, at_minimum + at_middle)
        } else {
            // An empty cell adds what the mean does.
            let mean = ((real(empty) / real(per_coarse)) as u64).min(max.abs_diff(min) >> dropped_bits);
            let origin = min.wrapping_add_unsigned(mean << dropped_bits);
            (Some(origin), per_coarse.wrapping_mul(mean.into()), at_middle)
        };
        moved.exact = moved.exact.wrapping_add(exact);
        moved.rest -= rest;
        Self {
            name: column.name().into(),
            slope: Some(per_step * steps_per_unit(column.kind())),
            origin_steps,
            categories: None,
            empty: real(empty.wrapping_sub(exact)) + rest,
        }
    }
}

impl Classifier {
    /// From the coefficients of the fields, and the intercept after them.
    fn new(schema: &TableSchema, rows: usize, label: &str, coefficients: &[i128]) -> Self {
        let mut fields = coefficients.iter().copied();
        let mut next = || fields.next().expect("there is a coefficient for each field");
        let mut moved = Move::default();
        let columns = schema.columns().iter().map(|column| match column.kind() {
            ColumnKind::Numeric(_) => Weights::numeric(column, rows, [next(), next()], &mut moved),
            ColumnKind::Categorical(names) => {
                let categories = Some(names.iter().map(|_| real(next())).collect());
                Weights { name: column.name().into(), slope: None, origin_steps: None, categories, empty: real(next()) }
            }
        });
        let columns = columns.collect();
        let intercept = real(next().wrapping_add(moved.exact)) + moved.rest;
        Self { label: label.to_owned(), intercept, columns }
    }

    fn score(&self, rows: &Rows, row: usize) -> f64 {
        let cells = rows.schema().columns().iter().zip(rows.row(row));
        let terms = self.columns.iter().zip(cells).enumerate().map(|(place, (weights, (column, cell)))| match cell {
            Cell::Number(steps) => {
                let steps = i128::from(steps) - i128::from(weights.origin_steps.unwrap_or(0));
                let number = (steps as f64 + rows.excess(row, place)) / steps_per_unit(column.kind());
                weights.slope.unwrap_or(0.0) * number
            }
            Cell::Category(place) => weights.categories.as_ref().map_or(0.0, |categories| categories[place]),
            Cell::Empty => weights.empty,
            Cell::Unknown => 0.0,
        });
        self.intercept + terms.sum::<f64>()
    }
}

impl LogisticModel {
    /// The schema.
    pub fn schema(&self) -> &TableSchema {
        &self.schema
    }

    /// The number of rows that it was trained on.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The Euclidean norm of the objective's gradient at this model, over the standardised weights of all
    /// classifiers. The objective sums the losses of all rows, and adds |w|²/2C.
    pub fn gradient_norm(&self) -> f64 {
        self.gradient_norm
    }

    /// For each row in turn, the probability of each of the schema's labels.
    pub fn probabilities(&self, rows: &Rows) -> Result<Vec<f64>> {
        let mut all = self.scores(rows)?;
        for row in all.chunks_mut(self.schema.labels().len()) {
            // Through ln σ, so that a row to which every classifier says no still has a favourite.
            row.iter_mut().for_each(|score| *score = score.min(0.0) - (-score.abs()).exp().ln_1p());
            softmax(row);
        }
        Ok(all)
    }

    /// Each row's likeliest label, as a place in [`TableSchema::labels`]. A tie goes to the first.
    pub fn predict(&self, rows: &Rows) -> Result<Vec<usize>> {
        Ok(self.scores(rows)?.chunks(self.schema.labels().len()).map(argmax).collect())
    }

    /// For each row in turn, the score of each label. The first of two has minus the second's.
    fn scores(&self, rows: &Rows) -> Result<Vec<f64>> {
        rows.expect_schema(&self.schema)?;
        let mut scores = Vec::with_capacity(rows.len() * self.schema.labels().len());
        for row in 0..rows.len() {
            match &self.classifiers[..] {
                [only] => scores.extend([-1.0, 1.0].map(|sign| sign * only.score(rows, row))),
                each => scores.extend(each.iter().map(|classifier| classifier.score(rows, row))),
            }
        }
        ensure!(scores.iter().all(|score| score.is_finite()), Range, "the model's weights are too large for a score");
        Ok(scores)
    }
}
