//! From the uploads to a column of shared bits for each item.
//!
//! Small uploads are opened together, so that many owners cost no more flights than one.

use super::schema::{BATCH_VALUES, Row};
use crate::base::Result;
use crate::learn::common::{end_to_end, row_starts};
use crate::paillier::{Ciphertexts, Packing};
use crate::protocols::{AtStore, Side};
use crate::shares::Columns;

/// The columns of uploads that have this many baskets each, from all their vectors.
pub(super) async fn load(
    side: &mut Side,
    row: Row,
    uploads: &[usize],
    vectors: AtStore<&[Ciphertexts]>,
) -> Result<Columns> {
    let key = &side.key();
    let range = &row.range()?;
    let packing = Packing::tightest(key, range)?;
    let counts: Vec<_> = uploads.iter().flat_map(|&baskets| row.baskets_of_vectors(baskets)).collect();
    let mut columns = Columns::zero(row.items, uploads.iter().sum());
    let mut loaded = 0;
    for batch in batches(counts.iter().map(|count| (count * row.values).next_multiple_of(packing.slots))) {
        let counts = &counts[batch.clone()];
        let joined = end_to_end(key, range, counts, row.values, vectors.map(|vectors| &vectors[batch]))?;
        let masked = side.mask(&joined).await?;
        let planes = side.party.unmask_bits(&masked).await?;
        let starts = row_starts(counts, row.values, packing);
        for item in 0..row.items {
            let (value, bit) = row.place_of(item);
            columns.fill(item, loaded, &planes[bit], starts.iter().map(|start| start + value));
        }
        loaded += starts.len();
        side.party.net.progress("load", loaded, columns.rows()).await;
    }
    Ok(columns)
}

/// Stretches of vectors with these lengths. Each has one vector, or as many as fit a batch.
fn batches(lengths: impl Iterator<Item = usize>) -> Vec<std::ops::Range<usize>> {
    let mut batches: Vec<std::ops::Range<usize>> = Vec::new();
    let mut filled = 0;
    for (place, len) in lengths.enumerate() {
        match batches.last_mut().filter(|_| filled + len <= BATCH_VALUES) {
            Some(batch) => batch.end += 1,
            None => {
                batches.push(place..place + 1);
                filled = 0;
            }
        }
        filled += len;
    }
    batches
}
