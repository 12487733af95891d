//! Frequent itemsets: the store's run, the recipient's supports, and association rules.

use super::baskets::{veilfit_basket_collection, veilfit_basket_schema};
use super::keys::veilfit_public_key;
use super::lists::listed;
use super::prelude::*;
use super::protocols::{veilfit_owner, veilfit_store};
use crate::base::ensure;
use crate::{FrequentItemsets, MinSupport, Mining, Rule, Supports};

/// A limit on candidates that suits most runs.
pub const VEILFIT_DEFAULT_MAX_CANDIDATES: usize = 100000;
/// The most candidates that one run can take, over all levels.
pub const VEILFIT_MAX_CANDIDATES: usize = 1048576;
const _: () = assert!(VEILFIT_DEFAULT_MAX_CANDIDATES == crate::DEFAULT_MAX_CANDIDATES);
const _: () = assert!(VEILFIT_MAX_CANDIDATES == crate::MAX_CANDIDATES);

/// The itemsets that a run found frequent, ordered by size and then by items. Their supports are still encrypted.
///
/// Owned: free it with `veilfit_frequent_itemsets_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_frequent_itemsets;
handle!(veilfit_frequent_itemsets: FrequentItemsets);

/// The same itemsets at a recipient, with their supports in the clear.
///
/// Owned: free it with `veilfit_supports_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_supports;
handle!(veilfit_supports: Supports);

/// A list of association rules.
///
/// Owned: free it with `veilfit_rules_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_rules;
handle!(veilfit_rules: Vec<Rule>);

/// "A basket that holds the antecedent also holds the consequent."
///
/// Owned: a plain value, with nothing to free.
/// Threads: any may read it.
#[repr(C)]
#[derive(Clone, Copy, zeroize::Zeroize)]
pub struct veilfit_rule {
    /// An index for `veilfit_supports_items`.
    pub antecedent: usize,
    /// Another, of an itemset that shares no item with the first.
    pub consequent: usize,
    /// The number of baskets that hold both.
    pub support: u64,
    /// That, over the antecedent's support.
    pub confidence: f64,
    /// The confidence, over the part of all baskets that hold the consequent.
    pub lift: f64,
}

/// Finds the frequent itemsets in the uploads that the collection has now, but for those of revoked owners. It may
/// change while the task runs.
///
/// An itemset is frequent if it is in at least `min_count` baskets, or in at least the part `min_fraction` of
/// all: give one, and 0 for the other. It has at most `max_size` items, or any number if that is 0. The task fails
/// with `VEILFIT_ERROR_RANGE` before a level that would bring its candidates past `max_candidates`.
/// A minimum support below the rule `min_count`, 3 by default, is refused.
/// Progress counts baskets in the step "load", then candidates in "level 1", "level 2" and so on.
/// Result: `veilfit_task_take_frequent_itemsets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_mine_itemsets(
    store: *const veilfit_store,
    collection: *const veilfit_basket_collection,
    min_count: u64,
    min_fraction: f64,
    max_size: usize,
    max_candidates: usize,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || {
        ensure!(
            min_count == 0 || min_fraction == 0.0,
            InvalidArgument,
            "a minimum support is a count or a fraction, not both"
        );
        let min_support =
            if min_fraction == 0.0 { MinSupport::Count(min_count) } else { MinSupport::Fraction(min_fraction) };
        let mining = Mining { min_support, max_size: (max_size > 0).then_some(max_size), max_candidates };
        read!(store).mine_itemsets(read!(collection), &mining)
    })
}

/// Takes the result of `veilfit_store_mine_itemsets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_frequent_itemsets(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_frequent_itemsets,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<FrequentItemsets>())
}

/// The number of itemsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_len(
    found: *const veilfit_frequent_itemsets,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(found).itemsets().len()))
}

/// The items of one itemset, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_items(
    found: *const veilfit_frequent_itemsets,
    index: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || {
        let found = read!(found);
        Ok(found.schema().names(listed(found.itemsets().get(index), index)?))
    })
}

