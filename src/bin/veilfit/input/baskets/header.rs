//! The header of a table of baskets, in either layout.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::Row;
use crate::input::folded;
use crate::io::Io;

static BASKET_NAME: LazyLock<Regex> =
    LazyLock::new(|| column_name("basket|order|transaction|trans|txn|tid|invoice|receipt|bill|cart|ticket|session"));
static ITEM_NAME: LazyLock<Regex> = LazyLock::new(|| column_name("item|product|article|sku"));
static INDEX_NAME: LazyLock<Regex> = LazyLock::new(|| column_name("id|index|row"));

/// Matches such names as `order`, `Order ID` and `InvoiceNo`.
fn column_name(words: &str) -> Regex {
    let pattern = format!("^({words})s?[_.-]?(id|no|nr|num|number|#|code|name|description)?$");
    Regex::new(&pattern).expect("the pattern is fixed")
}

pub fn names_baskets(column: &str) -> bool {
    BASKET_NAME.is_match(&folded(column))
}

pub fn names_items(column: &str) -> bool {
    ITEM_NAME.is_match(&folded(column))
}

pub fn names_an_index(column: &str) -> bool {
    INDEX_NAME.is_match(&folded(column))
}

pub struct Header {
    /// The file and the line.
    pub line: String,
    /// A column without a name, such as a saved index, has an empty one.
    pub names: Vec<String>,
}

impl Header {
    /// The first row with two names or more, and the rows below it, each with a cell for every column.
    pub fn split<Rows: Iterator<Item = Result<Row>>>(
        io: &mut Io,
        file: &str,
        rows: Rows,
    ) -> Result<(Self, impl Iterator<Item = Result<Row>> + use<Rows>)> {
        let mut rows = rows.peekable();
        let mut has_title = false;
        while rows.next_if(|row| row.as_ref().is_ok_and(|row| row.filled() < 2)).is_some() {
            has_title = true;
        }
        let Row { line, cells } =
            rows.next().with_context(|| format!("{file}: there is no header that names two columns or more"))??;
        if has_title {
            io.note(format!("{line}: this is the header; all above it is left out"));
        }
        // Pandas gives this name to an index that it saved without one and read again.
        let mut names: Vec<_> =
            cells.into_iter().map(|name| if name.starts_with("Unnamed: ") { String::new() } else { name }).collect();
        let mut seen = HashSet::new();
        for name in names.iter().filter(|name| !name.is_empty()) {
            ensure!(seen.insert(name), "{line}: two columns are named {name:?}; this layout needs a header of names");
        }
        // R's write.table has no cell in the header for its row names.
        if matches!(rows.peek(), Some(Ok(first)) if first.cells.len() == names.len() + 1 && first.ends_filled()) {
            names.insert(0, String::new());
        }
        if let Some(Ok(first)) = rows.peek() {
            let is_dashes = first.filled() > 0 && first.cells.iter().all(|cell| cell.trim_matches('-').is_empty());
            ensure!(!is_dashes, "{}: a row of dashes could belong to the header; remove it, or write 0", first.line);
        }
        let header = Self { line, names: names.clone() };
        Ok((header, rows.map(move |row| fit(row?, &names))))
    }

    /// The place of a column that an option names.
    pub fn place_of(&self, name: &str) -> Result<usize> {
        let place = self.named().find(|&place| folded(&self.names[place]) == folded(name));
        place.with_context(|| format!("{}: there is no column {name:?} among {:?}", self.line, self.names))
    }

    /// The places of the columns that have a name.
    pub fn named(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&place| !self.names[place].is_empty())
    }
}

/// A row may lack unnamed columns at the end, or have empty cells past it.
fn fit(mut row: Row, names: &[String]) -> Result<Row> {
    let fits = row.cells.iter().skip(names.len()).chain(names.iter().skip(row.cells.len())).all(String::is_empty);
    ensure!(fits, "{}: the row has {} cells, and the header {}", row.line, row.cells.len(), names.len());
    row.cells.resize(names.len(), String::new());
    ensure!(row.cells != names, "{}: the row repeats the header", row.line);
    Ok(row)
}
