//! A run: the store's choices, and its turns with the lead.

use serde_json::Value;

use super::frequent::Found;
use super::loading::load;
use super::miner::Miner;
use super::schema::{MAX_ITEMS, Row};
use super::search::{Candidate, Search};
use super::{
    BasketCollection, BasketSchema, FrequentItemsets, LEVELS, Level, MAX_CANDIDATES, scaled_range, terms, verdicts,
};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure, error};
use crate::learn::common::Snapshot;
use crate::link::{JobKind, Task};
use crate::paillier::{Ciphertexts, PublicKey, Shape};
use crate::protocols::{AtStore, Description, Encrypted, Job, Output, Side, Source, Store};
use crate::shares::Shared;

/// The limit on candidates that [`Mining::new`] sets.
pub const DEFAULT_MAX_CANDIDATES: usize = 100_000;

/// Candidates judged in one step.
const STEP: usize = 1 << 13;
/// Wide enough for the difference of two scaled supports.
const SCALED_BITS: usize = 48;

/// How many baskets must hold an itemset for it to be frequent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MinSupport {
    /// At least this many, which must be the rule `min_count` or more.
    Count(u64),
    /// At least this part of all baskets: above 0, and up to 1.
    Fraction(f64),
}

impl MinSupport {
    /// The least support that is frequent among this many baskets.
    pub fn count(self, baskets: usize) -> Result<u64> {
        match self {
            Self::Count(count) => {
                ensure!(count > 0, InvalidArgument, "a minimum support is a count of 1 or more");
                Ok(count)
            }
            Self::Fraction(part) => {
                ensure!(part > 0.0 && part <= 1.0, InvalidArgument, "a fraction of baskets is above 0 and at most 1");
                // A quotient rounds as the fraction's decimal did. A product need not: 0.07 · 100 is above 7.
                let below = (part * baskets as f64) as u64;
                Ok(if below as f64 / baskets as f64 >= part { below } else { below + 1 })
            }
        }
    }
}

/// What the store asks of a run. The lead is told none of it, but that the minimum support is as high as the rules ask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mining {
    /// What makes an itemset frequent.
    pub min_support: MinSupport,
    /// The most items in an itemset, if there is to be a limit.
    pub max_size: Option<usize>,
    /// The run fails before a level that would bring its candidates past this, at most [`MAX_CANDIDATES`].
    pub max_candidates: usize,
}

impl Mining {
    /// Itemsets of any size, among at most [`DEFAULT_MAX_CANDIDATES`] candidates.
    pub fn new(min_support: MinSupport) -> Self {
        Self { min_support, max_size: None, max_candidates: DEFAULT_MAX_CANDIDATES }
    }

    /// The candidates of the next level, of which there are none when the search is over.
    pub(super) fn next_level(&self, search: &Search) -> Result<Vec<Candidate>> {
        let (done, limit) = (search.levels.len(), self.max_candidates);
        if self.max_size == Some(done) {
            return Ok(Vec::new());
        }
        search.candidates(limit).ok_or_else(|| match done {
            0 => error!(Range, "the items alone are more than the limit of {limit} candidates; raise it"),
            _ => error!(
                Range,
                "itemsets of {} items would pass the limit of {limit} candidates; raise the minimum support, \
                 set the largest size to {done}, or raise the limit (up to {MAX_CANDIDATES})",
                done + 1
            ),
        })
    }
}

impl Store {
    /// Finds the frequent itemsets in the uploads that the collection has now, but for those of owners who have been
    /// revoked. It may change while the task runs.
    ///
    /// Progress counts baskets in the step `load`, then candidates in `level 1`, `level 2` and so on.
    pub fn mine_itemsets(&self, collection: &BasketCollection, mining: &Mining) -> Result<Task<FrequentItemsets>> {
        let roster = self.roster();
        let schema = collection.schema().clone();
        let Snapshot { headers, vectors } = collection.snapshot(&roster)?;
        ensure!(mining.max_size != Some(0), InvalidArgument, "the largest size of an itemset is 1 or more");
        let limit = mining.max_candidates;
        ensure!(limit <= MAX_CANDIDATES, InvalidArgument, "the limit on candidates is at most {MAX_CANDIDATES}");
        mining.next_level(&Search::new(schema.items().len()))?;

        let mut description = Description::new(JobKind::MineItemsets, Source::Uploads(headers));
        let baskets = description.rows_of_uploads(schema.max_baskets())?.iter().sum();
        let min_support = mining.min_support.count(baskets)?;
        // The lead is told the floor that the rules set. A support below it stands in its place, to be refused.
        description.least_count = Some(min_support.min(description.consent().and(roster.rules()).min_count));
        let public = MineItemsets::new(&description, schema.row())?;
        let excess = bar(min_support, baskets) - public.floor;
        self.run(
            description,
            MineItemsets { orders: Some(Orders { schema, vectors, mining: *mining, excess }), ..public },
        )
    }
}

