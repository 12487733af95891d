//! The store's own part of a run: the search, and the supports that it adds up on ciphertexts.

use super::Mining;
use super::search::{Candidate, Search};
use crate::arith::{Residues, Ring};
use crate::base::Result;
use crate::paillier::{Ciphertexts, PublicKey};

/// A run so far.
pub(super) struct Miner {
    mining: Mining,
    pub search: Search,
    /// The number of baskets, then the scaled support of each frequent itemset.
    pub supports: Residues,
    /// Those of the last level's frequent sets.
    sums: Sums,
    /// This level's candidates, and the verdicts and the frequent ones' sums so far.
    candidates: Vec<Candidate>,
    verdicts: Vec<bool>,
    kept: Vec<Sums>,
}

impl Miner {
    pub fn new(key: &PublicKey, items: usize, baskets: usize, mining: Mining) -> Self {
        // The empty set's term is 0. In the results it stands first, with the number of baskets.
        let zero = key.mod_n2().enter(&[1.into()]);
        Self {
            mining,
            search: Search::new(items),
            supports: key.add_plain(&zero, &[(baskets as u128).into()]),
            sums: Sums(vec![zero]),
            candidates: Vec::new(),
            verdicts: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// Finds the next level's candidates, and says how many there are.
    pub fn start_level(&mut self) -> Result<usize> {
        self.candidates = self.mining.next_level(&self.search)?;
        Ok(self.candidates.len())
    }

    /// The columns that [`super::terms`] is to pick for them.
    pub fn picks(&self) -> Vec<Vec<usize>> {
        let frequent = &self.search.frequent;
        let singles = &frequent[1..frequent.partition_point(|set| set.len() <= 1)];
        let column = |item: &usize| singles.partition_point(|single| single[0] < *item);
        match self.search.levels.len() {
            0 | 1 => singles.to_vec(),
            _ => self.candidates.iter().map(|candidate| candidate.items.iter().map(column).collect()).collect(),
        }
    }

    /// The sums of the next candidates that have no verdict, from their own terms.
    pub fn sums_of_next(&self, key: &PublicKey, terms: &Ciphertexts) -> Sums {
        let candidates = &self.candidates[self.verdicts.len()..][..terms.len()];
        self.sums.extended(key.mod_n2(), candidates, terms.residues())
    }

    /// Records the verdicts on those candidates.
    pub fn record(&mut self, ring: &Ring, sums: &Sums, verdicts: &[bool]) {
        self.kept.push(sums.kept(ring, verdicts));
        self.verdicts.extend(verdicts);
    }

    pub fn end_level(&mut self, ring: &Ring) {
        self.sums = Sums::concat(ring, &std::mem::take(&mut self.kept));
        self.supports = ring.concat(&[&self.supports, self.sums.scaled_supports()]);
        self.search.record(std::mem::take(&mut self.candidates), &std::mem::take(&mut self.verdicts));
    }
}

/// Encrypted partial sums for the sets of one level. Entry j sums, for each set, the terms of those subsets
/// that lack none but its first j items. So the first is the set's own term, and the last its scaled support.
pub(super) struct Sums(Vec<Residues>);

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

    pub fn scaled_supports(&self) -> &Residues {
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
