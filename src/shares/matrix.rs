//! A shared matrix times shared vectors: (M₀ + M₁)(x₀ + x₁).
//!
//! Each side computes Mᵢxᵢ alone. For the cross terms, each holds the other's matrix share under BFV.

use super::bfv::{Evaluator, Holder, Shape};
use super::product::dot;
use super::{Party, Secret, Shared, secret};
use crate::base::Result;
use crate::paillier::Range;

/// One side's share of a matrix, ready for any number of products.
pub(crate) struct SharedMatrix {
    /// Row by row.
    share: Secret<u64>,
    columns: usize,
    width: usize,
    range: Range,
    mine: Holder,
    theirs: Evaluator,
}

impl Party {
    /// Reads `entries` as rows of `columns`, for products in a ring of `width` ≤ 60 bits.
    pub async fn prepare_matrix(&mut self, entries: &Shared, columns: usize, width: usize) -> Result<SharedMatrix> {
        let shape = Shape::new(entries.len() / columns, columns, width as u32)?;
        let share = secret(self.widen(entries, width).await?.shares.iter().map(|&entry| entry as u64));
        let mine = Holder::new(shape, &mut self.rng);
        let mut theirs = Evaluator::new(shape, &self.exchange(mine.public_key()).await?)?;
        for piece in 0..shape.pieces() {
            let encrypted = mine.encrypt_piece(piece, &share, &mut self.rng);
            theirs.add_piece(&self.exchange(encrypted).await?)?;
        }
        Ok(SharedMatrix { share, columns, width, range: entries.range().clone(), mine, theirs })
    }

    /// The matrix times each of these vectors, given as shares modulo 2^width. A vector's entries are
    /// whole, not negative, and sum to at most `weight`.
    pub async fn multiply_matrix(&mut self, matrix: &SharedMatrix, vectors: &[u64], weight: u64) -> Result<Shared> {
        let (replies, mine) = matrix.theirs.multiply_all(vectors, &mut self.rng);
        let crossed = matrix.mine.decrypt_all(&self.exchange(replies.concat()).await?, replies.len())?;
        let rows = || matrix.share.chunks(matrix.columns);
        let own = vectors.chunks(matrix.columns).flat_map(|vector| rows().map(|row| dot(row, vector)));
        let terms = own.zip(mine.iter().zip(crossed.iter()));
        let products =
            secret(terms.map(|(own, (mine, crossed))| own.wrapping_add(*mine).wrapping_add(*crossed).into()));
        Shared::new(products, matrix.width, matrix.range.times(&Range::integers(0, weight.into())?)?)
    }
}
