//! Opening vectors under masks: the store keeps M, and the lead sees Z = X + M, for each packed plaintext X.
//!
//! M is within 2⁻⁴¹ a value of uniform modulo N. So it hides X whatever X is, even if a range is a lie.

use super::claims::Audit;
use super::{Encrypted, Side};
use crate::arith::{Nat, Residues};
use crate::base::{MASK_MARGIN, Result, Rng};
use crate::paillier::{Ciphertexts, Packing, PublicKey, Range};
use crate::shares::{Masked, Reason};

/// What a slot has above its value, if no carry is to leave it.
pub(super) const GAP_BITS: usize = MASK_MARGIN + 1;

/// A vector, and the slots to open it in. Each value is counted from the minimum of `range`, which includes its own.
pub(super) struct Slots<'x> {
    pub x: &'x Encrypted,
    pub range: Range,
    pub packing: Packing,
}

/// What the sides will do with their halves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// Make shares of each value, with the carries between slots.
    Shares,
    /// Read each slot on its own. The slots have [`GAP_BITS`] to spare, and no mask carries out of one.
    Digits,
    /// Nothing with slots, so there is nothing to check about them.
    Whole,
}

impl Side {
    /// Each side's halves of the vectors, all in one opening. If a range is only claimed there is an audit too, which
    /// must be settled before a result leaves the job.
    pub(super) async fn open<const COUNT: usize>(
        &mut self,
        reason: Reason,
        purpose: Use,
        vectors: [Slots<'_>; COUNT],
    ) -> Result<([Masked; COUNT], Option<Audit>)> {
        let key = &self.key();
        let is_audited = purpose != Use::Whole && vectors.iter().any(|slots| slots.x.shape.is_claimed);
        let mut audit = if is_audited { Some(self.start_audit(&vectors).await?) } else { None };

        let mut halves = Vec::new();
        if self.party.is_store() {
            let mut plaintexts = Vec::new();
            for slots in &vectors {
                plaintexts.push(slots.packed(key));
                halves.extend((0..slots.plaintexts()).map(|_| slots.mask(key, purpose, &mut self.party.rng)));
            }
            if let Some(audit) = &audit {
                plaintexts.push(audit.weighted_sum(key, &vectors));
                halves.push(full_mask(key, &mut self.party.rng));
            }
            self.show_masked(&key.mod_n2().concat(&Vec::from_iter(&plaintexts)), &halves).await?;
        } else {
            let total = vectors.iter().map(Slots::plaintexts).sum::<usize>() + usize::from(is_audited);
            halves = self.see_masked(reason, total).await?;
        }

        if let Some(audit) = &mut audit {
            audit.half = halves.pop().expect("the weighted sum came last");
        }
        let mut halves = halves.into_iter();
        let masked = vectors.map(|slots| Masked {
            halves: halves.by_ref().take(slots.plaintexts()).collect(),
            packing: slots.packing,
            len: slots.x.shape.len,
            range: slots.range,
        });
        Ok((masked, audit))
    }
}

impl Slots<'_> {
    /// Needs the store.
    pub fn ciphertexts(&self) -> &Ciphertexts {
        self.x.ciphertexts.as_ref().expect("the store has the ciphertexts")
    }

    fn plaintexts(&self) -> usize {
        self.packing.plaintexts_for(self.x.shape.len)
    }

    /// Ciphertexts of each X.
    fn packed(&self, key: &PublicKey) -> Residues {
        let x = self.ciphertexts();
        let packed = if x.packing() == self.packing { x.residues() } else { &x.pack(self.packing) };
        key.add_plain(packed, &self.packing.repeat(key, &-self.range.min_steps(), x.len()))
    }

    fn mask(&self, key: &PublicKey, purpose: Use, rng: &mut Rng) -> Nat {
        // A slot can carry only if the mask has all ones in its gap.
        let Packing { slot_bits, slots } = self.packing;
        let gap = |mask: &Nat, slot: usize| mask.field((slot + 1) * slot_bits - GAP_BITS, GAP_BITS);
        loop {
            let mask = full_mask(key, rng);
            if purpose != Use::Digits || (0..slots).all(|slot| gap(&mask, slot) != (1 << GAP_BITS) - 1) {
                return mask;
            }
        }
    }
}

/// Uniform below N − 2^(|N| − 43). Values in their slots add less than that power, so their sum does not wrap.
fn full_mask(key: &PublicKey, rng: &mut Rng) -> Nat {
    let limit = key.n().wrapping_sub(&Nat::power_of_two(key.mask_bits() - GAP_BITS));
    loop {
        let mask = Nat::random(key.bits(), rng);
        if mask.less_than(&limit).to_bool() {
            return mask;
        }
    }
}
