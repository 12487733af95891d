//! A lead's journal, and the withdrawals that owners send to it.

use super::keys::veilfit_public_key;
use super::lists::offer_name;
use super::prelude::*;
use super::protocols::{veilfit_node, veilfit_owner};
use super::roster::veilfit_roster;
use crate::Journal;

/// A lead's record of runs, queries and withdrawals, which budgets rest on. Its host should save it at each
/// `VEILFIT_EVENT_JOB` and after each withdrawal, and give it back to the node after a restart.
///
/// Owned: free it with `veilfit_journal_free`. A node that uses it goes on.
/// Threads: any number may use it at once, even while its node serves.
pub struct veilfit_journal;
handle!(veilfit_journal: Journal);

/// An empty journal for jobs under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_journal_new(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_journal,
) -> *mut veilfit_error {
    give(out, || Ok(Journal::new(read!(key))))
}

/// Records what `veilfit_owner_withdrawal` made, if an owner on `roster` signed it. From then on every run with that
/// upload is refused. Recording it twice does no harm. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_journal_withdraw(
    journal: *const veilfit_journal,
    roster: *const veilfit_roster,
    withdrawal: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| read!(journal).withdraw(read!(roster), slice!(withdrawal, len)).map(|upload| offer_name(name, upload)))
}

/// One string, a JSON listing for people: the runs in order, each asker's rows, and the withdrawals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_journal_to_json(
    journal: *const veilfit_journal,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(journal).to_json()]))
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_journal_save(
    journal: *const veilfit_journal,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(journal).to_bytes()))
}

/// Loads the saved form of a journal under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_journal_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_journal,
) -> *mut veilfit_error {
    give(out, || Journal::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_journal_free(journal: *mut veilfit_journal) {
    free(journal)
}

/// The journal that this node's jobs are checked against and counted in. It is not a copy, and changes with them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_node_journal(
    node: *const veilfit_node,
    out: *mut *mut veilfit_journal,
) -> *mut veilfit_error {
    give(out, || Ok(read!(node).journal()))
}

/// Uses `journal` from the next job on: a saved one after a restart, or one that all of a lead's nodes share.
///
/// With this the host takes on saving it. Until then a lead refuses any job that has a budget, since a restart
/// would renew that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_node_set_journal(
    node: *const veilfit_node,
    journal: *const veilfit_journal,
) -> *mut veilfit_error {
    guard(|| read!(node).set_journal(read!(journal)))
}

/// A signed message that takes back every upload that this owner has made, or will make, under `id`.
///
/// Give it to each lead, for `veilfit_journal_withdraw`, and not only to the store: a lead that has it refuses the
/// upload whatever the store does. Results of earlier runs still reflect the upload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_withdrawal(
    owner: *const veilfit_owner,
    id: *const c_char,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(owner).withdrawal(text!(id)))
}
