//! Looks for time that depends on secrets, by the method of dudect (Reparaz, Balasch and Verbauwhede), on the kernel
//! that this CPU uses: `cargo bench --bench timing`, or `cargo bench --bench timing -- 100000` for more samples.
//!
//! Each operation runs on a fixed, extreme secret or on a random one, in random order, and Welch's t compares the two
//! sets of times. A last, leaky operation shows that the method can see a difference on this machine.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use veilfit::*;

/// dudect's own bound for a definite leak.
const LEAK: f64 = 10.0;
/// Secrets of each class. Both have as many, so that they meet the cache alike.
const POOL: usize = 16;

fn random() -> u64 {
    getrandom::u64().expect("the system has randomness")
}

/// The greatest |t| over the fastest half, three quarters and so on of the runs, which leaves out interruptions.
fn statistic<S, T>(samples: usize, secret: impl Fn(bool) -> Result<S>, run: impl Fn(&S) -> T) -> Result<f64> {
    let is_fixed = |place: usize| place.count_ones() % 2 == 1;
    let secrets = (0..2 * POOL).map(|place| secret(is_fixed(place))).collect::<Result<Vec<_>>>()?;
    let time = |_| {
        let (place, start) = (random() as usize % secrets.len(), Instant::now());
        black_box(run(black_box(&secrets[place])));
        (start.elapsed(), is_fixed(place))
    };
    let mut runs: Vec<_> = (0..samples).map(time).collect();
    runs.sort_by_key(|&(time, _)| time);
    let t = |kept: usize| {
        let [(mean_a, spread_a), (mean_b, spread_b)] = [false, true].map(|class| {
            let times = runs[..kept].iter().filter(|run| run.1 == class).map(|run| run.0.as_secs_f64());
            let count = times.clone().count() as f64;
            let mean = times.clone().sum::<f64>() / count;
            (mean, times.map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
        });
        (mean_a - mean_b).abs() / (spread_a + spread_b).sqrt()
    };
    Ok((1..6).map(|crop| t(samples - (samples >> crop))).fold(0.0, f64::max))
}

/// The share with its secret, the last thing before the checksum, replaced by 0 or by a random number.
fn with_secret(share: &KeyShare, fixed: bool) -> Result<KeyShare> {
    let mut saved = share.to_bytes();
    let (content, checksum) = saved.split_last_chunk_mut().expect("a share is saved with a checksum");
    let secret = content.iter_mut().rev().take(share.public_key().bits() / 8);
    secret.enumerate().for_each(|(place, byte)| *byte = if fixed || place == 0 { 0 } else { random() as u8 });
    *checksum = blake3::hash(content).into();
    KeyShare::from_bytes(&saved)
}

fn main() -> Result<ExitCode> {
    set_threads(1);
    let samples = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(2000);
    let secret = SecretKey::from_bytes(include_bytes!("../tests/fixtures/secret-2048.key"))?;
    let (key, share) = (secret.public_key(), secret.split(2, 2)?.remove(0));
    let range = Range::integers(i64::MIN.into(), i64::MAX.into())?;
    let values = |len: usize, fixed: bool| {
        Plaintexts::from_i64(&range, &(0..len).map(|_| if fixed { 0 } else { random() as i64 }).collect::<Vec<_>>())
    };

    println!("{} kernel, {samples} samples; |t| above {LEAK} is a leak", kernel_name());
    let mut sound = true;
    for len in [1, 8] {
        let x = key.encrypt(&values(len, false)?)?;
        for (name, t) in [
            ("encrypt", statistic(samples, |fixed| values(len, fixed), |values| key.encrypt(values))?),
            ("times", statistic(samples, |fixed| values(len, fixed), |factors| x.times(factors))?),
            ("decrypt", statistic(samples, |fixed| key.encrypt(&values(len, fixed)?), |x| secret.decrypt(x))?),
            ("partial", statistic(samples, |fixed| with_secret(&share, fixed), |share| share.partial(&x))?),
        ] {
            println!("{name} {len}: {t:.1}");
            sound &= t < LEAK;
        }
    }
    let control = statistic(samples, |fixed| values(8, fixed), Plaintexts::to_strings)?;
    println!("printing numbers, which does leak: {control:.1}");
    Ok(if sound && control > LEAK { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
