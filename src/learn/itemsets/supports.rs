//! What a recipient gets, in the clear, and the association rules that follow from it.

use std::collections::HashMap;

use super::BasketSchema;
use crate::base::{Result, ensure, redacted};

/// The most rules that [`Supports::rules`] lists.
pub const MAX_RULES: usize = 1 << 22;

/// A frequent itemset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Itemset {
    /// Ascending places in [`BasketSchema::items`].
    pub items: Vec<usize>,
    /// The number of baskets that hold them all.
    pub support: u64,
}

/// "A basket that holds the antecedent also holds the consequent."
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// A place in [`Supports::itemsets`].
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

/// The frequent itemsets of one run, with their supports.
#[derive(Clone)]
pub struct Supports {
    schema: BasketSchema,
    baskets: usize,
    itemsets: Vec<Itemset>,
}
redacted!(Supports);

impl Supports {
    /// The itemsets must include every non-empty subset of each.
    pub(super) fn new(schema: &BasketSchema, baskets: usize, itemsets: Vec<Itemset>) -> Self {
        Self { schema: schema.clone(), baskets, itemsets }
    }

    /// The schema.
    pub fn schema(&self) -> &BasketSchema {
        &self.schema
    }

    /// The number of baskets that were mined.
    pub fn baskets(&self) -> usize {
        self.baskets
    }

    /// The itemsets, ordered by size and then by items.
    pub fn itemsets(&self) -> &[Itemset] {
        &self.itemsets
    }

    /// Every rule that splits a frequent itemset in two and has at least this confidence, from 0 to 1.
    /// The most confident come first; ties go by lift, then by antecedent and consequent.
    pub fn rules(&self, min_confidence: f64) -> Result<Vec<Rule>> {
        ensure!((0.0..=1.0).contains(&min_confidence), InvalidArgument, "a confidence is from 0 to 1");
        let places: HashMap<_, _> = self.itemsets.iter().map(|itemset| &itemset.items[..]).zip(0..).collect();
        let mut rules = Vec::new();
        for Itemset { items, support } in &self.itemsets {
            // Moving an item to the consequent can only lower the confidence, so a rule that fails is not extended.
            // A consequent is a bit for each item, and grows by bits above those that it has.
            let grown =
                |moved: u32| (u32::BITS - moved.leading_zeros()..items.len() as u32).map(move |i| moved | 1 << i);
            let mut pending: Vec<_> = grown(0).collect();
            while let Some(moved) = pending.pop() {
                let side = |bit| {
                    let side: Vec<_> = (0..items.len()).filter(|i| moved >> i & 1 == bit).map(|i| items[i]).collect();
                    places.get(&side[..]).copied()
                };
                let (Some(antecedent), Some(consequent)) = (side(0), side(1)) else { continue };
                let rule = self.rule(antecedent, consequent, *support);
                if rule.confidence >= min_confidence {
                    ensure!(rules.len() < MAX_RULES, Range, "there are over {MAX_RULES} rules; raise the confidence");
                    rules.push(rule);
                    pending.extend(grown(moved));
                }
            }
        }
        rules.sort_unstable_by(|a, b| {
            let by_strength = b.confidence.total_cmp(&a.confidence).then(b.lift.total_cmp(&a.lift));
            by_strength.then((a.antecedent, a.consequent).cmp(&(b.antecedent, b.consequent)))
        });
        Ok(rules)
    }

    fn rule(&self, antecedent: usize, consequent: usize, support: u64) -> Rule {
        let [given, implied] = [antecedent, consequent].map(|place| self.itemsets[place].support as f64);
        let (confidence, lift) = (support as f64 / given, support as f64 * self.baskets as f64 / (given * implied));
        Rule { antecedent, consequent, support, confidence, lift }
    }
}
