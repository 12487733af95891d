//! To and from the files of python-paillier and javallier.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use veilfit::{Ciphertexts, PublicKey, SecretKey};
use zeroize::Zeroizing;

use super::encrypt::Bounds;
use crate::input::json_text;
use crate::io::{Access, Io, MAX_KEY_BYTES, MAX_VECTOR_BYTES};
use crate::key_folder::{PUBLIC_KEY_FILE, SECRET_KEY_FILE, expect_no_key_in};
use crate::progress::Progress;

/// Turn a key of python-paillier or javallier into ours
#[derive(Args)]
pub struct ImportKey {
    /// Their public key, or with --secret their private key
    json: PathBuf,
    /// The file is a private key; write secret.key too
    #[arg(long)]
    secret: bool,
    /// The folder for public.key
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl ImportKey {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        expect_no_key_in(&self.out)?;
        let (json, file) = (json_text(io, &self.json, MAX_KEY_BYTES)?, || self.json.display().to_string());
        let secret = self.secret.then(|| SecretKey::from_phe(json.as_bytes())).transpose().with_context(file)?;
        let public = match &secret {
            Some(secret) => secret.public_key().clone(),
            None if SecretKey::from_phe(json.as_bytes()).is_ok() => bail!("{}: a private key takes --secret", file()),
            None => PublicKey::from_phe(json.as_bytes()).with_context(file)?,
        };
        std::fs::create_dir_all(&self.out).with_context(|| self.out.display().to_string())?;
        write(io, &self.out.join(PUBLIC_KEY_FILE), Access::Public, public.to_bytes())?;
        secret.map_or(Ok(()), |secret| write(io, &self.out.join(SECRET_KEY_FILE), Access::Secret, secret.to_bytes()))
    }
}

/// Write a key for python-paillier and javallier
#[derive(Args)]
pub struct ExportKey {
    /// public.key, or with --secret secret.key
    key: PathBuf,
    /// Write the private key, which decrypts everything alone
    #[arg(long)]
    secret: bool,
    /// The JSON file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl ExportKey {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        if self.secret {
            let json = io.load(&self.key, MAX_KEY_BYTES, SecretKey::from_bytes)?.to_phe();
            return write(io, &self.out, Access::Secret, json);
        }
        let json = io.load(&self.key, MAX_KEY_BYTES, PublicKey::from_bytes)?.to_phe();
        write(io, &self.out, Access::Public, json)
    }
}

/// Turn encrypted numbers of python-paillier or javallier into a vector
#[derive(Args)]
pub struct Import {
    /// The public key that they are under
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    #[command(flatten)]
    bounds: Bounds,
    /// The numbers, one after another
    json: PathBuf,
    /// The file for the ciphertexts
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Import {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let (range, key) = (self.bounds.range()?, io.load(&self.key, MAX_KEY_BYTES, PublicKey::from_bytes)?);
        let json = json_text(io, &self.json, MAX_VECTOR_BYTES)?;
        ensure!(!json.trim().is_empty(), "{}: there are no numbers in it", self.json.display());
        let out = io.claim(&self.out, Access::Public)?;
        let vector = Progress::during("Importing", || Ciphertexts::from_phe(&key, &range, json.as_bytes())?.to_bytes());
        let vector = vector.map_err(|error| {
            let place = error.index().map_or(String::new(), |index| format!(", number {}", index + 1));
            anyhow::Error::new(error).context(format!("{}{place}", self.json.display()))
        })?;
        io.write(out, vector);
        Ok(())
    }
}

/// Write a vector as encrypted numbers of python-paillier and javallier, one a line
#[derive(Args)]
pub struct Export {
    /// The public key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The ciphertexts
    vector: PathBuf,
    /// The JSON file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Export {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let key = io.load(&self.key, MAX_KEY_BYTES, PublicKey::from_bytes)?;
        let vector = io.vector(&self.vector, &key)?;
        let out = io.claim(&self.out, Access::Public)?;
        io.write(out, Progress::during("Exporting", || vector.to_phe())?);
        Ok(())
    }
}

fn write(io: &mut Io, path: &Path, access: Access, bytes: impl Into<Zeroizing<Vec<u8>>>) -> Result<()> {
    let file = io.claim(path, access)?;
    io.write(file, bytes);
    Ok(())
}
