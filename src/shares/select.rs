//! The least values of each row, and a vote among them. No comparison is opened.

use super::network::Network;
use super::{Bits, Party, Secret, Shared, secret};
use crate::base::{Result, ensure};
use crate::paillier::Range;

/// The bits that tell `count` things apart.
fn bits_for(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

impl Party {
    /// The widest values that [`Self::commonest_among_least`] takes.
    pub fn widest_to_rank(columns: usize, classes: usize) -> usize {
        128 - bits_for(columns) - bits_for(classes)
    }

    /// For each row of `x`, the commonest label among its `k` least values. Of equal values the earlier counts,
    /// and of equally common labels the lowest.
    ///
    /// `labels` has this side's share of each column's label, which is below `classes`. Progress events name the
    /// two steps "nearest" and "vote".
    pub async fn commonest_among_least(
        &mut self,
        x: &Shared,
        labels: &[u128],
        classes: usize,
        k: usize,
    ) -> Result<Shared> {
        // Each value gets its position and its label appended below it: one breaks ties, the other rides along.
        let (columns, label_bits) = (labels.len(), bits_for(classes));
        let tag_bits = bits_for(columns) + label_bits;
        let tag = |column: usize| labels[column].wrapping_add(self.my_part(column as u128) << label_bits);
        let (mut keys, width) = tagged(x, columns, tag_bits, tag)?;
        let network = Network::new(columns, k);
        for layer in 0..network.depth() {
            self.order_pairs(&mut keys, width, columns, &network.pairs(layer)).await?;
            self.net.progress("nearest", layer + 1, network.depth()).await;
        }
        let voters = secret((0..x.len() / columns * k).map(|i| keys[i / k * columns + network.outputs()[i % k]]));
        let votes = self.count_votes(&voters, label_bits, classes, k).await?;
        let winners = self.argmax(&votes, classes).await?;
        self.net.progress("vote", 1, 1).await;
        Ok(winners)
    }

    /// For each `k` voters, how many have each class in their low `label_bits` bits.
    async fn count_votes(&mut self, voters: &[u128], label_bits: usize, classes: usize, k: usize) -> Result<Shared> {
        // Shares a and b make class c exactly if c − a and b agree in every bit.
        let ballots = secret((0..voters.len() * classes).map(|index| {
            let (share, class) = (voters[index / (classes * k) * k + index % k], (index / k % classes) as u128);
            if self.is_store() { class.wrapping_sub(share) } else { share }
        }));
        let mut differences = Bits::of_values(&ballots, label_bits);
        differences.resize(label_bits.max(1), Bits::zero(ballots.len()));
        let agree = self.none(&differences).await?;
        let width = Shared::width_for(&Range::integers(0, k as i128)?);
        self.to_integers(&[&agree], width).await?[0].row_sums(k)
    }

    /// The position of the greatest value in each row of `columns`; of equal ones, the first.
    pub async fn argmax(&mut self, x: &Shared, columns: usize) -> Result<Shared> {
        // Minus the position breaks ties and rides along. The least of the negated keys is the winner.
        let positions = Range::integers(0, columns as i128 - 1)?;
        let tag_bits = Shared::width_for(&positions);
        let (mut keys, width) = tagged(x, columns, tag_bits, |column| self.my_part(column as u128).wrapping_neg())?;
        keys.iter_mut().for_each(|key| *key = key.wrapping_neg());
        let network = Network::new(columns, 1);
        for layer in 0..network.depth() {
            self.order_pairs(&mut keys, width, columns, &network.pairs(layer)).await?;
        }
        Shared::new(secret(keys.chunks(columns).map(|row| row[network.outputs()[0]])), tag_bits, positions)
    }

    /// In each row of `columns` keys, puts the lesser of each pair first. Keys differ by less than 2^(width − 1).
    async fn order_pairs(
        &mut self,
        keys: &mut [u128],
        width: usize,
        columns: usize,
        pairs: &[[usize; 2]],
    ) -> Result<()> {
        let mut gaps = Secret::new(Vec::with_capacity(keys.len() / columns * pairs.len()));
        for row in keys.chunks(columns) {
            gaps.extend(pairs.iter().map(|&[first, second]| row[second].wrapping_sub(row[first])));
        }
        let reversed = self.add_private(&Bits::of_values(&gaps, width), width - 1).await?.remove(0);
        let moves = self.products(&[(&reversed, &gaps)], width).await?.remove(0);
        for (row, moves) in keys.chunks_mut(columns).zip(moves.chunks(pairs.len())) {
            for (&[first, second], &gap) in pairs.iter().zip(moves) {
                (row[first], row[second]) = (row[first].wrapping_add(gap), row[second].wrapping_sub(gap));
            }
        }
        Ok(())
    }
}

/// Each value times 2^tag_bits plus its column's tag, and the width of those keys.
fn tagged(x: &Shared, columns: usize, tag_bits: usize, tag: impl Fn(usize) -> u128) -> Result<(Secret<u128>, usize)> {
    let bits = Shared::width_for(x.range());
    ensure!(bits + tag_bits <= 128, Range, "values of {bits} bits are too wide to rank");
    let keys = x.shares.iter().enumerate().map(|(index, value)| (value << tag_bits).wrapping_add(tag(index % columns)));
    Ok((secret(keys), bits + tag_bits))
}
