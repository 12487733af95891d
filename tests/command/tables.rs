//! Tables as pandas, R and spreadsheets save them, against plain kNN and naive Bayes on the numbers that they hold.

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use crate::support::Folder;

const KNN: &str = "knn --train train.csv --test test.csv -k 1";
const FEDERATED: &str = "federated --bits 2048 --train 1.csv 2.csv 3.csv";

/// Two numbers, and the label 0 or 1.
type Row = ([f64; 2], usize);

/// The first number is a small whole one, and the second an unrounded float.
fn rows(count: usize, seed: u64) -> Vec<Row> {
    let mut rng = ChaCha20Rng::seed_from_u64(seed);
    let mut uniform = || f64::from(rng.next_u32()) / f64::from(u32::MAX);
    let row = |label: usize| ([(uniform() * 4.0).floor() + label as f64, uniform() + label as f64 / 2.0], label);
    (0..count).map(|place| place % 2).map(row).collect()
}

fn table(header: &str, rows: &[Row], line: impl Fn(usize, &Row) -> String) -> String {
    rows.iter().enumerate().fold(format!("{header}\n"), |file, (place, row)| file + &line(place, row) + "\n")
}

fn plain(rows: &[Row]) -> String {
    table("x,y,label", rows, |_, ([x, y], label)| format!("{x},{y},{label}"))
}

fn nearest(train: &[Row], test: &[Row]) -> Vec<String> {
    // The squared distance less the query's own norm, which an outlier's would swamp.
    let rank = |row: &Row, query: &Row| (0..2).map(|at| row.0[at] * (row.0[at] - 2.0 * query.0[at])).sum::<f64>();
    let label = |query| train.iter().min_by(|a, b| rank(a, query).total_cmp(&rank(b, query))).unwrap().1.to_string();
    test.iter().map(label).collect()
}

/// The probability of the label 1, for labels that are equally common.
fn gaussian_bayes(train: &[Row], query: &Row) -> f64 {
    let ln_density = |label: usize, at: usize| {
        let values: Vec<_> = train.iter().filter(|row| row.1 == label).map(|row| row.0[at]).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64;
        -0.5 * (variance.ln() + (query.0[at] - mean).powi(2) / variance)
    };
    1.0 / (1.0 + (0..2).map(|at| ln_density(0, at) - ln_density(1, at)).sum::<f64>().exp())
}

#[track_caller]
fn assert_bayes(lines: &[String], train: &[Row], test: &[Row]) {
    assert_eq!(lines.len(), test.len());
    for (line, query) in lines.iter().zip(test) {
        let (label, probability) = line.split_once('\t').unwrap();
        let probability: f64 = probability.parse().unwrap();
        let of_one = if label == "1" { probability } else { 1.0 - probability };
        assert!(["0", "1"].contains(&label) && (of_one - gaussian_bayes(train, query)).abs() < 1e-5, "{line}");
    }
}

#[test]
fn bayes_is_right_far_from_zero_beside_noise_and_outside_the_range() {
    const NANOSECONDS: i64 = 1_767_225_600_000_000_000;
    let folder = Folder::new();
    let train = rows(40, 1);
    let mut test = rows(6, 2);
    test.extend([([-2.0, 0.7], 0), ([14.0, -1.5], 1)]);
    let write = |name: &str, rows: &[Row], suffix: &str| {
        let line = |place: usize, ([x, y], label): &Row| {
            format!("{},{y},{},{label}{suffix}", NANOSECONDS + *x as i64, ["1.0", "0.9999999999999999"][place % 3 % 2])
        };
        folder.write(name, table("x,y,total,label", rows, line));
    };
    write("1.csv", &train[..20], ".0");
    write("2.csv", &train[20..], "");
    write("3.csv", &[], "");
    write("test.csv", &test, ".00");
    let trained = folder.run(&format!("{FEDERATED} --model model.json"));
    assert!(trained.lines.is_empty() && trained.notes.contains("3.csv: the file has no rows"), "{}", trained.notes);
    assert_bayes(&folder.run("predict --model model.json test.csv --probability").lines, &train, &test);
    folder.refused(FEDERATED, "--test");
    folder.refused("predict --model test.csv test.csv", "test.csv: not a model");
}

