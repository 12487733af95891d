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
use crate::base::Result;
use crate::base::codec::{decode, encode};

/// The most 64-transfer words in one round, which bounds memory and the work between two events.
pub(super) const WORDS_PER_ROUND: usize = 1 << 12;

/// This side's part in the transfers of one link.
struct Transfers {
    chooser: Chooser,
    sender: Sender,
    hash_keys: HashKeys,
}

/// The public key of the hash in each direction. With one key for all, work against one link would count for all.
#[derive(Clone, Copy)]
pub(super) struct HashKeys {
    /// Where this side chooses.
    pub chosen: u128,
    /// Where the peer does.
    pub offered: u128,
}

/// This side's pads from one round.
pub(super) struct Pads {
    /// One for each of its choices.
    pub chosen: Secret<u128>,
    /// Both for each of the peer's.
    pub offered: [Secret<u128>; 2],
    pub hash_keys: HashKeys,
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
        let hash_keys = transfers.hash_keys;
        self.keep(transfers);
        Ok(Pads { chosen, offered, hash_keys })
    }

    /// Each side is the base sender for the direction in which it will choose.
    async fn set_up_transfers(&mut self) -> Result<Transfers> {
        let delta = zeroize::Zeroizing::new(u128::from_le_bytes(self.rng.array()));
        let (chosen, offered) = self.base_transfers(!*delta).await?;
        let (all_seeds, sums) = seeds::grow([&offered[0], &offered[1]], &mut self.rng);
        // The sender, whose pads the hash protects, picks its key.
        let my_key = self.rng.array();
        let message = self.exchange(encode(|writer| _ = writer.raw(&my_key).raw(&sums))).await?;
        let (their_key, sums) = decode(&message, |reader| Ok((reader.array()?, reader.array()?)))?;
        let hash_keys = HashKeys { chosen: u128::from_le_bytes(their_key), offered: u128::from_le_bytes(my_key) };
        let all_but_one = seeds::regrow(*delta, &chosen, &sums);
        Ok(Transfers {
            chooser: Chooser::new(&all_seeds, hash_keys.chosen),
            sender: Sender::new(*delta, &all_but_one, hash_keys.offered),
            hash_keys,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::link::testing::{Duo, LEAD, STORE};

    #[test]
    fn each_link_and_direction_has_its_own_hash() {
        let side = |net, peer| async move { Ok(Party::new(&net, peer)?.transfer(&[0], 1).await?.hash_keys) };
        let mut keys = BTreeSet::new();
        for _ in 0..2 {
            let (store, lead) = Duo::new().run(|net| side(net, LEAD), |net| side(net, STORE));
            let [store, lead] = [store, lead].map(Result::unwrap);
            assert_eq!((store.chosen, store.offered), (lead.offered, lead.chosen));
            keys.extend([store.chosen, store.offered]);
        }
        assert_eq!(keys.len(), 4);
    }
}
