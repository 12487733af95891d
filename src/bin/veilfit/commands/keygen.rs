//! The dealer's ceremony.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use veilfit::MAX_HOLDERS;

use crate::deployment::KeySize;
use crate::io::{Access, Io};
use crate::key_folder::{PUBLIC_KEY_FILE, SECRET_KEY_FILE, expect_no_key_in, share_file};

/// Make a key and split it into shares
#[derive(Args)]
pub struct Keygen {
    /// The folder for public.key and share-1.key to share-N.key
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many shares it takes to decrypt
    #[arg(long, value_name = "K")]
    threshold: usize,
    /// How many shares to make
    #[arg(long, value_name = "N")]
    shares: usize,
    #[command(flatten)]
    size: KeySize,
    /// Also write secret.key, which decrypts everything alone
    #[arg(long)]
    keep_secret: bool,
}

impl Keygen {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let Self { out, threshold, shares, .. } = self;
        // The library checks this too, but only once there is a key to split.
        ensure!(
            (2..=*shares).contains(threshold) && *shares <= MAX_HOLDERS,
            "a key is split k of n with 2 ≤ k ≤ n ≤ {MAX_HOLDERS}, not {threshold} of {shares}"
        );
        expect_no_key_in(out)?;
        std::fs::create_dir_all(out).with_context(|| out.display().to_string())?;
        let public_file = io.claim(&out.join(PUBLIC_KEY_FILE), Access::Public)?;

        let secret = self.size.generate()?;
        let mut secrets: Vec<_> = secret
            .split(*threshold, *shares)?
            .iter()
            .map(|share| (share_file(share.index()), share.to_bytes()))
            .collect();
        secrets.extend(self.keep_secret.then(|| (SECRET_KEY_FILE.to_owned(), secret.to_bytes())));
        io.write(public_file, secret.public_key().to_bytes());
        for (name, bytes) in secrets {
            let file = io.claim(&out.join(name), Access::Secret)?;
            io.write(file, bytes);
        }
        let (id, bits) = (secret.public_key().id(), self.size.bits);
        io.note(format!("Made key {id} of {bits} bits. Any {threshold} of its {shares} shares decrypt."));
        Ok(())
    }
}
