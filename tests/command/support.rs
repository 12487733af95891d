//! A scratch folder with keys, in which to run the command.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;
use veilfit::{KeyShare, SecretKey};

static SECRET: LazyLock<SecretKey> =
    LazyLock::new(|| SecretKey::from_bytes(include_bytes!("../fixtures/secret-2048.key")).unwrap());
static TWO_OF_THREE: LazyLock<Vec<KeyShare>> = LazyLock::new(|| SECRET.split(2, 3).unwrap());

pub struct Folder(TempDir);

/// What a run that succeeded printed.
pub struct Printed {
    pub lines: Vec<String>,
    pub notes: String,
}

impl Folder {
    /// With a 2-of-3 key, its secret included, in `keys`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.save_keys("keys", &TWO_OF_THREE);
        folder
    }

    /// Splits the same key again, into another folder.
    pub fn split(&self, name: &str, threshold: usize, holders: usize) {
        self.save_keys(name, &SECRET.split(threshold, holders).unwrap());
    }

    fn save_keys(&self, name: &str, shares: &[KeyShare]) {
        fs::create_dir(self.path(name)).unwrap();
        self.write(&format!("{name}/public.key"), SECRET.public_key().to_bytes());
        self.write(&format!("{name}/secret.key"), SECRET.to_bytes());
        shares.iter().for_each(|share| self.write(&format!("{name}/share-{}.key", share.index()), share.to_bytes()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    /// The sorted names in a subfolder.
    pub fn names(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Changes a bit near the end of a saved object, and makes its checksum match again.
    pub fn spoil(&self, name: &str) {
        let mut bytes = self.read(name);
        let end = bytes.len() - 32;
        bytes[end - 100] ^= 1;
        self.write(name, [&bytes[..end], blake3::hash(&bytes[..end]).as_bytes()].concat());
    }

    /// The arguments are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_veilfit"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Printed {
        let output = self.command(arguments).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {notes}");
        Printed { lines: String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect(), notes }
    }

    /// Expects one line with `cause` in it, no results, and no new file.
    #[track_caller]
    pub fn refused(&self, arguments: &str, cause: &str) {
        self.expect_refusal(self.command(arguments), arguments, cause);
    }

    /// The same, with 1 GB of address space.
    #[track_caller]
    pub fn refused_in_1_gb(&self, arguments: &str, cause: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 976562 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_veilfit")]);
        shell.args(arguments.split_whitespace()).current_dir(self.0.path());
        self.expect_refusal(shell, arguments, cause);
    }

    #[track_caller]
    fn expect_refusal(&self, mut command: Command, arguments: &str, cause: &str) {
        let before = self.names(".");
        let output = command.output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}: {said}", output.status);
        assert!(said.contains(cause) && said.lines().count() == 1, "{arguments}: {said}");
        assert_eq!((output.stdout, self.names(".")), (Vec::new(), before));
    }

    /// Encrypts numbers that are separated by spaces.
    #[track_caller]
    pub fn encrypt(&self, name: &str, numbers: &str, range: &str) {
        self.write("numbers.txt", numbers.replace(' ', "\n"));
        self.run(&format!("encrypt --key keys/public.key {range} numbers.txt --out {name}"));
    }

    /// The numbers, separated by spaces.
    #[track_caller]
    pub fn decrypt(&self, name: &str) -> String {
        self.run(&format!("decrypt --key keys/secret.key {name}")).lines.join(" ")
    }
}
