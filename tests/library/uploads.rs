//! What the store takes into a corpus, and takes out again.

use veilfit::*;

use crate::deployment::Deployment;
use crate::support::*;
use crate::text::{classify, documents, upload};

fn schema(max_uploads: u64) -> TextSchema {
    TextSchema::new(&["ham", "spam"], &TextFeatures::hashed(32).unwrap(), max_uploads, 3).unwrap()
}

#[test]
fn a_withdrawn_upload_counts_no_more() {
    let (schema, mut deployment) = (schema(2), Deployment::pair());
    let honest = upload(&deployment.owner(0), &schema, "1", &[("ham", "lunch"), ("spam", "prize")]);
    let poison = upload(&deployment.owner(1), &schema, "1", &[("spam", "lunch lunch lunch")]);
    assert_eq!(honest.len() + 1, poison.len(), "only the owners' names differ in length");
    let mut corpus = TextCorpus::new(key(), &schema);
    for upload in [&honest, &poison] {
        corpus.add(&deployment.roster, upload).unwrap();
    }
    let mut label_of_lunch = |corpus: &TextCorpus| {
        let model = deployment.run(|store| store.train_text(corpus))?;
        Ok(classify(&mut deployment, &model, &documents(schema.features(), &["lunch"])).remove(0))
    };
    assert_eq!(label_of_lunch(&corpus).unwrap(), "spam");

    let mut corpus = TextCorpus::from_bytes(key(), &corpus.to_bytes().unwrap()).unwrap();
    assert_eq!(corpus.withdraw(&poison).unwrap(), UploadId { owner: "second".into(), id: "1".into() });
    let mut corpus = TextCorpus::from_bytes(key(), &corpus.to_bytes().unwrap()).unwrap();
    assert!(corpus.uploads().map(|upload| &upload.owner).eq(["first"]));
    assert_eq!(label_of_lunch(&corpus).unwrap(), "ham");

    refused(corpus.withdraw(&poison), ErrorKind::Refused, "not in the corpus");
    corpus.withdraw(&honest).unwrap();
    refused(label_of_lunch(&corpus), ErrorKind::InvalidArgument, "no uploads");
    refused(corpus.add(&deployment.roster, &poison), ErrorKind::Refused, "used before");
}

#[test]
fn a_refused_upload_names_its_owner_and_changes_nothing() {
    let (schema, deployment) = (schema(2), Deployment::pair());
    let (owner, roster, rows) = (deployment.owner(0), &deployment.roster, [("ham", "lunch")]);
    let [first, again, second, third] = ["1", "1", "2", "3"].map(|id| upload(&owner, &schema, id, &rows));
    let mut corpus = TextCorpus::new(key(), &schema);
    corpus.add(roster, &first).unwrap();
    let (before, mut revoked) = (corpus.to_bytes().unwrap(), roster.clone());
    revoked.revoke_owner("first").unwrap();

    for (roster, upload, kind, cause) in [
        (roster, &first, ErrorKind::Refused, "used before"),
        (roster, &again, ErrorKind::Refused, "used before"),
        (&revoked, &second, ErrorKind::Refused, "not on the roster"),
        (&Deployment::pair().roster, &second, ErrorKind::Refused, "its signer is not on the roster"),
        (roster, &altered(&second, |bytes| bytes[400] ^= 1), ErrorKind::Refused, "signature"),
        (roster, &altered(&second, |bytes| bytes[900] ^= 1), ErrorKind::Refused, "nothing proves"),
        (
            roster,
            &altered(&second, |bytes| bytes[bytes.len() - 9] ^= 1),
            ErrorKind::Refused,
            "not those that its owner",
        ),
        (roster, &upload(&owner, &self::schema(3), "2", &rows), ErrorKind::InvalidArgument, "another schema"),
    ] {
        assert_eq!(refused(corpus.add(roster, upload), kind, cause).party(), Some("first"));
    }
    refused(corpus.withdraw(&again), ErrorKind::Refused, "not in the corpus");
    assert_eq!(corpus.to_bytes().unwrap(), before);

    corpus.add(roster, &second).unwrap();
    refused(corpus.add(roster, &third), ErrorKind::Range, "2 uploads");
}

#[test]
fn an_owner_cannot_break_the_schema() {
    let (schema, owner) = (schema(2), Deployment::pair().owner(0));
    let attempt =
        |texts: &[&str], labels: &[&str]| owner.text_upload(&schema, "1", &documents(schema.features(), texts), labels);
    refused(attempt(&["a a", "a a"], &["ham", "ham"]), ErrorKind::Range, "above the schema's 3");
    refused(attempt(&[""; 4], &["ham"; 4]), ErrorKind::Range, "above the schema's 3");
    assert_eq!(refused(attempt(&["a", "b"], &["ham", "eggs"]), ErrorKind::InvalidArgument, "classes").index(), Some(1));
    refused(attempt(&["a"], &[]), ErrorKind::InvalidArgument, "0 labels");
    refused(
        owner.text_upload(&schema, "1", &documents(&TextFeatures::hashed(33).unwrap(), &["a"]), &["ham"]),
        ErrorKind::InvalidArgument,
        "other features",
    );
    refused(TextSchema::new(&["a", "a"], schema.features(), 1, 1), ErrorKind::InvalidArgument, "twice");
    refused(TextSchema::new(&["a"], schema.features(), 1 << 30, 1 << 30), ErrorKind::InvalidArgument, "2⁴⁸");
}

#[test]
fn corpora_merge_under_the_checks_of_a_single_one() {
    let (schema, deployment) = (schema(3), Deployment::pair());
    let uploads = ["1", "2", "3", "4"].map(|id| upload(&deployment.owner(0), &schema, id, &[("ham", id)]));
    let corpus = |uploads: &[Vec<u8>]| {
        let mut corpus = TextCorpus::new(key(), &schema);
        uploads.iter().for_each(|upload| _ = corpus.add(&deployment.roster, upload).unwrap());
        corpus
    };
    let mut merged = corpus(&[]);
    for part in [&uploads[1..3], &[], &uploads[..1]] {
        merged.merge(&corpus(part)).unwrap();
    }
    assert_eq!(refused(merged.merge(&corpus(&uploads[2..3])), ErrorKind::Refused, "\"3\"").party(), Some("first"));
    refused(merged.merge(&corpus(&uploads[3..])), ErrorKind::Range, "4 uploads");
    refused(merged.merge(&TextCorpus::new(key(), &self::schema(2))), ErrorKind::InvalidArgument, "another schema");
    refused(
        merged.merge(&TextCorpus::new(fixture(3072).public_key(), &schema)),
        ErrorKind::KeyMismatch,
        "other corpus",
    );
    assert!(merged.uploads().eq(corpus(&uploads[..3]).uploads()));

    // A withdrawn id stays used.
    uploads[..2].iter().for_each(|upload| _ = merged.withdraw(upload).unwrap());
    let mut rest = corpus(&[]);
    rest.merge(&merged).unwrap();
    refused(rest.add(&deployment.roster, &uploads[0]), ErrorKind::Refused, "used before");
    let saved = rest.to_bytes().unwrap();
    assert_eq!(TextCorpus::from_bytes(key(), &saved).unwrap().uploads().count(), 1);
}
