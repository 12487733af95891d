//! What the pooled rows come to: counts, means and variances. A model's JSON is this, field for field.

use num_bigint_dig::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use super::tally::Layout;
use crate::base::{Result, ensure, error};
use crate::learn::{Column, ColumnKind, TableSchema};
use crate::paillier::Plaintexts;

const FORMAT: &str = "veilfit naive Bayes 1";
/// Above any column's numbers, and small enough that no score overflows.
const MAX_MAGNITUDE: f64 = 1e20;
/// A float cannot hold a mean well enough if it is 2 to this power times its column's standard deviation.
const FAR_BITS: usize = 32;

/// Every list has an entry for each label, in the schema's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a model")]
pub(super) struct Statistics {
    format: String,
    pub schema: TableSchema,
    pub rows: Vec<u64>,
    pub columns: Vec<Summary>,
    /// For each column, the number that its means count from, in steps. If all are 0, there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(super) enum Summary {
    Numbers(Vec<Moments>),
    /// How often each category occurs.
    Categories(Vec<Vec<u64>>),
}

/// Of the cells that are not empty. With none, all three are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Moments {
    pub count: u64,
    pub mean: f64,
    pub variance: f64,
}

impl Moments {
    /// From n, Σd and Σd². The subtraction in the variance is done on integers, so nothing cancels.
    fn of(column: &Column, decimals: u32, origin: i64, [n, sum, squares]: &[BigInt; 3]) -> Result<Self> {
        if n.is_zero() {
            return Ok(Self::default());
        }
        let (count, spread) = (count_of(n)?, n * squares - sum * sum);
        ensure!(!spread.is_negative(), Range, "the pooled sums of column {:?} cannot be of any rows", column.name());
        let (float, unit) = (|exact: BigInt| exact.to_f64().expect("a sum is short"), 10f64.powi(decimals as i32));
        let (whole, rest) = (sum + n * column.bounds().0 - n * origin).div_rem(n);
        let mean = (float(whole) + float(rest) / count as f64) / unit;
        Ok(Self { count, mean, variance: float(spread) / (count as f64 * unit).powi(2) })
    }

    /// Of all the groups together. If they have one and the same value, the variance is exactly 0.
    pub fn pooled(groups: &[Self]) -> Self {
        let Some(origin) = groups.iter().find(|group| group.count > 0) else { return Self::default() };
        let count = groups.iter().map(|group| group.count).fold(0, u64::saturating_add);
        let average = |value: &dyn Fn(&Self) -> f64| {
            groups.iter().map(|group| group.count as f64 * value(group)).sum::<f64>() / count as f64
        };
        let mean = origin.mean + average(&|group| group.mean - origin.mean);
        Self { count, mean, variance: average(&|group| group.variance + (group.mean - mean).powi(2)) }
    }

    fn is_possible(&self) -> bool {
        self.mean.abs() <= MAX_MAGNITUDE && (0.0..=MAX_MAGNITUDE.powi(2)).contains(&self.variance)
    }
}

/// The mean in whole steps if the numbers are far from zero, and otherwise 0. It takes all labels' n, Σd and Σd².
fn origin_of(column: &Column, [n, sum, squares]: &[BigInt; 3]) -> i64 {
    let spread = n * squares - sum * sum;
    let total = sum + n * column.bounds().0;
    let far = n.is_positive() && spread.is_positive() && &total * &total > spread << (2 * FAR_BITS);
    if far { (total / n).to_i64().unwrap_or(0) } else { 0 }
}

fn count_of(sum: &BigInt) -> Result<u64> {
    sum.to_u64().ok_or_else(|| error!(Range, "a pooled count is more than any rows can give"))
}

impl Statistics {
    /// From the sum of all tallies, which is public.
    pub fn of(layout: &Layout, pooled: &Plaintexts) -> Result<Self> {
        let Layout { schema, starts, block } = layout;
        let blocks = pooled.offsets().chunks(*block);
        let sum = |block: &[crate::arith::Nat], place: usize| BigInt::from(block[place].to_public());
        let origin = |(column, &start): (&Column, &usize)| match column.kind() {
            ColumnKind::Numeric(_) => {
                let total = |at| blocks.clone().fold(BigInt::zero(), |total, block| total + sum(block, start + at));
                origin_of(column, &[0, 1, 2].map(total))
            }
            ColumnKind::Categorical(_) => 0,
        };
        let mut origins: Vec<_> = schema.columns().iter().zip(starts).map(origin).collect();
        let summary = |((column, &start), &origin): ((&Column, &usize), &i64)| match column.kind() {
            ColumnKind::Numeric(range) => {
                let moments =
                    |block| Moments::of(column, range.decimals(), origin, &[0, 1, 2].map(|at| sum(block, start + at)));
                blocks.clone().map(moments).collect::<Result<_>>().map(Summary::Numbers)
            }
            ColumnKind::Categorical(categories) => {
                let counts = |block| (0..categories.len()).map(|at| count_of(&sum(block, start + at))).collect();
                blocks.clone().map(counts).collect::<Result<_>>().map(Summary::Categories)
            }
        };
        let columns = schema.columns().iter().zip(starts).zip(&origins).map(summary).collect::<Result<_>>()?;
        let rows = blocks.clone().map(|block| count_of(&sum(block, 0))).collect::<Result<_>>()?;
        if origins.iter().all(|&origin| origin == 0) {
            origins.clear();
        }
        Ok(Self { format: FORMAT.into(), schema: schema.clone(), rows, columns, origins })
    }

    /// What the means of the column at this place count from, in steps.
    pub fn origin(&self, column: usize) -> i64 {
        self.origins.get(column).copied().unwrap_or(0)
    }

    pub fn from_json(json: &str) -> Result<Self> {
        let this: Self = serde_json::from_str(json).map_err(|cause| error!(Format, "not a Bayes model: {cause}"))?;
        let (labels, columns) = (this.schema.labels().len(), this.schema.columns());
        ensure!(this.format == FORMAT, Format, "the model's format is {:?}, not {FORMAT:?}", this.format);
        ensure!(this.rows.len() == labels, Format, "the model needs a number of rows for each label");
        ensure!(this.columns.len() == columns.len(), Format, "the model needs an entry for each column of its schema");
        let complete = this.origins.is_empty() || this.origins.len() == columns.len();
        ensure!(complete, Format, "the model needs an origin for each column, or none");
        for (column, summary) in columns.iter().zip(&this.columns) {
            let fits = match (column.kind(), summary) {
                (ColumnKind::Numeric(_), Summary::Numbers(moments)) => {
                    moments.len() == labels && moments.iter().all(Moments::is_possible)
                }
                (ColumnKind::Categorical(categories), Summary::Categories(counts)) => {
                    counts.len() == labels && counts.iter().all(|counts| counts.len() == categories.len())
                }
                _ => false,
            };
            ensure!(fits, Format, "the model's entry for column {:?} does not fit its schema", column.name());
        }
        Ok(this)
    }
}
