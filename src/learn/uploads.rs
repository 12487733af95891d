//! Uploads: what owners sign and leave with the store.
//!
//! `ledger` decides which uploads the store takes, for every learner. `collection` keeps those that stay
//! apart, each under its owner's own key, and `joining` lays them end to end to be opened.

mod collection;
mod joining;
mod ledger;

pub use collection::Collection;
pub(super) use collection::{Layout, RowSchema};
pub(super) use joining::{end_to_end, padded_len, row_starts};
pub(super) use ledger::Ledger;
pub use ledger::UploadId;
