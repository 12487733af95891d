//! The links to one other server, as a job sees them. `incoming` has what a packet does to them.
//!
//! A *job* is a task, or the part of one between two calls of `accept`. Within a job a peer means
//! one link: once that is lost, every operation fails, even if the peer has since opened another.

mod incoming;
mod link;

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};

use self::link::Link;
use super::Role;
use super::channel::{Channel, Pair};
use super::wire::{LinkId, Record, write_error};
use crate::base::{Error, Result, error};

/// The place for the link in one direction. Only two leads use both.
#[derive(Default)]
struct Slot {
    link: Option<Link>,
    failure: Option<Failure>,
    /// The link that each type of state was last taken from.
    lent: HashMap<TypeId, LinkId>,
}

struct Failure {
    error: Error,
    /// A protocol has been given the error.
    seen: bool,
    /// The peer said that it holds no such link.
    reset: bool,
}

impl Slot {
    fn id(&self) -> Option<LinkId> {
        self.link.as_ref().map(Link::id)
    }

    /// Discards the link. A job sees its first failure only.
    fn fail(&mut self, error: Error) -> &mut Failure {
        self.link = None;
        self.failure.get_or_insert(Failure { error, seen: false, reset: false })
    }

    /// The link, if the job may use it.
    fn current(&mut self) -> Option<&mut Link> {
        let link = self.link.as_mut().filter(|_| self.failure.is_none())?;
        link.used = true;
        Some(link)
    }
}

/// Indices into [`Peer::slots`]: the link that we open, and the one that the peer opens.
const OURS: usize = 0;
const THEIRS: usize = 1;

pub(super) struct Peer {
    pair: Pair,
    /// Whether the roles allow each direction.
    allowed: [bool; 2],
    slots: [Slot; 2],
    /// Handshakes that we answered. Any may be a replay until a frame on it authenticates.
    candidates: VecDeque<Channel>,
    /// The job began with a message that this peer sent on its link.
    serving: bool,
    /// The job's last act here was to send, and the message still waits for the handshake.
    owed: bool,
    pub gone: bool,
    /// Packets for the host to carry.
    pub outbox: VecDeque<Vec<u8>>,
}

