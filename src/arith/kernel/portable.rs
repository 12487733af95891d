//! The kernel for any 64-bit CPU: one lane of 64-bit limbs, with products summed column by column.

use subtle::{ConditionallySelectable, ConstantTimeEq};

use super::{HEADROOM_BITS, Kernel, TABLE_ENTRIES};

pub(super) struct Portable;

/// The 192-bit sum of one column of a product, with the carry from the columns before it.
#[derive(Default)]
struct Column {
    low: u128,
    high: u64,
}

impl Column {
    #[inline(always)]
    fn add(&mut self, term: u128) {
        let (low, carry) = self.low.overflowing_add(term);
        (self.low, self.high) = (low, self.high.wrapping_add(carry.into()));
    }

    #[inline(always)]
    fn add_product(&mut self, a: u64, b: u64) {
        self.add(u128::from(a) * u128::from(b));
    }

    /// Adds a[0]·b[last] + a[1]·b[last − 1] + …, for slices of one length.
    #[inline(always)]
    fn add_diagonal(&mut self, a: &[u64], b: &[u64]) {
        for (&a, &b) in a.iter().zip(b.iter().rev()) {
            self.add_product(a, b);
        }
    }

    /// Gives up the column's limb and keeps the rest as the next column's carry.
    #[inline(always)]
    fn shift(&mut self) -> u64 {
        let limb = self.low as u64;
        (self.low, self.high) = (self.low >> 64 | u128::from(self.high) << 64, 0);
        limb
    }
}

/// All ones if the two are equal, else zero.
fn mask(entry: usize, index: u64) -> u64 {
    u64::conditional_select(&0, &u64::MAX, (entry as u64).ct_eq(&index))
}

impl Kernel for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }

    fn lanes(&self) -> usize {
        1
    }

    fn radix(&self) -> usize {
        64
    }

    fn limbs(&self, bits: usize) -> usize {
        (bits + HEADROOM_BITS).div_ceil(64)
    }

    fn add_product(&self, wide: &mut [u64], a: &[u64], b: &[u64]) {
        let (lower, upper) = wide.split_at_mut(a.len());
        let mut column = Column::default();
        for (k, limb) in lower.iter_mut().enumerate() {
            column.add((*limb).into());
            column.add_diagonal(&a[..=k], &b[..=k]);
            *limb = column.shift();
        }
        for (k, limb) in upper.iter_mut().enumerate() {
            column.add((*limb).into());
            column.add_diagonal(&a[k + 1..], &b[k + 1..]);
            *limb = column.shift();
        }
    }

    fn square(&self, wide: &mut [u64], a: &[u64]) {
        let mut column = Column::default();
        for (k, limb) in wide.iter_mut().enumerate() {
            let span = &a[(k + 1).saturating_sub(a.len())..(k + 1).min(a.len())];
            let half = span.len() / 2;
            column.add_diagonal(&span[..half], &span[span.len() - half..]);
            *limb = column.shift();
        }
        for (pair, &limb) in wide.as_chunks_mut::<2>().0.iter_mut().zip(a) {
            column.add_product(limb, limb);
            for limb in pair {
                column.add(u128::from(*limb) << 1);
                *limb = column.shift();
            }
        }
    }

    fn double(&self, wide: &mut [u64]) {
        let mut carry = 0;
        for limb in wide {
            (*limb, carry) = (*limb << 1 | carry, *limb >> 63);
        }
    }

    fn add_complement(&self, wide: &mut [u64], quotient: &[u64], offset: &[u64]) {
        let terms = quotient.iter().zip(offset).map(|(&q, &offset)| u128::from(!q) + u128::from(offset));
        let mut sum = 0u128;
        for (limb, term) in wide.iter_mut().zip(terms.chain(std::iter::repeat(0))) {
            sum = (sum >> 64).wrapping_add(term).wrapping_add((*limb).into());
            *limb = sum as u64;
        }
    }

    fn reduce(&self, out: &mut [u64], wide: &mut [u64], quotient: &mut [u64], n: &[u64], inverse: &[u64]) {
        let (lower, upper) = wide.split_at_mut(n.len());
        let mut column = Column::default();
        for (k, limb) in lower.iter_mut().enumerate() {
            column.add(std::mem::take(limb).into());
            column.add_diagonal(&quotient[..k], &n[1..=k]);
            quotient[k] = (column.low as u64).wrapping_mul(inverse[0]);
            column.add_product(quotient[k], n[0]);
            column.shift();
        }
        for (k, (limb, out)) in upper.iter_mut().zip(out).enumerate() {
            column.add(std::mem::take(limb).into());
            column.add_diagonal(&quotient[k + 1..], &n[k + 1..]);
            *out = column.shift();
        }
        debug_assert_eq!(column.low, 0, "the result is below R");
    }

    fn select(&self, out: &mut [u64], rows: &[u64], index: &[u64]) {
        out.fill(0);
        for (entry, row) in rows.chunks_exact(out.len()).enumerate() {
            let mask = mask(entry, index[0]);
            out.iter_mut().zip(row).for_each(|(out, limb)| *out |= limb & mask);
        }
    }

    fn look_up(&self, out: &mut [u64], table: &[u64], index: &[u64]) {
        let masks: [u64; TABLE_ENTRIES] = std::array::from_fn(|entry| mask(entry, index[0]));
        for (out, limbs) in out.iter_mut().zip(table.as_chunks::<TABLE_ENTRIES>().0) {
            *out = limbs.iter().zip(&masks).fold(0, |found, (limb, mask)| found | limb & mask);
        }
    }
}
