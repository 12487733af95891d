//! Naive Bayes on tables that stay with their organisations.
//!
//! Each organisation keeps a [`BayesTally`] of its rows: counts, and each numeric column's sums and sums of
//! squares, as exact integers. One secure sum pools the tallies, and every party makes the same [`BayesModel`]
//! of the result. It is the model that all the rows in one place would give.

mod model;
mod statistics;
mod tally;

pub use model::BayesModel;
pub use tally::{BayesTally, MAX_TALLY_ROWS};

use super::TableSchema;
use crate::base::Result;
use crate::link::Task;
use crate::paillier::Plaintexts;
use crate::protocols::{Aggregator, Organisation, Terms};
use statistics::Statistics;
use tally::Layout;

impl Organisation {
    /// Trains with the other organisations on the rows tallied so far, which may be none. The run starts only
    /// if all parties have the tally's schema.
    pub fn train_bayes(&self, tally: &BayesTally) -> Result<Task<BayesModel>> {
        let (terms, model) = training(tally.schema())?;
        self.sum_then(terms, tally.to_plaintexts()?, model)
    }
}

impl Aggregator {
    /// Serves one [`Organisation::train_bayes`] under this schema, and gives the model too.
    pub fn train_bayes(&self, schema: &TableSchema) -> Result<Task<BayesModel>> {
        let (terms, model) = training(schema)?;
        self.sum_then(terms, model)
    }
}

/// The sum to run, and the way from its result to the model.
fn training(schema: &TableSchema) -> Result<(Terms, impl FnOnce(Plaintexts) -> Result<BayesModel> + use<>)> {
    let layout = Layout::new(schema)?;
    let terms = Terms::new("schema", &schema.digest(), &layout.range()?, layout.len())?;
    Ok((terms, move |pooled: Plaintexts| BayesModel::new(Statistics::of(&layout, &pooled)?)))
}
