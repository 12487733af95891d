//! Sealing, for a vector that is used once and never added, such as a query.
//!
//! The asker draws a seed. The seed's stream is the lead's share, and the vector minus that stream is the store's.
//! Each goes in an envelope for its server, so no decryption under the shared key has any part in a query.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::{AtStore, Owner, Side, Store};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::saved::{self, CHECKSUM_BYTES, Kind};
use crate::base::{Result, Rng, ensure, error};
use crate::link::{Claim, JobKind, MAX_SERVERS, Role, Roster, Statement, envelope};
use crate::shares::{Secret, pack_integers, secret, unpack_integers};

/// What the queries to one model look like.
pub(crate) struct QueryForm {
    pub kind: Kind,
    pub job: JobKind,
    /// The schema's digest.
    pub schema: [u8; 32],
    /// A row is this many integers modulo 2^width.
    pub values_per_row: usize,
    pub width: usize,
    pub max_rows: usize,
    /// What messages call the rows.
    pub noun: &'static str,
}

impl QueryForm {
    fn expect_rows(&self, rows: usize) -> Result<()> {
        let Self { max_rows, noun, .. } = self;
        ensure!((1..=*max_rows).contains(&rows), InvalidArgument, "a query has 1 to {max_rows} {noun}, not {rows}");
        Ok(())
    }
}

/// "I ask this job about so many rows." It is all that a lead sees of a query.
#[derive(Clone, Debug)]
pub(crate) struct QueryHeader {
    pub job: JobKind,
    schema: [u8; 32],
    pub rows: usize,
    /// The seed, in an envelope for each lead.
    seeds: Vec<(String, Vec<u8>)>,
    /// The hash of the store's envelope.
    digest: [u8; 32],
}

impl Claim for QueryHeader {
    const PURPOSE: &str = "query header";
    const NAME: &str = "a query";
    const AUTHOR: Role = Role::Owner;

    fn write(&self, writer: &mut Writer) {
        self.job.write(writer);
        writer.raw(&self.schema).size(self.rows).size(self.seeds.len());
        self.seeds.iter().for_each(|(lead, seed)| _ = writer.text(lead).bytes(seed));
        writer.raw(&self.digest);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let seed = |reader: &mut Reader| Ok((reader.text()?.to_owned(), reader.bytes()?.to_vec()));
        Ok(Self {
            job: JobKind::read(reader)?,
            schema: reader.array()?,
            rows: reader.size(usize::MAX)?,
            seeds: (0..reader.size(MAX_SERVERS)?).map(|_| seed(reader)).collect::<Result<_>>()?,
            digest: reader.array()?,
        })
    }
}

/// What an envelope is bound to. It names the asker, so no other owner can put the envelope in a query of its own.
fn context(job: JobKind, roster: &Roster, asker: &str) -> Result<Vec<u8>> {
    let identity = &roster.owner(asker)?.identity;
    Ok(encode(|writer| {
        job.write(writer.raw(&roster.key_id().0).text(roster.name()).text(asker));
        identity.write(writer);
    }))
}

impl Owner {
    /// A signed query of `rows` rows, whose integers `fill` pushes.
    pub(crate) fn seal(&self, form: &QueryForm, rows: usize, fill: impl FnOnce(&mut Sealer)) -> Result<Vec<u8>> {
        form.expect_rows(rows)?;
        let roster = self.roster();
        let with_role = |role| roster.servers().filter(move |server| server.role == role);
        let store = with_role(Role::Store).next().filter(|_| with_role(Role::Lead).count() > 0);
        let store = store.ok_or_else(|| error!(InvalidArgument, "a query needs a store and a lead on the roster"))?;

        let rng = &mut Rng::new()?;
        let seed = Zeroizing::new(rng.array());
        // All the room at once, since a buffer that grows leaves copies of the share behind.
        let mut share = Writer::with_capacity(rows * form.values_per_row * form.width.div_ceil(8) + CHECKSUM_BYTES);
        fill(&mut Sealer { writer: &mut share, stream: Rng::from_seed(&seed), width: form.width });
        let context = context(form.job, roster, self.name())?;
        let for_store = envelope::close(&store.identity, &context, share.finish(), rng);
        let seeds = with_role(Role::Lead)
            .map(|lead| (lead.name.clone(), envelope::close(&lead.identity, &context, seed.to_vec(), rng)))
            .collect();
        let digest = blake3::hash(&for_store).into();
        let header = self.state(QueryHeader { job: form.job, schema: form.schema, rows, seeds, digest });
        Ok(saved::save(form.kind, roster.key_id(), |writer| {
            header.write(writer);
            writer.raw(&for_store);
        }))
    }
}

