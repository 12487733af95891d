//! Owner keys, each of which opens one owner's ciphertexts only.

use super::ciphertexts::veilfit_ciphertexts;
use super::keys::veilfit_public_key;
use super::plaintexts::{veilfit_plaintexts, veilfit_range};
use super::prelude::*;
use crate::{OwnerPublicKey, OwnerSecretKey};

/// One owner's secret under the shared key. It is wiped when freed.
///
/// Owned: free it with `veilfit_owner_secret_key_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_owner_secret_key;
handle!(veilfit_owner_secret_key: OwnerSecretKey);

/// What others need to encrypt for one owner. Any quorum of share holders can decrypt that too.
///
/// Owned: free it with `veilfit_owner_public_key_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_owner_public_key;
handle!(veilfit_owner_public_key: OwnerPublicKey);

/// Makes an owner key under `key`. The dealer has no part in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_secret_key_generate(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_owner_secret_key,
) -> *mut veilfit_error {
    give(out, || OwnerSecretKey::generate(read!(key)))
}

/// The public half.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_secret_key_public_key(
    key: *const veilfit_owner_secret_key,
    out: *mut *mut veilfit_owner_public_key,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).public_key().clone()))
}

/// Decrypts a vector under this owner's key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_secret_key_decrypt(
    key: *const veilfit_owner_secret_key,
    ciphertexts: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || read!(key).decrypt(read!(ciphertexts)))
}

/// The saved form. It is secret and not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_secret_key_save(
    key: *const veilfit_owner_secret_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_secret_key_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_owner_secret_key,
) -> *mut veilfit_error {
    give(out, || OwnerSecretKey::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_secret_key_free(key: *mut veilfit_owner_secret_key) {
    free(key)
}

/// The shared key that this one lives under.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_key(
    key: *const veilfit_owner_public_key,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).key().clone()))
}

/// As `veilfit_public_key_encrypt`, in a form that this owner can also decrypt alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_encrypt(
    key: *const veilfit_owner_public_key,
    values: *const veilfit_plaintexts,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(key).encrypt(read!(values)))
}

/// As `veilfit_public_key_encrypt_packed`, in a form that this owner can also decrypt alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_encrypt_packed(
    key: *const veilfit_owner_public_key,
    values: *const veilfit_plaintexts,
    room: *const veilfit_range,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || read!(key).encrypt_packed(read!(values), read!(room)))
}

/// Whether both are one key. Their saved forms may still differ, in the proof that the owner knows the secret.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_equals(
    key: *const veilfit_owner_public_key,
    other: *const veilfit_owner_public_key,
    out: *mut bool,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(key).eq(read!(other))))
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_save(
    key: *const veilfit_owner_public_key,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(key).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_owner_public_key,
) -> *mut veilfit_error {
    give(out, || OwnerPublicKey::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_public_key_free(key: *mut veilfit_owner_public_key) {
    free(key)
}
