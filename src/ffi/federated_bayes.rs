//! Naive Bayes across organisations: tallies, training and the model.

use super::guard::counted_text;
use super::prelude::*;
use super::secure_sum::{veilfit_aggregator, veilfit_organisation};
use super::table::{veilfit_rows, veilfit_table_schema};
use crate::{BayesModel, BayesTally};

/// The sums that naive Bayes needs of one organisation's rows. It does not grow with them, and is wiped when freed.
///
/// Owned: free it with `veilfit_bayes_tally_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_bayes_tally;
handle!(veilfit_bayes_tally: BayesTally);

/// A naive Bayes classifier in the clear. It predicts without any other party.
///
/// Owned: free it with `veilfit_bayes_model_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_bayes_model;
handle!(veilfit_bayes_model: BayesModel);

/// No rows yet. For each label, a tally has one sum, three for each numeric column and one for each category; a
/// schema that needs more than 4,194,304 is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_tally_new(
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_bayes_tally,
) -> *mut veilfit_error {
    give(out, || BayesTally::new(read!(schema)))
}

/// Counts a batch of labelled rows, which the caller may then clear. Empty cells are skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_tally_add(
    tally: *mut veilfit_bayes_tally,
    rows: *const veilfit_rows,
) -> *mut veilfit_error {
    guard(|| change!(tally).add(read!(rows)))
}

/// The number of rows counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_tally_rows(
    tally: *const veilfit_bayes_tally,
    out: *mut u64,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(tally).rows()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_tally_free(tally: *mut veilfit_bayes_tally) {
    free(tally)
}

/// Trains with the other organisations on the rows tallied so far, which may be none. The run starts only if all
/// parties have the tally's schema. The task's only peer is the server.
/// Result: `veilfit_task_take_bayes_model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_organisation_train_bayes(
    organisation: *const veilfit_organisation,
    tally: *const veilfit_bayes_tally,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(organisation).train_bayes(read!(tally)))
}

/// Serves one `veilfit_organisation_train_bayes` under this schema, and gives the model too.
/// Result: `veilfit_task_take_bayes_model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_aggregator_train_bayes(
    aggregator: *const veilfit_aggregator,
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(aggregator).train_bayes(read!(schema)))
}

/// Takes the result of federated training.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_bayes_model(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_bayes_model,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<BayesModel>())
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_model_schema(
    model: *const veilfit_bayes_model,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(model).schema().clone()))
}

/// Writes the likeliest label of each of the `count` rows, as a place in `veilfit_table_schema_labels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_model_predict(
    model: *const veilfit_bayes_model,
    rows: *const veilfit_rows,
    out: *mut usize,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(model).predict(read!(rows)))
}

/// Writes, for each row in turn, the probability of each of the schema's labels. `count` is rows times labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_model_probabilities(
    model: *const veilfit_bayes_model,
    rows: *const veilfit_rows,
    out: *mut f64,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || read!(model).probabilities(read!(rows)))
}

/// One string: the JSON form. Loading it gives the very same model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_model_to_json(
    model: *const veilfit_bayes_model,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(model).to_json()]))
}

/// Loads `len` bytes of the JSON form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_model_from_json(
    json: *const c_char,
    len: usize,
    out: *mut *mut veilfit_bayes_model,
) -> *mut veilfit_error {
    give(out, || BayesModel::from_json(counted_text(json, len, "json")?))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bayes_model_free(model: *mut veilfit_bayes_model) {
    free(model)
}
