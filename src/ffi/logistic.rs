//! Logistic regression: uploads, the store's collection, training, the two forms of a model, and queries.

use super::guard::counted_text;
use super::keys::veilfit_public_key;
use super::lists::{names_of, offer_name};
use super::prelude::*;
use super::protocols::{veilfit_owner, veilfit_store};
use super::roster::veilfit_roster;
use super::table::{veilfit_rows, veilfit_table_schema};
use crate::{EncryptedLogisticModel, LogisticCollection, LogisticModel, LogisticOptions, UploadId};

/// The store's uploads of rows, each under its owner's key. A change that fails leaves it as it was.
///
/// Owned: free it with `veilfit_logistic_collection_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_logistic_collection;
handle!(veilfit_logistic_collection: LogisticCollection);

/// What training leaves at the store: the model under the shared key, and a copy for each recipient under its own.
///
/// Owned: free it with `veilfit_encrypted_logistic_model_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_encrypted_logistic_model;
handle!(veilfit_encrypted_logistic_model: EncryptedLogisticModel);

/// A recipient's model, in the clear. It applies to raw values.
///
/// Owned: free it with `veilfit_logistic_model_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_logistic_model;
handle!(veilfit_logistic_model: LogisticModel);

/// Encrypts labelled rows under this owner's key and signs them, for `veilfit_logistic_collection_add`.
/// `id` is 1 to 255 bytes of public text. A collection takes each owner's id once.
/// Fewer than the rule `min_rows` asks for, 10 by default, are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_logistic_upload(
    owner: *const veilfit_owner,
    id: *const c_char,
    rows: *const veilfit_rows,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(owner).logistic_upload(text!(id), read!(rows)))
}

/// An empty collection, if logistic regression can train on this schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_new(
    key: *const veilfit_public_key,
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_logistic_collection,
) -> *mut veilfit_error {
    give(out, || {
        read!(schema).check_for_logistic()?;
        Ok(LogisticCollection::new(read!(key), read!(schema)))
    })
}

/// A copy that changes independently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_clone(
    collection: *const veilfit_logistic_collection,
    out: *mut *mut veilfit_logistic_collection,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).clone()))
}

/// Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before, and the
/// roster's rules allow it. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_add(
    collection: *mut veilfit_logistic_collection,
    roster: *const veilfit_roster,
    upload: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| change!(collection).add(read!(roster), slice!(upload, len)).map(|added| offer_name(name, added)))
}

/// Drops an upload, whose id stays used. Earlier models still reflect it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_withdraw(
    collection: *mut veilfit_logistic_collection,
    owner: *const c_char,
    id: *const c_char,
) -> *mut veilfit_error {
    guard(|| change!(collection).withdraw(&UploadId { owner: text!(owner).into(), id: text!(id).into() }))
}

/// Drops the upload that an owner on `roster` names in what `veilfit_owner_withdrawal` made. Its id counts as used
/// even if the upload has not come yet. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_apply_withdrawal(
    collection: *mut veilfit_logistic_collection,
    roster: *const veilfit_roster,
    withdrawal: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| {
        let upload = change!(collection).apply_withdrawal(read!(roster), slice!(withdrawal, len))?;
        offer_name(name, upload);
        Ok(())
    })
}

/// Two strings for each upload, its owner and its id, ordered by owner and id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_uploads(
    collection: *const veilfit_logistic_collection,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(names_of(read!(collection).uploads())))
}

/// The number of rows in all uploads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_rows(
    collection: *const veilfit_logistic_collection,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(collection).rows()))
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_schema(
    collection: *const veilfit_logistic_collection,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).schema().clone()))
}

/// The saved form, with the record of used ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_save(
    collection: *const veilfit_logistic_collection,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).to_bytes()))
}

/// Loads the saved form of a collection under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_logistic_collection,
) -> *mut veilfit_error {
    give(out, || LogisticCollection::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_collection_free(collection: *mut veilfit_logistic_collection) {
    free(collection)
}

/// Trains on the uploads that the collection has now, but for those of revoked owners. It may change while the task
/// runs.
///
/// Only the `count` recipients, owners on the roster, can ever open the model; there may be none. `run` is a
/// public name of at most 255 bytes, which a recipient must know. `c` is the inverse of the regularisation's
/// strength, from 0.0001 to 10000; 1 is usual. `iterations` is an exact number of steps, at most 100, or 0 to go
/// on until training converges. The servers then learn whether that took more than the usual steps.
/// Result: `veilfit_task_take_encrypted_logistic_model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_train_logistic(
    store: *const veilfit_store,
    collection: *const veilfit_logistic_collection,
    run: *const c_char,
    recipients: *const *const c_char,
    count: usize,
    c: f64,
    iterations: usize,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    let options = LogisticOptions { c, iterations: (iterations > 0).then_some(iterations) };
    give(out, || read!(store).train_logistic(read!(collection), text!(run), texts!(recipients, count), &options))
}

/// Takes the result of `veilfit_store_train_logistic`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_encrypted_logistic_model(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_encrypted_logistic_model,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<EncryptedLogisticModel>())
}