/// The number of levels that the run took.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_levels(
    found: *const veilfit_frequent_itemsets,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(found).candidates().len()))
}

/// Writes how many candidates each of the `levels` had, which is what the lead learned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_candidates(
    found: *const veilfit_frequent_itemsets,
    out: *mut usize,
    levels: usize,
) -> *mut veilfit_error {
    fill(out, levels, || Ok(read!(found).candidates().to_vec()))
}

/// The saved form. The itemsets in it are not encrypted, and their supports are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_save(
    found: *const veilfit_frequent_itemsets,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || read!(found).to_bytes())
}

/// Loads the saved form of a run's results under `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_load(
    key: *const veilfit_public_key,
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_frequent_itemsets,
) -> *mut veilfit_error {
    give(out, || FrequentItemsets::from_bytes(read!(key), slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_frequent_itemsets_free(found: *mut veilfit_frequent_itemsets) {
    free(found)
}

/// The itemsets and their supports in a message that only the owner `recipient` can read, with
/// `veilfit_owner_open_supports`. The subject says which run this is, so that the network cannot pass off another.
/// Result: `veilfit_task_take_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_store_deliver_supports(
    store: *const veilfit_store,
    found: *const veilfit_frequent_itemsets,
    recipient: *const c_char,
    subject: *const c_char,
    out: *mut *mut veilfit_task,
) -> *mut veilfit_error {
    give(out, || read!(store).deliver_supports(read!(found), text!(recipient), text!(subject)))
}

/// The supports in a delivery, if the store signed it for this owner, schema and subject.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_owner_open_supports(
    owner: *const veilfit_owner,
    schema: *const veilfit_basket_schema,
    delivery: *const u8,
    len: usize,
    subject: *const c_char,
    out: *mut *mut veilfit_supports,
) -> *mut veilfit_error {
    give(out, || read!(owner).open_supports(read!(schema), slice!(delivery, len), text!(subject)))
}

/// The number of baskets that were mined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_supports_baskets(
    supports: *const veilfit_supports,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(supports).baskets()))
}

/// The number of itemsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_supports_len(
    supports: *const veilfit_supports,
    out: *mut usize,
) -> *mut veilfit_error {
    answer(out, || Ok(read!(supports).itemsets().len()))
}

/// The items of one itemset, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_supports_items(
    supports: *const veilfit_supports,
    index: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || {
        let supports = read!(supports);
        Ok(supports.schema().names(&listed(supports.itemsets().get(index), index)?.items))
    })
}

/// Writes the support of each of the `count` itemsets: the number of baskets that hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_supports_counts(
    supports: *const veilfit_supports,
    out: *mut u64,
    count: usize,
) -> *mut veilfit_error {
    fill(out, count, || Ok(read!(supports).itemsets().iter().map(|itemset| itemset.support).collect::<Vec<_>>()))
}

/// Every rule that splits a frequent itemset in two and has at least this confidence, from 0 to 1. The most
/// confident come first, and ties go by lift. More than 4,194,304 are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_supports_rules(
    supports: *const veilfit_supports,
    min_confidence: f64,
    out: *mut *mut veilfit_rules,
) -> *mut veilfit_error {
    give(out, || read!(supports).rules(min_confidence))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_supports_free(supports: *mut veilfit_supports) {
    free(supports)
}

/// The number of rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rules_len(rules: *const veilfit_rules, out: *mut usize) -> *mut veilfit_error {
    answer(out, || Ok(read!(rules).len()))
}

/// Writes each of the `count` rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rules_get(
    rules: *const veilfit_rules,
    out: *mut veilfit_rule,
    count: usize,
) -> *mut veilfit_error {
    let plain = |Rule { antecedent, consequent, support, confidence, lift }| veilfit_rule {
        antecedent,
        consequent,
        support,
        confidence,
        lift,
    };
    fill(out, count, || Ok(read!(rules).iter().copied().map(plain).collect::<Vec<_>>()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rules_free(rules: *mut veilfit_rules) {
    free(rules)
}
