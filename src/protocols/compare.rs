//! Three-way comparison: the sign of x − y, worked out on its shared bits.

use super::convert::packing_to_open;
use super::{Job, LeadSide, Output, Store, StoreSide};
use crate::base::Result;
use crate::base::codec::{decode, encode};
use crate::link::Task;
use crate::paillier::{Ciphertexts, Range};
use crate::shares::{Masked, Party, Reason, Shared};

/// Values in one job.
const PART: usize = 1 << 13;

impl Store {
    /// Encrypts −1 where x < y, 0 where they are equal, and 1 where x > y.
    pub fn compare(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<Task<Ciphertexts>> {
        let operands = self.comparable(x, y)?;
        let part = |mut store: StoreSide, operands| async move {
            let signs = store.signs(operands).await?;
            store.encrypt(&signs, Output::Single).await
        };
        self.start(|jobs| async move {
            Ciphertexts::join(&jobs.run_in_parts((Job::Compare, "compare", PART), operands, part).await?)
        })
    }

    /// As [`Self::compare`], but the store, and only the store, sees the results.
    pub fn compare_openly(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<Task<Vec<i8>>> {
        let operands = self.comparable(x, y)?;
        let part = |mut store: StoreSide, operands| async move {
            let signs = store.signs(operands).await?;
            Ok(store
                .party
                .reveal_to_store(Reason::Comparison, &signs)
                .await?
                .iter()
                .map(|&above_least| above_least as i8 - 1)
                .collect::<Vec<_>>())
        };
        self.start(|jobs| async move {
            Ok(jobs.run_in_parts((Job::CompareOpenly, "compare", PART), operands, part).await?.concat())
        })
    }

    fn comparable(&self, x: &Ciphertexts, y: &Ciphertexts) -> Result<[Ciphertexts; 2]> {
        x.expect_addable(y)?;
        let decimals = x.range().decimals().max(y.range().decimals());
        let difference = x.range().rescaled(decimals)?.0.plus(&y.range().rescaled(decimals)?.0.negated())?;
        packing_to_open(x, &difference.biased()?)?;
        Ok([self.adopt(x)?, self.adopt(y)?])
    }
}

impl StoreSide {
    async fn signs(&mut self, [x, y]: [Ciphertexts; 2]) -> Result<Shared> {
        let difference = x.subtract(&y)?;
        self.party.send(encode(|writer| difference.range().write(writer))).await?;
        let masked = self.mask(&difference, difference.range().biased()?).await?;
        signs(&mut self.party, &masked).await
    }
}

impl LeadSide {
    pub async fn compare(mut self) -> Result<()> {
        let signs = self.signs().await?;
        self.encrypt(&signs, Output::Single).await
    }

    pub async fn compare_openly(mut self) -> Result<()> {
        let signs = self.signs().await?;
        self.party.reveal_to_store(Reason::Comparison, &signs).await.map(drop)
    }

    async fn signs(&mut self) -> Result<Shared> {
        let difference = decode(&self.party.receive().await?, Range::read)?;
        let masked = self.masked_part(&difference.biased()?, PART).await?;
        signs(&mut self.party, &masked).await
    }
}

async fn signs(party: &mut Party, difference: &Masked) -> Result<Shared> {
    let bits = party.unmask_bits(difference).await?;
    party.sign(&bits).await
}
