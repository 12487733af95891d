//! Frequent itemsets and rules against counting in the clear, and what the lead and the owners get to see.

use std::collections::BTreeMap;

use rand_core::Rng;
use veilfit::*;

use crate::deployment::Deployment;
use crate::support::*;

fn schema(items: usize) -> BasketSchema {
    BasketSchema::new(&strings((0..items).map(|item| format!("{item:04}")))).unwrap()
}

fn upload(owner: &Owner, schema: &BasketSchema, id: &str, rows: &[Vec<usize>]) -> Vec<u8> {
    let mut baskets = Baskets::new(schema);
    for row in rows {
        baskets.push(&row.iter().map(|&item| &schema.items()[item]).collect::<Vec<_>>()).unwrap();
    }
    owner.basket_upload(id, &baskets).unwrap()
}

/// The first two owners take the parts in turn.
fn collect(deployment: &Deployment, schema: &BasketSchema, parts: &[&[Vec<usize>]]) -> BasketCollection {
    let mut collection = BasketCollection::new(key(), schema);
    for (number, part) in parts.iter().enumerate() {
        let upload = upload(&deployment.owner(number % 2), schema, &number.to_string(), part);
        collection.add(&deployment.roster, &upload).unwrap();
    }
    collection
}

fn deliver(deployment: &mut Deployment, found: &FrequentItemsets) -> Supports {
    let delivery = deployment.run(|store| store.deliver_supports(found, "asker", "run")).unwrap();
    deployment.owner(2).open_supports(found.schema(), &delivery, "run").unwrap()
}

fn mine(deployment: &mut Deployment, collection: &BasketCollection, mining: Mining) -> Result<Supports> {
    let found = deployment.run(|store| store.mine_itemsets(collection, &mining))?;
    let supports = deliver(deployment, &found);
    assert!(supports.itemsets().iter().map(|itemset| &itemset.items).eq(found.itemsets()));
    Ok(supports)
}

fn at_least(count: u64) -> Mining {
    Mining::new(MinSupport::Count(count))
}

/// Counts every subset of every basket.
fn counted(rows: &[Vec<usize>], least: u64) -> Vec<Itemset> {
    let mut counts = BTreeMap::new();
    for (row, subset) in rows.iter().flat_map(|row| (1..1 << row.len()).map(move |subset| (row, subset))) {
        let items: Vec<_> = (0..row.len()).filter(|i| subset >> i & 1 == 1).map(|i| row[i]).collect();
        *counts.entry((items.len(), items)).or_insert(0) += 1;
    }
    let frequent = counts.into_iter().filter(|&(_, support)| support >= least);
    frequent.map(|((_, items), support)| Itemset { items, support }).collect()
}

/// The `common` items are in two baskets of three, and the others in about one of a hundred.
fn random_rows(count: usize, items: usize, common: &[usize], seed: u64) -> Vec<Vec<usize>> {
    let mut rng = seeded(seed);
    let mut holds = |item: &usize| rng.next_u32() % 300 < if common.contains(item) { 200 } else { 3 };
    (0..count).map(|_| (0..items).filter(&mut holds).collect()).collect()
}

fn rows(text: &str) -> Vec<Vec<usize>> {
    text.split(',').map(|row| row.bytes().map(|digit| usize::from(digit - b'0')).collect()).collect()
}

#[test]
fn the_itemsets_and_supports_are_those_of_plain_counting() {
    let mut deployment = Deployment::new(3, &["store", "lead", "node"]);
    let rows = random_rows(333, 130, &[0, 43, 44, 63, 64, 87, 129], 1);
    let collection = collect(&deployment, &schema(130), &[&rows[..1], &rows[1..66], &rows[66..130], &rows[130..]]);
    let expected = counted(&rows, 25);
    assert!(expected.iter().any(|itemset| itemset.items.len() == 6));
    assert_eq!(mine(&mut deployment, &collection, at_least(25)).unwrap().itemsets(), expected);
    for step in [("load", 333, 333), ("level 1", 130, 130), ("level 2", 21, 21), ("level 3", 35, 35)] {
        assert!(deployment.progress.contains(&step), "{step:?}");
    }

    let small = mine(&mut deployment, &collection, Mining { max_size: Some(2), ..at_least(6) }).unwrap();
    assert!(small.itemsets().iter().eq(counted(&rows, 6).iter().filter(|itemset| itemset.items.len() <= 2)));
}

#[test]
fn many_baskets_span_vectors_batches_and_tiles() {
    let (mut deployment, mut rows) = (Deployment::pair(), random_rows(33_000, 5, &[0, 2, 3], 2));
    rows.iter_mut().filter(|row| !row.contains(&4)).for_each(|row| row.push(4));
    let collection = collect(&deployment, &schema(5), &[&rows]);
    assert_eq!(mine(&mut deployment, &collection, at_least(9000)).unwrap().itemsets(), counted(&rows, 9000));
}

