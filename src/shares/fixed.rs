//! Matrices of real numbers in fixed point, shared modulo 2⁶⁰.
//!
//! Unlike a [`super::Shared`], a matrix carries no range, since the bounds of an iteration come from its
//! analysis. The caller keeps every value that is rounded or compared below 2^[`ROOM_BITS`] units.

use std::ops::{Add, Neg, Sub};

use super::{Bits, Party, Secret, secret};
use crate::base::Result;

pub(super) const RING_BITS: usize = 60;
/// The bits of a magnitude, before and after the point together.
pub(crate) const ROOM_BITS: usize = RING_BITS - 2;

/// One side's shares of a matrix, in units of 2^−point. A *batch* is several matrices, one above another.
#[derive(Clone)]
pub(crate) struct Fixed {
    /// Row by row. Bits from `RING_BITS` up are noise.
    pub(super) shares: Secret<u64>,
    pub(super) columns: usize,
    pub(super) point: usize,
}

/// The nearest whole number of units, modulo 2⁶⁴.
fn units(value: f64, point: usize) -> u64 {
    (value * (1u64 << point) as f64).round() as i64 as u64
}

impl Fixed {
    pub fn zero(rows: usize, columns: usize) -> Self {
        Self { shares: Secret::new(vec![0; rows * columns]), columns, point: 0 }
    }

    pub fn rows(&self) -> usize {
        self.shares.len() / self.columns
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The bits after the point.
    pub fn point(&self) -> usize {
        self.point
    }

    pub fn column(&self, index: usize) -> Self {
        Self { shares: secret(self.shares.chunks(self.columns).map(|row| row[index])), columns: 1, point: self.point }
    }

    /// Each matrix of the batch, transposed.
    pub fn transposed(&self, batch: usize) -> Self {
        let (rows, mut shares) = (self.rows() / batch, Secret::new(vec![0; self.shares.len()]));
        for (from, to) in self.shares.chunks(rows * self.columns).zip(shares.chunks_mut(rows * self.columns)) {
            for (row, entries) in from.chunks(self.columns).enumerate() {
                to[row..].iter_mut().step_by(rows).zip(entries).for_each(|(to, from)| *to = *from);
            }
        }
        Self { shares, columns: rows, point: self.point }
    }

    /// Each column times its public factor, which is rounded to `point` bits after the point.
    pub fn times(&self, point: usize, factor: impl Fn(usize) -> f64) -> Self {
        let factors: Vec<_> = (0..self.columns).map(|column| units(factor(column), point)).collect();
        let products = self.shares.iter().enumerate().map(|(i, x)| x.wrapping_mul(factors[i % self.columns]));
        Self { shares: secret(products), columns: self.columns, point: self.point + point }
    }

    /// Divided by 2^bits, exactly.
    pub fn over_power_of_two(&self, bits: usize) -> Self {
        Self { point: self.point + bits, ..self.clone() }
    }

    /// Combines two matrices entry by entry, in the finer of their units.
    fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        assert_eq!((self.rows(), self.columns), (other.rows(), other.columns));
        let point = self.point.max(other.point);
        let pairs = self.shares.iter().zip(other.shares.iter());
        let shares = secret(pairs.map(|(a, b)| combine(a << (point - self.point), b << (point - other.point))));
        Self { shares, columns: self.columns, point }
    }
}

impl Add for &Fixed {
    type Output = Fixed;

    fn add(self, other: Self) -> Fixed {
        self.zip(other, u64::wrapping_add)
    }
}

impl Sub for &Fixed {
    type Output = Fixed;

    fn sub(self, other: Self) -> Fixed {
        self.zip(other, u64::wrapping_sub)
    }
}

impl Neg for &Fixed {
    type Output = Fixed;

    fn neg(self) -> Fixed {
        self.times(0, |_| -1.0)
    }
}

