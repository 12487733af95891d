//! Naive Bayes on encrypted text: schema, uploads, corpus, model and queries.

use super::keys::veilfit_public_key;
use super::lists::{names_of, offer_name};
use super::prelude::*;
use super::protocols::{veilfit_owner, veilfit_store};
use super::roster::veilfit_roster;
use super::text_features::{veilfit_documents, veilfit_text_features};
use crate::{TextCorpus, TextModel, TextSchema, UploadId};

/// The public classes, features and bounds of a text classifier.
///
/// Owned: free it with `veilfit_text_schema_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_text_schema;
handle!(veilfit_text_schema: TextSchema);

/// The store's encrypted uploads, which training sums. A change that fails leaves it as it was.
///
/// Owned: free it with `veilfit_text_corpus_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_text_corpus;
handle!(veilfit_text_corpus: TextCorpus);

/// A trained text classifier, encrypted under the shared key.
///
/// Owned: free it with `veilfit_text_model_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_text_model;
handle!(veilfit_text_model: TextModel);

/// Takes 1 to 1024 class names, and sorts them bytewise: a tie goes to the first.
///
/// The store will hold at most `max_uploads` uploads at once. In one upload, a class has at most `max_count`
/// documents, and at most `max_count` tokens in any one bucket. The product of the two may be up to 2^48; a
/// smaller one makes uploads shorter and training faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_new(
    classes: *const *const c_char,
    count: usize,
    features: *const veilfit_text_features,
    max_uploads: u64,
    max_count: u64,
    out: *mut *mut veilfit_text_schema,
) -> *mut veilfit_error {
    give(out, || TextSchema::new(texts!(classes, count), read!(features), max_uploads, max_count))
}

/// The class names, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_classes(
    schema: *const veilfit_text_schema,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).classes().to_vec()))
}

/// How documents become counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_features(
    schema: *const veilfit_text_schema,
    out: *mut *mut veilfit_text_features,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).features().clone()))
}

/// The most uploads that a corpus holds at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_max_uploads(
    schema: *const veilfit_text_schema,
    out: *mut u64,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(schema).max_uploads()))
}

/// The greatest count in one upload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_max_count(
    schema: *const veilfit_text_schema,
    out: *mut u64,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(schema).max_count()))
}

/// The most documents in one query: 1,024 with the default buckets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_max_query_documents(
    schema: *const veilfit_text_schema,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(schema).max_query_documents()))
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_save(
    schema: *const veilfit_text_schema,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_text_schema,
) -> *mut veilfit_error {
    give(out, || TextSchema::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_schema_free(schema: *mut veilfit_text_schema) {
    free(schema)
}

/// Counts, encrypts and signs labelled documents, for `veilfit_text_corpus_add`. Each document has one of the
/// `count` labels, which are class names.
///
/// `id` is 1 to 255 bytes of public text. A corpus takes each owner's id once, so an upload that is sent or
/// made again under the same id is not counted twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_text_upload(
    owner: *const veilfit_owner,
    schema: *const veilfit_text_schema,
    id: *const c_char,
    documents: *const veilfit_documents,
    labels: *const *const c_char,
    count: usize,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(owner).text_upload(read!(schema), text!(id), read!(documents), texts!(labels, count)))
}

/// An empty corpus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_new(
    key: *const veilfit_public_key,
    schema: *const veilfit_text_schema,
    out: *mut *mut veilfit_text_corpus,
) -> *mut veilfit_error {
    give(out, || Ok(TextCorpus::new(read!(key), read!(schema))))
}

/// A copy that changes independently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_clone(
    corpus: *const veilfit_text_corpus,
    out: *mut *mut veilfit_text_corpus,
) -> *mut veilfit_error {
    give(out, || Ok(read!(corpus).clone()))
}

/// Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before, and the
/// roster's rules allow it. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_add(
    corpus: *mut veilfit_text_corpus,
    roster: *const veilfit_roster,
    upload: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| change!(corpus).add(read!(roster), slice!(upload, len)).map(|added| offer_name(name, added)))
}

/// Takes an upload out again, given the very bytes that were added. Its id stays used, and models trained
/// before still reflect it. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_withdraw(
    corpus: *mut veilfit_text_corpus,
    upload: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| change!(corpus).withdraw(slice!(upload, len)).map(|withdrawn| offer_name(name, withdrawn)))
}

