//! Powers of bases that vary.

use num_bigint_dig::BigUint;

use super::kernel::Words;
use super::montgomery::Multiplier;
use super::{Nat, Residues, Ring};

/// The window that makes a table and the products that use it cheapest together.
fn window_bits(exponent_bits: usize) -> usize {
    (1..=5).min_by_key(|window| (1 << window) + exponent_bits / window).expect("there are five to choose from")
}

impl Ring {
    /// Every element to one secret exponent below 2^bits.
    pub fn pow(&self, x: &Residues, exponent: &Nat, bits: usize) -> Residues {
        self.build(x.len(), bits, |multiplier, block, out| {
            multiplier.pow(out, &[(self.block(x, block), bits)], |_, _| exponent)
        })
    }

    /// Each element to its own secret exponent below 2^bits.
    pub fn pow_each(&self, x: &Residues, exponents: &[Nat], bits: usize) -> Residues {
        self.product_of_powers(&[(x, exponents, bits)])
    }

    /// The product of [`Self::pow_each`] on batches of one length, for the squarings of one.
    pub fn product_of_powers(&self, powers: &[(&Residues, &[Nat], usize)]) -> Residues {
        self.build(powers[0].0.len(), powers.iter().map(|&(_, _, bits)| bits).sum(), |multiplier, block, out| {
            let bases: Vec<_> = powers.iter().map(|&(x, _, bits)| (self.block(x, block), bits)).collect();
            multiplier.pow(out, &bases, |base, lane| {
                let exponents = self.lanes_of(powers[base].1, block);
                &exponents[lane % exponents.len()]
            });
        })
    }

    /// Every element to a public exponent, by sliding windows. The elements may be secret.
    pub fn pow_public(&self, x: &Residues, exponent: &BigUint) -> Residues {
        let steps = sliding_windows(exponent);
        let odd_powers = steps.iter().flatten().max().map_or(0, |largest| largest / 2 + 1);
        self.build(x.len(), steps.len(), |multiplier, block, out| {
            let mut table = Words::zero(odd_powers * out.len());
            if odd_powers > 1 {
                out.copy_from_slice(self.block(x, block));
                multiplier.square(out);
            }
            multiplier.fill_geometric(&mut table, self.block(x, block), out);
            let modulus = multiplier.modulus;
            let entry = |digit: usize| &table[digit / 2 * modulus.block_len()..][..modulus.block_len()];
            out.copy_from_slice(steps.first().copied().flatten().map_or(&modulus.one, entry));
            for &step in steps.iter().skip(1) {
                multiplier.square(out);
                if let Some(digit) = step {
                    multiplier.mul(out, entry(digit));
                }
            }
        })
    }
}

/// The exponent in binary from the top, where an odd digit may stand for several bits that end at its place.
fn sliding_windows(exponent: &BigUint) -> Vec<Option<usize>> {
    let (bits, exponent) = (exponent.bits(), Nat::from_public(exponent));
    let window = window_bits(bits / 2) + 1;
    let mut digits = Vec::new();
    let mut place = 0;
    while place < bits {
        if exponent.field(place, 1) == 1 {
            digits.resize(place, None);
            digits.push(Some(exponent.field(place, window) as usize));
            place += window;
        } else {
            place += 1;
        }
    }
    digits.reverse();
    digits
}

impl Multiplier<'_> {
    /// Sets `out` to the product of the bases, each to the power `exponent(base, lane)`, by fixed windows that read
    /// the whole table. Each base comes with the bits of its exponents.
    pub(super) fn pow<'e>(
        &mut self,
        out: &mut [u64],
        bases: &[(&[u64], usize)],
        exponent: impl Fn(usize, usize) -> &'e Nat,
    ) {
        let longest = bases.iter().map(|&(_, bits)| bits).max().expect("there is a base");
        let (modulus, window) = (self.modulus, window_bits(longest));
        let mut tables = vec![Words::zero(out.len() << window); bases.len()];
        tables.iter_mut().zip(bases).for_each(|(table, (base, _))| self.fill_geometric(table, &modulus.one, base));
        let (mut digits, mut entry) = (Words::zero(modulus.lanes()), Words::zero(out.len()));
        let (top, mut is_first) = (|bits: usize| bits.saturating_sub(1) / window, true);
        for place in (0..=top(longest)).rev() {
            for (base, table) in tables.iter().enumerate().filter(|&(base, _)| place <= top(bases[base].1)) {
                for (lane, digit) in digits.iter_mut().enumerate() {
                    *digit = exponent(base, lane).field(place * window, window);
                }
                if std::mem::take(&mut is_first) {
                    modulus.kernel.select(out, table, &digits);
                } else {
                    modulus.kernel.select(&mut entry, table, &digits);
                    self.mul(out, &entry);
                }
            }
            if place > 0 {
                (0..window).for_each(|_| self.square(out));
            }
        }
    }

    /// Fills `table` with the blocks first, first·ratio, first·ratio², ….
    fn fill_geometric(&mut self, table: &mut [u64], first: &[u64], ratio: &[u64]) {
        let mut previous = first;
        for (place, entry) in table.chunks_mut(first.len()).enumerate() {
            entry.copy_from_slice(previous);
            if place > 0 {
                self.mul(entry, ratio);
            }
            previous = entry;
        }
    }
}
