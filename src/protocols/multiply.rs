//! The product of two encrypted values: xy = (x + ρ)(y + σ) − σx − ρy − ρσ, in one round trip.

use super::convert::BATCH;
use super::{Job, LeadSide, Store, StoreSide};
use crate::arith::Nat;
use crate::base::codec::{decode, encode};
use crate::base::{MASK_MARGIN, Result, ensure};
use crate::link::Task;
use crate::paillier::{Ciphertexts, Packing, PublicKey, Shape};
use crate::shares::Reason;

impl Store {
    /// Multiplies two unpacked vectors element by element. Decimals add up.
    pub fn multiply(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<Task<Ciphertexts>> {
        x.expect_partner(y)?;
        ensure!(!x.is_packed() && !y.is_packed(), InvalidArgument, "packed vectors cannot be multiplied");
        Packing::single(self.key()).expect_room(self.key(), &x.range().times(y.range())?)?;
        slots(self.key(), x.range().magnitude_bits().max(y.range().magnitude_bits()))?;
        let operands = [self.adopt(x)?, self.adopt(y)?];
        self.start(|jobs| async move {
            Ciphertexts::join(
                &jobs.run_in_parts((Job::Multiply, "multiply", BATCH), operands, StoreSide::multiply).await?,
            )
        })
    }
}

/// Slots for operands of magnitude below 2^bits, masked: the sign, the margin and a carry come on top.
fn slots(key: &PublicKey, bits: usize) -> Result<Packing> {
    let (slot_bits, room) = (bits + MASK_MARGIN + 2, key.mask_bits());
    ensure!(
        slot_bits <= room,
        Range,
        "an operand of {bits} bits leaves no room for its mask in a {}-bit key",
        key.bits()
    );
    Ok(Packing { slot_bits, slots: room / slot_bits })
}

impl StoreSide {
    async fn multiply(mut self, [x, y]: [Ciphertexts; 2]) -> Result<Ciphertexts> {
        let (key, len) = (&self.share.public_key().clone(), x.len());
        let (ring, [x_bits, y_bits]) = (key.mod_n2(), [&x, &y].map(|operand| operand.range().magnitude_bits()));
        let (x_slots, y_slots) = (slots(key, x_bits)?, slots(key, y_bits)?);

        // 1. The lead sees x + ρ and y + σ. A mask is at least 2^bits, so neither is negative.
        let mut masks = |bits| -> Vec<_> {
            let least = Nat::power_of_two(bits);
            (0..len)
                .map(|_| {
                    Nat::random(bits + MASK_MARGIN + 1, &mut self.party.rng).add(&least).resized(bits + MASK_MARGIN + 2)
                })
                .collect()
        };
        let (rho, sigma) = (masks(x_bits), masks(y_bits));
        self.party.send(encode(|writer| _ = writer.size(len).size(x_bits).size(y_bits))).await?;
        let operands = ring.concat(&[&x.pack(x_slots), &y.pack(y_slots)]);
        self.open_to_lead(&operands, &[x_slots.join(key, &rho), y_slots.join(key, &sigma)].concat()).await?;

        // 2. It encrypts their product, and the store takes off σx + ρy + ρσ.
        let cross = ring
            .product_of_powers(&[(x.residues(), &sigma, y_slots.slot_bits), (y.residues(), &rho, x_slots.slot_bits)]);
        let corrections: Vec<_> =
            products(key, &rho, &sigma).iter().map(|both| Nat::from(0).sub_mod(both, key.n())).collect();
        let shape = Shape::single(key, x.range().times(y.range())?, len);
        let masked = self.receive_encrypted(&shape, &corrections).await?;
        Ciphertexts::computed(shape, vec![ring.mul(&masked[0], &key.negate(&cross))])
    }
}

impl LeadSide {
    pub async fn multiply(mut self) -> Result<()> {
        let key = &self.share.public_key().clone();
        let (len, x_slots, y_slots) = decode(&self.party.receive().await?, |reader| {
            Ok((reader.size(BATCH)?, slots(key, reader.size(key.bits())?)?, slots(key, reader.size(key.bits())?)?))
        })?;
        let opened = self
            .open_exactly(Reason::MaskedToMultiply, x_slots.plaintexts_for(len) + y_slots.plaintexts_for(len))
            .await?;
        let (x, y) = opened.split_at(x_slots.plaintexts_for(len));
        self.send_encrypted(None, &products(key, &x_slots.split(x, len), &y_slots.split(y, len))).await
    }
}

fn products(key: &PublicKey, a: &[Nat], b: &[Nat]) -> Vec<Nat> {
    key.reduce(&a.iter().zip(b).map(|(a, b)| a.mul(b)).collect::<Vec<_>>())
}
