//! Private kNN against the same rule on plain integers.

use std::convert::Infallible;

use rand_core::Rng;
use veilfit::*;

use crate::support::{altered, refused, seeded};

const LABELS: [&str; 5] = ["B", "a", "b", "c", "é"];

/// Columns given as (min, max, decimals).
fn schema(columns: &[(&str, &str, u32)]) -> TableSchema {
    let column = |(number, &(min, max, decimals))| {
        Column::numeric(&format!("x{number}"), &Range::parse(min, max, decimals).unwrap(), false).unwrap()
    };
    TableSchema::new(columns.iter().enumerate().map(column).collect(), &LABELS).unwrap()
}

/// Rows written as `1,2` or, with a label, `1,2:a`.
fn rows(schema: &TableSchema, lines: &[&str]) -> Rows {
    let mut rows = Rows::new(schema);
    for line in lines {
        let (cells, label) = line.split_once(':').map_or((*line, None), |(cells, label)| (cells, Some(label)));
        rows.push_text(&cells.split(',').collect::<Vec<_>>(), label).unwrap();
    }
    rows
}

fn decimals(column: &Column) -> u32 {
    let ColumnKind::Numeric(range) = column.kind() else { panic!("a numeric column") };
    range.decimals()
}

/// Labelled rows that often lie at the edges of their ranges or one step inside.
fn random_rows(schema: &TableSchema, count: usize, seed: u64) -> Rows {
    let (mut rows, mut rng) = (Rows::new(schema), seeded(seed));
    for _ in 0..count {
        let cell = |column: &Column| {
            let (min, max) = column.bounds();
            let anywhere = min + (rng.next_u64() % (max.abs_diff(min) + 1)) as i64;
            let steps = [min, max, max.min(min + 1), anywhere][rng.next_u32() as usize % 4];
            format!("{steps}e-{}", decimals(column))
        };
        let cells: Vec<_> = schema.columns().iter().map(cell).collect();
        rows.push_text(&cells, Some(LABELS[rng.next_u32() as usize % LABELS.len()])).unwrap();
    }
    rows
}

fn plain_labels(train: &Rows, queries: &Rows, k: usize) -> Vec<usize> {
    let columns = train.schema().columns();
    let finest = columns.iter().map(decimals).max().unwrap();
    let term = |(column, cells)| match cells {
        (Cell::Number(x), Cell::Number(y)) => (i128::from(x - y) * 10i128.pow(finest - decimals(column))).pow(2),
        _ => panic!("numbers"),
    };
    let label = |query| {
        let mut order: Vec<_> = (0..train.len()).collect();
        order.sort_by_cached_key(|&row| {
            columns.iter().zip(queries.row(query).zip(train.row(row))).map(term).sum::<i128>()
        });
        let votes = |label: &usize| order[..k].iter().filter(|&&row| train.labels().unwrap()[row] == *label).count();
        (0..LABELS.len()).rev().max_by_key(votes).unwrap()
    };
    (0..queries.len()).map(label).collect()
}

/// A client and the network on which an owner serves it.
struct Service {
    owner: Identity,
    identity: Identity,
    client: KnnClient,
    network: LocalNetwork,
}

impl Service {
    fn new(model: &KnnModel) -> Self {
        let (owner, identity) = (Identity::generate().unwrap(), Identity::generate().unwrap());
        let client = KnnClient::new(&identity, &owner.public(), model.schema()).unwrap();
        let mut service = Self { owner, identity, client, network: LocalNetwork::new() };
        service.restart(model);
        service
    }

    fn task(&self, model: &KnnModel) -> Task<Infallible> {
        model.serve(&self.owner, &self.identity.public()).unwrap()
    }

    fn restart(&mut self, model: &KnnModel) {
        self.network.add_server(KNN_OWNER, self.task(model));
    }

    fn ask(&mut self, queries: &Rows) -> Result<Vec<usize>> {
        self.watch(queries, |_| ())
    }

    fn watch(&mut self, queries: &Rows, observer: impl FnMut(Observed)) -> Result<Vec<usize>> {
        self.network.run(KNN_CLIENT, self.client.classify(queries)?, observer)
    }
}

fn answers(schema: &TableSchema, train: &[&str], k: usize, queries: &[&str]) -> Vec<&'static str> {
    let model = KnnModel::new(&rows(schema, train), k).unwrap();
    Service::new(&model).ask(&rows(schema, queries)).unwrap().into_iter().map(|label| LABELS[label]).collect()
}

