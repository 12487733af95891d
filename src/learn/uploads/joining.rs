//! Uploads end to end in one vector, so that any number of them is opened in the same messages.
//!
//! Each starts in a ciphertext of its own. The unused slots at its end become values of 0.

use crate::base::{Result, ensure};
use crate::paillier::{Ciphertexts, MAX_VALUES, Packing, Shape};

/// The values that a vector takes up once it is joined.
pub(crate) fn padded_len(vector: &Ciphertexts) -> usize {
    vector.len().next_multiple_of(vector.packing().slots)
}

/// One or more vectors of one range and packing, as one under the shared key.
pub(crate) fn end_to_end(vectors: &[Ciphertexts]) -> Result<Ciphertexts> {
    let (first, len) = (&vectors[0], vectors.iter().map(padded_len).sum());
    ensure!(len <= MAX_VALUES, Range, "{} uploads are too many; owners should make fewer, longer ones", vectors.len());
    let residues = first.key().mod_n2().concat(&Vec::from_iter(vectors.iter().map(Ciphertexts::residues)));
    let shape = Shape { packing: first.packing(), ..Shape::single(first.key(), first.range().clone(), len) };
    Ciphertexts::computed(shape, vec![residues])
}

/// Where each row starts, and the whole length, after vectors of `counts` rows of `width` values are joined.
pub(crate) fn row_starts(counts: &[usize], width: usize, packing: Packing) -> (Vec<usize>, usize) {
    let (mut starts, mut end) = (Vec::new(), 0);
    for &count in counts {
        starts.extend((end..).step_by(width).take(count));
        end += (count * width).next_multiple_of(packing.slots);
    }
    (starts, end)
}
