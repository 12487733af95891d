//! What a run leaves with the store, and its delivery to a recipient.
//!
//! A delivery has a value for every candidate: its scaled support if it is frequent, and otherwise 0. So its
//! length tells the lead nothing new, and the recipient can retrace the search from it.

use super::search::Search;
use super::{BasketSchema, Itemset, Supports, scaled_range};
use crate::arith::Residues;
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::base::{Result, ensure, error};
use crate::learn::common::RowSchema;
use crate::link::{JobKind, Task};
use crate::paillier::{Ciphertexts, Packing, PublicKey, Shape};
use crate::protocols::{Description, Owner, Provenance, Store};
use crate::shares::Secret;

/// The itemsets that a run found frequent, with their supports still encrypted under the shared key.
#[derive(Clone, Debug)]
pub struct FrequentItemsets {
    pub(super) found: Found,
    pub(super) provenance: Provenance,
}

/// What the lead's certificate covers.
#[derive(Clone, Debug)]
pub(super) struct Found {
    schema: BasketSchema,
    baskets: usize,
    search: Search,
    /// What a delivery holds, packed.
    supports: Ciphertexts,
}

impl Found {
    /// From the number of baskets and then each frequent itemset's scaled support, one to a ciphertext.
    pub fn new(
        key: &PublicKey,
        schema: BasketSchema,
        baskets: usize,
        search: Search,
        frequent: &Residues,
    ) -> Result<Self> {
        // A place past the end gathers an encryption of 0.
        let mut places = 1..;
        let source = |&is_frequent: &bool| if is_frequent { places.next() } else { None }.unwrap_or(usize::MAX);
        let sources: Vec<_> = [0].into_iter().chain(search.verdicts.iter().map(source)).collect();
        let all = key.mod_n2().gather_public(frequent, sources.len(), |index| sources[index]);

        let shape = Shape::single(key, scaled_range(baskets, search.levels.len())?, sources.len());
        let packing = Packing::tightest(key, &shape.range)?;
        let packed = Ciphertexts::computed(shape.clone(), vec![all])?.pack(packing);
        Ok(Self { schema, baskets, search, supports: Ciphertexts::computed(Shape { packing, ..shape }, vec![packed])? })
    }

    pub fn digest(&self) -> Result<[u8; 32]> {
        Ok(Provenance::digest_of(Kind::FREQUENT_ITEMSETS, &self.encode()?))
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::default();
        self.schema.write(&mut writer);
        writer.size(self.baskets).size(self.search.verdicts.len());
        self.search.verdicts.iter().for_each(|&frequent| _ = writer.flag(frequent));
        self.supports.to_show()?.write(&mut writer);
        Ok(writer.finish())
    }

    fn read(key: &PublicKey, format: u8, reader: &mut Reader) -> Result<Self> {
        let schema = BasketSchema::read(reader)?;
        let baskets = reader.size(schema.max_baskets())?;
        let verdicts = (0..reader.count(1)?).map(|_| reader.flag()).collect::<Result<Vec<_>>>()?;
        let search = Search::retrace(schema.items().len(), &verdicts)?;
        let supports = Ciphertexts::read(key, reader)?;
        // Format 1 has the frequent itemsets' supports alone, unpacked.
        let expected = if format == 1 { (search.frequent.len(), false) } else { (1 + verdicts.len(), true) };
        ensure!((supports.len(), supports.is_packed()) == expected, Format, "the supports do not match the itemsets");
        match format {
            1 => Self::new(key, schema, baskets, search, supports.residues()),
            _ => Ok(Self { schema, baskets, search, supports }),
        }
    }
}

impl FrequentItemsets {
    /// Each itemset as ascending places in [`BasketSchema::items`]. They are ordered by size, then by items.
    pub fn itemsets(&self) -> &[Vec<usize>] {
        &self.found.search.frequent[1..]
    }

    /// How many candidates each level had, which is what the lead learned.
    pub fn candidates(&self) -> &[usize] {
        &self.found.search.levels
    }

    /// The number of baskets that were mined.
    pub fn baskets(&self) -> usize {
        self.found.baskets
    }

    /// The schema.
    pub fn schema(&self) -> &BasketSchema {
        &self.found.schema
    }

    /// The saved form. The itemsets in it are not encrypted, and their supports are.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let found = self.found.encode()?;
        let key = self.found.supports.key();
        Ok(saved::save(Kind::FREQUENT_ITEMSETS, key.id(), |writer| self.provenance.write(writer.raw(&found))))
    }

    /// Loads the saved form of a run's results under `key`. They must be the very ones that its lead certified.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::FREQUENT_ITEMSETS, key.id(), bytes, |reader| {
            let format = saved::format_of(bytes);
            let found = Found::read(key, format, reader)?;
            Ok(Self { provenance: Provenance::read(key.id(), format, found.digest()?, reader)?, found })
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
        let description = Description::new(JobKind::DeliverSupports, found.provenance.source());
        self.deliver_as(description, &found.found.supports, recipient, full_subject(found.schema(), subject))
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
