//! Federated naive Bayes for 100 organisations, each with 10,000 generated rows of 30 columns.
//!
//! `cargo bench --bench federated [BITS...]` prints a Markdown table of CPU time, added up over all parties. They
//! run in this process on one thread, and the model is checked against means and counts taken in one place.

mod support;

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};
use support::usage;
use veilfit::*;

const ORGANISATIONS: usize = 100;
const ROWS: usize = 10_000;
const BATCH: usize = 500;
const NUMERIC: usize = 20;
const COLUMNS: usize = 30;
const LABELS: [&str; 4] = ["a", "b", "c", "d"];
const CATEGORIES: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

fn schema() -> Result<TableSchema> {
    let column = |at: usize| match at < NUMERIC {
        true => Column::numeric(&format!("x{at}"), &Range::parse("-1000", "1000", 3)?, false),
        false => Column::categorical(&format!("x{at}"), &CATEGORIES),
    };
    TableSchema::new((0..COLUMNS).map(column).collect::<Result<_>>()?, &LABELS)
}

/// Adds the CPU time of `work` to `seconds`.
fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let (start, result) = (usage().0, work());
    *seconds += usage().0 - start;
    result
}

/// For each label: its rows, the sum of its first column, and how often its last has the first category.
type Check = [[f64; 3]; LABELS.len()];

fn tally(schema: &TableSchema, rng: &mut ChaCha20Rng, check: &mut Check, seconds: &mut f64) -> Result<BayesTally> {
    let (mut tally, mut rows) = (BayesTally::new(schema)?, Rows::new(schema));
    for _ in 0..ROWS / BATCH {
        let batch = [(); BATCH].map(|()| {
            let label = rng.next_u32() as usize % LABELS.len();
            let cells: [f64; COLUMNS] = std::array::from_fn(|at| match at < NUMERIC {
                true => f64::from(rng.next_u32() % 1_000_000) / 1e3 - 100.0 * label as f64,
                false => f64::from(rng.next_u32() % (5 + label as u32)),
            });
            let seen = [1.0, cells[0], f64::from(cells[COLUMNS - 1] == 0.0)];
            check[label].iter_mut().zip(seen).for_each(|(sum, seen)| *sum += seen);
            (cells, LABELS[label])
        });
        timed(seconds, || {
            rows.clear();
            batch.iter().try_for_each(|(cells, label)| rows.push_f64(cells, Some(label)))?;
            tally.add(&rows)
        })?;
    }
    Ok(tally)
}

fn measure(bits: usize) -> Result<()> {
    let (schema, server, mut rng) = (schema()?, Identity::generate()?, ChaCha20Rng::seed_from_u64(1));
    let (mut check, [mut keys, mut roster, mut rows, mut protocol]) = (Check::default(), [0.0; 4]);

    let (mut federation, mut secrets) = (Federation::new("server", &server.public())?, Vec::new());
    for number in 0..ORGANISATIONS {
        let (identity, key) = timed(&mut keys, || (Identity::generate(), SecretKey::generate_unsplittable(bits)));
        let (identity, key) = (identity?, key?);
        federation.add(&format!("organisation {number}"), &identity.public(), key.public_key())?;
        secrets.push((identity, key));
    }
    // The parties share one copy of the roster here. Apart, each would pay this once.
    let federation = timed(&mut roster, || Federation::from_bytes(&federation.to_bytes()))?;
    let organisations = secrets.iter().map(|(identity, key)| Organisation::new(identity, key, &federation));
    let organisations = organisations.collect::<Result<Vec<_>>>()?;

    let mut tasks = vec![("server", Aggregator::new(&server, &federation)?.train_bayes(&schema)?)];
    for organisation in &organisations {
        let tally = tally(&schema, &mut rng, &mut check, &mut rows)?;
        tasks.push((organisation.name(), timed(&mut protocol, || organisation.train_bayes(&tally))?));
    }
    let mut network = LocalNetwork::new();
    let models = timed(&mut protocol, || network.run_all(tasks, |_| ()))?.into_iter().collect::<Result<Vec<_>>>()?;

    assert!(models.iter().all(|model| *model == models[0]), "the parties' models differ");
    let json: serde_json::Value = serde_json::from_str(&models[0].to_json()).expect("a model is JSON");
    for (label, [count, sum, first]) in check.into_iter().enumerate() {
        let mean = json["columns"][0]["numbers"][label]["mean"].as_f64().expect("a mean is a number");
        let counted = json["rows"][label] == count && json["columns"][COLUMNS - 1]["categories"][label][0] == first;
        assert!(counted && (mean - sum / count).abs() < 1e-6, "the model is wrong");
    }
    let (all, Traffic { bytes, flights, .. }) = (keys + roster + rows + protocol, network.traffic());
    println!(
        "| {bits} | {keys:.1} s | {roster:.2} s | {rows:.1} s | {protocol:.1} s | {all:.1} s | {:.1} MB | {flights} | {:.0} MB |",
        bytes as f64 / 1e6,
        usage().1
    );
    Ok(())
}

fn main() -> Result<()> {
    set_threads(1);
    let chosen: Vec<_> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    println!("{} kernel\n", kernel_name());
    println!("| Key bits | Keys | Loading the roster | Rows | Protocol | In all | Traffic | Flights | Peak memory |");
    println!("|---|---|---|---|---|---|---|---|---|");
    if chosen.is_empty() { vec![2048, DEFAULT_KEY_BITS] } else { chosen }.into_iter().try_for_each(measure)
}
