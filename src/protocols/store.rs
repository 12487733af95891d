//! The store: it keeps the ciphertexts and one key share, and drives every job.

use super::Job;
use crate::base::{ErrorKind, Result, ensure, error};
use crate::link::{Endpoint, Identity, Net, Role, Roster, Task};
use crate::paillier::{Ciphertexts, KeyShare, PublicKey};
use crate::shares::Party;

/// The store's end of its links. It runs one task at a time. Clones share the links.
#[derive(Clone, Debug)]
pub struct Store {
    endpoint: Endpoint,
    share: KeyShare,
}

impl Store {
    /// The server that `roster` lists as the store under `identity`.
    pub fn new(identity: &Identity, share: &KeyShare, roster: &Roster) -> Result<Self> {
        roster.key_id().expect(share.public_key().id(), "the share")?;
        let endpoint = Endpoint::new(identity, roster)?;
        ensure!(endpoint.role() == Role::Store, Refused, "{} is not the store on the roster", endpoint.name());
        Ok(Self { endpoint, share: share.clone() })
    }

    /// Adopts a roster with other owners. Links stay up, and a running task keeps the owners it started with.
    pub fn set_roster(&self, roster: &Roster) -> Result<()> {
        self.endpoint.set_roster(roster)
    }

    pub(crate) fn roster(&self) -> Roster {
        self.endpoint.roster()
    }

    pub(super) fn identity(&self) -> &Identity {
        self.endpoint.identity()
    }

    pub(crate) fn key(&self) -> &PublicKey {
        self.share.public_key()
    }

    /// A clone of `vector` for a task to keep, if it is under this store's key.
    pub(crate) fn adopt(&self, vector: &Ciphertexts) -> Result<Ciphertexts> {
        self.key().id().expect(vector.key().id(), "the vector")?;
        Ok(vector.clone())
    }

    pub(crate) fn start<T, F>(&self, protocol: impl FnOnce(Jobs) -> F) -> Result<Task<T>>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        self.endpoint.start(|net| protocol(Jobs { net, share: self.share.clone(), roster: self.roster() }))
    }
}

/// Runs the jobs of one task, each with whichever lead is there.
pub(crate) struct Jobs {
    pub net: Net,
    share: KeyShare,
    /// As it was when the task started.
    roster: Roster,
}

/// The store in one job.
pub(crate) struct StoreSide {
    pub party: Party,
    pub(super) share: KeyShare,
    /// As it was when the task started.
    pub(super) roster: Roster,
}

impl Jobs {
    /// Runs `protocol` with the first lead that is not gone. It starts afresh, with new masks, if that lead
    /// goes and there is another, or once if the lead has restarted.
    pub async fn run<T, F: Future<Output = Result<T>>>(
        &self,
        job: Job,
        protocol: impl Fn(StoreSide) -> F,
    ) -> Result<T> {
        let (net, roster) = (&self.net, &self.roster);
        let (mut may_reconnect, mut last_gone) = (true, None);
        loop {
            let Some(lead) = roster.named(Role::Lead).find(|lead| !net.is_gone(lead)) else {
                return Err(last_gone.unwrap_or_else(|| error!(PeerGone, "every lead is gone")));
            };
            last_gone.take().into_iter().for_each(|gone| net.fault(gone));
            let attempt = async {
                net.send(lead, vec![job as u8]).await?;
                protocol(StoreSide { party: Party::new(net, lead)?, share: self.share.clone(), roster: roster.clone() })
                    .await
            };
            match attempt.await {
                Err(error) if error.kind() == ErrorKind::PeerGone && net.is_gone(lead) => last_gone = Some(error),
                Err(_) if may_reconnect && net.retry_after_reset(lead) => may_reconnect = false,
                outcome => return outcome,
            }
        }
    }

    /// One job for each part of the vectors, about `size` values long, so that memory stays bounded and a
    /// change of lead repeats little. `step` names the work in progress events.
    pub(super) async fn run_in_parts<T, F: Future<Output = Result<T>>, const COUNT: usize>(
        &self,
        (job, step, size): (Job, &'static str, usize),
        vectors: [Ciphertexts; COUNT],
        protocol: impl Fn(StoreSide, [Ciphertexts; COUNT]) -> F,
    ) -> Result<Vec<T>> {
        let (len, size) = (vectors[0].len(), size.next_multiple_of(vectors[0].packing().slots));
        let mut results = Vec::new();
        for start in (0..len.max(1)).step_by(size) {
            let parts = vectors.each_ref().map(|vector| vector.part(start, size));
            results.push(self.run(job, |store| protocol(store, parts.clone())).await?);
            self.net.progress(step, len.min(start + size), len).await;
        }
        Ok(results)
    }
}
