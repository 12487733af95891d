//! Batches of residues modulo N or N², spread over lanes and threads.

use super::Nat;
use super::kernel::{Kernels, Words, are_lone};
use super::montgomery::{Modulus, Multiplier};
use super::nat::Choice;
use crate::base::threads::spread;

/// The block products that make a job worth a thread.
const PRODUCTS_PER_JOB: usize = 128;

/// The integers modulo an odd N, or modulo its square.
pub(crate) struct Ring {
    batch: Modulus,
    lone: Modulus,
    n: Nat,
}

/// Elements of one [`Ring`], in the form that the kernel for their number works on.
#[derive(Clone)]
pub(crate) struct Residues {
    words: Words,
    len: usize,
}

impl Residues {
    pub fn len(&self) -> usize {
        self.len
    }
}

impl Ring {
    /// Modulo `n`.
    pub fn modulo(n: &Nat) -> Self {
        Self::on(Kernels::chosen(), n, 1)
    }

    /// Modulo `n²`.
    pub fn modulo_square(n: &Nat) -> Self {
        Self::on(Kernels::chosen(), n, 2)
    }

    pub(super) fn on(kernels: Kernels, n: &Nat, degree: usize) -> Self {
        let on = |kernel| Modulus::new(kernel, std::slice::from_ref(n), degree);
        Self { batch: on(kernels.batch), lone: on(kernels.lone), n: n.clone() }
    }

    /// The form that a batch of `len` takes.
    pub(super) fn modulus(&self, len: usize) -> &Modulus {
        if are_lone(len) { &self.lone } else { &self.batch }
    }

    /// The values that a large batch works on side by side.
    pub(super) fn lanes(&self) -> usize {
        self.batch.lanes()
    }

    /// The residues of any integers up to four times as long as N.
    pub fn enter(&self, values: &[Nat]) -> Residues {
        self.build(values.len(), 2, |multiplier, block, x| multiplier.enter(x, self.lanes_of(values, block)))
    }

    /// Each element times its own 1 + mN, for m below N. Needs a ring modulo N².
    pub fn mul_one_plus(&self, x: &Residues, multiples: &[Nat]) -> Residues {
        assert_eq!(x.len, multiples.len());
        self.build(x.len, 1, |multiplier, block, out| {
            out.copy_from_slice(self.block(x, block));
            multiplier.mul_one_plus(out, self.lanes_of(multiples, block));
        })
    }

    /// The least integer for each residue.
    pub fn leave(&self, x: &Residues) -> Vec<Nat> {
        self.map_digits(x, |low, high| match self.batch.degree {
            1 => low,
            _ => high.mul(&self.n).wrapping_add(&low),
        })
    }

    /// `read(x mod N, ⌊x / N⌋)` for each residue.
    pub fn map_digits<T: Send>(&self, x: &Residues, read: impl Fn(Nat, Nat) -> T + Sync) -> Vec<T> {
        let (modulus, lanes) = (self.modulus(x.len), self.modulus(x.len).lanes());
        let per_job = PRODUCTS_PER_JOB / 4 * lanes;
        let jobs = spread((0..x.len).step_by(per_job), |start| {
            let (mut multiplier, mut plain) = (Multiplier::new(modulus), modulus.one.clone());
            let values = (start..x.len.min(start + per_job)).map(|index| {
                if index % lanes == 0 {
                    plain.copy_from_slice(self.block(x, index / lanes));
                    multiplier.leave(&mut plain);
                }
                let (a, b) = plain.split_at(modulus.row_len());
                let (low, carry) = modulus.read_lane(a, index % lanes).reduce_once(&self.n);
                let high = modulus.read_lane(b, index % lanes).add_mod(&u128::from(carry.to_u8()).into(), &self.n);
                read(low, high)
            });
            values.collect::<Vec<_>>()
        });
        jobs.into_iter().flatten().collect()
    }

    /// Element by element, for batches of one length.
    pub fn mul(&self, x: &Residues, y: &Residues) -> Residues {
        assert_eq!(x.len, y.len);
        self.build(x.len, 1, |multiplier, block, out| {
            out.copy_from_slice(self.block(x, block));
            multiplier.mul(out, self.block(y, block));
        })
    }

    /// A batch of `len` whose element i is `x[source(i)]`, or 1 where there is no such element.
    pub fn gather_public(&self, x: &Residues, len: usize, source: impl Fn(usize) -> usize + Sync) -> Residues {
        self.assemble(len, |index| Some((x, source(index))).filter(|&(_, place)| place < x.len))
    }

    /// The batches one after another.
    pub fn concat(&self, batches: &[&Residues]) -> Residues {
        let places: Vec<_> = batches.iter().flat_map(|&x| (0..x.len).map(move |place| (x, place))).collect();
        self.assemble(places.len(), |index| Some(places[index]))
    }

