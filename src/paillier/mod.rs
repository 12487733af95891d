//! Threshold Paillier encryption of vectors of numbers. docs/cryptosystem.md has the mathematics.

mod ciphertexts;
mod combine;
mod decimal;
#[cfg(test)]
pub(crate) mod fixtures;
mod operations;
mod owner_key;
mod packing;
mod phe;
mod plaintexts;
mod proof;
mod public_key;
mod range;
mod secret_key;
mod threshold;

pub use ciphertexts::Ciphertexts;
pub(crate) use ciphertexts::Shape;
pub use combine::Combined;
pub(crate) use combine::combine;
pub(crate) use decimal::Decimal;
pub use owner_key::{OwnerPublicKey, OwnerSecretKey};
pub(crate) use packing::Packing;
pub(crate) use phe::count_phe_numbers;
pub(crate) use plaintexts::expect_vector_len;
pub use plaintexts::{MAX_VALUES, Plaintexts};
pub(crate) use proof::{Proof, Prover};
pub use public_key::{DEFAULT_KEY_BITS, PublicKey};
pub use range::Range;
pub use secret_key::SecretKey;
pub(crate) use threshold::Split;
pub use threshold::{KeyShare, MAX_HOLDERS, Partial};
