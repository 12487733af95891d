//! Each operation on shares against the same one on plain numbers.

use super::integers::wrapped;
use super::*;
use crate::base::{ErrorKind, Result, Rng};
use crate::link::testing::{Duo, LEAD, STORE};
use crate::paillier::Range;

fn range(min: i128, max: i128) -> Range {
    Range::integers(min, max).unwrap()
}

/// The edges of a range, then values of every size in it.
fn samples(min: i128, max: i128, count: usize, rng: &mut Rng) -> Vec<i128> {
    let random = (0..).map(|_| (i128::from_le_bytes(rng.array()) >> (rng.u64() % 128)).clamp(min, max));
    [min, max, 0, 1, -1].into_iter().filter(|x| (min..=max).contains(x)).chain(random).take(count).collect()
}

/// Shares the values, runs `circuit` on both sides, and adds up the shares of its result.
fn run<F>(values: &[i128], range: &Range, circuit: impl Fn(Party, Shared) -> F) -> Result<Vec<i128>>
where
    F: Future<Output = Result<Shared>> + Send + 'static,
{
    let first = Rng::seeded(9).vec::<u128>(values.len());
    let second = secret(values.iter().zip(first.iter()).map(|(&value, share)| (value as u128).wrapping_sub(*share)));
    let side = |net, peer, shares| {
        circuit(Party::new(&net, peer).unwrap(), Shared::new(shares, Shared::width_for(range), range.clone()).unwrap())
    };
    let (store, lead) = Duo::new().run(|net| side(net, LEAD, first.clone()), |net| side(net, STORE, second));
    let (store, lead) = (store?, lead?);
    assert_eq!(store.range(), lead.range());
    let (min, max) = (wrapped(store.range().min_steps()), wrapped(store.range().max_steps()));
    let sum = |(a, b): (&u128, &u128)| {
        let offset = a.wrapping_add(*b).wrapping_sub(min) & u128::MAX >> (128 - store.width);
        assert!(offset <= max.wrapping_sub(min), "a result is outside its range");
        offset.wrapping_add(min) as i128
    };
    Ok(store.shares.iter().zip(lead.shares.iter()).map(sum).collect())
}

#[test]
fn the_chooser_gets_one_pad_and_not_the_other() {
    let choices = Rng::seeded(1).vec::<u64>(700).to_vec();
    let twice = |net, peer, choices: Vec<u64>, offered| async move {
        let mut party = Party::new(&net, peer)?;
        Ok([party.transfer(&choices, offered).await?, party.transfer(&choices, offered).await?])
    };
    let (store, lead) =
        Duo::new().run(|net| twice(net, LEAD, choices.clone(), 3), |net| twice(net, STORE, choices[..3].to_vec(), 700));
    let (store, lead, mut seen) = (store.unwrap(), lead.unwrap(), std::collections::HashSet::new());
    for (chooser, sender) in store.iter().zip(&lead).chain(lead.iter().zip(&store)) {
        for (i, &pad) in chooser.chosen.iter().enumerate() {
            let choice = (choices[i / 64] >> (i % 64) & 1) as usize;
            assert_eq!(pad, sender.offered[choice][i]);
            let other = sender.offered[1 - choice][i];
            assert!(
                seen.insert(pad) && seen.insert(other) && seen.insert(pad ^ other),
                "pads or their differences repeat"
            );
        }
    }
    assert_eq!(seen.len(), 3 * 2 * 64 * 703);
}

#[test]
fn widening_keeps_values() {
    for (min, max) in [(0, 0), (0, 1), (-5, 3), (1000, 1003), (-(1 << 100), 1 << 90)] {
        let values = samples(min, max, 130, &mut Rng::seeded(2));
        assert_eq!(
            run(&values, &range(min, max), |mut party, x| async move { party.widen(&x, 128).await }).unwrap(),
            values
        );
    }
}

#[test]
fn a_sum_that_could_wrap_is_refused() {
    let doubled = run(&[1], &range(0, 255), |_, x| async move { x.add(&x) });
    assert_eq!(doubled.unwrap_err().kind(), ErrorKind::Range);
}

#[test]
fn positive_values_are_kept() {
    for (min, max) in [(0, 1), (-1, 0), (-4, 4), (-7, 7), (5, 9), (-(1 << 40), (1 << 33) - 1), (-(1 << 120), 1 << 120)]
    {
        let values = samples(min, max, 200, &mut Rng::seeded(3));
        let kept = run(&values, &range(min, max), |mut party, x| async move {
            let (positive, x) = (party.above_zero(&x).await?, party.widen(&x, 128).await?);
            party.keep_where(&positive, &x).await
        });
        assert!(kept.unwrap().into_iter().eq(values.iter().map(|&x| x.max(0))), "{min} to {max}");
    }
}

#[test]
fn argmax_takes_the_first_of_equals() {
    for (columns, min, max) in [(1, -9, 9), (2, 0, 1), (3, -2, 1), (7, -3, 4), (8, 0, 7), (10, -(1 << 55), 1 << 20)] {
        let values = samples(min, max, 90 * columns, &mut Rng::seeded(4));
        let found = run(&values, &range(min, max), |mut party, x| async move { party.argmax(&x, columns).await });
        let first_best = |row: &[i128]| row.iter().position(|x| Some(x) == row.iter().max()).unwrap() as i128;
        assert_eq!(found.unwrap(), values.chunks(columns).map(first_best).collect::<Vec<_>>());
    }
}

