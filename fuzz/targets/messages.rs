//! A party that changes one record of a job before it seals it. The answer may then be wrong, but nobody may panic.

#![no_main]
#![allow(dead_code)]

#[path = "../../tests/promises/parties.rs"]
mod parties;
#[path = "../../tests/promises/systems.rs"]
mod systems;

use std::cell::{Cell, OnceCell};

use parties::{INPUTS, Servers};
use systems::{Job, SYSTEMS};

/// Most of the parsing is of records this short, which describe what follows.
const SHORT_BYTES: usize = 200;

thread_local! {
    /// Each job, and the length of each of its records.
    static JOBS: [OnceCell<(Job, Vec<usize>)>; SYSTEMS.len()] = Default::default();
    static LENGTHS: Cell<Vec<usize>> = Cell::default();
}

fn rehearse(system: usize) -> (Job, Vec<usize>) {
    veilfit::BEFORE_SEALING.set(Box::new(|_, _| ()));
    let job = SYSTEMS[system].1(&INPUTS[0]).unwrap();
    veilfit::BEFORE_SEALING.set(Box::new(|_, record| LENGTHS.set([LENGTHS.take(), vec![record.len()]].concat())));
    job.check(&mut Servers::start(), &mut |_| ());
    (job, LENGTHS.take())
}

libfuzzer_sys::fuzz_target!(init: veilfit::set_threads(1), |input: (u8, u16, u16, u8, Vec<u8>)| {
    let (system, which, offset, how, bytes) = input;
    let system = usize::from(system) % SYSTEMS.len();
    JOBS.with(|jobs| {
        let (job, lengths) = jobs[system].get_or_init(|| rehearse(system));
        let places: Vec<_> = (0..lengths.len()).filter(|&place| how >= 192 || lengths[place] <= SHORT_BYTES).collect();
        let (victim, mut next) = (places[usize::from(which) % places.len()], 0..);
        veilfit::BEFORE_SEALING.set(Box::new(move |code, record| {
            if next.next() != Some(victim) {
                return;
            }
            let offset = usize::from(offset) % (record.len() + 1);
            let overlap = record[offset..].iter_mut().zip(&bytes);
            match how % 8 {
                0..=2 => overlap.for_each(|(old, new)| *old ^= new),
                3..=5 => overlap.for_each(|(old, new)| *old = *new),
                6 => drop(record.splice(offset.., bytes.clone())),
                _ => (*code, *record) = (how / 8 % 4, bytes.clone()),
            }
        }));
        (job.run)(&mut Servers::start(), &mut |_| ());
    });
});