#[test]
fn a_long_level_is_judged_in_parts() {
    // Of the 8,385 pairs, frequent ones come first and last, and each end leads to a triple.
    let (mut deployment, singles) = (Deployment::pair(), (0..130).map(|item| vec![item]));
    let rows: Vec<_> = singles.chain([vec![0, 1, 129], vec![127, 128, 129]]).collect();
    let collection = collect(&deployment, &schema(130), &[&rows]);
    assert_eq!(mine(&mut deployment, &collection, at_least(1)).unwrap().itemsets(), counted(&rows, 1));
}

#[test]
fn the_minimum_itself_is_frequent() {
    let mut deployment = Deployment::pair();
    let cases = [("0", 1, 1), ("", 1, 1), ("012,012", 3, 2), ("012,012", 3, 3), ("01,0,", 2, 2), ("01", 2, u64::MAX)];
    for (text, items, least) in cases {
        let collection = collect(&deployment, &schema(items), &[&rows(text)]);
        assert_eq!(
            mine(&mut deployment, &collection, at_least(least)).unwrap().itemsets(),
            counted(&rows(text), least)
        );
    }
    for (part, baskets, count) in [(0.07, 100, 7), (0.29, 100, 29), (0.071, 100, 8), (1.0, 3, 3), (1e-300, 5, 1)] {
        assert_eq!(MinSupport::Fraction(part).count(baskets), Ok(count));
    }
}

#[test]
fn rules_have_their_confidence_and_lift() {
    let (mut deployment, rows) = (Deployment::pair(), random_rows(60, 5, &[0, 1, 2, 3, 4], 3));
    let collection = collect(&deployment, &schema(5), &[&rows]);
    let supports = mine(&mut deployment, &collection, Mining::new(MinSupport::Fraction(0.15))).unwrap();
    let (sets, mut expected) = (counted(&rows, 9), Vec::new());
    let holding =
        |items: &[usize]| rows.iter().filter(|row| items.iter().all(|item| row.contains(item))).count() as f64;
    for (a, b) in (0..sets.len()).flat_map(|a| (0..sets.len()).map(move |b| (a, b))) {
        let (given, implied) = (&sets[a].items[..], &sets[b].items[..]);
        let both = holding(&[given, implied].concat());
        if both >= 9.0 && both / holding(given) >= 0.5 && !given.iter().any(|item| implied.contains(item)) {
            expected.push((
                a,
                b,
                both as u64,
                both / holding(given),
                both / holding(given) / (holding(implied) / 60.0),
            ));
        }
    }
    let mut rules = supports.rules(0.5).unwrap();
    assert!(rules.is_sorted_by(|a, b| a.confidence >= b.confidence));
    assert!(rules.len() == expected.len() && rules.iter().any(|rule| sets[rule.consequent].items.len() > 1));
    rules.sort_by_key(|rule| (rule.antecedent, rule.consequent));
    for (rule, (a, b, support, confidence, lift)) in rules.iter().zip(expected) {
        assert_eq!((rule.antecedent, rule.consequent, rule.support, rule.confidence), (a, b, support, confidence));
        assert!((rule.lift - lift).abs() < 1e-12);
    }
    refused(supports.rules(f64::NAN), ErrorKind::InvalidArgument, "from 0 to 1");
}

#[test]
fn message_sizes_depend_only_on_the_number_of_candidates() {
    let observe = |text: &str, least: u64| {
        let (mut deployment, mut sizes) = (Deployment::pair(), Vec::new());
        let collection = collect(&deployment, &schema(7), &[&rows(text)]);
        let mut note = |from: &str, _: &str, bytes: &mut Vec<u8>| {
            sizes.push((from.to_owned(), bytes.len()));
            Fate::Deliver
        };
        let found = deployment.run_meddling(|store| store.mine_itemsets(&collection, &at_least(least)), &mut note);
        let found = found.unwrap();
        let delivery = deployment.run_meddling(|store| store.deliver_supports(&found, "asker", "run"), &mut note);
        sizes.push(("the delivery".to_owned(), delivery.unwrap().len()));
        (found.candidates().to_vec(), found.itemsets().len(), sizes)
    };
    // Other items, another minimum, and other numbers of frequent pairs and triples.
    let (first, second) = (observe("012,012,3,3,4,", 2), observe("35,56,36,26,,", 1));
    assert_eq!((&first.0[..], first.1, &second.0[..], second.1), (&[7, 6, 1][..], 8, &[7, 6, 1][..], 8));
    let third = observe("146,146,146,56,56,56", 3);
    assert_eq!((&third.0, third.1), (&first.0, 9));
    assert_eq!((&first.2, &first.2), (&second.2, &third.2));
    // One frequent item looks like none. One candidate more shows.
    assert_eq!(observe("3,3,,,,", 2).2, observe("3,4,,,,", 2).2);
    assert_ne!(observe("012,123,,,,", 1).2, first.2);
}

