//! What a lead remembers from job to job: the runs and queries that it has admitted, and owners' withdrawals.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::admission::{Spent, check_job};
use super::{Description, Source};
use crate::base::codec::{Reader, Writer};
use crate::base::saved::{self, Kind};
use crate::base::{Result, error};
use crate::link::{JobKind, Roster, Statement, lock};
use crate::paillier::PublicKey;
use crate::protocols::{UploadId, Withdrawal};

/// A lead's record, which budgets and withdrawals rest on. Its host should save it at each
/// [`Event::Job`](crate::Event::Job) and after each withdrawal. Clones share one record, on any threads.
#[derive(Clone, Debug)]
pub struct Journal {
    key: PublicKey,
    records: Arc<Mutex<Records>>,
}

#[derive(Debug, Default)]
struct Records {
    runs: Vec<Run>,
    /// The rows that each asker has had answered.
    queries: BTreeMap<String, u64>,
    /// By the roster's name and the upload.
    withdrawals: BTreeMap<(String, UploadId), Statement<Withdrawal>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Run {
    kind: JobKind,
    owners: u64,
    uploads: u64,
    recipients: Vec<String>,
}

impl Journal {
    /// An empty journal for jobs under `key`.
    pub fn new(key: &PublicKey) -> Self {
        Self { key: key.clone(), records: Arc::default() }
    }

    /// Records what [`Owner::withdrawal`](crate::Owner::withdrawal) made, if an owner on `roster` signed it. From
    /// then on every run with that upload is refused. Recording it twice does no harm.
    pub fn withdraw(&self, roster: &Roster, withdrawal: &[u8]) -> Result<UploadId> {
        self.key.id().expect(roster.key_id(), "the roster")?;
        Ok(lock(&self.records).withdraw(Withdrawal::open(roster, withdrawal)?))
    }

    /// A listing for people, as JSON: the runs in order, each asker's rows, and the withdrawals.
    pub fn to_json(&self) -> String {
        format!("{:#}", self.listing())
    }

    pub(crate) fn listing(&self) -> Value {
        let records = lock(&self.records);
        let run = |Run { kind, owners, uploads, recipients }: &Run| json!({"job": kind, "owners": owners, "uploads": uploads, "recipients": recipients});
        let withdrawal =
            |(roster, UploadId { owner, id }): &(_, _)| json!({"roster": roster, "owner": owner, "id": id});
        json!({
            "runs": records.runs.iter().map(run).collect::<Value>(),
            "queries": records.queries,
            "withdrawals": records.withdrawals.keys().map(withdrawal).collect::<Value>(),
        })
    }

    /// The saved form.
    pub fn to_bytes(&self) -> Vec<u8> {
        saved::save(Kind::JOURNAL, self.key.id(), |writer| lock(&self.records).write(writer))
    }

    /// Loads the saved form of a journal under `key`.
    pub fn from_bytes(key: &PublicKey, bytes: &[u8]) -> Result<Self> {
        let records = saved::load_under(Kind::JOURNAL, key.id(), bytes, |reader| Records::read(key, reader))?;
        Ok(Self { key: key.clone(), records: Arc::new(records.into()) })
    }

    pub(in crate::protocols) fn key(&self) -> &PublicKey {
        &self.key
    }

    /// Counts the job, if none of its uploads is withdrawn and the rules allow it. It counts before any work, since
    /// even a job that is broken off can tell the store something.
    pub(in crate::protocols) fn admit(&self, job: &Description, lead: &str, roster: &Roster) -> Result<()> {
        let mut records = lock(&self.records);
        for upload in job.uploads().iter().map(|header| &header.id) {
            if records.withdrawals.contains_key(&(roster.name().to_owned(), upload.clone())) {
                let refusal = error!(Refused, "{upload} has been withdrawn by its owner; take it out at the store");
                return Err(refusal.by(&upload.owner));
            }
        }
        let rows = job.query.as_ref().and_then(|query| records.queries.get(&query.author));
        let spent = Spent { runs: records.runs.len() as u64, rows: rows.copied().unwrap_or(0) };
        check_job(job, lead, roster, &self.key, spent)?;

        records.runs.extend(Run::of(job));
        if let Some(query) = &job.query {
            records.queries.insert(query.author.clone(), spent.rows.saturating_add(query.claim.rows as u64));
        }
        Ok(())
    }

    /// Undoes [`Self::admit`], for a job that the host has refused.
    pub(in crate::protocols) fn take_back(&self, job: &Description) {
        let mut records = lock(&self.records);
        if let Some(place) = Run::of(job).and_then(|run| records.runs.iter().rposition(|known| *known == run)) {
            records.runs.remove(place);
        }
        if let Some(query) = &job.query {
            records.queries.entry(query.author.clone()).and_modify(|rows| *rows -= query.claim.rows as u64);
        }
    }
}

impl Run {
    fn of(job: &Description) -> Option<Self> {
        let Source::Uploads(headers) = &job.source else { return None };
        Some(Self {
            kind: job.kind,
            owners: job.owners().len() as u64,
            uploads: headers.len() as u64,
            recipients: job.recipients.clone(),
        })
    }
}

impl Records {
    fn withdraw(&mut self, withdrawal: Statement<Withdrawal>) -> UploadId {
        let upload = Withdrawal::upload(&withdrawal);
        self.withdrawals.insert((withdrawal.roster.clone(), upload.clone()), withdrawal);
        upload
    }

    fn write(&self, writer: &mut Writer) {
        writer.size(self.runs.len());
        for run in &self.runs {
            run.kind.write(writer);
            writer.u64(run.owners).u64(run.uploads).texts(&run.recipients);
        }
        writer.size(self.queries.len());
        self.queries.iter().for_each(|(asker, &rows)| _ = writer.text(asker).u64(rows));
        writer.size(self.withdrawals.len());
        self.withdrawals.values().for_each(|withdrawal| withdrawal.write(writer));
    }

    fn read(key: &PublicKey, reader: &mut Reader) -> Result<Self> {
        let mut records = Self::default();
        for _ in 0..reader.count(1)? {
            records.runs.push(Run {
                kind: JobKind::read(reader)?,
                owners: reader.u64()?,
                uploads: reader.u64()?,
                recipients: reader.texts(usize::MAX)?.into_iter().map(str::to_owned).collect(),
            });
        }
        for _ in 0..reader.count(1)? {
            records.queries.insert(reader.text()?.to_owned(), reader.u64()?);
        }
        for _ in 0..reader.count(1)? {
            records.withdraw(Statement::read(key.id(), reader)?);
        }
        Ok(records)
    }
}
