//! Secret natural numbers, one at a time.

use crypto_bigint::{BoxedUint, ConcatenatingMul, CtAssign, CtEq, CtLt, CtNeg, Limb, NonZero, U4096};
use num_bigint_dig::{BigInt, BigUint, Sign};
use zeroize::{Zeroize, Zeroizing};

use crate::base::codec::{Reader, Writer};
use crate::base::{Result, Rng, redacted};

pub(crate) use crypto_bigint::Choice;

/// The place of the first check that failed, which thereby becomes public. It is never inlined, so that the test for
/// constant time can allow this branch and no other.
#[inline(never)]
pub(crate) fn first_failure_public(failed: &[Choice]) -> Option<usize> {
    failed.iter().position(|failed| failed.to_bool())
}

/// A natural number with a public capacity, a whole number of 64-bit words. Wiped on drop.
///
/// The `wrapping_` operations work modulo 2^capacity, so they also serve for two's complement.
#[derive(Clone)]
pub(crate) struct Nat(BoxedUint);
redacted!(Nat);

impl Drop for Nat {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl From<u128> for Nat {
    fn from(value: u128) -> Self {
        Self(value.into())
    }
}

impl Nat {
    /// Zero, with room for `bits` bits.
    pub fn zero(bits: usize) -> Self {
        Self(BoxedUint::zero_with_precision(bits.max(1) as u32))
    }

    pub fn power_of_two(exponent: usize) -> Self {
        let mut power = Self::zero(exponent + 1);
        power.set_field(exponent, 1);
        power
    }

    /// Uniform below 2^bits.
    pub fn random(bits: usize, rng: &mut Rng) -> Self {
        let mut value = Self::zero(bits);
        rng.fill(bytemuck::cast_slice_mut(value.0.as_mut_words()));
        value.slice(0, bits)
    }

    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self(BoxedUint::from_le_slice_truncated(bytes, 8 * bytes.len().max(1) as u32))
    }

    pub fn from_be_bytes(bytes: &[u8]) -> Self {
        Self(BoxedUint::from_be_slice_truncated(bytes, 8 * bytes.len().max(1) as u32))
    }

    /// Fills `bytes` with the low end of the number.
    pub fn write_le(&self, bytes: &mut [u8]) {
        for (word, chunk) in bytes.chunks_mut(8).enumerate() {
            chunk.copy_from_slice(&self.word(word).to_le_bytes()[..chunk.len()]);
        }
    }

    pub fn write(&self, writer: &mut Writer, width: usize) {
        self.write_le(writer.space(width));
    }

    pub fn write_all(writer: &mut Writer, values: &[Self], width: usize) {
        let space = writer.space(values.len() * width);
        values.iter().zip(space.chunks_mut(width)).for_each(|(value, bytes)| value.write_le(bytes));
    }

    pub fn read(reader: &mut Reader, width: usize) -> Result<Self> {
        reader.raw(width).map(Self::from_le_bytes)
    }

    pub fn read_all(reader: &mut Reader, count: usize, width: usize) -> Result<Vec<Self>> {
        Ok(reader.items(count, width)?.chunks(width).map(Self::from_le_bytes).collect())
    }

    pub fn from_public(value: &BigUint) -> Self {
        Self::from_le_bytes(&value.to_bytes_le())
    }

    /// `value` in two's complement, with room for `bits` bits.
    pub fn from_signed_public(value: &BigInt, bits: usize) -> Self {
        let (sign, magnitude) = value.to_bytes_le();
        Self::from_le_bytes(&magnitude).resized(bits).negated_if(Choice::from_u8_lsb((sign == Sign::Minus).into()))
    }

    pub fn to_public(&self) -> BigUint {
        BigUint::from_bytes_le(&self.0.to_le_bytes())
    }

    /// The number that these ASCII digits spell.
    pub fn from_digits_vartime(digits: &str) -> Option<Self> {
        BoxedUint::from_str_radix_vartime(digits, 10).ok().map(Self)
    }

    pub fn to_digits_vartime(&self) -> Zeroizing<String> {
        Zeroizing::new(self.0.to_string_radix_vartime(10))
    }

    pub fn capacity(&self) -> usize {
        self.0.bits_precision() as usize
    }

    /// The length of the number itself.
    pub fn bits(&self) -> usize {
        self.0.bit_width() as usize
    }

    fn word(&self, index: usize) -> u64 {
        self.0.as_words().get(index).copied().unwrap_or(0)
    }

    /// The `width` bits, 1 to 64, that start at bit `offset`.
    pub fn field(&self, offset: usize, width: usize) -> u64 {
        let pair = u128::from(self.word(offset / 64)) | u128::from(self.word(offset / 64 + 1)) << 64;
        (pair >> (offset % 64)) as u64 & u64::MAX >> (64 - width)
    }

    /// Writes `value` at bit `offset`, where there must be zeros. What exceeds the capacity is dropped.
    pub fn set_field(&mut self, offset: usize, value: u64) {
        let pair = u128::from(value) << (offset % 64);
        for (word, half) in self.0.as_mut_words().iter_mut().skip(offset / 64).zip([pair as u64, (pair >> 64) as u64]) {
            *word |= half;
        }
    }

