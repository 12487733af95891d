//! Signs.

use num_bigint_dig::BigInt;

use super::{Bits, Party, Shared};
use crate::base::Result;

impl Party {
    /// −1, 0 or 1 in a ring of `width` ≥ 3 bits, from the bits of x + 2ᵇ, where −2ᵇ ≤ x < 2ᵇ.
    pub async fn sign(&mut self, biased: &[Bits], width: usize) -> Result<Shared> {
        let (positive, not_negative) = (self.is_positive(biased).await?, &biased[biased.len() - 1]);
        let both = self.to_integers(&[&positive, not_negative], width).await?;
        both[0].add(&both[1])?.add(&self.constant(-1, positive.len())?)
    }

    /// Whether x > 0, from the bits of x + 2ᵇ.
    pub async fn is_positive(&mut self, biased: &[Bits]) -> Result<Bits> {
        let (not_negative, magnitude) = biased.split_last().expect("a number has bits");
        let not_zero = self.any(magnitude).await?;
        Ok(self.and(not_negative, &[not_zero]).await?.remove(0))
    }

    /// Whether each value is above 0.
    pub async fn above_zero(&mut self, x: &Shared) -> Result<Bits> {
        // x − 1 + 2ᵇ has bit b set exactly if x > 0.
        let bits = x.range().magnitude_bits() + 1;
        let wide = self.widen(x, bits + 1).await?;
        let biased = self.shifted(&wide, &((BigInt::from(1) << bits) - 1));
        Ok(self.add_private(&Bits::of_values(&biased, bits + 1), bits).await?.remove(0))
    }
}