impl Party {
    /// A batch of copies of one public diagonal matrix.
    pub fn diagonal(&self, batch: usize, size: usize, point: usize, entry: impl Fn(usize) -> f64) -> Fixed {
        let mut matrix = Fixed { point, ..Fixed::zero(batch * size, size) };
        for (row, shares) in matrix.shares.chunks_mut(size).enumerate() {
            shares[row % size] = self.my_part(units(entry(row % size), point).into()) as u64;
        }
        matrix
    }

    /// A share without its low bits, in a ring that much narrower. The store rounds up and the lead down,
    /// so the value goes to one of its two neighbours, and to the right one on average.
    pub(super) fn shed(&self, bits: usize) -> impl Fn(u128) -> u128 + use<> {
        let almost_one = self.my_part((1 << bits) - 1);
        move |share| share.wrapping_add(almost_one) >> bits
    }

    /// Each value with `point` bits after the point, rounded up or down without bias.
    pub async fn round(&mut self, x: &Fixed, point: usize) -> Result<Fixed> {
        if point >= x.point {
            return Ok(x.times(point - x.point, |_| 1.0));
        }
        let shed = self.shed(x.point - point);
        let shares = secret(x.shares.iter().map(|&share| shed(share.into()) as u64));
        self.regain_ring(Fixed { shares, columns: x.columns, point }, RING_BITS - (x.point - point)).await
    }

    /// The full ring for values below 2^(width − 2) units that are shared modulo 2^width, as in [`Self::widen`].
    pub(super) async fn regain_ring(&mut self, mut x: Fixed, width: usize) -> Result<Fixed> {
        let offset = self.my_part(1 << (width - 2)) as u64;
        x.shares.iter_mut().for_each(|share| *share = share.wrapping_add(offset) & ((1 << width) - 1));
        let top = Bits::from_fn(x.shares.len(), |index| x.shares[index] >> (width - 1));
        let both = self.private_products(&[&top], RING_BITS - width).await?.remove(0);
        for (share, &both) in x.shares.iter_mut().zip(both.iter()) {
            let wraps = (*share >> (width - 1)).wrapping_sub(both as u64);
            *share = share.wrapping_sub(wraps << width).wrapping_sub(offset);
        }
        Ok(x)
    }

    /// For each pair of matrices, the first's rows where their bit is set, and the second's elsewhere.
    pub async fn select_rows<const PAIRS: usize>(
        &mut self,
        bits: &Bits,
        pairs: [[&Fixed; 2]; PAIRS],
    ) -> Result<[Fixed; PAIRS]> {
        let gaps = pairs.map(|[set, clear]| set - clear);
        let terms = gaps.each_ref().map(|gap| {
            (bits.gather(gap.shares.len(), |index| index / gap.columns), secret(gap.shares.iter().map(|&x| x.into())))
        });
        let kept = self.products(&terms.each_ref().map(|(bits, gap)| (bits, &gap[..])), RING_BITS).await?;
        Ok(std::array::from_fn(|pair| {
            pairs[pair][1] + &Fixed { shares: secret(kept[pair].iter().map(|&x| x as u64)), ..gaps[pair] }
        }))
    }

    /// The bits of each value in two's complement, rounded to `point` bits after the point.
    pub async fn bits_of(&mut self, x: &Fixed, point: usize) -> Result<Vec<Bits>> {
        let shed = self.shed(x.point - point);
        let shares = secret(x.shares.iter().map(|&share| shed(share.into())));
        self.add_private(&Bits::of_values(&shares, RING_BITS - (x.point - point)), 0).await
    }

    /// Whether each value is below 0.
    pub async fn is_negative(&mut self, x: &Fixed) -> Result<Bits> {
        let shares = secret(x.shares.iter().map(|&share| u128::from(share)));
        Ok(self.add_private(&Bits::of_values(&shares, RING_BITS), RING_BITS - 1).await?.remove(0))
    }

    /// Whether each number, given in two's complement, is from −2^bits to 2^bits − 1.
    pub async fn is_within(&mut self, number: &[Bits], bits: usize) -> Result<Bits> {
        let (sign, high) = number[bits..].split_last().expect("a number has a sign");
        self.none(&high.iter().map(|bit| bit ^ sign).collect::<Vec<_>>()).await
    }
}
