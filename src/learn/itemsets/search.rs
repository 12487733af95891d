//! Apriori's candidates: the sets whose subsets are all frequent.
//!
//! They come by size and then in lexicographic order, so a verdict for each is enough to retrace a search.

use crate::base::{Result, ensure, error};

/// The most candidates that one run can take, over all levels.
pub const MAX_CANDIDATES: usize = 1 << 20;

pub(super) struct Candidate {
    /// Ascending.
    pub items: Vec<usize>,
    /// For each item, the place of the set without it among the frequent sets of the level before.
    pub subsets: Vec<usize>,
}

/// The levels so far.
#[derive(Clone, Debug)]
pub(super) struct Search {
    items: usize,
    /// How many candidates each level had.
    pub levels: Vec<usize>,
    /// Whether each candidate was frequent.
    pub verdicts: Vec<bool>,
    /// The empty set, then each frequent candidate.
    pub frequent: Vec<Vec<usize>>,
}

impl Search {
    pub fn new(items: usize) -> Self {
        Self { items, levels: Vec::new(), verdicts: Vec::new(), frequent: vec![Vec::new()] }
    }

    /// The next level's candidates, or nothing if they would make more than `limit` in all.
    pub fn candidates(&self, limit: usize) -> Option<Vec<Candidate>> {
        let (size, room) = (self.levels.len(), limit.checked_sub(self.verdicts.len())?);
        let last = &self.frequent[self.frequent.partition_point(|set| set.len() < size)..];
        let candidate = |items: Vec<usize>| {
            let without = |place| [&items[..place], &items[place + 1..]].concat();
            let subsets = (0..=size).map(|place| last.binary_search(&without(place)).ok()).collect::<Option<_>>()?;
            Some(Candidate { items, subsets })
        };
        let candidates: Vec<_> = if size == 0 {
            (0..self.items).filter_map(|item| candidate(vec![item])).collect()
        } else {
            // Two frequent sets that differ only in their last items make a set to try.
            let families = last.chunk_by(|a, b| a[..size - 1] == b[..size - 1]);
            let elders = families.flat_map(|family| (0..family.len()).map(|first| &family[first..]));
            let unions = elders.flat_map(|sets| sets[1..].iter().map(|other| [&sets[0], &other[size - 1..]].concat()));
            unions.filter_map(candidate).take(room + 1).collect()
        };
        (candidates.len() <= room).then_some(candidates)
    }

    pub fn record(&mut self, candidates: Vec<Candidate>, verdicts: &[bool]) {
        self.levels.push(candidates.len());
        self.verdicts.extend(verdicts);
        self.frequent.extend(candidates.into_iter().zip(verdicts).filter(|(_, kept)| **kept).map(|(set, _)| set.items));
    }

    /// The search that had these verdicts.
    pub fn retrace(items: usize, verdicts: &[bool]) -> Result<Self> {
        ensure!((1..=MAX_CANDIDATES).contains(&verdicts.len()), Format, "a run cannot have that many candidates");
        let mut search = Self::new(items);
        while search.verdicts.len() < verdicts.len() {
            let candidates = search.candidates(verdicts.len()).filter(|candidates| !candidates.is_empty());
            let candidates = candidates.ok_or_else(|| error!(Format, "the results do not match their candidates"))?;
            let level = &verdicts[search.verdicts.len()..][..candidates.len()];
            search.record(candidates, level);
        }
        Ok(search)
    }
}
