//! Vectors that arrive with a false range give the right value or an error, and show the lead nothing.

use super::consortium::*;
use crate::link::testing::STORE;
use crate::paillier::fixtures::secret_key;
use crate::shares::opened_during;
use crate::*;

/// The values, said to be from `min` to `max`.
fn said_to_be(min: i128, max: i128, values: &[i64]) -> Ciphertexts {
    let exported = numbers(i64::MIN.into(), i64::MAX.into(), values).export().unwrap();
    Ciphertexts::import(key(), &Range::integers(min, max).unwrap(), &exported).unwrap()
}

/// Decrypts the second value alone, which a check of the whole vector's range would not protect.
fn second(x: &Ciphertexts) -> Result<f64> {
    let only_second = Plaintexts::from_i64(&Range::integers(0, 1)?, &[0, 1, 0])?;
    Ok(secret_key().decrypt(&x.times(&only_second)?.sum()?)?.to_f64()?[0])
}

/// Lies for the range 0 to 255: just outside it, around the edges of each job's slots, and far off.
fn lies() -> impl Iterator<Item = i64> {
    let edges = [8, 9, 10, 11, 50, 51].into_iter().flat_map(|bits| [1 << bits, (1 << bits) + 5, -(1 << bits)]);
    edges.chain([-1, i64::MAX])
}

#[track_caller]
fn right_or_an_error(found: Result<f64>, right: f64, lie: i64) {
    match found {
        Ok(found) => assert!((found - right).abs() < 1e-6, "{found}, not {right}, beside {lie}"),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Range, "{error}"),
    }
}

#[test]
fn true_claims_change_nothing() {
    let mut servers = Servers::with_lead(LOOSE);
    // Enough for several plaintexts, with the last one partly filled.
    let xs: Vec<i64> = (0..230).map(|place| [-300, 255, 0, place][place as usize % 4]).collect();
    let x = said_to_be(-300, 255, &xs);
    let seven = numbers(0, 9, &[7; 230]);
    let signs = Vec::from_iter(xs.iter().map(|x| (x - 7).signum()));
    let decrypt = |x: Result<Ciphertexts>| secret_key().decrypt(&x.unwrap()).unwrap().to_i64().unwrap();
    assert_eq!(decrypt(servers.run(|store| store.multiply(&x, &seven))), Vec::from_iter(xs.iter().map(|x| 7 * x)));
    assert_eq!(decrypt(servers.run(|store| store.compare(&x, &seven))), signs);
    assert!(
        servers.run(|store| store.compare_openly(&x, &seven)).unwrap().into_iter().map(i64::from).eq(signs.clone())
    );
    let delivery = servers.run(|store| store.deliver(&x, "ann", "")).unwrap();
    assert_eq!(owner("ann", &roster(LOOSE)).open(&delivery, "").unwrap().to_i64().unwrap(), xs);

    let packed = |values: &[i64]| {
        let values = Plaintexts::from_i64(x.range(), values).unwrap();
        let saved = key().encrypt_packed(&values, &Range::integers(0, 1 << 13).unwrap()).unwrap().to_bytes().unwrap();
        Ciphertexts::from_bytes(key(), &saved).unwrap()
    };
    assert_eq!(decrypt(servers.run(|store| store.compare(&packed(&xs), &packed(&[7; 230])))), signs);
}

#[test]
fn a_false_range_never_gives_a_wrong_comparison() {
    let mut servers = Servers::with_lead(LOOSE);
    let five = numbers(0, 255, &[5; 3]);
    for lie in lies() {
        for (values, right) in [([lie, 5, 5], 0), ([5, lie, 5], lie.cmp(&5) as i8)] {
            let x = said_to_be(0, 255, &values);
            right_or_an_error(second(&servers.run(|store| store.compare(&x, &five)).unwrap()), right.into(), lie);
            let openly = servers.run(|store| store.compare_openly(&x, &five));
            right_or_an_error(openly.map(|signs| signs[1].into()), right.into(), lie);
        }
    }
}

