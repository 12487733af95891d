//! The tables of a learner on columns, under a stated or a derived schema.

mod census;
mod draft;
mod precision;
mod rows;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use veilfit::TableSchema;

use crate::input::{self, Reading, TableStream, folded};
use crate::io::{Access, Io};
use crate::labels::{Labels, class_name};
use census::is_saved_index;
use draft::Draft;
pub use precision::Precision;
use rows::Numbers;
pub use rows::RowReader;

/// How to read the columns of any table.
#[derive(Args)]
pub struct Columns {
    /// Leave these columns out
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Take these columns as numbers. A unit such as % or $ is dropped, and a dash is an empty cell
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    numeric: Vec<String>,
    #[command(flatten)]
    labels: Labels,
    #[command(flatten)]
    reading: Reading,
}

/// How to read the tables of a learner, and where their schema comes from.
#[derive(Args)]
pub struct Tabular {
    /// The public schema, as JSON [default: derived from the training files]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Without --schema, take these columns as categories, whatever they hold
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "schema")]
    categorical: Vec<String>,
    /// Write the schema to this file, as JSON
    #[arg(long, value_name = "FILE")]
    save_schema: Option<PathBuf>,
    #[command(flatten)]
    columns: Columns,
}

/// What a learner is asked about.
#[derive(Clone, Copy)]
pub enum Asked<'a> {
    File(&'a Path),
    /// One row, in the order of the schema's columns.
    Query(&'a [String]),
}

pub struct Dataset<'o> {
    pub reader: RowReader<'o>,
    pub train: Vec<TableStream>,
    /// The rows to predict. They have been checked, so that a fault in the last costs no training.
    pub test: Option<TableStream>,
}

impl Tabular {
    pub fn read(
        &self,
        io: &mut Io,
        train: &[PathBuf],
        asked: Option<Asked>,
        precision: Precision,
    ) -> Result<Dataset<'_>> {
        let Columns { labels, reading, numeric, .. } = &self.columns;
        let stated = self.schema.as_ref().map(|path| self.stated_schema(io, path)).transpose()?;
        let mut train = labels.open(io, reading, train, &[])?;
        let features = match &stated {
            Some(schema) => names_in(schema),
            None => self.features(io, &train)?,
        };
        let mut test = asked.map(|asked| match asked {
            Asked::File(path) => reading.stream(io, path, &[&features[0]]),
            Asked::Query(cells) => reading.typed(io, "--query", &features, cells),
        });
        TableStream::share_decimal_mark(train.iter_mut().chain(test.iter_mut().flatten()));

        let numbers = Numbers::new(numeric);
        let mut draft = None;
        let schema = match stated {
            Some(schema) => schema,
            None => {
                let labels = labels.derive(io, &train, veilfit::MAX_LABELS)?;
                let columns = draft::columns(io, &train, &features, &self.categorical, &numbers)?;
                let schema = draft.insert(Draft::new(columns, labels, &train, precision)).schema()?;
                io.note(draft::summary(&schema));
                schema
            }
        };
        // Only now, since a column that the test file lacks may be one that is no feature.
        let test = test.transpose()?;
        if let (Some(test), Some(_)) = (&test, &draft)
            && let Some(name) = features.iter().find(|name| test.header().place(name).is_none())
        {
            bail!(lacking(test, name, &train[0]));
        }
        if let Some(path) = &self.save_schema {
            let output = io.claim(path, Access::Public)?;
            io.write(output, format!("{}\n", schema.to_json()).into_bytes());
        }
        for table in train.iter().chain(&test) {
            self.columns.note_left_out(io, table, &features);
        }

