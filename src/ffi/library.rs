//! The version, the kernel, threads and limits.

use std::ffi::CString;
use std::sync::LazyLock;

use super::guard::or_else;
use super::prelude::*;

/// The key size to use unless there is a reason for another.
pub const VEILFIT_DEFAULT_KEY_BITS: usize = 3072;
/// The most values that one vector may hold.
pub const VEILFIT_MAX_VALUES: usize = 16777216;

// cbindgen needs literals.
const _: () = assert!(VEILFIT_DEFAULT_KEY_BITS == crate::DEFAULT_KEY_BITS && VEILFIT_MAX_VALUES == crate::MAX_VALUES);

/// The version of the library that is loaded, as a static string. `VEILFIT_VERSION` is the header's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The arithmetic kernel in use, as a static string: "ifma" or "portable".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_kernel_name() -> *const c_char {
    static NAME: LazyLock<CString> = LazyLock::new(|| CString::new(crate::kernel_name()).unwrap_or_default());
    or_else(c"".as_ptr(), || Ok(NAME.as_ptr()))
}

/// Sets, for the whole process, how many threads one batch may use, the caller's included.
/// 0, the default, means one per core. No thread outlives the call that starts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_set_threads(count: usize) {
    crate::set_threads(count)
}

/// How many threads one batch may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_threads() -> usize {
    or_else(1, || Ok(crate::threads()))
}
