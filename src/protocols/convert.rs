//! From ciphertexts to shares and back.

use super::claims::Audit;
use super::masking::{Slots, Use};
use super::{AtStore, Encrypted, Side};
use crate::arith::Nat;
use crate::base::codec::{decode, encode};
use crate::base::{Result, ensure};
use crate::paillier::{Ciphertexts, OwnerPublicKey, Packing, Range, Shape};
use crate::shares::{Bits, Masked, Reason, Shared};

/// Plaintexts that the lead encrypts in one step, which bounds messages and the work between two events.
pub(super) const BATCH: usize = 1024;

/// The form in which shares become ciphertexts.
#[derive(Clone, Copy)]
pub(crate) enum Output<'a> {
    /// One value in each ciphertext.
    Single,
    /// In the narrowest slots.
    Packed,
    /// Packed, under the key of this recipient or asker.
    For(&'a str),
}

/// The slots in which a vector of this shape becomes shares over `range`. A task asks before it starts.
pub(super) fn packing_to_share(x: &Shape, range: &Range) -> Result<Packing> {
    let tightest = Packing::tightest(&x.key, range)?;
    let packing = if x.is_packed() { x.packing } else { tightest };
    ensure!(
        packing.slot_bits >= tightest.slot_bits,
        Range,
        "the packed slots are too narrow for this; pack with room for the range {range}"
    );
    packing.expect_room(&x.key, range).map(|()| packing)
}

/// The shared bits of a vector whose range may be only claimed.
pub(super) struct OpenedBits {
    /// Those of each value minus the range's minimum.
    pub bits: Vec<Bits>,
    pub check: PendingCheck,
}

/// What [`Side::finish_check`] needs. There is nothing to do unless the range was claimed.
pub(super) struct PendingCheck {
    audit: Option<Audit>,
    masked: Masked,
    /// Any that is set marks its value as outside the range. They start as the spare bits of the slots.
    pub faults: Vec<Bits>,
}

/// The ring for a result of this range that is to be encrypted. Checking a claim takes two to four flights, and a
/// result that needs no widening wins two of them back.
pub(super) fn result_width(input: &Encrypted, range: &Range) -> usize {
    if input.shape.is_claimed { Shared::width_to_mask(range) } else { Shared::width_for(range) }
}

impl Side {
    /// This side's half of an upload, a sum of uploads or a result, with each value counted from its minimum.
    pub async fn mask(&mut self, x: &Encrypted) -> Result<Masked> {
        ensure!(!x.shape.is_claimed, Format, "this job does not take a vector whose range is only claimed");
        Ok(self.open_to_share(x, x.shape.range.clone()).await?.0)
    }

    /// Shares of such a vector in a ring of `width` bits.
    pub async fn share(&mut self, x: &Encrypted, width: usize) -> Result<Shared> {
        let masked = self.mask(x).await?;
        self.party.unmask(&masked, width).await
    }

    /// The bits of any vector, with each value counted from the minimum of `range`, which includes its own.
    pub(super) async fn share_bits(&mut self, x: &Encrypted, range: Range) -> Result<OpenedBits> {
        let (masked, audit) = self.open_to_share(x, range).await?;
        let value_bits = masked.range.span().bits();
        let wanted = if audit.is_some() { masked.packing.slot_bits } else { value_bits };
        let mut bits = self.party.unmask_low_bits(&masked, wanted).await?;
        let faults = bits.split_off(value_bits);
        Ok(OpenedBits { bits, check: PendingCheck { audit, masked, faults } })
    }

    /// After this, whatever the job encrypts is noise if the vector was outside its claimed range.
    pub(super) async fn finish_check(&mut self, check: PendingCheck) -> Result<()> {
        self.settle_bits(check.audit, &check.masked, &check.faults).await
    }

    async fn open_to_share(&mut self, x: &Encrypted, range: Range) -> Result<(Masked, Option<Audit>)> {
        let slots = Slots { x, packing: packing_to_share(&x.shape, &range)?, range };
        let ([masked], audit) = self.open(Reason::MaskedToShare, Use::Shares, [slots]).await?;
        Ok((masked, audit))
    }

