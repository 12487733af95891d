//! What all parties know of the baskets: the list of items, and how a basket is laid out.

use std::sync::Arc;

use crate::base::codec::{Reader, Writer};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, ensure, error, names};
use crate::learn::common::{Layout, RowSchema};
use crate::learn::values::Values;
use crate::paillier::Range;

pub(super) const MAX_ITEMS: usize = 1 << 16;
const MAX_ITEM_BYTES: usize = 1024;
const MAX_BASKETS: usize = 10_000_000;
/// The most items times baskets.
const MAX_CELLS: usize = 1 << 32;
/// The most values in one vector of an upload, and in one batch that is opened into shares.
pub(super) const BATCH_VALUES: usize = 1 << 15;

/// A basket is a bit for each item, cut evenly into values that fit an `i64`.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub items: usize,
    pub values: usize,
    bits: usize,
}

impl Row {
    pub fn new(items: usize) -> Result<Self> {
        ensure!((1..=MAX_ITEMS).contains(&items), InvalidArgument, "there must be 1 to {MAX_ITEMS} items, not {items}");
        let values = items.div_ceil(63);
        Ok(Self { items, values, bits: items.div_ceil(values) })
    }

    /// The value and the bit in it that stand for an item.
    pub fn place_of(self, item: usize) -> (usize, usize) {
        (item / self.bits, item % self.bits)
    }

    pub fn range(self) -> Result<Range> {
        Range::integers(0, (1 << self.bits) - 1)
    }

    /// The baskets in each vector of an upload of this many.
    pub fn baskets_of_vectors(self, baskets: usize) -> impl Iterator<Item = usize> {
        (0..baskets).step_by(self.per_vector()).map(move |done| self.per_vector().min(baskets - done))
    }

    /// The baskets in a full vector.
    pub fn per_vector(self) -> usize {
        BATCH_VALUES / self.values
    }

    pub fn max_baskets(self) -> usize {
        MAX_BASKETS.min(MAX_CELLS / self.items)
    }
}

/// The public list of items. Elsewhere an item is its place in this list. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BasketSchema {
    items: Arc<Values>,
}

impl BasketSchema {
    /// Takes 1 to 65,536 item names, and sorts them bytewise.
    pub fn new(items: &[impl AsRef<str>]) -> Result<Self> {
        Row::new(items.len())?;
        for (index, item) in items.iter().enumerate() {
            names::expect("an item's name", item.as_ref(), MAX_ITEM_BYTES).map_err(|cause| cause.at(index))?;
        }
        Ok(Self { items: Values::new(names::sorted("item", items)?).into() })
    }

    /// The item names, sorted.
    pub fn items(&self) -> &[String] {
        &self.items
    }

    /// The place among [`Self::items`] of an item in any of its [spellings](crate::value_key).
    pub fn item_of(&self, name: &str) -> Result<usize> {
        let found = self.items.find(name).map_err(|cause| cause.within("an item"))?;
        found.ok_or_else(|| error!(InvalidArgument, "an item is not in the schema"))
    }

    /// The names at these places in [`Self::items`]. Panics if one is past the end.
    pub fn names(&self, items: &[usize]) -> Vec<String> {
        items.iter().map(|&item| self.items[item].clone()).collect()
    }

    /// The most baskets in a collection: 10,000,000, or 2³² divided by the number of items if that is less.
    pub fn max_baskets(&self) -> usize {
        self.row().max_baskets()
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(Kind::BASKET_SCHEMA, KeyId::NONE, |writer| self.write(writer))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::BASKET_SCHEMA, KeyId::NONE, bytes, Self::read)
    }

    pub(super) fn row(&self) -> Row {
        Row::new(self.items.len()).expect("the number of items was checked")
    }
}

impl RowSchema for BasketSchema {
    const UPLOAD: Kind = Kind::BASKET_UPLOAD;
    const COLLECTION: Kind = Kind::BASKET_COLLECTION;
    const ROWS: &str = "baskets";

    fn max_rows(&self) -> usize {
        self.max_baskets()
    }

    fn layout(&self, baskets: usize) -> Result<Vec<Layout>> {
        let row = self.row();
        row.baskets_of_vectors(baskets)
            .map(|count| Ok(Layout { range: row.range()?, len: count * row.values }))
            .collect()
    }

    fn write(&self, writer: &mut Writer) {
        writer.texts(&self.items);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        Self::new(&reader.texts(MAX_ITEMS)?)
    }
}
