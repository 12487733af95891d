//! What travels between two servers.
//!
//! A *packet* is what the host carries: its type (1 byte), a link id (8), a check (7) and a body.
//! The check is an unkeyed hash of the type, the id, the body's length and both parties' names.
//! It authenticates nothing. It tells a damaged or misrouted packet, which is an error, from a
//! late one for a link that no longer exists, which is not.
//!
//! A *record* is what a link seals: a protocol's message or an error.

use crate::base::codec::{decode, encode};
use crate::base::{Error, ErrorKind, Result};

pub(crate) const MAX_PACKET_BYTES: usize = 1 << 20;
pub(super) const MAX_RECORD_BYTES: usize = 64 << 20;
pub(super) const HEADER_BYTES: usize = 16;

/// Chosen at random by the side that opens a link.
pub(super) type LinkId = u64;

/// Stands for every link between two servers. No link has this id.
pub(super) const ALL_LINKS: LinkId = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packet {
    /// The first handshake message.
    Hello = 1,
    /// The second.
    Welcome = 2,
    /// Sealed frames of one record.
    Data = 3,
    /// "I hold no such link." It has no body.
    Reset = 4,
    /// "Your handshake message failed", or with [`ALL_LINKS`], "your header was damaged". It has no body.
    Reject = 5,
}

impl Packet {
    const ALL: [Self; 5] = [Self::Hello, Self::Welcome, Self::Data, Self::Reset, Self::Reject];

    /// A packet with a body of `len` zeros for the caller to fill.
    pub fn blank(self, id: LinkId, from: &str, to: &str, len: usize) -> Vec<u8> {
        let mut packet = vec![0; HEADER_BYTES + len];
        packet[..HEADER_BYTES].copy_from_slice(&self.header(id, from, to, len));
        packet
    }

    /// The type, link id and body of a packet whose header is intact.
    pub fn parse<'a>(bytes: &'a [u8], from: &str, to: &str) -> Option<(Self, LinkId, &'a [u8])> {
        let (header, body) = bytes.split_at_checked(HEADER_BYTES)?;
        let packet = Self::ALL.into_iter().find(|&packet| packet as u8 == header[0])?;
        let id = LinkId::from_le_bytes(*header[1..].first_chunk()?);
        (packet.header(id, from, to, body.len()) == header).then_some((packet, id, body))
    }

    fn header(self, id: LinkId, from: &str, to: &str, len: usize) -> Vec<u8> {
        let checked = encode(|w| _ = w.u8(self as u8).u64(id).size(len).text(from).text(to));
        let check = blake3::derive_key("veilfit 1 link: header check", &checked);
        encode(|w| _ = w.u8(self as u8).u64(id).raw(&check[..7]))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Record {
    /// A protocol's message.
    Message = 1,
    /// An error that the job survives.
    Report = 2,
    /// The error that ends the job, and the link with it.
    Abort = 3,
}

impl Record {
    pub fn from_code(code: u8) -> Option<Self> {
        [Self::Message, Self::Report, Self::Abort].into_iter().find(|&record| record as u8 == code)
    }
}

/// An error kind travels as its place in this list.
const KINDS: [ErrorKind; 11] = {
    use ErrorKind::*;
    [Internal, InvalidArgument, Range, KeyMismatch, Format, Quorum, Link, PeerGone, Refused, Busy, Random]
};

pub(super) fn write_error(error: &Error) -> Vec<u8> {
    let code = KINDS.iter().position(|&kind| kind == error.kind()).unwrap_or(0);
    encode(|w| _ = w.u8(code as u8).text(error.party().unwrap_or("")).text(&error.to_string()))
}

/// The error that `from` sent to `to`. It is laid to `from` unless it names a third party.
pub(super) fn read_error(bytes: &[u8], from: &str, to: &str) -> Result<Error> {
    let (code, party, message) = decode(bytes, |r| Ok((r.u8()?, r.text()?, r.text()?)))?;
    let kind = KINDS.get(usize::from(code)).copied().unwrap_or(ErrorKind::Internal);
    let party = if party.is_empty() || party == to { from } else { party };
    Ok(Error::new(kind, format!("{from} reports: {message}")).by(party))
}
