//! Queries to an encrypted model: an asker seals its rows, and the labels come back under its own key.

use serde_json::Value;

use crate::base::codec::{Reader, Writer};
use crate::base::{Result, ensure, error};
use crate::link::Task;
use crate::paillier::PublicKey;
use crate::protocols::answer_subject;
use crate::protocols::{AtStore, Description, Job, Owner, Provenance, QueryForm, Sealed, SealedShares, Side, Store};
use crate::shares::Shared;

/// A model as both sides of a query see it.
pub(crate) trait Classifier: Sized + Send + Sync + 'static {
    /// What an answer calls the queries.
    const QUERIES: &str;

    /// Writes what is public about the model, for the lead.
    fn write(&self, writer: &mut Writer);

    fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self>;

    /// The same, for the lead's host.
    fn parameters(&self) -> Value;

    /// The most rows in one query.
    fn max_rows(&self) -> usize;

    /// The answer to `count` rows.
    fn classify(
        &self,
        side: &mut Side,
        rows: SealedShares,
        count: usize,
    ) -> impl Future<Output = Result<Shared>> + Send;
}

/// What an answer calls its query.
fn name<C: Classifier>(query: &[u8]) -> String {
    format!("{} {}", C::QUERIES, blake3::hash(query))
}

impl Store {
    /// Answers a query of this form by an owner on the roster, with a model of this provenance.
    pub(crate) fn classify<C: Classifier>(
        &self,
        model: C,
        provenance: &Provenance,
        form: &QueryForm,
        query: &[u8],
    ) -> Result<Task<Vec<u8>>> {
        let (header, sealed) = self.open_sealed(form, query)?;
        let description = Description { query: Some(header), ..Description::new(form.job, provenance.source()) };
        let subject = answer_subject(&name::<C>(query), form.schema);
        self.run(description, Query { model, sealed: Some(sealed), subject: Some(subject) })
    }
}

impl Owner {
    /// The values in the store's answer to `query`. If a schema's digest is given, it must be the query's.
    pub(crate) fn answer_to<C: Classifier>(
        &self,
        query: &[u8],
        answer: &[u8],
        schema: Option<[u8; 32]>,
    ) -> Result<Vec<i64>> {
        self.open_answer(answer, &name::<C>(query), schema)?.to_i64()
    }
}

/// The job that answers one query.
pub(crate) struct Query<C> {
    model: C,
    sealed: AtStore<Sealed>,
    subject: AtStore<String>,
}

impl<C: Classifier> Job for Query<C> {
    type Output = Vec<u8>;

    fn write(&self, writer: &mut Writer) {
        self.model.write(writer);
    }

    fn read(description: &Description, key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let model = C::read(key, reader)?;
        let rows = description.query.as_ref().map_or(0, |query| query.claim.rows);
        ensure!((1..=model.max_rows()).contains(&rows), Format, "the query cannot have {rows} rows");
        Ok(Self { model, sealed: None, subject: None })
    }

    fn parameters(&self) -> Value {
        self.model.parameters()
    }

    async fn run(&self, side: &mut Side) -> Result<AtStore<Vec<u8>>> {
        let description = side.description.clone();
        let query = description.query.as_ref().ok_or_else(|| error!(Internal, "the job has no query"))?;
        let rows = side.unseal(query, self.sealed.as_ref())?;
        let answer = self.model.classify(side, rows, query.claim.rows).await?;
        side.deliver(&answer, &query.author, self.subject.as_deref()).await
    }
}
