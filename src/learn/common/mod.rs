//! What the learners share: uploads, and sealed queries.
//!
//! `upload` is what an owner signs and leaves with the store. `ledger` decides which the store takes, `collection`
//! keeps those that have rows, and `joining` lays them end to end to be opened. `query` takes a query through a model.

mod collection;
mod joining;
mod ledger;
mod query;
mod upload;

pub use collection::Collection;
pub(crate) use collection::{Layout, RowSchema, Snapshot};
pub(super) use joining::{end_to_end, row_starts};
pub(super) use ledger::Ledger;
pub(super) use query::{Classifier, Query};
pub(super) use upload::{Upload, UploadSchema};
