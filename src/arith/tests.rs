//! Every kernel against num-bigint-dig, at the size of every key and of its factors.

use std::io::Write;
use std::ops::Range;

use num_bigint_dig::prime::probably_prime;
use num_bigint_dig::{BigUint, ModInverse};
use num_traits::{One, Zero};

use super::kernel::Kernels;
use super::nat::Choice;
use super::*;
use crate::base::Rng;

#[test]
fn portable_kernel_matches_the_oracle() {
    check_kernel(Kernels::all()[0].unwrap());
}

#[test]
fn ifma_kernel_on_emulated_lanes_matches_the_oracle() {
    check_kernel(Kernels::all()[1].unwrap());
}

#[test]
fn ifma_kernel_on_this_cpu_matches_the_oracle() {
    match Kernels::all()[2] {
        Some(kernels) => check_kernel(kernels),
        // Written past the harness, which would hide it.
        None => writeln!(
            std::io::stderr(),
            "SKIPPED: this CPU has no AVX-512 IFMA; that kernel runs on emulated lanes only"
        )
        .unwrap(),
    }
}

fn check_kernel(kernels: Kernels) {
    let mut rng = Rng::seeded(1);
    check_many_moduli(kernels, &mut Rng::seeded(2));
    for bits in [1024, 1536, 2048, 3072, 4096] {
        let top = BigUint::one() << (bits - 1);
        let random = Nat::random(bits, &mut rng).to_public() | &top | BigUint::one();
        for (n, long_exponents) in [(random, true), (&top + 1u8, false), (&top + &top - 1u8, false)] {
            for degree in [1, 2] {
                let ring = Ring::on(kernels, &Nat::from_public(&n), degree);
                let modulus = if degree == 1 { n.clone() } else { &n * &n };
                let mut values = vec![BigUint::zero(), BigUint::one(), &n - 1u8, n.clone(), &modulus - 1u8];
                values.push((BigUint::one() << (4 * bits)) - 1u8);
                values.extend((0..3).map(|_| Nat::random(2 * bits, &mut rng).to_public()));
                let case = Case { ring, modulus, values };
                case.products();
                case.powers(if long_exponents { 400 } else { 20 }, &mut rng);
                case.inverses();
                if degree == 2 {
                    case.plaintexts(&n);
                    let mod_n = Ring::on(kernels, &Nat::from_public(&n), 1);
                    case.fixed_base(&mod_n, if long_exponents { bits / 2 } else { 20 }, &mut rng);
                }
            }
        }
    }
}

