//! Files of format 1, which every release must open.

use std::collections::BTreeSet;

use veilfit::*;

use crate::objects::{open, open_json};
use crate::parties::{file, path};
use crate::seals::{BODY, KIND, SIGNED, mend, mend_checksum};

/// Each fixture, and what `objects` must make of it.
const MEANINGS: &[(&str, &str)] = &[
    ("dealer.public-key", "(true, [7])"),
    ("imported.public-key", "(false, [7])"),
    ("dealer.secret-key", "[7]"),
    ("ann.secret-key", "[7]"),
    ("bob.secret-key", "[7]"),
    ("cy.secret-key", "[7]"),
    ("store.share", "(1, 3, 4, [-2.50, 1000.00])"),
    ("lead.share", "(2, 3, 4, [-2.50, 1000.00])"),
    ("node.share", "(3, 3, 4, [-2.50, 1000.00])"),
    ("spare.share", "(4, 3, 4, [-2.50, 1000.00])"),
    ("ann.owner-public-key", "[7]"),
    ("ann.owner-secret-key", "Some(ann)"),
    ("bob.owner-secret-key", "Some(bob)"),
    ("cy.owner-secret-key", "Some(cy)"),
    ("single.ciphertexts", "(-2.50 and 1000.00 in -300.00 to 1000.00, false, None)"),
    ("packed.ciphertexts", "(-2.50 and 1000.00 in -300.00 to 1000.00, true, None)"),
    ("owned.ciphertexts", "(-2.50 and 1000.00 in -300.00 to 1000.00, false, Some([-2.50, 1000.00]))"),
    ("spare.partial", "[-2.50, 1000.00]"),
    ("two.plaintexts", "-2.50 and 1000.00 in -300.00 to 1000.00"),
    ("store.identity", "Some(store)"),
    ("lead.identity", "Some(lead)"),
    ("node.identity", "Some(node)"),
    ("spare.identity", "Some(spare)"),
    ("ann.identity", "Some(ann)"),
    ("bob.identity", "Some(bob)"),
    ("cy.identity", "Some(cy)"),
    ("ann.public-identity", "Some(ann)"),
    ("all.roster", "true"),
    ("numbers.delivery", "-2.50 and 1000.00 in -300.00 to 1000.00"),
    ("text-labels.delivery", "[0, 1]"),
    ("logistic-labels.delivery", "[0, 1]"),
    ("supports.delivery", "ale 3, bun 2, ale bun 2"),
    ("hashed.text-schema", "([sport, weather], 3, 9, Some(0))"),
    ("counted.text-schema", "([sport, weather], 3, 9, Some(1))"),
    ("vocabulary.text-schema", "([sport, weather], 3, 9, Some(2))"),
    ("ann.text-upload", "([first by ann], [0, 1])"),
    ("store.text-corpus", "([first by ann], true, [0, 1])"),
    ("store.text-model", "[0, 1]"),
    ("ann.text-query", "[0, 1]"),
    ("two.table-schema", "true"),
    ("all.federation", "true"),
    ("ann.knn-model", "(4, 3, [0, 1])"),
    ("four.basket-schema", "[ale, bun, cod, dal]"),
    ("ann.basket-upload", "[[0, 1], [0, 1, 2], [0], [3]]"),
    ("store.basket-collection", "([first by ann], true, ale 3, bun 2, ale bun 2)"),
    ("store.itemsets", "(4, ale 3, bun 2, ale bun 2)"),
    ("ann.logistic-upload", "[0.15, 0.85]"),
    ("store.logistic-collection", "[0.15, 0.85]"),
    ("store.logistic-model", "([0.15, 0.85], [0, 1])"),
    ("ann.logistic-query", "[0, 1]"),
    ("table-schema.json", "true"),
    ("bayes-model.json", "[0, 1]"),
    ("logistic-model.json", "[0.15, 0.85]"),
    ("phe-public-key.json", "(false, [7])"),
    ("phe-secret-key.json", "[7]"),
    ("phe-numbers.json", "[-2, 7]"),
];

