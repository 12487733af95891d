//! Keys made once, and shorthand.

use std::fmt::Debug;
use std::sync::LazyLock;

use chacha20::ChaCha20Rng;
use num_bigint_dig::{BigInt, BigUint};
use rand_core::{Rng, SeedableRng};
use veilfit::*;

pub fn fixture(bits: usize) -> SecretKey {
    let path = format!("{}/tests/fixtures/secret-{bits}.key", env!("CARGO_MANIFEST_DIR"));
    SecretKey::from_bytes(&std::fs::read(path).unwrap()).unwrap()
}

pub static SECRET: LazyLock<SecretKey> = LazyLock::new(|| fixture(2048));

pub fn key() -> &'static PublicKey {
    SECRET.public_key()
}

pub fn range(min: i128, max: i128) -> Range {
    Range::integers(min, max).unwrap()
}

pub fn plain(values: &[i64], min: i128, max: i128) -> Plaintexts {
    Plaintexts::from_i64(&range(min, max), values).unwrap()
}

pub fn encrypt(values: &[i64], min: i128, max: i128) -> Ciphertexts {
    key().encrypt(&plain(values, min, max)).unwrap()
}

pub fn parse(values: &[impl AsRef<str>], min: &str, max: &str, decimals: u32) -> Plaintexts {
    Plaintexts::parse(&Range::parse(min, max, decimals).unwrap(), values).unwrap()
}

pub fn encrypt_text(values: &[impl AsRef<str>], min: &str, max: &str, decimals: u32) -> Ciphertexts {
    key().encrypt(&parse(values, min, max, decimals)).unwrap()
}

/// Encrypts values of magnitude up to 2^bits.
pub fn encrypt_big(values: &[BigInt], bits: usize) -> Ciphertexts {
    let bound = BigInt::from(1) << bits;
    encrypt_text(&strings(values), &(-&bound).to_string(), &bound.to_string(), 0)
}

pub fn decrypt(vector: &Ciphertexts) -> Vec<i64> {
    SECRET.decrypt(vector).unwrap().to_i64().unwrap()
}

pub fn decrypt_text(vector: &Ciphertexts) -> Vec<String> {
    SECRET.decrypt(vector).unwrap().to_strings()
}

pub fn strings(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

#[track_caller]
pub fn refused<T: Debug>(result: Result<T>, kind: ErrorKind, cause: &str) -> Error {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
    error
}

pub fn seeded(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

/// ±2^bits, 0, ±1, then values of every length up to that, of both signs.
pub fn samples(bits: usize, count: usize, seed: u64) -> Vec<BigInt> {
    let (mut rng, bound) = (seeded(seed), BigInt::from(1) << bits);
    let random = std::iter::repeat_with(|| {
        let mut bytes = vec![0; bits.div_ceil(8)];
        rng.fill_bytes(&mut bytes);
        let magnitude = (BigInt::from(BigUint::from_bytes_le(&bytes)) % &bound) >> (rng.next_u32() as usize % bits);
        if rng.next_u32() % 2 == 0 { -magnitude } else { magnitude }
    });
    [bound.clone(), -&bound, 0.into(), 1.into(), (-1).into()].into_iter().chain(random).take(count).collect()
}

/// A saved object after `change`, with a checksum that matches again.
pub fn altered(saved: &[u8], change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut content = saved[..saved.len() - 32].to_vec();
    change(&mut content);
    [&content[..], blake3::hash(&content).as_bytes()].concat()
}

/// A share that loads, but whose partial decryptions are wrong. Each holder's error is another, so that two
/// cannot cancel.
pub fn spoiled(share: &KeyShare) -> KeyShare {
    KeyShare::from_bytes(&altered(&share.to_bytes(), |bytes| bytes[bytes.len() - 100 - share.index()] ^= 1)).unwrap()
}