fn check_many_moduli(kernels: Kernels, rng: &mut Rng) {
    for (bits, count) in [(2048, 1), (2048, 9), (3072, 4), (4096, 8)] {
        let odd = |_| {
            Nat::from_public(&(Nat::random(bits, rng).to_public() | (BigUint::one() << (bits - 1)) | BigUint::one()))
        };
        let moduli: Vec<_> = (0..count).map(odd).collect();
        let powers =
            moduli.iter().map(|n| Power { n, base: Nat::random(2 * bits, rng), exponent: Nat::random(70, rng) });
        let powers: Vec<_> = powers.collect();
        let results = moduli::on(kernels, &powers, 70);
        assert_eq!(results.len(), count);
        for (Power { n, base, exponent }, result) in powers.iter().zip(results) {
            let square = n.mul(n).to_public();
            assert_eq!(result.to_public() % &square, base.to_public().modpow(&exponent.to_public(), &square));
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

    /// Checks `compute` on all values side by side, and on three at a time, which go one by one.
    #[track_caller]
    fn expect(
        &self,
        compute: impl Fn(&Residues, Range<usize>) -> Residues,
        right: impl Fn(usize, &BigUint) -> BigUint,
    ) {
        let right: Vec<_> = self.values.iter().enumerate().map(|(i, x)| right(i, x) % &self.modulus).collect();
        for part in [0..9, 0..3, 3..6, 6..9] {
            let found = self.ring.leave(&compute(&self.enter(&self.values[part.clone()]), part.clone()));
            assert_eq!(found.iter().map(Nat::to_public).collect::<Vec<_>>(), right[part]);
        }
    }

    fn products(&self) {
        let (ring, all, last) = (&self.ring, self.enter(&self.values), self.values.len() - 1);
        let reversed = |part: Range<usize>| ring.gather_public(&all, part.len(), |i| last - part.start - i);
        self.expect(|x, _| x.clone(), |_, x| x.clone());
        self.expect(|x, part| ring.mul(x, &reversed(part)), |i, x| x * &self.values[last - i]);
        let choices: Vec<_> = (0..=last).map(|i| Choice::from_u8_lsb((i % 3 == 0).into())).collect();
        self.expect(
            |x, part| ring.select(x, &reversed(part.clone()), &choices[part]),
            |i, _| self.values[if i % 3 == 0 { last - i } else { i }].clone(),
        );
    }

    fn powers(&self, bits: usize, rng: &mut Rng) {
        let ring = &self.ring;
        let mut exponents: Vec<_> = self.values.iter().map(|_| Nat::random(bits, rng)).collect();
        exponents[6] = Nat::from(0);
        exponents[7] = Nat::from_public(&((BigUint::one() << bits) - 1u8));
        let power = |x: &BigUint, e: usize| x.modpow(&exponents[e].to_public(), &self.modulus);
        self.expect(|x, part| ring.pow_each(x, &exponents[part], bits), |i, x| power(x, i));
        let (last, all) = (self.values.len() - 1, self.enter(&self.values));
        self.expect(
            |x, part| {
                let (y, others) = (ring.gather_public(&all, x.len(), |_| last), vec![exponents[0].clone(); x.len()]);
                ring.product_of_powers(&[(x, &exponents[part], bits), (&y, &others, bits)])
            },
            |i, x| power(x, i) * power(&self.values[last], 0),
        );
        self.expect(
            |x, part| ring.product_of_powers(&[(x, &vec![Nat::from(101); x.len()], 7), (x, &exponents[part], bits)]),
            |i, x| x.modpow(&101u8.into(), &self.modulus) * power(x, i),
        );
        self.expect(|x, _| ring.pow(x, &exponents[0], bits), |_, x| power(x, 0));
        self.expect(|x, _| ring.pow_public(x, &exponents[1].to_public()), |_, x| power(x, 1));
        self.expect(|x, _| ring.pow_public(x, &BigUint::zero()), |_, _| BigUint::one());
    }

    fn plaintexts(&self, n: &BigUint) {
        let multiples: Vec<_> = self.values.iter().rev().map(|value| value % n).collect();
        let secret: Vec<_> = multiples.iter().map(Nat::from_public).collect();
        self.expect(|x, part| self.ring.mul_one_plus(x, &secret[part]), |i, x| x * (&multiples[i] * n + 1u8));
    }

    fn fixed_base(&self, mod_n: &Ring, bits: usize, rng: &mut Rng) {
        let base = (0u8..).map(|step| &self.values[8] + step).find(|x| x.mod_inverse(&self.modulus).is_some()).unwrap();
        let (ring, comb) = (&self.ring, Comb::new(mod_n, &self.ring, &Nat::from_public(&base), bits));
        let all_ones = Nat::from_public(&((BigUint::one() << bits) - 1u8));
        let exponents = [all_ones, Nat::from(0), Nat::from(1), Nat::random(bits, rng)];
        let right: Vec<_> = exponents.iter().map(|x| base.modpow(&x.to_public(), &self.modulus)).collect();
        for count in [0, 2, 4, 9] {
            let powers = comb.pow(ring, &exponents.iter().cycle().take(count).cloned().collect::<Vec<_>>());
            assert!(ring.leave(&powers).iter().map(Nat::to_public).eq(right.iter().cycle().take(count).cloned()));
        }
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
    for kernel in Kernels::all().into_iter().flatten().map(|kernels| kernels.batch).filter(|kernel| kernel.lanes() > 1)
    {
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

#[test]
fn the_prime_test_agrees_with_the_oracle() {
    let rng = &mut Rng::seeded(4);
    // A strong pseudoprime to every base up to 37, and a Carmichael number with large factors.
    let hard = [318_665_857_834_031_151_167_461, 6_000_307 * 12_000_613 * 18_000_919];
    for n in (1u128 << 100 | 1..).step_by(2).take(200).chain(hard) {
        assert_eq!(primes::is_prime(&n.into(), rng), probably_prime(&n.into(), 20), "{n}");
    }
}
