//! Proofs that whoever made some ciphertexts knows what is in them, so that it cannot have copied another's.
//!
//! This is Schnorr's proof, batched, and made non-interactive by hashing. For ciphertexts cⱼ = (1 + mⱼN)·g^eⱼ:
//!
//! 1. The prover commits to A = (1 + μN)·g^ρ, for random μ and ρ.
//! 2. A hash of the context and A gives a weight rⱼ of 128 bits for each ciphertext.
//! 3. The prover answers w = μ + Σ rⱼmⱼ mod N and z = ρ + Σ rⱼeⱼ.
//! 4. The verifier checks that (1 + wN)·gᶻ = A·Π cⱼ^rⱼ.
//!
//! Two answers for weights that differ at j alone give mⱼ, since N has no factor as small as their difference.
//! Under an owner's key h = g^θ, a first half has e = θx. The key itself is proved as a ciphertext of 0, with w = 0.

use num_bigint_dig::BigUint;

use super::{Ciphertexts, OwnerSecretKey, Packing, Plaintexts, PublicKey, Shape};
use crate::arith::{Nat, Residues};
use crate::base::codec::{Reader, Writer, encode};
use crate::base::{Result, Rng, ensure, error};

const WEIGHT_BITS: usize = 128;
/// What ρ has more than one exponent: a weight, a sum of up to 2³² terms, and a margin of 63 bits.
const NONCE_EXTRA_BITS: usize = WEIGHT_BITS + 32 + 63;

/// A, w and z.
#[derive(Clone)]
pub(crate) struct Proof {
    commitment: Nat,
    plaintext: Nat,
    exponent: Nat,
}

/// Encrypts vectors, and remembers how, to prove them all at once.
pub(crate) struct Prover<'k> {
    key: &'k PublicKey,
    owner: Option<&'k OwnerSecretKey>,
    plaintexts: Vec<Nat>,
    exponents: Vec<Nat>,
    rng: Rng,
}

impl<'k> Prover<'k> {
    /// For vectors under `key`, and under the key of `owner` if there is one.
    pub fn new(key: &'k PublicKey, owner: Option<&'k OwnerSecretKey>) -> Result<Self> {
        Ok(Self { key, owner, plaintexts: Vec::new(), exponents: Vec::new(), rng: Rng::new()? })
    }

    pub fn encrypt(&mut self, values: &Plaintexts, packing: Packing) -> Result<Ciphertexts> {
        let key = self.key;
        packing.expect_room(key, values.range())?;
        let owner = self.owner.map(OwnerSecretKey::public_key);
        let plaintexts = packing.encode(key, values);
        let exponents = key.short_exponents(plaintexts.len(), &mut self.rng);
        let mut halves = key.powers_of_bases(owner, &exponents);
        halves[0] = key.add_plain(&halves[0], &plaintexts);
        self.plaintexts.extend(plaintexts);
        self.exponents.extend(exponents);
        let shape = Shape::single(key, values.range().clone(), values.len());
        Ciphertexts::fit_to_show(Shape { owner: owner.cloned(), packing, ..shape }, halves)
    }

    /// The proof for all that was encrypted. The context must cover those ciphertexts, and say who made them.
    pub fn prove(mut self, context: &[u8]) -> Proof {
        let key = self.key;
        let theta = self.owner.map(OwnerSecretKey::theta);
        let mu = key.reduce(&[Nat::random(key.bits() + 128, &mut self.rng)]).remove(0);
        let rho = Nat::random(nonce_bits(key, theta.is_some()), &mut self.rng);
        let commitment = commit(key, &mu, &rho, theta.is_some());

        let weights = weights(key, context, &commitment, self.plaintexts.len());
        let plaintext = mu.add(&Nat::weighted_sum(&weights, &self.plaintexts, key.bits()));
        let exponent = Nat::weighted_sum(&weights, &self.exponents, key.exponent_bits());
        let exponent = theta.map_or(exponent.clone(), |theta| theta.mul(&exponent));
        Proof { commitment, plaintext: key.reduce(&[plaintext]).remove(0), exponent: rho.add(&exponent) }
    }
}

impl Proof {
    /// Fails unless this is [`Prover::prove`]'s for this context, and for vectors with these first halves.
    pub fn check(&self, key: &PublicKey, context: &[u8], ciphertexts: &Residues) -> Result<()> {
        ensure!(self.holds(key, context, ciphertexts), Refused, "nothing proves that its signer made its ciphertexts");
        Ok(())
    }

    /// The proof that `h` is g^θ. It is the same each time, since its nonce is a hash of θ.
    ///
    /// Two answers for one nonce give θ away. So any change to the weights must change the nonce's context too.
    pub(super) fn of_owner_key(key: &PublicKey, h: &Nat, theta: &Nat) -> Self {
        let secret = zeroize::Zeroizing::new(encode(|writer| theta.write(writer.raw(&key.id().0), key.bytes())));
        let mut rng = Rng::derived("veilfit 2 owner key: nonce", &secret);
        let rho = Nat::random(nonce_bits(key, false), &mut rng);
        let commitment = commit(key, &Nat::from(0), &rho, false);
        let weight = weights(key, &owner_key_context(key, h), &commitment, 1)[0];
        Self { commitment, plaintext: Nat::from(0), exponent: rho.add(&theta.mul(&weight.into())) }
    }

    /// Fails unless this is [`Self::of_owner_key`]'s for `h`.
    pub(super) fn check_owner_key(&self, key: &PublicKey, h: &Nat) -> Result<()> {
        let as_ciphertext = key.mod_n2().enter(std::slice::from_ref(h));
        let holds = self.plaintext.bits() == 0 && self.holds(key, &owner_key_context(key, h), &as_ciphertext);
        ensure!(holds, Format, "nothing proves that the maker of the owner's key knows its secret");
        Ok(())
    }

