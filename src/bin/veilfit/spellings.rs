//! The different labels or categories in a column, for a derived schema, which lists each in one spelling.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use veilfit::value_key;

use crate::input::is_number;
use crate::io::Io;

const MAX_VALUE_BYTES: usize = 1024;
/// Case can be all that tells codes of this length apart, as with the genotypes AA and Aa.
const SHORT_CODE: usize = 2;
/// A note gives this many examples.
const EXAMPLES: usize = 3;

#[derive(Default)]
pub struct Spellings {
    values: Vec<Value>,
    /// The place of each value, under its [`value_key`].
    places: HashMap<String, usize>,
    spellings: HashMap<String, Spelling>,
    /// The number of the file that is being read.
    file: usize,
}

struct Value {
    /// The spelling that was met last, and in which file.
    latest: String,
    file: usize,
}

struct Spelling {
    value: usize,
    count: usize,
    /// How many spellings were met before it.
    rank: usize,
    /// The last file that it was met in.
    file: usize,
}

impl Spellings {
    /// The cells from now on are of another file, which another program may have saved.
    pub fn next_file(&mut self) {
        self.file += 1;
    }

    /// It fails if one file has two spellings that may well be two codes, such as 1.1 and 1.10.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let file = self.file;
        if let Some(spelling) = self.spellings.get_mut(text).filter(|spelling| spelling.file == file) {
            spelling.count += 1;
            return Ok(());
        }
        ensure!(text.len() <= MAX_VALUE_BYTES, "a category is at most {MAX_VALUE_BYTES} bytes long");
        let place = *self.places.entry(value_key(text)).or_insert(self.values.len());
        let value = Value { latest: text.into(), file };
        match self.values.get_mut(place) {
            Some(Value { latest, file: last }) if *last == file && code(latest) != code(text) => {
                bail!("{text:?} and {latest:?} could be one value or two; list one of them, or both, in a --schema")
            }
            Some(known) => *known = value,
            None => self.values.push(value),
        }
        let rank = self.spellings.len();
        let spelling = self.spellings.entry(text.into()).or_insert(Spelling { value: place, count: 0, rank, file });
        spelling.count += 1;
        spelling.file = file;
        Ok(())
    }

    /// The number of different values.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Each value in its commonest spelling, or a number in its shortest, sorted. A note tells of other spellings.
    pub fn names(&self, io: &mut Io, column: &str) -> Result<Vec<String>> {
        for (word, digit) in [("true", "1"), ("false", "0")] {
            ensure!(
                ![word, digit].iter().all(|text| self.places.contains_key(&value_key(text))),
                "column {column:?} has both {word} and {digit}; write only one, or list both in a --schema"
            );
        }
        let mut spellings = Vec::from_iter(&self.spellings);
        spellings.sort_by_cached_key(|(text, spelling)| {
            let length = if is_number(text) { text.len() } else { usize::MAX };
            (spelling.value, length, Reverse(spelling.count), spelling.rank)
        });
        let values = || spellings.chunk_by(|one, other| one.1.value == other.1.value);
        let merged = values().filter(|value| value.len() > 1).take(EXAMPLES);
        let merged: Vec<_> = merged.map(|value| format!("{:?} as {:?}", value[1].0, value[0].0)).collect();
        if !merged.is_empty() {
            io.note(format!("In column {column:?}, spellings of one value count as one: {}", merged.join(", ")));
        }
        let mut names: Vec<_> = values().map(|value| value[0].0.clone()).collect();
        names.sort();
        Ok(names)
    }
}

/// What could make a spelling a code of its own: a number's zeros other than those of `.0`, or a short word's case.
fn code(text: &str) -> String {
    if is_number(text) {
        let number = text.trim_start_matches('+').replace(',', ".").replace('−', "-").to_lowercase();
        let whole = number.trim_end_matches('0').strip_suffix('.').unwrap_or(&number);
        return if whole == "-0" { "0" } else { whole }.into();
    }
    let word = text.trim_end_matches('.');
    let short = word.chars().count() <= SHORT_CODE && !["no", "ok"].contains(&&*word.to_lowercase());
    if short { word.into() } else { value_key(text) }
}
