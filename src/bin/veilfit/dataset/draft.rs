//! Derives a schema from the training files.

use anyhow::{Context, Result, ensure};
use veilfit::{Column, ColumnKind, MAX_CATEGORIES, MAX_COLUMNS, NumberSurvey, TableSchema};

use super::census::{Census, Kind};
use super::precision::{Drafted, Precision};
use super::rows::Numbers;
use crate::input::{Table, TableStream, folded};
use crate::io::Io;
use crate::spellings::Spellings;

/// Those of the named columns that have no value in any table.
pub fn empty_columns(tables: &[TableStream], names: &[String]) -> Result<Vec<String>> {
    ensure!(names.len() <= MAX_COLUMNS, "{}: a table has at most {MAX_COLUMNS} columns", tables[0].file());
    let mut empty = names.to_vec();
    for table in tables {
        table.each_while(|batch| {
            empty.retain(|name| batch.column(name).is_ok_and(|mut cells| cells.all(|cell| cell.is_missing())));
            Ok(!empty.is_empty())
        })?;
    }
    Ok(empty)
}

/// What is gathered of a column once its kind is known.
enum Gathered {
    Numbers(NumberSurvey),
    Categories(Spellings),
}

/// The categories or the numbers of each of the named columns. `categorical` are those that the user says are.
pub fn columns(
    io: &mut Io,
    tables: &[TableStream],
    names: &[String],
    categorical: &[String],
    numbers: &Numbers,
) -> Result<Vec<Drafted>> {
    let stated_kind = |name: &String| match categorical.iter().any(|chosen| folded(chosen) == *name) {
        true => Some(Kind::Categories),
        false => numbers.is_chosen(name).then_some(Kind::Numbers),
    };
    let censuses = take_census(tables, names)?;
    let start = |(name, census): (&String, &Census)| match stated_kind(name).map_or_else(|| census.kind(), Ok)? {
        Kind::Numbers => Ok(Gathered::Numbers(NumberSurvey::default())),
        Kind::Categories => Ok(Gathered::Categories(Spellings::default())),
    };
    let mut gathered = names.iter().zip(&censuses).map(start).collect::<Result<Vec<_>>>()?;
    for table in tables {
        table.each(|batch| {
            names.iter().zip(&mut gathered).try_for_each(|(name, so_far)| so_far.add(batch, name, numbers))
        })?;
        gathered.iter_mut().for_each(Gathered::next_file);
    }

    let finish = |((name, census), gathered): ((&String, &Census), Gathered)| match gathered {
        Gathered::Categories(spellings) if spellings.len() > 0 => {
            let categories = spellings.names(io, name)?;
            if stated_kind(name).is_none() {
                census.check_categories(&categories)?;
                census.check_count(categories.len())?;
            }
            Ok(Drafted::Categories(Column::categorical(name, &categories).context("the training files")?))
        }
        Gathered::Categories(_) => Ok(Drafted::numbers(name, NumberSurvey::default())),
        Gathered::Numbers(survey) => Ok(Drafted::numbers(name, survey)),
    };
    names.iter().zip(&censuses).zip(gathered).map(finish).collect()
}

fn take_census(tables: &[TableStream], names: &[String]) -> Result<Vec<Census>> {
    let (file, header) = (tables[0].file(), tables[0].header());
    let censuses = names.iter().map(|name| Ok(Census::new(&header.names[header.expect(file, name)?])));
    let mut censuses = censuses.collect::<Result<Vec<_>>>()?;
    for table in tables {
        table.each(|batch| {
            for (name, census) in names.iter().zip(&mut censuses) {
                batch.column(name)?.for_each(|cell| census.add(cell));
            }
            Ok(())
        })?;
        censuses.iter_mut().for_each(Census::end_file);
    }
    Ok(censuses)
}

impl Gathered {
    fn add(&mut self, batch: &Table, name: &str, numbers: &Numbers) -> Result<()> {
        match self {
            Self::Numbers(survey) => add_numbers(survey, batch, name, numbers),
            Self::Categories(spellings) => {
                for cell in batch.column(name)? {
                    cell.value().map(|value| spellings.add(&value)).transpose().with_context(|| cell.place())?;
                }
                ensure!(
                    spellings.len() <= MAX_CATEGORIES,
                    "{}: column {name:?} has over {MAX_CATEGORIES} categories; leave it out with --ignore",
                    batch.file()
                );
                Ok(())
            }
        }
    }

    fn next_file(&mut self) {
        if let Self::Categories(spellings) = self {
            spellings.next_file();
        }
    }
}

fn add_numbers(survey: &mut NumberSurvey, batch: &Table, name: &str, numbers: &Numbers) -> Result<()> {
    let number_in = numbers.reader(name);
    for cell in batch.column(name)? {
        number_in(cell)?.map(|number| survey.add(&number)).transpose().with_context(|| cell.place())?;
    }
    Ok(())
}

/// A derived schema whose ranges and decimals are still open.
pub struct Draft {
    columns: Vec<Drafted>,
    labels: Vec<String>,
    rows: usize,
    precision: Precision,
}

impl Draft {
    pub fn new(mut columns: Vec<Drafted>, labels: Vec<String>, tables: &[TableStream], precision: Precision) -> Self {
        let rows = tables.iter().map(TableStream::rows).sum();
        precision.set_tolerances(&mut columns, rows);
        Self { columns, labels, rows, precision }
    }

    /// Makes room for the numbers of another table. How far the training rows may be rounded stays as it is.
    pub fn widen_for(&mut self, table: &TableStream, numbers: &Numbers) -> Result<()> {
        table.each(|batch| {
            for column in &mut self.columns {
                if let Drafted::Numbers(column) = column {
                    add_numbers(&mut column.survey, batch, &column.name, numbers)?;
                }
            }
            Ok(())
        })
    }

    pub fn schema(&self) -> Result<TableSchema> {
        self.precision.schema(&self.columns, &self.labels, self.rows)
    }
}

pub fn summary(schema: &TableSchema) -> String {
    let columns = schema.columns();
    let numeric = columns.iter().filter(|column| matches!(column.kind(), ColumnKind::Numeric(_))).count();
    let rounded = columns.iter().filter(|column| column.rounds()).count();
    format!(
        "Derived a public schema from the training files: {numeric} numeric columns ({rounded} rounded), {} of \
         categories, {} labels. --schema states one.",
        columns.len() - numeric,
        schema.labels().len()
    )
}
