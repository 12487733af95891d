//! Shares from a masked decryption.
//!
//! The store has a mask M and the lead has Z = X + M, where X is packed in slots of s bits, each with its
//! top bit clear. The carry out of slot j is then cⱼ = top(Mⱼ) ∧ ¬top(Zⱼ), and xⱼ = Zⱼ − Mⱼ − cⱼ₋₁ + 2ˢcⱼ.

use super::integers::wrapped;
use super::{Bits, Party, Secret, Shared, secret};
use crate::arith::Nat;
use crate::base::{Result, ensure};
use crate::paillier::{Packing, Range};

/// One side's half of an opened vector. A slot of X holds a value minus the range's minimum.
pub(crate) struct Masked {
    /// Each M at the store, each Z at the lead.
    pub halves: Vec<Nat>,
    pub packing: Packing,
    pub range: Range,
    pub len: usize,
}

impl Masked {
    /// `bits` ≤ 128 bits of each slot, from its bit `offset`.
    fn fields(&self, offset: usize, bits: usize) -> Secret<u128> {
        let Packing { slot_bits, slots } = self.packing;
        secret((0..self.len).map(|index| {
            let (half, start) = (&self.halves[index / slots], index % slots * slot_bits + offset);
            (u128::from(half.field(start, 64)) | u128::from(half.field(start + 64, 64)) << 64)
                & u128::MAX >> (128 - bits)
        }))
    }

    /// For each slot, what `of_slots` says of the one below it, or 0 for the lowest of a plaintext.
    fn below(&self, of_slots: &[u128]) -> Secret<u128> {
        secret((0..self.len).map(|index| if index % self.packing.slots == 0 { 0 } else { of_slots[index - 1] }))
    }
}

impl Party {
    /// The values in a ring of `width` bits, for one transfer each.
    pub async fn unmask(&mut self, x: &Masked, width: usize) -> Result<Shared> {
        let slot_bits = x.packing.slot_bits;
        ensure!(slot_bits < 128, Range, "slots of {slot_bits} bits are too wide for integer shares");
        let mut shared = Shared::new(x.fields(0, slot_bits), width, x.range.clone())?;
        let carries = self.private_products(&[&self.carry_factor(x)], width).await?.remove(0);
        let min = wrapped(x.range.min_steps());
        for ((share, out), into) in shared.shares.iter_mut().zip(carries.iter()).zip(x.below(&carries).iter()) {
            let slot = if self.is_store() { min.wrapping_sub(*share) } else { *share };
            *share = slot.wrapping_sub(*into).wrapping_add(out << slot_bits);
        }
        Ok(shared)
    }

    /// This side's factor of each carry: top(M) at the store, and ¬top(Z) at the lead.
    fn carry_factor(&self, x: &Masked) -> Bits {
        let top = Bits::at(&x.fields(x.packing.slot_bits - 1, 1), 0);
        if self.is_store() { top } else { top.flipped() }
    }

    /// Each slot's carry, and how many of the `flags` are set, for one transfer each.
    ///
    /// Each of those is the lead's number less the store's, as whole numbers. That is wrong only if the store's,
    /// which is uniform, falls within the difference of 2⁶⁴.
    pub async fn carries_and_count(&mut self, x: &Masked, flags: &[Bits]) -> Result<(Secret<u64>, u64)> {
        let factor = self.carry_factor(x);
        let products = self.private_products(&Vec::from_iter([&factor].into_iter().chain(flags)), 64).await?;
        let mut count = 0u128;
        for (flags, products) in flags.iter().zip(&products[1..]) {
            for (index, both) in products.iter().enumerate() {
                count = count.wrapping_add(flags.get(index)).wrapping_sub(both << 1);
            }
        }
        let is_store = self.is_store();
        let of_difference = |share: u128| if is_store { share.wrapping_neg() as u64 } else { share as u64 };
        Ok((secret(products[0].iter().map(|&share| of_difference(share))), of_difference(count)))
    }

    /// The bits of each value minus the range's minimum, however wide.
    pub async fn unmask_bits(&mut self, x: &Masked) -> Result<Vec<Bits>> {
        self.unmask_low_bits(x, x.range.span().bits()).await
    }

    /// The low `bits` bits of each slot.
    ///
    /// Subtracting from one bit below a slot yields the right borrow, since X is 0 there. The sides add
    /// M and ¬Z, because Z − M = ¬(¬Z + M).
    pub async fn unmask_low_bits(&mut self, x: &Masked, bits: usize) -> Result<Vec<Bits>> {
        let mut mine = vec![Bits::at(&x.below(&x.fields(x.packing.slot_bits - 1, 1)), 0)];
        for offset in (0..bits).step_by(128) {
            let part = (bits - offset).min(128);
            mine.extend(Bits::of_values(&x.fields(offset, part), part));
        }
        if !self.is_store() {
            mine = mine.into_iter().map(Bits::flipped).collect();
        }
        let sum = self.add_private(&mine, 1).await?;
        Ok(sum.iter().map(|bit| self.not(bit)).collect())
    }
}
