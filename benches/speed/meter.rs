//! How one step is measured. benches/peers/meter.py times the peers by the same rules.

use std::time::Instant;

use anyhow::{Context, Result};
use chacha20::ChaCha20Rng;
use cpu_time::{ProcessTime, ThreadTime};
use rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::Setting;
use crate::network::Network;

/// A run repeats its call until it has taken this much CPU time.
const RUN_SECONDS: f64 = 0.02;
const RUNS: usize = 5;
/// No further run starts once a step has taken this much.
const STEP_SECONDS: f64 = 0.5;

/// What one call costs. Times are in seconds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Figure {
    pub name: String,
    /// The values, documents or queries in the call.
    pub items: usize,
    /// Of all parties and threads.
    pub cpu: f64,
    pub elapsed: f64,
    /// With each party on a machine of its own, across the simulated link.
    pub on_link: f64,
    pub bytes: u64,
    pub flights: u64,
    /// The most bytes that the process has held so far.
    pub peak: u64,
}

pub struct Meter {
    pub setting: Setting,
    pub network: Network,
    pub figures: Vec<Figure>,
    rng: ChaCha20Rng,
}

impl Meter {
    pub fn new(setting: Setting) -> Self {
        Self { setting, network: Network::default(), figures: Vec::new(), rng: ChaCha20Rng::seed_from_u64(1) }
    }

    /// A number for generated data, the same in every run.
    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u64() as usize % bound
    }

    /// The names and lengths under which an operation is measured. The portable kernel has one lane and gains
    /// little from long batches, so it gets short ones.
    pub fn batch_and_alone(&self, name: &str, batch: usize) -> [(String, usize); 2] {
        let batch = self.setting.scale * if self.setting.kernel == "portable" { batch / 8 } else { batch };
        [(format!("{name}, batch"), batch), (format!("{name}, alone"), 1)]
    }

    /// Records the least times of a few runs, and the most traffic. Gives the last call's result, to be checked.
    pub fn best<T>(&mut self, name: &str, items: usize, mut call: impl FnMut(&mut Network) -> Result<T>) -> Result<T> {
        let start = ProcessTime::now();
        let (mut best, mut result) = self.run(RUN_SECONDS, &mut call)?;
        for _ in (1..RUNS).take_while(|_| start.elapsed().as_secs_f64() < STEP_SECONDS) {
            let run;
            (run, result) = self.run(RUN_SECONDS, &mut call)?;
            best = Figure {
                cpu: best.cpu.min(run.cpu),
                elapsed: best.elapsed.min(run.elapsed),
                on_link: best.on_link.min(run.on_link),
                bytes: best.bytes.max(run.bytes),
                flights: best.flights.max(run.flights),
                ..best
            };
        }
        self.record(name, items, best).map(|()| result)
    }

    /// Records a single call.
    pub fn once<T>(&mut self, name: &str, items: usize, mut call: impl FnMut(&mut Network) -> Result<T>) -> Result<T> {
        let (figure, result) = self.run(0.0, &mut call)?;
        self.record(name, items, figure).map(|()| result)
    }

    /// Records the sum of all calls so far.
    pub fn total(&mut self, name: &str) -> Result<()> {
        let total = self.figures.iter().fold(Figure::default(), |total, step| Figure {
            cpu: total.cpu + step.cpu,
            elapsed: total.elapsed + step.elapsed,
            on_link: total.on_link + step.on_link,
            bytes: total.bytes + step.bytes,
            flights: total.flights + step.flights,
            ..total
        });
        self.record(name, 1, total)
    }

    /// The mean of as many calls as take `seconds`. Their number doubles, so that reading the clock costs little.
    fn run<T>(&mut self, seconds: f64, call: &mut impl FnMut(&mut Network) -> Result<T>) -> Result<(Figure, T)> {
        self.network.take_traffic();
        let (process, thread, wall) = (ProcessTime::now(), ThreadTime::now(), Instant::now());
        let (mut calls, mut result) = (1, call(&mut self.network)?);
        while process.elapsed().as_secs_f64() < seconds {
            for _ in 0..calls {
                result = call(&mut self.network)?;
            }
            calls *= 2;
        }
        let [cpu, own, elapsed] = [process.elapsed(), thread.elapsed(), wall.elapsed()].map(|time| time.as_secs_f64());
        let traffic = self.network.take_traffic();
        let [cpu, elapsed, on_link] = [cpu, elapsed, own + traffic.delay].map(|time| time / calls as f64);
        let (bytes, flights) = (traffic.bytes / calls, traffic.flights / calls);
        Ok((Figure { cpu, elapsed, on_link, bytes, flights, ..Figure::default() }, result))
    }

    fn record(&mut self, name: &str, items: usize, figure: Figure) -> Result<()> {
        let status = std::fs::read_to_string("/proc/self/status")?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no peak memory")?;
        let peak = 1024 * line.trim_end_matches("kB").trim().parse::<u64>()?;
        self.figures.push(Figure { name: name.into(), items, peak, ..figure });
        Ok(())
    }
}
