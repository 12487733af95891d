//! The k nearest neighbours, between a client and a model owner.

use super::prelude::*;
use super::roster::{veilfit_identity, veilfit_public_identity};
use super::table::{veilfit_rows, veilfit_table_schema};
use crate::{KnnClient, KnnModel};

/// A model owner's training set, prepared for any number of clients. The tasks that serve them share it.
///
/// Owned: free it with `veilfit_knn_model_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_knn_model;
handle!(veilfit_knn_model: KnnModel);

/// A client's end of its link to one model owner. It runs one task at a time.
///
/// Owned: free it with `veilfit_knn_client_free`.
/// Threads: any number may use it at once.
pub struct veilfit_knn_client;
handle!(veilfit_knn_client: KnnClient);

/// Encrypts labelled rows, of which the `k` nearest to a query will vote. It refuses a `k` above 1024 or the
/// number of rows, an empty cell in a numeric column, and a schema whose distances are too wide to be exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_new(
    rows: *const veilfit_rows,
    k: usize,
    out: *mut *mut veilfit_knn_model,
) -> *mut veilfit_error {
    give(out, || KnnModel::new(read!(rows), k))
}

/// The schema, which clients need too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_schema(
    model: *const veilfit_knn_model,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(model).schema().clone()))
}

/// The number of training rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_rows(
    model: *const veilfit_knn_model,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(model).rows()))
}

/// The number of neighbours that vote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_k(model: *const veilfit_knn_model, out: *mut usize) -> *mut veilfit_error {
    answer(out, || Ok(read!(model).k()))
}

/// The task that answers `client`, and nobody else. Calling this is how the owner lets a client in, and freeing
/// the task shuts it out. The task's peer is named "client".
///
/// Each group of queries begins with a `VEILFIT_EVENT_JOB`. One that fails shows as a fault, and the task goes on.
/// It ends only after `veilfit_task_peer_gone`, with `VEILFIT_ERROR_PEER_GONE`. Any number of these may run at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_serve(
    model: *const veilfit_knn_model,
    owner: *const veilfit_identity,
    client: *const veilfit_public_identity,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(model).serve(read!(owner), read!(client)))
}

/// The saved form, encrypted so that only `owner` can load it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_save(
    model: *const veilfit_knn_model,
    owner: *const veilfit_identity,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(model).to_bytes(read!(owner)))
}

/// Loads the saved form of a model that `owner` saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_load(
    owner: *const veilfit_identity,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_knn_model,
) -> *mut veilfit_error {
    give(out, || KnnModel::from_bytes(read!(owner), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_model_free(model: *mut veilfit_knn_model) {
    free(model)
}

/// A client that talks to `owner` and nobody else, and only if that has a model with this schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_client_new(
    identity: *const veilfit_identity,
    owner: *const veilfit_public_identity,
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_knn_client,
) -> *mut veilfit_error {
    give(out, || KnnClient::new(read!(identity), read!(owner), read!(schema)))
}

/// Asks for each row's label. The task's peer is named "model owner", and learns how many rows there are.
///
/// The first task on a link fetches the encrypted training set. Progress events name the steps "training set",
/// "distances", "nearest", "vote" and "labels"; the last counts the rows answered.
/// Result: `veilfit_task_take_knn_labels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_client_classify(
    client: *const veilfit_knn_client,
    queries: *const veilfit_rows,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(client).classify(read!(queries)))
}

/// Takes the label of each of the `count` rows, as a place in `veilfit_table_schema_labels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_knn_labels(
    task: *mut veilfit_task,
    out: *mut usize,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || change!(task).take_items::<usize>(count))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_knn_client_free(client: *mut veilfit_knn_client) {
    free(client)
}
