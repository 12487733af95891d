//! Makes the fixtures that are missing: `cargo test --test promises making -- --ignored`.

use std::fs::File;
use std::io::Write;

use veilfit::*;

use crate::parties::*;

/// A fixture stands for files that users hold, so it is never replaced.
fn add<Bytes: AsRef<[u8]>>(name: &str, make: impl FnOnce() -> Result<Bytes>) {
    if !path(name).exists() {
        let bytes = make().expect(name);
        File::create_new(path(name)).unwrap().write_all(bytes.as_ref()).unwrap();
    }
}

fn parties() {
    add("dealer.secret-key", || Ok(SecretKey::generate(2048)?.to_bytes()));
    add("dealer.public-key", || Ok(key().to_bytes()));
    add("imported.public-key", || Ok(PublicKey::from_phe(&key().to_phe())?.to_bytes()));
    for ((name, _), share) in SERVERS.into_iter().zip(SECRET.split(3, 4).unwrap()) {
        add(&format!("{name}.identity"), || Ok(Identity::generate()?.to_bytes()));
        add(&format!("{name}.share"), || Ok(share.to_bytes()));
    }
    for name in OWNERS {
        add(&format!("{name}.identity"), || Ok(Identity::generate()?.to_bytes()));
        add(&format!("{name}.owner-secret-key"), || Ok(OwnerSecretKey::generate(key())?.to_bytes()));
        add(&format!("{name}.secret-key"), || Ok(SecretKey::generate_unsplittable(2048)?.to_bytes()));
    }
    add("ann.public-identity", || Ok(identity("ann").public().to_bytes()));
    add("ann.owner-public-key", || Ok(OWNER_KEYS[0].public_key().to_bytes()));
    add("all.roster", || Ok(roster()?.to_bytes()));
    add("all.federation", || Ok(federation()?.to_bytes()));
}

fn numbers() {
    let values = Plaintexts::parse(&Range::parse("-300", "1e3", 2).unwrap(), &["-2.5", "1000"]).unwrap();
    let single = || Ciphertexts::from_bytes(key(), file("single.ciphertexts"));
    add("two.plaintexts", || Ok(values.to_bytes()));
    add("single.ciphertexts", || key().encrypt(&values)?.to_bytes());
    add("packed.ciphertexts", || key().encrypt_packed(&values, &Range::parse("-1e6", "1e6", 2)?)?.to_bytes());
    add("owned.ciphertexts", || OWNER_KEYS[0].public_key().encrypt(&values)?.to_bytes());
    add("spare.partial", || Ok(HOLDERS[3].1.partial(&single()?)?.to_bytes()));
    add("numbers.delivery", || run(|store| store.deliver(&single()?, "ann", SUBJECT)));
    add("phe-public-key.json", || Ok(key().to_phe()));
    add("phe-secret-key.json", || Ok(SECRET.to_phe()));
    add("phe-numbers.json", || key().encrypt(&small(&[-2, 7]))?.to_phe());
}

fn text(inputs: &Inputs) {
    add("hashed.text-schema", || Ok(TEXT.to_bytes()));
    add("counted.text-schema", || Ok(text_schema(&TextFeatures::counted(5)?).to_bytes()));
    add("vocabulary.text-schema", || Ok(text_schema(&TextFeatures::vocabulary(&["rain", "goal", "雨"])?).to_bytes()));
    add("ann.text-upload", || inputs.text_upload("first"));
    add("ann.text-query", || inputs.text_query());
    add("store.text-corpus", || {
        let (mut corpus, withdrawn) = (text_corpus(file("ann.text-upload"))?, INPUTS[1].text_upload("withdrawn")?);
        corpus.add(&ROSTER, &withdrawn)?;
        corpus.withdraw(&withdrawn)?;
        corpus.to_bytes()
    });
    add("store.text-model", || run(|store| store.train_text(&text_corpus(file("ann.text-upload"))?))?.to_bytes());
    let model = TextModel::from_bytes(key(), file("store.text-model")).unwrap();
    add("text-labels.delivery", || run(|store| store.classify_text(&model, file("ann.text-query"))));
}

fn tables(inputs: &Inputs) {
    add("two.table-schema", || Ok(TABLE.to_bytes()));
    add("table-schema.json", || Ok(TABLE.to_json()));
    add("bayes-model.json", || Ok(inputs.train_bayes(&mut |_| ()).remove(0)?.to_json()));
    add("ann.knn-model", || KnnModel::new(&inputs.rows(), 3)?.to_bytes(&identity("ann")));
}

fn logistic(inputs: &Inputs) {
    let collection = || logistic_collection(file("ann.logistic-upload"));
    add("ann.logistic-upload", || ANN.logistic_upload("first", &inputs.rows()));
    add("ann.logistic-query", || ANN.logistic_query(&inputs.asked_rows()));
    add("store.logistic-collection", || Ok(collection()?.to_bytes()));
    add("store.logistic-model", || run(|store| train_logistic(store, &collection()?))?.to_bytes());
    let model = EncryptedLogisticModel::from_bytes(key(), file("store.logistic-model")).unwrap();
    add("logistic-labels.delivery", || run(|store| store.classify_logistic(&model, file("ann.logistic-query"))));
    add("logistic-model.json", || Ok(logistic_model(&model)?.to_json()));
}

fn baskets(inputs: &Inputs) {
    add("four.basket-schema", || Ok(BASKETS.to_bytes()));
    add("ann.basket-upload", || inputs.basket_upload("first"));
    add("store.basket-collection", || {
        let mut collection = basket_collection(file("ann.basket-upload"))?;
        let withdrawn = collection.add(&ROSTER, &INPUTS[1].basket_upload("withdrawn")?)?;
        collection.withdraw(&withdrawn).map(|()| collection.to_bytes())
    });
    add("store.itemsets", || run(|store| mine(store, &basket_collection(file("ann.basket-upload"))?))?.to_bytes());
    let found = FrequentItemsets::from_bytes(key(), file("store.itemsets")).unwrap();
    add("supports.delivery", || run(|store| store.deliver_supports(&found, "ann", SUBJECT)));
}

#[test]
#[ignore = "writes to tests/fixtures/v1"]
fn add_missing_fixtures() {
    parties();
    numbers();
    [text, tables, logistic, baskets].iter().for_each(|make| make(&INPUTS[0]));
}
