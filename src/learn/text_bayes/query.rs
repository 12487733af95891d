//! Queries: how documents are sealed, and how a model is brought to them.

use serde_json::Value;

use super::schema::Table;
use super::{Documents, Parameters, Prepared, SCORE_BITS, TextModel, TextSchema};
use crate::base::codec::{Reader, Writer};
use crate::base::saved::Kind;
use crate::base::{Result, error, names};
use crate::learn::common::Classifier;
use crate::link::{JobKind, Task};
use crate::paillier::{MAX_VALUES, PublicKey};
use crate::protocols::{Encrypted, Owner, QueryForm, SealedShares, Side, Store};
use crate::shares::{Secret, Shared};

fn form(schema: &TextSchema) -> QueryForm {
    QueryForm {
        kind: Kind::TEXT_QUERY,
        job: JobKind::ClassifyText,
        schema: schema.digest(),
        values_per_row: schema.features().buckets(),
        width: SCORE_BITS,
        max_rows: schema.max_query_documents(),
        noun: "documents",
    }
}

impl Owner {
    /// Seals and signs from one document to [`TextSchema::max_query_documents`], for [`Store::classify_text`].
    /// It is encrypted to the store and the leads on this owner's roster. The servers learn who asks,
    /// and how many documents there are.
    pub fn text_query(&self, schema: &TextSchema, documents: &Documents) -> Result<Vec<u8>> {
        schema.expect_features_of(documents)?;
        self.seal(&form(schema), documents.len(), |sealer| {
            let mut row = Secret::new(vec![0; schema.features().buckets()]);
            for document in 0..documents.len() {
                row.fill(0);
                documents.add_to(document, &mut row);
                sealer.push(&row);
            }
        })
    }

    /// Each document's label, as a place in [`TextSchema::classes`], from the store's answer to `query`.
    pub fn text_labels(&self, query: &[u8], answer: &[u8]) -> Result<Vec<usize>> {
        Ok(places(self.answer_to::<TextClassifier>(query, answer, None)?))
    }

    /// As [`Self::text_labels`], by name. Any schema but the query's is refused.
    pub fn text_label_names(&self, schema: &TextSchema, query: &[u8], answer: &[u8]) -> Result<Vec<String>> {
        names::at(schema.classes(), places(self.answer_to::<TextClassifier>(query, answer, Some(schema.digest()))?))
    }
}

fn places(answer: Vec<i64>) -> Vec<usize> {
    answer.into_iter().map(|class| class as usize).collect()
}

impl Store {
    /// Answers a query by an owner on the roster, for [`Owner::text_labels`].
    ///
    /// A link keeps the shares of the last model that it trained or used. Any other is first opened into
    /// shares again, which takes about as long as training.
    pub fn classify_text(&self, model: &TextModel, query: &[u8]) -> Result<Task<Vec<u8>>> {
        let classifier = TextClassifier {
            digest: model.provenance.digest,
            table: model.schema().table(),
            weights: self.adopt(&model.content.weights)?.into(),
            priors: self.adopt(&model.content.priors)?.into(),
        };
        self.classify(classifier, &model.provenance, &form(model.schema()), query)
    }
}

pub(crate) struct TextClassifier {
    digest: [u8; 32],
    table: Table,
    weights: Encrypted,
    priors: Encrypted,
}

impl Classifier for TextClassifier {
    const QUERIES: &str = "text query";

    fn write(&self, writer: &mut Writer) {
        self.table.write(writer.raw(&self.digest));
        self.weights.write(writer);
        self.priors.write(writer);
    }

    fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            digest: reader.array()?,
            table: Table::read(reader)?,
            weights: Encrypted::read(key, MAX_VALUES, reader)?,
            priors: Encrypted::read(key, MAX_VALUES, reader)?,
        })
    }

    fn parameters(&self) -> Value {
        self.table.to_json()
    }

    fn max_rows(&self) -> usize {
        self.table.max_query_documents()
    }

    async fn classify(&self, side: &mut Side, mut documents: SealedShares, count: usize) -> Result<Shared> {
        let kept = side.party.take::<Prepared>().filter(|kept| kept.model == self.digest);
        let store_has_it = side.party.is_store().then_some(kept.is_some().into());
        let prepared = if side.tell_lead(store_has_it, 1).await? == 1 {
            kept.ok_or_else(|| error!(Link, "the store and the lead have shares of different models"))?
        } else {
            let weights = side.share(&self.weights, SCORE_BITS).await?;
            let priors = side.share(&self.priors, SCORE_BITS).await?;
            Prepared::new(&mut side.party, self.digest, self.table, Parameters { weights, priors }).await?
        };
        let labels = prepared.classify(&mut side.party, &mut documents, count).await?;
        side.party.keep(prepared);
        Ok(labels)
    }
}
