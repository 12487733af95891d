//! What a lead remembers from job to job: the runs and queries that it has admitted, and owners' withdrawals.

use std::collections::{BTreeMap, BTreeSet};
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

/// What admitting one job has added to a journal.
pub(in crate::protocols) struct Charge {
    run: Option<Run>,
    /// The asker and its rows.
    query: Option<(String, u64)>,
    counted: Option<[u8; 32]>,
}

#[derive(Debug, Default)]
struct Records {
    runs: Vec<Run>,
    /// The rows that each asker has had answered.
    queries: BTreeMap<String, u64>,
    /// The queries that have counted against a budget. The network can repeat a query, and must not spend it so.
    counted: BTreeSet<[u8; 32]>,
    /// By the roster's name and the upload.
    withdrawals: BTreeMap<(String, UploadId), Statement<Withdrawal>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// even a job that is broken off can tell the store something. `is_kept` says whether the host saves this journal.
    pub(in crate::protocols) fn admit(
        &self,
        job: &Description,
        lead: &str,
        roster: &Roster,
        is_kept: bool,
    ) -> Result<Charge> {
        self.expect_not_withdrawn(job, roster)?;
        let mut records = lock(&self.records);
        let mut spent = Spent { runs: records.runs.len() as u64, rows: 0, is_forgotten: !is_kept };
        let mut charge = Charge { run: Run::of(job), query: None, counted: None };
        if let Some(query) = &job.query {
            let name = name_under_budget(job, roster);
            if name.is_none_or(|name| !records.counted.contains(&name)) {
                spent.rows = records.queries.get(&query.author).copied().unwrap_or(0);
                charge.query = Some((query.author.clone(), query.claim.rows as u64));
                charge.counted = name;
            }
        }
        check_job(job, lead, roster, &self.key, spent)?;

        records.runs.extend(charge.run.clone());
        records.queries.extend(charge.query.clone().map(|(asker, rows)| (asker, spent.rows.saturating_add(rows))));
        records.counted.extend(charge.counted);
        Ok(charge)
    }

    pub(in crate::protocols) fn expect_not_withdrawn(&self, job: &Description, roster: &Roster) -> Result<()> {
        let records = lock(&self.records);
        let is_withdrawn =
            |id: &&UploadId| records.withdrawals.contains_key(&(roster.name().to_owned(), (*id).clone()));
        match job.uploads().iter().map(|header| &header.id).find(is_withdrawn) {
            Some(id) => {
                Err(error!(Refused, "{id} has been withdrawn by its owner; take it out at the store").by(&id.owner))
            }
            None => Ok(()),
        }
    }

    /// Undoes [`Self::admit`], for a job that was refused after all.
    pub(in crate::protocols) fn take_back(&self, charge: Charge) {
        let mut records = lock(&self.records);
        if let Some(place) = records.runs.iter().rposition(|run| Some(run) == charge.run.as_ref()) {
            records.runs.remove(place);
        }
        if let Some((asker, rows)) = charge.query {
            records.queries.entry(asker).and_modify(|all| *all -= rows);
        }
        records.counted.retain(|name| Some(*name) != charge.counted);
    }
}

/// What tells one query to one model from all others, if a budget applies to it. Asked again, it has the same answer.
fn name_under_budget(job: &Description, roster: &Roster) -> Option<[u8; 32]> {
    let Source::Result(Some(certificate)) = &job.source else { return None };
    roster.rules().max_queries.or(certificate.claim.consent.max_queries)?;
    Some(blake3::derive_key("veilfit 2 counted query", &[job.query.as_ref()?.signed(), certificate.signed()].concat()))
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
        writer.size(self.counted.len());
        self.counted.iter().for_each(|query| _ = writer.raw(query));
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
            records.counted.insert(reader.array()?);
        }
        for _ in 0..reader.count(1)? {
            records.withdraw(Statement::read(key.id(), reader)?);
        }
        Ok(records)
    }
}
