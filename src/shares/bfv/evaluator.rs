//! The party with the vectors.

use std::array;
use std::ops::Range;
use std::sync::Arc;

use zeroize::Zeroizing;

use super::prime::wide;
use super::ring::{LIMBS, RING, switch};
use super::sample::{self, Flood};
use super::shape::Shape;
use super::wire::{Ciphertext, pack, read_ciphertext};
use super::{DEGREE, Secret};
use crate::base::codec::{Writer, decode};
use crate::base::threads::spread;
use crate::base::{Result, Rng, ensure, redacted};
use crate::shares::secret;

/// Multiplies the holder's encrypted matrix by vectors.
pub(crate) struct Evaluator {
    shape: Shape,
    public_key: Arc<Ciphertext>,
    /// For each tile and prime, the values of (c₀, c₁): all blocks at one root, then all at the next.
    tiles: Vec<[Vec<[i64; 2]>; LIMBS]>,
    /// For each of those roots, the [`neighbours`] of its c₀ and of its c₁. It is empty until the last piece is in.
    neighbours: Vec<[Vec<[i128; 2]>; LIMBS]>,
    pieces_added: usize,
}

redacted!(Evaluator);

/// One tile's results modulo one prime: a coefficient of c₀ for each, and all of c₁.
pub(super) struct Product {
    pub c0: Secret,
    pub c1: Secret,
}

impl Evaluator {
    pub fn new(shape: Shape, public_key: &[u8]) -> Result<Self> {
        Ok(Self::under(shape, decode(public_key, read_ciphertext)?.into()))
    }

    /// The evaluator of another matrix, under the same key.
    pub fn for_shape(&self, shape: Shape) -> Self {
        Self::under(shape, self.public_key.clone())
    }

    fn under(shape: Shape, public_key: Arc<Ciphertext>) -> Self {
        let tiles = shape.tiles().map(|_| array::from_fn(|_| vec![[0; 2]; DEGREE * shape.blocks()])).collect();
        Self { shape, public_key, tiles, neighbours: Vec::new(), pieces_added: 0 }
    }

    /// Takes the next piece of the encrypted matrix. A refused piece changes nothing.
    pub fn add_piece(&mut self, piece: &[u8]) -> Result<()> {
        ensure!(self.pieces_added < self.shape.pieces(), Format, "the encrypted matrix has a piece too many");
        let places = || self.shape.piece(self.pieces_added);
        let ciphertexts: Vec<_> = decode(piece, |reader| places().map(|_| read_ciphertext(reader)).collect())?;
        for ((tile, block), ciphertext) in places().zip(ciphertexts) {
            for (stored, values) in self.tiles[tile].iter_mut().zip(ciphertext) {
                stored.chunks_exact_mut(self.shape.blocks()).zip(values).for_each(|(root, value)| root[block] = value);
            }
        }
        self.pieces_added += 1;
        if self.pieces_added == self.shape.pieces() {
            let of_root = |root: &[[i64; 2]]| [neighbours(root, |c| c[0]), neighbours(root, |c| c[1])];
            let of_limb = |limb: &Vec<_>| limb.chunks_exact(self.shape.blocks()).map(of_root).collect();
            self.neighbours = self.tiles.iter().map(|tile| tile.each_ref().map(of_limb)).collect();
        }
        Ok(())
    }

    /// [`Self::multiply`] for each group of `vectors`, on all threads: the replies, and the shares one after another.
    pub fn multiply_all(&self, vectors: &[u64], rng: &mut Rng) -> (Vec<Vec<u8>>, Zeroizing<Vec<u64>>) {
        let jobs = vectors.chunks(self.shape.group_entries()).map(|group| (group, rng.split()));
        let (replies, shares): (_, Vec<_>) =
            spread(jobs, |(group, mut rng)| self.multiply(group, &mut rng)).into_iter().unzip();
        (replies, secret(shares.iter().flat_map(|shares| shares.iter().copied())))
    }

    /// The reply for the holder, and the evaluator's share of each row of each product, below 2ʷ.
    /// `vectors` is a group, or the start of one whose other vectors are zero. Bits above the width are ignored.
    pub(super) fn multiply(&self, vectors: &[u64], rng: &mut Rng) -> (Vec<u8>, Zeroizing<Vec<u64>>) {
        let shape = self.shape;
        assert_eq!(self.pieces_added, shape.pieces(), "the encrypted matrix is incomplete");
        assert!(vectors.len().is_multiple_of(shape.columns), "a vector has another length");
        assert!(vectors.len() <= shape.group_entries(), "there are more vectors than a group");
        let vectors = self.transform(vectors);
        let mut shares = rng.vec::<u64>(shape.results());
        shares.iter_mut().for_each(|share| *share = shape.wrap(*share));

        let (mut reply, bits) = (Writer::with_capacity(shape.reply_bytes()), shape.reply_bits());
        for (tile, rows) in shape.tiles().enumerate() {
            let mut product = self.product(tile, &rows, &vectors, rng);
            self.hide(&mut product, &secret(shape.places(&rows).map(|(_, result)| shares[result])), rng);
            let c0 = switch(product.each_ref().map(|limb| &limb.c0[..]), bits);
            let c1 = switch(product.each_ref().map(|limb| &limb.c1[..]), bits);
            pack(&mut reply, c0.chain(c1), bits);
        }
        (reply.finish(), shares)
    }

