//! Decryption by a quorum of share holders, or with the whole key.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use veilfit::{Ciphertexts, ErrorKind, KeyShare, PublicKey, SecretKey};

use crate::io::{Access, Io, MAX_KEY_BYTES, MAX_VECTOR_BYTES};
use crate::progress::Progress;

/// Make one share holder's part of a decryption
#[derive(Args)]
pub struct Partial {
    /// The holder's share
    #[arg(long, value_name = "FILE")]
    share: PathBuf,
    /// The encrypted numbers
    vector: PathBuf,
    /// The file for the partial decryption. Whoever gathers enough of them reads the numbers
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Partial {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let share = io.load(&self.share, MAX_KEY_BYTES, KeyShare::from_bytes)?;
        let out = io.claim(&self.out, Access::Secret)?;
        let vector = io.vector(&self.vector, share.public_key())?;
        io.write(out, Progress::during(&title("Partly decrypting", &vector), || share.partial(&vector))?.to_bytes());
        Ok(())
    }
}

/// Print encrypted numbers, given enough partial decryptions
#[derive(Args)]
pub struct Combine {
    /// The public key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The encrypted numbers
    vector: PathBuf,
    /// Their partial decryptions, in any order. With one to spare, a wrong one is named and passed over
    #[arg(required = true)]
    partials: Vec<PathBuf>,
}

impl Combine {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let key = io.load(&self.key, MAX_KEY_BYTES, PublicKey::from_bytes)?;
        let vector = io.vector(&self.vector, &key)?;
        let (mut partials, mut unusable) = (Vec::new(), Vec::new());
        for path in &self.partials {
            match io.load(path, MAX_VECTOR_BYTES, |bytes| veilfit::Partial::from_bytes(&key, bytes)) {
                Ok(partial) => partials.push((path, partial)),
                Err(cause) => unusable.push(format!("{cause:#}")),
            }
        }
        let _spinner = Progress::new(&title("Combining", &vector));
        let combined = loop {
            let error = match key.combine(&vector, &Vec::from_iter(partials.iter().map(|(_, partial)| partial))) {
                Ok(combined) => break combined,
                Err(error) => error,
            };
            // Of a range error, the index is a value's place and not a partial's.
            match error.index().filter(|_| error.kind() != ErrorKind::Range) {
                Some(place) => unusable.push(format!("{}: {error}", partials.remove(place).0.display())),
                None => {
                    unusable.push(format!("{}: {error}", self.vector.display()));
                    bail!(unusable.join("; "));
                }
            }
        };
        for (path, partial) in partials.iter().filter(|(_, partial)| combined.faulty.contains(&partial.index())) {
            unusable.push(format!("{}: the partial decryption by holder {} is wrong", path.display(), partial.index()));
        }
        unusable.into_iter().for_each(|cause| io.note(format!("warning: {cause}; it was not used")));
        io.print(combined.plaintexts.to_strings());
        Ok(())
    }
}

/// Print encrypted numbers, given the whole secret key
#[derive(Args)]
pub struct Decrypt {
    /// The secret key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The encrypted numbers
    vector: PathBuf,
}

impl Decrypt {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let key = io.load(&self.key, MAX_KEY_BYTES, SecretKey::from_bytes)?;
        let vector = io.vector(&self.vector, key.public_key())?;
        let values = Progress::during(&title("Decrypting", &vector), || key.decrypt(&vector));
        io.print(values.with_context(|| self.vector.display().to_string())?.to_strings());
        Ok(())
    }
}

fn title(doing: &str, vector: &Ciphertexts) -> String {
    format!("{doing} {} numbers", vector.len())
}
