//! Identities, and the list of who takes part under which rules.

use super::guard::{counted_text, offer};
use super::handle;
use super::keys::veilfit_public_key;
use super::owner_keys::veilfit_owner_public_key;
use super::prelude::*;
use crate::base::error;
use crate::{Identity, PublicIdentity, Role, Roster, Rules};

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

/// The names, roles and identities of the parties under one key, and the rules that they work by. A party's name is
/// 1 to 255 bytes without control characters. No name or identity may appear twice.
///
/// Owned: free it with `veilfit_roster_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_roster;
handle!(veilfit_roster: Roster);

/// What a party does. All but owners are servers.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum veilfit_role {
    /// Keeps the ciphertexts and drives every job.
    VEILFIT_ROLE_STORE = 0,
    /// A node that can also compute with the store and combine partial decryptions.
    VEILFIT_ROLE_LEAD = 1,
    /// Keeps a key share and makes partial decryptions for a lead.
    VEILFIT_ROLE_NODE = 2,
    /// Has data or a query.
    VEILFIT_ROLE_OWNER = 3,
}

const ROLES: [(veilfit_role, Role); 4] = [
    (veilfit_role::VEILFIT_ROLE_STORE, Role::Store),
    (veilfit_role::VEILFIT_ROLE_LEAD, Role::Lead),
    (veilfit_role::VEILFIT_ROLE_NODE, Role::Node),
    (veilfit_role::VEILFIT_ROLE_OWNER, Role::Owner),
];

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

/// One string: a short text by which people can tell this identity from any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_identity_fingerprint(
    identity: *const veilfit_public_identity,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(identity).fingerprint()]))
}

/// Whether both are of one party. Their saved forms and fingerprints still differ if only one is from format 1,
/// which a saved federation has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_public_identity_equals(
    identity: *const veilfit_public_identity,
    other: *const veilfit_public_identity,
    out: *mut bool,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(identity).eq(read!(other))))
}

/// The saved form.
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

/// An empty roster for `key`, with no name and the default rules.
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

/// One string: what the parties call their purpose. It is empty until it is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_name(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(roster).name().to_owned()]))
}

/// Sets the name, at most 255 bytes. Uploads, queries, withdrawals and encrypted results are good for rosters of one
/// name only, so give each purpose under a key its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_set_name(
    roster: *mut veilfit_roster,
    name: *const c_char,
) -> *mut veilfit_error {
    guard(|| change!(roster).set_name(text!(name)))
}

/// One string: the rules, as a JSON object with every rule spelled out. docs/rules.md explains them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_rules(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(roster).rules().to_json()]))
}

/// Replaces all the rules by a JSON object of `len` bytes. A rule that is left out has its default, and an unknown
/// one is refused. An upload keeps the rules that it was made under.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_set_rules(
    roster: *mut veilfit_roster,
    json: *const c_char,
    len: usize,
) -> *mut veilfit_error {
    guard(|| change!(roster).set_rules(&Rules::from_json(counted_text(json, len, "json")?)?))
}

/// One string: rules that forbid nothing, for a trial in which one party holds all the data anyway.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_unrestricted_rules(out: *mut *mut veilfit_strings) -> *mut veilfit_error {
    give(out, || Ok(vec![Rules::unrestricted().to_json()]))
}

/// Adds a server, up to 64 in all. `role` is a `veilfit_role`. The store tries the leads in the order added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_add_server(
    roster: *mut veilfit_roster,
    name: *const c_char,
    role: u32,
    identity: *const veilfit_public_identity,
) -> *mut veilfit_error {
    guard(|| {
        let known = ROLES.into_iter().find_map(|(code, known)| (code as u32 == role).then_some(known));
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

/// Takes an owner off the roster. Servers learn of it through their `set_roster`, and runs then leave out its uploads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_revoke_owner(
    roster: *mut veilfit_roster,
    name: *const c_char,
) -> *mut veilfit_error {
    guard(|| change!(roster).revoke_owner(text!(name)))
}

/// The parties' names: the servers in the order added, then the owners by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_parties(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(Vec::from_iter(read!(roster).parties().map(|(name, ..)| name.to_owned()))))
}

/// The role of the party `name`. `identity` may be NULL. It gets the party's public identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_party(
    roster: *const veilfit_roster,
    name: *const c_char,
    out: *mut veilfit_role,
    identity: *mut *mut veilfit_public_identity,
) -> *mut veilfit_error {
    answer(out, || {
        let roster = read!(roster);
        let name = text!(name);
        let party =
            roster.member(name).ok_or_else(|| error!(InvalidArgument, "the roster has no party named {name:?}"))?;
        let code = ROLES.into_iter().find_map(|(code, role)| (role == party.role).then_some(code));
        offer(identity, || handle::new(party.identity.clone()));
        Ok(code.expect("every role has a code"))
    })
}

/// One string: a short text by which people can check that they hold the same roster, rules included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_fingerprint(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(roster).fingerprint()]))
}

/// One string, a JSON listing for people: the name, the fingerprint, the key's id, the rules and the parties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_roster_to_json(
    roster: *const veilfit_roster,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(roster).to_json()]))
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
