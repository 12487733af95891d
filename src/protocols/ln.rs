//! The natural logarithm of encrypted values, worked out on their shared bits.

use num_traits::Signed;

use super::convert::packing_to_open;
use super::{Job, LeadSide, Output, Store, StoreSide};
use crate::base::Result;
use crate::base::codec::{decode, encode};
use crate::link::Task;
use crate::paillier::{Ciphertexts, Range};
use crate::shares::{Masked, Party, Shared, ln_range};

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
        packing_to_open(x, &opened_range(x.range())?)?;
        let x = self.adopt(x)?;
        self.start(|jobs| async move {
            let parts = jobs.run_in_parts((Job::Ln, "ln", PART), [x], StoreSide::ln).await?;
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

impl StoreSide {
    async fn ln(mut self, [x]: [Ciphertexts; 1]) -> Result<Logarithms> {
        let range = x.range();
        self.party.send(encode(|writer| range.write(writer))).await?;
        let masked = self.mask(&x, opened_range(range)?).await?;
        let (values, positive) = logarithms(&mut self.party, &masked, range).await?;
        let values = self.encrypt(&values, Output::Single).await?;
        let was_positive = match positive {
            Some(positive) => Some(self.encrypt(&positive, Output::Single).await?),
            None => None,
        };
        Ok(Logarithms { values, was_positive })
    }
}

impl LeadSide {
    pub async fn ln(mut self) -> Result<()> {
        let range = decode(&self.party.receive().await?, Range::read)?;
        let masked = self.masked_part(&opened_range(&range)?, PART).await?;
        let (values, positive) = logarithms(&mut self.party, &masked, &range).await?;
        for result in [Some(values), positive].into_iter().flatten() {
            self.encrypt(&result, Output::Single).await?;
        }
        Ok(())
    }
}

/// The range to open values over, so that their bits are their own, with a sign on top if they need one.
fn opened_range(range: &Range) -> Result<Range> {
    ln_range(range)?;
    if range.min_steps().is_negative() { range.biased() } else { Ok(range.with_zero()) }
}

/// The logarithms, and whether each value was positive if the range leaves that open.
async fn logarithms(party: &mut Party, x: &Masked, range: &Range) -> Result<(Shared, Option<Shared>)> {
    let mut bits = party.unmask_bits(x).await?;
    let positive = if range.min_steps().is_negative() {
        Some(party.is_positive(&bits).await?)
    } else if range.is_positive() {
        None
    } else {
        Some(party.any(&bits).await?)
    };
    bits.truncate(range.max_steps().bits());
    let values = party.ln_of_bits(bits, positive.as_ref(), range, Shared::width_for(&ln_range(range)?)).await?;
    match positive {
        Some(positive) => Ok((values, party.to_integers(&[&positive], 2).await?.pop())),
        None => Ok((values, None)),
    }
}
