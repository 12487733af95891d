//! How text becomes counts: the tokeniser, features, and documents.

use zeroize::Zeroizing;

use super::guard::counted_text;
use super::prelude::*;
use crate::base::{Result, ensure};
use crate::{Documents, TextFeatures};

/// The number of hashed buckets to use unless there is a reason for another.
pub const VEILFIT_DEFAULT_BUCKETS: usize = 16384;
/// The most tokens that one document may count.
pub const VEILFIT_MAX_DOCUMENT_WORDS: u32 = 1048576;

const _: () = assert!(VEILFIT_DEFAULT_BUCKETS == crate::DEFAULT_BUCKETS);
const _: () = assert!(VEILFIT_MAX_DOCUMENT_WORDS == crate::MAX_DOCUMENT_WORDS);

/// The public rule that turns a document into counts.
///
/// Owned: free it with `veilfit_text_features_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_text_features;
handle!(veilfit_text_features: TextFeatures);

/// Documents to upload or to ask about. Only their counts are kept, and those are wiped when freed.
///
/// Owned: free it with `veilfit_documents_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_documents;
handle!(veilfit_documents: Documents);

/// The tokens that `len` bytes of text count as, after NFKC and lower case: each run of letters, marks, digits
/// and `_`. A run of Han or another unspaced script gives its single characters and adjacent pairs instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_tokenise(
    text: *const c_char,
    len: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(crate::tokenise(counted_text(text, len, "text")?)))
}

/// Hashes each token to one of 1 to 1,048,576 buckets, so that no word list is ever published.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_features_hashed(
    buckets: usize,
    out: *mut *mut veilfit_text_features,
) -> *mut veilfit_error {
    give(out, || TextFeatures::hashed(buckets))
}

/// Gives each of these public words a bucket, in this order, and drops other tokens. Words that are the same
/// after normalising share the first one's bucket. One that is not a single token is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_features_vocabulary(
    words: *const *const c_char,
    count: usize,
    out: *mut *mut veilfit_text_features,
) -> *mut veilfit_error {
    give(out, || TextFeatures::vocabulary(texts!(words, count)))
}

/// Leaves the counting to the host, into this many buckets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_features_counted(
    buckets: usize,
    out: *mut *mut veilfit_text_features,
) -> *mut veilfit_error {
    give(out, || TextFeatures::counted(buckets))
}

/// The number of buckets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_features_buckets(
    features: *const veilfit_text_features,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(features).buckets()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_features_free(features: *mut veilfit_text_features) {
    free(features)
}

/// No documents yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_new(
    features: *const veilfit_text_features,
    out: *mut *mut veilfit_documents,
) -> *mut veilfit_error {
    give(out, || Ok(Documents::new(read!(features))))
}

/// Adds `count` documents, each at most 64 MiB of UTF-8: all of them, or none if one is refused.
/// `lens` gives their lengths in bytes. If it is NULL, they are NUL-terminated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_add_texts(
    documents: *mut veilfit_documents,
    texts: *const *const c_char,
    lens: *const usize,
    count: usize,
) -> *mut veilfit_error {
    guard(|| {
        let (texts, lens) = (slice!(texts, count), if lens.is_null() { None } else { Some(slice!(lens, count)) });
        add_all(change!(documents), count, |documents, index| {
            documents.push_text(match lens {
                Some(lens) => counted_text(texts[index], lens[index], "texts[i]")?,
                None => super::guard::text(texts[index], "texts[i]")?,
            })
        })
    })
}

/// Adds `count` documents that the host has counted: all of them, or none if one is refused.
///
/// `buckets` and `counts` are parallel arrays of `entries` elements. The first `lens[0]` entries are the first
/// document's, the next `lens[1]` the second's, and so on. A bucket may repeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_add_counts(
    documents: *mut veilfit_documents,
    buckets: *const u32,
    counts: *const u32,
    entries: usize,
    lens: *const usize,
    count: usize,
) -> *mut veilfit_error {
    guard(|| {
        let (mut pairs, lens) = (slice!(buckets, entries).iter().zip(slice!(counts, entries)), slice!(lens, count));
        let total = lens.iter().copied().fold(0, usize::saturating_add);
        ensure!(total == entries, InvalidArgument, "`lens` adds up to {total}, but there are {entries} entries");
        add_all(change!(documents), count, |documents, index| {
            let own = pairs.by_ref().take(lens[index]).map(|(&bucket, &count)| [bucket, count]);
            documents.push_counts(&Zeroizing::new(own.collect::<Vec<_>>()))
        })
    })
}

fn add_all(
    documents: &mut Documents,
    count: usize,
    mut add: impl FnMut(&mut Documents, usize) -> Result<()>,
) -> Result<()> {
    let before = documents.len();
    let added = (0..count).try_for_each(|index| add(documents, index).map_err(|cause| cause.at(index)));
    added.inspect_err(|_| documents.truncate(before))
}

/// Drops the documents after the first `len`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_truncate(
    documents: *mut veilfit_documents,
    len: usize,
) -> *mut veilfit_error {
    guard(|| {
        change!(documents).truncate(len);
        Ok(())
    })
}

/// The number of documents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_len(
    documents: *const veilfit_documents,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(documents).len()))
}

/// The tokens counted in all documents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_words(
    documents: *const veilfit_documents,
    out: *mut u64,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(documents).words()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_documents_free(documents: *mut veilfit_documents) {
    free(documents)
}