pub fn saved_objects() -> impl Iterator<Item = (&'static str, u8, &'static [u8])> {
    let names = MEANINGS.iter().map(|&(name, _)| name).filter(|name| !name.ends_with(".json"));
    names.map(|name| (name, file(name)[KIND], file(name)))
}

#[test]
fn every_fixture_means_what_it_did() {
    let changed = |&(name, expected): &(&str, &str)| {
        let bytes = file(name);
        let object =
            if name.ends_with(".json") { open_json(str::from_utf8(bytes).unwrap()) } else { open(bytes[KIND], bytes) };
        let found = object.and_then(|meaning| meaning());
        (found.as_deref() != Ok(expected)).then(|| format!("{name}: {found:?}"))
    };
    assert_eq!(MEANINGS.iter().filter_map(changed).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_kind_has_a_fixture_and_a_specification() {
    let is_a_kind = |&kind: &u8| {
        let mut object = file("ann.public-identity").to_vec();
        object[KIND] = kind;
        mend_checksum(&mut object);
        !PublicIdentity::from_bytes(&object).is_err_and(|error| error.to_string().contains("an unknown kind"))
    };
    let kinds: BTreeSet<_> = (0..=u8::MAX).filter(is_a_kind).collect();
    assert_eq!(saved_objects().map(|(_, kind, _)| kind).collect::<BTreeSet<_>>(), kinds);
    for kind in kinds {
        assert!(include_str!("../../docs/formats.md").contains(&format!("\n| {kind} | ")), "kind {kind}");
    }
    assert_eq!(path("").read_dir().unwrap().count(), MEANINGS.len());
}

#[test]
fn every_truncation_and_changed_bit_is_an_error() {
    for (name, kind, bytes) in saved_objects() {
        let is_refused = |bytes: &[u8]| open(kind, bytes).is_err_and(|error| error.kind() == ErrorKind::Format);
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

#[test]
fn a_new_checksum_does_not_hide_a_change_to_what_is_signed_or_encrypted() {
    for (name, kind, bytes) in saved_objects().filter(|(_, kind, _)| SIGNED.contains(kind) || *kind == 40) {
        for place in (0..bytes.len() - 32).filter(|place| *place < 200 || place % 16 == 0) {
            let mut forged = bytes.to_vec();
            forged[place] ^= 1 << (place % 7);
            mend_checksum(&mut forged);
            assert!(open(kind, &forged).is_err(), "{name}, byte {place}");
        }
    }
}

#[test]
fn a_knn_model_with_a_row_outside_its_schema_is_refused() {
    // It ends with four rows of four coordinates, the first being x + 9.9 in tenths, then four labels and the checksum.
    let saved = file("ann.knn-model");
    let labels = saved.len() - 32 - 4 * 16;
    let points = labels - 4 * 4 * 8;
    let load_with = |place: usize, change: u8| {
        let mut object = saved.to_vec();
        object[place] ^= change;
        mend(&mut object);
        open(40, &object).map(drop).map_err(|error| (error.kind(), error.to_string()))
    };
    assert_eq!(load_with(points, 49 ^ 198), Ok(()));
    for (place, change) in [(points, 49 ^ 199), (points + 7, 0x80), (labels - 8, 2), (labels, 2), (labels + 63, 1)] {
        let refusal = (ErrorKind::Format, "the kNN model has a row outside its schema".into());
        assert_eq!(load_with(place, change), Err(refusal), "byte {place}");
    }
}

#[test]
fn ids_tags_and_signatures_are_as_specified() {
    for (name, kind, bytes) in saved_objects() {
        let (mut object, end) = (bytes.to_vec(), bytes.len());
        let blanked = match kind {
            1..=5 => BODY - 32..BODY,
            17 | 63 => end - 112..end,
            40 => BODY + 32..BODY + 48,
            _ if SIGNED.contains(&kind) => end - 96..end,
            _ => end - 32..end,
        };
        object[blanked].fill(0);
        mend(&mut object);
        assert!(object == bytes, "{name}");
    }
}
