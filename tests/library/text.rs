//! Text naive Bayes, from tokens to labels.

use rand_core::Rng;
use unicode_normalization::UnicodeNormalization;
use veilfit::*;

use crate::deployment::Deployment;
use crate::support::*;

pub fn documents(features: &TextFeatures, texts: &[&str]) -> Documents {
    let mut documents = Documents::new(features);
    texts.iter().for_each(|text| documents.push_text(text).unwrap());
    documents
}

pub fn upload(owner: &Owner, schema: &TextSchema, id: &str, rows: &[(&str, &str)]) -> Vec<u8> {
    let (labels, texts): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
    owner.text_upload(schema, id, &documents(schema.features(), &texts), &labels).unwrap()
}

pub fn classify(deployment: &mut Deployment, model: &TextModel, documents: &Documents) -> Vec<String> {
    let (asker, schema) = (deployment.owner(2), model.schema());
    let query = asker.text_query(schema, documents).unwrap();
    let answer = deployment.run(|store| store.classify_text(model, &query)).unwrap();
    asker.text_label_names(schema, &query, &answer).unwrap()
}

fn trained(deployment: &mut Deployment, schema: &TextSchema, rows: &[(&str, &str)]) -> TextModel {
    let mut corpus = TextCorpus::new(key(), schema);
    corpus.add(&deployment.roster, &upload(&deployment.owner(0), schema, "all", rows)).unwrap();
    deployment.run(|store| store.train_text(&corpus)).unwrap()
}

#[test]
fn tokens_follow_the_rules() {
    assert_eq!(tokenise("Don't STOP_me: ﬁve ２５ café, x²!"), ["don", "t", "stop_me", "five", "25", "café", "x2"]);
    assert_eq!(tokenise("用GPU算得快。好"), ["用", "gpu", "算", "算得", "得", "得快", "快", "好"]);
    assert_eq!(tokenise("ｹｰｷ 한국어 हिन्दी"), ["ケ", "ケー", "ー", "ーキ", "キ", "한국어", "हिन्दी"]);
    assert!(tokenise(" …🙂 ").is_empty());
    assert_eq!(tokenise("ΟΔΟΣ ΣΟΦΟΣ. Σ ʕΣ"), ["οδος", "σοφος", "σ", "ʕς"]);
    // A capital from Unicode 17, whose small letter is older.
    assert_eq!(tokenise("a\u{a7d2}b a\u{a7d3}b"), ["a", "b", "a\u{a7d3}b"]);
}

/// The digest is that of release 0.1.0 built with Rust 1.91. If an update of the compiler, `regex` or
/// `unicode-normalization` changes it, saved models would count other tokens: mend the tokeniser, not the digest.
#[test]
fn every_character_gives_the_tokens_that_it_always_did() {
    let mut digest = blake3::Hasher::new();
    // The planes between these are empty, and those above are for private use.
    for c in ('\0'..='\u{3ffff}').chain('\u{e0000}'..='\u{e0fff}') {
        let parts: String = c.nfd().collect();
        // Its case, its effect on a sigma, its script, its order among accents, and its composition.
        let tokens = tokenise(&format!("{c}Σ a{c}Σ aΣ{c} 一{c} a\u{301}{c}\u{316} {parts}"));
        digest.update(tokens.join(" ").as_bytes()).update(b"\n");
    }
    assert_eq!(digest.finalize().to_string(), "83a6931391883f345da382942cb69ae1c22fbab11968a69c7c5d3dd3aed73333");
}

/// The scores of plain multinomial naive Bayes over the buckets seen.
fn scores(training: &[(usize, Vec<[u32; 2]>)], classes: usize, buckets: usize, query: &[[u32; 2]]) -> Vec<f64> {
    let mut words = vec![vec![0.0; buckets]; classes];
    for (class, counts) in training {
        counts.iter().for_each(|&[bucket, count]| words[*class][bucket as usize] += f64::from(count));
    }
    let seen = |bucket: usize| words.iter().any(|row| row[bucket] > 0.0);
    let vocabulary = (0..buckets).filter(|&bucket| seen(bucket)).count() as f64;
    let score = |(class, row): (usize, &Vec<f64>)| {
        let prior = (training.iter().filter(|(label, _)| *label == class).count() as f64).ln();
        let term = |&[bucket, count]: &[u32; 2]| {
            f64::from(count) * ((row[bucket as usize] + 1.0) / (row.iter().sum::<f64>() + vocabulary)).ln()
        };
        prior + query.iter().filter(|[bucket, _]| seen(*bucket as usize)).map(term).sum::<f64>()
    };
    words.iter().enumerate().map(score).collect()
}

