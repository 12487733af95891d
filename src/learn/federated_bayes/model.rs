//! The model in the clear, and its predictions.
//!
//! ```text
//! score(c) = ln rows(c) + Σⱼ ln P(xⱼ | c), over the cells that are not empty
//! P(x | c) = the normal density with mean(c) and variance(c) + ε     for a number
//! P(x | c) = (count(c, x) + 1) / (Σₖ count(c, k) + V)                for a category seen in training
//! ```
//!
//! V is the number of the column's categories seen in training, and ε is 10⁻⁹ of the largest variance of any column.

use std::sync::Arc;

use super::statistics::{Moments, Statistics, Summary};
use crate::base::{Result, ensure, error};
use crate::learn::scores::{argmax, softmax};
use crate::learn::{Cell, Column, ColumnKind, Rows, TableSchema};

const VARIANCE_SMOOTHING: f64 = 1e-9;
/// Below any variance that differing numbers can have.
const NO_VARIANCE: f64 = 1e-240;

/// A naive Bayes classifier. It holds no secret and predicts without any other party. Clones are cheap.
#[derive(Clone, Debug)]
pub struct BayesModel {
    statistics: Arc<Statistics>,
    likelihoods: Arc<[Likelihood]>,
}

/// ln P(x | c) in one column, up to a term that is the same for every label.
#[derive(Debug)]
enum Likelihood {
    /// The column was empty or constant, so it says nothing of the label.
    Flat,
    Normal {
        steps_in_one: f64,
        /// What the means count from, in steps.
        origin: i64,
        by_label: Vec<Normal>,
    },
    /// For each category, an entry for each label, or none if it was never seen.
    Table(Vec<Vec<f64>>),
}

#[derive(Debug)]
struct Normal {
    mean: f64,
    variance: f64,
    ln_variance: f64,
}

impl Likelihood {
    fn new(column: &Column, summary: &Summary, origin: i64, epsilon: f64) -> Self {
        match (column.kind(), summary) {
            (ColumnKind::Numeric(range), Summary::Numbers(by_label)) => {
                Self::normal(by_label, range.decimals(), origin, epsilon)
            }
            (_, Summary::Categories(by_label)) => Self::table(by_label),
            (ColumnKind::Categorical(_), Summary::Numbers(_)) => unreachable!("statistics fit their schema"),
        }
    }

    /// A label that has no number in the column takes the distribution of all labels together.
    fn normal(by_label: &[Moments], decimals: u32, origin: i64, epsilon: f64) -> Self {
        let all = Moments::pooled(by_label);
        if all.variance < NO_VARIANCE {
            return Self::Flat;
        }
        let normal = |own: &Moments| {
            let Moments { mean, variance, .. } = if own.count > 0 { *own } else { all };
            Normal { mean, variance: variance + epsilon, ln_variance: (variance + epsilon).ln() }
        };
        Self::Normal {
            steps_in_one: 10f64.powi(decimals as i32),
            origin,
            by_label: by_label.iter().map(normal).collect(),
        }
    }

    fn table(by_label: &[Vec<u64>]) -> Self {
        let seen: Vec<_> = (0..by_label[0].len()).map(|at| by_label.iter().any(|counts| counts[at] > 0)).collect();
        let vocabulary = seen.iter().filter(|&&seen| seen).count() as f64;
        let total = |counts: &Vec<u64>| counts.iter().map(|&count| count as f64).sum::<f64>() + vocabulary;
        let totals: Vec<_> = by_label.iter().map(total).collect();
        let entries = |(at, &seen): (usize, &bool)| {
            let labels = by_label.iter().zip(&totals).filter(|_| seen);
            labels.map(|(counts, total)| ((counts[at] as f64 + 1.0) / total).ln()).collect()
        };
        Self::Table(seen.iter().enumerate().map(entries).collect())
    }

    /// A number is `excess` steps above its cell.
    fn add_to(&self, scores: &mut [f64], cell: Cell, excess: f64) {
        match (self, cell) {
            (Self::Normal { steps_in_one, origin, by_label }, Cell::Number(steps)) => {
                let x = ((i128::from(steps) - i128::from(*origin)) as f64 + excess) / steps_in_one;
                for (score, Normal { mean, variance, ln_variance }) in scores.iter_mut().zip(by_label) {
                    *score -= 0.5 * (ln_variance + (x - mean).powi(2) / variance);
                }
            }
            (Self::Table(entries), Cell::Category(at)) => {
                scores.iter_mut().zip(&entries[at]).for_each(|(score, entry)| *score += entry);
            }
            _ => (),
        }
    }
}

impl BayesModel {
    pub(super) fn new(statistics: Statistics) -> Result<Self> {
        ensure!(statistics.rows.iter().any(|&rows| rows > 0), InvalidArgument, "there are no rows to make a model of");
        let variances = statistics.columns.iter().map(|summary| match summary {
            Summary::Numbers(by_label) => Moments::pooled(by_label).variance,
            Summary::Categories(_) => 0.0,
        });
        let epsilon = VARIANCE_SMOOTHING * variances.fold(0.0, f64::max);
        let columns = statistics.schema.columns().iter().zip(&statistics.columns).enumerate();
        let likelihoods = columns
            .map(|(place, (column, summary))| Likelihood::new(column, summary, statistics.origin(place), epsilon))
            .collect();
        Ok(Self { statistics: Arc::new(statistics), likelihoods })
    }

    /// The schema.
    pub fn schema(&self) -> &TableSchema {
        &self.statistics.schema
    }

    /// The likeliest label of each row, as its position among the schema's. A tie goes to the first.
    pub fn predict(&self, rows: &Rows) -> Result<Vec<usize>> {
        Ok(self.scores(rows)?.chunks(self.schema().labels().len()).map(argmax).collect())
    }

    /// For each row in turn, the probability of each of the schema's labels.
    pub fn probabilities(&self, rows: &Rows) -> Result<Vec<f64>> {
        let mut all = self.scores(rows)?;
        all.chunks_mut(self.schema().labels().len()).for_each(softmax);
        Ok(all)
    }

    /// For each row in turn, the score of each label. A label without training rows scores −∞.
    fn scores(&self, rows: &Rows) -> Result<Vec<f64>> {
        rows.expect_schema(self.schema())?;
        let priors: Vec<_> = self.statistics.rows.iter().map(|&rows| (rows as f64).ln()).collect();
        let mut all = priors.repeat(rows.len());
        for (row, scores) in all.chunks_mut(priors.len()).enumerate() {
            for (place, (likelihood, cell)) in self.likelihoods.iter().zip(rows.row(row)).enumerate() {
                likelihood.add_to(scores, cell, rows.excess(row, place));
                if !scores.iter().any(|score| score.is_finite()) {
                    let cause = error!(Range, "the number is too far from the training rows' for a score");
                    return Err(rows.in_cell(row, &self.schema().columns()[place], &cause));
                }
            }
        }
        Ok(all)
    }

    /// The JSON form, which docs/federated-bayes.md describes. Loading it gives the very same model.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&*self.statistics).expect("statistics are plain data")
    }

    /// Loads the JSON form.
    pub fn from_json(json: &str) -> Result<Self> {
        Self::new(Statistics::from_json(json)?)
    }
}

impl PartialEq for BayesModel {
    fn eq(&self, other: &Self) -> bool {
        self.statistics == other.statistics
    }
}
