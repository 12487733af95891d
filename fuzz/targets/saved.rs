//! Saved objects of every kind, with their checksums, signatures, tags and key ids made right.
//! What does not start like one is taken for the raw integers that other libraries give.

#![no_main]
#![allow(dead_code)]

#[path = "../../tests/promises/objects.rs"]
mod objects;
#[path = "../../tests/promises/parties.rs"]
mod parties;
#[path = "../../tests/promises/seals.rs"]
mod seals;
#[path = "../../tests/promises/settings.rs"]
mod settings;

use veilfit::*;

/// Using one of these takes a whole job, which is too slow to do for each input.
const ONLY_LOADED: [u8; 13] = [14, 15, 16, 17, 20, 40, 51, 52, 53, 60, 61, 62, 63];

fn raw_integers(input: &[u8]) {
    let Some((&width, bytes)) = input.split_first() else { return };
    let range = Range::integers(i128::MIN, i128::MAX).unwrap();
    if let Ok(values) = Plaintexts::from_steps(&range, bytes, width.into()) {
        assert_eq!(*values.to_steps(width.into()).unwrap(), bytes);
    }
    _ = Ciphertexts::import(parties::key(), &range, &bytes[..bytes.len().min(512)]);
}

libfuzzer_sys::fuzz_target!(init: set_threads(1), |input: &[u8]| {
    if !input.starts_with(b"V") {
        return raw_integers(input);
    }
    let (mut object, Some(&kind)) = (input.to_vec(), input.get(seals::KIND)) else { return };
    seals::mend(&mut object);
    _ = Facts::of_saved(&object, Some(parties::key()));
    let is_old = object.get(seals::FORMAT) == Some(&1);
    let setting = if is_old { &settings::FORMAT_1 } else { &settings::FORMAT_2 };
    if let Ok(meaning) = objects::open(setting, kind, &object)
        && !ONLY_LOADED.contains(&kind)
    {
        _ = meaning();
    }
});
