//! Huge length fields, and inputs past the limits in docs/, in a process that has 1 GB.

use std::process::Command;
use std::{env, thread};

use veilfit::*;

use crate::fixtures::{Fixture, saved_objects};
use crate::lengths::length_fields;
use crate::parties::*;
use crate::seals::mend;

/// Runs the calling test again in a process with 1 GB of address space, and there runs `check`.
fn in_1_gb(check: fn() -> Result<()>) {
    const CAPPED: &str = "VEILFIT_TEST_CAPPED";
    if env::var_os(CAPPED).is_some() {
        assert!(std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(1_000_000_000).is_err(), "there is no cap");
        // Each thread would reserve address space of its own.
        set_threads(1);
        return check().unwrap();
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 976562 && exec "$0" --exact "$1""#]).arg(env::current_exe().unwrap());
    let output = shell.arg(thread::current().name().unwrap()).env(CAPPED, "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains(" 1 passed"), "{}: {said}", output.status);
}

#[track_caller]
fn refused<T>(result: Result<T>, cause: &str) {
    let Err(error) = result else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error}");
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("n{index}")).collect()
}

/// Columns with these numbers of categories.
fn table(categories: &[usize], labels: usize) -> Result<TableSchema> {
    let column = |(name, &count): (String, _)| Column::categorical(&name, &names(count));
    TableSchema::new(
        names(categories.len()).into_iter().zip(categories).map(column).collect::<Result<_>>()?,
        &names(labels),
    )
}

fn rows(schema: &TableSchema, count: usize) -> Result<Rows> {
    let (mut rows, cells) = (Rows::new(schema), vec![0.0; schema.columns().len()]);
    (0..count).try_for_each(|_| rows.push_f64(&cells, Some(&schema.labels()[0]))).map(|()| rows)
}

#[test]
fn a_huge_length_in_a_saved_object_is_refused() {
    const CAUSES: [&str; 6] = [
        "a size field says",
        "ends too early",
        "an upload has 1 to",
        "the collection would have over",
        "a query has 1 to",
        "not laid out as the schema",
    ];
    in_1_gb(|| {
        // Deliveries differ only in their subjects.
        let differs = |fixture: &Fixture| fixture.kind != 12 || fixture.name == "v1/numbers.delivery";
        for fixture in saved_objects().filter(differs).filter(|fixture| !fixture.is_old_query()) {
            let Fixture { name, kind, bytes, .. } = fixture;
            for place in length_fields(bytes) {
                // The first is within the limit of a vector, which would then take 4 GB.
                for change in [1 << 23, 1 << 24, 1 << 32, 1 << 63, u64::MAX] {
                    let mut object = bytes.to_vec();
                    // This also changes a field that is encrypted.
                    object[place..].iter_mut().zip(change.to_le_bytes()).for_each(|(byte, change)| *byte ^= change);
                    mend(&mut object);
                    let error = if kind == 12 { ANN.open(&object, SUBJECT).err() } else { fixture.open(&object).err() };
                    let said = error.map_or("no error".into(), |error| error.to_string());
                    assert!(CAUSES.iter().any(|cause| said.contains(cause)), "{name}, {change:#x} at {place}: {said}");
                }
            }
        }
        Ok(())
    });
}

