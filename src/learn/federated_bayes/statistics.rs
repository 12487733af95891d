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

/// Every list has an entry for each label, in the schema's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a model")]
pub(super) struct Statistics {
    format: String,
    pub schema: TableSchema,
    pub rows: Vec<u64>,
    pub columns: Vec<Summary>,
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
    fn of(column: &Column, decimals: u32, [n, sum, squares]: &[BigInt; 3]) -> Result<Self> {
        if n.is_zero() {
            return Ok(Self::default());
        }
        let (count, spread) = (count_of(n)?, n * squares - sum * sum);
        ensure!(!spread.is_negative(), Range, "the pooled sums of column {:?} cannot be of any rows", column.name());
        let (float, unit) = (|exact: BigInt| exact.to_f64().expect("a sum is short"), 10f64.powi(decimals as i32));
        let (whole, rest) = (sum + n * column.bounds().0).div_rem(n);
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

fn count_of(sum: &BigInt) -> Result<u64> {
    sum.to_u64().ok_or_else(|| error!(Range, "a pooled count is more than any rows can give"))
}

impl Statistics {
    /// From the sum of all tallies, which is public.
    pub fn of(layout: &Layout, pooled: &Plaintexts) -> Result<Self> {
        let Layout { schema, starts, block } = layout;
        let blocks = pooled.offsets().chunks(*block);
        let sum = |block: &[crate::arith::Nat], place: usize| BigInt::from(block[place].to_public());
        let summary = |(column, &start): (&Column, &usize)| match column.kind() {
            ColumnKind::Numeric(range) => {
                let moments =
                    |block| Moments::of(column, range.decimals(), &[0, 1, 2].map(|at| sum(block, start + at)));
                blocks.clone().map(moments).collect::<Result<_>>().map(Summary::Numbers)
            }
            ColumnKind::Categorical(categories) => {
                let counts = |block| (0..categories.len()).map(|at| count_of(&sum(block, start + at))).collect();
                blocks.clone().map(counts).collect::<Result<_>>().map(Summary::Categories)
            }
        };
        let columns = schema.columns().iter().zip(starts).map(summary).collect::<Result<_>>()?;
        let rows = blocks.clone().map(|block| count_of(&sum(block, 0))).collect::<Result<_>>()?;
        Ok(Self { format: FORMAT.into(), schema: schema.clone(), rows, columns })
    }

    pub fn from_json(json: &str) -> Result<Self> {
        let this: Self = serde_json::from_str(json).map_err(|cause| error!(Format, "not a Bayes model: {cause}"))?;
        let (labels, columns) = (this.schema.labels().len(), this.schema.columns());
        ensure!(this.format == FORMAT, Format, "the model's format is {:?}, not {FORMAT:?}", this.format);
        ensure!(this.rows.len() == labels, Format, "the model needs a number of rows for each label");
        ensure!(this.columns.len() == columns.len(), Format, "the model needs an entry for each column of its schema");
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
