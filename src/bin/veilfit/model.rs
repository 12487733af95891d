//! A model in the clear, and the lines that it prints for a table.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use veilfit::{BayesModel, LogisticModel, TableSchema};

use crate::dataset::RowReader;
use crate::input::{TableStream, json_text};
use crate::io::Io;

const MAX_MODEL_BYTES: u64 = 256 << 20;

pub enum Model {
    Bayes(BayesModel),
    Logistic(LogisticModel),
}

impl Model {
    /// Reads the JSON that a learner's `--model` wrote.
    pub fn load(io: &mut Io, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object")]
        struct Fields {
            format: Option<IgnoredAny>,
            classifiers: Option<IgnoredAny>,
        }
        let json = json_text(io, path, MAX_MODEL_BYTES)?;
        let model = || match serde_json::from_str(&json).context("not a model")? {
            Fields { classifiers: Some(_), .. } => Ok(Self::Logistic(LogisticModel::from_json(&json)?)),
            Fields { format: Some(_), .. } => Ok(Self::Bayes(BayesModel::from_json(&json)?)),
            _ => bail!("not a model of logistic regression or of naive Bayes"),
        };
        model().with_context(|| path.display().to_string())
    }

    pub fn schema(&self) -> &TableSchema {
        match self {
            Self::Bayes(model) => model.schema(),
            Self::Logistic(model) => model.schema(),
        }
    }

    /// Prints each row's label. Its probability follows it if that is asked for, and in logistic regression always.
    pub fn answer(&self, io: &mut Io, reader: &RowReader, table: &TableStream, probability: bool) -> Result<()> {
        let labels = reader.label_names();
        let mut answers = Vec::with_capacity(table.rows());
        reader.each_question_batch(table, |rows| {
            let (best, probabilities) = match self {
                Self::Bayes(model) => (model.predict(rows)?, model.probabilities(rows)?),
                Self::Logistic(model) => (model.predict(rows)?, model.probabilities(rows)?),
            };
            io.print(best.iter().zip(probabilities.chunks(labels.len())).map(|(&label, row)| match self {
                Self::Bayes(_) if !probability => labels[label].clone(),
                Self::Bayes(_) => format!("{}\t{:.6}", labels[label], row[label]),
                Self::Logistic(_) => format!("{}\t{:.4}", labels[label], row[label]),
            }));
            answers.extend(best);
            Ok(())
        })?;
        reader.score(io, table, &answers)
    }
}
