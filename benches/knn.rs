//! Private kNN on generated rows of 64 values from 0 to 16, with 10 labels and k = 3.
//!
//! `cargo bench --bench knn [ROWS...]` prints a Markdown table. Both parties run in this process on one thread,
//! and every answer is checked against plain kNN.

use std::mem::MaybeUninit;

use chacha20::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};
use veilfit::*;

const COLUMNS: usize = 64;
const K: usize = 3;
const LABELS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
/// Queries that are timed one at a time.
const LONE_QUERIES: usize = 5;

/// This process's CPU seconds and peak megabytes so far.
#[allow(unsafe_code)]
fn usage() -> (f64, f64) {
    let mut usage = MaybeUninit::zeroed();
    // SAFETY: the pointer is to an `rusage`, and all zeros are a valid one.
    let usage = unsafe {
        libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr());
        usage.assume_init()
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    (seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as f64 * 1024.0 / 1e6)
}

type Point = [u8; COLUMNS];

fn rows(schema: &TableSchema, points: &[Point], labels: &[usize]) -> Result<Rows> {
    let mut rows = Rows::new(schema);
    for (row, point) in points.iter().enumerate() {
        rows.push_f64(&point.map(f64::from), labels.get(row).map(|&label| LABELS[label]))?;
    }
    Ok(rows)
}

fn plain_label(points: &[Point], labels: &[usize], query: &Point) -> usize {
    let distance = |point: &Point| point.iter().zip(query).map(|(&y, &x)| u32::from(x.abs_diff(y)).pow(2)).sum::<u32>();
    let mut order: Vec<_> = points.iter().map(distance).zip(0..).collect();
    order.select_nth_unstable(K - 1);
    let votes = |label: &usize| order[..K].iter().filter(|&&(_, row)| labels[row] == *label).count();
    (0..LABELS.len()).rev().max_by_key(votes).expect("there are labels")
}

fn measure(schema: &TableSchema, count: usize) -> Result<()> {
    let mut rng = ChaCha20Rng::seed_from_u64(count as u64);
    let labels: Vec<_> = (0..count).map(|_| rng.next_u32() as usize % LABELS.len()).collect();
    let mut draw =
        |count| -> Vec<Point> { (0..count).map(|_| std::array::from_fn(|_| (rng.next_u32() % 17) as u8)).collect() };
    let (points, owner, asker) = (draw(count), Identity::generate()?, Identity::generate()?);

    let (train, start) = (rows(schema, &points, &labels)?, usage().0);
    let model = KnnModel::new(&train, K)?;
    print!("| {count} | {:.0} ms |", 1e3 * (usage().0 - start));
    drop(train);

    let (client, mut network) = (KnnClient::new(&asker, &owner.public(), schema)?, LocalNetwork::new());
    network.add_server(KNN_OWNER, model.serve(&owner, &asker.public())?);
    // No queries at first, which only opens the link and fetches the set.
    for (tasks, size) in [(1, 0), (LONE_QUERIES, 1), (1, (500_000 / count).clamp(4, 100))] {
        let (before, mut seconds) = (network.traffic(), 0.0);
        for _ in 0..tasks {
            let (queries, start) = (draw(size), usage().0);
            let found = network.run(KNN_CLIENT, client.classify(&rows(schema, &queries, &[])?)?, |_| ())?;
            seconds += usage().0 - start;
            assert!(queries.iter().map(|query| plain_label(&points, &labels, query)).eq(found), "a label is wrong");
        }
        let (after, each) = (network.traffic(), (tasks * size).max(1) as f64);
        print!(" {:.0} ms, {:.2} MB", 1e3 * seconds / each, (after.bytes - before.bytes) as f64 / 1e6 / each);
        if size == 1 {
            print!(", {} flights", (after.flights - before.flights) / tasks as u64);
        }
        print!(" |");
    }
    println!(" {:.0} MB |", usage().1);
    Ok(())
}

fn main() -> Result<()> {
    set_threads(1);
    let column = |number| Column::numeric(&format!("x{number}"), &Range::integers(0, 16)?, false);
    let schema = TableSchema::new((0..COLUMNS).map(column).collect::<Result<_>>()?, &LABELS)?;
    let chosen: Vec<_> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    println!("| Rows | Prepare | Fetch | A lone query | A query in a batch | Peak memory |\n|---|---|---|---|---|---|");
    let counts = if chosen.is_empty() { &[1437, 10_000, 25_000, 50_000, 100_000] } else { &chosen[..] };
    counts.iter().try_for_each(|&count| measure(&schema, count))
}
