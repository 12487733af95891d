//! From a table's cells to the library's rows.

use std::cell::OnceCell;
use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use veilfit::{ColumnKind, Rows, TableSchema};

use crate::input::{Amount, Cell, Table, TableStream, composed, folded};
use crate::io::Io;
use crate::labels::{Labels, place_of};

/// Reads the numbers of a run. A column that `--numeric` names may have a unit, which is then the same in all files.
pub(super) struct Numbers {
    units: HashMap<String, OnceCell<String>>,
}

impl Numbers {
    pub fn new(chosen: &[String]) -> Self {
        Self { units: chosen.iter().map(|name| (folded(name), OnceCell::new())).collect() }
    }

    pub fn is_chosen(&self, column: &str) -> bool {
        self.units.contains_key(&folded(column))
    }

    /// What gives the number in a cell of this column, in plain form, unless the cell is empty.
    pub fn reader(&self, column: &str) -> impl Fn(Cell) -> Result<Option<String>> + use<'_> {
        let column_unit = self.units.get(&folded(column));
        move |cell| {
            let Some(column_unit) = column_unit else {
                return cell.number().or_else(|error| {
                    let readable = cell.is_dash() || cell.amount()?.is_some();
                    ensure!(!readable, "{}: it is not a plain number; {NUMERIC_FIX}", cell.place());
                    Err(error)
                });
            };
            if cell.is_missing() || cell.is_dash() {
                return Ok(None);
            }
            let Amount { number, unit } = match cell.amount()? {
                Some(amount) => amount,
                None => Amount { number: cell.number()?.unwrap_or_default(), unit: String::new() },
            };
            let usual = column_unit.get_or_init(|| unit.clone());
            ensure!(*usual == unit, "{}: its unit is {unit:?}, and that of earlier cells {usual:?}", cell.place());
            Ok(Some(number))
        }
    }
}

pub(super) const NUMERIC_FIX: &str = "--numeric drops a column's unit, and takes a dash as an empty cell";

pub struct RowReader<'o> {
    pub schema: TableSchema,
    pub(super) numbers: Numbers,
    pub(super) labels: &'o Labels,
}

impl RowReader<'_> {
    /// Gives `take` the labelled rows of a training file, a batch at a time.
    pub fn each_training_batch(&self, table: &TableStream, take: impl FnMut(&Rows) -> Result<()>) -> Result<()> {
        self.each_batch(table, true, take)
    }

    /// All rows of a training file.
    pub fn training_rows(&self, table: &TableStream) -> Result<Rows> {
        self.all(table, true)
    }

    /// All rows of a table to predict.
    pub fn questions(&self, table: &TableStream) -> Result<Rows> {
        self.all(table, false)
    }

    /// Gives `take` the rows of a table to predict, a batch at a time.
    pub fn each_question_batch(&self, table: &TableStream, take: impl FnMut(&Rows) -> Result<()>) -> Result<()> {
        self.each_batch(table, false, take)
    }

    /// The labels as they are printed.
    pub fn label_names(&self) -> Vec<String> {
        self.schema.labels().iter().map(|label| composed(label)).collect()
    }

    /// Notes the accuracy of the answers, if the table has labels.
    pub fn score(&self, io: &mut Io, table: &TableStream, answers: &[usize]) -> Result<()> {
        let label = folded(&self.labels.column);
        if self.schema.columns().iter().any(|column| folded(column.name()) == label) {
            return Ok(());
        }
        self.labels.score(io, table, answers, |label| self.schema.label_of(label))
    }

    /// Reads a table to predict, and notes what will have no say. Returns whether its columns hold all its numbers.
    pub(super) fn check_questions(&self, io: &mut Io, table: &TableStream) -> Result<bool> {
        table.expect_questions(io)?;
        let mut unknown = vec![0usize; self.schema.columns().len()];
        let mut within = true;
        self.each_question_batch(table, |rows| {
            within &= rows.expect_within_schema().is_ok();
            for (place, cell) in (0..rows.len()).flat_map(|row| rows.row(row).enumerate()) {
                unknown[place] += usize::from(cell == veilfit::Cell::Unknown);
            }
            Ok(())
        })?;
        for (column, count) in self.schema.columns().iter().zip(unknown).filter(|&(_, count)| count > 0) {
            io.note(format!(
                "warning: {}, column {:?}: {count} of {} cells match no category, and have no say",
                table.file(),
                column.name(),
                table.rows()
            ));
        }
        Ok(within)
    }

    fn all(&self, table: &TableStream, labelled: bool) -> Result<Rows> {
        let mut rows = Rows::new(&self.schema);
        table.each(|batch| self.push(&mut rows, batch, labelled))?;
        Ok(rows)
    }

    fn each_batch(&self, table: &TableStream, labelled: bool, mut take: impl FnMut(&Rows) -> Result<()>) -> Result<()> {
        let mut rows = Rows::new(&self.schema);
        table.each(|batch| {
            rows.clear();
            self.push(&mut rows, batch, labelled)?;
            take(&rows).with_context(|| table.file().to_owned())
        })
    }

    fn push(&self, rows: &mut Rows, batch: &Table, labelled: bool) -> Result<()> {
        let columns = self.schema.columns();
        let mut sources = columns.iter().map(|column| batch.column(column.name())).collect::<Result<Vec<_>>>()?;
        let readers: Vec<_> = columns.iter().map(|column| self.numbers.reader(column.name())).collect();
        let mut label_cells = labelled.then(|| batch.column(&self.labels.column)).transpose()?.into_iter().flatten();
        for _ in 0..batch.rows().len() {
            let label =
                label_cells.next().map(|cell| place_of(cell, |label| self.schema.label_of(label))).transpose()?;
            let cells: Vec<Cell> = sources.iter_mut().flat_map(Iterator::next).collect();
            let texts = columns.iter().zip(&readers).zip(&cells).map(|((column, number), &cell)| match column.kind() {
                ColumnKind::Numeric(_) => Ok(number(cell)?.unwrap_or_default()),
                ColumnKind::Categorical(_) => Ok(cell.value().unwrap_or_default()),
            });
            let texts = texts.collect::<Result<Vec<_>>>()?;
            if let Err(error) = rows.push_text(&texts, label.map(|place| self.schema.labels()[place].as_str())) {
                self.find_fault(&cells, &texts, labelled)?;
                return Err(error).with_context(|| cells[0].line());
            }
        }
        Ok(())
    }

    /// The library counts rows. A person needs the file's line, so this finds the refused cell again.
    fn find_fault(&self, cells: &[Cell], texts: &[String], labelled: bool) -> Result<()> {
        for ((column, cell), text) in self.schema.columns().iter().zip(cells).zip(texts) {
            let read = column.cell_from_text(text);
            // A row to predict may hold numbers that its columns do not.
            if !labelled && matches!(column.kind(), ColumnKind::Numeric(_)) {
                continue;
            }
            let known = read.with_context(|| cell.place())? != veilfit::Cell::Unknown;
            ensure!(known || !labelled, "{}: the category {text:?} is not one of the schema's", cell.place());
        }
        Ok(())
    }
}
