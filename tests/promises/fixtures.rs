//! The files in tests/fixtures, which every release must open, and what each means.

use std::collections::BTreeSet;

use veilfit::*;

use crate::objects::{Meaning, open, open_json, saved_again};
use crate::parties::{file, path};
use crate::seals::{FORMAT, KIND, mend_checksum};
use crate::settings::{FORMAT_1, FORMAT_2, Setting, UPGRADED, with_unproved_inputs};

/// Its saved answer still opens.
const OLD_QUERY: &str = "Refused: a query of format 1 cannot be answered; have its asker make it again";
const JOURNAL: &str = concat!(
    "({queries:{ann:2},runs:[{job:train_logistic,owners:1,recipients:[ann],uploads:1}],",
    "withdrawals:[{id:withdrawn,owner:ann,roster:trial}]}, ",
    "[Some(withdrawn by its owner), None, Some(to 4 rows)])"
);

/// Each fixture, and what `objects` must make of it.
const MEANINGS: &[(&str, &str)] = &[
    ("v1/dealer.public-key", "(true, [7])"),
    ("v1/imported.public-key", "(false, [7])"),
    ("v1/dealer.secret-key", "[7]"),
    ("v1/ann.secret-key", "[7]"),
    ("v1/bob.secret-key", "[7]"),
    ("v1/cy.secret-key", "[7]"),
    ("v1/store.share", "(1, 3, 4, [-2.50, 1000.00])"),
    ("v1/lead.share", "(2, 3, 4, [-2.50, 1000.00])"),
    ("v1/node.share", "(3, 3, 4, [-2.50, 1000.00])"),
    ("v1/spare.share", "(4, 3, 4, [-2.50, 1000.00])"),
    ("v1/ann.owner-public-key", "([7], unproved)"),
    ("v1/ann.owner-secret-key", "Some(ann)"),
    ("v1/bob.owner-secret-key", "Some(bob)"),
    ("v1/cy.owner-secret-key", "Some(cy)"),
    ("v1/single.ciphertexts", "(-2.50 and 1000.00 in -300.00 to 1000.00, false, None)"),
    ("v1/packed.ciphertexts", "(-2.50 and 1000.00 in -300.00 to 1000.00, true, None)"),
    ("v1/owned.ciphertexts", "(-2.50 and 1000.00 in -300.00 to 1000.00, false, Some([-2.50, 1000.00]))"),
    ("v1/spare.partial", "[-2.50, 1000.00]"),
    ("v1/two.plaintexts", "-2.50 and 1000.00 in -300.00 to 1000.00"),
    ("v1/store.identity", "Some(store)"),
    ("v1/lead.identity", "Some(lead)"),
    ("v1/node.identity", "Some(node)"),
    ("v1/spare.identity", "Some(spare)"),
    ("v1/ann.identity", "Some(ann)"),
    ("v1/bob.identity", "Some(bob)"),
    ("v1/cy.identity", "Some(cy)"),
    ("v1/ann.public-identity", "Some(ann)"),
    ("v1/all.roster", "(true, , Some(default rules))"),
    ("v1/numbers.delivery", "-2.50 and 1000.00 in -300.00 to 1000.00"),
    ("v1/text-labels.delivery", "[0, 1]"),
    ("v1/logistic-labels.delivery", "[0, 1]"),
    ("v1/supports.delivery", "ale 3, bun 2, ale bun 2"),
    ("v1/hashed.text-schema", "([sport, weather], 3, 9, Some(0))"),
    ("v1/counted.text-schema", "([sport, weather], 3, 9, Some(1))"),
    ("v1/vocabulary.text-schema", "([sport, weather], 3, 9, Some(2))"),
    ("v1/ann.text-upload", "([first by ann], [0, 1])"),
    ("v1/store.text-corpus", "([first by ann], true, [0, 1])"),
    ("v1/store.text-model", "[0, 1]"),
    ("v1/ann.text-query", OLD_QUERY),
    ("v1/two.table-schema", "true"),
    ("v1/all.federation", "true"),
    ("v1/ann.knn-model", "(4, 3, [0, 1])"),
    ("v1/four.basket-schema", "[ale, bun, cod, dal]"),
    ("v1/ann.basket-upload", "([[0, 1], [0, 1, 2], [0], [3]], ale 3, bun 2, ale bun 2)"),
    ("v1/store.basket-collection", "([first by ann], true, ale 3, bun 2, ale bun 2)"),
    ("v1/store.itemsets", "(4, ale 3, bun 2, ale bun 2)"),
    ("v1/ann.logistic-upload", "[0.15, 0.85]"),
    ("v1/store.logistic-collection", "[0.15, 0.85]"),
    ("v1/store.logistic-model", "([0.15, 0.85], [0, 1])"),
    ("v1/ann.logistic-query", OLD_QUERY),
    ("v1/table-schema.json", "true"),
    ("v1/bayes-model.json", "[0, 1]"),
    ("v1/logistic-model.json", "[0.15, 0.85]"),
    ("v1/phe-public-key.json", "(false, [7])"),
    ("v1/phe-secret-key.json", "[7]"),
    ("v1/phe-numbers.json", "[-2, 7]"),
    ("v2/ann.owner-public-key", "([7], proved)"),
    ("v2/ann.public-identity", "Some(ann)"),
    ("v2/all.roster", "(true, trial, Some(loose rules))"),
    ("v2/ann.text-upload", "([first by ann], [0, 1])"),
    ("v2/store.text-corpus", "([first by ann], true, [0, 1])"),
    ("v2/store.text-model", "[0, 1]"),
    ("v2/ann.text-query", "[0, 1]"),
    ("v2/ann.withdrawal", "[withdrawn by ann]"),
    ("v2/lead.journal", JOURNAL),
    ("v2/ann.basket-upload", "([[0, 1], [0, 1, 2], [0], [3]], ale 3, bun 2, ale bun 2)"),
    ("v2/store.basket-collection", "([first by ann], true, ale 3, bun 2, ale bun 2)"),
    ("v2/store.itemsets", "(4, ale 3, bun 2, ale bun 2)"),
    ("v2/ann.logistic-upload", "[0.15, 0.85]"),
    ("v2/store.logistic-collection", "[0.15, 0.85]"),
    ("v2/store.logistic-model", "([0.15, 0.85], [0, 1])"),
    ("v2/ann.logistic-query", "[0, 1]"),
    ("v2/upgraded.owner-public-key", "([7], unproved)"),
    ("v2/upgraded.public-identity", "Some(ann)"),
    ("v2/upgraded.roster", "(true, , Some(default rules))"),
    ("v2/upgraded.text-corpus", "([first by ann], true, [0, 1])"),
    ("v2/upgraded.text-model", "[0, 1]"),
    ("v2/upgraded.text-query", "[0, 1]"),
    ("v2/upgraded.basket-collection", "([first by ann], true, ale 3, bun 2, ale bun 2)"),
    ("v2/upgraded.itemsets", "(4, ale 3, bun 2, ale bun 2)"),
    ("v2/upgraded.logistic-collection", "[0.15, 0.85]"),
    ("v2/upgraded.logistic-model", "([0.15, 0.85], [0, 1])"),
];

