//! Servers for tests, with repeatable identities.

use std::sync::mpsc;

use super::{Endpoint, Identity, LocalNetwork, Net, Observed, Role, Roster};
use crate::base::{KeyId, Result, error};
use crate::paillier::{OwnerPublicKey, OwnerSecretKey, fixtures};

pub(crate) const STORE: &str = "store";
pub(crate) const LEAD: &str = "lead";

pub(crate) fn identity(name: &str) -> Identity {
    Identity::from_seed(blake3::hash(name.as_bytes()).into())
}

pub(crate) fn owner_key() -> OwnerPublicKey {
    OwnerSecretKey::generate(fixtures::secret_key().public_key()).unwrap().public_key().clone()
}

/// A roster of servers. A name that starts with "store" or "lead" has that role; any other is a node.
pub(crate) fn roster(names: &[&str]) -> Roster {
    roster_under(fixtures::secret_key().public_key().id(), names)
}

pub(crate) fn roster_under(key: KeyId, names: &[&str]) -> Roster {
    let mut roster = Roster::under(key);
    for name in names {
        let role = [(STORE, Role::Store), (LEAD, Role::Lead)].into_iter().find(|(start, _)| name.starts_with(start));
        roster.add_server(name, role.map_or(Role::Node, |(_, role)| role), &identity(name).public()).unwrap();
    }
    roster
}

pub(crate) fn endpoint(name: &str, roster: &Roster) -> Endpoint {
    Endpoint::new(&identity(name), roster).unwrap()
}

/// A store and a lead with their link open, so that either may speak first.
pub(crate) struct Duo {
    pub store: Endpoint,
    pub lead: Endpoint,
    /// Tests may add nodes to it.
    pub network: LocalNetwork,
}

impl Duo {
    pub fn new() -> Self {
        Self::on(&roster(&[STORE, LEAD]))
    }

    /// The servers named [`STORE`] and [`LEAD`] on `roster`.
    pub fn on(roster: &Roster) -> Self {
        let mut duo = Self::unlinked(roster);
        let greeting =
            duo.run(async |net| net.send(LEAD, Vec::new()).await, async |net| net.receive(STORE).await.map(drop));
        assert_eq!(greeting, (Ok(()), Ok(())));
        Self { network: LocalNetwork::new(), ..duo }
    }

    pub fn unlinked(roster: &Roster) -> Self {
        Self { store: endpoint(STORE, roster), lead: endpoint(LEAD, roster), network: LocalNetwork::new() }
    }

    /// Runs a protocol at each, and returns the store's result and the lead's. The link stays for the next run.
    pub fn run<A: Send + 'static, B: Send + 'static, F, G>(
        &mut self,
        store: impl FnOnce(Net) -> F,
        lead: impl FnOnce(Net) -> G,
    ) -> (Result<A>, Result<B>)
    where
        F: Future<Output = Result<A>> + Send + 'static,
        G: Future<Output = Result<B>> + Send + 'static,
    {
        self.run_observed(store, lead, |_| ())
    }

    pub fn run_observed<A: Send + 'static, B: Send + 'static, F, G>(
        &mut self,
        store: impl FnOnce(Net) -> F,
        lead: impl FnOnce(Net) -> G,
        observer: impl FnMut(Observed),
    ) -> (Result<A>, Result<B>)
    where
        F: Future<Output = Result<A>> + Send + 'static,
        G: Future<Output = Result<B>> + Send + 'static,
    {
        let (sender, lead_result) = mpsc::channel();
        let serving = self.lead.start(|net| {
            let protocol = lead(net.clone());
            async move {
                sender.send(net.conclude(protocol.await).await).unwrap();
                std::future::pending().await
            }
        });
        self.network.add_server(LEAD, serving.unwrap());
        let store_result = self.network.run(STORE, self.store.start(store).unwrap(), observer);
        self.network.remove_server(LEAD);
        (store_result, lead_result.try_recv().unwrap_or_else(|_| Err(error!(Internal, "the lead is still waiting"))))
    }
}
