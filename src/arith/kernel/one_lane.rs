//! What the kernels of one lane do alike. Each function is inlined, to be compiled for its caller's instructions.

use subtle::{ConditionallySelectable, ConstantTimeEq};

use super::TABLE_ENTRIES;

/// All ones if the two are equal, else zero.
#[inline(always)]
fn mask(entry: usize, index: u64) -> u64 {
    u64::conditional_select(&0, &u64::MAX, (entry as u64).ct_eq(&index))
}

#[inline(always)]
pub(super) fn double(wide: &mut [u64]) {
    wide.iter_mut().for_each(|column| *column <<= 1);
}

#[inline(always)]
pub(super) fn add_folded(columns: &mut [u64], row: &[u64], half_r: &[u64], radix: usize) {
    let top = row.len() - 1;
    let is_set = mask(1, row[top] >> (radix - 1));
    for (place, ((column, limb), half)) in columns.iter_mut().zip(row).zip(half_r).enumerate() {
        let kept = !(u64::from(place == top) << (radix - 1));
        *column = column.wrapping_add(limb & kept).wrapping_add(half & is_set);
    }
}

#[inline(always)]
pub(super) fn select(out: &mut [u64], rows: &[u64], index: u64) {
    out.fill(0);
    for (entry, row) in rows.chunks_exact(out.len()).enumerate() {
        let mask = mask(entry, index);
        for (out, limb) in out.iter_mut().zip(row) {
            *out |= limb & mask;
        }
    }
}

#[inline(always)]
pub(super) fn look_up(out: &mut [u64], table: &[u64], index: u64) {
    let masks: [u64; TABLE_ENTRIES] = std::array::from_fn(|entry| mask(entry, index));
    for (out, limbs) in out.iter_mut().zip(table.as_chunks::<TABLE_ENTRIES>().0) {
        let mut found = 0;
        for (limb, mask) in limbs.iter().zip(&masks) {
            found |= limb & mask;
        }
        *out = found;
    }
}
