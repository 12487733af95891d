//! Text naive Bayes: two owners upload 100 documents of four classes, and a third party asks about 20.
//!
//! The work depends on the buckets, which grow with the scale, and not on the text.

use anyhow::{Result, ensure};
use veilfit::*;

use crate::deployment::{Deployment, STORE, measure_upload, secret_key};
use crate::meter::Meter;
use crate::network::Network;

const CLASSES: [&str; 4] = ["a", "b", "c", "d"];
const UPLOADED: usize = 50;
const ASKED: usize = 20;
const MAX_COUNT: u64 = 1 << 16;

/// The classes take turns. Each has words of its own, so the right label is plain.
fn documents(meter: &mut Meter, features: &TextFeatures, count: usize) -> Result<(Documents, Vec<&'static str>)> {
    let (mut documents, labels) = (Documents::new(features), Vec::from_iter(CLASSES.into_iter().cycle().take(count)));
    for label in &labels {
        documents.push_text(&String::from_iter((0..200).map(|_| format!("{label}{} ", meter.below(1000)))))?;
    }
    Ok((documents, labels))
}

pub fn measure(meter: &mut Meter) -> Result<()> {
    let Deployment { key, roster, store, owners, asker, .. } =
        Deployment::new(&secret_key(meter)?, &mut meter.network)?;
    let features = TextFeatures::hashed(DEFAULT_BUCKETS * meter.setting.scale)?;
    let schema = TextSchema::new(&CLASSES, &features, owners.len() as u64, MAX_COUNT)?;

    let held = [documents(meter, &features, UPLOADED)?, documents(meter, &features, UPLOADED)?];
    let corpus = meter.best("text: upload and collect", 1, |network| {
        let mut corpus = TextCorpus::new(&key, &schema);
        for (owner, (documents, labels)) in owners.iter().zip(&held) {
            corpus.add(&roster, &network.carry(owner.text_upload(&schema, "1", documents, labels)?))?;
        }
        Ok(corpus)
    })?;
    let model = meter.best("text: train", 1, |network| network.run(STORE, store.train_text(&corpus)?))?;

    let classify = |meter: &mut Meter, name: &str, count: usize| {
        let (documents, right) = documents(meter, &features, count)?;
        let labels = meter.best(name, count, |network: &mut Network| {
            let query = network.carry(asker.text_query(&schema, &documents)?);
            let answer = network.run(STORE, store.classify_text(&model, &query)?)?;
            Ok(asker.text_labels(&query, &network.carry(answer))?)
        })?;
        ensure!(labels.into_iter().map(|label| CLASSES[label]).eq(right), "a label is wrong");
        Ok(())
    };
    classify(meter, "text: classify, batch", ASKED)?;
    meter.total(&format!("**text, {} classes × {} buckets, in all**", CLASSES.len(), features.buckets()))?;
    classify(meter, "text: classify, alone", 1)?;

    let (documents, labels) = &held[0];
    let make = || owners[0].text_upload(&schema, "1", documents, labels);
    measure_upload(meter, "text", make, |upload| TextCorpus::new(&key, &schema).add(&roster, upload))
}
