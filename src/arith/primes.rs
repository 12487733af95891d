//! The search for primes, and trial division. The search is not constant-time.

use std::sync::LazyLock;

use zeroize::Zeroizing;

use super::kernel::{Kernels, Words};
use super::montgomery::{Modulus, Multiplier};
use super::{Nat, Ring};
use crate::base::threads::spread;
use crate::base::{Rng, threads};

/// The search sieves by the primes below this.
const SIEVE_BOUND: usize = 1 << 21;
/// Candidates sieved at once: about twice as many as it takes to hold a 1536-bit safe prime.
const WINDOW: usize = 1 << 20;
/// A composite passes each round of Miller and Rabin's test with a chance of at most 1/4.
const ROUNDS: usize = 64;
/// A public modulus may have no factor below this.
pub(crate) const SMALL_FACTOR_BOUND: usize = 1 << 16;

fn odd_primes_below(bound: usize) -> Vec<u64> {
    let mut composite = vec![false; bound];
    for odd in (3..=bound.isqrt()).step_by(2) {
        composite.iter_mut().skip(odd * odd).step_by(2 * odd).for_each(|multiple| *multiple = true);
    }
    (3..bound).step_by(2).filter(|&odd| !composite[odd]).map(|prime| prime as u64).collect()
}

/// Each of the primes, all below 2²¹, with `n` modulo it. Three share one long division.
fn residues<'a>(n: &'a Nat, primes: &'a [u64]) -> impl Iterator<Item = (u64, u64)> + 'a {
    primes.chunks(3).flat_map(|three| {
        let rest = n.rem_word(three.iter().product());
        three.iter().map(move |&prime| (prime, rest % prime))
    })
}

/// Whether an odd prime below [`SMALL_FACTOR_BOUND`] divides `n`.
pub(crate) fn has_small_factor_public(n: &Nat) -> bool {
    static PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| odd_primes_below(SMALL_FACTOR_BOUND));
    residues(n, &PRIMES).any(|(_, rest)| rest == 0)
}

/// Those odd candidates, all of one capacity, for which 2^(n−1) ≡ 1. Every prime is among them.
pub(crate) fn passing_fermat(candidates: &[Nat]) -> Vec<&Nat> {
    let kernel = Kernels::chosen().for_count(candidates.len());
    let groups = spread(candidates.chunks(kernel.lanes()), |group| {
        let modulus = Modulus::new(kernel, group, 1);
        let exponents: Vec<_> = group.iter().map(|n| n.wrapping_sub(&1.into())).collect();
        let (mut two, mut power) = (Words::zero(modulus.block_len()), Words::zero(modulus.block_len()));
        let mut multiplier = Multiplier::new(&modulus);
        multiplier.enter(&mut two, &vec![Nat::from(2); group.len()]);
        multiplier.pow(&mut power, &[(&two, group[0].capacity())], |_, lane| &exponents[lane % group.len()]);
        multiplier.leave(&mut power);
        let passing = group.iter().enumerate().filter(|&(lane, _)| modulus.read_lane(&power, lane).is_one().to_bool());
        passing.map(|(_, n)| n).collect::<Vec<_>>()
    });
    groups.concat()
}

/// Miller and Rabin's test of an odd number above 2. Unlike a library's, it leaves no copy of `n` unwiped.
pub(crate) fn is_prime(n: &Nat, rng: &mut Rng) -> bool {
    let (ring, minus_one) = (Ring::modulo(n), n.wrapping_sub(&1.into()));
    let twos = (1..n.capacity()).find(|&place| n.bit(place).to_bool()).expect("n is above 2");
    let bases: Vec<_> = (0..ROUNDS).map(|_| Nat::random(2 * n.capacity(), rng)).collect();
    let mut powers = ring.pow(&ring.enter(&bases), &n.slice(twos, n.capacity()), n.capacity());
    let mut passed: Vec<_> = ring.leave(&powers).iter().map(Nat::is_one).collect();
    for _ in 0..twos {
        passed.iter_mut().zip(ring.leave(&powers)).for_each(|(passed, power)| *passed |= power.equals(&minus_one));
        powers = ring.mul(&powers, &powers);
    }
    passed.iter().all(|passed| passed.to_bool())
}

/// Whether a large p and (p − 1)/2 are both prime. Given the second, Fermat's test proves the first (Pocklington).
pub(crate) fn is_safe_prime(p: &Nat, rng: &mut Rng) -> bool {
    p.rem_word(12) == 11
        && !passing_fermat(std::slice::from_ref(p)).is_empty()
        && is_prime(&p.slice(1, p.capacity()), rng)
}

/// A random prime that is 3 modulo 4, with its top two bits set.
pub(crate) fn blum_prime(bits: usize, rng: &mut Rng) -> Nat {
    let primes = odd_primes_below(1 << 12);
    loop {
        let candidates = std::iter::repeat_with(|| candidate(bits, rng));
        let round: Vec<_> = candidates.filter(|n| residues(n, &primes).all(|(_, rest)| rest != 0)).take(8).collect();
        if let Some(p) = passing_fermat(&round).into_iter().find(|p| is_prime(p, rng)) {
            return p.clone();
        }
    }
}

/// A random number that is 3 modulo 4, with its top two bits set.
fn candidate(bits: usize, rng: &mut Rng) -> Nat {
    let mut n = Nat::random(bits, rng);
    n.set_field(bits - 2, 0b11);
    n.set_field(0, 0b11);
    n
}

/// A random prime p with (p − 1)/2 prime. Its top two bits are set, so a product of two has `2·bits` bits.
pub(crate) fn safe_prime(bits: usize, rng: &mut Rng) -> Nat {
    let primes = odd_primes_below(SIEVE_BOUND);
    loop {
        let start = candidate(bits, rng);
        let offsets = sieve(&start, &primes);
        for round in offsets.chunks(2 * Kernels::chosen().batch.lanes() * threads().min(64)) {
            let candidates: Vec<_> =
                round.iter().map(|&offset| start.wrapping_add(&u128::from(offset).into())).collect();
            for p in passing_fermat(&candidates) {
                if p.bits() == bits && !passing_fermat(&[p.slice(1, bits)]).is_empty() && is_safe_prime(p, rng) {
                    return p.clone();
                }
            }
        }
    }
}

/// The offsets 4i for which none of the primes divides p = start + 4i or (p − 1)/2.
fn sieve(start: &Nat, primes: &[u64]) -> Zeroizing<Vec<u32>> {
    let mut struck = Zeroizing::new(vec![false; WINDOW]);
    for (prime, rest) in residues(start, primes) {
        let quarter = prime.div_ceil(2).pow(2) % prime;
        for forbidden in [0, 1] {
            let first = (forbidden + prime - rest) * quarter % prime;
            struck.iter_mut().skip(first as usize).step_by(prime as usize).for_each(|candidate| *candidate = true);
        }
    }
    let mut offsets = Zeroizing::new(Vec::with_capacity(WINDOW / 64));
    offsets.extend((0..WINDOW).filter(|&i| !struck[i]).map(|i| 4 * i as u32));
    offsets
}
