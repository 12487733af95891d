//! A network inside one process. It uses only the public loop of [`Task`], as any host does.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::convert::Infallible;

use super::{Event, Task};
use crate::base::{Error, Result, ensure, error};

/// What has crossed a [`LocalNetwork`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// The length of all messages.
    pub bytes: u64,
    /// Their number.
    pub messages: u64,
    /// The longest chain of messages in which each was sent after the one before it arrived.
    pub flights: u64,
}

/// Something that happens on a [`LocalNetwork`].
#[derive(Debug)]
pub enum Observed<'a> {
    /// A task's [`Event::Progress`].
    Progress {
        /// The server that runs the task.
        at: &'a str,
        /// What it is doing.
        step: &'static str,
        /// How many of the step's units are complete.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// A task's [`Event::Fault`], or the error that ends a serving task.
    Fault {
        /// The server that runs the task.
        at: &'a str,
        /// What went wrong.
        error: &'a Error,
    },
    /// A serving task's [`Event::Job`].
    Job {
        /// The server that is asked for the job.
        at: &'a str,
        /// All that is public about it, as JSON.
        description: &'a str,
        /// The observer refuses the job by putting a reason here.
        refusal: &'a mut Option<String>,
    },
    /// A message on its way.
    Message {
        /// Its sender.
        from: &'a str,
        /// Its recipient.
        to: &'a str,
        /// Its bytes, which the observer may change.
        bytes: &'a mut Vec<u8>,
        /// What becomes of it, which the observer may change too.
        fate: &'a mut Fate,
    },
}

/// What a [`LocalNetwork`] does with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It arrives once.
    Deliver,
    /// It is lost.
    Drop,
    /// It arrives twice.
    Repeat,
    /// It arrives before its sender's last message to that recipient, if that one is still on its way.
    Overtake,
    /// It is lost, and its sender is removed.
    Crash,
}

/// Runs all servers of a deployment on one thread, in a repeatable order.
#[derive(Debug, Default)]
pub struct LocalNetwork {
    servers: BTreeMap<String, Task<Infallible>>,
    /// One for each server, and for each name that has driven a run.
    mailboxes: BTreeMap<String, Mailbox>,
    removed: BTreeSet<String>,
    traffic: Traffic,
}

#[derive(Debug, Default)]
struct Mailbox {
    letters: VecDeque<Letter>,
    /// The longest chain of messages that has reached this server.
    flights: u64,
}

impl Mailbox {
    fn swap_last_two(&mut self, sender: &str) {
        let mut theirs = self.letters.iter_mut().rev().filter(|letter| letter.from == sender);
        if let (Some(last), Some(before)) = (theirs.next(), theirs.next()) {
            std::mem::swap(last, before);
        }
    }
}

#[derive(Clone, Debug)]
struct Letter {
    from: String,
    bytes: Vec<u8>,
    flights: u64,
}

/// The tasks that a [`LocalNetwork`] drives to their ends together.
pub(crate) struct Run<T> {
    /// Each with its place in `results`, and its roster name.
    running: Vec<(usize, String, Task<T>)>,
    pub results: Vec<Result<T>>,
    ended: Vec<String>,
    /// The names that the tasks have been told are gone.
    told: BTreeSet<String>,
}

impl<T> Default for Run<T> {
    fn default() -> Self {
        Self { running: Vec::new(), results: Vec::new(), ended: Vec::new(), told: BTreeSet::new() }
    }
}

impl<T> Run<T> {
    pub fn has(&self, name: &str) -> bool {
        self.running.iter().any(|(_, running, _)| running == name)
    }
}

/// How a task's turn ends.
enum Turn<T> {
    Idle,
    Acted,
    Crashed,
    Over(Result<T>),
}

impl LocalNetwork {
    /// A network with no servers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts a serving task on the network under its roster name, in place of any that is there.
    pub fn add_server(&mut self, name: &str, task: Task<Infallible>) {
        self.servers.insert(name.to_owned(), task);
        self.mailboxes.insert(name.to_owned(), Mailbox::default());
        self.removed.remove(name);
    }

    /// Cancels a serving task. The others learn that it is gone when they send to it or wait for it.
    pub fn remove_server(&mut self, name: &str) {
        self.servers.remove(name);
        self.mailboxes.remove(name);
        self.removed.insert(name.to_owned());
    }

    /// The traffic of all runs so far.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Drives `task`, under its roster name, to its end, and the servers until they rest.
    ///
    /// If all wait for each other, as after a lost message, the task is cancelled with an error.
    pub fn run<T>(&mut self, name: &str, task: Task<T>, observer: impl FnMut(Observed)) -> Result<T> {
        self.run_all([(name, task)], observer)?.remove(0)
    }

    /// As [`run`](Self::run), for several tasks at once. It gives the result of each, in order.
    ///
    /// A task that has ended is gone for those that still wait for it.
    pub fn run_all<'n, T>(
        &mut self,
        tasks: impl IntoIterator<Item = (&'n str, Task<T>)>,
        mut observer: impl FnMut(Observed),
    ) -> Result<Vec<Result<T>>> {
        let mut run = Run::default();
        for (name, task) in tasks {
            self.enter(&mut run, name, || Ok(task))?;
        }
        while self.round(&mut run, &mut observer) {}
        Ok(run.results)
    }

