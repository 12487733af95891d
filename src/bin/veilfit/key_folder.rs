//! The folder that holds a key's files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use veilfit::{KeyShare, MAX_HOLDERS};

use crate::io::{Io, MAX_KEY_BYTES};

pub const PUBLIC_KEY_FILE: &str = "public.key";
pub const SECRET_KEY_FILE: &str = "secret.key";

pub fn share_file(index: usize) -> String {
    format!("share-{index}.key")
}

/// Even a file that a new key would not replace must not end up among its files.
pub fn expect_no_key_in(folder: &Path) -> Result<()> {
    for name in
        [PUBLIC_KEY_FILE, SECRET_KEY_FILE].map(String::from).into_iter().chain((1..=MAX_HOLDERS).map(share_file))
    {
        ensure!(
            !folder.join(&name).exists(),
            "{}: it already holds {name}; a key is never overwritten",
            folder.display()
        );
    }
    Ok(())
}

/// The shares that are in a folder, if they are enough to decrypt. One that does not load is passed over.
pub fn shares_in(io: &mut Io, folder: &Path) -> Result<Vec<KeyShare>> {
    let name = folder.display();
    folder.read_dir().with_context(|| name.to_string())?;
    let mut shares: Vec<KeyShare> = Vec::new();
    let mut unusable = Vec::new();
    for path in (1..=MAX_HOLDERS).map(|index| folder.join(share_file(index))).filter(|path| path.exists()) {
        let share = match io.load(&path, MAX_KEY_BYTES, KeyShare::from_bytes) {
            Ok(share) => share,
            Err(cause) => {
                unusable.push(format!("{cause:#}"));
                continue;
            }
        };
        let file = path.display();
        for earlier in &shares {
            let index = earlier.index();
            ensure!(earlier.public_key() == share.public_key(), "{file}: it is of another key than share {index}");
            ensure!(index != share.index(), "{file}: it is a second copy of share {index}");
        }
        shares.push(share);
    }
    let shortage = match shares.first().map(KeyShare::threshold) {
        None => format!("there is no key share in it, such as {}", share_file(1)),
        Some(threshold) if shares.len() < threshold => {
            format!("it takes {threshold} key shares, and there are only {}", shares.len())
        }
        Some(_) => {
            unusable.into_iter().for_each(|cause| io.note(format!("warning: {cause}; it was not used")));
            return Ok(shares);
        }
    };
    unusable.push(format!("{name}: {shortage}"));
    bail!(unusable.join("; "))
}
