//! Signs and maxima.

use num_bigint_dig::BigInt;

use super::{Bits, Party, Shared, secret};
use crate::base::{Result, ensure};
use crate::paillier::Range;

impl Party {
    /// −1, 0 or 1, from the bits of x + 2ᵇ, where −2ᵇ ≤ x < 2ᵇ.
    pub async fn sign(&mut self, biased: &[Bits]) -> Result<Shared> {
        let (positive, not_negative) = (self.is_positive(biased).await?, &biased[biased.len() - 1]);
        let both = self.to_integers(&[&positive, not_negative], 3).await?;
        both[0].add(&both[1])?.add(&self.constant(-1, 0, positive.len())?)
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

    /// The position of the greatest value in each row of `columns`; of equal ones, the first.
    pub async fn argmax(&mut self, x: &Shared, columns: usize) -> Result<Shared> {
        // Each value gets minus its position appended below it, which breaks ties and rides along.
        let positions = Range::integers(0, columns as i128 - 1)?;
        let (rows, tag_bits) = (x.len() / columns, Shared::width_for(&positions));
        let width = x.width + tag_bits;
        ensure!(width <= 128, Range, "values of {} bits are too wide to rank", x.width);
        let tagged = x
            .shares
            .iter()
            .enumerate()
            .map(|(index, value)| (value << tag_bits).wrapping_sub(self.my_part((index % columns) as u128)));
        let (mut best, mut left) = (secret(tagged), columns);

        // A knockout: in each round the front half of a row meets the back half.
        while left > 1 {
            let (games, kept) = (left / 2, left.div_ceil(2));
            let front = |game: usize| game / games * columns + game % games;
            let leads = secret((0..rows * games).map(|game| best[front(game)].wrapping_sub(best[front(game) + kept])));
            let behind = self.add_private(&Bits::of_values(&leads, width), width - 1).await?.remove(0);
            let deficits = self.products(&[(&behind, &leads)], width).await?.remove(0);
            deficits
                .iter()
                .enumerate()
                .for_each(|(game, deficit)| best[front(game)] = best[front(game)].wrapping_sub(*deficit));
            left = kept;
        }
        Shared::new(secret(best.iter().step_by(columns).map(|winner| winner.wrapping_neg())), tag_bits, positions)
    }
}
