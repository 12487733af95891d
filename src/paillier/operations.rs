//! What anyone can compute on encrypted vectors. Each operation derives its result's range, and
//! fails if that would not fit.

use num_bigint_dig::BigUint;
use num_traits::Signed;

use super::ciphertexts::Shape;
use super::{Ciphertexts, Packing, Plaintexts, Range};
use crate::arith::Residues;
use crate::base::{Result, ensure};

impl Ciphertexts {
    /// Element by element. The result has the larger number of decimals, and stays under an owner's
    /// key only if both vectors are under it.
    pub fn add(&self, other: &Self) -> Result<Self> {
        self.expect_addable(other)?;
        let decimals = self.range().decimals().max(other.range().decimals());
        let (a, b) = (self.rescale(decimals)?, other.rescale(decimals)?);
        let owner = a.owner().filter(|&owner| Some(owner) == b.owner()).cloned();
        let halves = a.halves.iter().zip(b.halves.iter()).take(1 + usize::from(owner.is_some()));
        let halves = halves.map(|(a, b)| self.key().mod_n2().mul(a, b)).collect();
        let is_claimed = a.shape.is_claimed || b.shape.is_claimed;
        Self::computed(Shape { owner, range: a.range().plus(b.range())?, is_claimed, ..a.shape.clone() }, halves)
    }

    /// As [`Self::add`], with `other` negated.
    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.add(&other.negate()?)
    }

    /// The negative of each value.
    pub fn negate(&self) -> Result<Self> {
        self.map(self.range().negated(), self.len(), |half| self.key().negate(half))
    }

    /// Each value times its own factor, or all times a single one. The factors stay secret but for their
    /// range, which decides the result's. Decimals add up. A packed vector takes a single factor only.
    pub fn times(&self, factors: &Plaintexts) -> Result<Self> {
        let (count, len) = (factors.len(), self.len());
        ensure!(count == 1 || count == len, InvalidArgument, "{len} values cannot be multiplied by {count} factors");
        ensure!(
            count == 1 || !self.is_packed(),
            InvalidArgument,
            "a packed vector takes one factor for all its values"
        );
        let each = factors.signed().collect::<Vec<_>>().into_iter().cycle().take(self.residues().len());
        let (negative, magnitudes): (Vec<_>, Vec<_>) = each.unzip();
        let (ring, bits) = (self.key().mod_n2(), factors.range().magnitude_bits());
        self.map(self.range().times(factors.range())?, len, |half| {
            if factors.range().min_steps().is_negative() {
                ring.pow_each(&ring.select(half, &self.key().negate(half), &negative), &magnitudes, bits)
            } else {
                ring.pow_each(half, &magnitudes, bits)
            }
        })
    }

    /// A vector of one value, the sum of all. Not for packed vectors.
    pub fn sum(&self) -> Result<Self> {
        ensure!(!self.is_packed(), InvalidArgument, "the values of a packed vector cannot be summed with each other");
        self.map(self.range().sum_of(self.len())?, 1, |half| self.key().mod_n2().product(half))
    }

    /// Fails unless the two can be paired element by element.
    pub(crate) fn expect_partner(&self, other: &Self) -> Result<()> {
        self.key().id().expect(other.key().id(), "the second vector")?;
        ensure!(
            self.len() == other.len(),
            InvalidArgument,
            "the vectors have {} and {} values",
            self.len(),
            other.len()
        );
        Ok(())
    }

    /// Fails unless their ciphertexts can be paired too.
    pub(crate) fn expect_addable(&self, other: &Self) -> Result<()> {
        self.expect_partner(other)?;
        ensure!(self.packing() == other.packing(), InvalidArgument, "the two vectors are packed differently");
        Ok(())
    }

    /// The same values with more decimals.
    fn rescale(&self, decimals: u32) -> Result<Self> {
        if decimals == self.range().decimals() {
            return Ok(self.clone());
        }
        let (range, factor) = self.range().rescaled(decimals)?;
        self.map(range, self.len(), |half| self.key().mod_n2().pow_public(half, &factor))
    }

    /// Undoes the addition of `term`, and of its range.
    pub(crate) fn take_out(&self, term: &Self) -> Result<Self> {
        let (sum, part) = (self.range(), term.range());
        let range =
            Range::in_steps(sum.min_steps() - part.min_steps(), sum.max_steps() - part.max_steps(), sum.decimals())?;
        let rest = self.key().mod_n2().mul(self.residues(), &self.key().negate(term.residues()));
        Self::computed(Shape { owner: None, range, ..self.shape.clone() }, vec![rest])
    }

    /// The values from `start`, at most `len` of them. A packed vector is cut between ciphertexts only.
    pub(crate) fn part(&self, start: usize, len: usize) -> Self {
        let (packing, len) = (self.packing(), len.min(self.len() - start));
        assert!(start.is_multiple_of(packing.slots));
        let cut = |half: &Residues| {
            self.key().mod_n2().gather_public(half, packing.plaintexts_for(len), |i| start / packing.slots + i)
        };
        self.map(self.range().clone(), len, cut).expect("the range fits as before")
    }

    /// Undoes [`Self::part`].
    pub(crate) fn join(parts: &[Self]) -> Result<Self> {
        let (first, len) = (&parts[0], parts.iter().map(Self::len).sum());
        let joined =
            |half| first.key().mod_n2().concat(&parts.iter().map(|part| &part.halves[half]).collect::<Vec<_>>());
        Self::computed(Shape { len, ..first.shape.clone() }, (0..first.halves.len()).map(joined).collect())
    }

    /// Packs a vector with one value per ciphertext, by Horner's rule. Not refreshed.
    pub(crate) fn pack(&self, packing: Packing) -> Residues {
        let (ring, count) = (self.key().mod_n2(), packing.plaintexts_for(self.len()));
        let slot = |slot| ring.gather_public(self.residues(), count, |index| index * packing.slots + slot);
        let shift = BigUint::from(1u8) << packing.slot_bits;
        let slots = (0..packing.slots.min(self.len()).max(1)).rev().map(slot);
        slots.reduce(|higher, slot| ring.mul(&ring.pow_public(&higher, &shift), &slot)).expect("there is a slot")
    }

    pub(super) fn map(&self, range: Range, len: usize, operation: impl Fn(&Residues) -> Residues) -> Result<Self> {
        self.packing().expect_room(self.key(), &range)?;
        Self::computed(Shape { range, len, ..self.shape.clone() }, self.halves.iter().map(operation).collect())
    }
}
