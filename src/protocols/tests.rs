//! A lead, given descriptions that no store of this library would send.

use super::*;
use crate::base::ErrorKind;
use crate::base::codec::encode;
use crate::link::LocalNetwork;
use crate::link::testing::{LEAD, STORE, identity, roster};
use crate::paillier::{MAX_VALUES, Range, fixtures};

#[test]
fn a_lead_refuses_a_description_that_does_not_suit_the_job() {
    let (shares, roster) = (fixtures::secret_key().split(2, 2).unwrap(), roster(&[STORE, LEAD]));
    let (store, mut network) = (Store::new(&identity(STORE), &shares[0], &roster).unwrap(), LocalNetwork::new());
    let lead = |job, side: LeadSide| async move { if job == Job::Ln { side.ln().await } else { side.compare().await } };
    network.add_server(LEAD, Node::new(&identity(LEAD), &shares[1], &roster).unwrap().serve_with(lead).unwrap());
    for (job, declared, opened, slot_bits, len, kind) in [
        (Job::Compare, (0, 0), (0, 0), 8, 1, ErrorKind::Format),
        (Job::Compare, (0, 1), (0, 1), 8, 1, ErrorKind::Format),
        (Job::Compare, (0, 1), (-2, 1), 8, MAX_VALUES, ErrorKind::Format),
        (Job::Compare, (0, 1 << 99), (-1 << 100, (1 << 100) - 1), 1, 1, ErrorKind::Range),
        (Job::Ln, (-9, 9), (0, 0), 8, 1, ErrorKind::Format),
        (Job::Ln, (0, 0), (0, 0), 8, 1, ErrorKind::Range),
    ] {
        let [declared, opened] =
            [declared, opened].map(|(min, max)| encode(|writer| Range::integers(min, max).unwrap().write(writer)));
        let messages = [declared, encode(|writer| _ = writer.raw(&opened).size(slot_bits).size(len))];
        let describe = move |store: StoreSide| {
            let messages = messages.clone();
            async move {
                for message in messages {
                    store.party.send(message).await?;
                }
                store.party.receive().await
            }
        };
        let task = store.start(|jobs| async move { jobs.run(job, describe).await }).unwrap();
        let error = network.run(STORE, task, |_| ()).unwrap_err();
        assert_eq!((error.kind(), error.party()), (kind, Some(LEAD)), "{error}");
    }
}
