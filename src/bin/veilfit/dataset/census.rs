//! Whether a column holds numbers or categories, or is no feature at all. In doubt, the user must say.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

use super::rows::NUMERIC_FIX;
use crate::input::{Amount, Cell, is_number};

/// The whole numbers of each file that are kept, to see whether any repeats.
const SAMPLE: usize = 1024;
/// Measurements would repeat this often, in a column where none does.
const EXPECTED_REPEATS: f64 = 15.0;
/// Counting takes this many steps of one to show.
const FEWEST_STEPS: usize = 9;
/// Hours and days of the month start again sooner than this.
const SHORTEST_RUN: usize = 32;

/// The last words of names that say that a column identifies records, and those that only suggest it.
const ID_WORDS: [&str; 4] = ["id", "uuid", "guid", "rowid"];
const RECORD_WORDS: [&str; 11] =
    ["case", "idx", "index", "key", "name", "no", "nr", "number", "record", "row", "serial"];

static SAVED_INDEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(unnamed:_[0-9]+(\.[0-9]+)*|\.\.\.[0-9]+)$"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+|[0-9]+"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    let forms = [
        "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}".into(),
        "[0-9]{1,2}[-/.][0-9]{1,2}[-/.]([0-9]{2}|[0-9]{4})".into(),
        format!("[0-9]{{1,2}}[-. ]+{month}[-., ]+[0-9]{{2,4}}"),
        format!("{month}[. ]+[0-9]{{1,2}}[, ]+[0-9]{{4}}"),
    ];
    pattern(&format!("(?i-u)^({})($|[ T,])", forms.join("|")))
});

fn pattern(fixed: &str) -> Regex {
    Regex::new(fixed).expect("the pattern is fixed")
}

