//! What the rules look at in a job: its kind, whose data it works on, and who gets something out of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::codec::{Reader, Writer, decode};
use crate::base::{Result, ensure, error};
use crate::link::{JobKind, Net, Roster, Rules, Statement};
use crate::paillier::PublicKey;
use crate::protocols::certificate::Certificate;
use crate::protocols::consent::Header;
use crate::protocols::seal::QueryHeader;

/// The most that a run's headers may take, which the lead holds before it can check them. That is some 400,000
/// uploads under rules that list no names.
const MAX_HEADER_BYTES: usize = 256 << 20;
const MAX_RECIPIENTS: usize = 1 << 16;
/// A message of headers ends with the one that brings it to this length.
const HEADER_BYTES_PER_MESSAGE: usize = 4 << 20;

/// The part of a job that every kind has.
pub(crate) struct Description {
    pub kind: JobKind,
    pub source: Source,
    /// The owners that are given its result.
    pub recipients: Vec<String>,
    /// The query that it answers.
    pub query: Option<Statement<QueryHeader>>,
    /// If its result shows counts, a floor that none of them is below. The store's own bar may be higher.
    pub least_count: Option<u64>,
}

/// What a job works on.
pub(crate) enum Source {
    /// Any vectors that the store has.
    Vectors,
    /// The uploads with these headers, ordered by owner and id. Such a job is a *run*.
    Uploads(Vec<Header>),
    /// The result of an earlier run. One of format 1 has no certificate.
    Result(Option<Arc<Statement<Certificate>>>),
}

impl Description {
    pub fn new(kind: JobKind, source: Source) -> Self {
        Self { kind, source, recipients: Vec::new(), query: None, least_count: None }
    }

    pub fn with_recipients(self, recipients: &[impl AsRef<str>]) -> Result<Self> {
        ensure!(recipients.len() <= MAX_RECIPIENTS, InvalidArgument, "a job has at most {MAX_RECIPIENTS} recipients");
        Ok(Self { recipients: recipients.iter().map(|name| name.as_ref().to_owned()).collect(), ..self })
    }

    /// A run's headers. Any other job has none.
    pub fn uploads(&self) -> &[Header] {
        match &self.source {
            Source::Uploads(headers) => headers,
            _ => &[],
        }
    }

    /// The rows of each upload, where those are public, if they are at most `most` in all.
    pub fn rows_of_uploads(&self, most: usize) -> Result<Vec<usize>> {
        let rows: Option<Vec<_>> = self.uploads().iter().map(|header| header.rows).collect();
        let rows = rows.ok_or_else(|| error!(Format, "an upload does not say how many rows it has"))?;
        let total = rows.iter().fold(0, |total: usize, &rows| total.saturating_add(rows));
        ensure!((1..=most).contains(&total), Format, "the run cannot take {total} rows");
        Ok(rows)
    }

    /// The owners of a run's uploads.
    pub fn owners(&self) -> BTreeSet<&str> {
        self.uploads().iter().map(|header| header.id.owner.as_str()).collect()
    }

    /// What all of a run's uploads allow.
    pub fn consent(&self) -> Rules {
        let distinct: BTreeSet<_> = self.uploads().iter().filter_map(Header::rules).collect();
        distinct.into_iter().fold(Rules::unrestricted(), |all, rules| all.and(rules))
    }

    /// Everyone who is given something: the recipients, and the asker.
    pub fn audience(&self) -> impl Iterator<Item = &str> {
        self.recipients.iter().chain(self.query.iter().map(|query| &query.author)).map(String::as_str)
    }

    /// The form that the lead's host sees.
    pub fn to_json(&self, parameters: Value) -> Value {
        let mut all = json!({"job": self.kind, "parameters": parameters, "recipients": self.recipients});
        match &self.source {
            Source::Vectors => (),
            Source::Uploads(headers) => all["uploads"] = headers.iter().map(Header::to_json).collect(),
            Source::Result(certificate) => {
                all["result"] = certificate.as_deref().map_or(json!({"proved": false}), Certificate::to_json);
            }
        }
        if let Some(query) = &self.query {
            all["asker"] = json!(query.author);
            all["rows"] = json!(query.claim.rows);
        }
        if let Some(least_count) = self.least_count {
            all["min_count"] = json!(least_count);
        }
        all
    }

