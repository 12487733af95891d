//! Sealing, for a vector that is used once and never added, such as a query.
//!
//! The owner encrypts a random seed and sends its vector minus the seed's stream. Opening the seed to
//! the lead leaves the two sides with shares, for one decryption whatever the length.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::{LeadSide, Owner, StoreSide};
use crate::arith::{Nat, Residues};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::{Result, Rng};
use crate::paillier::PublicKey;
use crate::shares::{Secret, pack_integers, secret, unpack_integers};

const SEED_BYTES: usize = 32;

/// The seed's stream. It depends on the author too, so a vector that another owner copies and signs is noise.
fn stream(seed: &Nat, author: &str) -> Rng {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("veilfit sealed vector"));
    let mut bytes = Zeroizing::new([0; SEED_BYTES]);
    seed.write_le(&mut *bytes);
    Rng::from_seed(&Zeroizing::new(hasher.update(&*bytes).update(author.as_bytes()).finalize().into()))
}

/// Writes a sealed vector of integers modulo 2^width, a piece at a time.
pub(crate) struct Sealer<'w> {
    writer: &'w mut Writer,
    stream: Rng,
    width: usize,
}

impl<'w> Sealer<'w> {
    pub fn new(owner: &Owner, width: usize, rng: &mut Rng, writer: &'w mut Writer) -> Self {
        let seed = [Nat::random(8 * SEED_BYTES, rng)];
        owner.key().write_ciphertexts(writer, &owner.key().encrypt_halves(None, &seed, rng)[0]);
        Self { writer, stream: stream(&seed[0], owner.name()), width }
    }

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
    seed: Residues,
    padded: Arc<[u8]>,
    width: usize,
}

impl Sealed {
    pub fn read(key: &PublicKey, author: &str, len: usize, width: usize, reader: &mut Reader) -> Result<Self> {
        let seed = key.read_ciphertexts(reader, 1)?;
        Ok(Self { author: author.to_owned(), seed, padded: reader.items(len, width.div_ceil(8))?.into(), width })
    }
}

/// One side's shares of a sealed vector, to be taken in order.
pub(crate) enum SealedShares {
    Store { padded: Arc<[u8]>, width: usize, taken: usize },
    Lead(Box<Rng>),
}

impl SealedShares {
    pub fn take(&mut self, count: usize) -> Result<Secret<u64>> {
        match self {
            Self::Store { padded, width, taken } => {
                let bytes = &padded[*taken..][..count * width.div_ceil(8)];
                *taken += bytes.len();
                Ok(secret(decode(bytes, |reader| unpack_integers(reader, count, *width))?.map(|share| share as u64)))
            }
            Self::Lead(stream) => Ok(stream.vec(count)),
        }
    }
}

impl StoreSide {
    pub async fn unseal(&mut self, sealed: &Sealed) -> Result<SealedShares> {
        self.party.send(encode(|writer| _ = writer.text(&sealed.author))).await?;
        // The seed is the lead's share, so it is opened with no mask.
        self.open_to_lead(&sealed.seed, &[Nat::from(0)]).await?;
        Ok(SealedShares::Store { padded: sealed.padded.clone(), width: sealed.width, taken: 0 })
    }
}

impl LeadSide {
    /// The author, who must be an owner on the lead's own roster, and the lead's shares.
    pub async fn unseal(&mut self) -> Result<(String, SealedShares)> {
        let (author, _) = self.receive_owner().await?;
        let stream = stream(&self.open_exactly(1).await?[0], &author);
        Ok((author, SealedShares::Lead(Box::new(stream))))
    }
}
