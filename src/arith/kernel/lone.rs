//! The AVX-512 IFMA kernel for a value that has no seven others beside it: one lane of 52-bit limbs,
//! with eight limbs in each vector.
//!
//! Its limbs and its R are those of the eight-lane kernel, so a value moves between the two by copying.
//! Each length has code of its own, which keeps a whole number in registers.

use std::hint::black_box;

use bytemuck::cast;

use super::ifma::{self, LANES, LIMB_MASK, Lanes, RADIX, with_lanes};
use super::{Kernel, one_lane};

/// The vectors in a row at 4096 bits.
const MAX_VECTORS: usize = 10;
const SPARE_BITS: usize = 64 - RADIX;

pub(super) struct Lone<L>(pub L);

/// Evaluates a block with the instructions of `lanes` enabled, and `limbs` as a constant.
macro_rules! with_limbs {
    ($lanes:expr, $name:ident = $limbs:expr, $body:block) => {
        with_limbs!($lanes, $name = $limbs, $body, 10 20 30 40 50 60 70 80)
    };
    ($lanes:expr, $name:ident = $limbs:expr, $body:block, $($each:literal)+) => {
        match $limbs {
            $($each => with_lanes!($lanes, {
                const $name: usize = $each;
                $body
            }),)+
            _ => unreachable!("a modulus has at most 4096 bits"),
        }
    };
}

/// A loop over at most `MAX_VECTORS + 1` places, written out so that the vectors it indexes can be registers.
macro_rules! each {
    ($name:ident below $end:expr, $body:block) => {
        each!($name, $end, $body, 0 1 2 3 4 5 6 7 8 9 10)
    };
    ($name:ident, $end:expr, $body:block, $($each:literal)+) => {$(
        if const { $each < $end } {
            let $name: usize = $each;
            $body
        }
    )+};
}

/// Vector `place` of `words`, which go on as zeros.
#[inline(always)]
fn load<L: Lanes>(words: &[u64], place: usize) -> L::Vector {
    let (mut eight, words) = ([0; LANES], &words[words.len().min(place * LANES)..]);
    let len = words.len().min(LANES);
    eight[..len].copy_from_slice(&words[..len]);
    cast(eight)
}

/// Stores as much of vector `place` as `words` has room for.
#[inline(always)]
fn store<L: Lanes>(words: &mut [u64], place: usize, vector: L::Vector) {
    let len = (words.len() - place * LANES).min(LANES);
    words[place * LANES..][..len].copy_from_slice(&cast::<_, [u64; LANES]>(vector)[..len]);
}

/// The eight words from `first` on, of two vectors in a row.
#[inline(always)]
fn window<L: Lanes>(v: L, vectors: [L::Vector; 2], first: u64) -> L::Vector {
    v.permute(vectors, v.add(cast([0u64, 1, 2, 3, 4, 5, 6, 7]), v.splat(first)))
}

/// `wide += a·b`. The columns stay where they are, and `a` moves up by a word eight times.
#[inline(always)]
fn add_product<L: Lanes, const LIMBS: usize>(v: L, wide: &mut [u64], a: &[u64], b: &[u64]) {
    let (wide, a, b) = (&mut wide[..2 * LIMBS], &a[..LIMBS], &b[..LIMBS]);
    let (mut columns, mut moved) = ([v.splat(0); 2 * MAX_VECTORS + 1], [v.splat(0); MAX_VECTORS + 1]);
    each!(place below LIMBS.div_ceil(LANES), { moved[place] = load::<L>(a, place) });
    for shift in 0..LANES {
        let mut below = v.splat(0);
        each!(place below LIMBS.div_ceil(LANES) + 1, {
            let before = moved[place];
            (moved[place], below) = (window(v, [below, before], 7), before);
            each!(row below LIMBS.div_ceil(LANES), {
                if let Some(&limb) = b.get(row * LANES + shift) {
                    let low = v.add_low(columns[row + place], before, v.splat(limb));
                    columns[row + place] = v.add_high(low, moved[place], v.splat(limb));
                }
            });
        });
    }
    for (place, &column) in columns[..wide.len().div_ceil(LANES)].iter().enumerate() {
        store::<L>(wide, place, v.add(column, load::<L>(wide, place)));
    }
}