    /// Starts a job with `lead`.
    pub async fn send(&self, net: &Net, lead: &str, roster: &Roster, parameters: &[u8]) -> Result<()> {
        let uploads = self.uploads().len();
        let mut message = Writer::default();
        self.write(message.text(roster.name()));
        message.raw(&audience_keys(self, roster)?.concat()).bytes(parameters).size(uploads);
        for header in self.uploads() {
            if message.written().len() >= HEADER_BYTES_PER_MESSAGE {
                net.send(lead, std::mem::take(&mut message).finish()).await?;
                net.receive(lead).await?;
            }
            header.write(&mut message);
        }
        net.send(lead, message.finish()).await
    }

    /// The description that starts with `first`, and the job's parameters, if the store's roster has the same name as
    /// the lead's and the same keys for the audience. The two may differ in their other owners and their rules.
    pub async fn receive(
        net: &Net,
        store: &str,
        roster: &Roster,
        key: &PublicKey,
        first: &[u8],
    ) -> Result<(Self, Vec<u8>)> {
        let mut headers = Vec::new();
        let mut read_headers = |reader: &mut Reader| {
            while !reader.is_empty() {
                headers.push(Header::read(key.id(), reader)?);
            }
            Ok(headers.len())
        };
        let (mut description, parameters, uploads, mut received) = decode(first, |reader| {
            let theirs = reader.text()?;
            let ours = roster.name();
            ensure!(theirs == ours, Refused, "the store's roster is named {theirs:?}, and the lead's {ours:?}");
            let description = Self::read(key, reader)?;
            for (name, ours) in description.audience().zip(audience_keys(&description, roster)?) {
                let differ = || error!(KeyMismatch, "the store's roster and the lead's have different keys for {name}");
                (reader.array()? == ours).ok_or_else(|| differ().by(name))?;
            }
            Ok((description, reader.bytes()?.to_vec(), reader.size(MAX_HEADER_BYTES)?, read_headers(reader)?))
        })?;
        let mut bytes = first.len();
        while received < uploads {
            net.send(store, Vec::new()).await?;
            let message = net.receive(store).await?;
            bytes += message.len();
            ensure!(bytes <= MAX_HEADER_BYTES, Range, "the run's headers are over 256 MiB; make fewer, longer uploads");
            received = decode(&message, &mut read_headers)?;
        }
        let is_run = matches!(description.source, Source::Uploads(_));
        ensure!(received == uploads && is_run == (uploads > 0), Format, "the job cannot have {received} uploads");
        if is_run {
            description.source = Source::Uploads(headers);
        }
        Ok((description, parameters))
    }

    /// All but the headers.
    fn write(&self, writer: &mut Writer) {
        self.kind.write(writer);
        if let Source::Result(certificate) = &self.source {
            writer.option(certificate.as_deref(), Statement::write);
        }
        self.query.iter().for_each(|query| query.write(writer));
        self.least_count.iter().for_each(|&least_count| _ = writer.u64(least_count));
        writer.texts(&self.recipients);
    }

    /// The kind says which parts there are, so none that the rules look at can be left out.
    fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        use JobKind::*;
        let kind = JobKind::read(reader)?;
        let source = match kind {
            Multiply | Compare | CompareOpenly | Ln | Deliver => Source::Vectors,
            TrainText | MineItemsets | TrainLogistic => Source::Uploads(Vec::new()),
            ClassifyText | DeliverSupports | ClassifyLogistic => {
                Source::Result(reader.option(|reader| Statement::read(key.id(), reader))?.map(Arc::new))
            }
        };
        let query = matches!(kind, ClassifyText | ClassifyLogistic).then(|| Statement::read(key.id(), reader));
        let query = query.transpose()?;
        let least_count = matches!(kind, MineItemsets).then(|| reader.u64()).transpose()?;
        Self { kind, source, recipients: Vec::new(), query, least_count }
            .with_recipients(&reader.texts(MAX_RECIPIENTS)?)
    }
}

/// A digest of the key that each of the audience has on `roster`.
fn audience_keys(description: &Description, roster: &Roster) -> Result<Vec<[u8; 32]>> {
    description.audience().map(|name| roster.owner_key_digest(name)).collect()
}