#[test]
fn labels_match_plain_naive_bayes_before_and_after_a_restart() {
    let (classes, buckets, mut rng) = (["a", "b", "c", "d", "e"], 90, seeded(1));
    let mut random = |below: usize| rng.next_u32() % below as u32;
    // Class "b" has no documents, and the buckets from 60 up occur only in queries.
    let training: Vec<(usize, Vec<_>)> = (0..60)
        .map(|_| ([0, 2, 3, 4, 4][random(5) as usize], (0..8).map(|_| [random(60), 1 + random(40)]).collect()))
        .collect();
    let queries: Vec<Vec<_>> =
        (0..70).map(|length| (0..length % 9).map(|_| [random(buckets), 1 + random(3)]).collect()).collect();
    let best = |query: &Vec<_>| {
        let scores = scores(&training, classes.len(), buckets, query);
        classes[(0..classes.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap()]
    };
    let right: Vec<_> = queries.iter().map(best).collect();
    assert!(["a", "c", "d", "e"].iter().all(|class| right.contains(class)));

    let features = TextFeatures::counted(buckets).unwrap();
    let counted = |all: Vec<&Vec<_>>| {
        let mut documents = Documents::new(&features);
        all.into_iter().for_each(|counts| documents.push_counts(counts).unwrap());
        documents
    };
    let (schema, mut deployment) =
        (TextSchema::new(&classes, &features, 5, 1000).unwrap(), Deployment::new(3, &["store", "lead", "node"]));
    let mut corpus = TextCorpus::new(key(), &TextSchema::from_bytes(&schema.to_bytes()).unwrap());
    for (owner, rows) in [&training[..10], &training[10..]].into_iter().enumerate() {
        let (labels, counts): (Vec<_>, _) = rows.iter().map(|(class, counts)| (classes[*class], counts)).unzip();
        corpus
            .add(
                &deployment.roster,
                &deployment.owner(owner).text_upload(&schema, "1", &counted(counts), &labels).unwrap(),
            )
            .unwrap();
    }
    let (model, queries) =
        (deployment.run(|store| store.train_text(&corpus)).unwrap(), counted(queries.iter().collect()));
    assert_eq!(classify(&mut deployment, &model, &queries), right);

    let model = TextModel::from_bytes(key(), &model.to_bytes().unwrap()).unwrap();
    assert_eq!(classify(&mut deployment.restarted(), &model, &queries), right);
}

#[test]
fn ties_go_to_the_first_class_and_models_do_not_mix() {
    let features = TextFeatures::vocabulary(&["Tea", "tea", " COFFEE ", "茶"]).unwrap();
    assert_eq!(features.buckets(), 3);
    let (schema, mut deployment) = (TextSchema::new(&["z", "Z", "é"], &features, 1, 9).unwrap(), Deployment::pair());
    let even = trained(&mut deployment, &schema, &[("z", "tea"), ("é", "喝茶"), ("Z", "coffee")]);
    let wordless = trained(&mut deployment, &schema, &[("z", "milk"), ("é", ""), ("é", "")]);
    let queries = documents(&features, &["", "water", "TEA", "tea 茶", "绿茶"]);
    for _ in 0..2 {
        assert_eq!(classify(&mut deployment, &even, &queries), ["Z", "Z", "z", "z", "é"]);
        assert_eq!(classify(&mut deployment, &wordless, &queries), ["é"; 5]);
    }
    assert_eq!(
        refused(TextFeatures::vocabulary(&["fine", "ice cream"]), ErrorKind::InvalidArgument, "single token").index(),
        Some(1)
    );
}

#[test]
fn ties_between_equal_ratios_go_to_the_first_class() {
    let (features, mut deployment) = (TextFeatures::vocabulary(&["tea", "coffee"]).unwrap(), Deployment::pair());
    let queries = documents(&features, &["tea", "coffee tea", &"tea ".repeat(50)]);
    for (max_count, repeats) in [(9, 1), (9, 2), (1000, 6), (1 << 30, 4)] {
        // Each word has the probability 1/2 in both classes.
        let (schema, both) =
            (TextSchema::new(&["a", "b"], &features, 1, max_count).unwrap(), "tea coffee ".repeat(repeats));
        for [wordy, empty] in [["a", "b"], ["b", "a"]] {
            let model = trained(&mut deployment, &schema, &[(wordy, &both), (empty, "")]);
            assert_eq!(classify(&mut deployment, &model, &queries), ["a"; 3], "{max_count}, {repeats}, {wordy}");
        }
    }
}

#[test]
fn training_looks_the_same_for_any_number_of_uploads_but_for_their_headers() {
    let schema = TextSchema::new(&["a", "b"], &TextFeatures::hashed(8).unwrap(), 4, 9).unwrap();
    let [one, four] = [1, 4].map(|uploads| {
        let mut deployment = Deployment::pair();
        let mut corpus = TextCorpus::new(key(), &schema);
        let mut headers = 0;
        for id in strings(0..uploads) {
            let upload = upload(&deployment.owner(0), &schema, &id, &[("a", "word")]);
            corpus.add(&deployment.roster, &upload).unwrap();
            // A flag, and the statement that the upload's body starts with.
            headers += 1 + 8 + u64::from_le_bytes(*upload[38..].first_chunk().unwrap()) + 64;
        }
        deployment.run(|store| store.train_text(&corpus)).unwrap();
        let traffic = deployment.network.traffic();
        Traffic { bytes: traffic.bytes - headers, ..traffic }
    });
    assert_eq!(one, four);
}

#[test]
fn the_largest_counts_and_documents_do_not_wrap() {
    let (features, most) = (TextFeatures::counted(2).unwrap(), MAX_DOCUMENT_WORDS);
    let (schema, mut deployment) =
        (TextSchema::new(&["absent", "x", "y"], &features, 1, 1 << 48).unwrap(), Deployment::pair());
    let mut long = Documents::new(&features);
    (0..2).for_each(|bucket| long.push_counts(&[[bucket, most]]).unwrap());
    refused(long.push_counts(&[[0, most], [1, 1]]), ErrorKind::Range, "at most 1048576 tokens");
    refused(long.push_counts(&[[2, 1]]), ErrorKind::InvalidArgument, "not below 2");
    let mut corpus = TextCorpus::new(key(), &schema);
    corpus
        .add(&deployment.roster, &deployment.owner(0).text_upload(&schema, "1", &long, &["y", "x"]).unwrap())
        .unwrap();
    let model = deployment.run(|store| store.train_text(&corpus)).unwrap();
    long.push_counts(&[[0, most / 2], [1, most / 2]]).unwrap();
    assert_eq!(classify(&mut deployment, &model, &long), ["y", "x", "x"]);
}

#[test]
fn an_answer_belongs_to_one_query_by_one_asker() {
    let features = TextFeatures::hashed(16).unwrap();
    let (schema, mut deployment) = (TextSchema::new(&["only"], &features, 1, 9).unwrap(), Deployment::pair());
    let (model, asker) = (trained(&mut deployment, &schema, &[("only", "word")]), deployment.owner(2));
    let [query, other] =
        ["word", "a much longer text"].map(|text| asker.text_query(&schema, &documents(&features, &[text])).unwrap());
    assert_eq!(query.len(), other.len());
    let answer = deployment.run(|store| store.classify_text(&model, &query)).unwrap();
    assert_eq!(asker.text_labels(&query, &answer).unwrap(), [0]);
    assert_eq!(asker.text_label_names(&schema, &query, &answer).unwrap(), ["only"]);
    let renamed = TextSchema::new(&["other"], &features, 1, 9).unwrap();
    refused(asker.text_label_names(&renamed, &query, &answer), ErrorKind::InvalidArgument, "another schema");
    refused(asker.text_labels(&other, &answer), ErrorKind::Refused, "another request");
    refused(deployment.owner(0).text_labels(&query, &answer), ErrorKind::KeyMismatch, "this owner's key");
    for (place, cause) in [(200, "signature"), (query.len() - 100, "not what it signed")] {
        let altered = altered(&query, |bytes| bytes[place] ^= 1);
        refused(deployment.store.classify_text(&model, &altered), ErrorKind::Refused, cause);
    }
    refused(asker.text_query(&schema, &Documents::new(&features)), ErrorKind::InvalidArgument, "not 0");

    deployment.roster.revoke_owner("asker").unwrap();
    deployment.store.set_roster(&deployment.roster).unwrap();
    assert_eq!(
        refused(deployment.store.classify_text(&model, &query), ErrorKind::Refused, "not on the roster").party(),
        Some("asker")
    );
}

#[test]
fn training_goes_on_when_the_lead_dies() {
    let features = TextFeatures::hashed(32).unwrap();
    let (schema, mut deployment) =
        (TextSchema::new(&["sea", "sky"], &features, 1, 9).unwrap(), Deployment::new(2, &["store", "lead", "lead 2"]));
    let (mut corpus, mut sent) = (TextCorpus::new(key(), &schema), 0);
    corpus
        .add(&deployment.roster, &upload(&deployment.owner(0), &schema, "1", &[("sea", "wave"), ("sky", "cloud")]))
        .unwrap();
    let crash = |from: &str, _: &str, _: &mut Vec<u8>| {
        sent += 1;
        if from == "lead" && sent > 100 { Fate::Crash } else { Fate::Deliver }
    };
    let model = deployment.run_meddling(|store| store.train_text(&corpus), crash).unwrap();
    assert_eq!(deployment.named(), ["lead"]);
    assert_eq!(classify(&mut deployment, &model, &documents(&features, &["cloud", "wave"])), ["sky", "sea"]);
}

#[test]
fn only_the_store_can_read_a_query() {
    let features = TextFeatures::hashed(16).unwrap();
    let (schema, mut deployment) = (TextSchema::new(&["only"], &features, 1, 9).unwrap(), Deployment::pair());
    let model = trained(&mut deployment, &schema, &[("only", "word")]);
    let query = deployment.owner(2).text_query(&schema, &documents(&features, &["word"])).unwrap();

    // The lead has a share and the roster's owners, but not the store's identity.
    let ((_, lead, share), (asker, secret)) = (&deployment.servers[1], &deployment.owners[2]);
    let mut roster = Roster::new(key());
    roster.add_owner("asker", &asker.public(), secret.public_key()).unwrap();
    let storeless = Owner::new(asker, secret, &roster).unwrap();
    refused(
        storeless.text_query(&schema, &documents(&features, &["word"])),
        ErrorKind::InvalidArgument,
        "needs a store",
    );
    roster.add_server("store", Role::Store, &lead.public()).unwrap();
    roster.add_server("lead", Role::Lead, &Identity::generate().unwrap().public()).unwrap();
    refused(
        Store::new(lead, share, &roster).unwrap().classify_text(&model, &query),
        ErrorKind::Refused,
        "another recipient",
    );
}

#[test]
fn a_result_goes_under_a_key_that_both_rosters_had() {
    let features = TextFeatures::hashed(16).unwrap();
    let (schema, mut deployment) = (TextSchema::new(&["only"], &features, 1, 9).unwrap(), Deployment::pair());
    let (model, asker) = (trained(&mut deployment, &schema, &[("only", "word")]), deployment.owner(2));
    let query = asker.text_query(&schema, &documents(&features, &["word"])).unwrap();
    let (mut replaced, new_key) = (deployment.roster.clone(), OwnerSecretKey::generate(key()).unwrap());
    replaced.revoke_owner("asker").unwrap();
    replaced.add_owner("asker", &deployment.owners[2].0.public(), new_key.public_key()).unwrap();

    let answer = deployment.run(|store| {
        let task = store.classify_text(&model, &query);
        store.set_roster(&replaced).and(task)
    });
    assert_eq!(asker.text_labels(&query, &answer.unwrap()).unwrap(), [0]);
    refused(deployment.run(|store| store.classify_text(&model, &query)), ErrorKind::KeyMismatch, "keys for asker");
    let one = encrypt(&[1], 0, 1);
    refused(deployment.run(|store| store.deliver(&one, "asker", "")), ErrorKind::KeyMismatch, "keys for asker");
}