/// The greatest support that is not frequent.
fn bar(min_support: u64, baskets: usize) -> u64 {
    min_support.saturating_sub(1).min(baskets as u64)
}

pub(crate) struct MineItemsets {
    row: Row,
    /// The baskets of each upload.
    uploads: Vec<usize>,
    baskets: usize,
    /// The public part of the bar. It is the lead that puts this in.
    floor: u64,
    orders: AtStore<Orders>,
}

/// What only the store knows of a run.
struct Orders {
    schema: BasketSchema,
    vectors: Vec<Ciphertexts>,
    mining: Mining,
    /// The rest of the bar.
    excess: u64,
}

impl MineItemsets {
    fn new(description: &Description, row: Row) -> Result<Self> {
        let uploads = description.rows_of_uploads(row.max_baskets())?;
        let baskets = uploads.iter().sum();
        Ok(Self { row, uploads, baskets, floor: bar(description.least_count.unwrap_or(0), baskets), orders: None })
    }

    /// Judges the next candidates of a level, whose terms these are.
    async fn judge(&self, side: &mut Side, size: usize, terms: &Shared, miner: AtStore<&mut Miner>) -> Result<()> {
        let key = &side.key();
        let terms_encrypted = side.encrypt(terms, Output::Single).await?;

        // The store adds up each scaled support on ciphertexts, where the lead cannot see which terms it takes.
        let sums = miner.as_deref().zip(terms_encrypted).map(|(miner, terms)| miner.sums_of_next(key, &terms));
        let shape = Shape::single(key, scaled_range(self.baskets, size)?, terms.len());
        let scaled =
            sums.as_ref().map(|sums| Ciphertexts::computed(shape.clone(), vec![sums.scaled_supports().clone()]));
        let scaled = side.share(&Encrypted { shape, ciphertexts: scaled.transpose()? }, SCALED_BITS).await?;

        let my_part_of_bar = self.orders.as_ref().map_or(self.floor, |orders| orders.excess);
        let verdicts = verdicts(&mut side.party, &scaled, u128::from(my_part_of_bar) << (size - 1)).await?;
        if let Some((miner, sums)) = miner.zip(sums) {
            miner.record(key.mod_n2(), &sums, &verdicts);
        }
        Ok(())
    }
}

impl Job for MineItemsets {
    type Output = FrequentItemsets;

    fn write(&self, writer: &mut Writer) {
        writer.size(self.row.items);
    }

    fn read(description: &Description, _: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Self::new(description, Row::new(reader.size(MAX_ITEMS)?)?)
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"items": self.row.items})
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<FrequentItemsets>> {
        let key = &side.key();
        let orders = self.orders.as_ref();
        let mut columns = load(side, self.row, &self.uploads, orders.map(|orders| &orders.vectors[..])).await?;
        let mut miner = orders.map(|orders| Miner::new(key, self.row.items, self.baskets, orders.mining));
        for size in 1.. {
            // 1. The store finds the level's candidates. Its error names its private limit, so the lead gets another.
            let stop = |_: &_| side.party.net.abort(&side.party.peer, &error!(Range, "the store has stopped the run"));
            let candidates = miner.as_mut().map(Miner::start_level).transpose().inspect_err(stop)?;
            let candidates = side.tell_lead(candidates, MAX_CANDIDATES).await?;
            if candidates == 0 {
                break;
            }
            let possible = size <= LEVELS.len() && (size > 1 || candidates == columns.count());
            ensure!(possible, Format, "level {size} cannot have {candidates} candidates");

            // 2. Both work out each candidate's own term, and then whether it is frequent.
            let picks = miner.as_ref().map(Miner::picks).unwrap_or_default();
            let terms = terms(&mut side.party, &mut columns, Level { size, candidates }, &picks).await?;
            for terms in steps(&terms) {
                self.judge(side, size, &terms, miner.as_mut()).await?;
            }
            miner.iter_mut().for_each(|miner| miner.end_level(key.mod_n2()));
        }

        let found = |(miner, orders): (Miner, &Orders)| {
            Found::new(key, orders.schema.clone(), self.baskets, miner.search, &miner.supports)
        };
        let found = miner.zip(orders).map(found).transpose()?;
        let provenance = side.certify(found.as_ref().map(Found::digest).transpose()?).await?;
        Ok(found.map(|found| FrequentItemsets { found, provenance }))
    }
}

fn steps(terms: &Shared) -> impl Iterator<Item = Shared> {
    (0..terms.len()).step_by(STEP).map(|start| terms.gather(STEP.min(terms.len() - start), |index| start + index))
}
