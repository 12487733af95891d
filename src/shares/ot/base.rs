//! 128 base transfers in each direction: Chou and Orlandi's protocol over ristretto255.

use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoBasepointTable, RistrettoPoint};
use curve25519_dalek::scalar::Scalar;
use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use crate::base::codec::{Reader, decode, encode};
use crate::base::{Result, Rng, error};
use crate::shares::{Party, Secret, secret};

const COUNT: usize = 128;

impl Party {
    /// Transfer i is chosen by bit i of `choices`.
    pub(super) async fn base_transfers(&mut self, choices: u128) -> Result<(Secret<u128>, [Secret<u128>; 2])> {
        // 1. A sender publishes A = aG.
        let a = Zeroizing::new(random_scalar(&mut self.rng));
        let my_a = RistrettoPoint::mul_base(&a);
        let (their_a, their_a_bytes) = decode(&self.exchange(my_a.compress().0.to_vec()).await?, read_point)?;

        // 2. A chooser answers B = bG + cA for its choice c, and keeps H(bA).
        let (times_their_a, mut chosen) = (RistrettoBasepointTable::create(&their_a), secret([0; COUNT]));
        let answers = encode(|writer| {
            for (index, pad) in chosen.iter_mut().enumerate() {
                let b = Zeroizing::new(random_scalar(&mut self.rng));
                let (b_g, choice) = (RistrettoPoint::mul_base(&b), Choice::from((choices >> index) as u8 & 1));
                let answer = RistrettoPoint::conditional_select(&b_g, &(b_g + their_a), choice).compress().0;
                *pad = hash(index, &their_a_bytes, &answer, &times_their_a * &*b);
                writer.raw(&answer);
            }
        });

        // 3. The sender's pads are H(aB) and H(aB − aA).
        let (my_a_bytes, a_a, mut offered) = (my_a.compress().0, my_a * *a, [secret([0; COUNT]), secret([0; COUNT])]);
        decode(&self.exchange(answers).await?, |reader| {
            let [zeros, ones] = &mut offered;
            for (index, (zero, one)) in zeros.iter_mut().zip(ones.iter_mut()).enumerate() {
                let (b, b_bytes) = read_point(reader)?;
                let a_b = b * *a;
                *zero = hash(index, &my_a_bytes, &b_bytes, a_b);
                *one = hash(index, &my_a_bytes, &b_bytes, a_b - a_a);
            }
            Ok(())
        })?;
        Ok((chosen, offered))
    }
}

fn random_scalar(rng: &mut Rng) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&Zeroizing::new(rng.array()))
}

fn read_point(reader: &mut Reader) -> Result<(RistrettoPoint, [u8; 32])> {
    let bytes = reader.array()?;
    Ok((CompressedRistretto(bytes).decompress().ok_or_else(|| error!(Format, "a group element is invalid"))?, bytes))
}

fn hash(index: usize, a: &[u8; 32], b: &[u8; 32], shared: RistrettoPoint) -> u128 {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("veilfit base transfer"));
    hasher.update(&[index as u8]).update(a).update(b).update(shared.compress().as_bytes());
    bytemuck::pod_read_unaligned(&hasher.finalize().as_bytes()[..16])
}
