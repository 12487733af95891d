//! Encoding, ranges, packing and the operations that need no protocol.

use num_bigint_dig::BigInt;
use veilfit::*;

use crate::support::*;

#[test]
fn scales_that_pile_up_give_the_true_product_or_a_range_error() {
    let (mut product, factor) = (encrypt_text(&["0.6"], "0", "1", 1), parse(&["0.8"], "0", "1", 1));
    for _ in 0..200 {
        product = product.times(&factor).unwrap();
    }
    let digits = (0..200).fold(BigInt::from(6), |digits, _| digits * 8);
    assert_eq!(decrypt_text(&product), [format!("0.{digits:0>201}")]);

    let mut steps = 201;
    while let Ok(next) = product.times(&factor) {
        (product, steps) = (next, steps + 1);
    }
    refused(product.times(&factor), ErrorKind::Range, "2048-bit key");
    let digits = (1..steps).fold(BigInt::from(6), |digits, _| digits * 8);
    assert_eq!((steps, decrypt_text(&product)), (615, vec![format!("0.{digits:0>615}")]));
}

#[test]
fn the_widest_plaintext_of_each_key_size_is_as_documented() {
    for (bits, widest, digits) in [(2048, 2045, 615), (3072, 3069, 923), (4096, 4093, 1232)] {
        let secret = fixture(bits);
        let encrypt = |bound: &BigInt| {
            let ends = strings([-bound, bound.clone()]);
            secret.public_key().encrypt(&parse(&ends, &ends[0], &ends[1], 0))
        };
        let past = BigInt::from(1) << widest;
        let greatest = &past - 1;
        let decrypted = secret.decrypt(&encrypt(&greatest).unwrap()).unwrap();
        assert_eq!(decrypted.to_strings(), strings([-&greatest, greatest.clone()]));
        refused(encrypt(&past), ErrorKind::Range, &format!("key holds {widest}"));
        assert_eq!(greatest.to_string().len(), digits + 1);
        assert!(include_str!("../../docs/cryptosystem.md").contains(&format!("| {bits} | {widest} | {digits} |")));
    }
}

#[test]
fn signs_are_kept() {
    assert_eq!(decrypt(&encrypt(&[14], -50, 50).add(&encrypt(&[-50], -50, 50)).unwrap()), [-36]);
    assert_eq!(decrypt(&encrypt(&[-6], -9, 9).times(&plain(&[-7], -9, 9)).unwrap()), [42]);
    assert_eq!(decrypt(&encrypt(&[3, 8], 3, 8).negate().unwrap()), [-3, -8]);
}

#[test]
fn scales_mix() {
    let (coarse, fine) = (encrypt_text(&["2.5"], "-10", "10", 1), encrypt_text(&["0.125"], "0", "1", 3));
    assert_eq!(decrypt_text(&coarse.add(&fine).unwrap()), ["2.625"]);
    let difference = fine.subtract(&coarse).unwrap();
    assert_eq!(
        (decrypt_text(&difference), difference.range().to_string()),
        (strings(["-2.375"]), "-10.000 to 11.000".into())
    );
}

#[test]
fn floats_at_the_edges() {
    let range = Range::parse("-1", "1", 2).unwrap();
    let values = Plaintexts::from_f64(&range, &[0.0, -0.0, -0.001, 0.1 + 0.2, -1.0]).unwrap();
    assert_eq!(decrypt_text(&key().encrypt(&values).unwrap()), ["0.00", "0.00", "0.00", "0.30", "-1.00"]);
    assert_eq!(values.to_f64().unwrap(), [0.0, 0.0, 0.0, 0.3, -1.0]);
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(
            refused(Plaintexts::from_f64(&range, &[0.0, bad]), ErrorKind::InvalidArgument, "not a decimal").index(),
            Some(1)
        );
    }
    refused(parse(&["1e400"], "0", "1e400", 0).to_f64(), ErrorKind::Range, "too large");
}

#[test]
fn host_integers_round_trip_or_are_refused() {
    let (min, max) = (i64::MIN.into(), i64::MAX.into());
    let extremes = encrypt(&[i64::MIN, i64::MAX], min, max);
    assert_eq!(decrypt(&extremes), [i64::MIN, i64::MAX]);
    let negated = SECRET.decrypt(&extremes.negate().unwrap()).unwrap();
    assert_eq!(refused(negated.to_i64(), ErrorKind::Range, "64 bits").index(), Some(0));
    refused(negated.to_steps(8), ErrorKind::Range, "8 bytes");
    refused(parse(&["0.5"], "0", "1", 1).to_i64(), ErrorKind::Range, "whole number");

    let values = samples(1000, 20, 1);
    let decrypted = SECRET.decrypt(&encrypt_big(&values, 1000)).unwrap();
    for width in [decrypted.step_width(), 128, 131] {
        let bytes = decrypted.to_steps(width).unwrap();
        assert!(bytes.chunks(width).map(BigInt::from_signed_bytes_be).eq(values.iter().cloned()));
        assert_eq!(Plaintexts::from_steps(decrypted.range(), &bytes, width).unwrap().to_strings(), strings(&values));
    }
}

