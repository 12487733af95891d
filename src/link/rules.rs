//! The rules of a roster: which jobs may run, for whom, on how much data, and how often.
//!
//! An owner signs them into each upload, and a lead holds every job against its own. `protocols::job::admission`
//! does the checking.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::expect_party_name;
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure, error};

/// The most names in one list of the rules.
const MAX_LISTED: usize = 10_000;
/// Room for three full lists of the longest names.
const MAX_JSON_BYTES: usize = 16 << 20;

/// What the store can ask of a lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JobKind {
    /// Multiply two encrypted vectors.
    Multiply,
    /// Compare two, with an encrypted result.
    Compare,
    /// Compare two, and show the store the result. With this the store can find any value under the key.
    CompareOpenly,
    /// Take the logarithms of one.
    Ln,
    /// Give any vector to an owner. With this the store and one owner can read any value under the key.
    Deliver,
    /// Train a text classifier on uploads.
    TrainText,
    /// Answer a query with one.
    ClassifyText,
    /// Find the frequent itemsets of uploads.
    MineItemsets,
    /// Give their supports to an owner.
    DeliverSupports,
    /// Train a logistic model on uploads.
    TrainLogistic,
    /// Answer a query with one.
    ClassifyLogistic,
}

impl JobKind {
    /// Every kind.
    pub const ALL: [Self; 11] = [
        Self::Multiply,
        Self::Compare,
        Self::CompareOpenly,
        Self::Ln,
        Self::Deliver,
        Self::TrainText,
        Self::ClassifyText,
        Self::MineItemsets,
        Self::DeliverSupports,
        Self::TrainLogistic,
        Self::ClassifyLogistic,
    ];

    pub(crate) fn write(self, writer: &mut Writer) {
        writer.text(&self.to_string());
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        serde_json::from_value(reader.text()?.into()).map_err(|_| error!(Format, "this release has no such job"))
    }
}

/// Its name in the rules.
impl std::fmt::Display for JobKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What the parties of a roster allow. docs/rules.md explains each rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The jobs that may run. By default all but [`JobKind::CompareOpenly`] and [`JobKind::Deliver`].
    pub jobs: BTreeSet<JobKind>,
    /// The owners whose uploads may enter a run. `None`, the default, is every owner on the roster.
    pub upload: Option<BTreeSet<String>>,
    /// Likewise, those who may query a model.
    pub ask: Option<BTreeSet<String>>,
    /// Likewise, those who may be given a result.
    pub receive: Option<BTreeSet<String>>,
    /// The fewest owners in a run, 2 by default. One owner may still receive or query a model of its own data alone.
    pub min_owners: u64,
    /// The fewest rows or baskets in each upload, 10 by default.
    pub min_rows: u64,
    /// The least count that a result may show, such as an itemset's support. 3 by default.
    pub min_count: u64,
    /// The most runs on uploads, counted at each lead. No limit by default.
    pub max_runs: Option<u64>,
    /// The most rows that each asker may have answered, counted at each lead. No limit by default.
    pub max_queries: Option<u64>,
    /// Whether uploads, results and owner keys of format 1 may enter jobs. Nothing shows who made those, so while
    /// this is on the store can pass any ciphertext off as one. Off by default.
    pub unproved_inputs: bool,
}

impl Default for Rules {
    fn default() -> Self {
        let opens_anything = |job: &JobKind| matches!(job, JobKind::CompareOpenly | JobKind::Deliver);
        Self {
            jobs: JobKind::ALL.into_iter().filter(|job| !opens_anything(job)).collect(),
            upload: None,
            ask: None,
            receive: None,
            min_owners: 2,
            min_rows: 10,
            min_count: 3,
            max_runs: None,
            max_queries: None,
            unproved_inputs: false,
        }
    }
}

impl Rules {
    /// Rules that forbid nothing, for a trial in which one party holds all the data anyway.
    pub fn unrestricted() -> Self {
        Self {
            jobs: JobKind::ALL.into(),
            min_owners: 1,
            min_rows: 1,
            min_count: 1,
            unproved_inputs: true,
            ..Self::default()
        }
    }

