//! [`Lanes`] in plain integers, after Intel's description of each instruction, to test the IFMA
//! kernel on any CPU. Where the hardware would let a column wrap, this panics.

use std::array::from_fn;

use super::CacheLine;
use super::ifma::{LANES, LIMB_MASK, Lanes, RADIX};

#[derive(Clone, Copy)]
pub(super) struct Emulated;

fn each(lane: impl Fn(usize) -> u64) -> CacheLine {
    CacheLine(from_fn(lane))
}

fn product(a: u64, b: u64) -> u128 {
    u128::from(a & LIMB_MASK) * u128::from(b & LIMB_MASK)
}

impl Lanes for Emulated {
    // As strictly aligned as a real register, so that a misaligned row fails here too.
    type Vector = CacheLine;

    fn enable(self, work: impl FnOnce()) {
        work();
    }

    fn splat(self, word: u64) -> CacheLine {
        each(|_| word)
    }

    fn add(self, a: CacheLine, b: CacheLine) -> CacheLine {
        each(|i| a.0[i].strict_add(b.0[i]))
    }

    fn and(self, a: CacheLine, b: CacheLine) -> CacheLine {
        each(|i| a.0[i] & b.0[i])
    }

    fn xor(self, a: CacheLine, b: CacheLine) -> CacheLine {
        each(|i| a.0[i] ^ b.0[i])
    }

    fn carry(self, a: CacheLine) -> CacheLine {
        each(|i| a.0[i] >> RADIX)
    }

    fn equal(self, a: CacheLine, b: CacheLine) -> CacheLine {
        each(|i| if a.0[i] == b.0[i] { u64::MAX } else { 0 })
    }

    fn above(self, a: CacheLine, b: CacheLine) -> u8 {
        (0..LANES).map(|i| u8::from(a.0[i] > b.0[i]) << i).sum()
    }

    fn ones(self, bits: u8) -> CacheLine {
        each(|i| (bits >> i & 1).into())
    }

    fn add_low(self, sum: CacheLine, a: CacheLine, b: CacheLine) -> CacheLine {
        self.add(sum, each(|i| product(a.0[i], b.0[i]) as u64 & LIMB_MASK))
    }

    fn add_high(self, sum: CacheLine, a: CacheLine, b: CacheLine) -> CacheLine {
        self.add(sum, each(|i| (product(a.0[i], b.0[i]) >> RADIX) as u64))
    }

    fn permute(self, words: [CacheLine; 2], index: CacheLine) -> CacheLine {
        each(|i| words[index.0[i] as usize / LANES % 2].0[index.0[i] as usize % LANES])
    }
}
