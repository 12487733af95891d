use num_bigint_dig::{BigInt, BigUint, prime::probably_prime};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::prime::PRIME_BITS;
use super::ring::{LIMBS, MODULUS_BITS, PRIMES, RING, switch};
use super::sample::{self, ERROR_BOUND, Flood};
use super::shape::GUARD_BITS;
use super::wire::unpack;
use super::{DEGREE, Evaluator, Holder, Shape};
use crate::base::codec::decode;
use crate::base::{ErrorKind, MASK_MARGIN, Rng};

fn parties(shape: Shape, matrix: &[u64], rng: &mut Rng) -> (Holder, Evaluator) {
    let holder = Holder::new(shape, rng);
    let mut evaluator = Evaluator::new(shape, &holder.public_key()).unwrap();
    for piece in 0..shape.pieces() {
        let piece = holder.encrypt_piece(piece, matrix, rng);
        assert!(piece.len() < 7 << 20);
        evaluator.add_piece(&piece).unwrap();
    }
    (holder, evaluator)
}

fn plain_product(shape: Shape, matrix: &[u64], vector: &[u64]) -> Vec<u64> {
    let dot = |row: &[u64]| row.iter().zip(vector).fold(0_u64, |sum, (m, x)| sum.wrapping_add(m.wrapping_mul(*x)));
    matrix.chunks(shape.columns).map(|row| shape.wrap(dot(row))).collect()
}

/// Checks a uniform vector and the extreme ones.
fn check_products(shape: Shape, matrix: &[u64], rng: &mut Rng) {
    let (holder, evaluator) = parties(shape, matrix, rng);
    let half = 1 << (shape.width - 1);
    let extremes = [0, half - 1, half, 2 * half - 1].map(|x| vec![x; shape.columns]);
    for vector in extremes.iter().chain([&*rng.vec(shape.columns)]) {
        let (reply, own) = evaluator.multiply(vector, rng);
        assert_eq!(reply.len(), shape.reply_bytes());
        let other = holder.decrypt(&reply).unwrap();
        assert!(own.iter().chain(other.iter()).all(|share| share >> shape.width == 0));
        let sums: Vec<_> = own.iter().zip(other.iter()).map(|(a, b)| shape.wrap(a + b)).collect();
        assert!(sums == plain_product(shape, matrix, vector), "{shape:?}");
    }
}

fn modulus() -> BigInt {
    PRIMES.into_iter().map(BigInt::from).product()
}

/// The integer of least size with these residues.
fn lift(residues: [i64; LIMBS]) -> BigInt {
    let q = modulus();
    let terms = PRIMES.into_iter().zip(residues).map(|(p, residue)| {
        let cofactor = &q / p;
        cofactor.modpow(&(p - 2).into(), &p.into()) * cofactor * residue
    });
    (terms.sum::<BigInt>() + &q / 2_i64).mod_floor(&q) - &q / 2_i64
}

#[test]
fn shares_add_up_to_the_product() {
    let rng = &mut Rng::seeded(1);
    for (rows, columns, width) in [
        (1, 1, 2),
        (1, 1, 60),
        (1, 8193, 33),
        (2, 4096, 2),
        (3, 5000, 60),
        (4, 16_384, 52),
        (10, 17_000, 52),
        (1000, 9, 17),
        (4096, 3, 41),
        (8192, 1, 60),
        (20_001, 13, 59),
    ] {
        check_products(Shape::new(rows, columns, width).unwrap(), &rng.vec(rows * columns), rng);
    }
}

#[test]
fn groups_of_vectors_share_a_reply() {
    let rng = &mut Rng::seeded(10);
    for (rows, columns, vectors) in [(1, 9, 3000), (1, 3000, 9), (3, 14, 142), (31, 31, 31), (70, 65, 70), (5, 1, 7)] {
        let (shape, matrix) = (Shape::cheapest(rows, columns, vectors, 60).unwrap(), rng.vec(rows * columns));
        assert!(shape.group > 1 && shape.cost(vectors) < Shape::new(rows, columns, 60).unwrap().cost(vectors));
        let (holder, evaluator) = parties(shape, &matrix, rng);
        for group in rng.vec::<u64>(vectors * columns).chunks(shape.group_entries()) {
            let (reply, own) = evaluator.multiply(group, rng);
            assert_eq!(reply.len(), shape.reply_bytes());
            let other = holder.decrypt(&reply).unwrap();
            let right = group.chunks(columns).flat_map(|vector| plain_product(shape, &matrix, vector));
            let sums = own.iter().zip(other.iter()).map(|(a, b)| shape.wrap(a + b));
            assert!(sums.eq(right.chain(std::iter::repeat(0)).take(shape.results())), "{shape:?}");
        }
    }
}

