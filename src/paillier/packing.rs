//! How a vector's values sit in plaintexts modulo N: one in each, or several in slots.
//!
//! With slots of s bits a plaintext is Σ vⱼ·2^(sj) mod N, for signed vⱼ. That is linear, so sums need
//! no care. Taking the range's minimum off every slot leaves digits that can be read. A range's span
//! always leaves a slot's top bit clear, which the conversion to shares relies on.

use num_bigint_dig::BigInt;
use num_traits::Zero;

use super::{Plaintexts, PublicKey, Range};
use crate::arith::{Choice, Nat, first_failure_public};
use crate::base::codec::{Reader, Writer};
use crate::base::{MASK_MARGIN, Result, ensure, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packing {
    pub slot_bits: usize,
    /// Values in one plaintext.
    pub slots: usize,
}

impl Packing {
    /// One value in each plaintext.
    pub fn single(key: &PublicKey) -> Self {
        Self { slot_bits: key.bits() - 1, slots: 1 }
    }

    /// As many slots as leave room above them for a statistical mask, and for its carry below N.
    pub fn with_slots_of(key: &PublicKey, slot_bits: usize) -> Result<Self> {
        let room = key.mask_bits() - MASK_MARGIN - 2;
        ensure!(
            (1..=room).contains(&slot_bits),
            Range,
            "a slot of {slot_bits} bits does not fit a {}-bit key",
            key.bits()
        );
        Ok(Self { slot_bits, slots: room / slot_bits })
    }

    /// The narrowest slots for this range.
    pub fn tightest(key: &PublicKey, range: &Range) -> Result<Self> {
        Self::with_slots_of(key, range.span().bits().max(1) + 1)
    }

    /// The plaintexts that `len` values take.
    pub fn plaintexts_for(self, len: usize) -> usize {
        len.div_ceil(self.slots)
    }

    /// Fails unless every value of `range` can be told from every other.
    pub fn expect_room(self, key: &PublicKey, range: &Range) -> Result<()> {
        let (bits, room) = (range.magnitude_bits(), key.bits() - 3);
        ensure!(bits <= room, Range, "the result's range needs {bits} bits, and a {}-bit key holds {room}", key.bits());
        let (bits, room) = (range.span().bits(), self.slot_bits - 1);
        ensure!(bits <= room, Range, "the result's range needs {bits} bits, and its packed slots hold {room}");
        Ok(())
    }

    /// Σ digit·2^(sj) for each plaintext's worth of digits. A digit may spill into the next slots.
    pub fn join(self, key: &PublicKey, digits: &[Nat]) -> Vec<Nat> {
        let join = |digits: &[Nat]| {
            let mut joined = Nat::zero(key.bits());
            digits.iter().enumerate().for_each(|(slot, digit)| joined.add_shifted(digit, slot * self.slot_bits));
            joined
        };
        digits.chunks(self.slots).map(join).collect()
    }

    /// The first `len` slots of these plaintexts.
    pub fn split(self, plaintexts: &[Nat], len: usize) -> Vec<Nat> {
        (0..len).map(|i| plaintexts[i / self.slots].slice(i % self.slots * self.slot_bits, self.slot_bits)).collect()
    }

    /// The plaintexts for `len` copies of `value`.
    pub fn repeat(self, key: &PublicKey, value: &BigInt, len: usize) -> Vec<Nat> {
        let copies = |count| key.residue(&(0..count).fold(BigInt::zero(), |sum, _| (sum << self.slot_bits) + value));
        let mut plaintexts = vec![copies(self.slots); len / self.slots];
        plaintexts.extend(Some(len % self.slots).filter(|&rest| rest > 0).map(copies));
        plaintexts
    }

    pub fn encode(self, key: &PublicKey, values: &Plaintexts) -> Vec<Nat> {
        let minima = self.repeat(key, values.range().min_steps(), values.len());
        self.join(key, values.offsets())
            .iter()
            .zip(&minima)
            .map(|(offsets, minima)| offsets.add_mod(minima, key.n()))
            .collect()
    }

    pub fn decode(self, key: &PublicKey, plaintexts: &[Nat], range: &Range, len: usize) -> Result<Plaintexts> {
        let minima = self.repeat(key, range.min_steps(), len);
        let offsets: Vec<_> =
            plaintexts.iter().zip(&minima).map(|(all, minima)| all.sub_mod(minima, key.n())).collect();
        let used_bits = |index: usize| self.slots.min(len - index * self.slots) * self.slot_bits;
        let too_long = |index: usize| Choice::from_u8_lsb((offsets[index].bits() > used_bits(index)).into());
        if let Some(index) = first_failure_public(&(0..offsets.len()).map(too_long).collect::<Vec<_>>()) {
            return Err(error!(Range, "a value is outside its declared range {range}").at(index * self.slots));
        }
        Plaintexts::from_offsets(range, self.split(&offsets, len))
    }

    pub fn write(self, writer: &mut Writer) {
        writer.size(self.slot_bits);
    }

    pub fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let (slot_bits, single) = (reader.size(key.bits())?, Self::single(key));
        if slot_bits == single.slot_bits { Ok(single) } else { Self::with_slots_of(key, slot_bits) }
    }
}
