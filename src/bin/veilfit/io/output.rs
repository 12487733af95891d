//! Files that appear whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::{Builder, NamedTempFile};
use veilfit::{Identity, KeyShare, OwnerPublicKey, OwnerSecretKey, PublicKey, SecretKey};

use super::{MAX_KEY_BYTES, read_at_most};

/// Who may read a file, from its first byte. The value is its mode, before the umask.
#[derive(Clone, Copy)]
pub enum Access {
    Public = 0o666,
    Secret = 0o600,
}

/// A place that has been checked for a file.
pub struct Output {
    /// With links followed.
    pub(super) real: PathBuf,
    access: Access,
    /// Only a file that was there to be checked may be replaced.
    replaces: bool,
}

/// A whole file under a temporary name. Dropping it deletes it.
pub(super) struct Draft<'o>(&'o Output, NamedTempFile);

impl Output {
    pub(super) fn new(path: &Path, access: Access) -> Result<Self> {
        let replaces = path.symlink_metadata().is_ok();
        let real = if replaces {
            ensure!(path.is_file(), "an output must be a regular file");
            ensure!(!holds_key(path)?, "a key is never overwritten");
            path.canonicalize()?
        } else {
            let path = std::path::absolute(path)?;
            let name = path.file_name().context("an output needs a file name")?;
            folder_of(&path).canonicalize().context("its folder")?.join(name)
        };
        tempfile::tempfile_in(folder_of(&real)).context("its folder")?;
        Ok(Self { real, access, replaces })
    }

    pub(super) fn draft(&self, bytes: &[u8]) -> Result<Draft<'_>> {
        let write = || {
            let mode = Permissions::from_mode(self.access as u32);
            let mut file = Builder::new().prefix(".veilfit").permissions(mode).tempfile_in(folder_of(&self.real))?;
            file.as_file_mut().write_all(bytes)?;
            file.as_file().sync_all().map(|()| Draft(self, file))
        };
        write().with_context(|| self.real.display().to_string())
    }
}

/// Gives each draft its name. If one fails, the new files before it are taken back.
pub(super) fn publish(drafts: Vec<Draft>) -> Result<()> {
    let mut created = Vec::new();
    for Draft(Output { real, replaces, .. }, file) in drafts {
        if let Err(failure) = if *replaces { file.persist(real) } else { file.persist_noclobber(real) } {
            created.into_iter().for_each(|path| _ = fs::remove_file(path));
            return Err(failure.error).context(real.display().to_string());
        }
        // So that the name outlasts a power cut. Not every file system can sync a folder.
        _ = File::open(folder_of(real)).and_then(|folder| folder.sync_all());
        created.extend((!replaces).then_some(real));
    }
    Ok(())
}

fn folder_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}

/// By its name, which also covers a damaged key, or by its contents.
fn holds_key(path: &Path) -> Result<bool> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("key")) {
        return Ok(true);
    }
    if path.metadata()?.len() > MAX_KEY_BYTES {
        return Ok(false);
    }
    let bytes = &read_at_most(path, MAX_KEY_BYTES, |_| true)?;
    Ok(PublicKey::from_bytes(bytes).is_ok()
        || SecretKey::from_bytes(bytes).is_ok()
        || SecretKey::from_phe(bytes).is_ok()
        || KeyShare::from_bytes(bytes).is_ok()
        || OwnerPublicKey::from_bytes(bytes).is_ok()
        || OwnerSecretKey::from_bytes(bytes).is_ok()
        || Identity::from_bytes(bytes).is_ok())
}
