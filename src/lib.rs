//! Train and use models on encrypted data, between parties that do not trust each other.

mod arith;
mod base;
mod paillier;

pub use arith::kernel_name;
pub use base::{Error, ErrorKind, KeyId, Result, set_threads, threads};
pub use paillier::{
    Ciphertexts, Combined, DEFAULT_KEY_BITS, KeyShare, MAX_VALUES, OwnerPublicKey, OwnerSecretKey, Partial, Plaintexts,
    PublicKey, Range, SecretKey,
};
