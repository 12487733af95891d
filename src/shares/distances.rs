//! Shares of the squared distances from each of the store's points x to each of the lead's points y.
//!
//! Σ wⱼ(xⱼ − yⱼ)² = |x|² + |y|² − 2·Σ (wⱼxⱼ)·yⱼ. Each side knows one norm, and the sum is a matrix product under
//! BFV. That has at most 60 bits, so where the sum is wider, wⱼxⱼ is cut into limbs with a product each.

use std::sync::Arc;

use num_bigint_dig::BigUint;
use num_traits::ToPrimitive;

use super::bfv::{Evaluator, Holder, Shape};
use super::{Party, Secret, Shared, secret};
use crate::base::{Result, Rng};
use crate::paillier::Range;

/// The bits of a product's values. Its shares have one more.
const PRODUCT_BITS: usize = 59;
/// The replies in one message come to about this much, which bounds the work between two events.
const STEP_BYTES: usize = 1 << 20;

/// One coordinate: it runs from 0 to `span`, and the square of a difference counts `weight` times.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub span: u64,
    pub weight: u128,
}

/// The axes, and the public bounds that follow from them.
#[derive(Clone)]
pub(crate) struct Space {
    axes: Arc<[Axis]>,
    distances: Range,
    limbs: usize,
    limb_bits: usize,
    /// What one limb's product can be.
    products: Range,
}

impl Space {
    /// `None` if distances would need shares of more than `width` ≤ 128 bits.
    pub fn new(axes: Vec<Axis>, width: usize) -> Option<Self> {
        let up_to = |most: u128| Range::in_steps(0.into(), most.into(), 0).ok();
        let farthest: BigUint = axes.iter().map(|axis| BigUint::from(axis.weight) * axis.span * axis.span).sum();
        let distances = up_to(farthest.to_u128()?).filter(|range| Shared::width_for(range) <= width)?;

        // No term below exceeds its part of the farthest distance, so nothing overflows.
        let reach = |axis: &Axis| axis.weight * u128::from(axis.span);
        let bits = axes.iter().map(reach).max()?.max(1).ilog2() as usize + 1;
        (1..=bits).find_map(|limbs| {
            let limb_bits = bits.div_ceil(limbs);
            let most =
                axes.iter().map(|axis| reach(axis).min((1 << limb_bits) - 1) * u128::from(axis.span)).sum::<u128>();
            let products = up_to(most.max(1)).filter(|_| most >> PRODUCT_BITS == 0)?;
            Some(Self { axes: axes[..].into(), distances: distances.clone(), limbs, limb_bits, products })
        })
    }

    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    /// Whether every coordinate of these points is within its axis.
    pub fn holds(&self, points: &[u64]) -> bool {
        points.iter().zip(self.axes.iter().cycle()).fold(true, |all, (&x, axis)| all & (x <= axis.span))
    }

    fn shape(&self, points: usize) -> Result<Shape> {
        Shape::new(points, self.dimensions(), Shared::width_for(&self.products) as u32)
    }

    fn norms(&self, points: &[u64]) -> Secret<u128> {
        let term = |(&x, axis): (&u64, &Axis)| u128::from(x) * u128::from(x) * axis.weight;
        secret(points.chunks(self.dimensions()).map(|point| point.iter().zip(&*self.axes).map(term).sum()))
    }

    /// One limb of each wⱼxⱼ.
    fn limb(&self, points: &[u64], limb: usize) -> Secret<u64> {
        let cut = |whole: u128| (whole >> (limb * self.limb_bits) & ((1 << self.limb_bits) - 1)) as u64;
        secret(points.iter().zip(self.axes.iter().cycle()).map(|(&x, axis)| cut(u128::from(x) * axis.weight)))
    }
}

/// The lead's points, encrypted once for any number of links.
pub(crate) struct HeldPoints {
    space: Space,
    shape: Shape,
    norms: Secret<u128>,
    holder: Holder,
    pieces: Vec<Vec<u8>>,
}

