//! An owner's baskets, in the clear and as an upload.
//!
//! An upload has a bit for every item in every basket, so its size shows only how many baskets there are.

use super::BasketSchema;
use crate::base::{Result, ensure, redacted};
use crate::learn::common::Collection;
use crate::paillier::Plaintexts;
use crate::protocols::Owner;
use crate::shares::Secret;

/// The store's uploads of baskets.
pub type BasketCollection = Collection<BasketSchema>;

/// Baskets in the clear. They are wiped on drop.
#[derive(Clone)]
pub struct Baskets {
    schema: BasketSchema,
    /// The values of each basket.
    rows: Vec<Secret<i64>>,
}
redacted!(Baskets);

impl Baskets {
    /// No baskets yet.
    pub fn new(schema: &BasketSchema) -> Self {
        Self { schema: schema.clone(), rows: Vec::new() }
    }

    /// Adds a basket of the schema's items, by name and in any order. A repeated item counts once.
    pub fn push(&mut self, items: &[impl AsRef<str>]) -> Result<()> {
        let (row, most) = (self.schema.row(), self.schema.max_baskets());
        ensure!(self.len() < most, Range, "with {} items there can be at most {most} baskets", row.items);
        let mut values = Secret::new(vec![0; row.values]);
        for (index, name) in items.iter().enumerate() {
            let item = self.schema.item_of(name.as_ref()).map_err(|cause| cause.at(index))?;
            let (value, bit) = row.place_of(item);
            values[value] |= 1 << bit;
        }
        self.rows.push(values);
        Ok(())
    }

    /// The items of one basket, as ascending places in [`BasketSchema::items`].
    pub fn get(&self, basket: usize) -> Option<Vec<usize>> {
        let (row, values) = (self.schema.row(), self.rows.get(basket)?);
        let holds = |(value, bit): (usize, usize)| values[value] >> bit & 1 == 1;
        Some((0..row.items).filter(|&item| holds(row.place_of(item))).collect())
    }

    /// The number of baskets.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no baskets.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The schema.
    pub fn schema(&self) -> &BasketSchema {
        &self.schema
    }
}

impl Owner {
    /// Encrypts one or more baskets under this owner's key and signs them, for [`Collection::add`].
    ///
    /// `id` is 1 to 255 bytes of public text. A collection takes each owner's id once.
    pub fn basket_upload(&self, id: &str, baskets: &Baskets) -> Result<Vec<u8>> {
        let (schema, per_vector) = (&baskets.schema, baskets.schema.row().per_vector());
        self.upload(schema, id, Some(baskets.len()), |index, layout| {
            let mut values = Secret::new(Vec::with_capacity(layout.len));
            baskets.rows[index * per_vector..].iter().take(per_vector).for_each(|row| values.extend_from_slice(row));
            Plaintexts::from_i64(&layout.range, &values)
        })
    }

    /// The baskets in one of this owner's own uploads, such as [`Collection::fetch`] returns.
    pub fn open_baskets(&self, schema: &BasketSchema, upload: &[u8]) -> Result<Baskets> {
        let mut baskets = Baskets::new(schema);
        for vector in self.open_rows(schema, upload)? {
            let values = Secret::new(vector.to_i64()?);
            baskets.rows.extend(values.chunks(schema.row().values).map(|row| Secret::new(row.to_vec())));
        }
        Ok(baskets)
    }
}
