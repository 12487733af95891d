//! What crosses the network depends on public sizes alone.

use veilfit::*;

use crate::parties::{INPUTS, Servers};
use crate::systems::SYSTEMS;

#[test]
fn other_secrets_give_messages_of_the_same_number_order_and_lengths() {
    let differs = |(_, prepare): &crate::systems::System| {
        let [first, second] = INPUTS.each_ref().map(|inputs| {
            let (job, mut servers, mut events) = (prepare(inputs).unwrap(), Servers::start(), Vec::new());
            job.check(&mut servers, &mut |observed| match observed {
                Observed::Message { from, to, bytes, .. } => events.push(format!("{from} to {to}: {}", bytes.len())),
                other => events.push(format!("{other:?}")),
            });
            assert!(events.len() >= 10);
            (job.expected, (job.sent, events, servers.delivered))
        });
        assert_ne!(first.0, second.0);
        first.1 != second.1
    };
    assert_eq!(SYSTEMS.into_iter().filter(differs).map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}
