//! `veilfit inspect`, on every kind of saved file.

use std::fs;
use std::path::Path;

use veilfit::{Identity, OwnerSecretKey, Plaintexts, PublicKey, Range, SecretKey};

use crate::support::Folder;

/// With the fixtures of format 1 in `v1`.
fn folder() -> Folder {
    let folder = Folder::new();
    std::os::unix::fs::symlink(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1"), folder.path("v1"))
        .unwrap();
    folder
}

#[test]
fn every_fixture_shows_its_kind_format_and_key() {
    let folder = folder();
    for name in folder.names("v1") {
        let lines = folder.run(&format!("inspect v1/{name}")).lines;
        assert!(lines[0].starts_with("kind: "), "{name}: {lines:?}");
        if name.ends_with(".json") {
            assert_eq!(lines[1], "format: JSON");
            continue;
        }
        assert_eq!(lines[1], "format: 1", "{name}");
        let id: String = folder.read(&format!("v1/{name}"))[6..12].iter().map(|byte| format!("{byte:02x}")).collect();
        let shown = lines.iter().find_map(|line| line.strip_prefix("key id: "));
        assert_eq!(shown.unwrap_or("000000000000"), id, "{name}");
    }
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
        let mut lines = folder.run(&format!("inspect v1/{name} --key v1/dealer.public-key")).lines;
        lines.retain(|line| !line.starts_with("format: ") && !line.starts_with("key id: "));
        assert_eq!(lines.join("; "), format!("kind: {expected}"));
    }
    assert!(folder.run("inspect v1/store.text-model").notes.contains("--key"));

    let fingerprint = |name: &str| folder.run(&format!("inspect v1/{name}")).lines[2].replace(':', "");
    assert_eq!(fingerprint("ann.identity"), fingerprint("ann.public-identity"));
    assert!(
        folder.run("inspect v1/all.roster").lines.contains(&format!("lead: lead, {}", fingerprint("lead.identity")))
    );
    let federation = folder.run("inspect v1/all.federation").lines;
    assert!(federation.contains(&format!("organisation: bob, {}", fingerprint("bob.identity"))));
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
