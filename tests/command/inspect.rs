//! `veilfit inspect`, on every kind of saved file.

use std::fs;
use std::path::Path;

use veilfit::{Identity, OwnerSecretKey, Plaintexts, PublicKey, Range, Roster, SecretKey};

use crate::support::Folder;

/// With the fixtures of each format in `v1` and `v2`.
fn folder() -> Folder {
    let folder = Folder::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for format in ["v1", "v2"] {
        std::os::unix::fs::symlink(fixtures.join(format), folder.path(format)).unwrap();
    }
    folder
}

#[test]
fn every_fixture_shows_its_kind_format_and_key() {
    let folder = folder();
    for format in [1, 2] {
        for name in folder.names(&format!("v{format}")) {
            let name = format!("v{format}/{name}");
            let lines = folder.run(&format!("inspect {name}")).lines;
            assert!(lines[0].starts_with("kind: "), "{name}: {lines:?}");
            if name.ends_with(".json") {
                assert_eq!(lines[1], "format: JSON");
                continue;
            }
            assert_eq!(lines[1], format!("format: {format}"), "{name}");
            let id: String = folder.read(&name)[6..12].iter().map(|byte| format!("{byte:02x}")).collect();
            let shown = lines.iter().find_map(|line| line.strip_prefix("key id: "));
            assert_eq!(shown.unwrap_or("000000000000"), id, "{name}");
        }
    }
}

/// What `inspect` shows of a fixture, but for its format and key.
fn facts(folder: &Folder, name: &str) -> String {
    let mut lines = folder.run(&format!("inspect {name} --key v1/dealer.public-key")).lines;
    lines.retain(|line| !line.starts_with("format: ") && !line.starts_with("key id: "));
    lines.join("; ")
}

#[test]
fn the_public_facts_are_those_that_were_saved() {
    let folder = folder();
    let columns = r#"label: no; label: yes; column: x, -9.9 to 9.9; column: colour, one of ["red", "green"]"#;
    let items = "items: 4; item: ale; item: bun; item: cod; item: dal";
    let text = "class: sport; class: weather; buckets: 16; max_uploads: 3; max_count: 9";
    for (name, expected) in [
        ("node.share", "a key share; bits: 2048; share: 3; shares: 4; threshold: 3"),
        ("spare.partial", "a partial decryption; share: 4; shares: 4; threshold: 3"),
        ("packed.ciphertexts", "a vector of ciphertexts; values: 2; range: -300.00 to 1000.00"),
        ("ann.text-upload", "a text upload; author, unverified: ann"),
        ("numbers.delivery", "a delivered result; author, unverified: store"),
        ("hashed.text-schema", &format!("a text schema; {text}")),
        ("store.text-model", &format!("a text model; {text}")),
        ("store.text-corpus", &format!("a text corpus; {text}; upload: first by ann")),
        ("store.basket-collection", &format!("a collection of baskets; baskets: 4; {items}; upload: first by ann")),
        ("store.itemsets", &format!("a list of frequent itemsets; baskets: 4; {items}")),
        (
            "store.logistic-collection",
            &format!("a collection for logistic regression; rows: 4; {columns}; upload: first by ann"),
        ),
        ("store.logistic-model", &format!("an encrypted logistic model; {columns}")),
        ("ann.knn-model", "a kNN model"),
        ("table-schema.json", &format!("a table schema; {columns}")),
        ("bayes-model.json", &format!("a naive Bayes model; {columns}")),
        ("logistic-model.json", &format!("a logistic model; rows: 4; {columns}")),
        ("phe-secret-key.json", "a python-paillier private key; bits: 2048"),
        ("phe-numbers.json", "python-paillier's encrypted numbers; values: 2"),
    ] {
        assert_eq!(facts(&folder, &format!("v1/{name}")), format!("kind: {expected}"));
        if name.starts_with("store.") {
            assert_eq!(facts(&folder, &format!("v2/{name}")), format!("kind: {expected}"));
        }
    }
    assert!(folder.run("inspect v1/store.text-model").notes.contains("--key"));

    // An identity has one fingerprint with its key for envelopes, and another without.
    let fingerprints = |name: &str| {
        let lines = folder.run(&format!("inspect {name}")).lines;
        [2, 3].map(|line| lines[line].split_once(": ").unwrap().1.to_owned())
    };
    let [whole, older] = fingerprints("v1/ann.identity");
    assert_ne!(whole, older);
    assert_eq!(fingerprints("v2/ann.public-identity"), [&*whole, &older]);
    assert_eq!(fingerprints("v1/ann.public-identity"), [&*older; 2]);
    for (name, line) in [
        ("v2/all.roster", format!("owner: ann, identity {whole}")),
        ("v1/all.roster", format!("owner: ann, identity {older}")),
        ("v1/all.federation", format!("organisation: ann, identity {older}")),
    ] {
        assert!(folder.run(&format!("inspect {name}")).lines.contains(&line), "{name}");
    }
}

