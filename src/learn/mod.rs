//! The learning systems, and the list of jobs that a node serves.

mod common;
mod federated_bayes;
mod itemsets;
mod knn;
mod logistic;
mod scores;
mod table;
#[cfg(test)]
mod tests;
mod text_bayes;
mod values;

use std::convert::Infallible;

pub use common::Collection;
pub use federated_bayes::*;
pub use itemsets::*;
pub use knn::*;
pub use logistic::*;
pub use table::*;
pub use text_bayes::*;
pub use values::value_key;

use crate::base::Result;
use crate::link::{JobKind, Task};
use crate::protocols::{Compare, CompareOpenly, Deliver, Ln, Multiply, Node, Request};
use common::Query;

impl Node {
    /// The task that serves every job, for as long as the host drives it. It never ends: a job that
    /// fails shows as a fault, and the node goes on to the next. A lead shows each job to its host first, as an
    /// [`Event::Job`](crate::Event::Job).
    pub fn serve(&self) -> Result<Task<Infallible>> {
        self.serve_with(lead)
    }
}

async fn lead(request: Request) -> Result<()> {
    match request.kind() {
        JobKind::Multiply => request.serve::<Multiply>().await,
        JobKind::Compare => request.serve::<Compare>().await,
        JobKind::CompareOpenly => request.serve::<CompareOpenly>().await,
        JobKind::Ln => request.serve::<Ln>().await,
        JobKind::Deliver | JobKind::DeliverSupports => request.serve::<Deliver>().await,
        JobKind::TrainText => request.serve::<TrainText>().await,
        JobKind::ClassifyText => request.serve::<Query<TextClassifier>>().await,
        JobKind::MineItemsets => request.serve::<MineItemsets>().await,
        JobKind::TrainLogistic => request.serve::<TrainLogistic>().await,
        JobKind::ClassifyLogistic => request.serve::<Query<LogisticClassifier>>().await,
    }
}
