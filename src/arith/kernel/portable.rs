//! The kernel for any 64-bit CPU: one lane of 60-bit limbs, with products summed column by column.
//!
//! The four spare bits let 256 products add up in 128 bits, where full limbs would need a third word
//! and an addition more for each. A column has at most 69.

use super::{HEADROOM_BITS, Kernel, one_lane};

const RADIX: usize = 60;
const LIMB_MASK: u64 = (1 << RADIX) - 1;

pub(super) struct Portable;

#[inline(always)]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// a[0]·b[last] + a[1]·b[last − 1] + …, for slices of one length.
#[inline(always)]
fn diagonal(a: &[u64], b: &[u64]) -> u128 {
    let ((a_runs, a_rest), (b_rest, b_runs)) = (a.as_chunks::<8>(), b.as_rchunks::<8>());
    let add = |sum: u128, (&a, &b): (&u64, &u64)| sum.wrapping_add(product(a, b));
    let rest = a_rest.iter().zip(b_rest.iter().rev()).fold(0, add);
    a_runs.iter().zip(b_runs.iter().rev()).fold(rest, |sum, (a, b)| a.iter().zip(b.iter().rev()).fold(sum, add))
}

/// The sum of one column, with the carry from the columns before it.
#[derive(Default)]
struct Column(u128);

impl Column {
    #[inline(always)]
    fn add(&mut self, term: impl Into<u128>) -> &mut Self {
        self.0 = self.0.wrapping_add(term.into());
        self
    }

    /// Gives up the column's limb and keeps the rest as the next column's carry.
    #[inline(always)]
    fn shift(&mut self) -> u64 {
        let limb = self.0 as u64 & LIMB_MASK;
        self.0 >>= RADIX;
        limb
    }
}

impl Kernel for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }

    fn lanes(&self) -> usize {
        1
    }

    fn radix(&self) -> usize {
        RADIX
    }

    fn limbs(&self, bits: usize) -> usize {
        (bits + HEADROOM_BITS).div_ceil(RADIX)
    }

    fn add_product(&self, wide: &mut [u64], a: &[u64], b: &[u64]) {
        let ((lower, upper), b) = (wide.split_at_mut(a.len()), &b[..a.len()]);
        let mut column = Column::default();
        for (k, limb) in lower.iter_mut().enumerate() {
            *limb = column.add(*limb).add(diagonal(&a[..=k], &b[..=k])).shift();
        }
        for (k, limb) in upper.iter_mut().enumerate() {
            *limb = column.add(*limb).add(diagonal(&a[k + 1..], &b[k + 1..])).shift();
        }
    }

    fn square(&self, wide: &mut [u64], a: &[u64]) {
        let mut column = Column::default();
        for (k, limb) in wide.iter_mut().enumerate() {
            let span = &a[(k + 1).saturating_sub(a.len())..(k + 1).min(a.len())];
            let half = span.len() / 2;
            if span.len() % 2 == 1 {
                column.add(product(span[half], span[half]));
            }
            *limb = column.add(diagonal(&span[..half], &span[span.len() - half..]) << 1).shift();
        }
    }

    fn double(&self, wide: &mut [u64]) {
        one_lane::double(wide);
    }

    fn add_folded(&self, columns: &mut [u64], row: &[u64], half_r: &[u64]) {
        one_lane::add_folded(columns, row, half_r, RADIX);
    }

    fn reduce(&self, out: &mut [u64], wide: &mut [u64], quotient: &mut [u64], n: &[u64], inverse: &[u64]) {
        let ((lower, upper), quotient) = (wide.split_at_mut(n.len()), &mut quotient[..n.len()]);
        let mut column = Column::default();
        for (k, limb) in lower.iter_mut().enumerate() {
            column.add(std::mem::take(limb)).add(diagonal(&n[1..=k], &quotient[..k]));
            quotient[k] = (column.0 as u64).wrapping_mul(inverse[0]) & LIMB_MASK;
            column.add(product(quotient[k], n[0])).shift();
        }
        for (k, (limb, out)) in upper.iter_mut().zip(out).enumerate() {
            *out = column.add(std::mem::take(limb)).add(diagonal(&quotient[k + 1..], &n[k + 1..])).shift();
        }
    }

    fn select(&self, out: &mut [u64], rows: &[u64], index: &[u64]) {
        one_lane::select(out, rows, index[0]);
    }

    fn look_up(&self, out: &mut [u64], table: &[u64], index: &[u64]) {
        one_lane::look_up(out, table, index[0]);
    }
}
