//! Powers modulo many different squares, with a modulus in each lane.

use super::Nat;
use super::kernel::{Kernels, Words};
use super::montgomery::{Modulus, Multiplier};
use crate::base::threads::spread;

/// A base to a secret exponent, modulo the square of an odd `n`.
pub(crate) struct Power<'a> {
    pub n: &'a Nat,
    pub base: Nat,
    pub exponent: Nat,
}

/// An integer for each power that is congruent to it, though not always the least. All `n` have one capacity,
/// and the exponents are below 2^bits.
pub(crate) fn powers_modulo_squares(powers: &[Power], bits: usize) -> Vec<Nat> {
    on(Kernels::chosen(), powers, bits)
}

pub(super) fn on(kernels: Kernels, powers: &[Power], bits: usize) -> Vec<Nat> {
    let kernel = kernels.for_count(powers.len());
    let groups = spread(powers.chunks(kernel.lanes()), |group| {
        let (moduli, bases): (Vec<_>, Vec<_>) = group.iter().map(|power| (power.n.clone(), power.base.clone())).unzip();
        let modulus = Modulus::new(kernel, &moduli, 2);
        let (mut base, mut result) = (Words::zero(modulus.block_len()), Words::zero(modulus.block_len()));
        let mut multiplier = Multiplier::new(&modulus);
        multiplier.enter(&mut base, &bases);
        multiplier.pow(&mut result, &[(&base, bits)], |_, lane| &group[lane % group.len()].exponent);
        multiplier.leave(&mut result);
        let (a, b) = result.split_at(modulus.row_len());
        let integer = |(lane, n)| modulus.read_lane(b, lane).mul(n).wrapping_add(&modulus.read_lane(a, lane));
        moduli.iter().enumerate().map(integer).collect::<Vec<_>>()
    });
    groups.into_iter().flatten().collect()
}
