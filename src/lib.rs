//! Train and use models on encrypted data, between parties that do not trust each other.

mod base;

pub use base::{Error, ErrorKind, KeyId, Result, set_threads, threads};
