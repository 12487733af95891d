//! Vectors of numbers in the clear, and their conversion to and from a host's number types.

use zeroize::Zeroizing;

use super::{Range, decimal};
use crate::arith::{Choice, Nat, first_failure_public};
use crate::base::saved::{self, Kind};
use crate::base::{KeyId, Result, ensure, error, redacted};

/// The most values that one vector may hold.
pub const MAX_VALUES: usize = 1 << 24;

pub(crate) fn expect_vector_len(len: usize) -> Result<()> {
    ensure!(len <= MAX_VALUES, InvalidArgument, "a vector holds at most {MAX_VALUES} values");
    Ok(())
}

/// Numbers that all lie in a declared [`Range`]. Wiped on drop.
///
/// An error about one value gives its position through [`crate::Error::index`], never the value.
#[derive(Clone)]
pub struct Plaintexts {
    range: Range,
    /// Each value minus the range's minimum, in steps.
    offsets: Vec<Nat>,
}
redacted!(Plaintexts);

impl Plaintexts {
    /// From decimal text of any length, such as `"-12.5"` or `"3e-2"`.
    pub fn parse(range: &Range, values: &[impl AsRef<str>]) -> Result<Self> {
        Self::checked(range, values, |text| read_decimal(text.as_ref(), range))
    }

    /// From whole numbers.
    pub fn from_i64(range: &Range, values: &[i64]) -> Result<Self> {
        let unit = unit(range);
        Self::checked(range, values, |&value| {
            let (negative, magnitude) = sign_and_magnitude(Nat::from(i128::from(value) as u128));
            Ok((negative, magnitude.mul(&unit)))
        })
    }

    /// From floats, each rounded to the range's decimals. NaN and the infinities are refused.
    pub fn from_f64(range: &Range, values: &[f64]) -> Result<Self> {
        let text = |value: &f64| Zeroizing::new(format!("{value:.0$}", range.decimals() as usize));
        Self::checked(range, values, |value| read_decimal(&text(value), range))
    }

    /// From big-endian two's-complement integers of `width` bytes each, counted in the range's steps:
    /// with two decimals, 150 means 1.50.
    pub fn from_steps(range: &Range, bytes: &[u8], width: usize) -> Result<Self> {
        let len = bytes.len();
        ensure!(
            width > 0 && len.is_multiple_of(width),
            InvalidArgument,
            "{len} bytes are no whole number of {width}-byte integers"
        );
        Self::checked(range, bytes.chunks(width), |bytes| {
            let negative = Choice::from_u8_lsb(bytes[0] >> 7);
            Ok((negative, Nat::from_be_bytes(bytes).negated_if(negative).slice(0, 8 * width)))
        })
    }

    fn checked<T>(
        range: &Range,
        values: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        read: impl Fn(T) -> Result<(Choice, Nat)>,
    ) -> Result<Self> {
        let values = values.into_iter();
        expect_vector_len(values.len())?;
        let (min, span) = (signed_min(range), Nat::from_public(&range.span()));
        let too_large = Nat::power_of_two(range.magnitude_bits());
        let offset = |value| {
            let (negative, magnitude) = read(value)?;
            let offset = magnitude.resized(min.capacity()).negated_if(negative).wrapping_sub(&min);
            let inside = magnitude.less_than(&too_large) & !span.less_than(&offset);
            ensure!(inside.to_bool(), Range, "the number is outside the range {range}");
            Ok(offset)
        };
        let offsets = values.enumerate().map(|(index, value)| offset(value).map_err(|cause| cause.at(index)));
        Ok(Self { range: range.clone(), offsets: offsets.collect::<Result<_>>()? })
    }

    /// From each value's distance above the minimum, in steps.
    pub(crate) fn from_offsets(range: &Range, offsets: Vec<Nat>) -> Result<Self> {
        let span = Nat::from_public(&range.span());
        match first_failure_public(&offsets.iter().map(|offset| span.less_than(offset)).collect::<Vec<_>>()) {
            Some(index) => Err(error!(Range, "a value is outside its declared range {range}").at(index)),
            None => Ok(Self { range: range.clone(), offsets }),
        }
    }

    pub(crate) fn offsets(&self) -> &[Nat] {
        &self.offsets
    }

    /// Whether each value is negative, and its magnitude in steps.
    pub(crate) fn signed(&self) -> impl Iterator<Item = (Choice, Nat)> {
        let min = signed_min(&self.range);
        self.offsets.iter().map(move |offset| sign_and_magnitude(min.wrapping_add(offset)))
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty()
    }

