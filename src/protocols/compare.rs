//! Three-way comparison: the sign of x − y, worked out on its shared bits.

use serde_json::Value;

use super::convert::{OpenedBits, packing_to_share, result_width};
use super::{AtStore, Description, Encrypted, Job, Output, Side, Source, Store};
use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure};
use crate::link::{JobKind, Task};
use crate::paillier::{Ciphertexts, PublicKey, Range};
use crate::shares::{Reason, Shared};

/// Values in one job.
const PART: usize = 1 << 13;

impl Store {
    /// Encrypts −1 where x < y, 0 where they are equal, and 1 where x > y.
    pub fn compare(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<Task<Ciphertexts>> {
        let operands = self.comparable(x, y)?;
        self.start(Description::new(JobKind::Compare, Source::Vectors), |runner| async move {
            Ciphertexts::join(&runner.run_in_parts("compare", PART, operands, Compare::of).await?)
        })
    }

    /// As [`Self::compare`], but the store, and only the store, sees the results. It can so find any value under the
    /// key, and the default rules do not allow it.
    pub fn compare_openly(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<Task<Vec<i8>>> {
        let operands = self.comparable(x, y)?;
        let task = self.start(Description::new(JobKind::CompareOpenly, Source::Vectors), |runner| async move {
            runner.run_in_parts("compare", PART, operands, |parts| Compare::of(parts).map(CompareOpenly)).await
        })?;
        Ok(task.try_map(|parts| {
            ensure!(parts.iter().all(Option::is_some), Range, "a value is outside its declared range");
            Ok(parts.into_iter().flatten().flatten().collect())
        }))
    }

    fn comparable(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<[Ciphertexts; 2]> {
        x.expect_addable(y)?;
        let decimals = x.range().decimals().max(y.range().decimals());
        let difference = x.range().rescaled(decimals)?.0.plus(&y.range().rescaled(decimals)?.0.negated())?;
        packing_to_share(x.shape(), &difference.biased()?)?;
        Ok([self.adopt(x)?, self.adopt(y)?])
    }
}

pub(crate) struct Compare {
    difference: Encrypted,
}

impl Compare {
    fn of([x, y]: [Ciphertexts; 2]) -> Result<Self> {
        Ok(Self { difference: x.subtract(&y)?.into() })
    }

    async fn signs(&self, side: &mut Side) -> Result<Shared> {
        let biased = self.difference.shape.range.biased()?;
        let OpenedBits { bits, check } = side.share_bits(&self.difference, biased).await?;
        side.finish_check(check).await?;
        let width = result_width(&self.difference, &Range::integers(-1, 1)?);
        side.party.sign(&bits, width).await
    }
}

impl Job for Compare {
    type Output = Ciphertexts;

    fn write(&self, writer: &mut Writer) {
        self.difference.write(writer);
    }

    fn read(_: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Ok(Self { difference: Encrypted::read(key, PART, reader)? })
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"difference": self.difference.outline()})
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<Ciphertexts>> {
        let signs = self.signs(side).await?;
        side.encrypt(&signs, Output::Single).await
    }
}

pub(crate) struct CompareOpenly(Compare);

impl Job for CompareOpenly {
    /// Nothing, if a value was outside its claimed range.
    type Output = Option<Vec<i8>>;

    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
    }

    fn read(description: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Compare::read(description, key, reader).map(Self)
    }

    fn parameters(&self) -> Value {
        self.0.parameters()
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<Self::Output>> {
        let signs = self.0.signs(side).await?;
        let above_least = side.party.reveal_to_store(Reason::Comparison, &signs).await?;
        let signs = above_least.iter().map(|&above_least| above_least as i8 - 1).collect();
        Ok(Some(side.reveal_whether_claims_hold().await?.then_some(signs)))
    }
}