    /// `y[i]` where `choices[i]` is true, else `x[i]`.
    pub fn select(&self, x: &Residues, y: &Residues, choices: &[Choice]) -> Residues {
        self.build(x.len, 1, |multiplier, block, out| {
            let (mut both, mut index) = (Words::zero(2 * out.len()), Words::zero(multiplier.modulus.lanes()));
            both[..out.len()].copy_from_slice(self.block(x, block));
            both[out.len()..].copy_from_slice(self.block(y, block));
            index
                .iter_mut()
                .zip(self.lanes_of(choices, block))
                .for_each(|(index, choice)| *index = choice.to_u8().into());
            multiplier.modulus.kernel.select(out, &both, &index);
        })
    }

    /// The product of all elements, as a batch of one.
    pub fn product(&self, x: &Residues) -> Residues {
        match x.len {
            0 | 1 => self.gather_public(x, 1, |_| 0),
            _ => {
                let (front, back) = self.halves(x);
                self.product(&self.mul(&front, &back))
            }
        }
    }

    /// Whether every element has an inverse.
    pub fn are_units(&self, x: &Residues) -> bool {
        self.leave(&self.product(x))[0].invert(&self.n).is_some()
    }

    /// Every element's inverse, if all have one: three products each, and one real inversion.
    pub fn invert(&self, x: &Residues) -> Option<Residues> {
        if x.len <= 1 {
            let inverses: Option<Vec<_>> = self.leave(x).iter().map(|value| self.invert_one(value)).collect();
            return Some(self.enter(&inverses?));
        }
        let (front, back) = self.halves(x);
        let both = self.invert(&self.mul(&front, &back))?;
        let halves = [self.mul(&both, &back), self.mul(&both, &front)];
        Some(self.assemble(x.len, |index| Some((&halves[index / front.len], index % front.len))))
    }

    /// Inverts modulo N, then lifts to N² by a Newton step: if xy = 1 + kN, then 1/x = y(1 − kN).
    fn invert_one(&self, x: &Nat) -> Option<Nat> {
        let y = x.invert_secret(&self.n)?;
        let minus_k = Nat::from(0).sub_mod(&x.mul(&y).div_rem(&self.n).0.rem(&self.n), &self.n);
        Some(y.mul(&minus_k).rem(&self.n).mul(&self.n).wrapping_add(&y))
    }

    /// The front and the back of a batch, the back padded with 1 to the same length.
    fn halves(&self, x: &Residues) -> (Residues, Residues) {
        let half = x.len.div_ceil(2);
        (self.gather_public(x, half, |index| index), self.gather_public(x, half, |index| half + index))
    }

    fn assemble<'x>(&self, len: usize, source: impl Fn(usize) -> Option<(&'x Residues, usize)> + Sync) -> Residues {
        let lanes = self.modulus(len).lanes();
        self.build(len, 1, |multiplier, block, out| {
            out.copy_from_slice(&multiplier.modulus.one);
            for (lane, index) in (block * lanes..len).take(lanes).enumerate() {
                if let Some((x, place)) = source(index) {
                    out.iter_mut()
                        .skip(lane)
                        .step_by(lanes)
                        .zip(self.limbs(x, place))
                        .for_each(|(to, from)| *to = from);
                }
            }
        })
    }

    /// A batch of `len`, each block written by `fill` at a cost of about `products` block products.
    pub(super) fn build(
        &self,
        len: usize,
        products: usize,
        fill: impl Fn(&mut Multiplier, usize, &mut [u64]) + Sync,
    ) -> Residues {
        let modulus = self.modulus(len);
        let (block_len, per_job) = (modulus.block_len(), PRODUCTS_PER_JOB.div_ceil(products.max(1)));
        let mut words = Words::zero(len.div_ceil(modulus.lanes()) * block_len);
        spread(words.chunks_mut(per_job * block_len).enumerate(), |(job, blocks)| {
            let mut multiplier = Multiplier::new(modulus);
            for (block, out) in (job * per_job..).zip(blocks.chunks_mut(block_len)) {
                fill(&mut multiplier, block, out);
            }
        });
        Residues { words, len }
    }

    pub(super) fn block<'x>(&self, x: &'x Residues, block: usize) -> &'x [u64] {
        let block_len = self.modulus(x.len).block_len();
        &x.words[block * block_len..][..block_len]
    }

    /// The limbs of one element.
    pub(super) fn limbs<'x>(&self, x: &'x Residues, index: usize) -> impl Iterator<Item = u64> + use<'x> {
        let lanes = self.modulus(x.len).lanes();
        self.block(x, index / lanes).iter().copied().skip(index % lanes).step_by(lanes)
    }

    /// Those of a batch's items that go with one block.
    pub(super) fn lanes_of<'x, T>(&self, items: &'x [T], block: usize) -> &'x [T] {
        let lanes = self.modulus(items.len()).lanes();
        &items[block * lanes..items.len().min((block + 1) * lanes)]
    }
}
