//! All-but-one transfer of seeds, from binary trees and base transfers.
//!
//! The sender's secret Δ is cut into 32 groups of 4 bits. For each group the chooser has 16 seeds,
//! and the sender all but the one that those bits number. The sender keeps seed x at place x ⊕ Δ,
//! so the gap is always at place 0 and no memory access depends on Δ.

use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use crate::base::Rng;
use crate::shares::{Secret, secret};

pub(super) const GROUP_BITS: usize = 4;
pub(super) const GROUPS: usize = 128 / GROUP_BITS;
pub(super) const SEEDS: usize = 1 << GROUP_BITS;

/// For each bit of Δ, the sums of a tree level's left and right nodes, each under a base pad.
pub(super) type Sums = [u8; 128 * 2 * 16];

fn children(node: u128) -> [u128; 2] {
    bytemuck::cast(blake3::derive_key("veilfit seed tree", &node.to_le_bytes()))
}

fn sum(nodes: &[u128]) -> u128 {
    nodes.iter().fold(0, |sum, node| sum ^ node)
}

/// The chooser's seeds, and the sums for the sender.
pub(super) fn grow(pads: [&[u128]; 2], rng: &mut Rng) -> (Secret<u128>, Vec<u8>) {
    let (mut seeds, mut sums) = (rng.vec::<u128>(GROUPS * SEEDS), Vec::new());
    for (group, tree) in seeds.chunks_mut(SEEDS).enumerate() {
        for level in 0..GROUP_BITS {
            let (left, right) = tree[..2 << level].split_at_mut(1 << level);
            left.iter_mut().zip(&mut *right).for_each(|(left, right)| [*left, *right] = children(*left));
            for (side, pads) in [left, right].into_iter().zip(pads) {
                sums.extend((sum(side) ^ pads[group * GROUP_BITS + level]).to_le_bytes());
            }
        }
    }
    (seeds, sums)
}

/// The sender's seeds. At each level its base pad opens the sum on the side that Δ does not take.
pub(super) fn regrow(delta: u128, pads: &[u128], sums: &Sums) -> Secret<u128> {
    let (mut seeds, sums) =
        (secret([0; GROUPS * SEEDS]), Zeroizing::new(bytemuck::pod_read_unaligned::<[[u128; 2]; 128]>(sums)));
    for (group, tree) in seeds.chunks_mut(SEEDS).enumerate() {
        for level in 0..GROUP_BITS {
            let bit = group * GROUP_BITS + level;
            let goes_right = Choice::from((delta >> bit) as u8 & 1);
            let (taken, other) = tree[..2 << level].split_at_mut(1 << level);
            for (taken, other) in taken.iter_mut().zip(&mut *other).skip(1) {
                [*taken, *other] = children(*taken);
                u128::conditional_swap(taken, other, goes_right);
            }
            other[0] =
                u128::conditional_select(&sums[bit][1], &sums[bit][0], goes_right) ^ pads[bit] ^ sum(&other[1..]);
        }
    }
    seeds
}
