//! Uploads end to end in one vector, so that any number of them is opened in the same messages.
//!
//! Each starts in a ciphertext of its own. The unused slots at its end become values of 0.

use crate::base::{Result, ensure};
use crate::paillier::{Ciphertexts, MAX_VALUES, Packing, PublicKey, Range, Shape};
use crate::protocols::{AtStore, Encrypted};

/// Vectors of `counts` rows of `width` values, in the narrowest slots for `range`, as one under the shared key.
pub(crate) fn end_to_end(
    key: &PublicKey,
    range: &Range,
    counts: &[usize],
    width: usize,
    vectors: AtStore<&[Ciphertexts]>,
) -> Result<Encrypted> {
    let packing = Packing::tightest(key, range)?;
    let len = counts.iter().map(|count| (count * width).next_multiple_of(packing.slots)).sum();
    ensure!(len <= MAX_VALUES, Range, "{} uploads are too many; owners should make fewer, longer ones", counts.len());
    let shape = Shape { packing, ..Shape::single(key, range.clone(), len) };
    let join = |vectors: &[Ciphertexts]| {
        let residues = key.mod_n2().concat(&Vec::from_iter(vectors.iter().map(Ciphertexts::residues)));
        Ciphertexts::computed(shape.clone(), vec![residues])
    };
    Ok(Encrypted { ciphertexts: vectors.map(join).transpose()?, shape })
}

/// Where each row starts in that vector.
pub(crate) fn row_starts(counts: &[usize], width: usize, packing: Packing) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut end = 0;
    for &count in counts {
        starts.extend((end..).step_by(width).take(count));
        end += (count * width).next_multiple_of(packing.slots);
    }
    starts
}
