//! Uploads: what owners sign and leave with the store.
//!
//! `ledger` decides which uploads the store takes, for every learner. `collection` keeps those that stay
//! apart, each under its owner's own key.

mod collection;
mod ledger;

pub use collection::Collection;
pub(super) use collection::{Layout, RowSchema};
pub(super) use ledger::Ledger;
pub use ledger::UploadId;