/// As [`Kernel::reduce`]. Each digit of the quotient waits for the one before, and a word takes long to get into or
/// out of a vector. So the two lowest columns are worked out in plain integers.
#[inline(always)]
fn reduce<L: Lanes, const LIMBS: usize>(v: L, [out, wide, quotient]: [&mut [u64]; 3], n: &[u64], inverse: u64) {
    let (wide, n, vectors) = (&mut wide[..2 * LIMBS], &n[..LIMBS], LIMBS.div_ceil(LANES));
    let (quotient, zeros) = (&mut quotient[..LIMBS], [v.splat(0); MAX_VECTORS + 2]);
    let (mut n_from_1, mut n_from_2) = (zeros, zeros);
    each!(place below LIMBS.div_ceil(LANES), {
        (n_from_1[place], n_from_2[place]) = (load::<L>(&n[1..], place), load::<L>(&n[2..], place));
    });
    // Raised by the spare bits, a limb's product splits between the two words of a u128.
    let raised = [n[0] << SPARE_BITS, n[1] << SPARE_BITS, n[2] << SPARE_BITS];
    // `columns` has those of quotient·n from the second on.
    let (mut first, mut second, mut columns) = (wide[0], wide[1], zeros);
    for (digit, &third) in quotient.iter_mut().zip(&wide[2..]) {
        *digit = first.wrapping_mul(inverse) & LIMB_MASK;
        let times = |limb: usize| u128::from(raised[limb]) * u128::from(*digit);
        let (by_0, by_1, by_2) = (times(0), times(1), times(2));
        // The digit brings the first column up to the next multiple of 2⁵².
        let carry = first.wrapping_add(LIMB_MASK) >> RADIX;
        let third = third.wrapping_add(cast::<_, [u64; LANES]>(columns[0])[1]);
        first = second.wrapping_add(carry).wrapping_add(by_1 as u64 >> SPARE_BITS).wrapping_add((by_0 >> 64) as u64);
        // Hidden from the compiler, which would put the two columns in a vector.
        second = black_box(third.wrapping_add(by_2 as u64 >> SPARE_BITS).wrapping_add((by_1 >> 64) as u64));
        each!(place below LIMBS.div_ceil(LANES), {
            let low = v.add_low(v.splat(0), n_from_2[place], v.splat(*digit));
            let sum = v.add_high(low, n_from_1[place], v.splat(*digit));
            columns[place] = v.add(window(v, [columns[place], columns[place + 1]], 1), sum);
        });
    }
    let mut below = v.splat(0);
    for (place, column) in columns[..vectors].iter_mut().enumerate() {
        (*column, below) = (v.add(window(v, [below, *column], 7), load::<L>(&wide[LIMBS..], place)), *column);
    }
    columns[0] = v.permute([columns[0], load::<L>(&[first, second], 0)], cast([8u64, 9, 2, 3, 4, 5, 6, 7]));
    carry_into(v, &mut out[..LIMBS], &mut columns[..vectors]);
    wide.fill(0);
}

/// Sets `limbs` to the sum of `columns`. One step leaves carries of a single bit, and one addition of bit masks
/// then takes each through all the full limbs above it.
#[inline(always)]
fn carry_into<L: Lanes>(v: L, limbs: &mut [u64], columns: &mut [L::Vector]) {
    let (mask, mut below, mut over, mut full) = (v.splat(LIMB_MASK), v.splat(0), 0u128, 0u128);
    for (place, column) in columns.iter_mut().enumerate() {
        let carries = v.carry(*column);
        *column = v.add(v.and(*column, mask), window(v, [below, carries], 7));
        below = carries;
        over |= u128::from(v.above(*column, mask)) << (place * LANES);
        full |= u128::from(v.above(*column, v.splat(LIMB_MASK - 1))) << (place * LANES);
    }
    let carried = over.wrapping_add(full) ^ over ^ full;
    for (place, &column) in columns.iter().enumerate() {
        store::<L>(limbs, place, v.and(v.add(column, v.ones((carried >> (place * LANES)) as u8)), mask));
    }
}

impl<L: Lanes> Kernel for Lone<L> {
    fn name(&self) -> &'static str {
        "ifma"
    }

    fn lanes(&self) -> usize {
        1
    }

    fn radix(&self) -> usize {
        RADIX
    }

    fn limbs(&self, bits: usize) -> usize {
        ifma::limbs(bits)
    }

    fn add_product(&self, wide: &mut [u64], a: &[u64], b: &[u64]) {
        with_limbs!(self.0, LIMBS = a.len(), { add_product::<L, LIMBS>(self.0, wide, a, b) });
    }

    fn square(&self, wide: &mut [u64], a: &[u64]) {
        self.add_product(wide, a, a);
    }

    fn double(&self, wide: &mut [u64]) {
        with_limbs!(self.0, LIMBS = wide.len() / 2, { one_lane::double(&mut wide[..2 * LIMBS]) });
    }

    fn add_folded(&self, columns: &mut [u64], row: &[u64], half_r: &[u64]) {
        with_limbs!(self.0, LIMBS = row.len(), {
            one_lane::add_folded(&mut columns[..LIMBS], &row[..LIMBS], &half_r[..LIMBS], RADIX)
        });
    }

    fn reduce(&self, out: &mut [u64], wide: &mut [u64], quotient: &mut [u64], n: &[u64], inverse: &[u64]) {
        with_limbs!(self.0, LIMBS = n.len(), { reduce::<L, LIMBS>(self.0, [out, wide, quotient], n, inverse[0]) });
    }

    fn select(&self, out: &mut [u64], rows: &[u64], index: &[u64]) {
        with_lanes!(self.0, { one_lane::select(out, rows, index[0]) });
    }

    fn look_up(&self, out: &mut [u64], table: &[u64], index: &[u64]) {
        with_lanes!(self.0, { one_lane::look_up(out, table, index[0]) });
    }
}
