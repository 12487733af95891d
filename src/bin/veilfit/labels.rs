//! The label column of a learner's tables, and how well its answers agree with it.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::input::{Cell, Reading, TableStream, composed};
use crate::io::{Io, is_unprintable};
use crate::spellings::Spellings;

const MAX_LABEL_BYTES: usize = 1024;

#[derive(Args)]
pub struct Labels {
    /// The column of labels. A test file may lack it
    #[arg(id = "label", long, value_name = "NAME", default_value = "label")]
    pub column: String,
}

impl Labels {
    /// Opens the training files, whose headers have the labels and the `others`. Some of them may have no rows.
    pub fn open(&self, io: &mut Io, reading: &Reading, paths: &[PathBuf], others: &[&str]) -> Result<Vec<TableStream>> {
        let needed = [&[self.column.as_str()], others].concat();
        let tables = paths.iter().map(|path| reading.stream(io, path, &needed)).collect::<Result<Vec<_>>>()?;
        ensure!(tables.iter().any(|table| table.rows() > 0), "{}: the file has no rows of data", tables[0].file());
        for table in tables.iter().filter(|table| table.rows() == 0) {
            io.note(format!("{}: the file has no rows of data, and adds nothing to the model", table.file()));
        }
        Ok(tables)
    }

    /// The labels that occur in the training files, if there are at most `most`.
    pub fn derive(&self, io: &mut Io, tables: &[TableStream], most: usize) -> Result<Vec<String>> {
        let mut spellings = Spellings::default();
        for table in tables {
            spellings.next_file();
            table.each(|batch| {
                for cell in batch.column(&self.column)? {
                    spellings.add(&label_in(cell)?).with_context(|| cell.place())?;
                }
                let (file, column) = (table.file(), &self.column);
                ensure!(spellings.len() <= most, "{file}: column {column:?} has more than {most} different labels");
                Ok(())
            })?;
        }
        spellings.names(io, &self.column)
    }

    /// Notes the accuracy over those test rows that have a label, if any has. `find` gives a label's place.
    pub fn score(
        &self,
        io: &mut Io,
        test: &TableStream,
        answers: &[usize],
        find: impl Fn(&str) -> veilfit::Result<usize>,
    ) -> Result<()> {
        if test.header().place(&self.column).is_none() {
            return Ok(());
        }
        let mut answers = answers.iter();
        let mut right = 0;
        let mut all = 0;
        test.each(|batch| {
            for (cell, &answer) in batch.column(&self.column)?.zip(&mut answers) {
                let Some(label) = cell.value() else { continue };
                right += usize::from(find(&label) == Ok(answer));
                all += 1;
            }
            Ok(())
        })?;
        if all > 0 {
            io.note(format!("Accuracy: {right} of {all} ({:.1}%)", 100.0 * right as f64 / all as f64));
        }
        Ok(())
    }
}

/// The place of a training row's label among the schema's, which `find` gives.
pub fn place_of(cell: Cell, find: impl Fn(&str) -> veilfit::Result<usize>) -> Result<usize> {
    let label = label_in(cell)?;
    find(&label).with_context(|| format!("{}: {label:?}", cell.place()))
}

fn label_in(cell: Cell) -> Result<String> {
    let label =
        (!cell.is_missing()).then(|| cell.text()).context("the label is empty, or is one of the --missing words");
    label.and_then(|label| class_name(&label)).with_context(|| cell.place())
}

/// A label from a table or a schema, in the form in which it is printed.
pub fn class_name(label: &str) -> Result<String> {
    ensure!(label.len() <= MAX_LABEL_BYTES, "a label is at most {MAX_LABEL_BYTES} bytes long");
    ensure!(!label.contains(is_unprintable), "a label cannot hold a line break, a tab or another control character");
    Ok(composed(label.trim()))
}
