//! Products of two shared matrices: (A₀ + A₁)(B₀ + B₁)ᵀ.
//!
//! Each side computes AᵢBᵢᵀ alone. For the cross terms each encrypts its Aᵢ under BFV, and the other applies its
//! Bⱼ. Unlike a [`super::SharedMatrix`], nothing is kept but the keys.

use super::bfv::{Evaluator, Holder, Shape};
use super::fixed::RING_BITS;
use super::{Fixed, Party, Secret, secret};
use crate::base::Result;

/// The ciphertexts that a side holds at once, unless one matrix takes more.
const CIPHERTEXTS_PER_ROUND: usize = 128;
/// Replies made between two events.
const REPLIES_PER_STEP: usize = 16;

/// This side's key and the peer's. They are made on first use, and stay until [`Party::drop_product_keys`].
struct Keys {
    mine: Holder,
    theirs: Evaluator,
}

pub(super) fn dot(a: &[u64], b: &[u64]) -> u64 {
    a.iter().zip(b).fold(0, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
}

impl Party {
    /// a·bᵀ for each pair of matrices in two batches. `a` is encrypted, so it should be the smaller.
    pub async fn multiply(&mut self, a: &Fixed, b: &Fixed, batch: usize) -> Result<Fixed> {
        assert_eq!(a.columns, b.columns);
        let (rows, inner, columns) = (a.rows() / batch, a.columns, b.rows() / batch);
        let crossed = self.cross_terms(&a.shares, &b.shares, [rows, inner, columns]).await?;
        let entries = (0..batch * rows * columns).map(|index| {
            let (matrix, row, column) = (index / (rows * columns), index / columns % rows, index % columns);
            let (row_of_a, row_of_b) = (matrix * rows + row, matrix * columns + column);
            dot(&a.shares[row_of_a * inner..][..inner], &b.shares[row_of_b * inner..])
                .wrapping_add(crossed[row_of_b * rows + row])
        });
        Ok(Fixed { shares: secret(entries), columns, point: a.point + b.point })
    }

    /// yᵀ·y for each matrix in a batch.
    ///
    /// One cross term is the other's transpose, so each side encrypts only half of the rows.
    pub async fn gram(&mut self, y: &Fixed, batch: usize) -> Result<Fixed> {
        let (rows, size, y) = (y.rows() / batch, y.columns, y.transposed(batch));
        let half = rows.div_ceil(2);
        let [mut held, mut applied] = [0, half].map(|first| {
            let mut part = Secret::new(vec![0; batch * size * half]);
            for (part, whole) in part.chunks_mut(half).zip(y.shares.chunks(rows)) {
                part.iter_mut().zip(&whole[first..]).for_each(|(part, whole)| *part = *whole);
            }
            part
        });
        if !self.is_store() {
            std::mem::swap(&mut held, &mut applied);
        }
        let mut shares = self.cross_terms(&held, &applied, [size, half, size]).await?;
        for (gram, y) in shares.chunks_mut(size * size).zip(y.shares.chunks(size * rows)) {
            for (i, j) in (0..size).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                let crossed = gram[i * size + j].wrapping_add(gram[j * size + i]);
                gram[i * size + j] = crossed.wrapping_add(dot(&y[i * rows..][..rows], &y[j * rows..]));
                gram[j * size + i] = gram[i * size + j];
            }
        }
        Ok(Fixed { shares, columns: size, point: 2 * y.point })
    }

    /// For each pair of matrices, shares of (my `applied`)·(peer's `held`)ᵀ + (peer's `applied`)·(my `held`)ᵀ.
    /// One that is held has `rows` rows of `inner` entries, and one that is applied has `vectors` such rows.
    async fn cross_terms(
        &mut self,
        held: &[u64],
        applied: &[u64],
        [rows, inner, vectors]: [usize; 3],
    ) -> Result<Secret<u64>> {
        let shape = Shape::cheapest(rows, inner, vectors, RING_BITS as u32)?;
        let keys = self.product_keys().await?;
        let (holder, group) = (keys.mine.for_shape(shape), shape.group_entries() / inner);
        let (batch, at_once) = (held.len() / (rows * inner), (CIPHERTEXTS_PER_ROUND / shape.ciphertexts()).max(1));
        let mut shares = Secret::new(vec![0u64; batch * vectors * rows]);

        let add = |sums: &mut [u64], terms: &[u64]| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
        };
        let rounds = held.chunks(at_once * rows * inner).zip(applied.chunks(at_once * vectors * inner));
        for ((held, applied), shares) in rounds.zip(shares.chunks_mut(at_once * vectors * rows)) {
            for held in held.chunks(rows * inner) {
                for piece in 0..shape.pieces() {
                    let encrypted = holder.encrypt_piece(piece, held, &mut self.rng);
                    self.send(encrypted).await?;
                }
            }
            for (applied, shares) in applied.chunks(vectors * inner).zip(shares.chunks_mut(vectors * rows)) {
                let (mut evaluator, step) = (keys.theirs.for_shape(shape), REPLIES_PER_STEP * group);
                for _ in 0..shape.pieces() {
                    evaluator.add_piece(&self.receive().await?)?;
                }
                for (applied, shares) in applied.chunks(step * inner).zip(shares.chunks_mut(step * rows)) {
                    let (replies, terms) = evaluator.multiply_all(applied, &mut self.rng);
                    add(shares, &terms);
                    for reply in replies {
                        self.send(reply).await?;
                    }
                }
            }
            for shares in shares.chunks_mut(vectors * rows) {
                for shares in shares.chunks_mut(group * rows) {
                    add(shares, &holder.decrypt(&self.receive().await?)?);
                }
            }
        }
        self.keep(keys);
        Ok(shares)
    }

    /// Ends a job's products. Flooding hides a bounded number of replies under one key, and a link can last for ever.
    pub fn drop_product_keys(&self) {
        drop(self.take::<Keys>());
    }

    async fn product_keys(&mut self) -> Result<Box<Keys>> {
        if let Some(keys) = self.take() {
            return Ok(keys);
        }
        let any = Shape::new(1, 1, RING_BITS as u32)?;
        let mine = Holder::new(any, &mut self.rng);
        let theirs = Evaluator::new(any, &self.exchange(mine.public_key()).await?)?;
        Ok(Box::new(Keys { mine, theirs }))
    }
}
