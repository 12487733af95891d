//! The tables of a learner on columns, as rows checked against a stated or a derived schema.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use veilfit::{ColumnKind, Rows, Survey, TableSchema};

use crate::input::{self, Cell, Reading, Table, folded};
use crate::io::Io;
use crate::labels::Labels;

#[derive(Args)]
pub struct Tabular {
    /// The public schema, as JSON [default: derived from the files]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    pub labels: Labels,
    #[command(flatten)]
    reading: Reading,
}

/// What a learner is asked about.
#[derive(Clone, Copy)]
pub enum Asked<'a> {
    File(&'a Path),
    /// One row, in the order of the schema's columns.
    Query(&'a [String]),
}

pub struct Dataset {
    pub schema: TableSchema,
    /// The labelled rows of each training file.
    pub train: Vec<Rows>,
    /// The rows asked about, without labels.
    pub test: Rows,
    /// Where they came from, for [`Labels::score`].
    pub test_file: Option<Table>,
}

/// A column's name, and whether it holds numbers.
type Feature = (String, bool);

impl Tabular {
    /// A derived schema keeps up to `digits` digits of each number.
    pub fn read(&self, io: &mut Io, train: &[PathBuf], asked: Asked, digits: u32) -> Result<Dataset> {
        let stated = self.schema.as_ref().map(|path| input::schema(io, path, TableSchema::from_json)).transpose()?;
        let tables = train.iter().map(|path| self.reading.table(io, path, &[&self.labels.column]));
        let tables = tables.collect::<Result<Vec<_>>>()?;
        let labels = tables.iter().map(|table| self.labels.of(table, stated.as_ref().map(TableSchema::labels)));
        let labels = labels.collect::<Result<Vec<_>>>()?;
        let features: Vec<Feature> = match &stated {
            Some(schema) => {
                let columns = schema.columns().iter();
                columns.map(|column| (column.name().into(), matches!(column.kind(), ColumnKind::Numeric(_)))).collect()
            }
            None => self.features_of(&tables)?,
        };
        let (first, _) = features.first().with_context(|| format!("{}: it has only labels", tables[0].file()))?;
        let test_file = match asked {
            Asked::File(path) => Some(self.reading.table(io, path, &[first])?),
            Asked::Query(_) => None,
        };
        let push_asked = |push: Push| match (asked, &test_file) {
            (Asked::Query(cells), _) => push(cells, None).context("--query"),
            (_, file) => file.iter().try_for_each(|table| push_rows(table, &features, &[], push)),
        };

        let schema = match stated {
            Some(schema) => schema,
            None => {
                let mut survey = Survey::new(&Vec::from_iter(features.iter().map(|(name, _)| name)))?;
                for (table, labels) in tables.iter().zip(&labels) {
                    push_rows(table, &features, labels, &mut |cells, label| survey.push_text(cells, label))?;
                    survey.next_table();
                }
                push_asked(&mut |cells, label| survey.push_text(cells, label))?;
                let schema = survey.schema(digits)?;
                io.note(summary(&schema));
                schema
            }
        };
        let (mut train, mut test) = (vec![Rows::new(&schema); tables.len()], Rows::new(&schema));
        for ((table, labels), rows) in tables.iter().zip(&labels).zip(&mut train) {
            push_rows(table, &features, labels, &mut |cells, label| rows.push_text(cells, label))?;
        }
        push_asked(&mut |cells, label| test.push_text(cells, label))?;
        Ok(Dataset { schema, train, test, test_file })
    }

    /// The columns other than the label, which all training files must share.
    fn features_of(&self, tables: &[Table]) -> Result<Vec<Feature>> {
        for table in &tables[1..] {
            table.names().try_for_each(|name| tables[0].column(&name).map(drop))?;
        }
        let feature = |name: String| {
            let columns = tables.iter().map(|table| table.column(&name)).collect::<Result<Vec<_>>>()?;
            let filled = columns.into_iter().flatten().filter(|cell| !cell.is_missing());
            let (numbers, words): (Vec<Cell>, _) = filled.partition(|cell| cell.is_number());
            if (1..=numbers.len()).contains(&words.len()) {
                let place = words[0].place();
                bail!("{place}: it is not a number, unlike most of its column; if these are categories, give --schema");
            }
            Ok((name, words.is_empty()))
        };
        let label = folded(&self.labels.column);
        tables[0].names().filter(|name| *name != label).map(feature).collect()
    }
}

type Push<'p> = &'p mut dyn FnMut(&[String], Option<&str>) -> veilfit::Result<()>;

/// Gives `push` each row's cells in plain form, and its label if there are `labels`.
fn push_rows(table: &Table, features: &[Feature], labels: &[String], push: Push) -> Result<()> {
    let mut columns = features.iter().map(|(name, _)| table.column(name)).collect::<Result<Vec<_>>>()?;
    for row in 0..table.rows().len() {
        let cells: Vec<Cell> = columns.iter_mut().flat_map(Iterator::next).collect();
        let plain = |(cell, (_, numeric)): (&Cell, &Feature)| {
            Ok(if *numeric { cell.number()? } else { cell.value() }.unwrap_or_default())
        };
        let texts = cells.iter().zip(features).map(plain).collect::<Result<Vec<_>>>()?;
        push(&texts, labels.get(row).map(String::as_str)).with_context(|| cells[0].line())?;
    }
    Ok(())
}

fn summary(schema: &TableSchema) -> String {
    let (columns, labels) = (schema.columns(), schema.labels().len());
    let numeric = columns.iter().filter(|column| matches!(column.kind(), ColumnKind::Numeric(_))).count();
    let (other, rounded) = (columns.len() - numeric, columns.iter().filter(|column| column.rounds()).count());
    format!(
        "Derived a public schema from the files: {numeric} numeric columns ({rounded} rounded), {other} of categories, \
         {labels} labels. --schema states one."
    )
}
