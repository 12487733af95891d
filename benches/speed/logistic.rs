//! Logistic regression on rows of 30 numbers with six digits, and two labels. The rows grow with the scale.

use anyhow::{Context, Result, ensure};
use veilfit::*;

use crate::deployment::{ASKER, Deployment, STORE, measure_upload, numeric_schema, rows, secret_key};
use crate::meter::Meter;

const ROWS: usize = 455;
const COLUMNS: usize = 30;
const MAX: usize = 1_000_000;
const ASKED: usize = 100;

/// The greatest part of the gradient at the model, in standard units. At the optimum it is 0.
fn steepest_slope(model: &LogisticModel, table: &[(Vec<f64>, usize)]) -> Result<f64> {
    let probabilities = model.probabilities(&rows(model.schema(), table)?)?;
    let (json, count) = (serde_json::from_str::<serde_json::Value>(&model.to_json())?, table.len() as f64);
    (0..COLUMNS).try_fold(0f64, |steepest, column| {
        let mean = table.iter().map(|(cells, _)| cells[column]).sum::<f64>() / count;
        let spread = (table.iter().map(|(cells, _)| (cells[column] - mean).powi(2)).sum::<f64>() / count).sqrt();
        let weight = json["classifiers"][0]["columns"][column]["slope"].as_f64().context("no slope")? * spread;
        let pulls = table.iter().zip(probabilities.chunks(2));
        let pull: f64 = pulls.map(|((cells, label), p)| (p[1] - *label as f64) * (cells[column] - mean) / spread).sum();
        Ok(steepest.max((pull + weight).abs()))
    })
}

pub fn measure(meter: &mut Meter) -> Result<()> {
    let Deployment { key, roster, store, owners, asker, .. } =
        Deployment::new(&secret_key(meter)?, &mut meter.network)?;
    let (schema, count) = (numeric_schema(COLUMNS, &Range::integers(0, MAX as i128)?, 2)?, ROWS * meter.setting.scale);
    let draw = |_| {
        let cells: Vec<_> = (0..COLUMNS).map(|_| meter.below(MAX) as f64).collect();
        let label = cells[0] + cells[1] - cells[2] > meter.below(MAX) as f64;
        (cells, label.into())
    };
    let table: Vec<_> = (0..count).map(draw).collect();

    let collection = meter.best("logistic: upload and collect", 1, |network| {
        let mut collection = LogisticCollection::new(&key, &schema);
        for (owner, held) in owners.iter().zip(table.chunks(count.div_ceil(owners.len()))) {
            collection.add(&roster, &network.carry(owner.logistic_upload("1", &rows(&schema, held)?)?))?;
        }
        Ok(collection)
    })?;
    let (encrypted, model) = meter.best("logistic: train and deliver", 1, |network| {
        let training = store.train_logistic(&collection, "run", &[ASKER], &LogisticOptions::default())?;
        let encrypted = network.run(STORE, training)?;
        let model = asker.logistic_model(&schema, "run", &network.carry(encrypted.delivery(ASKER)?.to_vec()))?;
        Ok((encrypted, model))
    })?;
    ensure!(steepest_slope(&model, &table)? < 1e-4 * count as f64, "the model is not the optimum");
    meter.total(&format!("**logistic, {count} × {COLUMNS}, in all**"))?;

    let asked = rows(&schema, &table[..ASKED])?;
    let labels = meter.best(&format!("logistic: classify, each of {ASKED} rows"), ASKED, |network| {
        let query = network.carry(asker.logistic_query(&asked)?);
        let answer = network.run(STORE, store.classify_logistic(&encrypted, &query)?)?;
        Ok(asker.logistic_labels(&query, &network.carry(answer))?)
    })?;
    ensure!(labels == model.predict(&asked)?, "the labels are wrong");

    let held = rows(&schema, &table[..count.div_ceil(owners.len())])?;
    let make = || owners[0].logistic_upload("1", &held);
    measure_upload(meter, "logistic", make, |upload| LogisticCollection::new(&key, &schema).add(&roster, upload))
}
