//! What a protocol sees of the network.
//!
//! Nothing here is ever woken: the driver polls the protocol whenever the host asks for an event
//! and none is queued. An operation that is pending is simply tried again.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Poll;

use super::peer::Peer;
use super::wire::{MAX_RECORD_BYTES, Record, write_error};
use super::{Endpoint, Event, Identity, Role, Roster, lock};
use crate::base::{Error, Result, ensure, error};

/// All links of one endpoint, and the events that wait for the host.
#[derive(Default)]
pub(super) struct Links {
    peers: Vec<Peer>,
    places: HashMap<String, usize>,
    notices: VecDeque<Notice>,
    arrivals: u64,
    verdict: Verdict,
}

/// What the host says of a job.
#[derive(Default)]
enum Verdict {
    #[default]
    NotAsked,
    Asked,
    Refused(String),
}

enum Notice {
    Progress { step: &'static str, done: u64, total: u64 },
    Fault(Error),
    Job(String),
}

impl Links {
    pub fn new(peers: Vec<Peer>) -> Self {
        let places = peers.iter().map(|peer| peer.name().to_owned()).zip(0..).collect();
        Self { peers, places, ..Self::default() }
    }

    pub fn peer(&mut self, name: &str) -> Option<&mut Peer> {
        self.peers.get_mut(*self.places.get(name)?)
    }

    fn server(&mut self, name: &str) -> Result<&mut Peer> {
        self.peer(name).ok_or_else(|| error!(Refused, "{name} is not another server on the roster").by(name))
    }

    /// Takes a packet, if `name` is a peer.
    pub fn receive(&mut self, name: &str, packet: &[u8]) -> Option<()> {
        self.arrivals += 1;
        let arrival = self.arrivals;
        let fault = self.peer(name)?.receive(packet, arrival);
        self.notices.extend(fault.map(Notice::Fault));
        Some(())
    }

    pub fn next_event<T>(&mut self) -> Option<Event<T>> {
        let send = |peer: &mut Peer| Some(Event::Send { bytes: peer.outbox.pop_front()?, peer: peer.name().into() });
        self.peers.iter_mut().find_map(send).or_else(|| match self.notices.pop_front()? {
            Notice::Progress { step, done, total } => Some(Event::Progress { step, done, total }),
            Notice::Fault(error) => Some(Event::Fault(error)),
            Notice::Job(description) => {
                self.verdict = Verdict::Asked;
                Some(Event::Job { description })
            }
        })
    }

    pub fn refuse(&mut self, reason: &str) -> Result<()> {
        let is_asked = !matches!(self.verdict, Verdict::NotAsked);
        ensure!(is_asked, InvalidArgument, "a job can be refused only after its event, and before the next");
        self.verdict = Verdict::Refused(reason.to_owned());
        Ok(())
    }

    fn is_flushed(&self) -> bool {
        self.notices.is_empty() && self.peers.iter().all(|peer| peer.outbox.is_empty())
    }

    /// Moves out what outlives the task. A `Net` that outlives it too is left with no peers.
    pub fn end_task(&mut self) -> Self {
        self.notices.clear();
        self.verdict = Verdict::NotAsked;
        self.peers.iter_mut().for_each(Peer::end_task);
        std::mem::take(self)
    }
}

/// A protocol's handle on its endpoint's links.
///
/// A *job* is a task, or in a serving task what happens between two calls of [`accept`](Self::accept).
/// Once a job has lost its link with a peer, all its operations on that peer fail with the same error.
#[derive(Clone)]
pub(crate) struct Net {
    endpoint: Endpoint,
    links: Arc<Mutex<Links>>,
}

impl Net {
    pub(super) fn new(endpoint: Endpoint, links: Links) -> Self {
        Self { endpoint, links: Arc::new(Mutex::new(links)) }
    }

    pub(super) fn links(&self) -> MutexGuard<'_, Links> {
        lock(&self.links)
    }

    pub fn name(&self) -> &str {
        self.endpoint.name()
    }

