//! Each row of a shared matrix times a factor that is given by its bits.
//!
//! This is the product of a bit and an integer, as in `gates`, but one transfer serves a whole row: its pads
//! are stretched to the row's length. The work is done modulo 2³², which halves it.

use bytemuck::cast_slice;

use super::ot::Stretcher;
use super::{Bits, Fixed, Party, Secret, secret};
use crate::base::Result;
use crate::base::codec::{Writer, decode};

/// The bits of a scaled entry's magnitude, before and after the point together.
pub(crate) const SCALED_BITS: usize = u32::BITS as usize - 2;

/// Rows whose pads are stretched at once.
const ROWS: usize = 64;

impl Party {
    /// Row i of the result is factor i times row i of `x`, whose rows repeat if there are more factors.
    ///
    /// The factors are not negative and have `point` bits after the point. Results must be below
    /// 2^[`SCALED_BITS`] units.
    pub async fn scale_rows(&mut self, factors: &[Bits], point: usize, x: &Fixed) -> Result<Fixed> {
        let (rows, columns, blocks) = (factors[0].len(), x.columns, x.columns.div_ceil(4));
        let choices = secret(factors.iter().flat_map(|bits| bits.words.iter().copied()));
        let pads = self.transfer(&choices, choices.len()).await?;
        let transfers = |place: usize, first: usize| {
            let start = place * rows.next_multiple_of(ROWS) + first;
            start..start + ROWS
        };
        let (entries, mut shares) =
            (secret(x.shares.iter().map(|&x| x as u32)), Secret::new(vec![0u32; rows * columns]));
        let [mut zeros, mut ones] = [(); 2].map(|()| Stretcher::new(pads.hash_keys.offered, ROWS, blocks));
        let mut chosen = Stretcher::new(pads.hash_keys.chosen, ROWS, blocks);

        for (place, bits) in factors.iter().enumerate() {
            let (mut message, mut entries) = (Writer::default(), entries.chunks(columns).cycle());
            let mut corrections = message.space(4 * shares.len()).as_chunks_mut().0.chunks_mut(columns);
            for (first, shares) in (0..).step_by(ROWS).zip(shares.chunks_mut(ROWS * columns)) {
                let zeros = zeros.stretch(&pads.offered[0][transfers(place, first)]);
                let pads = zeros.zip(ones.stretch(&pads.offered[1][transfers(place, first)]));
                let each = shares.chunks_mut(columns).zip(pads).zip(entries.by_ref().zip(&mut corrections));
                for (row, ((shares, (zeros, ones)), (x, corrections))) in (first..).zip(each) {
                    let mask = (bits.get(row) as u32).wrapping_neg();
                    let pads = cast_slice::<_, u32>(zeros).iter().zip(cast_slice(ones));
                    for (((share, correction), x), (zero, one)) in shares.iter_mut().zip(corrections).zip(x).zip(pads) {
                        let offer = (x ^ mask).wrapping_sub(mask);
                        *correction = zero.wrapping_sub(*one).wrapping_add(offer).to_le_bytes();
                        *share = share.wrapping_add((x & mask).wrapping_sub(*zero) << place);
                    }
                }
            }
            self.send(message.finish()).await?;
        }
        for (place, bits) in factors.iter().enumerate() {
            let message = self.receive().await?;
            let mut corrections =
                decode(&message, |reader| reader.items(shares.len(), 4))?.as_chunks().0.chunks(columns);
            for (first, shares) in (0..).step_by(ROWS).zip(shares.chunks_mut(ROWS * columns)) {
                let pads = chosen.stretch(&pads.chosen[transfers(place, first)]);
                let each = shares.chunks_mut(columns).zip(pads).zip(&mut corrections);
                for (row, ((shares, pads), corrections)) in (first..).zip(each) {
                    let mask = (bits.get(row) as u32).wrapping_neg();
                    for ((share, pad), &correction) in shares.iter_mut().zip(cast_slice(pads)).zip(corrections) {
                        *share =
                            share.wrapping_add((u32::from_le_bytes(correction) & mask).wrapping_add(*pad) << place);
                    }
                }
            }
        }
        let shares = secret(shares.iter().map(|&share| share.into()));
        self.regain_ring(Fixed { shares, columns, point: point + x.point }, u32::BITS as usize).await
    }
}
