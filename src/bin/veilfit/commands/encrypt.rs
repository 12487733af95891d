//! From a file of numbers to a vector of ciphertexts.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use veilfit::{Plaintexts, PublicKey, Range};
use zeroize::Zeroizing;

use crate::input::{Cell, Reading};
use crate::io::{Access, Io, MAX_KEY_BYTES, MAX_NUMBERS};
use crate::progress::Progress;

/// Encrypt a list of numbers
#[derive(Args)]
pub struct Encrypt {
    /// The public key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    #[command(flatten)]
    bounds: Bounds,
    /// One decimal number a line
    numbers: PathBuf,
    /// Take the numbers from this column of a table with a header
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The file for the ciphertexts
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub struct Bounds {
    /// The greatest number allowed. The range is public: choose it from what the numbers could be
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    max: String,
    /// The least number allowed [default: minus the greatest]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    min: Option<String>,
    /// The most digits after the decimal mark
    #[arg(long, value_name = "D", default_value_t = 0)]
    decimals: u32,
}

impl Bounds {
    pub fn range(&self) -> Result<Range> {
        let max = self.max.trim();
        // The maximum alone first, so that a fault in it is not blamed on the minimum made from it.
        Range::parse("-0", max.trim_start_matches('-'), self.decimals)?;
        ensure!(self.min.is_some() || !max.starts_with('-'), "a negative --max needs a --min");
        let min = self.min.clone().unwrap_or_else(|| format!("-{}", max.trim_start_matches('+')));
        Ok(Range::parse(&min, max, self.decimals)?)
    }
}

impl Encrypt {
    pub fn run(&self, io: &mut Io) -> Result<()> {
        let (range, key) = (self.bounds.range()?, io.load(&self.key, MAX_KEY_BYTES, PublicKey::from_bytes)?);
        let out = io.claim(&self.out, Access::Public)?;
        let values = self.read(io, &range)?;
        let title = format!("Encrypting {} numbers", values.len());
        io.write(out, Progress::during(&title, || key.encrypt(&values)?.to_bytes())?);
        Ok(())
    }

    fn read(&self, io: &mut Io, range: &Range) -> Result<Plaintexts> {
        let reading = self.reading.at_most(MAX_NUMBERS);
        let table = match &self.column {
            Some(name) => reading.table(io, &self.numbers, &[name])?,
            None => reading.list(io, &self.numbers)?,
        };
        let cells: Vec<Cell> = match &self.column {
            Some(name) => table.column(name)?.collect(),
            None => table.rows().flatten().collect(),
        };
        if self.column.is_none() && !cells[0].is_number() && !cells[0].is_missing() {
            bail!("{}: it is not a number; if the file has a header, give --column", cells[0].place());
        }
        let number = |cell: &Cell| cell.number()?.with_context(|| format!("{}: the number is missing", cell.place()));
        let numbers = Zeroizing::new(cells.iter().map(number).collect::<Result<Vec<_>>>()?);
        Plaintexts::parse(range, &numbers).map_err(|error| table.blame(cells.into_iter(), error))
    }
}
