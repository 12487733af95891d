//! Carries the messages of roles that all run in this process, and counts them.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use veilfit::{LocalNetwork, Observed, Task, Traffic};

use crate::io::{Access, Io, Output};
use crate::progress::Progress;

#[derive(Args)]
pub struct Running {
    /// The most threads to use; 0 means one per core
    #[arg(long, value_name = "T", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// Write the run's seconds, bytes and flights to this file, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
}

pub struct Network {
    pub servers: LocalNetwork,
    /// What passed between roles outside any task.
    carried: Traffic,
    faults: Vec<String>,
    started: Instant,
    stats: Option<Output>,
}

impl Running {
    /// Sets the threads and starts the clock.
    pub fn start(&self, io: &mut Io) -> Result<Network> {
        veilfit::set_threads(self.threads.into());
        Ok(Network {
            servers: LocalNetwork::new(),
            carried: Traffic::default(),
            faults: Vec::new(),
            started: Instant::now(),
            stats: self.stats.as_ref().map(|path| io.claim(path, Access::Public)).transpose()?,
        })
    }
}

impl Network {
    /// Drives the task of the party `name` to its end, under a progress bar.
    pub fn run<T>(&mut self, title: &str, name: &str, task: Task<T>) -> Result<T> {
        Ok(self.run_all(title, vec![(name, task)])?.remove(0))
    }

    /// As [`Self::run`], for several parties at once. If any fails, so does this, with the first one's error.
    pub fn run_all<T>(&mut self, title: &str, tasks: Vec<(&str, Task<T>)>) -> Result<Vec<T>> {
        let progress = Progress::new(title);
        let results = self.servers.run_all(tasks, |observed| match observed {
            Observed::Progress { step, done, total, .. } => progress.show(step, done, total),
            Observed::Fault { error, .. } => self.faults.push(format!("warning: {error}")),
            Observed::Job { .. } | Observed::Message { .. } => (),
        })?;
        Ok(results.into_iter().collect::<veilfit::Result<_>>()?)
    }

    /// Counts one flight of messages that need no link, such as uploads, by their lengths.
    pub fn carry(&mut self, lengths: &[usize]) {
        self.carried.bytes += lengths.iter().sum::<usize>() as u64;
        self.carried.messages += lengths.len() as u64;
        self.carried.flights += 1;
    }

    /// Reports the faults that the run survived, and its statistics.
    pub fn finish(self, io: &mut Io) {
        self.faults.into_iter().for_each(|fault| io.note(fault));
        let (linked, carried) = (self.servers.traffic(), self.carried);
        let stats = serde_json::json!({
            "seconds": self.started.elapsed().as_secs_f64(),
            "bytes": linked.bytes + carried.bytes,
            "messages": linked.messages + carried.messages,
            "flights": linked.flights + carried.flights,
            "threads": veilfit::threads(),
            "kernel": veilfit::kernel_name(),
        });
        if let Some(output) = self.stats {
            io.write(output, format!("{stats:#}\n").into_bytes());
        }
    }
}
