//! One link, from its handshake until it is discarded, with all that it holds.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};

use crate::base::{Result, error};
use crate::link::channel::{Channel, Handshake, Pair};
use crate::link::wire::{LinkId, Record};

/// The most that may wait on one link, unread or unsent.
const MAX_QUEUED_BYTES: usize = 160 << 20;
/// What a message counts for beyond its length, so that empty ones are bounded too.
const QUEUE_ENTRY_BYTES: usize = 64;

pub(super) struct Link {
    phase: Phase,
    /// Unread messages, each with its place in the order of arrival from all peers.
    inbox: VecDeque<(u64, Vec<u8>)>,
    queued_bytes: usize,
    pub state: HashMap<TypeId, Box<dyn Any + Send>>,
    /// The running job has touched this link.
    pub used: bool,
}

enum Phase {
    Opening { handshake: Handshake, unsent: Vec<(Record, Vec<u8>)> },
    Open(Channel),
}

impl Link {
    pub fn opening(handshake: Handshake) -> Self {
        Self::new(Phase::Opening { handshake, unsent: Vec::new() })
    }

    pub fn open(channel: Channel) -> Self {
        Self::new(Phase::Open(channel))
    }

    fn new(phase: Phase) -> Self {
        Self { phase, inbox: VecDeque::new(), queued_bytes: 0, state: HashMap::new(), used: false }
    }

    pub fn id(&self) -> LinkId {
        match &self.phase {
            Phase::Opening { handshake, .. } => handshake.id,
            Phase::Open(channel) => channel.id,
        }
    }

    pub fn is_opening(&self) -> bool {
        matches!(self.phase, Phase::Opening { .. })
    }

    pub fn channel(&mut self) -> Option<&mut Channel> {
        match &mut self.phase {
            Phase::Opening { .. } => None,
            Phase::Open(channel) => Some(channel),
        }
    }

    /// If `welcome` completes the handshake: the open link, and the packets that waited for it.
    pub fn welcomed(self, pair: &Pair, welcome: &[u8]) -> Option<(Self, Vec<Vec<u8>>)> {
        let Phase::Opening { handshake, unsent } = self.phase else { return None };
        let mut channel = handshake.finish(welcome)?;
        let mut packets = Vec::new();
        for (record, bytes) in unsent {
            packets.extend(channel.seal(pair, record, &bytes).ok()?);
        }
        Some((Self { phase: Phase::Open(channel), queued_bytes: 0, ..self }, packets))
    }

    /// The packets of a record. During the handshake there are none yet, and the record waits.
    pub fn send(&mut self, pair: &Pair, record: Record, bytes: Vec<u8>) -> Result<Vec<Vec<u8>>> {
        let len = bytes.len();
        match &mut self.phase {
            Phase::Open(channel) => return channel.seal(pair, record, &bytes),
            Phase::Opening { unsent, .. } => unsent.push((record, bytes)),
        }
        self.count_queued(pair, len).map(|()| Vec::new())
    }

    pub fn queue_message(&mut self, pair: &Pair, arrival: u64, message: Vec<u8>) -> Result<()> {
        self.count_queued(pair, message.len())?;
        self.inbox.push_back((arrival, message));
        Ok(())
    }

    fn count_queued(&mut self, Pair { me, peer, .. }: &Pair, len: usize) -> Result<()> {
        self.queued_bytes += len + QUEUE_ENTRY_BYTES;
        if self.queued_bytes > MAX_QUEUED_BYTES {
            let limit = MAX_QUEUED_BYTES >> 20;
            return Err(error!(Link, "more than {limit} MiB wait unread on the link between {me} and {peer}").by(peer));
        }
        Ok(())
    }

    pub fn next_arrival(&self) -> Option<u64> {
        self.inbox.front().map(|&(arrival, _)| arrival)
    }

    pub fn take_message(&mut self) -> Option<Vec<u8>> {
        let (_, message) = self.inbox.pop_front()?;
        self.queued_bytes -= message.len() + QUEUE_ENTRY_BYTES;
        Some(message)
    }
}
