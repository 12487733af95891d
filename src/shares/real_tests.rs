//! Each operation on fixed-point and wide shares against the same one on plain numbers.

use super::fixed::RING_BITS;
use super::*;
use crate::base::{Result, Rng};
use crate::link::testing::{Duo, LEAD, STORE};

/// Values from −size to size.
fn samples(count: usize, size: f64, seed: u64) -> Vec<f64> {
    Rng::seeded(seed).vec::<i32>(count).iter().map(|&x| f64::from(x) / f64::from(i32::MAX) * size).collect()
}

fn wide(party: &Party, values: &[u128]) -> Wide {
    let noise = Rng::seeded(values.len() as u64).vec::<u128>(values.len());
    let share = |(value, &noise): (&u128, &u128)| if party.is_store() { noise } else { value.wrapping_sub(noise) };
    Wide { shares: secret(values.iter().zip(noise.iter()).map(share)) }
}

fn fixed(party: &Party, values: &[f64], columns: usize, point: usize) -> Fixed {
    let units: Vec<_> = values.iter().map(|x| (x * 2f64.powi(point as i32)).round() as i128 as u128).collect();
    party.narrow(&wide(party, &units), columns, point, point)
}

fn both<T: Send + 'static, F>(circuit: impl Fn(Party) -> F) -> (T, T)
where
    F: Future<Output = Result<T>> + Send + 'static,
{
    let side = |net, peer| circuit(Party::new(&net, peer).unwrap());
    let (store, lead) = Duo::new().run(|net| side(net, LEAD), |net| side(net, STORE));
    (store.unwrap(), lead.unwrap())
}

fn opened((store, lead): (Fixed, Fixed)) -> Vec<f64> {
    let (spare, unit) = (64 - RING_BITS, 2f64.powi(store.point as i32));
    let value = |(a, b): (&u64, &u64)| ((a.wrapping_add(*b) << spare) as i64 >> spare) as f64 / unit;
    store.shares.iter().zip(lead.shares.iter()).map(value).collect()
}

/// a·bᵀ for each pair in a batch.
fn product(a: &[f64], b: &[f64], inner: usize, batch: usize) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum();
    let pairs = a.chunks(a.len() / batch).zip(b.chunks(b.len() / batch));
    pairs.flat_map(|(a, b)| a.chunks(inner).flat_map(move |a| b.chunks(inner).map(move |b| dot(a, b)))).collect()
}

fn whole(count: usize, seed: u64) -> Vec<f64> {
    samples(count, 1e5, seed).into_iter().map(f64::round).collect()
}

#[test]
fn rounding_goes_to_a_neighbour_without_bias() {
    let edge = 2f64.powi(38) - 2.0;
    let values = [vec![edge, -edge, 0.0, -3.0], vec![-7.25; 4000]].concat();
    let rounded = opened(both(|mut party| {
        let x = fixed(&party, &values, 4, 20);
        async move { party.round(&x, 0).await }
    }));
    assert_eq!(rounded[..4], values[..4]);
    assert!(rounded[4..].iter().all(|x| [-8.0, -7.0].contains(x)));
    assert!((rounded[4..].iter().sum::<f64>() / 4000.0 + 7.25).abs() < 0.03);
}

#[test]
fn matrix_products_are_exact() {
    for (batch, rows, inner, columns) in [(1, 1, 1, 1), (3, 2, 7, 5), (1, 1, 5, 9000), (1, 40, 33, 41), (130, 1, 2, 1)]
    {
        let (a, b) = (whole(batch * rows * inner, 1), whole(batch * columns * inner, 2));
        let found = opened(both(|mut party| {
            let (a, b) = (fixed(&party, &a, inner, 0), fixed(&party, &b, inner, 3));
            async move { party.multiply(&a, &b, batch).await }
        }));
        assert_eq!(found, product(&a, &b, inner, batch));
    }
}

#[test]
fn gram_matrices_are_exact() {
    for (batch, rows, size) in [(1, 1, 2), (2, 7, 3), (1, 600, 20)] {
        let columns = whole(batch * rows * size, 3);
        let found = opened(both(|mut party| {
            let y = fixed(&party, &columns, rows, 0).transposed(batch);
            async move { party.gram(&y, batch).await }
        }));
        assert_eq!(found, product(&columns, &columns, rows, batch));
    }
}

