//! Montgomery products modulo N or N², on one block of lanes.
//!
//! Modulo N, a block is one row a ≡ xR. Modulo N² it is two rows (a, b) with a − (b/R)·N ≡ xR, where b/R is taken
//! modulo N, and only half-width products are ever formed. Each a stays below 16N, and each b below R.

use super::Nat;
use super::kernel::{Kernel, Words};

/// An integer that enters may be this many rows long: enough for N² modulo a prime factor of N.
const MAX_INPUT_ROWS: usize = 5;

/// An odd N in each lane, and the constants for working modulo N^degree.
pub(super) struct Modulus {
    pub kernel: &'static dyn Kernel,
    /// 1 or 2: the number of rows in a block.
    pub degree: usize,
    limbs: usize,
    n: Words,
    /// −1/N modulo 2⁶⁴, a word for each lane.
    inverse: Words,
    /// R/2 mod N.
    half_r: Words,
    /// R², R³, … as blocks, with each b below 2N.
    powers_of_r: Vec<Words>,
    /// The block for x = 1.
    pub one: Words,
}

impl Modulus {
    /// Takes at most one modulus per lane, all of one capacity; the last fills the lanes left over.
    pub fn new(kernel: &'static dyn Kernel, moduli: &[Nat], degree: usize) -> Self {
        let (lanes, limbs) = (kernel.lanes(), kernel.limbs(moduli[0].capacity()));
        let row = || Words::zero(lanes * limbs);
        let block = || Words::zero(degree * lanes * limbs);
        let (n, inverse, half_r, one) = (row(), Words::zero(lanes), row(), block());
        let mut this = Self { kernel, degree, limbs, n, inverse, half_r, powers_of_r: Vec::new(), one };

        let (mut n, mut half_r, mut r_squared) = (row(), row(), block());
        let r_bits = limbs * kernel.radix();
        for (index, modulus) in moduli.iter().enumerate() {
            let half = Nat::power_of_two(r_bits - 1).rem(modulus);
            let (high, a) = Nat::power_of_two(2 * r_bits).div_rem(modulus);
            let b = (degree == 2).then(|| modulus.wrapping_sub(&high.mul(&half.add(&half)).rem(modulus)));
            for lane in index..if index + 1 == moduli.len() { lanes } else { index + 1 } {
                this.inverse[lane] = negative_inverse(modulus.field(0, 64));
                this.write_lane(&mut n, lane, modulus);
                this.write_lane(&mut half_r, lane, &half);
                for (row, digit) in r_squared.chunks_mut(lanes * limbs).zip([&a].into_iter().chain(&b)) {
                    this.write_lane(row, lane, digit);
                }
            }
        }
        (this.n, this.half_r) = (n, half_r);

        let (mut one, mut powers_of_r) = (r_squared.clone(), vec![r_squared; MAX_INPUT_ROWS]);
        let mut multiplier = Multiplier::new(&this);
        multiplier.divide_by_r(&mut one);
        for i in 1..MAX_INPUT_ROWS {
            let (known, rest) = powers_of_r.split_at_mut(i);
            multiplier.mul(&mut rest[0], &known[i - 1]);
            multiplier.scale_b(&mut rest[0], &one[..lanes * limbs]);
        }
        drop(multiplier);
        Self { one, powers_of_r, ..this }
    }

    pub fn row_len(&self) -> usize {
        self.n.len()
    }

    pub fn block_len(&self) -> usize {
        self.one.len()
    }

    pub fn lanes(&self) -> usize {
        self.kernel.lanes()
    }

    /// Moves each word's spare bits into the limb above it. Needs a row whose numbers are below R.
    pub fn carry(&self, row: &mut [u64]) {
        let (lanes, radix) = (self.lanes(), self.kernel.radix());
        for word in 0..row.len() - lanes {
            row[word + lanes] = row[word + lanes].wrapping_add(row[word] >> radix);
            row[word] &= (1 << radix) - 1;
        }
    }

    /// Cuts `value` into the limbs of one lane, over as many rows as there are.
    pub fn write_lane(&self, rows: &mut [u64], lane: usize, value: &Nat) {
        let radix = self.kernel.radix();
        for (limb, word) in rows.iter_mut().skip(lane).step_by(self.lanes()).enumerate() {
            *word = value.field(limb * radix, radix);
        }
    }

    /// The number in one lane of a row.
    pub fn read_lane(&self, row: &[u64], lane: usize) -> Nat {
        let radix = self.kernel.radix();
        let mut value = Nat::zero(self.limbs * radix);
        for (limb, &word) in row.iter().skip(lane).step_by(self.lanes()).enumerate() {
            value.set_field(limb * radix, word);
        }
        value
    }

    /// The row N − 1.
    fn minus_one(&self) -> Words {
        let mut row = self.n.clone();
        row[..self.lanes()].iter_mut().for_each(|lowest| *lowest ^= 1);
        row
    }
}

/// −1/n modulo 2⁶⁴, for odd n. Newton's step x(2 + nx) doubles the bits that are right.
fn negative_inverse(n: u64) -> u64 {
    (0..6).fold(1, |x, _| x.wrapping_mul(n.wrapping_mul(x).wrapping_add(2)))
}

/// One thread's scratch space for products of blocks.
pub(super) struct Multiplier<'m> {
    pub modulus: &'m Modulus,
    /// Gathers a₁a₂.
    low: Words,
    /// Gathers a₁b₂ + a₂b₁.
    cross: Words,
    quotient: Words,
}

impl Drop for Multiplier<'_> {
    /// The kernels spill limbs onto the stack.
    fn drop(&mut self) {
        zeroize::zeroize_stack::<{ 8 << 10 }>();
    }
}

