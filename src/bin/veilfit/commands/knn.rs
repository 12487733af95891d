//! The k nearest neighbours: a model owner serves its training set, and a client learns its labels.

use std::collections::HashMap;
use std::path::PathBuf;
use std::slice;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use veilfit::{Identity, KNN_CLIENT, KNN_OWNER, KnnClient, KnnModel, Observed};

use crate::dataset::{Asked, Dataset, Precision, Tabular};
use crate::io::{Io, say};
use crate::network::Running;
use crate::progress::Progress;

/// Find the nearest training rows in private, and print a label for each test row
#[derive(Args)]
#[command(group = clap::ArgGroup::new("asked").required(true))]
pub struct Knn {
    /// The model owner's table
    #[arg(long, value_name = "FILE")]
    train: PathBuf,
    /// The client's table to classify
    #[arg(long, value_name = "FILE", group = "asked")]
    test: Option<PathBuf>,
    /// One row to classify, such as 5.1,3.5,1.4,0.2, in the order of the columns and without a label
    #[arg(long, value_name = "CELLS", group = "asked", value_delimiter = ',', allow_hyphen_values = true)]
    query: Vec<String>,
    /// How many neighbours vote
    #[arg(short, default_value_t = 3)]
    k: usize,
    /// Show each step as it ends: who sent how many bytes to whom, and the time since the start
    #[arg(long)]
    trace: bool,
    /// Let a derived schema round numbers to this many digits, and further if distances need that
    #[arg(long, value_name = "D", conflicts_with = "schema")]
    digits: Option<u32>,
    #[command(flatten)]
    tabular: Tabular,
    #[command(flatten)]
    running: Running,
}

impl Knn {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let mut network = self.running.start(io)?;
        let asked = self.test.as_deref().map_or(Asked::Query(&self.query), Asked::File);
        let precision = Precision::Distances { digits: self.digits };
        let Dataset { reader, train, test } =
            self.tabular.read(io, slice::from_ref(&self.train), Some(asked), precision)?;
        let test = test.expect("a table or a row is asked about");
        let train = &train[0];
        KnnModel::check(&reader.schema, train.rows(), self.k).with_context(|| train.file().to_owned())?;
        let rows = reader.training_rows(train)?;

        let (owner, asker) = (Identity::generate()?, Identity::generate()?);
        let model = Progress::during("Encrypting the training set", || KnnModel::new(&rows, self.k));
        let model = model.with_context(|| train.file().to_owned())?;
        network.servers.add_server(KNN_OWNER, model.serve(&owner, &asker.public())?);

        let task = KnnClient::new(&asker, &owner.public(), &reader.schema)?.classify(&reader.questions(&test)?);
        let task = task.with_context(|| test.file().to_owned())?;
        let labels = if self.trace {
            network.servers.run(KNN_CLIENT, task, tracer())?
        } else {
            network.run("Classifying", KNN_CLIENT, task)?
        };
        network.finish(io);

        let names = reader.label_names();
        io.print(labels.iter().map(|&label| names[label].clone()));
        reader.score(io, &test, &labels)
    }
}

/// Writes a line for each progress event, with what that party has sent since its last one.
fn tracer() -> impl FnMut(Observed) {
    let (started, mut sent) = (Instant::now(), HashMap::new());
    move |observed| match observed {
        Observed::Message { from, bytes, .. } => *sent.entry(from.to_owned()).or_insert(0) += bytes.len(),
        Observed::Progress { at, step, done, total } => {
            let (peer, bytes) = (if at == KNN_CLIENT { KNN_OWNER } else { KNN_CLIENT }, sent.remove(at).unwrap_or(0));
            let (ms, step) = (started.elapsed().as_secs_f64() * 1e3, format!("{step} {done}/{total}"));
            say(&format!("{ms:9.1} ms  {step:<20} {at:>11} -> {peer:<11} {bytes:>10} bytes"));
        }
        Observed::Fault { error, .. } => say(&format!("warning: {error}")),
        Observed::Job { .. } => (),
    }
}
