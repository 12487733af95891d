//! One owner's baskets, whatever layout they came in.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use veilfit::{BasketSchema, Baskets};
use zeroize::Zeroizing;

use super::item_name;
use crate::input::MAX_SCHEMA_NAMES;
use crate::io::is_unprintable;

pub struct BasketFile {
    name: String,
    items: Vec<Item>,
    /// Each item's place in `items`.
    places: HashMap<String, u32>,
    /// The places of each basket's items.
    baskets: Zeroizing<Vec<Vec<u32>>>,
    max_baskets: usize,
}

/// One spelling of an item.
pub struct Item {
    pub name: String,
    /// How often the file has it.
    count: usize,
    /// The file and the line that first have it.
    pub line: String,
}

impl BasketFile {
    pub(super) fn new(name: String) -> Result<Self> {
        // No schema allows more than the smallest does.
        let max_baskets = BasketSchema::new(&["item"])?.max_baskets();
        Ok(Self { name, items: Vec::new(), places: HashMap::new(), baskets: Zeroizing::default(), max_baskets })
    }

    /// Adds an empty basket, and gives its number.
    pub(super) fn start_basket(&mut self) -> Result<usize> {
        ensure!(self.len() < self.max_baskets, "{}: its baskets are over the limit of {}", self.name, self.max_baskets);
        self.baskets.push(Vec::new());
        Ok(self.len() - 1)
    }

    /// Puts the item that a cell on `line` names in a basket. An empty cell names none.
    pub(super) fn put(&mut self, basket: usize, cell: &str, line: &str) -> Result<()> {
        if cell.is_empty() {
            return Ok(());
        }
        let place = match self.places.get(cell) {
            Some(&place) => place,
            None => self.place_of(item_name(cell), line).with_context(|| line.to_owned())?,
        };
        self.items[place as usize].count += 1;
        self.baskets[basket].push(place);
        Ok(())
    }

    fn place_of(&mut self, name: String, line: &str) -> Result<u32> {
        if let Some(&place) = self.places.get(&name) {
            return Ok(place);
        }
        ensure!(!name.contains(is_unprintable), "an item cannot hold a line break, a tab or another control character");
        // A schema of one item checks its name where the line is still known.
        BasketSchema::new(&[&name])?;
        ensure!(self.items.len() < MAX_SCHEMA_NAMES, "the file's items are over the limit of {MAX_SCHEMA_NAMES}");
        let place = self.items.len() as u32;
        self.places.insert(name.clone(), place);
        self.items.push(Item { name, count: 0, line: line.to_owned() });
        Ok(place)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The number of baskets.
    pub fn len(&self) -> usize {
        self.baskets.len()
    }

    /// Whether the first basket shares no item with another, as a header would not.
    pub(super) fn starts_apart(&self) -> bool {
        self.baskets[0].iter().all(|&place| self.items[place as usize].count == 1)
    }

    /// The baskets in the library's form.
    pub fn under(self, schema: &BasketSchema) -> Result<Baskets> {
        let known = |Item { name, line, .. }: &Item| {
            let place = schema.item_of(name).with_context(|| format!("{line}, {name:?}"))?;
            anyhow::Ok(schema.items()[place].as_str())
        };
        let names = self.items.iter().map(known).collect::<Result<Vec<_>>>()?;
        let mut baskets = Baskets::new(schema);
        for basket in self.baskets.iter() {
            let items: Vec<_> = basket.iter().map(|&place| names[place as usize]).collect();
            baskets.push(&items).with_context(|| self.name.clone())?;
        }
        Ok(baskets)
    }
}