#[test]
fn extreme_entries_multiply() {
    let rng = &mut Rng::seeded(2);
    for width in [2, 60] {
        for entry in [0, 1 << (width - 1), (1 << width) - 1] {
            check_products(Shape::new(5, 2100, width).unwrap(), &[entry; 5 * 2100], rng);
        }
    }
}

#[test]
#[ignore = "takes 2 GiB"]
fn the_longest_sums_do_not_overflow() {
    let rng = &mut Rng::seeded(3);
    check_products(Shape::new(4097, 4095, 60).unwrap(), &rng.vec(4097 * 4095), rng);
}

#[test]
fn the_primes_suit_the_transform_and_the_security_level() {
    for p in PRIMES {
        assert!(probably_prime(&BigUint::from(p as u64), 20));
        assert_eq!((p.ilog2() + 1, p % (2 * DEGREE as i64)), (PRIME_BITS, 1));
    }
    let shortfall = (BigInt::from(1) << MODULUS_BITS as usize) - modulus();
    assert!(shortfall.bits() <= MODULUS_BITS as usize - 30 && modulus().bits() <= 218);
}

#[test]
fn the_transform_multiplies_modulo_x_to_the_degree_plus_one() {
    let rng = &mut Rng::seeded(4);
    let (a, b) = (sample::error(rng), sample::error(rng));
    let coefficient =
        |i: usize| (0..DEGREE).map(|j| if j <= i { a[j] * b[i - j] } else { -a[j] * b[DEGREE + i - j] }).sum();
    let expected: Vec<i64> = (0..DEGREE).map(coefficient).collect();
    for limb in &*RING {
        let [a, b] = [&a, &b].map(|x| limb.transform.forward(x.iter().copied(), 1));
        for count in [1, 2, 3, 10, 1024, DEGREE] {
            let product = limb.transform.convolve(&a, &b, count);
            assert!(product.iter().map(|&x| limb.prime.centre(x)).eq(expected[..count].iter().copied()));
        }
    }
}

#[test]
fn encoding_and_switching_agree_with_big_integers() {
    let (rng, q) = (&mut Rng::seeded(5), modulus());
    for width in 2..=60 {
        let message = rng.u64() >> (64 - width);
        let encoded = lift(RING.each_ref().map(|limb| limb.encode(message, width)));
        assert_eq!(encoded.mod_floor(&q), (&q * message) >> width as usize);

        let (residues, bits) = (PRIMES.map(|_| rng.u64() as i64), width + GUARD_BITS);
        let rounded = ((lift(residues).mod_floor(&q) << bits as usize) + &q / 2_i64) / &q;
        let switched = switch(residues.each_ref().map(std::slice::from_ref), bits).next();
        assert_eq!(switched, rounded.to_u128().map(|x| x % (1 << bits)));
    }
}

#[test]
fn keys_and_errors_have_their_distributions() {
    let rng = &mut Rng::seeded(6);
    let (key, error) = (sample::ternary(rng), sample::error(rng));
    let counts = [-1, 0, 1].map(|value| key.iter().filter(|&&s| s == value).count());
    assert!(counts.iter().sum::<usize>() == DEGREE && counts.iter().all(|count| count.abs_diff(DEGREE / 3) < 200));
    assert!(error.iter().all(|e| e.abs() <= ERROR_BOUND.into()) && error.iter().sum::<i64>().abs() < 1200);
    assert!((10.0..11.0).contains(&(error.iter().map(|e| e * e).sum::<i64>() as f64 / DEGREE as f64)));
}

