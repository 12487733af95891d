//! What the store, the nodes and the owners do together. docs/protocols.md explains each protocol.
//!
//! A protocol is one function on [`StoreSide`] and one on [`LeadSide`], side by side in one file.

mod compare;
mod convert;
mod deliver;
mod ln;
mod multiply;
mod node;
mod opening;
mod owner;
mod recipient;
mod seal;
mod secure_sum;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use deliver::{answer_subject, sign_delivery};
pub use ln::Logarithms;
pub(crate) use node::LeadSide;
pub use node::Node;
pub use owner::Owner;
pub(crate) use seal::{Sealed, SealedShares};
pub(crate) use secure_sum::Terms;
pub use secure_sum::{Aggregator, Federation, MAX_ORGANISATIONS, Organisation};
pub use store::Store;
pub(crate) use store::StoreSide;

pub(crate) use convert::Output;

use crate::base::{Result, error};

macro_rules! jobs {
    ($($job:ident = $code:literal,)+) => {
        /// What the store asks of a lead. The code is the first message of a job.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Job {
            $($job = $code,)+
        }

        impl Job {
            fn from_message(message: &[u8]) -> Result<Self> {
                match message {
                    $([$code] => Ok(Self::$job),)+
                    _ => Err(error!(Format, "the store asks for a job that this release does not know")),
                }
            }
        }
    };
}

jobs! {
    Multiply = 1,
    Compare = 2,
    CompareOpenly = 3,
    Ln = 4,
    Deliver = 5,
    TrainText = 6,
    ClassifyText = 7,
    MineItemsets = 50,
    TrainLogistic = 60,
    ClassifyLogistic = 61,
}
