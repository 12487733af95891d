//! The ciphertext modulus q, a product of four primes, and the ways into and out of its residues.

use std::sync::LazyLock;

use super::prime::{Factor, PRIME_BITS, Prime};
use super::transform::Transform;

pub(super) const LIMBS: usize = 4;

/// The largest primes below 2⁵⁴ that are 1 modulo 2·DEGREE.
pub(super) const PRIMES: [i64; LIMBS] =
    [0x3f_ffff_ffef_8001, 0x3f_ffff_ffeb_8001, 0x3f_ffff_ffe7_c001, 0x3f_ffff_ffe6_4001];

/// q falls short of 2^MODULUS_BITS by less than one part in 2³⁰.
pub(super) const MODULUS_BITS: u32 = LIMBS as u32 * PRIME_BITS;

pub(super) static RING: LazyLock<[Limb; LIMBS]> = LazyLock::new(|| PRIMES.map(Limb::new));

/// One prime p of q, with its constants.
pub(super) struct Limb {
    pub prime: Prime,
    pub transform: Transform,
    /// p/q modulo p.
    cofactor_inverse: Factor,
    /// 2¹²⁸/p: its whole part and 64 bits of fraction.
    reciprocal: (u128, u64),
}

impl Limb {
    fn new(p: i64) -> Self {
        let prime = Prime::new(p);
        let cofactor = PRIMES.into_iter().filter(|&other| other != p).fold(1, |a, b| prime.product(a, b));
        let (whole, left) = (u128::MAX / p as u128, u128::MAX % p as u128 + 1);
        Self {
            prime,
            transform: Transform::new(prime),
            cofactor_inverse: Factor::new(prime.power_public(cofactor, p - 2).into(), p),
            reciprocal: (whole, ((left << 64) / p as u128) as u64),
        }
    }

    /// ⌊q·m/2ʷ⌋ modulo p, of size below p, for the low `width` bits m of `message`.
    pub fn encode(&self, message: u64, width: u32) -> i64 {
        // With m' = m·2⁶⁴⁻ʷ this is (q·m' − (q·m' mod 2⁶⁴))/2⁶⁴, and p divides q.
        let remainder = PRIMES.into_iter().fold(message << (64 - width), |m, p| m.wrapping_mul(p as u64));
        self.prime.reduce(-i128::from(remainder))
    }

    /// This prime's term of 2¹²⁸·c/q modulo 2¹²⁸, to within 2, for a residue of c. It depends on the
    /// residue's class alone, so it carries no trace of how c was computed.
    #[inline]
    fn fraction(&self, residue: i64) -> u128 {
        let numerator = i128::from(self.prime.centre(self.prime.mul(residue, self.cofactor_inverse)));
        let (whole, fraction) = self.reciprocal;
        (numerator as u128).wrapping_mul(whole).wrapping_add(((numerator * i128::from(fraction)) >> 64) as u128)
    }
}

/// Switches coefficients, given by their residues, from modulus q to modulus 2^`bits`.
pub(super) fn switch(residues: [&[i64]; LIMBS], bits: u32) -> impl Iterator<Item = u128> {
    let (ring, half) = (&*RING, 1_u128 << (127 - bits));
    (0..residues[0].len()).map(move |i| {
        let terms = ring.iter().zip(residues).map(|(limb, residues)| limb.fraction(residues[i]));
        terms.fold(half, u128::wrapping_add) >> (128 - bits)
    })
}
