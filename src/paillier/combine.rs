//! Combining partial decryptions. The result checks itself, so holders need send no proof.

use num_bigint_dig::{BigInt, BigUint, ModInverse};
use num_traits::Signed;

use super::range::magnitude;
use super::threshold::shown_with_digest;
use super::{Ciphertexts, Partial, Plaintexts, PublicKey, Split};
use crate::arith::{Nat, Residues};
use crate::base::{Result, ensure, error};

/// The quorums tried on one ciphertext. One faulty holder takes at most k + 1.
const MAX_TRIES: usize = 1000;

/// A holder's index, and its partial decryption of each ciphertext.
type Holder<'p> = (usize, &'p [Nat]);

/// What [`PublicKey::combine`] found.
#[derive(Debug)]
pub struct Combined {
    /// The vector's values.
    pub plaintexts: Plaintexts,
    /// The indices of holders whose partial decryptions proved wrong, and were replaced by spare ones.
    pub faulty: Vec<usize>,
}

impl PublicKey {
    /// Decrypts a vector from enough holders' partial decryptions, in any order. A wrong one never
    /// gives a wrong value: it is an error, or is named and passed over if there is one to spare.
    pub fn combine(&self, ciphertexts: &Ciphertexts, partials: &[&Partial]) -> Result<Combined> {
        self.id().expect(ciphertexts.key().id(), "the vector")?;
        let split =
            partials.first().ok_or_else(|| error!(Quorum, "too few partial decryptions: there are none"))?.split;
        let (integers, digest) = shown_with_digest(ciphertexts)?;
        for (place, partial) in partials.iter().enumerate() {
            let name = format!("the partial decryption by holder {}", partial.index);
            let check = || {
                self.id().expect(partial.key, &name)?;
                ensure!(partial.split == split, Quorum, "{name} is from another split of the key than the first");
                ensure!(
                    partial.digest == digest && partial.values.len() == integers.len(),
                    Quorum,
                    "{name} is of another vector"
                );
                ensure!(
                    partials[..place].iter().all(|earlier| earlier.index != partial.index),
                    Quorum,
                    "{name} is given twice"
                );
                Ok(())
            };
            check().map_err(|cause| cause.at(place))?;
        }
        let holders: Vec<_> = partials.iter().map(|partial| (partial.index, &partial.values[..])).collect();
        let (plaintexts, faulty) = combine(self, split, &ciphertexts.shown()?[0], &holders)?;
        Ok(Combined { plaintexts: ciphertexts.decode(&plaintexts)?, faulty })
    }
}

/// The plaintexts below N, and the holders found to be faulty. Needs distinct indices.
pub(crate) fn combine(
    key: &PublicKey,
    split: Split,
    ciphertexts: &Residues,
    holders: &[Holder],
) -> Result<(Vec<Nat>, Vec<usize>)> {
    let (k, given) = (split.threshold, holders.len());
    ensure!(given >= k, Quorum, "too few partial decryptions: there are {given}, and it takes {k}");
    let (mut holders, mut faulty) = (holders.to_vec(), Vec::new());
    loop {
        let place = match open(key, split, ciphertexts, &holders[..k]) {
            Ok(plaintexts) => return Ok((plaintexts, faulty)),
            Err(place) => place,
        };
        let ciphertext = key.mod_n2().gather_public(ciphertexts, 1, |_| place);
        let opens = |quorum: &[usize]| {
            let quorum: Vec<_> = quorum.iter().map(|&h| (holders[h].0, &holders[h].1[place..=place])).collect();
            open(key, split, &ciphertext, &quorum).is_ok()
        };
        // Those who spoil a quorum that works are the faulty ones.
        let sound = quorums(k, holders.len()).take(MAX_TRIES).find(|quorum| opens(quorum));
        let spoils = |sound: &[usize], h: usize| !sound.contains(&h) && !opens(&[&[h], &sound[1..]].concat());
        let found: Vec<_> = sound
            .iter()
            .flat_map(|sound| (0..holders.len()).filter(|&h| spoils(sound, h)))
            .map(|h| holders[h].0)
            .collect();
        let indices: Vec<_> = holders.iter().map(|(index, _)| index).collect();
        ensure!(
            !found.is_empty(),
            Quorum,
            "a partial decryption by one of holders {indices:?} is wrong; another holder's would tell which"
        );
        holders.retain(|(index, _)| !found.contains(index));
        faulty.extend(found);
    }
}

/// Every choice of k of 0..n, ordered so that all those within 0..m come before any that use m.
fn quorums(k: usize, n: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some((0..k).collect()), move |last: &Vec<usize>| {
        let free = (0..k).find(|&i| last[i] + 1 < last.get(i + 1).copied().unwrap_or(n))?;
        Some((0..free).chain([last[free] + 1]).chain(last[free + 1..].iter().copied()).collect())
    })
}

/// λᵢ = Δ·Π j/(j − i) over the quorum's other holders j.
fn lagrange(split: Split, i: usize, quorum: &[Holder]) -> BigInt {
    let others = || quorum.iter().map(|&(j, _)| j as i64).filter(|&j| j != i as i64);
    let numerator: BigInt = others().map(BigInt::from).product();
    BigInt::from(split.delta()) * numerator / others().map(|j| BigInt::from(j - i as i64)).product::<BigInt>()
}

/// The plaintexts from exactly k holders, or the place of a ciphertext that they fail to open.
fn open(
    key: &PublicKey,
    split: Split,
    ciphertexts: &Residues,
    quorum: &[Holder],
) -> std::result::Result<Vec<Nat>, usize> {
    let (mod_n, mod_n2, len) = (key.mod_n(), key.mod_n2(), ciphertexts.len());

    // 1. w = Π Tᵢ^(2λᵢ) mod N. For c ≡ rᴺ, that is r^(−4Δ²).
    let ones = mod_n.enter(&vec![Nat::from(1); len]);
    let (mut above, mut below) = (ones.clone(), ones);
    for &(i, partials) in quorum {
        let lambda = lagrange(split, i, quorum);
        let side = if lambda.is_negative() { &mut below } else { &mut above };
        *side = mod_n.mul(side, &mod_n.pow_public(&mod_n.enter(partials), &(magnitude(&lambda) << 1)));
    }
    let not_a_unit = || mod_n.leave(&below).iter().position(|value| value.invert(key.n()).is_none()).unwrap_or(0);
    let w = mod_n.leave(&mod_n.mul(&above, &mod_n.invert(&below).ok_or_else(not_a_unit)?));

    // 2. u = c^(4Δ²)·wᴺ mod N² is 1 + 4Δ²mN. Raising to N is one to one modulo N, so no other w gives u ≡ 1.
    let scale: BigUint = (split.delta() * split.delta()) << 2;
    let u = mod_n2.mul(&mod_n2.pow_public(ciphertexts, &scale), &mod_n2.pow_public(&mod_n2.enter(&w), key.n_public()));
    let unscale = key.residue(&scale.mod_inverse(key.n_public()).expect("N has no small factor"));
    let opened = mod_n2.map_digits(&u, |low, high| low.is_one().to_bool().then(|| high.mul(&unscale)));
    let plaintexts = opened.into_iter().enumerate().map(|(place, plaintext)| plaintext.ok_or(place));
    Ok(key.reduce(&plaintexts.collect::<std::result::Result<Vec<_>, _>>()?))
}
