//! Naive Bayes on encrypted text: owners upload, the store and the nodes train, and an asker learns its labels.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde::Deserialize;
use veilfit::{DEFAULT_BUCKETS, Documents, MAX_CLASSES, TextCorpus, TextFeatures, TextSchema};

use crate::deployment::{Deployment, Keys, STORE};
use crate::input::{self, Cell, Reading, TableStream};
use crate::io::Io;
use crate::labels::{Labels, class_name, place_of};
use crate::network::Running;
use crate::progress::Progress;

/// A query has a number for each document and bucket. These bound it, and with it the memory of a run.
const BATCH_DOCUMENTS: usize = 128;
const BATCH_ENTRIES: usize = BATCH_DOCUMENTS * DEFAULT_BUCKETS;

/// Train naive Bayes on encrypted text, and print a label for each test row
#[derive(Args)]
pub struct Text {
    /// Tables of labels and text, one for each owner
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    train: Vec<PathBuf>,
    /// The table of text to classify
    #[arg(long, value_name = "FILE")]
    test: PathBuf,
    #[command(flatten)]
    keys: Keys,
    /// How many buckets to hash words into
    #[arg(long, value_name = "B", default_value_t = DEFAULT_BUCKETS, conflicts_with = "vocabulary")]
    buckets: usize,
    /// Count only these public words, one a line, and hash nothing
    #[arg(long, value_name = "FILE")]
    vocabulary: Option<PathBuf>,
    /// The public schema, such as {"classes": ["ham", "spam"], "max_count": 65536} [default: derived from the files]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    labels: Labels,
    /// The column of text
    #[arg(long, value_name = "NAME", default_value = "text")]
    text: String,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SchemaFile {
    classes: Vec<String>,
    max_count: u64,
    max_uploads: Option<u64>,
}

/// What one owner has, in the clear.
struct Holding {
    file: String,
    documents: Documents,
    /// Each document's place among the classes.
    classes: Vec<usize>,
    /// The most documents or tokens in one class. No count is above it.
    bound: u64,
}

impl Text {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let mut network = self.running.start(io)?;
        let features = self.features(io)?;
        let stated = self.schema.as_ref().map(|path| self.stated_schema(io, path, &features)).transpose()?;
        let tables = self.labels.open(io, &self.reading, &self.train, &[&self.text])?;
        let classes = match &stated {
            Some(schema) => schema.clone(),
            None => TextSchema::new(&self.labels.derive(io, &tables, MAX_CLASSES)?, &features, 1, 1)?,
        };
        let holdings = tables.iter().filter(|table| table.rows() > 0).map(|table| self.holding(table, &classes));
        let holdings = holdings.collect::<Result<Vec<_>>>()?;
        let schema = stated.map_or_else(|| derived_schema(io, &holdings, &classes), Ok)?;
        let test = self.reading.stream(io, &self.test, &[&self.text])?;
        test.expect_questions(io)?;
        let batches = self.batches(&test, &features)?;

        let Deployment { key, roster, store, mut owners } =
            Deployment::new(&mut network, self.keys.shares(io)?, holdings.len() + 1)?;
        let asker = owners.pop().expect("there is one owner more than there are holdings");

        let (mut corpus, mut lengths) = (TextCorpus::new(&key, &schema), Vec::new());
        for (owner, Holding { file, documents, classes, .. }) in owners.into_iter().zip(holdings) {
            let labels: Vec<_> = classes.iter().map(|&class| &schema.classes()[class]).collect();
            let title = format!("Encrypting the counts of {}", owner.name());
            let upload = Progress::during(&title, || owner.text_upload(&schema, "1", &documents, &labels));
            let upload = upload.with_context(|| file.clone())?;
            corpus.add(&roster, &upload).context(file)?;
            lengths.push(upload.len());
        }
        network.carry(&lengths);
        let model = network.run("Training", STORE, store.train_text(&corpus)?)?;

