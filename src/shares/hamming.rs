//! The Hamming distances between all pairs of shared columns, by one matrix product.
//!
//! With integer shares x = s + l at the store and the lead, |xᵢ ⊕ xⱼ| = Σ (xᵢ − xⱼ)². Each side squares its own
//! differences, and the rest follows from the inner products sᵢ·lⱼ. Those cost traffic for each column, where
//! [`Party::weights`] would cost it for each pair.

use super::bfv::{Evaluator, Holder, Shape};
use super::ot::WORDS_PER_ROUND;
use super::{Bits, Columns, Party, Secret, Shared, secret};
use crate::base::Result;
use crate::paillier::Range;

/// The ring for one tile of rows, and the most words of a column whose distances fit it.
const WIDTH: usize = 16;
const TILE_WORDS: usize = 256;
/// The most words in a tile of all columns. The store keeps 4 KiB of ciphertext for each.
const MATRIX_WORDS: usize = 1 << 15;
/// Columns that the store multiplies in one step.
const STEP: usize = 32;

impl Party {
    /// The distances of the pairs (0, 1), (0, 2), …, (1, 2), … of 2 to 8192 columns. Progress is reported as `step`.
    pub async fn hamming_distances(&mut self, columns: &Columns, step: &'static str) -> Result<Shared> {
        let (count, stride) = (columns.count(), columns.stride());
        let pairs = || (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j)));
        let tiles = stride.div_ceil(TILE_WORDS.min(MATRIX_WORDS / count.next_power_of_two()));
        let mut total = self.constant(0, pairs().count())?;
        for tile in 0..tiles {
            let words = stride * tile / tiles..stride * (tile + 1) / tiles;
            let rows = 64 * words.len();
            let mine = self.tile_to_integers(columns, words).await?;
            let crossed = self.inner_products(&mine, count).await?;

            let (column, cross) = (|i: usize| &mine[i * rows..][..rows], |i: usize, j: usize| crossed[i * count + j]);
            let distance = |(i, j)| {
                let differences = column(i).iter().zip(column(j)).map(|(a, b)| a.wrapping_sub(*b));
                let squares = differences.fold(0u16, |sum, step| sum.wrapping_add(step.wrapping_mul(step)));
                let crossed = cross(i, i).wrapping_add(cross(j, j)).wrapping_sub(cross(i, j)).wrapping_sub(cross(j, i));
                u128::from(squares.wrapping_add(crossed << 1))
            };
            let distances = Shared::new(secret(pairs().map(distance)), WIDTH, Range::integers(0, rows as i128)?)?;
            total = total.add(&self.widen(&distances, Shared::width_for(&columns.count_range()?)).await?)?;
            self.net.progress(step, total.len() * (tile + 1) / tiles, total.len()).await;
        }
        Ok(total)
    }

    /// Integer shares of the bits in these words of each column.
    async fn tile_to_integers(&mut self, columns: &Columns, words: std::ops::Range<usize>) -> Result<Secret<u16>> {
        let tile = secret((0..columns.count()).flat_map(|i| &columns.column(i)[words.clone()]).copied());
        let mut integers = Secret::new(Vec::with_capacity(64 * tile.len()));
        for round in tile.chunks(WORDS_PER_ROUND) {
            let mut bits = Bits::zero(64 * round.len());
            bits.words.copy_from_slice(round);
            integers.extend(self.to_integers(&[&bits], WIDTH).await?[0].shares.iter().map(|&share| share as u16));
        }
        Ok(integers)
    }

    /// Shares of the inner product of each of the store's `count` vectors with each of the lead's.
    async fn inner_products(&mut self, mine: &[u16], count: usize) -> Result<Secret<u16>> {
        let (len, mine) = (mine.len() / count, secret(mine.iter().map(|&entry| u64::from(entry))));
        let shape = Shape::new(count, len, WIDTH as u32)?;
        let mut products = Secret::new(Vec::with_capacity(count * count));
        let mut keep = |shares: &[u64]| products.extend(shares.iter().map(|&share| share as u16));
        if self.is_store() {
            let mut theirs = Evaluator::new(shape, &self.receive().await?)?;
            for _ in 0..shape.pieces() {
                theirs.add_piece(&self.receive().await?)?;
            }
            for vectors in mine.chunks(STEP * len) {
                let (replies, shares) = theirs.multiply_all(vectors, &mut self.rng);
                keep(&shares);
                self.send(replies.concat()).await?;
            }
        } else {
            let holder = Holder::new(shape, &mut self.rng);
            self.send(holder.public_key()).await?;
            for piece in 0..shape.pieces() {
                let encrypted = holder.encrypt_piece(piece, &mine, &mut self.rng);
                self.send(encrypted).await?;
            }
            for done in (0..count).step_by(STEP) {
                keep(&holder.decrypt_all(&self.receive().await?, STEP.min(count - done))?);
            }
        }
        Ok(products)
    }
}
