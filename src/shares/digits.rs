//! Carries within the 4-bit digits of a sum of two private numbers, for one transfer a bit.
//!
//! One side tabulates a signal for each of the 16 digits that the other might have, and adds its own share
//! to every entry. The other chooses one transfer with each bit of its digit. Entry x is masked by a bit of
//! each pad that x would have chosen, so only the entry of the true digit can be read. A pad has room for
//! eight tables. The sides take the digits in turn, which evens out work and traffic.

use std::array;

use zeroize::Zeroizing;

use super::ot::WORDS_PER_ROUND;
use super::{Bits, Party, secret};
use crate::base::Result;
use crate::base::codec::{decode, encode};

pub(super) const DIGIT_BITS: usize = 4;

/// A bit for each value of a digit.
type Table = u16;

/// For each bit of a digit, the entries in which it is set, in each of a pad's tables.
const ENTRIES_WITH_BIT: [u128; DIGIT_BITS] = {
    let each_table = u128::MAX / Table::MAX as u128;
    [0xaaaa * each_table, 0xcccc * each_table, 0xf0f0 * each_table, 0xff00 * each_table]
};

/// What a span of positions does with carries.
#[derive(Clone, Copy)]
pub(super) enum Signal {
    /// It sends one out, whatever comes in.
    Generates,
    /// It passes on what comes in.
    Propagates,
}

impl Signal {
    /// The signal of the low `bits` bits of `digit` + x, for each x.
    fn table(self, bits: usize, digit: u8) -> Table {
        let (top, copies) = ((1 << bits) - 1, [0x5555, 0x1111, 0x0101, 0x0001][bits - 1]);
        let fills_up = 1u32 << (top & !digit);
        let pattern = match self {
            Self::Generates => (2 << top) - 2 * fills_up,
            Self::Propagates => fills_up,
        };
        (pattern * copies) as Table
    }
}

/// One digit of 64 values.
#[derive(Clone, Copy)]
struct Piece<'a> {
    bits: &'a [Bits],
    word: usize,
    /// For each table: its place in the result, the length of its span, and its signal.
    tables: &'a [(usize, usize, Signal)],
}

impl Piece<'_> {
    fn planes(&self) -> impl Iterator<Item = u64> {
        self.bits.iter().map(|bits| bits.words[self.word])
    }

    fn digits(&self) -> Zeroizing<[u8; 64]> {
        let mut digits = Zeroizing::new([0; 64]);
        for (bit, plane) in self.planes().enumerate() {
            digits.iter_mut().enumerate().for_each(|(value, digit)| *digit |= ((plane >> value) as u8 & 1) << bit);
        }
        digits
    }
}

impl Party {
    /// Shares of each `wanted` signal, for the span from the start of a position's digit up to that position.
    pub(super) async fn digit_signals(&mut self, mine: &[Bits], wanted: &[(usize, Signal)]) -> Result<Vec<Bits>> {
        let mut shares: Vec<_> = wanted.iter().map(|&(position, _)| Bits::zero(mine[position].len())).collect();
        let mut tables = vec![Vec::new(); mine.len().div_ceil(DIGIT_BITS)];
        for (place, &(position, signal)) in wanted.iter().enumerate() {
            tables[position / DIGIT_BITS].push((place, position % DIGIT_BITS + 1, signal));
        }
        let mut pieces = Vec::new();
        for (bits, tables) in mine.chunks(DIGIT_BITS).zip(&tables) {
            pieces.extend((0..bits[0].words.len()).map(|word| Piece { bits, word, tables }));
        }

        for round in pieces.chunks(2 * WORDS_PER_ROUND / DIGIT_BITS) {
            let (front, back) = round.split_at(round.len() / 2);
            let (chosen, offered) = if self.is_store() { (front, back) } else { (back, front) };
            let mut choices = secret(vec![0; chosen.iter().map(|piece| piece.bits.len()).sum()]);
            choices.iter_mut().zip(chosen.iter().flat_map(Piece::planes)).for_each(|(choice, plane)| *choice = plane);
            let pads = self.transfer(&choices, offered.iter().map(|piece| piece.bits.len()).sum()).await?;
            let mut masks = Zeroizing::new([0u128; 64]);

            let message = encode(|writer| {
                let mut pads = pads.offered[0].chunks(64).zip(pads.offered[1].chunks(64));
                for piece in offered {
                    masks.fill(0);
                    for (set, (zeros, ones)) in ENTRIES_WITH_BIT[..piece.bits.len()].iter().zip(&mut pads) {
                        for ((mask, zero), one) in masks.iter_mut().zip(zeros).zip(ones) {
                            *mask ^= zero & !set | one & set;
                        }
                    }
                    let (digits, masks) = (piece.digits(), bytemuck::cast_slice::<_, [Table; 8]>(&masks[..]));
                    for (number, &(place, bits, signal)) in piece.tables.iter().enumerate() {
                        let share = self.rng.u64();
                        shares[place].words[piece.word] = share;
                        let masked: [Table; 64] = array::from_fn(|value| {
                            let share = ((share >> value) as Table & 1).wrapping_neg();
                            signal.table(bits, digits[value]) ^ share ^ masks[value][number]
                        });
                        writer.raw(bytemuck::cast_slice(&masked));
                    }
                }
            });
            decode(&self.exchange(message).await?, |reader| {
                let mut pads = pads.chosen.chunks(64);
                for piece in chosen {
                    masks.fill(0);
                    for pads in pads.by_ref().take(piece.bits.len()) {
                        masks.iter_mut().zip(pads).for_each(|(mask, pad)| *mask ^= pad);
                    }
                    let (digits, masks) = (piece.digits(), bytemuck::cast_slice::<_, [Table; 8]>(&masks[..]));
                    for (number, &(place, ..)) in piece.tables.iter().enumerate() {
                        let masked: [Table; 64] = bytemuck::cast(reader.array::<128>()?);
                        let entry = |value: usize| (masked[value] ^ masks[value][number]) >> digits[value] & 1;
                        shares[place].words[piece.word] =
                            (0..64).fold(0, |word, value| word | u64::from(entry(value)) << value);
                    }
                }
                Ok(())
            })?;
        }
        Ok(shares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_agree_with_addition() {
        for (bits, digit, other) in (1..=4).flat_map(|bits| (0..=255).map(move |both| (bits, both / 16, both % 16))) {
            let sum = digit % (1 << bits) + other % (1 << bits);
            let entry = |signal: Signal| signal.table(bits, digit) >> other & 1 == 1;
            assert_eq!(entry(Signal::Generates), sum >= 1 << bits);
            assert_eq!(entry(Signal::Propagates), sum + 1 == 1 << bits);
        }
    }
}
