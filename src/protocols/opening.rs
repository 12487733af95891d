//! Threshold decryption to the lead: the only way in which a protocol opens a ciphertext.
//!
//! The store sends the ciphertexts with its partial decryptions. The lead adds its own, and asks as few
//! nodes as make a quorum. One that is gone or wrong is named, and another is asked in its place.

use super::{LeadSide, StoreSide};
use crate::arith::{Nat, Residues};
use crate::base::codec::{Reader, Writer, decode, encode};
use crate::base::{Error, Result, ensure, error};
use crate::link::Role;
use crate::paillier::{KeyShare, MAX_VALUES, PublicKey, Split, combine};
use crate::shares::Reason;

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

impl StoreSide {
    /// Shows the lead each ciphertext's plaintext plus its mask, modulo N, under fresh randomness.
    pub(super) async fn open_to_lead(&mut self, ciphertexts: &Residues, masks: &[Nat]) -> Result<()> {
        let (key, total) = (self.share.public_key(), masks.len());
        self.party.send(encode(|writer| _ = writer.size(total))).await?;
        for (start, masks) in (0..).step_by(BATCH).zip(masks.chunks(BATCH)) {
            let batch = key.mod_n2().gather_public(ciphertexts, masks.len(), |index| start + index);
            let masked = key.mod_n2().mul(&batch, &key.encrypt_halves(None, masks, &mut self.party.rng)[0]);
            let masked = key.mod_n2().leave(&masked);
            let message = encode(|writer| {
                Nat::write_all(writer, &masked, 2 * key.bytes());
                Contribution::write(&self.share, &masked, writer);
            });
            if start > 0 {
                self.party.receive().await?;
                self.party.net.progress("decrypt", start, total).await;
            }
            self.party.send(message).await?;
        }
        Ok(())
    }
}

impl LeadSide {
    /// The masked plaintexts that the store shows.
    pub(super) async fn open(&mut self, reason: Reason) -> Result<Vec<Nat>> {
        let (key, mut plaintexts) = (self.share.public_key().clone(), Vec::new());
        let total = decode(&self.party.receive().await?, |reader| reader.size(MAX_VALUES))?;
        while plaintexts.len() < total {
            let count = BATCH.min(total - plaintexts.len());
            let (ciphertexts, stores) = decode(&self.party.receive().await?, |reader| {
                Ok((key.read_ciphertexts(reader, count)?, Contribution::read(&self.party.peer, &key, count, reader)?))
            })?;
            if plaintexts.len() + count < total {
                // The store may prepare and send one batch ahead.
                self.party.send(Vec::new()).await?;
            }
            plaintexts.extend(self.decrypt(&ciphertexts, stores).await?);
        }
        reason.record(plaintexts.iter().cloned());
        Ok(plaintexts)
    }

    /// As [`Self::open`], where the protocol says how many there are.
    pub(super) async fn open_exactly(&mut self, reason: Reason, count: usize) -> Result<Vec<Nat>> {
        let plaintexts = self.open(reason).await?;
        ensure!(plaintexts.len() == count, Format, "the store opened {} ciphertexts, not {count}", plaintexts.len());
        Ok(plaintexts)
    }

    async fn decrypt(&mut self, ciphertexts: &Residues, stores: Contribution) -> Result<Vec<Nat>> {
        let (key, split, roster) = (self.share.public_key().clone(), stores.split, self.party.net.roster());
        let residues = key.mod_n2().map_digits(ciphertexts, |modulo_n, _| modulo_n);
        let me = self.party.net.name().to_owned();
        let others = roster.named(Role::Node).chain(roster.named(Role::Lead)).filter(|&name| name != me);
        let mut unasked: Vec<_> = [me.as_str()].into_iter().chain(others).map(str::to_owned).collect();
        unasked.retain(|name| !self.passed_over.contains(name));
        let mut quorum = Vec::from_iter(Some(stores).filter(|stores| !self.passed_over.contains(&stores.holder)));

        let mut wanted = split.threshold;
        loop {
            while quorum.len() < wanted && !unasked.is_empty() {
                let asked: Vec<_> = unasked.drain(..unasked.len().min(wanted - quorum.len())).collect();
                for (holder, answer) in self.ask(asked, &residues).await? {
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

    /// Each holder's partial decryptions. Nodes see the ciphertexts modulo N only, where no plaintext is left.
    /// It fails only if the link with the store does.
    async fn ask(&self, holders: Vec<String>, residues: &[Nat]) -> Result<Vec<(String, Result<Contribution>)>> {
        let (net, key) = (&self.party.net, self.share.public_key());
        let request = encode(|writer| Nat::write_all(writer.size(residues.len()), residues, key.bytes()));
        let (me, mut awaited): (Vec<_>, Vec<_>) = holders.into_iter().partition(|holder| holder == net.name());
        let mut may_reconnect = awaited.clone();
        for node in &awaited {
            // A failure to send shows again when the answer is awaited.
            _ = net.send(node, request.clone()).await;
        }
        let mut answers: Vec<_> = me.into_iter().map(|me| (me, answer(&self.share, &request))).collect();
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
            let contribution = decode(&bytes, |reader| Contribution::read(holder, key, residues.len(), reader));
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

/// A holder's answer to a lead's request.
pub(super) fn answer(share: &KeyShare, request: &[u8]) -> Result<Vec<u8>> {
    let key = share.public_key();
    let residues = decode(request, |reader| {
        let count = reader.size(BATCH)?;
        Nat::read_all(reader, count, key.bytes())
    })?;
    ensure!(
        key.mod_n().are_units(&key.mod_n().enter(&residues)),
        Format,
        "a ciphertext is zero or shares a factor with N"
    );
    Ok(encode(|writer| Contribution::write(share, &residues, writer)))
}
