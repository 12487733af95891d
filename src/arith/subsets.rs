//! Products of many subsets of one batch, and through them a product of many powers.
//!
//! The batch is cut into groups. A table has the product of every subset of a group, so each wanted subset costs one
//! multiplication for each group. Time and memory access depend on the subsets, which must be public.

use num_bigint_dig::BigUint;

use super::{Nat, Residues, Ring};
use crate::base::threads::spread;

/// The groups whose tables are made together.
const GROUPS_PER_JOB: usize = 32;

impl Ring {
    /// For each bit below `bits`, the product of the elements whose label has that bit set.
    pub fn subset_products_public(&self, x: &Residues, labels: &[u128], bits: usize) -> Residues {
        assert_eq!(x.len(), labels.len());
        // A group of g elements costs 2ᵍ multiplications for its table, and one for each subset.
        let group = (1..=6).min_by_key(|&group| ((1 << group) + bits) * 60 / group).expect("there are six to try");
        let per_job = group * GROUPS_PER_JOB;
        let products = spread(labels.chunks(per_job).enumerate(), |(job, labels)| {
            let elements = self.gather_public(x, labels.len(), |index| job * per_job + index);
            self.products_by_groups(&elements, labels, bits, group)
        });
        products.into_iter().reduce(|all, more| self.mul(&all, &more)).unwrap_or_else(|| self.ones(bits))
    }

    /// Π xᵢ^weightᵢ as a batch of one, for weights below 2^bits.
    pub fn weighted_product_public(&self, x: &Residues, weights: &[u128], bits: usize) -> Residues {
        // Entry b stands for its own power 2ᵇ. Each round joins neighbours, which halves the entries.
        let mut entries = self.subset_products_public(x, weights, bits);
        let mut bits_per_entry = 1;
        while entries.len() > 1 {
            let pairs = entries.len().div_ceil(2);
            let lower = self.gather_public(&entries, pairs, |pair| 2 * pair);
            let upper = self.gather_public(&entries, pairs, |pair| 2 * pair + 1);
            entries = self.mul(&lower, &self.pow_public(&upper, &(BigUint::from(1u8) << bits_per_entry)));
            bits_per_entry *= 2;
        }
        entries
    }

    fn products_by_groups(&self, x: &Residues, labels: &[u128], bits: usize, group: usize) -> Residues {
        // Entry `pattern · groups + g` is the product of those members of group g that the pattern's bits name.
        let groups = x.len().div_ceil(group);
        let mut table = self.ones(groups);
        for member in 0..group.min(x.len()) {
            let members = self.gather_public(x, table.len(), |entry| entry % groups * group + member);
            table = self.concat(&[&table, &self.mul(&table, &members)]);
        }
        let of_group = |(g, labels): (usize, &[u128])| {
            let pattern = |bit| labels.iter().rev().fold(0, |pattern, label| 2 * pattern + (label >> bit & 1) as usize);
            self.gather_public(&table, bits, |bit| pattern(bit) * groups + g)
        };
        let factors = labels.chunks(group).enumerate().map(of_group);
        factors.reduce(|product, factor| self.mul(&product, &factor)).expect("a job has an element")
    }

    fn ones(&self, len: usize) -> Residues {
        self.enter(&vec![Nat::from(1); len])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;
    use crate::paillier::fixtures;

    #[test]
    fn a_weighted_product_is_the_product_of_the_powers() {
        let key = fixtures::secret_key().public_key().clone();
        let ring = key.mod_n2();
        let modulus = key.n_public() * key.n_public();
        let rng = &mut Rng::seeded(3);
        for (len, bits) in [(0, 40), (1, 1), (1, 128), (7, 40), (33, 128), (200, 13)] {
            let bases: Vec<_> = (0..len).map(|_| Nat::random(4000, rng)).collect();
            let weights: Vec<_> = (0..len).map(|_| Nat::random(bits, rng).low_u128()).collect();
            let powers = bases.iter().zip(&weights).map(|(x, &weight)| x.to_public().modpow(&weight.into(), &modulus));
            let expected = powers.fold(BigUint::from(1u8), |product, power| product * power % &modulus);
            let found = ring.weighted_product_public(&ring.enter(&bases), &weights, bits);
            assert_eq!(ring.leave(&found)[0].to_public(), expected, "{len} weights of {bits} bits");
        }
    }
}
