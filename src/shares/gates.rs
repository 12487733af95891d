//! The two products that need the other side: a bit times bits, and a bit times an integer.
//!
//! Both turn a random transfer into shares of choice·y. The sender has y and pads p₀ and p₁, and sends
//! e = p₀ − p₁ + y. The chooser's p_choice + choice·e is then p₀ + choice·y, and the sender keeps −p₀.

use super::ot::WORDS_PER_ROUND;
use super::transpose::bit_planes;
use super::{Bits, Party, Secret, pack_integers, secret, unpack_integers};
use crate::base::Result;
use crate::base::codec::{decode, encode};

/// The bits in a pad: the most that one transfer multiplies.
const MAX_FAN: usize = 128;

impl Party {
    /// For each gate, its first bit and each of its others. A gate costs two transfers per value, and
    /// two bits more for each of the others, so gates with a common bit are best made one.
    pub async fn and_each(&mut self, gates: &[(&Bits, Vec<&Bits>)]) -> Result<Vec<Vec<Bits>>> {
        let mut products: Vec<Vec<_>> = gates.iter().map(|(x, ys)| vec![Bits::zero(x.len()); ys.len()]).collect();
        // A piece is one word of one gate, and up to MAX_FAN of its others.
        let mut pieces = Vec::new();
        for (gate, (x, ys)) in gates.iter().enumerate() {
            for first in (0..ys.len()).step_by(MAX_FAN) {
                pieces.extend((0..x.words.len()).map(|word| (gate, word, first..ys.len().min(first + MAX_FAN))));
            }
        }
        for round in pieces.chunks(WORDS_PER_ROUND) {
            let choices = secret(round.iter().map(|&(gate, word, _)| gates[gate].0.words[word]));
            let pads = self.transfer(&choices, round.len()).await?;
            let [mut zero, mut one] = [(); 2].map(|()| secret([0; MAX_FAN]));

            let corrections = encode(|writer| {
                for (piece, (gate, word, fan)) in round.iter().cloned().enumerate() {
                    bit_planes(&pads.offered[0][64 * piece..][..64], &mut zero[..fan.len()]);
                    bit_planes(&pads.offered[1][64 * piece..][..64], &mut one[..fan.len()]);
                    for (plane, other) in fan.enumerate() {
                        let y = gates[gate].1[other].words[word];
                        writer.u64(zero[plane] ^ one[plane] ^ y);
                        products[gate][other].words[word] = zero[plane] ^ choices[piece] & y;
                    }
                }
            });
            decode(&self.exchange(corrections).await?, |reader| {
                for (piece, (gate, word, fan)) in round.iter().cloned().enumerate() {
                    bit_planes(&pads.chosen[64 * piece..][..64], &mut zero[..fan.len()]);
                    for (plane, other) in fan.enumerate() {
                        products[gate][other].words[word] ^= zero[plane] ^ choices[piece] & reader.u64()?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(products)
    }

    /// `x` and each of `ys`.
    pub async fn and(&mut self, x: &Bits, ys: &[Bits]) -> Result<Vec<Bits>> {
        Ok(self.and_each(&[(x, ys.iter().collect())]).await?.remove(0))
    }

    /// Whether none of the bits, at least one, is set.
    pub async fn none(&mut self, bits: &[Bits]) -> Result<Bits> {
        let mut clear: Vec<_> = bits.iter().map(|bit| self.not(bit)).collect();
        while clear.len() > 1 {
            let odd = (clear.len() % 2 == 1).then(|| clear.remove(0));
            let gates: Vec<_> = clear.chunks(2).map(|pair| (&pair[0], vec![&pair[1]])).collect();
            clear = self.and_each(&gates).await?.into_iter().flatten().chain(odd).collect();
        }
        Ok(clear.remove(0))
    }

    /// Whether any of the bits, at least one, is set.
    pub async fn any(&mut self, bits: &[Bits]) -> Result<Bits> {
        let none = self.none(bits).await?;
        Ok(self.not(&none))
    }

    /// Shares modulo 2^width of (my choice)·(peer's offer) + (peer's choice)·(my offer), for each bit of
    /// the choices. A side may have no choices, and then its peer has no offers.
    pub(super) async fn cross(&mut self, choices: &[u64], offers: &[u128], width: usize) -> Result<Secret<u128>> {
        let words = choices.len().max(offers.len() / 64);
        let mut shares = Secret::new(vec![0u128; 64 * words]);
        for (round, shares) in shares.chunks_mut(64 * WORDS_PER_ROUND).enumerate() {
            let choices = choices.chunks(WORDS_PER_ROUND).nth(round).unwrap_or_default();
            let offers = offers.chunks(64 * WORDS_PER_ROUND).nth(round).unwrap_or_default();
            let pads = self.transfer(choices, offers.len() / 64).await?;
            let [zeros, ones] = &pads.offered;

            shares.iter_mut().zip(zeros.iter()).for_each(|(share, zero)| *share = zero.wrapping_neg());
            let corrections = offers
                .iter()
                .zip(zeros.iter().zip(ones.iter()))
                .map(|(y, (zero, one))| zero.wrapping_sub(*one).wrapping_add(*y));
            let corrections = self.exchange(encode(|writer| pack_integers(writer, corrections, width))).await?;
            let corrections = decode(&corrections, |reader| unpack_integers(reader, pads.chosen.len(), width))?;
            for (index, ((share, pad), correction)) in
                shares.iter_mut().zip(pads.chosen.iter()).zip(corrections).enumerate()
            {
                let choice = u128::from(choices[index / 64] >> (index % 64) & 1);
                *share = share.wrapping_add(*pad).wrapping_add(correction.wrapping_mul(choice));
            }
        }
        Ok(shares)
    }

    /// For each of these private bits, shares modulo 2^width of the store's times the lead's.
    pub(super) async fn private_products(&mut self, private: &[&Bits], width: usize) -> Result<Vec<Secret<u128>>> {
        let words = secret(private.iter().flat_map(|bits| bits.words.iter().copied()));
        let shares = if self.is_store() {
            self.cross(&words, &[], width).await?
        } else {
            self.cross(&[], &secret((0..64 * words.len()).map(|i| u128::from(words[i / 64] >> (i % 64) & 1))), width)
                .await?
        };
        let mut rest = &shares[..];
        let mut take = |bits: &&Bits| {
            Secret::new(rest.split_off(..64 * bits.words.len()).expect("a share for each bit")[..bits.len()].to_vec())
        };
        Ok(private.iter().map(&mut take).collect())
    }
}
