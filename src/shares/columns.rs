//! Long columns of shared bits, and how many bits each has set.

use super::ot::WORDS_PER_ROUND;
use super::{Bits, Party, Secret, Shared, secret};
use crate::base::Result;
use crate::base::codec::decode;
use crate::paillier::Range;

/// One side's share, by exclusive or, of a matrix of bits. The spare bits of a column's last word share 0.
pub(crate) struct Columns {
    /// Column by column.
    pub(super) words: Secret<u64>,
    rows: usize,
}

impl Columns {
    /// Needs a row.
    pub fn zero(count: usize, rows: usize) -> Self {
        Self { words: Secret::new(vec![0; count * rows.div_ceil(64)]), rows }
    }

    pub fn count(&self) -> usize {
        self.words.len() / self.stride()
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The words in a column.
    pub(super) fn stride(&self) -> usize {
        self.rows.div_ceil(64)
    }

    pub(super) fn column(&self, column: usize) -> &[u64] {
        &self.words[column * self.stride()..][..self.stride()]
    }

    /// Copies the bits at `places` into a column that is still zero from the row `first` on.
    pub fn fill(&mut self, column: usize, first: usize, bits: &Bits, places: impl Iterator<Item = usize>) {
        let start = column * self.stride();
        for (row, place) in (first..).zip(places) {
            self.words[start + row / 64] |= (bits.get(place) as u64) << (row % 64);
        }
    }

    /// The range of a count of rows, and of any sum of counts over whole words.
    pub(super) fn count_range(&self) -> Result<Range> {
        Range::integers(0, 64 * self.stride() as i128)
    }
}

impl Party {
    /// The number of bits set in each of the columns `which`, for one transfer and one byte a bit.
    ///
    /// For the two shares of a word, |a ⊕ b| = |a| + |b| − 2·|a ∧ b|. That fits a byte, so the products of bits
    /// are taken modulo 2⁸, and only whole words are widened.
    pub async fn weights(&mut self, columns: &Columns, which: std::ops::Range<usize>) -> Result<Shared> {
        let words = &columns.words[which.start * columns.stride()..which.end * columns.stride()];
        let mut weights = Secret::new(Vec::with_capacity(words.len()));
        for round in words.chunks(2 * WORDS_PER_ROUND) {
            let overlaps = self.overlaps(round).await?;
            let weight = |(word, both): (&u64, &u8)| u128::from((word.count_ones() as u8).wrapping_sub(both << 1));
            weights.extend(round.iter().zip(overlaps.iter()).map(weight));
        }
        let weights = Shared::new(weights, 8, Range::integers(0, 64)?)?;
        self.widen(&weights, Shared::width_for(&columns.count_range()?)).await?.row_sums(columns.stride())
    }

    /// Shares modulo 2⁸ of the number of bits that each word has in common with the peer's, as in `gates`.
    /// Each side chooses for half of the words.
    async fn overlaps(&mut self, words: &[u64]) -> Result<Secret<u8>> {
        let (front, back) = words.split_at(words.len() / 2);
        let (chosen, offered) = if self.is_store() { (front, back) } else { (back, front) };
        let pads = self.transfer(chosen, offered.len()).await?;
        let [zeros, ones] = pads.offered.each_ref().map(|pads| pads.as_chunks::<64>().0);
        let bit = |word: u64, place: usize| (word >> place) as u8 & 1;
        let sum = |pads: &[u128; 64]| pads.iter().fold(0u8, |sum, &pad| sum.wrapping_add(pad as u8));

        let correct = |((&word, zeros), ones): ((&u64, &[u128; 64]), &[u128; 64])| -> [u8; 64] {
            std::array::from_fn(|i| (zeros[i] as u8).wrapping_sub(ones[i] as u8).wrapping_add(bit(word, i)))
        };
        let corrections: Vec<_> = offered.iter().zip(zeros).zip(ones).map(correct).collect();
        let corrections = self.exchange(corrections.into_flattened()).await?;
        let corrections = decode(&corrections, |reader| reader.items(chosen.len(), 64))?.chunks(64);

        let as_chooser = chosen.iter().zip(pads.chosen.as_chunks().0).zip(corrections).map(|((&word, pads), fixes)| {
            fixes.iter().enumerate().fold(sum(pads), |sum, (i, fix)| sum.wrapping_add(fix * bit(word, i)))
        });
        let as_sender = zeros.iter().map(|zeros| sum(zeros).wrapping_neg());
        Ok(if self.is_store() { secret(as_chooser.chain(as_sender)) } else { secret(as_sender.chain(as_chooser)) })
    }
}
