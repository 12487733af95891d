//! The k nearest neighbours, between a client with queries and a model owner with labelled rows.
//!
//! ```text
//! distance(i) = Σⱼ (xⱼ − yᵢⱼ)²
//! label = the commonest among the k rows of least distance
//! ```
//!
//! The earlier row wins a tied distance, and the first label a tied vote. The client learns its label and the
//! owner nothing. On their link the client takes the store's place and the owner the lead's. docs/knn.md
//! explains each step.

mod client;
mod model;
mod points;

pub use client::KnnClient;
pub use model::KnnModel;

use super::TableSchema;
use crate::base::{KeyId, Result, ensure};
use crate::link::{Endpoint, Identity, PublicIdentity};
use crate::shares::{EncryptedPoints, HeldPoints, Party, Reason, Secret, Space};

/// The client's name, as the model owner's task knows its peer.
pub const KNN_CLIENT: &str = "client";
/// The model owner's name, as a client's task knows its peer.
pub const KNN_OWNER: &str = "model owner";

/// The most neighbours that vote.
pub const MAX_NEIGHBOURS: usize = 1024;
const MAX_ROWS: usize = 1 << 20;
/// Rows times coordinates.
const MAX_ENTRIES: usize = 1 << 24;

/// Queries are answered in groups, which bounds memory: at most this many, with about this many distances.
const GROUP_QUERIES: usize = 256;
const GROUP_DISTANCES: usize = 1 << 18;

/// The progress step in which a client takes in the encrypted rows.
const FETCH_STEP: &str = "training set";

/// What both sides know of a model.
#[derive(Clone)]
struct Outline {
    rows: usize,
    k: usize,
    classes: usize,
    space: Space,
}

impl Outline {
    fn new(schema: &TableSchema, rows: usize, k: usize) -> Result<Self> {
        ensure!((1..=MAX_ROWS).contains(&rows), InvalidArgument, "kNN takes 1 to {MAX_ROWS} training rows, not {rows}");
        ensure!(k <= rows, InvalidArgument, "k is {k}, which is above the number of training rows, {rows}");
        ensure!((1..=MAX_NEIGHBOURS).contains(&k), InvalidArgument, "k must be 1 to {MAX_NEIGHBOURS}, not {k}");
        let (classes, dimensions) = (schema.labels().len(), points::dimensions(schema));
        ensure!(
            rows * dimensions <= MAX_ENTRIES,
            InvalidArgument,
            "kNN takes up to {MAX_ENTRIES} values, not {rows} rows of {dimensions} (each category counts as one)"
        );
        Ok(Self { rows, k, classes, space: points::space(schema, Party::widest_to_rank(rows, classes))? })
    }

    /// The most queries in one group.
    fn group(&self) -> usize {
        let per_query = self.rows.max(self.k * self.classes).max(self.space.dimensions());
        (GROUP_DISTANCES / per_query).clamp(1, GROUP_QUERIES)
    }

    /// The body of a job, which both sides run: the label for each of `count` queries, to the client alone.
    async fn answer(&self, party: &mut Party, count: usize, input: Input<'_>) -> Result<Secret<u128>> {
        let no_share = vec![0; self.rows];
        let (distances, labels) = match input {
            Input::Client { queries, rows } => (party.distances_from(queries, rows).await?, &no_share[..]),
            Input::Owner { rows, labels } => {
                party.net.ask_host(&serde_json::json!({"job": "knn", "rows": count})).await?;
                (party.distances_to(rows, count).await?, labels)
            }
        };
        let winners = party.commonest_among_least(&distances, labels, self.classes, self.k).await?;
        party.reveal_to_store(Reason::Label, &winners).await
    }
}

/// What one side brings to a job.
enum Input<'i> {
    Client { queries: &'i [u64], rows: &'i EncryptedPoints },
    Owner { rows: &'i HeldPoints, labels: &'i [u128] },
}

/// One end of the link between these two. Its handshake fails unless the other end has the same schema.
fn endpoint(me: &Identity, schema: &TableSchema, client: &PublicIdentity, owner: &PublicIdentity) -> Result<Endpoint> {
    let subject = KeyId(blake3::derive_key("veilfit 1 kNN link", &schema.digest()));
    Endpoint::between(me, (subject, "identities or schemas"), [(KNN_CLIENT, client), (KNN_OWNER, owner)])
}
