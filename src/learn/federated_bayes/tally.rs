//! What an organisation keeps of its rows: sums whose number depends on the schema alone.

use crypto_bigint::U192;
use num_bigint_dig::BigInt;
use zeroize::Zeroizing;

use crate::arith::Nat;
use crate::base::{Result, ensure, redacted};
use crate::learn::{Cell, ColumnKind, Rows, TableSchema};
use crate::paillier::{Plaintexts, Range};
use crate::shares::Secret;

/// The most rows in one organisation's tally.
pub const MAX_TALLY_ROWS: u64 = 1 << 40;
/// The most sums in a tally.
const MAX_SUMS: usize = 1 << 22;

/// Where each sum is. Every label has a block: its number of rows, then for each column either a count for each
/// category, or n, Σd and Σd², where d is a number's distance from the column's minimum, in steps.
#[derive(Clone)]
pub(super) struct Layout {
    pub schema: TableSchema,
    /// Where each column starts in a block.
    pub starts: Vec<usize>,
    pub block: usize,
}

impl Layout {
    pub fn new(schema: &TableSchema) -> Result<Self> {
        let (mut starts, mut block) = (Vec::new(), 1);
        for column in schema.columns() {
            starts.push(block);
            block += match column.kind() {
                ColumnKind::Numeric(_) => 3,
                ColumnKind::Categorical(categories) => categories.len(),
            };
        }
        let layout = Self { schema: schema.clone(), starts, block };
        let len = layout.len();
        ensure!(len <= MAX_SUMS, InvalidArgument, "the schema needs {len} sums, past the limit of {MAX_SUMS}");
        Ok(layout)
    }

    pub fn len(&self) -> usize {
        self.schema.labels().len() * self.block
    }

    /// A range that holds every sum of one organisation.
    pub fn range(&self) -> Result<Range> {
        let numeric = self.schema.columns().iter().filter(|column| matches!(column.kind(), ColumnKind::Numeric(_)));
        let widest = numeric.map(|column| column.bounds()).map(|(min, max)| max.abs_diff(min)).fold(1, u64::max);
        Range::in_steps(0.into(), BigInt::from(widest) * widest * MAX_TALLY_ROWS, 0)
    }
}

/// The sums that naive Bayes needs of one organisation's rows. It does not grow with them. Wiped on drop.
#[derive(Clone)]
pub struct BayesTally {
    layout: Layout,
    /// A square has at most 128 bits, and there are at most 2⁴⁰ of them.
    sums: Secret<U192>,
    rows: u64,
}
redacted!(BayesTally);

impl BayesTally {
    /// No rows yet. For each label, a tally has one sum, three for each numeric column and one for each
    /// category; a schema that needs more than 4,194,304 is refused.
    pub fn new(schema: &TableSchema) -> Result<Self> {
        let layout = Layout::new(schema)?;
        Ok(Self { sums: Secret::new(vec![U192::ZERO; layout.len()]), layout, rows: 0 })
    }

    /// Counts a batch of labelled rows, which the caller may then clear. Empty cells are skipped.
    pub fn add(&mut self, rows: &Rows) -> Result<()> {
        let Layout { schema, starts, block } = &self.layout;
        rows.expect_schema(schema)?;
        let (labels, total) = (rows.labels()?, self.rows + rows.len() as u64);
        ensure!(total <= MAX_TALLY_ROWS, Range, "a tally holds at most {MAX_TALLY_ROWS} rows");
        self.rows = total;
        for (row, label) in labels.iter().enumerate() {
            let sums = &mut self.sums[label * block..][..*block];
            let mut add = |place: usize, value: u128| sums[place] = sums[place].wrapping_add(&U192::from_u128(value));
            add(0, 1);
            for ((cell, column), &start) in rows.row(row).zip(schema.columns()).zip(starts) {
                match cell {
                    Cell::Number(steps) => {
                        let distance = u128::from(steps.abs_diff(column.bounds().0));
                        add(start, 1);
                        add(start + 1, distance);
                        add(start + 2, distance * distance);
                    }
                    Cell::Category(position) => add(start + position, 1),
                    Cell::Empty | Cell::Unknown => (),
                }
            }
        }
        Ok(())
    }

    /// The number of rows counted.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The schema.
    pub fn schema(&self) -> &TableSchema {
        &self.layout.schema
    }

    pub(super) fn to_plaintexts(&self) -> Result<Plaintexts> {
        let sums = self.sums.iter().map(|sum| Nat::from_le_bytes(bytemuck::bytes_of(&*Zeroizing::new(sum.to_words()))));
        Plaintexts::from_offsets(&self.layout.range()?, sums.collect())
    }
}
