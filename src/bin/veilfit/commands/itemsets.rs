//! Frequent itemsets: owners upload baskets, the store and the nodes mine them, and a recipient learns the supports.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Deserialize;
use veilfit::{BasketCollection, BasketSchema, DEFAULT_MAX_CANDIDATES, MAX_CANDIDATES, MinSupport, Mining, Rule};

use crate::deployment::{Deployment, Keys, STORE};
use crate::input::{self, BasketFile, BasketFormat, item_name};
use crate::io::Io;
use crate::network::Running;
use crate::progress::Progress;
use crate::spellings::Spellings;

const SUBJECT: &str = "the only run";

/// Mine encrypted baskets, and print the support and the items of each frequent itemset
#[derive(Args)]
pub struct Itemsets {
    /// Files of baskets, one for each owner
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    train: Vec<PathBuf>,
    /// How many baskets must hold an itemset: a count such as 50, or a part of all such as 0.02 or 2%
    #[arg(long, value_name = "COUNT|FRACTION", value_parser = min_support)]
    min_support: MinSupport,
    /// Also print the rules of at least this confidence, each as: rule, support, confidence, lift, items, =>, items
    #[arg(long, value_name = "C", value_parser = confidence)]
    min_confidence: Option<f64>,
    /// The most items in an itemset
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    max_size: Option<u32>,
    /// Stop rather than try more candidates than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CANDIDATES as u64,
        value_parser = clap::value_parser!(u64).range(1..=MAX_CANDIDATES as u64))]
    max_candidates: u64,
    #[command(flatten)]
    keys: Keys,
    /// The public list of items, such as {"items": ["bread", "milk"]} [default: derived from the files]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    format: BasketFormat,
    #[command(flatten)]
    running: Running,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SchemaFile {
    items: Vec<String>,
}

/// A decimal or a percentage. Moving the point in the text keeps 7% exactly 0.07.
fn fraction(text: &str) -> Option<f64> {
    text.strip_suffix('%').map_or(text.parse(), |percent| format!("{}e-2", percent.trim_end()).parse()).ok()
}

fn min_support(text: &str) -> Result<MinSupport> {
    let support = text.parse().map(MinSupport::Count).ok().or_else(|| fraction(text).map(MinSupport::Fraction));
    let support = support.context("it is neither a count such as 50 nor a fraction such as 0.02 or 2%")?;
    support.count(1)?;
    Ok(support)
}

fn confidence(text: &str) -> Result<f64> {
    fraction(text).filter(|part| (0.0..=1.0).contains(part)).context("it is not from 0 to 1, such as 0.6 or 60%")
}

impl Itemsets {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let mut network = self.running.start(io)?;
        let files = self.train.iter().map(|path| self.format.read(io, path)).collect::<Result<Vec<_>>>()?;
        let schema = match &self.schema {
            Some(path) => stated_schema(io, path)?,
            None => derived_schema(io, &files)?,
        };
        let count = files.iter().map(BasketFile::len).sum();
        let most = schema.max_baskets();
        ensure!(count <= most, "the files have {count} baskets, and with these items there can be at most {most}");
        let holdings = files.into_iter().map(|file| Ok((file.name().to_owned(), file.under(&schema)?)));
        let holdings = holdings.collect::<Result<Vec<_>>>()?;

        let Deployment { key, roster, store, mut owners } =
            Deployment::new(&mut network, self.keys.shares(io)?, holdings.len() + 1)?;
        let recipient = owners.pop().expect("there is one owner more than there are holdings");

        let (mut collection, mut lengths) = (BasketCollection::new(&key, &schema), Vec::new());
        for (owner, (file, baskets)) in owners.into_iter().zip(holdings) {
            let title = format!("Encrypting the baskets of {}", owner.name());
            let upload = Progress::during(&title, || owner.basket_upload("1", &baskets));
            let upload = upload.with_context(|| file.clone())?;
            collection.add(&roster, &upload).context(file)?;
            lengths.push(upload.len());
        }
        network.carry(&lengths);

        let max_size = self.max_size.map(|size| size as usize);
        let mining = Mining { min_support: self.min_support, max_size, max_candidates: self.max_candidates as usize };
        let found = network.run("Mining", STORE, store.mine_itemsets(&collection, &mining)?)?;
        let delivery = network.run("Delivering", STORE, store.deliver_supports(&found, recipient.name(), SUBJECT)?)?;
        network.carry(&[delivery.len()]);
        let supports = recipient.open_supports(&schema, &delivery, SUBJECT)?;
        network.finish(io);

        let (itemsets, least) = (supports.itemsets(), self.min_support.count(count)?);
        io.note(format!(
            "{} itemsets are in at least {least} of {count} baskets. Candidates by level: {:?}",
            itemsets.len(),
            found.candidates()
        ));
        let names: Vec<_> = itemsets.iter().map(|itemset| schema.names(&itemset.items).join("\t")).collect();
        io.print(itemsets.iter().zip(&names).map(|(itemset, names)| format!("{}\t{names}", itemset.support)));
        let rules = self.min_confidence.map(|least| supports.rules(least)).transpose()?;
        io.print(rules.into_iter().flatten().map(|Rule { antecedent, consequent, support, confidence, lift }| {
            format!("rule\t{support}\t{confidence:.4}\t{lift:.4}\t{}\t=>\t{}", names[antecedent], names[consequent])
        }));
        Ok(())
    }
}

fn stated_schema(io: &mut Io, path: &Path) -> Result<BasketSchema> {
    let SchemaFile { items } = input::schema_of_names(io, path)?;
    let items: Vec<_> = items.iter().map(|item| item_name(item)).collect();
    BasketSchema::new(&items).with_context(|| path.display().to_string())
}

/// The items that occur, each in one spelling.
fn derived_schema(io: &mut Io, files: &[BasketFile]) -> Result<BasketSchema> {
    let mut spellings = Spellings::default();
    for file in files {
        spellings.next_file();
        for item in file.items() {
            spellings.add(&item.name).with_context(|| item.line.clone())?;
        }
    }
    let items = spellings.names(io, "item")?;
    let schema = BasketSchema::new(&items).context("the items in the files")?;
    io.note(format!("Derived a public schema from the files: {} items. --schema states one.", items.len()));
    Ok(schema)
}
