//! Checking a range that is only claimed, without either server learning the outcome.
//!
//! A value outside its range spills into the slots beside it, and the job would compute on other numbers than the
//! ciphertexts hold. So the sides compare the two:
//!
//! 1. The store draws a weight r of 40 bits for each ciphertext, and opens Σ r·P under a mask, where P is its plaintext.
//! 2. Each side works out its half of Σ r·P′ from its half of the slots, where P′ is what the job takes P to be.
//! 3. That leaves each with a number modulo N. The two are equal if every P′ is P, and otherwise once in 2⁴⁰.
//! 4. Each hashes its number into a stream. The lead adds its stream to all that it encrypts, and the store takes off
//!    its own. So the result is right, or else noise that no decryption accepts.
//!
//! An outcome that a server could see would tell it whether a value lies in any range that it cared to claim.

use super::Side;
use super::masking::Slots;
use crate::arith::{Nat, Residues};
use crate::base::codec::{Reader, decode, encode};
use crate::base::{MASK_MARGIN, Result, Rng};
use crate::paillier::PublicKey;
use crate::shares::{Bits, Masked};

const WEIGHT_BITS: usize = MASK_MARGIN;

/// A check that has begun.
pub(super) struct Audit {
    vectors: Vec<Weighted>,
    /// The weight of the number of faults.
    fault_weight: u128,
    /// This side's half of the opened Σ r·P.
    pub half: Nat,
}

struct Weighted {
    /// One for each of the vector's own ciphertexts.
    weights: Vec<u128>,
    values_per_ciphertext: usize,
}

impl Side {
    /// Step 1: the weights. Whoever made the ciphertexts cannot foresee them.
    pub(super) async fn start_audit(&mut self, vectors: &[Slots<'_>]) -> Result<Audit> {
        let seed = if self.party.is_store() {
            let seed: [u8; 32] = self.party.rng.array();
            self.party.send(seed.to_vec()).await.map(|()| seed)?
        } else {
            decode(&self.party.receive().await?, Reader::array)?
        };
        let mut stream = Rng::from_seed(&seed);
        let mut weight = || u128::from(stream.u64() >> (64 - WEIGHT_BITS));
        let weighted = |slots: &Slots| Weighted {
            weights: (0..slots.x.shape.count()).map(|_| weight()).collect(),
            values_per_ciphertext: slots.x.shape.packing.slots,
        };
        let vectors = vectors.iter().map(weighted).collect();
        Ok(Audit { vectors, fault_weight: weight(), half: Nat::from(0) })
    }

    /// Steps 2 to 4, for vectors that were opened as digits. It takes no message.
    pub(super) fn settle_digits(&mut self, audit: Option<Audit>, vectors: &[Masked]) {
        let Some(audit) = audit else { return };
        let key = &self.key();
        let mut sum = Nat::from(0);
        for (weighted, x) in audit.vectors.iter().zip(vectors) {
            sum = weighted.half_of_sum(key, x, &vec![0; x.len]).add_mod(&sum, key.n());
        }
        self.spoil_unless_equal(&audit, &sum);
    }

    /// Steps 2 to 4, for a vector whose bits were shared. It takes one round of transfers.
    ///
    /// The shared bits are those of P′ only while the spare bits of each slot are clear. So `faults` must have those
    /// bits, and may have any others that mark a value as wrong.
    pub(super) async fn settle_bits(&mut self, audit: Option<Audit>, x: &Masked, faults: &[Bits]) -> Result<()> {
        let Some(audit) = audit else { return Ok(()) };
        let key = &self.key();
        let (carries, faults) = self.party.carries_and_count(x, faults).await?;
        let sum = audit.vectors[0].half_of_sum(key, x, &carries);
        self.spoil_unless_equal(&audit, &sum.add_mod(&(audit.fault_weight * u128::from(faults)).into(), key.n()));
        Ok(())
    }

    fn spoil_unless_equal(&mut self, audit: &Audit, half_of_sum: &Nat) {
        let key = self.key();
        let number = audit.half.sub_mod(half_of_sum, key.n());
        let number = zeroize::Zeroizing::new(encode(|writer| number.write(writer, key.bytes())));
        self.spoiler = Some(Rng::derived("veilfit 2 claimed range", &number));
    }

    /// This side's plaintexts with its stream added, if there was an audit.
    pub(super) fn spoil(&mut self, plaintexts: Vec<Nat>) -> Vec<Nat> {
        let key = self.key();
        let Some(stream) = &mut self.spoiler else { return plaintexts };
        plaintexts.iter().map(|plaintext| plaintext.add_mod(&Nat::random(key.mask_bits(), stream), key.n())).collect()
    }

    /// Tells the store whether the claims were true. Only a job that shows it the values' order anyway may do this.
    pub(super) async fn reveal_whether_claims_hold(&mut self) -> Result<bool> {
        let Some(stream) = &mut self.spoiler else { return Ok(true) };
        let mine = stream.array::<32>().to_vec();
        if self.party.is_store() {
            return Ok(self.party.receive().await? == mine);
        }
        self.party.send(mine).await.map(|()| true)
    }
}

impl Audit {
    /// A ciphertext of Σ r·P, with each value counted from its range's minimum. Needs the store.
    pub fn weighted_sum(&self, key: &PublicKey, vectors: &[Slots]) -> Residues {
        let ring = key.mod_n2();
        let mut weights = Vec::new();
        let mut ciphertexts = Vec::new();
        let mut less_minima = Vec::new();
        for (weighted, slots) in self.vectors.iter().zip(vectors) {
            let x = slots.ciphertexts();
            weights.extend(&weighted.weights);
            ciphertexts.push(x.residues());
            less_minima.extend(x.packing().repeat(key, &-slots.range.min_steps(), x.len()));
        }
        let sum = ring.weighted_product_public(&ring.concat(&ciphertexts), &weights, WEIGHT_BITS);
        key.add_plain(&sum, &key.reduce(&[Nat::weighted_sum(&weights, &less_minima, key.bits())]))
    }
}

impl Weighted {
    /// This side's half of Σ r·P′ modulo N. P′ is the ciphertext's slots, plus the carry out of the last of them, less
    /// the carry into the first. Slots and carries are each the lead's number less the store's, as whole numbers, so
    /// both sides use one formula, and the sum is the lead's half less the store's.
    fn half_of_sum(&self, key: &PublicKey, x: &Masked, carries: &[u64]) -> Nat {
        let slot_bits = x.packing.slot_bits;
        let mut with_carry_out = Vec::new();
        let mut carries_in = Vec::new();
        for first in (0..x.len).step_by(self.values_per_ciphertext) {
            let count = self.values_per_ciphertext.min(x.len - first);
            let slot = first % x.packing.slots;
            let bits = count * slot_bits;
            let mut slots = x.halves[first / x.packing.slots].slice(slot * slot_bits, bits).resized(bits + 64);
            slots.set_field(bits, carries[first + count - 1]);
            with_carry_out.push(slots);
            carries_in.push(Nat::from(if slot == 0 { 0 } else { u128::from(carries[first - 1]) }));
        }
        let sums = [(with_carry_out, self.values_per_ciphertext * slot_bits + 64), (carries_in, 64)];
        let sums = key.reduce(&sums.map(|(values, bits)| Nat::weighted_sum(&self.weights, &values, bits)));
        sums[0].sub_mod(&sums[1], key.n())
    }
}
