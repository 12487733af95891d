//! A way behind the sealed channel for fuzz/targets/messages.rs. Only `cargo fuzz` builds it.

use std::cell::RefCell;

thread_local! {
    /// May change the type and the bytes of each record that this thread is about to seal.
    pub static BEFORE_SEALING: RefCell<Box<dyn FnMut(&mut u8, &mut Vec<u8>)>> = RefCell::new(Box::new(|_, _| ()));
}

pub(super) fn tampered(mut code: u8, bytes: &[u8]) -> (u8, Vec<u8>) {
    let mut bytes = bytes.to_vec();
    BEFORE_SEALING.with_borrow_mut(|tamper| tamper(&mut code, &mut bytes));
    (code, bytes)
}
