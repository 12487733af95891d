//! Bit-packed integers, and fresh ciphertexts as they travel.

use super::prime::PRIME_BITS;
use super::ring::RING;
use super::{DEGREE, sample};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, Rng, ensure};

pub(super) fn packed_bytes(count: usize, bits: u32) -> usize {
    (count * bits as usize).div_ceil(8)
}

/// Writes values of `bits` ≤ 96 bits each, low bits first, and fills the last byte with zeros.
pub(super) fn pack(writer: &mut Writer, values: impl Iterator<Item = u128>, bits: u32) {
    let (mut pending, mut held) = (0, 0);
    values.for_each(|value| {
        pending |= value << held;
        held += bits;
        while held >= 32 {
            writer.raw(&(pending as u32).to_le_bytes());
            (pending, held) = (pending >> 32, held - 32);
        }
    });
    writer.raw(&pending.to_le_bytes()[..held.div_ceil(8) as usize]);
}

/// Reads `count` values as [`pack`] writes them.
pub(super) fn unpack(reader: &mut Reader, count: usize, bits: u32) -> Result<Vec<u128>> {
    let bytes = [reader.raw(packed_bytes(count, bits))?, &[0; 16]].concat();
    let value = |i: usize| {
        let start = i * bits as usize;
        let window = bytes[start / 8..].first_chunk().expect("16 zero bytes follow the values");
        u128::from_le_bytes(*window) >> (start % 8) & ((1 << bits) - 1)
    };
    ensure!(value(count) == 0, Format, "the bits after the last coefficient are not zero");
    Ok((0..count).map(value).collect())
}

/// The values of (c₀, c₁) at each root, modulo each prime in turn, in [0, p).
pub(super) type Ciphertext = Vec<Vec<[i64; 2]>>;

/// Reads the seed of c₁ and then the values of c₀.
pub(super) fn read_ciphertext(reader: &mut Reader) -> Result<Ciphertext> {
    let mut expander = Rng::from_seed(&reader.array()?);
    let limbs = RING.iter().map(|limb| {
        let c0 = unpack(reader, DEGREE, PRIME_BITS)?;
        ensure!(c0.iter().all(|&x| x < limb.prime.p as u128), Format, "a residue is not below its prime");
        Ok(c0.into_iter().zip(sample::uniform(limb.prime, &mut expander)).map(|(c0, c1)| [c0 as i64, c1]).collect())
    });
    limbs.collect()
}
