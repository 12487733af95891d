//! What one party does alone, on 32-bit numbers, one to a ciphertext.

use anyhow::{Result, ensure};
use num_bigint_dig::BigUint;
use veilfit::*;

use crate::deployment::{numbers, saved_key, secret_key};
use crate::meter::Meter;

const KEYS: usize = 20;

pub fn encrypt(meter: &mut Meter) -> Result<()> {
    let secret = secret_key(meter)?;
    for (name, len) in meter.batch_and_alone("encrypt", 512) {
        let (numbers, values) = numbers(meter, len)?;
        let x = meter.best(&name, len, |_| Ok(secret.public_key().encrypt(&values)?))?;
        ensure!(secret.decrypt(&x)?.to_i64()? == numbers, "a ciphertext is wrong");
    }
    Ok(())
}

pub fn decrypt(meter: &mut Meter) -> Result<()> {
    let secret = secret_key(meter)?;
    for (name, len) in meter.batch_and_alone("decrypt", 256) {
        let (numbers, values) = numbers(meter, len)?;
        let x = secret.public_key().encrypt(&values)?;
        ensure!(meter.best(&name, len, |_| Ok(secret.decrypt(&x)?))?.to_i64()? == numbers, "a plaintext is wrong");
    }
    // A range this wide takes both factors of the key.
    let range = Range::parse("0", &(BigUint::from(1u8) << (meter.setting.bits - 8)).to_string(), 0)?;
    for (name, len) in meter.batch_and_alone("decrypt at full width", 256) {
        let numbers = numbers(meter, len)?.0;
        let x = secret.public_key().encrypt(&Plaintexts::from_i64(&range, &numbers)?)?;
        ensure!(meter.best(&name, len, |_| Ok(secret.decrypt(&x)?))?.to_i64()? == numbers, "a plaintext is wrong");
    }
    Ok(())
}

pub fn partial(meter: &mut Meter) -> Result<()> {
    let secret = secret_key(meter)?;
    let (key, shares) = (secret.public_key(), secret.split(2, 3)?);
    for (name, len) in meter.batch_and_alone("partial decryption", 128) {
        let (numbers, values) = numbers(meter, len)?;
        let x = key.encrypt(&values)?;
        let partial = meter.best(&name, len, |_| Ok(shares[0].partial(&x)?))?;
        let opened = key.combine(&x, &[&partial, &shares[1].partial(&x)?])?;
        ensure!(opened.plaintexts.to_i64()? == numbers, "a partial decryption is wrong");
    }
    Ok(())
}

/// Two partial decryptions out of three holders', and their combination.
pub fn opening(meter: &mut Meter) -> Result<()> {
    let secret = secret_key(meter)?;
    let (key, shares) = (secret.public_key(), secret.split(2, 3)?);
    for (name, len) in meter.batch_and_alone("2-of-n opening", 64) {
        let (numbers, values) = numbers(meter, len)?;
        let x = key.encrypt(&values)?;
        let open = |_: &mut _| Ok(key.combine(&x, &[&shares[0].partial(&x)?, &shares[1].partial(&x)?])?);
        ensure!(meter.best(&name, len, open)?.plaintexts.to_i64()? == numbers, "an opened value is wrong");
    }
    Ok(())
}

/// Before any refresh.
pub fn add(meter: &mut Meter) -> Result<()> {
    let secret = secret_key(meter)?;
    for (name, len) in meter.batch_and_alone("add", 1024) {
        let ((xs, x), (ys, y)) = (numbers(meter, len)?, numbers(meter, len)?);
        let (x, y) = (secret.public_key().encrypt(&x)?, secret.public_key().encrypt(&y)?);
        let sums = meter.best(&name, len, |_| Ok(x.add(&y)?))?;
        ensure!(secret.decrypt(&sums.sum()?)?.to_i64()? == [xs.iter().chain(&ys).sum::<i64>()], "the sums are wrong");
    }
    Ok(())
}

/// Each value by a factor of its own, before any refresh.
pub fn times(meter: &mut Meter) -> Result<()> {
    times_factors(meter, "times a 64-bit number", 256, 64)
}

/// The longest secret exponent that leaves room for the product.
pub fn power(meter: &mut Meter) -> Result<()> {
    times_factors(meter, "power modulo N²", 32, meter.setting.bits - 48)
}

fn times_factors(meter: &mut Meter, name: &str, batch: usize, bits: usize) -> Result<()> {
    let secret = secret_key(meter)?;
    let range = Range::parse("0", &BigUint::from_bytes_le(&vec![255; bits / 8]).to_string(), 0)?;
    for (name, len) in meter.batch_and_alone(name, batch) {
        let (numbers, values) = numbers(meter, len)?;
        let bytes: Vec<_> = (0..len * bits / 8).map(|_| meter.below(256) as u8).collect();
        let factors: Vec<_> = bytes.chunks(bits / 8).map(BigUint::from_bytes_le).collect();
        let plain = Plaintexts::parse(&range, &Vec::from_iter(factors.iter().map(BigUint::to_string)))?;
        let x = secret.public_key().encrypt(&values)?;
        let products = meter.best(&name, len, |_| Ok(x.times(&plain)?))?;
        let right = factors.iter().zip(numbers).map(|(factor, number)| (factor * number as u64).to_string());
        ensure!(right.eq(secret.decrypt(&products)?.to_strings()), "a product is wrong");
    }
    Ok(())
}

pub fn load(meter: &mut Meter) -> Result<()> {
    let (saved, (numbers, values)) = (saved_key(meter)?, numbers(meter, 1)?);
    let (secret, first) = meter.once("load a secret key and encrypt, in a new process", 1, |_| {
        let secret = SecretKey::from_bytes(&saved)?;
        Ok((secret.clone(), secret.public_key().encrypt(&values)?))
    })?;
    let saved = secret.public_key().to_bytes();
    let second =
        meter.best("load a public key and encrypt", 1, |_| Ok(PublicKey::from_bytes(&saved)?.encrypt(&values)?))?;
    ensure!(secret.decrypt(&first.add(&second)?)?.to_i64()? == [2 * numbers[0]], "a ciphertext is wrong");
    Ok(())
}

/// The time to find a safe prime varies widely, so this is a mean and not the best.
pub fn keys(meter: &mut Meter) -> Result<()> {
    let (bits, count) = (meter.setting.bits, KEYS * meter.setting.scale);
    let keys = meter.once("key with safe primes", count, |_| {
        Ok((0..count).map(|_| SecretKey::generate(bits)).collect::<veilfit::Result<Vec<_>>>()?)
    })?;
    // Only a key of safe primes can be split.
    Ok(keys.iter().try_for_each(|key| key.split(2, 2).map(drop))?)
}
