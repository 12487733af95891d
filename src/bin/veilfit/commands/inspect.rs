//! What a saved file is.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use veilfit::{Facts, PublicKey, is_saved};
use zeroize::Zeroizing;

use crate::io::{Io, MAX_KEY_BYTES, MAX_VECTOR_BYTES, printable};

/// Print the kind, format, key id and public facts of a saved file, and never a secret
#[derive(Args)]
pub struct Inspect {
    /// Anything that veilfit saves, or a JSON file of python-paillier or javallier
    file: PathBuf,
    /// The public key that the file is under, which opens collections and encrypted models
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl Inspect {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let key = self.key.as_ref().map(|path| io.load(path, MAX_KEY_BYTES, PublicKey::from_bytes)).transpose()?;
        let bytes = io.read_if(&self.file, MAX_VECTOR_BYTES, |start| is_saved(start) || start.contains(&b'{'))?;
        let facts = if is_saved(&bytes) {
            Facts::of_saved(&bytes, key.as_ref())
        } else {
            Facts::of_json(&Zeroizing::new(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
        };
        let facts = facts.with_context(|| self.file.display().to_string())?;
        io.print(facts.entries.iter().map(|(name, value)| format!("{name}: {}", printable(value))));
        if facts.needs_key {
            io.note("With --key and its public key, its schema and other public facts are shown too.".into());
        }
        Ok(())
    }
}
