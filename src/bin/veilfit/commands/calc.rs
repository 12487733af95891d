//! Arithmetic on encrypted vectors, by the store and the nodes.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use veilfit::{Ciphertexts, PublicKey, Range};

use crate::deployment::{Deployment, STORE};
use crate::io::{Access, Io, MAX_KEY_BYTES};
use crate::key_folder::{PUBLIC_KEY_FILE, shares_in};
use crate::network::{Network, Running};
use crate::progress::Progress;

/// Compute on encrypted numbers, element by element
#[derive(Args)]
pub struct Calc {
    operation: Operation,
    /// A folder from keygen, with enough of its shares
    #[arg(long, value_name = "DIR")]
    keys: PathBuf,
    /// The encrypted numbers: two files, or one for ln
    #[arg(required = true, value_name = "VECTOR")]
    operands: Vec<PathBuf>,
    /// The file for the encrypted result
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For ln on a range that includes 0 or less: the file for an encrypted 1 where a number was positive, else 0
    #[arg(long, value_name = "FILE")]
    was_positive: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Operation {
    /// A + B, which takes only the public key
    Add,
    /// A × B
    Multiply,
    /// −1 where A < B, 0 where they are equal, 1 where A > B
    Compare,
    /// The natural logarithm of A, to within 2⁻²⁰
    Ln,
}

impl Calc {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let (is_ln, given) = (self.operation == Operation::Ln, self.operands.len());
        ensure!(!is_ln || given == 1, "ln takes one encrypted file, not {given}");
        ensure!(is_ln || given == 2, "this operation takes two encrypted files, not {given}");
        ensure!(is_ln || self.was_positive.is_none(), "--was-positive goes with ln only");
        let mut network = self.running.start(io)?;
        let outputs = [&self.out].into_iter().chain(&self.was_positive).map(|path| io.claim(path, Access::Public));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        for (output, result) in outputs.into_iter().zip(self.compute(io, &mut network)?) {
            io.write(output, Progress::during("Refreshing the result", || result.to_bytes())?);
        }
        network.finish(io);
        Ok(())
    }

    /// The result, then the flags if they are asked for.
    fn compute(&self, io: &mut Io, network: &mut Network) -> Result<Vec<Ciphertexts>> {
        if self.operation == Operation::Add {
            let key = io.load(&self.keys.join(PUBLIC_KEY_FILE), MAX_KEY_BYTES, PublicKey::from_bytes)?;
            let x = self.operands(io, &key)?;
            return Ok(vec![x[0].add(&x[1])?]);
        }
        let Deployment { key, store, .. } = Deployment::new(network, shares_in(io, &self.keys)?, 0)?;
        let x = self.operands(io, &key)?;
        Ok(match self.operation {
            Operation::Multiply => vec![network.run("Multiplying", STORE, store.multiply(&x[0], &x[1])?)?],
            Operation::Compare => vec![network.run("Comparing", STORE, store.compare(&x[0], &x[1])?)?],
            _ => {
                let task = store.ln(&x[0])?;
                self.expect_place_for_flags(x[0].range())?;
                let logarithms = network.run("Taking logarithms", STORE, task)?;
                [logarithms.values].into_iter().chain(logarithms.was_positive).collect()
            }
        })
    }

    fn operands(&self, io: &mut Io, key: &PublicKey) -> Result<Vec<Ciphertexts>> {
        self.operands.iter().map(|path| io.vector(path, key)).collect()
    }

    /// Without the flags, the 0 that stands for "no logarithm" could be taken for ln 1.
    fn expect_place_for_flags(&self, range: &Range) -> Result<()> {
        let (file, all_positive) = (self.operands[0].display(), range.is_positive());
        ensure!(
            all_positive || self.was_positive.is_some(),
            "{file}: its range, {range}, includes numbers with no logarithm; give --was-positive FILE for flags that \
             tell which, or encrypt with a positive --min"
        );
        ensure!(
            !all_positive || self.was_positive.is_none(),
            "{file}: its range, {range}, is all positive, so there are no flags for --was-positive"
        );
        Ok(())
    }
}
