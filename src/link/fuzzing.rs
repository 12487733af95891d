//! A way behind the sealed channel for fuzz/targets/messages.rs. Only `cargo fuzz` builds it.

use std::cell::RefCell;

/// A record that is about to be sealed.
pub struct Unsealed {
    /// Its type.
    pub code: u8,
    /// The length that it claims.
    pub len: usize,
    /// Its bytes.
    pub bytes: Vec<u8>,
}

thread_local! {
    /// May change each record that this thread is about to seal.
    pub static BEFORE_SEALING: RefCell<Box<dyn FnMut(&mut Unsealed)>> = RefCell::new(Box::new(|_| ()));
}

pub(super) fn tampered(code: u8, len: usize, bytes: &[u8]) -> Unsealed {
    let mut record = Unsealed { code, len, bytes: bytes.to_vec() };
    BEFORE_SEALING.with_borrow_mut(|tamper| tamper(&mut record));
    record
}
