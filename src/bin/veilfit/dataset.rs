//! The tables of a learner on columns, as rows checked against a stated or a derived schema.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use veilfit::{Column, ColumnKind, MAX_CATEGORIES, Rows, TableSchema};

use crate::input::{self, Cell, Reading, Table, composed, folded};
use crate::io::{Access, Io};
use crate::labels::{Labels, class_name, lookalikes, note_lookalikes};

#[derive(Args)]
pub struct Tabular {
    /// The public schema, as JSON [default: derived from the files]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Without --schema, take these columns as categories even if they hold numbers
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "schema")]
    categorical: Vec<String>,
    /// Write the schema that was used to this file, as JSON
    #[arg(long, value_name = "FILE")]
    save_schema: Option<PathBuf>,
    #[command(flatten)]
    pub labels: Labels,
    #[command(flatten)]
    reading: Reading,
}

/// No number is rounded further than this unless the user asks.
const FEWEST_DIGITS: u32 = 9;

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

impl Tabular {
    /// A derived schema keeps up to `digits` digits of each number.
    pub fn read(&self, io: &mut Io, train: &[PathBuf], asked: Asked, digits: u32) -> Result<Dataset> {
        self.read_fitting(io, train, asked, digits, |_, _| true)
    }

    /// As [`Self::read`], with fewer digits if it takes that until the schema `fits` so many training rows.
    pub fn read_fitting(
        &self,
        io: &mut Io,
        train: &[PathBuf],
        asked: Asked,
        mut digits: u32,
        fits: impl Fn(&TableSchema, usize) -> bool,
    ) -> Result<Dataset> {
        let stated = self.schema.as_ref().map(|path| self.stated_schema(io, path)).transpose()?;
        let tables = train.iter().map(|path| self.reading.table(io, path, &[&self.labels.column]));
        let tables = tables.collect::<Result<Vec<_>>>()?;
        let labels = tables.iter().map(|table| self.labels.of(table, stated.as_ref().map(TableSchema::labels)));
        let labels = labels.collect::<Result<Vec<_>>>()?;
        let names = match &stated {
            Some(schema) => schema.columns().iter().map(|column| column.name().to_owned()).collect(),
            None => self.shared_columns(&tables)?,
        };
        let test_table = match asked {
            Asked::File(path) => self.reading.table(io, path, &[&names[0]])?,
            Asked::Query(cells) => self.reading.typed("--query", &names, cells)?,
        };

        let schema = match stated {
            Some(schema) => schema,
            None => {
                let classes = Vec::from_iter(labels.iter().flatten().collect::<BTreeSet<_>>());
                let schema = loop {
                    let columns = names.iter().map(|name| self.derived_column(name, &tables, &test_table, digits));
                    let schema =
                        TableSchema::new(columns.collect::<Result<_>>()?, &classes).context("the training files")?;
                    if digits <= FEWEST_DIGITS || fits(&schema, labels.iter().map(Vec::len).sum()) {
                        break schema;
                    }
                    digits -= 1;
                };
                io.note(summary(&schema));
                schema.columns().iter().filter_map(lookalike_categories).for_each(|note| io.note(note));
                note_lookalikes(io, schema.labels());
                schema
            }
        };
        if let Some(path) = &self.save_schema {
            let output = io.claim(path, Access::Public)?;
            io.write(output, format!("{}\n", schema.to_json()).into_bytes());
        }
        let used: BTreeSet<_> = names.iter().chain([&self.labels.column]).map(|name| folded(name)).collect();
        for table in tables.iter().chain([&test_table]) {
            let unused: Vec<_> = table.names().filter(|name| !used.contains(name)).collect();
            if !unused.is_empty() {
                io.note(format!("{}: the columns {unused:?} are not in the schema, and are left out", table.file()));
            }
        }
        let train = tables.iter().zip(&labels).map(|(table, labels)| rows(&schema, table, labels));
        let (train, test) = (train.collect::<Result<_>>()?, rows(&schema, &test_table, &[])?);
        Ok(Dataset { schema, train, test, test_file: matches!(asked, Asked::File(_)).then_some(test_table) })
    }

    /// The file's schema, with its labels and categories in the form that cells are compared in.
    fn stated_schema(&self, io: &mut Io, path: &Path) -> Result<TableSchema> {
        let schema = input::schema(io, path, TableSchema::from_json)?;
        let mut names = BTreeSet::from([folded(&self.labels.column)]);
        let column = |column: &Column| {
            let name = column.name();
            ensure!(names.insert(folded(name)), "the column {name:?} has the name of the labels or of another column");
            let ColumnKind::Categorical(categories) = column.kind() else { return Ok(column.clone()) };
            Ok(Column::categorical(name, &Vec::from_iter(categories.iter().map(|category| composed(category))))?)
        };
        let labels = schema.labels().iter().map(|label| class_name(label)).collect::<Result<Vec<_>>>();
        let columns = schema.columns().iter().map(column).collect::<Result<_>>();
        columns.and_then(|columns| Ok(TableSchema::new(columns, &labels?)?)).context(path.display().to_string())
    }

