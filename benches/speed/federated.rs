//! Federated naive Bayes. Each organisation has 10,000 rows of 20 numeric and 10 categorical columns, and the
//! organisations grow with the scale.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use veilfit::*;

use crate::deployment::rows;
use crate::meter::Meter;

const ORGANISATIONS: usize = 10;
const ROWS: usize = 10_000;
const NUMERIC: usize = 20;
const COLUMNS: usize = 30;
const LABELS: [&str; 4] = ["a", "b", "c", "d"];
const CATEGORIES: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];
const SERVER: &str = "server";

fn schema() -> veilfit::Result<TableSchema> {
    let column = |at: usize| match at < NUMERIC {
        true => Column::numeric(&format!("x{at}"), &Range::parse("-1000", "1000", 3)?, true),
        false => Column::categorical(&format!("x{at}"), &CATEGORIES),
    };
    TableSchema::new((0..COLUMNS).map(column).collect::<veilfit::Result<_>>()?, &LABELS)
}

fn draw(meter: &mut Meter) -> (Vec<f64>, usize) {
    let label = meter.below(LABELS.len());
    let cell = |at| match at < NUMERIC {
        true => meter.below(1_000_000) as f64 / 1e3 - 100.0 * label as f64,
        false => meter.below(5 + label) as f64,
    };
    ((0..COLUMNS).map(cell).collect(), label)
}

/// Checks each label's rows, the mean of its first column, and the count of its last column's first category.
fn check(model: &BayesModel, held: &[&[(Vec<f64>, usize)]]) -> Result<()> {
    let json: serde_json::Value = serde_json::from_str(&model.to_json())?;
    for label in 0..LABELS.len() {
        let rows = || held.iter().copied().flatten().filter(|row| row.1 == label).map(|row| &row.0);
        let (count, first) = (rows().count() as f64, rows().filter(|cells| cells[COLUMNS - 1] == 0.0).count() as f64);
        let mean = json["columns"][0]["numbers"][label]["mean"].as_f64().context("no mean")?;
        ensure!(json["rows"][label] == count, "a label's count is wrong");
        ensure!(json["columns"][COLUMNS - 1]["categories"][label][0] == first, "a category's count is wrong");
        ensure!((mean - rows().map(|cells| cells[0]).sum::<f64>() / count).abs() < 1e-6, "a mean is wrong");
    }
    Ok(())
}

pub fn measure(meter: &mut Meter) -> Result<()> {
    let (schema, server) = (schema()?, Identity::generate()?);
    let (bits, count) = (meter.setting.bits, ORGANISATIONS * meter.setting.scale);
    // Each organisation has a window on one table, so that the generated rows add little to the peak memory.
    let table: Vec<_> = (1..ROWS + count).map(|_| draw(meter)).collect();
    let held: Vec<_> = table.windows(ROWS).collect();

    let (federation, secrets) = meter.once("federated: make all keys", 1, |_| {
        let (mut federation, mut secrets) = (Federation::new(SERVER, &server.public())?, Vec::new());
        for number in 0..count {
            let (identity, key) = (Identity::generate()?, SecretKey::generate_unsplittable(bits)?);
            federation.add(&format!("organisation {number}"), &identity.public(), key.public_key())?;
            secrets.push((identity, key));
        }
        Ok((federation, secrets))
    })?;
    let tallies = meter.best("federated: tally all rows", 1, |_| {
        let tally = |table| -> Result<_> {
            let mut tally = BayesTally::new(&schema)?;
            Ok(tally.add(&rows(&schema, table)?).map(|()| tally)?)
        };
        held.iter().copied().map(tally).collect::<Result<Vec<_>>>()
    })?;
    let models = meter.best("federated: train", 1, |network| {
        let organisations = secrets.iter().map(|(identity, key)| Organisation::new(identity, key, &federation));
        let organisations = organisations.collect::<veilfit::Result<Vec<_>>>()?;
        let mut tasks = BTreeMap::from([(SERVER, Aggregator::new(&server, &federation)?.train_bayes(&schema)?)]);
        for (organisation, tally) in organisations.iter().zip(&tallies) {
            tasks.insert(organisation.name(), organisation.train_bayes(tally)?);
        }
        network.run_all(tasks)
    })?;
    ensure!(models.iter().all(|model| *model == models[0]), "the parties' models differ");
    check(&models[0], &held)?;
    meter.total(&format!("**federated, {count} organisations, in all**"))
}
