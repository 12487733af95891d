//! Everything that follows from the public dimensions: layout, noise budget and message sizes.

use std::ops::Range;

use super::DEGREE;
use super::ring::MODULUS_BITS;
use super::sample::ERROR_BOUND;
use super::wire::packed_bytes;
use crate::base::{MASK_MARGIN, Result, ensure};

/// Keeps a tile within 2¹² blocks, whose products add up in an `i128`.
const MAX_ENTRIES: usize = 1 << 24;

/// The statistical margin holds for 2^LIFETIME_BITS replies taken together.
const LIFETIME_BITS: u32 = 20;

/// The bits that a reply keeps below the result, for the flood and for rounding errors.
pub(super) const GUARD_BITS: u32 = 14;

const CIPHERTEXTS_PER_PIECE: usize = 32;

/// The most ciphertexts that [`Shape::cheapest`] spends on a matrix that would fit in fewer.
const MAX_SPARSE_CIPHERTEXTS: usize = 128;

/// The dimensions of a matrix and the width of its entries.
///
/// Rows are cut into *tiles*, each with its own part of a reply. A tile's columns are dealt in turn
/// to its *blocks*, each of which is one ciphertext. A reply answers a *group* of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) width: u32,
    /// The most rows in a tile, a power of two.
    pub(super) stride: usize,
    /// The vectors in a group, a power of two.
    pub(super) group: usize,
}

impl Shape {
    /// The shape of a matrix with entries modulo 2^`width`, for one vector at a time.
    pub fn new(rows: usize, columns: usize, width: u32) -> Result<Self> {
        ensure!((2..=60).contains(&width), Range, "a matrix product takes values of 2 to 60 bits, not {width}");
        ensure!(
            (1..=MAX_ENTRIES).contains(&rows.saturating_mul(columns)),
            InvalidArgument,
            "an encrypted matrix has 1 to {MAX_ENTRIES} entries, not {rows} × {columns}"
        );
        let shape = Self { rows, columns, width, stride: rows.next_power_of_two().min(DEGREE), group: 1 };
        ensure!(
            shape.hides_noise(),
            Range,
            "the noise of a {rows} × {columns} product of {width}-bit values is too large to hide"
        );
        Ok(shape)
    }

    /// The shape that takes the least time for a matrix that meets `vectors` vectors and is then dropped.
    pub fn cheapest(rows: usize, columns: usize, vectors: usize, width: u32) -> Result<Self> {
        let dense = Self::new(rows, columns, width)?;
        let powers_up_to = |most: usize| (0..=most.ilog2()).map(|bits| 1 << bits);
        let shapes = powers_up_to(dense.stride)
            .flat_map(|stride| powers_up_to(DEGREE / stride).map(move |group| Self { stride, group, ..dense }));
        let most = dense.ciphertexts().max(MAX_SPARSE_CIPHERTEXTS);
        let allowed = shapes.filter(|shape| shape.ciphertexts() <= most && shape.hides_noise());
        Ok(allowed.min_by_key(|shape| shape.cost(vectors)).expect("the dense shape is allowed"))
    }

    /// Roughly the microseconds spent on ciphertexts, replies, the vectors' transforms and the products.
    pub(super) fn cost(self, vectors: usize) -> usize {
        let for_a_group = 1000 * self.tiles().len() + 250 * self.blocks() / self.stride + 40 * self.ciphertexts();
        1200 * self.ciphertexts() + vectors.div_ceil(self.group) * for_a_group
    }

    fn hides_noise(self) -> bool {
        let noise_bits = (self.noise_bound() * self.results() as u128).ilog2() + 1;
        noise_bits + LIFETIME_BITS + MASK_MARGIN as u32 <= self.flood_bits()
    }

    /// The entries of all vectors in a group.
    pub fn group_entries(self) -> usize {
        self.group * self.columns
    }

    /// How many messages the encrypted matrix takes. Each is shorter than 7 MiB.
    pub fn pieces(self) -> usize {
        self.ciphertexts().div_ceil(CIPHERTEXTS_PER_PIECE)
    }

    /// The length of every reply.
    pub fn reply_bytes(self) -> usize {
        self.tiles().map(|rows| packed_bytes(DEGREE + self.group * rows.len(), self.reply_bits())).sum()
    }

    /// How many coefficients a column takes in a ciphertext.
    pub(super) fn span(self) -> usize {
        self.stride * self.group
    }

    /// How many columns a ciphertext has room for.
    pub(super) fn slots(self) -> usize {
        DEGREE / self.span()
    }

    pub(super) fn blocks(self) -> usize {
        self.columns.div_ceil(self.slots())
    }

    /// The rows of each tile.
    pub(super) fn tiles(self) -> impl ExactSizeIterator<Item = Range<usize>> {
        (0..self.rows).step_by(self.stride).map(move |first| first..self.rows.min(first + self.stride))
    }

    /// The number of results in a reply: every row for the first vector, then for the next.
    pub(super) fn results(self) -> usize {
        self.group * self.rows
    }

    /// For each result of the tile with these rows, the coefficient that carries it and its place in the reply's.
    pub(super) fn places(self, rows: &Range<usize>) -> impl ExactSizeIterator<Item = (usize, usize)> + use<> {
        let (first, height) = (rows.start, rows.len());
        (0..self.group * height).map(move |result| {
            let (vector, row) = (result / height, result % height);
            (vector * self.stride + row, vector * self.rows + first + row)
        })
    }

    /// How many coefficients it takes to reach the last result of the tile with these rows.
    pub(super) fn reach(self, rows: &Range<usize>) -> usize {
        self.span() - self.stride + rows.len()
    }

    pub fn ciphertexts(self) -> usize {
        self.tiles().len() * self.blocks()
    }

    /// The tile and the block of each ciphertext in a piece.
    pub(super) fn piece(self, piece: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let first = piece * CIPHERTEXTS_PER_PIECE;
        let numbers = first..self.ciphertexts().min(first + CIPHERTEXTS_PER_PIECE);
        numbers.map(move |number| (number / self.blocks(), number % self.blocks()))
    }

    /// The largest distance of a result, before flooding, from its exact encoding.
    pub(super) fn noise_bound(self) -> u128 {
        let error = u128::from(ERROR_BOUND);
        let product = (self.group_entries() as u128 * (error + 1)) << (self.width - 1);
        let fresh_zero = 2 * DEGREE as u128 * error;
        product + fresh_zero + 1
    }

    /// Floods lie within ±2^flood_bits, a quarter of what decryption tolerates.
    pub(super) fn flood_bits(self) -> u32 {
        MODULUS_BITS - self.width - 3
    }

    /// The size of a coefficient in a reply.
    pub(super) fn reply_bits(self) -> u32 {
        self.width + GUARD_BITS
    }

    /// `value` modulo 2ʷ.
    pub(super) fn wrap(self, value: u64) -> u64 {
        value & ((1 << self.width) - 1)
    }
}
