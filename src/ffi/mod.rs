//! The C ABI and nothing else. include/veilfit.h is made from this folder by `make header`.
//!
//! The conventions at the top of that header are the safety contract of every function here, so none
//! repeats it. Only `guard` and `handle` touch a pointer. A new system is one more file like `text_bayes`:
//! a marker type and a `handle!` for each object, and a `veilfit_task_take_*` for each new kind of result.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, non_camel_case_types)]

#[macro_use]
mod guard;
#[macro_use]
mod handle;

// The header lists functions in the order of these modules; the blank lines keep rustfmt from sorting them.
mod buffers;
mod error;
mod library;
mod lists;

mod keys;
mod owner_keys;
mod plaintexts;

mod ciphertexts;
mod roster;
mod task;

mod local_network;
mod phe;
mod protocols;

mod journal;
mod text_features;

mod text_bayes;

mod secure_sum;
mod table;

mod federated_bayes;
mod knn;

mod baskets;
mod itemsets;

mod logistic;

/// What a file of exports needs.
mod prelude {
    pub(super) use std::ffi::c_char;

    pub(super) use super::buffers::{veilfit_bytes, veilfit_strings};
    pub(super) use super::error::veilfit_error;
    pub(super) use super::guard::{answer, fill, give, guard};
    pub(super) use super::handle::free;
    pub(super) use super::task::veilfit_task;
}
