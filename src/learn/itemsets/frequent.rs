//! What a run leaves with the store, and its delivery to a recipient.
//!
//! A delivery has a value for every candidate: its scaled support if it is frequent, and otherwise 0. So its
//! length tells the lead nothing new, and the recipient can retrace the search from it.

use super::search::Search;
use super::{BasketSchema, Itemset, Supports, scaled_range};
use crate::arith::Residues;
use crate::base::codec::encode;
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure, error};
use crate::learn::uploads::RowSchema;
use crate::link::Task;
use crate::paillier::{Ciphertexts, PublicKey, Shape};
use crate::protocols::{Owner, Store};
use crate::shares::Secret;

/// The itemsets that a run found frequent, with their supports still encrypted under the shared key.
#[derive(Clone, Debug)]
pub struct FrequentItemsets {
    schema: BasketSchema,
    baskets: usize,
    search: Search,
    /// The number of baskets, then each itemset's scaled support.
    supports: Ciphertexts,
}

impl FrequentItemsets {
    pub(super) fn new(
        key: &PublicKey,
        schema: BasketSchema,
        baskets: usize,
        search: Search,
        supports: Residues,
    ) -> Result<Self> {
        let shape = Shape::single(key, scaled_range(baskets, search.levels.len())?, supports.len());
        Ok(Self { schema, baskets, search, supports: Ciphertexts::computed(shape, vec![supports])? })
    }

    /// Each itemset as ascending places in [`BasketSchema::items`]. They are ordered by size, then by items.
    pub fn itemsets(&self) -> &[Vec<usize>] {
        &self.search.frequent[1..]
    }

    /// How many candidates each level had, which is what the lead learned.
    pub fn candidates(&self) -> &[usize] {
        &self.search.levels
    }

    /// The number of baskets that were mined.
    pub fn baskets(&self) -> usize {
        self.baskets
    }

    /// The schema.
    pub fn schema(&self) -> &BasketSchema {
        &self.schema
    }

    /// The saved form. The itemsets in it are not encrypted, and their supports are.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let supports = self.supports.to_show()?;
        Ok(saved::save(Kind::FREQUENT_ITEMSETS, self.supports.key().id(), |writer| {
            self.schema.write(writer);
            writer.size(self.baskets).size(self.search.verdicts.len());
            self.search.verdicts.iter().for_each(|&frequent| _ = writer.flag(frequent));
            supports.write(writer);
        }))
    }

    /// Loads the saved form of a run's results under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::FREQUENT_ITEMSETS, key.id(), bytes, |reader| {
            let schema = BasketSchema::read(reader)?;
            let baskets = reader.size(schema.max_baskets())?;
            let verdicts = (0..reader.count(1)?).map(|_| reader.flag()).collect::<Result<Vec<_>>>()?;
            let (search, supports) =
                (Search::retrace(schema.items().len(), &verdicts)?, Ciphertexts::read(key, reader)?);
            let matches = supports.len() == search.frequent.len() && !supports.is_packed();
            ensure!(matches, Format, "the supports do not match the itemsets");
            Ok(Self { schema, baskets, search, supports })
        })
    }
}

/// What ties a delivery to its schema and to the host's name for it.
fn full_subject(schema: &BasketSchema, subject: &str) -> String {
    format!("supports {}", blake3::hash(&encode(|writer| schema.write(writer.text(subject)))))
}

impl Store {
    /// The itemsets and their supports in a message that only the owner `recipient` can read, with
    /// [`Owner::open_supports`]. The subject says which run this is, so that the network cannot pass off another.
    pub fn deliver_supports(&self, found: &FrequentItemsets, recipient: &str, subject: &str) -> Result<Task<Vec<u8>>> {
        let (supports, mut sources) = (self.adopt(&found.supports)?, 1..);
        // A place past the end gathers an encryption of 0.
        let source = |&frequent: &bool| if frequent { sources.next() } else { None }.unwrap_or(usize::MAX);
        let sources: Vec<_> = [0].into_iter().chain(found.search.verdicts.iter().map(source)).collect();
        let all = self.key().mod_n2().gather_public(supports.residues(), sources.len(), |index| sources[index]);
        let all = Ciphertexts::computed(Shape::single(self.key(), supports.range().clone(), sources.len()), vec![all])?;
        self.deliver(&all, recipient, &full_subject(&found.schema, subject))
    }
}

impl Owner {
    /// The supports in a delivery, if the store signed it for this owner, schema and subject.
    pub fn open_supports(&self, schema: &BasketSchema, delivery: &[u8], subject: &str) -> Result<Supports> {
        let values = Secret::new(self.open(delivery, &full_subject(schema, subject))?.to_i64()?);
        let (&baskets, scaled) = values.split_first().ok_or_else(|| error!(Format, "the delivery is empty"))?;
        let search = Search::retrace(schema.items().len(), &scaled.iter().map(|&value| value > 0).collect::<Vec<_>>())?;
        let itemset =
            |(items, &scaled): (Vec<usize>, &i64)| Itemset { support: scaled as u64 >> (items.len() - 1), items };
        let itemsets = search.frequent.into_iter().skip(1).zip(scaled.iter().filter(|&&value| value > 0)).map(itemset);
        Ok(Supports::new(schema, baskets as usize, itemsets.collect()))
    }
}
