//! The natural logarithm of encrypted values, worked out on their shared bits.

use num_bigint_dig::BigInt;
use num_traits::Signed;
use serde_json::Value;

use super::convert::{OpenedBits, packing_to_share, result_width};
use super::{AtStore, Description, Encrypted, Job, Output, Side, Source, Store};
use crate::base::Result;
use crate::base::codec::{Reader, Writer};
use crate::link::{JobKind, Task};
use crate::paillier::{Ciphertexts, PublicKey, Range};
use crate::shares::ln_range;

/// Values in one job.
const PART: usize = 1 << 13;

/// What [`Store::ln`] gives.
#[derive(Clone, Debug)]
pub struct Logarithms {
    /// ln x to within 2⁻²⁰, with 8 decimals; 0 where x is not positive.
    pub values: Ciphertexts,
    /// 1 where x is positive and 0 elsewhere. Absent if the declared range is all positive.
    pub was_positive: Option<Ciphertexts>,
}

impl Store {
    /// The natural logarithm of each value.
    pub fn ln(&self, x: &Ciphertexts) -> Result<Task<Logarithms>> {
        packing_to_share(x.shape(), &opened_range(x.range())?)?;
        let x = self.adopt(x)?;
        self.start(Description::new(JobKind::Ln, Source::Vectors), |runner| async move {
            let parts = runner.run_in_parts("ln", PART, [x], |[x]| Ok(Ln { x: x.into() })).await?;
            let (values, flags): (Vec<_>, Vec<_>) =
                parts.into_iter().map(|part| (part.values, part.was_positive)).unzip();
            let flags: Option<Vec<_>> = flags.into_iter().collect();
            Ok(Logarithms {
                values: Ciphertexts::join(&values)?,
                was_positive: flags.as_deref().map(Ciphertexts::join).transpose()?,
            })
        })
    }
}

pub(crate) struct Ln {
    x: Encrypted,
}

impl Job for Ln {
    type Output = Logarithms;

    fn write(&self, writer: &mut Writer) {
        self.x.write(writer);
    }

    fn read(_: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Ok(Self { x: Encrypted::read(key, PART, reader)? })
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"x": self.x.outline()})
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<Logarithms>> {
        let declared = &self.x.shape.range;
        let is_claimed = self.x.shape.is_claimed;
        let OpenedBits { mut bits, mut check } = side.share_bits(&self.x, opened_range(declared)?).await?;

        // The check finds a value that its bits cannot hold. For any other, the logarithm must be right.
        let range = &if is_claimed { all_that_bits_hold(declared)? } else { declared.clone() };
        let positive = if range.min_steps().is_negative() {
            Some(side.party.is_positive(&bits).await?)
        } else if range.is_positive() {
            None
        } else {
            Some(side.party.any(&bits).await?)
        };
        bits.truncate(range.max_steps().bits());
        let width = result_width(&self.x, &ln_range(range)?);
        let (values, is_zero) = side.party.ln_of_bits(bits, positive.as_ref(), range, width).await?;
        check.faults.extend(range.is_positive().then_some(is_zero));
        side.finish_check(check).await?;

        let flags = match positive {
            Some(positive) => side.party.to_integers(&[&positive], 2).await?.pop(),
            None => None,
        };
        let mut values = side.encrypt(&values, Output::Single).await?;
        if is_claimed {
            let expected = ln_range(declared)?;
            values = values.map(|values| values.claimed(expected));
        }
        let was_positive = match flags {
            Some(flags) => side.encrypt(&flags, Output::Single).await?,
            None => None,
        };
        Ok(values.map(|values| Logarithms { values, was_positive }))
    }
}

/// The range to open values over, so that their bits are their own, with a sign on top if they need one.
fn opened_range(range: &Range) -> Result<Range> {
    ln_range(range)?;
    if range.min_steps().is_negative() { range.biased() } else { Ok(range.with_zero()) }
}

/// The widest range with the same bits, which has 0 or less only if this one does.
fn all_that_bits_hold(range: &Range) -> Result<Range> {
    if range.min_steps().is_negative() {
        return range.biased();
    }
    let max = (BigInt::from(1) << range.max_steps().bits()) - 1;
    Range::in_steps(u8::from(range.is_positive()).into(), max, range.decimals())
}