    fn holds(&self, key: &PublicKey, context: &[u8], ciphertexts: &Residues) -> bool {
        let ring = key.mod_n2();
        let weights = weights(key, context, &self.commitment, ciphertexts.len());
        let weighted = ring.weighted_product_public(ciphertexts, &weights, WEIGHT_BITS);
        let right = ring.leave(&ring.mul(&ring.enter(std::slice::from_ref(&self.commitment)), &weighted));
        let is_long = self.exponent.bits() > nonce_bits(key, false) + 1;
        commit(key, &self.plaintext, &self.exponent, is_long).equals(&right[0]).to_bool()
    }

    pub fn write(&self, key: &PublicKey, writer: &mut Writer) {
        self.commitment.write(writer, 2 * key.bytes());
        self.plaintext.write(writer, key.bytes());
        self.exponent.write(writer, exponent_bytes(key));
    }

    pub fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        key.g()
            .ok_or_else(|| error!(Format, "a key from another library has no g, so nothing under it has a proof"))?;
        let commitment = Nat::read(reader, 2 * key.bytes())?;
        let plaintext = Nat::read(reader, key.bytes())?;
        let exponent = Nat::read(reader, exponent_bytes(key))?;
        ensure!(plaintext.less_than(key.n()).to_bool(), Format, "a proof's answer is not below N");
        Ok(Self { commitment, plaintext, exponent })
    }
}

/// The length of ρ. It is long if the exponents are products θx.
fn nonce_bits(key: &PublicKey, is_long: bool) -> usize {
    (1 + usize::from(is_long)) * key.exponent_bits() + NONCE_EXTRA_BITS
}

/// The room for z, which is at most one bit longer than ρ.
fn exponent_bytes(key: &PublicKey) -> usize {
    (nonce_bits(key, true) + 1) / 8
}

/// (1 + mN)·gᵉ, for an exponent at most one bit longer than [`nonce_bits`].
fn commit(key: &PublicKey, plaintext: &Nat, exponent: &Nat, is_long: bool) -> Nat {
    // The table of g takes exponents of one length, so a longer one goes in pieces, joined by Horner's rule.
    let ring = key.mod_n2();
    let mut lengths = vec![NONCE_EXTRA_BITS + 1, key.exponent_bits()];
    lengths.extend(is_long.then_some(key.exponent_bits()));
    let mut end: usize = lengths.iter().sum();
    let mut power: Option<Residues> = None;
    for &bits in lengths.iter().rev() {
        end -= bits;
        let piece = key.powers_of_bases(None, &[exponent.slice(end, bits)]).remove(0);
        let shifted = power.map(|higher| ring.pow_public(&higher, &(BigUint::from(1u8) << bits)));
        power = Some(shifted.map_or(piece.clone(), |higher| ring.mul(&higher, &piece)));
    }
    let power = power.expect("there are two pieces or more");
    ring.leave(&key.add_plain(&power, std::slice::from_ref(plaintext))).remove(0)
}

fn weights(key: &PublicKey, context: &[u8], commitment: &Nat, count: usize) -> Vec<u128> {
    let transcript = encode(|writer| commitment.write(writer.raw(&key.id().0).bytes(context), 2 * key.bytes()));
    Rng::derived("veilfit 2 proof: weights", &transcript).vec::<u128>(count).to_vec()
}

fn owner_key_context(key: &PublicKey, h: &Nat) -> Vec<u8> {
    encode(|writer| h.write(writer.text("owner key"), 2 * key.bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::codec::decode;
    use crate::paillier::{Range, fixtures};

    fn values(len: i64) -> Plaintexts {
        Plaintexts::from_i64(&Range::integers(-99, 99).unwrap(), &Vec::from_iter(-9..len - 9)).unwrap()
    }

    #[test]
    fn a_proof_holds_for_its_own_ciphertexts_and_context_alone() {
        let secret = fixtures::secret_key();
        let key = secret.public_key();
        let owner = OwnerSecretKey::generate(key).unwrap();
        for owner in [None, Some(&owner)] {
            let mut prover = Prover::new(key, owner).unwrap();
            let vectors = [1, 20].map(|len| prover.encrypt(&values(len), Packing::single(key)).unwrap());
            let saved = encode(|writer| prover.prove(b"ann").write(key, writer));
            let proof = decode(&saved, |reader| Proof::read(key, reader)).unwrap();

            assert_eq!(secret.decrypt(&vectors[1]).unwrap().to_i64(), values(20).to_i64());
            let check = |context, vectors: &[Ciphertexts]| {
                proof.check(
                    key,
                    context,
                    &key.mod_n2().concat(&Vec::from_iter(vectors.iter().map(Ciphertexts::residues))),
                )
            };
            assert_eq!(check(b"ann", &vectors), Ok(()));
            assert!(check(b"bob", &vectors).is_err());
            assert!(check(b"ann", &vectors[..1]).is_err());
            let refreshed = [vectors[0].refresh().unwrap(), vectors[1].clone()];
            assert!(check(b"ann", &refreshed).is_err());
        }
    }

    #[test]
    fn a_ciphertext_cannot_pass_for_an_owners_key() {
        let key = fixtures::secret_key().public_key().clone();
        let mut prover = Prover::new(&key, None).unwrap();
        let vector = prover.encrypt(&values(1), Packing::single(&key)).unwrap();
        let h = key.mod_n2().leave(vector.residues()).remove(0);
        let proof = prover.prove(&owner_key_context(&key, &h));
        assert_eq!(proof.check(&key, &owner_key_context(&key, &h), vector.residues()), Ok(()));
        assert!(proof.check_owner_key(&key, &h).is_err());
    }
}
