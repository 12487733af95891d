//! A network that does one wrong thing, at a seeded random point of a job.
//!
//! The servers live on from one fault to the next, so each job also meets whatever the one before left behind.

use std::collections::BTreeMap;

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};
use veilfit::*;

use crate::parties::{INPUTS, Servers};
use crate::systems::{Job, SYSTEMS, all_jobs};

const HEADER_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Flip,
    /// At least a byte is left. An empty message can count as a lost one.
    Cut,
    Drop,
    Repeat,
    Reorder,
    /// A message between two other parties, or in the other direction, arrives instead.
    Cross,
    /// An earlier message of the same sender to the same recipient arrives instead.
    Replay,
}

const FAULTS: [Fault; 7] =
    [Fault::Flip, Fault::Cut, Fault::Drop, Fault::Repeat, Fault::Reorder, Fault::Cross, Fault::Replay];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Right,
    /// The job was over before the fault could show, and the next job on its links met it.
    LateError,
    Error,
    /// The library has no clock, so it is the host that gives up on a message that never comes.
    TimedOut,
}

/// A sender and a recipient.
type Route = (String, String);

struct Attack {
    job: Job,
    servers: Servers,
    rng: ChaCha20Rng,
    /// The routes of a run on new links.
    script: Vec<Route>,
    /// The messages of that run, each replaced by its like when a later run gets so far.
    heard: Vec<(Route, Vec<u8>)>,
}

impl Attack {
    fn new(job: Job, seed: u64) -> Self {
        let mut heard = Vec::new();
        job.check(&mut Servers::start(), &mut |observed| {
            if let Observed::Message { from, to, bytes, .. } = observed {
                heard.push(((from.into(), to.into()), bytes.clone()));
            }
        });
        let script = heard.iter().map(|(route, _)| Route::clone(route)).collect();
        Self { job, servers: Servers::start(), rng: ChaCha20Rng::seed_from_u64(seed), script, heard }
    }

    /// Where the fault can happen. Only messages that are on their way together can change places.
    fn points(&self, fault: Fault) -> Vec<usize> {
        let follows = |point: usize| point > 0 && self.script[point - 1] == self.script[point];
        (0..self.script.len()).filter(|&point| fault != Fault::Reorder || follows(point)).collect()
    }

    /// What comes of the fault at a random point, unless this run had no such point.
    fn attempt(&mut self, fault: Fault) -> Option<Outcome> {
        let points = self.points(fault);
        let Self { job, servers, rng, script, heard } = self;
        let mut below = |count: usize| rng.next_u64() as usize % count;
        let (point, mut sent, mut last, mut struck) = (points[below(points.len())], 0, None, false);
        let mut lost = false;
        let answers = (job.run)(servers, &mut |observed| {
            let Observed::Message { from, to, bytes, fate } = observed else { return };
            let (route, genuine) = ((from.to_owned(), to.to_owned()), bytes.clone());
            if !struck && sent >= point && (fault != Fault::Reorder || last.as_ref() == Some(&route)) {
                match fault {
                    Fault::Flip => {
                        // Half of the changes are aimed at the header, which is a small part of most messages.
                        let reach = [HEADER_BYTES, bytes.len()][below(2)];
                        bytes[below(reach)] ^= 1 << below(8);
                    }
                    Fault::Cut => bytes.truncate(1 + below(genuine.len() - 1)),
                    Fault::Drop => *fate = Fate::Drop,
                    Fault::Repeat => *fate = Fate::Repeat,
                    Fault::Reorder => *fate = Fate::Overtake,
                    Fault::Cross | Fault::Replay => {
                        let suits = |other: &Route| (*other == route) == (fault == Fault::Replay);
                        let others: Vec<_> = heard.iter().filter(|(other, _)| suits(other)).collect();
                        others.get(below(others.len().max(1))).inspect(|(_, other)| bytes.clone_from(other));
                    }
                }
                struck = *bytes != genuine || *fate != Fate::Deliver;
                // A misrouted header with no body may go unanswered, or answers could bounce for ever.
                lost = matches!(fault, Fault::Drop | Fault::Replay)
                    || (fault == Fault::Cross && bytes.len() == HEADER_BYTES);
            }
            if let Some(entry) = heard.get_mut(sent).filter(|(known, _)| *known == route) {
                entry.1 = genuine;
            }
            (sent, last) = (sent + 1, Some(route));
            assert!(sent < 4 * script.len() + 100, "{fault:?} at {point}: the messages do not end");
        });

        let context = format!("{fault:?} at {point}, struck: {struck}");
        let judge = |answers: Vec<Result<String>>| {
            let outcome = |answer: Result<String>| match answer {
                Ok(answer) => {
                    assert_eq!(answer, job.expected, "{context}");
                    Outcome::Right
                }
                Err(error) if error.to_string().starts_with("every server is waiting") => {
                    assert!(struck && lost, "{context}: it hangs");
                    Outcome::TimedOut
                }
                Err(error) => {
                    let blames = matches!(error.kind(), ErrorKind::Link | ErrorKind::PeerGone | ErrorKind::Quorum);
                    assert!(struck && blames && error.party().is_some(), "{context}: {error:?}");
                    Outcome::Error
                }
            };
            answers.into_iter().map(outcome).max().unwrap()
        };
        let outcome = judge(answers);
        // One fault explains one failure. If this job had none, the next may, and runs with no fault of its own.
        if struck && outcome == Outcome::Right {
            let next = judge((job.run)(servers, &mut |_| ()));
            assert_ne!(next, Outcome::TimedOut, "{context}: the next job hangs");
            return Some(if next == Outcome::Error { Outcome::LateError } else { Outcome::Right });
        }
        struck.then_some(outcome)
    }

