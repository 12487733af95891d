//! What a column's numbers come to, seen one at a time, and a column that holds them.

use zeroize::Zeroizing;

use super::column::MAX_DECIMALS;
use super::{Column, MAX_COLUMN_DIGITS};
use crate::base::{Result, ensure, error, redacted};
use crate::paillier::{Decimal, Range};
use crate::shares::{Secret, make_room};

/// The different numbers that are kept, to tell how far apart they usually are.
const SAMPLE: usize = 256;
/// Floats that differ by this share of their size, or less, differ by rounding errors.
const NOISE: f64 = 64.0 * f64::EPSILON;
/// The digits of a float that such errors do not reach.
const SURE_DIGITS: u32 = 12;
/// Numbers are far from zero if they are this many times as large as their span.
const FAR: i128 = 1000;
/// Some numbers of this many digits fit a column.
const WIDEST_DIGITS: u32 = MAX_COLUMN_DIGITS + 1;

/// A summary of any number of numbers, from which to derive a [`Column`]. It is wiped on drop.
///
/// A derived column tells something of the numbers, so parties that do not trust each other agree on a range
/// beforehand instead.
#[derive(Clone, Default)]
pub struct NumberSurvey {
    /// The least and the greatest.
    ends: Option<[End; 2]>,
    /// The most decimals of any number.
    decimals: u64,
    /// The greatest [`Decimal::order`].
    order: Option<i64>,
    /// The first different numbers, sorted.
    sample: Secret<f64>,
    repeats: bool,
}
redacted!(NumberSurvey);

#[derive(Clone)]
struct End {
    text: Zeroizing<String>,
    float: Zeroizing<f64>,
}

impl End {
    fn exact(&self) -> Decimal<'_> {
        Decimal::read(&self.text).expect("it was read before")
    }

    /// Whether the text is a float written out, and has no digits of its own beyond the float's.
    fn is_float(&self) -> bool {
        let decimals = self.exact().significant_digits().saturating_sub(1).min(MAX_DECIMALS as usize);
        let written = Zeroizing::new(format!("{:.decimals$e}", *self.float));
        Decimal::read(&written).is_ok_and(|float| float.compare(&self.exact()).is_eq())
    }
}

impl NumberSurvey {
    /// Takes in a number such as `-1.5e3`. One of more than 19 digits before the point is refused.
    pub fn add(&mut self, text: &str) -> Result<()> {
        self.add_within(text, WIDEST_DIGITS)
    }

    pub(super) fn add_within(&mut self, text: &str, digits: u32) -> Result<()> {
        let number = Decimal::read(text)?;
        let short = number.order() <= Some(digits.into());
        ensure!(short, Range, "the number has more than {digits} digits before the point");
        let float: f64 = text.trim().parse().map_err(|_| error!(InvalidArgument, "not a decimal number"))?;
        self.decimals = self.decimals.max(number.decimals());
        self.order = self.order.max(number.order());

        let end = || End { text: text.to_owned().into(), float: float.into() };
        let [least, greatest] = self.ends.get_or_insert_with(|| [end(), end()]);
        if float <= *least.float && number.compare(&least.exact()).is_lt() {
            *least = end();
        }
        if float >= *greatest.float && number.compare(&greatest.exact()).is_gt() {
            *greatest = end();
        }
        if self.sample.len() < SAMPLE {
            let place = self.sample.partition_point(|&kept| kept < float);
            if self.sample.get(place) == Some(&float) {
                self.repeats = true;
            } else {
                make_room(&mut self.sample, 1);
                self.sample.insert(place, float);
            }
        }
        Ok(())
    }

    /// The greatest number less the least, or 0 if they differ only as floats do by rounding errors.
    pub fn span(&self) -> f64 {
        if self.is_noise() {
            return 0.0;
        }
        let decimals = self.decimals_within(2 * MAX_COLUMN_DIGITS);
        let [least, greatest] = self.ends_in_steps(decimals);
        (greatest - least) as f64 / 10f64.powi(decimals as i32)
    }

    /// An estimate of the span without the few numbers that lie far from the rest.
    pub fn usual_span(&self) -> f64 {
        let pairs = self.sample.array_windows().filter(|[low, high]| high - low > NOISE * high.abs());
        let mut gaps = Secret::new(pairs.map(|[low, high]| high - low).collect::<Vec<_>>());
        gaps.sort_by(f64::total_cmp);
        match gaps.len() {
            0 => self.span(),
            count => self.span().min(gaps[(count - 1) / 2] * count as f64),
        }
    }