    pub fn role(&self) -> Role {
        self.endpoint.role()
    }

    pub fn identity(&self) -> &Identity {
        self.endpoint.identity()
    }

    /// The roster as it is now.
    pub fn roster(&self) -> Roster {
        self.endpoint.roster()
    }

    /// Sends up to 64 MiB, opening the link if that is this side's part. It never waits for the peer.
    pub async fn send(&self, peer: &str, message: Vec<u8>) -> Result<()> {
        let len = message.len();
        ensure!(len <= MAX_RECORD_BYTES, InvalidArgument, "a message of {len} bytes is over the limit of 64 MiB");
        self.links().server(peer)?.send(Record::Message, message)?;
        self.flush().await;
        Ok(())
    }

    /// The next message from `peer`.
    pub async fn receive(&self, peer: &str) -> Result<Vec<u8>> {
        self.receive_any(&[peer.to_owned()]).await.1
    }

    /// The first of `peers` to fail, or else the one whose unread message is the oldest.
    pub async fn receive_any(&self, peers: &[String]) -> (String, Result<Vec<u8>>) {
        if peers.is_empty() {
            return (String::new(), Err(error!(Internal, "there is no peer to wait for")));
        }
        self.until(|links| {
            let mut ready = Vec::new();
            for name in peers {
                match links.server(name).and_then(Peer::next_arrival) {
                    Ok(arrival) => ready.extend(arrival.map(|arrival| (arrival, name))),
                    Err(error) => return Some((name.clone(), Err(error))),
                }
            }
            let (_, name) = ready.into_iter().min()?;
            Some((name.clone(), Ok(links.peer(name)?.take_message()?)))
        })
        .await
    }

    /// Ends the job, and starts the next with the oldest message on a link that a peer opened.
    ///
    /// It fails once for each lost link whose error no other operation has returned. Late answers
    /// on links that this side opened stay queued for [`receive`](Self::receive).
    pub async fn accept(&self) -> Result<(String, Vec<u8>)> {
        self.until(|links| {
            links.peers.iter_mut().for_each(Peer::end_job);
            if let Some(error) = links.peers.iter_mut().find_map(Peer::take_failure) {
                return Some(Err(error));
            }
            let waiting = links.peers.iter_mut().filter(|peer| peer.next_request().is_some());
            let peer = waiting.min_by_key(|peer| peer.next_request())?;
            Some(Ok((peer.name().to_owned(), peer.take_request()?)))
        })
        .await
    }

    /// Runs a job with `peer`. Whenever it waits, `answer` replies to what others send on links that they opened.
    ///
    /// Those others may be the very ones that the job waits for, and a job whose peer has left waits for long.
    pub async fn answering_others<T>(
        &self,
        peer: &str,
        answer: impl Fn(&str, &[u8]) -> Result<Vec<u8>>,
        job: impl Future<Output = T>,
    ) -> T {
        let mut job = pin!(job);
        poll_fn(|context| {
            let state = job.as_mut().poll(context);
            if state.is_pending() {
                let links = &mut *self.links();
                let asking =
                    links.peers.iter_mut().filter(|other| other.name() != peer && other.next_request().is_some());
                let outcome =
                    asking.min_by_key(|other| other.next_request()).map(|other| other.answer_request(&answer));
                links.notices.extend(outcome.and_then(Result::err).map(Notice::Fault));
            }
            state
        })
        .await
    }

    /// Waits for `step`, but fails as soon as the job has lost its link with `peer`.
    pub async fn while_linked<T>(&self, peer: &str, step: impl Future<Output = T>) -> Result<T> {
        let mut step = pin!(step);
        poll_fn(|context| {
            self.links().server(peer).and_then(Peer::next_arrival)?;
            step.as_mut().poll(context).map(Ok)
        })
        .await
    }

    /// Tells the host how far a step is, and hands control back to it.
    pub async fn progress(&self, step: &'static str, done: usize, total: usize) {
        self.links().notices.push_back(Notice::Progress { step, done: done as u64, total: total as u64 });
        self.flush().await;
    }

