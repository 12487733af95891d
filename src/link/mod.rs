//! Who the parties are, and how the servers among them talk.
//!
//! A protocol is an `async fn` over a [`Net`]. An [`Endpoint`] starts it as a [`Task`], and the
//! host carries that task's messages. Below `net`, `peer` keeps the links to one other server,
//! `channel` seals one link, and `wire` lays out the bytes.

mod channel;
mod endpoint;
pub(crate) mod envelope;
#[cfg(fuzzing)]
mod fuzzing;
mod identity;
mod local;
mod net;
mod peer;
mod roster;
mod rules;
pub(crate) mod signed;
mod statement;
mod suite;
mod task;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use endpoint::Endpoint;
#[cfg(fuzzing)]
pub use fuzzing::{BEFORE_SEALING, Unsealed};
pub use identity::{Identity, PublicIdentity};
pub(crate) use local::Run;
pub use local::{Fate, LocalNetwork, Observed, Traffic};
pub(crate) use net::Net;
pub(crate) use roster::{MAX_SERVERS, expect_party_name, expect_roster_name};
pub use roster::{Role, Roster};
pub use rules::{JobKind, Rules};
pub(crate) use statement::{Claim, Statement};
pub use task::{Event, Task};
pub(crate) use wire::MAX_PACKET_BYTES;

/// Locks even after a panic, so that dropping the task that panicked still discards its links.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
