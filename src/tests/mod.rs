//! No party alone can read another's data. These tests cross all layers, and use the crate's internals to play
//! parties that its public calls cannot.

mod claims;
mod consortium;
mod deviating;
mod journal;
mod rules;
mod splicing;

use crate::{Error, ErrorKind, Result};

/// Asserts that `result` is a refusal whose message has all these parts.
#[track_caller]
fn refused<T>(result: Result<T>, parts: &[&str]) -> Error {
    let error = result.err().expect("it was allowed");
    assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
    error
}
