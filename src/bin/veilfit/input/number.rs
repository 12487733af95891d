//! Numbers with a decimal point or a decimal comma, and with or without marks between thousands.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use regex::Regex;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mark {
    Point,
    Comma,
}

/// What may stand between thousands under either mark. A plain space may not: it could part two numbers.
const GROUPING: &str = "'’\u{a0}\u{2009}\u{202f}";

static WITH_POINT: LazyLock<Regex> = LazyLock::new(|| pattern(',', r"(\.[0-9]*)?|\.[0-9]+"));
static WITH_COMMA: LazyLock<Regex> = LazyLock::new(|| pattern('.', "(,[0-9]+)?"));

fn pattern(grouping: char, fraction: &str) -> Regex {
    let whole = format!("[0-9]+|[1-9][0-9]{{0,2}}([{grouping}{GROUPING}][0-9]{{3}})+");
    Regex::new(&format!("^[-+−]?(({whole}){fraction})([eE][-+]?[0-9]+)?$")).expect("the pattern is fixed")
}

impl Mark {
    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn character(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn reads(self, text: &str) -> bool {
        if self == Self::Point { &WITH_POINT } else { &WITH_COMMA }.is_match(text)
    }
}

pub fn is_number(text: &str) -> bool {
    Mark::Point.reads(text) || Mark::Comma.reads(text)
}

/// How one file writes its numbers.
#[derive(Clone, Copy)]
pub struct Notation {
    mark: Mark,
    grounds: Grounds,
}

/// How sure the mark is. It decides what becomes of 1.234 and 1,234.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grounds {
    /// The user named it: both are read.
    Stated,
    /// The one with this mark is a fraction, and the other is refused.
    Likely,
    /// Both are refused.
    Doubtful,
}

impl Notation {
    pub fn stated(mark: Mark) -> Self {
        Self { mark, grounds: Grounds::Stated }
    }

    /// From the cells that can be read one way only. Semicolons between cells cast doubt on a point.
    pub fn shown_by<'t>(cells: impl Iterator<Item = Cow<'t, str>>, separator: Option<char>) -> Self {
        let (mut points, mut commas) = (false, false);
        for cell in cells.filter(|cell| cell.contains(['.', ','])) {
            let (point, comma) = (Mark::Point.reads(&cell), Mark::Comma.reads(&cell));
            points |= point && !comma;
            commas |= comma && !point;
        }
        let (mark, grounds) = match (points, commas) {
            (false, true) => (Mark::Comma, Grounds::Likely),
            (false, false) if separator == Some(';') => (Mark::Point, Grounds::Doubtful),
            _ => (Mark::Point, Grounds::Likely),
        };
        Self { mark, grounds }
    }

    /// The number in the form that the library and `str::parse` read.
    pub fn plain(self, text: &str) -> Result<String> {
        let (decimal, grouping) = (self.mark.character(), self.mark.other().character());
        match (self.mark.reads(text), self.mark.other().reads(text)) {
            (false, false) => bail!("it is not a number"),
            (false, true) => bail!("the file's decimal mark is '{decimal}', and this number does not go with that"),
            (true, false) => (),
            (true, true) => {
                let sure = match self.grounds {
                    Grounds::Stated => true,
                    Grounds::Likely => !text.contains(grouping),
                    Grounds::Doubtful => !text.contains([decimal, grouping]),
                };
                ensure!(sure, "the number could be a fraction or thousands; give --decimal-mark point or comma");
            }
        }
        Ok(text.replace(|c| c == grouping || GROUPING.contains(c), "").replace(decimal, ".").replace('−', "-"))
    }
}