impl HeldPoints {
    /// `points` has the coordinates of one after another.
    pub fn new(space: &Space, points: &[u64]) -> Result<Self> {
        let (shape, rng) = (space.shape(points.len() / space.dimensions())?, &mut Rng::new()?);
        let holder = Holder::new(shape, rng);
        let pieces = (0..shape.pieces()).map(|piece| holder.encrypt_piece(piece, points, rng)).collect();
        Ok(Self { space: space.clone(), shape, norms: space.norms(points), holder, pieces })
    }
}

/// The lead's points as the store has them.
pub(crate) struct EncryptedPoints {
    space: Space,
    shape: Shape,
    len: usize,
    evaluator: Evaluator,
}

impl Party {
    /// The lead's side of [`Self::fetch_points`]. Each piece waits until the one before it has been taken in.
    pub async fn offer_points(&self, points: &HeldPoints, step: &'static str) -> Result<()> {
        self.send(points.holder.public_key()).await?;
        for (done, piece) in points.pieces.iter().enumerate() {
            if done > 0 {
                self.receive().await?;
            }
            self.send(piece.clone()).await?;
            self.net.progress(step, done + 1, points.pieces.len()).await;
        }
        Ok(())
    }

    /// Takes in the lead's `len` points. `step` names the work in progress events.
    pub async fn fetch_points(&self, space: &Space, len: usize, step: &'static str) -> Result<EncryptedPoints> {
        let shape = space.shape(len)?;
        let mut evaluator = Evaluator::new(shape, &self.receive().await?)?;
        for done in 1..=shape.pieces() {
            let piece = self.receive().await?;
            if done < shape.pieces() {
                self.send(Vec::new()).await?;
            }
            evaluator.add_piece(&piece)?;
            self.net.progress(step, done, shape.pieces()).await;
        }
        Ok(EncryptedPoints { space: space.clone(), shape, len, evaluator })
    }

    /// The store's side: a row of distances for each of its points.
    pub async fn distances_from(&mut self, mine: &[u64], theirs: &EncryptedPoints) -> Result<Shared> {
        let (space, norms) = (&theirs.space, theirs.space.norms(mine));
        let mut sums = secret((0..norms.len() * theirs.len).map(|index| norms[index / theirs.len]));
        for limb in 0..space.limbs {
            let mut products = Secret::new(Vec::with_capacity(sums.len()));
            for points in mine.chunks(per_step(theirs.shape) * space.dimensions()) {
                let (replies, shares) = theirs.evaluator.multiply_all(&space.limb(points, limb), &mut self.rng);
                products.extend(shares.iter().map(|&share| u128::from(share)));
                self.send(replies.concat()).await?;
            }
            self.take_off(&mut sums, products, space, limb).await?;
        }
        Shared::new(sums, Shared::width_for(&space.distances), space.distances.clone())
    }

    /// The lead's side, for `count` of the store's points.
    pub async fn distances_to(&mut self, mine: &HeldPoints, count: usize) -> Result<Shared> {
        let (space, step) = (&mine.space, per_step(mine.shape));
        let mut sums = Secret::new(mine.norms.repeat(count));
        for limb in 0..space.limbs {
            let mut products = Secret::new(Vec::with_capacity(sums.len()));
            for done in (0..count).step_by(step) {
                let shares = mine.holder.decrypt_all(&self.receive().await?, step.min(count - done))?;
                products.extend(shares.iter().map(|&share| u128::from(share)));
            }
            self.take_off(&mut sums, products, space, limb).await?;
        }
        Shared::new(sums, Shared::width_for(&space.distances), space.distances.clone())
    }

    /// Subtracts twice one limb's products, at that limb's place.
    async fn take_off(&mut self, sums: &mut [u128], products: Secret<u128>, space: &Space, limb: usize) -> Result<()> {
        let products = Shared::new(products, Shared::width_for(&space.products), space.products.clone())?;
        let products = self.widen(&products, Shared::width_for(&space.distances)).await?;
        for (sum, product) in sums.iter_mut().zip(products.shares.iter()) {
            *sum = sum.wrapping_sub(product << (limb * space.limb_bits + 1));
        }
        self.net.progress("distances", limb + 1, space.limbs).await;
        Ok(())
    }
}

fn per_step(shape: Shape) -> usize {
    STEP_BYTES.div_ceil(shape.reply_bytes())
}
