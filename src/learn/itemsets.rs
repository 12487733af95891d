//! Frequent itemsets over encrypted baskets, level by level. docs/itemsets.md is the manual.
//!
//! Each item is a column of shared bits, one for each basket. An itemset's support would be the weight of the
//! product of its columns, and products of shares are dear. Their exclusive or is free, and its weight, the
//! number of baskets that hold an odd number of the items, does as well:
//!
//! ```text
//! 2^(|I| − 1) · support(I) = Σ (−1)^(|J| − 1) · odd(J)    over the non-empty J ⊆ I
//! ```
//!
//! Every such J is I or was a candidate before it. This file is what the store and the lead do alike, on shares.
//! In `miner` the store adds up that sum on ciphertexts, where the lead cannot see which terms it takes.

mod baskets;
mod frequent;
mod loading;
mod miner;
mod mining;
mod schema;
mod search;
mod supports;

pub use baskets::{BasketCollection, Baskets};
pub use frequent::FrequentItemsets;
pub(super) use mining::MineItemsets;
pub use mining::{DEFAULT_MAX_CANDIDATES, MinSupport, Mining};
pub use schema::BasketSchema;
pub use search::MAX_CANDIDATES;
pub use supports::{Itemset, MAX_RULES, Rule, Supports};

use crate::base::Result;
use crate::paillier::Range;
use crate::shares::{Columns, Party, Reason, Secret, Shared};

/// The bits that are selected and counted in one step.
const STEP_BITS: usize = 1 << 24;

/// What progress calls each level. An itemset of k items follows 2ᵏ − 2 other candidates, so there are no more.
const LEVELS: [&str; MAX_CANDIDATES.ilog2() as usize] = [
    "level 1", "level 2", "level 3", "level 4", "level 5", "level 6", "level 7", "level 8", "level 9", "level 10",
    "level 11", "level 12", "level 13", "level 14", "level 15", "level 16", "level 17", "level 18", "level 19",
    "level 20",
];

/// All that the lead learns of a level.
#[derive(Clone, Copy)]
struct Level {
    /// The items in each candidate.
    size: usize,
    candidates: usize,
}

/// (−1)^(size − 1) · odd(I) for each candidate I. The second level leaves only the frequent items' `columns`.
///
/// `picks` are the store's alone: at the second level each frequent item, and later each candidate's columns.
async fn terms(party: &mut Party, columns: &mut Columns, level: Level, picks: &[Vec<usize>]) -> Result<Shared> {
    let Level { size, candidates } = level;
    let (name, step) = (LEVELS[size - 1], (STEP_BITS / columns.rows().max(columns.count())).max(1).next_multiple_of(4));
    party.net.progress(name, 0, candidates).await;
    let odd = if size == 2 {
        // The candidates are all pairs of frequent items, so their number already tells how many those are.
        *columns = party.select(columns, (2 * candidates).isqrt() + 1, picks).await?;
        party.hamming_distances(columns, name).await?
    } else {
        let mut weights = Vec::new();
        for part in (0..candidates).step_by(step).map(|start| start..candidates.min(start + step)) {
            weights.push(if size == 1 {
                party.weights(columns, part.clone()).await?
            } else {
                let sums = party.select(columns, part.len(), picks.get(part.clone()).unwrap_or_default()).await?;
                party.weights(&sums, 0..part.len()).await?
            });
            party.net.progress(name, part.end, candidates).await;
        }
        Shared::concat(&weights)
    };
    if size % 2 == 1 { Ok(odd) } else { party.constant(0, odd.len())?.subtract(&odd) }
}

/// The range of 2^(size − 1) times a support.
fn scaled_range(baskets: usize, size: usize) -> Result<Range> {
    Range::integers(0, (baskets as i128) << (size - 1))
}

/// Whether each value is above the sum of the two sides' `bar`s, for the store alone. The lead gets nothing.
async fn verdicts(party: &mut Party, scaled: &Shared, bar: u128) -> Result<Vec<bool>> {
    let bar = Shared::new(Secret::new(vec![bar; scaled.len()]), 128, scaled.range().clone())?;
    let above = party.above_zero(&scaled.subtract(&bar)?).await?;
    let above = party.to_integers(&[&above], 2).await?.remove(0);
    Ok(party.reveal_to_store(Reason::IsFrequent, &above).await?.iter().map(|&above| above == 1).collect())
}
