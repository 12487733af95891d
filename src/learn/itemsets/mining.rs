//! A run: the store's choices, and its turns with the lead.

use super::search::{Candidate, Search};
use super::{
    BasketCollection, BasketSchema, FrequentItemsets, LEVELS, Level, MAX_CANDIDATES, scaled_range, terms, verdicts,
};
use crate::arith::{Residues, Ring};
use crate::base::codec::{decode, encode};
use crate::base::{Result, ensure, error};
use crate::link::Task;
use crate::paillier::{Ciphertexts, Shape};
use crate::protocols::{Job, LeadSide, Output, Store, StoreSide};
use crate::shares::Shared;

/// The limit on candidates that [`Mining::new`] sets.
pub const DEFAULT_MAX_CANDIDATES: usize = 100_000;

/// Candidates judged in one step.
const STEP: usize = 1 << 13;
/// Wide enough for the difference of two scaled supports.
const SCALED_BITS: usize = 48;

/// How many baskets must hold an itemset for it to be frequent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MinSupport {
    /// At least this many, which is 1 or more.
    Count(u64),
    /// At least this part of all baskets: above 0, and up to 1.
    Fraction(f64),
}

impl MinSupport {
    /// The least support that is frequent among this many baskets.
    pub fn count(self, baskets: usize) -> Result<u64> {
        match self {
            Self::Count(count) => {
                ensure!(count > 0, InvalidArgument, "a minimum support is a count of 1 or more");
                Ok(count)
            }
            Self::Fraction(part) => {
                ensure!(part > 0.0 && part <= 1.0, InvalidArgument, "a fraction of baskets is above 0 and at most 1");
                // A quotient rounds as the fraction's decimal did. A product need not: 0.07 · 100 is above 7.
                let below = (part * baskets as f64) as u64;
                Ok(if below as f64 / baskets as f64 >= part { below } else { below + 1 })
            }
        }
    }
}

/// What the store asks of a run. The lead is told none of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mining {
    /// What makes an itemset frequent.
    pub min_support: MinSupport,
    /// The most items in an itemset, if there is to be a limit.
    pub max_size: Option<usize>,
    /// The run fails before a level that would bring its candidates past this, at most [`MAX_CANDIDATES`].
    pub max_candidates: usize,
}

impl Mining {
    /// Itemsets of any size, among at most [`DEFAULT_MAX_CANDIDATES`] candidates.
    pub fn new(min_support: MinSupport) -> Self {
        Self { min_support, max_size: None, max_candidates: DEFAULT_MAX_CANDIDATES }
    }

    /// The candidates of the next level, of which there are none when the search is over.
    fn next_level(&self, search: &Search) -> Result<Vec<Candidate>> {
        let (done, limit) = (search.levels.len(), self.max_candidates);
        if self.max_size == Some(done) {
            return Ok(Vec::new());
        }
        search.candidates(limit).ok_or_else(|| match done {
            0 => error!(Range, "the items alone are more than the limit of {limit} candidates; raise it"),
            _ => error!(
                Range,
                "itemsets of {} items would pass the limit of {limit} candidates; raise the minimum support, \
                 set the largest size to {done}, or raise the limit (up to {MAX_CANDIDATES})",
                done + 1
            ),
        })
    }
}

/// What a task keeps for a run.
struct Run {
    schema: BasketSchema,
    vectors: Vec<Ciphertexts>,
    baskets: usize,
    mining: Mining,
    /// The greatest support that is not frequent.
    bar: u64,
}

impl Store {
    /// Finds the frequent itemsets in the uploads that the collection has now. It may change while the task runs.
    ///
    /// Progress counts baskets in the step `load`, then candidates in `level 1`, `level 2` and so on.
    pub fn mine_itemsets(&self, collection: &BasketCollection, mining: &Mining) -> Result<Task<FrequentItemsets>> {
        let mut vectors: Vec<_> = collection.snapshot(self.key())?.into_iter().flat_map(|rows| rows.vectors).collect();
        // The lead sees their lengths. In the ledger's order it could tell whose each is.
        vectors.sort_by_key(Ciphertexts::len);
        let (schema, baskets) = (collection.schema().clone(), collection.rows());
        let bar = (mining.min_support.count(baskets)? - 1).min(baskets as u64);
        ensure!(mining.max_size != Some(0), InvalidArgument, "the largest size of an itemset is 1 or more");
        let limit = mining.max_candidates;
        ensure!(limit <= MAX_CANDIDATES, InvalidArgument, "the limit on candidates is at most {MAX_CANDIDATES}");
        mining.next_level(&Search::new(schema.items().len()))?;
        let run = Run { schema, vectors, baskets, mining: *mining, bar };
        self.start(|jobs| async move { jobs.run(Job::MineItemsets, |store| store.mine_itemsets(&run)).await })
    }
}

/// Encrypted partial sums for the sets of one level. Entry j sums, for each set, the terms of those subsets
/// that lack none but its first j items. So the first is the set's own term, and the last its scaled support.
struct Sums(Vec<Residues>);