    /// The declared range.
    pub fn range(&self) -> &Range {
        &self.range
    }

    /// Exact decimal text, with as many decimals as the range has.
    pub fn to_strings(&self) -> Vec<String> {
        let text = |(negative, magnitude): (Choice, Nat)| {
            decimal::format(negative.to_bool(), &magnitude, self.range.decimals())
        };
        self.signed().map(text).collect()
    }

    /// The values, if each is a whole number that fits.
    pub fn to_i64(&self) -> Result<Vec<i64>> {
        let unit = unit(&self.range);
        let whole = |(index, (negative, magnitude)): (usize, (Choice, Nat))| {
            let (whole, fraction) = magnitude.div_rem(&unit);
            if !(fraction.equals(&0.into()) & fits(negative, &whole, 64)).to_bool() {
                return Err(error!(Range, "the number is not a whole number that fits in 64 bits").at(index));
            }
            Ok(whole.negated_if(negative).field(0, 64) as i64)
        };
        self.signed().enumerate().map(whole).collect()
    }

    /// The nearest floats. A value too large for one is an error.
    pub fn to_f64(&self) -> Result<Vec<f64>> {
        let nearest = |(index, text): (usize, &String)| {
            let value = text.parse().ok().filter(|value: &f64| value.is_finite());
            value.ok_or_else(|| error!(Range, "the number is too large for a float").at(index))
        };
        Zeroizing::new(self.to_strings()).iter().enumerate().map(nearest).collect()
    }

    /// A width for [`Self::to_steps`] that fits every value of the range.
    pub fn step_width(&self) -> usize {
        self.range.magnitude_bits() / 8 + 1
    }

    /// The form that [`Self::from_steps`] reads. A value too large for the width is an error.
    pub fn to_steps(&self, width: usize) -> Result<Zeroizing<Vec<u8>>> {
        ensure!((1..=1024).contains(&width), InvalidArgument, "an integer's width is 1 to 1024 bytes, not {width}");
        let mut bytes = Zeroizing::new(vec![0; self.len() * width]);
        for (index, ((negative, magnitude), bytes)) in self.signed().zip(bytes.chunks_mut(width)).enumerate() {
            if !fits(negative, &magnitude, 8 * width).to_bool() {
                return Err(error!(Range, "the number does not fit in {width} bytes").at(index));
            }
            magnitude.resized(8 * width).negated_if(negative).write_le(bytes);
            bytes.reverse();
        }
        Ok(bytes)
    }

    /// The saved form. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let width = offset_bytes(&self.range);
        Zeroizing::new(saved::save(Kind::PLAINTEXTS, KeyId::NONE, |writer| {
            self.range.write(writer);
            Nat::write_all(writer.size(self.len()), &self.offsets, width);
        }))
    }

    /// Loads the saved form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        saved::load_under(Kind::PLAINTEXTS, KeyId::NONE, bytes, |reader| {
            let (range, len) = (Range::read(reader)?, reader.size(MAX_VALUES)?);
            Self::from_offsets(&range, Nat::read_all(reader, len, offset_bytes(&range))?)
        })
    }
}

/// Whether the number is negative, and its magnitude in the range's steps.
fn read_decimal(text: &str, range: &Range) -> Result<(Choice, Nat)> {
    let (negative, magnitude) = decimal::parse(text, range.decimals())?;
    Ok((Choice::from_u8_lsb(negative.into()), magnitude))
}

fn offset_bytes(range: &Range) -> usize {
    range.span().bits() / 8 + 1
}

/// The steps in 1.
fn unit(range: &Range) -> Nat {
    Nat::from_public(&num_traits::pow(10u8.into(), range.decimals() as usize))
}

/// The minimum in two's complement, with room for any difference of two magnitudes in the range.
fn signed_min(range: &Range) -> Nat {
    Nat::from_signed_public(range.min_steps(), range.magnitude_bits() + 2)
}

fn sign_and_magnitude(twos_complement: Nat) -> (Choice, Nat) {
    let negative = twos_complement.bit(twos_complement.capacity() - 1);
    (negative, twos_complement.negated_if(negative))
}

/// Whether a number fits in `bits` bits of two's complement.
fn fits(negative: Choice, magnitude: &Nat, bits: usize) -> Choice {
    let limit = Nat::power_of_two(bits - 1);
    magnitude.less_than(&limit) | negative & magnitude.equals(&limit)
}
