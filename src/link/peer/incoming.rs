//! What each packet does to the links with its sender.
//!
//! Anyone on the network can end a link, with a plain `Reset` or with noise. Only a frame that
//! authenticates can start one or put a message on it. So a side that is told of a link's end still
//! seals an `Abort`: a peer that can read it never said so, and would otherwise go on waiting.

use super::link::Link;
use super::{OURS, Peer, THEIRS};
use crate::base::{Error, error};
use crate::link::channel::{Opened, Pair};
use crate::link::wire::{ALL_LINKS, HEADER_BYTES, LinkId, Packet, Record, read_error, write_error};

/// How many answered handshakes are kept, so that a replay does not push out the genuine one.
const MAX_CANDIDATES: usize = 8;

impl Peer {
    /// Takes the `arrival`th packet from any peer. Returns a fault that ends no link of the job's.
    pub fn receive(&mut self, bytes: &[u8], arrival: u64) -> Option<Error> {
        match Packet::parse(bytes, &self.pair.peer, &self.pair.me) {
            Some((Packet::Hello, id, body)) => return self.on_hello(id, body),
            Some((Packet::Data, id, body)) => return self.on_data(id, body, arrival),
            Some((Packet::Welcome, id, body)) => self.on_welcome(id, body),
            Some((Packet::Reset, id, _)) => self.on_reset(id),
            Some((Packet::Reject, id, _)) => self.on_reject(id),
            None => self.on_damaged_header(bytes),
        }
        None
    }

    fn on_hello(&mut self, id: LinkId, hello: &[u8]) -> Option<Error> {
        if !self.allowed[THEIRS] {
            self.signal(Packet::Reject, id);
            return Some(self.refused());
        }
        if self.side_of(id).is_some() || self.candidates.iter().any(|candidate| candidate.id == id) {
            return None;
        }
        let Some((channel, welcome)) = self.pair.respond(id, hello) else {
            self.signal(Packet::Reject, id);
            return self.fail_unless_linked(mismatch(&self.pair));
        };
        self.candidates.truncate(MAX_CANDIDATES - 1);
        self.candidates.push_front(channel);
        self.outbox.push_back(welcome);
        None
    }

    fn on_welcome(&mut self, id: LinkId, welcome: &[u8]) {
        let Some(link) = self.slots[OURS].link.take_if(|link| link.id() == id) else { return };
        if !link.is_opening() {
            self.slots[OURS].link = Some(link);
            self.break_link(OURS, tampered(&self.pair));
        } else if let Some((link, packets)) = link.welcomed(&self.pair, welcome) {
            self.slots[OURS].link = Some(link);
            self.outbox.extend(packets);
            self.owed = false;
        } else {
            self.signal(Packet::Reject, id);
            self.slots[OURS].fail(mismatch(&self.pair));
        }
    }

    fn on_data(&mut self, id: LinkId, body: &[u8], arrival: u64) -> Option<Error> {
        if let Some(side) = self.side_of(id) {
            let opened = self.slots[side].link.as_mut()?.channel().and_then(|channel| channel.open(body));
            return self.deliver(side, opened, arrival);
        }
        let Some(place) = self.candidates.iter().position(|candidate| candidate.id == id) else {
            // Either the peer has discarded this link too and ignores the answer, or it needs to know.
            self.signal(Packet::Reset, id);
            return None;
        };
        let mut channel = self.candidates.remove(place)?;
        let Some(opened) = channel.open(body) else {
            let error = tampered(&self.pair);
            self.outbox.extend(channel.seal(&self.pair, Record::Abort, &write_error(&error)).unwrap_or_default());
            return self.fail_unless_linked(error);
        };
        self.switch_to(Link::open(channel));
        self.deliver(THEIRS, Some(opened), arrival)
    }

    /// The peer has proved that it holds `link`, so it has left whichever it held before.
    fn switch_to(&mut self, link: Link) {
        let (peer, slot) = (&self.pair.peer, &mut self.slots[THEIRS]);
        if slot.link.as_ref().is_some_and(|old| old.used) {
            slot.fail(error!(Link, "{peer} left the job and opened a new link").by(peer));
        }
        slot.link = Some(link);
        self.candidates.clear();
        self.gone = false;
    }

