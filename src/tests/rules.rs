//! Each rule holds against a store whose own roster has none.

use super::consortium::*;
use super::refused;
use crate::link::testing::{LEAD, identity};
use crate::*;

const BOTH: [&str; 2] = ["ann", "bob"];

#[test]
fn the_store_can_neither_bisect_a_value_nor_have_it_delivered() {
    let salary = numbers(0, 500_000, &[61_500]);
    let guess = numbers(0, 500_000, &[250_000]);
    let mut servers = Servers::with_lead(DEFAULT);
    let bisection = servers.run(|store| store.compare_openly(&salary, &guess));
    assert_eq!(refused(bisection, &["rule jobs on the roster of lead", "add compare_openly"]).party(), Some(LEAD));
    refused(servers.run(|store| store.deliver(&salary, "ann", "")), &["rule jobs", "add deliver"]);

    servers.lead.set_roster(&roster(r#"{"jobs": ["compare_openly"]}"#)).unwrap();
    assert_eq!(servers.run(|store| store.compare_openly(&salary, &guess)), Ok(vec![-1]));
}

#[test]
fn a_store_with_the_default_rules_refuses_before_it_sends_anything() {
    let servers = Servers::on(&roster(DEFAULT), &roster(LOOSE));
    let x = numbers(0, 9, &[1]);
    refused(servers.store.compare_openly(&x, &x), &["rule jobs on the roster of store"]);
    refused(basket_upload(&owner("ann", &roster(DEFAULT)), 9), &["min_rows", "is 10", "has 9"]);
    let small = basket_upload(&owner("ann", &roster(LOOSE)), 9).unwrap();
    refused(BasketCollection::new(key(), &BASKETS).add(&roster(DEFAULT), &small), &["min_rows"]);
}

#[test]
fn the_store_cannot_mine_an_upload_of_one_basket() {
    let mut servers = Servers::with_lead(DEFAULT);
    let error = refused(servers.mine(&baskets(&BOTH, 1, LOOSE), 3), &["min_rows", "is 10", "has 1"]);
    assert_eq!(error.party(), Some("ann"));
}

#[test]
fn the_store_cannot_mine_at_a_support_of_one() {
    let collection = baskets(&BOTH, 10, LOOSE);
    refused(Servers::with_lead(DEFAULT).mine(&collection, 1), &["min_count", "is 3", "a count of 1"]);

    // Two baskets have a bun and twenty have ale. Floor and excess add up to the bar that was asked for.
    let mut servers = Servers::on(&roster(r#"{"min_count": 2}"#), &roster(r#"{"min_count": 2}"#));
    for (support, frequent) in [(2, 3), (3, 1), (20, 1), (21, 0)] {
        assert_eq!(servers.mine(&collection, support).unwrap().itemsets().len(), frequent, "at {support}");
    }
}

#[test]
fn the_store_cannot_mine_one_owner() {
    let mut servers = Servers::on(&roster(r#"{"min_owners": 1}"#), &roster(DEFAULT));
    refused(servers.mine(&baskets(&["ann"], 10, LOOSE), 3), &["min_owners", "is 2", "data of 1"]);
}

#[test]
fn a_model_of_one_owners_rows_goes_to_nobody_else() {
    let mut collection = LogisticCollection::new(key(), &TABLE);
    collection.add(&roster(LOOSE), &logistic_upload(&owner("ann", &roster(LOOSE)))).unwrap();
    let mut servers = Servers::with_lead(DEFAULT);
    let mut train = |recipients: &[&str]| {
        servers.run(|store| store.train_logistic(&collection, "run", recipients, &LogisticOptions::default()))
    };
    refused(train(&["bob"]), &["min_owners"]);
    refused(train(&["ann", "bob"]), &["min_owners"]);
    let model = train(&["ann"]).unwrap();
    let anns = owner("ann", &roster(DEFAULT)).logistic_model(&TABLE, "run", model.delivery("ann").unwrap());
    assert_eq!(anns.unwrap().rows(), 10);
}

#[test]
fn a_model_of_one_owners_text_answers_nobody_else() {
    let mut servers = Servers::with_lead(DEFAULT);
    let model = servers.train_text(&corpus(&["ann"], LOOSE)).unwrap();
    refused(servers.ask(&model, "bob"), &["min_owners"]);
    assert_eq!(servers.ask(&model, "ann"), Ok(vec![0, 1]));
}

#[test]
fn an_owners_consent_binds_servers_whose_own_rules_are_looser() {
    let mut servers = Servers::with_lead(LOOSE);
    let error = refused(servers.mine(&baskets(&BOTH, 10, DEFAULT), 1), &["min_count", "signed into the upload"]);
    assert_eq!(error.party(), Some("bob"));
    refused(servers.train_text(&corpus(&BOTH, r#"{"jobs": ["mine_itemsets"]}"#)), &["jobs", "train_text"]);
}

#[test]
fn an_owners_consent_stays_with_the_model() {
    let mut servers = Servers::with_lead(LOOSE);
    let model = servers.train_text(&corpus(&BOTH, r#"{"ask": ["ann"]}"#)).unwrap();
    let model = TextModel::from_bytes(key(), &model.to_bytes().unwrap()).unwrap();
    refused(servers.ask(&model, "cy"), &["rule ask", "behind this result", "does not list cy"]);
    assert_eq!(servers.ask(&model, "ann"), Ok(vec![0, 1]));
}

#[test]
fn only_those_listed_upload_and_receive() {
    let mut servers = Servers::on(&roster(DEFAULT), &roster(r#"{"upload": ["ann", "bob"], "receive": ["cy"]}"#));
    refused(servers.mine(&baskets(&OWNERS, 10, LOOSE), 3), &["rule upload", "does not list cy"]);
    let found = servers.mine(&baskets(&BOTH, 10, LOOSE), 3).unwrap();
    refused(servers.run(|store| store.deliver_supports(&found, "ann", "")), &["rule receive", "does not list ann"]);
    let delivery = servers.run(|store| store.deliver_supports(&found, "cy", "")).unwrap();
    let supports = owner("cy", &roster(DEFAULT)).open_supports(&BASKETS, &delivery, "").unwrap();
    assert_eq!(supports.itemsets(), [Itemset { items: vec![0], support: 20 }]);
}

#[test]
fn the_store_cannot_pad_a_run_with_an_owner_of_its_own_making() {
    // Its roster has another identity under the name of an owner that the lead knows.
    let mut stores = roster(LOOSE);
    stores.revoke_owner("bob").unwrap();
    stores.add_owner("bob", &identity("puppet").public(), OWNER_KEYS[1].public_key()).unwrap();
    let puppet = Owner::new(&identity("puppet"), &OWNER_KEYS[1], &stores).unwrap();
    let mut corpus = corpus(&["ann"], DEFAULT);
    corpus.add(&stores, &text_upload(&puppet)).unwrap();
    refused(Servers::on(&stores, &roster(DEFAULT)).train_text(&corpus), &["upload by bob", "not on the roster"]);
}

#[test]
fn the_store_leaves_out_a_revoked_owner() {
    let mut revoked = roster(DEFAULT);
    revoked.revoke_owner("cy").unwrap();
    let collection = baskets(&OWNERS, 10, DEFAULT);
    assert_eq!(Servers::on(&revoked, &revoked).mine(&collection, 3).unwrap().baskets(), 20);
    refused(Servers::on(&roster(DEFAULT), &revoked).mine(&collection, 3), &["upload by cy", "not on the roster"]);
}

#[test]
fn an_upload_for_another_purpose_is_refused() {
    let mut marketing = roster(LOOSE);
    marketing.set_name("marketing").unwrap();
    let upload = text_upload(&owner("ann", &roster(LOOSE)));
    refused(TextCorpus::new(key(), &TEXT).add(&marketing, &upload), &["roster named \"\"", "\"marketing\""]);

    // The store's host adds it under the roster that it was made for, and then runs under either.
    let corpus = corpus(&BOTH, LOOSE);
    refused(Servers::on(&marketing, &marketing).train_text(&corpus), &["made for the roster named"]);
    refused(Servers::on(&roster(LOOSE), &marketing).train_text(&corpus), &["roster is named"]);
}

#[test]
fn a_header_in_a_later_message_is_checked_like_the_first() {
    // Each of these headers takes 2.5 MB, so the third starts a message.
    let askers: Vec<_> = (0..10_000).map(|number| format!("{number:0250}")).collect();
    let long = |max_runs: u64| serde_json::json!({"ask": askers, "max_runs": max_runs}).to_string();
    let mut all = corpus(&BOTH, &long(9));
    all.merge(&corpus(&["cy"], &long(1))).unwrap();
    let mut servers = Servers::with_lead(DEFAULT);
    servers.train_text(&all).unwrap();
    refused(servers.train_text(&all), &["lead reports", "max_runs that cy signed"]);
}

#[test]
fn a_fingerprint_changes_with_anything_on_the_roster() {
    let changes: [fn(&mut Roster) -> Result<()>; 5] = [
        |_| Ok(()),
        |roster| roster.set_name("trial"),
        |roster| roster.set_rules(&Rules::from_json(r#"{"min_rows": 11}"#)?),
        |roster| roster.revoke_owner("cy"),
        |roster| {
            roster.revoke_owner("cy").and(roster.add_owner("cy", &identity("cy").public(), OWNER_KEYS[0].public_key()))
        },
    ];
    let fingerprints = changes.map(|change| {
        let mut roster = roster(DEFAULT);
        change(&mut roster).unwrap();
        let listing: serde_json::Value = serde_json::from_str(&roster.to_json()).unwrap();
        assert_eq!(listing["fingerprint"], roster.fingerprint());
        assert_eq!(listing["parties"][1]["role"], "lead");
        roster.fingerprint()
    });
    assert_eq!(fingerprints[0], roster(DEFAULT).fingerprint());
    assert_eq!(std::collections::BTreeSet::from(fingerprints).len(), changes.len());
}
