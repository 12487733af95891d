//! The shared key: whole, public and split.

use super::ciphertexts::veilfit_ciphertexts;
use super::guard::{give_all, offer};
use super::handle::read_all;
use super::plaintexts::{veilfit_plaintexts, veilfit_range};
use super::prelude::*;
use crate::{KeyShare, Partial, PublicKey, SecretKey};

/// The whole secret key, which only its maker ever has. It is wiped when nothing uses it any more.
///
/// Owned: free it with `veilfit_secret_key_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_secret_key;
handle!(veilfit_secret_key: SecretKey);

/// The key that every party shares.
///
/// Owned: free it with `veilfit_public_key_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_public_key;
handle!(veilfit_public_key: PublicKey);

/// One holder's share of the secret key. It is wiped when nothing uses it any more.
///
/// Owned: free it with `veilfit_key_share_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_key_share;
handle!(veilfit_key_share: KeyShare);

/// One holder's partial decryption of one vector.
///
/// Owned: free it with `veilfit_partial_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_partial;
handle!(veilfit_partial: Partial);

/// Makes a key of 2048, 3072 or 4096 bits from two safe primes. The search can take many seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_generate(
    bits: usize,
    out: *mut *mut veilfit_secret_key,
) -> *mut veilfit_error {
    give(out, || SecretKey::generate(bits))
}

/// The public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_public_key(
    key: *const veilfit_secret_key,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).public_key().clone()))
}

/// Deals shares 1 to `holders`, any `threshold` of which decrypt together (2 <= threshold <= holders <= 64).
/// `out` is an array of `holders` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_split(
    key: *const veilfit_secret_key,
    threshold: usize,
    holders: usize,
    out: *mut *mut veilfit_key_share,
) -> *mut veilfit_error {
    give_all(out, holders, || read!(key).split(threshold, holders))
}

/// Decrypts any vector under this key, those under an owner's key included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_decrypt(
    key: *const veilfit_secret_key,
    ciphertexts: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || read!(key).decrypt(read!(ciphertexts)))
}

/// The saved form. It is secret and not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_save(
    key: *const veilfit_secret_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_secret_key,
) -> *mut veilfit_error {
    give(out, || SecretKey::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_free(key: *mut veilfit_secret_key) {
    free(key)
}

/// The 32-byte fingerprint that everything made under this key carries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_id(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).id().0.to_vec()))
}

/// The length of N.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_bits(
    key: *const veilfit_public_key,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(key).bits()))
}

/// N, big-endian.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_modulus(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).modulus()))
}

/// g, big-endian. It randomises ciphertexts; the plaintext's base is always 1 + N.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_generator(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).generator()))
}

/// Encrypts each value in a ciphertext of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_encrypt(
    key: *const veilfit_public_key,
    values: *const veilfit_plaintexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(key).encrypt(read!(values)))
}

/// Encrypts many values in each ciphertext, in slots as wide as `room`: the range that sums and multiples of
/// the vector may reach. A result that could overflow a slot is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_encrypt_packed(
    key: *const veilfit_public_key,
    values: *const veilfit_plaintexts,
    room: *const veilfit_range,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(key).encrypt_packed(read!(values), read!(room)))
}

/// Decrypts a vector from enough holders' partial decryptions, in any order. A wrong one never gives a wrong
/// value: it is an error, or is passed over if there is one to spare.
/// `faulty` may be NULL. Its bit i - 1 is set if holder i was passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_combine(
    key: *const veilfit_public_key,
    ciphertexts: *const veilfit_ciphertexts,
    partials: *const *const veilfit_partial,
    count: usize,
    out: *mut *mut veilfit_plaintexts,
    faulty: *mut u64,
) -> *mut veilfit_error {
    give(out, || {
        let held = read_all(slice!(partials, count), "partials[i]")?;
        let combined = read!(key).combine(read!(ciphertexts), &held.iter().map(|held| &**held).collect::<Vec<_>>())?;
        offer(faulty, || combined.faulty.iter().fold(0, |set, holder| set | 1 << (holder - 1)));
        Ok(combined.plaintexts)
    })
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_save(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || PublicKey::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_key_free(key: *mut veilfit_public_key) {
    free(key)
}

/// The public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_public_key(
    share: *const veilfit_key_share,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || Ok(read!(share).public_key().clone()))
}

/// Which share this is, from 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_index(
    share: *const veilfit_key_share,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(share).index()))
}

/// How many holders it takes to decrypt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_threshold(
    share: *const veilfit_key_share,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(share).threshold()))
}

/// How many shares were dealt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_holders(
    share: *const veilfit_key_share,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(share).holders()))
}

/// This holder's part in decrypting a vector. Whoever gathers enough parts reads it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_partial(
    share: *const veilfit_key_share,
    ciphertexts: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_partial,
) -> *mut veilfit_error {
    give(out, || read!(share).partial(read!(ciphertexts)))
}

/// The saved form. It is secret and not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_save(
    share: *const veilfit_key_share,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(share).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_key_share,
) -> *mut veilfit_error {
    give(out, || KeyShare::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_key_share_free(share: *mut veilfit_key_share) {
    free(share)
}

/// The index of the share that made it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_partial_index(partial: *const veilfit_partial, out: *mut usize) -> *mut veilfit_error {
    answer(out, || Ok(read!(partial).index()))
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_partial_save(
    partial: *const veilfit_partial,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(partial).to_bytes()))
}

/// Loads the saved form of a partial decryption under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_partial_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_partial,
) -> *mut veilfit_error {
    give(out, || Partial::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_partial_free(partial: *mut veilfit_partial) {
    free(partial)
}
