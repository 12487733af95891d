//! Errors as owned objects.

use std::ptr::null;

use super::buffers::Strings;
use super::guard::or_else;
use super::prelude::*;
use crate::{Error, ErrorKind};

/// What went wrong, for a program to act on. The numbers never change.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum veilfit_code {
    /// No error: the code of NULL.
    VEILFIT_OK = 0,
    /// An argument is null, of another type, malformed, past a limit, or at odds with another.
    VEILFIT_ERROR_INVALID_ARGUMENT = 1,
    /// A value is outside its declared range, or a result's range would not fit.
    VEILFIT_ERROR_RANGE = 2,
    /// Two objects belong to different keys.
    VEILFIT_ERROR_KEY_MISMATCH = 3,
    /// Bytes are truncated, damaged, of another kind or from a newer release.
    VEILFIT_ERROR_FORMAT = 4,
    /// Partial decryptions are too few, repeated, foreign or wrong.
    VEILFIT_ERROR_QUORUM = 5,
    /// A message was forged, altered, repeated, reordered or meant for another link.
    VEILFIT_ERROR_LINK = 6,
    /// A party that the job cannot do without is gone.
    VEILFIT_ERROR_PEER_GONE = 7,
    /// The roster, a rule, a signature or another party's host does not allow this.
    VEILFIT_ERROR_REFUSED = 8,
    /// The object is in use by a running task or another thread.
    VEILFIT_ERROR_BUSY = 9,
    /// The system's random generator failed.
    VEILFIT_ERROR_RANDOM = 10,
    /// A fault in this library.
    VEILFIT_ERROR_INTERNAL = 11,
    /// Training stopped short of the optimum, so there is no model.
    VEILFIT_ERROR_NOT_CONVERGED = 12,
}

/// A failure: its code, a sentence for people, and whom or what it concerns. It holds no secret value.
///
/// Owned: free it with `veilfit_error_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_error;
handle!(veilfit_error: Failure);

pub struct Failure {
    code: veilfit_code,
    /// The message, then the party if there is one.
    texts: Strings,
    index: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use veilfit_code::*;
        let code = match error.kind() {
            ErrorKind::InvalidArgument => VEILFIT_ERROR_INVALID_ARGUMENT,
            ErrorKind::Range => VEILFIT_ERROR_RANGE,
            ErrorKind::KeyMismatch => VEILFIT_ERROR_KEY_MISMATCH,
            ErrorKind::Format => VEILFIT_ERROR_FORMAT,
            ErrorKind::Quorum => VEILFIT_ERROR_QUORUM,
            ErrorKind::Link => VEILFIT_ERROR_LINK,
            ErrorKind::PeerGone => VEILFIT_ERROR_PEER_GONE,
            ErrorKind::Refused => VEILFIT_ERROR_REFUSED,
            ErrorKind::Busy => VEILFIT_ERROR_BUSY,
            ErrorKind::Random => VEILFIT_ERROR_RANDOM,
            ErrorKind::Internal => VEILFIT_ERROR_INTERNAL,
            ErrorKind::NotConverged => VEILFIT_ERROR_NOT_CONVERGED,
        };
        let texts: Vec<_> = [error.to_string()].into_iter().chain(error.party().map(str::to_owned)).collect();
        Self { code, texts: texts.into(), index: error.index() }
    }
}

/// The error's code, or `VEILFIT_OK` for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_error_code(error: *const veilfit_error) -> veilfit_code {
    if error.is_null() {
        return veilfit_code::VEILFIT_OK;
    }
    or_else(veilfit_code::VEILFIT_ERROR_INVALID_ARGUMENT, || Ok(read!(error).code))
}

/// A sentence that names the cause, borrowed from the error. Empty for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_error_message(error: *const veilfit_error) -> *const c_char {
    or_else(c"".as_ptr(), || Ok(read!(error).texts.get(0)))
}

/// The roster name of the party at fault, borrowed from the error. NULL if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_error_party(error: *const veilfit_error) -> *const c_char {
    or_else(null(), || Ok(read!(error).texts.get(1)))
}

/// The position, from 0, of the refused element in its batch. -1 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_error_index(error: *const veilfit_error) -> i64 {
    or_else(-1, || Ok(read!(error).index.map_or(-1, |index| index as i64)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_error_free(error: *mut veilfit_error) {
    free(error)
}
