//! Bytes and text that the library hands to the host.

use std::ptr::null;

use zeroize::Zeroizing;

use super::guard::or_else;
use super::prelude::*;

/// Bytes made by the library. They are wiped when freed.
///
/// Owned: free it with `veilfit_bytes_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_bytes;
handle!(veilfit_bytes: Zeroizing<Vec<u8>>);

/// A list of NUL-terminated UTF-8 strings made by the library. They are wiped when freed.
///
/// Owned: free it with `veilfit_strings_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_strings;
handle!(veilfit_strings: Strings);

#[derive(Default)]
pub struct Strings {
    text: Zeroizing<Vec<u8>>,
    starts: Vec<usize>,
}

impl Strings {
    /// Null past the end.
    pub fn get(&self, index: usize) -> *const c_char {
        self.starts.get(index).map_or(null(), |&start| self.text[start..].as_ptr().cast())
    }
}

impl From<Vec<String>> for Strings {
    fn from(strings: Vec<String>) -> Self {
        let strings = Zeroizing::new(strings);
        // Sized in advance, since growing would leave copies behind.
        let mut text = Zeroizing::new(Vec::with_capacity(strings.iter().map(|string| string.len() + 1).sum()));
        let mut starts = Vec::with_capacity(strings.len());
        for string in strings.iter() {
            starts.push(text.len());
            text.extend_from_slice(string.as_bytes());
            text.push(0);
        }
        Self { text, starts }
    }
}

/// The first byte, borrowed from the handle. NULL if there are no bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bytes_data(bytes: *const veilfit_bytes) -> *const u8 {
    or_else(null(), || Ok(Some(read!(bytes)).filter(|bytes| !bytes.is_empty()).map_or(null(), |bytes| bytes.as_ptr())))
}

/// The number of bytes. 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bytes_len(bytes: *const veilfit_bytes) -> usize {
    or_else(0, || Ok(read!(bytes).len()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_bytes_free(bytes: *mut veilfit_bytes) {
    free(bytes)
}

/// The number of strings. 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_strings_len(strings: *const veilfit_strings) -> usize {
    or_else(0, || Ok(read!(strings).starts.len()))
}

/// One string, borrowed from the handle. NULL past the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_strings_get(strings: *const veilfit_strings, index: usize) -> *const c_char {
    or_else(null(), || Ok(read!(strings).get(index)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_strings_free(strings: *mut veilfit_strings) {
    free(strings)
}
