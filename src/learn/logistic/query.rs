//! Queries to a model that stays encrypted: an asker seals its rows, and the labels come back under its own key.

use super::plan::kept_bits;
use super::{Encoding, EncryptedLogisticModel, MAX_LOGISTIC_ROWS, Trained, expect_usable, scores};
use crate::base::codec::{Writer, decode, encode};
use crate::base::saved::Kind;
use crate::base::{Result, ensure, names};
use crate::learn::{Rows, TableSchema};
use crate::link::Task;
use crate::paillier::{Ciphertexts, Plaintexts};
use crate::protocols::{
    Job, LeadSide, Output, Owner, Sealed, SealedShares, Store, StoreSide, answer_subject, sign_delivery,
};
use crate::shares::{LIMBS, Party, Shared, Wide};

/// The most rows in one query.
pub const MAX_LOGISTIC_QUERY_ROWS: usize = 1 << 16;
/// Bits of rows times classifiers that are worked on at once, which bounds memory.
const STEP_BITS: usize = 1 << 21;
/// The last bits of a score, which are not compared. That leaves 24 after the point.
const IGNORED_BITS: usize = 32;

/// What an answer calls its query.
fn name(query: &[u8]) -> String {
    format!("logistic query {}", blake3::hash(query))
}

impl Owner {
    /// Seals and signs 1 to [`MAX_LOGISTIC_QUERY_ROWS`] rows, for [`Store::classify_logistic`]. Any labels are
    /// left out. The servers learn who asks, and how many rows there are.
    pub fn logistic_query(&self, rows: &Rows) -> Result<Vec<u8>> {
        let (encoding, count, most) = (Encoding::of(rows.schema())?, rows.len(), MAX_LOGISTIC_QUERY_ROWS);
        ensure!((1..=most).contains(&count), InvalidArgument, "a query has 1 to {most} rows, not {count}");
        rows.expect_within_schema()?;
        let describe = |writer: &mut Writer| _ = writer.raw(&rows.schema().digest()).size(count);
        self.seal(Kind::LOGISTIC_QUERY, encoding.word_bits, describe, |sealer| sealer.push(&encoding.encode(rows, &[])))
    }

    /// Each row's label, as a place in [`TableSchema::labels`], from the store's answer to `query`.
    /// It fails if the model's training did, as [`Self::logistic_model`] does.
    pub fn logistic_labels(&self, query: &[u8], answer: &[u8]) -> Result<Vec<usize>> {
        labels_in(&self.open_answer(answer, &name(query), None)?)
    }

    /// As [`Self::logistic_labels`], by name. Any schema but the query's is refused.
    pub fn logistic_label_names(&self, schema: &TableSchema, query: &[u8], answer: &[u8]) -> Result<Vec<String>> {
        let places = labels_in(&self.open_answer(answer, &name(query), Some(schema.digest()))?)?;
        names::at(schema.labels(), places)
    }
}

/// An answer has the labels, and then the two bits of the training's outcome.
fn labels_in(answer: &Plaintexts) -> Result<Vec<usize>> {
    let mut values = answer.to_i64()?;
    let outcome = values.drain(values.len().saturating_sub(2)..).rev().fold(0, |high, bit| 2 * high + bit);
    expect_usable(outcome.into(), "a column", "")?;
    Ok(values.into_iter().map(|label| label as usize).collect())
}

impl Store {
    /// Answers a query by an owner on the roster, for [`Owner::logistic_labels`].
    pub fn classify_logistic(&self, model: &EncryptedLogisticModel, query: &[u8]) -> Result<Task<Vec<u8>>> {
        self.adopt(&model.limbs)?;
        let subject = answer_subject(&name(query), model.schema.digest());
        let (model, encoding) = (model.clone(), Encoding::of(&model.schema)?);
        let sealed = self.open_sealed(Kind::LOGISTIC_QUERY, encoding.word_bits, query, |reader| {
            ensure!(reader.array()? == model.schema.digest(), InvalidArgument, "it was made for another schema");
            let count = reader.size(MAX_LOGISTIC_QUERY_ROWS)?;
            ensure!(count > 0, Format, "it has no rows");
            Ok(count * encoding.words)
        })?;
        let request = Request { count: sealed.len / encoding.words, trained_rows: model.rows, encoding };
        self.start(|jobs| async move {
            let classify = |store: StoreSide| store.classify_logistic(&model, &request, &sealed);
            sign_delivery(&jobs.net, &jobs.run(Job::ClassifyLogistic, classify).await?, &subject)
        })
    }
}

/// What is public about a query.
struct Request {
    encoding: Encoding,
    trained_rows: usize,
    count: usize,
}

impl Request {
    /// The label with the best score for each row, and then the two bits of the training's outcome.
    async fn classify(&self, party: &mut Party, limbs: &Shared, mut words: SealedShares) -> Result<Shared> {
        let Self { encoding, count, .. } = self;
        ensure!(limbs.len() == LIMBS * Trained::<()>::len(encoding), Format, "the model does not match its schema");
        let (numbers, classifiers) = (Wide::from_limbs(limbs), encoding.classifiers);
        let model = Trained::split(encoding, |part| numbers.gather(part.len(), |index| part.start + index));
        let (step, mut answers) = ((STEP_BITS / (encoding.row_bits() * classifiers)).max(1), Vec::new());
        for done in (0..*count).step_by(step) {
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
            party.net.progress("classify", done + rows, *count).await;
        }
        let outcome = party.number(&model.outcome, 0..2).await?;
        let outcome = Wide::concat(&party.values(&[&outcome[..1], &outcome[1..]]).await?);
        answers.push(outcome.within(answers[0].range().clone())?);
        Ok(Shared::concat(&answers))
    }
}

impl StoreSide {
    async fn classify_logistic(
        mut self,
        model: &EncryptedLogisticModel,
        request: &Request,
        sealed: &Sealed,
    ) -> Result<Ciphertexts> {
        let description = encode(|writer| model.schema.write(writer.size(model.rows).size(request.count)));
        self.party.send(description).await?;
        let (words, limbs) = (self.unseal(sealed).await?, self.share_out(&model.limbs, 128).await?);
        let answers = request.classify(&mut self.party, &limbs, words).await?;
        self.encrypt(&answers, Output::For(&sealed.author)).await
    }
}

impl LeadSide {
    pub(crate) async fn classify_logistic(mut self) -> Result<()> {
        let request = decode(&self.party.receive().await?, |reader| {
            let (trained_rows, count) = (reader.size(MAX_LOGISTIC_ROWS)?, reader.size(MAX_LOGISTIC_QUERY_ROWS)?);
            ensure!(count > 0, Format, "the query has no rows");
            Ok(Request { encoding: Encoding::of(&TableSchema::read(reader)?)?, trained_rows, count })
        })?;
        let ((asker, words), limbs) = (self.unseal().await?, self.share_in(128).await?);
        let answers = request.classify(&mut self.party, &limbs, words).await?;
        self.encrypt(&answers, Output::For(&asker)).await
    }
}
