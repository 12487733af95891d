//! A fixed network of compare-and-swap steps that finds the k least of n distinct values.
//!
//! A *sieve* compares wire i with wire i + 2ᵇ for each bit b in turn, and leaves the lesser on the lower wire.
//! A wire with j bits set in its number then exceeds the 2ʲ − 1 wires whose bits are among its own, so it is
//! out as soon as 2ʲ > k. That takes under n·⌈log₂(k + 1)⌉ comparisons (Yao's bound) in ⌈log₂ n⌉ layers.
//! Sieves repeat while they halve the field, and Batcher's merge exchange sorts what is left.

/// The layers, and the wires that end up with the k least values.
pub(super) struct Network {
    /// The wires that enter each sieve, and last those that are sorted.
    fields: Vec<Vec<usize>>,
    layers: Vec<Layer>,
    k: usize,
}

/// Place i of a field meets place i + `distance`, if `i & bit == side` and i has not lost too often.
struct Layer {
    field: usize,
    bit: usize,
    side: usize,
    distance: usize,
    most_losses: u32,
}

/// The powers of two below `n`.
fn bits_below(n: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..n.next_power_of_two().ilog2()).map(|level| 1 << level)
}

impl Network {
    /// Needs 1 ≤ k ≤ n.
    pub fn new(n: usize, k: usize) -> Self {
        let (mut fields, mut layers, most_losses) = (Vec::new(), Vec::new(), k.ilog2());
        let mut wires: Vec<_> = (0..n).collect();
        loop {
            let kept = wires.iter().enumerate().filter(|(place, _)| place.count_ones() <= most_losses);
            let (kept, field): (Vec<_>, _) = (kept.map(|(_, &wire)| wire).collect(), fields.len());
            if 2 * kept.len() > wires.len() {
                break;
            }
            layers.extend(bits_below(wires.len()).map(|bit| Layer { field, bit, side: 0, distance: bit, most_losses }));
            fields.push(std::mem::replace(&mut wires, kept));
        }
        if wires.len() > k {
            // Knuth, The Art of Computer Programming, algorithm 5.2.2M.
            let layer = |bit, side, distance| Layer { field: fields.len(), bit, side, distance, most_losses: u32::MAX };
            for bit in bits_below(wires.len()).rev() {
                layers.push(layer(bit, 0, bit));
                let higher = bits_below(wires.len()).rev().take_while(|&higher| higher > bit);
                layers.extend(higher.map(|higher| layer(bit, bit, higher - bit)));
            }
        }
        fields.push(wires);
        Self { fields, layers, k }
    }

    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// The wires that meet in a layer. The first of a pair gets the lesser value.
    pub fn pairs(&self, layer: usize) -> Vec<[usize; 2]> {
        let Layer { field, bit, side, distance, most_losses } = self.layers[layer];
        let wires = &self.fields[field];
        let meets = |place: &usize| place & bit == side && (place & (bit - 1)).count_ones() <= most_losses;
        (0..wires.len() - distance).filter(meets).map(|place| [wires[place], wires[place + distance]]).collect()
    }

    pub fn outputs(&self) -> &[usize] {
        &self.fields[self.fields.len() - 1][..self.k]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    fn layers(network: &Network) -> impl Iterator<Item = [usize; 2]> {
        (0..network.depth()).flat_map(|layer| network.pairs(layer))
    }

    /// A network that selects from all inputs of zeros and ones selects from any.
    #[test]
    fn small_networks_are_right_on_every_input() {
        for (n, k) in (1..=16).flat_map(|n| (1..=n).map(move |k| (n, k))) {
            let network = Network::new(n, k);
            let pairs: Vec<_> = layers(&network).collect();
            for input in (0..1u32 << n).filter(|input| input.count_ones() as usize == n - k) {
                let swap = |bits: u32, &[low, high]: &[usize; 2]| {
                    bits ^ ((bits >> low & !bits >> high & 1) * (1 << low | 1 << high))
                };
                let output = pairs.iter().fold(input, swap);
                assert!(network.outputs().iter().all(|wire| output >> wire & 1 == 0), "{k} of {n}: {input:b}");
            }
        }
    }

    #[test]
    fn large_networks_select_within_their_bound() {
        for (n, k) in [(1437, 3), (171, 5), (5000, 1), (4097, 8), (30_000, 31), (700, 699)] {
            let (network, mut values) = (Network::new(n, k), Rng::seeded(1).vec::<u64>(n).to_vec());
            let mut sorted = values.clone();
            sorted.sort_unstable();
            for [low, high] in layers(&network) {
                (values[low], values[high]) = (values[low].min(values[high]), values[low].max(values[high]));
            }
            let mut found: Vec<_> = network.outputs().iter().map(|&wire| values[wire]).collect();
            found.sort_unstable();
            assert_eq!(found, sorted[..k]);
        }
        assert!(layers(&Network::new(100_000, 3)).count() < 201_000);
        assert_eq!(layers(&Network::new(1000, 1)).count(), 999);
    }
}
