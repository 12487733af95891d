//! What all parties know of a text classifier.

use std::sync::Arc;

use super::features::MAX_BUCKETS;
use super::{Documents, TextFeatures};
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, ensure, error, names};
use crate::learn::values::Values;
use crate::paillier::{MAX_VALUES, Packing, PublicKey, Range};

/// The most classes in a text schema.
pub const MAX_CLASSES: usize = 1024;
const MAX_CLASS_BYTES: usize = 1024;
/// The most that a count may reach over all uploads.
const MAX_TOTAL: u64 = 1 << 48;

/// The size of the table of counts. As a vector, it is a row of buckets for each class, then each class's
/// number of documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Table {
    pub classes: usize,
    pub buckets: usize,
}

impl Table {
    fn new(classes: usize, buckets: usize) -> Result<Self> {
        ensure!(
            (1..=MAX_CLASSES).contains(&classes),
            InvalidArgument,
            "there must be 1 to {MAX_CLASSES} classes, not {classes}"
        );
        let table = Self { classes, buckets };
        let fits = buckets > 0 && table.len() <= MAX_VALUES;
        ensure!(
            fits,
            InvalidArgument,
            "{classes} classes of {buckets} buckets are past the limit of {MAX_VALUES} counts; use fewer buckets"
        );
        Ok(table)
    }

    pub fn len(self) -> usize {
        self.classes * (self.buckets + 1)
    }

    pub fn to_json(self) -> serde_json::Value {
        serde_json::json!({"classes": self.classes, "buckets": self.buckets})
    }

    pub fn max_query_documents(self) -> usize {
        MAX_VALUES / self.classes.max(self.buckets)
    }

    /// Fails unless weights and priors of these lengths and ranges make a model for this table.
    pub fn expect_model(self, [weights, priors]: [(usize, &Range); 2]) -> Result<()> {
        let lengths = (weights.0, priors.0) == (self.classes * self.buckets, self.classes);
        ensure!(lengths, Format, "the model does not match its schema");
        ensure!(weights.1.decimals() == priors.1.decimals(), Format, "the model's weights and priors differ in scale");
        Ok(())
    }

    pub fn write(self, writer: &mut Writer) {
        writer.size(self.classes).size(self.buckets);
    }

    pub fn read(reader: &mut Reader) -> Result<Self> {
        Self::new(reader.size(MAX_CLASSES)?, reader.size(MAX_BUCKETS)?)
    }
}

/// The public classes, features and bounds of a text classifier. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextSchema {
    classes: Arc<Values>,
    features: TextFeatures,
    max_uploads: u64,
    max_count: u64,
    digest: [u8; 32],
}

impl TextSchema {
    /// Takes 1 to 1024 class names, and sorts them bytewise: a tie goes to the first.
    ///
    /// The store will hold at most `max_uploads` uploads at once. In one upload, a class has at most
    /// `max_count` documents, and at most `max_count` tokens in any one bucket. The product of the two
    /// may be up to 2⁴⁸; a smaller one makes uploads shorter and training faster.
    pub fn new(classes: &[impl AsRef<str>], features: &TextFeatures, max_uploads: u64, max_count: u64) -> Result<Self> {
        Table::new(classes.len(), features.buckets())?;
        classes.iter().try_for_each(|class| names::expect("a class name", class.as_ref(), MAX_CLASS_BYTES))?;
        let classes = Values::new(names::sorted("class", classes)?);
        let bounded = (1..=MAX_TOTAL).contains(&max_uploads.saturating_mul(max_count));
        ensure!(bounded, InvalidArgument, "the most uploads times the greatest count must be from 1 to 2⁴⁸");
        let schema =
            Self { classes: classes.into(), features: features.clone(), max_uploads, max_count, digest: [0; 32] };
        Ok(Self { digest: blake3::derive_key("veilfit text schema", &encode(|writer| schema.write(writer))), ..schema })
    }

    /// The class names, sorted.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The place among [`Self::classes`] of a label in any of its [spellings](crate::value_key).
    pub fn class_of(&self, label: &str) -> Result<usize> {
        let found = self.classes.find(label).map_err(|cause| cause.within("a label"))?;
        found.ok_or_else(|| error!(InvalidArgument, "a label is not one of the schema's classes"))
    }

    /// How documents become counts.
    pub fn features(&self) -> &TextFeatures {
        &self.features
    }

    /// The most uploads that a corpus holds at once.
    pub fn max_uploads(&self) -> u64 {
        self.max_uploads
    }

    /// The greatest count in one upload.
    pub fn max_count(&self) -> u64 {
        self.max_count
    }

    /// The most documents in one query: 1,024 with the default buckets.
    pub fn max_query_documents(&self) -> usize {
        self.table().max_query_documents()
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(Kind::TEXT_SCHEMA, KeyId::NONE, |writer| self.write(writer))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::TEXT_SCHEMA, KeyId::NONE, bytes, Self::read)
    }

    pub(super) fn table(&self) -> Table {
        Table { classes: self.classes.len(), buckets: self.features.buckets() }
    }

    /// The range of each count in a sum of this many uploads.
    pub(super) fn counts_of(&self, uploads: u64) -> Result<Range> {
        Range::integers(0, i128::from(uploads) * i128::from(self.max_count))
    }

    /// Slots that no sum of uploads can overflow.
    pub(super) fn packing(&self, key: &PublicKey) -> Result<Packing> {
        Packing::tightest(key, &self.counts_of(self.max_uploads)?)
    }

    pub(super) fn expect_features_of(&self, documents: &Documents) -> Result<()> {
        ensure!(
            *documents.features() == self.features,
            InvalidArgument,
            "the documents were counted by other features than the schema's"
        );
        Ok(())
    }

    /// Uploads and queries name their schema by this.
    pub(super) fn digest(&self) -> [u8; 32] {
        self.digest
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.texts(&self.classes);
        self.features.write(writer.u64(self.max_uploads).u64(self.max_count));
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let classes = reader.texts(MAX_CLASSES)?;
        let (max_uploads, max_count) = (reader.u64()?, reader.u64()?);
        Self::new(&classes, &TextFeatures::read(reader)?, max_uploads, max_count)
    }
}