impl<'m> Multiplier<'m> {
    pub fn new(modulus: &'m Modulus) -> Self {
        let row = modulus.row_len();
        Self { modulus, low: Words::zero(2 * row), cross: Words::zero(2 * row), quotient: Words::zero(row) }
    }

    /// `x = x·y`. A `y` of one row stands for the block (y, 0), and saves a fifth of the work.
    pub fn mul(&mut self, x: &mut [u64], y: &[u64]) {
        let (a, b) = x.split_at(self.modulus.row_len());
        self.add_row_product(a, y);
        if !b.is_empty() {
            self.modulus.kernel.add_product(&mut self.cross, b, &y[..a.len()]);
        }
        self.reduce(x);
    }

    /// `x = (y, 0)·(z, 0)`, modulo N². Its b is the quotient alone, so it takes two fifths of the work.
    pub fn mul_rows(&mut self, x: &mut [u64], y: &[u64], z: &[u64]) {
        let Modulus { kernel, n, inverse, .. } = self.modulus;
        let (a, b) = x.split_at_mut(n.len());
        kernel.add_product(&mut self.low, y, z);
        kernel.reduce(a, &mut self.low, b, n, inverse);
    }

    /// `x = x²`.
    pub fn square(&mut self, x: &mut [u64]) {
        let (kernel, (a, b)) = (self.modulus.kernel, x.split_at(self.modulus.row_len()));
        kernel.square(&mut self.low, a);
        if !b.is_empty() {
            kernel.add_product(&mut self.cross, a, b);
            kernel.double(&mut self.cross);
        }
        self.reduce(x);
    }

    /// `x = x·(1 − (k/R²)·N)`, modulo N², for a row k. That adds ak/R to b.
    pub fn mul_one_minus(&mut self, x: &mut [u64], k: &[u64]) {
        let Modulus { kernel, n, inverse, half_r, .. } = self.modulus;
        let (a, b) = x.split_at_mut(n.len());
        kernel.add_product(&mut self.cross, a, k);
        kernel.add_folded(&mut self.cross[n.len()..], b, half_r);
        kernel.reduce(b, &mut self.cross, &mut self.quotient, n, inverse);
    }

    /// `x = x·(1 + mN)`, modulo N², with one m below N per lane.
    pub fn mul_one_plus(&mut self, x: &mut [u64], multiples: &[Nat]) {
        let (modulus, mut k) = (self.modulus, Words::zero(self.modulus.row_len()));
        multiples.iter().enumerate().for_each(|(lane, multiple)| modulus.write_lane(&mut k, lane, multiple));
        // −R⁴, with an R to lose in each product.
        self.mul_modulo_n(&mut k, &modulus.powers_of_r[2][..modulus.row_len()]);
        self.mul_modulo_n(&mut k, &modulus.minus_one());
        self.mul_one_minus(x, &k);
    }

    /// Sets `x` to the block for these integers, one per lane; lanes left over get 1.
    pub fn enter(&mut self, x: &mut [u64], values: &[Nat]) {
        let modulus = self.modulus;
        let bits = values.iter().map(Nat::capacity).max().unwrap_or(1);
        let rows = bits.div_ceil(modulus.limbs * modulus.kernel.radix());
        let mut digits = Words::zero(rows * modulus.row_len());
        digits[values.len()..modulus.lanes()].fill(1);
        for (lane, value) in values.iter().enumerate() {
            modulus.write_lane(&mut digits, lane, value);
        }
        // Digit i in base R, times R^(i+2), loses one R in the reduction.
        for (digit, power) in digits.chunks(modulus.row_len()).zip(&modulus.powers_of_r[..rows]) {
            self.add_row_product(digit, power);
        }
        self.reduce(x);
    }

    /// Turns a block into plain digits: a ≤ N and b < 2N − 1, with a + bN ≡ x.
    pub fn leave(&mut self, x: &mut [u64]) {
        self.divide_by_r(x);
        self.scale_b(x, &self.modulus.minus_one());
    }

    /// The product with the row 1.
    fn divide_by_r(&mut self, x: &mut [u64]) {
        for (wide, row) in [&mut self.low, &mut self.cross].into_iter().zip(x.chunks(self.modulus.row_len())) {
            wide[..row.len()].copy_from_slice(row);
        }
        self.reduce(x);
    }

    /// `b = b·factor/R` modulo N, if the block has a b.
    fn scale_b(&mut self, x: &mut [u64], factor: &[u64]) {
        x.chunks_mut(factor.len()).skip(1).for_each(|b| self.mul_modulo_n(b, factor));
    }

    fn mul_modulo_n(&mut self, row: &mut [u64], factor: &[u64]) {
        let Modulus { kernel, n, inverse, .. } = self.modulus;
        kernel.add_product(&mut self.low, row, factor);
        kernel.reduce(row, &mut self.low, &mut self.quotient, n, inverse);
    }

    /// Gathers the product of a row and a block.
    fn add_row_product(&mut self, row: &[u64], block: &[u64]) {
        for (wide, half) in [&mut self.low, &mut self.cross].into_iter().zip(block.chunks(row.len())) {
            self.modulus.kernel.add_product(wide, row, half);
        }
    }

    /// With low + qN = aR, the gathered low − (cross/R)·N equals aR − (cross/R + q)·N. So b = cross/R + q.
    fn reduce(&mut self, x: &mut [u64]) {
        let Modulus { kernel, n, inverse, half_r, .. } = self.modulus;
        let (a, b) = x.split_at_mut(n.len());
        kernel.reduce(a, &mut self.low, &mut self.quotient, n, inverse);
        if !b.is_empty() {
            kernel.add_folded(&mut self.cross[n.len()..], &self.quotient, half_r);
            kernel.reduce(b, &mut self.cross, &mut self.quotient, n, inverse);
        }
    }
}
