//! The one place where the rules are checked.
//!
//! A job must satisfy the rules of the server that checks it, and those that each owner signed into its upload. A job
//! on a result must satisfy the latter as its certificate records them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Description, Source};
use crate::base::{Error, Result, ensure, error};
use crate::link::{JobKind, Roster, Rules};
use crate::paillier::PublicKey;
use crate::protocols::certificate::Owners;
use crate::protocols::consent::Header;

/// What a lead's journal had counted before a job.
#[derive(Clone, Copy, Default)]
pub(in crate::protocols) struct Spent {
    pub runs: u64,
    /// For the job's asker.
    pub rows: u64,
    /// Whether the journal ends with the process, because its host has not taken charge of it.
    pub is_forgotten: bool,
}

/// Fails unless the rules allow the job. `server` is the one that holds `roster`.
pub(in crate::protocols) fn check_job(
    job: &Description,
    server: &str,
    roster: &Roster,
    key: &PublicKey,
    spent: Spent,
) -> Result<()> {
    let facts = Facts::of_job(job, roster, key, spent)?;
    let place = format!("on the roster of {server}");
    facts.hold_against(roster.rules(), &Whose { place, remedy: "in the roster's rules".into() })?;

    let distinct: BTreeMap<_, _> = job.uploads().iter().filter_map(|it| Some((it.rules()?, &it.id))).collect();
    for (rules, upload) in distinct {
        let owner = &upload.owner;
        let place = format!("that {owner} signed into the upload {:?}", upload.id);
        let remedy = format!("on the roster of {owner}, who must then upload again");
        facts.hold_against(rules, &Whose { place, remedy }).map_err(|refusal| refusal.by(owner))?;
    }
    if let Source::Result(Some(certificate)) = &job.source {
        let place = "that was signed into the uploads behind this result".into();
        let remedy = "on the owners' rosters, and run again on new uploads".into();
        facts.hold_against(&certificate.claim.consent, &Whose { place, remedy })?;
    }
    Ok(())
}

/// Fails unless the rules of `roster` could let this upload into a run.
pub(crate) fn check_upload(header: &Header, roster: &Roster) -> Result<()> {
    let whose = Whose { place: "on the roster".into(), remedy: "in the roster's rules".into() };
    Facts::of_uploads(std::slice::from_ref(header)).hold_against(roster.rules(), &whose)
}

