//! Montgomery products modulo N or N², on one block of lanes.
//!
//! Modulo N, a block is one row a ≡ xR. Modulo N² it is two rows (a, b) with a + bN ≡ xR, and only
//! half-width products are ever formed. Rows stay below 16N; a product brings them below 2N.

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
    /// −1/N modulo R.
    inverse: Words,
    /// (1 − R) mod N, which turns the complement of a quotient into its negative.
    offset: Words,
    /// R², R³, … as blocks.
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
        let (n, inverse, offset, one) = (row(), row(), row(), block());
        let mut this = Self { kernel, degree, limbs, n, inverse, offset, powers_of_r: Vec::new(), one };

        let (mut n, mut inverse, mut offset, mut r_squared) = (row(), row(), row(), block());
        let r_bits = limbs * kernel.radix();
        for (index, modulus) in moduli.iter().enumerate() {
            let minus_r = Nat::from(1).sub_mod(&Nat::power_of_two(r_bits).rem(modulus), modulus);
            let (high, low) = Nat::power_of_two(2 * r_bits).div_rem(modulus);
            let (high, minus_inverse) = ((degree == 2).then(|| high.rem(modulus)), negative_inverse(modulus, r_bits));
            for lane in index..if index + 1 == moduli.len() { lanes } else { index + 1 } {
                this.write_lane(&mut inverse, lane, &minus_inverse);
                this.write_lane(&mut n, lane, modulus);
                this.write_lane(&mut offset, lane, &minus_r);
                for (row, digit) in r_squared.chunks_mut(lanes * limbs).zip([&low].into_iter().chain(&high)) {
                    this.write_lane(row, lane, digit);
                }
            }
        }
        (this.n, this.inverse, this.offset) = (n, inverse, offset);

        let (mut one, mut powers_of_r) = (r_squared.clone(), vec![r_squared; MAX_INPUT_ROWS]);
        let mut multiplier = Multiplier::new(&this);
        multiplier.leave(&mut one);
        for i in 1..MAX_INPUT_ROWS {
            let (known, rest) = powers_of_r.split_at_mut(i);
            multiplier.mul(&mut rest[0], &known[i - 1]);
        }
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
}

/// −1/n modulo 2^bits, for odd n. Newton's step x(2 + nx) doubles the bits that are right.
fn negative_inverse(n: &Nat, bits: usize) -> Nat {
    if bits == 1 {
        return Nat::from(1);
    }
    let x = negative_inverse(n, bits.div_ceil(2));
    x.mul(&n.slice(0, bits).mul(&x).wrapping_add(&2.into())).slice(0, bits)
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

    /// Sets `x` to the block for 1 + mN modulo N², with one m below N per lane.
    pub fn enter_one_plus(&mut self, x: &mut [u64], multiples: &[Nat]) {
        let modulus = self.modulus;
        x.fill(0);
        for (lane, multiple) in multiples.iter().enumerate() {
            modulus.write_lane(&mut x[modulus.row_len()..], lane, multiple);
        }
        self.one_plus(x);
    }

    /// Turns the rows (0, m) into the block for 1 + mN, for any m below R.
    pub fn one_plus(&mut self, x: &mut [u64]) {
        let modulus = self.modulus;
        x[..modulus.lanes()].fill(1);
        self.mul(x, &modulus.powers_of_r[0]);
    }

    /// Divides out R, leaving a ≤ N and b ≤ N + 1 with a + bN ≡ x.
    pub fn leave(&mut self, x: &mut [u64]) {
        let mut plain_one = Words::zero(x.len());
        plain_one[..self.modulus.lanes()].fill(1);
        self.mul(x, &plain_one);
    }

    /// Gathers the product of a row and a block.
    fn add_row_product(&mut self, row: &[u64], block: &[u64]) {
        for (wide, half) in [&mut self.low, &mut self.cross].into_iter().zip(block.chunks(row.len())) {
            self.modulus.kernel.add_product(wide, row, half);
        }
    }

    /// With low + qN = aR, the gathered low + cross·N equals aR + (cross − q)N. So b = (cross − q)/R mod N.
    fn reduce(&mut self, x: &mut [u64]) {
        let Modulus { kernel, n, inverse, offset, .. } = self.modulus;
        let (a, b) = x.split_at_mut(n.len());
        kernel.reduce(a, &mut self.low, &mut self.quotient, n, inverse);
        if !b.is_empty() {
            kernel.add_complement(&mut self.cross, &self.quotient, offset);
            kernel.reduce(b, &mut self.cross, &mut self.quotient, n, inverse);
        }
    }
}
