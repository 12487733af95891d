//! Powers of a fixed base modulo N², by the comb method of Lim and Lee.
//!
//! The exponent is cut into `TABLES · TEETH` strips. Each table serves `TEETH` of them: its entry for
//! a pattern of bits is the product of those strips' bases. One bit of every strip then costs one
//! squaring and one product per table.
//!
//! An entry a + bN is kept as a·(1 + kN). Multiplying by a alone is cheaper, and the factors 1 + kN
//! multiply by adding their k, so they go in once, at the end.

use num_bigint_dig::BigUint;

use super::kernel::{TABLE_ENTRIES, Words};
use super::{Nat, Residues, Ring};

const TEETH: usize = TABLE_ENTRIES.ilog2() as usize;
/// At most 14, since a word's spare bits must hold one k from each table and twice the sum so far.
const TABLES: usize = 9;

/// The tables for one base in one [`Ring`].
pub(crate) struct Comb {
    /// The rows a and k of each entry.
    tables: Vec<Words>,
    strip_bits: usize,
}

impl Comb {
    /// Prepares for exponents below 2^bits, at most half as long as N. The base must be a unit.
    pub fn new(ring: &Ring, base: &Nat, bits: usize) -> Self {
        let strip_bits = bits.div_ceil(TABLES * TEETH);
        let next_strip = |base: &Residues| Some(ring.pow_public(base, &(BigUint::from(1u8) << strip_bits)));
        let strips = std::iter::successors(Some(ring.enter(std::slice::from_ref(base))), next_strip);
        let strips: Vec<_> = strips.take(TABLES * TEETH).collect();
        let strips = ring.concat(&strips.iter().collect::<Vec<_>>());

        // Element `pattern · TABLES + table`. Each tooth doubles the patterns known.
        let mut entries = ring.enter(&vec![Nat::from(1); TABLES]);
        for tooth in 0..TEETH {
            let bases = ring.gather_public(&strips, entries.len(), |index| index % TABLES * TEETH + tooth);
            let with_tooth = ring.mul(&entries, &bases);
            entries = ring.concat(&[&entries, &with_tooth]);
        }

        let lone = ring.modulus(1);
        let first_rows = ring.build(entries.len(), 1, |multiplier, block, out| {
            let row_len = multiplier.modulus.row_len();
            out[..row_len].copy_from_slice(&ring.block(&entries, block)[..row_len]);
        });
        let rests = ring.mul(&entries, &ring.invert(&first_rows).expect("the base is a unit"));
        let ks = ring.map_digits(&rests, |_, k| k);

        let transposed = |table| {
            let (mut words, mut rows) = (Words::zero(TABLE_ENTRIES * lone.block_len()), lone.one.clone());
            for (pattern, entry) in (table..entries.len()).step_by(TABLES).enumerate() {
                rows.iter_mut().zip(ring.limbs(&entries, entry)).for_each(|(to, from)| *to = from);
                lone.write_lane(&mut rows[lone.row_len()..], 0, &ks[entry]);
                rows.iter().enumerate().for_each(|(limb, &word)| words[limb * TABLE_ENTRIES + pattern] = word);
            }
            words
        };
        Self { tables: (0..TABLES).map(transposed).collect(), strip_bits }
    }

    /// The base to each secret exponent.
    pub fn pow(&self, ring: &Ring, exponents: &[Nat]) -> Residues {
        ring.build(exponents.len(), TABLES * self.strip_bits, |multiplier, block, out| {
            let modulus = multiplier.modulus;
            let (mut patterns, mut entry) = (Words::zero(modulus.lanes()), Words::zero(out.len()));
            let mut rest = Words::zero(out.len());
            // Below TABLES · 2^strip_bits · N, which R exceeds at every key size.
            let sum_of_ks = &mut rest[modulus.row_len()..];
            out.copy_from_slice(&modulus.one);
            for bit in (0..self.strip_bits).rev() {
                multiplier.square(out);
                sum_of_ks.iter_mut().for_each(|word| *word <<= 1);
                for (table, entries) in self.tables.iter().enumerate() {
                    for (pattern, exponent) in patterns.iter_mut().zip(ring.lanes_of(exponents, block)) {
                        let tooth = |tooth| exponent.field((table * TEETH + tooth) * self.strip_bits + bit, 1) << tooth;
                        *pattern = (0..TEETH).map(tooth).fold(0, |pattern, bit| pattern | bit);
                    }
                    modulus.kernel.look_up(&mut entry, entries, &patterns);
                    let (a, k) = entry.split_at(modulus.row_len());
                    multiplier.mul(out, a);
                    sum_of_ks.iter_mut().zip(k).for_each(|(sum, k)| *sum = sum.wrapping_add(*k));
                }
                modulus.carry(sum_of_ks);
            }
            multiplier.one_plus(&mut rest);
            multiplier.mul(out, &rest);
        })
    }
}
