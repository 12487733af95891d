//! A row as a string of bits, and the uploads that hold such rows.
//!
//! A numeric column is its distance above the minimum, then a flag for an empty cell. A categorical one is a flag
//! for each category and one for an empty cell. A flag for each classifier's label comes last. The string is cut
//! into equal *words*, which are what is encrypted or sealed.

use crate::base::codec::{Reader, Writer};
use crate::base::saved::Kind;
use crate::base::{Result, ensure};
use crate::learn::common::{Layout, RowSchema};
use crate::learn::{Cell, Collection, Column, ColumnKind, Rows, TableSchema};
use crate::paillier::{Plaintexts, Range};
use crate::protocols::Owner;
use crate::shares::{Bits, Secret};

/// The most rows to train on. A wide table holds fewer, as docs/logistic.md says.
pub const MAX_LOGISTIC_ROWS: usize = 1 << 20;
/// The most features: one for each numeric column, and for a categorical one its categories and one more.
pub const MAX_LOGISTIC_FEATURES: usize = 1023;
/// The most entries in the features or the labels of all rows, and in all Hessians; and the most words.
const MAX_ENTRIES: usize = 1 << 26;
const MAX_HESSIAN_ENTRIES: usize = 1 << 22;
const MAX_WORDS: usize = 1 << 23;

const MAX_WORD_BITS: usize = 62;

/// The store's uploads of rows for logistic regression, each under its owner's key.
pub type LogisticCollection = Collection<TableSchema>;

/// What a stretch of a row's bits says about its feature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Says {
    /// Its value, or 0 if it has none. A category's flag is the value of a feature of its own.
    Value,
    /// Whether it has no value.
    Empty,
}

pub(super) struct Field {
    pub feature: usize,
    pub says: Says,
    pub bits: usize,
}

/// The layout of a schema's rows.
pub(super) struct Encoding {
    pub fields: Vec<Field>,
    /// Without the intercept.
    pub features: usize,
    pub classifiers: usize,
    pub words: usize,
    pub word_bits: usize,
}

/// One side's shares of some rows.
pub(super) struct Block {
    /// A number for each field.
    pub fields: Vec<Vec<Bits>>,
    /// The low bits that are missing from each of the [`Encoding::cut_fields`].
    pub dropped: Vec<Vec<Bits>>,
    /// A flag for each classifier.
    pub labels: Vec<Bits>,
}

impl Block {
    pub fn rows(&self) -> usize {
        self.labels[0].len()
    }
}

/// The bits that a numeric column takes.
pub(super) fn value_bits(column: &Column) -> usize {
    let (min, max) = column.bounds();
    max.abs_diff(min).max(1).ilog2() as usize + 1
}

impl Encoding {
    pub fn of(schema: &TableSchema) -> Result<Self> {
        let labels = schema.labels().len();
        ensure!(labels >= 2, InvalidArgument, "logistic regression needs two labels or more, and the schema has one");
        let (mut fields, mut features, classifiers) = (Vec::new(), 0, if labels == 2 { 1 } else { labels });
        for column in schema.columns() {
            let field = |feature, says, bits| Field { feature, says, bits };
            match column.kind() {
                ColumnKind::Numeric(_) => {
                    fields.extend([field(features, Says::Value, value_bits(column)), field(features, Says::Empty, 1)]);
                }
                ColumnKind::Categorical(names) => {
                    fields.extend((0..=names.len()).map(|category| field(features + category, Says::Value, 1)));
                }
            }
            features = fields[fields.len() - 1].feature + 1;
            ensure!(
                features <= MAX_LOGISTIC_FEATURES,
                Range,
                "with column {:?} there are more than {MAX_LOGISTIC_FEATURES} features; each category is one",
                column.name()
            );
        }
        let most = MAX_HESSIAN_ENTRIES / (features + 1).pow(2);
        ensure!(
            classifiers <= most,
            Range,
            "with {features} features there can be at most {most} labels, not {labels}"
        );
        let bits = fields.iter().map(|field| field.bits).sum::<usize>() + classifiers;
        let words = bits.div_ceil(MAX_WORD_BITS);
        Ok(Self { fields, features, classifiers, words, word_bits: bits.div_ceil(words) })
    }

    pub fn max_rows(&self) -> usize {
        MAX_LOGISTIC_ROWS.min(MAX_ENTRIES / (self.features + 1).max(self.classifiers)).min(MAX_WORDS / self.words)
    }

