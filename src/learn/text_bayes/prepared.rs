//! A model in the form that multiplies documents quickly, and the steps in which a query goes through it.

use super::schema::Table;
use super::{MAX_DOCUMENT_WORDS, Parameters, SCORE_BITS, best_classes};
use crate::base::Result;
use crate::protocols::SealedShares;
use crate::shares::{Party, Shared, SharedMatrix};

/// The entries of document vectors multiplied in one step, and the most documents.
const STEP_ENTRIES: usize = 1 << 19;
const STEP_DOCUMENTS: usize = 32;

/// One side's shares of a model, ready for queries. It stays with the link until another model replaces it.
pub(super) struct Prepared {
    /// The model's digest.
    pub model: [u8; 32],
    table: Table,
    weights: SharedMatrix,
    priors: Shared,
}

impl Prepared {
    pub async fn new(party: &mut Party, model: [u8; 32], table: Table, parameters: Parameters) -> Result<Box<Self>> {
        let Parameters { weights, priors } = &parameters;
        table.expect_model([(weights.len(), weights.range()), (priors.len(), priors.range())])?;
        let weights = party.prepare_matrix(weights, table.buckets, SCORE_BITS).await?;
        Ok(Box::new(Self { model, table, weights, priors: parameters.priors }))
    }

    /// The class with the best score for each of `count` documents.
    pub async fn classify(&self, party: &mut Party, documents: &mut SealedShares, count: usize) -> Result<Shared> {
        let buckets = self.table.buckets;
        let (step, mut evidence) = ((STEP_ENTRIES / buckets).clamp(1, STEP_DOCUMENTS), Vec::new());
        for done in (0..count).step_by(step) {
            let words = documents.take(step.min(count - done) * buckets)?;
            evidence.push(party.multiply_matrix(&self.weights, &words, MAX_DOCUMENT_WORDS.into()).await?);
            party.net.progress("classify", count.min(done + step), count).await;
        }
        best_classes(party, &self.priors, &Shared::concat(&evidence)).await
    }
}
