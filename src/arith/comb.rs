//! Powers of a fixed base modulo N², by the comb method of Lim and Lee.
//!
//! The exponent is cut into `TABLES · TEETH` strips. Each table serves `TEETH` of them: its entry for
//! a pattern of bits is the product of those strips' bases. One bit of every strip then costs one
//! squaring and one product per table.
//!
//! An entry (a, b) is kept as (a, 0)·(1 − (k/R²)·N). Multiplying by a alone is cheaper, and cheaper still two at a
//! time. The other factors multiply by adding their k, so they go in once, at the end.

use num_bigint_dig::BigUint;

use super::kernel::{TABLE_ENTRIES, Words};
use super::{Nat, Residues, Ring};

const TEETH: usize = TABLE_ENTRIES.ilog2() as usize;
/// Odd, and at most 13, since a word's spare bits must hold one k from each table and twice the sum so far. Eleven
/// make the strips 16, 24 and 32 bits long at the three key sizes, which eight lanes share evenly.
const TABLES: usize = 11;

/// The tables for one base in one [`Ring`].
pub(crate) struct Comb {
    /// The rows a and k of each entry.
    tables: Vec<Words>,
    strip_bits: usize,
}

impl Comb {
    /// Prepares for exponents below 2^bits, at most half as long as N. The base must be a unit.
    pub fn new(mod_n: &Ring, ring: &Ring, base: &Nat, bits: usize) -> Self {
        let strip_bits = bits.div_ceil(TABLES * TEETH).next_multiple_of(ring.lanes());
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

        // Read as residues modulo N, the rows a and b have the quotient whose row is k = bR/a.
        let [a, b] = [0, 1].map(|row| {
            mod_n.build(entries.len(), 1, |_, block, out| {
                out.copy_from_slice(&ring.block(&entries, block)[row * out.len()..][..out.len()]);
            })
        });
        let k = mod_n.mul(&b, &mod_n.invert(&a).expect("the base is a unit"));

        let transposed = |table| {
            let mut words = Words::zero(TABLE_ENTRIES * ring.modulus(1).block_len());
            for (pattern, entry) in (table..entries.len()).step_by(TABLES).enumerate() {
                let limbs = mod_n.limbs(&a, entry).chain(mod_n.limbs(&k, entry));
                limbs.enumerate().for_each(|(limb, word)| words[limb * TABLE_ENTRIES + pattern] = word);
            }
            words
        };
        Self { tables: (0..TABLES).map(transposed).collect(), strip_bits }
    }

    /// The base to each secret exponent.
    pub fn pow(&self, ring: &Ring, exponents: &[Nat]) -> Residues {
        if exponents.len() >= ring.lanes() {
            return self.pow_of_pieces(ring, &exponents.iter().map(|x| (x, 0)).collect::<Vec<_>>(), self.strip_bits);
        }
        // Too few to fill the lanes. So each lane takes a piece of every strip, and Horner's rule joins the pieces.
        let (lanes, bits) = (ring.lanes(), self.strip_bits / ring.lanes());
        let pieces: Vec<_> = exponents.iter().flat_map(|x| (0..lanes).map(move |lane| (x, lane * bits))).collect();
        let (powers, shift) = (self.pow_of_pieces(ring, &pieces, bits), BigUint::from(1u8) << bits);
        let lane = |lane| ring.gather_public(&powers, exponents.len(), |index| index * lanes + lane);
        let horner = |higher, piece| ring.mul(&ring.pow_public(&higher, &shift), &piece);
        (0..lanes).rev().map(lane).reduce(horner).expect("there is a lane")
    }

    /// For each exponent and offset, the power whose strips are the exponent's `bits` bits from that offset on.
    fn pow_of_pieces(&self, ring: &Ring, pieces: &[(&Nat, usize)], bits: usize) -> Residues {
        ring.build(pieces.len(), TABLES * bits, |multiplier, block, out| {
            let (modulus, row) = (multiplier.modulus, multiplier.modulus.row_len());
            let [mut first, mut second, mut pair] = [(); 3].map(|()| Words::zero(out.len()));
            // Below TABLES · 2^bits · 3N, which R exceeds at every key size.
            let (mut patterns, mut sum_of_ks) = (Words::zero(modulus.lanes()), Words::zero(row));
            for bit in (0..bits).rev() {
                sum_of_ks.iter_mut().for_each(|word| *word <<= 1);
                let mut look_up = |entry: &mut [u64], table: usize| {
                    for (pattern, (exponent, offset)) in patterns.iter_mut().zip(ring.lanes_of(pieces, block)) {
                        let place = |tooth| (table * TEETH + tooth) * self.strip_bits + offset + bit;
                        *pattern = (0..TEETH).fold(0, |found, tooth| found | exponent.field(place(tooth), 1) << tooth);
                    }
                    modulus.kernel.look_up(entry, &self.tables[table], &patterns);
                    sum_of_ks.iter_mut().zip(&entry[row..]).for_each(|(sum, k)| *sum = sum.wrapping_add(*k));
                };
                // The first table has no partner.
                look_up(&mut first, 0);
                if bit + 1 == bits {
                    out[..row].copy_from_slice(&first[..row]);
                } else {
                    multiplier.square(out);
                    multiplier.mul(out, &first[..row]);
                }
                for table in (1..TABLES).step_by(2) {
                    look_up(&mut first, table);
                    look_up(&mut second, table + 1);
                    multiplier.mul_rows(&mut pair, &first[..row], &second[..row]);
                    multiplier.mul(out, &pair);
                }
                modulus.carry(&mut sum_of_ks);
            }
            multiplier.mul_one_minus(out, &sum_of_ks);
        })
    }
}