    pub fn row_bits(&self) -> usize {
        self.words * self.word_bits
    }

    /// The length of a model: for each classifier, a number for each field and the intercept.
    pub fn coefficients(&self) -> usize {
        self.classifiers * (self.fields.len() + 1)
    }

    /// The places of the fields that have more than `kept_bits` bits.
    pub fn cut_fields(&self, kept_bits: usize) -> Vec<usize> {
        (0..self.fields.len()).filter(|&place| self.fields[place].bits > kept_bits).collect()
    }

    pub fn word_range(&self) -> Result<Range> {
        Range::integers(0, (1 << self.word_bits) - 1)
    }

    /// The words of each row in turn. Without `labels`, no label's flag is set.
    pub fn encode(&self, rows: &Rows, labels: &[usize]) -> Secret<u64> {
        let (schema, mut all) = (rows.schema(), Secret::new(vec![0; rows.len() * self.words]));
        for (row, words) in all.chunks_mut(self.words).enumerate() {
            let mut position = 0;
            let mut push = |value: u64, bits: usize| {
                for bit in 0..bits {
                    words[position / self.word_bits] |= (value >> bit & 1) << (position % self.word_bits);
                    position += 1;
                }
            };
            for (column, cell) in schema.columns().iter().zip(rows.row(row)) {
                match (column.kind(), cell) {
                    (ColumnKind::Categorical(names), _) => {
                        (0..names.len()).for_each(|category| push((cell == Cell::Category(category)).into(), 1));
                    }
                    (_, Cell::Number(steps)) => push(steps.abs_diff(column.bounds().0), value_bits(column)),
                    _ => push(0, value_bits(column)),
                }
                push((cell == Cell::Empty).into(), 1);
            }
            let positives = schema.labels().len() - self.classifiers..schema.labels().len();
            positives.for_each(|label| push((labels.get(row) == Some(&label)).into(), 1));
        }
        all
    }

    /// The rows whose words begin at `starts`, out of the bits of many words. A field keeps only its highest
    /// `kept_bits` bits.
    pub fn block(&self, words: &[Bits], starts: &[usize], kept_bits: usize) -> Block {
        let bit = |position: usize| {
            words[position % self.word_bits].gather(starts.len(), |row| starts[row] + position / self.word_bits)
        };
        let (mut fields, mut dropped, mut end) = (Vec::new(), Vec::new(), 0);
        for field in &self.fields {
            let mut number: Vec<_> = (end..end + field.bits).map(bit).collect();
            fields.push(number.split_off(field.bits.saturating_sub(kept_bits)));
            dropped.extend((!number.is_empty()).then_some(number));
            end += field.bits;
        }
        Block { fields, dropped, labels: (end..end + self.classifiers).map(bit).collect() }
    }
}

impl TableSchema {
    /// Fails, with the cause, unless logistic regression can train on rows of this schema.
    pub fn check_for_logistic(&self) -> Result<()> {
        Encoding::of(self).map(drop)
    }
}

impl RowSchema for TableSchema {
    const UPLOAD: Kind = Kind::LOGISTIC_UPLOAD;
    const COLLECTION: Kind = Kind::LOGISTIC_COLLECTION;
    const ROWS: &str = "rows";

    /// A schema that cannot be encoded is refused, with the cause, by `layout`.
    fn max_rows(&self) -> usize {
        Encoding::of(self).map_or(MAX_LOGISTIC_ROWS, |encoding| encoding.max_rows())
    }

    fn layout(&self, rows: usize) -> Result<Vec<Layout>> {
        let encoding = Encoding::of(self)?;
        Ok(vec![Layout { range: encoding.word_range()?, len: rows * encoding.words }])
    }

    fn write(&self, writer: &mut Writer) {
        TableSchema::write(self, writer);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        TableSchema::read(reader)
    }
}

impl Owner {
    /// Encrypts labelled rows under this owner's key and signs them, for a [`LogisticCollection`] of their schema.
    ///
    /// `id` is 1 to 255 bytes of public text. A collection takes each owner's id once. The upload's size shows
    /// the number of rows and nothing else.
    pub fn logistic_upload(&self, id: &str, rows: &Rows) -> Result<Vec<u8>> {
        let (encoding, labels) = (Encoding::of(rows.schema())?, rows.labels()?);
        self.upload(rows.schema(), id, Some(rows.len()), |_, layout| {
            Plaintexts::from_i64(&layout.range, bytemuck::cast_slice(&encoding.encode(rows, labels)))
        })
    }
}
