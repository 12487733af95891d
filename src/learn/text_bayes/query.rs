//! Queries: an asker seals its documents, and the labels come back under its own key.

use super::training::{describe, read_description};
use super::{Classifier, Documents, Parameters, SCORE_BITS, TextModel, TextSchema};
use crate::base::codec::{Writer, decode, encode};
use crate::base::saved::Kind;
use crate::base::{Result, ensure, error, names};
use crate::link::Task;
use crate::paillier::{Ciphertexts, Plaintexts};
use crate::protocols::{Job, LeadSide, Output, Owner, Sealed, Store, StoreSide, answer_subject, sign_delivery};
use crate::shares::Secret;

/// What an answer calls its query.
fn name(query: &[u8]) -> String {
    format!("text query {}", blake3::hash(query))
}

impl Owner {
    /// Seals and signs from one document to [`TextSchema::max_query_documents`], for [`Store::classify_text`].
    /// It is encrypted to the store on this owner's roster. The servers learn who asks,
    /// and how many documents there are.
    pub fn text_query(&self, schema: &TextSchema, documents: &Documents) -> Result<Vec<u8>> {
        schema.expect_features_of(documents)?;
        let (count, most) = (documents.len(), schema.max_query_documents());
        ensure!((1..=most).contains(&count), InvalidArgument, "a query has 1 to {most} documents, not {count}");
        let describe = |writer: &mut Writer| {
            writer.raw(&schema.digest()).size(count);
        };
        self.seal(Kind::TEXT_QUERY, SCORE_BITS, describe, |sealer| {
            let mut row = Secret::new(vec![0; schema.features().buckets()]);
            for document in 0..count {
                row.fill(0);
                documents.add_to(document, &mut row);
                sealer.push(&row);
            }
        })
    }

    /// Each document's label, as a place in [`TextSchema::classes`], from the store's answer to `query`.
    pub fn text_labels(&self, query: &[u8], answer: &[u8]) -> Result<Vec<usize>> {
        labels_in(&self.open_answer(answer, &name(query), None)?)
    }

    /// As [`Self::text_labels`], by name. Any schema but the query's is refused.
    pub fn text_label_names(&self, schema: &TextSchema, query: &[u8], answer: &[u8]) -> Result<Vec<String>> {
        let places = labels_in(&self.open_answer(answer, &name(query), Some(schema.digest()))?)?;
        names::at(schema.classes(), places)
    }
}

fn labels_in(answer: &Plaintexts) -> Result<Vec<usize>> {
    Ok(answer.to_i64()?.into_iter().map(|class| class as usize).collect())
}

impl Store {
    /// Answers a query by an owner on the roster, for [`Owner::text_labels`].
    ///
    /// A link keeps the shares of the last model that it trained or used. Any other is first opened into
    /// shares again, which takes about as long as training.
    pub fn classify_text(&self, model: &TextModel, query: &[u8]) -> Result<Task<Vec<u8>>> {
        self.adopt(&model.weights)?;
        let subject = answer_subject(&name(query), model.schema.digest());
        let (model, table) = (model.clone(), model.schema.table());
        let documents = self.open_sealed(Kind::TEXT_QUERY, SCORE_BITS, query, |reader| {
            model.schema.expect_digest(reader)?;
            let count = reader.size(table.max_query_documents())?;
            ensure!(count > 0, Format, "it has no documents");
            Ok(count * table.buckets)
        })?;
        let count = documents.len / table.buckets;
        self.start(|jobs| async move {
            let labels = jobs.run(Job::ClassifyText, |store| store.classify_text(&model, &documents, count)).await?;
            sign_delivery(&jobs.net, &labels, &subject)
        })
    }
}

impl StoreSide {
    async fn classify_text(mut self, model: &TextModel, sealed: &Sealed, count: usize) -> Result<Ciphertexts> {
        let kept = self.party.take::<Classifier>().filter(|kept| kept.model == model.id);
        self.party.send(describe(model.id, model.schema.table())).await?;
        self.party.send(encode(|writer| _ = writer.size(count).flag(kept.is_some()))).await?;
        let mut documents = self.unseal(sealed).await?;
        let classifier = match kept {
            Some(kept) => kept,
            None => {
                let weights = self.share_out(&model.weights, SCORE_BITS).await?;
                let priors = self.share_out(&model.priors, SCORE_BITS).await?;
                Classifier::prepare(&mut self.party, model.id, model.schema.table(), Parameters { weights, priors })
                    .await?
            }
        };
        let labels = classifier.classify(&mut self.party, &mut documents, count).await?;
        self.party.keep(classifier);
        self.encrypt(&labels, Output::For(&sealed.author)).await
    }
}

impl LeadSide {
    pub(crate) async fn classify_text(mut self) -> Result<()> {
        let (id, table) = decode(&self.party.receive().await?, read_description)?;
        let kept = self.party.take::<Classifier>().filter(|kept| kept.model == id);
        let (count, store_kept) = decode(&self.party.receive().await?, |reader| {
            Ok((reader.size(table.max_query_documents())?, reader.flag()?))
        })?;
        let (asker, mut documents) = self.unseal().await?;
        let classifier = if store_kept {
            kept.ok_or_else(|| error!(Link, "the store and the lead have shares of different models"))?
        } else {
            let weights = self.share_in(SCORE_BITS).await?;
            let priors = self.share_in(SCORE_BITS).await?;
            Classifier::prepare(&mut self.party, id, table, Parameters { weights, priors }).await?
        };
        let labels = classifier.classify(&mut self.party, &mut documents, count).await?;
        self.party.keep(classifier);
        self.encrypt(&labels, Output::For(&asker)).await
    }
}