#[test]
fn labels_are_those_of_plain_knn() {
    let cases: [(&[_], _, _, _); 8] = [
        (&[("0", "1", 0); 3], 50, 4, 260),
        (&[("-5", "5", 1), ("100", "200", 0), ("7", "7", 3)], 33, 33, 3),
        (&[("0", "0", 0)], 1, 1, 1),
        (&[("0", "16", 0); 40], 8200, 3, 2),
        // The widest that takes one product, and then distances of 60, 68 and 115 bits.
        (&[("0", "759250124", 0)], 20, 2, 8),
        (&[("0", "759250125", 0)], 20, 2, 8),
        (&[("0", "10000", 0), ("0", "100", 6), ("-10000", "0", 2)], 140, 5, 12),
        (&[("-1e7", "1e7", 10), ("0", "1", 3)], 9, 1, 6),
    ];
    for (columns, count, k, asked) in cases {
        let schema = schema(columns);
        let (train, queries) = (random_rows(&schema, count, 1), random_rows(&schema, asked, 2));
        let found = Service::new(&KnnModel::new(&train, k).unwrap()).ask(&queries).unwrap();
        assert_eq!(found, plain_labels(&train, &queries, k), "{columns:?}");
    }
}

#[test]
fn ties_go_to_the_earlier_row_and_then_the_first_label() {
    let schema = schema(&[("-9", "9", 0)]);
    assert_eq!(answers(&schema, &["1:c", "-1:a", "1:B"], 1, &["0", "1", "-1"]), ["c", "c", "a"]);
    assert_eq!(answers(&schema, &["0:é", "1:a", "2:B"], 2, &["0", "2"]), ["a", "B"]);
}

/// A double cannot tell these distances apart.
#[test]
fn one_step_decides_between_huge_distances() {
    let schema = schema(&[("0", "1e6", 0), ("0", "1", 6)]);
    assert_eq!(answers(&schema, &["1e6,0.000001:a", "1e6,0:b"], 1, &["0,0", "0,0.000001"]), ["b", "a"]);
}

