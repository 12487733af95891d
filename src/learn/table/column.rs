//! One column of a schema, and how a host's text or float becomes a cell of it.

use std::collections::HashSet;
use std::sync::Arc;

use num_traits::ToPrimitive;
use zeroize::Zeroizing;

use super::{Cell, expect_name};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure, error};
use crate::learn::values::Values;
use crate::paillier::{Decimal, Range};

/// The most categories in one column.
pub const MAX_CATEGORIES: usize = 1 << 16;
/// A numeric column can always have this many digits, before and after the point together.
pub const MAX_COLUMN_DIGITS: u32 = 18;
const MAX_DECIMALS: u32 = 100;

/// What a column holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// Numbers in this range.
    Numeric(Range),
    /// One of these categories. They keep the order in which they were given.
    Categorical(Vec<String>),
}

/// A named column. Any of its cells may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    name: String,
    kind: ColumnKind,
    rounds: bool,
    bounds: (i64, i64),
    /// A numeric column has none.
    categories: Arc<Values>,
}

impl Column {
    /// A column of numbers, with up to 100 decimals. Counted in steps, its bounds must be below 2⁶³ in magnitude.
    ///
    /// A float is rounded to the range's decimals. Text with more decimals is refused, unless `rounds` is set.
    pub fn numeric(name: &str, range: &Range, rounds: bool) -> Result<Self> {
        expect_name("a column's name", name)?;
        ensure!(range.decimals() <= MAX_DECIMALS, Range, "column {name:?} has more than {MAX_DECIMALS} decimals");
        let bounds = range.min_steps().to_i64().filter(|&min| min > i64::MIN).zip(range.max_steps().to_i64());
        let bounds = bounds.ok_or_else(|| {
            error!(Range, "column {name:?} needs more than 63 bits; use fewer decimals or less range")
        })?;
        Ok(Self {
            name: name.into(),
            kind: ColumnKind::Numeric(range.clone()),
            rounds,
            bounds,
            categories: Values::new(Vec::new()).into(),
        })
    }

    /// A coarse column for these numbers, for trying a learner on one's own data: its range ends at a power of
    /// ten. If that takes more than `digits` digits, it gets fewer decimals and rounds.
    ///
    /// It tells the numbers' sign, decimals and order of magnitude, so parties that do not trust each other
    /// agree on a range beforehand instead. An error about one number gives its [`crate::Error::index`].
    pub fn covering(name: &str, numbers: impl IntoIterator<Item = impl AsRef<str>>, digits: u32) -> Result<Self> {
        let digits = i64::from(digits.min(MAX_COLUMN_DIGITS));
        let (mut negative, mut needed, mut order) = (false, 0, None);
        for (index, text) in numbers.into_iter().enumerate() {
            let number = Decimal::read(text.as_ref()).map_err(|cause| cause.at(index))?;
            if number.order() > Some(digits) {
                return Err(error!(Range, "the number has more than {digits} digits before the point").at(index));
            }
            negative |= number.negative;
            (needed, order) = (needed.max(number.decimals()), order.max(number.order()));
        }
        let order = order.unwrap_or(0).max(-i64::from(MAX_DECIMALS));
        let decimals = needed.min(digits.abs_diff(order)).min(MAX_DECIMALS.into());
        let (min, max) = (if negative { format!("-1e{order}") } else { "0".into() }, format!("1e{order}"));
        Self::numeric(name, &Range::parse(&min, &max, decimals as u32)?, decimals < needed)
    }

    /// A column of 1 to [`MAX_CATEGORIES`] categories.
    pub fn categorical(name: &str, categories: &[impl AsRef<str>]) -> Result<Self> {
        expect_name("a column's name", name)?;
        let count = categories.len();
        ensure!(
            (1..=MAX_CATEGORIES).contains(&count),
            InvalidArgument,
            "column {name:?} must have 1 to {MAX_CATEGORIES} categories, not {count}"
        );
        let categories: Vec<String> = categories.iter().map(|category| category.as_ref().into()).collect();
        let what = format!("a category of column {name:?}");
        let mut seen = HashSet::new();
        for category in &categories {
            expect_name(&what, category)?;
            ensure!(seen.insert(category), InvalidArgument, "column {name:?} names the category {category:?} twice");
        }
        Ok(Self {
            name: name.into(),
            kind: ColumnKind::Categorical(categories.clone()),
            rounds: false,
            bounds: (0, count as i64 - 1),
            categories: Values::new(categories).into(),
        })
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The range or the categories.
    pub fn kind(&self) -> &ColumnKind {
        &self.kind
    }

    /// Whether text with too many decimals is rounded rather than refused.
    pub fn rounds(&self) -> bool {
        self.rounds
    }

    /// The least and the greatest value: a number in steps, or a category's position.
    pub fn bounds(&self) -> (i64, i64) {
        self.bounds
    }

    /// What this text is in this column. Space round it is ignored, and a blank cell is empty.
    /// A category may have any of its [spellings](crate::value_key).
    pub fn cell_from_text(&self, text: &str) -> Result<Cell> {
        let text = text.trim();
        match &self.kind {
            _ if text.is_empty() => Ok(Cell::Empty),
            ColumnKind::Numeric(range) => {
                let number = Decimal::read(text)?;
                if !self.rounds {
                    number.expect_decimals(range.decimals())?;
                }
                self.number(range, number.nearest_steps(range.decimals()))
            }
            ColumnKind::Categorical(_) => Ok(self.categories.find(text)?.map_or(Cell::Unknown, Cell::Category)),
        }
    }

    pub(super) fn cell_from_f64(&self, value: f64) -> Result<Cell> {
        match &self.kind {
            _ if value.is_nan() => Ok(Cell::Empty),
            ColumnKind::Numeric(range) => self.number(range, nearest_steps(value, range.decimals())),
            ColumnKind::Categorical(categories) => {
                ensure!(value.fract() == 0.0, InvalidArgument, "a category's position is a whole number");
                let known = (0.0..categories.len() as f64).contains(&value);
                Ok(if known { Cell::Category(value as usize) } else { Cell::Unknown })
            }
        }
    }

    fn number(&self, range: &Range, steps: Option<i64>) -> Result<Cell> {
        let inside = steps.filter(|steps| (self.bounds.0..=self.bounds.1).contains(steps));
        inside.map(Cell::Number).ok_or_else(|| error!(Range, "the number is outside the range {range}"))
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.text(&self.name);
        match &self.kind {
            ColumnKind::Numeric(range) => range.write(writer.flag(true).flag(self.rounds)),
            ColumnKind::Categorical(categories) => _ = writer.flag(false).texts(categories),
        }
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let name = reader.text()?;
        if reader.flag()? {
            let rounds = reader.flag()?;
            Self::numeric(name, &Range::read(reader)?, rounds)
        } else {
            Self::categorical(name, &reader.texts(MAX_CATEGORIES)?)
        }
    }
}

/// Rounds the shortest decimal that stands for the float, so that a float and its text give the same cell.
fn nearest_steps(value: f64, decimals: u32) -> Option<i64> {
    // The product is off by far less than 0.01, so away from a tie it rounds as the decimal does.
    let scaled = value * 10f64.powi(decimals as i32);
    if scaled.abs() < 1e12 && (scaled - scaled.round()).abs() < 0.49 {
        return Some(scaled.round() as i64);
    }
    Decimal::read(&Zeroizing::new(format!("{value:e}"))).ok()?.nearest_steps(decimals)
}