    /// Shows the host a job's description, and fails if it refuses the job.
    pub async fn ask_host(&self, description: &serde_json::Value) -> Result<()> {
        self.links().notices.push_back(Notice::Job(description.to_string()));
        self.flush().await;
        let verdict = std::mem::take(&mut self.links().verdict);
        match verdict {
            Verdict::Refused(reason) => Err(error!(Refused, "the host of {} refuses the job: {reason}", self.name())),
            _ => Ok(()),
        }
    }

    /// Tells the host of a failure that the task survives.
    pub fn fault(&self, error: Error) {
        self.links().notices.push_back(Notice::Fault(error));
    }

    /// Tells `peer`'s host of such a failure, if the link allows.
    pub fn report(&self, peer: &str, error: &Error) {
        _ = self.links().server(peer).and_then(|peer| peer.send(Record::Report, write_error(error)));
    }

    /// Fails `peer`'s side of the job with `error` and discards the link. A newer link is left alone.
    pub fn abort(&self, peer: &str, error: &Error) {
        if let Some(peer) = self.links().peer(peer) {
            peer.abort(error);
        }
    }

    /// Fails every peer's side of the job with `error`, even where a handshake is only half done.
    pub fn abort_all(&self, error: &Error) {
        for peer in &mut self.links().peers {
            peer.abort(error);
            peer.abort_candidates(error);
        }
    }

    /// Whether the job lost the link it had opened because `peer` no longer holds it, as after a
    /// restart. If so the failure is forgotten, and the next `send` opens a new link with no state.
    pub fn retry_after_reset(&self, peer: &str) -> bool {
        self.links().peer(peer).is_some_and(Peer::forget_reset)
    }

    /// Whether the host has said that `peer` is gone.
    pub fn is_gone(&self, peer: &str) -> bool {
        self.links().peer(peer).is_some_and(|peer| peer.gone)
    }

    /// Gives the peers that were gone another chance.
    pub fn forget_gone(&self) {
        self.links().peers.iter_mut().for_each(Peer::forget_gone);
    }

    /// Takes the `S` that an earlier job left on the link with `peer`.
    pub fn take_state<S: Any + Send>(&self, peer: &str) -> Option<Box<S>> {
        self.links().peer(peer)?.take_state(TypeId::of::<S>())?.downcast().ok()
    }

    /// Leaves `state` on the link with `peer`.
    ///
    /// It is dropped instead if that link is lost, or if the last `take_state` of an `S` got one from
    /// another link. So a job calls `take_state` first even when it means to replace the state.
    pub fn put_state<S: Any + Send>(&self, peer: &str, state: Box<S>) {
        if let Some(peer) = self.links().peer(peer) {
            peer.put_state(TypeId::of::<S>(), state);
        }
    }

    /// Holds a task's result back until the peers have been sent their last messages, or the error.
    pub(super) async fn conclude<T>(&self, result: Result<T>) -> Result<T> {
        let result = match result {
            Ok(value) => self.settle().await.map(|()| value),
            failed => failed,
        };
        if let Err(error) = &result {
            self.links().peers.iter_mut().for_each(|peer| peer.abort_if_used(error));
        }
        self.flush().await;
        self.links().peers.iter_mut().for_each(Peer::end_job);
        result
    }

    async fn settle(&self) -> Result<()> {
        self.until(|links| {
            let settled = links.peers.iter_mut().try_fold(true, |all, peer| Ok(peer.settled()? && all));
            settled.map(|all| all.then_some(())).transpose()
        })
        .await
    }

    /// Waits until the host has taken every queued event.
    async fn flush(&self) {
        self.until(|links| links.is_flushed().then_some(())).await;
    }

    async fn until<T>(&self, mut attempt: impl FnMut(&mut Links) -> Option<T>) -> T {
        poll_fn(|_| attempt(&mut self.links()).map_or(Poll::Pending, Poll::Ready)).await
    }
}
