//! What the store, the nodes and the owners do together. docs/protocols.md explains each protocol.
//!
//! `job` is the frame that every protocol and learner fits. `consent`, `seal` and `certificate` are the signed
//! statements that a job rests on. `opening`, `masking`, `claims` and `convert` take values from ciphertexts to shares
//! and back.

mod certificate;
mod claims;
mod compare;
mod consent;
mod convert;
mod deliver;
mod job;
mod ln;
mod masking;
mod multiply;
mod node;
mod opening;
mod owner;
mod seal;
mod secure_sum;
mod store;

pub(crate) use certificate::Provenance;
pub(crate) use compare::{Compare, CompareOpenly};
pub use consent::UploadId;
pub(crate) use consent::{Consent, Header, Withdrawal};
pub(crate) use convert::Output;
pub(crate) use deliver::{Deliver, answer_subject};
pub use job::Journal;
pub(crate) use job::{AtStore, Description, Encrypted, Job, Side, Source, check_upload};
pub(crate) use ln::Ln;
pub use ln::Logarithms;
pub(crate) use multiply::Multiply;
pub use node::Node;
pub(crate) use node::Request;
pub use owner::Owner;
pub(crate) use seal::{QueryForm, QueryHeader, Sealed, SealedShares};
pub(crate) use secure_sum::Terms;
pub use secure_sum::{Aggregator, Federation, MAX_ORGANISATIONS, Organisation};
pub use store::Store;
