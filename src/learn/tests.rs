//! What each system opens, and how well the masks hide it.

#[allow(dead_code)]
#[path = "../../tests/promises/parties.rs"]
mod parties;
#[allow(dead_code)]
#[path = "../../tests/promises/systems.rs"]
mod systems;

use crate::link::Task;
use crate::paillier::{Ciphertexts, Plaintexts, Range};
use crate::shares::Reason::{self, *};
use crate::shares::opened_during;
use crate::{Result, Store};
use parties::{INPUTS, Servers, key};

/// Each opening of a system's job, with the number of values or ciphertexts.
fn expected(system: &str) -> Vec<(Reason, usize)> {
    let level = |candidates| [(MaskedToEncrypt, candidates), (MaskedToShare, 1), (IsFrequent, candidates)];
    match system {
        "multiply" => vec![(MaskedToMultiply, 2)],
        "compare" => vec![(MaskedToShare, 1), (MaskedToEncrypt, 3)],
        "compare openly" => vec![(MaskedToShare, 1), (Comparison, 3)],
        // The logarithms, and whether each value was positive.
        "ln" => vec![(MaskedToShare, 1), (MaskedToEncrypt, 3), (MaskedToEncrypt, 3)],
        "deliver" => vec![(MaskedToDeliver, 1)],
        // To the server and each of three organisations. `secure_sum::tests` covers what else the server sees.
        "secure sum" => vec![(Sum, 3); 4],
        "federated Bayes" => vec![(Sum, BAYES_SUMS); 4],
        // Counts in; weights and priors out; then a query, and its labels.
        "text training" => {
            vec![(MaskedToShare, 1), (MaskedToEncrypt, 32), (MaskedToEncrypt, 2), (MaskedToEncrypt, 2)]
        }
        "text query" => vec![(MaskedToShare, 1), (MaskedToShare, 1), (MaskedToEncrypt, 2)],
        "kNN" => vec![(Label, 2)],
        "itemsets" => [&[(MaskedToShare, 1)][..], &level(4), &level(1), &[(MaskedToDeliver, 1)]].concat(),
        // Rows in; to both servers, that one round of steps was enough; the model out, for its recipient and for
        // the store.
        "logistic training" => {
            [&[(MaskedToShare, 1)][..], &[(HasConverged, 1); 2], &[(MaskedToEncrypt, LOGISTIC_LIMBS); 2]].concat()
        }
        // Two labels, and the two bits of the training's outcome.
        "logistic query" => vec![(MaskedToShare, 1), (MaskedToEncrypt, 4)],
        _ => panic!("list what {system} opens"),
    }
}

/// For each of two labels: its rows, three sums for a number, and a count for each of two categories.
const BAYES_SUMS: usize = 2 * (1 + 3 + 2);
/// Five fields, the intercept, and three numbers about the run.
const LOGISTIC_LIMBS: usize = 9 * crate::shares::LIMBS;

#[test]
fn each_system_opens_what_is_listed_and_no_more() {
    let unlisted = |(system, prepare): systems::System| {
        let job = prepare(&INPUTS[0]).unwrap();
        let opened = opened_during(|| job.check(&mut Servers::start(), &mut |_| ()));
        let opened: Vec<_> = opened.iter().map(|(reason, values)| (*reason, values.len())).collect();
        (opened != expected(system)).then_some((system, opened))
    };
    assert_eq!(systems::SYSTEMS.into_iter().filter_map(unlisted).collect::<Vec<_>>(), []);
}

/// So many that a uniform bit is the same in all of them with probability 2⁻⁴⁷.
const SAMPLES: usize = 48;

/// Opens zeros that are declared to have `bits` bits. Gives how many low bits of what the lead sees are not fixed.
fn random_bits<T>(
    reason: Reason,
    (bits, len): (usize, usize),
    job: impl FnOnce(&Store, &Ciphertexts) -> Result<Task<T>>,
) -> usize {
    let range = Range::in_steps(0.into(), (num_bigint_dig::BigInt::from(1) << bits) - 1, 0).unwrap();
    let zeros = key().encrypt(&Plaintexts::from_i64(&range, &vec![0; len]).unwrap()).unwrap();
    let opened = opened_during(|| _ = parties::run(|store| job(store, &zeros)).unwrap());
    let seen: Vec<_> = opened.into_iter().filter(|(why, _)| *why == reason).flat_map(|(_, values)| values).collect();
    assert!(seen.len() >= SAMPLES);
    (0..4096).take_while(|&bit| seen.iter().any(|value| value.field(bit, 1) != seen[0].field(bit, 1))).count()
}

/// Uniform modulo N, a number of 2048 bits has 2047 that vary. With fewer, a false range would show the lead the
/// top of a value.
const FULL_WIDTH: usize = 2047;

#[test]
fn a_mask_for_sharing_fills_the_plaintext() {
    let found = random_bits(MaskedToShare, (1001, SAMPLES), |store, x| store.compare_openly(x, x));
    assert!(found >= FULL_WIDTH, "{found}");
}

#[test]
fn a_mask_for_encrypting_is_41_bits_longer_than_the_value() {
    // A comparison has two bits.
    let found = random_bits(MaskedToEncrypt, (1, SAMPLES), |store, x| store.compare(x, x));
    assert!(found >= 2 + 41, "{found}");
}

#[test]
fn a_mask_for_multiplying_fills_the_plaintext() {
    // So long that each has a plaintext to itself.
    let found = random_bits(MaskedToMultiply, (990, SAMPLES), |store, x| store.multiply(x, x));
    assert!(found >= FULL_WIDTH, "{found}");
}

#[test]
fn a_mask_for_delivering_fills_the_plaintext() {
    let found = random_bits(MaskedToDeliver, (2040, SAMPLES), |store, x| store.deliver(x, "ann", ""));
    assert!(found >= FULL_WIDTH, "{found}");
}