/// A fixture that is not JSON.
pub struct Fixture {
    pub name: &'static str,
    pub kind: u8,
    pub bytes: &'static [u8],
    meaning: &'static str,
}

impl Fixture {
    /// Loads `bytes` in this fixture's place.
    pub fn open(&self, bytes: &[u8]) -> Result<Meaning> {
        let setting = match self.name {
            name if name.starts_with("v1/") => &FORMAT_1,
            name if name.starts_with("v2/upgraded.") => &UPGRADED,
            _ => &FORMAT_2,
        };
        open(setting, self.kind, bytes)
    }

    /// Such a fixture is refused whatever its body has.
    pub fn is_old_query(&self) -> bool {
        self.meaning == OLD_QUERY
    }
}

pub fn saved_objects() -> impl Iterator<Item = Fixture> {
    let saved = MEANINGS.iter().filter(|(name, _)| !name.ends_with(".json"));
    saved.map(|&(name, meaning)| Fixture { name, kind: file(name)[KIND], bytes: file(name), meaning })
}

/// What an object has come to mean, unless that is what it should.
fn changed(name: &str, object: Result<Meaning>, expected: &str) -> Option<String> {
    let found = object.and_then(|meaning| meaning()).unwrap_or_else(|error| format!("{:?}: {error}", error.kind()));
    (found != expected).then(|| format!("{name}: {found}"))
}

