//! Notices a table among files that would be read as one basket a line, which would give wrong supports.

use std::collections::{HashMap, HashSet};

use super::Row;
use super::columns::amount;
use super::header::names_baskets;

/// A file is judged by its first rows, up to about this many cells.
pub const SAMPLE_CELLS: usize = 1 << 17;
/// Without a header, fewer rows than this could look like pairs by chance.
const MIN_BARE_PAIRS: usize = 10;

/// Whether the first rows of a file could be in the layout `columns` or `pairs`.
pub fn could_be_table(sample: &[Row]) -> bool {
    // Titles have one cell.
    let Some(start) = sample.iter().position(|row| row.filled() > 1) else { return false };
    let first = &sample[start];
    let body = &sample[start + 1..];
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut columns = vec![Vec::new(); width];
    for (place, cell) in body.iter().flat_map(|row| row.cells.iter().enumerate()) {
        columns[place].extend((!cell.is_empty()).then_some(cell.as_str()));
    }
    columns.retain(|cells| !cells.is_empty());
    let values = columns.iter().flatten().copied().collect();

    let shape = Shape { first, body, columns, values };
    !shape.columns.is_empty() && (shape.could_be_columns() || shape.could_be_pairs())
}

struct Shape<'s> {
    first: &'s Row,
    body: &'s [Row],
    /// The body's cells that are not empty, by column.
    columns: Vec<Vec<&'s str>>,
    /// The same cells, as a set.
    values: HashSet<&'s str>,
}

impl Shape<'_> {
    /// Whether a cell of the first row could name a column.
    fn is_name(&self, cell: &str) -> bool {
        amount(cell).is_none() && !self.values.contains(cell)
    }

    /// Flags or counts, either under names or with a value twice in a row, which is rare in a basket.
    fn could_be_columns(&self) -> bool {
        let of_amounts = self.columns.iter().filter(|cells| mostly(cells, |cell| amount(cell).is_some())).count();
        let has_names = self.columns.len() > 1 && self.first.cells.iter().any(|cell| self.is_name(cell));
        let repeats = self.body.iter().filter(|row| has_repeat(row.cells.iter().filter(|cell| !cell.is_empty())));
        let is_even = mostly(self.body, |row| row.cells.len() == self.body[0].cells.len());
        2 * of_amounts >= self.columns.len() && (has_names || is_even && 4 * repeats.count() >= self.body.len())
    }

    /// Rows of one length, and a column of ids that recur.
    fn could_be_pairs(&self) -> bool {
        let has_header = self.first.cells.iter().all(|cell| cell.is_empty() || self.is_name(cell));
        let names_recurring_ids = self.first.cells.iter().enumerate().any(|(place, name)| {
            names_baskets(name) && has_repeat(self.body.iter().filter_map(|row| row.cells.get(place)))
        });
        if has_header && names_recurring_ids {
            return true;
        }

        let mut lengths: HashMap<usize, usize> = HashMap::new();
        self.body.iter().for_each(|row| *lengths.entry(row.filled()).or_default() += 1);
        let Some((&length, _)) = lengths.iter().max_by_key(|&(&length, &rows)| (rows, length)) else { return false };
        if length < 2 || !mostly(self.body, |row| row.filled() == length) {
            return false;
        }
        let has_digits = |cells: &[&str]| mostly(cells, |cell| cell.contains(|c: char| c.is_ascii_digit()));
        let has_ids = self.columns.iter().any(|cells| has_digits(cells) && has_repeat(cells.iter()));
        if has_header {
            return has_ids || self.first.filled() == 2 && length <= 3 && self.body.len() > 1;
        }
        // Baskets of one length that are all item numbers are common, as rows of attributes.
        let has_words = !self.columns.iter().all(|cells| has_digits(cells));
        has_ids && self.body.len() >= MIN_BARE_PAIRS && (length == 2 || has_words)
    }
}

/// Of nine in ten, which allows for a footnote or a stray cell.
fn mostly<T>(all: &[T], holds: impl Fn(&T) -> bool) -> bool {
    all.iter().filter(|one| !holds(one)).count() * 10 <= all.len()
}

fn has_repeat<T: Eq + std::hash::Hash>(mut values: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    !values.all(|value| seen.insert(value))
}
