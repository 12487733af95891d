//! Sealing, for a vector that is used once and never added, such as a query.
//!
//! The owner encrypts a random seed and sends its vector minus the seed's stream. Opening the seed to
//! the lead leaves the two sides with shares, for one decryption whatever the length. All of it goes in
//! an envelope for the store, or else a lead that saw the query on its way could add the stream back.
//!
//! Nothing proves that the owner made the seed's ciphertext. One that bypasses the library can put any
//! ciphertext there, and so have it decrypted for a lead that it colludes with.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::{LeadSide, Owner, Store, StoreSide};
use crate::arith::{Nat, Residues};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::saved::{Kind, save};
use crate::base::{Result, Rng, error};
use crate::link::{Role, Roster, envelope, signed};
use crate::shares::{Reason, Secret, pack_integers, secret, unpack_integers};

const SEED_BYTES: usize = 32;

/// The seed's stream. It depends on the author too, so a vector that another owner copies and signs is noise.
fn stream(seed: &Nat, author: &str) -> Rng {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("veilfit sealed vector"));
    let mut bytes = Zeroizing::new([0; SEED_BYTES]);
    seed.write_le(&mut *bytes);
    Rng::from_seed(&Zeroizing::new(hasher.update(&*bytes).update(author.as_bytes()).finalize().into()))
}

/// What an envelope is bound to.
fn context(kind: Kind, roster: &Roster, author: &str) -> Vec<u8> {
    save(kind, roster.key_id(), |writer| _ = writer.text(author))
}

impl Owner {
    /// A signed query for [`Store::open_sealed`]: what `describe` writes, then the integers modulo 2^width
    /// that `fill` pushes.
    pub(crate) fn seal(
        &self,
        kind: Kind,
        width: usize,
        describe: impl FnOnce(&mut Writer),
        fill: impl FnOnce(&mut Sealer),
    ) -> Result<Vec<u8>> {
        let (roster, rng) = (self.roster(), &mut Rng::new()?);
        let store = roster.servers().find(|server| server.role == Role::Store);
        let store = store.ok_or_else(|| error!(InvalidArgument, "the roster has no store to send a query to"))?;
        let seed = [Nat::random(8 * SEED_BYTES, rng)];
        let content = encode(|writer| {
            describe(writer);
            self.key().write_ciphertexts(writer, &self.key().encrypt_halves(None, &seed, rng)[0]);
            fill(&mut Sealer { writer, stream: stream(&seed[0], self.name()), width });
        });
        let context = context(kind, roster, self.name());
        Ok(self.sign(kind, |writer| envelope::write(&store.identity, &context, content, rng, writer)))
    }
}

/// Writes a sealed vector of integers modulo 2^width, a piece at a time.
pub(crate) struct Sealer<'w> {
    writer: &'w mut Writer,
    stream: Rng,
    width: usize,
}

impl Sealer<'_> {
    pub fn push(&mut self, values: &[u64]) {
        let pads = self.stream.vec::<u64>(values.len());
        pack_integers(
            self.writer,
            values.iter().zip(pads.iter()).map(|(value, pad)| value.wrapping_sub(*pad).into()),
            self.width,
        );
    }
}

/// A sealed vector at the store.
pub(crate) struct Sealed {
    pub author: String,
    pub len: usize,
    seed: Residues,
    /// The envelope's content, which ends with the padded vector.
    content: Arc<Secret<u8>>,
    width: usize,
}

impl Store {
    /// Takes a query that an owner on the roster made with [`Owner::seal`]. `read_len` reads the
    /// description, and says how long the vector must be.
    pub(crate) fn open_sealed(
        &self,
        kind: Kind,
        width: usize,
        query: &[u8],
        read_len: impl FnOnce(&mut Reader) -> Result<usize>,
    ) -> Result<Sealed> {
        let roster = self.roster();
        signed::open(kind, &roster, Role::Owner, query, |author, reader| {
            let content = envelope::read(self.identity(), &context(kind, &roster, author), reader)?;
            let (len, seed) = decode(&content, |reader| {
                let (len, seed) = (read_len(reader)?, self.key().read_ciphertexts(reader, 1)?);
                reader.items(len, width.div_ceil(8)).map(|_| (len, seed))
            })?;
            Ok(Sealed { author: author.to_owned(), len, seed, content: Arc::new(content), width })
        })
    }
}

/// One side's shares of a sealed vector, to be taken in order.
pub(crate) enum SealedShares {
    Store { content: Arc<Secret<u8>>, width: usize, taken: usize },
    Lead(Box<Rng>),
}

impl SealedShares {
    pub fn take(&mut self, count: usize) -> Result<Secret<u64>> {
        match self {
            Self::Store { content, width, taken } => {
                let bytes = &content[*taken..][..count * width.div_ceil(8)];
                *taken += bytes.len();
                Ok(secret(decode(bytes, |reader| unpack_integers(reader, count, *width))?.map(|share| share as u64)))
            }
            Self::Lead(stream) => Ok(stream.vec(count)),
        }
    }
}

impl StoreSide {
    pub async fn unseal(&mut self, sealed: &Sealed) -> Result<SealedShares> {
        self.name_owner(&sealed.author).await?;
        // The seed is the lead's share, so it is opened with no mask.
        self.open_to_lead(&sealed.seed, &[Nat::from(0)]).await?;
        let Sealed { content, len, width, .. } = sealed;
        Ok(SealedShares::Store {
            content: content.clone(),
            width: *width,
            taken: content.len() - len * width.div_ceil(8),
        })
    }
}

impl LeadSide {
    /// The author, who must be an owner on the lead's own roster, and the lead's shares.
    pub async fn unseal(&mut self) -> Result<(String, SealedShares)> {
        let (author, _) = self.receive_owner().await?;
        let stream = stream(&self.open_exactly(Reason::QuerySeed, 1).await?[0], &author);
        Ok((author, SealedShares::Lead(Box::new(stream))))
    }
}
