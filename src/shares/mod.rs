//! Two-party computation between the store and the lead, on additive shares.
//!
//! Both run the same code, each on its own [`Party`]. Everything is a batch, and nothing here opens
//! a value except [`Party::reveal_masked`], [`Party::reveal_to_store`] and [`Party::reveal_bit`].
//! docs/protocols.md explains the common steps, and each system's page its own.

mod adder;
mod bfv;
mod bits;
mod columns;
mod compare;
mod digits;
mod distances;
mod fixed;
mod gates;
mod hamming;
mod integers;
mod inverse;
mod ln;
mod masked;
mod matrix;
mod network;
mod ot;
mod party;
mod product;
#[cfg(test)]
mod real_tests;
mod reason;
mod reveal;
mod scale;
mod select;
mod sigmoid;
#[cfg(test)]
mod tests;
mod transpose;
mod wide;

pub(crate) use bits::Bits;
pub(crate) use columns::Columns;
pub(crate) use distances::{Axis, EncryptedPoints, HeldPoints, Space};
pub(crate) use fixed::{Fixed, ROOM_BITS};
pub(crate) use integers::{Shared, pack_integers, unpack_integers};
pub(crate) use inverse::{INVERSE_POINT, MAX_CONDITION_BITS};
pub(crate) use ln::ln_range;
pub(crate) use masked::Masked;
pub(crate) use matrix::SharedMatrix;
pub(crate) use party::Party;
pub(crate) use reason::Reason;
#[cfg(test)]
pub(crate) use reason::opened_during;
pub(crate) use scale::SCALED_BITS;
pub(crate) use sigmoid::{MAX_ROOT_POINT, SIGMOID_POINT};
pub(crate) use wide::{LIMB_BITS, LIMBS, ROOT_POINT, Wide, sign_extended};

/// Shares, pads and masks: wiped on drop.
pub(crate) type Secret<T> = zeroize::Zeroizing<Vec<T>>;

/// Collects `items` and leaves no copy behind, as a `Vec` that grew by itself would.
pub(crate) fn secret<T: zeroize::Zeroize>(items: impl IntoIterator<Item = T>) -> Secret<T> {
    let items = items.into_iter();
    let (least, most) = items.size_hint();
    if most == Some(least) {
        return Secret::new(items.collect());
    }
    let mut all = Secret::new(Vec::with_capacity(least));
    for item in items {
        make_room(&mut all, 1);
        all.push(item);
    }
    all
}

/// Grows a vector by hand, since one that grows by itself frees its old memory unwiped.
pub(crate) fn make_room<T: zeroize::Zeroize>(values: &mut Secret<T>, more: usize) {
    if values.capacity() - values.len() < more {
        let mut larger = Vec::with_capacity(2 * values.len().max(32) + more);
        larger.append(values);
        *values = Secret::new(larger);
    }
}
