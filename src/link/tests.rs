//! Whole links, driven through the loop that hosts use.

use std::convert::Infallible;

use super::testing::{Duo, LEAD, STORE, endpoint, identity, owner_key, roster, roster_under};
use super::wire::{ALL_LINKS, HEADER_BYTES, MAX_PACKET_BYTES, MAX_RECORD_BYTES, Packet};
use super::*;
use crate::base::{Error, ErrorKind, KeyId, Result, Rng, error};

const NODE: &str = "node";

fn servers() -> Roster {
    roster(&[STORE, LEAD, "lead 2", NODE, "node 2"])
}

async fn ask(net: Net, peer: &'static str, message: Vec<u8>) -> Result<Vec<u8>> {
    net.send(peer, message).await?;
    net.receive(peer).await
}

fn ping(from: &Endpoint, peer: &'static str) -> Task<Vec<u8>> {
    from.start(|net| ask(net, peer, b"ping".into())).unwrap()
}

/// Serves for ever. It echoes a request, but after "wait" the next message instead.
fn echo(at: &Endpoint) -> Task<Infallible> {
    async fn job(net: &Net, peer: &str, request: Vec<u8>) -> Result<()> {
        let answer = if request == b"wait" { net.receive(peer).await? } else { request };
        net.send(peer, answer).await
    }
    let serve = async |net: Net| loop {
        match net.accept().await {
            Err(error) => net.fault(error),
            Ok((peer, request)) => {
                if let Err(error) = job(&net, &peer, request).await {
                    net.abort(&peer, &error);
                    net.fault(error);
                }
            }
        }
    };
    at.start(serve).unwrap()
}

fn network(names: &[&str]) -> LocalNetwork {
    let mut network = LocalNetwork::new();
    names.iter().for_each(|name| network.add_server(name, echo(&endpoint(name, &servers()))));
    network
}

/// A task's result, and the faults at all servers.
fn run<T>(network: &mut LocalNetwork, name: &str, task: Task<T>) -> (Result<T>, Vec<Error>) {
    let mut faults = Vec::new();
    let result = network.run(name, task, |seen| {
        if let Observed::Fault { error, .. } = seen {
            faults.push(error.clone());
        }
    });
    (result, faults)
}

fn pong() -> (Result<Vec<u8>>, Vec<Error>) {
    (Ok(b"ping".into()), Vec::new())
}

/// What a task sends before its next event of another kind, and that event.
fn drain<T>(task: &mut Task<T>) -> (Vec<Vec<u8>>, Event<T>) {
    let mut packets = Vec::new();
    loop {
        match task.next_event() {
            Event::Send { bytes, .. } => packets.push(bytes),
            event => return (packets, event),
        }
    }
}

/// Carries what `from`, named `name`, sends to `to`, and returns it.
fn carry<A, B>(name: &str, from: &mut Task<A>, to: &mut Task<B>) -> Vec<Vec<u8>> {
    let (packets, _) = drain(from);
    packets.iter().for_each(|packet| to.receive(name, packet).unwrap());
    packets
}

#[track_caller]
fn assert_blames<T>(result: Result<T>, kind: ErrorKind, peer: &str) -> Error {
    let error = result.err().expect("an error");
    assert_eq!((error.kind(), error.party()), (kind, Some(peer)), "{error}");
    assert!(error.to_string().contains(peer), "{error}");
    error
}

