//! A node: it keeps one key share and serves the store and the leads on its roster.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use super::{Description, Job, Journal, Side, opening};
use crate::base::codec::decode;
use crate::base::{Error, Result, ensure};
use crate::link::{Endpoint, Identity, JobKind, Net, Role, Roster, Task, lock};
use crate::paillier::KeyShare;

/// A lead's or a plain node's end of its links. It runs one task at a time. Clones share the links.
#[derive(Clone, Debug)]
pub struct Node {
    endpoint: Endpoint,
    share: KeyShare,
    /// The journal, and whether the host has set it.
    journal: Arc<Mutex<(Journal, bool)>>,
}

impl Node {
    /// The server that `roster` lists as a lead or a node under `identity`. It starts with an empty journal.
    pub fn new(identity: &Identity, share: &KeyShare, roster: &Roster) -> Result<Self> {
        roster.key_id().expect(share.public_key().id(), "the share")?;
        let endpoint = Endpoint::new(identity, roster)?;
        ensure!(endpoint.role() != Role::Store, Refused, "{} is the store on the roster, not a node", endpoint.name());
        Ok(Self { endpoint, share: share.clone(), journal: Arc::new((Journal::new(share.public_key()), false).into()) })
    }

    /// Adopts a roster with other owners or rules, even while serving. Links stay up.
    pub fn set_roster(&self, roster: &Roster) -> Result<()> {
        self.endpoint.set_roster(roster)
    }

    /// The journal that this node's jobs are checked against and counted in. It is not a copy, and changes with them.
    pub fn journal(&self) -> Journal {
        lock(&self.journal).0.clone()
    }

    /// Uses `journal` from the next job on: a saved one after a restart, or one that all of a lead's nodes share.
    ///
    /// With this the host takes on saving it. Until then a lead refuses any job that has a budget, since a restart
    /// would renew that.
    pub fn set_journal(&self, journal: &Journal) -> Result<()> {
        self.share.public_key().id().expect(journal.key().id(), "the journal")?;
        *lock(&self.journal) = (journal.clone(), true);
        Ok(())
    }

    /// An endless task that gives the store's requests to `lead`, and answers leads itself, even during a job.
    pub(crate) fn serve_with<F>(&self, lead: fn(Request) -> F) -> Result<Task<Infallible>>
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let node = self.clone();
        self.endpoint.start(|net| async move {
            loop {
                if let Err(error) = node.serve_one(&net, lead).await {
                    net.fault(error);
                }
            }
        })
    }

    async fn serve_one<F: Future<Output = Result<()>>>(&self, net: &Net, lead: fn(Request) -> F) -> Result<()> {
        let (peer, first) = net.accept().await?;
        net.forget_gone();
        let roster = net.roster();
        let answer = |lead: &str, request: &[u8]| opening::answer(&self.share, &roster, lead, request);
        let job = async {
            let key = self.share.public_key();
            let (description, parameters) = Description::receive(net, &peer, &roster, key, &first).await?;
            let side = Side::new(net, &peer, &self.share, &roster, &Arc::new(description))?;
            let (journal, is_journal_kept) = lock(&self.journal).clone();
            lead(Request { side, parameters, journal, is_journal_kept }).await
        };
        // Only the store and the leads can open a link, and the store only to a lead.
        let outcome = match roster.store() == Some(&peer) {
            true => net.answering_others(&peer, answer, job).await,
            false => async { net.send(&peer, answer(&peer, &first)?).await }.await,
        };
        outcome.inspect_err(|error: &Error| net.abort(&peer, error))
    }
}

/// A job that the store has asked of a lead, and that has not yet been admitted.
pub(crate) struct Request {
    side: Side,
    parameters: Vec<u8>,
    journal: Journal,
    is_journal_kept: bool,
}

impl Request {
    pub fn kind(&self) -> JobKind {
        self.side.description.kind
    }

    /// Runs it as a `J`, if the rules, the journal and the host allow. The host sees it either way.
    pub async fn serve<J: Job>(self) -> Result<()> {
        let Self { mut side, parameters, journal, is_journal_kept } = self;
        let net = side.party.net.clone();
        let description = side.description.clone();
        let job = decode(&parameters, |reader| J::read(&description, &side.key(), reader))?;

        let admission = journal.admit(&description, net.name(), &side.roster, is_journal_kept);
        let mut shown = description.to_json(job.parameters());
        if let Err(refusal) = &admission {
            shown["refused"] = refusal.to_string().into();
        }
        let hosts_verdict = net.ask_host(&shown).await;
        let charge = admission?;
        // A withdrawal may have come while the host was deciding.
        let verdict = hosts_verdict.and_then(|()| journal.expect_not_withdrawn(&description, &side.roster));
        verdict.inspect_err(|_| journal.take_back(charge))?;
        job.run(&mut side).await.map(drop)
    }
}
