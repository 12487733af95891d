//! Secure sum and federated naive Bayes, against the same job done in one place.

use std::sync::LazyLock;

use num_bigint_dig::BigInt;
use rand_core::Rng;
use veilfit::ErrorKind::{Format, InvalidArgument, KeyMismatch, Link, PeerGone, Refused};
use veilfit::*;

use crate::support::{parse, plain, refused, samples, seeded, strings};

const NAMES: [&str; 4] = ["Ann", "Bob", "Cy", "Zoë"];
static SERVER: LazyLock<Identity> = LazyLock::new(|| Identity::generate().unwrap());
/// The keys differ in size, as independent organisations' may, and the last is an imported one, without g.
static SECRETS: LazyLock<[(Identity, SecretKey); 4]> = LazyLock::new(|| {
    let mut keys = [2048, 3072, 2048, 2048].map(|bits| SecretKey::generate_unsplittable(bits).unwrap());
    keys[3] = SecretKey::from_phe(&keys[3].to_phe()).unwrap();
    keys.map(|key| (Identity::generate().unwrap(), key))
});

fn federation(places: &[usize]) -> Federation {
    let mut federation = Federation::new("server", &SERVER.public()).unwrap();
    for &at in places {
        federation.add(NAMES[at], &SECRETS[at].0.public(), SECRETS[at].1.public_key()).unwrap();
    }
    federation
}

fn organisation(at: usize, federation: &Federation) -> Organisation {
    Organisation::new(&SECRETS[at].0, &SECRETS[at].1, federation).unwrap()
}

/// The server's result, then each organisation's.
fn run<T>(
    serve: impl FnOnce(Aggregator) -> Result<Task<T>>,
    join: impl Fn(usize, Organisation) -> Result<Task<T>>,
    observer: impl FnMut(Observed),
) -> Vec<Result<T>> {
    let all = federation(&[0, 1, 2, 3]);
    let server = ("server", serve(Aggregator::new(&SERVER, &all).unwrap()).unwrap());
    let tasks = (0..4).map(|at| (NAMES[at], join(at, organisation(at, &all)).unwrap()));
    LocalNetwork::new().run_all([server].into_iter().chain(tasks), observer).unwrap()
}

fn sum_observed(inputs: &[Plaintexts], observer: impl FnMut(Observed)) -> Vec<Result<Plaintexts>> {
    run(|server| server.sum(inputs[0].range(), inputs[0].len()), |at, own| own.sum(&inputs[at]), observer)
}

fn sum(inputs: &[Plaintexts]) -> Vec<String> {
    let mut sums = sum_observed(inputs, |_| ()).into_iter().map(|sum| sum.unwrap().to_strings());
    let first = sums.next().unwrap();
    assert!(sums.all(|sum| sum == first));
    first
}

#[test]
fn sums_are_exact() {
    let decimals = [["-9.99", "0.01", "20"], ["-9.99", "2.5", "20"], ["-9.99", "-3", "20"], ["-9.99", "0", "20"]];
    assert_eq!(sum(&decimals.map(|own| parse(&own, "-9.99", "20", 2))), ["-39.96", "-0.49", "80.00"]);
    assert_eq!(sum(&[(); 4].map(|()| plain(&[7, 7], 7, 7))), ["28", "28"]);
    assert_eq!(sum(&[(); 4].map(|()| plain(&[64, 0, 64], 0, 64))), ["256", "0", "256"]);
    assert!(sum(&[(); 4].map(|()| plain(&[], 0, 1))).is_empty());

    // Long enough for two messages.
    let (inputs, bound) = ([1, 2, 3, 4].map(|seed| samples(2000, 2200, seed)), BigInt::from(1) << 2000);
    let expected = strings((0..2200).map(|at| inputs.iter().map(|input| &input[at]).sum::<BigInt>()));
    assert_eq!(sum(&inputs.map(|own| parse(&strings(own), &(-&bound).to_string(), &bound.to_string(), 0))), expected);
}