/// Writes the store's share of a vector of integers modulo 2^width, a piece at a time.
pub(crate) struct Sealer<'w> {
    writer: &'w mut Writer,
    stream: Rng,
    width: usize,
}

impl Sealer<'_> {
    pub fn push(&mut self, values: &[u64]) {
        let pads = self.stream.vec::<u64>(values.len());
        let shares = values.iter().zip(pads.iter()).map(|(value, pad)| value.wrapping_sub(*pad).into());
        pack_integers(self.writer, shares, self.width);
    }
}

/// The store's share of a sealed vector.
#[derive(Clone)]
pub(crate) struct Sealed {
    share: Arc<Secret<u8>>,
    width: usize,
}

/// The header and the store's envelope, of a query that an owner on `roster` made.
fn split<'q>(kind: Kind, roster: &Roster, query: &'q [u8]) -> Result<(Statement<QueryHeader>, &'q [u8])> {
    saved::load_under(kind, roster.key_id(), query, |reader| {
        ensure!(
            saved::format_of(query) > 1,
            Refused,
            "a query of format 1 cannot be answered; have its asker make it again"
        );
        let header = Statement::<QueryHeader>::read(roster.key_id(), reader)?;
        header.expect_on(roster)?;
        let envelope = reader.rest();
        let altered = || error!(Refused, "{} by {} is not what it signed", kind.name, header.author).by(&header.author);
        (blake3::hash(envelope) == header.claim.digest).ok_or_else(altered)?;
        Ok((header, envelope))
    })
}

impl Store {
    /// The owner on the roster that signed a query of any kind, so that the host can decide whether to answer it.
    pub fn asker(&self, query: &[u8]) -> Result<String> {
        let is_logistic = saved::code_of(query) == Kind::LOGISTIC_QUERY.code;
        let kind = if is_logistic { Kind::LOGISTIC_QUERY } else { Kind::TEXT_QUERY };
        Ok(split(kind, &self.roster(), query)?.0.author)
    }

    /// Takes a query of this form that an owner on the roster made with [`Owner::seal`].
    pub(crate) fn open_sealed(&self, form: &QueryForm, query: &[u8]) -> Result<(Statement<QueryHeader>, Sealed)> {
        let roster = self.roster();
        let (header, envelope) = split(form.kind, &roster, query)?;
        let asker = &header.author;
        let open = || {
            ensure!(header.claim.schema == form.schema, InvalidArgument, "it was made for another schema");
            form.expect_rows(header.claim.rows)?;
            let share = envelope::open(self.identity(), &context(form.job, &roster, asker)?, envelope)?;
            decode(&share, |reader| reader.items(header.claim.rows * form.values_per_row, form.width.div_ceil(8)))?;
            Ok(Sealed { share: Arc::new(share), width: form.width })
        };
        let sealed = open().map_err(|cause| cause.within(&format!("{} by {asker}", form.kind.name)).by(asker))?;
        Ok((header, sealed))
    }
}

/// One side's shares of a sealed vector, to be taken in order.
pub(crate) enum SealedShares {
    Store { sealed: Sealed, taken: usize },
    Lead(Box<Rng>),
}

impl SealedShares {
    pub fn take(&mut self, count: usize) -> Result<Secret<u64>> {
        match self {
            Self::Store { sealed: Sealed { share, width }, taken } => {
                let bytes = &share[*taken..][..count * width.div_ceil(8)];
                *taken += bytes.len();
                Ok(secret(decode(bytes, |reader| unpack_integers(reader, count, *width))?.map(|share| share as u64)))
            }
            Self::Lead(stream) => Ok(stream.vec(count)),
        }
    }
}

impl Side {
    /// This side's shares of the query with this header. It takes no message.
    pub fn unseal(&self, query: &Statement<QueryHeader>, sealed: AtStore<&Sealed>) -> Result<SealedShares> {
        if let Some(sealed) = sealed {
            return Ok(SealedShares::Store { sealed: sealed.clone(), taken: 0 });
        }
        let net = &self.party.net;
        let asker = &query.author;
        let open = || {
            let mine = query.claim.seeds.iter().find(|(lead, _)| lead == net.name());
            let (_, seed) = mine.ok_or_else(|| error!(Refused, "its asker's roster lacks the lead {}", net.name()))?;
            let seed = envelope::open(net.identity(), &context(query.claim.job, &self.roster, asker)?, seed)?;
            Ok(Rng::from_seed(&Zeroizing::new(decode(&seed, Reader::array)?)))
        };
        let stream = open().map_err(|cause: crate::Error| cause.within(&format!("a query by {asker}")).by(asker))?;
        Ok(SealedShares::Lead(Box::new(stream)))
    }
}
