//! The AVX-512 IFMA kernel for a value that has no seven others beside it: one lane of 52-bit limbs,
//! with eight columns of a product in each vector.
//!
//! Its limbs and its R are those of the eight-lane kernel, so a value moves between the two by copying.
//! A reduction finds its whole quotient with one short product, since digit by digit would leave the
//! multipliers waiting.

use bytemuck::{cast_slice, pod_read_unaligned};

use super::ifma::{self, LANES, LIMB_MASK, Lanes, RADIX, with_lanes};
use super::{Kernel, one_lane};

/// L at 4096 bits.
const MAX_LIMBS: usize = 80;
/// Sums kept apart, so that no multiplication waits for the one before it.
const CHAINS: usize = 4;
/// Zeros on both sides of an operand, for the vectors that hang over its ends.
const MARGIN: usize = LANES + CHAINS;

pub(super) struct Lone<L>(pub L);

/// Adds column `first + i` of a·b to each `columns[i]`.
#[inline(always)]
fn add_columns<L: Lanes>(v: L, columns: &mut [u64], first: usize, a: &[u64], b: &[u64]) {
    let limbs = a.len();
    let mut a_padded = [0; MARGIN + MAX_LIMBS + MARGIN];
    let mut b_padded = [0; 1 + MAX_LIMBS + CHAINS];
    a_padded[MARGIN..][..limbs].copy_from_slice(a);
    b_padded[1..][..limbs].copy_from_slice(b);

    // Column c takes the low half of a[c − j]·b[j] and the high half of a[c − j]·b[j − 1], for each j.
    for (eight, c) in columns.chunks_mut(LANES).zip((first..).step_by(LANES)) {
        let [mut low, mut high] = [[v.splat(0); CHAINS]; 2];
        for j in ((c + 1).saturating_sub(limbs)..(c + LANES).min(limbs + 1)).step_by(CHAINS) {
            let a = &a_padded[MARGIN + c + 1 - j - CHAINS..][..LANES + CHAINS - 1];
            let b = &b_padded[j..][..=CHAINS];
            for chain in 0..CHAINS {
                let a = pod_read_unaligned(cast_slice(&a[CHAINS - 1 - chain..][..LANES]));
                low[chain] = v.add_low(low[chain], a, v.splat(b[chain + 1]));
                high[chain] = v.add_high(high[chain], a, v.splat(b[chain]));
            }
        }
        let mut sum = v.add(low[0], high[0]);
        for chain in 1..CHAINS {
            sum = v.add(sum, v.add(low[chain], high[chain]));
        }
        let sums: [u64; LANES] = bytemuck::cast(sum);
        match eight.first_chunk_mut::<LANES>() {
            Some(eight) => *eight = bytemuck::cast(v.add(sum, bytemuck::cast(*eight))),
            None => eight.iter_mut().zip(sums).for_each(|(column, sum)| *column += sum),
        }
    }
}

/// Sets `limbs` to the sum of `columns` and `carry`, modulo R.
#[inline(always)]
fn carry_into(limbs: &mut [u64], columns: &[u64], mut carry: u64) {
    for (limb, column) in limbs.iter_mut().zip(columns) {
        let sum = column.wrapping_add(carry);
        (*limb, carry) = (sum & LIMB_MASK, sum >> RADIX);
    }
}

impl<L: Lanes> Kernel for Lone<L> {
    fn name(&self) -> &'static str {
        "ifma"
    }

    fn lanes(&self) -> usize {
        1
    }

    fn radix(&self) -> usize {
        RADIX
    }

    fn limbs(&self, bits: usize) -> usize {
        ifma::limbs(bits)
    }

    fn add_product(&self, wide: &mut [u64], a: &[u64], b: &[u64]) {
        with_lanes!(self.0, { add_columns(self.0, wide, 0, a, b) });
    }

    fn square(&self, wide: &mut [u64], a: &[u64]) {
        self.add_product(wide, a, a);
    }

    fn double(&self, wide: &mut [u64]) {
        with_lanes!(self.0, { one_lane::double(wide) });
    }

    fn add_complement(&self, wide: &mut [u64], quotient: &[u64], offset: &[u64]) {
        with_lanes!(self.0, { one_lane::add_complement(wide, quotient, offset, LIMB_MASK) });
    }

    fn reduce(&self, out: &mut [u64], wide: &mut [u64], quotient: &mut [u64], n: &[u64], inverse: &[u64]) {
        let (v, top) = (self.0, n.len() - 1);
        with_lanes!(v, {
            carry_into(quotient, wide, 0);
            out.fill(0);
            add_columns(v, out, 0, inverse, quotient);
            carry_into(quotient, out, 0);
            // The lower half of wide + quotient·n is 0, so what its top column lacks of a multiple of 2⁵²
            // is exactly what the columns below would carry in. They need not be computed.
            add_columns(v, &mut wide[top..], top, n, quotient);
            carry_into(out, &wide[top + 1..], wide[top].wrapping_add(LIMB_MASK) >> RADIX);
            wide.fill(0);
        });
    }

    fn select(&self, out: &mut [u64], rows: &[u64], index: &[u64]) {
        with_lanes!(self.0, { one_lane::select(out, rows, index[0]) });
    }

    fn look_up(&self, out: &mut [u64], table: &[u64], index: &[u64]) {
        with_lanes!(self.0, { one_lane::look_up(out, table, index[0]) });
    }
}
