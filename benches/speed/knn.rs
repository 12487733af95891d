//! Private kNN with k = 3, on rows of 64 values from 0 to 16 with ten labels. The rows grow with the scale.

use anyhow::{Result, ensure};
use veilfit::*;

use crate::deployment::{numeric_schema, rows};
use crate::meter::Meter;

const ROWS: usize = 1437;
const COLUMNS: usize = 64;
const LABELS: usize = 10;
const K: usize = 3;
const ASKED: usize = 20;

fn draw(meter: &mut Meter, count: usize) -> Vec<(Vec<f64>, usize)> {
    (0..count).map(|_| ((0..COLUMNS).map(|_| meter.below(17) as f64).collect(), meter.below(LABELS))).collect()
}

fn plain_label(table: &[(Vec<f64>, usize)], query: &[f64]) -> usize {
    let distance = |point: &[f64]| point.iter().zip(query).map(|(y, x)| (x - y).powi(2)).sum::<f64>() as u32;
    let mut order: Vec<_> = table.iter().map(|(point, _)| distance(point)).zip(0..).collect();
    order.select_nth_unstable(K - 1);
    let votes = |label: &usize| order[..K].iter().filter(|&&(_, row)| table[row].1 == *label).count();
    (0..LABELS).rev().max_by_key(votes).expect("there are labels")
}

pub fn measure(meter: &mut Meter) -> Result<()> {
    let (schema, count) = (numeric_schema(COLUMNS, &Range::integers(0, 16)?, LABELS)?, ROWS * meter.setting.scale);
    let (table, owner, asker) = (draw(meter, count), Identity::generate()?, Identity::generate()?);
    let known = rows(&schema, &table)?;
    let model = meter.best("kNN: prepare", 1, |_| Ok(KnnModel::new(&known, K)?))?;
    let client = meter.best("kNN: open a link and fetch the set", 1, |network| {
        let client = KnnClient::new(&asker, &owner.public(), &schema)?;
        network.add_server(KNN_OWNER, model.serve(&owner, &asker.public())?);
        network.run(KNN_CLIENT, client.classify(&Rows::new(&schema))?)?;
        Ok(client)
    })?;

    let classify = |meter: &mut Meter, name: &str, count: usize| {
        let queries = draw(meter, count);
        let asked = rows(&schema, &queries)?;
        let labels = meter.best(name, count, |network| network.run(KNN_CLIENT, client.classify(&asked)?))?;
        ensure!(queries.iter().map(|(query, _)| plain_label(&table, query)).eq(labels), "a label is wrong");
        Ok(())
    };
    classify(meter, "kNN: query, batch", ASKED)?;
    meter.total(&format!("**kNN, {count} rows × {COLUMNS}, in all**"))?;
    classify(meter, "kNN: query, alone", 1)
}
