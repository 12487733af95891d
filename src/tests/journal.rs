//! What the lead remembers, also after a restart, and what its host sees and may refuse.

use serde_json::{Value, json};

use super::consortium::*;
use super::refused;
use crate::link::testing::{LEAD, STORE, identity};
use crate::*;

const BOTH: [&str; 2] = ["ann", "bob"];

#[test]
fn a_withdrawn_upload_cannot_be_replayed_into_a_new_collection() {
    let mut servers = Servers::on(&roster(DEFAULT), &roster(DEFAULT));
    let withdrawal = owner("cy", &roster(DEFAULT)).withdrawal("first").unwrap();
    servers.lead.journal().withdraw(&roster(DEFAULT), &withdrawal).unwrap();
    let mut replayed = baskets(&OWNERS, 10, DEFAULT);
    assert_eq!(refused(servers.mine(&replayed, 3), &["\"first\" by cy has been withdrawn"]).party(), Some("cy"));
    servers.restart_lead(DEFAULT);
    refused(servers.mine(&replayed, 3), &["withdrawn"]);

    replayed.apply_withdrawal(&roster(DEFAULT), &withdrawal).unwrap();
    assert_eq!(servers.mine(&replayed, 3).unwrap().baskets(), 20);
}

#[test]
fn a_withdrawal_needs_its_owners_signature_and_can_outrun_its_upload() {
    let withdrawal = owner("cy", &roster(DEFAULT)).withdrawal("first").unwrap();
    let mut without_cy = roster(DEFAULT);
    without_cy.revoke_owner("cy").unwrap();
    refused(Journal::new(key()).withdraw(&without_cy, &withdrawal), &["not on the roster"]);

    let mut corpus = corpus(&BOTH, DEFAULT);
    corpus.apply_withdrawal(&roster(DEFAULT), &withdrawal).unwrap();
    refused(corpus.add(&roster(DEFAULT), &text_upload(&owner("cy", &roster(DEFAULT)))), &["used before"]);
    corpus.withdraw_id(&UploadId { owner: "ann".into(), id: "first".into() }).unwrap();
    assert!(corpus.uploads().map(|upload| &upload.owner).eq(["bob"]));
}

#[test]
fn the_budget_of_runs_outlasts_a_restart() {
    const RULES: &str = r#"{"max_runs": 2}"#;
    let mut servers = Servers::with_lead(RULES);
    let corpus = corpus(&BOTH, LOOSE);
    servers.train_text(&corpus).unwrap();
    servers.restart_lead(RULES);
    servers.train_text(&corpus).unwrap();
    refused(servers.train_text(&corpus), &["max_runs", "is 2", "run 3"]);
    servers.restart_lead(RULES);
    refused(servers.train_text(&corpus), &["max_runs", "is 2", "run 3"]);
}

#[test]
fn each_asker_has_a_budget_of_rows_that_outlasts_a_restart() {
    const RULES: &str = r#"{"max_queries": 5}"#;
    let mut servers = Servers::with_lead(RULES);
    let model = servers.train_text(&corpus(&BOTH, LOOSE)).unwrap();
    servers.ask(&model, "cy").unwrap();
    servers.ask(&model, "cy").unwrap();
    servers.restart_lead(RULES);
    refused(servers.ask(&model, "cy"), &["max_queries", "is 5", "cy to 6 rows"]);
    assert_eq!(servers.ask(&model, "ann"), Ok(vec![0, 1]));

    let listing: Value = serde_json::from_str(&servers.lead.journal().to_json()).unwrap();
    assert_eq!(listing["queries"], json!({"ann": 2, "cy": 4}));
    assert_eq!(listing["runs"], json!([{"job": "train_text", "owners": 2, "uploads": 2, "recipients": []}]));
}

#[test]
fn a_query_that_the_network_repeats_counts_once() {
    const RULES: &str = r#"{"max_queries": 4}"#;
    let mut servers = Servers::with_lead(RULES);
    let model = servers.train_text(&corpus(&BOTH, LOOSE)).unwrap();
    let query = text_query(&owner("cy", &roster(LOOSE)));
    for _ in 0..3 {
        servers.run(|store| store.classify_text(&model, &query)).unwrap();
        servers.restart_lead(RULES);
    }
    servers.ask(&model, "cy").unwrap();
    refused(servers.ask(&model, "cy"), &["max_queries"]);
}

#[test]
fn a_lead_whose_host_keeps_no_journal_takes_no_job_with_a_budget() {
    let mut servers = Servers::with_lead(DEFAULT);
    let forgetful = Node::new(&identity(LEAD), &SHARES[1], &roster(DEFAULT)).unwrap();
    servers.network.add_server(LEAD, forgetful.serve().unwrap());
    refused(servers.train_text(&corpus(&BOTH, r#"{"max_runs": 9}"#)), &["max_runs", "set_journal"]);
    servers.train_text(&corpus(&BOTH, DEFAULT)).unwrap();
}

/// Runs a task, and gives the descriptions that the lead's host saw. It refuses them if it has a reason.
fn shown<T>(servers: &mut Servers, task: Task<T>, reason: Option<&str>) -> (Result<T>, Vec<Value>) {
    let mut descriptions = Vec::new();
    let result = servers.network.run(STORE, task, |observed| {
        if let Observed::Job { description, refusal, .. } = observed {
            descriptions.push(serde_json::from_str(description).unwrap());
            *refusal = reason.map(str::to_owned);
        }
    });
    (result, descriptions)
}

#[test]
fn the_host_sees_each_job_and_its_refusal_costs_no_budget() {
    let mut servers = Servers::with_lead(r#"{"max_runs": 1}"#);
    let collection = baskets(&BOTH, 10, DEFAULT);
    let mine = |servers: &mut Servers, reason| {
        let task = servers.store.mine_itemsets(&collection, &Mining::new(MinSupport::Count(7))).unwrap();
        shown(servers, task, reason)
    };
    let opened = crate::shares::opened_during(|| _ = refused(mine(&mut servers, Some("not today")).0, &["not today"]));
    assert!(opened.is_empty());

    let (found, descriptions) = mine(&mut servers, None);
    assert_eq!(found.unwrap().baskets(), 20);
    let uploads = BOTH.map(|owner| json!({"owner": owner, "id": "first", "rows": 10, "proved": true}));
    let expected = json!({"job": "mine_itemsets", "parameters": {"items": 3}, "recipients": [], "uploads": uploads, "min_count": 3});
    assert_eq!(descriptions, [expected]);

    let (over_budget, descriptions) = mine(&mut servers, None);
    assert!(over_budget.is_err() && descriptions[0]["refused"].as_str().unwrap().contains("max_runs"));
}

#[test]
fn both_hosts_see_who_asks() {
    let mut servers = Servers::with_lead(DEFAULT);
    let model = servers.train_text(&corpus(&BOTH, DEFAULT)).unwrap();
    let query = text_query(&owner("cy", &roster(DEFAULT)));
    assert_eq!(servers.store.asker(&query).unwrap(), "cy");
    let task = servers.store.classify_text(&model, &query).unwrap();
    let (_, descriptions) = shown(&mut servers, task, None);
    assert_eq!((&descriptions[0]["asker"], &descriptions[0]["rows"]), (&json!("cy"), &json!(2)));
}

#[test]
fn a_job_is_refused_only_at_its_event() {
    let lead = Node::new(&identity(LEAD), &SHARES[1], &roster(DEFAULT)).unwrap();
    assert_eq!(lead.serve().unwrap().refuse("no").unwrap_err().kind(), ErrorKind::InvalidArgument);
}
