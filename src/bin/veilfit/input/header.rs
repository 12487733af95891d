//! The row that names a table's columns: where it is, and what separates its cells.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::composed;
use super::split::{Span, Splitter};

const SEPARATORS: [char; 5] = [',', ';', '\t', '|', ' '];
/// A header is looked for this far down.
pub const MAX_HEADER_LINE: usize = 100;
/// The rows that must agree before their first cells are taken as row names.
pub const SAMPLE_ROWS: usize = 20;

pub struct Header {
    pub line: usize,
    /// As written. A column without a name has an empty one.
    pub names: Vec<String>,
    /// The place of each named column, under its [`folded`] name.
    places: HashMap<String, usize>,
    /// The cells that a row needs to reach the last named column.
    needed_cells: usize,
}

/// What is left of a column's name when case, and the choice of a space or `_`, make no difference.
pub fn folded(name: &str) -> String {
    composed(name.trim()).to_lowercase().replace([' ', '\u{a0}'], "_")
}

impl Header {
    pub fn new(line: usize, names: Vec<String>) -> Self {
        let named = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        let places = named.map(|(place, name)| (folded(name), place)).collect();
        let needed_cells = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        Self { line, names, places, needed_cells }
    }

    /// The first row that has the needed names, and a splitter for the rows below it.
    pub fn find<'t>(file: &str, text: &'t str, needed: &[&str]) -> Result<(Self, Splitter<'t>)> {
        ensure!(!text.trim().is_empty(), "{file}: the file is empty");
        let mut lines = std::iter::successors(Some(Splitter::new(text, None)), Splitter::next_line)
            .take(MAX_HEADER_LINE)
            .filter(|start| !start.is_at_blank_line())
            .map(|start| Self::at(text, &start, needed));
        let Some((mut header, mut below)) = lines.find_map(|found| found) else {
            let names = needed.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" and ");
            bail!("{file}: there is no header that names {names} in the first {MAX_HEADER_LINE} lines");
        };
        // A title may be a column's name, such as "Text".
        if header.names.len() == 1 {
            let wider = lines.next().flatten().filter(|(next, _)| next.places.len() > 1);
            (header, below) = wider.unwrap_or((header, below));
        }
        for (place, name) in header.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            ensure!(header.place(name) == Some(place), "{file}, line {}: two columns are named {name:?}", header.line);
        }
        Ok((header, below))
    }

    /// The row at `start`, if it has the needed names under one of the separators.
    fn at<'t>(text: &'t str, start: &Splitter<'t>, needed: &[&str]) -> Option<(Self, Splitter<'t>)> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut below = start.clone();
            below.separator = Some(separator);
            let cells = below.row().ok()?;
            let quoted = cells.iter().all(|cell| cell.quoted);
            // Without quotes, words between spaces are a title.
            if separator == ' ' && !quoted {
                return None;
            }
            let mut header = Self::new(start.line, cells.iter().map(|cell| cell.of(text).into_owned()).collect());
            if !needed.iter().all(|name| header.place(name).is_some()) {
                return None;
            }
            if let Some(separator) = header.separator_after_row_names(text, &below, quoted) {
                header = Self::new(header.line, [vec![String::new()], header.names].concat());
                below.separator = Some(separator);
            }
            below.separator.take_if(|_| header.names.len() == 1);
            Some((header, below))
        })
    }

    /// R's `write.table` starts each row with a name, and gives those no cell in the header. A header of one column
    /// then shows no separator.
    fn separator_after_row_names(&self, text: &str, below: &Splitter, quoted: bool) -> Option<char> {
        let lone = self.names.len() == 1 && quoted;
        SEPARATORS.into_iter().filter(|&separator| lone || below.separator == Some(separator)).find(|&separator| {
            let mut rows = below.clone();
            rows.separator = Some(separator);
            let mut names = HashSet::new();
            while !rows.is_at_blank_line() && names.len() < SAMPLE_ROWS {
                let Ok(row) = rows.row() else { return false };
                let full = row.len() == self.names.len() + 1 && !row[self.names.len()].is_blank(text);
                // A comma too many can as well be a decimal mark, so it takes R's quotes too.
                let like_r = if quoted { row[0].quoted } else { separator != ',' };
                if !(full && like_r && names.insert(row[0].of(text))) {
                    return false;
                }
            }
            names.len() >= if quoted { 1 } else { 2 }
        })
    }

    /// Checks a row's cells against the columns. It may lack unnamed columns at the end, or have empty cells past it.
    pub fn fit(&self, text: &str, row: &mut Vec<Span>) -> Result<()> {
        let cells = row.len();
        let columns = self.names.len();
        ensure!(
            row.iter().skip(columns).all(|cell| cell.of(text).is_empty()),
            "the row has {cells} cells, and the header {columns}; a cell that holds the separator needs quotes"
        );
        ensure!(cells >= self.needed_cells, "the row has only {cells} of the header's {columns} cells");
        row.truncate(columns);
        let repeats = columns > 1 && row.iter().zip(&self.names).all(|(cell, name)| cell.of(text) == *name);
        ensure!(!repeats, "the row repeats the header");
        Ok(())
    }

    /// The named columns, in order. Each name is in the form that is the same in all files that have the column.
    pub fn folded_names(&self) -> impl Iterator<Item = String> {
        self.names.iter().filter(|name| !name.is_empty()).map(|name| folded(name))
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(&folded(name)).copied()
    }

    /// As [`Self::place`], with an error for a column that `file` lacks.
    pub fn expect(&self, file: &str, name: &str) -> Result<usize> {
        let absent = || format!("{file}: there is no column {name:?} among {:?}", Vec::from_iter(self.folded_names()));
        self.place(name).with_context(absent)
    }
}
