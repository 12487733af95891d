//! No secret is left in freed memory. The allocator keeps a copy of every block that it gets back.

#![allow(unsafe_code, dead_code)]

#[path = "promises/parties.rs"]
mod parties;
#[path = "promises/proofs.rs"]
mod proofs;
#[path = "promises/seals.rs"]
mod seals;

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeSet;
use std::hint::black_box;
use std::sync::Mutex;

use num_bigint_dig::{BigUint, ModInverse};
use num_traits::ToPrimitive;
use parties::*;
use proofs::Proof;
use seals::B;
use veilfit::*;

/// Each block, after its length. Its capacity is set beforehand, since the allocator must not allocate.
static FREED: Mutex<Option<Vec<u8>>> = Mutex::new(None);

struct Hoarder;

#[global_allocator]
static ALLOCATOR: Hoarder = Hoarder;

// SAFETY: `System` does the work. Blocks start zeroed, so a stale secret is never counted against a new owner.
// The default `realloc` always moves, so a buffer that grows is seen too.
unsafe impl GlobalAlloc for Hoarder {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let Some(freed) = &mut *FREED.lock().unwrap() {
            let content = unsafe { std::slice::from_raw_parts(block, layout.size()) };
            for bytes in [&layout.size().to_le_bytes()[..], content] {
                let room = freed.capacity() - freed.len();
                freed.extend_from_slice(&bytes[..bytes.len().min(room)]);
            }
        }
        unsafe { System.dealloc(block, layout) }
    }
}

fn freed_by(work: impl FnOnce()) -> Vec<u8> {
    *FREED.lock().unwrap() = Some(Vec::with_capacity(1 << 29));
    work();
    let freed = FREED.lock().unwrap().take().unwrap();
    assert!(freed.len() < freed.capacity());
    freed
}

/// Whether `memory` holds two of the first four words of a little-endian secret, in a form that the library gives
/// numbers. One word alone can be a register that reached the heap from the stack, as a value's padding.
fn holds(memory: &[u8], secret: &[u8]) -> bool {
    let value = BigUint::from_bytes_le(secret);
    let limbs = |bits: usize| -> Vec<_> {
        let limb = |place: usize| ((&value >> (place * bits)) % (BigUint::from(1u8) << bits)).to_u64().unwrap();
        (0..4.min(8 * secret.len() / bits)).map(limb).collect()
    };
    let swapped = limbs(64).into_iter().map(u64::swap_bytes).collect();
    let patterns = [limbs(64), swapped, limbs(60), limbs(52)]
        .concat()
        .into_iter()
        .map(|word| word.to_le_bytes().map(|byte| format!(r"\x{byte:02x}")).concat());
    let search = regex::bytes::Regex::new(&format!("(?-u){}", Vec::from_iter(patterns).join("|"))).unwrap();
    BTreeSet::from_iter(search.find_iter(memory).map(|found| found.as_bytes())).len() > 1
}

/// Whether a block in `memory` starts with an exponent of `len` bytes that takes g to `power`. Such a secret cannot be
/// worked out from what is saved, but it can be recognised.
fn holds_exponent(memory: &[u8], len: usize, power: &BigUint) -> bool {
    let mut candidates = BTreeSet::new();
    let mut at = 0;
    while let Some(block) = seals::field(memory, at) {
        at = block.end;
        candidates.extend(memory[block].get(..len));
    }
    // Modulo p, which is quicker and leaves out the plaintext.
    let [p, _] = primes();
    let [_, g] = proofs::modulus_and_base();
    candidates.into_iter().any(|exponent| g.modpow(&(BigUint::from_bytes_le(exponent) % (&p - 1u8)), &p) == power % &p)
}

fn primes() -> [BigUint; 2] {
    let both = tail("v1/dealer.secret-key", B);
    [&both[..B / 2], &both[B / 2..]].map(BigUint::from_bytes_le)
}

/// Paillier's decryption.
fn plaintext_of(ciphertext: &BigUint) -> BigUint {
    let [p, q] = primes();
    let n = &p * &q;
    let totient = (p - 1u8) * (q - 1u8);
    let inverse = (&totient).mod_inverse(&n).unwrap().to_biguint().unwrap();
    (ciphertext.modpow(&totient, &(&n * &n)) - 1u8) / &n * inverse % n
}

/// The last bytes of a fixture's body.
fn tail(name: &str, len: usize) -> Vec<u8> {
    file(name)[file(name).len() - 32 - len..][..len].to_vec()
}

/// The stack is not wiped, and the parts of a task that are not yet in use start as a copy of it.
#[inline(never)]
fn on_a_clean_stack<T>(work: impl FnOnce() -> T) -> T {
    let wipe: fn() = || _ = black_box(&mut [0u8; 1 << 19]);
    black_box(wipe)();
    black_box(Box::new(work) as Box<dyn FnOnce() -> T>)()
}