#[test]
fn a_signed_statement_and_a_journal_show_what_they_say() {
    let folder = folder();
    let roster = Roster::from_bytes(&folder.read("v2/all.roster")).unwrap();
    let rules = roster.rules().to_json();
    let by_ann = "author, unverified: ann; roster: trial";
    for (name, expected) in [
        ("ann.text-upload", format!("a text upload; {by_ann}; id: first; rules: {rules}")),
        ("ann.basket-upload", format!("an upload of baskets; {by_ann}; id: first; rows: 4; rules: {rules}")),
        ("ann.logistic-query", format!("a logistic query; {by_ann}; rows: 2")),
        ("ann.withdrawal", format!("a withdrawal; {by_ann}; id: withdrawn")),
    ] {
        assert_eq!(facts(&folder, &format!("v2/{name}")), format!("kind: {expected}"));
    }
    let start = format!("kind: a roster; name: trial; fingerprint: {}; rules: {rules}; store: ", roster.fingerprint());
    assert!(facts(&folder, "v2/all.roster").starts_with(&start));
    assert!(facts(&folder, "v2/lead.journal").contains(r#""queries":{"ann":2}"#));
}

#[test]
fn what_is_shown_does_not_depend_on_a_secret() {
    let folder = folder();
    let shown = |bytes: &[u8]| {
        folder.write("file", bytes);
        let printed = folder.run("inspect file");
        assert_eq!(printed.notes, "");
        printed.lines
    };
    let secret = SecretKey::from_bytes(&folder.read("keys/secret.key")).unwrap();
    let key = secret.public_key();
    let owner = OwnerSecretKey::generate(key).unwrap();
    let identity = Identity::generate().unwrap();
    for (secret, public) in [
        (secret.to_bytes(), key.to_bytes()),
        (secret.to_phe(), key.to_phe()),
        (owner.to_bytes(), owner.public_key().to_bytes()),
        (identity.to_bytes(), identity.public().to_bytes()),
    ] {
        assert_eq!(shown(&secret)[2..], shown(&public)[2..]);
    }

    folder.split("again", 2, 3);
    assert_eq!(shown(&folder.read("keys/share-2.key")), shown(&folder.read("again/share-2.key")));
    let plain = |value| Plaintexts::from_i64(&Range::integers(0, 99).unwrap(), &[value]).unwrap().to_bytes();
    assert_eq!(shown(&plain(17)), shown(&plain(64)));
    for (name, figure) in [("logistic-model.json", "0.1217"), ("bayes-model.json", "0.5625")] {
        let json = fs::read_to_string(folder.path(&format!("v1/{name}"))).unwrap();
        assert!(json.contains(figure));
        assert_eq!(shown(json.as_bytes()), shown(json.replace(figure, "0.75").as_bytes()));
    }
}

#[test]
fn other_files_are_refused_and_not_quoted() {
    let folder = folder();
    folder.write("cut", &folder.read("keys/share-1.key")[..900]);
    folder.refused("inspect cut", "cut: expected a key share, but the data is truncated or damaged");
    folder.write("empty", "");
    folder.refused("inspect empty", "this is not veilfit data");
    folder.write("odd.json", r#"{"labels": "hunter2", "hunter2": 1}"#);
    let said = String::from_utf8(folder.command("inspect odd.json").output().unwrap().stderr).unwrap();
    assert!(said.contains("not veilfit data") && !said.contains("hunter2"), "{said}");
    let other = PublicKey::from_bytes(&folder.read("v1/imported.public-key")).unwrap().id();
    folder.refused("inspect v1/single.ciphertexts --key v1/imported.public-key", &format!("not to key {other}"));
}
