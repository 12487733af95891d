//! Saved objects are as docs/formats.md says, and one that has been changed is refused.

use num_bigint_dig::BigUint;
use veilfit::*;

use crate::fixtures::{Fixture, saved_objects};
use crate::objects::open;
use crate::parties::{ANN, BASKETS, file};
use crate::proofs::{Proof, modulus_and_base, nonce_key, stream};
use crate::seals::*;
use crate::settings::FORMAT_1;

#[test]
fn every_truncation_and_changed_bit_is_an_error() {
    for fixture in saved_objects() {
        let Fixture { name, bytes, .. } = fixture;
        let is_refused = |bytes: &[u8]| fixture.open(bytes).is_err_and(|error| error.kind() == ErrorKind::Format);
        let mut changed = bytes.to_vec();
        for place in 0..bytes.len() {
            assert!(is_refused(&bytes[..place]), "{name}, cut at {place}");
            for bit in 0..8 {
                changed[place] ^= 1 << bit;
                assert!(is_refused(&changed), "{name}, byte {place}, bit {bit}");
                changed[place] = bytes[place];
            }
        }
        assert!(is_refused(&[bytes, &[0]].concat()), "{name}, with a byte more");
    }
}

/// The bytes of an object that more than its checksum vouches for.
fn vouched_for(&Fixture { kind, bytes, .. }: &Fixture) -> std::ops::Range<usize> {
    let end = bytes.len() - 32;
    match (kind, &statements(bytes)[..]) {
        (12 | 14 | 17 | 19 | 40 | 51 | 60 | 63, _) => 0..end,
        (4, _) if end > BODY + 5 * B + PROOF_BYTES => 0..end,
        // A logistic model goes on with deliveries, which only their recipients check.
        (16 | 53 | 62, [certificate]) => 0..certificate.end + 64,
        (20, [withdrawal]) => withdrawal.start..end,
        _ => 0..0,
    }
}

#[test]
fn a_new_checksum_does_not_hide_a_change_to_what_is_signed_proved_or_encrypted() {
    let mut kinds = Vec::new();
    for fixture in saved_objects().filter(|fixture| !fixture.is_old_query()) {
        for place in vouched_for(&fixture).filter(|place| *place < 200 || place % 16 == 0) {
            let mut forged = fixture.bytes.to_vec();
            forged[place] ^= 1 << (place % 7);
            mend_checksum(&mut forged);
            assert!(fixture.open(&forged).is_err(), "{}, byte {place}", fixture.name);
            kinds.push(fixture.kind);
        }
    }
    kinds.sort();
    kinds.dedup();
    assert_eq!(kinds, [4, 12, 14, 16, 17, 19, 20, 40, 51, 53, 60, 62, 63]);
}

#[test]
fn a_knn_model_with_a_row_outside_its_schema_is_refused() {
    // It ends with four rows of four coordinates, the first being x + 9.9 in tenths, then four labels and the checksum.
    let saved = file("v1/ann.knn-model");
    let labels = saved.len() - 32 - 4 * 16;
    let points = labels - 4 * 4 * 8;
    let load_with = |place: usize, change: u8| {
        let mut object = saved.to_vec();
        object[place] ^= change;
        mend(&mut object);
        open(&FORMAT_1, 40, &object).map(drop).map_err(|error| (error.kind(), error.to_string()))
    };
    assert_eq!(load_with(points, 49 ^ 198), Ok(()));
    for (place, change) in [(points, 49 ^ 199), (points + 7, 0x80), (labels - 8, 2), (labels, 2), (labels + 63, 1)] {
        let refusal = (ErrorKind::Format, "the kNN model has a row outside its schema".into());
        assert_eq!(load_with(place, change), Err(refusal), "byte {place}");
    }
}