    /// The columns other than the label, which all training files must share.
    fn shared_columns(&self, tables: &[Table]) -> Result<Vec<String>> {
        let first = &tables[0];
        for (with, without) in tables[1..].iter().flat_map(|other| [(first, other), (other, first)]) {
            if let Some(name) = with.names().find(|name| without.column(name).is_err()) {
                let (with, without) = (with.file(), without.file());
                bail!("{without}: there is no column {name:?}, as there is in {with}; --schema picks the columns");
            }
        }
        self.categorical.iter().try_for_each(|name| first.column(name).map(drop))?;
        let label = folded(&self.labels.column);
        let names: Vec<_> = first.names().filter(|name| *name != label).collect();
        ensure!(!names.is_empty(), "{}: it has only labels", first.file());
        Ok(names)
    }

    /// The training files decide the kind and the categories. The rows asked about only widen a range.
    fn derived_column(&self, name: &str, train: &[Table], test: &Table, digits: u32) -> Result<Column> {
        let mut cells = Vec::new();
        for table in train {
            cells.extend(table.column(name)?.filter(|cell| !cell.is_missing()));
        }
        let words: Vec<_> = cells.iter().filter(|cell| !cell.is_number()).collect();
        let chosen = self.categorical.iter().any(|chosen| folded(chosen) == name);
        if chosen && !cells.is_empty() || 2 * words.len() > cells.len() {
            let categories = Vec::from_iter(cells.iter().flat_map(|cell| cell.value()).collect::<BTreeSet<_>>());
            let file = train[0].file();
            ensure!(categories.len() <= MAX_CATEGORIES, "{file}: column {name:?} has over {MAX_CATEGORIES} categories");
            return Column::categorical(name, &categories).context("the training files");
        }
        if let Some(word) = words.first() {
            bail!(
                "{}: it is not a number, unlike most of its column; for categories, give --categorical",
                word.place()
            );
        }
        let trained = cells.len();
        cells.extend(test.column(name)?.filter(|cell| !cell.is_missing()));
        let numbers = cells.iter().map(|cell| cell.number()).collect::<Result<Vec<_>>>()?;
        let covering = |count, digits| Column::covering(name, numbers[..count].iter().flatten(), digits);
        let column = covering(cells.len(), digits).map_err(|error| train[0].blame(cells.into_iter(), error))?;
        // A wider range leaves fewer decimals, which must not cost the training rows theirs.
        ensure!(
            covering(trained, digits / 2).map_or(0, |least| decimals(&least)) <= decimals(&column),
            "{}: column {name:?} has a number so far beyond the training rows' that those would lose their digits",
            test.file()
        );
        Ok(column)
    }
}

fn decimals(column: &Column) -> u32 {
    if let ColumnKind::Numeric(range) = column.kind() { range.decimals() } else { 0 }
}

/// The table's rows, with their `labels` if there are any.
fn rows(schema: &TableSchema, table: &Table, labels: &[String]) -> Result<Rows> {
    let columns = schema.columns();
    let mut sources = columns.iter().map(|column| table.column(column.name())).collect::<Result<Vec<_>>>()?;
    let mut rows = Rows::new(schema);
    for row in 0..table.rows().len() {
        let cells: Vec<Cell> = sources.iter_mut().flat_map(Iterator::next).collect();
        let texts = columns.iter().zip(&cells).map(|(column, cell)| match column.kind() {
            ColumnKind::Numeric(_) => Ok(cell.number()?.unwrap_or_default()),
            ColumnKind::Categorical(_) => Ok(cell.value().unwrap_or_default()),
        });
        let (texts, label) = (texts.collect::<Result<Vec<_>>>()?, labels.get(row).map(String::as_str));
        if let Err(error) = rows.push_text(&texts, label) {
            // The library counts rows. A person needs the file's line, so find the cell again.
            for ((column, cell), text) in columns.iter().zip(&cells).zip(&texts) {
                let known = column.cell_from_text(text).with_context(|| cell.place())? != veilfit::Cell::Unknown;
                ensure!(known || label.is_none(), "{}: the category {text:?} is not one of the schema's", cell.place());
            }
            return Err(error).with_context(|| cells[0].line());
        }
    }
    Ok(rows)
}

fn lookalike_categories(column: &Column) -> Option<String> {
    let ColumnKind::Categorical(categories) = column.kind() else { return None };
    let ((one, other), name) = (lookalikes(categories).next()?, column.name());
    Some(format!("warning: in column {name:?}, {one:?} and {other:?} look alike, but count as two categories"))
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
