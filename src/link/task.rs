//! The one loop through which a host drives every protocol.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::Net;
use super::endpoint::Lease;
use super::wire::MAX_PACKET_BYTES;
use crate::base::{Error, Result, ensure, error, names};

const MAX_REASON_BYTES: usize = 1024;

/// What a task asks of its host, or tells it.
#[derive(Debug, PartialEq, Eq)]
pub enum Event<T> {
    /// Carry a message to a peer, after all earlier ones to that peer.
    Send {
        /// The recipient's name on the roster.
        peer: String,
        /// The message, at most 1 MiB.
        bytes: Vec<u8>,
    },
    /// The task has come this far.
    Progress {
        /// What it is doing.
        step: &'static str,
        /// How many of the step's units are complete.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// A party misbehaved or is gone, but the task goes on. [`Error::party`] names it.
    Fault(Error),
    /// A serving task has been asked for a job, and has done no work on it. The host may log it, save the
    /// [`Journal`](crate::Journal), or call [`Task::refuse`] before it asks for the next event.
    Job {
        /// All that is public about the job, as JSON. If the rules forbid it, the field `refused` says why.
        description: String,
    },
    /// Nothing happens until [`Task::receive`] or [`Task::peer_gone`] is called.
    Waiting,
    /// The task is over, and this is its result.
    Done(T),
    /// The task is over, and this is why.
    Failed(Error),
}

/// One server's part in a protocol.
///
/// The host acts on each [`next_event`](Self::next_event), and passes what peers send to
/// [`receive`](Self::receive), in order. Messages that come between two tasks go to the later one.
/// Dropping a task cancels it and discards the links that it was using.
pub struct Task<T>(Option<Running<T>>);

struct Running<T> {
    // Declared first, so that the protocol is dropped before its links go back.
    protocol: Pin<Box<dyn Future<Output = Result<T>> + Send>>,
    lease: Lease,
}

impl<T> Task<T> {
    pub(super) fn new(lease: Lease, protocol: impl Future<Output = Result<T>> + Send + 'static) -> Self {
        Self(Some(Running { protocol: Box::pin(protocol), lease }))
    }

    /// Takes a message from `peer`.
    ///
    /// It fails only for an unknown peer, a message over 1 MiB, or a task that is over. A message
    /// that is not genuine ends its link, which shows in a later event.
    pub fn receive(&mut self, peer: &str, bytes: &[u8]) -> Result<()> {
        let len = bytes.len();
        ensure!(len <= MAX_PACKET_BYTES, InvalidArgument, "a message of {len} bytes is over the limit of 1 MiB");
        self.net()?.links().receive(peer, bytes).ok_or_else(|| unknown(peer))
    }

    /// Says that `peer` cannot be reached. The task goes on without it if it can.
    pub fn peer_gone(&mut self, peer: &str) -> Result<()> {
        self.net()?.links().peer(peer).ok_or_else(|| unknown(peer))?.mark_gone();
        Ok(())
    }

    /// Refuses the job of the [`Event::Job`] that has just come. The party that asked for it is told the reason,
    /// which is 1 to 1024 bytes long.
    pub fn refuse(&mut self, reason: &str) -> Result<()> {
        names::expect("a reason", reason, MAX_REASON_BYTES)?;
        self.net()?.links().refuse(reason)
    }

    /// Does a bounded amount of work and says what comes next. Every `Send` comes before the end.
    pub fn next_event(&mut self) -> Event<T> {
        let Some(Running { protocol, lease }) = &mut self.0 else { return Event::Failed(over()) };
        let result = if lease.is_inherited() {
            Err(inherited())
        } else if let Some(event) = lease.net.links().next_event() {
            return event;
        } else if let Poll::Ready(result) = protocol.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            result
        } else {
            return lease.net.links().next_event().unwrap_or(Event::Waiting);
        };
        self.0 = None;
        result.map_or_else(Event::Failed, Event::Done)
    }

    /// The same task, with `convert` applied to its result.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> Task<U>
    where
        T: 'static,
    {
        self.try_map(|result| Ok(convert(result)))
    }

    /// As [`Self::map`], for a conversion that can fail. No peer is told of that failure.
    pub(crate) fn try_map<U>(self, convert: impl FnOnce(T) -> Result<U> + Send + 'static) -> Task<U>
    where
        T: 'static,
    {
        let Some(Running { protocol, lease }) = self.0 else { return Task(None) };
        Task::new(lease, async move { protocol.await.and_then(convert) })
    }

    fn net(&self) -> Result<&Net> {
        let lease = &self.0.as_ref().ok_or_else(over)?.lease;
        if lease.is_inherited() { Err(inherited()) } else { Ok(&lease.net) }
    }

    /// Makes the task look inherited from another process.
    #[cfg(test)]
    pub(super) fn pretend_forked(&mut self) {
        self.0.iter_mut().for_each(|running| running.lease.process ^= 1);
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Task(running)" } else { "Task(over)" })
    }
}

fn unknown(peer: &str) -> Error {
    error!(InvalidArgument, "{peer:?} is not a peer of this task")
}

fn over() -> Error {
    error!(InvalidArgument, "the task is over")
}

fn inherited() -> Error {
    error!(InvalidArgument, "a task cannot go on in a forked process")
}
