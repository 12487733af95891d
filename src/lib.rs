//! Train and use models on encrypted data, between parties that do not trust each other.
//!
//! A *dealer* makes a [`SecretKey`], splits it into [`KeyShare`]s and forgets it. [`Owner`]s encrypt their
//! data and go offline. The [`Store`] keeps the ciphertexts and computes on them with the [`Node`]s. Each
//! such computation is a [`Task`], whose messages the host carries; [`LocalNetwork`] is a host for one process.
//!
//! The modules are layers. Each uses only those before it: `base`, `arith`, `paillier`, `link`, `shares`,
//! `protocols`, `learn`, `inspect`, `ffi`.

#[cfg(not(all(target_endian = "little", target_pointer_width = "64")))]
compile_error!("veilfit needs a 64-bit little-endian target");

// For the modules that the crate's tests share with tests/promises.
#[cfg(test)]
extern crate self as veilfit;

mod arith;
mod base;
mod ffi;
mod inspect;
mod learn;
mod link;
mod paillier;
mod protocols;
mod shares;
#[cfg(test)]
mod tests;

pub use arith::kernel_name;
pub use base::{Error, ErrorKind, KeyId, Result, is_saved, set_threads, threads};
pub use inspect::Facts;
pub use learn::*;
pub use link::*;
pub use paillier::*;
pub use protocols::*;
