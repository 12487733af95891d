//! The cryptography of one link: a Noise KK handshake, then records cut into sealed frames.
//!
//! A record's plaintext is its type, its length and its bytes. It starts a new packet and fills
//! frames of Noise's largest size, 16 to a packet. Only its last frame is shorter, so frames need
//! no lengths.

use snow::{HandshakeState, TransportState};

use super::suite::{self, TAG_BYTES};
use super::wire::{HEADER_BYTES, LinkId, MAX_PACKET_BYTES, MAX_RECORD_BYTES, Packet, Record};
use super::{Identity, PublicIdentity};
use crate::base::codec::{decode, encode};
use crate::base::{Error, Result, Rng, error};

const FRAME_BYTES: usize = 65_535;
const FRAME_PLAIN_BYTES: usize = FRAME_BYTES - TAG_BYTES;
const FRAMES_PER_PACKET: usize = (MAX_PACKET_BYTES - HEADER_BYTES) / FRAME_BYTES;
/// A record's type and length.
const PREFIX_BYTES: usize = 9;
/// An ephemeral key and the tag of an empty payload.
const HANDSHAKE_BYTES: usize = 32 + TAG_BYTES;

/// Two servers, as one of them sees the pair.
pub(super) struct Pair {
    pub me: String,
    pub peer: String,
    pub identity: Identity,
    pub peer_identity: PublicIdentity,
    /// The hash of the key id and all servers.
    pub charter: blake3::Hash,
    /// What an error calls the things that the charter covers.
    pub terms: &'static str,
}

impl Pair {
    /// Starts a link: the handshake, and the `Hello` to send.
    pub fn initiate(&self) -> Result<(Handshake, Vec<u8>)> {
        let id = Rng::new()?.u64().max(1);
        let mut hello = self.packet(Packet::Hello, id, HANDSHAKE_BYTES);
        let noise = self.noise(id, true).and_then(|mut noise| {
            noise.write_message(&[], &mut hello[HEADER_BYTES..])?;
            Ok(Box::new(noise))
        });
        Ok((Handshake { id, noise: noise.map_err(internal)? }, hello))
    }

    /// Answers a genuine `Hello`: the channel, and the `Welcome` to send.
    pub fn respond(&self, id: LinkId, hello: &[u8]) -> Option<(Channel, Vec<u8>)> {
        let mut noise = self.noise(id, false).ok()?;
        noise.read_message(hello, &mut []).ok()?;
        let mut welcome = self.packet(Packet::Welcome, id, HANDSHAKE_BYTES);
        noise.write_message(&[], &mut welcome[HEADER_BYTES..]).ok()?;
        Some((Channel::new(id, noise)?, welcome))
    }

    /// The prologue ties the keys to the charter, to which server opens, and to the link id.
    fn noise(&self, id: LinkId, opening: bool) -> std::result::Result<HandshakeState, snow::Error> {
        let (initiator, responder) = if opening { (&self.me, &self.peer) } else { (&self.peer, &self.me) };
        let prologue = encode(|w| {
            _ = w.text("veilfit 1 link").raw(self.charter.as_bytes()).text(initiator).text(responder).u64(id)
        });
        let builder = suite::builder()?
            .prologue(&prologue)?
            .local_private_key(self.identity.exchange_key())?
            .remote_public_key(self.peer_identity.exchange_key())?;
        if opening { builder.build_initiator() } else { builder.build_responder() }
    }

    pub fn packet(&self, packet: Packet, id: LinkId, len: usize) -> Vec<u8> {
        packet.blank(id, &self.me, &self.peer, len)
    }
}

fn internal(cause: snow::Error) -> Error {
    match cause {
        snow::Error::Rng => error!(Random, "the system's random generator failed"),
        _ => error!(Internal, "the Noise layer failed: {cause}"),
    }
}

/// A handshake that waits for its `Welcome`.
pub(super) struct Handshake {
    pub id: LinkId,
    noise: Box<HandshakeState>,
}

impl Handshake {
    /// The channel, if `welcome` is genuine.
    pub fn finish(self, welcome: &[u8]) -> Option<Channel> {
        // Unboxed first, so that the final chaining key is never on the heap.
        let mut noise = *self.noise;
        noise.read_message(welcome, &mut []).ok()?;
        Channel::new(self.id, noise)
    }
}

/// The keys and counters of both directions.
pub(super) struct Channel {
    pub id: LinkId,
    noise: Box<TransportState>,
    partial: Option<Partial>,
}

/// A record whose first `filled` bytes have arrived.
struct Partial {
    record: Record,
    bytes: Vec<u8>,
    filled: usize,
}

/// What a packet turns out to hold.
pub(super) enum Opened {
    Whole(Record, Vec<u8>),
    Part,
}

impl Channel {
    fn new(id: LinkId, noise: HandshakeState) -> Option<Self> {
        Some(Self { id, noise: Box::new(noise.into_transport_mode().ok()?), partial: None })
    }

    /// The packets that carry one record.
    pub fn seal(&mut self, pair: &Pair, record: Record, bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
        let (code, len) = (record as u8, bytes.len());
        #[cfg(fuzzing)]
        let super::Unsealed { code, len, bytes } = super::fuzzing::tampered(code, len, bytes);
        let (head, tail) = bytes.split_at(bytes.len().min(FRAME_PLAIN_BYTES - PREFIX_BYTES));
        let first = encode(|w| _ = w.u8(code).size(len).raw(head));
        let frames: Vec<&[u8]> = std::iter::once(&first[..]).chain(tail.chunks(FRAME_PLAIN_BYTES)).collect();
        let seal_packet = |frames: &[&[u8]]| {
            let len = frames.iter().map(|frame| frame.len() + TAG_BYTES).sum();
            let mut packet = pair.packet(Packet::Data, self.id, len);
            for (frame, sealed) in frames.iter().zip(packet[HEADER_BYTES..].chunks_mut(FRAME_BYTES)) {
                self.noise.write_message(frame, sealed).map_err(internal)?;
            }
            Ok(packet)
        };
        frames.chunks(FRAMES_PER_PACKET).map(seal_packet).collect()
    }

    /// Opens a packet's body, if it is the very next that the peer sealed. After `None` the channel is spent.
    pub fn open(&mut self, body: &[u8]) -> Option<Opened> {
        let mut frames = body.chunks(FRAME_BYTES);
        let mut partial = match self.partial.take() {
            Some(partial) => partial,
            None => self.open_first(frames.next()?)?,
        };
        for frame in frames {
            partial.filled += self.noise.read_message(frame, &mut partial.bytes[partial.filled..]).ok()?;
        }
        if partial.filled == partial.bytes.len() {
            return Some(Opened::Whole(partial.record, partial.bytes));
        }
        self.partial = Some(partial);
        Some(Opened::Part)
    }

    fn open_first(&mut self, frame: &[u8]) -> Option<Partial> {
        let mut plain = vec![0; frame.len().checked_sub(TAG_BYTES)?];
        self.noise.read_message(frame, &mut plain).ok()?;
        let (code, len, head) = decode(&plain, |r| Ok((r.u8()?, r.size(MAX_RECORD_BYTES)?, r.rest()))).ok()?;
        let mut bytes = vec![0; len];
        bytes.get_mut(..head.len())?.copy_from_slice(head);
        Some(Partial { record: Record::from_code(code)?, bytes, filled: head.len() })
    }
}
