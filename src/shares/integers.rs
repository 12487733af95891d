//! Integers shared by addition modulo a power of two.

use num_bigint_dig::BigInt;

use super::{Bits, Party, Secret, secret};
use crate::arith::Nat;
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure};
use crate::paillier::Range;

/// One side's shares, modulo 2^width, of numbers in a public range, counted in its steps.
///
/// The range's span always fits in `width − 1` bits. An operation that would break that fails.
#[derive(Clone)]
pub(crate) struct Shared {
    /// Bits from `width` up are noise.
    pub(super) shares: Secret<u128>,
    pub(super) width: usize,
    range: Range,
}

/// A public integer modulo 2¹²⁸.
pub(super) fn wrapped(value: &BigInt) -> u128 {
    Nat::from_signed_public(value, 128).low_u128()
}

/// Writes the low `width` bits of each value, in whole bytes.
pub(crate) fn pack_integers(writer: &mut Writer, values: impl ExactSizeIterator<Item = u128>, width: usize) {
    let (bytes, mask, count) = (width.div_ceil(8), u128::MAX >> (128 - width), values.len());
    let packed = writer.space(count * bytes);
    for (index, value) in values.enumerate() {
        // Whole values are written where they fit, each over the zeros at the end of the one before.
        let (rest, value) = (&mut packed[index * bytes..], (value & mask).to_le_bytes());
        match rest.first_chunk_mut() {
            Some(whole) => *whole = value,
            None => rest[..bytes].copy_from_slice(&value[..bytes]),
        }
    }
}

/// Reads what [`pack_integers`] writes.
pub(crate) fn unpack_integers<'a>(
    reader: &mut Reader<'a>,
    count: usize,
    width: usize,
) -> Result<impl ExactSizeIterator<Item = u128> + use<'a>> {
    let (bytes, mask) = (width.div_ceil(8), u128::MAX >> (128 - width));
    let packed = reader.items(count, bytes)?;
    Ok((0..count).map(move |index| {
        let rest = &packed[index * bytes..];
        let short = || rest.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte));
        rest.first_chunk().map_or_else(short, |&whole| u128::from_le_bytes(whole)) & mask
    }))
}

impl Shared {
    /// The least width for this range.
    pub fn width_for(range: &Range) -> usize {
        range.span().bits() + 1
    }

    /// Shares whose sums the caller knows to lie in `range`.
    pub fn new(shares: Secret<u128>, width: usize, range: Range) -> Result<Self> {
        let (needed, limit) = (Self::width_for(&range), width.min(128));
        ensure!(
            needed <= width && width <= 128,
            Range,
            "the range {range} needs shares of {} bits, and these have {limit}",
            needed.max(width)
        );
        Ok(Self { shares, width, range })
    }

    pub fn len(&self) -> usize {
        self.shares.len()
    }

    pub fn range(&self) -> &Range {
        &self.range
    }

    pub fn add(&self, other: &Self) -> Result<Self> {
        assert_eq!((self.len(), self.range.decimals()), (other.len(), other.range.decimals()));
        let sums = self.shares.iter().zip(other.shares.iter()).map(|(a, b)| a.wrapping_add(*b));
        Self::new(secret(sums), self.width.min(other.width), self.range.plus(&other.range)?)
    }

    pub fn subtract(&self, other: &Self) -> Result<Self> {
        let negated = secret(other.shares.iter().map(|share| share.wrapping_neg()));
        self.add(&Self { shares: negated, width: other.width, range: other.range.negated() })
    }

    /// `len` values, of which number i is `self[source(i)]`.
    pub fn gather(&self, len: usize, source: impl Fn(usize) -> usize) -> Self {
        Self {
            shares: secret((0..len).map(|index| self.shares[source(index)])),
            width: self.width,
            range: self.range.clone(),
        }
    }

    /// One or more batches of one width and range, one after another.
    pub fn concat(parts: &[Self]) -> Self {
        let shares = Secret::new(parts.iter().map(|part| &part.shares[..]).collect::<Vec<_>>().concat());
        Self { shares, width: parts[0].width, range: parts[0].range.clone() }
    }

    /// The sum of each row, when the values are read as rows of `columns`.
    pub fn row_sums(&self, columns: usize) -> Result<Self> {
        let sums =
            self.shares.chunks(columns).map(|row| row.iter().fold(0, |sum: u128, share| sum.wrapping_add(*share)));
        Self::new(secret(sums), self.width, self.range.sum_of(columns)?)
    }

    /// The sum of each column, when the values are read as rows of `columns`.
    pub fn column_sums(&self, columns: usize) -> Result<Self> {
        let rows = self.len() / columns;
        self.gather(self.len(), |index| index % rows * columns + index / rows).row_sums(rows)
    }
}

