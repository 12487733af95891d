//! What a handle points to: a type tag, then the value behind a lock that is never waited for.

use std::any::TypeId;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use super::guard::{expect_pointer, or_else};
use crate::base::{Error, Result, ensure, error};

/// An opaque C type. It only marks pointers, which really point to a [`Slot`].
pub trait Handle: 'static {
    type Value: Send;
    const NAME: &str;
}

/// `handle!(veilfit_roster: Roster)` ties a marker to the value that it stands for.
macro_rules! handle {
    ($marker:ident: $value:ty) => {
        impl $crate::ffi::handle::Handle for $marker {
            type Value = $value;
            const NAME: &str = stringify!($marker);
        }
    };
}

/// The value behind a handle argument, shared until the end of the statement. Returns on error.
macro_rules! read {
    ($handle:ident) => {
        &*$crate::ffi::handle::read($handle, stringify!($handle))?
    };
}

/// As `read!`, with exclusive access.
macro_rules! change {
    ($handle:ident) => {
        &mut *$crate::ffi::handle::change($handle, stringify!($handle))?
    };
}

/// The tag comes first, so that it can be read before the type is known.
#[repr(C)]
pub struct Slot<H: Handle> {
    tag: TypeId,
    value: RwLock<H::Value>,
}

impl<H: Handle> Slot<H> {
    pub fn new(value: impl Into<H::Value>) -> Self {
        Self { tag: TypeId::of::<H>(), value: RwLock::new(value.into()) }
    }

    /// A handle that the host borrows.
    pub fn lend(&self) -> *const H {
        std::ptr::from_ref(self).cast()
    }
}

/// A handle that the host owns.
pub fn new<H: Handle>(value: impl Into<H::Value>) -> *mut H {
    Box::into_raw(Box::new(Slot::<H>::new(value))).cast()
}

unsafe fn slot<'h, H: Handle>(handle: *const H, name: &str) -> Result<&'h Slot<H>> {
    let tag = handle.cast::<TypeId>();
    expect_pointer(tag, name)?;
    ensure!(*tag == TypeId::of::<H>(), InvalidArgument, "`{name}` is not a {}", H::NAME);
    Ok(&*handle.cast())
}

pub unsafe fn read<'h, H: Handle<Value: Sync>>(handle: *const H, name: &str) -> Result<RwLockReadGuard<'h, H::Value>> {
    slot(handle, name)?.value.try_read().map_err(|cause| unavailable(&cause, name))
}

pub unsafe fn change<'h, H: Handle>(handle: *mut H, name: &str) -> Result<RwLockWriteGuard<'h, H::Value>> {
    slot(handle, name)?.value.try_write().map_err(|cause| unavailable(&cause, name))
}

/// As [`read`], for each handle of an array.
pub unsafe fn read_all<'h, H: Handle<Value: Sync>>(
    handles: &[*const H],
    name: &str,
) -> Result<Vec<RwLockReadGuard<'h, H::Value>>> {
    handles.iter().enumerate().map(|(index, &handle)| read(handle, name).map_err(|cause| cause.at(index))).collect()
}

fn unavailable<G>(cause: &TryLockError<G>, name: &str) -> Error {
    match cause {
        TryLockError::WouldBlock => error!(Busy, "`{name}` is in use by another thread"),
        TryLockError::Poisoned(_) => error!(Internal, "`{name}` was left unusable by an earlier internal error"),
    }
}

/// Leaves alone null, and a handle of another type.
pub unsafe fn free<H: Handle>(handle: *mut H) {
    or_else((), || {
        slot(handle, "handle")?;
        drop(Box::from_raw(handle.cast::<Slot<H>>()));
        Ok(())
    })
}
