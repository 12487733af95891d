//! The number-theoretic transform modulo one prime. As in [`super::prime`], each function states the sizes it needs
//! and leaves.

use std::iter::successors;

use super::prime::{Factor, Prime, wide};
use super::{DEGREE, Secret};

/// Evaluation at the roots of X^DEGREE + 1, and interpolation from them.
pub(super) struct Transform {
    prime: Prime,
    /// The powers of a root of X^DEGREE + 1, in bit-reversed order.
    roots: Vec<Factor>,
    /// 2⁶⁴/DEGREE.
    unscale: Factor,
}

impl Transform {
    pub fn new(prime: Prime) -> Self {
        let root = (2..)
            .map(|base| prime.power_public(base, prime.p / (2 * DEGREE as i64)))
            .find(|&root| prime.centre(prime.power_public(root, DEGREE as i64)) == -1)
            .expect("half of all bases give a root");
        let powers: Vec<_> = successors(Some(1), |&x| Some(prime.product(x, root))).take(DEGREE).collect();
        let reversed = |i: usize| i.reverse_bits() >> (usize::BITS - DEGREE.ilog2());
        let roots = (0..DEGREE).map(|i| Factor::new(powers[reversed(i)].into(), prime.p)).collect();
        Self { prime, roots, unscale: Factor::new((1 << 64) / DEGREE as i128, prime.p) }
    }

    /// The values of `lanes` interleaved polynomials, interleaved likewise. Coefficients are of
    /// size at most 2⁵⁹, and values exceed them by less than 2⁵⁸.
    ///
    /// A polynomial of DEGREE/r coefficients is read as one in Xʳ. Its k-th value is then its value
    /// at each of the roots numbered k·r to k·r + r − 1.
    pub fn forward(&self, coefficients: impl Iterator<Item = i64>, lanes: usize) -> Secret {
        let prime = self.prime;
        let mut values = Secret::new(coefficients.collect());
        let (mut groups, mut span) = (1, values.len());
        let turn = |x: i64, y: i64, root| (x + prime.mul(y, root), x - prime.mul(y, root));
        if (span / lanes).ilog2() % 2 == 1 {
            let (low, high) = values.split_at_mut(span / 2);
            low.iter_mut().zip(high).for_each(|(x, y)| (*x, *y) = turn(*x, *y, self.roots[1]));
            (groups, span) = (2, span / 2);
        }
        // Two layers at a time.
        while span > lanes {
            let roots = self.roots[groups..].iter().zip(self.roots[2 * groups..].as_chunks().0);
            for (group, (&root, &[left, right])) in values.chunks_exact_mut(span).zip(roots) {
                for_quarters(group, |[a, b, c, d]| {
                    let ((a, c), (b, d)) = (turn(a, c, root), turn(b, d, root));
                    let ((a, b), (c, d)) = (turn(a, b, left), turn(c, d, right));
                    [a, b, c, d]
                });
            }
            (groups, span) = (groups * 4, span / 4);
        }
        values
    }

    /// The first `count` coefficients, of size below 2⁵⁵, of a polynomial. Its DEGREE values come as
    /// [`Prime::reduce`] leaves products: divided by 2⁶⁴, and of size below 2⁶².
    pub fn inverse(&self, mut values: Secret, count: usize) -> Secret {
        let prime = self.prime;
        let (mut groups, mut span) = (DEGREE, 1);
        let unturn = |x: i64, y: i64, root| (x + y, prime.mul(y - x, root));
        values.iter_mut().for_each(|x| *x = prime.shrink(*x));
        // Two layers at a time. Only the sum of all four needs shrinking.
        while 2 * span < count {
            (groups, span) = (groups / 4, span * 4);
            let roots = self.roots[..2 * groups].iter().rev().zip(self.roots[..4 * groups].as_chunks().0.iter().rev());
            for (group, (&root, &[right, left])) in values.chunks_exact_mut(span).zip(roots) {
                for_quarters(group, |[a, b, c, d]| {
                    let ((a, b), (c, d)) = (unturn(a, b, left), unturn(c, d, right));
                    let ((a, c), (b, d)) = (unturn(a, c, root), unturn(b, d, root));
                    [prime.shrink(a), b, c, d]
                });
            }
        }
        if span < count {
            (groups, span) = (groups / 2, span * 2);
            for (group, &root) in values.chunks_exact_mut(span).zip(self.roots[..2 * groups].iter().rev()) {
                let (low, high) = group.split_at_mut(span / 2);
                low.iter_mut().zip(high).for_each(|(x, y)| (*x, *y) = unturn(*x, *y, root));
            }
        }
        // On their way to the first coefficients, the remaining layers only add.
        while values.len() > span {
            let half = values.len() / 2;
            let (low, high) = values.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(x, y)| *x = prime.shrink(*x + *y));
            values.truncate(half);
        }
        values.truncate(count);
        values.iter_mut().for_each(|x| *x = prime.mul(*x, self.unscale));
        values
    }

    /// The first `count` coefficients of the product of two polynomials, given by their values.
    pub fn convolve(&self, a: &[i64], b: &[i64], count: usize) -> Secret {
        self.inverse(Secret::new(a.iter().zip(b).map(|(&a, &b)| self.prime.reduce(wide(a, b))).collect()), count)
    }
}

/// Applies `step` to the values at each place of a group's four quarters.
#[inline(always)]
fn for_quarters(group: &mut [i64], step: impl Fn([i64; 4]) -> [i64; 4]) {
    let (quarter, (low, high)) = (group.len() / 4, group.split_at_mut(group.len() / 2));
    let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
    for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
        [*a, *b, *c, *d] = step([*a, *b, *c, *d]);
    }
}
