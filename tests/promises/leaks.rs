//! What crosses the network, and what a lead's host is shown, depends on public sizes alone.

use regex::Regex;
use veilfit::*;

use crate::parties::{INPUTS, SECRET, SUBJECT, Servers, key, small};
use crate::systems::{System, all_jobs};

/// What an event may tell. A result's digest is the hash of fresh ciphertexts, so it differs in every run.
fn outline(observed: Observed) -> String {
    match observed {
        Observed::Message { from, to, bytes, .. } => format!("{from} to {to}: {}", bytes.len()),
        Observed::Job { at, description, .. } => {
            let digest = Regex::new(r#""digest": ?"[0-9a-f]{64}""#).unwrap();
            format!("{at} is asked for {}", digest.replace(description, "a digest"))
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn other_secrets_give_messages_of_the_same_number_order_and_lengths() {
    let differs = |(_, prepare): &System| {
        let [first, second] = INPUTS.each_ref().map(|inputs| {
            let (job, mut servers, mut events) = (prepare(inputs).unwrap(), Servers::start(), Vec::new());
            job.check(&mut servers, &mut |observed| events.push(outline(observed)));
            assert!(events.len() >= 10);
            (job.expected, (job.sent, events, servers.delivered, servers.lead.journal().to_bytes()))
        });
        assert_ne!(first.0, second.0);
        first.1 != second.1
    };
    assert_eq!(all_jobs().filter(differs).map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_false_claim_about_a_range_gives_the_same_messages_as_a_true_one() {
    type Job = fn(&Store, &Ciphertexts) -> Result<Task<Ciphertexts>>;
    let claimed = |value: i64| {
        let values = Plaintexts::from_i64(&Range::integers(0, i64::MAX.into()).unwrap(), &[1, value]).unwrap();
        Ciphertexts::import(key(), small(&[]).range(), &key().encrypt(&values).unwrap().export().unwrap()).unwrap()
    };
    let jobs: [Job; 2] =
        [|store, x| store.multiply(x, x), |store, x| store.compare(x, &key().encrypt(&small(&[0, 0]))?)];
    let [true_claim, false_claim] = [9, i64::MAX].map(|value| {
        let x = claimed(value);
        let mut servers = Servers::start();
        let mut events = Vec::new();
        let mut note = |observed: Observed| events.push(outline(observed));
        let opens = jobs.map(|job| SECRET.decrypt(&servers.run(&mut note, |store| job(store, &x)).unwrap()).is_ok());
        servers.deliver(&mut note, |store| store.deliver(&x, "ann", SUBJECT)).unwrap();
        (opens, events, servers.delivered)
    });
    assert_eq!([true_claim.0, false_claim.0], [[true; 2], [false; 2]]);
    assert_eq!((true_claim.1, true_claim.2), (false_claim.1, false_claim.2));
}
