//! The table schema, and rows checked against it.

use rand_core::Rng;
use veilfit::ErrorKind::{Format, InvalidArgument, Range as OutOfRange};
use veilfit::*;

use crate::support::{altered, refused, seeded};

const CLINIC: &str = r#"{"labels": ["well", "ill", "Zzz"], "columns": [
    {"name": "heat", "min": -40, "max": 4.5e1, "decimals": 1},
    {"name": "cough", "categories": ["none", "dry", "湿"]}]}"#;

fn clinic() -> TableSchema {
    TableSchema::from_json(CLINIC).unwrap()
}

fn cells(rows: &Rows) -> Vec<Cell> {
    (0..rows.len()).flat_map(|row| rows.row(row)).collect()
}

fn one_column(column: &str) -> Result<TableSchema> {
    TableSchema::from_json(&format!(r#"{{"labels": ["a"], "columns": [{{"name": "x", {column}}}]}}"#))
}

#[test]
fn text_and_floats_give_the_same_cells() {
    let (mut text, mut floats) = (Rows::new(&clinic()), Rows::new(&clinic()));
    for (row, label) in [([" 36.60", "湿 "], "ill"), (["-4e1", ""], " well"), ([" ", "none"], "Zzz")] {
        text.push_text(&row, Some(label)).unwrap();
    }
    for (row, label) in [([36.6123, 2.0], "ill"), ([-40.0, f64::NAN], "well"), ([f64::NAN, -0.0], "Zzz")] {
        floats.push_f64(&row, Some(label)).unwrap();
    }
    use Cell::*;
    for rows in [text, floats] {
        assert_eq!(cells(&rows), [Number(366), Category(2), Number(-400), Empty, Empty, Category(0)]);
        assert_eq!(rows.labels().unwrap(), [1, 2, 0]);
        assert_eq!(format!("{rows:?}"), "Rows(redacted)");
    }
}

#[test]
fn a_refused_row_is_named_and_leaves_the_batch_alone() {
    let mut rows = Rows::new(&clinic());
    rows.push_text(&["1", "dry"], Some("ill")).unwrap();
    rows.clear();
    rows.push_text(&["2", "dry"], Some("ill")).unwrap();
    for (row, label, kind, cause) in [
        (
            &["45.1", "dry"][..],
            Some("ill"),
            OutOfRange,
            "row 3, column \"heat\": the number is outside the range -40.0",
        ),
        (&["1e99999", "dry"], Some("ill"), OutOfRange, "outside the range"),
        (&["1.25", "dry"], Some("ill"), OutOfRange, "more than 1 decimals"),
        (&["inf", "dry"], Some("ill"), InvalidArgument, "not a decimal number"),
        (&["1", "wet"], Some("ill"), OutOfRange, "row 3, column \"cough\": the category is not"),
        (&["1", "dry"], Some("sick"), InvalidArgument, "row 3: the label is not"),
        (&["1", "dry"], None, InvalidArgument, "every row"),
        (&["1"], Some("ill"), InvalidArgument, "1 cells"),
    ] {
        assert_eq!(refused(rows.push_text(row, label), kind, cause).index(), Some(2));
    }
    refused(rows.push_f64(&[f64::INFINITY, 0.0], Some("ill")), OutOfRange, "outside the range");
    refused(rows.push_f64(&[1.0, 0.5], Some("ill")), InvalidArgument, "whole number");
    refused(rows.push_f64(&[1.0, 3.0], Some("ill")), OutOfRange, "category");
    assert_eq!((cells(&rows), rows.labels().unwrap()), (vec![Cell::Number(20), Cell::Category(1)], &[1][..]));
}

#[test]
fn a_row_to_predict_may_hold_a_new_category() {
    let mut rows = Rows::new(&clinic());
    rows.push_text(&["", "wet"], None).unwrap();
    rows.push_f64(&[f64::NAN, -1.0], None).unwrap();
    assert_eq!(cells(&rows), [Cell::Empty, Cell::Unknown, Cell::Empty, Cell::Unknown]);
    refused(rows.labels(), InvalidArgument, "need labels");
}

#[test]
fn rounding_goes_to_the_nearest_step_and_ties_to_even() {
    let schema = one_column(r#""min": -9e16, "max": 9e16, "decimals": 2, "round": true"#).unwrap();
    let mut rng = seeded(1);
    let random = (0..3000).map(|place| (rng.next_u64() % 10u64.pow(place % 16)) as i64 * (place as i64 % 3 - 1));
    for thousandths in [5, 15, 25, -5, -15, 4, 6, 2675, 995].into_iter().chain(random) {
        let (down, rest) = (thousandths.div_euclid(10), thousandths.rem_euclid(10));
        let nearest = down + i64::from(rest > 5 || rest == 5 && down % 2 != 0);
        let (text, mut rows) = (format!("{thousandths}e-3"), Rows::new(&schema));
        rows.push_text(&[&text], None).unwrap();
        rows.push_f64(&[text.parse().unwrap()], None).unwrap();
        assert_eq!(cells(&rows), [Cell::Number(nearest); 2], "{text}");
    }
    let mut rows = Rows::new(&schema);
    ["0.0050001", "1e-400", "89999999999999999.99"].iter().for_each(|text| rows.push_text(&[text], None).unwrap());
    assert_eq!(cells(&rows), [1, 0, 8_999_999_999_999_999_999].map(Cell::Number));
}

#[test]
fn a_schema_survives_both_forms_and_any_change_shows_in_its_digest() {
    let schema = clinic();
    assert_eq!(schema.labels(), ["Zzz", "ill", "well"]);
    assert_eq!(TableSchema::from_json(&schema.to_json()).unwrap().columns(), schema.columns());
    assert_eq!(TableSchema::from_bytes(&schema.to_bytes()).unwrap().columns(), schema.columns());
    assert!(TableSchema::from_bytes(&altered(&schema.to_bytes(), |bytes| bytes[38] = 200)).is_err());
    for (from, to) in
        [("-40", "-41"), (": 1}", ": 2}"), (": 1}", ": 1, \"round\": true}"), ("dry", "Dry"), ("ill", "i")]
    {
        assert_ne!(TableSchema::from_json(&CLINIC.replace(from, to)).unwrap().digest(), schema.digest(), "{to}");
    }
    let widest = one_column(r#""min": -9223372036854775807, "max": 9223372036854775807"#).unwrap();
    assert_eq!(TableSchema::from_json(&widest.to_json()).unwrap().columns()[0].bounds(), (-i64::MAX, i64::MAX));
}

#[test]
fn a_bad_schema_is_refused_with_its_cause() {
    for (column, kind, cause) in [
        (r#""min": 0"#, InvalidArgument, "needs either"),
        (r#""min": 0, "max": 1, "categories": ["a"]"#, InvalidArgument, "needs either"),
        (r#""min": 2, "max": 1"#, InvalidArgument, "column \"x\": the range's minimum is above"),
        (r#""min": 0, "max": 0.5"#, OutOfRange, "more than 0 decimals"),
        (r#""min": 0, "max": 1e10, "decimals": 9"#, OutOfRange, "63 bits"),
        (r#""min": 0, "max": 1, "decimal": 1"#, Format, "unknown field `decimal`"),
        (r#""categories": []"#, InvalidArgument, "1 to 65536 categories"),
        (r#""categories": ["a", "a"]"#, InvalidArgument, "twice"),
        (r#""categories": ["a "]"#, InvalidArgument, "space"),
        (r#""categories": ["a"]}, {"name": "x", "categories": ["b"]"#, InvalidArgument, "named twice"),
    ] {
        refused(one_column(column), kind, cause);
    }
    refused(TableSchema::from_json(&CLINIC.replace("Zzz", "ill")), InvalidArgument, "named twice");
    refused(TableSchema::from_json(&CLINIC.replace("Zzz", "a\\tb")), InvalidArgument, "control character");
}

#[test]
fn a_covering_column_is_coarse_and_fits() {
    for (numbers, expected) in [
        (&["0.0042", "0"][..], r#""min": 0, "max": 0.01, "decimals": 4"#),
        (&["-3", "17.50", "250"], r#""min": -1000, "max": 1000, "decimals": 1"#),
        (&["0.30000000000000004", "123.4"], r#""min": 0, "max": 1000, "decimals": 9, "round": true"#),
        (&["1e-400"], r#""min": 0, "max": 1e-100, "decimals": 100, "round": true"#),
        (&[], r#""min": 0, "max": 1"#),
    ] {
        assert_eq!([Column::covering("x", numbers, 12).unwrap()], one_column(expected).unwrap().columns());
    }
    assert_eq!(refused(Column::covering("x", ["99", "100"], 2), OutOfRange, "more than 2 digits").index(), Some(1));
}

#[test]
fn a_value_is_the_same_in_every_spelling() {
    let groups: [&[&str]; 10] = [
        &["1", "1.0", "1.00", "+1", "01", "1,0", "1.000000000000000000e+00", "１"],
        &["-0.5", "−0,50", "-.5"],
        &["0", "-0.0"],
        &["1000", "1e3"],
        &["1,000"],
        &["9007199254740993"],
        &["9007199254740992"],
        &["True", "TRUE", "true"],
        &["far south", "Far\u{a0}South", "far  south.", "far south\u{200b}"],
        &["l'été", "L’E\u{301}TE\u{301}"],
    ];
    let names = groups.map(|group| group[0]);
    let table = TableSchema::new(vec![Column::categorical("x", &names).unwrap()], &names).unwrap();
    let text = TextSchema::new(&names, &TextFeatures::hashed(4).unwrap(), 1, 1).unwrap();
    let baskets = BasketSchema::new(&names).unwrap();
    for (place, group) in groups.iter().enumerate() {
        for spelling in *group {
            let mut rows = Rows::new(&table);
            rows.push_text(&[spelling], Some(spelling)).unwrap();
            assert_eq!(cells(&rows), [Cell::Category(place)], "{spelling}");
            assert_eq!(table.labels()[rows.labels().unwrap()[0]], group[0]);
            assert_eq!(text.classes()[text.class_of(spelling).unwrap()], group[0]);
            assert_eq!(baskets.items()[baskets.item_of(spelling).unwrap()], group[0]);
        }
    }
}

#[test]
fn a_schema_that_lists_two_spellings_keeps_them_apart() {
    let stated = one_column(r#""categories": ["1.1", "1.10", "AA", "Aa"]"#).unwrap();
    let mut rows = Rows::new(&TableSchema::from_bytes(&stated.to_bytes()).unwrap());
    ["1.10", "1.1", "Aa", "AA"].iter().for_each(|text| rows.push_text(&[text], None).unwrap());
    assert_eq!(cells(&rows), [1, 0, 3, 2].map(Cell::Category));
    refused(rows.push_text(&["aa"], None), InvalidArgument, "column \"x\": it looks like several");
}

#[test]
fn a_column_that_clips_takes_any_number_as_its_nearer_end() {
    let schema = one_column(r#""min": -1, "max": 2.5, "decimals": 1, "clip": true"#).unwrap();
    let plain = Column::numeric("x", &Range::parse("-1", "2.5", 1).unwrap(), false).unwrap();
    assert_eq!(schema.columns(), [plain.clipping().unwrap()]);
    assert_ne!(schema, TableSchema::new(vec![plain], &["a"]).unwrap());
    assert_eq!(TableSchema::from_json(&schema.to_json()).unwrap(), schema);
    let mut rows = Rows::new(&TableSchema::from_bytes(&schema.to_bytes()).unwrap());
    ["2.51", "-7", "1e40", "-1e40", "0.3"].iter().for_each(|text| rows.push_text(&[text], Some("a")).unwrap());
    rows.push_f64(&[-1e300], Some("a")).unwrap();
    assert_eq!(cells(&rows), [25, -10, 25, -10, 3, -10].map(Cell::Number));
    refused(rows.push_text(&["0.25"], Some("a")), OutOfRange, "more than 1 decimals");
    refused(rows.push_f64(&[f64::INFINITY], Some("a")), OutOfRange, "outside the range");
    refused(one_column(r#""categories": ["a"], "clip": true"#), InvalidArgument, "needs either");
}

#[test]
fn a_row_to_predict_keeps_a_number_that_its_column_cannot_hold() {
    let schema = one_column(r#""min": 0, "max": 10"#).unwrap();
    let client = KnnClient::new(&Identity::generate().unwrap(), &Identity::generate().unwrap().public(), &schema);
    let mut rows = Rows::new(&schema);
    rows.push_text(&["10"], None).unwrap();
    for (number, cause) in [("10.5", "outside the range"), ("-1e30", "outside"), ("2.5", "more than 0 decimals")] {
        rows.push_text(&[number], None).unwrap();
        assert_eq!(refused(client.as_ref().unwrap().classify(&rows).map(drop), OutOfRange, cause).index(), Some(1));
        rows.truncate(1);
        rows.expect_within_schema().unwrap();
    }
    refused(rows.push_text(&["1e999"], None), OutOfRange, "outside the range");
    refused(rows.push_f64(&[f64::INFINITY], None), OutOfRange, "outside the range");
}

#[test]
fn a_surveyed_column_keeps_the_digits_in_which_numbers_differ() {
    for (numbers, expected) in [
        (&["-3", "17.50", "250"][..], r#""min": -1000, "max": 1000, "decimals": 1"#),
        (&["1767225600000000110", "1767225600000000097"], r#""min": 1767225600e9, "max": 1767225600000000200"#),
        (&["-5000.000000000000002", "-5000"], r#""min": -5000.00000000000001, "max": -5000, "decimals": 15"#),
        (&["0", "5000000000000000001"], r#""min": 0, "max": 6e18"#),
        (&["0.12345678901234567", "999"], r#""min": 0, "max": 1000, "decimals": 15, "round": true"#),
        (&["0.9999999999999999", "1.0"], r#""min": 0, "max": 10, "round": true"#),
        (&["0.49999999999999994", "5.000000000000001110e-01"], r#""min": 0, "max": 1, "decimals": 1, "round": true"#),
    ] {
        let mut survey = NumberSurvey::default();
        numbers.iter().for_each(|number| survey.add(number).unwrap());
        assert_eq!([survey.column("x", survey.decimals(u32::MAX)).unwrap()], one_column(expected).unwrap().columns());
    }
}
