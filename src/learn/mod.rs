//! The learning systems, and the list of jobs that a node serves.

mod federated_bayes;
mod itemsets;
mod knn;
mod logistic;
mod scores;
mod table;
#[cfg(test)]
mod tests;
mod text_bayes;
mod uploads;
mod values;

use std::convert::Infallible;

pub use federated_bayes::*;
pub use itemsets::*;
pub use knn::*;
pub use logistic::*;
pub use table::*;
pub use text_bayes::*;
pub use uploads::{Collection, UploadId};
pub use values::value_key;

use crate::base::Result;
use crate::link::Task;
use crate::protocols::{Job, LeadSide, Node};

impl Node {
    /// The task that serves every job, for as long as the host drives it. It never ends: a job that
    /// fails shows as a fault, and the node goes on to the next.
    pub fn serve(&self) -> Result<Task<Infallible>> {
        self.serve_with(lead)
    }
}

async fn lead(job: Job, side: LeadSide) -> Result<()> {
    match job {
        Job::Multiply => side.multiply().await,
        Job::Compare => side.compare().await,
        Job::CompareOpenly => side.compare_openly().await,
        Job::Ln => side.ln().await,
        Job::Deliver => side.deliver().await,
        Job::TrainText => side.train_text().await,
        Job::ClassifyText => side.classify_text().await,
        Job::MineItemsets => side.mine_itemsets().await,
        Job::TrainLogistic => side.train_logistic().await,
        Job::ClassifyLogistic => side.classify_logistic().await,
    }
}