#[test]
fn ln_is_within_its_bound() {
    for (min, max, count) in
        [(1, 1, 1), (0, 1, 2), (1, 700, 100), (0, 1 << 17, 300), (1, (1 << 32) - 1, 17_000), (3, 1 << 120, 2000)]
    {
        let values = samples(min, max, count, &mut Rng::seeded(5));
        let found = run(&values, &range(min, max), |mut party, x| async move { party.ln(&x, 40).await }).unwrap();
        for (&x, &ln) in values.iter().zip(&found) {
            let error = if x <= 1 { ln as f64 } else { ln as f64 / 1e8 - (x as f64).ln() };
            assert!(error.abs() < 0.5f64.powi(20), "ln {x} = {ln}");
        }
    }
}

#[test]
fn matrix_products_are_exact() {
    let (rows, columns) = (3, 50);
    let entries = samples(-(1 << 30), 1 << 20, rows * columns, &mut Rng::seeded(6));
    let vectors: Vec<_> = (0..4 * columns as u64).map(|i| i * i % 19).collect();
    let found = run(&entries, &range(-(1 << 30), 1 << 20), |mut party, x| {
        let noise = Rng::seeded(7).vec::<u64>(vectors.len());
        let mine = secret(
            vectors.iter().zip(noise.iter()).map(|(x, &r)| if party.is_store() { r } else { x.wrapping_sub(r) }),
        );
        async move {
            let matrix = party.prepare_matrix(&x, columns, 44).await?;
            party.multiply_matrix(&matrix, &mine, 1000).await
        }
    });
    let dot = |row: &[i128], vector: &[u64]| row.iter().zip(vector).map(|(a, &b)| a * i128::from(b)).sum::<i128>();
    let right = vectors.chunks(columns).flat_map(|vector| entries.chunks(columns).map(move |row| dot(row, vector)));
    assert_eq!(found.unwrap(), right.collect::<Vec<_>>());
}

/// Long runs of ones make carries travel, and the batch of 70,000 takes several rounds.
#[test]
fn private_numbers_add_at_every_width() {
    let small = (1..=18).flat_map(|width| (0..width).map(move |first| (width, first, 130)));
    let mut duo = Duo::new();
    for (width, first, count) in small.chain([(33, 32, 70_000), (37, 1, 65), (128, 0, 99), (128, 127, 99), (9, 8, 0)]) {
        let a = Rng::seeded(width as u64).vec::<u128>(count).to_vec();
        let b: Vec<_> = a
            .iter()
            .zip(samples(-1 << 126, 1 << 126, count, &mut Rng::seeded(8)))
            .map(|(a, x)| !a ^ x as u128)
            .collect();
        let side = |net, peer, mine: &[u128]| {
            let mine = Bits::of_values(mine, width);
            async move { Party::new(&net, peer)?.add_private(&mine, first).await }
        };
        let (store, lead) = duo.run(|net| side(net, LEAD, &a), |net| side(net, STORE, &b));
        let (store, lead) = (store.unwrap(), lead.unwrap());
        assert_eq!(store.len(), width - first);
        for ((store, lead), position) in store.iter().zip(&lead).zip(first..) {
            let right = |i: usize| a[i].wrapping_add(b[i]) >> position & 1;
            assert!((0..count).all(|i| store.get(i) ^ lead.get(i) == right(i)), "bit {position} of {width}");
        }
    }
}

#[test]
fn comparisons_of_32_bits_stay_within_their_bytes() {
    const COUNT: usize = 4096;
    let bytes_each = |three_way: bool| {
        let side = |net, peer| async move {
            let (mut party, mine) = (Party::new(&net, peer)?, Bits::of_values(&[0; COUNT], 34));
            let bits = party.add_private(&mine, if three_way { 1 } else { 33 }).await?;
            if three_way { party.sign(&bits, 3).await.map(drop) } else { Ok(()) }
        };
        let mut duo = Duo::new();
        assert_eq!(duo.run(|net| side(net, LEAD), |net| side(net, STORE)), (Ok(()), Ok(())));
        duo.network.traffic().bytes / COUNT as u64
    };
    let (less_than, three_way) = (bytes_each(false), bytes_each(true));
    assert!(less_than < 250 && three_way < 750, "{less_than} and {three_way} bytes");
}

#[test]
fn the_least_values_vote() {
    for (columns, classes, k, max) in [(1, 1, 1, 0), (2, 2, 2, 1), (9, 3, 4, 2), (40, 5, 3, 9), (64, 4, 7, 1 << 118)] {
        let values = samples(0, max, 30 * columns, &mut Rng::seeded(10));
        let labels: Vec<_> = (0..columns).map(|column| (column * column / 3 % classes) as u128).collect();
        let found = run(&values, &range(0, max), |mut party, x| {
            let mine = secret(labels.iter().map(|&label| if party.is_store() { 0 } else { label }));
            async move { party.commonest_among_least(&x, &mine, classes, k).await }
        });
        let right = values.chunks(columns).map(|row| {
            let mut order: Vec<_> = (0..columns).collect();
            order.sort_by_key(|&column| row[column]);
            let votes = |class: &i128| order[..k].iter().filter(|&&column| labels[column] as i128 == *class).count();
            (0..classes as i128).rev().max_by_key(votes).unwrap()
        });
        assert_eq!(found.unwrap(), right.collect::<Vec<_>>(), "{k} of {columns}");
    }
}
