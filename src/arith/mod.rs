//! Arithmetic modulo N and N² on batches of values. docs/arithmetic.md has the derivations.
//!
//! Time and memory access depend on sizes alone, except in [`primes`] and where a name ends in `_public` or
//! `_vartime`.

mod comb;
mod jacobi;
mod kernel;
mod moduli;
mod montgomery;
mod nat;
mod power;
pub(crate) mod primes;
mod ring;
mod subsets;
#[cfg(test)]
mod tests;

pub(crate) use comb::Comb;
pub(crate) use jacobi::jacobi_public;
pub use kernel::kernel_name;
pub(crate) use moduli::{Power, powers_modulo_squares};
pub(crate) use nat::{Choice, Nat, first_failure_public};
pub(crate) use ring::{Residues, Ring};
