//! Nodes that are gone, wrong or restarted, and a network that meddles.

use veilfit::*;

use crate::deployment::Deployment;
use crate::support::*;

fn three_of_five() -> Deployment {
    Deployment::new(3, &["store", "lead", "node 1", "node 2", "lead 2"])
}

fn compare_meddling(deployment: &mut Deployment, meddle: impl FnMut(&str, &str, &mut Vec<u8>) -> Fate) -> Result<()> {
    let (x, y) = (encrypt(&[-2, 0, 9], -9, 9), encrypt(&[0, 0, 0], -9, 9));
    assert_eq!(decrypt(&deployment.run_meddling(|store| store.compare(&x, &y), meddle)?), [-1, 0, 1]);
    Ok(())
}

fn compare(deployment: &mut Deployment) -> Result<()> {
    compare_meddling(deployment, |_, _, _| Fate::Deliver)
}

#[test]
fn nodes_that_are_gone_are_named_while_a_quorum_remains() {
    let mut deployment = three_of_five();
    compare(&mut deployment).unwrap();
    assert!(deployment.named().is_empty());
    deployment.network.remove_server("node 1");
    deployment.network.remove_server("node 2");
    compare(&mut deployment).unwrap();
    assert_eq!(deployment.named(), ["node 1", "node 2"]);
    deployment.network.remove_server("lead 2");
    refused(compare(&mut deployment), ErrorKind::Quorum, "too few");
    deployment.restart_node(3);
    compare(&mut deployment).unwrap();
}

#[test]
fn a_holder_with_a_wrong_share_is_named() {
    for place in 1..=2 {
        let mut deployment = three_of_five();
        let good = deployment.servers[place].2.clone();
        for share in [spoiled(&good), SECRET.split(3, 5).unwrap().remove(place), deployment.servers[0].2.clone()] {
            deployment.servers[place].2 = share;
            deployment.restart_node(place);
            compare(&mut deployment).unwrap();
            assert_eq!(deployment.named(), [deployment.servers[place].0]);
        }
    }
}

#[test]
fn a_wrong_share_with_none_to_spare_is_an_error() {
    let mut deployment = Deployment::pair();
    deployment.servers[1].2 = spoiled(&deployment.servers[1].2);
    deployment.restart_node(1);
    refused(compare(&mut deployment), ErrorKind::Quorum, "is wrong");
}

#[test]
fn a_job_survives_a_crash_at_any_point() {
    let mut last = 0;
    let count = |from: &str, _: &str, _: &mut Vec<u8>| {
        last += usize::from(from == "lead");
        Fate::Deliver
    };
    compare_meddling(&mut three_of_five(), count).unwrap();
    for (victim, messages) in [("node 1", 1), ("node 1", 2), ("lead", 1), ("lead", 3), ("lead", 8), ("lead", last)] {
        let (mut deployment, mut sent) = (three_of_five(), 0);
        let crash = |from: &str, _: &str, _: &mut Vec<u8>| {
            sent += usize::from(from == victim);
            if from == victim && sent == messages { Fate::Crash } else { Fate::Deliver }
        };
        compare_meddling(&mut deployment, crash).unwrap();
        assert_eq!(deployment.named(), [victim]);
    }
}

#[test]
fn the_only_lead_being_gone_is_an_error_that_names_it() {
    let mut deployment = Deployment::pair();
    deployment.network.remove_server("lead");
    assert_eq!(refused(compare(&mut deployment), ErrorKind::PeerGone, "lead").party(), Some("lead"));
}

#[test]
fn restarts_and_cancelled_tasks_go_unnoticed() {
    let mut deployment = three_of_five();
    for place in [1, 2, 1] {
        compare(&mut deployment).unwrap();
        deployment.restart_node(place);
    }
    compare(&mut deployment).unwrap();

    let x = encrypt(&[1], 0, 9);
    let mut cancelled = deployment.store.multiply(&x, &x).unwrap();
    assert!(matches!(cancelled.next_event(), Event::Send { .. }));
    refused(deployment.store.ln(&x), ErrorKind::Busy, "already running");
    drop(cancelled);
    compare(&mut deployment).unwrap();
    assert!(deployment.named().is_empty());
}

fn three_leads() -> Deployment {
    Deployment::new(3, &["store", "lead 1", "lead 2", "lead 3"])
}

#[test]
fn a_lead_left_in_a_cancelled_job_still_answers_other_leads() {
    let (mut deployment, mut sent) = (three_leads(), 0);
    deployment.network.remove_server("lead 1");
    let stall = |from: &str, to: &str, _: &mut Vec<u8>| {
        sent += usize::from((from, to) == ("store", "lead 2"));
        if sent > 10 { Fate::Drop } else { Fate::Deliver }
    };
    refused(compare_meddling(&mut deployment, stall), ErrorKind::Link, "waiting");
    assert_eq!(deployment.named(), ["lead 1"]);
    deployment.restart_node(1);
    compare(&mut deployment).unwrap();
    assert!(deployment.named().is_empty());
}

#[test]
fn a_lead_stops_waiting_for_partials_when_the_store_leaves_the_job() {
    let mut deployment = three_leads();
    compare(&mut deployment).unwrap();
    let stall = |from: &str, _: &str, _: &mut Vec<u8>| if from == "lead 2" { Fate::Drop } else { Fate::Deliver };
    refused(compare_meddling(&mut deployment, stall), ErrorKind::Link, "waiting");
    compare(&mut deployment).unwrap();
    assert!(deployment.named().is_empty());
}
