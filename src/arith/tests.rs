//! Every kernel against num-bigint-dig, at the size of every key and of its factors.

use std::io::Write;

use num_bigint_dig::prime::probably_prime;
use num_bigint_dig::{BigUint, ModInverse};
use num_traits::{One, Zero};

use super::kernel::{self, Kernel};
use super::nat::Choice;
use super::*;
use crate::base::Rng;

#[test]
fn portable_kernel_matches_the_oracle() {
    check_kernel(kernel::all()[0].unwrap());
}

#[test]
fn ifma_kernel_on_emulated_lanes_matches_the_oracle() {
    check_kernel(kernel::all()[1].unwrap());
}

#[test]
fn ifma_kernel_on_this_cpu_matches_the_oracle() {
    match kernel::all()[2] {
        Some(kernel) => check_kernel(kernel),
        // Written past the harness, which would hide it.
        None => writeln!(
            std::io::stderr(),
            "SKIPPED: this CPU has no AVX-512 IFMA; that kernel runs on emulated lanes only"
        )
        .unwrap(),
    }
}

fn check_kernel(kernel: &'static dyn Kernel) {
    let mut rng = Rng::seeded(1);
    for bits in [1024, 1536, 2048, 3072, 4096] {
        let top = BigUint::one() << (bits - 1);
        let random = Nat::random(bits, &mut rng).to_public() | &top | BigUint::one();
        for (n, long_exponents) in [(random, true), (&top + 1u8, false), (&top + &top - 1u8, false)] {
            for degree in [1, 2] {
                let ring = Ring::on(kernel, &Nat::from_public(&n), degree);
                let modulus = if degree == 1 { n.clone() } else { &n * &n };
                let mut values = vec![BigUint::zero(), BigUint::one(), &n - 1u8, n.clone(), &modulus - 1u8];
                values.push((BigUint::one() << (4 * bits)) - 1u8);
                values.extend((0..3).map(|_| Nat::random(2 * bits, &mut rng).to_public()));
                let case = Case { ring, modulus, values };
                case.products();
                case.powers(if long_exponents { 400 } else { 20 }, &mut rng);
                case.inverses();
            }
        }
    }
}

struct Case {
    ring: Ring,
    modulus: BigUint,
    values: Vec<BigUint>,
}

impl Case {
    fn enter(&self, values: &[BigUint]) -> Residues {
        self.ring.enter(&values.iter().map(Nat::from_public).collect::<Vec<_>>())
    }

    #[track_caller]
    fn expect(&self, found: &Residues, right: impl Fn(usize, &BigUint) -> BigUint) {
        let found: Vec<_> = self.ring.leave(found).iter().map(Nat::to_public).collect();
        let right: Vec<_> = self.values.iter().enumerate().map(|(i, x)| right(i, x) % &self.modulus).collect();
        assert_eq!(found, right);
    }

    fn products(&self) {
        let (ring, x, last) = (&self.ring, self.enter(&self.values), self.values.len() - 1);
        let reversed = ring.gather_public(&x, x.len(), |i| last - i);
        self.expect(&x, |_, x| x.clone());
        self.expect(&ring.mul(&x, &reversed), |i, x| x * &self.values[last - i]);
        let choices: Vec<_> = (0..=last).map(|i| Choice::from_u8_lsb((i % 3 == 0).into())).collect();
        self.expect(&ring.select(&x, &reversed, &choices), |i, _| {
            self.values[if i % 3 == 0 { last - i } else { i }].clone()
        });
    }

    fn powers(&self, bits: usize, rng: &mut Rng) {
        let (ring, x) = (&self.ring, self.enter(&self.values));
        let mut exponents: Vec<_> = self.values.iter().map(|_| Nat::random(bits, rng)).collect();
        exponents[6] = Nat::from(0);
        exponents[7] = Nat::from_public(&((BigUint::one() << bits) - 1u8));
        let power = |x: &BigUint, e: usize| x.modpow(&exponents[e].to_public(), &self.modulus);
        self.expect(&ring.pow_each(&x, &exponents, bits), |i, x| power(x, i));
        self.expect(&ring.pow(&x, &exponents[0], bits), |_, x| power(x, 0));
        self.expect(&ring.pow_public(&x, &exponents[1].to_public()), |_, x| power(x, 1));
        self.expect(&ring.pow_public(&x, &BigUint::zero()), |_, _| BigUint::one());
        let base = &self.values[8];
        self.expect(&Comb::new(ring, &Nat::from_public(base), bits).pow(ring, &exponents), |i, _| power(base, i));
    }

    fn inverses(&self) {
        let inverse = |x: &BigUint| x.mod_inverse(&self.modulus).map(|y| y.to_biguint().unwrap());
        let units: Vec<_> = self.values.iter().filter(|x| inverse(x).is_some()).cloned().collect();
        let found = self.ring.leave(&self.ring.invert(&self.enter(&units)).unwrap());
        assert!(found.iter().map(|y| Some(y.to_public())).eq(units.iter().map(inverse)));
        assert!(self.ring.are_units(&self.enter(&units)));
        assert!(!self.ring.are_units(&self.enter(&self.values[1..])));
        assert!(self.ring.invert(&self.enter(&self.values[1..])).is_none());
    }
}

#[test]
fn lanes_may_have_different_moduli() {
    let mut rng = Rng::seeded(2);
    let moduli: Vec<_> = (0..5).map(|_| Nat::random(1024, &mut rng).to_public() | BigUint::one()).collect();
    for kernel in kernel::all().into_iter().flatten().filter(|kernel| kernel.lanes() > 1) {
        let modulus = montgomery::Modulus::new(kernel, &moduli.iter().map(Nat::from_public).collect::<Vec<_>>(), 1);
        let (mut multiplier, mut x) = (montgomery::Multiplier::new(&modulus), modulus.one.clone());
        let value = Nat::random(1500, &mut rng);
        multiplier.enter(&mut x, &vec![value.clone(); moduli.len()]);
        multiplier.square(&mut x);
        multiplier.leave(&mut x);
        for (lane, n) in moduli.iter().enumerate() {
            assert_eq!(modulus.read_lane(&x, lane).to_public(), value.to_public().modpow(&2u8.into(), n));
        }
    }
}

#[test]
fn safe_primes_are_safe() {
    let p = primes::safe_prime(512, &mut Rng::seeded(3)).to_public();
    assert_eq!(&p >> 510, 3u8.into());
    assert!(probably_prime(&p, 20) && probably_prime(&(&p >> 1), 20));
}
