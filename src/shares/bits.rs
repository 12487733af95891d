//! Bits shared by exclusive or, one for each value of a batch.

use std::ops::{BitXor, BitXorAssign};

use super::transpose::bit_planes;
use super::{Party, Secret, secret};

/// One side's share of a bit for each of `len` values, 64 to a word. A number is a slice of these,
/// lowest bit first. The last word's spare bits go through every gate like the others, and are ignored.
#[derive(Clone)]
pub(crate) struct Bits {
    pub(super) words: Secret<u64>,
    len: usize,
}

impl Bits {
    pub fn zero(len: usize) -> Self {
        Self { words: Secret::new(vec![0; len.div_ceil(64)]), len }
    }

    /// The low `width` ≤ 128 bits of each value.
    pub(super) fn of_values(values: &[u128], width: usize) -> Vec<Self> {
        let (mut number, mut planes) = (vec![Self::zero(values.len()); width], Secret::new(vec![0; width]));
        for (word, values) in values.chunks(64).enumerate() {
            bit_planes(values, &mut planes);
            number.iter_mut().zip(planes.iter()).for_each(|(bits, &plane)| bits.words[word] = plane);
        }
        number
    }

    /// Bit `position` of each value.
    pub(super) fn at(values: &[u128], position: usize) -> Self {
        Self::from_fn(values.len(), |index| (values[index] >> position) as u64)
    }

    /// The lowest bit of `bit(index)` for each index.
    pub(super) fn from_fn(len: usize, bit: impl Fn(usize) -> u64) -> Self {
        let word = |first: usize| (first..len.min(first + 64)).rev().fold(0, |word, index| word << 1 | bit(index) & 1);
        Self { words: secret((0..len).step_by(64).map(word)), len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// This side's share of one value's bit, as 0 or 1.
    pub(super) fn get(&self, index: usize) -> u128 {
        (self.words[index / 64] >> (index % 64) & 1).into()
    }

    /// `len` bits, of which number i is `self[source(i)]`.
    pub fn gather(&self, len: usize, source: impl Fn(usize) -> usize) -> Self {
        Self::from_fn(len, |index| self.get(source(index)) as u64)
    }

    /// Every bit flipped. To negate a shared bit, use [`Party::not`].
    pub(super) fn flipped(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self
    }
}

impl BitXorAssign<&Bits> for Bits {
    fn bitxor_assign(&mut self, other: &Bits) {
        self.words.iter_mut().zip(other.words.iter()).for_each(|(word, other)| *word ^= other);
    }
}

impl BitXor for &Bits {
    type Output = Bits;

    fn bitxor(self, other: &Bits) -> Bits {
        let mut sum = self.clone();
        sum ^= other;
        sum
    }
}

impl Party {
    /// Uniform bits that neither side knows.
    pub fn random_bits(&mut self, len: usize) -> Bits {
        Bits { words: self.rng.vec(len.div_ceil(64)), len }
    }

    pub fn not(&self, bits: &Bits) -> Bits {
        if self.is_store() { bits.clone().flipped() } else { bits.clone() }
    }
}
