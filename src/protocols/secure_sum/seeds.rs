//! The seeds that organisations send each other through the server.
//!
//! A sealed seed is a ciphertext under the recipient's key, then the sender's signature. A message holds one for
//! each other organisation, in the federation's order: by recipient on the way in, by sender on the way out.

use zeroize::Zeroizing;

use super::masks::Stream;
use super::{Federation, Organisation, Terms};
use crate::arith::Nat;
use crate::base::codec::{Writer, decode, encode};
use crate::base::{Result, Rng, error};
use crate::link::signed::SIGNATURE_BYTES;
use crate::paillier::PublicKey;

const PURPOSE: &str = "secure sum: seed";
/// Random bits beyond N's, so that a seed is uniform modulo N to within 2⁻¹²⁸.
const SPARE_BITS: usize = 128;

pub(super) fn sealed_bytes(recipient: &PublicKey) -> usize {
    2 * recipient.bytes() + SIGNATURE_BYTES
}

/// One run, as an organisation knows it. The id covers the federation, the terms and everyone's nonce.
pub(super) struct Run {
    id: [u8; 32],
    federation: Federation,
}

/// An encrypted seed whose signature is genuine.
pub(super) struct Verified {
    sender: usize,
    ciphertext: Nat,
}

impl Run {
    pub fn new(federation: &Federation, terms: &Terms, nonces: &[u8]) -> Self {
        let parts = [&federation.digest(), &terms.digest, nonces].concat();
        Self { id: blake3::derive_key("veilfit 1 secure sum: run", &parts), federation: federation.clone() }
    }

    /// A new seed for each recipient. Their sealed forms are appended to `sealed`.
    pub fn seal_seeds(
        &self,
        sender: &Organisation,
        recipients: &[usize],
        sealed: &mut Vec<u8>,
        rng: &mut Rng,
    ) -> Vec<Nat> {
        let keys: Vec<_> = recipients.iter().map(|&recipient| &self.federation.members()[recipient].key).collect();
        let seeds: Vec<_> = keys.iter().map(|key| Nat::random(key.bits() + SPARE_BITS, rng).rem(key.n())).collect();
        for ((&recipient, key), ciphertext) in
            recipients.iter().zip(&keys).zip(PublicKey::encrypt_under_each(&keys, &seeds, rng))
        {
            sealed.extend(self.sign(sender, recipient, encode(|writer| key.write_ciphertexts(writer, &ciphertext))));
        }
        seeds
    }

    pub fn sign(&self, sender: &Organisation, recipient: usize, mut ciphertext: Vec<u8>) -> Vec<u8> {
        ciphertext.extend(sender.identity.sign(PURPOSE, &self.statement(sender.place, recipient, &ciphertext)));
        ciphertext
    }

    fn statement(&self, sender: usize, recipient: usize, ciphertext: &[u8]) -> Vec<u8> {
        encode(|writer| _ = writer.raw(&self.id).size(sender).size(recipient).raw(ciphertext))
    }

    /// The seeds in a delivery, if each other organisation signed its own for this run and this recipient.
    pub fn verify_seeds(&self, recipient: usize, delivery: &[u8]) -> Result<Vec<Verified>> {
        let (members, server) = (self.federation.members(), self.federation.server());
        let sealed = decode(delivery, |reader| {
            let read = |sender| Ok((sender, reader.raw(2 * members[recipient].key.bytes())?, reader.array()?));
            self.federation.others(recipient).map(read).collect::<Result<Vec<_>>>()
        });
        let sealed = sealed
            .map_err(|_| error!(Refused, "{server} did not relay one signed seed from each organisation").by(server))?;
        let verify = |(sender, ciphertext, signature): (usize, &[u8], [u8; SIGNATURE_BYTES])| {
            let (from, to) = (&members[sender], &members[recipient].name);
            if !from.identity.verifies(PURPOSE, &self.statement(sender, recipient, ciphertext), &signature) {
                let name = &from.name;
                return Err(error!(Refused, "the seed from {name} is not signed by it for {to} in this run").by(name));
            }
            Ok(Verified { sender, ciphertext: Nat::from_le_bytes(ciphertext) })
        };
        sealed.into_iter().map(verify).collect()
    }

    /// Any plaintext is a seed. Refusing some would tell a sender something about a decryption.
    pub fn open_seeds(&self, recipient: &Organisation, seeds: &[Verified]) -> Result<Vec<Nat>> {
        let (key, ciphertexts) =
            (recipient.key.public_key(), Vec::from_iter(seeds.iter().map(|seed| seed.ciphertext.clone())));
        key.checked(&ciphertexts).map_err(|cause| {
            let invalid = seeds.iter().find(|seed| key.checked(std::slice::from_ref(&seed.ciphertext)).is_err());
            let name = &self.federation.members()[invalid.expect("a batch fails by one of its own").sender].name;
            cause.within(&format!("the seed from {name} is invalid")).by(name)
        })?;
        Ok(recipient.key.decrypt_integers(&ciphertexts))
    }

    /// The stream of a pair, from each one's place and the seed that it sent. The earlier of the two adds it.
    pub fn stream(&self, ours: (usize, &Nat), theirs: (usize, &Nat)) -> Stream {
        let adds = ours.0 < theirs.0;
        let [first, second] = if adds { [ours, theirs] } else { [theirs, ours] };
        let widths = [second, first].map(|(recipient, _)| self.federation.members()[recipient].key.bytes());
        let mut writer = Writer::with_capacity(2048);
        writer.raw(&self.id).size(first.0).size(second.0);
        first.1.write(&mut writer, widths[0]);
        second.1.write(&mut writer, widths[1]);
        let key = Zeroizing::new(blake3::derive_key("veilfit 1 secure sum: stream", &Zeroizing::new(writer.finish())));
        Stream { adds, rng: Rng::from_seed(&key) }
    }
}

/// For each recipient, room for a seed from every other.
pub(super) fn blank_deliveries(federation: &Federation) -> Vec<Vec<u8>> {
    let members = federation.members();
    members.iter().map(|member| vec![0; (members.len() - 1) * sealed_bytes(&member.key)]).collect()
}

/// Copies each of one sender's seeds to its place in its recipient's delivery.
pub(super) fn sort(federation: &Federation, sender: usize, sealed: &[u8], deliveries: &mut [Vec<u8>]) -> Result<()> {
    decode(sealed, |reader| {
        federation.others(sender).try_for_each(|recipient| {
            let (width, place) =
                (sealed_bytes(&federation.members()[recipient].key), sender - usize::from(sender > recipient));
            deliveries[recipient][place * width..][..width].copy_from_slice(reader.raw(width)?);
            Ok(())
        })
    })
}
