//! Exact integers modulo 2¹²⁸, for sums of squares and for scales that differ by many orders of magnitude.
//!
//! One factor of each product is a *number*: a slice of [`Bits`], lowest first. As with a [`Fixed`], the
//! caller answers for the bounds, and for where the point is.

use std::ops::{Add, Sub};

use super::{Bits, Fixed, Party, Secret, Shared, secret};
use crate::base::Result;
use crate::paillier::Range;

const RING_BITS: usize = 128;
/// A wide integer is encrypted as this many limbs, lowest first, each of [`LIMB_BITS`] bits.
pub(crate) const LIMBS: usize = 4;
pub(crate) const LIMB_BITS: usize = RING_BITS / LIMBS;

/// The bits of a number, after its leading one, that pick its root from a table; and the table's point.
const ROOT_INDEX_BITS: usize = 9;
const ROOT_TABLE_POINT: usize = 13;
/// The bits after the point in a result of [`Party::root_of_ratio`].
pub(crate) const ROOT_POINT: usize = RING_BITS / 2 + ROOT_TABLE_POINT;

/// One side's shares of integers modulo 2¹²⁸.
#[derive(Clone)]
pub(crate) struct Wide {
    pub(super) shares: Secret<u128>,
}

impl Wide {
    pub fn zero(len: usize) -> Self {
        Self { shares: Secret::new(vec![0; len]) }
    }

    /// Shares that were made modulo 2⁶⁴ or less. Only as many low bits of the values mean anything.
    pub fn from_words(shares: &[u64]) -> Self {
        Self { shares: secret(shares.iter().map(|&share| share.into())) }
    }

    pub fn len(&self) -> usize {
        self.shares.len()
    }

    /// `len` values, of which number i is `self[source(i)]`.
    pub fn gather(&self, len: usize, source: impl Fn(usize) -> usize) -> Self {
        Self { shares: secret((0..len).map(|index| self.shares[source(index)])) }
    }

    pub fn concat<'w>(parts: impl IntoIterator<Item = &'w Self>) -> Self {
        Self { shares: Secret::new(parts.into_iter().map(|part| &part.shares[..]).collect::<Vec<_>>().concat()) }
    }

    /// The sum of each row, when the values are read as rows of `columns`.
    pub fn row_sums(&self, columns: usize) -> Self {
        Self { shares: secret(self.shares.chunks(columns).map(|row| row.iter().copied().fold(0, u128::wrapping_add))) }
    }

    /// Times 2^bits.
    pub fn shifted(&self, bits: usize) -> Self {
        Self { shares: secret(self.shares.iter().map(|share| share << bits)) }
    }

    /// Undoes [`Party::limbs_of`], given shares of 128 bits.
    pub fn from_limbs(limbs: &Shared) -> Self {
        assert_eq!(limbs.width, RING_BITS);
        let join = |limbs: &[u128]| limbs.iter().rev().fold(0, |sum: u128, limb| limb.wrapping_add(sum << LIMB_BITS));
        Self { shares: secret(limbs.shares.chunks(LIMBS).map(join)) }
    }

    /// These values, which the caller knows to lie in `range`, in the least ring for it.
    pub fn within(self, range: Range) -> Result<Shared> {
        Shared::new(self.shares, Shared::width_for(&range), range)
    }

    fn zip(&self, other: &Self, combine: impl Fn(u128, u128) -> u128) -> Self {
        assert_eq!(self.len(), other.len());
        Self { shares: secret(self.shares.iter().zip(other.shares.iter()).map(|(a, b)| combine(*a, *b))) }
    }

    /// Σ 2ⁱ·term i.
    fn from_places<'t>(len: usize, terms: impl Iterator<Item = &'t Secret<u128>>) -> Self {
        let mut sum = Self::zero(len);
        for (place, term) in terms.enumerate() {
            sum.shares.iter_mut().zip(term.iter()).for_each(|(sum, term)| *sum = sum.wrapping_add(term << place));
        }
        sum
    }
}

impl Add for &Wide {
    type Output = Wide;

    fn add(self, other: Self) -> Wide {
        self.zip(other, u128::wrapping_add)
    }
}

impl Sub for &Wide {
    type Output = Wide;

    fn sub(self, other: Self) -> Wide {
        self.zip(other, u128::wrapping_sub)
    }
}

/// A number in two's complement, with its sign repeated to fill the ring.
pub(crate) fn sign_extended(mut number: Vec<Bits>) -> Vec<Bits> {
    number.resize(RING_BITS, number[number.len() - 1].clone());
    number
}

impl Party {
    /// `len` copies of a public integer.
    pub fn wide(&self, value: u128, len: usize) -> Wide {
        Wide { shares: Secret::new(vec![self.my_part(value); len]) }
    }

    /// The value of each number.
    pub async fn values(&mut self, numbers: &[&[Bits]]) -> Result<Vec<Wide>> {
        self.values_modulo(numbers, RING_BITS).await
    }

