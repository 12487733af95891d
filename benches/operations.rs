//! Times each operation on batches, on one thread: `cargo bench`, or `cargo bench -- 3072` for that key size.
//!
//! A protocol's time is that of all its parties, on a link that is already open.

use std::time::Instant;

use veilfit::*;

const VALUES: usize = 1024;
const DOCUMENTS: usize = 64;

struct Bench {
    network: LocalNetwork,
}

impl Bench {
    /// Runs `work` once, and prints its time and traffic for each of `count` items.
    fn time<T>(&mut self, name: &str, count: usize, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (before, start) = (self.network.traffic(), Instant::now());
        let result = work(self)?;
        let (micros, after) = (start.elapsed().as_secs_f64() * 1e6 / count as f64, self.network.traffic());
        let (bytes, flights) = ((after.bytes - before.bytes) / count as u64, after.flights - before.flights);
        println!("{name:28} {micros:12.1} {bytes:12} {flights:8}");
        Ok(result)
    }

    fn run<T>(&mut self, task: Result<Task<T>>) -> Result<T> {
        self.network.run("store", task?, |_| ())
    }
}

fn main() -> Result<()> {
    set_threads(1);
    let secret = SecretKey::generate(std::env::args().find_map(|word| word.parse().ok()).unwrap_or(2048))?;
    let (key, shares) = (secret.public_key(), secret.split(2, 2)?);
    let identities = [Identity::generate()?, Identity::generate()?, Identity::generate()?];
    let (owner_key, mut roster) = (OwnerSecretKey::generate(key)?, Roster::new(key));
    roster.add_server("store", Role::Store, &identities[0].public())?;
    roster.add_server("lead", Role::Lead, &identities[1].public())?;
    roster.add_owner("owner", &identities[2].public(), owner_key.public_key())?;
    let (store, owner) =
        (Store::new(&identities[0], &shares[0], &roster)?, Owner::new(&identities[2], &owner_key, &roster)?);
    let bench = &mut Bench { network: LocalNetwork::new() };
    bench.network.add_server("lead", Node::new(&identities[1], &shares[1], &roster)?.serve()?);

    println!("{} bits, {} kernel, one thread", key.bits(), kernel_name());
    println!("{:28} {:>12} {:>12} {:>8}", "", "µs each", "bytes each", "flights");
    let numbers: Vec<_> = (1..=VALUES as i64).map(|value| value * 4_000_037).collect();
    let values = Plaintexts::from_i64(&Range::integers(1, u32::MAX.into())?, &numbers)?;
    let x = bench.time("encrypt", VALUES, |_| key.encrypt(&values))?;
    bench.time("decrypt", VALUES, |_| secret.decrypt(&x))?;
    bench.time("add", VALUES, |_| x.add(&x))?;
    bench.time("times 32 bits", VALUES, |_| x.times(&values))?;
    let partials = [bench.time("partial decryption", VALUES, |_| shares[0].partial(&x))?, shares[1].partial(&x)?];
    bench.time("combine two partials", VALUES, |_| key.combine(&x, &partials.each_ref()))?;

    let one = x.sum()?;
    bench.time("open a link, compare one", 1, |bench| bench.run(store.compare(&one, &one)))?;
    bench.time("multiply", VALUES, |bench| bench.run(store.multiply(&x, &x))?.refresh())?;
    bench.time("compare", VALUES, |bench| bench.run(store.compare(&x, &x))?.refresh())?;
    bench.time("ln", VALUES, |bench| bench.run(store.ln(&x))?.values.refresh())?;

    // The work depends on the schema and the number of documents alone, not on the text.
    let classes = ["a", "b", "c", "d"];
    let schema = TextSchema::new(&classes, &TextFeatures::hashed(DEFAULT_BUCKETS)?, 2, 1 << 16)?;
    let (mut documents, mut corpus) = (Documents::new(schema.features()), TextCorpus::new(key, &schema));
    (0..DOCUMENTS).try_for_each(|number| documents.push_text(&format!("document {number}")))?;
    let labels = classes.repeat(DOCUMENTS / classes.len());
    corpus.add(
        &roster,
        &bench.time("text: upload, 4 classes", 1, |_| owner.text_upload(&schema, "1", &documents, &labels))?,
    )?;
    let model = bench.time("text: train", 1, |bench| bench.run(store.train_text(&corpus)))?;
    bench.time("text: classify a document", DOCUMENTS, |bench| {
        let query = owner.text_query(&schema, &documents)?;
        owner.text_labels(&query, &bench.run(store.classify_text(&model, &query))?)
    })?;
    Ok(())
}