#[test]
fn a_drop_out_ends_the_run_and_everyone_is_told_who() {
    // Its handshake, its nonce, its seeds and its vector.
    for last in 1..=4 {
        let mut sent = 0;
        let results = sum_observed(&[(); 4].map(|()| plain(&[1], 0, 1)), |observed| {
            if let Observed::Message { from: "Bob", fate, .. } = observed {
                sent += 1;
                *fate = if sent == last { Fate::Crash } else { Fate::Deliver };
            }
        });
        for result in results {
            assert_eq!(refused(result, PeerGone, "Bob").party(), Some("Bob"), "at message {last}");
        }
    }
}

#[test]
fn one_that_leaves_after_its_vector_is_in_does_not_stop_the_run() {
    let (three, one) = (federation(&[0, 1, 2]), plain(&[1], 0, 1));
    let mut server = Aggregator::new(&SERVER, &three).unwrap().sum(one.range(), 1).unwrap();
    let mut tasks = [0, 1, 2].map(|at| organisation(at, &three).sum(&one).unwrap());
    let (mut sums, mut faults) = (Vec::new(), Vec::new());
    // Each round takes one message from each organisation in turn. The fourth is its vector.
    for (round, at) in (1..=5).flat_map(|round| [0, 1, 2].map(|at| (round, at))) {
        loop {
            match tasks[at].next_event() {
                Event::Send { bytes, .. } => server.receive(NAMES[at], &bytes).unwrap(),
                Event::Done(sum) => break sums.push((NAMES[at], sum.to_strings())),
                Event::Progress { .. } => (),
                _ => break,
            }
        }
        loop {
            match server.next_event() {
                Event::Send { peer, bytes } => {
                    tasks[NAMES.iter().position(|name| *name == peer).unwrap()].receive("server", &bytes).unwrap()
                }
                Event::Done(sum) => break sums.push(("server", sum.to_strings())),
                Event::Fault(fault) => faults.push(fault.to_string()),
                Event::Progress { .. } => (),
                _ => break,
            }
        }
        if (round, at) == (4, 0) {
            server.peer_gone("Ann").unwrap();
        }
    }
    assert_eq!(
        (sums, faults),
        (["server", "Bob", "Cy"].map(|name| (name, strings([3]))).into(), strings(["Ann is gone"]))
    );
}

#[test]
fn no_altered_message_gives_a_wrong_sum() {
    for victim in 0..8 {
        let mut seen = 0;
        let results = sum_observed(&[1, 2, 3, 4].map(|own| plain(&[own], 0, 9)), |observed| {
            if let Observed::Message { from, to, bytes, .. } = observed
                && [from, to].contains(&"Cy")
            {
                *bytes.last_mut().unwrap() ^= u8::from(seen == victim);
                seen += 1;
            }
        });
        assert_eq!(results[3].as_ref().unwrap_err().kind(), Link, "message {victim}");
        assert!(results.into_iter().flatten().all(|sum| sum.to_strings() == ["10"]));
    }
}

#[test]
fn an_organisation_joins_only_the_roster_and_terms_that_it_has_agreed_to() {
    let one = plain(&[1], 0, 9);
    for odd in [plain(&[1], 0, 8), plain(&[1, 1], 0, 9), parse(&["0.1"], "0", "0.9", 1)] {
        let results = sum_observed(&[one.clone(), odd, one.clone(), one.clone()], |_| ());
        for result in results {
            refused(result, InvalidArgument, "Bob is refused: its range or length is not the server's");
        }
    }
    let smaller = organisation(0, &federation(&[0, 1, 2]));
    let join = |at, own: Organisation| if at == 0 { smaller.sum(&one) } else { own.sum(&one) };
    let mut results = run(|server| server.sum(one.range(), 1), join, |_| ());
    assert!(results.iter().all(Result::is_err));
    refused(results.remove(1), Link, "the rosters or keys differ");
    assert_eq!(refused(results.remove(0), Link, "the rosters or keys differ").party(), Some("Ann"));

    let (ours, theirs) = (schema(), TableSchema::from_json(&SCHEMA.replace("\"dry\"", "\"Dry\"")).unwrap());
    let join = |at, own: Organisation| own.train_bayes(&BayesTally::new(if at == 3 { &theirs } else { &ours })?);
    for result in run(|server| server.train_bayes(&ours), join, |_| ()) {
        refused(result, InvalidArgument, "Zoë is refused: its schema is not the server's");
    }
}

