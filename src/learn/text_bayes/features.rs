//! How tokens map to buckets.

use std::collections::HashMap;
use std::sync::Arc;

use super::tokeniser::{normalise, tokens};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure, error};

/// The number of hashed buckets to use unless there is a reason for another.
pub const DEFAULT_BUCKETS: usize = 1 << 14;
pub(super) const MAX_BUCKETS: usize = 1 << 20;

/// The public rule that turns a document into counts. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFeatures {
    buckets: usize,
    rule: Rule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Rule {
    Hashed,
    Vocabulary(Arc<HashMap<String, u32>>),
    Counted,
}

impl TextFeatures {
    /// A token goes to bucket |MurmurHash3| mod `buckets`, as in scikit-learn's `HashingVectorizer`, so no
    /// word list is ever published. There may be 1 to 1,048,576 buckets.
    pub fn hashed(buckets: usize) -> Result<Self> {
        Self::new(buckets, Rule::Hashed)
    }

    /// Each of these public words has a bucket, in this order, and other tokens are dropped. Words that
    /// are the same after normalising share the first one's bucket. One that is not a token is refused.
    pub fn vocabulary(words: &[impl AsRef<str>]) -> Result<Self> {
        let mut buckets = HashMap::new();
        for (index, word) in words.iter().enumerate() {
            let token = normalise(word.as_ref().trim());
            if !tokens(&token).any(|found| found == *token) {
                let word = word.as_ref();
                return Err(error!(
                    InvalidArgument,
                    "the vocabulary's {word:?} is not a single token, so no text could contain it"
                )
                .at(index));
            }
            let next = buckets.len() as u32;
            buckets.entry(token.to_string()).or_insert(next);
            ensure!(buckets.len() <= MAX_BUCKETS, InvalidArgument, "a vocabulary has at most {MAX_BUCKETS} words");
        }
        Self::new(buckets.len(), Rule::Vocabulary(Arc::new(buckets)))
    }

    /// The host does its own counting, into this many buckets.
    pub fn counted(buckets: usize) -> Result<Self> {
        Self::new(buckets, Rule::Counted)
    }

    fn new(buckets: usize, rule: Rule) -> Result<Self> {
        ensure!(
            (1..=MAX_BUCKETS).contains(&buckets),
            InvalidArgument,
            "there must be 1 to {MAX_BUCKETS} buckets or words, not {buckets}"
        );
        Ok(Self { buckets, rule })
    }

    /// The number of buckets.
    pub fn buckets(&self) -> usize {
        self.buckets
    }

    /// The bucket of each token of normalised text that has one.
    pub(super) fn buckets_of(&self, text: &str) -> Result<impl Iterator<Item = u32>> {
        ensure!(self.rule != Rule::Counted, InvalidArgument, "these features take the host's own counts, not text");
        Ok(tokens(text).filter_map(|token| match &self.rule {
            Rule::Vocabulary(buckets) => buckets.get(token).copied(),
            _ => Some((murmur3::murmur3_32_of_slice(token.as_bytes(), 0) as i32).unsigned_abs() % self.buckets as u32),
        }))
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.size(self.buckets);
        match &self.rule {
            Rule::Hashed => _ = writer.u8(0),
            Rule::Counted => _ = writer.u8(1),
            Rule::Vocabulary(buckets) => {
                let mut words: Vec<_> = buckets.iter().map(|(word, bucket)| (bucket, word)).collect();
                words.sort_unstable();
                words.iter().fold(writer.u8(2), |writer, (_, word)| writer.text(word));
            }
        }
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let buckets = reader.size(MAX_BUCKETS)?;
        let rule = match reader.u8()? {
            0 => Rule::Hashed,
            1 => Rule::Counted,
            // Taken as saved: a later release's Unicode tables must not make a saved vocabulary unreadable.
            2 => {
                let words = (0..buckets as u32).map(|bucket| Ok((reader.text()?.to_owned(), bucket)));
                let words: HashMap<_, _> = words.collect::<Result<_>>()?;
                ensure!(words.len() == buckets, Format, "the vocabulary repeats a word");
                Rule::Vocabulary(Arc::new(words))
            }
            _ => return Err(error!(Format, "the kind of features is unknown")),
        };
        Self::new(buckets, rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_are_those_of_scikit_learn() {
        let features = TextFeatures::hashed(DEFAULT_BUCKETS).unwrap();
        let buckets: Vec<_> = features.buckets_of("veil a café x2").unwrap().collect();
        assert_eq!(buckets, [13211, 10674, 3848, 3104]);
        assert!(features.buckets_of("加密").unwrap().any(|bucket| bucket == 12863));
    }
}
