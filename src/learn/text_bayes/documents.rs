//! An owner's documents, as counts in the clear.

use zeroize::Zeroizing;

use super::TextFeatures;
use super::tokeniser::{fits, normalise};
use crate::base::{Result, ensure, redacted};
use crate::shares::{Secret, secret};

/// The most tokens that one document may count.
pub const MAX_DOCUMENT_WORDS: u32 = 1 << 20;
/// Longer text is refused before it is copied.
const MAX_DOCUMENT_BYTES: usize = 64 << 20;

/// Documents to upload or to ask about. Only their counts are kept, and those are wiped on drop.
#[derive(Clone)]
pub struct Documents {
    features: TextFeatures,
    /// For each document, pairs of bucket and count.
    counts: Vec<Secret<[u32; 2]>>,
    words: Zeroizing<u64>,
}
redacted!(Documents);

impl Documents {
    /// No documents yet.
    pub fn new(features: &TextFeatures) -> Self {
        Self { features: features.clone(), counts: Vec::new(), words: 0.into() }
    }

    /// Adds a document of at most 64 MiB and [`MAX_DOCUMENT_WORDS`] tokens.
    pub fn push_text(&mut self, text: &str) -> Result<()> {
        ensure!(fits(text, MAX_DOCUMENT_BYTES), Range, "a document is at most 64 MiB long, before and after NFKC");
        let text = normalise(text);
        let mut buckets = secret(self.features.buckets_of(&text)?.take(MAX_DOCUMENT_WORDS as usize + 1));
        buckets.sort_unstable();
        self.push_counts(&secret(buckets.chunk_by(u32::eq).map(|run| [run[0], run.len() as u32])))
    }

    /// Adds a document that the host has counted, as pairs of bucket and count. A bucket may repeat.
    pub fn push_counts(&mut self, counts: &[[u32; 2]]) -> Result<()> {
        let buckets = self.features.buckets();
        ensure!(
            counts.iter().all(|&[bucket, _]| (bucket as usize) < buckets),
            InvalidArgument,
            "a bucket is not below {buckets}"
        );
        ensure!(
            words(counts) <= MAX_DOCUMENT_WORDS.into(),
            Range,
            "a document has at most {MAX_DOCUMENT_WORDS} tokens"
        );
        *self.words += words(counts);
        self.counts.push(Secret::new(counts.to_vec()));
        Ok(())
    }

    /// Drops the documents after the first `len`.
    pub fn truncate(&mut self, len: usize) {
        *self.words -= self.counts.iter().skip(len).map(|counts| words(counts)).sum::<u64>();
        self.counts.truncate(len);
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Whether there are no documents.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// The tokens counted in all documents.
    pub fn words(&self) -> u64 {
        *self.words
    }

    pub(super) fn features(&self) -> &TextFeatures {
        &self.features
    }

    /// Adds one document's counts to a row with an entry for each bucket.
    pub(super) fn add_to(&self, document: usize, row: &mut [u64]) {
        self.counts[document].iter().for_each(|&[bucket, count]| row[bucket as usize] += u64::from(count));
    }
}

fn words(counts: &[[u32; 2]]) -> u64 {
    counts.iter().map(|&[_, count]| u64::from(count)).sum()
}