#[test]
fn a_federation_is_checked_and_saved_whole() {
    let (mut three, [(ann, ann_key), _, _, (zoe, zoe_key)]) = (federation(&[2, 0, 1]), &*SECRETS);
    refused(Organisation::new(ann, ann_key, &federation(&[0, 1])), InvalidArgument, "3 or more");
    refused(Aggregator::new(&SERVER, &federation(&[0, 1])), InvalidArgument, "3 or more");
    refused(Organisation::new(zoe, zoe_key, &three), Refused, "not an organisation");
    refused(Organisation::new(ann, zoe_key, &three), KeyMismatch, "another key for Ann");
    refused(Aggregator::new(ann, &three), Refused, "not the federation's server");
    for (name, identity, key, cause) in [
        ("Ann", zoe, zoe_key, "already has a party named Ann"),
        ("server", zoe, zoe_key, "already has a party named server"),
        ("a\nb", zoe, zoe_key, "control characters"),
        ("Zoë", &*SERVER, zoe_key, "already belongs to server"),
        ("Zoë", zoe, ann_key, "key given for Zoë already belongs to Ann"),
    ] {
        refused(three.add(name, &identity.public(), key.public_key()), InvalidArgument, cause);
    }
    let saved = three.to_bytes();
    assert_eq!(saved, federation(&[0, 1, 2]).to_bytes());
    let loaded = Federation::from_bytes(&saved).unwrap();
    assert!(loaded == three && loaded.organisations().eq(NAMES[..3].iter().copied()));
    assert!(loaded.key_of("Ann") == Ok(ann_key.public_key()) && loaded.identity_of("server") == Ok(&SERVER.public()));
    refused(Federation::from_bytes(&saved[..saved.len() - 1]), Format, "truncated");
}

#[test]
fn an_unsplittable_key_is_an_ordinary_key_otherwise() {
    let key = SecretKey::from_bytes(&SECRETS[1].1.to_bytes()).unwrap();
    let ciphertexts = key.public_key().encrypt(&plain(&[-5, 9], -9, 9)).unwrap();
    assert_eq!((key.public_key().bits(), key.decrypt(&ciphertexts).unwrap().to_i64().unwrap()), (3072, vec![-5, 9]));
    refused(key.split(2, 3), InvalidArgument, "safe primes");
    refused(SecretKey::generate_unsplittable(1024), InvalidArgument, "2048");
}

const SCHEMA: &str = r#"{"labels": ["flu", "cold", "none", "unused"], "columns": [
    {"name": "heat", "min": -50, "max": 50, "decimals": 2},
    {"name": "cough", "categories": ["dry", "wet", "no", "unseen"]},
    {"name": "days", "min": 0, "max": 1e18}]}"#;

fn schema() -> TableSchema {
    TableSchema::from_json(SCHEMA).unwrap()
}

