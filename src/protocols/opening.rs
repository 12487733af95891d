//! Threshold decryption to the lead: the only way in which a protocol opens a ciphertext.
//!
//! The store sends the ciphertexts with its partial decryptions and its signature. The lead adds its own, and asks as
//! few nodes as make a quorum. One that is gone or wrong is named, and another is asked in its place. A node answers
//! only what the store has signed for that very lead, so no lead can have anything opened on its own.

use super::Side;
use crate::arith::{Nat, Residues};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::{Error, Result, ensure, error};
use crate::link::{Role, Roster};
use crate::paillier::{KeyShare, PublicKey, Split, combine};
use crate::shares::Reason;

const SIGNATURE_PURPOSE: &str = "opening";

/// Ciphertexts opened in one step, which bounds messages and the work between two events.
const BATCH: usize = 256;

/// One holder's partial decryptions of a batch.
struct Contribution {
    holder: String,
    split: Split,
    index: usize,
    values: Vec<Nat>,
}

impl Contribution {
    fn write(share: &KeyShare, ciphertexts: &[Nat], writer: &mut Writer) {
        share.split().write(writer, share.index());
        Nat::write_all(writer, &share.raise(ciphertexts), share.public_key().bytes());
    }

    fn read(holder: &str, key: &PublicKey, count: usize, reader: &mut Reader) -> Result<Self> {
        let (split, index) = Split::read(reader)?;
        Ok(Self { holder: holder.to_owned(), split, index, values: Nat::read_all(reader, count, key.bytes())? })
    }
}

/// A batch of ciphertexts modulo N, where no plaintext is left. This is all that a node sees.
struct Batch(Vec<Nat>);

impl Batch {
    fn of(key: &PublicKey, ciphertexts: &Residues) -> Self {
        Self(key.mod_n2().map_digits(ciphertexts, |modulo_n, _| modulo_n))
    }

    fn write(&self, key: &PublicKey, writer: &mut Writer) {
        Nat::write_all(writer.size(self.0.len()), &self.0, key.bytes());
    }

    /// What the store signs: "this lead may have this batch opened".
    fn permit(&self, key: &PublicKey, lead: &str) -> Vec<u8> {
        encode(|writer| self.write(key, writer.raw(&key.id().0).text(lead)))
    }
}

impl Side {
    /// The store's part: shows the lead each ciphertext's plaintext plus its mask, modulo N, under fresh randomness.
    pub(super) async fn show_masked(&mut self, ciphertexts: &Residues, masks: &[Nat]) -> Result<()> {
        let key = &self.key();
        let ring = key.mod_n2();
        for (start, batch_masks) in (0..).step_by(BATCH).zip(masks.chunks(BATCH)) {
            let unmasked = ring.gather_public(ciphertexts, batch_masks.len(), |index| start + index);
            let masked = ring.mul(&unmasked, &key.encrypt_halves(None, batch_masks, &mut self.party.rng)[0]);
            let batch = Batch::of(key, &masked);
            let signature = self.party.net.identity().sign(SIGNATURE_PURPOSE, &batch.permit(key, &self.party.peer));
            let message = encode(|writer| {
                key.write_ciphertexts(writer, &masked);
                Contribution::write(&self.share, &batch.0, writer.raw(&signature));
            });
            if start > 0 {
                self.party.receive().await?;
                self.party.net.progress("decrypt", start, masks.len()).await;
            }
            self.party.send(message).await?;
        }
        Ok(())
    }

    /// The lead's part: the `total` masked plaintexts that the store shows.
    pub(super) async fn see_masked(&mut self, reason: Reason, total: usize) -> Result<Vec<Nat>> {
        let key = &self.key();
        let mut plaintexts = Vec::new();
        while plaintexts.len() < total {
            let count = BATCH.min(total - plaintexts.len());
            let (ciphertexts, signature, stores) = decode(&self.party.receive().await?, |reader| {
                let ciphertexts = key.read_ciphertexts(reader, count)?;
                Ok((ciphertexts, reader.array()?, Contribution::read(&self.party.peer, key, count, reader)?))
            })?;
            if plaintexts.len() + count < total {
                // The store may prepare and send one batch ahead.
                self.party.send(Vec::new()).await?;
            }
            plaintexts.extend(self.decrypt(&ciphertexts, &signature, stores).await?);
        }
        reason.record(plaintexts.iter().cloned());
        Ok(plaintexts)
    }

