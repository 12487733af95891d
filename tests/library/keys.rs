//! Keys, quorums, owner keys, and what is refused as a key or a ciphertext.

use num_bigint_dig::algorithms::jacobi;
use num_bigint_dig::prime::probably_prime;
use num_bigint_dig::{BigInt, BigUint, ModInverse};
use num_integer::Integer;
use veilfit::*;

use crate::support::*;

/// p and q, which end a saved secret key.
fn factors(secret: &SecretKey) -> [BigUint; 2] {
    let (bytes, width) = (secret.to_bytes(), secret.public_key().bits() / 16);
    [2, 1].map(|place| BigUint::from_bytes_le(&bytes[bytes.len() - 32 - place * width..][..width]))
}

fn wide(value: &BigUint) -> Vec<u8> {
    let bytes = value.to_bytes_be();
    [vec![0; 512 - bytes.len()], bytes].concat()
}

#[test]
fn a_new_key_has_safe_primes_and_mixes_with_no_other() {
    let other = SecretKey::generate(2048).unwrap();
    let [p, q] = factors(&other);
    assert_eq!((&p * &q).to_bytes_be(), other.public_key().modulus());
    assert!([&p >> 1, &q >> 1, p, q].iter().all(|prime| probably_prime(prime, 4)));
    refused(SecretKey::generate(1024), ErrorKind::InvalidArgument, "2048, 3072 or 4096");

    let (ours, theirs) = (encrypt(&[1], 0, 9), other.public_key().encrypt(&plain(&[2], 0, 9)).unwrap());
    refused(ours.add(&theirs), ErrorKind::KeyMismatch, "belongs to key");
    refused(other.decrypt(&ours), ErrorKind::KeyMismatch, "belongs to key");
    refused(Ciphertexts::from_bytes(key(), &theirs.to_bytes().unwrap()), ErrorKind::KeyMismatch, "belongs to key");

    let again = PublicKey::from_bytes(&key().to_bytes()).unwrap();
    assert_eq!(decrypt(&ours.add(&again.encrypt(&plain(&[2], 0, 9)).unwrap()).unwrap()), [3]);
}

#[test]
fn every_size_agrees_with_textbook_paillier() {
    for bits in [2048, 3072, 4096] {
        let secret = fixture(bits);
        let (key, [p, q]) = (secret.public_key(), factors(&secret));
        let (n, phi) = (&p * &q, (&p - 1u8) * (&q - 1u8));
        let mu = (&phi).mod_inverse(&n).unwrap().to_biguint().unwrap();
        let textbook = |c: &[u8]| (BigUint::from_bytes_be(c).modpow(&phi, &(&n * &n)) - 1u8) / &n * &mu % &n;

        let vector = key.encrypt(&plain(&[42, -7], -100, 100)).unwrap();
        assert!(vector.export().unwrap().chunks(bits / 4).map(textbook).eq([42u8.into(), &n - 7u8]));
        assert_eq!(secret.decrypt(&vector).unwrap().to_i64().unwrap(), [42, -7]);
        let partials: Vec<_> =
            secret.split(2, 3).unwrap()[1..].iter().map(|share| share.partial(&vector).unwrap()).collect();
        assert_eq!(key.combine(&vector, &[&partials[1], &partials[0]]).unwrap().plaintexts.to_i64().unwrap(), [42, -7]);
    }
}

#[test]
fn foreign_ciphertexts_import_with_jacobi_symbol_one() {
    let n = BigUint::from_bytes_be(&key().modulus());
    let textbook: Vec<_> =
        (2u8..12).map(|r| (&n * r + 1u8) * BigUint::from(r).modpow(&n, &(&n * &n)) % (&n * &n)).collect();
    let symbol = |c: BigUint| jacobi(&c.into(), &n.clone().into());
    assert!(textbook.iter().any(|c| symbol(c.clone()) == -1));
    let imported =
        Ciphertexts::import(key(), &range(0, 20), &textbook.iter().flat_map(wide).collect::<Vec<_>>()).unwrap();
    assert!(imported.export().unwrap().chunks(512).all(|c| symbol(BigUint::from_bytes_be(c)) == 1));
    assert!(decrypt(&imported).into_iter().eq(2..12));

    let understated = Ciphertexts::import(key(), &range(0, 5), &imported.export().unwrap()).unwrap();
    assert_eq!(refused(SECRET.decrypt(&understated), ErrorKind::Range, "declared range").index(), Some(4));
}

