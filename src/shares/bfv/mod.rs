//! Additive shares of M·x modulo 2ʷ, where one party has the matrix M and the other the vector x.
//!
//! The [`Holder`] encrypts its matrix once, under BFV. For each vector, or each group of them, the
//! [`Evaluator`] sends one reply, which decrypts to the holder's share. `docs/matrix-product.md` derives
//! the layout and the bounds.

mod evaluator;
mod holder;
mod prime;
mod ring;
mod sample;
mod shape;
#[cfg(test)]
mod tests;
mod transform;
mod wire;

pub(crate) use evaluator::Evaluator;
pub(crate) use holder::Holder;
pub(crate) use shape::Shape;

/// Polynomials are taken modulo X^DEGREE + 1.
const DEGREE: usize = 8192;

/// Coefficients or transformed values that must not outlive their use.
type Secret = zeroize::Zeroizing<Vec<i64>>;