    /// The `bits` bits that start at bit `offset`.
    pub fn slice(&self, offset: usize, bits: usize) -> Self {
        let mut part = Self::zero(bits);
        for (word, start) in part.0.as_mut_words().iter_mut().zip((0..bits).step_by(64)) {
            *word = self.field(offset + start, (bits - start).min(64));
        }
        part
    }

    /// Adds `part·2^shift`, modulo the capacity.
    pub fn add_shifted(&mut self, part: &Self, shift: usize) {
        let mut carry = 0;
        for (index, word) in self.0.as_mut_words().iter_mut().skip(shift / 64).enumerate() {
            let shifted = u128::from(part.word(index)) << (shift % 64);
            let sum = u128::from(*word).wrapping_add(carry).wrapping_add((shifted as u64).into());
            (*word, carry) = (sum as u64, (sum >> 64).wrapping_add(shifted >> 64));
        }
    }

    /// Σ weight·value, for at most 2³² values below 2^bits.
    pub fn weighted_sum(weights: &[u128], values: &[Self], bits: usize) -> Self {
        let mut sum = Self::zero(bits + 128 + 32);
        for (&weight, value) in weights.iter().zip(values) {
            sum.add_shifted(&value.mul(&weight.into()), 0);
        }
        sum
    }

    /// The low 128 bits.
    pub fn low_u128(&self) -> u128 {
        u128::from(self.word(0)) | u128::from(self.word(1)) << 64
    }

    /// The same number, modulo the new capacity, with room for `bits` bits.
    pub fn resized(&self, bits: usize) -> Self {
        self.slice(0, bits.next_multiple_of(64))
    }

    pub fn bit(&self, index: usize) -> Choice {
        Choice::from_u64_lsb(self.field(index, 1))
    }

    pub fn equals(&self, other: &Self) -> Choice {
        self.0.ct_eq(&other.0)
    }

    pub fn is_one(&self) -> Choice {
        self.0.is_one()
    }

    pub fn less_than(&self, other: &Self) -> Choice {
        self.0.ct_lt(&other.0)
    }

    pub fn add(&self, other: &Self) -> Self {
        Self(self.0.concatenating_add(&other.0))
    }

    pub fn mul(&self, other: &Self) -> Self {
        Self(self.0.concatenating_mul(&other.0))
    }

    pub fn wrapping_add(&self, other: &Self) -> Self {
        Self(self.0.wrapping_add(&other.0))
    }

    pub fn wrapping_sub(&self, other: &Self) -> Self {
        Self(self.0.wrapping_sub(&other.0))
    }

    pub fn negated_if(mut self, negate: Choice) -> Self {
        self.0.ct_neg_assign(negate);
        self
    }

    /// `self mod modulus` and the quotient, for `self < 2·modulus`. The capacity becomes the modulus's.
    pub fn reduce_once(&self, modulus: &Self) -> (Self, Choice) {
        let mut rest = self.resized(modulus.capacity() + 1);
        let (difference, below) = rest.0.underflowing_sub(&modulus.0);
        rest.0.ct_assign(&Self(difference).0, !below);
        (rest.resized(modulus.capacity()), !below)
    }

    /// For `self + other < 2·modulus`.
    pub fn add_mod(&self, other: &Self, modulus: &Self) -> Self {
        self.add(other).reduce_once(modulus).0
    }

    /// For `self < modulus` and `other ≤ modulus`.
    pub fn sub_mod(&self, other: &Self, modulus: &Self) -> Self {
        self.add_mod(&modulus.wrapping_sub(other), modulus)
    }

    pub fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        let (quotient, rest) = self.0.div_rem(&*divisor.non_zero());
        (Self(quotient), Self(rest))
    }

    pub fn rem(&self, modulus: &Self) -> Self {
        self.div_rem(modulus).1
    }

    /// Rounded down.
    pub fn sqrt(&self) -> Self {
        Self(self.0.floor_sqrt())
    }

    pub fn rem_word(&self, modulus: u64) -> u64 {
        self.0.rem_limb(NonZero::new(Limb(modulus)).expect("a modulus is not zero")).0
    }

    /// The inverse modulo an odd number, if there is one. It leaves copies of both in freed memory.
    pub fn invert(&self, modulus: &Self) -> Option<Self> {
        let odd = Zeroizing::new(modulus.0.to_odd().expect("the modulus is odd"));
        self.rem(modulus).0.invert_odd_mod(&odd).into_option().map(Self)
    }

    /// As [`Self::invert`], for secrets, with a modulus of up to 4096 bits. It is slower, and works on the stack.
    pub fn invert_secret(&self, modulus: &Self) -> Option<Self> {
        assert!(modulus.capacity() <= U4096::BITS as usize);
        let fixed = |value: &Self| Zeroizing::new(U4096::from_words(std::array::from_fn(|index| value.word(index))));
        let odd = Zeroizing::new(fixed(modulus).to_odd().expect("the modulus is odd"));
        let inverse = Zeroizing::new(fixed(&self.rem(modulus)).invert_odd_mod(&odd).into_option()?);
        Some(Self::from_le_bytes(bytemuck::cast_slice(inverse.as_words())).resized(modulus.capacity()))
    }

    fn non_zero(&self) -> Zeroizing<NonZero<BoxedUint>> {
        Zeroizing::new(self.0.to_nz().expect("a divisor is not zero"))
    }
}
