//! A shared matrix times shared vectors: (M₀ + M₁)(x₀ + x₁).
//!
//! Each side computes Mᵢxᵢ alone. For the cross terms, each holds the other's matrix share under BFV.

use super::bfv::{Evaluator, Holder, Shape};
use super::{Party, Secret, Shared, secret};
use crate::base::threads::spread;
use crate::base::{Result, ensure};
use crate::paillier::Range;

/// One side's share of a matrix, ready for any number of products.
pub(crate) struct SharedMatrix {
    /// Row by row.
    share: Secret<u64>,
    columns: usize,
    width: usize,
    range: Range,
    shape: Shape,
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
        Ok(SharedMatrix { share, columns, width, range: entries.range().clone(), shape, mine, theirs })
    }

    /// The matrix times each of these vectors, given as shares modulo 2^width. A vector's entries are
    /// whole, not negative, and sum to at most `weight`.
    pub async fn multiply_matrix(&mut self, matrix: &SharedMatrix, vectors: &[u64], weight: u64) -> Result<Shared> {
        let jobs: Vec<_> = vectors.chunks(matrix.columns).map(|vector| (vector, self.rng.split())).collect();
        let evaluated = spread(jobs.into_iter(), |(vector, mut rng)| {
            let (reply, mut shares) = matrix.theirs.multiply(vector, &mut rng);
            for (share, row) in shares.iter_mut().zip(matrix.share.chunks(matrix.columns)) {
                *share =
                    row.iter().zip(vector).fold(*share, |sum, (entry, x)| sum.wrapping_add(entry.wrapping_mul(*x)));
            }
            (reply, shares)
        });
        let (replies, shares): (Vec<_>, Vec<_>) = evaluated.into_iter().unzip();
        let (replies, reply_bytes) = (self.exchange(replies.concat()).await?, matrix.shape.reply_bytes());
        ensure!(
            replies.len() == shares.len() * reply_bytes,
            Format,
            "the matrix product's replies have the wrong length"
        );

        let mut products = Secret::new(Vec::with_capacity(shares.iter().map(|shares| shares.len()).sum()));
        for (mine, crossed) in
            shares.iter().zip(spread(replies.chunks(reply_bytes), |reply| matrix.mine.decrypt(reply)))
        {
            products.extend(
                mine.iter().zip(crossed?.iter()).map(|(mine, crossed)| u128::from(mine.wrapping_add(*crossed))),
            );
        }
        Shared::new(products, matrix.width, matrix.range.times(&Range::integers(0, weight.into())?)?)
    }
}
