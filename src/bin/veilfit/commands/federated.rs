//! Federated naive Bayes: organisations pool their tallies through a server, and each gets the model.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use veilfit::{Aggregator, BayesTally, Federation, Identity, MAX_ORGANISATIONS, Organisation, SecretKey};

use crate::dataset::{Asked, Dataset, Precision, Tabular};
use crate::deployment::KeySize;
use crate::io::{Access, Io};
use crate::model::Model;
use crate::network::Running;
use crate::progress::Progress;

const SERVER: &str = "server";

/// Train naive Bayes across organisations, and print a label for each test row
#[derive(Args)]
pub struct Federated {
    /// Three or more tables, one for each organisation
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    train: Vec<PathBuf>,
    /// The table to classify
    #[arg(long, value_name = "FILE", required_unless_present = "model")]
    test: Option<PathBuf>,
    #[command(flatten)]
    size: KeySize,
    /// Print a tab and the label's probability after each label
    #[arg(long)]
    probability: bool,
    /// Write the model to this file, as JSON
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    tabular: Tabular,
    #[command(flatten)]
    running: Running,
}

impl Federated {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let count = self.train.len();
        // The library checks this too, but only once the files are read and the keys made.
        ensure!(
            (3..=MAX_ORGANISATIONS).contains(&count),
            "--train takes 3 to {MAX_ORGANISATIONS} files, one for each organisation, not {count}"
        );
        let mut network = self.running.start(io)?;
        let saved = self.model.as_ref().map(|path| io.claim(path, Access::Public)).transpose()?;
        let asked = self.test.as_deref().map(Asked::File);
        let Dataset { reader, train, test } = self.tabular.read(io, &self.train, asked, Precision::Spreads)?;
        let mut tallies = Vec::new();
        for table in &train {
            let tally = tallies.push_mut(BayesTally::new(&reader.schema)?);
            reader.each_training_batch(table, |rows| Ok(tally.add(rows)?))?;
        }

        let (server, organisations) = Progress::during("Making each organisation's key", || self.parties())?;
        let mut tasks = vec![(SERVER, server.train_bayes(&reader.schema)?)];
        for (organisation, tally) in organisations.iter().zip(tallies) {
            tasks.push((organisation.name(), organisation.train_bayes(&tally)?));
        }
        let model = network.run_all("Training", tasks)?.pop().expect("every organisation gets the model");
        network.finish(io);

        if let Some(output) = saved {
            io.write(output, format!("{}\n", model.to_json()).into_bytes());
        }
        test.map_or(Ok(()), |test| Model::Bayes(model).answer(io, &reader, &test, self.probability))
    }

    /// Each party makes its own secrets, and only their public halves go on the roster.
    fn parties(&self) -> Result<(Aggregator, Vec<Organisation>)> {
        let server = Identity::generate()?;
        let (mut federation, mut secrets) = (Federation::new(SERVER, &server.public())?, Vec::new());
        for number in 1..=self.train.len() {
            let (identity, key) = (Identity::generate()?, SecretKey::generate_unsplittable(self.size.bits)?);
            federation.add(&format!("organisation {number}"), &identity.public(), key.public_key())?;
            secrets.push((identity, key));
        }
        let organisations = secrets.iter().map(|(identity, key)| Organisation::new(identity, key, &federation));
        Ok((Aggregator::new(&server, &federation)?, organisations.collect::<veilfit::Result<_>>()?))
    }
}