impl Sums {
    /// The sums of some candidates, from their `terms` and these sums of the level before: a subset that may lack
    /// item j either has it, or is one of the subsets of the set without it.
    fn extended(&self, ring: &Ring, candidates: &[Candidate], terms: &Residues) -> Self {
        let mut sums = vec![terms.clone()];
        for (j, earlier) in self.0.iter().enumerate() {
            let lacking = ring.gather_public(earlier, candidates.len(), |place| candidates[place].subsets[j]);
            sums.push(ring.mul(&sums[j], &lacking));
        }
        Self(sums)
    }

    fn scaled_supports(&self) -> &Residues {
        &self.0[self.0.len() - 1]
    }

    fn kept(&self, ring: &Ring, verdicts: &[bool]) -> Self {
        let places: Vec<_> = (0..verdicts.len()).filter(|&place| verdicts[place]).collect();
        Self(self.0.iter().map(|sums| ring.gather_public(sums, places.len(), |index| places[index])).collect())
    }

    fn concat(ring: &Ring, parts: &[Self]) -> Self {
        let entry = |j| ring.concat(&parts.iter().map(|part| &part.0[j]).collect::<Vec<_>>());
        Self((0..parts[0].0.len()).map(entry).collect())
    }
}

/// The columns that [`terms`] is to pick for these candidates.
fn picks(search: &Search, candidates: &[Candidate]) -> Vec<Vec<usize>> {
    let singles = &search.frequent[1..search.frequent.partition_point(|set| set.len() <= 1)];
    let column = |item: &usize| singles.partition_point(|single| single[0] < *item);
    match search.levels.len() {
        0 | 1 => singles.to_vec(),
        _ => candidates.iter().map(|candidate| candidate.items.iter().map(column).collect()).collect(),
    }
}

fn steps(terms: &Shared) -> impl Iterator<Item = Shared> {
    (0..terms.len()).step_by(STEP).map(|start| terms.gather(STEP.min(terms.len() - start), |index| start + index))
}

impl StoreSide {
    async fn mine_itemsets(mut self, run: &Run) -> Result<FrequentItemsets> {
        let (key, row) = (run.vectors[0].key(), run.schema.row());
        let ring = key.mod_n2();
        let mut columns = self.load_baskets(row, run.baskets, &run.vectors).await?;
        // The empty set's term is 0. In the results it stands first, with the number of baskets.
        let zero = ring.enter(&[1.into()]);
        let mut supports = key.add_plain(&zero, &[(run.baskets as u128).into()]);
        let mut sums = Sums(vec![zero]);
        let mut search = Search::new(row.items);
        loop {
            // The error names the store's private limit, so the lead gets another.
            let stop = |_: &_| self.party.net.abort(&self.party.peer, &error!(Range, "the store has stopped the run"));
            let candidates = run.mining.next_level(&search).inspect_err(stop)?;
            let level = Level { size: search.levels.len() + 1, candidates: candidates.len() };
            self.party.send(encode(|writer| _ = writer.size(level.candidates))).await?;
            if candidates.is_empty() {
                return FrequentItemsets::new(key, run.schema.clone(), run.baskets, search, supports);
            }
            let terms = terms(&mut self.party, &mut columns, level, &picks(&search, &candidates)).await?;

            let (mut frequent, mut kept) = (Vec::new(), Vec::new());
            for (terms, candidates) in steps(&terms).zip(candidates.chunks(STEP)) {
                let sums = sums.extended(ring, candidates, self.encrypt(&terms, Output::Single).await?.residues());
                let shape = Shape::single(key, scaled_range(run.baskets, level.size)?, candidates.len());
                let scaled = Ciphertexts::computed(shape, vec![sums.scaled_supports().clone()])?;
                let scaled = self.share_out(&scaled, SCALED_BITS).await?;
                let verdicts = verdicts(&mut self.party, &scaled, u128::from(run.bar) << (level.size - 1)).await?;
                kept.push(sums.kept(ring, &verdicts));
                frequent.extend(verdicts);
            }
            sums = Sums::concat(ring, &kept);
            supports = ring.concat(&[&supports, sums.scaled_supports()]);
            search.record(candidates, &frequent);
        }
    }
}

impl LeadSide {
    pub(crate) async fn mine_itemsets(mut self) -> Result<()> {
        let mut columns = self.load_baskets().await?;
        for size in 1.. {
            let candidates = decode(&self.party.receive().await?, |reader| reader.size(MAX_CANDIDATES))?;
            if candidates == 0 {
                break;
            }
            let possible = size <= LEVELS.len() && (size > 1 || candidates == columns.count());
            ensure!(possible, Format, "level {size} cannot have {candidates} candidates");
            let terms = terms(&mut self.party, &mut columns, Level { size, candidates }, &[]).await?;
            for terms in steps(&terms) {
                self.encrypt(&terms, Output::Single).await?;
                let scaled = self.share_in(SCALED_BITS).await?;
                verdicts(&mut self.party, &scaled, 0).await?;
            }
        }
        Ok(())
    }
}
