//! The client's side: it keeps the encrypted training set with its link, and asks for labels.

use super::{FETCH_STEP, Input, KNN_OWNER, MAX_NEIGHBOURS, MAX_ROWS, Outline, endpoint, points};
use crate::base::codec::{decode, encode};
use crate::base::{Result, ensure};
use crate::learn::{Rows, TableSchema};
use crate::link::{Endpoint, Identity, Net, PublicIdentity, Task};
use crate::shares::{EncryptedPoints, Party};

/// A client's end of its link to one model owner. It runs one task at a time. Clones share the link.
#[derive(Clone, Debug)]
pub struct KnnClient {
    endpoint: Endpoint,
    schema: TableSchema,
}

/// What a client has of the model. It stays with the link.
struct Fetched {
    outline: Outline,
    points: EncryptedPoints,
}

impl KnnClient {
    /// A client that talks to `owner` and nobody else, and only if that has a model with this schema.
    pub fn new(identity: &Identity, owner: &PublicIdentity, schema: &TableSchema) -> Result<Self> {
        Outline::new(schema, 1, 1)?;
        Ok(Self { endpoint: endpoint(identity, schema, &identity.public(), owner)?, schema: schema.clone() })
    }

    /// Each row's label, as a place in [`TableSchema::labels`]. The task's peer is [`KNN_OWNER`], who learns how
    /// many rows there are. Any labels that the rows have are ignored. An empty number is refused, and so is
    /// one that its column cannot hold.
    ///
    /// The first task on a link fetches the encrypted training set. Progress events name the steps
    /// "training set", "distances", "nearest", "vote" and "labels"; the last counts the rows answered.
    pub fn classify(&self, queries: &Rows) -> Result<Task<Vec<usize>>> {
        queries.expect_schema(&self.schema)?;
        points::expect_numbers(queries)?;
        let queries = queries.clone();
        self.endpoint.start(|net| async move {
            match classify(&net, &queries).await {
                // The owner has restarted since the last task.
                Err(_) if net.retry_after_reset(KNN_OWNER) => classify(&net, &queries).await,
                outcome => outcome,
            }
        })
    }
}

async fn classify(net: &Net, queries: &Rows) -> Result<Vec<usize>> {
    let mut party = Party::new(net, KNN_OWNER)?;
    let fetched = match party.take() {
        Some(fetched) => fetched,
        None => Box::new(fetch(&party, queries.schema()).await?),
    };
    let Fetched { outline, points } = &*fetched;
    let mut labels = Vec::with_capacity(queries.len());
    while labels.len() < queries.len() {
        let group = labels.len()..queries.len().min(labels.len() + outline.group());
        request(&party, group.len()).await?;
        let input = Input::Client { queries: &points::coordinates(queries, group.clone()), rows: points };
        let answers = outline.answer(&mut party, group.len(), input).await?;
        let known = answers.iter().all(|&label| label < outline.classes as u128);
        ensure!(known, Format, "the model owner's answer is not one of the schema's labels");
        labels.extend(answers.iter().map(|&label| label as usize));
        net.progress("labels", labels.len(), queries.len()).await;
    }
    party.keep(fetched);
    Ok(labels)
}

async fn fetch(party: &Party, schema: &TableSchema) -> Result<Fetched> {
    request(party, 0).await?;
    let (rows, k) =
        decode(&party.receive().await?, |reader| Ok((reader.size(MAX_ROWS)?, reader.size(MAX_NEIGHBOURS)?)))?;
    let outline = Outline::new(schema, rows, k)?;
    let points = party.fetch_points(&outline.space, rows, FETCH_STEP).await?;
    Ok(Fetched { outline, points })
}

async fn request(party: &Party, labels: usize) -> Result<()> {
    party.send(encode(|writer| _ = writer.size(labels))).await
}
