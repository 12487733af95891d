//! Every JSON form, decimal text and the tokeniser; and the tables, lists and baskets that the command reads.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../src/bin/veilfit/input/mod.rs"]
mod input;
#[path = "../../src/bin/veilfit/io/mod.rs"]
mod io;
#[path = "../../tests/promises/objects.rs"]
mod objects;
#[path = "../../tests/promises/parties.rs"]
mod parties;
#[path = "../../tests/promises/settings.rs"]
mod settings;

use std::hint::black_box;
use std::sync::LazyLock;

use clap::Parser;
use veilfit::*;

use io::Io;

#[derive(Parser)]
struct Defaults<Options: clap::Args> {
    #[command(flatten)]
    options: Options,
}

static READING: LazyLock<input::Reading> = LazyLock::new(|| Defaults::parse_from(["fuzz"]).options);
static BASKETS: LazyLock<input::BasketFormat> = LazyLock::new(|| Defaults::parse_from(["fuzz"]).options);

fn as_a_file(bytes: &[u8]) {
    let ending = [".csv", ".tsv", ".dat", ".txt"][bytes.len() % 4];
    let mut file = tempfile::NamedTempFile::with_suffix(ending).unwrap();
    std::io::Write::write_all(&mut file, bytes).unwrap();
    let (io, path) = (&mut Io::default(), file.path());
    for table in [READING.table(io, path, &["label"]), READING.list(io, path)].into_iter().flatten() {
        _ = read_cells(&table);
    }
    _ = READING.stream(io, path, &["label"]).and_then(|table| table.each(read_cells));
    _ = BASKETS.read(io, path).and_then(|baskets| {
        let names: Vec<_> = baskets.items().iter().map(|item| item.name.clone()).collect();
        baskets.under(&BasketSchema::new(&names)?)
    });
}

fn read_cells(table: &input::Table) -> anyhow::Result<()> {
    table.rows().flatten().for_each(|cell| _ = black_box((cell.place(), cell.value(), cell.number(), cell.amount())));
    table.column("label").map(|cells| _ = cells.map(input::Cell::value).count())
}

fn as_text(text: &str) {
    _ = objects::open_json(text).and_then(|meaning| meaning());
    if let Ok(rules) = Rules::from_json(text) {
        assert_eq!(Rules::from_json(&rules.to_json()), Ok(rules));
    }
    tokenise(text);

    let words: Vec<_> = text.split(',').take(4).collect();
    _ = Rows::new(&parties::TABLE).push_text(&[words[0], "red"], None);
    _ = Column::covering("x", &words, 18);
    let mut survey = NumberSurvey::default();
    words.iter().for_each(|word| _ = black_box((survey.add(word), value_key(word))));
    _ = black_box((survey.usual_span(), survey.column("x", survey.decimals(u32::MAX))));
    if let [min, max, value, decimals] = words[..]
        && let Ok(range) = Range::parse(min, max, decimals.parse().unwrap_or(0))
        && let Ok(values) = Plaintexts::parse(&range, &[value])
    {
        let printed = values.to_strings();
        assert_eq!(Plaintexts::parse(&range, &printed).unwrap().to_strings(), printed);
        _ = (values.to_i64(), values.to_f64(), values.to_steps(8));
    }
}

libfuzzer_sys::fuzz_target!(init: set_threads(1), |bytes: &[u8]| {
    if !bytes.starts_with(b"{") {
        as_a_file(bytes);
    }
    _ = str::from_utf8(bytes).map(as_text);
});
