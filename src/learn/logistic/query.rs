//! Queries to a model that stays encrypted: how rows are sealed, and how they are scored.

use serde_json::Value;

use super::plan::kept_bits;
use super::{Encoding, EncryptedLogisticModel, MAX_LOGISTIC_ROWS, Trained, expect_usable, scores};
use crate::base::codec::{Reader, Writer};
use crate::base::saved::Kind;
use crate::base::{Result, ensure, names};
use crate::learn::common::Classifier;
use crate::learn::{Rows, TableSchema};
use crate::link::{JobKind, Task};
use crate::paillier::{MAX_VALUES, PublicKey};
use crate::protocols::{Encrypted, Owner, QueryForm, SealedShares, Side, Store};
use crate::shares::{LIMBS, Shared, Wide};

/// The most rows in one query.
pub const MAX_LOGISTIC_QUERY_ROWS: usize = 1 << 16;
/// Bits of rows times classifiers that are worked on at once, which bounds memory.
const STEP_BITS: usize = 1 << 21;
/// The last bits of a score, which are not compared. That leaves 24 after the point.
const IGNORED_BITS: usize = 32;

fn form(schema: &TableSchema, encoding: &Encoding) -> QueryForm {
    QueryForm {
        kind: Kind::LOGISTIC_QUERY,
        job: JobKind::ClassifyLogistic,
        schema: schema.digest(),
        values_per_row: encoding.words,
        width: encoding.word_bits,
        max_rows: MAX_LOGISTIC_QUERY_ROWS,
        noun: "rows",
    }
}

impl Owner {
    /// Seals and signs 1 to [`MAX_LOGISTIC_QUERY_ROWS`] rows, for [`Store::classify_logistic`]. Any labels are
    /// left out. The servers learn who asks, and how many rows there are.
    pub fn logistic_query(&self, rows: &Rows) -> Result<Vec<u8>> {
        rows.expect_within_schema()?;
        let encoding = Encoding::of(rows.schema())?;
        self.seal(&form(rows.schema(), &encoding), rows.len(), |sealer| sealer.push(&encoding.encode(rows, &[])))
    }

    /// Each row's label, as a place in [`TableSchema::labels`], from the store's answer to `query`.
    /// It fails if the model's training did, as [`Self::logistic_model`] does.
    pub fn logistic_labels(&self, query: &[u8], answer: &[u8]) -> Result<Vec<usize>> {
        labels_in(self.answer_to::<LogisticClassifier>(query, answer, None)?)
    }

    /// As [`Self::logistic_labels`], by name. Any schema but the query's is refused.
    pub fn logistic_label_names(&self, schema: &TableSchema, query: &[u8], answer: &[u8]) -> Result<Vec<String>> {
        let places = labels_in(self.answer_to::<LogisticClassifier>(query, answer, Some(schema.digest()))?)?;
        names::at(schema.labels(), places)
    }
}

/// An answer has the labels, and then the two bits of the training's outcome.
fn labels_in(mut values: Vec<i64>) -> Result<Vec<usize>> {
    let outcome = values.drain(values.len().saturating_sub(2)..).rev().fold(0, |high, bit| 2 * high + bit);
    expect_usable(outcome.into(), "a column", "")?;
    Ok(values.into_iter().map(|label| label as usize).collect())
}

impl Store {
    /// Answers a query by an owner on the roster, for [`Owner::logistic_labels`].
    pub fn classify_logistic(&self, model: &EncryptedLogisticModel, query: &[u8]) -> Result<Task<Vec<u8>>> {
        let content = &model.content;
        let classifier =
            LogisticClassifier::new(content.schema.clone(), content.rows, self.adopt(&content.limbs)?.into())?;
        let form = form(&content.schema, &classifier.encoding);
        self.classify(classifier, &model.provenance, &form, query)
    }
}

pub(crate) struct LogisticClassifier {
    schema: TableSchema,
    encoding: Encoding,
    trained_rows: usize,
    limbs: Encrypted,
}

impl LogisticClassifier {
    fn new(schema: TableSchema, trained_rows: usize, limbs: Encrypted) -> Result<Self> {
        let encoding = Encoding::of(&schema)?;
        ensure!(
            limbs.shape.len == LIMBS * Trained::<()>::len(&encoding),
            Format,
            "the model does not match its schema"
        );
        Ok(Self { schema, encoding, trained_rows, limbs })
    }
}

impl Classifier for LogisticClassifier {
    const QUERIES: &str = "logistic query";

    fn write(&self, writer: &mut Writer) {
        self.schema.write(writer);
        self.limbs.write(writer.size(self.trained_rows));
    }

    fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Self::new(
            TableSchema::read(reader)?,
            reader.size(MAX_LOGISTIC_ROWS)?,
            Encrypted::read(key, MAX_VALUES, reader)?,
        )
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"trained_rows": self.trained_rows})
    }

    fn max_rows(&self) -> usize {
        MAX_LOGISTIC_QUERY_ROWS
    }

    /// The label with the best score for each row, and then the two bits of the training's outcome.
    async fn classify(&self, side: &mut Side, mut words: SealedShares, count: usize) -> Result<Shared> {
        let numbers = Wide::from_limbs(&side.share(&self.limbs, 128).await?);
        let party = &mut side.party;
        let encoding = &self.encoding;
        let classifiers = encoding.classifiers;
        let model = Trained::split(encoding, |part| numbers.gather(part.len(), |index| part.start + index));
        let (step, mut answers) = ((STEP_BITS / (encoding.row_bits() * classifiers)).max(1), Vec::new());
        for done in (0..count).step_by(step) {
            let rows = step.min(count - done);
            let words = Wide::from_words(&words.take(rows * encoding.words)?);
            let words = party.number(&words, 0..encoding.word_bits).await?;
            let starts: Vec<_> = (0..rows).map(|row| row * encoding.words).collect();
            let block = encoding.block(&words, &starts, kept_bits(self.trained_rows));
            let scores = scores(party, encoding, &model.coefficients, &block).await?;

            // With one classifier, the first label has the score 0.
            let labels = classifiers.max(2);
            let scores = Wide::concat([&Wide::zero((labels - classifiers) * rows), &scores]);
            let scores = scores.gather(rows * labels, |index| index % labels * rows + index / labels);
            answers.push(party.argmax(&party.high_part(&scores, IGNORED_BITS)?, labels).await?);
            party.net.progress("classify", done + rows, count).await;
        }
        let outcome = party.number(&model.outcome, 0..2).await?;
        let outcome = Wide::concat(&party.values(&[&outcome[..1], &outcome[1..]]).await?);
        answers.push(outcome.within(answers[0].range().clone())?);
        Ok(Shared::concat(&answers))
    }
}
