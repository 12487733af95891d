//! Logistic regression on encrypted rows: owners upload, the store and the nodes train, and a recipient predicts.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use veilfit::{LogisticCollection, LogisticOptions, MAX_LOGISTIC_ROWS};

use crate::dataset::{Asked, Dataset, Precision, Tabular};
use crate::deployment::{Deployment, Keys, STORE};
use crate::io::{Access, Io};
use crate::model::Model;
use crate::network::Running;
use crate::progress::Progress;

const RUN: &str = "1";

/// Train logistic regression on encrypted rows, and print a label and its probability for each test row
#[derive(Args)]
pub struct Logistic {
    /// Tables of labelled rows, one for each owner
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    train: Vec<PathBuf>,
    /// The table of rows to classify
    #[arg(long, value_name = "FILE", required_unless_present = "model")]
    test: Option<PathBuf>,
    #[command(flatten)]
    keys: Keys,
    /// The inverse of the regularisation's strength, from 0.0001 to 10000: scikit-learn's 1/alpha
    #[arg(short = 'C', long = "inverse-strength", value_name = "C", default_value_t = LogisticOptions::default().c)]
    c: f64,
    /// Take exactly this many of Newton's steps [default: until it converges, up to 100]
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
    /// Write the recipient's model to this file, as JSON
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    tables: Tabular,
    #[command(flatten)]
    running: Running,
}

impl Logistic {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let options = LogisticOptions { c: self.c, iterations: self.iterations };
        options.check()?;
        let mut network = self.running.start(io)?;
        let model_file = self.model.as_ref().map(|path| io.claim(path, Access::Secret)).transpose()?;
        let asked = self.test.as_deref().map(Asked::File);
        let Dataset { reader, train, test } = self.tables.read(io, &self.train, asked, Precision::Spreads)?;
        let schema = reader.schema.clone();
        schema.check_for_logistic()?;
        let count: usize = train.iter().map(|table| table.rows()).sum();
        ensure!(count <= MAX_LOGISTIC_ROWS, "logistic regression takes up to {MAX_LOGISTIC_ROWS} rows, not {count}");
        let train = train.iter().map(|table| reader.training_rows(table)).collect::<Result<Vec<_>>>()?;

        let Deployment { key, roster, store, mut owners } =
            Deployment::new(&mut network, self.keys.shares(io)?, train.len() + 1)?;
        let recipient = owners.pop().expect("there is one owner more than there are tables");
        let (mut collection, mut lengths) = (LogisticCollection::new(&key, &schema), Vec::new());
        for ((owner, rows), path) in
            owners.into_iter().zip(train).zip(&self.train).filter(|((_, rows), _)| !rows.is_empty())
        {
            let (title, file) = (format!("Encrypting the rows of {}", owner.name()), || path.display().to_string());
            let upload = Progress::during(&title, || owner.logistic_upload("1", &rows)).with_context(file)?;
            collection.add(&roster, &upload).with_context(file)?;
            lengths.push(upload.len());
        }
        network.carry(&lengths);
        let training = store.train_logistic(&collection, RUN, &[recipient.name()], &options)?;
        let encrypted = network.run("Training", STORE, training)?;
        let delivery = encrypted.delivery(recipient.name())?;
        network.carry(&[delivery.len()]);
        let model = recipient.logistic_model(&schema, RUN, delivery)?;

        network.finish(io);
        io.note(format!("Converged on {} rows; the gradient's norm is {:.1e}.", model.rows(), model.gradient_norm()));
        model_file.into_iter().for_each(|output| io.write(output, (model.to_json() + "\n").into_bytes()));
        test.map_or(Ok(()), |test| Model::Logistic(model).answer(io, &reader, &test, true))
    }
}
