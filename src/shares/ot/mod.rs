//! Random oblivious transfer in both directions, the source of all correlated randomness.
//!
//! In one transfer the *sender* gets two random 128-bit pads, and the *chooser* gets the one that
//! its secret bit picks. The seeds for this are made on first use, and stay with the link.

mod base;
mod extension;
mod seeds;
mod selection;

pub(super) use extension::Stretcher;
use extension::{Chooser, Sender};

use super::{Party, Secret};
use crate::base::{Result, error};

/// The most 64-transfer words in one round, which bounds memory and the work between two events.
pub(super) const WORDS_PER_ROUND: usize = 1 << 12;

/// This side's part in the transfers of one link.
struct Transfers {
    chooser: Chooser,
    sender: Sender,
}

/// This side's pads from one round.
pub(super) struct Pads {
    /// One for each of its choices.
    pub chosen: Secret<u128>,
    /// Both for each of the peer's.
    pub offered: [Secret<u128>; 2],
}

impl Party {
    /// One transfer for each bit of `choices`, and for each of the peer's `offered` words of choices.
    pub(super) async fn transfer(&mut self, choices: &[u64], offered: usize) -> Result<Pads> {
        let mut transfers = match self.take() {
            Some(transfers) => transfers,
            // The set-up's future holds a large table. Unboxed, it would be part of every future that transfers.
            None => Box::new(Box::pin(self.set_up_transfers()).await?),
        };
        let (message, chosen) = transfers.chooser.extend(choices);
        let offered = transfers.sender.extend(&self.exchange(message).await?, offered)?;
        self.keep(transfers);
        Ok(Pads { chosen, offered })
    }

    /// Each side is the base sender for the direction in which it will choose.
    async fn set_up_transfers(&mut self) -> Result<Transfers> {
        let delta = zeroize::Zeroizing::new(u128::from_le_bytes(self.rng.array()));
        let base = self.base_transfers(!*delta).await?;
        let (all_seeds, sums) = seeds::grow([&base.offered[0], &base.offered[1]], &mut self.rng);
        let sums = self
            .exchange(sums)
            .await?
            .as_slice()
            .try_into()
            .map_err(|_| error!(Format, "the seed trees have the wrong size"))?;
        let all_but_one = seeds::regrow(*delta, &base.chosen, &sums);
        Ok(Transfers { chooser: Chooser::new(&all_seeds), sender: Sender::new(*delta, &all_but_one) })
    }
}