#[test]
fn different_categories_add_two_to_a_squared_distance() {
    let number = Column::numeric("size", &Range::parse("0", "9", 2).unwrap(), false).unwrap();
    let schema = TableSchema::new(vec![Column::categorical("hue", &["red", "tan"]).unwrap(), number], &LABELS).unwrap();
    assert_eq!(answers(&schema, &["tan,0:a", "red,1.41:b"], 1, &["red,0"]), ["b"]);
    assert_eq!(answers(&schema, &["tan,0:a", "red,1.42:b"], 1, &["red,0"]), ["a"]);
    let train = ["red,0:a", "tan,0.5:b", ",1:c"];
    assert_eq!(answers(&schema, &train, 1, &[",0", "red,1", "blue,0.4", "blue,0.9"]), ["c", "a", "b", "c"]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    use ErrorKind::{InvalidArgument, Range};
    let small = schema(&[("0", "9", 0), ("0", "9", 0)]);
    let train = rows(&small, &["1,2:a", "3,4:b"]);
    refused(KnnModel::new(&train, 3), InvalidArgument, "above the number of training rows, 2");
    refused(KnnModel::new(&train, 0), InvalidArgument, "k must be 1 to 1024");
    refused(KnnModel::new(&Rows::new(&small), 1), InvalidArgument, "training rows, not 0");
    refused(KnnModel::new(&rows(&small, &["1,2"]), 1), InvalidArgument, "need labels");
    let gap = rows(&small, &["1,2:a", "3,:b"]);
    assert_eq!(refused(KnnModel::new(&gap, 1), InvalidArgument, "row 2, column \"x1\"").index(), Some(1));

    let mut service = Service::new(&KnnModel::new(&train, 1).unwrap());
    refused(service.ask(&gap), InvalidArgument, "row 2, column \"x1\": the cell is empty");
    refused(service.ask(&Rows::new(&schema(&[("0", "9", 0)]))), InvalidArgument, "another schema");
    assert_eq!(service.ask(&Rows::new(&small)), Ok(Vec::new()));

    for decimals in [15, 40] {
        let wide = schema(&[("0", "1e9", 0), ("0", "0", decimals)]);
        let error = refused(KnnModel::new(&rows(&wide, &["1,0:a"]), 1), Range, "column \"x0\" a narrower range");
        assert_eq!(KnnClient::new(&service.identity, &service.owner.public(), &wide).unwrap_err(), error);
    }
    let categories: Vec<_> = (0..60_000).map(|number| number.to_string()).collect();
    let many = TableSchema::new(vec![Column::categorical("id", &categories).unwrap()], &LABELS).unwrap();
    refused(KnnModel::new(&rows(&many, &["1:a"; 300]), 1), InvalidArgument, "not 300 rows of 60001");
}

#[test]
fn only_the_two_named_parties_with_one_schema_connect() {
    let (ours, other) = (schema(&[("0", "9", 0)]), schema(&[("0", "8", 0)]));
    let model = KnnModel::new(&rows(&ours, &["1:a"]), 1).unwrap();
    let (mut service, stranger) = (Service::new(&model), Identity::generate().unwrap());
    let (identity, owner) = (service.identity.clone(), service.owner.public());
    for (identity, owner, schema) in
        [(&stranger, &owner, &ours), (&identity, &stranger.public(), &ours), (&identity, &owner, &other)]
    {
        service.client = KnnClient::new(identity, owner, schema).unwrap();
        let cause = "the handshake with model owner failed: the identities or schemas differ";
        refused(service.ask(&rows(schema, &["1"])), ErrorKind::Link, cause);
    }
    assert!(service.network.traffic().bytes < 1000);
    service.client = KnnClient::new(&identity, &owner, &ours).unwrap();
    assert_eq!(service.ask(&rows(&ours, &["1"])), Ok(vec![1]));

    let mut task = service.task(&model);
    task.peer_gone(KNN_CLIENT).unwrap();
    assert!(matches!(task.next_event(), Event::Failed(error) if error.to_string() == "the client is gone"));
}

#[test]
fn messages_and_steps_do_not_depend_on_secrets() {
    let schema = schema(&[("0", "10000", 0), ("0", "100", 6)]);
    let transcript = |train: &Rows, queries: &Rows| {
        let mut seen = Vec::new();
        let labels = Service::new(&KnnModel::new(train, 3).unwrap()).watch(queries, |observed| match observed {
            Observed::Message { from, bytes, .. } => seen.push(format!("{from} sends {}", bytes.len())),
            other => seen.push(format!("{other:?}")),
        });
        (labels.unwrap(), seen)
    };
    let (labels, varied) = transcript(&random_rows(&schema, 30, 3), &random_rows(&schema, 4, 4));
    let (other_labels, flat) = transcript(&rows(&schema, &["0,0:é"; 30]), &rows(&schema, &["10000,100"; 4]));
    assert_ne!(labels, other_labels);
    assert_eq!(varied, flat);
    for step in ["training set", "distances", "nearest", "vote", "labels"] {
        assert!(flat.iter().any(|line| line.contains(&format!("at: \"client\", step: {step:?}"))), "{step}");
    }
}

#[test]
fn a_link_fetches_the_set_once_and_outlives_faults_and_restarts() {
    let schema = schema(&[("0", "9", 0)]);
    let (model, query) = (KnnModel::new(&rows(&schema, &["1:a", "8:b"]), 1).unwrap(), rows(&schema, &["7"]));
    let mut service = Service::new(&model);
    let fetches = |service: &mut Service, label| {
        let mut fetched = false;
        let found =
            service.watch(&query, |seen| fetched |= matches!(seen, Observed::Progress { step: "training set", .. }));
        assert_eq!(found, Ok(vec![label]));
        fetched
    };
    assert!(fetches(&mut service, 2) && !fetches(&mut service, 2));

    for victim in [1, 4, 9] {
        let mut count = 0;
        let damage = |seen: Observed| {
            if let Observed::Message { bytes, .. } = seen {
                count += 1;
                *bytes.last_mut().unwrap() ^= u8::from(count == victim);
            }
        };
        refused(service.watch(&query, damage), ErrorKind::Link, "altered");
        assert!(fetches(&mut service, 2));
    }
    service.restart(&KnnModel::new(&rows(&schema, &["7:c"]), 1).unwrap());
    assert!(fetches(&mut service, 3));
}

#[test]
fn one_model_serves_clients_on_several_threads() {
    let schema = schema(&[("0", "99", 0); 2]);
    let train = random_rows(&schema, 40, 5);
    let (model, train, schema) = (&KnnModel::new(&train, 3).unwrap(), &train, &schema);
    std::thread::scope(|scope| {
        for seed in 6..9 {
            scope.spawn(move || {
                let queries = random_rows(schema, 4, seed);
                assert_eq!(Service::new(model).ask(&queries), Ok(plain_labels(train, &queries, 3)));
            });
        }
    });
}

#[test]
fn a_saved_model_is_encrypted_and_loads_for_its_owner_alone() {
    let (schema, owner) = (schema(&[("0", "1e9", 0)]), Identity::generate().unwrap());
    let model = KnnModel::new(&rows(&schema, &["123456789:a", "5:b", "6:b"]), 1).unwrap();
    let saved = model.to_bytes(&owner).unwrap();
    assert_ne!(saved, model.to_bytes(&owner).unwrap());
    assert!(!saved.windows(4).any(|window| window == 123_456_789u32.to_le_bytes()));

    let loaded = KnnModel::from_bytes(&Identity::from_bytes(&owner.to_bytes()).unwrap(), &saved).unwrap();
    assert_eq!((loaded.schema(), loaded.rows(), loaded.k()), (&schema, 3, 1));
    assert_eq!(Service::new(&loaded).ask(&rows(&schema, &["1e8", "0"])), Ok(vec![1, 2]));

    refused(KnnModel::from_bytes(&Identity::generate().unwrap(), &saved), ErrorKind::KeyMismatch, "another identity");
    let forged = altered(&saved, |bytes| bytes[bytes.len() - 1] ^= 1);
    refused(KnnModel::from_bytes(&owner, &forged), ErrorKind::KeyMismatch, "altered");
    assert!((0..saved.len()).all(|len| KnnModel::from_bytes(&owner, &saved[..len]).is_err()));
    assert_eq!(format!("{model:?}"), "KnnModel(redacted)");
}