#[test]
fn a_run_stops_before_a_level_with_too_many_candidates() {
    let mut deployment = Deployment::pair();
    let collection = collect(&deployment, &schema(6), &[&rows("012345")]);
    let mut limited = |max_candidates| mine(&mut deployment, &collection, Mining { max_candidates, ..at_least(1) });
    assert_eq!(limited(63).unwrap().itemsets().len(), 63);
    refused(limited(62), ErrorKind::Range, "6 items would pass the limit of 62");
    refused(limited(5), ErrorKind::Range, "items alone");
    refused(limited(MAX_CANDIDATES + 1), ErrorKind::InvalidArgument, "at most");

    deployment.progress.clear();
    let mining = Mining { max_candidates: 40, ..at_least(1) };
    refused(mine(&mut deployment, &collection, mining), ErrorKind::Range, "set the largest size to 2");
    assert!(deployment.progress.iter().all(|&(step, ..)| step != "level 3"));
    let (task, mut told) = (deployment.store.mine_itemsets(&collection, &mining).unwrap(), Vec::new());
    let stopped = deployment.network.run("store", task, |observed| {
        if let Observed::Fault { error, .. } = observed {
            told.push(error.to_string());
        }
    });
    assert!(stopped.is_err() && told.len() == 1 && told[0].ends_with("the store has stopped the run"), "{told:?}");
    assert_eq!(
        mine(&mut deployment, &collection, Mining { max_size: Some(2), ..mining }).unwrap().itemsets().len(),
        21
    );
    for mining in [at_least(0), Mining::new(MinSupport::Fraction(1.5)), Mining { max_size: Some(0), ..mining }] {
        refused(mine(&mut deployment, &collection, mining), ErrorKind::InvalidArgument, " is ");
    }
}

#[test]
fn an_owner_reads_its_own_upload_and_no_other() {
    let (deployment, schema, rows) = (Deployment::pair(), schema(70), random_rows(40, 70, &[0, 34, 35, 69], 4));
    let collection = collect(&deployment, &schema, &[&rows, &vec![Vec::new(); 40]]);
    let fetched: Vec<_> = collection.uploads().map(|id| collection.fetch(id).unwrap()).collect();
    assert_eq!(fetched[0].len() + 1, fetched[1].len(), "only the owners' names differ in length");
    let baskets = deployment.owner(0).open_baskets(&schema, fetched[0]).unwrap();
    assert!((0..).map_while(|basket| baskets.get(basket)).eq(rows));
    refused(deployment.owner(1).open_baskets(&schema, fetched[0]), ErrorKind::Refused, "only its owner");

    // Under the first owner's very name and identity, another key opens nothing and uploads nothing.
    let (identity, other_key, mut roster) = (&deployment.owners[0].0, &deployment.owners[1].1, Roster::new(key()));
    roster.add_owner("first", &identity.public(), other_key.public_key()).unwrap();
    roster.set_rules(deployment.roster.rules()).unwrap();
    let rekeyed = Owner::new(identity, other_key, &roster).unwrap();
    refused(rekeyed.open_baskets(&schema, fetched[0]), ErrorKind::KeyMismatch, "not under its owner's key");
    let upload = rekeyed.basket_upload("new", &baskets).unwrap();
    refused(collection.clone().add(&deployment.roster, &upload), ErrorKind::KeyMismatch, "its owner's key");
}

#[test]
fn uploads_come_and_go_between_runs_and_restarts() {
    let (mut deployment, schema) = (Deployment::pair(), schema(3));
    let mut collection = collect(&deployment, &schema, &[&rows("01,01"), &rows("2,2,12")]);
    let before = deployment.run(|store| store.mine_itemsets(&collection, &at_least(2))).unwrap().to_bytes().unwrap();
    let second = UploadId { owner: "second".into(), id: "1".into() };
    let withdrawn = collection.fetch(&second).unwrap().to_vec();
    collection.withdraw(&second).unwrap();

    let mut deployment = deployment.restarted();
    let mut collection = BasketCollection::from_bytes(key(), &collection.to_bytes()).unwrap();
    refused(collection.withdraw(&second), ErrorKind::Refused, "no upload");
    refused(collection.fetch(&second), ErrorKind::Refused, "no upload");
    refused(collection.add(&deployment.roster, &withdrawn), ErrorKind::Refused, "used before");
    collection.add(&deployment.roster, &upload(&deployment.owner(1), &schema, "2", &rows("02"))).unwrap();
    let after = mine(&mut deployment, &collection, at_least(2)).unwrap();
    assert_eq!((after.baskets(), after.itemsets()), (3, &counted(&rows("01,01,02"), 2)[..]));
    let before = deliver(&mut deployment, &FrequentItemsets::from_bytes(key(), &before).unwrap());
    assert_eq!((before.baskets(), before.itemsets()), (5, &counted(&rows("01,01,2,2,12"), 2)[..]));
}

