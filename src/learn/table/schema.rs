//! What all parties know of a table.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Column, expect_name};
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, ensure, error, names};
use crate::learn::values::Values;

/// The most columns in a table, the label aside.
pub const MAX_COLUMNS: usize = 1 << 16;
/// The most labels in a schema.
pub const MAX_LABELS: usize = 4096;

/// The public columns and labels of a table. Clones are cheap.
///
/// Choose ranges and categories from what the values could be, never from what they are.
#[derive(Clone, Debug)]
pub struct TableSchema {
    columns: Arc<[Column]>,
    labels: Arc<Values>,
    digest: [u8; 32],
}

impl TableSchema {
    /// Takes 1 to [`MAX_COLUMNS`] columns and 1 to [`MAX_LABELS`] labels. It sorts the labels bytewise: a tie
    /// goes to the first. A name is 1 to 1024 bytes, with no space at either end.
    pub fn new(columns: Vec<Column>, labels: &[impl AsRef<str>]) -> Result<Self> {
        for (count, limit, what) in [(columns.len(), MAX_COLUMNS, "columns"), (labels.len(), MAX_LABELS, "labels")] {
            ensure!((1..=limit).contains(&count), InvalidArgument, "a table has 1 to {limit} {what}, not {count}");
        }
        let mut seen = HashSet::new();
        for name in columns.iter().map(Column::name) {
            ensure!(seen.insert(name), InvalidArgument, "the column {name:?} is named twice");
        }
        for label in labels.iter().map(AsRef::as_ref) {
            expect_name("a label", label)?;
            ensure!(!label.contains(char::is_control), InvalidArgument, "the label {label:?} has a control character");
        }
        let labels = Values::new(names::sorted("label", labels)?);
        let schema = Self { columns: columns.into(), labels: labels.into(), digest: [0; 32] };
        Ok(Self {
            digest: blake3::derive_key("veilfit table schema", &encode(|writer| schema.write(writer))),
            ..schema
        })
    }

    /// The columns, in the order of a row's cells.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The labels, sorted.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The place among [`Self::labels`] of a label in any of its [spellings](crate::value_key).
    pub fn label_of(&self, label: &str) -> Result<usize> {
        let found = self.labels.find(label.trim()).map_err(|cause| cause.within("the label"))?;
        found.ok_or_else(|| error!(InvalidArgument, "the label is not one of the schema's"))
    }

    /// A hash of the whole schema. Parties with equal digests read rows alike.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(Kind::TABLE_SCHEMA, KeyId::NONE, |writer| self.write(writer))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::TABLE_SCHEMA, KeyId::NONE, bytes, Self::read)
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.texts(&self.labels).size(self.columns.len());
        self.columns.iter().for_each(|column| column.write(writer));
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let labels = reader.texts(MAX_LABELS)?;
        let columns = (0..reader.size(MAX_COLUMNS)?).map(|_| Column::read(reader)).collect::<Result<_>>()?;
        Self::new(columns, &labels)
    }
}

impl PartialEq for TableSchema {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for TableSchema {}