#[test]
fn every_fixture_means_what_it_did() {
    let json = MEANINGS.iter().filter(|(name, _)| name.ends_with(".json"));
    let json =
        json.filter_map(|(name, meaning)| changed(name, open_json(str::from_utf8(file(name)).unwrap()), meaning));
    let saved = saved_objects().filter_map(|it| changed(it.name, it.open(it.bytes), it.meaning));
    assert_eq!(json.chain(saved).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_fixture_of_format_1_means_the_same_once_it_is_saved_again() {
    let roster = saved_again(11, file("v1/all.roster")).unwrap().unwrap();
    let setting = Box::leak(Box::new(Setting::new(with_unproved_inputs(&roster), "v1/store")));
    let mut kinds = Vec::new();
    for Fixture { name, kind, bytes, meaning } in saved_objects().filter(|it| it.bytes[FORMAT] == 1) {
        let Some(saved) = saved_again(kind, bytes).unwrap() else { continue };
        assert_eq!(saved[FORMAT], 2, "{name}");
        assert_eq!(changed(name, open(setting, kind, &saved), meaning), None);
        kinds.push(kind);
    }
    assert_eq!(kinds, [4, 10, 11, 15, 16, 52, 53, 61, 62]);
}

#[test]
fn nothing_of_format_1_enters_a_job_unless_the_rules_allow_it() {
    let mut roster = FORMAT_1.roster.clone();
    roster.set_rules(FORMAT_2.roster.rules()).unwrap();
    let setting = Box::leak(Box::new(Setting::new(roster, "v1/store")));
    let enters_jobs = |fixture: &Fixture| matches!(fixture.kind, 14..=16 | 51..=53 | 60..=62);
    let is_unproved = |fixture: &Fixture| fixture.name.starts_with("v1/") || fixture.name.starts_with("v2/upgraded.");
    for Fixture { name, kind, bytes, .. } in saved_objects().filter(enters_jobs).filter(is_unproved) {
        let refusal = open(setting, kind, bytes).and_then(|meaning| meaning()).unwrap_err().to_string();
        let cause = if matches!(kind, 16 | 53 | 62) { "the result that it uses" } else { "\"first\" by ann" };
        assert!(refusal.contains("unproved_inputs") && refusal.contains(cause), "{name}: {refusal}");
    }
}

#[test]
fn every_kind_has_a_specification_and_a_fixture_in_its_newest_format() {
    // What the library says of a kind in a format that it does not know.
    let newest_format = |kind: u8| {
        let mut object = file("v1/ann.public-identity").to_vec();
        object[KIND] = kind;
        object[FORMAT] = u8::MAX;
        mend_checksum(&mut object);
        let refusal = Facts::of_saved(&object, None).unwrap_err().to_string();
        refusal.split_once("reads up to format ").map(|(_, format)| (kind, format.parse::<u8>().unwrap()))
    };
    let newest: Vec<_> = (0..=u8::MAX).filter_map(newest_format).collect();
    let present: BTreeSet<_> = saved_objects().map(|it| (it.kind, it.bytes[FORMAT])).collect();
    assert!(present.iter().all(|(kind, _)| newest.iter().any(|(known, _)| known == kind)));
    for (kind, format) in newest {
        assert!(present.contains(&(kind, format)), "kind {kind} has no fixture in format {format}");
        let row = format!("\n| {kind} | {format} | ");
        assert!(include_str!("../../docs/formats.md").contains(&row), "kind {kind} is not specified");
    }
    let files = ["v1", "v2"].map(|folder| path(folder).read_dir().unwrap().count());
    assert_eq!(files.iter().sum::<usize>(), MEANINGS.len());
}