    /// As [`Self::values`], in a narrower ring.
    pub(super) async fn values_modulo(&mut self, numbers: &[&[Bits]], width: usize) -> Result<Vec<Wide>> {
        let integers = self.to_integers(&numbers.iter().copied().flatten().collect::<Vec<_>>(), width).await?;
        let mut terms = integers.iter().map(|integer| &integer.shares);
        Ok(numbers.iter().map(|number| Wide::from_places(number[0].len(), terms.by_ref().take(number.len()))).collect())
    }

    /// The product of each pair.
    pub async fn times(&mut self, pairs: &[(&[Bits], &Wide)]) -> Result<Vec<Wide>> {
        self.times_modulo(pairs, RING_BITS).await
    }

    /// As [`Self::times`], in a narrower ring.
    pub(super) async fn times_modulo(&mut self, pairs: &[(&[Bits], &Wide)], width: usize) -> Result<Vec<Wide>> {
        let mut factors = Vec::new();
        pairs.iter().for_each(|(number, x)| factors.extend(number.iter().map(|bit| (bit, &x.shares[..]))));
        let products = self.products(&factors, width).await?;
        let mut terms = products.iter();
        Ok(pairs.iter().map(|(number, x)| Wide::from_places(x.len(), terms.by_ref().take(number.len()))).collect())
    }

    /// These bits of each value.
    pub async fn number(&mut self, x: &Wide, bits: std::ops::Range<usize>) -> Result<Vec<Bits>> {
        self.add_private(&Bits::of_values(&x.shares, bits.end), bits.start).await
    }

    /// Whether each value, known to be from 0 to 2^bits − 1, is 0. It is if a share equals minus the other.
    pub async fn is_zero(&mut self, x: &Wide, bits: usize) -> Result<Bits> {
        let mine = if self.is_store() { x.clone() } else { &Wide::zero(x.len()) - x };
        self.none(&Bits::of_values(&mine.shares, bits)).await
    }

    /// Rows of `columns` values with `from` bits after the point, rounded to `point` bits. At most 68 may go.
    pub fn narrow(&self, x: &Wide, columns: usize, from: usize, point: usize) -> Fixed {
        assert!(RING_BITS - (from - point) >= super::fixed::RING_BITS);
        let shed = self.shed(from - point);
        Fixed { shares: secret(x.shares.iter().map(|&share| shed(share) as u64)), columns, point }
    }

    /// Values below 2¹²⁶ in size, rounded to a multiple of 2^bits and divided by it.
    pub fn high_part(&self, x: &Wide, bits: usize) -> Result<Shared> {
        let (shed, bound) = (self.shed(bits), 1 << (RING_BITS - 2 - bits));
        Wide { shares: secret(x.shares.iter().map(|&share| shed(share))) }.within(Range::integers(-bound, bound - 1)?)
    }

    /// The limbs of each value in turn, ready to be encrypted. They are in their range whatever the value.
    pub async fn limbs_of(&mut self, x: &Wide) -> Result<Shared> {
        let number = self.number(x, 0..RING_BITS).await?;
        let limbs = Wide::concat(&self.values(&number.chunks(LIMB_BITS).collect::<Vec<_>>()).await?);
        let limbs = limbs.gather(limbs.len(), |index| index % LIMBS * x.len() + index / LIMBS);
        Shared::new(limbs.shares, RING_BITS, Range::integers(0, (1 << LIMB_BITS) - 1)?)
    }

    /// √(numerator/x) to within 0.06%, with [`ROOT_POINT`] bits after the point; and 0 where x is 0.
    ///
    /// With x = m·2^(127 − 2h − o), 1 ≤ m < 2, the root is 2^(h − 64)·√(numerator·2^(o + 1)/m).
    pub async fn root_of_ratio(&mut self, numerator: u32, x: &Wide) -> Result<Wide> {
        let number = self.number(x, 0..RING_BITS).await?;
        let not_zero = self.any(&number).await?;
        let (mantissa, shifts) = self.normalise(number).await?;
        let fraction = &mantissa[1..];

        // Division and the square root are exact in floats, so both sides make the same table.
        let entry = |index: u32| {
            let (odd, part) = (index >> ROOT_INDEX_BITS, f64::from(index % (1 << ROOT_INDEX_BITS)));
            let m = 1.0 + (part + 0.5) / f64::from(1 << ROOT_INDEX_BITS);
            ((f64::from(numerator) * f64::from(2 << odd) / m).sqrt() * f64::from(1 << ROOT_TABLE_POINT)).round() as u64
        };
        let table: Vec<_> = (0..2 << ROOT_INDEX_BITS).map(entry).collect();
        let width = table[1 << ROOT_INDEX_BITS].ilog2() as usize + 1;
        let found = self.look_up(&[&shifts[..1], &fraction[..ROOT_INDEX_BITS]].concat(), &table, width).await?;
        let found = self.and(&not_zero, &found).await?;

        let mut root = self.values(&[&found]).await?.remove(0);
        for (level, bit) in shifts[1..].chunks(1).enumerate() {
            root = &root + &self.times(&[(bit, &(&root.shifted(1 << level) - &root))]).await?[0];
        }
        Ok(root)
    }
}
