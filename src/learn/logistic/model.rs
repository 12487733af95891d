//! The plain model that a recipient gets. It applies to raw values, and predicts with nobody's help.

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, Zeroizing};

use super::encoding::value_bits;
use super::plan::kept_bits;
use super::training::subject;
use super::{Encoding, MODEL_POINT, Trained, expect_usable};
use crate::base::{Result, ensure, redacted};
use crate::learn::scores::{argmax, softmax};
use crate::learn::{Cell, ColumnKind, Rows, TableSchema};
use crate::protocols::Owner;
use crate::shares::{LIMB_BITS, LIMBS, Secret, secret};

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

impl Classifier {
    /// From the coefficients of the fields, where a number counts from its column's minimum in coarse steps.
    fn new(schema: &TableSchema, rows: usize, label: &str, coefficients: &[i128]) -> Self {
        let (mut intercept, mut fields) = (real(coefficients[coefficients.len() - 1]), coefficients.iter().copied());
        let mut next = || real(fields.next().expect("there is a coefficient for each field"));
        let columns = schema.columns().iter().map(|column| {
            let name = column.name().to_owned();
            if let ColumnKind::Categorical(names) = column.kind() {
                let categories = Some(names.iter().map(|_| next()).collect());
                return Weights { name, slope: None, categories, empty: next() };
            }
            // A coarse step stands for the middle of the steps in it.
            let coarse = (1u64 << value_bits(column).saturating_sub(kept_bits(rows))) as f64;
            let per_step = next() / coarse;
            let at_minimum = per_step * (column.bounds().0 as f64 + (coarse - 1.0) / 2.0);
            intercept -= at_minimum;
            let slope = Some(per_step * steps_per_unit(column.kind()));
            Weights { name, slope, categories: None, empty: next() + at_minimum }
        });
        let columns = columns.collect();
        Self { label: label.to_owned(), intercept, columns }
    }

    fn score(&self, rows: &Rows, row: usize) -> f64 {
        let cells = rows.schema().columns().iter().zip(rows.row(row));
        let terms = self.columns.iter().zip(cells).enumerate().map(|(place, (weights, (column, cell)))| match cell {
            Cell::Number(steps) => {
                weights.slope.unwrap_or(0.0)
                    * ((steps as f64 + rows.excess(row, place)) / steps_per_unit(column.kind()))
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