#[test]
fn a_false_range_never_gives_a_wrong_product_or_delivery() {
    let mut servers = Servers::with_lead(LOOSE);
    let ann = owner("ann", &roster(LOOSE));
    // So wide that an error the size of a mask would be within the product's range.
    let wide = Range::integers(0, 1 << 100).unwrap();
    let three = numbers(0, 3, &[3; 3]);
    for lie in lies() {
        let x = said_to_be(0, 255, &[lie, 5, 5]);
        let product =
            servers.run(|store| store.multiply(&x, &three)).unwrap().claimed(wide.plus(&wide.negated()).unwrap());
        right_or_an_error(second(&product), 15.0, lie);
        let delivery = servers.run(|store| store.deliver(&x, "ann", "")).unwrap();
        assert_eq!(ann.open(&delivery, "").unwrap_err().kind(), ErrorKind::Range, "{lie}");
    }
}

#[test]
fn a_false_range_never_gives_a_wrong_logarithm() {
    let mut servers = Servers::with_lead(LOOSE);
    let mut ln = |min, max, values: [i64; 3]| {
        let x = said_to_be(min, max, &values);
        second(&servers.run(|store| store.ln(&x)).unwrap().values)
    };
    for lie in [512, 517, -1, i64::MAX] {
        right_or_an_error(ln(1, 255, [lie, 5, 5]), 5f64.ln(), lie);
    }
    for (min, max, lie) in [(100, 200, 1), (100, 200, 255), (-200, 3, 100), (1, 255, 256)] {
        right_or_an_error(ln(min, max, [max as i64, lie, max as i64]), (lie as f64).ln(), lie);
    }
    assert!(ln(1, 255, [5, 0, 5]).is_err());
    assert!((ln(1, 255, [5, 9, 5]).unwrap() - 9f64.ln()).abs() < 1e-6);
}

#[test]
fn a_spoiled_result_spoils_the_next_job() {
    let mut servers = Servers::with_lead(LOOSE);
    let five = numbers(0, 255, &[5; 3]);
    let signs = servers.run(|store| store.compare(&said_to_be(0, 255, &[1 << 10, 5, 5]), &five)).unwrap();
    assert!(second(&servers.run(|store| store.compare(&signs, &five)).unwrap()).is_err());
}

#[test]
fn checking_a_claim_takes_at_most_two_flights() {
    // At 32 bits, the one bit more that the check needs takes the adder another level.
    for max in [255, (1 << 31) - 1, (1 << 32) - 1] {
        let [trusted, claimed] = [numbers(1, max, &[5]), said_to_be(1, max, &[5])].map(|x| {
            let mut servers = Servers::with_lead(DEFAULT);
            servers.run(|store| store.compare(&x, &x)).unwrap();
            let for_compare = servers.network.traffic().flights;
            servers.run(|store| store.ln(&x)).unwrap();
            [for_compare, servers.network.traffic().flights - for_compare]
        });
        assert!(claimed[0] <= trusted[0] + 2 && claimed[1] <= trusted[1] + 2, "{claimed:?} for {trusted:?} at {max}");
    }
}

#[test]
fn no_server_sees_whether_a_claim_was_true() {
    let seen = [7, 1 << 40].map(|value| {
        let mut servers = Servers::with_lead(LOOSE);
        let x = said_to_be(0, 255, &[value; 3]);
        let mut events = Vec::new();
        let opened = opened_during(|| {
            let task = servers.store.compare(&x, &numbers(0, 255, &[5; 3])).unwrap();
            let observer = |observed: Observed| match observed {
                Observed::Message { from, bytes, .. } => events.push(format!("{from} {}", bytes.len())),
                other => events.push(format!("{other:?}")),
            };
            servers.network.run(STORE, task, observer).unwrap();
        });
        (events, Vec::from_iter(opened.iter().map(|(reason, values)| (*reason, values.len()))))
    });
    assert_eq!(seen[0], seen[1]);
}
