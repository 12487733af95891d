//! Multiply, compare, ln and delivery.

use num_bigint_dig::BigInt;
use veilfit::*;

use crate::deployment::Deployment;
use crate::support::*;

/// Two vectors with every kind of pair: far apart, equal, and one apart.
fn operands(bits: usize, count: usize) -> (Vec<BigInt>, Vec<BigInt>) {
    let (xs, mut ys) = (samples(bits, count, 1), samples(bits, count, 2));
    ys.swap(0, 1);
    for place in count / 2..count {
        ys[place] = &xs[place] + (place as i64 % 3 - 1);
    }
    (xs, ys)
}

#[test]
fn products_are_exact() {
    let mut deployment = Deployment::pair();
    for (bits, count) in [(1, 4), (31, 60), (1020, 6)] {
        let (xs, ys) = operands(bits, count);
        let product = deployment.run(|store| store.multiply(&encrypt_big(&xs, bits), &encrypt_big(&ys, bits))).unwrap();
        assert_eq!(decrypt_text(&product), strings(xs.iter().zip(&ys).map(|(x, y)| x * y)));
    }
    let (x, y) = (encrypt_text(&["-6", "2.5"], "-9", "9", 1), encrypt_text(&["-7", "-0.25"], "-9", "0", 2));
    assert_eq!(decrypt_text(&deployment.run(|store| store.multiply(&x, &y)).unwrap()), ["42.000", "-0.625"]);
    let huge = encrypt_big(&[1.into()], 1023);
    refused(deployment.store.multiply(&huge, &huge), ErrorKind::Range, "2048-bit key");
}

#[test]
fn comparisons_are_three_way() {
    let mut deployment = Deployment::pair();
    for (bits, count) in [(1, 4), (31, 130), (128, 40), (600, 12)] {
        let (xs, ys) = operands(bits, count);
        let (x, y) = (encrypt_big(&xs, bits), encrypt_big(&ys, bits));
        let right: Vec<_> = xs.iter().zip(&ys).map(|(x, y)| x.cmp(y) as i8).collect();
        assert_eq!(decrypt_text(&deployment.run(|store| store.compare(&x, &y)).unwrap()), strings(&right));
        assert_eq!(deployment.run(|store| store.compare_openly(&x, &y)).unwrap(), right);
    }
    let (x, y) = (encrypt(&[-2, 1, 2], -2, 2), encrypt_text(&["0", "1.00", "1.99"], "0", "3", 2));
    assert_eq!(deployment.run(|store| store.compare_openly(&x, &y)).unwrap(), [-1, 0, 1]);
    let constant = encrypt(&[7], 7, 7);
    assert_eq!(deployment.run(|store| store.compare_openly(&constant, &constant)).unwrap(), [0]);
}

#[test]
fn long_packed_vectors_go_in_parts() {
    let values = |step: i64| plain(&(0..9000).map(|place| place * step % 5).collect::<Vec<_>>(), 0, 4);
    let [x, y] = [2, 3].map(|step| key().encrypt_packed(&values(step), &range(-8, 7)).unwrap());
    let mut deployment = Deployment::pair();
    let signs = deployment.run(|store| store.compare_openly(&x, &y)).unwrap();
    assert!(signs.into_iter().eq((0..9000).map(|place| (place * 2 % 5).cmp(&(place * 3 % 5)) as i8)));
    assert_eq!(deployment.progress, [("compare", 8400, 9000), ("compare", 9000, 9000)]);
}

#[test]
fn operands_without_room_are_refused_before_the_task_starts() {
    let mut deployment = Deployment::pair();
    let packed = |min, max| key().encrypt_packed(&plain(&[1, 128], 1, 128), &range(min, max)).unwrap();
    let (tight, for_ln, for_compare) = (packed(1, 128), packed(0, 128), packed(-128, 127));
    refused(deployment.store.ln(&tight), ErrorKind::Range, "room for the range 0 to 128");
    expect_logarithms(&deployment.run(|store| store.ln(&for_ln)).unwrap(), &[1.0, 128.0]);
    refused(deployment.store.compare(&tight, &tight), ErrorKind::Range, "room for the range -128 to 127");
    assert_eq!(deployment.run(|store| store.compare_openly(&for_compare, &for_compare)).unwrap(), [0, 0]);
    let (wide, bit) = (encrypt_big(&[1.into()], 2030), encrypt(&[1], 0, 1));
    refused(deployment.store.multiply(&bit, &wide), ErrorKind::Range, "no room for its mask");
    refused(deployment.store.compare(&bit, &wide), ErrorKind::Range, "does not fit");
}