    fn deliver(&mut self, side: usize, opened: Option<Opened>, arrival: u64) -> Option<Error> {
        let outcome = match opened {
            None => Err(tampered(&self.pair)),
            Some(Opened::Part) => Ok(()),
            Some(Opened::Whole(Record::Message, message)) => {
                self.slots[side].link.as_mut()?.queue_message(&self.pair, arrival, message)
            }
            Some(Opened::Whole(record, bytes)) => match read_error(&bytes, &self.pair.peer, &self.pair.me) {
                Ok(error) if record == Record::Report => return Some(error),
                Ok(error) => {
                    self.slots[side].fail(error);
                    Ok(())
                }
                Err(_) => Err(tampered(&self.pair)),
            },
        };
        if let Err(error) = outcome {
            self.break_link(side, error);
        }
        None
    }

    fn on_reset(&mut self, id: LinkId) {
        if let Some(side) = self.side_of(id) {
            self.send_abort(side, &tampered(&self.pair));
            let peer = &self.pair.peer;
            let error = error!(Link, "{peer} no longer holds the link: it has restarted or cancelled its task");
            self.slots[side].fail(error.by(peer)).reset = true;
        }
    }

    fn on_reject(&mut self, id: LinkId) {
        if id == ALL_LINKS {
            let error = self.tampered_or_mismatch();
            [OURS, THEIRS].into_iter().for_each(|side| self.send_abort(side, &error));
            if !self.candidates.is_empty() {
                self.slots[THEIRS].fail(error.clone());
            }
            self.fail_all(&error);
        } else if self.slots[OURS].link.as_ref().is_some_and(|link| link.id() == id && link.is_opening()) {
            self.slots[OURS].fail(mismatch(&self.pair));
        } else if let Some(place) = self.candidates.iter().position(|candidate| candidate.id == id) {
            self.candidates.remove(place);
            self.fail_unless_linked(mismatch(&self.pair));
        }
    }

    /// Nothing says which link the packet was for, so all of them end, on both sides.
    fn on_damaged_header(&mut self, bytes: &[u8]) {
        let linked = self.slots.iter().any(|slot| slot.link.is_some()) || !self.candidates.is_empty();
        // What never had a body may be such an answer itself, and answers must not bounce for ever.
        let was_cut = [Packet::Hello, Packet::Data].iter().any(|&packet| bytes.starts_with(&[packet as u8]));
        if linked || was_cut || bytes.len() > HEADER_BYTES {
            self.signal(Packet::Reject, ALL_LINKS);
        }
        let error = self.tampered_or_mismatch();
        if self.allowed[THEIRS] && self.slots[OURS].link.is_none() {
            self.slots[THEIRS].fail(error.clone());
        }
        self.fail_all(&error);
    }

    /// A link that never came to be fails whoever waits for one. Beside a live link it is only a fault.
    fn fail_unless_linked(&mut self, error: Error) -> Option<Error> {
        if self.slots[THEIRS].link.is_some() {
            return Some(error);
        }
        self.slots[THEIRS].fail(error);
        None
    }

    fn side_of(&self, id: LinkId) -> Option<usize> {
        self.slots.iter().position(|slot| slot.id() == Some(id))
    }

    fn signal(&mut self, packet: Packet, id: LinkId) {
        self.outbox.push_back(self.pair.packet(packet, id, 0));
    }

    fn tampered_or_mismatch(&self) -> Error {
        let open = self.slots.iter().flat_map(|slot| &slot.link).any(|link| !link.is_opening());
        if open { tampered(&self.pair) } else { mismatch(&self.pair) }
    }
}

fn tampered(Pair { me, peer, .. }: &Pair) -> Error {
    error!(Link, "a message between {me} and {peer} was forged, altered, repeated, reordered or misrouted").by(peer)
}

fn mismatch(Pair { peer, terms, .. }: &Pair) -> Error {
    error!(Link, "the handshake with {peer} failed: the {terms} differ, or a message was altered").by(peer)
}