#[test]
fn the_noise_is_within_its_bound_and_the_flood_is_far_above_it() {
    let rng = &mut Rng::seeded(7);
    for (rows, columns, width) in [(64, 1, 2), (64, 1, 60), (4, 16_384, 52), (16, 3000, 60)] {
        let shape = Shape::new(rows, columns, width).unwrap();
        let (matrix, vector) = (rng.vec(rows * columns), vec![1 << (width - 1); columns]);
        let (holder, evaluator) = parties(shape, &matrix, rng);
        let product = evaluator.product(0, &(0..rows), &evaluator.transform(&vector), rng);
        let pads: [_; LIMBS] = std::array::from_fn(|l| {
            let transform = &RING[l].transform;
            transform.convolve(&transform.forward(product[l].c1.iter().copied(), 1), &holder.key.0[l], rows)
        });
        for (i, result) in plain_product(shape, &matrix, &vector).into_iter().enumerate() {
            let noise = lift(std::array::from_fn(|l| product[l].c0[i] + pads[l][i] - RING[l].encode(result, width)));
            assert!(noise.abs() <= shape.noise_bound().into());
        }

        let flood = Flood::new(64, shape.flood_bits(), rng);
        let mut residues = RING.each_ref().map(|limb| flood.residues(limb.prime));
        let floods: Vec<_> = (0..64).map(|_| lift(residues.each_mut().map(|r| r.next().unwrap()))).collect();
        let largest = floods.iter().map(BigInt::abs).max().unwrap();
        assert_eq!(largest.bits(), shape.flood_bits() as usize);
        assert!(largest > BigInt::from(shape.noise_bound() * rows as u128) << (MASK_MARGIN + 20));
        // Every bit takes both values, so the flood has no gaps for the noise to show through.
        let set = |bit| floods.iter().filter(|&flood| (flood >> bit).is_odd()).count();
        assert!((0..=shape.flood_bits() as usize).all(|bit| (12..=52).contains(&set(bit))));
    }
}

#[test]
fn replies_are_fresh_masked_and_flooded() {
    let rng = &mut Rng::seeded(8);
    let shape = Shape::new(512, 1, 52).unwrap();
    let (holder, evaluator) = parties(shape, &[0; 512], rng);
    let [first, second] = [(); 2].map(|()| evaluator.multiply(&[0], rng).0);
    let shares = [&first, &second].map(|reply| holder.decrypt(reply).unwrap());
    assert!(shares[0].iter().zip(shares[1].iter()).all(|(a, b)| a != b));

    let [first, second] =
        [first, second].map(|reply| decode(&reply, |reader| unpack(reader, 512 + DEGREE, shape.reply_bits())).unwrap());
    assert!(first.iter().zip(&second).all(|(a, b)| a != b));

    // The flood spans ±2¹¹ in a reply, where rounding alone spans about ±2⁶.
    let phases = holder.key.phases(&first[..512], &first[512..]);
    let noise = || phases.iter().map(|&phase| (phase as i64) << (64 - GUARD_BITS) >> (64 - GUARD_BITS));
    assert!((1900..2200).contains(&noise().max().unwrap()) && (1900..2200).contains(&-noise().min().unwrap()));
}

#[test]
fn shapes_have_limits() {
    for width in 2..=60 {
        assert!((0..=24).all(|bits| Shape::new(1 << bits, 1 << (24 - bits), width).is_ok()));
    }
    let refusal = |rows, columns, width| Shape::new(rows, columns, width).unwrap_err().kind();
    assert_eq!([refusal(1, 1, 1), refusal(1, 1, 61)], [ErrorKind::Range; 2]);
    for (rows, columns) in [(0, 1), (1, 0), (4097, 4096), (usize::MAX, usize::MAX)] {
        assert_eq!(refusal(rows, columns, 32), ErrorKind::InvalidArgument);
    }
}

#[test]
fn malformed_messages_are_refused() {
    let rng = &mut Rng::seeded(9);
    let shape = Shape::new(1, 2, 7).unwrap();
    let holder = Holder::new(shape, rng);
    // Ones at the end make a residue too large, or padding that is not zero.
    let damaged = |bytes: &[u8]| {
        let len = bytes.len();
        [vec![], bytes[..len - 1].to_vec(), [bytes, &[0]].concat(), [&bytes[..len - 7], &[0xff; 7]].concat()]
    };
    let (key, piece) = (holder.public_key(), holder.encrypt_piece(0, &[3, 5], rng));
    for key in damaged(&key) {
        assert_eq!(Evaluator::new(shape, &key).unwrap_err().kind(), ErrorKind::Format);
    }
    let mut evaluator = Evaluator::new(shape, &key).unwrap();
    for piece in damaged(&piece) {
        assert_eq!(evaluator.add_piece(&piece).unwrap_err().kind(), ErrorKind::Format);
    }
    evaluator.add_piece(&piece).unwrap();
    assert_eq!(evaluator.add_piece(&piece).unwrap_err().kind(), ErrorKind::Format);

    let (reply, own) = evaluator.multiply(&[7, 11], rng);
    for reply in damaged(&reply) {
        assert_eq!(holder.decrypt(&reply).unwrap_err().kind(), ErrorKind::Format);
    }
    assert_eq!(shape.wrap(holder.decrypt(&reply).unwrap()[0] + own[0]), 76);
    assert_eq!(format!("{holder:?}"), "Holder(redacted)");
}
