//! The dealer, the store, the nodes and the owners. Each role is handed its own secrets and no others.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use veilfit::{
    DEFAULT_KEY_BITS, Identity, KeyShare, Node, Owner, OwnerSecretKey, PublicKey, Role, Roster, Rules, SecretKey, Store,
};

use crate::io::Io;
use crate::key_folder::shares_in;
use crate::network::Network;
use crate::progress::Progress;

/// The store's name on the roster.
pub const STORE: &str = "store";

#[derive(Args)]
pub struct KeySize {
    /// The size of a new key
    #[arg(long, value_name = "B", default_value_t = DEFAULT_KEY_BITS,
        value_parser = PossibleValuesParser::new(["2048", "3072", "4096"]).try_map(|bits| bits.parse::<usize>()))]
    pub bits: usize,
}

impl KeySize {
    pub fn generate(&self) -> Result<SecretKey> {
        Ok(Progress::during("Searching for two safe primes", || SecretKey::generate(self.bits))?)
    }
}

#[derive(Args)]
pub struct Keys {
    /// A folder from keygen, with enough of its shares [default: a throw-away 2-of-2 key]
    #[arg(long, value_name = "DIR", conflicts_with = "bits")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    size: KeySize,
}

impl Keys {
    /// The folder's shares, or those of a dealer that forgets its key at once.
    pub fn shares(&self, io: &mut Io) -> Result<Vec<KeyShare>> {
        match &self.keys {
            Some(folder) => shares_in(io, folder),
            None => Ok(self.size.generate()?.split(2, 2)?),
        }
    }
}

/// The roles that the command drives. The nodes are out of its reach, serving on the network.
pub struct Deployment {
    pub key: PublicKey,
    pub roster: Roster,
    pub store: Store,
    pub owners: Vec<Owner>,
}

impl Deployment {
    /// The first share goes to the store, the second to the lead, and each other to a node. Needs two or more.
    pub fn new(network: &mut Network, shares: Vec<KeyShare>, owners: usize) -> Result<Self> {
        let key = shares[0].public_key().clone();
        let mut roster = Roster::new(&key);
        // Whoever runs a trial holds every file and enough shares, so no rule would protect anything.
        roster.set_rules(&Rules::unrestricted())?;
        let mut servers = Vec::new();
        for (place, share) in shares.into_iter().enumerate() {
            let role = [Role::Store, Role::Lead].get(place).copied().unwrap_or(Role::Node);
            let name = if role == Role::Store { STORE.to_owned() } else { format!("node {}", share.index()) };
            let identity = Identity::generate()?;
            roster.add_server(&name, role, &identity.public())?;
            servers.push((name, identity, share));
        }
        let mut secrets = Vec::new();
        for number in 1..=owners {
            let (identity, secret) = (Identity::generate()?, OwnerSecretKey::generate(&key)?);
            roster.add_owner(&format!("owner {number}"), &identity.public(), secret.public_key())?;
            secrets.push((identity, secret));
        }

        let (_, identity, share) = servers.remove(0);
        let store = Store::new(&identity, &share, &roster)?;
        for (name, identity, share) in servers {
            network.servers.add_server(&name, Node::new(&identity, &share, &roster)?.serve()?);
        }
        let owners = secrets.iter().map(|(identity, secret)| Owner::new(identity, secret, &roster));
        Ok(Self { key, store, owners: owners.collect::<veilfit::Result<_>>()?, roster })
    }
}
