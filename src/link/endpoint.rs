//! One server's end of its links. It keeps them between tasks and lends them to one task at a time.

use std::sync::{Arc, Mutex};
use std::{fmt, process};

use super::channel::Pair;
use super::net::Links;
use super::peer::Peer;
use super::{Identity, Net, PublicIdentity, Role, Roster, Task, lock};
use crate::base::{KeyId, Result, ensure, error};

const ROSTER_TERMS: &str = "rosters or keys";

/// A server's links to the others on its roster. Clones share them.
///
/// Links open when a task first needs them and stay up for later tasks. An endpoint runs one task
/// at a time; a host that wants more makes more endpoints, each with connections of its own.
/// A forked child inherits no link.
#[derive(Clone)]
pub(crate) struct Endpoint(Arc<Server>);

struct Server {
    name: String,
    role: Role,
    identity: Identity,
    /// What both ends of a link must agree on, in the words of an error.
    terms: &'static str,
    /// Those that it may have links with.
    peers: Vec<(String, Role, PublicIdentity)>,
    roster: Mutex<Roster>,
    shelf: Mutex<Shelf>,
}

/// Where the links wait between tasks.
struct Shelf {
    /// The process that may use them. Any other would repeat its nonces.
    process: u32,
    /// `None` while a task has them.
    links: Option<Links>,
}

impl Endpoint {
    /// The endpoint of the server that `roster` lists under `identity`. The roster needs a store and a lead.
    pub fn new(identity: &Identity, roster: &Roster) -> Result<Self> {
        Self::on_terms(identity, roster, ROSTER_TERMS)
    }

    /// One end of a link between two named parties who have no roster. The first opens it, in the store's place.
    /// Both must give the same `subject`, which an error calls `terms`.
    pub fn between(
        identity: &Identity,
        (subject, terms): (KeyId, &'static str),
        parties: [(&str, &PublicIdentity); 2],
    ) -> Result<Self> {
        let mut roster = Roster::under(subject);
        for ((name, identity), role) in parties.into_iter().zip([Role::Store, Role::Lead]) {
            roster.add_server(name, role, identity)?;
        }
        Self::on_terms(identity, &roster, terms)
    }

    fn on_terms(identity: &Identity, roster: &Roster, terms: &'static str) -> Result<Self> {
        let complete = roster.store().is_some() && roster.named(Role::Lead).next().is_some();
        ensure!(complete, InvalidArgument, "a roster needs a store and a lead before links can open");
        let me = roster.servers().find(|server| server.identity == identity.public());
        let me = me.ok_or_else(|| error!(Refused, "this identity is not a server on the roster"))?;
        let others = roster.servers().filter(|server| server.name != me.name);
        let peers = others.map(|server| (server.name.clone(), server.role, server.identity.clone())).collect();
        Ok(Self::with_peers(&me.name, me.role, identity, peers, roster.clone(), terms))
    }

    /// The centre of a star, which answers the link that each spoke opens. A star has no key and no roster:
    /// its links are bound to `binding`, a hash of whatever its parties must agree on.
    pub fn hub<'a>(
        binding: [u8; 32],
        name: &str,
        identity: &Identity,
        spokes: impl Iterator<Item = (&'a str, &'a PublicIdentity)>,
    ) -> Self {
        let peers = spokes.map(|(name, identity)| (name.to_owned(), Role::Store, identity.clone())).collect();
        Self::with_peers(name, Role::Lead, identity, peers, Roster::under(KeyId(binding)), ROSTER_TERMS)
    }

    /// A point of a star, whose one link is with the hub.
    pub fn spoke(binding: [u8; 32], name: &str, identity: &Identity, hub: (&str, &PublicIdentity)) -> Self {
        let peers = vec![(hub.0.to_owned(), Role::Lead, hub.1.clone())];
        Self::with_peers(name, Role::Store, identity, peers, Roster::under(KeyId(binding)), ROSTER_TERMS)
    }

    fn with_peers(
        name: &str,
        role: Role,
        identity: &Identity,
        peers: Vec<(String, Role, PublicIdentity)>,
        roster: Roster,
        terms: &'static str,
    ) -> Self {
        let (roster, shelf) = (Mutex::new(roster), Mutex::new(Shelf { process: process::id(), links: None }));
        let endpoint = Self(Arc::new(Server {
            name: name.to_owned(),
            role,
            identity: identity.clone(),
            terms,
            peers,
            roster,
            shelf,
        }));
        lock(&endpoint.0.shelf).links = Some(endpoint.no_links());
        endpoint
    }

    /// Adopts a roster with other owners or rules, even while a task runs. The key and the servers must be the same.
    pub fn set_roster(&self, roster: &Roster) -> Result<()> {
        let mut current = lock(&self.0.roster);
        current.key_id().expect(roster.key_id(), "the new roster")?;
        let same_servers = current.servers().eq(roster.servers());
        ensure!(same_servers, InvalidArgument, "the new roster has other servers, which takes a new endpoint");
        *current = roster.clone();
        Ok(())
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn role(&self) -> Role {
        self.0.role
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.0.identity
    }

    /// The roster as it is now.
    pub(crate) fn roster(&self) -> Roster {
        lock(&self.0.roster).clone()
    }

    /// Makes a task of `protocol`, unless one is running.
    pub(crate) fn start<T, F>(&self, protocol: impl FnOnce(Net) -> F) -> Result<Task<T>>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let lease = self.lend()?;
        let (net, protocol) = (lease.net.clone(), protocol(lease.net.clone()));
        Ok(Task::new(lease, async move { net.conclude(protocol.await).await }))
    }

    fn lend(&self) -> Result<Lease> {
        let (mut shelf, process) = (lock(&self.0.shelf), process::id());
        if shelf.process != process {
            *shelf = Shelf { process, links: Some(self.no_links()) };
        }
        let links = shelf.links.take().ok_or_else(|| error!(Busy, "{} is already running a task", self.name()))?;
        Ok(Lease { net: Net::new(self.clone(), links), endpoint: self.clone(), process })
    }

    fn no_links(&self) -> Links {
        let charter = blake3::hash(&self.roster().charter());
        let peers = self.0.peers.iter().map(|(name, role, identity)| {
            let pair = Pair {
                me: self.name().to_owned(),
                peer: name.clone(),
                identity: self.identity().clone(),
                peer_identity: identity.clone(),
                charter,
                terms: self.0.terms,
            };
            Peer::new(pair, self.role(), *role)
        });
        Links::new(peers.collect())
    }

    /// Makes the links look inherited from another process.
    #[cfg(test)]
    pub(super) fn pretend_forked(&self) {
        lock(&self.0.shelf).process ^= 1;
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Endpoint").field(&self.name()).finish()
    }
}

/// A task's hold on the links. Dropping it gives back those that are fit for another task.
pub(super) struct Lease {
    pub net: Net,
    endpoint: Endpoint,
    pub process: u32,
}

impl Lease {
    /// Whether the task began in another process.
    pub fn is_inherited(&self) -> bool {
        self.process != process::id()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !self.is_inherited() {
            let links = self.net.links().end_task();
            lock(&self.endpoint.0.shelf).links = Some(links);
        }
    }
}
