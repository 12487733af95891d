//! The proofs in uploads and owner keys, read and checked from docs/formats.md alone.

use chacha20::ChaCha20Rng;
use num_bigint_dig::BigUint;
use rand_core::{Rng, SeedableRng};

use super::parties::file;
use super::seals::{B, BODY, PROOF_BYTES, field, with_length};

/// N and g.
pub fn modulus_and_base() -> [BigUint; 2] {
    let (n, g) = file("v1/dealer.public-key")[BODY + 8..][..3 * B].split_at(B);
    [n, g].map(BigUint::from_bytes_le)
}

/// The first bytes of the ChaCha20 stream with this key.
pub fn stream(key: &[u8], len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    ChaCha20Rng::from_seed(key.try_into().unwrap()).fill_bytes(&mut bytes);
    bytes
}

/// A proof, with what it is about.
pub struct Proof {
    pub commitment: BigUint,
    pub w: BigUint,
    pub z: BigUint,
    pub weights: Vec<BigUint>,
    pub ciphertexts: Vec<BigUint>,
    /// Those of an upload that is under its owner's key.
    pub second_halves: Vec<BigUint>,
}

impl Proof {
    /// Of an upload with one vector.
    pub fn of_upload(upload: &[u8]) -> Self {
        let signed = field(upload, BODY).unwrap();
        let (proof, vector) = upload[signed.end + 64..upload.len() - 32].split_at(PROOF_BYTES);
        let maximum = field(vector, field(vector, 0).unwrap().end).unwrap();
        let (&has_owner, numbers) = vector[maximum.end + 3 * 8..].split_first().unwrap();
        let numbers = &numbers[usize::from(has_owner) * 2 * B..];
        let (ciphertexts, second_halves) = numbers.split_at(numbers.len() >> has_owner);
        Self::new(upload, proof, &upload[signed], ciphertexts, second_halves)
    }

    pub fn of_owner_key(saved: &[u8]) -> Self {
        let (h, rest) = saved[BODY + 8 + 3 * B..saved.len() - 32].split_at(2 * B);
        Self::new(saved, &rest[1..], &[&with_length(b"owner key"), h].concat(), h, &[])
    }

    fn new(object: &[u8], proof: &[u8], context: &[u8], ciphertexts: &[u8], second_halves: &[u8]) -> Self {
        let numbers = |bytes: &[u8], width| bytes.chunks(width).map(BigUint::from_bytes_le).collect::<Vec<_>>();
        let (commitment, answers) = proof.split_at(2 * B);
        let (w, z) = answers.split_at(B);
        let transcript = [&object[BODY - 32..BODY], &with_length(context), commitment].concat();
        let key = blake3::derive_key("veilfit 2 proof: weights", &transcript);
        let ciphertexts = numbers(ciphertexts, 2 * B);
        Self {
            commitment: BigUint::from_bytes_le(commitment),
            w: BigUint::from_bytes_le(w),
            z: BigUint::from_bytes_le(z),
            weights: numbers(&stream(&key, 16 * ciphertexts.len()), 16),
            ciphertexts,
            second_halves: numbers(second_halves, 2 * B),
        }
    }

    pub fn holds(&self) -> bool {
        let [n, g] = modulus_and_base();
        let square = &n * &n;
        let left = (&self.w * &n + 1u8) * g.modpow(&self.z, &square) % &square;
        let powers = self.ciphertexts.iter().zip(&self.weights).map(|(c, weight)| c.modpow(weight, &square));
        left == powers.fold(self.commitment.clone(), |product, power| product * power % &square)
    }
}

/// The key of the stream that gives the nonce of an owner key's proof.
pub fn nonce_key(owner: &str) -> [u8; 32] {
    let saved = file(&format!("v1/{owner}.owner-secret-key"));
    let theta = &saved[BODY + 8 + 3 * B..][..B / 2];
    blake3::derive_key("veilfit 2 owner key: nonce", &[&saved[BODY - 32..BODY], theta, &[0; B / 2]].concat())
}