    /// Encrypts shared values: the lead encrypts them masked, and the store takes the masks off.
    pub async fn encrypt(&mut self, x: &Shared, output: Output<'_>) -> Result<AtStore<Ciphertexts>> {
        let key = &self.key();
        let mut shape = Shape::single(key, x.range().clone(), x.len());
        if !matches!(output, Output::Single) {
            shape.packing = Packing::tightest(key, x.range())?;
        }
        if let Output::For(name) = output {
            shape.owner = Some(self.key_of(name)?);
        }
        // Masked values spill 41 bits into the slots above them, and the masks' own sum takes that back.
        let halves = self.party.reveal_masked(x).await?;
        let halves = shape.packing.join(key, &Vec::from_iter(halves.iter().map(|&half| half.into())));
        self.encrypt_above_minimum(shape, halves).await
    }

    /// The key of a recipient or asker that the job's description names.
    pub(super) fn key_of(&self, name: &str) -> Result<OwnerPublicKey> {
        ensure!(self.description.audience().any(|known| known == name), Internal, "the job does not name {name}");
        self.roster.owner_key(&self.key(), name)
    }

    /// As [`Self::encrypt_difference`], where the difference has each value counted from its range's minimum.
    pub(super) async fn encrypt_above_minimum(
        &mut self,
        shape: Shape,
        halves: Vec<Nat>,
    ) -> Result<AtStore<Ciphertexts>> {
        if !self.party.is_store() {
            return self.encrypt_difference(shape, halves).await;
        }
        let minima = shape.packing.repeat(&shape.key, shape.range.min_steps(), shape.len);
        let halves = halves.iter().zip(&minima).map(|(half, minima)| half.sub_mod(minima, shape.key.n())).collect();
        self.encrypt_difference(shape, halves).await
    }

    /// Encrypts the lead's plaintexts less the store's, modulo N. The lead is never more than one batch ahead.
    pub(super) async fn encrypt_difference(&mut self, shape: Shape, mine: Vec<Nat>) -> Result<AtStore<Ciphertexts>> {
        let mine = self.spoil(mine);
        let shape = Shape { is_claimed: self.spoiler.is_some(), ..shape };
        if self.party.is_store() {
            return self.receive_and_subtract(shape, &mine).await.map(Some);
        }
        let key = &shape.key;
        for (number, batch) in mine.chunks(BATCH).enumerate() {
            let halves = key.encrypt_halves(shape.owner.as_ref(), batch, &mut self.party.rng);
            let message = encode(|writer| halves.iter().for_each(|half| key.write_ciphertexts(writer, half)));
            if number > 0 {
                self.party.receive().await?;
            }
            self.party.send(message).await?;
        }
        Ok(None)
    }

    async fn receive_and_subtract(&mut self, shape: Shape, mine: &[Nat]) -> Result<Ciphertexts> {
        let key = &shape.key;
        let mut batches = vec![Vec::new(); shape.halves()];
        let mut done = 0;
        for batch in mine.chunks(BATCH) {
            let message = self.party.receive().await?;
            done += batch.len();
            if done < mine.len() {
                self.party.send(Vec::new()).await?;
                self.party.net.progress("encrypt", done, mine.len()).await;
            }
            let mut halves: Vec<_> = decode(&message, |reader| {
                (0..shape.halves()).map(|_| key.read_ciphertexts(reader, batch.len())).collect()
            })?;
            let negated: Vec<_> = batch.iter().map(|plaintext| Nat::from(0).sub_mod(plaintext, key.n())).collect();
            halves[0] = key.add_plain(&halves[0], &negated);
            batches.iter_mut().zip(halves).for_each(|(batches, half)| batches.push(half));
        }
        let halves = batches.iter().map(|half| key.mod_n2().concat(&Vec::from_iter(half))).collect();
        Ciphertexts::computed(shape, halves)
    }
}
