//! All that a subcommand takes from and gives to the outside. Results wait here until it has succeeded.

mod memory;
mod output;

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Read, Write, stderr, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use veilfit::{Ciphertexts, PublicKey, is_saved};
use zeroize::Zeroizing;

pub use output::{Access, Output};

const MIB: u64 = 1 << 20;
/// What is read of a file to see whether it is of the expected kind.
const START_BYTES: usize = 4096;
/// Far above any key.
pub const MAX_KEY_BYTES: u64 = MIB;
/// The most numbers that `encrypt` takes.
pub const MAX_NUMBERS: usize = 1 << 22;
/// Room for that many ciphertexts under the largest key.
pub const MAX_VECTOR_BYTES: u64 = 1024 * MAX_NUMBERS as u64 + MIB;

#[derive(Default)]
pub struct Io {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    files: Vec<(Output, Zeroizing<Vec<u8>>)>,
    lines: Zeroizing<Vec<String>>,
    notes: Vec<String>,
}

impl Io {
    /// The bytes of a file or pipe, if there are at most `limit`.
    pub fn read(&mut self, path: &Path, limit: u64) -> Result<Zeroizing<Vec<u8>>> {
        self.read_if(path, limit, |_| true)
    }

    /// The same, but only its start unless that is `promising`. A large file of another kind then costs nothing.
    pub fn read_if(&mut self, path: &Path, limit: u64, promising: fn(&[u8]) -> bool) -> Result<Zeroizing<Vec<u8>>> {
        self.protect(path)?;
        read_at_most(path, limit, promising).with_context(|| path.display().to_string())
    }

    /// Marks a file as an input, which no output may replace.
    pub fn protect(&mut self, path: &Path) -> Result<()> {
        // A pipe has no path, and no output could take its place.
        if let Ok(real) = path.canonicalize() {
            ensure!(!self.outputs.contains(&real), "{}: an input is never overwritten", path.display());
            self.inputs.push(real);
        }
        Ok(())
    }

    /// An object that the library saved.
    pub fn load<T>(&mut self, path: &Path, limit: u64, load: impl FnOnce(&[u8]) -> veilfit::Result<T>) -> Result<T> {
        load(&self.read_if(path, limit, is_saved)?).with_context(|| path.display().to_string())
    }

    pub fn vector(&mut self, path: &Path, key: &PublicKey) -> Result<Ciphertexts> {
        self.load(path, MAX_VECTOR_BYTES, |bytes| Ciphertexts::from_bytes(key, bytes))
    }

    /// Checks, before the work starts, that `path` can be written and is no key, input or other output.
    pub fn claim(&mut self, path: &Path, access: Access) -> Result<Output> {
        let output = Output::new(path, access).with_context(|| path.display().to_string())?;
        ensure!(!self.inputs.contains(&output.real), "{}: an input is never overwritten", path.display());
        ensure!(!self.outputs.contains(&output.real), "{}: two outputs cannot share a file", path.display());
        self.outputs.push(output.real.clone());
        Ok(output)
    }

    pub fn write(&mut self, output: Output, bytes: impl Into<Zeroizing<Vec<u8>>>) {
        self.files.push((output, bytes.into()));
    }

    /// Results, for standard output.
    pub fn print(&mut self, lines: impl IntoIterator<Item = String>) {
        self.lines.extend(lines);
    }

    /// A remark, for standard error. It is made once, however often it is given.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Lets the results out. Files get their names last, when nothing else can fail.
    pub fn finish(self) -> Result<()> {
        let drafts = self.files.iter().map(|(output, bytes)| output.draft(bytes)).collect::<Result<_>>()?;
        let mut out = BufWriter::new(stdout().lock());
        match self.lines.iter().try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => (),
            printed => printed.context("standard output")?,
        }
        output::publish(drafts)?;
        self.notes.iter().for_each(|note| say(note));
        Ok(())
    }
}

fn read_at_most(path: &Path, limit: u64, promising: fn(&[u8]) -> bool) -> Result<Zeroizing<Vec<u8>>> {
    let file = File::open(path)?;
    let within = |len: u64| {
        ensure!(len <= limit, "the file is over the limit of {} MiB for its kind", limit / MIB);
        Ok(len as usize)
    };
    let len = within(file.metadata()?.len())?;
    let mut start = Zeroizing::new(Vec::with_capacity(START_BYTES));
    (&file).take(START_BYTES as u64).read_to_end(&mut start)?;
    if !promising(&start) {
        return Ok(start);
    }
    let mut bytes = Zeroizing::new(Vec::with_capacity(len));
    within(start.chain(file).take(limit + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// Whether a character could end a line or steer a terminal.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Text that stays one line, whatever a file's name or contents have put in it.
pub fn printable(text: &str) -> String {
    let shown = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// Writes one line to standard error.
pub fn say(message: &str) {
    // There is nowhere left to report a failure to.
    _ = writeln!(stderr(), "{}", printable(message));
}
