//! The store: it keeps the ciphertexts and one key share, and drives every job.

use std::sync::Arc;

use super::job::check_job;
use super::{Description, Job, Side};
use crate::base::codec::encode;
use crate::base::{ErrorKind, Result, ensure, error};
use crate::link::{Endpoint, Identity, Net, Role, Roster, Task};
use crate::paillier::{Ciphertexts, KeyShare, PublicKey};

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

    /// Adopts a roster with other owners or rules. Links stay up, and a running task keeps the roster it started with.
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

    /// A task that runs one job.
    pub(crate) fn run<J: Job>(&self, description: Description, job: J) -> Result<Task<J::Output>> {
        self.start(description, |runner| async move { runner.run(&job).await })
    }

    /// A task that gives `work` a runner for jobs of this description, if the store's own rules allow them.
    pub(super) fn start<T, F>(&self, description: Description, work: impl FnOnce(Runner) -> F) -> Result<Task<T>>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let roster = self.roster();
        // Only a lead knows what has been spent.
        check_job(&description, self.endpoint.name(), &roster, self.key(), Default::default())?;
        let share = self.share.clone();
        self.endpoint.start(|net| work(Runner { net, share, roster, description: Arc::new(description) }))
    }
}

/// Runs the jobs of one task, each with whichever lead is there.
pub(super) struct Runner {
    pub net: Net,
    share: KeyShare,
    /// As it was when the task started.
    roster: Roster,
    description: Arc<Description>,
}

impl Runner {
    /// Runs `job` with the first lead that is not gone. It starts afresh, with new masks, if that lead
    /// goes and there is another, or once if the lead has restarted.
    pub async fn run<J: Job>(&self, job: &J) -> Result<J::Output> {
        let net = &self.net;
        let mut may_reconnect = true;
        let mut last_gone = None;
        loop {
            let Some(lead) = self.roster.named(Role::Lead).find(|lead| !net.is_gone(lead)) else {
                return Err(last_gone.unwrap_or_else(|| error!(PeerGone, "every lead is gone")));
            };
            last_gone.take().into_iter().for_each(|gone| net.fault(gone));
            match self.run_with(lead, job).await {
                Err(error) if error.kind() == ErrorKind::PeerGone && net.is_gone(lead) => last_gone = Some(error),
                Err(_) if may_reconnect && net.retry_after_reset(lead) => may_reconnect = false,
                outcome => return outcome,
            }
        }
    }

    async fn run_with<J: Job>(&self, lead: &str, job: &J) -> Result<J::Output> {
        self.description.send(&self.net, lead, &self.roster, &encode(|writer| job.write(writer))).await?;
        let mut side = Side::new(&self.net, lead, &self.share, &self.roster, &self.description)?;
        Ok(job.run(&mut side).await?.expect("a job gives the store its output"))
    }

    /// One job for each part of the vectors, about `size` values long, so that memory stays bounded and a
    /// change of lead repeats little. `step` names the work in progress events.
    pub async fn run_in_parts<J: Job, const COUNT: usize>(
        &self,
        step: &'static str,
        size: usize,
        vectors: [Ciphertexts; COUNT],
        job: impl Fn([Ciphertexts; COUNT]) -> Result<J>,
    ) -> Result<Vec<J::Output>> {
        let len = vectors[0].len();
        let size = size.next_multiple_of(vectors[0].packing().slots);
        let mut results = Vec::new();
        for start in (0..len.max(1)).step_by(size) {
            let job = job(vectors.each_ref().map(|vector| vector.part(start, size)))?;
            results.push(self.run(&job).await?);
            self.net.progress(step, len.min(start + size), len).await;
        }
        Ok(results)
    }
}