    async fn decrypt(
        &mut self,
        ciphertexts: &Residues,
        signature: &[u8; 64],
        stores: Contribution,
    ) -> Result<Vec<Nat>> {
        let key = self.key();
        let split = stores.split;
        let roster = self.roster.clone();
        let batch = Batch::of(&key, ciphertexts);
        let me = self.party.net.name().to_owned();
        let others = roster.named(Role::Node).chain(roster.named(Role::Lead)).filter(|&name| name != me);
        let mut unasked: Vec<_> = [me.as_str()].into_iter().chain(others).map(str::to_owned).collect();
        unasked.retain(|name| !self.passed_over.contains(name));
        let mut quorum = Vec::from_iter(Some(stores).filter(|stores| !self.passed_over.contains(&stores.holder)));

        let mut wanted = split.threshold;
        loop {
            while quorum.len() < wanted && !unasked.is_empty() {
                let asked: Vec<_> = unasked.drain(..unasked.len().min(wanted - quorum.len())).collect();
                for (holder, answer) in self.ask(asked, &batch, signature).await? {
                    match answer.and_then(|answer| admit(answer, split, &quorum)) {
                        Ok(contribution) => quorum.push(contribution),
                        Err(error) => self.pass_over(&holder, error),
                    }
                }
            }
            let holders: Vec<_> =
                quorum.iter().map(|contribution| (contribution.index, &contribution.values[..])).collect();
            match combine(&key, split, ciphertexts, &holders) {
                Ok((plaintexts, faulty)) => {
                    for Contribution { holder, .. } in
                        quorum.iter().filter(|contribution| faulty.contains(&contribution.index))
                    {
                        self.pass_over(holder, error!(Quorum, "{holder} sent a wrong partial decryption"));
                    }
                    return Ok(plaintexts);
                }
                Err(_) if !unasked.is_empty() => wanted += 1,
                Err(cause) => {
                    let answered: Vec<_> = quorum.iter().map(|contribution| &contribution.holder).collect();
                    let failed = &self.passed_over;
                    return Err(error!(Quorum, "{cause} (answered: {answered:?}; gone or faulty: {failed:?})"));
                }
            }
        }
    }

    /// Each holder's partial decryptions. It fails only if the link with the store does.
    async fn ask(
        &self,
        holders: Vec<String>,
        batch: &Batch,
        signature: &[u8; 64],
    ) -> Result<Vec<(String, Result<Contribution>)>> {
        let (net, key) = (&self.party.net, self.share.public_key());
        let request = encode(|writer| batch.write(key, writer.raw(signature)));
        let (me, mut awaited): (Vec<_>, Vec<_>) = holders.into_iter().partition(|holder| holder == net.name());
        let mut may_reconnect = awaited.clone();
        for node in &awaited {
            // A failure to send shows again when the answer is awaited.
            _ = net.send(node, request.clone()).await;
        }
        let own = || encode(|writer| Contribution::write(&self.share, &batch.0, writer));
        let mut answers: Vec<_> = me.into_iter().map(|me| (me, Ok(own()))).collect();
        while !awaited.is_empty() {
            let next = net.while_linked(&self.party.peer, net.receive_any(&awaited)).await;
            // The links go too, or the next job would take the answers still to come for its own.
            let (node, answer) = next.inspect_err(|error| awaited.iter().for_each(|node| net.abort(node, error)))?;
            if answer.is_err() && may_reconnect.contains(&node) && net.retry_after_reset(&node) {
                may_reconnect.retain(|other| *other != node);
                _ = net.send(&node, request.clone()).await;
            } else {
                awaited.retain(|other| *other != node);
                answers.push((node, answer));
            }
        }
        let read = |holder: &str, bytes: Vec<u8>| {
            let contribution = decode(&bytes, |reader| Contribution::read(holder, key, batch.0.len(), reader));
            contribution.map_err(|cause| error!(Quorum, "{holder} sent a malformed partial decryption: {cause}"))
        };
        Ok(answers
            .into_iter()
            .map(|(holder, answer)| (holder.clone(), answer.and_then(|bytes| read(&holder, bytes))))
            .collect())
    }

