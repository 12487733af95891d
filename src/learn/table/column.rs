//! One column of a schema, and how a host's text or float becomes a cell of it.

use std::collections::HashSet;
use std::sync::Arc;

use num_traits::ToPrimitive;
use zeroize::Zeroizing;

use super::{Cell, NumberSurvey, expect_name};
use crate::base::codec::{Reader, Writer};
use crate::base::{Error, Result, ensure, error};
use crate::learn::values::Values;
use crate::paillier::{Decimal, Range};

/// The most categories in one column.
pub const MAX_CATEGORIES: usize = 1 << 16;
/// A numeric column can always have this many digits, before and after the point together.
pub const MAX_COLUMN_DIGITS: u32 = 18;
pub(super) const MAX_DECIMALS: u32 = 100;
/// A number to predict that lies outside its range is below 10 to this power, so that its square is a float.
const MAX_ORDER: i64 = 100;
/// The digits below a step that count in a number to predict.
const EXCESS_DECIMALS: u32 = 15;

/// The bits of a saved numeric column's options.
const ROUNDS: u8 = 1;
const CLIPS: u8 = 2;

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
    clips: bool,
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
            clips: false,
            bounds,
            categories: Values::new(Vec::new()).into(),
        })
    }

    /// The same numeric column, but a number outside its range counts as the nearer end of it, in any row.
    pub fn clipping(&self) -> Result<Self> {
        let numeric = matches!(self.kind, ColumnKind::Numeric(_));
        ensure!(numeric, InvalidArgument, "column {:?} has categories, so it has no range to clip to", self.name);
        Ok(Self { clips: true, ..self.clone() })
    }

    /// A coarse column for these numbers, for trying a learner on one's own data: its range ends at a power of
    /// ten. If that takes more than `digits` digits, it gets fewer decimals and rounds.
    ///
    /// It tells the numbers' sign, decimals and order of magnitude, so parties that do not trust each other
    /// agree on a range beforehand instead. An error about one number gives its [`crate::Error::index`].
    pub fn covering(name: &str, numbers: impl IntoIterator<Item = impl AsRef<str>>, digits: u32) -> Result<Self> {
        let digits = digits.min(MAX_COLUMN_DIGITS);
        let mut survey = NumberSurvey::default();
        for (index, text) in numbers.into_iter().enumerate() {
            survey.add_within(text.as_ref(), digits).map_err(|cause| cause.at(index))?;
        }
        survey.covering(name, digits)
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
            clips: false,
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

    /// Whether a number outside the range counts as the nearer end of it.
    pub fn clips(&self) -> bool {
        self.clips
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
                if !self.rounds && number.decimals() > range.decimals().into() {
                    let (steps, excess) = self.nearest_to(text)?;
                    let clipped = self.clips && self.is_outside(steps, excess);
                    return if clipped { Ok(Cell::Number(steps)) } else { Err(self.misfit(steps, excess)) };
                }
                self.number(number.nearest_steps(range.decimals()), number.negative)
            }
            ColumnKind::Categorical(_) => Ok(self.categories.find(text)?.map_or(Cell::Unknown, Cell::Category)),
        }
    }

    pub(super) fn cell_from_f64(&self, value: f64) -> Result<Cell> {
        match &self.kind {
            _ if value.is_nan() => Ok(Cell::Empty),
            ColumnKind::Numeric(_) if value.is_infinite() => Err(self.outside()),
            ColumnKind::Numeric(range) => self.number(nearest_steps(value, range.decimals()), value < 0.0),
            ColumnKind::Categorical(categories) => {
                ensure!(value.fract() == 0.0, InvalidArgument, "a category's position is a whole number");
                let known = (0.0..categories.len() as f64).contains(&value);
                Ok(if known { Cell::Category(value as usize) } else { Cell::Unknown })
            }
        }
    }

    /// `steps` is `None` for a number past any range.
    fn number(&self, steps: Option<i64>, negative: bool) -> Result<Cell> {
        let (min, max) = self.bounds;
        match steps {
            Some(steps) if self.clips || (min..=max).contains(&steps) => Ok(Cell::Number(steps.clamp(min, max))),
            None if self.clips => Ok(Cell::Number(if negative { min } else { max })),
            _ => Err(self.outside()),
        }
    }

    /// The step of this numeric column that is nearest to a number, and the number's *excess* over it, in steps.
    pub(super) fn nearest_to(&self, text: &str) -> Result<(i64, f64)> {
        let number = Decimal::read(text)?;
        ensure!(number.order() <= Some(MAX_ORDER), Range, "the number has more than {MAX_ORDER} digits");
        let (min, max) = self.bounds;
        let decimals = self.range().decimals();
        let end = if number.negative { min } else { max };
        let steps = number.nearest_steps(decimals).map_or(end, |steps| steps.clamp(min, max));

        // The subtraction is exact wherever digits could cancel in it.
        let parts = 10i128.pow(EXCESS_DECIMALS);
        let fine = number.nearest_wide_steps(decimals + EXCESS_DECIMALS);
        let excess = match fine.and_then(|fine| fine.checked_sub(i128::from(steps) * parts)) {
            Some(excess) => excess as f64 / parts as f64,
            None => text.parse::<f64>().expect("a decimal is a float") * 10f64.powi(decimals as i32) - steps as f64,
        };
        Ok((steps, excess))
    }

    /// Why the column cannot hold a number of which [`Self::nearest_to`] says this.
    pub(super) fn misfit(&self, steps: i64, excess: f64) -> Error {
        if self.is_outside(steps, excess) {
            return self.outside();
        }
        error!(Range, "the number has more than {} decimals", self.range().decimals())
    }

    fn is_outside(&self, steps: i64, excess: f64) -> bool {
        steps == self.bounds.0 && excess < 0.0 || steps == self.bounds.1 && excess > 0.0
    }

    fn outside(&self) -> Error {
        error!(Range, "the number is outside the range {}", self.range())
    }

    fn range(&self) -> &Range {
        let ColumnKind::Numeric(range) = &self.kind else { unreachable!("only a numeric column reads numbers") };
        range
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.text(&self.name);
        match &self.kind {
            ColumnKind::Numeric(range) => {
                let options = u8::from(self.rounds) * ROUNDS + u8::from(self.clips) * CLIPS;
                range.write(writer.flag(true).u8(options));
            }
            ColumnKind::Categorical(categories) => _ = writer.flag(false).texts(categories),
        }
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        let name = reader.text()?;
        if reader.flag()? {
            let options = reader.u8()?;
            ensure!(options <= ROUNDS | CLIPS, Format, "column {name:?} has an option that this release lacks");
            let column = Self::numeric(name, &Range::read(reader)?, options & ROUNDS != 0)?;
            Ok(Self { clips: options & CLIPS != 0, ..column })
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