#[test]
fn keys_numbers_and_parties_past_a_limit_are_refused() {
    in_1_gb(|| {
        refused(SecretKey::generate(1 << 40), "2048, 3072 or 4096");
        refused(SECRET.split(2, 1 << 40), "n ≤ 64");
        refused(PublicKey::from_phe(&[b' '; 65_537]), "too many for a key");

        let range = Range::integers(0, 1)?;
        refused(Range::parse("0", "1e2000000000", 0), "more than 1300 digits");
        refused(Range::parse("0", "0", u32::MAX), "limit of 1300");
        refused(Plaintexts::from_i64(&range, &vec![0; MAX_VALUES + 1]), "at most 16777216 values");
        refused(Plaintexts::from_steps(&range, &vec![0; MAX_VALUES + 1], 1), "at most 16777216 values");
        refused(Plaintexts::from_f64(&range, &vec![0.0; MAX_VALUES + 1]), "at most 16777216 values");
        let numbers = br#"{"v":"1","e":0}"#.repeat(MAX_VALUES + 1);
        refused(Ciphertexts::from_phe(key(), &range, &numbers), "at most 16777216 values");
        refused(small(&[1]).to_steps(1 << 40), "1 to 1024 bytes");
        refused(Ciphertexts::from_phe(key(), &range, br#"{"v": "1", "e": 2000000000}"#), "past ±325");
        refused(Aggregator::new(&HOLDERS[0].0, &FEDERATION)?.sum(&range, MAX_VALUES + 1), "16777216");

        let (mut roster, x) = (Roster::new(key()), key().encrypt(&small(&[1]))?);
        refused(roster.add_server(&"n".repeat(256), Role::Node, &identity("node").public()), "1 to 255 bytes");
        let mut add = |name: &String| roster.add_server(name, Role::Node, &Identity::generate()?.public());
        refused(names(65).iter().try_for_each(&mut add), "at most 64 servers");
        refused(store().deliver(&x, "ann", &"s".repeat(1025)), "at most 1024 bytes");
        refused(store().multiply(&x, &x)?.receive("lead", &vec![0; (1 << 20) + 1]), "limit of 1 MiB");
        refused(INPUTS[0].text_upload(&"i".repeat(256)), "1 to 255 bytes");
        Ok(())
    });
}

#[test]
fn rules_and_jobs_past_a_limit_are_refused() {
    in_1_gb(|| {
        let listing = |count| format!(r#"{{"ask": {:?}}}"#, names(count));
        refused(Rules::from_json(&listing(10_001)), "at most 10000 owners");
        refused(Rules::from_json(&listing(1_400_000)), "at most 10000 owners");
        refused(Rules::from_json(&format!("{{{}}}", " ".repeat(16 << 20))), "over 16 MiB");
        refused(Rules::from_json(&format!(r#"{{"ask": ["{}"]}}"#, "n".repeat(256))), "1 to 255 bytes");
        refused(Rules::from_json(&format!(r#"{{"jobs": {}"#, "[".repeat(1 << 20))), "the rules are invalid");
        refused(Rules::from_json(r#"{"max_runs": 18446744073709551616}"#), "the rules are invalid");
        refused(ROSTER.clone().set_name(&"n".repeat(256)), "1 to 255 bytes");
        refused(ANN.withdrawal(&"i".repeat(256)), "1 to 255 bytes");

        let collection = logistic_collection(file("v2/ann.logistic-upload"))?;
        let train = |run: &str, recipients| {
            store().train_logistic(&collection, run, &vec!["ann"; recipients], &LogisticOptions::default())
        };
        refused(train(SUBJECT, (1 << 16) + 1), "at most 65536 recipients");
        refused(train(&"r".repeat(256), 1), "at most 255 bytes");
        Ok(())
    });
}

#[test]
fn text_and_baskets_past_a_limit_are_refused() {
    in_1_gb(|| {
        let widest = TextFeatures::hashed(1 << 20)?;
        refused(TextFeatures::hashed((1 << 20) + 1), "1 to 1048576 buckets");
        refused(TextFeatures::vocabulary(&names((1 << 20) + 1)), "at most 1048576 words");
        refused(TextSchema::new(&names(1025), TEXT.features(), 1, 1), "1 to 1024 classes");
        refused(TextSchema::new(&names(16), &widest, 1, 1), "limit of 16777216 counts");
        refused(TextSchema::new(&names(2), &widest, 2, (1 << 47) + 1), "2⁴⁸");

        let mut documents = Documents::new(&widest);
        refused(documents.push_text(&" ".repeat((64 << 20) + 1)), "at most 64 MiB");
        // NFKC makes this eleven times as long.
        refused(documents.push_text(&"\u{fdfa}".repeat((64 << 20) / 3)), "at most 64 MiB");
        refused(documents.push_text(&"a ".repeat((1 << 20) + 1)), "at most 1048576 tokens");
        (0..17).try_for_each(|_| documents.push_text(""))?;
        refused(ANN.text_query(&text_schema(&widest), &documents), "1 to 16 documents");

        refused(BasketSchema::new(&names((1 << 16) + 1)), "1 to 65536 items");
        refused(BasketSchema::new(&["i".repeat(1025)]), "1 to 1024 bytes");
        let mut baskets = Baskets::new(&BasketSchema::new(&names(1 << 16))?);
        refused((0..=1 << 16).try_for_each(|_| baskets.push(&["n0"])), "at most 65536 baskets");
        let mining = Mining { max_candidates: MAX_CANDIDATES + 1, ..Mining::new(MinSupport::Count(1)) };
        refused(store().mine_itemsets(&basket_collection(file("v2/ann.basket-upload"))?, &mining), "1048576");
        Ok(())
    });
}

#[test]
fn tables_past_a_limit_are_refused() {
    in_1_gb(|| {
        refused(table(&vec![1; MAX_COLUMNS + 1], 2), "1 to 65536 columns");
        refused(table(&[MAX_CATEGORIES + 1], 2), "1 to 65536 categories");
        refused(table(&[1], MAX_LABELS + 1), "1 to 4096 labels");
        refused(Column::categorical(&"n".repeat(1025), &["a"]), "longer than 1024 bytes");
        refused(Column::numeric("x", &Range::parse("0", "0", 101)?, false), "more than 100 decimals");
        refused(Column::numeric("x", &Range::integers(0, 1 << 63)?, false), "more than 63 bits");
        for (start, entry, limit) in [
            (r#"{"labels": ["#, r#""a","#, "4096"),
            (r#"{"columns": ["#, r#"{"name":"a"},"#, "65536"),
            (r#"{"columns": [{"categories": ["#, r#""a","#, "65536"),
        ] {
            let json = start.to_owned() + &entry.repeat(20_000_000);
            refused(TableSchema::from_json(&json), &format!("limit of {limit} entries"));
        }

        refused(BayesTally::new(&table(&[MAX_CATEGORIES], MAX_LABELS)?), "limit of 4194304");

        let (long, wide) = (rows(&TABLE, (1 << 20) + 1)?, rows(&table(&[1022], 2)?, (1 << 16) + 1)?);
        refused(KnnModel::new(&long, 1), "1 to 1048576 training rows");
        refused(KnnModel::new(&wide, 1), "up to 16777216 values");
        refused(KnnModel::new(&wide, MAX_NEIGHBOURS + 1), "k must be 1 to 1024");
        let vast = TableSchema::new(vec![Column::numeric("x", &Range::integers(0, 1 << 60)?, false)?], &["a"])?;
        refused(KnnModel::new(&rows(&vast, 1)?, 1), "too wide");

        refused(table(&[1023], 2)?.check_for_logistic(), "more than 1023 features");
        refused(table(&[1022], 5)?.check_for_logistic(), "at most 4 labels");
        refused(ANN.logistic_upload("long", &long), "1 to 1048576 rows");
        refused(ANN.logistic_upload("wide", &wide), "1 to 65536 rows");
        refused(ANN.logistic_query(&wide), "1 to 65536 rows");
        refused(LogisticOptions { c: 10_001.0, iterations: None }.check(), "0.0001 to 10000");
        refused(LogisticOptions { c: 1.0, iterations: Some(101) }.check(), "1 to 100 iterations");
        Ok(())
    });
}