#[track_caller]
fn expect_logarithms(found: &Logarithms, values: &[f64]) {
    let logarithms = SECRET.decrypt(&found.values).unwrap().to_f64().unwrap();
    assert_eq!(logarithms.len(), values.len());
    for (ln, &x) in logarithms.into_iter().zip(values) {
        assert!(if x > 0.0 { (ln - x.ln()).abs() < 0.5f64.powi(20) } else { ln == 0.0 }, "ln {x} = {ln}");
    }
}

#[test]
fn logarithms_are_within_their_bound() {
    let mut deployment = Deployment::pair();
    let cases: [(&[&str], _, _, _); 6] = [
        (&["1", "2", "3", "1000", "65537", "4294967295"], "1", "4294967295", 0),
        (&["0.001", "0.5", "1", "2.718", "99.999"], "0.001", "100", 3),
        (&["1", "123456789e150", "1e300"], "1", "1e300", 0),
        (&["0", "1", "255"], "0", "255", 0),
        (&["-256", "-1", "0", "1", "5"], "-256", "5", 0),
        (&["-0.1", "0.1", "300"], "-1", "300", 1),
    ];
    for (values, min, max, decimals) in cases {
        let found = deployment.run(|store| store.ln(&encrypt_text(values, min, max, decimals))).unwrap();
        let values: Vec<f64> = values.iter().map(|value| value.parse().unwrap()).collect();
        expect_logarithms(&found, &values);
        let flags = (min.parse::<f64>().unwrap() <= 0.0).then(|| values.iter().map(|&x| i64::from(x > 0.0)).collect());
        assert_eq!(found.was_positive.as_ref().map(decrypt), flags);
    }
    refused(deployment.store.ln(&encrypt(&[0], -5, 0)), ErrorKind::Range, "no positive number");
}

#[test]
fn empty_vectors_give_empty_results() {
    let (mut deployment, none) = (Deployment::pair(), encrypt(&[], 0, 9));
    assert!(deployment.run(|store| store.multiply(&none, &none)).unwrap().is_empty());
    assert!(deployment.run(|store| store.compare(&none, &none)).unwrap().is_empty());
    assert!(deployment.run(|store| store.ln(&none)).unwrap().values.is_empty());
    let delivery = deployment.run(|store| store.deliver(&none, "first", "")).unwrap();
    assert!(deployment.owner(0).open(&delivery, "").unwrap().is_empty());
}

#[test]
fn a_delivery_opens_for_its_recipient_alone() {
    let mut deployment = Deployment::pair();
    let others = deployment.owners[1].1.public_key().encrypt_packed(&plain(&[4, 5, 6], 0, 9), &range(0, 99)).unwrap();
    let wide = samples(2030, 3, 1);
    for (vector, right) in [
        (encrypt_text(&["-1.5", "2"], "-2", "2", 1), strings(["-1.5", "2.0"])),
        (others, strings(4..7)),
        (encrypt_big(&wide, 2030), strings(&wide)),
    ] {
        let delivery = deployment.run(|store| store.deliver(&vector, "first", "sums")).unwrap();
        assert_eq!(deployment.owner(0).open(&delivery, "sums").unwrap().to_strings(), right);
        refused(deployment.owner(1).open(&delivery, "sums"), ErrorKind::KeyMismatch, "this owner's key");
        refused(deployment.owner(0).open(&delivery, "means"), ErrorKind::Refused, "another request");
        refused(
            deployment.owner(0).open(&altered(&delivery, |bytes| bytes[300] ^= 1), "sums"),
            ErrorKind::Refused,
            "signature",
        );
    }
    refused(deployment.store.deliver(&encrypt(&[1], 0, 1), "lead", ""), ErrorKind::Refused, "not an owner");
}

#[test]
fn the_lead_delivers_only_to_owners_on_its_own_roster() {
    let (mut deployment, one) = (Deployment::pair(), encrypt(&[1], 0, 1));
    let (lead, mut roster) = (deployment.restart_node(1), deployment.roster.clone());
    roster.revoke_owner("first").unwrap();
    lead.set_roster(&roster).unwrap();
    refused(deployment.run(|store| store.deliver(&one, "first", "")), ErrorKind::Refused, "lead reports");
    lead.set_roster(&deployment.roster).unwrap();
    assert!(deployment.run(|store| store.deliver(&one, "first", "")).is_ok());
}