type Row = ([f64; 3], &'static str);

/// The model that all parties get. Rows go into the tallies a few at a time.
fn train(parts: [&[Row]; 4]) -> Result<BayesModel> {
    let join = |at: usize, own: Organisation| {
        let (mut tally, mut rows) = (BayesTally::new(&schema())?, Rows::new(&schema()));
        for batch in parts[at].chunks(7) {
            batch.iter().try_for_each(|(cells, label)| rows.push_f64(cells, Some(label)))?;
            tally.add(&rows)?;
            rows.clear();
        }
        assert_eq!(tally.rows(), parts[at].len() as u64);
        own.train_bayes(&tally)
    };
    let mut models = run(|server| server.train_bayes(&schema()), join, |_| ());
    assert!(models.iter().all(|model| *model == models[0]));
    models.remove(0)
}

fn asked(cells: &[[f64; 3]]) -> Rows {
    let mut rows = Rows::new(&schema());
    cells.iter().for_each(|cells| rows.push_f64(cells, None).unwrap());
    rows
}

/// The textbook formulas on all rows at once, with variances in two passes.
fn probabilities_in_one_place(rows: &[Row], x: &[f64; 3]) -> Vec<f64> {
    let cells = |column: usize, label: Option<&str>| -> Vec<f64> {
        let own = rows.iter().filter(|row| label.is_none_or(|label| row.1 == label));
        own.map(|row| row.0[column]).filter(|cell| !cell.is_nan()).collect()
    };
    let moments = |cells: Vec<f64>| {
        let mean = cells.iter().sum::<f64>() / cells.len() as f64;
        (mean, cells.iter().map(|cell| (cell - mean).powi(2)).sum::<f64>() / cells.len() as f64)
    };
    let epsilon = 1e-9 * moments(cells(0, None)).1.max(moments(cells(2, None)).1);
    let joint = |label: &str| {
        let mut joint = rows.iter().filter(|row| row.1 == label).count() as f64;
        for column in [0, 2].into_iter().filter(|&column| !x[column].is_nan()) {
            let (mean, variance) = moments(cells(column, Some(label)));
            joint *= (-(x[column] - mean).powi(2) / (2.0 * (variance + epsilon))).exp() / (variance + epsilon).sqrt();
        }
        if cells(1, None).contains(&x[1]) {
            let own = cells(1, Some(label));
            joint *= (own.iter().filter(|&&cell| cell == x[1]).count() + 1) as f64 / (own.len() + 3) as f64;
        }
        joint
    };
    let joints = [joint("cold"), joint("flu"), joint("none"), 0.0];
    joints.map(|joint| joint / joints.iter().sum::<f64>()).into()
}

#[test]
fn the_model_is_that_of_the_pooled_rows() {
    let mut rng = seeded(1);
    let mut draw = |below: u32| f64::from(rng.next_u32() % below);
    let mut rows: Vec<Row> = Vec::new();
    for (class, label, count) in [(0.0, "cold", 300), (1.0, "flu", 40), (2.0, "none", 25)] {
        for _ in 0..count {
            // Days lie far from 0 and close together, where Σx² − (Σx)²/n in floats would be noise.
            let cells = [(draw(3000) - 2000.0 + 700.0 * class) / 100.0, draw(class as u32 + 1), 1e9 + draw(9) + class];
            rows.push((cells.map(|cell| if draw(8) == 0.0 { f64::NAN } else { cell }), label));
        }
    }
    // One organisation has no rows, one a single row, and none has every label or category.
    let model = train([&rows[..1], &rows[1..330], &[], &rows[330..]]).unwrap();

    let mut queries: Vec<_> = rows.iter().step_by(5).map(|row| row.0).collect();
    queries.extend([[1.0, 3.0, 1e9], [1.0, -1.0, 1e9], [f64::NAN; 3]]);
    let (probabilities, labels) =
        (model.probabilities(&asked(&queries)).unwrap(), model.predict(&asked(&queries)).unwrap());
    for ((x, got), &label) in queries.iter().zip(probabilities.chunks(4)).zip(&labels) {
        let expected = probabilities_in_one_place(&rows, x);
        assert!(got.iter().zip(&expected).all(|(got, expected)| (got - expected).abs() < 1e-6), "{got:?} {expected:?}");
        assert!(expected.iter().all(|&other| other <= expected[label]));
    }
    assert!((0..3).all(|label| labels.contains(&label)));

    let loaded = BayesModel::from_json(&model.to_json()).unwrap();
    assert_eq!(loaded.probabilities(&asked(&queries)).unwrap(), probabilities);
}

#[test]
fn degenerate_columns_give_probabilities_and_ties_go_to_the_first_label() {
    const NONE: f64 = f64::NAN;
    let constant = train([&[([0.1, NONE, NONE], "flu"); 3], &[([0.1, NONE, NONE], "cold"); 3], &[], &[]]).unwrap();
    let far = asked(&[[-50.0, 0.0, 1e18]]);
    assert_eq!((constant.predict(&far), constant.probabilities(&far)), (Ok(vec![0]), Ok(vec![0.5, 0.5, 0.0, 0.0])));

    // Each label has one value or none. The one with none takes the distribution of all.
    let sparse =
        train([&[([1.0, NONE, 0.0], "flu")], &[([3.0, NONE, 0.0], "cold")], &[([NONE; 3], "none")], &[]]).unwrap();
    assert_eq!(sparse.predict(&asked(&[[1.0, NONE, 0.0], [3.0, NONE, 0.0], [2.0, NONE, 5.0]])), Ok(vec![1, 0, 2]));

    let extreme = train([&[([NONE, NONE, 1e18], "flu"); 500], &[([NONE, NONE, 0.0], "flu"); 500], &[], &[]]).unwrap();
    let json: serde_json::Value = serde_json::from_str(&extreme.to_json()).unwrap();
    let flu = &json["columns"][2]["numbers"][1];
    assert!(
        flu["count"] == 1000 && flu["mean"] == 5e17 && (flu["variance"].as_f64().unwrap() / 25e34 - 1.0).abs() < 1e-15
    );

    refused(train([&[]; 4]), InvalidArgument, "no rows");
}

#[test]
fn tallies_and_models_refuse_what_does_not_fit() {
    let mut tally = BayesTally::new(&schema()).unwrap();
    let foreign = Rows::new(&TableSchema::from_json(&SCHEMA.replace("-50", "-51")).unwrap());
    refused(tally.add(&asked(&[[0.0; 3]])), InvalidArgument, "need labels");
    refused(tally.add(&foreign), InvalidArgument, "another schema");
    let wide = Column::categorical("x", &strings(0..2000)).unwrap();
    refused(
        BayesTally::new(&TableSchema::new(vec![wide], &strings(0..4096)).unwrap()),
        InvalidArgument,
        "past the limit",
    );

    let json = r#"{"format": "veilfit naive Bayes 1", "rows": [3, 1],
        "schema": {"labels": ["a", "b"], "columns": [{"name": "x", "min": 0, "max": 9}, {"name": "y", "categories": ["p", "q"]}]},
        "columns": [{"numbers": [{"count": 3, "mean": 2, "variance": 1}, {"count": 1, "mean": 4, "variance": 1}]},
                    {"categories": [[3, 0], [0, 1]]}]}"#;
    let model = BayesModel::from_json(json).unwrap();
    let mut rows = Rows::new(model.schema());
    rows.push_text(&["3", "q"], None).unwrap();
    // Halfway between the means, it is 3 · 1/5 against 1 · 2/3.
    assert!((model.probabilities(&rows).unwrap()[0] - 9.0 / 19.0).abs() < 1e-12);
    refused(model.predict(&foreign), InvalidArgument, "another schema");
    for (from, to, cause) in [
        ("Bayes 1", "Bayes 2", "format"),
        ("[3, 1]", "[3]", "each label"),
        ("[\"a\", \"b\"]", "[\"b\", \"a\"]", "sorted"),
        ("\"variance\": 1}, ", "\"variance\": -1}, ", "column \"x\""),
        ("\"mean\": 4", "\"mean\": 1e300", "column \"x\""),
        ("[0, 1]]", "[0]]", "column \"y\""),
        ("\"rows\"", "\"row\"", "unknown field"),
    ] {
        refused(BayesModel::from_json(&json.replace(from, to)), Format, cause);
    }
}

#[test]
fn the_json_in_the_manual_loads() {
    let json = |page: &'static str| page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(TableSchema::from_json(json(include_str!("../../docs/tables.md"))).unwrap().columns().len(), 3);
    let model = BayesModel::from_json(json(include_str!("../../docs/federated-bayes.md"))).unwrap();
    assert_eq!(model.schema().labels(), ["cold", "flu"]);
}
