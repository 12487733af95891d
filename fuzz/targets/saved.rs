//! Saved objects of every kind, with their checksums, signatures, tags and key ids made right.

#![no_main]
#![allow(dead_code)]

#[path = "../../tests/promises/objects.rs"]
mod objects;
#[path = "../../tests/promises/parties.rs"]
mod parties;
#[path = "../../tests/promises/seals.rs"]
mod seals;

/// Using one of these takes a whole job, which is too slow to do for each input.
const ONLY_LOADED: [u8; 11] = [14, 15, 16, 17, 40, 52, 53, 60, 61, 62, 63];

libfuzzer_sys::fuzz_target!(init: veilfit::set_threads(1), |input: &[u8]| {
    let (mut object, Some(&kind)) = (input.to_vec(), input.get(seals::KIND)) else { return };
    seals::mend(&mut object);
    if let Ok(meaning) = objects::open(kind, &object)
        && !ONLY_LOADED.contains(&kind)
    {
        _ = meaning();
    }
});
