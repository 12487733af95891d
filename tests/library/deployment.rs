//! A store, nodes and owners on a local network.

use veilfit::*;

use crate::support::{SECRET, key};

pub struct Deployment {
    pub roster: Roster,
    pub store: Store,
    pub network: LocalNetwork,
    /// The errors that the store's host has been told of and has survived.
    pub faults: Vec<Error>,
    pub progress: Vec<(&'static str, u64, u64)>,
    pub servers: Vec<(&'static str, Identity, KeyShare)>,
    pub owners: Vec<(Identity, OwnerSecretKey)>,
}

pub const OWNERS: [&str; 3] = ["first", "second", "asker"];

impl Deployment {
    /// Two of two.
    pub fn pair() -> Self {
        Self::new(2, &["store", "lead"])
    }

    /// The first server is the store, and those whose names start with "lead" are leads. The rules forbid nothing.
    pub fn new(threshold: usize, names: &[&'static str]) -> Self {
        let mut roster = Roster::new(key());
        roster.set_rules(&Rules::unrestricted()).unwrap();
        let shares = SECRET.split(threshold, names.len()).unwrap();
        let servers: Vec<_> =
            names.iter().zip(shares).map(|(&name, share)| (name, Identity::generate().unwrap(), share)).collect();
        for (place, (name, identity, _)) in servers.iter().enumerate() {
            let role = if name.starts_with("lead") { Role::Lead } else { Role::Node };
            roster.add_server(name, if place == 0 { Role::Store } else { role }, &identity.public()).unwrap();
        }
        let owners = OWNERS.map(|_| (Identity::generate().unwrap(), OwnerSecretKey::generate(key()).unwrap()));
        for (name, (identity, secret)) in OWNERS.iter().zip(&owners) {
            roster.add_owner(name, &identity.public(), secret.public_key()).unwrap();
        }
        Self::start(roster, servers, owners.into())
    }

    fn start(
        roster: Roster,
        servers: Vec<(&'static str, Identity, KeyShare)>,
        owners: Vec<(Identity, OwnerSecretKey)>,
    ) -> Self {
        let store = Store::new(&servers[0].1, &servers[0].2, &roster).unwrap();
        let mut this = Self {
            roster,
            store,
            network: LocalNetwork::new(),
            faults: Vec::new(),
            progress: Vec::new(),
            servers,
            owners,
        };
        (1..this.servers.len()).for_each(|place| _ = this.restart_node(place));
        this
    }

    pub fn restart_node(&mut self, place: usize) -> Node {
        let (name, identity, share) = &self.servers[place];
        let node = Node::new(identity, share, &self.roster).unwrap();
        self.network.add_server(name, node.serve().unwrap());
        node
    }

    /// The same parties, from their saved bytes alone.
    pub fn restarted(self) -> Self {
        let identity = |identity: &Identity| Identity::from_bytes(&identity.to_bytes()).unwrap();
        let servers = self
            .servers
            .iter()
            .map(|(name, id, share)| (*name, identity(id), KeyShare::from_bytes(&share.to_bytes()).unwrap()));
        let owners = self
            .owners
            .iter()
            .map(|(id, secret)| (identity(id), OwnerSecretKey::from_bytes(&secret.to_bytes()).unwrap()));
        Self::start(Roster::from_bytes(&self.roster.to_bytes()).unwrap(), servers.collect(), owners.collect())
    }

    pub fn owner(&self, place: usize) -> Owner {
        Owner::new(&self.owners[place].0, &self.owners[place].1, &self.roster).unwrap()
    }

    pub fn run<T>(&mut self, start: impl FnOnce(&Store) -> Result<Task<T>>) -> Result<T> {
        self.run_meddling(start, |_, _, _| Fate::Deliver)
    }

    /// `meddle` sees each message's sender, recipient and bytes, and decides its fate.
    pub fn run_meddling<T>(
        &mut self,
        start: impl FnOnce(&Store) -> Result<Task<T>>,
        mut meddle: impl FnMut(&str, &str, &mut Vec<u8>) -> Fate,
    ) -> Result<T> {
        self.network.run("store", start(&self.store)?, |observed| match observed {
            Observed::Message { from, to, bytes, fate } => *fate = meddle(from, to, bytes),
            Observed::Fault { at: "store", error } => self.faults.push(error.clone()),
            Observed::Progress { at: "store", step, done, total } => self.progress.push((step, done, total)),
            _ => (),
        })
    }

    /// The parties named in faults since the last call.
    pub fn named(&mut self) -> Vec<String> {
        let mut named: Vec<_> = self.faults.drain(..).map(|fault| fault.party().unwrap().to_owned()).collect();
        named.sort();
        named.dedup();
        named
    }
}