        let mut reader = RowReader { schema, numbers, labels };
        if let Some(test) = &test
            && !reader.check_questions(io, test)?
            && let (Some(draft), Precision::Distances { .. }) = (&mut draft, precision)
        {
            draft.widen_for(test, &reader.numbers)?;
            reader.schema = draft.schema().with_context(|| test.file().to_owned())?;
            io.note(format!(
                "{}: some numbers lie outside the derived schema or have more decimals, so this run uses a wider one",
                test.file()
            ));
        }
        Ok(Dataset { reader, train, test })
    }

    fn stated_schema(&self, io: &mut Io, path: &Path) -> Result<TableSchema> {
        let schema = input::schema(io, path, TableSchema::from_json)?;
        let label = folded(&self.columns.labels.column);
        let checked = || {
            let clash = names_in(&schema).into_iter().find(|name| folded(name) == label);
            ensure!(clash.is_none(), "the column {:?} has the name of the labels", clash.unwrap_or_default());
            self.columns.check(&schema)
        };
        checked().with_context(|| path.display().to_string())?;
        Ok(schema)
    }

    /// The columns to derive a schema for, which all training files must share.
    fn features(&self, io: &mut Io, tables: &[TableStream]) -> Result<Vec<String>> {
        let Columns { ignore, numeric, labels, .. } = &self.columns;
        let mut chosen = HashSet::from([folded(&labels.column)]);
        for name in ignore.iter().chain(numeric).chain(&self.categorical) {
            let table = tables.iter().find(|table| table.header().place(name).is_some()).unwrap_or(&tables[0]);
            table.header().expect(table.file(), name)?;
            let once = chosen.insert(folded(name));
            ensure!(once, "column {name:?} is named twice by --ignore, --numeric, --categorical and --label");
        }
        let left_out: HashSet<_> = ignore.iter().chain([&labels.column]).map(|name| folded(name)).collect();
        let is_feature = |name: &String| !left_out.contains(name) && (chosen.contains(name) || !is_saved_index(name));

        let first = &tables[0];
        for (with, without) in tables[1..].iter().flat_map(|other| [(first, other), (other, first)]) {
            let mut features = with.header().folded_names().filter(is_feature);
            if let Some(name) = features.find(|name| without.header().place(name).is_none()) {
                bail!(lacking(without, &name, with));
            }
        }
        let mut features: Vec<_> = first.header().folded_names().filter(is_feature).collect();
        for name in draft::empty_columns(tables, &features)?.into_iter().filter(|name| !chosen.contains(name)) {
            io.note(format!("Column {name:?} is empty in the training files, and is left out"));
            features.retain(|feature| *feature != name);
        }
        ensure!(!features.is_empty(), "{}: it has only labels", first.file());
        Ok(features)
    }
}

impl Columns {
    /// A table to predict with a model that has this schema.
    pub fn questions(&self, io: &mut Io, path: &Path, schema: &TableSchema) -> Result<(RowReader<'_>, TableStream)> {
        self.check(schema)?;
        let features = names_in(schema);
        let table = self.reading.stream(io, path, &[&features[0]])?;
        self.note_left_out(io, &table, &features);
        let reader = RowReader { schema: schema.clone(), numbers: Numbers::new(&self.numeric), labels: &self.labels };
        reader.check_questions(io, &table)?;
        Ok((reader, table))
    }

    /// Fails unless a schema that was not derived suits files and these options.
    fn check(&self, schema: &TableSchema) -> Result<()> {
        schema.labels().iter().try_for_each(|label| class_name(label).map(drop))?;
        let mut names = HashSet::new();
        let mut numeric = HashSet::new();
        for column in schema.columns() {
            let name = column.name();
            ensure!(names.insert(folded(name)), "the column {name:?} has the name of another column");
            numeric.extend(matches!(column.kind(), veilfit::ColumnKind::Numeric(_)).then(|| folded(name)));
        }
        for name in &self.ignore {
            ensure!(!names.contains(&folded(name)), "--ignore cannot leave out {name:?}, which the schema has");
        }
        for name in &self.numeric {
            ensure!(
                numeric.contains(&folded(name)),
                "--numeric names {name:?}, which is no numeric column of the schema"
            );
        }
        Ok(())
    }

    fn note_left_out(&self, io: &mut Io, table: &TableStream, features: &[String]) {
        let known = features.iter().chain(&self.ignore).chain([&self.labels.column]);
        let known: HashSet<_> = known.map(|name| folded(name)).collect();
        let others = table.header().names.iter().filter(|name| !name.is_empty() && !known.contains(&folded(name)));
        let others: Vec<_> = others.collect();
        if !others.is_empty() {
            io.note(format!("{}: the columns {others:?} are not in the schema, and are left out", table.file()));
        }
    }
}

fn lacking(without: &TableStream, name: &str, with: &TableStream) -> String {
    format!("{}: there is no column {name:?}, as there is in {}; --ignore leaves it out", without.file(), with.file())
}

fn names_in(schema: &TableSchema) -> Vec<String> {
    schema.columns().iter().map(|column| column.name().to_owned()).collect()
}