        let mut answers = Vec::new();
        for documents in batches {
            let title = format!("Classifying from row {} of {}", answers.len() + 1, test.rows());
            let query = asker.text_query(&schema, &documents)?;
            network.carry(&[query.len()]);
            let answer = network.run(&title, STORE, store.classify_text(&model, &query)?)?;
            network.carry(&[answer.len()]);
            answers.extend(asker.text_labels(&query, &answer)?);
        }
        network.finish(io);
        io.print(answers.iter().map(|&class| schema.classes()[class].clone()));
        self.labels.score(io, &test, &answers, |label| schema.class_of(label))
    }

    fn features(&self, io: &mut Io) -> Result<TextFeatures> {
        let Some(path) = &self.vocabulary else { return Ok(TextFeatures::hashed(self.buckets)?) };
        let list = self.reading.list(io, path)?;
        let words: Vec<_> = list.rows().flatten().map(Cell::text).collect();
        TextFeatures::vocabulary(&words).map_err(|error| list.blame(list.rows().flatten(), error))
    }

    fn stated_schema(&self, io: &mut Io, path: &Path, features: &TextFeatures) -> Result<TextSchema> {
        let SchemaFile { classes, max_count, max_uploads } = input::schema_of_names(io, path)?;
        let schema = || -> Result<_> {
            let classes = classes.iter().map(|class| class_name(class)).collect::<Result<Vec<_>>>()?;
            Ok(TextSchema::new(&classes, features, max_uploads.unwrap_or(self.train.len() as u64), max_count)?)
        };
        schema().with_context(|| path.display().to_string())
    }

    /// Of the `schema`, only the classes and the features count.
    fn holding(&self, table: &TableStream, schema: &TextSchema) -> Result<Holding> {
        let mut documents = Documents::new(schema.features());
        let mut classes = Vec::with_capacity(table.rows());
        let mut sizes = vec![0; schema.classes().len()];
        let mut words = sizes.clone();
        table.each(|batch| {
            for (label, text) in batch.column(&self.labels.column)?.zip(batch.column(&self.text)?) {
                let class = place_of(label, |label| schema.class_of(label))?;
                let before = documents.words();
                count(&mut documents, text)?;
                words[class] += documents.words() - before;
                sizes[class] += 1;
                classes.push(class);
            }
            Ok(())
        })?;
        let bound = sizes.into_iter().chain(words).fold(0, u64::max);
        Ok(Holding { file: table.file().to_owned(), documents, classes, bound })
    }

    /// All test rows are counted before training, so that a fault in the last costs no time.
    fn batches(&self, test: &TableStream, features: &TextFeatures) -> Result<Vec<Documents>> {
        let size = (BATCH_ENTRIES / features.buckets()).clamp(1, BATCH_DOCUMENTS);
        let mut batches: Vec<Documents> = Vec::new();
        test.each(|rows| {
            rows.column(&self.text)?.try_for_each(|text| match batches.last_mut() {
                Some(documents) if documents.len() < size => count(documents, text),
                _ => count(batches.push_mut(Documents::new(features)), text),
            })
        })?;
        Ok(batches)
    }
}

fn count(documents: &mut Documents, text: Cell) -> Result<()> {
    documents.push_text(&text.text()).with_context(|| text.place())
}

/// The classes and features of `draft`, and a power of 16 for the counts, which tells little about any owner.
fn derived_schema(io: &mut Io, holdings: &[Holding], draft: &TextSchema) -> Result<TextSchema> {
    let classes = draft.classes();
    let bound = holdings.iter().fold(16, |bound, holding| holding.bound.max(bound));
    let max_count = 16u64.pow((bound - 1).ilog(16) + 1);
    let schema =
        TextSchema::new(classes, draft.features(), holdings.len() as u64, max_count).context("the training labels")?;
    io.note(format!(
        "Derived a public schema from the training files: {} classes, counts up to {max_count}. --schema states one.",
        classes.len()
    ));
    Ok(schema)
}
