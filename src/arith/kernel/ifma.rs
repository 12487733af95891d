//! The AVX-512 IFMA kernel: eight lanes of 52-bit limbs.
//!
//! A wide row keeps its carries in the 12 spare bits of each word until `reduce`, so a column may
//! take 4,096 half-products. The longest sum, five products and a reduction at 4096 bits, has 960.
//!
//! The algorithm is safe code over [`Lanes`], so that tests can run it on any CPU.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::{HEADROOM_BITS, Kernel, TABLE_ENTRIES};

pub(super) const LANES: usize = 8;
pub(super) const RADIX: usize = 52;
pub(super) const LIMB_MASK: u64 = (1 << RADIX) - 1;

/// Limbs held in registers at once. Ten limbs and ten columns leave the multipliers no idle cycle.
const TILE: usize = 10;
type Tile<L> = [<L as Lanes>::Vector; TILE];

/// The vector instructions that the kernel uses. A value of the type proves that they exist.
pub(super) trait Lanes: Copy + Send + Sync {
    type Vector: Pod;

    /// Runs `work`, which must be inlined, with these instructions enabled.
    fn enable(self, work: impl FnOnce());
    fn splat(self, word: u64) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a >> 52`.
    fn carry(self, a: Self::Vector) -> Self::Vector;
    /// All ones in the lanes that are equal.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// A bit for each lane, set where `a > b`.
    fn above(self, a: Self::Vector, b: Self::Vector) -> u8;
    /// Each bit in its lane.
    fn ones(self, bits: u8) -> Self::Vector;
    /// `sum` plus the low 52 bits of the product of the low 52 bits of `a` and `b`.
    fn add_low(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `sum` plus the high 52 bits of that product.
    fn add_high(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Word `index mod 16` of `words`, in each lane.
    fn permute(self, words: [Self::Vector; 2], index: Self::Vector) -> Self::Vector;
}

pub(super) struct Ifma<L>(pub L);

/// Evaluates a block with the instructions of `lanes` enabled.
macro_rules! with_lanes {
    ($lanes:expr, $body:block) => {
        $lanes.enable(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use with_lanes;

/// L for a modulus of this many bits: whole tiles.
pub(super) fn limbs(bits: usize) -> usize {
    (bits + HEADROOM_BITS).div_ceil(RADIX).next_multiple_of(TILE)
}

/// Adds `a·x` to a window of ten columns and slides it by one: `next` enters, the lowest is returned.
#[inline(always)]
fn slide<L: Lanes>(v: L, window: &mut Tile<L>, a: &Tile<L>, x: L::Vector, next: L::Vector) -> L::Vector {
    let lowest = v.add_low(window[0], a[0], x);
    for i in 1..TILE {
        window[i - 1] = v.add_high(v.add_low(window[i], a[i], x), a[i - 1], x);
    }
    window[TILE - 1] = v.add_high(next, a[TILE - 1], x);
    lowest
}

/// Adds a·b to the columns that start with `window` and go on in `wide[1..]`. Each sum goes to `put`, with its column.
#[inline(always)]
fn add_tile_product<L: Lanes>(
    v: L,
    (mut window, wide): (Tile<L>, &mut [Tile<L>]),
    (a, b): (Tile<L>, &[Tile<L>]),
    mut put: impl FnMut(&mut L::Vector, L::Vector),
) {
    let wide = &mut wide[..=b.len()];
    for (k, b) in b.iter().enumerate() {
        for (j, &x) in b.iter().enumerate() {
            let sum = slide(v, &mut window, &a, x, wide[k + 1][j]);
            put(&mut wide[k][j], sum);
        }
    }
    for (j, &sum) in window.iter().enumerate() {
        put(&mut wide[b.len()][j], sum);
    }
}

#[inline(always)]
fn store<V>(column: &mut V, sum: V) {
    *column = sum;
}

/// Adds the products a[i]·a[j], i < j, of one tile to its twenty columns.
#[inline(always)]
fn add_tile_pairs<L: Lanes>(v: L, columns: &mut [L::Vector], a: Tile<L>) {
    let columns = &mut columns[..2 * TILE];
    macro_rules! rows {
        ($($i:literal)+) => {$(
            for j in $i + 1..TILE {
                columns[$i + j] = v.add_low(columns[$i + j], a[$i], a[j]);
                columns[$i + j + 1] = v.add_high(columns[$i + j + 1], a[$i], a[j]);
            }
        )+};
    }
    rows!(0 1 2 3 4 5 6 7 8);
}

impl<L: Lanes> Kernel for Ifma<L> {
    fn name(&self) -> &'static str {
        "ifma"
    }

    fn lanes(&self) -> usize {
        LANES
    }

    fn radix(&self) -> usize {
        RADIX
    }

    fn limbs(&self, bits: usize) -> usize {
        limbs(bits)
    }

    fn add_product(&self, wide: &mut [u64], a: &[u64], b: &[u64]) {
        let (v, wide) = (self.0, cast_slice_mut::<_, Tile<L>>(wide));
        with_lanes!(v, {
            for (i, &a) in cast_slice::<_, Tile<L>>(a).iter().enumerate() {
                add_tile_product(v, (wide[i], &mut wide[i..]), (a, cast_slice(b)), store);
            }
        });
    }

    fn square(&self, wide: &mut [u64], a: &[u64]) {
        let (v, wide, a) = (self.0, cast_slice_mut::<_, Tile<L>>(wide), cast_slice::<_, Tile<L>>(a));
        with_lanes!(v, {
            for (i, &tile) in a.iter().enumerate() {
                add_tile_pairs(v, wide[2 * i..].as_flattened_mut(), tile);
                add_tile_product(v, (wide[2 * i + 1], &mut wide[2 * i + 1..]), (tile, &a[i + 1..]), store);
            }
            for ([low, high], &x) in wide.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(a.as_flattened()) {
                *low = v.add_low(v.add(*low, *low), x, x);
                *high = v.add_high(v.add(*high, *high), x, x);
            }
        });
    }

    fn double(&self, wide: &mut [u64]) {
        let v = self.0;
        with_lanes!(v, {
            for column in cast_slice_mut(wide) {
                *column = v.add(*column, *column);
            }
        });
    }

    fn add_folded(&self, columns: &mut [u64], row: &[u64], half_r: &[u64]) {
        let (v, columns, row) = (self.0, cast_slice_mut::<_, L::Vector>(columns), cast_slice::<_, L::Vector>(row));
        with_lanes!(v, {
            let (top, half_r) = (row.len() - 1, cast_slice(half_r));
            let rest = v.and(row[top], v.splat(LIMB_MASK >> 1));
            let is_set = v.equal(v.xor(row[top], rest), v.splat(1 << (RADIX - 1)));
            for ((column, &limb), &half) in columns.iter_mut().zip(&row[..top]).zip(half_r) {
                *column = v.add(*column, v.add(limb, v.and(half, is_set)));
            }
            columns[top] = v.add(columns[top], v.add(rest, v.and(half_r[top], is_set)));
        });
    }

    fn reduce(&self, out: &mut [u64], wide: &mut [u64], quotient: &mut [u64], n: &[u64], inverse: &[u64]) {
        let (v, wide, n) = (self.0, cast_slice_mut::<_, Tile<L>>(wide), cast_slice::<_, Tile<L>>(n));
        with_lanes!(v, {
            let (zero, inverse) = (v.splat(0), cast_slice(inverse)[0]);
            for (i, digits) in cast_slice_mut::<_, Tile<L>>(quotient).iter_mut().enumerate() {
                // The lowest tile of n decides ten digits of the quotient, one after another.
                let (mut window, lowest) = (wide[i], n[0]);
                let mut next = v.add_low(zero, window[0], inverse);
                for (j, digit) in digits.iter_mut().enumerate() {
                    *digit = next;
                    // The digit brings the lowest column up to the next multiple of 2⁵², so its carry need not wait.
                    // Nor need the next digit wait for the other columns.
                    window[1] = v.add(window[1], v.carry(v.add(window[0], v.splat(LIMB_MASK))));
                    let second = v.add_high(v.add_low(window[1], lowest[1], *digit), lowest[0], *digit);
                    next = v.add_low(zero, second, inverse);
                    slide(v, &mut window, &lowest, *digit, wide[i + 1][j]);
                    wide[i][j] = zero;
                }
                let (columns, factors) = ((window, &mut wide[i + 1..]), (*digits, &n[1..]));
                if i + 1 < n.len() {
                    add_tile_product(v, columns, factors, store);
                    continue;
                }
                // The last sums are the result. Their stores cost nothing while the multipliers are busy.
                let (mut limbs, mut carried) = (cast_slice_mut(out).iter_mut(), zero);
                add_tile_product(
                    v,
                    columns,
                    factors,
                    #[inline(always)]
                    |column, sum| {
                        (carried, *column) = (v.add(v.carry(carried), sum), zero);
                        if let Some(limb) = limbs.next() {
                            *limb = v.and(carried, v.splat(LIMB_MASK));
                        }
                    },
                );
            }
        });
    }

    fn select(&self, out: &mut [u64], rows: &[u64], index: &[u64]) {
        let (v, out, rows) = (self.0, cast_slice_mut::<_, Tile<L>>(out), cast_slice::<_, Tile<L>>(rows));
        with_lanes!(v, {
            let (tiles, index) = (out.len(), cast_slice(index)[0]);
            for (k, out) in out.iter_mut().enumerate() {
                let mut found = [v.splat(0); TILE];
                for (entry, row) in rows.chunks_exact(tiles).enumerate() {
                    let mask = v.equal(index, v.splat(entry as u64));
                    for (found, &limb) in found.iter_mut().zip(&row[k]) {
                        *found = v.xor(*found, v.and(limb, mask));
                    }
                }
                *out = found;
            }
        });
    }

    fn look_up(&self, out: &mut [u64], table: &[u64], index: &[u64]) {
        const GROUPS: usize = TABLE_ENTRIES / 16;
        let (v, table) = (self.0, cast_slice::<_, [[L::Vector; 2]; GROUPS]>(table));
        with_lanes!(v, {
            let index = cast_slice(index)[0];
            let mut masks = [v.splat(0); GROUPS];
            for (group, mask) in masks.iter_mut().enumerate() {
                *mask = v.equal(v.and(index, v.splat(!15)), v.splat(16 * group as u64));
            }
            for (out, groups) in cast_slice_mut(out).iter_mut().zip(table) {
                *out = v.splat(0);
                for (&words, &mask) in groups.iter().zip(&masks) {
                    *out = v.xor(*out, v.and(v.permute(words, index), mask));
                }
            }
        });
    }
}
