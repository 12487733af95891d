//! Every JSON form, decimal text and the tokeniser.

#![no_main]
#![allow(dead_code)]

#[path = "../../tests/promises/objects.rs"]
mod objects;
#[path = "../../tests/promises/parties.rs"]
mod parties;

use veilfit::*;

libfuzzer_sys::fuzz_target!(init: set_threads(1), |text: &str| {
    _ = objects::open_json(text).and_then(|meaning| meaning());
    tokenise(text);

    let words: Vec<_> = text.split(',').take(4).collect();
    _ = Rows::new(&parties::TABLE).push_text(&[words[0], "red"], None);
    _ = Column::covering("x", &words, 18);
    if let [min, max, value, decimals] = words[..]
        && let Ok(range) = Range::parse(min, max, decimals.parse().unwrap_or(0))
        && let Ok(values) = Plaintexts::parse(&range, &[value])
    {
        let printed = values.to_strings();
        assert_eq!(Plaintexts::parse(&range, &printed).unwrap().to_strings(), printed);
        _ = (values.to_i64(), values.to_f64(), values.to_steps(8));
    }
});
