//! A party that changes one record of a job before it seals it, or one packet afterwards. The answer may then be wrong,
//! but nobody may panic.

#![no_main]
#![allow(dead_code)]

#[path = "../../tests/promises/parties.rs"]
mod parties;
#[path = "../../tests/promises/systems.rs"]
mod systems;

use std::cell::{Cell, OnceCell, RefCell};

use parties::{INPUTS, ROSTER, Servers};
use systems::{Job, SYSTEMS, VARIANTS, all_jobs};
use veilfit::{BEFORE_SEALING, Fate, Observed};

/// Most of the parsing is of records this short, which describe what follows, and of those that name the roster:
/// a job's description, and a certificate.
const SHORT_BYTES: usize = 200;
/// The job is cut off this many packets after the change, which by then has been read.
const LAST_PACKETS: usize = 40;
/// Enough packets for the handshakes of a job, and a record on each link.
const FIRST_PACKETS: usize = 24;
const HEADER_BYTES: usize = 16;
const JOB_COUNT: usize = SYSTEMS.len() + VARIANTS.len();

thread_local! {
    /// Each job, and whether each of its records is mostly parsed.
    static JOBS: [OnceCell<(Job, Vec<bool>)>; JOB_COUNT] = Default::default();
    static IS_PARSED: RefCell<Vec<bool>> = RefCell::default();
    static CHANGED: Cell<bool> = Cell::default();
}

fn rehearse(system: usize) -> (Job, Vec<bool>) {
    BEFORE_SEALING.set(Box::new(|_| ()));
    let job = all_jobs().nth(system).unwrap().1(&INPUTS[0]).unwrap();
    BEFORE_SEALING.set(Box::new(|record| {
        let name = ROSTER.name().as_bytes();
        let names_roster = record.bytes.windows(name.len()).take(SHORT_BYTES).any(|window| window == name);
        IS_PARSED.with_borrow_mut(|all| all.push(record.len <= SHORT_BYTES || names_roster));
    }));
    job.check(&mut Servers::start(), &mut |_| ());
    (job, IS_PARSED.take())
}

fn change(target: &mut Vec<u8>, how: u8, offset: u16, bytes: &[u8]) {
    let offset = usize::from(offset) % (target.len() + 1);
    let overlap = target[offset..].iter_mut().zip(bytes);
    match how % 8 {
        0..=2 => overlap.for_each(|(old, new)| *old ^= new),
        3..=5 => overlap.for_each(|(old, new)| *old = *new),
        6 => drop(target.splice(offset.., bytes.to_vec())),
        _ => *target = bytes.to_vec(),
    }
    CHANGED.set(true);
}

/// Makes the header's check fit, as anyone on the network can.
fn mend_header(packet: &mut [u8], from: &str, to: &str) {
    let Some((header, body)) = packet.split_at_mut_checked(HEADER_BYTES) else { return };
    let [body_len, from_len, to_len] = [body.len(), from.len(), to.len()].map(usize::to_le_bytes);
    let checked = [&header[..9], &body_len, &from_len, from.as_bytes(), &to_len, to.as_bytes()].concat();
    header[9..].copy_from_slice(&blake3::derive_key("veilfit 1 link: header check", &checked)[..7]);
}

libfuzzer_sys::fuzz_target!(init: veilfit::set_threads(1), |input: &[u8]| {
    let Some((&[system, how, a, b, c, d], bytes)) = input.split_first_chunk() else { return };
    let (which, offset) = (usize::from(u16::from_le_bytes([a, b])), u16::from_le_bytes([c, d]));
    let (on_the_wire, system) = (system >= 224, usize::from(system) % JOB_COUNT);
    JOBS.with(|jobs| {
        let (job, is_parsed) = jobs[system].get_or_init(|| rehearse(system));
        let places: Vec<_> = (0..is_parsed.len()).filter(|&place| how >= 192 || is_parsed[place]).collect();
        let (victim, mut records, own_bytes) = (places[which % places.len()], 0.., bytes.to_vec());
        CHANGED.set(false);
        BEFORE_SEALING.set(Box::new(move |record| {
            if on_the_wire || records.next() != Some(victim) {
                return;
            }
            change(&mut record.bytes, how, offset, &own_bytes);
            record.len = record.bytes.len();
            match how % 64 {
                7 | 15 | 23 | 31 => record.code = how / 8 % 4,
                63 => record.len = usize::from(offset) << (which % 49),
                _ => (),
            }
        }));
        let (mut packets, mut left) = (0.., LAST_PACKETS);
        (job.run)(&mut Servers::start(), &mut |observed| {
            let Observed::Message { from, to, bytes: packet, fate } = observed else { return };
            if on_the_wire && packets.next() == Some(which % FIRST_PACKETS) {
                change(packet, how, offset, bytes);
                mend_header(packet, from, to);
            }
            left = left.saturating_sub(CHANGED.get().into());
            if left == 0 {
                *fate = Fate::Crash;
            }
        });
    });
});