/// Whether this folded name is one that pandas or readr gives to a column that had none.
pub fn is_saved_index(name: &str) -> bool {
    name.starts_with(['u', '.']) && SAVED_INDEX.is_match(name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Numbers,
    Categories,
}

/// What a column's cells are, in all training files. Empty ones do not count.
#[derive(Default)]
pub struct Census {
    /// As the first file writes it.
    name: String,
    cells: usize,
    numbers: usize,
    /// The numbers that are not whole.
    fractions: usize,
    /// Numbers with a unit, and dashes.
    amounts: usize,
    dashes: usize,
    dates: usize,
    /// The place of the first cell that is no plain number.
    first_other: Option<String>,
    serial: Serial,
}

/// The signs that whole numbers count or name rows. Each file may start again.
#[derive(Default)]
struct Serial {
    previous: Option<i64>,
    /// How often a number is one above the one before it, one below it, or neither.
    up: usize,
    down: usize,
    jumps: usize,
    sample: HashSet<i64>,
    repeats: bool,
    /// The repeats that the samples of earlier files would have by chance.
    expected_repeats: f64,
}

impl Serial {
    fn add(&mut self, number: i64) {
        match self.previous.replace(number).map(|previous| number.saturating_sub(previous)) {
            Some(1) => self.up += 1,
            Some(-1) => self.down += 1,
            Some(_) => self.jumps += 1,
            None => (),
        }
        if !self.repeats && self.sample.len() < SAMPLE {
            self.repeats = !self.sample.insert(number);
        }
    }

    fn end_file(&mut self) {
        if let (Some(least), Some(&greatest)) = (self.sample.iter().min(), self.sample.iter().max()) {
            let count = self.sample.len() as f64;
            self.expected_repeats += count * (count - 1.0) / 2.0 / (least.abs_diff(greatest) as f64 + 1.0);
        }
        self.sample.clear();
        self.previous = None;
    }

    fn numbers_rows(&self) -> bool {
        let steps = self.up.max(self.down);
        let counts = steps >= FEWEST_STEPS && (self.jumps + self.up.min(self.down)) * SHORTEST_RUN <= steps;
        counts || !self.repeats && self.expected_repeats > EXPECTED_REPEATS
    }
}

impl Census {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn add(&mut self, cell: Cell) {
        if cell.is_missing() {
            return;
        }
        self.cells += 1;
        let text = cell.text();
        if let Ok(whole) = text.strip_suffix(".0").unwrap_or(&text).parse() {
            self.numbers += 1;
            self.serial.add(whole);
        } else if cell.is_number() {
            self.numbers += 1;
            self.fractions += 1;
        } else {
            self.first_other.get_or_insert_with(|| cell.place());
            self.dashes += usize::from(cell.is_dash());
            if text.contains(|character: char| character.is_ascii_digit()) {
                self.amounts += usize::from(Amount::of(&text).is_some());
                self.dates += usize::from(DATE.is_match(&text));
            }
        }
    }

    pub fn end_file(&mut self) {
        self.serial.end_file();
    }

    /// Categories have yet to pass [`Self::check_count`] and [`Self::check_categories`].
    pub fn kind(&self) -> Result<Kind> {
        let words = self.name_words();
        let ends = [words.first(), words.last()];
        if 2 * self.dates > self.cells || self.fractions == 0 && ends.iter().flatten().any(|word| *word == "date") {
            bail!(self.doubt("holds dates"));
        }
        ensure!(self.fractions > 0 || !self.name_ends_with(&ID_WORDS), self.doubt("is named like an id"));

        let numeric = self.numbers + self.amounts;
        if numeric == 0 || 2 * (numeric + self.dashes) < self.cells {
            return Ok(Kind::Categories);
        }
        if let Some(place) = &self.first_other {
            let readable = numeric + self.dashes == self.cells;
            ensure!(!readable, "{place}: it is not a plain number; {NUMERIC_FIX}; for categories, give --categorical");
            bail!(
                "{place}: it is not a number, unlike most of its column; for categories, give --categorical, and for \
                 a word that stands for an empty cell, --missing"
            );
        }
        let named = self.name_suggests_records() && !self.serial.repeats;
        ensure!(self.fractions > 0 || !named && !self.serial.numbers_rows(), self.doubt("seems to number the rows"));
        Ok(Kind::Numbers)
    }

    /// Fails if the column has too many different values to be categories. They would be public.
    pub fn check_count(&self, different: usize) -> Result<()> {
        let names_records = match different {
            ..6 => different == self.cells && self.name_suggests_records(),
            6..10 => different == self.cells,
            10..20 => 2 * different > self.cells,
            _ => 5 * different > self.cells,
        };
        let cells = self.cells;
        ensure!(!names_records, self.doubt(&format!("has {different} different values in {cells} cells, as names do")));
        Ok(())
    }

    /// Fails if the categories look like numbers among which a few words stand for something else.
    pub fn check_categories(&self, categories: &[String]) -> Result<()> {
        let numbers = categories.iter().filter(|text| is_number(text) || Amount::of(text).is_some()).count();
        ensure!(
            2 * numbers <= categories.len(),
            "column {:?} has mostly words, but more different numbers than words; give --categorical, or give the \
             words that stand for an empty cell to --missing",
            self.name
        );
        Ok(())
    }

    fn doubt(&self, finding: &str) -> String {
        let options = if self.numbers == self.cells { "--numeric or --categorical" } else { "--categorical" };
        format!("column {:?} {finding}; leave it out with --ignore, or keep it with {options}", self.name)
    }

    fn name_suggests_records(&self) -> bool {
        self.cells >= 3 && (self.name == "#" || self.name_ends_with(&RECORD_WORDS))
    }

    fn name_ends_with(&self, words: &[&str]) -> bool {
        self.name_words().last().is_some_and(|last| words.contains(&last.as_str()))
    }

    fn name_words(&self) -> Vec<String> {
        if !self.name.is_ascii() {
            return Vec::new();
        }
        WORD.find_iter(&self.name).map(|word| word.as_str().to_lowercase()).collect()
    }
}