impl Party {
    /// `len` copies of a public integer.
    pub fn constant(&self, value: i128, len: usize) -> Result<Shared> {
        Ok(self.constants(&[value], 0)?.gather(len, |_| 0))
    }

    /// One or more public numbers, in steps of 10^−decimals.
    pub fn constants(&self, steps: &[i128], decimals: u32) -> Result<Shared> {
        let (min, max) = steps.iter().fold((steps[0], steps[0]), |(min, max), &next| (min.min(next), max.max(next)));
        let shares = secret(steps.iter().map(|&steps| self.my_part(steps as u128)));
        Shared::new(shares, 128, Range::in_steps(min.into(), max.into(), decimals)?)
    }

    /// This side's share of a public number.
    pub(super) fn my_part(&self, public: u128) -> u128 {
        if self.is_store() { public } else { 0 }
    }

    /// Shares of `x + shift`, each cut to the width.
    pub(super) fn shifted(&self, x: &Shared, shift: &BigInt) -> Secret<u128> {
        let (shift, mask) = (self.my_part(wrapped(shift)), u128::MAX >> (128 - x.width));
        secret(x.shares.iter().map(|share| share.wrapping_add(shift) & mask))
    }

    /// The same values in a ring of at least `width` bits.
    ///
    /// x − min has its top bit clear, so its two shares wrap round exactly if either has its top bit set.
    pub async fn widen(&mut self, x: &Shared, width: usize) -> Result<Shared> {
        if width <= x.width {
            return Ok(x.clone());
        }
        let mut wide = Shared::new(self.shifted(x, &-x.range.min_steps()), width, x.range.clone())?;
        let top = Bits::at(&wide.shares, x.width - 1);
        let both = self.private_products(&[&top], width - x.width).await?.remove(0);
        let min = self.my_part(wrapped(x.range.min_steps()));
        for (index, share) in wide.shares.iter_mut().enumerate() {
            let wraps = top.get(index).wrapping_sub(both[index]);
            *share = share.wrapping_sub(wraps << x.width).wrapping_add(min);
        }
        Ok(wide)
    }

    /// Each of these bits as the integer 0 or 1, in a ring of `width` bits: a ⊕ b = a + b − 2ab.
    #[expect(clippy::wrong_self_convention, reason = "it converts the bits, not the party")]
    pub async fn to_integers(&mut self, bits: &[&Bits], width: usize) -> Result<Vec<Shared>> {
        let products = self.private_products(bits, width).await?;
        let integers = bits.iter().zip(products).map(|(bits, mut shares)| {
            shares.iter_mut().enumerate().for_each(|(index, both)| *both = bits.get(index).wrapping_sub(*both << 1));
            Shared::new(shares, width, Range::integers(0, 1)?)
        });
        integers.collect()
    }

    /// Each value where its bit is set, and 0 elsewhere.
    pub async fn keep_where(&mut self, bits: &Bits, x: &Shared) -> Result<Shared> {
        let kept = self.products(&[(bits, &x.shares)], x.width).await?.remove(0);
        Shared::new(kept, x.width, x.range.with_zero())
    }

    /// For each pair, shares of bit·x. With b = b₀ ⊕ b₁, the term b·x₀ is b₀x₀ + b₁·(1 − 2b₀)x₀.
    pub(super) async fn products(&mut self, pairs: &[(&Bits, &[u128])], width: usize) -> Result<Vec<Secret<u128>>> {
        let choices = secret(pairs.iter().flat_map(|(bits, _)| bits.words.iter().copied()));
        let mut offers = Secret::new(Vec::with_capacity(64 * choices.len()));
        for (bits, shares) in pairs {
            offers.extend(
                shares
                    .iter()
                    .enumerate()
                    .map(|(index, share)| share.wrapping_mul(1u128.wrapping_sub(bits.get(index) << 1))),
            );
            let padded = offers.len().next_multiple_of(64);
            offers.resize(padded, 0);
        }
        let crossed = self.cross(&choices, &offers, width).await?;
        let mut rest = &crossed[..];
        let mut product = |&(bits, shares): &(&Bits, &[u128])| {
            let crossed = rest.split_off(..64 * bits.words.len()).expect("a share for each bit");
            secret(
                shares
                    .iter()
                    .zip(crossed)
                    .enumerate()
                    .map(|(index, (share, crossed))| share.wrapping_mul(bits.get(index)).wrapping_add(*crossed)),
            )
        };
        Ok(pairs.iter().map(&mut product).collect())
    }
}