/// The message for a recipient that the run named, which `veilfit_owner_logistic_model` opens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_encrypted_logistic_model_delivery(
    model: *const veilfit_encrypted_logistic_model,
    recipient: *const c_char,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(model).delivery(text!(recipient))?.to_vec()))
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_encrypted_logistic_model_schema(
    model: *const veilfit_encrypted_logistic_model,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(model).schema().clone()))
}

/// The saved form, still encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_encrypted_logistic_model_save(
    model: *const veilfit_encrypted_logistic_model,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(model).to_bytes())
}

/// Loads the saved form of a model under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_encrypted_logistic_model_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_encrypted_logistic_model,
) -> *mut veilfit_error {
    give(out, || EncryptedLogisticModel::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_encrypted_logistic_model_free(model: *mut veilfit_encrypted_logistic_model) {
    free(model)
}

/// The model in a delivery, if the store signed it for this owner, schema and run. It fails with
/// `VEILFIT_ERROR_NOT_CONVERGED` if training stopped short of the optimum, and with `VEILFIT_ERROR_RANGE` if a
/// column varies too little in the training rows for its range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_logistic_model(
    owner: *const veilfit_owner,
    schema: *const veilfit_table_schema,
    run: *const c_char,
    delivery: *const u8,
    len: usize,
    out: *mut *mut veilfit_logistic_model,
) -> *mut veilfit_error {
    give(out, || read!(owner).logistic_model(read!(schema), text!(run), slice!(delivery, len)))
}

/// Writes the likeliest label of each of the `count` rows, as a place in `veilfit_table_schema_labels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_predict(
    model: *const veilfit_logistic_model,
    rows: *const veilfit_rows,
    out: *mut usize,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(model).predict(read!(rows)))
}

/// Writes, for each row in turn, the probability of each label. `count` is rows times labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_probabilities(
    model: *const veilfit_logistic_model,
    rows: *const veilfit_rows,
    out: *mut f64,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(model).probabilities(read!(rows)))
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_schema(
    model: *const veilfit_logistic_model,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(model).schema().clone()))
}

/// The number of rows that it was trained on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_rows(
    model: *const veilfit_logistic_model,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(model).rows()))
}

/// The Euclidean norm of the objective's gradient at this model, over the standardised weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_gradient_norm(
    model: *const veilfit_logistic_model,
    out: *mut f64,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(model).gradient_norm()))
}

/// The JSON form, as one string. It is not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_to_json(
    model: *const veilfit_logistic_model,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(model).to_json()]))
}

/// Reads the JSON form, which is `len` bytes long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_from_json(
    json: *const c_char,
    len: usize,
    out: *mut *mut veilfit_logistic_model,
) -> *mut veilfit_error {
    give(out, || LogisticModel::from_json(counted_text(json, len, "json")?))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_logistic_model_free(model: *mut veilfit_logistic_model) {
    free(model)
}

/// Seals and signs 1 to 65,536 rows, for `veilfit_store_classify_logistic`. Any labels are left out. The servers
/// learn who asks, and how many rows there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_logistic_query(
    owner: *const veilfit_owner,
    rows: *const veilfit_rows,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(owner).logistic_query(read!(rows)))
}

/// Answers a query by an owner on the roster, for `veilfit_owner_logistic_labels`.
/// Result: `veilfit_task_take_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_classify_logistic(
    store: *const veilfit_store,
    model: *const veilfit_encrypted_logistic_model,
    query: *const u8,
    len: usize,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).classify_logistic(read!(model), slice!(query, len)))
}

/// Writes the label of each of the query's `count` rows, as a place in `veilfit_table_schema_labels`. It fails
/// with `VEILFIT_ERROR_NOT_CONVERGED` if the model's training stopped short of the optimum, and with
/// `VEILFIT_ERROR_RANGE` if a column varies too little in the training rows for its range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_logistic_labels(
    owner: *const veilfit_owner,
    query: *const u8,
    query_len: usize,
    answer: *const u8,
    answer_len: usize,
    out: *mut usize,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(owner).logistic_labels(slice!(query, query_len), slice!(answer, answer_len)))
}

/// As `veilfit_owner_logistic_labels`, by name. Any schema but the query's is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_logistic_label_names(
    owner: *const veilfit_owner,
    schema: *const veilfit_table_schema,
    query: *const u8,
    query_len: usize,
    answer: *const u8,
    answer_len: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || read!(owner).logistic_label_names(read!(schema), slice!(query, query_len), slice!(answer, answer_len)))
}
