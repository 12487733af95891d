//! The rosters and models of each format, which its other fixtures are used with.

use std::sync::LazyLock;

use veilfit::*;

use super::parties::*;

/// Its identities have no keys for envelopes, its owners' keys no proofs, and its models no certificates.
pub static FORMAT_1: LazyLock<Setting> =
    LazyLock::new(|| Setting::new(with_unproved_inputs(file("v1/all.roster")), "v1/store"));
/// The same, after each has been saved again in format 2.
pub static UPGRADED: LazyLock<Setting> =
    LazyLock::new(|| Setting::new(with_unproved_inputs(file("v2/upgraded.roster")), "v2/upgraded"));
pub static FORMAT_2: LazyLock<Setting> =
    LazyLock::new(|| Setting::new(Roster::from_bytes(file("v2/all.roster")).unwrap(), "v2/store"));

/// A roster of format 1 has the default rules, which allow none of the fixtures' jobs.
pub fn with_unproved_inputs(saved_roster: &[u8]) -> Roster {
    let mut rules = Rules::from_json(RULES).unwrap();
    rules.unproved_inputs = true;
    let mut roster = Roster::from_bytes(saved_roster).unwrap();
    roster.set_rules(&rules).unwrap();
    roster
}

/// Servers whose lead keeps `journal`, and answers two rows for each asker.
pub fn with_a_budget(journal: &Journal) -> Result<Servers> {
    let mut rules = ROSTER.rules().clone();
    rules.max_queries = Some(2);
    let mut roster = ROSTER.clone();
    roster.set_rules(&rules)?;
    let servers = Servers::on(&roster);
    servers.lead.set_journal(journal).map(|()| servers)
}

pub struct Setting {
    pub roster: Roster,
    pub ann: Owner,
    pub text_model: TextModel,
    pub logistic_model: EncryptedLogisticModel,
}

impl Setting {
    /// `models` is how the names of the two models' fixtures start.
    pub fn new(roster: Roster, models: &str) -> Self {
        let model = |kind: &str| file(&format!("{models}.{kind}-model"));
        Self {
            ann: Owner::new(&identity("ann"), &OWNER_KEYS[0], &roster).unwrap(),
            text_model: TextModel::from_bytes(key(), model("text")).unwrap(),
            logistic_model: EncryptedLogisticModel::from_bytes(key(), model("logistic")).unwrap(),
            roster,
        }
    }

    pub fn store(&self) -> Store {
        Store::new(&HOLDERS[0].0, &HOLDERS[0].1, &self.roster).unwrap()
    }

    pub fn run<T>(&self, job: impl FnOnce(&Store) -> Result<Task<T>>) -> Result<T> {
        Servers::on(&self.roster).run(&mut |_| (), job)
    }
}