#[test]
fn text_is_read_exactly_or_refused() {
    let forms = [" +1.50 ", "-.5", "2.", "1.25e1", "-0", "300E-2", "0e999999", "007.1000"];
    assert_eq!(parse(&forms, "-20", "20", 1).to_strings(), ["1.5", "-0.5", "2.0", "12.5", "0.0", "3.0", "0.0", "7.1"]);
    let range = Range::parse("-20", "20", 1).unwrap();
    for bad in ["", ".", "-", "1,5", "1_0", "--1", "1e", "0x10", "1.2.3", "١"] {
        refused(Plaintexts::parse(&range, &[bad]), ErrorKind::InvalidArgument, "not a decimal");
    }
    // 2⁶⁴ and 2¹²⁸ steps would be 0 if they wrapped.
    let wrapping = ["1844674407370955161.6", "34028236692093846346337460743176821145.6"];
    for bad in ["20.1", "-20.1", "0.05", "1e999999"].iter().chain(&wrapping) {
        refused(Plaintexts::parse(&range, &[bad]), ErrorKind::Range, "the number");
    }
    refused(Range::parse("2", "1", 0), ErrorKind::InvalidArgument, "above its maximum");
    refused(key().encrypt(&parse(&["0"], "0", "1e700", 0)), ErrorKind::Range, "2048-bit key");
}

#[test]
fn order_is_kept_across_lane_boundaries() {
    for len in [0, 1, 7, 8, 9, 1025] {
        let values: Vec<_> = (0..len).map(|value| 3 * value - 50).collect();
        let saved = encrypt(&values, -50, 4000).to_bytes().unwrap();
        assert_eq!(decrypt(&Ciphertexts::from_bytes(key(), &saved).unwrap()), values);
    }
}

#[test]
fn operations_match_plain_arithmetic() {
    let (xs, mut ys) = (samples(300, 21, 2), samples(90, 21, 3));
    ys.rotate_left(3);
    let (x, y) = (encrypt_big(&xs, 300), encrypt_big(&ys, 90));
    let each = |operation: fn(&BigInt, &BigInt) -> BigInt| strings(xs.iter().zip(&ys).map(|(x, y)| operation(x, y)));
    assert_eq!(decrypt_text(&x.add(&y).unwrap()), each(|x, y| x + y));
    assert_eq!(decrypt_text(&x.subtract(&y).unwrap()), each(|x, y| x - y));
    assert_eq!(decrypt_text(&x.times(&SECRET.decrypt(&y).unwrap()).unwrap()), each(|x, y| x * y));
    assert_eq!(decrypt_text(&x.times(&plain(&[5], 0, 7)).unwrap()), each(|x, _| x * 5));
    assert_eq!(decrypt_text(&x.sum().unwrap()), [xs.iter().sum::<BigInt>().to_string()]);
    assert_eq!(decrypt(&encrypt(&[], 3, 4).sum().unwrap()), [0]);
    refused(x.add(&encrypt(&[1], 0, 1)), ErrorKind::InvalidArgument, "21 and 1 values");
    refused(x.times(&plain(&[1, 1], 0, 1)), ErrorKind::InvalidArgument, "2 factors");
}

#[test]
fn packed_slots_never_overflow() {
    let values: Vec<_> = (0..500).map(|value| value % 31 - 20).collect();
    let packed = key().encrypt_packed(&plain(&values, -20, 10), &range(-60, 30)).unwrap();
    assert!(packed.to_bytes().unwrap().len() < 3 * 512);
    let loaded = Ciphertexts::from_bytes(key(), &packed.to_bytes().unwrap()).unwrap();
    let minus_thrice = loaded.times(&plain(&[-2], -2, -2)).unwrap().subtract(&packed).unwrap();
    assert!(decrypt(&minus_thrice).into_iter().eq(values.iter().map(|value| -3 * value)));
    refused(minus_thrice.add(&minus_thrice), ErrorKind::Range, "slots");
    refused(packed.add(&encrypt(&values, -20, 10)), ErrorKind::InvalidArgument, "packed differently");
    refused(packed.times(&plain(&values, -20, 10)), ErrorKind::InvalidArgument, "one factor");
    refused(key().encrypt_packed(&plain(&[0], 0, 1000), &range(0, 10)), ErrorKind::Range, "slots");
}

#[test]
fn results_are_refreshed_before_they_are_saved() {
    let (five, zero) = (encrypt(&[5], 0, 9), plain(&[0], 0, 9));
    let [first, second] = [(); 2].map(|()| five.times(&zero).unwrap());
    assert_ne!(first.to_bytes().unwrap(), second.to_bytes().unwrap());
    assert!(first.export().unwrap()[..500].iter().any(|&byte| byte != 0), "the ciphertext is not 1");
    assert_ne!(five.refresh().unwrap().export().unwrap(), five.export().unwrap());
    assert_eq!(decrypt(&Ciphertexts::from_bytes(key(), &first.to_bytes().unwrap()).unwrap()), [0]);
}

#[test]
fn sixteen_threads_share_one_key() {
    let fresh = PublicKey::from_bytes(&key().to_bytes()).unwrap();
    let hundred = || (0..100).map(|_| fresh.encrypt(&plain(&[-1], -1, 0)).unwrap()).collect::<Vec<_>>();
    let all: Vec<_> = std::thread::scope(|scope| {
        [(); 16].map(|()| scope.spawn(hundred)).into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(decrypt(&all.into_iter().reduce(|sum, one| sum.add(&one).unwrap()).unwrap()), [-1600]);
}

#[test]
fn plaintexts_save_and_print_no_value() {
    let values = parse(&["-12.5", "777.7"], "-1000", "1000", 1);
    assert_eq!(Plaintexts::from_bytes(&values.to_bytes()).unwrap().to_strings(), ["-12.5", "777.7"]);
    assert_eq!(format!("{values:?} {:?}", *SECRET), "Plaintexts(redacted) SecretKey(redacted)");
}