#[test]
fn a_refused_upload_changes_nothing() {
    let (mut deployment, schema) = (Deployment::pair(), schema(3));
    let (owner, roster) = (deployment.owner(0), deployment.roster.clone());
    let mut collection = collect(&deployment, &schema, &[&rows("01")]);
    let (before, mut revoked, fresh) =
        (collection.to_bytes(), roster.clone(), upload(&owner, &schema, "1", &rows("2")));
    revoked.revoke_owner("first").unwrap();
    let renamed = BasketSchema::new(&["a", "b", "c"]).unwrap();
    for (roster, upload, kind, cause) in [
        (&roster, &upload(&owner, &schema, "0", &rows("2")), ErrorKind::Refused, "used before"),
        (&revoked, &fresh, ErrorKind::Refused, "not on the roster"),
        (&Roster::new(key()), &fresh, ErrorKind::Refused, "not on the roster"),
        (&roster, &altered(&fresh, |bytes| bytes[400] ^= 1), ErrorKind::Refused, "signature"),
        (&roster, &altered(&fresh, |bytes| bytes[900] ^= 1), ErrorKind::Refused, "nothing proves"),
        (
            &roster,
            &altered(&fresh, |bytes| bytes[bytes.len() - 9] ^= 1),
            ErrorKind::Refused,
            "not those that its owner",
        ),
        (&roster, &upload(&owner, &renamed, "1", &rows("2")), ErrorKind::InvalidArgument, "another schema"),
    ] {
        assert_eq!(refused(collection.add(roster, upload), kind, cause).party(), Some("first"));
    }
    assert_eq!(collection.to_bytes(), before);

    refused(owner.basket_upload("1", &Baskets::new(&schema)), ErrorKind::Range, "not 0");
    assert_eq!(
        refused(Baskets::new(&renamed).push(&["a", "d"]), ErrorKind::InvalidArgument, "schema").index(),
        Some(1)
    );
    refused(BasketSchema::new(&["a", "a"]), ErrorKind::InvalidArgument, "twice");
    let empty = BasketCollection::new(key(), &schema);
    refused(mine(&mut deployment, &empty, at_least(1)), ErrorKind::InvalidArgument, "no uploads");
}

#[test]
fn supports_go_to_one_recipient_for_one_run_and_schema() {
    let (mut deployment, schema) = (Deployment::pair(), schema(2));
    let collection = collect(&deployment, &schema, &[&rows("01")]);
    let found = deployment.run(|store| store.mine_itemsets(&collection, &at_least(1))).unwrap();
    refused(deployment.store.deliver_supports(&found, "lead", "run"), ErrorKind::Refused, "not an owner");
    let delivery = deployment.run(|store| store.deliver_supports(&found, "asker", "run")).unwrap();
    let open = |owner, schema, subject| deployment.owner(owner).open_supports(schema, &delivery, subject);
    refused(open(0, &schema, "run"), ErrorKind::KeyMismatch, "not under this owner's key");
    refused(open(2, &schema, "another"), ErrorKind::Refused, "another request");
    refused(open(2, &BasketSchema::new(&["a", "b"]).unwrap(), "run"), ErrorKind::Refused, "another request");
}

#[test]
fn another_lead_takes_over_a_run() {
    let (mut deployment, rows) = (Deployment::new(2, &["store", "lead 1", "lead 2"]), rows("012,012,01,3"));
    let (collection, mut sent) = (collect(&deployment, &schema(4), &[&rows]), 0);
    let crash = |from: &str, _: &str, _: &mut Vec<u8>| {
        sent += usize::from(from == "lead 1");
        if from == "lead 1" && sent == 30 { Fate::Crash } else { Fate::Deliver }
    };
    let found = deployment.run_meddling(|store| store.mine_itemsets(&collection, &at_least(2)), crash).unwrap();
    assert_eq!(deployment.named(), ["lead 1"]);
    assert_eq!(deliver(&mut deployment, &found).itemsets(), counted(&rows, 2));
}