/// Loads, uses, saves and drops each kind of secret. Gives the queries that it made: one for the servers' envelope keys,
/// and one for the keys that their identities lend in format 1.
fn use_secrets(values: &[u8], old_roster: &Roster) -> Result<Vec<Vec<u8>>> {
    let secret = SecretKey::from_bytes(&SecretKey::from_bytes(file("v1/dealer.secret-key"))?.to_bytes())?;
    let values = Plaintexts::from_steps(&Range::parse("0", "1e100", 0)?, values, 16)?;
    secret.decrypt(&key().encrypt(&Plaintexts::from_bytes(&values.to_bytes())?)?)?;
    secret.split(2, 2)?;
    SecretKey::from_phe(&secret.to_phe())?;

    let holder = |name| -> Result<_> {
        let share = KeyShare::from_bytes(&KeyShare::from_bytes(file(&format!("v1/{name}.share")))?.to_bytes())?;
        Ok((Identity::from_bytes(&identity(name).to_bytes())?, share))
    };
    let store = holder("store").and_then(|(identity, share)| Store::new(&identity, &share, &ROSTER))?;
    let node = |name| holder(name).and_then(|(identity, share)| Node::new(&identity, &share, &ROSTER));
    let owner_key =
        OwnerSecretKey::from_bytes(&OwnerSecretKey::from_bytes(file("v1/ann.owner-secret-key"))?.to_bytes())?;
    let model = TextModel::from_bytes(key(), file("v2/store.text-model"))?;
    let mut network = LocalNetwork::new();
    for (name, node) in [("lead", node("lead")?), ("node", node("node")?)] {
        network.add_server(name, on_a_clean_stack(|| node.serve())?);
    }
    let ask = |roster: &Roster| {
        let ann = Owner::new(&identity("ann"), &owner_key, roster)?;
        let query = INPUTS[0].text_query_by(&ann)?;
        let task = on_a_clean_stack(|| store.classify_text(&model, &query))?;
        let answer = on_a_clean_stack(|| network.run("store", task, |_| ()))?;
        assert_eq!(ann.text_labels(&query, &answer)?, INPUTS[0].labels);
        Ok(query)
    };
    [&ROSTER, old_roster].into_iter().map(ask).collect()
}

/// An upload's randomness is looked for on its own, since each block that is freed costs an exponentiation.
fn expect_randomness_of_an_upload_wiped() {
    // The first upload makes the tables of powers.
    INPUTS[0].basket_upload("first").unwrap();
    let mut upload = Vec::new();
    let freed = freed_by(|| upload = INPUTS[0].basket_upload("second").unwrap());
    let proof = Proof::of_upload(&upload);
    assert!(proof.holds());
    assert!(!holds_exponent(&freed, B / 2, &proof.second_halves[0]), "a ciphertext's exponent");
    assert!(!holds_exponent(&freed, B + 28, &proof.commitment), "the proof's nonce ρ");
    assert!(!holds(&freed, &plaintext_of(&proof.commitment).to_bytes_le()), "the proof's nonce μ");

    let theta = tail("v1/ann.owner-secret-key", B / 2);
    let h = &Proof::of_owner_key(file("v2/ann.owner-public-key")).ciphertexts[0];
    let unwiped = freed_by(|| drop(black_box(theta.clone())));
    assert!(holds_exponent(&unwiped, B / 2, h), "the search must find what is not wiped");
}

#[test]
fn keys_shares_and_seeds_are_wiped_when_freed() {
    let mut values = 0x5bd1_e995_9e37_79b9_7f4a_7c15_c2b2_ae35_u128.to_be_bytes();
    let mut queries = Vec::new();
    // The rosters are made first. A rule that is not set has unused bytes, which also start as a copy of the stack.
    let mut old_roster = Roster::from_bytes(file("v1/all.roster")).unwrap();
    old_roster.set_name(ROSTER.name()).unwrap();
    let freed = freed_by(|| queries = use_secrets(&values, &old_roster).unwrap());
    values.reverse();

    let mut secrets = vec![
        ("p".to_owned(), tail("v1/dealer.secret-key", 256)),
        ("q".into(), tail("v1/dealer.secret-key", 128)),
        ("a plaintext".into(), values.into()),
        ("an owner's key".into(), tail("v1/ann.owner-secret-key", 128)),
        ("the nonce of its proof".into(), proofs::stream(&proofs::nonce_key("ann"), 32)),
        ("the key of that nonce's stream".into(), proofs::nonce_key("ann").into()),
    ];
    for query in &mut queries {
        let envelopes = seals::open_query(query.split_last_chunk_mut::<32>().unwrap().0).unwrap();
        secrets.push(("a query's seed".into(), envelopes[0].clone()));
        secrets.push(("its pads".into(), proofs::stream(&envelopes[0], 32)));
        secrets.push(("the store's share of it".into(), envelopes[2].clone()));
    }
    let [p, q] = primes().map(|prime| prime >> 1);
    secrets.push(("p′q′".into(), (p * q).to_bytes_le()));
    for name in ["store", "lead", "node"] {
        secrets.push((format!("the {name}'s share"), tail(&format!("v1/{name}.share"), 256)));
    }
    for name in ["store", "lead", "node", "ann"] {
        secrets.push((format!("the seed of {name}"), seals::seed(name).into()));
        for (purpose, key) in ["signing", "links", "envelopes"].into_iter().zip(seals::secret_keys(name)) {
            secrets.push((format!("the key of {name} for {purpose}"), key.into()));
        }
        secrets.push((format!("the key that {name} lends to envelopes"), seals::envelope_key(name, 0).into()));
    }
    let found: Vec<_> = secrets.iter().filter(|(_, secret)| holds(&freed, secret)).map(|(name, _)| name).collect();
    assert_eq!(found, [""; 0]);

    let unwiped = freed_by(|| drop(black_box(secrets.clone())));
    assert!(secrets.iter().all(|(_, secret)| holds(&unwiped, secret)), "the search must find what is not wiped");

    // There is one allocator, so this cannot be a test that runs beside the other.
    expect_randomness_of_an_upload_wiped();
}
