//! The one place that reads the files that people make: tables, lists and schemas.

mod baskets;
mod header;
mod number;
mod split;
mod stream;
mod table;

use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Args;
use encoding_rs::Encoding;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _, IgnoredAny};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::io::Io;
pub use baskets::{BasketFile, BasketFormat, item_name};
pub use header::folded;
use number::Mark;
pub use number::{Amount, is_number};
pub use stream::TableStream;
pub use table::{Cell, Table};

const MAX_TEXT_BYTES: u64 = 1 << 30;
const MAX_SCHEMA_BYTES: u64 = 64 << 20;
const MAX_SCHEMA_NAMES: usize = 1 << 16;
const ENCODING_FIX: &str = "; name a table's or list's encoding with --encoding";

/// How files are spelled, where they cannot tell.
#[derive(Args, Clone)]
pub struct Reading {
    /// The encoding of files without a byte-order mark, such as gbk or windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
    /// The decimal mark, for numbers such as 1,234 that can be read two ways
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<Mark>,
    /// The words that stand for an empty cell; --missing= for none
    #[arg(long, value_name = "WORDS", value_delimiter = ',', default_value = "NA,N/A,n/a,#N/A,NaN,nan,NULL,?")]
    missing: Vec<String>,
    #[arg(skip)]
    max_rows: Option<usize>,
}

fn encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).context("it is not an encoding such as gbk or windows-1252")
}

impl Reading {
    /// The same, but refusing a file with more rows of data than this.
    pub fn at_most(&self, rows: usize) -> Self {
        Self { max_rows: Some(rows), ..self.clone() }
    }

    /// A table whose header has at least the `needed` columns, which is how the header is found.
    pub fn table(&self, io: &mut Io, path: &Path, needed: &[&str]) -> Result<Table> {
        let table = Table::with_header(path, self.text(io, path)?, self, needed)?;
        table.left_out().into_iter().for_each(|note| io.note(note));
        Ok(table)
    }

    /// The same, to be read in batches. It may have no rows.
    pub fn stream(&self, io: &mut Io, path: &Path, needed: &[&str]) -> Result<TableStream> {
        TableStream::open(io, path, self, needed)
    }

    /// A file with no header and one cell a line.
    pub fn list(&self, io: &mut Io, path: &Path) -> Result<Table> {
        self.lines(io, path, None)
    }

    /// A file with no header, whose lines may differ in their number of cells.
    pub fn lines(&self, io: &mut Io, path: &Path, separator: Option<char>) -> Result<Table> {
        Table::without_header(path, self.text(io, path)?, self, separator)
    }

    /// One row that was typed after `option`, as a table with these columns.
    pub fn typed(&self, io: &mut Io, option: &str, names: &[String], cells: &[String]) -> Result<TableStream> {
        TableStream::typed(io, option, self, names, cells)
    }

    fn text(&self, io: &mut Io, path: &Path) -> Result<Zeroizing<String>> {
        decode(io, path, self.encoding, MAX_TEXT_BYTES, ENCODING_FIX)
    }
}

/// A schema's JSON file.
pub fn schema<T, E>(io: &mut Io, path: &Path, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T>
where
    E: std::error::Error + Send + Sync + 'static,
{
    parse(&json_text(io, path, MAX_SCHEMA_BYTES)?).with_context(|| format!("{}: not a valid schema", path.display()))
}

/// A schema that lists items or classes. They are counted first, since they take far more memory than their text.
pub fn schema_of_names<T: DeserializeOwned>(io: &mut Io, path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Lists {
        #[serde(default)]
        items: Vec<IgnoredAny>,
        #[serde(default)]
        classes: Vec<IgnoredAny>,
    }
    schema(io, path, |json| {
        let Lists { items, classes } = serde_json::from_str(json)?;
        match items.len().max(classes.len()) {
            ..=MAX_SCHEMA_NAMES => serde_json::from_str(json),
            count => Err(serde_json::Error::custom(format!("{count} names are more than any schema may list"))),
        }
    })
}

/// JSON is in UTF-8 whatever the tables are in, unless a byte-order mark says otherwise.
pub fn json_text(io: &mut Io, path: &Path, limit: u64) -> Result<Zeroizing<String>> {
    decode(io, path, encoding_rs::UTF_8, limit, "")
}

fn decode(io: &mut Io, path: &Path, encoding: &'static Encoding, limit: u64, fix: &str) -> Result<Zeroizing<String>> {
    let bytes = io.read(path, limit)?;
    let (text, encoding, malformed) = encoding.decode(&bytes);
    let text = Zeroizing::new(text.into_owned());
    if malformed {
        let line = 1 + split::line_breaks(text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default());
        bail!(invalid_bytes(&path.display().to_string(), line, encoding, fix));
    }
    Ok(text)
}

fn invalid_bytes(file: &str, line: usize, encoding: &'static Encoding, fix: &str) -> String {
    format!("{file}, line {line}: the bytes are not valid {}{fix}", encoding.name())
}

/// NFC, so that an accent is the same however a system stores it.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}