/// What the rules ask about a job, once its statements are known to be by parties of the roster.
#[derive(Default)]
struct Facts<'j> {
    kind: Option<JobKind>,
    uploaders: BTreeSet<&'j str>,
    /// The upload with the fewest rows, where those are public.
    smallest: Option<(usize, &'j Header)>,
    /// How many owners' data it rests on, if that is known.
    owners: Option<u64>,
    /// Whether that is one owner's, and nobody else gets anything.
    is_own_data: bool,
    recipients: &'j [String],
    asker: Option<&'j str>,
    least_count: Option<u64>,
    /// The lead's runs, and the asker's rows, if this job counts towards them and with it counted.
    runs: Option<u64>,
    rows: Option<u64>,
    is_count_forgotten: bool,
    /// Something of format 1 in it, and what would replace that.
    unproved: Option<(String, &'static str)>,
}

impl<'j> Facts<'j> {
    fn of_uploads(headers: &'j [Header]) -> Self {
        let unproved = headers.iter().find(|header| header.rules().is_none());
        Self {
            uploaders: headers.iter().map(|header| header.id.owner.as_str()).collect(),
            smallest: headers.iter().filter_map(|it| Some((it.rows?, it))).min_by_key(|&(rows, _)| rows),
            unproved: unproved.map(|header| (header.id.to_string(), "have its owner upload again")),
            ..Self::default()
        }
    }

    fn of_job(job: &'j Description, roster: &Roster, key: &PublicKey, spent: Spent) -> Result<Self> {
        let mut facts = Self {
            kind: Some(job.kind),
            recipients: &job.recipients,
            is_count_forgotten: spent.is_forgotten,
            least_count: job.least_count,
            ..Self::of_uploads(job.uploads())
        };
        let mut owners = None;
        match &job.source {
            Source::Vectors => (),
            Source::Uploads(headers) => {
                headers.iter().try_for_each(|header| header.expect_on(roster))?;
                ensure!(headers.is_sorted_by(|a, b| a.id < b.id), Refused, "the run has an upload twice");
                owners = Some(Owners::of(job, roster)?);
                facts.runs = Some(spent.runs.saturating_add(1));
            }
            Source::Result(Some(certificate)) => {
                certificate.expect_on(roster)?;
                let claim = &certificate.claim;
                ensure!(Some(claim.run) == run_behind(job.kind), Refused, "the result is one of {}", claim.run);
                owners = Some(claim.owners.clone());
                facts.least_count = claim.least_count;
                let what = "an upload behind the result that it uses";
                facts.unproved = claim.has_unproved_inputs.then(|| (what.into(), "run again on new uploads"));
            }
            Source::Result(None) => facts.unproved = Some(("the result that it uses".into(), "run again")),
        }
        if let Some(query) = &job.query {
            query.expect_on(roster)?;
            ensure!(query.claim.job == job.kind, Refused, "the query was made for {}", query.claim.job);
            facts.asker = Some(&query.author);
            facts.rows = Some(spent.rows.saturating_add(query.claim.rows as u64));
        }
        if let Some(Owners { count, only }) = owners {
            facts.owners = Some(count);
            let only = only.and_then(|identity| roster.name_of(&identity));
            facts.is_own_data = count == 1 && job.audience().all(|name| Some(name) == only);
        }
        for name in job.audience() {
            if !roster.owner_key_is_proved(key, name)? {
                let remedy = "have that owner save its public key again, and put that on the roster";
                facts.unproved.get_or_insert((format!("the key of {name}"), remedy));
            }
        }
        Ok(facts)
    }

    fn hold_against(&self, rules: &Rules, whose: &Whose) -> Result<()> {
        if let Some(kind) = self.kind.filter(|kind| !rules.jobs.contains(kind)) {
            return Err(whose.refusal("jobs", &format!("does not list {kind}"), &format!("add {kind} to")));
        }
        if let Some((what, remedy)) = self.unproved.as_ref().filter(|_| !rules.unproved_inputs) {
            let finding = format!("is off, and {what} has format 1");
            return Err(whose.refusal("unproved_inputs", &finding, &format!("{remedy}, or turn on")));
        }

        whose.expect_listed("upload", &rules.upload, self.uploaders.iter().copied())?;
        whose.expect_listed("receive", &rules.receive, self.recipients.iter().map(String::as_str))?;
        whose.expect_listed("ask", &rules.ask, self.asker.into_iter())?;

        if let Some((rows, header)) = self.smallest.filter(|&(rows, _)| (rows as u64) < rules.min_rows) {
            let finding = format!("is {}, and {} has {rows}", rules.min_rows, header.id);
            return Err(whose.refusal("min_rows", &finding, "upload more at once, or lower").by(&header.id.owner));
        }
        // An owner learns nothing new from its own data. But it is the store that sees which itemsets are frequent.
        let is_exempt =
            self.is_own_data && !matches!(self.kind, Some(JobKind::MineItemsets | JobKind::DeliverSupports));
        if let Some(owners) = self.owners.filter(|&owners| owners < rules.min_owners && !is_exempt) {
            let finding = format!("is {}, and this job rests on the data of {owners}", rules.min_owners);
            return Err(whose.refusal("min_owners", &finding, "add other owners' uploads, or lower"));
        }
        if let Some(count) = self.least_count.filter(|&count| count < rules.min_count) {
            let finding = format!("is {}, and this job could show a count of {count}", rules.min_count);
            let change = "mine with a minimum support that high and the same rule at the store, or lower";
            return Err(whose.refusal("min_count", &finding, change));
        }

        let budget = [("max_runs", self.runs.and(rules.max_runs)), ("max_queries", self.rows.and(rules.max_queries))];
        if let Some((rule, _)) = budget.iter().find(|(_, most)| most.is_some() && self.is_count_forgotten) {
            let finding = "sets a budget, and the lead would forget its count at a restart";
            return Err(whose.refusal(rule, finding, "have its host call set_journal and save that journal, or unset"));
        }
        if let Some((run, most)) = self.runs.zip(rules.max_runs).filter(|(run, most)| run > most) {
            return Err(whose.refusal("max_runs", &format!("is {most}, and this would be run {run}"), "raise"));
        }
        if let Some((rows, most)) = self.rows.zip(rules.max_queries).filter(|(rows, most)| rows > most) {
            let asker = self.asker.unwrap_or_default();
            let finding = format!("is {most}, and this query would bring {asker} to {rows} rows");
            return Err(whose.refusal("max_queries", &finding, "raise").by(asker));
        }
        Ok(())
    }
}

/// The kind of run whose results a job of this kind uses.
fn run_behind(kind: JobKind) -> Option<JobKind> {
    match kind {
        JobKind::ClassifyText => Some(JobKind::TrainText),
        JobKind::DeliverSupports => Some(JobKind::MineItemsets),
        JobKind::ClassifyLogistic => Some(JobKind::TrainLogistic),
        _ => None,
    }
}

/// Whose rules are being checked, in the words of a refusal.
struct Whose {
    /// Where the rule stands.
    place: String,
    /// Where to change it.
    remedy: String,
}

impl Whose {
    fn refusal(&self, rule: &str, finding: &str, change: &str) -> Error {
        error!(Refused, "the rule {rule} {} {finding}; {change} {rule} {}", self.place, self.remedy)
    }

    fn expect_listed<'n>(
        &self,
        rule: &str,
        list: &Option<BTreeSet<String>>,
        mut names: impl Iterator<Item = &'n str>,
    ) -> Result<()> {
        match list.as_ref().and_then(|list| names.find(|name| !list.contains(*name))) {
            Some(name) => Err(self.refusal(rule, &format!("does not list {name}"), &format!("add {name} to")).by(name)),
            None => Ok(()),
        }
    }
}
