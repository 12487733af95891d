//! The store, nodes and owners, and the protocols on vectors.

use std::ptr::null_mut;

use super::ciphertexts::veilfit_ciphertexts;
use super::guard::offer;
use super::handle;
use super::keys::veilfit_key_share;
use super::owner_keys::veilfit_owner_secret_key;
use super::plaintexts::veilfit_plaintexts;
use super::prelude::*;
use super::roster::{veilfit_identity, veilfit_roster};
use crate::{Ciphertexts, Logarithms, Node, Owner, Store};

/// The store's end of its links, which stay up between tasks. It drives every job. A job that the rules forbid is
/// `VEILFIT_ERROR_REFUSED`: at once if the store's roster or an upload forbids it, and from the task if the lead does.
///
/// Owned: free it with `veilfit_store_free`. A task that runs goes on.
/// Threads: any number may use it at once, but starting a task while another runs gives `VEILFIT_ERROR_BUSY`.
pub struct veilfit_store;
handle!(veilfit_store: Store);

/// A lead's or a plain node's end of its links.
///
/// Owned: free it with `veilfit_node_free`. A task that runs goes on.
/// Threads: any number may use it at once, but starting a task while another runs gives `VEILFIT_ERROR_BUSY`.
pub struct veilfit_node;
handle!(veilfit_node: Node);

/// An owner's secrets, and the roster by which it knows the servers. It signs what it sends and needs no link.
/// It signs the roster's name and rules into each upload.
///
/// Owned: free it with `veilfit_owner_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_owner;
handle!(veilfit_owner: Owner);

/// The server that `roster` lists as the store under `identity`. The roster needs a lead too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_new(
    identity: *const veilfit_identity,
    share: *const veilfit_key_share,
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_store,
) -> *mut veilfit_error {
    give(out, || Store::new(read!(identity), read!(share), read!(roster)))
}

/// Adopts a roster with other owners or rules, and the same servers. Links stay up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_set_roster(
    store: *const veilfit_store,
    roster: *const veilfit_roster,
) -> *mut veilfit_error {
    guard(|| read!(store).set_roster(read!(roster)))
}

/// One string: the owner on the roster that signed a query of any kind, so that the host can decide whether to answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_asker(
    store: *const veilfit_store,
    query: *const u8,
    len: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(store).asker(slice!(query, len))?]))
}

/// Multiplies two unpacked vectors element by element. Decimals add up.
/// Result: `veilfit_task_take_ciphertexts`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_multiply(
    store: *const veilfit_store,
    x: *const veilfit_ciphertexts,
    y: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).multiply(read!(x), read!(y)))
}

/// Encrypts -1 where x < y, 0 where they are equal, and 1 where x > y.
/// Result: `veilfit_task_take_ciphertexts`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_compare(
    store: *const veilfit_store,
    x: *const veilfit_ciphertexts,
    y: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).compare(read!(x), read!(y)))
}

/// As `veilfit_store_compare`, but the store, and only the store, sees the results. With this it can find any value
/// under the key, so the rule `jobs` must list "compare_openly", which by default it does not.
/// Result: `veilfit_task_take_signs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_compare_openly(
    store: *const veilfit_store,
    x: *const veilfit_ciphertexts,
    y: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).compare_openly(read!(x), read!(y)))
}

/// The natural logarithm of each value.
/// Result: `veilfit_task_take_logarithms`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_ln(
    store: *const veilfit_store,
    x: *const veilfit_ciphertexts,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).ln(read!(x)))
}

/// Makes a message that only the owner `recipient` can read, with `veilfit_owner_open`. The subject, at most
/// 1024 bytes, says which result this is, so that the network cannot pass one off as another.
/// The rule `jobs` must list "deliver", which by default it does not.
/// Result: `veilfit_task_take_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_deliver(
    store: *const veilfit_store,
    x: *const veilfit_ciphertexts,
    recipient: *const c_char,
    subject: *const c_char,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).deliver(read!(x), text!(recipient), text!(subject)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_free(store: *mut veilfit_store) {
    free(store)
}

/// Takes the result of a task that makes an encrypted vector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_ciphertexts(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<Ciphertexts>())
}

/// Takes the result of `veilfit_store_compare_openly`: -1, 0 or 1 for each of the `count` pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_signs(
    task: *mut veilfit_task,
    out: *mut i8,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || change!(task).take_items::<i8>(count))
}

/// Takes the result of `veilfit_store_ln`: ln x to within 2^-20, with 8 decimals, and 0 where x is not positive.
///
/// `was_positive` may be NULL. It gets a vector with 1 where x is positive and 0 elsewhere, or NULL if the
/// declared range is all positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_logarithms(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_ciphertexts,
    was_positive: *mut *mut veilfit_ciphertexts,
) -> *mut veilfit_error {
    give(out, || {
        let logarithms = change!(task).take::<Logarithms>()?;
        offer(was_positive, || logarithms.was_positive.map_or(null_mut(), handle::new));
        Ok(logarithms.values)
    })
}

/// The server that `roster` lists as a lead or a node under `identity`. It starts with an empty journal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_node_new(
    identity: *const veilfit_identity,
    share: *const veilfit_key_share,
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_node,
) -> *mut veilfit_error {
    give(out, || Node::new(read!(identity), read!(share), read!(roster)))
}

/// Adopts a roster with other owners or rules, and the same servers, even while serving. Links stay up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_node_set_roster(
    node: *const veilfit_node,
    roster: *const veilfit_roster,
) -> *mut veilfit_error {
    guard(|| read!(node).set_roster(read!(roster)))
}

/// The task that serves every job, for as long as the host drives it. It never ends: a job that fails shows
/// as a fault, and the node goes on to the next. At a lead, each job begins with a `VEILFIT_EVENT_JOB`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_node_serve(
    node: *const veilfit_node,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(node).serve())
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_node_free(node: *mut veilfit_node) {
    free(node)
}

/// The owner that `roster` lists under `identity`. The roster need list no other owner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_new(
    identity: *const veilfit_identity,
    key: *const veilfit_owner_secret_key,
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_owner,
) -> *mut veilfit_error {
    give(out, || Owner::new(read!(identity), read!(key), read!(roster)))
}

/// One string: its name on the roster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_name(
    owner: *const veilfit_owner,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(owner).name().to_owned()]))
}

/// The values in a delivery, if the store signed it for this owner under this subject.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_open(
    owner: *const veilfit_owner,
    delivery: *const u8,
    len: usize,
    subject: *const c_char,
    out: *mut *mut veilfit_plaintexts,
) -> *mut veilfit_error {
    give(out, || read!(owner).open(slice!(delivery, len), text!(subject)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_free(owner: *mut veilfit_owner) {
    free(owner)
}