    /// Adds a task to a run. It asks for the task only once it knows that the name is free.
    pub(crate) fn enter<T>(
        &mut self,
        run: &mut Run<T>,
        name: &str,
        task: impl FnOnce() -> Result<Task<T>>,
    ) -> Result<()> {
        let is_free = !self.servers.contains_key(name) && !run.has(name);
        ensure!(is_free, Busy, "{name} already has a task on this network");
        run.running.push((run.results.len(), name.to_owned(), task()?));
        run.results.push(Err(error!(Link, "every server is waiting for a message that will not come")));
        run.ended.retain(|ended| ended != name);
        run.told.remove(name);
        self.removed.remove(name);
        self.mailboxes.entry(name.to_owned()).or_default();
        self.mailboxes.values_mut().for_each(|mailbox| mailbox.flights = self.traffic.flights);
        Ok(())
    }

    /// Gives each task and each server a turn. Returns false once the run is over and the servers rest.
    pub(crate) fn round<T>(&mut self, run: &mut Run<T>, observer: &mut impl FnMut(Observed)) -> bool {
        let Run { running, results, ended, told } = run;
        let mut acted = false;
        running.retain_mut(|(place, name, task)| {
            let turn = self.turn(name, task, observer);
            acted |= !matches!(turn, Turn::Idle);
            results[*place] = match turn {
                Turn::Idle | Turn::Acted => return true,
                Turn::Crashed => Err(error!(PeerGone, "{name} has crashed").by(name)),
                Turn::Over(result) => result,
            };
            ended.push(name.clone());
            false
        });
        acted |= self.serve(observer);
        if acted || running.is_empty() {
            return acted;
        }
        match self.removed.iter().chain(&*ended).find(|&gone| told.insert(gone.clone())) {
            Some(gone) => {
                // A name that is not on a task's roster is no concern of that task.
                running.iter_mut().for_each(|(_, _, task)| _ = task.peer_gone(gone));
                self.servers.values_mut().for_each(|server| _ = server.peer_gone(gone));
            }
            None => running.clear(),
        }
        true
    }

    /// Refuses the job that the server `name` was asked for in the last round.
    pub(crate) fn refuse(&mut self, name: &str, reason: &str) -> Result<()> {
        let server = self.servers.get_mut(name);
        server.ok_or_else(|| error!(InvalidArgument, "{name} no longer serves on this network"))?.refuse(reason)
    }

    /// Gives each serving task a turn. Returns whether any did something.
    fn serve(&mut self, observer: &mut impl FnMut(Observed)) -> bool {
        let mut acted = false;
        for (name, mut task) in std::mem::take(&mut self.servers) {
            let turn = self.turn(&name, &mut task, observer);
            acted |= !matches!(turn, Turn::Idle);
            if let Turn::Over(Err(error)) = &turn {
                observer(Observed::Fault { at: &name, error });
            }
            match turn {
                Turn::Idle | Turn::Acted => _ = self.servers.insert(name, task),
                Turn::Crashed | Turn::Over(_) => self.remove_server(&name),
            }
        }
        acted
    }

    /// Runs a task until it waits with an empty mailbox. It gets a message only when it waits for one.
    /// A job's event ends the turn too, so that the job can still be refused between two rounds.
    fn turn<T>(&mut self, at: &str, task: &mut Task<T>, observer: &mut impl FnMut(Observed)) -> Turn<T> {
        let mut turn = Turn::Idle;
        loop {
            let outcome = match task.next_event() {
                Event::Done(value) => return Turn::Over(Ok(value)),
                Event::Failed(error) => return Turn::Over(Err(error)),
                Event::Progress { step, done, total } => {
                    observer(Observed::Progress { at, step, done, total });
                    Ok(())
                }
                Event::Fault(error) => {
                    observer(Observed::Fault { at, error: &error });
                    Ok(())
                }
                Event::Job { description } => {
                    let mut refusal = None;
                    observer(Observed::Job { at, description: &description, refusal: &mut refusal });
                    match refusal {
                        Some(reason) => task.refuse(&reason),
                        None => return Turn::Acted,
                    }
                }
                Event::Send { peer, .. } if !self.mailboxes.contains_key(&peer) => task.peer_gone(&peer),
                Event::Send { peer, mut bytes } => {
                    let mut fate = Fate::Deliver;
                    observer(Observed::Message { from: at, to: &peer, bytes: &mut bytes, fate: &mut fate });
                    match fate {
                        Fate::Deliver => self.post(at, &peer, bytes, 1),
                        Fate::Drop => self.post(at, &peer, bytes, 0),
                        Fate::Repeat => self.post(at, &peer, bytes, 2),
                        Fate::Overtake => {
                            self.post(at, &peer, bytes, 1);
                            self.mailboxes.entry(peer).and_modify(|mailbox| mailbox.swap_last_two(at));
                        }
                        Fate::Crash => return Turn::Crashed,
                    }
                    Ok(())
                }
                Event::Waiting => match self.collect(at) {
                    Some(letter) => task.receive(&letter.from, &letter.bytes),
                    None => return turn,
                },
            };
            if let Err(error) = outcome {
                return Turn::Over(Err(error));
            }
            turn = Turn::Acted;
        }
    }

    fn post(&mut self, from: &str, to: &str, bytes: Vec<u8>, copies: usize) {
        let flights = self.mailboxes.get(from).map_or(0, |mailbox| mailbox.flights) + 1;
        self.traffic.bytes += bytes.len() as u64;
        self.traffic.messages += 1;
        self.traffic.flights = self.traffic.flights.max(flights);
        if let Some(mailbox) = self.mailboxes.get_mut(to) {
            mailbox.letters.extend(std::iter::repeat_n(Letter { from: from.to_owned(), bytes, flights }, copies));
        }
    }

    fn collect(&mut self, name: &str) -> Option<Letter> {
        let mailbox = self.mailboxes.get_mut(name)?;
        let letter = mailbox.letters.pop_front()?;
        mailbox.flights = mailbox.flights.max(letter.flights);
        Some(letter)
    }
}