/// As `veilfit_text_corpus_withdraw`, by owner and id. An upload that was summed in format 1 needs its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_withdraw_id(
    corpus: *mut veilfit_text_corpus,
    owner: *const c_char,
    id: *const c_char,
) -> *mut veilfit_error {
    guard(|| change!(corpus).withdraw_id(&UploadId { owner: text!(owner).into(), id: text!(id).into() }))
}

/// Drops the upload that an owner on `roster` names in what `veilfit_owner_withdrawal` made. Its id counts as used
/// even if the upload has not come yet. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_apply_withdrawal(
    corpus: *mut veilfit_text_corpus,
    roster: *const veilfit_roster,
    withdrawal: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| {
        let upload = change!(corpus).apply_withdrawal(read!(roster), slice!(withdrawal, len))?;
        offer_name(name, upload);
        Ok(())
    })
}

/// Adds the uploads of a corpus that was gathered elsewhere, with its record of used ids. An id that both have
/// used is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_merge(
    corpus: *mut veilfit_text_corpus,
    other: *const veilfit_text_corpus,
) -> *mut veilfit_error {
    guard(|| {
        // A copy, since the two may be one handle.
        let other = read!(other).clone();
        change!(corpus).merge(&other)
    })
}

/// The shared key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_key(
    corpus: *const veilfit_text_corpus,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || Ok(read!(corpus).key().clone()))
}

/// Two strings for each upload, its owner and its id, ordered by owner and id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_uploads(
    corpus: *const veilfit_text_corpus,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(names_of(read!(corpus).uploads())))
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_schema(
    corpus: *const veilfit_text_corpus,
    out: *mut *mut veilfit_text_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(corpus).schema().clone()))
}

/// The saved form, with the record of used ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_save(
    corpus: *const veilfit_text_corpus,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(corpus).to_bytes())
}

/// Loads the saved form of a corpus under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_text_corpus,
) -> *mut veilfit_error {
    give(out, || TextCorpus::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_corpus_free(corpus: *mut veilfit_text_corpus) {
    free(corpus)
}

/// Trains on the uploads that the corpus has now, but for those of revoked owners. It may change while the task runs.
/// Result: `veilfit_task_take_text_model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_train_text(
    store: *const veilfit_store,
    corpus: *const veilfit_text_corpus,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).train_text(read!(corpus)))
}

/// Takes the result of `veilfit_store_train_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_text_model(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_text_model,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<TextModel>())
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_model_schema(
    model: *const veilfit_text_model,
    out: *mut *mut veilfit_text_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(model).schema().clone()))
}

/// The saved form, still encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_model_save(
    model: *const veilfit_text_model,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(model).to_bytes())
}

/// Loads the saved form of a model under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_model_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_text_model,
) -> *mut veilfit_error {
    give(out, || TextModel::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_text_model_free(model: *mut veilfit_text_model) {
    free(model)
}

/// Seals and signs from one document to `veilfit_text_schema_max_query_documents`, for
/// `veilfit_store_classify_text`. The servers learn who asks, and how many documents there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_text_query(
    owner: *const veilfit_owner,
    schema: *const veilfit_text_schema,
    documents: *const veilfit_documents,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(owner).text_query(read!(schema), read!(documents)))
}

/// Answers a query by an owner on the roster, for `veilfit_owner_text_labels`. A link keeps the shares of the
/// last model that it trained or used; opening any other takes about as long as training.
/// Result: `veilfit_task_take_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_classify_text(
    store: *const veilfit_store,
    model: *const veilfit_text_model,
    query: *const u8,
    len: usize,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).classify_text(read!(model), slice!(query, len)))
}

/// Writes the label of each of the query's `count` documents, as a place in `veilfit_text_schema_classes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_text_labels(
    owner: *const veilfit_owner,
    query: *const u8,
    query_len: usize,
    answer: *const u8,
    answer_len: usize,
    out: *mut usize,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(owner).text_labels(slice!(query, query_len), slice!(answer, answer_len)))
}

/// As `veilfit_owner_text_labels`, by name. Any schema but the query's is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_text_label_names(
    owner: *const veilfit_owner,
    schema: *const veilfit_text_schema,
    query: *const u8,
    query_len: usize,
    answer: *const u8,
    answer_len: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || read!(owner).text_label_names(read!(schema), slice!(query, query_len), slice!(answer, answer_len)))
}