    /// The values of each block of the centred vectors, as a polynomial in X^stride.
    pub(super) fn transform(&self, vectors: &[u64]) -> [Secret; LIMBS] {
        let (shape, spare, blocks) = (self.shape, 64 - self.shape.width, self.shape.blocks());
        let mut coefficients = Secret::new(vec![0; shape.slots() * shape.group * blocks]);
        for (member, vector) in vectors.chunks(shape.columns).enumerate() {
            for (slot, entries) in vector.chunks(blocks).enumerate() {
                let terms = &mut coefficients[(slot * shape.group + member) * blocks..];
                terms.iter_mut().zip(entries).for_each(|(term, x)| *term = (x << spare) as i64 >> spare);
            }
        }
        RING.each_ref().map(|limb| limb.transform.forward(coefficients.iter().copied(), blocks))
    }

    /// The sum of each block's ciphertext times its part of the vector, plus u·(public key) + (0, e).
    /// That fresh encryption of zero makes c₁ independent of the vector.
    pub(super) fn product(
        &self,
        tile: usize,
        rows: &Range<usize>,
        vector: &[Secret; LIMBS],
        rng: &mut Rng,
    ) -> [Product; LIMBS] {
        let (u, error) = (sample::ternary(rng), sample::error(rng));
        let blocks = self.shape.blocks();
        array::from_fn(|l| {
            let (prime, transform) = (RING[l].prime, &RING[l].transform);
            let u = transform.forward(u.iter().copied(), 1);
            let [mut c0, mut c1] = array::from_fn(|_| Secret::new(vec![0; DEGREE]));
            let mut roots = self.tiles[tile][l].chunks_exact(blocks).zip(&self.neighbours[tile][l]).enumerate();
            for vector in vector[l].chunks_exact(blocks) {
                let of_vector = neighbours(vector, |&x| x);
                for (root, (matrix, of_matrix)) in roots.by_ref().take(self.shape.stride) {
                    let start = |c: usize| {
                        wide(self.public_key[l][root][c], u[root]).wrapping_sub(of_vector).wrapping_sub(of_matrix[c])
                    };
                    // At most 2¹² terms, each below 2⁵⁴·(2⁵⁹ + 2⁵⁸), stay below 2¹²⁶ and reduce to below 2⁶².
                    let sums = add_products([start(0), start(1)], matrix, vector);
                    (c0[root], c1[root]) = (prime.reduce(sums[0]), prime.reduce(sums[1]));
                }
            }
            let (c0, mut c1) = (transform.inverse(c0, self.shape.reach(rows)), transform.inverse(c1, DEGREE));
            c1.iter_mut().zip(error.iter()).for_each(|(c, e)| *c += e);
            Product { c0: secret(self.shape.places(rows).map(|(coefficient, _)| c0[coefficient])), c1 }
        })
    }

    /// Takes the evaluator's shares off the results and floods their noise.
    fn hide(&self, product: &mut [Product; LIMBS], shares: &[u64], rng: &mut Rng) {
        let flood = Flood::new(shares.len(), self.shape.flood_bits(), rng);
        for (limb, product) in RING.iter().zip(product) {
            for ((c0, share), flood) in product.c0.iter_mut().zip(shares).zip(flood.residues(limb.prime)) {
                *c0 += limb.encode(share.wrapping_neg(), self.shape.width) + flood;
            }
        }
    }
}

/// x₀x₁ + x₂x₃ + …, modulo 2¹²⁸.
#[inline]
fn neighbours<T>(items: &[T], value: impl Fn(&T) -> i64) -> i128 {
    items.as_chunks().0.iter().fold(0, |sum, [x, y]| sum.wrapping_add(wide(value(x), value(y))))
}

/// Adds the inner products of c₀ and c₁ with `vector`, plus the [`neighbours`] of each and of the vector, modulo 2¹²⁸.
/// That takes half the multiplications (Winograd): (e + y)(f + x) = ex + fy + ef + xy.
#[inline]
fn add_products(mut sums: [i128; 2], matrix: &[[i64; 2]], vector: &[i64]) -> [i128; 2] {
    let ((entries, last_entry), (factors, last_factor)) = (matrix.as_chunks(), vector.as_chunks());
    for ([e, f], [x, y]) in entries.iter().zip(factors) {
        sums = [sums[0].wrapping_add(wide(e[0] + y, f[0] + x)), sums[1].wrapping_add(wide(e[1] + y, f[1] + x))];
    }
    if let ([e], &[x]) = (last_entry, last_factor) {
        sums = [sums[0].wrapping_add(wide(e[0], x)), sums[1].wrapping_add(wide(e[1], x))];
    }
    sums
}
