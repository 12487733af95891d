//! The layout `columns`: a row for each basket, and a column for each item.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use zeroize::Zeroizing;

use super::header::{Header, names_an_index, names_baskets};
use super::{BasketFile, Row};
use crate::io::Io;

const ABSENT: [&str; 6] = ["", "false", "no", "f", "n", "-"];
const PRESENT: [&str; 6] = ["true", "yes", "t", "y", "x", "✓"];
/// In fewer rows, an item's counts may well all differ.
const MIN_ROWS_OF_IDS: usize = 4;
/// In fewer rows, an item may well be in every basket.
const MIN_ROWS_OF_DOUBT: usize = 10;

/// How much of an item a cell says there is, if it says.
pub fn amount(cell: &str) -> Option<f64> {
    let is_among = |words: [&str; 6]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    // Only whether it is 0 decides, so a comma may be read either way.
    let number = || cell.replace(',', ".").parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    is_among(ABSENT).then_some(0.0).or_else(|| is_among(PRESENT).then_some(1.0)).or_else(number)
}

/// What the cells of one column have shown.
#[derive(Clone, Default)]
struct Tally {
    absent: usize,
    greatest: f64,
    sum: f64,
    last: f64,
    /// The line of the first cell that is no amount.
    text: Option<String>,
}

impl Tally {
    /// Whether the cell says that the item is there.
    fn take(&mut self, cell: &str, line: &str) -> bool {
        let Some(amount) = amount(cell) else {
            self.text.get_or_insert_with(|| line.to_owned());
            return false;
        };
        self.absent += usize::from(amount == 0.0);
        self.greatest = self.greatest.max(amount);
        self.sum += amount;
        self.last = amount;
        amount > 0.0
    }

    /// An index has one 0.
    fn could_be_ids(&self) -> bool {
        self.absent <= 1 && (self.greatest > 1.0 || self.text.is_some())
    }
}

pub fn read(
    io: &mut Io,
    file: &mut BasketFile,
    rows: impl Iterator<Item = Result<Row>>,
    ignored: &[&String],
) -> Result<()> {
    let name = file.name().to_owned();
    let (header, rows) = Header::split(io, &name, rows)?;
    let ignored = ignored.iter().map(|name| header.place_of(name)).collect::<Result<Vec<_>>>()?;
    let first = header.named().next().unwrap_or_default();

    let mut tallies = vec![Tally::default(); header.names.len()];
    let mut first_cells = HashSet::new();
    let mut marked = Zeroizing::new(Vec::new());
    let mut last_line = String::new();
    for row in rows {
        let Row { line, mut cells } = row?;
        file.start_basket()?;
        marked.push(Vec::from_iter((0..cells.len()).filter(|&place| tallies[place].take(&cells[place], &line))));
        first_cells.insert(cells.swap_remove(first));
        last_line = line;
    }

    let mut is_item = vec![false; tallies.len()];
    for (place, (column, tally)) in header.names.iter().zip(&tallies).enumerate() {
        if ignored.contains(&place) {
            continue;
        }
        let all_differ = place == first && first_cells.len() == file.len() && file.len() >= MIN_ROWS_OF_IDS;
        if column.is_empty() {
            if tally.absent < file.len() {
                io.note(format!("{name}: column {} has no name, and is left out", place + 1));
            }
        } else if tally.could_be_ids() && (all_differ || names_baskets(column) || names_an_index(column)) {
            io.note(format!("{name}: the column {column:?} names the baskets, and is no item"));
        } else if let Some(line) = &tally.text {
            bail!("{line}, column {column:?}: it is not a count, true, false, yes or no; --ignore leaves a column out");
        } else {
            let is_doubtful = tally.could_be_ids() && tally.absent == 0 && file.len() >= MIN_ROWS_OF_DOUBT;
            ensure!(
                !is_doubtful,
                "{name}: the column {column:?} is never 0, like an id or a total; give it to --ignore"
            );
            is_item[place] = true;
        }
    }

    let mut items = tallies.iter().zip(&is_item).filter_map(|(tally, &is_item)| is_item.then_some(tally));
    let ends_in_totals = items.clone().all(|item| item.sum == 2.0 * item.last) && items.any(|item| item.last > 1.0);
    ensure!(!ends_in_totals || file.len() < 3, "{last_line}: the row is the total of those above it; remove it");

    for (basket, places) in marked.iter().enumerate() {
        for &place in places.iter().filter(|&&place| is_item[place]) {
            file.put(basket, &header.names[place], &header.line)?;
        }
    }
    Ok(())
}
