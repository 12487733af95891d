//! A job: a public description, and one body that the store and the lead both run.
//!
//! 1. The store holds the [`Description`] against its own rules, and sends it with the job's parameters.
//! 2. The lead holds it against its own rules and its [`Journal`], and shows it to its host.
//! 3. Each runs [`Job::run`] on its own [`Side`].
//!
//! The store does not wait for step 2, since all that it sends is masked. A refusal reaches it as an error.

mod admission;
mod description;
mod journal;

use std::sync::Arc;

pub(super) use admission::check_job;
pub(crate) use admission::check_upload;
pub(crate) use description::{Description, Source};
pub use journal::Journal;

use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::{Result, Rng, ensure};
use crate::link::{Net, Roster};
use crate::paillier::{Ciphertexts, KeyShare, MAX_VALUES, Packing, PublicKey, Range, Shape};
use crate::shares::Party;

/// What only the store has. The lead has `None` in its place.
pub(crate) type AtStore<T> = Option<T>;

/// A job's public parameters, and the store's inputs.
pub(crate) trait Job: Sized + Send + Sync + 'static {
    type Output: Send + 'static;

    /// Writes the parameters, for the lead.
    fn write(&self, writer: &mut Writer);

    /// The lead's view of the job, from the parameters and the description.
    fn read(description: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self>;

    /// The parameters, for the lead's host.
    fn parameters(&self) -> serde_json::Value;

    /// The body.
    fn run(&self, side: &mut Side) -> impl Future<Output = Result<AtStore<Self::Output>>> + Send;
}

/// The store or the lead, in one job.
pub(crate) struct Side {
    pub party: Party,
    pub description: Arc<Description>,
    pub(super) share: KeyShare,
    /// As it was when the job was admitted.
    pub(super) roster: Roster,
    /// The holders that have failed in this job. Only the lead asks any.
    pub(super) passed_over: Vec<String>,
    /// Set once claimed ranges have been checked, and from then on added to all that the job encrypts. The two sides have the same stream only if the claims were true.
    pub(super) spoiler: Option<Rng>,
}

impl Side {
    pub(super) fn new(
        net: &Net,
        peer: &str,
        share: &KeyShare,
        roster: &Roster,
        description: &Arc<Description>,
    ) -> Result<Self> {
        Ok(Self {
            party: Party::new(net, peer)?,
            description: description.clone(),
            share: share.clone(),
            roster: roster.clone(),
            passed_over: Vec::new(),
            spoiler: None,
        })
    }

    pub fn key(&self) -> PublicKey {
        self.share.public_key().clone()
    }

    /// A number up to `limit` that the store has just found, and that the lead may know.
    pub async fn tell_lead(&self, number: AtStore<usize>, limit: usize) -> Result<usize> {
        match number {
            Some(number) => self.party.send(encode(|writer| _ = writer.size(number))).await.map(|()| number),
            None => decode(&self.party.receive().await?, |reader| reader.size(limit)),
        }
    }
}

/// An encrypted vector as both sides see it.
#[derive(Clone)]
pub(crate) struct Encrypted {
    pub shape: Shape,
    pub ciphertexts: AtStore<Ciphertexts>,
}

impl From<Ciphertexts> for Encrypted {
    fn from(vector: Ciphertexts) -> Self {
        Self { shape: vector.shape().clone(), ciphertexts: Some(vector) }
    }
}

impl Encrypted {
    pub fn write(&self, writer: &mut Writer) {
        self.shape.range.write(writer);
        self.shape.packing.write(writer);
        writer.size(self.shape.len).flag(self.shape.is_claimed);
    }

    /// The lead's view of a vector that has at most `most` values, or as many more as fill its last ciphertext.
    pub fn read(key: &PublicKey, most: usize, reader: &mut Reader) -> Result<Self> {
        let range = Range::read(reader)?;
        let packing = Packing::read(key, reader)?;
        packing.expect_room(key, &range)?;
        let len = reader.size(MAX_VALUES)?;
        ensure!(len <= most.next_multiple_of(packing.slots), Format, "the job cannot take {len} values");
        let shape = Shape { packing, is_claimed: reader.flag()?, ..Shape::single(key, range, len) };
        Ok(Self { shape, ciphertexts: None })
    }

    /// Its length and range, for [`Job::parameters`].
    pub fn outline(&self) -> serde_json::Value {
        let Shape { range, len, .. } = &self.shape;
        serde_json::json!({"values": len, "min": range.min(), "max": range.max()})
    }
}
