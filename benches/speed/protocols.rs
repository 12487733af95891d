//! What the store and the lead do together on an open link, on 32-bit numbers, one to a ciphertext.
//!
//! An encrypted result is refreshed within the time, as it would be before it left the store.

use anyhow::{Result, ensure};
use veilfit::*;

use crate::deployment::{Deployment, STORE, numbers, secret_key};
use crate::meter::Meter;

const BATCH: usize = 1024;

fn start(meter: &mut Meter) -> Result<(SecretKey, Deployment)> {
    let secret = secret_key(meter)?;
    Ok((secret.clone(), Deployment::new(&secret, &mut meter.network)?))
}

fn operand(meter: &mut Meter, key: &PublicKey, len: usize) -> Result<(Vec<i64>, Ciphertexts)> {
    let (numbers, values) = numbers(meter, len)?;
    Ok((numbers, key.encrypt(&values)?))
}

/// The handshake and the base transfers, which only a first job sets off.
pub fn link(meter: &mut Meter) -> Result<()> {
    let (_, mut deployment) = start(meter)?;
    let (_, x) = operand(meter, &deployment.key, 1)?;
    let signs = meter.best("open a link, and compare openly", 1, |network| {
        deployment.restart(network)?;
        network.run(STORE, deployment.store.compare_openly(&x, &x)?)
    })?;
    ensure!(signs == [0], "the comparison is wrong");
    Ok(())
}

pub fn multiply(meter: &mut Meter) -> Result<()> {
    let (secret, Deployment { key, store, .. }) = start(meter)?;
    for (name, len) in meter.batch_and_alone("multiply", BATCH) {
        let ((xs, x), (ys, y)) = (operand(meter, &key, len)?, operand(meter, &key, len)?);
        let products =
            meter.best(&name, len, |network| Ok(network.run(STORE, store.multiply(&x, &y)?)?.refresh()?))?;
        let right = xs.iter().zip(&ys).map(|(&x, &y)| (x as u64 * y as u64).to_string());
        ensure!(right.eq(secret.decrypt(&products)?.to_strings()), "a product is wrong");
    }
    Ok(())
}

pub fn compare(meter: &mut Meter) -> Result<()> {
    let (secret, Deployment { key, store, .. }) = start(meter)?;
    let names = |name| meter.batch_and_alone(name, BATCH).into_iter();
    for ((name, len), (openly, _)) in names("compare").zip(names("compare openly")) {
        let ((xs, x), (ys, y)) = (operand(meter, &key, len)?, operand(meter, &key, len)?);
        let right: Vec<_> = xs.iter().zip(&ys).map(|(x, y)| (x - y).signum()).collect();
        let signs = meter.best(&name, len, |network| Ok(network.run(STORE, store.compare(&x, &y)?)?.refresh()?))?;
        ensure!(secret.decrypt(&signs)?.to_i64()? == right, "an encrypted comparison is wrong");
        let signs = meter.best(&openly, len, |network| network.run(STORE, store.compare_openly(&x, &y)?))?;
        ensure!(signs.into_iter().map(i64::from).eq(right), "an open comparison is wrong");
    }
    Ok(())
}

pub fn ln(meter: &mut Meter) -> Result<()> {
    let (secret, Deployment { key, store, .. }) = start(meter)?;
    for (name, len) in meter.batch_and_alone("ln", BATCH) {
        let (xs, x) = operand(meter, &key, len)?;
        let found = meter.best(&name, len, |network| Ok(network.run(STORE, store.ln(&x)?)?.values.refresh()?))?;
        let found = secret.decrypt(&found)?.to_f64()?;
        let is_close = |(ln, &x): (&f64, &i64)| (ln - (x as f64).ln()).abs() < 0.5f64.powi(20);
        ensure!(found.len() == len && found.iter().zip(&xs).all(is_close), "a logarithm is wrong");
    }
    Ok(())
}
