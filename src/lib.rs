//! Train and use models on encrypted data, between parties that do not trust each other.

mod arith;
mod base;
mod link;
mod paillier;
mod shares;

pub use arith::kernel_name;
pub use base::{Error, ErrorKind, KeyId, Result, set_threads, threads};
pub use link::*;
pub use paillier::*;