    fn strike(&mut self, fault: Fault) -> Outcome {
        loop {
            match self.attempt(fault) {
                Some(outcome) => return outcome,
                // Links that are up make a run shorter than its script.
                None => self.servers = Servers::start(),
            }
        }
    }
}

/// Gives each system its number of faults, of each kind in turn, and prints what came of them.
fn attack(count_for: impl Fn(&str) -> usize) -> BTreeMap<Outcome, usize> {
    let (mut by_fault, mut total) = (BTreeMap::<_, BTreeMap<_, usize>>::new(), BTreeMap::new());
    for (seed, (name, prepare)) in (0..).zip(all_jobs()) {
        let (mut attack, mut own) = (Attack::new(prepare(&INPUTS[0]).unwrap(), seed), BTreeMap::new());
        let possible: Vec<_> = FAULTS.into_iter().filter(|&fault| !attack.points(fault).is_empty()).collect();
        let clock = cpu_time::ProcessTime::now();
        for &fault in possible.iter().cycle().take(count_for(name)) {
            let outcome = attack.strike(fault);
            for counts in [&mut own, &mut total, by_fault.entry(fault).or_default()] {
                *counts.entry(outcome).or_insert(0) += 1;
            }
        }
        attack.job.check(&mut attack.servers, &mut |_| ());
        println!("{name}: {own:?} in {:.1?}, at {} points", clock.elapsed(), attack.script.len());
    }
    by_fault.iter().for_each(|(fault, counts)| println!("{fault:?}: {counts:?}"));
    println!("in all: {total:?}");
    total
}

#[test]
fn a_sample_of_faults_gives_errors_or_right_answers() {
    let total = attack(|system| if system == "logistic training" { 2 } else { FAULTS.len() });
    assert!([Outcome::Right, Outcome::Error, Outcome::TimedOut].iter().all(|outcome| total.contains_key(outcome)));
}

#[test]
fn a_repeat_of_the_last_message_fails_the_next_job_and_no_other() {
    let (job, mut servers, mut messages) = (SYSTEMS[1].1(&INPUTS[0]).unwrap(), Servers::start(), 0);
    job.check(&mut Servers::start(), &mut |observed| messages += matches!(observed, Observed::Message { .. }) as usize);
    job.check(&mut servers, &mut |observed| {
        let Observed::Message { fate, .. } = observed else { return };
        messages -= 1;
        if messages == 0 {
            *fate = Fate::Repeat;
        }
    });
    let error = (job.run)(&mut servers, &mut |_| ()).remove(0).unwrap_err();
    assert_eq!((error.kind(), error.party()), (ErrorKind::Link, Some("lead")));
    job.check(&mut servers, &mut |_| ());
}

#[test]
fn a_first_message_that_is_cut_within_its_header_is_an_error() {
    let job = SYSTEMS[0].1(&INPUTS[0]).unwrap();
    for len in [1, HEADER_BYTES - 1, HEADER_BYTES] {
        let answers = (job.run)(&mut Servers::start(), &mut |observed| {
            if let Observed::Message { from: "store", bytes, .. } = observed {
                bytes.truncate(len);
            }
        });
        assert_eq!(answers[0].as_ref().unwrap_err().party(), Some("lead"), "{len}");
    }
}

#[test]
#[ignore = "takes minutes: make faults"]
fn ten_thousand_faults_give_errors_or_right_answers() {
    // The cheaper a job, the more it gets.
    let total = attack(|system| match system {
        "logistic training" => 100,
        "text training" | "text query" | "kNN" | "itemsets" | "logistic query" => 300,
        "compare" | "compare openly" | "ln" => 800,
        "multiply, claimed" | "compare, claimed" | "deliver, claimed" | "refusal" => 400,
        _ => 1100,
    });
    assert_eq!(total.values().sum::<usize>(), 10_000);
}
