//! A vector as one long integer, and the masks that hide it.
//!
//! Each value, counted from its range's minimum, gets a slot that the sum of all organisations cannot overflow.
//! So adding the integers adds the vectors. A mask is uniform over the whole integer, and sums wrap round.

use zeroize::Zeroizing;

use super::{Federation, Terms};
use crate::arith::Nat;
use crate::base::codec::{Writer, decode, encode};
use crate::base::{Result, Rng, error};
use crate::paillier::{Plaintexts, Range};
use crate::shares::Reason;

/// About how much of a vector goes in one message.
const PART_BYTES: usize = 1 << 19;

/// The layout of a vector.
pub(super) struct Slots {
    /// Of the sum.
    range: Range,
    len: usize,
    /// The bytes in a slot.
    width: usize,
}

impl Slots {
    pub fn new(terms: &Terms, federation: &Federation) -> Result<Self> {
        let range = terms.range.sum_of(federation.members().len())?;
        Ok(Self { width: range.span().bits().div_ceil(8).max(1), range, len: terms.len })
    }

    /// The positions that go in each message. An empty vector has one part too, so that every run ends alike.
    pub fn parts(&self) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let (len, step) = (self.len, PART_BYTES / self.width);
        (0..len.max(1)).step_by(step).map(move |start| start..len.min(start + step))
    }

    /// The bytes of the integer for `count` values: whole words, at least one.
    fn bytes(&self, count: usize) -> usize {
        (count * self.width).next_multiple_of(8).max(8)
    }

    pub fn pack(&self, offsets: &[Nat]) -> Nat {
        let mut writer = Writer::default();
        Nat::write_all(&mut writer, offsets, self.width);
        Nat::from_le_bytes(&Zeroizing::new(writer.finish())).resized(8 * self.bytes(offsets.len()))
    }

    pub fn unpack(&self, packed: &Nat, count: usize) -> impl Iterator<Item = Nat> {
        (0..count).map(|slot| packed.slice(8 * slot * self.width, 8 * self.width))
    }

    pub fn write(&self, packed: &Nat) -> Vec<u8> {
        encode(|writer| packed.write(writer, packed.capacity() / 8))
    }

    pub fn read(&self, message: &[u8], count: usize) -> Result<Nat> {
        decode(message, |reader| Nat::read(reader, self.bytes(count)))
    }

    pub fn finish(&self, sums: Vec<Nat>) -> Result<Plaintexts> {
        Reason::Sum.record(sums.iter().cloned());
        Plaintexts::from_offsets(&self.range, sums)
            .map_err(|_| error!(Range, "the sum is outside its range, so some party did not follow the protocol"))
    }
}

/// What an organisation shares with one other.
pub(super) struct Stream {
    /// Whether this side adds it. The other subtracts it.
    pub adds: bool,
    pub rng: Rng,
}

/// An organisation's streams with all others.
pub(super) struct Masks(pub Vec<Stream>);

impl Masks {
    pub fn new(streams: impl Iterator<Item = Stream>) -> Self {
        Self(streams.collect())
    }

    /// Masks the next part.
    pub fn hide(&mut self, packed: Nat) -> Nat {
        self.0.iter_mut().fold(packed, |masked, Stream { adds, rng }| {
            let mask = Nat::random(masked.capacity(), rng);
            if *adds { masked.wrapping_add(&mask) } else { masked.wrapping_sub(&mask) }
        })
    }
}