    /// Whether a number occurs twice among the first few hundred.
    pub fn has_repeats(&self) -> bool {
        self.repeats
    }

    /// The decimals that the numbers need, as far as a column can have them and `digits` digits in all allow.
    /// Rounding errors in a column that is otherwise constant need none.
    pub fn decimals(&self, digits: u32) -> u32 {
        let most = self.decimals_within(digits.min(WIDEST_DIGITS));
        if self.is_noise() {
            return most.min(self.decimals_without_noise());
        }
        let fits = self.bounds(most).iter().all(|&bound| i64::try_from(bound).is_ok());
        if fits { most } else { most.saturating_sub(1) }
    }

    /// A column with these decimals, which rounds if the numbers have more. Its range runs from 0, or from minus
    /// its top, to a power of ten. For numbers far from zero it runs between the round numbers next to them.
    pub fn column(&self, name: &str, decimals: u32) -> Result<Column> {
        ensure!(
            decimals <= self.decimals_within(WIDEST_DIGITS),
            Range,
            "column {name:?} cannot have {decimals} decimals"
        );
        self.column_between(name, self.bounds(decimals), decimals)
    }

    /// What [`Column::covering`] gives.
    pub(super) fn covering(&self, name: &str, digits: u32) -> Result<Column> {
        let decimals = self.decimals_within(digits);
        self.column_between(name, self.bounds_about_zero(decimals), decimals)
    }

    fn column_between(&self, name: &str, [min, max]: [i128; 2], decimals: u32) -> Result<Column> {
        Column::numeric(name, &Range::in_steps(min.into(), max.into(), decimals)?, u64::from(decimals) < self.decimals)
    }

    fn order(&self) -> i64 {
        self.order.unwrap_or(0).max(-i64::from(MAX_DECIMALS))
    }

    fn decimals_within(&self, digits: u32) -> u32 {
        let room = (i64::from(digits) - self.order()).clamp(0, MAX_DECIMALS.into());
        self.decimals.min(room as u64) as u32
    }

    /// The `decimals` must leave the numbers at most 38 digits.
    fn ends_in_steps(&self, decimals: u32) -> [i128; 2] {
        let steps = |end: &End| end.exact().nearest_wide_steps(decimals).expect("the digits are bounded");
        self.ends.as_ref().map_or([0, 0], |ends| ends.each_ref().map(steps))
    }

    fn bounds_about_zero(&self, decimals: u32) -> [i128; 2] {
        let top = 10i128.pow((self.order() + i64::from(decimals)).max(0) as u32);
        let negative = self.ends.as_ref().is_some_and(|[least, _]| least.exact().negative);
        [if negative { -top } else { 0 }, top]
    }

    fn bounds(&self, decimals: u32) -> [i128; 2] {
        let about_zero = self.bounds_about_zero(decimals);
        let [least, greatest] = self.ends_in_steps(decimals);
        let span = greatest - least;
        let far = span > 0 && least.abs() > FAR * span;
        let too_long = decimals == 0 && about_zero[1] > i64::MAX.into();
        if !far && !too_long {
            return about_zero;
        }
        let unit = 10i128.pow((span.max(1).ilog10() + 1).min(MAX_COLUMN_DIGITS));
        [least.div_euclid(unit) * unit, (greatest + unit - 1).div_euclid(unit) * unit]
    }

    /// Whether the numbers are one value with rounding errors, such as 1.0 and 0.9999999999999999.
    fn is_noise(&self) -> bool {
        let Some([least, greatest]) = &self.ends else { return false };
        let close = *greatest.float - *least.float <= NOISE * greatest.float.abs();
        self.decimals > 0 && close && *least.float != *greatest.float && least.is_float() && greatest.is_float()
    }

    /// The decimals of the one value that all the numbers round to.
    fn decimals_without_noise(&self) -> u32 {
        let mut decimals = self.decimals_within(SURE_DIGITS);
        while decimals > 0 {
            let [least, greatest] = self.ends_in_steps(decimals);
            if least == greatest && least % 10 != 0 {
                break;
            }
            decimals -= 1;
        }
        decimals
    }
}
