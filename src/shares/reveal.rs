//! The only ways in which a shared value is opened.

use super::{Bits, Party, Reason, Secret, Shared, pack_integers, secret, unpack_integers};
use crate::base::codec::{decode, encode};
use crate::base::{MASK_MARGIN, Result};
use crate::paillier::Range;

/// Values in one message, which is then at most 4 MiB.
const CHUNK: usize = 1 << 18;

impl Shared {
    /// The width at which [`Party::reveal_masked`] need not widen shares of this range first.
    pub fn width_to_mask(range: &Range) -> usize {
        Self::width_for(range) + MASK_MARGIN
    }
}

impl Party {
    /// The store gets a fresh mask for each value, and the lead gets the value's distance above the
    /// range's minimum plus that mask, as an integer below 2^(span's bits + 41).
    pub async fn reveal_masked(&mut self, x: &Shared) -> Result<Secret<u128>> {
        let mask_bits = Shared::width_to_mask(x.range()) - 1;
        let wide = self.widen(x, mask_bits + 1).await?;
        let mut offsets = self.shifted(&wide, &-x.range().min_steps());
        if !self.is_store() {
            return self.receive_sum(Reason::MaskedToEncrypt, offsets, mask_bits + 1).await;
        }
        // A mask fills the sum's whole width, so it also hides a value that a lying owner has pushed out of its
        // range. Capping it, which changes one mask in 2⁴¹, keeps the sum from wrapping for any other value.
        let cap = (u128::MAX >> (127 - mask_bits)) - ((1 << x.range().span().bits()) - 1);
        let masks = secret(self.rng.vec::<u128>(x.len()).iter().map(|mask| (mask >> (127 - mask_bits)).min(cap)));
        offsets.iter_mut().zip(masks.iter()).for_each(|(offset, mask)| *offset = offset.wrapping_add(*mask));
        self.send_terms(&offsets, mask_bits + 1).await?;
        Ok(masks)
    }

    /// The store gets each value's distance above the range's minimum. The lead gets an empty vector.
    pub async fn reveal_to_store(&mut self, reason: Reason, x: &Shared) -> Result<Secret<u128>> {
        let (offsets, width) = (self.shifted(x, &-x.range().min_steps()), Shared::width_for(x.range()));
        if self.is_store() {
            return self.receive_sum(reason, offsets, width).await;
        }
        self.send_terms(&offsets, width).await?;
        Ok(Secret::default())
    }

    /// Both sides get the first bit. The others, and the spare bits of its word, are not sent.
    pub async fn reveal_bit(&mut self, reason: Reason, bits: &Bits) -> Result<bool> {
        let mine = bits.get(0) == 1;
        let message = self.exchange(encode(|writer| _ = writer.flag(mine))).await?;
        let bit = mine ^ decode(&message, |reader| reader.flag())?;
        reason.record(std::iter::once(u128::from(bit).into()));
        Ok(bit)
    }

    /// Sends this side's terms for [`Self::receive_sum`], never more than one message ahead of it.
    async fn send_terms(&self, terms: &[u128], width: usize) -> Result<()> {
        for (number, terms) in terms.chunks(CHUNK).enumerate() {
            let message = encode(|writer| pack_integers(writer, terms.iter().copied(), width));
            if number > 0 {
                self.receive().await?;
            }
            self.send(message).await?;
        }
        Ok(())
    }

    async fn receive_sum(&self, reason: Reason, mut sums: Secret<u128>, width: usize) -> Result<Secret<u128>> {
        for (number, sums) in sums.chunks_mut(CHUNK).enumerate() {
            if number > 0 {
                self.send(Vec::new()).await?;
            }
            let message = self.receive().await?;
            let theirs = decode(&message, |reader| unpack_integers(reader, sums.len(), width))?;
            sums.iter_mut()
                .zip(theirs)
                .for_each(|(sum, term)| *sum = sum.wrapping_add(term) & u128::MAX >> (128 - width));
        }
        reason.record(sums.iter().map(|&sum| sum.into()));
        Ok(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{Duo, LEAD, STORE};

    #[test]
    fn more_is_revealed_than_one_message_holds() {
        let len = (64 << 20) / 16 + 3;
        let side = |net, peer, factor: u128| async move {
            let x = Shared::new(secret((0..len).map(|i| i * factor)), 128, Range::integers(0, 1 << 126)?)?;
            Party::new(&net, peer)?.reveal_to_store(Reason::Comparison, &x).await
        };
        let (store, lead) = Duo::new().run(|net| side(net, LEAD, 3), |net| side(net, STORE, 1 << 100));
        assert!(store.unwrap().iter().copied().eq((0..len).map(|i| 3 * i + (i << 100))));
        assert!(lead.unwrap().is_empty());
    }
}
