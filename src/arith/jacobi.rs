//! The Jacobi symbol of public numbers, by the binary algorithm.
//!
//! Every loaded vector takes up to 40 symbols, and those of the integer crates cost some twenty times as much.

use std::cmp::Ordering;

use super::Nat;

/// (x | n), for an odd n.
pub(crate) fn jacobi_public(x: &Nat, n: &Nat) -> i8 {
    let mut top = words(&x.rem(n));
    let mut bottom = words(n);
    let mut symbol = 1;
    while !top.is_empty() {
        // 1. (2 | b) is −1 if b is 3 or 5 modulo 8.
        let twos = remove_twos(&mut top);
        if twos % 2 == 1 && matches!(bottom[0] % 8, 3 | 5) {
            symbol = -symbol;
        }
        // 2. By reciprocity, swapping two odd numbers changes the sign if both are 3 modulo 4.
        if compare(&top, &bottom).is_lt() {
            std::mem::swap(&mut top, &mut bottom);
            if top[0] % 4 == 3 && bottom[0] % 4 == 3 {
                symbol = -symbol;
            }
        }
        // 3. (a | b) is (a − b | b).
        subtract(&mut top, &bottom);
    }
    if bottom == [1] { symbol } else { 0 }
}

/// The words of a number, lowest first and with no zero at the end. All numbers here are kept so.
fn words(x: &Nat) -> Vec<u64> {
    (0..x.bits()).step_by(64).map(|offset| x.field(offset, 64)).collect()
}

fn trim(x: &mut Vec<u64>) {
    while x.pop_if(|word| *word == 0).is_some() {}
}

fn compare(a: &[u64], b: &[u64]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

/// Makes a number that is not 0 odd, and says by what power of two.
fn remove_twos(x: &mut Vec<u64>) -> usize {
    let zero_words = x.iter().take_while(|&&word| word == 0).count();
    if zero_words > 0 {
        x.drain(..zero_words);
    }
    let bits = x[0].trailing_zeros();
    if bits > 0 {
        let last = x.len() - 1;
        for index in 0..last {
            x[index] = x[index] >> bits | x[index + 1] << (64 - bits);
        }
        x[last] >>= bits;
        trim(x);
    }
    64 * zero_words + bits as usize
}

/// Needs a ≥ b.
fn subtract(a: &mut Vec<u64>, b: &[u64]) {
    let (low, high) = a.split_at_mut(b.len());
    let mut borrow = false;
    for (word, &other) in low.iter_mut().zip(b) {
        (*word, borrow) = word.borrowing_sub(other, borrow);
    }
    for word in high {
        (*word, borrow) = word.overflowing_sub(borrow.into());
    }
    trim(a);
}

#[cfg(test)]
mod tests {
    use num_bigint_dig::algorithms::jacobi;

    use super::*;
    use crate::base::Rng;

    #[test]
    fn it_matches_another_implementation() {
        let rng = &mut Rng::seeded(5);
        let small = (0..40).flat_map(|x| (1..40).step_by(2).map(move |n| (Nat::from(x), Nat::from(n))));
        let mut pairs: Vec<_> = small.collect();
        for bits in [63, 64, 65, 128, 700, 2048] {
            let n = Nat::random(bits - 1, rng).mul(&2.into()).add(&1.into());
            let tops = [Nat::random(2 * bits, rng), Nat::random(bits, rng), Nat::power_of_two(bits / 2), n.clone()];
            pairs.extend(tops.map(|x| (x, n.clone())));
        }
        for (x, n) in pairs {
            let expected = jacobi(&x.to_public().into(), &n.to_public().into());
            assert_eq!(isize::from(jacobi_public(&x, &n)), expected, "({} | {})", x.to_public(), n.to_public());
        }
    }
}