    /// Names a holder to this host and to the store's, and leaves it out for the rest of the job.
    fn pass_over(&mut self, holder: &str, error: Error) {
        let error = error.by(holder);
        self.party.net.report(&self.party.peer, &error);
        self.party.net.fault(error);
        self.passed_over.push(holder.to_owned());
    }
}

/// A contribution, if it can join the others.
fn admit(new: Contribution, split: Split, quorum: &[Contribution]) -> Result<Contribution> {
    let holder = &new.holder;
    ensure!(new.split == split, Quorum, "{holder} has a share from another split of the key than the store's");
    match quorum.iter().find(|known| known.index == new.index) {
        Some(known) => Err(error!(Quorum, "{holder} has the same share as {}", known.holder)),
        None => Ok(new),
    }
}

/// A holder's answer to a request from `lead`, if the store signed it for that lead.
pub(super) fn answer(share: &KeyShare, roster: &Roster, lead: &str, request: &[u8]) -> Result<Vec<u8>> {
    let key = share.public_key();
    let (signature, batch) = decode(request, |reader| {
        let signature = reader.array()?;
        let count = reader.size(BATCH)?;
        Ok((signature, Batch(Nat::read_all(reader, count, key.bytes())?)))
    })?;
    let permit = batch.permit(key, lead);
    let mut stores = roster.servers().filter(|server| server.role == Role::Store);
    let is_signed = stores.any(|store| store.identity.verifies(SIGNATURE_PURPOSE, &permit, &signature));
    is_signed
        .ok_or_else(|| error!(Refused, "{lead} asks for an opening that the store has not signed for it").by(lead))?;
    let are_units = key.mod_n().are_units(&key.mod_n().enter(&batch.0));
    ensure!(are_units, Format, "a ciphertext is zero or shares a factor with N");
    Ok(encode(|writer| Contribution::write(share, &batch.0, writer)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;
    use crate::link::LocalNetwork;
    use crate::link::testing::{LEAD, STORE, endpoint, identity, roster};
    use crate::paillier::{Plaintexts, Range, fixtures};
    use crate::protocols::Node;

    #[test]
    fn a_standby_lead_gets_nothing_opened_that_the_store_did_not_sign_for_it() {
        const STANDBY: &str = "lead 2";
        let key = fixtures::secret_key().public_key();
        let shares = fixtures::secret_key().split(2, 4).unwrap();
        let roster = roster(&[STORE, LEAD, STANDBY, "node"]);
        let batch = || {
            let vector = key.encrypt(&Plaintexts::from_i64(&Range::integers(0, 9).unwrap(), &[7]).unwrap()).unwrap();
            Batch::of(key, vector.residues())
        };
        let victims = batch();
        let sign = |signer, batch: &Batch, lead| identity(signer).sign(SIGNATURE_PURPOSE, &batch.permit(key, lead));

        // A plain node, and the other lead in its part as a holder.
        for (holder, share) in [("node", &shares[3]), (LEAD, &shares[1])] {
            let ask = |signature: [u8; 64]| {
                let node = Node::new(&identity(holder), share, &roster).unwrap();
                let mut network = LocalNetwork::new();
                network.add_server(holder, node.serve_with(|_| async { Ok(()) }).unwrap());
                let request = encode(|writer| victims.write(key, writer.raw(&signature)));
                let task = endpoint(STANDBY, &roster).start(|net| async move {
                    net.send(holder, request).await?;
                    net.receive(holder).await
                });
                network.run(STANDBY, task.unwrap(), |_| ()).map(drop).map_err(|error| error.kind())
            };
            assert_eq!(ask(sign(STORE, &victims, STANDBY)), Ok(()));
            assert_eq!(ask(sign(STANDBY, &victims, STANDBY)), Err(ErrorKind::Refused));
            assert_eq!(ask(sign(STORE, &victims, LEAD)), Err(ErrorKind::Refused));
            assert_eq!(ask(sign(STORE, &batch(), STANDBY)), Err(ErrorKind::Refused));
        }
    }
}
