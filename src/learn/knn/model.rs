//! The model owner's side: a prepared training set, its saved form, and the task that answers one client.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};

use super::{FETCH_STEP, Input, KNN_CLIENT, MAX_NEIGHBOURS, MAX_ROWS, Outline, endpoint, points};
use crate::base::codec::{Writer, decode, encode};
use crate::base::saved::{Kind, load_under, save};
use crate::base::{ErrorKind, KeyId, Result, Rng, ensure, error, redacted};
use crate::learn::{Rows, TableSchema};
use crate::link::{Identity, Net, PublicIdentity, Task};
use crate::shares::{HeldPoints, Party, Secret, secret};

/// A training set, prepared for any number of clients. Clones, and the tasks that serve clients, share one copy.
#[derive(Clone)]
pub struct KnnModel(Arc<Prepared>);
redacted!(KnnModel);

struct Prepared {
    schema: TableSchema,
    outline: Outline,
    points: Secret<u64>,
    labels: Secret<u128>,
    encrypted: HeldPoints,
}

impl KnnModel {
    /// Encrypts labelled rows, of which the `k` nearest to a query will vote.
    ///
    /// It refuses a `k` above the number of rows, an empty cell in a numeric column, and a schema whose
    /// distances are too wide to compute exactly.
    pub fn new(rows: &Rows, k: usize) -> Result<Self> {
        let outline = Outline::new(rows.schema(), rows.len(), k)?;
        let labels = secret(rows.labels()?.iter().map(|&label| label as u128));
        points::expect_numbers(rows)?;
        Self::prepare(rows.schema().clone(), outline, points::coordinates(rows, 0..rows.len()), labels)
    }

    /// Fails as [`Self::new`] would for this many rows, so that a host need not read them first.
    pub fn check(schema: &TableSchema, rows: usize, k: usize) -> Result<()> {
        Outline::new(schema, rows, k).map(drop)
    }

    /// Whether distances under this schema are narrow enough to be ranked exactly among so many rows.
    pub fn is_exact_for(schema: &TableSchema, rows: usize) -> bool {
        !Outline::new(schema, rows, 1).is_err_and(|error| error.kind() == ErrorKind::Range)
    }

    fn prepare(schema: TableSchema, outline: Outline, points: Secret<u64>, labels: Secret<u128>) -> Result<Self> {
        let encrypted = HeldPoints::new(&outline.space, &points)?;
        Ok(Self(Arc::new(Prepared { schema, outline, points, labels, encrypted })))
    }

    /// The schema, which clients need too.
    pub fn schema(&self) -> &TableSchema {
        &self.0.schema
    }

    /// The number of training rows.
    pub fn rows(&self) -> usize {
        self.0.outline.rows
    }

    /// The number of neighbours that vote.
    pub fn k(&self) -> usize {
        self.0.outline.k
    }

    /// The task that answers `client`, and nobody else. Calling this is how the owner lets a client in, and
    /// dropping the task shuts it out. Its peer is [`KNN_CLIENT`].
    ///
    /// Each group of rows that the client asks about is first shown to the host, as an [`crate::Event::Job`].
    /// A query that fails shows as a fault, and the task goes on. It ends only when the host says that the client
    /// is gone, with [`crate::ErrorKind::PeerGone`]. Any number of these tasks may run at once, on any threads.
    pub fn serve(&self, owner: &Identity, client: &PublicIdentity) -> Result<Task<Infallible>> {
        let model = self.0.clone();
        endpoint(owner, self.schema(), client, &owner.public())?.start(|net| async move {
            let mut serving = pin!(async {
                loop {
                    model.answer_request(&net).await.unwrap_or_else(|error| net.fault(error));
                }
            });
            let gone = || Poll::Ready(Err(error!(PeerGone, "the client is gone").by(KNN_CLIENT)));
            poll_fn(|context| if net.is_gone(KNN_CLIENT) { gone() } else { serving.as_mut().poll(context) }).await
        })
    }

    /// The saved form, encrypted so that only `owner` can load it.
    pub fn to_bytes(&self, owner: &Identity) -> Result<Vec<u8>> {
        let Prepared { schema, outline, points, labels, .. } = &*self.0;
        let head = encode(|writer| schema.write(writer.size(outline.rows).size(outline.k)));
        let (points, labels) = (bytemuck::cast_slice(points), bytemuck::cast_slice(labels));
        let mut body = Writer::with_capacity(head.len() + points.len() + labels.len());
        body.raw(&head).raw(points).raw(labels);
        let (salt, mut body) = (Rng::new()?.array(), body.finish());
        let tag = cipher(owner, &salt).encrypt_inout_detached(&[0; 12].into(), &[], body.as_mut_slice().into());
        let tag = tag.expect("a model is far below GCM's limit");
        Ok(save(Kind::KNN_MODEL, KeyId::NONE, |writer| _ = writer.raw(&salt).raw(&tag).raw(&body)))
    }

    /// Loads what [`to_bytes`](Self::to_bytes) saves, and encrypts it for clients under a fresh key.
    pub fn from_bytes(owner: &Identity, bytes: &[u8]) -> Result<Self> {
        let body = load_under(Kind::KNN_MODEL, KeyId::NONE, bytes, |reader| {
            let (salt, tag, mut body) = (reader.array()?, reader.array()?, Secret::new(reader.rest().to_vec()));
            cipher(owner, &salt)
                .decrypt_inout_detached(&[0; 12].into(), &[], body.as_mut_slice().into(), &tag.into())
                .map_err(|_| {
                    error!(KeyMismatch, "the kNN model was saved under another identity, or has been altered")
                })?;
            Ok(body)
        })?;
        decode(&body, |reader| {
            let (rows, k, schema) = (reader.size(MAX_ROWS)?, reader.size(MAX_NEIGHBOURS)?, TableSchema::read(reader)?);
            let outline = Outline::new(&schema, rows, k)?;
            let points = reader.items(rows * outline.space.dimensions(), 8)?.as_chunks().0;
            let labels = reader.items(rows, 16)?.as_chunks().0;
            let points = secret(points.iter().copied().map(u64::from_le_bytes));
            let labels = secret(labels.iter().copied().map(u128::from_le_bytes));
            let known = labels.iter().fold(true, |all, &label| all & (label < outline.classes as u128));
            ensure!(known && outline.space.holds(&points), Format, "the kNN model has a row outside its schema");
            Self::prepare(schema, outline, points, labels)
        })
    }
}

/// Each salt gives a key that is used once, so the nonce can be fixed.
fn cipher(owner: &Identity, salt: &[u8; 32]) -> Aes256Gcm {
    Aes256Gcm::new((&*owner.derive_key("saved kNN model", salt)).into())
}

impl Prepared {
    async fn answer_request(&self, net: &Net) -> Result<()> {
        let (client, request) = net.accept().await?;
        let job = async {
            let (mut party, outline) = (Party::new(net, &client)?, &self.outline);
            match decode(&request, |reader| reader.size(outline.group()))? {
                // A request for no labels is one for the training set.
                0 => {
                    party.send(encode(|writer| _ = writer.size(outline.rows).size(outline.k))).await?;
                    party.offer_points(&self.encrypted, FETCH_STEP).await
                }
                count => {
                    let input = Input::Owner { rows: &self.encrypted, labels: &self.labels };
                    outline.answer(&mut party, count, input).await?;
                    net.progress("labels", count, count).await;
                    Ok(())
                }
            }
        };
        job.await.inspect_err(|error| net.abort(&client, error))
    }
}