/// Ranges of up to 256 bits are decrypted from one factor, and wider ones from both.
#[test]
fn narrow_and_wide_ranges_give_their_values_and_refuse_all_others() {
    let n = BigInt::from(BigUint::from_bytes_be(&key().modulus()));
    let unrandomised = |m: &BigInt| wide(&(m.mod_floor(&n) * &n + 1u8).to_biguint().unwrap());
    for (min, bits) in [(BigInt::from(-5), 8), (0.into(), 256), (0.into(), 257), (-(&n >> 9), 256), (&n >> 9, 1500)] {
        let max: BigInt = &min + (BigInt::from(1) << bits) - 1;
        let range = Range::parse(&min.to_string(), &max.to_string(), 0).unwrap();
        let open = |m: &BigInt| SECRET.decrypt(&Ciphertexts::import(key(), &range, &unrandomised(m)).unwrap());
        for inside in [&min, &(&min + 77), &max] {
            assert_eq!(open(inside).unwrap().to_strings(), [inside.to_string()]);
        }
        for outside in [&min - 1, &max + 1, &max + (BigInt::from(1) << 1024), &n >> 1] {
            refused(open(&outside), ErrorKind::Range, "declared range");
        }
    }
    // One plaintext of slots, on both sides of that width.
    for len in [1, 28, 29] {
        let values: Vec<_> = (0..len).map(|place| if place % 2 == 0 { 100 } else { -100 }).collect();
        assert_eq!(decrypt(&key().encrypt_packed(&plain(&values, -100, 100), &range(-100, 100)).unwrap()), values);
    }
}

#[test]
fn invalid_ciphertexts_are_refused() {
    let ([p, q], good) = (factors(&SECRET), encrypt(&[1, 2], 0, 9));
    let n = &p * q;
    for bad in [0u8.into(), p, n.clone(), &n * &n, &n * &n + 2u8] {
        refused(
            Ciphertexts::import(key(), &range(0, 9), &[&good.export().unwrap()[..], &wide(&bad)].concat()),
            ErrorKind::Format,
            "a ciphertext is",
        );
        let saved = altered(&good.to_bytes().unwrap(), |bytes| {
            bytes.iter_mut().rev().zip(wide(&bad)).for_each(|(old, new)| *old = new)
        });
        refused(Ciphertexts::from_bytes(key(), &saved), ErrorKind::Format, "a ciphertext is");
    }
    refused(Ciphertexts::import(key(), &range(0, 9), &[1; 511]), ErrorKind::InvalidArgument, "512 bytes");
}

/// Loads the saved key with other numbers in the place of N and g.
fn load_with(n: &BigUint, g: &BigUint) -> Result<PublicKey> {
    PublicKey::from_bytes(&altered(&key().to_bytes(), |bytes| {
        let numbers = [wide(g), wide(n).split_off(256)].concat();
        bytes.iter_mut().rev().zip(numbers).for_each(|(old, new)| *old = new);
    }))
}

#[test]
fn bad_moduli_and_bases_are_refused() {
    let ([p, q], [long_prime, _]) = (factors(&SECRET), factors(&fixture(4096)));
    let n = &p * &q;
    let small_factor = ((&n / 65521u32) | BigUint::from(1u8)) * 65521u32;
    for (modulus, cause) in [
        (p.clone(), "not 1024"),
        (&n + 1u8, "even"),
        (long_prime, "prime"),
        (&p * &p, "square"),
        (small_factor, "small factor"),
    ] {
        refused(load_with(&modulus, &4u8.into()), ErrorKind::InvalidArgument, cause);
    }
    let minus = (2u32..).map(BigUint::from).find(|t| jacobi(&t.clone().into(), &n.clone().into()) == -1).unwrap();
    for base in [1u8.into(), &n + 1u8, &n * &n - 1u8, &n * &n + 4u8, p, minus.clone()] {
        refused(load_with(&n, &base), ErrorKind::InvalidArgument, "base");
    }
    // No g, and a textbook one, which only the id tells from an N-th residue.
    for base in [0u8, 4] {
        refused(load_with(&n, &base.into()), ErrorKind::Format, "does not match its id");
    }
    assert_eq!(&load_with(&n, &BigUint::from_bytes_be(&key().generator())).unwrap(), key());

    let owner = OwnerSecretKey::generate(key()).unwrap().public_key().to_bytes();
    // h follows the frame's 38 bytes and the key: its bits, N and g.
    let h = 38 + 8 + 256 + 512;
    let owner = altered(&owner, |bytes| {
        bytes[h..].iter_mut().zip(wide(&minus).iter().rev()).for_each(|(old, new)| *old = *new)
    });
    refused(OwnerPublicKey::from_bytes(&owner), ErrorKind::InvalidArgument, "Jacobi");
}

