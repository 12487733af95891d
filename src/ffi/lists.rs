//! Lists as the host sees them: uploads as pairs of strings, and elements by index.

use super::buffers::veilfit_strings;
use super::guard::offer;
use super::handle;
use crate::UploadId;
use crate::base::{Result, error};

/// Gives the owner and the id, unless `name` is null.
pub(super) unsafe fn offer_name(name: *mut *mut veilfit_strings, UploadId { owner, id }: UploadId) {
    offer(name, || handle::new(vec![owner, id]));
}

/// The owner and the id of each upload in turn.
pub(super) fn names_of<'u>(uploads: impl Iterator<Item = &'u UploadId>) -> Vec<String> {
    uploads.cloned().flat_map(|UploadId { owner, id }| [owner, id]).collect()
}

/// What was found at `index` of a list.
pub(super) fn listed<T>(found: Option<T>, index: usize) -> Result<T> {
    found.ok_or_else(|| error!(InvalidArgument, "the index {index} is past the end"))
}
