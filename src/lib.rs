//! Train and use models on encrypted data, between parties that do not trust each other.

mod arith;
mod base;

pub use arith::kernel_name;
pub use base::{Error, ErrorKind, KeyId, Result, set_threads, threads};