#[test]
fn messages_of_any_size_travel_in_bounded_packets() {
    let (store, mut network) = (endpoint(STORE, &servers()), network(&[LEAD]));
    let (frame, packet, mut largest) = (65_519 - 9, 16 * 65_519 - 9, 0);
    for len in [0, 1, frame, frame + 1, packet - 1, packet, packet + 1, 5_000_000] {
        let message = Rng::seeded(len as u64).vec::<u8>(len).to_vec();
        let task = store.start(|net| ask(net, LEAD, message.clone())).unwrap();
        let answer = network.run(STORE, task, |seen| {
            if let Observed::Message { bytes, .. } = seen {
                largest = largest.max(bytes.len());
            }
        });
        assert!(answer == Ok(message), "{len}");
    }
    assert_eq!(largest, MAX_PACKET_BYTES);
    assert_eq!(network.traffic().flights, 2 + 8 * 2, "one handshake serves every task");
    let task = store.start(|net| ask(net, LEAD, vec![0; MAX_RECORD_BYTES + 1])).unwrap();
    assert_eq!(run(&mut network, STORE, task).0.unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn damage_to_any_packet_fails_both_sides_and_the_next_job_works() {
    type Damage = Box<dyn Fn(&mut Vec<u8>)>;
    let flip = |at: usize| Box::new(move |bytes: &mut Vec<u8>| bytes[at] ^= 1) as Damage;
    let mut damages: Vec<Damage> = (0..HEADER_BYTES + 2).chain([63]).map(flip).collect();
    damages.push(Box::new(|bytes| _ = bytes.pop()));
    damages.push(Box::new(|bytes| bytes.push(0)));
    damages.push(Box::new(|bytes| bytes.truncate((HEADER_BYTES + 65_535).min(bytes.len() - 1))));
    for (damage, target) in damages.iter().flat_map(|damage| (0..4).map(move |target| (damage, target))) {
        let (store, mut network) = (endpoint(STORE, &servers()), network(&[LEAD]));
        let (mut places, mut faults) = (0.., Vec::new());
        let task = store.start(|net| ask(net, LEAD, vec![1; 100_000])).unwrap();
        let result = network.run(STORE, task, |seen| match seen {
            Observed::Message { bytes, .. } if places.next() == Some(target) => damage(bytes),
            Observed::Fault { error, .. } => faults.push(error.clone()),
            _ => (),
        });
        assert_blames(result, ErrorKind::Link, LEAD);
        assert_eq!(faults.len(), 1, "packet {target}");
        assert_blames(Err::<(), _>(faults.remove(0)), ErrorKind::Link, STORE);
        assert_eq!(run(&mut network, STORE, ping(&store, LEAD)), pong());
    }
}

#[test]
fn repeated_reordered_reflected_and_foreign_packets_end_the_link() {
    let mut foreign = ping(&endpoint("lead 2", &servers()), LEAD);
    let foreign = drain(&mut foreign).0.remove(0);
    for order in [[0, 0], [1, 0], [0, 2], [0, 3]] {
        let duo = Duo::on(&servers());
        let store = async |net: Net| {
            net.send(LEAD, vec![1]).await?;
            ask(net, LEAD, vec![2]).await
        };
        let lead = async |net: Net| {
            net.send(STORE, vec![3]).await?;
            Ok([net.receive(STORE).await?, net.receive(STORE).await?])
        };
        let (mut store, mut lead) = (duo.store.start(store).unwrap(), duo.lead.start(lead).unwrap());
        let own = drain(&mut lead).0;
        let packets = [drain(&mut store).0, own.clone(), vec![foreign.clone()]].concat();
        order.iter().for_each(|&place| lead.receive(STORE, &packets[place]).unwrap());
        let (farewell, Event::Failed(error)) = drain(&mut lead) else { panic!("{order:?} passed") };
        assert_blames(Err::<(), _>(error), ErrorKind::Link, STORE);
        [own, farewell].concat().iter().for_each(|packet| store.receive(LEAD, packet).unwrap());
        let Event::Failed(error) = drain(&mut store).1 else { panic!("the store was not told") };
        assert_blames(Err::<(), _>(error), ErrorKind::Link, LEAD);
    }
}

#[test]
fn a_forged_end_of_a_link_reaches_the_side_that_waits() {
    for forged in [Packet::Reset, Packet::Reject] {
        let duo = Duo::new();
        let mut store = duo.store.start(|net| ask(net, LEAD, b"wait".into())).unwrap();
        let mut lead = echo(&duo.lead);
        let request = carry(STORE, &mut store, &mut lead).remove(0);
        assert_eq!(lead.next_event(), Event::Waiting);
        let id = if forged == Packet::Reset { Packet::parse(&request, STORE, LEAD).unwrap().1 } else { ALL_LINKS };
        lead.receive(STORE, &forged.blank(id, STORE, LEAD, 0)).unwrap();
        carry(LEAD, &mut lead, &mut store);
        let Event::Failed(error) = drain(&mut store).1 else { panic!("the store was not told") };
        assert!(assert_blames(Err::<(), _>(error), ErrorKind::Link, LEAD).to_string().contains("forged"));
    }
}

#[test]
fn other_rosters_keys_and_identities_fail_the_handshake() {
    let mut impostor = roster(&[STORE]);
    impostor.add_server(LEAD, Role::Lead, &identity("impostor").public()).unwrap();
    for lead in [
        endpoint(LEAD, &servers()),
        endpoint(LEAD, &roster_under(KeyId([8; 32]), &[STORE, LEAD])),
        endpoint("impostor", &impostor),
        endpoint("lead b", &roster(&[STORE, "lead b"])),
    ] {
        let mut duo = Duo { lead, ..Duo::unlinked(&roster(&[STORE, LEAD])) };
        let (store, lead) = duo.run(async |net| net.send(LEAD, vec![]).await, async |net| net.accept().await);
        for error in [assert_blames(store, ErrorKind::Link, LEAD), assert_blames(lead, ErrorKind::Link, STORE)] {
            assert!(error.to_string().contains("rosters or keys differ"));
        }
    }
}

#[test]
fn roles_decide_who_opens_a_link() {
    let outcome = |from, to| run(&mut network(&[to]), from, ping(&endpoint(from, &servers()), to));
    for (from, to) in [(STORE, LEAD), (STORE, "lead 2"), (LEAD, NODE), (LEAD, "lead 2"), ("lead 2", LEAD)] {
        assert_eq!(outcome(from, to), pong());
    }
    for (from, to) in [(STORE, NODE), (NODE, STORE), (NODE, "node 2")] {
        assert_blames(outcome(from, to).0, ErrorKind::Refused, to);
    }
    for (from, to) in [(LEAD, STORE), (NODE, LEAD)] {
        assert_blames(outcome(from, to).0, ErrorKind::Link, to);
    }
}

#[test]
fn two_leads_open_links_to_each_other_at_once() {
    let both_ways = |name, peer: &'static str| {
        let protocol = async move |net: Net| {
            net.send(peer, net.name().into()).await?;
            let (_, request) = net.accept().await?;
            net.send(peer, request).await
        };
        let endpoint = endpoint(name, &servers());
        (endpoint.start(protocol).unwrap(), endpoint)
    };
    let ((mut a, first), (mut b, second)) = (both_ways(LEAD, "lead 2"), both_ways("lead 2", LEAD));
    for _ in 0..2 {
        carry(LEAD, &mut a, &mut b);
        carry("lead 2", &mut b, &mut a);
    }
    let (answer_to_b, end) = drain(&mut a);
    assert_eq!(end, Event::Done(()));
    for (endpoint, peer, late) in [(first, "lead 2", vec![]), (second, LEAD, answer_to_b)] {
        let mut task = endpoint.start(async move |net| net.receive(peer).await).unwrap();
        late.iter().for_each(|packet| task.receive(peer, packet).unwrap());
        assert_eq!(task.next_event(), Event::Done(endpoint.name().into()));
    }
}

#[test]
fn a_cancelled_job_fails_at_the_peer_and_the_next_one_works() {
    let (store, mut network) = (endpoint(STORE, &servers()), network(&[LEAD]));
    let stalled = run(&mut network, STORE, store.start(|net| ask(net, LEAD, b"wait".into())).unwrap());
    assert!(stalled.0.unwrap_err().to_string().contains("waiting"));
    let (answer, mut faults) = run(&mut network, STORE, ping(&store, LEAD));
    assert_eq!((answer, faults.len()), (pong().0, 1));
    assert_blames(Err::<(), _>(faults.remove(0)), ErrorKind::Link, STORE);
    assert_eq!(run(&mut network, STORE, ping(&endpoint(STORE, &servers()), LEAD)), pong(), "a restarted store");
}

#[test]
fn a_restarted_responder_allows_a_retry_without_the_old_state() {
    let (store, mut network) = (endpoint(STORE, &servers()), network(&[LEAD]));
    let remember = async |net: Net| ask(net.clone(), LEAD, vec![]).await.map(|_| net.put_state(LEAD, Box::new(5u8)));
    run(&mut network, STORE, store.start(remember).unwrap()).0.unwrap();
    network.add_server(LEAD, echo(&endpoint(LEAD, &servers())));
    let retry = async |net: Net| {
        assert_eq!(net.take_state::<u16>(LEAD), None);
        let state = net.take_state::<u8>(LEAD).unwrap();
        assert_blames(ask(net.clone(), LEAD, vec![]).await, ErrorKind::Link, LEAD);
        assert_blames(net.send(LEAD, vec![]).await, ErrorKind::Link, LEAD);
        assert!(net.retry_after_reset(LEAD) && !net.retry_after_reset(LEAD));
        let answer = ask(net.clone(), LEAD, b"ping".into()).await;
        net.put_state(LEAD, state);
        assert_eq!(net.take_state::<u8>(LEAD), None);
        answer
    };
    assert_eq!(run(&mut network, STORE, store.start(retry).unwrap()), pong());
}

#[test]
fn replayed_handshakes_leave_a_live_link_alone() {
    let mut lead = echo(&endpoint(LEAD, &servers()));
    let mut hellos = Vec::new();
    for _ in 0..3 {
        let mut store = ping(&endpoint(STORE, &servers()), LEAD);
        hellos.extend(carry(STORE, &mut store, &mut lead));
        for _ in 0..2 {
            hellos.iter().for_each(|hello| lead.receive(STORE, hello).unwrap());
            carry(LEAD, &mut lead, &mut store);
            if let (packets, Event::Waiting) = drain(&mut store) {
                packets.iter().for_each(|packet| lead.receive(STORE, packet).unwrap());
            }
        }
        assert_eq!(format!("{store:?}"), "Task(over)");
        assert_eq!(drain(&mut lead), (vec![], Event::Waiting));
    }
}

#[test]
fn a_job_goes_on_without_a_peer_that_is_gone() {
    let (lead, mut network) = (endpoint(LEAD, &servers()), network(&[NODE, "node 2"]));
    assert_eq!(run(&mut network, LEAD, ping(&lead, NODE)), pong());
    network.remove_server(NODE);
    let poll = async |net: Net| {
        let nodes = [NODE.to_owned(), "node 2".to_owned()];
        for node in &nodes {
            net.send(node, vec![1]).await?;
        }
        assert_blames(net.receive_any(&nodes).await.1, ErrorKind::PeerGone, NODE);
        assert_blames(net.send(NODE, vec![]).await, ErrorKind::PeerGone, NODE);
        assert!(net.is_gone(NODE));
        net.forget_gone();
        assert!(!net.is_gone(NODE) && net.send(NODE, vec![]).await.is_ok());
        assert!(net.receive(NODE).await.is_err());
        net.receive_any(&nodes[1..]).await.1
    };
    assert_eq!(run(&mut network, LEAD, lead.start(poll).unwrap()).0, Ok(vec![1]));
    network.add_server(NODE, echo(&endpoint(NODE, &servers())));
    assert_eq!(run(&mut network, LEAD, ping(&lead, NODE)), pong());

    let crashed = network.run(LEAD, ping(&lead, NODE), |seen| {
        if let Observed::Message { from: NODE, fate, .. } = seen {
            *fate = Fate::Crash;
        }
    });
    assert_blames(crashed, ErrorKind::PeerGone, NODE);
}

#[test]
fn a_peer_wrongly_thought_gone_is_reset_and_comes_back() {
    let duo = Duo::new();
    let (mut store, mut lead) = (ping(&duo.store, LEAD), echo(&duo.lead));
    lead.peer_gone(STORE).unwrap();
    assert!(matches!(lead.next_event(), Event::Fault(error) if error.kind() == ErrorKind::PeerGone));
    carry(STORE, &mut store, &mut lead);
    carry(LEAD, &mut lead, &mut store);
    assert!(matches!(drain(&mut store).1, Event::Failed(error) if error.kind() == ErrorKind::Link));
    let mut network = LocalNetwork::new();
    network.add_server(LEAD, lead);
    assert_eq!(run(&mut network, STORE, ping(&duo.store, LEAD)), pong());
}

#[test]
fn reports_and_failures_reach_the_peer() {
    let lead = async |net: Net| -> Result<()> {
        net.progress("asking", 1, 2).await;
        net.report(STORE, &error!(Quorum, "node lied").by(NODE));
        Err(error!(Range, "too large"))
    };
    let mut seen = Vec::new();
    let observer = |event: Observed| match event {
        Observed::Progress { at, step, done, total } => seen.push(format!("{at} {step} {done}/{total}")),
        Observed::Fault { at, error } => seen.push(format!("{at} {:?} {:?} {error}", error.kind(), error.party())),
        Observed::Job { .. } | Observed::Message { .. } => (),
    };
    let (store, _) = Duo::new().run_observed(async |net| net.receive(LEAD).await, lead, observer);
    assert_eq!(assert_blames(store, ErrorKind::Range, LEAD).to_string(), "lead reports: too large");
    assert_eq!(seen, ["lead asking 1/2", "store Quorum Some(\"node\") lead reports: node lied"]);
}

#[test]
fn unread_messages_are_capped() {
    let duo = Duo::new();
    let flood = async |net: Net| -> Result<()> {
        loop {
            net.send(LEAD, vec![0; 8 << 20]).await?;
        }
    };
    let (mut store, mut lead) =
        (duo.store.start(flood).unwrap(), duo.lead.start(|_| std::future::pending::<Result<()>>()).unwrap());
    while let Event::Send { bytes, .. } = store.next_event() {
        lead.receive(STORE, &bytes).unwrap();
        if let Event::Send { bytes, .. } = lead.next_event() {
            store.receive(LEAD, &bytes).unwrap();
            let Event::Failed(error) = drain(&mut store).1 else { break };
            return assert!(error.to_string().contains("160 MiB"), "{error}");
        }
    }
    panic!("the flood was not stopped");
}

#[test]
fn an_endpoint_runs_one_task_and_a_task_refuses_misuse() {
    let store = endpoint(STORE, &servers());
    let start = || store.start(async |_| Ok(2));
    let mut task = start().unwrap().map(|two| two * 3);
    assert_eq!(start().unwrap_err().kind(), ErrorKind::Busy);
    assert!(task.receive("nobody", &[]).is_err() && task.receive(STORE, &[]).is_err());
    assert!(task.peer_gone("nobody").is_err() && task.receive(LEAD, &vec![0; MAX_PACKET_BYTES + 1]).is_err());
    assert_eq!(task.next_event(), Event::Done(6));
    assert!(matches!(task.next_event(), Event::Failed(error) if error.kind() == ErrorKind::InvalidArgument));
    assert!(task.receive(LEAD, &[]).is_err());
    drop(start().unwrap());
    assert!(start().is_ok());
    assert!(Endpoint::new(&identity("nobody"), &servers()).is_err());
    assert!(Endpoint::new(&identity(STORE), &roster(&[STORE, NODE])).is_err());
}

#[test]
fn owners_change_while_a_task_runs_and_links_stay_up() {
    let (duo, mut with_ann) = (&mut Duo::on(&servers()), servers());
    with_ann.add_owner("ann", &identity("ann").public(), &owner_key()).unwrap();
    let mut task = duo.store.start(async |net| Ok(net.roster().member("ann").is_some())).unwrap();
    duo.store.set_roster(&with_ann).unwrap();
    assert_eq!(task.next_event(), Event::Done(true));
    let results = duo.run(async |net| net.receive(LEAD).await, async |net| net.send(STORE, vec![1]).await);
    assert_eq!(results, (Ok(vec![1]), Ok(())));
    assert_eq!(run(&mut network(&["lead 2"]), STORE, ping(&duo.store, "lead 2")), pong());
    assert_eq!(duo.store.set_roster(&roster(&[STORE, LEAD])).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(duo.store.set_roster(&Roster::under(KeyId([8; 32]))).unwrap_err().kind(), ErrorKind::KeyMismatch);
}

#[test]
fn a_forked_child_inherits_neither_links_nor_tasks() {
    let (store, mut network) = (endpoint(STORE, &servers()), network(&[LEAD]));
    assert_eq!(run(&mut network, STORE, ping(&store, LEAD)), pong());
    let mut inherited = ping(&store, LEAD);
    inherited.pretend_forked();
    store.pretend_forked();
    let task = ping(&store, LEAD);
    assert!(matches!(inherited.next_event(), Event::Failed(_)));
    assert_eq!(run(&mut network, STORE, task), pong());
    assert_eq!(network.traffic().messages, 8, "a second handshake");
}