#[test]
fn a_saved_logistic_model_predicts_any_number() {
    let folder = Folder::new();
    folder.write(
        "model.json",
        r#"{"kind": "veilfit logistic regression 1", "rows": 9, "gradient_norm": 0,
        "schema": {"labels": ["no", "yes"], "columns": [{"name": "x", "min": 0, "max": 1},
            {"name": "y", "min": 0, "max": 1, "clip": true}, {"name": "z", "categories": ["1", "True"]}]},
        "classifiers": [{"label": "yes", "intercept": -1, "columns": [{"name": "x", "slope": 1, "empty": 0},
            {"name": "y", "slope": 2, "empty": 0}, {"name": "z", "categories": [1, -1], "empty": 0}]}]}"#,
    );
    folder.write("test.csv", "x,y,z,label\n0.5,0,1.0,YES\n,,,\n-3,70,TRUE,no\n1e30,0,2,no\n");
    let printed = folder.run("predict --model model.json test.csv");
    // σ(0.5), σ(3) and σ(10³⁰).
    assert_eq!(printed.lines, ["yes\t0.6225", "no\t0.9526", "yes\t1.0000"]);
    for note in ["test.csv, line 3: a row of only separators", "\"z\": 1 of 3 cells match no category", "2 of 3"] {
        assert!(printed.notes.contains(note), "{}", printed.notes);
    }
    folder.refused("predict --model model.json test.csv --ignore y", "cannot leave out \"y\"");
}

#[test]
fn neighbours_are_right_beside_large_numbers_and_for_outliers() {
    let folder = Folder::new();
    let mut train = rows(30, 3);
    let mut test = rows(8, 4);
    let seconds = |rows: &[Row]| table("x,y,label", rows, |_, ([x, y], label)| format!("{},{y},{label}", x + 1.7e9));
    folder.write("train.csv", seconds(&train));
    folder.write("test.csv", seconds(&test));
    assert_eq!(folder.run(&format!("{KNN} --save-schema 1.json")).lines, nearest(&train, &test));

    test.extend([([0.625, 0.6], 0), ([-900.0, 0.2], 0), ([1.0, 99_999.0], 1)]);
    folder.write("test.csv", seconds(&test));
    assert_eq!(folder.run(&format!("{KNN} --save-schema 2.json")).lines, nearest(&train, &test));
    assert_eq!(folder.read("1.json"), folder.read("2.json"));
    folder.refused(&format!("{KNN} --schema 1.json"), "test.csv: row 9, column \"x\": the number has more than 0");

    folder.write("test.csv", plain(&test[..8]));
    train[7].0[1] = 99_999_999.0;
    folder.write("train.csv", plain(&train));
    assert_eq!(folder.run(KNN).lines, nearest(&train, &test[..8]));
    train[7].0[1] = 1e15;
    folder.write("train.csv", plain(&train));
    folder.refused(KNN, "the numbers of column \"y\" lie so far apart");
}

#[test]
fn a_column_that_is_no_feature_is_left_out_or_named() {
    let folder = Folder::new();
    let train = rows(40, 5);
    let test = rows(6, 6);
    folder.write("test.csv", plain(&test));
    let write = |name: &str, cell: fn(usize) -> String| {
        let line = |place, ([x, y], label): &Row| format!("{},{x},{y},{label}", cell(place));
        folder.write("train.csv", table(&format!("{name},x,y,label"), &train, line));
    };
    for (name, cell, finding) in [
        ("X1", (|place| (place + 1).to_string()) as fn(usize) -> String, "seems to number the rows"),
        ("shuffled", |place| (place * 17 % 41).to_string(), "seems to number the rows"),
        ("Case No", |place| (place * place * 7919).to_string(), "seems to number the rows"),
        ("PatientId", |place| (place / 10).to_string(), "is named like an id"),
        ("who", |place| format!("R{}", place / 2), "has 20 different values in 40 cells"),
        ("seen", |place| format!("2026-01-0{}", place % 3 + 1), "holds dates"),
        ("seen", |place| format!("{} Mar 2026", place % 3 + 1), "holds dates"),
    ] {
        write(name, cell);
        folder.refused(&format!("{KNN} --save-schema schema.json"), &format!("column {name:?} {finding}"));
    }
    assert_eq!(folder.run(&format!("{KNN} --ignore Seen")).lines, nearest(&train, &test));
    folder.refused(&format!("{KNN} --ignore seen --numeric seen"), "named twice");
    for (name, cell) in [("Unnamed: 0", (|place| place.to_string()) as fn(usize) -> String), ("notes", |_| "".into())] {
        write(name, cell);
        let printed = folder.run(KNN);
        assert!(printed.lines == nearest(&train, &test) && printed.notes.contains(name), "{}", printed.notes);
    }
    write("hour", |place| place.to_string());
    assert_eq!(folder.run("knn --train train.csv --numeric hour --query 900,0,0 -k 1").lines, ["1"]);
}