#[test]
fn rows_are_scaled_exactly() {
    let (x, factors) = (whole(70 * 5, 4), Vec::from_iter((0..140).map(|row| row * 37 % 128)));
    let found = opened(both(|mut party| {
        let (x, factors) = (fixed(&party, &x, 5, 2), wide(&party, &factors));
        async move {
            let factors = party.number(&factors, 0..7).await?;
            party.scale_rows(&factors, 7, &x).await
        }
    }));
    assert!((0..700).all(|index| found[index] == x[index % 350] * factors[index / 5] as f64 / 128.0));
}

#[test]
fn inverses_are_within_their_bound() {
    // A reflection turns a diagonal matrix, whose inverse is known, into a dense one.
    let (size, mirror) = (12, samples(12, 1.0, 5));
    let norm = product(&mirror, &mirror, size, 1)[0];
    let entry = |index: usize| {
        f64::from(index / size == index % size) - 2.0 * mirror[index / size] * mirror[index % size] / norm
    };
    let basis: Vec<_> = (0..size * size).map(entry).collect();
    for (top_bits, bottom_bits) in [(1, 1), (12, 1), (20, 8)] {
        let exponent = |i: usize| (top_bits + bottom_bits) as f64 * i as f64 / 10.0 - bottom_bits as f64;
        let eigenvalues: Vec<_> = (0..=10).map(|i| exponent(i).exp2()).chain([0.0]).collect();
        let stretched: Vec<_> = basis.iter().enumerate().map(|(index, x)| x * eigenvalues[index % size]).collect();
        let h = product(&stretched, &basis, size, 1);
        let inverse = opened(both(|mut party| {
            let h = fixed(&party, &h, size, 30);
            async move { party.invert(&h, 1, top_bits, bottom_bits).await }
        }));
        for (vector, eigenvalue) in basis.chunks(size).zip(eigenvalues) {
            let along = product(&product(vector, &inverse, size, 1), vector, size, 1)[0];
            let bounds =
                if eigenvalue > 0.0 { 0.93 / eigenvalue..1.07 / eigenvalue } else { 0.0..f64::from(16 << bottom_bits) };
            assert!(bounds.contains(&along), "{top_bits}, {eigenvalue}: {along}");
        }
    }
}

#[test]
fn the_sigmoid_and_its_root_are_within_their_bounds() {
    let z =
        [vec![0.0, 32.0, -32.0, 31.99, -31.99, 2e6, -2e6, 64.0], samples(500, 3.0, 6), samples(500, 40.0, 7)].concat();
    let (store, lead) = both(|mut party| {
        let z = fixed(&party, &z, 1, 36);
        async move {
            let (sigmoid, root) = party.sigmoid(&z, MAX_ROOT_POINT).await?;
            let root = party.values(&[&root]).await?.remove(0);
            Ok((sigmoid, party.narrow(&root, 1, MAX_ROOT_POINT, MAX_ROOT_POINT)))
        }
    });
    for ((z, sigmoid), root) in z.iter().zip(opened((store.0, lead.0))).zip(opened((store.1, lead.1))) {
        let (right, tail) = (1.0 / (1.0 + (-z).exp()), 1.0 / (1.0 + z.abs().exp()));
        assert!((sigmoid - right).abs() <= 0.002 * tail + 2f64.powi(-28), "σ({z}) = {sigmoid}");
        let right = (tail * (1.0 - tail)).sqrt();
        assert!((root - right).abs() <= 0.04 * right + 2f64.powi(-(MAX_ROOT_POINT as i32)), "√σ′({z}) = {root}");
    }
}

#[test]
fn roots_of_ratios_are_within_their_bound() {
    let random = Rng::seeded(8).vec::<u128>(384);
    let values = Vec::from_iter([0, 1, u128::MAX].into_iter().chain((0..384).map(|i| (random[i] >> (i / 3)).max(1))));
    for numerator in [1, 455, 1 << 20] {
        let (store, lead) = both(|mut party| {
            let x = wide(&party, &values);
            async move { party.root_of_ratio(numerator, &x).await }
        });
        let roots = (&store + &lead).shares;
        assert_eq!(roots[0], 0);
        for (&x, &root) in values.iter().zip(roots.iter()).skip(1) {
            let right = (f64::from(numerator) / x as f64).sqrt() * 2f64.powi(ROOT_POINT as i32);
            assert!((root as f64 / right - 1.0).abs() < 0.0006, "{numerator}/{x}");
        }
    }
}
