//! A batch of rows in the clear, each checked against a schema.

use zeroize::Zeroizing;

use super::{Column, ColumnKind, TableSchema};
use crate::base::{Error, ErrorKind, Result, ensure, error, redacted};
use crate::shares::{Secret, make_room};

/// How an empty cell is kept. No column's range reaches it.
const EMPTY: i64 = i64::MIN;
/// How a category that the schema lacks is kept.
const UNKNOWN: i64 = -1;

/// One value of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// No value.
    Empty,
    /// A number, in its column's steps.
    Number(i64),
    /// A category, by its position in the column.
    Category(usize),
    /// A category that the schema lacks. Only a row without a label can hold one.
    Unknown,
}

/// Rows to train on, each with a label, or rows to predict, without. Wiped on drop.
///
/// A refused row leaves the batch as it was. The error names the column and the row, never the value. Its
/// message counts rows from 1 and its [`crate::Error::index`] from 0, both including rows since cleared.
#[derive(Clone)]
pub struct Rows {
    schema: TableSchema,
    cells: Secret<i64>,
    labels: Secret<usize>,
    /// For each number that its column cannot hold, in order: its place in `cells`, and its excess over that cell.
    misfits: Secret<(usize, f64)>,
    cleared: usize,
}
redacted!(Rows);

impl Rows {
    /// No rows yet.
    pub fn new(schema: &TableSchema) -> Self {
        Self {
            schema: schema.clone(),
            cells: Secret::default(),
            labels: Secret::default(),
            misfits: Secret::default(),
            cleared: 0,
        }
    }

    /// Adds a row of text cells, in the schema's order. Space round a cell or a label is ignored.
    ///
    /// A blank cell is empty. A category that the schema lacks is refused in a row with a label, and kept as
    /// [`Cell::Unknown`] in a row without. So too, a number outside its range or with too many decimals is refused
    /// in a row with a label and kept in a row without: see [`Self::expect_within_schema`].
    pub fn push_text(&mut self, cells: &[impl AsRef<str>], label: Option<&str>) -> Result<()> {
        let read = |column: &Column, text: &_| column.cell_from_text(AsRef::as_ref(text));
        self.push(cells, label, read, |column, text| column.nearest_to(text.as_ref().trim()))
    }

    /// Adds a row of floats. NaN is an empty cell, a number is rounded to its column's decimals, and a
    /// category is its position from 0. Any other whole number, such as −1, is a category that the schema lacks.
    pub fn push_f64(&mut self, cells: &[f64], label: Option<&str>) -> Result<()> {
        let nearest = |column: &Column, value: &f64| column.nearest_to(&Zeroizing::new(format!("{value:e}")));
        self.push(cells, label, |column, &value| column.cell_from_f64(value), nearest)
    }

    fn push<T>(
        &mut self,
        values: &[T],
        label: Option<&str>,
        read: impl Fn(&Column, &T) -> Result<Cell>,
        nearest: impl Fn(&Column, &T) -> Result<(i64, f64)>,
    ) -> Result<()> {
        let (len, row) = (self.len(), self.cleared + self.len());
        let label = self
            .check_shape(values.len(), label)
            .map_err(|cause| error!(InvalidArgument, "row {}: {cause}", row + 1).at(row))?;
        let stored = |cell| match cell {
            Cell::Empty => Ok(EMPTY),
            Cell::Number(steps) => Ok(steps),
            Cell::Category(position) => Ok(position as i64),
            Cell::Unknown if label.is_none() => Ok(UNKNOWN),
            Cell::Unknown => Err(error!(Range, "the category is not one of the schema's")),
        };
        make_room(&mut self.cells, values.len());
        let pushed = self.schema.columns().iter().zip(values).try_for_each(|(column, value)| {
            let cell = match read(column, value) {
                Err(misfit) if misfit.kind() == ErrorKind::Range && label.is_none() => {
                    let (steps, excess) = nearest(column, value).map_err(|_| in_cell(row, column.name(), &misfit))?;
                    make_room(&mut self.misfits, 1);
                    self.misfits.push((self.cells.len(), excess));
                    steps
                }
                cell => cell.and_then(stored).map_err(|cause| in_cell(row, column.name(), &cause))?,
            };
            self.cells.push(cell);
            Ok(())
        });
        pushed.inspect_err(|_| self.truncate(len))?;
        make_room(&mut self.labels, 1);
        self.labels.extend(label);
        Ok(())
    }