#[test]
fn units_and_dashes_are_read_when_asked_for() {
    let folder = Folder::new();
    let numeric = format!("{KNN} --numeric x");
    for (train, test) in [("1.5%,a\n10 %,b", "7%"), ("-$1.5,a\n\"$1,000.5\",b", "$600"), ("1.5 kg,a\n9 kg,b", "7 kg")] {
        folder.write("train.csv", format!("x,label\n{train}\n"));
        folder.write("test.csv", format!("x\n{test}\n"));
        folder.refused(KNN, "line 2, column \"x\": it is not a plain number; --numeric");
        assert_eq!(folder.run(&numeric).lines, ["b"]);
        folder.write("test.csv", "x\n0.07\n");
        folder.refused(&numeric, "test.csv, line 2, column \"x\": its unit is \"\"");
    }
    folder.write("train.csv", "x,label\n-,a\n-,a\n-,a\n2,b\n");
    folder.refused(KNN, "column \"x\": it is not a plain number");
    folder.refused(&numeric, "column \"x\": the cell is empty");
    folder.write("train.csv", "x,label\nnone,a\nnone,a\nnone,a\n2,b\n3,b\n");
    folder.refused(KNN, "column \"x\" has mostly words");
}

#[test]
fn codes_that_only_zeros_or_case_tell_apart_need_a_schema() {
    let folder = Folder::new();
    let categorical = format!("{KNN} --categorical x");
    for (one, other) in [("1.1", "1.10"), ("1", "01"), ("1000", "1e3"), ("AA", "Aa")] {
        folder.write("train.csv", format!("x,label\n{one},a\n{other},b\n"));
        folder.write("test.csv", format!("x\n{other}\n{one}\n"));
        folder.refused(&categorical, "line 3, column \"x\"");
        let column = format!(r#"{{"name": "x", "categories": ["{one}", "{other}"]}}"#);
        folder.write("schema.json", format!(r#"{{"labels": ["a", "b"], "columns": [{column}]}}"#));
        assert_eq!(folder.run(&format!("{KNN} --schema schema.json")).lines, ["b", "a"]);
    }
    folder.write("train.csv", "x,label\n2,TRUE\n1.0,False\n+1,FALSE\n2.00,TRUE\n1,False\n");
    folder.write("test.csv", "x\n1.00\n02\n");
    assert_eq!(folder.run(&categorical).lines, ["False", "TRUE"]);
    folder.write("train.csv", "x,label\n1,True\n2,1\n");
    folder.refused(KNN, "column \"label\" has both true and 1");
}

#[test]
fn a_file_that_shows_no_decimal_mark_takes_that_of_the_others() {
    let folder = Folder::new();
    folder.write("train.csv", "x\tlabel\n2.400,5\tbig\n2,5\tsmall\n");
    folder.write("test.csv", "x\tlabel\n2,500\t\n");
    assert_eq!(folder.run(KNN).lines, ["small"]);
    folder.write("test.csv", "x\tlabel\n2.500\t\n");
    folder.refused(KNN, "test.csv, line 2, column \"x\": the number could be a fraction or thousands");
    assert_eq!(folder.run(&format!("{KNN} --decimal-mark comma")).lines, ["big"]);
}

#[test]
fn row_names_from_r_are_left_out() {
    let folder = Folder::new();
    for (train, test) in [
        ("\"x\" \"label\"\n\"1\" 9 \"a b\"\n\"2\" 1 \"c\"\n", "\"x\"\n\"7\" 2\n\"1\" 8\n"),
        ("\"x\",\"label\"\n\"1\",9,\"a b\"\n\"2\",1,\"c\"\n", "x\n2\n8\n"),
        ("x\tlabel\n1\t9\ta b\n2\t1\tc\n", "x\n2\n8\n"),
    ] {
        folder.write("train.csv", train);
        folder.write("test.csv", test);
        let printed = folder.run(KNN);
        assert!(printed.lines == ["c", "a b"] && printed.notes.contains("without a name"), "{train}");
    }
    folder.write("train.csv", "x,label\n1,5,a\n2,5,b\n");
    folder.refused(KNN, "line 2: the row has 3 cells");
}

#[test]
fn a_table_of_many_batches_is_read_whole_and_its_lines_are_counted() {
    let folder = Folder::new();
    let train = rows(9000, 7);
    let test = rows(4, 8);
    // Most of the text is quoted line breaks and two-byte letters, so batches end inside both.
    let remark = |place: usize| "é\r\n".repeat(if place == 5 { 100_000 } else { 30 });
    let long = table("x,y,label,remark", &train[4..], |place, ([x, y], label)| {
        format!("{x},{y},{label},\"{}\"\r", remark(place))
    });
    folder.write("1.csv", plain(&train[..2]));
    folder.write("2.csv", plain(&train[2..4]));
    folder.write("3.csv", &long);
    folder.write("test.csv", plain(&test));
    let run = format!("{FEDERATED} --test test.csv --probability --ignore remark");
    assert_bayes(&folder.run(&run).lines, &train, &test);
    let line = long.lines().count() + 1;
    for (end, cause) in [(&b"1,2,0,\"open\n"[..], "a cell opens a quote"), (b"1,2,0,\xff\n", "the bytes are not")] {
        folder.write("3.csv", [long.as_bytes(), end].concat());
        folder.refused(&run, &format!("3.csv, line {line}: {cause}"));
    }
}