#[test]
fn ids_tags_digests_and_signatures_are_as_specified() {
    for Fixture { name, kind, bytes, .. } in saved_objects() {
        let end = bytes.len() - 32;
        // Each is the end and the length of a field.
        let blanked = match (kind, &statements(bytes)[..]) {
            (1..=5, _) => vec![(BODY, 32)],
            (40, _) => vec![(BODY + 48, 16)],
            _ if is_signed(bytes) => vec![(end, 64)],
            (14 | 51 | 60, [header]) => vec![(header.end, 32), (header.end + 64, 64)],
            (17 | 63, [header]) => vec![(header.end - 32, 16), (header.end, 32), (header.end + 64, 64), (end, 16)],
            (16 | 53 | 62, [signed]) => vec![(job_of(bytes, signed).unwrap().end + 32, 32), (signed.end + 64, 64)],
            (19 | 20, [withdrawal]) => vec![(withdrawal.end + 64, 64)],
            _ => vec![],
        };
        let mut object = bytes.to_vec();
        blanked.into_iter().chain([(end + 32, 32)]).for_each(|(end, len)| object[end - len..end].fill(0));
        mend(&mut object);
        assert!(object == bytes, "{name}");
    }
}

#[test]
fn public_identities_and_fingerprints_are_as_specified() {
    let [signing, link, envelope] = public_keys("ann");
    let body = |name| file(name)[BODY..].split_last_chunk::<32>().unwrap().0;
    assert_eq!(body("v1/ann.public-identity"), [signing, link].concat());
    assert_eq!(body("v2/upgraded.public-identity"), [&signing[..], &link, &[0]].concat());
    assert_eq!(body("v2/ann.public-identity"), [&signing[..], &link, &[1], &envelope].concat());

    let fingerprint = |name| {
        let hash = blake3::Hash::from_bytes(blake3::derive_key("veilfit 2 fingerprint", file(name))).to_string();
        Vec::from_iter((0..10).map(|group| &hash[4 * group..][..4])).join(" ")
    };
    for (loaded, saved) in [("v1/all.roster", "v2/upgraded.roster"), ("v2/all.roster", "v2/all.roster")] {
        assert_eq!(Roster::from_bytes(file(loaded)).unwrap().fingerprint(), fingerprint(saved));
    }
    let identity = PublicIdentity::from_bytes(file("v2/ann.public-identity")).unwrap();
    assert_eq!(identity.fingerprint(), fingerprint("v2/ann.public-identity"));
}

#[test]
fn proofs_are_as_specified() {
    let mut baskets = Baskets::new(&BASKETS);
    (0..1000).for_each(|_| baskets.push(&["ale"]).unwrap());
    let long = Proof::of_upload(&ANN.basket_upload("long", &baskets).unwrap());
    assert_eq!([long.ciphertexts.len(), long.second_halves.len()], [3, 3]);
    let saved = ["text", "basket", "logistic"].map(|kind| Proof::of_upload(file(&format!("v2/ann.{kind}-upload"))));
    for mut proof in saved.into_iter().chain([long]) {
        assert!(proof.holds());
        proof.weights[0] += 1u8;
        assert!(!proof.holds());
    }

    let of_key = Proof::of_owner_key(file("v2/ann.owner-public-key"));
    assert!(of_key.holds() && of_key.w == 0u8.into());
    let nonce_bits = 4 * B + 223;
    let nonce = BigUint::from_bytes_le(&stream(&nonce_key("ann"), B)) % (BigUint::from(1u8) << nonce_bits);
    let [n, g] = modulus_and_base();
    assert_eq!(g.modpow(&nonce, &(&n * &n)), of_key.commitment);
}

#[test]
fn the_envelopes_of_a_query_are_as_specified() {
    for (name, flag) in [("v2/ann.text-query", 1), ("v2/upgraded.text-query", 0)] {
        let mut query = file(name).split_last_chunk::<32>().unwrap().0.to_vec();
        assert_eq!(query[statements(&query)[0].end + 64], flag, "{name}");
        let [seed, spares_seed, share] = open_query(&mut query).unwrap().try_into().unwrap();
        assert_eq!(seed, spares_seed);

        // Two documents of 16 buckets, which have four words and one.
        let number = |bytes: &[u8]| bytes[..7].iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
        let pads = stream(&seed, 8 * 2 * 16);
        let counts: Vec<_> =
            share.chunks(7).zip(pads.chunks(8)).map(|(share, pad)| (number(share) + number(pad)) % (1 << 56)).collect();
        assert_eq!(counts.chunks(16).map(|row| row.iter().sum()).collect::<Vec<u64>>(), [4, 1], "{name}");
    }
}