    /// From a JSON object. A rule that is left out has its default, and an unknown one is refused.
    pub fn from_json(json: &str) -> Result<Self> {
        ensure!(json.len() <= MAX_JSON_BYTES, InvalidArgument, "the rules are over 16 MiB long");
        ensure!(json.trim_start().starts_with('{'), InvalidArgument, "the rules are not a JSON object");
        let rules: Self =
            serde_json::from_str(json).map_err(|cause| error!(InvalidArgument, "the rules are invalid: {cause}"))?;
        rules.validate().map(|()| rules)
    }

    /// A JSON object with every rule spelled out.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("rules are plain data")
    }

    pub(super) fn validate(&self) -> Result<()> {
        for (rule, names) in [("upload", &self.upload), ("ask", &self.ask), ("receive", &self.receive)] {
            let Some(names) = names else { continue };
            ensure!(names.len() <= MAX_LISTED, InvalidArgument, "the rule {rule} lists at most {MAX_LISTED} owners");
            for name in names {
                expect_party_name(name).map_err(|cause| cause.within(&format!("in the rule {rule}")))?;
            }
        }
        let minimums = [("min_owners", self.min_owners), ("min_rows", self.min_rows), ("min_count", self.min_count)];
        for (rule, least) in minimums {
            ensure!(least > 0, InvalidArgument, "the rule {rule} is 1 or more");
        }
        Ok(())
    }

    /// The rules that allow only what both of these do.
    pub(crate) fn and(&self, other: &Self) -> Self {
        let on_both = |a: &Option<BTreeSet<String>>, b: &Option<BTreeSet<String>>| match (a, b) {
            (Some(a), Some(b)) => Some(a & b),
            _ => a.as_ref().or(b.as_ref()).cloned(),
        };
        let lower = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).min();
        Self {
            jobs: &self.jobs & &other.jobs,
            upload: on_both(&self.upload, &other.upload),
            ask: on_both(&self.ask, &other.ask),
            receive: on_both(&self.receive, &other.receive),
            min_owners: self.min_owners.max(other.min_owners),
            min_rows: self.min_rows.max(other.min_rows),
            min_count: self.min_count.max(other.min_count),
            max_runs: lower(self.max_runs, other.max_runs),
            max_queries: lower(self.max_queries, other.max_queries),
            unproved_inputs: self.unproved_inputs && other.unproved_inputs,
        }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.text(&self.to_json());
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        Self::from_json(reader.text()?).map_err(|cause| error!(Format, "{cause}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_saved_in_full() {
        let expected = r#"{"jobs":["multiply","compare","ln","train_text","classify_text","mine_itemsets","deliver_supports","train_logistic","classify_logistic"],"upload":null,"ask":null,"receive":null,"min_owners":2,"min_rows":10,"min_count":3,"max_runs":null,"max_queries":null,"unproved_inputs":false}"#;
        assert_eq!(Rules::from_json("{}").unwrap().to_json(), expected);
    }

    #[test]
    fn a_mistake_is_refused_by_name() {
        for (json, cause) in [
            (r#"{"min_owner": 1}"#, "min_owner"),
            (r#"{"jobs": ["add"]}"#, "add"),
            (r#"{"min_rows": 0}"#, "min_rows"),
            (r#"{"min_rows": 1, "min_rows": 20}"#, "min_rows"),
            (r#"{"ask": [""]}"#, "ask"),
            ("[]", "object"),
        ] {
            assert!(Rules::from_json(json).unwrap_err().to_string().contains(cause), "{json}");
        }
    }

    #[test]
    fn two_sets_of_rules_together_are_the_stricter_in_each() {
        let a = r#"{"jobs": ["ln", "deliver"], "ask": ["a", "b"], "upload": ["a"], "min_rows": 50, "max_runs": 9}"#;
        let b = r#"{"jobs": ["ln"], "ask": ["b", "c"], "min_count": 7, "max_runs": 4, "unproved_inputs": true}"#;
        let both = r#"{"jobs": ["ln"], "ask": ["b"], "upload": ["a"], "min_rows": 50, "min_count": 7, "max_runs": 4}"#;
        let [a, b, both] = [a, b, both].map(|json| Rules::from_json(json).unwrap());
        assert_eq!(a.and(&b), both);
        assert_eq!(b.and(&a), both);
        assert_eq!(a.and(&Rules::unrestricted()), a);
    }
}
