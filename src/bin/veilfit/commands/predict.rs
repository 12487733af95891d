//! Prediction with a saved model, which takes no key and no other party.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::dataset::Columns;
use crate::io::Io;
use crate::model::Model;

/// Print a label for each row of a table, with a model that logistic or federated saved
#[derive(Args)]
pub struct Predict {
    /// The model, as JSON
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// The table to classify
    table: PathBuf,
    /// Print a tab and the label's probability after each label, as a logistic model always does
    #[arg(long)]
    probability: bool,
    #[command(flatten)]
    columns: Columns,
}

impl Predict {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let model = Model::load(io, &self.model)?;
        let (reader, table) = self.columns.questions(io, &self.table, model.schema())?;
        model.answer(io, &reader, &table, self.probability)
    }
}
