//! The guard round every export, and the checked reading of arguments and writing of results.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use zeroize::{Zeroize, Zeroizing};

use super::error::veilfit_error;
use super::handle::{self, Handle};
use crate::base::{Result, ensure, error};

/// An array argument as a slice. Like the two macros below, it returns on error, naming the argument.
macro_rules! slice {
    ($items:ident, $count:expr) => {
        $crate::ffi::guard::slice($items, $count, stringify!($items))?
    };
}

/// A NUL-terminated argument as a `&str`.
macro_rules! text {
    ($text:ident) => {
        $crate::ffi::guard::text($text, stringify!($text))?
    };
}

/// An array of NUL-terminated strings as a `&[&str]`.
macro_rules! texts {
    ($texts:ident, $count:expr) => {
        &$crate::ffi::guard::texts($texts, $count, stringify!($texts))?[..]
    };
}

fn catch<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    // A handle that a panic may have left half changed is poisoned, and refuses further use.
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| Err(error!(Internal, "veilfit panicked, which is a bug")))
}

/// Runs the body of an export, and turns its failure or panic into an error for the host.
pub fn guard(body: impl FnOnce() -> Result<()>) -> *mut veilfit_error {
    catch(body).map_or_else(handle::new, |()| std::ptr::null_mut())
}

/// The guard of an export that cannot return an error.
pub fn or_else<T>(otherwise: T, body: impl FnOnce() -> Result<T>) -> T {
    catch(body).unwrap_or(otherwise)
}

/// The guard of an export with one plain result. The body runs only if there is somewhere to put it.
pub unsafe fn answer<T>(out: *mut T, body: impl FnOnce() -> Result<T>) -> *mut veilfit_error {
    guard(|| {
        expect_pointer(out, "out")?;
        out.write(body()?);
        Ok(())
    })
}

/// As [`answer`], for a new handle.
pub unsafe fn give<H: Handle, V: Into<H::Value>>(
    out: *mut *mut H,
    body: impl FnOnce() -> Result<V>,
) -> *mut veilfit_error {
    answer(out, || body().map(handle::new))
}

/// As [`answer`], for an array of exactly `count` numbers. The library's copy is wiped.
pub unsafe fn fill<T: Copy + Zeroize, V: Into<Zeroizing<Vec<T>>>>(
    out: *mut T,
    count: usize,
    body: impl FnOnce() -> Result<V>,
) -> *mut veilfit_error {
    guard(|| {
        expect_array(out, count, "out")?;
        let values = body()?.into();
        let len = values.len();
        ensure!(len == count, InvalidArgument, "`out` has {count} elements, but the result has {len}");
        values.iter().enumerate().for_each(|(index, &value)| out.add(index).write(value));
        Ok(())
    })
}

/// As [`give`], for an array of `count` new handles. The body must make that many.
pub unsafe fn give_all<H: Handle>(
    out: *mut *mut H,
    count: usize,
    body: impl FnOnce() -> Result<Vec<H::Value>>,
) -> *mut veilfit_error {
    guard(|| {
        expect_array(out, count, "out")?;
        let values = body()?;
        assert_eq!(values.len(), count);
        values.into_iter().enumerate().for_each(|(index, value)| out.add(index).write(handle::new(value)));
        Ok(())
    })
}

/// Writes a result that the host may decline with null. It must follow the last step that can fail.
pub unsafe fn offer<T>(out: *mut T, value: impl FnOnce() -> T) {
    if !out.is_null() {
        out.write_unaligned(value());
    }
}

pub fn expect_pointer<T>(pointer: *const T, name: &str) -> Result<()> {
    ensure!(!pointer.is_null(), InvalidArgument, "`{name}` is null");
    ensure!(pointer.is_aligned(), InvalidArgument, "`{name}` is misaligned");
    Ok(())
}

fn expect_array<T>(items: *const T, count: usize, name: &str) -> Result<()> {
    ensure!(std::alloc::Layout::array::<T>(count).is_ok(), InvalidArgument, "`{name}` cannot have {count} elements");
    if count == 0 { Ok(()) } else { expect_pointer(items, name) }
}

pub unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    expect_array(items, count, name)?;
    Ok(if count == 0 { &[] } else { std::slice::from_raw_parts(items, count) })
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    expect_pointer(text, name)?;
    counted_text(text, CStr::from_ptr(text).count_bytes(), name)
}

pub unsafe fn counted_text<'a>(text: *const c_char, len: usize, name: &str) -> Result<&'a str> {
    str::from_utf8(slice(text.cast(), len, name)?).map_err(|_| error!(InvalidArgument, "`{name}` is not UTF-8"))
}

pub unsafe fn texts<'a>(texts: *const *const c_char, count: usize, name: &str) -> Result<Vec<&'a str>> {
    let (texts, name) = (slice(texts, count, name)?, format!("{name}[i]"));
    texts.iter().enumerate().map(|(index, &each)| text(each, &name).map_err(|cause| cause.at(index))).collect()
}

#[cfg(test)]
mod tests {
    use super::super::error::{veilfit_code, veilfit_error_code, veilfit_error_free};
    use super::*;

    struct counter;
    impl Handle for counter {
        type Value = u32;
        const NAME: &str = "counter";
    }

    unsafe fn code(error: *mut veilfit_error) -> veilfit_code {
        let code = veilfit_error_code(error);
        veilfit_error_free(error);
        code
    }

    #[test]
    fn a_handle_is_busy_while_changed_and_unusable_after_a_panic() {
        let (handle, mut out) = (handle::new::<counter>(7u32), 0);
        unsafe {
            let read = |out: &mut u32| code(answer(out, || Ok(*handle::read(handle, "handle")?)));
            let change = |act: fn()| code(guard(|| handle::change(handle, "handle").map(|_held| act())));

            let changing = handle::change(handle, "handle");
            assert_eq!([read(&mut out), change(|| ())], [veilfit_code::VEILFIT_ERROR_BUSY; 2]);
            drop(changing);
            let reading = handle::read(handle, "handle");
            assert_eq!((out, change(|| ())), (0, veilfit_code::VEILFIT_ERROR_BUSY));
            assert_eq!((read(&mut out), out), (veilfit_code::VEILFIT_OK, 7));
            drop(reading);

            assert_eq!([change(|| panic!()), read(&mut out)], [veilfit_code::VEILFIT_ERROR_INTERNAL; 2]);
            handle::free(handle);
        }
    }
}
