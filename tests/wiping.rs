//! No secret is left in freed memory. The allocator keeps a copy of every block that it gets back.

#![allow(unsafe_code, dead_code)]

#[path = "promises/parties.rs"]
mod parties;
#[path = "promises/seals.rs"]
mod seals;

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeSet;
use std::hint::black_box;
use std::sync::Mutex;

use num_bigint_dig::BigUint;
use num_traits::ToPrimitive;
use parties::*;
use veilfit::*;

/// Its capacity is set beforehand, since the allocator must not allocate.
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
            let room = freed.capacity() - freed.len();
            freed.extend_from_slice(unsafe { std::slice::from_raw_parts(block, layout.size().min(room)) });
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

/// Loads, uses, saves and drops each kind of secret. Gives the query that it made.
fn use_secrets(values: &[u8]) -> Result<Vec<u8>> {
    let secret = SecretKey::from_bytes(&SecretKey::from_bytes(file("dealer.secret-key"))?.to_bytes())?;
    let values = Plaintexts::from_steps(&Range::parse("0", "1e100", 0)?, values, 16)?;
    secret.decrypt(&key().encrypt(&Plaintexts::from_bytes(&values.to_bytes())?)?)?;
    secret.split(2, 2)?;
    SecretKey::from_phe(&secret.to_phe())?;

    let holder = |name| -> Result<_> {
        let share = KeyShare::from_bytes(&KeyShare::from_bytes(file(&format!("{name}.share")))?.to_bytes())?;
        Ok((Identity::from_bytes(&identity(name).to_bytes())?, share))
    };
    let store = holder("store").and_then(|(identity, share)| Store::new(&identity, &share, &ROSTER))?;
    let node = |name| holder(name).and_then(|(identity, share)| Node::new(&identity, &share, &ROSTER));
    let owner_key = OwnerSecretKey::from_bytes(&OwnerSecretKey::from_bytes(file("ann.owner-secret-key"))?.to_bytes())?;
    let (ann, query) = (Owner::new(&identity("ann"), &owner_key, &ROSTER)?, INPUTS[0].text_query()?);
    let (model, mut network) = (TextModel::from_bytes(key(), file("store.text-model"))?, LocalNetwork::new());
    for (name, node) in [("lead", node("lead")?), ("node", node("node")?)] {
        network.add_server(name, on_a_clean_stack(|| node.serve())?);
    }
    let task = on_a_clean_stack(|| store.classify_text(&model, &query))?;
    let answer = on_a_clean_stack(|| network.run("store", task, |_| ()))?;
    assert_eq!(ann.text_labels(&query, &answer)?, INPUTS[0].labels);
    Ok(query)
}

#[test]
fn keys_shares_and_seeds_are_wiped_when_freed() {
    let (mut values, mut query) = (0x5bd1_e995_9e37_79b9_7f4a_7c15_c2b2_ae35_u128.to_be_bytes(), Vec::new());
    let freed = freed_by(|| query = use_secrets(&values).unwrap());

    let signed = query.len() - 96;
    let content = seals::open_envelope(&mut query[..signed]).unwrap();
    let ciphertext: Vec<_> = content[40..][..512].iter().rev().copied().collect();
    let seed = Ciphertexts::import(key(), &Range::parse("0", "1e78", 0).unwrap(), &ciphertext).unwrap();
    let seed: Vec<_> = SECRET.decrypt(&seed).unwrap().to_steps(33).unwrap().iter().rev().take(32).copied().collect();
    let stream_key = blake3::derive_key("veilfit sealed vector", &[&seed[..], b"ann"].concat());
    values.reverse();

    let mut secrets = vec![
        ("p".to_owned(), tail("dealer.secret-key", 256)),
        ("q".into(), tail("dealer.secret-key", 128)),
        ("an owner's key".into(), tail("ann.owner-secret-key", 128)),
        ("a plaintext".into(), values.into()),
        ("a query's seed".into(), seed),
        ("the key of its stream".into(), stream_key.into()),
    ];
    let [p, q] = [0, 1].map(|place| BigUint::from_bytes_le(&secrets[place].1) >> 1);
    secrets.push(("p′q′".into(), (p * q).to_bytes_le()));
    for name in ["store", "lead", "node"] {
        secrets.push((format!("the {name}'s share"), tail(&format!("{name}.share"), 256)));
    }
    for name in ["store", "lead", "node", "ann"] {
        secrets.push((format!("the seed of {name}"), seals::seed(name).into()));
        secrets.extend(seals::secret_keys(name).map(|key| (format!("a key of {name}"), key.into())));
    }
    let found: Vec<_> = secrets.iter().filter(|(_, secret)| holds(&freed, secret)).map(|(name, _)| name).collect();
    assert_eq!(found, [""; 0]);

    let unwiped = freed_by(|| drop(black_box(secrets.clone())));
    assert!(secrets.iter().all(|(_, secret)| holds(&unwiped, secret)), "the search must find what is not wiped");
}
