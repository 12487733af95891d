//! Derives a coarse schema from rows, for trying a learner on one's own files.

use std::collections::BTreeSet;

use super::column::{MAX_DECIMALS, in_cell, is_no_number};
use super::{Column, MAX_CATEGORIES, MAX_COLUMNS, MAX_LABELS, MAX_NAME_BYTES, TableSchema};
use crate::base::{Error, Result, ensure, error, redacted};
use crate::paillier::{Decimal, Range};

/// The most digits that a derived column can have, before and after the point together.
pub const MAX_COLUMN_DIGITS: u32 = 18;

/// Looks at rows of text and proposes a schema that fits them.
///
/// That schema tells something of the rows: their labels and categories, and each numeric column's sign,
/// decimals and order of magnitude. Parties that do not trust each other agree on one beforehand instead.
pub struct Survey {
    columns: Vec<Seen>,
    labels: BTreeSet<String>,
    rows: usize,
}
redacted!(Survey);

#[derive(Default)]
struct Seen {
    name: String,
    /// The distinct cells of rows with labels, up to one more than a column can have.
    texts: BTreeSet<String>,
    /// Whether one of those cells is no number.
    has_words: bool,
    negative: bool,
    decimals: u64,
    /// Every magnitude is below ten to this power.
    order: Option<i64>,
}

impl Survey {
    /// For a table with these columns, the label aside.
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self> {
        ensure!(names.len() <= MAX_COLUMNS, InvalidArgument, "a table has at most {MAX_COLUMNS} columns");
        let columns = names.iter().map(|name| Seen { name: name.as_ref().into(), ..Seen::default() }).collect();
        Ok(Self { columns, labels: BTreeSet::new(), rows: 0 })
    }

    /// Starts on another table with the same columns, so that errors count its rows from 1.
    pub fn next_table(&mut self) {
        self.rows = 0;
    }

    /// Looks at a row. One without a label only widens the numeric ranges.
    pub fn push_text(&mut self, cells: &[impl AsRef<str>], label: Option<&str>) -> Result<()> {
        let row = self.rows;
        self.rows += 1;
        let in_row = |cause: &str| error!(InvalidArgument, "row {}: {cause}", row + 1).at(row);
        if cells.len() != self.columns.len() {
            return Err(in_row(&format!("it has {} cells, not {}", cells.len(), self.columns.len())));
        }
        if let Some(label) = label.map(str::trim) {
            if label.is_empty() {
                return Err(in_row("the label is empty"));
            }
            if remember(&mut self.labels, label, MAX_LABELS) > MAX_LABELS {
                return Err(in_row(&format!("there are more than {MAX_LABELS} labels")));
            }
        }
        self.columns.iter_mut().zip(cells).try_for_each(|(seen, cell)| {
            seen.add(cell.as_ref().trim(), label.is_some()).map_err(|cause| in_cell(row, &seen.name, &cause))
        })
    }

    /// The schema. A column is numeric if every row with a label has a number or nothing there. Its range
    /// ends at a power of ten. If it needs more than `digits` digits, it gets fewer decimals and rounds.
    pub fn schema(&self, digits: u32) -> Result<TableSchema> {
        ensure!(!self.labels.is_empty(), InvalidArgument, "there are no rows to train on");
        let columns = self.columns.iter().map(|seen| seen.column(digits.min(MAX_COLUMN_DIGITS)));
        TableSchema::new(columns.collect::<Result<_>>()?, &Vec::from_iter(&self.labels))
    }
}

impl Seen {
    fn add(&mut self, text: &str, training: bool) -> Result<()> {
        ensure!(text.len() <= MAX_NAME_BYTES, InvalidArgument, "the cell is longer than {MAX_NAME_BYTES} bytes");
        if !(self.has_words || is_no_number(text)) {
            match Decimal::read(text) {
                Ok(number) => {
                    self.negative |= number.negative;
                    self.decimals = self.decimals.max(number.decimals());
                    self.order = self.order.max(number.order());
                }
                Err(_) => self.has_words = training,
            }
        }
        if training && !text.is_empty() && remember(&mut self.texts, text, MAX_CATEGORIES) > MAX_CATEGORIES {
            ensure!(
                !self.has_words,
                InvalidArgument,
                "the column is not all numbers, and has more than {MAX_CATEGORIES} different values"
            );
        }
        Ok(())
    }

    fn column(&self, digits: u32) -> Result<Column> {
        if self.has_words {
            return Column::categorical(&self.name, &Vec::from_iter(&self.texts));
        }
        let (name, order) = (&self.name, self.order.unwrap_or(0).max(-i64::from(MAX_DECIMALS)));
        let room = u64::try_from(i64::from(digits) - order).map_err(|_| {
            error!(Range, "column {name:?} has a number with more than {digits} digits before the point")
        })?;
        let decimals = self.decimals.min(room).min(MAX_DECIMALS.into());
        let (min, max) = (if self.negative { format!("-1e{order}") } else { "0".into() }, format!("1e{order}"));
        let range = Range::parse(&min, &max, decimals as u32)
            .map_err(|cause| Error::new(cause.kind(), format!("column {name:?}: {cause}")))?;
        Column::numeric(name, &range, decimals < self.decimals)
    }
}

/// Adds `text` to a set that stops growing once it is past `limit`, and gives the set's size.
fn remember(set: &mut BTreeSet<String>, text: &str, limit: usize) -> usize {
    if set.len() <= limit && !set.contains(text) {
        set.insert(text.into());
    }
    set.len()
}
