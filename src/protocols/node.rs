//! A node: it keeps one key share and serves the store and the leads on its roster.

use std::convert::Infallible;

use super::{Job, opening};
use crate::base::{Error, Result, ensure};
use crate::link::{Endpoint, Identity, Net, Role, Roster, Task};
use crate::paillier::KeyShare;
use crate::shares::Party;

/// A lead's or a plain node's end of its links. It runs one task at a time. Clones share the links.
#[derive(Clone, Debug)]
pub struct Node {
    endpoint: Endpoint,
    share: KeyShare,
}

/// The lead in one job.
pub(crate) struct LeadSide {
    pub party: Party,
    pub(super) share: KeyShare,
    /// The holders that have failed in this job.
    pub(super) passed_over: Vec<String>,
}

impl Node {
    /// The server that `roster` lists as a lead or a node under `identity`.
    pub fn new(identity: &Identity, share: &KeyShare, roster: &Roster) -> Result<Self> {
        roster.key_id().expect(share.public_key().id(), "the share")?;
        let endpoint = Endpoint::new(identity, roster)?;
        ensure!(endpoint.role() != Role::Store, Refused, "{} is the store on the roster, not a node", endpoint.name());
        Ok(Self { endpoint, share: share.clone() })
    }

    /// Adopts a roster with other owners, even while serving. Links stay up.
    pub fn set_roster(&self, roster: &Roster) -> Result<()> {
        self.endpoint.set_roster(roster)
    }

    /// An endless task that gives the store's jobs to `lead`, and answers leads itself, even during a job.
    pub(crate) fn serve_with<F>(&self, lead: fn(Job, LeadSide) -> F) -> Result<Task<Infallible>>
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let share = self.share.clone();
        self.endpoint.start(|net| async move {
            loop {
                if let Err(error) = serve_one(&net, &share, lead).await {
                    net.fault(error);
                }
            }
        })
    }
}

async fn serve_one<F: Future<Output = Result<()>>>(
    net: &Net,
    share: &KeyShare,
    lead: fn(Job, LeadSide) -> F,
) -> Result<()> {
    let (peer, request) = net.accept().await?;
    net.forget_gone();
    let job = async {
        // Only the store and the leads can open a link, and the store only to a lead.
        if net.roster().store() != Some(&peer) {
            return net.send(&peer, opening::answer(share, &request)?).await;
        }
        let side = LeadSide { party: Party::new(net, &peer)?, share: share.clone(), passed_over: Vec::new() };
        let job = lead(Job::from_message(&request)?, side);
        net.answering_others(&peer, |request| opening::answer(share, request), job).await
    };
    job.await.inspect_err(|error: &Error| net.abort(&peer, error))
}
