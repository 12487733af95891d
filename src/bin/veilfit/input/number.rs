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

/// A number with a unit, such as `12.5%`, `-$1,200` or `3 kg`.
pub struct Amount {
    pub number: String,
    pub unit: String,
}

static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let before = r"[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|";
    let number = format!("[-+−]?[.,]?[0-9]([0-9.,{GROUPING}]*[0-9])?");
    let after = r"([%‰°µ\p{Sc}A-Za-z][^\s0-9]*)?";
    let parts = format!(r"^(?<sign>[-+−]?)(?<before>{before})\s*(?<number>{number})(?<gap>\s*)(?<after>{after})$");
    Regex::new(&parts).expect("the pattern is fixed")
});

impl Amount {
    pub fn of(text: &str) -> Option<Self> {
        if !text.contains(|character: char| character.is_ascii_digit()) || is_number(text) {
            return None;
        }
        let parts = AMOUNT.captures(text)?;
        let number = [&parts["sign"], &parts["number"]].concat();
        let unit = [&parts["before"], &parts["after"]].concat();
        // Letters right after a whole number make a word, such as 1st or 4WD.
        let is_word = unit.starts_with(char::is_alphabetic)
            && parts["before"].is_empty()
            && parts["gap"].is_empty()
            && !number.contains(['.', ',']);
        (is_number(&number) && !unit.is_empty() && !is_word).then_some(Self { number, unit })
    }
}

/// The decimal marks of those numbers that can be read one way only.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub fn shown_by<'t>(cells: impl Iterator<Item = Cow<'t, str>>) -> Self {
        cells.filter(|cell| cell.contains(['.', ','])).fold(Self::default(), |marks, cell| marks.with(Self::of(&cell)))
    }

    fn of(cell: &str) -> Self {
        match (Mark::Point.reads(cell), Mark::Comma.reads(cell)) {
            (false, false) => Amount::of(cell).map_or_else(Self::default, |amount| Self::of(&amount.number)),
            (point, comma) => Self { point: !comma, comma: !point },
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self { point: self.point || other.point, comma: self.comma || other.comma }
    }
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

    /// From a file's `own` marks or, if it shows none, from those of all files of the `run`. Semicolons between cells
    /// cast doubt on a point that the file does not show.
    pub fn shown_by(own: Marks, run: Marks, separator: Option<char>) -> Self {
        let (mark, grounds) = match (own, run) {
            (Marks { point: true, .. }, _) => (Mark::Point, Grounds::Likely),
            (Marks { comma: true, .. }, _) | (_, Marks { point: false, comma: true }) => (Mark::Comma, Grounds::Likely),
            _ if run.comma || separator == Some(';') => (Mark::Point, Grounds::Doubtful),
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
