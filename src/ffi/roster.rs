//! Identities, and the list of who takes part.

use super::keys::veilfit_public_key;
use super::owner_keys::veilfit_owner_public_key;
use super::prelude::*;
use crate::base::error;
use crate::{Identity, PublicIdentity, Role, Roster};

/// A party's secret keys for signing and for opening links. They are wiped when nothing uses them any more.
///
/// Owned: free it with `veilfit_identity_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_identity;
handle!(veilfit_identity: Identity);

/// The public half of an identity.
///
/// Owned: free it with `veilfit_public_identity_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_public_identity;
handle!(veilfit_public_identity: PublicIdentity);

/// The names, roles and identities of the parties under one key. A name is 1 to 255 bytes without control
/// characters. No name or identity may appear twice.
///
/// Owned: free it with `veilfit_roster_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_roster;
handle!(veilfit_roster: Roster);

/// What a server does.
#[repr(C)]
pub enum veilfit_role {
    /// Keeps the ciphertexts and drives every job.
    VEILFIT_ROLE_STORE = 0,
    /// A node that can also compute with the store and combine partial decryptions.
    VEILFIT_ROLE_LEAD = 1,
    /// Keeps a key share and makes partial decryptions for a lead.
    VEILFIT_ROLE_NODE = 2,
}

/// Makes an identity from the system's random generator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_identity_generate(out: *mut *mut veilfit_identity) -> *mut veilfit_error {
    give(out, Identity::generate)
}

/// The half that goes on a roster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_identity_public(
    identity: *const veilfit_identity,
    out: *mut *mut veilfit_public_identity,
) -> *mut veilfit_error {
    give(out, || Ok(read!(identity).public()))
}

/// The saved form. It is secret and not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_identity_save(
    identity: *const veilfit_identity,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(identity).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_identity_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_identity,
) -> *mut veilfit_error {
    give(out, || Identity::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_identity_free(identity: *mut veilfit_identity) {
    free(identity)
}

/// The saved form. Equal identities have equal saved forms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_identity_save(
    identity: *const veilfit_public_identity,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(identity).to_bytes()))
}

/// Loads the saved form. Weak keys are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_identity_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_public_identity,
) -> *mut veilfit_error {
    give(out, || PublicIdentity::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_identity_free(identity: *mut veilfit_public_identity) {
    free(identity)
}

/// An empty roster for `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_new(
    key: *const veilfit_public_key,
    out: *mut *mut veilfit_roster,
) -> *mut veilfit_error {
    give(out, || Ok(Roster::new(read!(key))))
}

/// A copy that changes independently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_clone(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_roster,
) -> *mut veilfit_error {
    give(out, || Ok(read!(roster).clone()))
}

/// Adds a server, up to 64 in all. `role` is a `veilfit_role`. The store tries the leads in the order added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_add_server(
    roster: *mut veilfit_roster,
    name: *const c_char,
    role: u32,
    identity: *const veilfit_public_identity,
) -> *mut veilfit_error {
    use veilfit_role::*;
    guard(|| {
        let roles =
            [(VEILFIT_ROLE_STORE, Role::Store), (VEILFIT_ROLE_LEAD, Role::Lead), (VEILFIT_ROLE_NODE, Role::Node)];
        let known = roles.into_iter().find_map(|(code, known)| (code as u32 == role).then_some(known));
        let role = known.ok_or_else(|| error!(InvalidArgument, "{role} is not a veilfit_role"))?;
        change!(roster).add_server(text!(name), role, read!(identity))
    })
}

/// Adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_add_owner(
    roster: *mut veilfit_roster,
    name: *const c_char,
    identity: *const veilfit_public_identity,
    key: *const veilfit_owner_public_key,
) -> *mut veilfit_error {
    guard(|| change!(roster).add_owner(text!(name), read!(identity), read!(key)))
}

/// Takes an owner off the roster. Servers learn of it through their `set_roster`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_revoke_owner(
    roster: *mut veilfit_roster,
    name: *const c_char,
) -> *mut veilfit_error {
    guard(|| change!(roster).revoke_owner(text!(name)))
}

/// The saved form. It is not signed, so it must reach each party by a trusted route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_save(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(roster).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_roster,
) -> *mut veilfit_error {
    give(out, || Roster::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_free(roster: *mut veilfit_roster) {
    free(roster)
}
