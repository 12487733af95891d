//! Secure sum: a federation, its organisations and its server.

use super::keys::{veilfit_public_key, veilfit_secret_key};
use super::plaintexts::{veilfit_plaintexts, veilfit_range};
use super::prelude::*;
use super::roster::{veilfit_identity, veilfit_public_identity};
use crate::{Aggregator, Federation, Organisation, Plaintexts, SecretKey};

/// The server and the organisations of a secure sum, with their identities and keys. A name is 1 to 255 bytes
/// without control characters. No name, identity or key may appear twice.
///
/// Owned: free it with `veilfit_federation_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_federation;
handle!(veilfit_federation: Federation);

/// One organisation of a federation, with its secrets. Each task has links of its own, so tasks may overlap.
///
/// Owned: free it with `veilfit_organisation_free`. A task that runs goes on.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_organisation;
handle!(veilfit_organisation: Organisation);

/// The server of a federation. It relays seeds that it cannot read and adds vectors that are masked.
///
/// Owned: free it with `veilfit_aggregator_free`. A task that runs goes on.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_aggregator;
handle!(veilfit_aggregator: Aggregator);

/// Makes a key of 2048, 3072 or 4096 bits that one party keeps whole, such as an organisation's. It needs no
/// safe primes, so it is made far sooner, but it cannot be split.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_secret_key_generate_unsplittable(
    bits: usize,
    out: *mut *mut veilfit_secret_key,
) -> *mut veilfit_error {
    give(out, || SecretKey::generate_unsplittable(bits))
}

/// A federation with this server and no organisations yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_new(
    server: *const c_char,
    identity: *const veilfit_public_identity,
    out: *mut *mut veilfit_federation,
) -> *mut veilfit_error {
    give(out, || Federation::new(text!(server), read!(identity)))
}

/// Adds an organisation, up to 1000. A run needs three or more. The order of adding makes no difference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_add(
    federation: *mut veilfit_federation,
    name: *const c_char,
    identity: *const veilfit_public_identity,
    key: *const veilfit_public_key,
) -> *mut veilfit_error {
    guard(|| change!(federation).add(text!(name), read!(identity), read!(key)))
}

/// The server's name, then the organisations' names, sorted bytewise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_names(
    federation: *const veilfit_federation,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || {
        let federation = read!(federation);
        Ok([federation.server()].into_iter().chain(federation.organisations()).map(str::to_owned).collect::<Vec<_>>())
    })
}

/// The identity of the server or of an organisation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_identity(
    federation: *const veilfit_federation,
    name: *const c_char,
    out: *mut *mut veilfit_public_identity,
) -> *mut veilfit_error {
    give(out, || read!(federation).identity_of(text!(name)).cloned())
}

/// An organisation's key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_key(
    federation: *const veilfit_federation,
    name: *const c_char,
    out: *mut *mut veilfit_public_key,
) -> *mut veilfit_error {
    give(out, || read!(federation).key_of(text!(name)).cloned())
}

/// The saved form, the same for equal federations. It is not signed, so it must reach each party by a trusted
/// route, or be checked there against identities that did, with `veilfit_public_identity_equals`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_save(
    federation: *const veilfit_federation,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(federation).to_bytes()))
}

/// Loads the saved form, and checks every key in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_federation,
) -> *mut veilfit_error {
    give(out, || Federation::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_federation_free(federation: *mut veilfit_federation) {
    free(federation)
}

/// The organisation that `federation` lists under `identity` and `key`. This is its consent to that roster: it
/// takes part in no run under any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_organisation_new(
    identity: *const veilfit_identity,
    key: *const veilfit_secret_key,
    federation: *const veilfit_federation,
    out: *mut *mut veilfit_organisation,
) -> *mut veilfit_error {
    give(out, || Organisation::new(read!(identity), read!(key), read!(federation)))
}

/// One string: its name in the federation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_organisation_name(
    organisation: *const veilfit_organisation,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(organisation).name().to_owned()]))
}

/// Adds `values` to those of every other organisation, element by element, and gives the exact sum. All must
/// give the same range and length. The task's only peer is the server.
/// Result: `veilfit_task_take_sum`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_organisation_sum(
    organisation: *const veilfit_organisation,
    values: *const veilfit_plaintexts,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(organisation).sum(read!(values)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_organisation_free(organisation: *mut veilfit_organisation) {
    free(organisation)
}

/// The server that `federation` lists under `identity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_aggregator_new(
    identity: *const veilfit_identity,
    federation: *const veilfit_federation,
    out: *mut *mut veilfit_aggregator,
) -> *mut veilfit_error {
    give(out, || Aggregator::new(read!(identity), read!(federation)))
}

/// Serves one `veilfit_organisation_sum` of `count` values in `range`, and gives the sum too. If an organisation
/// drops out, the run ends for everyone with an error that names it.
/// Result: `veilfit_task_take_sum`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_aggregator_sum(
    aggregator: *const veilfit_aggregator,
    range: *const veilfit_range,
    count: usize,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(aggregator).sum(read!(range), count))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_aggregator_free(aggregator: *mut veilfit_aggregator) {
    free(aggregator)
}

/// Takes the result of a secure sum. Its range is the inputs' range times the number of organisations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_sum(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<Plaintexts>())
}
