//! Baskets: their schema, an owner's uploads, and the store's collection.

use super::keys::veilfit_public_key;
use super::lists::{listed, names_of, offer_name};
use super::prelude::*;
use super::protocols::veilfit_owner;
use super::roster::veilfit_roster;
use crate::{BasketCollection, BasketSchema, Baskets, UploadId};

/// The public list of items.
///
/// Owned: free it with `veilfit_basket_schema_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_basket_schema;
handle!(veilfit_basket_schema: BasketSchema);

/// Baskets in the clear. They are wiped when freed.
///
/// Owned: free it with `veilfit_baskets_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_baskets;
handle!(veilfit_baskets: Baskets);

/// The store's uploads of baskets, each under its owner's key. A change that fails leaves it as it was.
///
/// Owned: free it with `veilfit_basket_collection_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_basket_collection;
handle!(veilfit_basket_collection: BasketCollection);

/// Takes 1 to 65,536 item names of 1 to 1024 bytes each, and sorts them bytewise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_schema_new(
    items: *const *const c_char,
    count: usize,
    out: *mut *mut veilfit_basket_schema,
) -> *mut veilfit_error {
    give(out, || BasketSchema::new(texts!(items, count)))
}

/// The item names, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_schema_items(
    schema: *const veilfit_basket_schema,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).items().to_vec()))
}

/// The most baskets in a collection: 10,000,000, or 2^32 divided by the number of items if that is less.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_schema_max_baskets(
    schema: *const veilfit_basket_schema,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(schema).max_baskets()))
}

/// The saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_schema_save(
    schema: *const veilfit_basket_schema,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_schema_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_basket_schema,
) -> *mut veilfit_error {
    give(out, || BasketSchema::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_schema_free(schema: *mut veilfit_basket_schema) {
    free(schema)
}

/// No baskets yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_baskets_new(
    schema: *const veilfit_basket_schema,
    out: *mut *mut veilfit_baskets,
) -> *mut veilfit_error {
    give(out, || Ok(Baskets::new(read!(schema))))
}

/// Adds one basket of the schema's items, in any order. A repeated item counts once, and a basket may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_baskets_add(
    baskets: *mut veilfit_baskets,
    items: *const *const c_char,
    count: usize,
) -> *mut veilfit_error {
    guard(|| change!(baskets).push(texts!(items, count)))
}

/// The number of baskets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_baskets_len(baskets: *const veilfit_baskets, out: *mut usize) -> *mut veilfit_error {
    answer(out, || Ok(read!(baskets).len()))
}

/// The items of one basket, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_baskets_get(
    baskets: *const veilfit_baskets,
    index: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || {
        let baskets = read!(baskets);
        Ok(baskets.schema().names(&listed(baskets.get(index), index)?))
    })
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_baskets_free(baskets: *mut veilfit_baskets) {
    free(baskets)
}

/// Encrypts baskets under this owner's key and signs them, for `veilfit_basket_collection_add`.
/// `id` is 1 to 255 bytes of public text. A collection takes each owner's id once.
/// Fewer than the rule `min_rows` asks for, 10 by default, are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_basket_upload(
    owner: *const veilfit_owner,
    id: *const c_char,
    baskets: *const veilfit_baskets,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(owner).basket_upload(text!(id), read!(baskets)))
}

/// The baskets in one of this owner's own uploads, such as `veilfit_basket_collection_fetch` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_open_baskets(
    owner: *const veilfit_owner,
    schema: *const veilfit_basket_schema,
    upload: *const u8,
    len: usize,
    out: *mut *mut veilfit_baskets,
) -> *mut veilfit_error {
    give(out, || read!(owner).open_baskets(read!(schema), slice!(upload, len)))
}

/// An empty collection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_new(
    key: *const veilfit_public_key,
    schema: *const veilfit_basket_schema,
    out: *mut *mut veilfit_basket_collection,
) -> *mut veilfit_error {
    give(out, || Ok(BasketCollection::new(read!(key), read!(schema))))
}

/// A copy that changes independently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_clone(
    collection: *const veilfit_basket_collection,
    out: *mut *mut veilfit_basket_collection,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).clone()))
}

/// Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before, and the
/// roster's rules allow it. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_add(
    collection: *mut veilfit_basket_collection,
    roster: *const veilfit_roster,
    upload: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| change!(collection).add(read!(roster), slice!(upload, len)).map(|added| offer_name(name, added)))
}

/// Drops an upload, whose id stays used. Earlier results still reflect it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_withdraw(
    collection: *mut veilfit_basket_collection,
    owner: *const c_char,
    id: *const c_char,
) -> *mut veilfit_error {
    guard(|| change!(collection).withdraw(&UploadId { owner: text!(owner).into(), id: text!(id).into() }))
}

/// Drops the upload that an owner on `roster` names in what `veilfit_owner_withdrawal` made. Its id counts as used
/// even if the upload has not come yet. `name` may be NULL. It gets two strings: the owner and the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_apply_withdrawal(
    collection: *mut veilfit_basket_collection,
    roster: *const veilfit_roster,
    withdrawal: *const u8,
    len: usize,
    name: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    guard(|| {
        let upload = change!(collection).apply_withdrawal(read!(roster), slice!(withdrawal, len))?;
        offer_name(name, upload);
        Ok(())
    })
}

/// An upload as it was added, for `veilfit_owner_open_baskets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_fetch(
    collection: *const veilfit_basket_collection,
    owner: *const c_char,
    id: *const c_char,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).fetch(&UploadId { owner: text!(owner).into(), id: text!(id).into() })?.to_vec()))
}

/// Two strings for each upload, its owner and its id, ordered by owner and id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_uploads(
    collection: *const veilfit_basket_collection,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(names_of(read!(collection).uploads())))
}

/// The number of baskets in all uploads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_baskets(
    collection: *const veilfit_basket_collection,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(collection).rows()))
}

/// The schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_schema(
    collection: *const veilfit_basket_collection,
    out: *mut *mut veilfit_basket_schema,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).schema().clone()))
}

/// The saved form, with the record of used ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_save(
    collection: *const veilfit_basket_collection,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(collection).to_bytes()))
}

/// Loads the saved form of a collection under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_basket_collection,
) -> *mut veilfit_error {
    give(out, || BasketCollection::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_basket_collection_free(collection: *mut veilfit_basket_collection) {
    free(collection)
}