    /// The position of the label, if such a row can join the batch.
    fn check_shape(&self, cells: usize, label: Option<&str>) -> Result<Option<usize>> {
        let columns = self.width();
        ensure!(cells == columns, InvalidArgument, "it has {cells} cells, and the schema has {columns} columns");
        let alike = self.is_empty() || self.labels.is_empty() == label.is_none();
        ensure!(alike, InvalidArgument, "either every row of a batch has a label or none has");
        let Some(label) = label.map(str::trim) else { return Ok(None) };
        ensure!(!label.is_empty(), InvalidArgument, "the label is empty");
        self.schema.label_of(label).map(Some)
    }

    /// Drops the rows after the first `len`.
    pub fn truncate(&mut self, len: usize) {
        let cells = len.saturating_mul(self.width());
        self.cells.truncate(cells);
        self.labels.truncate(len);
        let misfits = self.misfits.partition_point(|&(place, _)| place < cells);
        self.misfits.truncate(misfits);
    }

    /// Drops every row, to take the next batch of a long table. Errors go on counting rows from its start.
    pub fn clear(&mut self) {
        self.cleared += self.len();
        self.truncate(0);
    }

    /// The schema that the rows were checked against.
    pub fn schema(&self) -> &TableSchema {
        &self.schema
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.cells.len() / self.width()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The cells of one row. A number that its column cannot hold shows as the nearest that it can.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = Cell> {
        let stored = &self.cells[row * self.width()..][..self.width()];
        self.schema.columns().iter().zip(stored).map(|(column, &value)| match (column.kind(), value) {
            (_, EMPTY) => Cell::Empty,
            (ColumnKind::Numeric(_), steps) => Cell::Number(steps),
            (ColumnKind::Categorical(_), UNKNOWN) => Cell::Unknown,
            (ColumnKind::Categorical(_), position) => Cell::Category(position as usize),
        })
    }

    /// Each row's label, as its position among the schema's. Rows without labels are an error.
    pub fn labels(&self) -> Result<&[usize]> {
        ensure!(self.labels.len() == self.len(), InvalidArgument, "rows to train on need labels");
        Ok(&self.labels)
    }

    /// Fails unless the rows were checked against `schema`.
    pub fn expect_schema(&self, schema: &TableSchema) -> Result<()> {
        ensure!(self.schema == *schema, InvalidArgument, "the rows were made for another schema");
        Ok(())
    }

    /// Fails at the first number that is outside its range or has too many decimals. A model in the clear predicts
    /// such a row as it was given. A query that is encrypted has room only for the schema's numbers, and fails so.
    pub fn expect_within_schema(&self) -> Result<()> {
        let Some(&(place, excess)) = self.misfits.first() else { return Ok(()) };
        let column = &self.schema.columns()[place % self.width()];
        Err(self.in_cell(place / self.width(), column, &column.misfit(self.cells[place], excess)))
    }

    /// The steps by which a number exceeds its [`Cell::Number`]. It is 0 if its column holds it.
    pub(crate) fn excess(&self, row: usize, column: usize) -> f64 {
        let found = self.misfits.binary_search_by_key(&(row * self.width() + column), |&(place, _)| place);
        found.map_or(0.0, |index| self.misfits[index].1)
    }

    /// `cause`, said of a cell that a learner cannot take.
    pub(crate) fn in_cell(&self, row: usize, column: &Column, cause: &Error) -> Error {
        in_cell(self.cleared + row, column.name(), cause)
    }

    fn width(&self) -> usize {
        self.schema.columns().len()
    }
}

/// `cause`, said of the cell in a row counted from 0.
fn in_cell(row: usize, column: &str, cause: &Error) -> Error {
    cause.within(&format!("row {}, column {column:?}", row + 1)).at(row)
}
