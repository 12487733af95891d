//! Transposition of 64 × 64 bit matrices.

use zeroize::Zeroizing;

/// Treats each of the first `width` words of 64 rows, `stride` words apart, as one matrix, and
/// transposes them all: bit j of row i becomes bit i of row j.
#[inline]
pub(super) fn transpose(rows: &mut [u64], stride: usize, width: usize) {
    // Each pass swaps the off-diagonal quarters of every block of 2·half rows.
    for half in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for block in rows[..64 * stride].chunks_exact_mut(2 * half * stride) {
            let (upper, lower) = block.split_at_mut(half * stride);
            for (upper, lower) in upper.chunks_exact_mut(stride).zip(lower.chunks_exact_mut(stride)) {
                for (upper, lower) in upper[..width].iter_mut().zip(lower) {
                    let swapped = (*upper >> half ^ *lower) & low_halves;
                    *upper ^= swapped << half;
                    *lower ^= swapped;
                }
            }
        }
    }
}

/// Sets `planes[i]` to bit i of each of up to 64 values, for up to 128 planes.
pub(super) fn bit_planes(values: &[u128], planes: &mut [u64]) {
    if planes.len() <= 2 {
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = values.iter().rev().fold(0, |plane, &value| plane << 1 | value as u64 >> bit & 1);
        }
        return;
    }
    let mut rows = Zeroizing::new([0u128; 64]);
    rows[..values.len()].copy_from_slice(values);
    transpose(bytemuck::cast_slice_mut(&mut rows[..]), 2, 2);
    planes.iter_mut().enumerate().for_each(|(bit, plane)| *plane = (rows[bit % 64] >> (bit & 64)) as u64);
}
