//! Multinomial naive Bayes on encrypted text, with add-one smoothing over the buckets seen in training.
//!
//! ```text
//! score(c) = ln documents(c) + Σⱼ xⱼ·weight(c, j)
//! weight(c, j) = ln(words(c, j) + 1) − ln(Σₖ words(c, k) + V)   if bucket j was seen, else 0
//! ```
//!
//! V is the number of buckets seen. This file is those formulas on shares, run alike by the store and the
//! lead. `training` and `query` bring them their inputs and take away their results, and `prepared`
//! works out the sum over j, a few documents at a time.
//!
//! # Precision
//!
//! Each logarithm is within 2⁻²⁰, and far closer for counts below 1,024. A score is so within 2⁻¹⁹ for
//! each token, and two scores nearer than their errors may be ranked either way. Equal ratios such as 1/2
//! and 2/4 do not round alike, so each class starts about 10⁻⁵ ahead of the next, which gives the exact
//! ties of short documents to the first. With more than 64 classes that step shrinks, so that the first
//! class is never 0.0007 ahead of the last.

mod corpus;
mod documents;
mod features;
mod model;
mod prepared;
mod query;
mod schema;
mod tokeniser;
mod training;

pub use corpus::TextCorpus;
pub use documents::{Documents, MAX_DOCUMENT_WORDS};
pub use features::{DEFAULT_BUCKETS, TextFeatures};
pub use model::TextModel;
pub(super) use query::TextClassifier;
pub use schema::{MAX_CLASSES, TextSchema};
pub use tokeniser::tokenise;
pub(super) use training::TrainText;

use num_traits::ToPrimitive;

use crate::base::Result;
use crate::paillier::Range;
use crate::shares::{Masked, Party, Shared};
use prepared::Prepared;
use schema::Table;

/// The ring for logarithms and weights. The schema's limits keep a weight's span below 2³³.
const WEIGHT_BITS: usize = 40;
/// The ring for scores: a weight times a document's length, and as much again for a prior.
const SCORE_BITS: usize = 56;

/// What a class is ahead of the next, and the most for all classes together, in a logarithm's steps of 10⁻⁸.
const TIE_STEP: usize = 1 << 10;
const TIE_STEPS_IN_ALL: usize = 1 << 16;

/// One side's shares of a model.
struct Parameters {
    /// A row of buckets for each class.
    weights: Shared,
    priors: Shared,
}

async fn train(party: &mut Party, table: Table, counts: &Masked) -> Result<Parameters> {
    let Table { classes, buckets } = table;
    let cells = classes * buckets;
    let sum_bits = Shared::width_for(&counts.range.sum_of(2 * cells)?);
    let counts = party.unmask(counts, sum_bits).await?;
    let (words, documents) = (counts.gather(cells, |cell| cell), counts.gather(classes, |class| cells + class));

    let seen = party.above_zero(&words.column_sums(buckets)?).await?;
    let vocabulary = party.to_integers(&[&seen], sum_bits).await?[0].row_sums(buckets)?;
    let totals = words.row_sums(buckets)?.add(&vocabulary.gather(classes, |_| 0))?;

    // A bucket never seen has ln(0 + 1) = 0 already, so only the totals need leaving out there.
    let ln_words = party.ln(&words.add(&party.constant(1, cells)?)?, WEIGHT_BITS).await?;
    let ln_totals = party.ln(&totals, WEIGHT_BITS).await?.gather(cells, |cell| cell / buckets);
    let weights =
        ln_words.subtract(&party.keep_where(&seen.gather(cells, |cell| cell % buckets), &ln_totals).await?)?;

    // A class with no documents must never win, so the others start further ahead than any text can make up.
    let reach = weights.range().times(&Range::integers(0, MAX_DOCUMENT_WORDS.into())?)?;
    let head_start = reach.span().to_i128().expect("a score is short") + 1;
    let ln_documents = party.ln(&documents, SCORE_BITS).await?;
    let starts = party.constants(&head_starts(head_start, classes), ln_documents.range().decimals())?;
    let ahead = ln_documents.add(&starts)?;
    let has_documents = party.above_zero(&documents).await?;
    Ok(Parameters { weights, priors: party.keep_where(&has_documents, &ahead).await? })
}

/// `least` for the last class, and a step more for each before it.
fn head_starts(least: i128, classes: usize) -> Vec<i128> {
    let step = TIE_STEP.min(TIE_STEPS_IN_ALL / classes);
    (0..classes).rev().map(|later| least + (later * step) as i128).collect()
}

/// The class with the best score for each document. Its row of `evidence` has Σⱼ xⱼ·weight(c, j) for each class.
async fn best_classes(party: &mut Party, priors: &Shared, evidence: &Shared) -> Result<Shared> {
    let classes = priors.len();
    let scores = evidence.add(&priors.gather(evidence.len(), |index| index % classes))?;
    party.argmax(&scores, classes).await
}
