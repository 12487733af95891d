//! Powers of a fixed base, by the comb method of Lim and Lee.
//!
//! The exponent is cut into `TABLES · TEETH` strips. Each table serves `TEETH` of them: its entry for
//! a pattern of bits is the product of those strips' bases. One bit of every strip then costs one
//! squaring and one product per table.

use num_bigint_dig::BigUint;

use super::kernel::{TABLE_ENTRIES, Words};
use super::{Nat, Residues, Ring};

const TEETH: usize = TABLE_ENTRIES.ilog2() as usize;
const TABLES: usize = 9;

/// The tables for one base in one [`Ring`].
pub(crate) struct Comb {
    tables: Vec<Words>,
    strip_bits: usize,
}

impl Comb {
    /// Prepares for exponents below 2^bits.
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

        let transposed = |table| {
            let mut words = Words::zero(TABLE_ENTRIES * ring.modulus.block_len() / ring.lanes());
            for pattern in 0..TABLE_ENTRIES {
                for (limb, word) in ring.limbs(&entries, pattern * TABLES + table).enumerate() {
                    words[limb * TABLE_ENTRIES + pattern] = word;
                }
            }
            words
        };
        Self { tables: (0..TABLES).map(transposed).collect(), strip_bits }
    }

    /// The base to each secret exponent.
    pub fn pow(&self, ring: &Ring, exponents: &[Nat]) -> Residues {
        ring.build(exponents.len(), TABLES * self.strip_bits, |multiplier, block, out| {
            let (mut patterns, mut entry) = (Words::zero(ring.lanes()), Words::zero(out.len()));
            out.copy_from_slice(&ring.modulus.one);
            for bit in (0..self.strip_bits).rev() {
                multiplier.square(out);
                for (table, entries) in self.tables.iter().enumerate() {
                    for (pattern, exponent) in patterns.iter_mut().zip(ring.lanes_of(exponents, block)) {
                        let tooth = |tooth| exponent.field((table * TEETH + tooth) * self.strip_bits + bit, 1) << tooth;
                        *pattern = (0..TEETH).map(tooth).fold(0, |pattern, bit| pattern | bit);
                    }
                    ring.modulus.kernel.look_up(&mut entry, entries, &patterns);
                    multiplier.mul(out, &entry);
                }
            }
        })
    }
}
