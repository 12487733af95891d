//! Makes the fixtures of format 2 that are missing: `cargo test --test promises making -- --ignored`.
//!
//! Those of format 1 are what the first release saved, and cannot be made again.

use std::fs::{File, create_dir_all};
use std::io::Write;

use veilfit::*;

use crate::objects::saved_again;
use crate::parties::*;
use crate::seals::KIND;
use crate::settings::{UPGRADED, with_a_budget};

/// A fixture stands for files that users hold, so it is never replaced.
fn add(name: &str, make: impl FnOnce() -> Result<Vec<u8>>) {
    let path = path("v2").join(name);
    if !path.exists() {
        let bytes = make().expect(name);
        File::create_new(path).unwrap().write_all(&bytes).unwrap();
    }
}

fn parties() {
    add("ann.public-identity", || Ok(identity("ann").public().to_bytes()));
    add("ann.owner-public-key", || Ok(OWNER_KEYS[0].public_key().to_bytes()));
    add("all.roster", || Ok(ROSTER.to_bytes()));
    add("ann.withdrawal", || ANN.withdrawal("withdrawn"));
}

fn text(inputs: &Inputs) {
    let corpus = || text_corpus(file("v2/ann.text-upload"));
    add("ann.text-upload", || inputs.text_upload("first"));
    add("ann.text-query", || inputs.text_query());
    add("store.text-corpus", || {
        let mut corpus = corpus()?;
        corpus.apply_withdrawal(&ROSTER, file("v2/ann.withdrawal"))?;
        corpus.to_bytes()
    });
    add("store.text-model", || run(|store| store.train_text(&corpus()?))?.to_bytes());
}

fn logistic(inputs: &Inputs) {
    let collection = || logistic_collection(file("v2/ann.logistic-upload"));
    add("ann.logistic-upload", || ANN.logistic_upload("first", &inputs.rows()));
    add("ann.logistic-query", || ANN.logistic_query(&inputs.asked_rows()));
    add("store.logistic-collection", || Ok(collection()?.to_bytes()));
    add("store.logistic-model", || run(|store| train_logistic(store, &collection()?))?.to_bytes());
    add("lead.journal", || {
        let journal = Journal::new(key());
        let model = EncryptedLogisticModel::from_bytes(key(), file("v2/store.logistic-model"))?;
        let mut servers = with_a_budget(&journal)?;
        servers.run(&mut |_| (), |store| train_logistic(store, &collection()?))?;
        servers.run(&mut |_| (), |store| store.classify_logistic(&model, file("v2/ann.logistic-query")))?;
        journal.withdraw(&ROSTER, file("v2/ann.withdrawal"))?;
        Ok(journal.to_bytes())
    });
}

fn baskets(inputs: &Inputs) {
    let collection = || basket_collection(file("v2/ann.basket-upload"));
    add("ann.basket-upload", || inputs.basket_upload("first"));
    add("store.basket-collection", || {
        let mut collection = collection()?;
        collection.apply_withdrawal(&ROSTER, file("v2/ann.withdrawal"))?;
        Ok(collection.to_bytes())
    });
    add("store.itemsets", || run(|store| mine(store, &collection()?))?.to_bytes());
}

/// The forms that format 2 has for what came from format 1.
fn upgraded(inputs: &Inputs) {
    for name in [
        "ann.owner-public-key",
        "ann.public-identity",
        "all.roster",
        "store.text-corpus",
        "store.text-model",
        "store.basket-collection",
        "store.itemsets",
        "store.logistic-collection",
        "store.logistic-model",
    ] {
        let old = file(&format!("v1/{name}"));
        let (_, ending) = name.split_once('.').unwrap();
        add(&format!("upgraded.{ending}"), || Ok(saved_again(old[KIND], old)?.unwrap()));
    }
    add("upgraded.text-query", || inputs.text_query_by(&UPGRADED.ann));
}

#[test]
#[ignore = "writes to tests/fixtures/v2"]
fn add_missing_fixtures() {
    create_dir_all(path("v2")).unwrap();
    parties();
    [text, logistic, baskets, upgraded].iter().for_each(|make| make(&INPUTS[0]));
}