impl Peer {
    pub fn new(pair: Pair, our_role: Role, their_role: Role) -> Self {
        Self {
            pair,
            allowed: [our_role.may_open(their_role), their_role.may_open(our_role)],
            slots: Default::default(),
            candidates: VecDeque::new(),
            serving: false,
            owed: false,
            gone: false,
            outbox: VecDeque::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.pair.peer
    }

    /// The direction that the job uses.
    fn side(&self) -> usize {
        if self.allowed[OURS] && !self.serving { OURS } else { THEIRS }
    }

    /// That direction, unless the job cannot talk to this peer.
    fn usable_side(&mut self) -> Result<usize> {
        let side = self.side();
        if let Some(failure) = &mut self.slots[side].failure {
            failure.seen = true;
            return Err(failure.error.clone());
        }
        match (self.allowed[side], self.gone) {
            (false, _) => Err(self.refused()),
            (true, true) => Err(self.departed()),
            (true, false) => Ok(side),
        }
    }

    pub fn send(&mut self, record: Record, bytes: Vec<u8>) -> Result<()> {
        self.owed = false;
        let side = self.usable_side()?;
        if side == OURS && self.slots[OURS].link.is_none() {
            let (handshake, hello) = self.pair.initiate()?;
            self.slots[OURS].link = Some(Link::opening(handshake));
            self.outbox.push_back(hello);
        }
        let Some(link) = self.slots[side].current() else { return Err(self.unlinked()) };
        let packets = link.send(&self.pair, record, bytes);
        self.owed = link.is_opening() && packets.is_ok();
        self.outbox.extend(packets.inspect_err(|error| self.slots[side].fail(error.clone()).seen = true)?);
        Ok(())
    }

    /// When the next unread message arrived, if there is one.
    pub fn next_arrival(&mut self) -> Result<Option<u64>> {
        self.owed = false;
        let side = self.usable_side()?;
        match self.slots[side].current() {
            Some(link) => Ok(link.next_arrival()),
            None if side == THEIRS => Ok(None),
            None => Err(self.unlinked()),
        }
    }

    pub fn take_message(&mut self) -> Option<Vec<u8>> {
        self.slots[self.side()].current()?.take_message()
    }

    /// When the next unread message on the peer's own link arrived.
    pub fn next_request(&self) -> Option<u64> {
        self.slots[THEIRS].link.as_ref()?.next_arrival()
    }

    /// Starts a job with that message.
    pub fn take_request(&mut self) -> Option<Vec<u8>> {
        self.serving = true;
        self.take_message()
    }

    /// Answers the next message on the peer's own link, apart from the job and whatever that does with this peer.
    pub fn answer_request(&mut self, answer: impl FnOnce(&str, &[u8]) -> Result<Vec<u8>>) -> Result<()> {
        let Some(link) = &mut self.slots[THEIRS].link else { return Ok(()) };
        let Some(request) = link.take_message() else { return Ok(()) };
        let packets =
            answer(&self.pair.peer, &request).and_then(|answer| link.send(&self.pair, Record::Message, answer));
        let packets = packets.inspect_err(|error| self.break_link(THEIRS, error.clone()).seen = true)?;
        self.outbox.extend(packets);
        Ok(())
    }

    /// A failure that no protocol has seen yet.
    pub fn take_failure(&mut self) -> Option<Error> {
        let failure = self.slots.iter_mut().flat_map(|slot| &mut slot.failure).find(|failure| !failure.seen)?;
        failure.seen = true;
        Some(failure.error.clone())
    }

    /// Whether the job may end without stranding a message behind a handshake.
    pub fn settled(&mut self) -> Result<bool> {
        if self.owed {
            self.usable_side()?;
        }
        Ok(!self.owed)
    }

    pub fn take_state(&mut self, kind: TypeId) -> Option<Box<dyn Any + Send>> {
        let slot = &mut self.slots[self.side()];
        slot.lent.remove(&kind);
        let link = slot.current()?;
        let (id, state) = (link.id(), link.state.remove(&kind)?);
        slot.lent.insert(kind, id);
        Some(state)
    }

    pub fn put_state(&mut self, kind: TypeId, state: Box<dyn Any + Send>) {
        let slot = &mut self.slots[self.side()];
        let origin = slot.lent.remove(&kind);
        if let Some(link) = slot.current().filter(|link| origin.is_none_or(|id| id == link.id())) {
            link.state.insert(kind, state);
        }
    }

    /// Ends the job's link with `error`, unless it is already lost.
    pub fn abort(&mut self, error: &Error) {
        let side = self.side();
        if self.slots[side].current().is_some() {
            self.owed = false;
            self.break_link(side, error.clone()).seen = true;
        }
    }

    /// Gives `error` to whoever holds the other end of a handshake that we answered.
    pub fn abort_candidates(&mut self, error: &Error) {
        for mut channel in self.candidates.drain(..) {
            self.outbox.extend(channel.seal(&self.pair, Record::Abort, &write_error(error)).unwrap_or_default());
        }
    }

    pub fn abort_if_used(&mut self, error: &Error) {
        if self.slots[self.side()].link.as_ref().is_some_and(|link| link.used) {
            self.abort(error);
        }
    }

    /// Discards a link, and tells the peer why if there are keys to do it with.
    fn break_link(&mut self, side: usize, error: Error) -> &mut Failure {
        self.send_abort(side, &error);
        self.slots[side].fail(error)
    }

    fn send_abort(&mut self, side: usize, error: &Error) {
        if let Some(link) = &mut self.slots[side].link {
            self.outbox.extend(link.send(&self.pair, Record::Abort, write_error(error)).unwrap_or_default());
        }
    }

    /// Discards every link and handshake, without a word to the peer.
    fn fail_all(&mut self, error: &Error) {
        self.candidates.clear();
        self.slots.iter_mut().filter(|slot| slot.link.is_some()).for_each(|slot| _ = slot.fail(error.clone()));
    }

    pub fn mark_gone(&mut self) {
        self.gone = true;
        self.outbox.clear();
        self.fail_all(&self.departed());
    }

    pub fn forget_gone(&mut self) {
        if std::mem::take(&mut self.gone) {
            self.slots[OURS].failure.take_if(|failure| failure.seen);
        }
    }

    /// Lets the job open a new link if the peer reset its last.
    pub fn forget_reset(&mut self) -> bool {
        self.slots[OURS].failure.take_if(|failure| failure.reset).is_some()
    }

    /// The job is complete: the links it used are fit for the next.
    pub fn end_job(&mut self) {
        (self.serving, self.owed) = (false, false);
        for slot in &mut self.slots {
            slot.failure.take_if(|failure| failure.seen);
            slot.link.iter_mut().for_each(|link| link.used = false);
        }
    }

    /// The task is over. A link goes with it if a job was still using it, or if packets were never sent.
    pub fn end_task(&mut self) {
        for slot in &mut self.slots {
            let link = slot.link.take().filter(|link| !link.used && self.outbox.is_empty());
            *slot = Slot { link, ..Slot::default() };
        }
        self.outbox.clear();
        (self.serving, self.owed, self.gone) = (false, false, false);
    }

    fn refused(&self) -> Error {
        let Pair { me, peer, .. } = &self.pair;
        error!(Refused, "the roles on the roster do not allow this link between {me} and {peer}").by(peer)
    }

    fn departed(&self) -> Error {
        error!(PeerGone, "{} is gone", self.name()).by(self.name())
    }

    fn unlinked(&self) -> Error {
        error!(Link, "no link with {} is open", self.name()).by(self.name())
    }
}
