//! The only two ways in which a shared value is opened.

use super::{Party, Secret, Shared, pack_integers, secret, unpack_integers};
use crate::base::codec::{decode, encode};
use crate::base::{MASK_MARGIN, Result};

impl Party {
    /// The store gets a fresh mask for each value, and the lead gets the value's distance above the
    /// range's minimum plus that mask, as an integer below 2^(span's bits + 41).
    pub async fn reveal_masked(&mut self, x: &Shared) -> Result<Secret<u128>> {
        let mask_bits = x.range().span().bits() + MASK_MARGIN;
        let wide = self.widen(x, mask_bits + 1).await?;
        let offsets = self.shifted(&wide, &-x.range().min_steps());
        if !self.is_store() {
            return self.receive_sum(&offsets, mask_bits + 1).await;
        }
        let masks = secret(self.rng.vec::<u128>(x.len()).iter().map(|mask| mask >> (128 - mask_bits)));
        let masked = offsets.iter().zip(masks.iter()).map(|(offset, mask)| offset.wrapping_add(*mask));
        self.send(encode(|writer| pack_integers(writer, masked, mask_bits + 1))).await?;
        Ok(masks)
    }

    /// The store gets each value's distance above the range's minimum. The lead gets an empty vector.
    pub async fn reveal_to_store(&mut self, x: &Shared) -> Result<Secret<u128>> {
        let (offsets, width) = (self.shifted(x, &-x.range().min_steps()), Shared::width_for(x.range()));
        if self.is_store() {
            return self.receive_sum(&offsets, width).await;
        }
        self.send(encode(|writer| pack_integers(writer, offsets.iter().copied(), width))).await?;
        Ok(Secret::default())
    }

    async fn receive_sum(&self, mine: &[u128], width: usize) -> Result<Secret<u128>> {
        let theirs = decode(&self.receive().await?, |reader| unpack_integers(reader, mine.len(), width))?;
        Ok(secret(mine.iter().zip(theirs).map(|(mine, theirs)| mine.wrapping_add(theirs) & u128::MAX >> (128 - width))))
    }
}
