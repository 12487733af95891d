//! What every layer needs: errors, byte encodings, names, randomness and threads.

pub(crate) mod codec;
mod error;
pub(crate) mod names;
mod random;
pub(crate) mod saved;
pub(crate) mod threads;

pub use error::{Error, ErrorKind, Result};
pub(crate) use error::{ensure, error};
pub(crate) use random::Rng;
pub use saved::{KeyId, is_saved};
pub use threads::{set_threads, threads};

/// The margin, in bits, by which a statistical mask exceeds what it hides.
pub(crate) const MASK_MARGIN: usize = 40;

/// Gives secret-holding types a `Debug` that prints their name alone.
macro_rules! redacted {
    ($($secret:ty),+) => {$(
        impl std::fmt::Debug for $secret {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(concat!(stringify!($secret), "(redacted)"))
            }
        }
    )+};
}
pub(crate) use redacted;