#[test]
fn every_quorum_decrypts_and_bad_ones_say_why() {
    let (shares, vector) =
        (SECRET.split(3, 5).unwrap(), encrypt(&[40, -7], -99, 99).add(&encrypt(&[2, 0], 0, 2)).unwrap());
    let sent = Ciphertexts::from_bytes(key(), &vector.to_bytes().unwrap()).unwrap();
    let p: Vec<_> = shares
        .iter()
        .map(|share| Partial::from_bytes(key(), &share.partial(&sent).unwrap().to_bytes()).unwrap())
        .collect();
    for left_out in (0..5).flat_map(|a| (0..a).map(move |b| [a, b])) {
        let quorum: Vec<_> =
            (0..5).rev().filter(|holder| !left_out.contains(holder)).map(|holder| &p[holder]).collect();
        assert_eq!(key().combine(&vector, &quorum).unwrap().plaintexts.to_i64().unwrap(), [42, -7]);
    }

    let with = |last: &Partial| key().combine(&vector, &[&p[0], &p[1], last]);
    refused(key().combine(&vector, &[]), ErrorKind::Quorum, "too few");
    refused(key().combine(&vector, &[&p[0], &p[1]]), ErrorKind::Quorum, "too few");
    refused(with(&p[0]), ErrorKind::Quorum, "holder 1 is given twice");
    refused(with(&shares[2].partial(&vector.refresh().unwrap()).unwrap()), ErrorKind::Quorum, "another vector");
    refused(with(&SECRET.split(3, 5).unwrap()[2].partial(&vector).unwrap()), ErrorKind::Quorum, "another split");
    // The index follows the envelope's 38 bytes and the split's 32.
    refused(
        Partial::from_bytes(key(), &altered(&p[2].to_bytes(), |bytes| bytes[70] = 0)),
        ErrorKind::Quorum,
        "index 0",
    );
    for (k, n) in [(1, 3), (4, 3), (2, 65)] {
        refused(SECRET.split(k, n), ErrorKind::InvalidArgument, "k of n");
    }
}

#[test]
fn the_largest_split_works() {
    let (shares, vector) = (SECRET.split(4, 64).unwrap(), encrypt(&[-5], -9, 9));
    let partials = [63, 0, 31, 62].map(|holder| shares[holder].partial(&vector).unwrap());
    assert_eq!(key().combine(&vector, &partials.each_ref()).unwrap().plaintexts.to_i64().unwrap(), [-5]);
}

#[test]
fn a_wrong_partial_never_gives_a_wrong_value() {
    let (shares, vector) = (SECRET.split(3, 5).unwrap(), encrypt(&[1, 2, 3], 0, 9));
    let good: Vec<_> = shares.iter().map(|share| share.partial(&vector).unwrap()).collect();
    for (bad, last_value) in [(0, 0), (1, 0), (2, 0xff), (1, 1)] {
        let bytes = altered(&good[bad].to_bytes(), |bytes| {
            bytes.iter_mut().rev().take(256).for_each(|byte| *byte = last_value)
        });
        let wrong = Partial::from_bytes(key(), &bytes).unwrap();
        let mut partials: Vec<_> = good.iter().collect();
        partials[bad] = &wrong;
        refused(key().combine(&vector, &partials[..3]), ErrorKind::Quorum, "is wrong");
        let combined = key().combine(&vector, &partials[..4]).unwrap();
        assert_eq!((combined.plaintexts.to_i64().unwrap(), combined.faulty), (vec![1, 2, 3], vec![bad + 1]));
    }
    let two_wrong = [0, 2].map(|holder| spoiled(&shares[holder]).partial(&vector).unwrap());
    assert_eq!(
        key().combine(&vector, &[&two_wrong[0], &good[1], &two_wrong[1], &good[3], &good[4]]).unwrap().faulty,
        [1, 3]
    );
}

#[test]
fn an_owner_decrypts_its_own_and_a_quorum_their_sum() {
    let [first, second] = [(); 2].map(|()| OwnerSecretKey::generate(key()).unwrap());
    let public = OwnerPublicKey::from_bytes(&first.public_key().to_bytes()).unwrap();
    let own = public.encrypt(&plain(&[5, -3], -9, 9)).unwrap();
    let computed = own.times(&plain(&[-2, 4], -4, 4)).unwrap().subtract(&own).unwrap();
    let computed = Ciphertexts::from_bytes(key(), &computed.to_bytes().unwrap()).unwrap();
    assert_eq!(first.decrypt(&computed).unwrap().to_i64().unwrap(), [-15, -9]);
    refused(second.decrypt(&own), ErrorKind::KeyMismatch, "this owner's key");

    let sum = own.add(&second.public_key().encrypt(&plain(&[1, 1], 0, 1)).unwrap()).unwrap();
    refused(first.decrypt(&sum), ErrorKind::KeyMismatch, "this owner's key");
    let partials: Vec<_> = SECRET.split(2, 2).unwrap().iter().map(|share| share.partial(&sum).unwrap()).collect();
    assert_eq!(key().combine(&sum, &[&partials[0], &partials[1]]).unwrap().plaintexts.to_i64().unwrap(), [6, -2]);
}

#[test]
fn damaged_and_mistaken_bytes_are_refused() {
    let saved = encrypt(&[1], 0, 9).to_bytes().unwrap();
    for place in 0..saved.len() {
        let mut flipped = saved.clone();
        flipped[place] ^= 1;
        refused(Ciphertexts::from_bytes(key(), &flipped), ErrorKind::Format, "expected a vector");
        refused(Ciphertexts::from_bytes(key(), &saved[..place]), ErrorKind::Format, "expected a vector");
    }
    refused(
        KeyShare::from_bytes(&key().to_bytes()),
        ErrorKind::Format,
        "expected a key share, but this is a public key",
    );
    refused(PublicKey::from_bytes(&altered(&key().to_bytes(), |bytes| bytes[5] = 2)), ErrorKind::Format, "format 2");
}
