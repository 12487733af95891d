//! One side of a two-party computation.

use std::any::Any;

use crate::base::{Result, Rng};
use crate::link::{Net, Role};

/// The store or the lead, in one job with the other.
pub(crate) struct Party {
    pub net: Net,
    pub peer: String,
    pub rng: Rng,
}

impl Party {
    pub fn new(net: &Net, peer: &str) -> Result<Self> {
        Ok(Self { net: net.clone(), peer: peer.to_owned(), rng: Rng::new()? })
    }

    /// The store is the side that adds public constants to its shares.
    pub fn is_store(&self) -> bool {
        self.net.role() == Role::Store
    }

    pub async fn send(&self, message: Vec<u8>) -> Result<()> {
        self.net.send(&self.peer, message).await
    }

    pub async fn receive(&self) -> Result<Vec<u8>> {
        self.net.receive(&self.peer).await
    }

    /// Takes what an earlier job left on the link. Call it before [`Self::keep`], even to replace that.
    pub fn take<S: Any + Send>(&self) -> Option<Box<S>> {
        self.net.take_state(&self.peer)
    }

    /// Leaves something on the link for a later job. It is lost with the link, and never saved.
    pub fn keep<S: Any + Send>(&self, state: Box<S>) {
        self.net.put_state(&self.peer, state);
    }

    /// Both sides send, then both receive.
    pub async fn exchange(&self, message: Vec<u8>) -> Result<Vec<u8>> {
        self.send(message).await?;
        self.receive().await
    }
}
