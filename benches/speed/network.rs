//! A host for all parties, with a virtual clock for each.
//!
//! A party's clock advances by the CPU time of its own work, and it cannot read a message before that has
//! arrived. Each pair of parties has a full-duplex link. Nothing sleeps. `LocalNetwork` cannot keep such clocks,
//! as it does not tell who is working or when a message is read.

use std::collections::BTreeMap;
use std::convert::Infallible;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use veilfit::{Event, Task};

pub const BITS_PER_SECOND: f64 = 100e6;
/// In seconds, one way.
pub const LATENCY: f64 = 0.02;

#[derive(Default)]
pub struct Traffic {
    pub bytes: u64,
    /// The longest chain of messages in which each was sent after the one before it arrived.
    pub flights: u64,
    /// The seconds that the links add to the work of all parties, less what the parties do side by side.
    pub delay: f64,
}

#[derive(Default)]
pub struct Network {
    servers: BTreeMap<String, Task<Infallible>>,
    stations: BTreeMap<String, Station>,
    traffic: Traffic,
}

/// One party, in the run that is going on.
#[derive(Default)]
struct Station {
    clock: f64,
    flights: u64,
    is_waiting: bool,
    inbox: Vec<Letter>,
    /// Until when its link to each peer is taken.
    sending: BTreeMap<String, f64>,
}

struct Letter {
    from: String,
    bytes: Vec<u8>,
    arrival: f64,
    flights: u64,
}

impl Station {
    /// When it can next act, if it can.
    fn ready(&self) -> Option<f64> {
        if self.is_waiting { Some(self.clock.max(self.inbox.first()?.arrival)) } else { Some(self.clock) }
    }
}

fn seconds_to_send(bytes: usize) -> f64 {
    8.0 * bytes as f64 / BITS_PER_SECOND
}

impl Network {
    /// Takes the place of any server of that name.
    pub fn add_server(&mut self, name: &str, task: Task<Infallible>) {
        self.servers.insert(name.into(), task);
        self.stations.insert(name.into(), Station::default());
    }

    /// The traffic since the last call.
    pub fn take_traffic(&mut self) -> Traffic {
        std::mem::take(&mut self.traffic)
    }

    /// Carries a message that belongs to no task, such as an upload.
    pub fn carry(&mut self, bytes: Vec<u8>) -> Vec<u8> {
        self.traffic.bytes += bytes.len() as u64;
        self.traffic.flights += 1;
        self.traffic.delay += seconds_to_send(bytes.len()) + LATENCY;
        bytes
    }

    pub fn run<T>(&mut self, name: &str, task: Task<T>) -> Result<T> {
        Ok(self.run_all(BTreeMap::from([(name, task)]))?.remove(0))
    }

    /// Drives the tasks to their ends and the servers until they rest, always the earliest party first.
    pub fn run_all<T>(&mut self, mut tasks: BTreeMap<&str, Task<T>>) -> Result<Vec<T>> {
        let (start, mut results) = (ThreadTime::now(), Vec::new());
        self.stations.extend(tasks.keys().map(|&name| (name.into(), Station::default())));
        self.stations.values_mut().for_each(|station| *station = Station::default());
        let (mut end, mut flights) = (0f64, 0);
        while let Some(name) = self.earliest(|name| tasks.contains_key(name) || self.servers.contains_key(name)) {
            let Self { servers, stations, traffic } = self;
            if let Some(server) = servers.get_mut(&name) {
                step(stations, traffic, &name, server)?;
            } else if let Some(result) = step(stations, traffic, &name, tasks.get_mut(&*name).context("no task")?)? {
                tasks.remove(&*name);
                results.push(result);
                end = end.max(stations[&name].clock);
            }
            flights = flights.max(stations[&name].flights);
        }
        ensure!(tasks.is_empty(), "every party waits for another");
        ensure!(self.stations.values().all(|station| station.inbox.is_empty()), "a message was never read");
        self.traffic.flights += flights;
        self.traffic.delay += end - start.elapsed().as_secs_f64();
        Ok(results)
    }

    fn earliest(&self, is_running: impl Fn(&str) -> bool) -> Option<String> {
        let ready = self.stations.iter().filter_map(|(name, station)| Some((station.ready()?, name)));
        ready.filter(|(_, name)| is_running(name)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name.clone())
    }
}

/// Takes a party to its next event. Gives the task's result if that is its end.
fn step<T>(
    stations: &mut BTreeMap<String, Station>,
    traffic: &mut Traffic,
    name: &str,
    task: &mut Task<T>,
) -> Result<Option<T>> {
    let (station, start) = (stations.get_mut(name).context("no such party")?, ThreadTime::now());
    if std::mem::take(&mut station.is_waiting) {
        let letter = station.inbox.remove(0);
        (station.clock, station.flights) = (station.clock.max(letter.arrival), station.flights.max(letter.flights));
        task.receive(&letter.from, &letter.bytes)?;
    }
    let event = task.next_event();
    station.clock += start.elapsed().as_secs_f64();
    match event {
        Event::Done(result) => return Ok(Some(result)),
        Event::Failed(error) | Event::Fault(error) => return Err(error).context(format!("at {name}")),
        Event::Progress { .. } | Event::Job { .. } => (),
        Event::Waiting => station.is_waiting = true,
        Event::Send { peer, bytes } => {
            traffic.bytes += bytes.len() as u64;
            let sent = station.sending.entry(peer.clone()).or_default();
            *sent = sent.max(station.clock) + seconds_to_send(bytes.len());
            let letter = Letter { from: name.into(), bytes, arrival: *sent + LATENCY, flights: station.flights + 1 };
            let inbox = &mut stations.get_mut(&peer).context("no such peer")?.inbox;
            inbox.insert(inbox.partition_point(|earlier| earlier.arrival <= letter.arrival), letter);
        }
    }
    Ok(None)
}
