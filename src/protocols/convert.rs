//! From ciphertexts to shares and back.

use super::{LeadSide, StoreSide};
use crate::arith::{Nat, Residues};
use crate::base::codec::{decode, encode};
use crate::base::{Result, ensure};
use crate::paillier::{Ciphertexts, MAX_VALUES, OwnerPublicKey, Packing, PublicKey, Range, Shape};
use crate::shares::{Masked, Reason, Shared};

/// Plaintexts that the lead encrypts in one step, which bounds messages and the work between two events.
pub(super) const BATCH: usize = 1024;

/// The form in which shares become ciphertexts. Both sides name the same.
#[derive(Clone, Copy)]
pub(crate) enum Output<'a> {
    /// One value in each ciphertext.
    Single,
    /// In the narrowest slots.
    Packed,
    /// Packed, under this owner's key, which must be the same on both sides' rosters.
    For(&'a str),
}

impl Output<'_> {
    fn shape(self, key: &PublicKey, owner: Option<OwnerPublicKey>, x: &Shared) -> Result<Shape> {
        let packing =
            if matches!(self, Self::Single) { Packing::single(key) } else { Packing::tightest(key, x.range())? };
        Ok(Shape { owner, packing, ..Shape::single(key, x.range().clone(), x.len()) })
    }
}

/// The slots in which [`StoreSide::mask`] opens `x` over `range`. A task asks before it starts.
pub(super) fn packing_to_open(x: &Ciphertexts, range: &Range) -> Result<Packing> {
    let tightest = Packing::tightest(x.key(), range)?;
    let packing = if x.is_packed() { x.packing() } else { tightest };
    ensure!(
        packing.slot_bits >= tightest.slot_bits,
        Range,
        "the packed slots are too narrow for this; pack with room for the range {range}"
    );
    packing.expect_room(x.key(), range).map(|()| packing)
}

impl StoreSide {
    /// The store's half of `x`, with each value counted from the minimum of `range`, which must include x's.
    pub async fn mask(&mut self, x: &Ciphertexts, range: Range) -> Result<Masked> {
        let (key, len) = (self.share.public_key().clone(), x.len());
        let packing = packing_to_open(x, &range)?;
        let packed = if x.is_packed() { x.residues() } else { &x.pack(packing) };
        let description = encode(|writer| {
            range.write(writer);
            packing.write(writer);
            writer.size(len);
        });
        self.party.send(description).await?;

        let minima = packing.repeat(&key, range.min_steps(), len);
        let halves: Vec<_> = minima.iter().map(|_| Nat::random(key.mask_bits(), &mut self.party.rng)).collect();
        let masks: Vec<_> = halves.iter().zip(&minima).map(|(mask, minima)| mask.sub_mod(minima, key.n())).collect();
        self.open_to_lead(packed, &masks).await?;
        Ok(Masked { halves, packing, range, len })
    }

    /// Shares of `x` in a ring of `width` bits.
    pub async fn share_out(&mut self, x: &Ciphertexts, width: usize) -> Result<Shared> {
        let masked = self.mask(x, x.range().clone()).await?;
        self.party.unmask(&masked, width).await
    }

    /// Encrypts shared values: the lead encrypts them masked, and the store takes the masks off.
    pub async fn encrypt(&mut self, x: &Shared, output: Output<'_>) -> Result<Ciphertexts> {
        let owner = match output {
            Output::For(name) => Some(self.name_owner(name).await?),
            _ => None,
        };
        let shape = output.shape(self.share.public_key(), owner, x)?;
        let (key, masks) = (&shape.key, self.party.reveal_masked(x).await?);
        let minima = shape.packing.repeat(key, x.range().min_steps(), x.len());
        let masks = join(&shape, &masks);
        let corrections: Vec<_> =
            minima.iter().zip(&masks).map(|(minima, masks)| minima.sub_mod(masks, key.n())).collect();
        let halves = self.receive_encrypted(&shape, &corrections).await?;
        Ciphertexts::computed(shape, halves)
    }

    /// The halves of what [`LeadSide::send_encrypted`] sends, with a correction added to each plaintext.
    pub(super) async fn receive_encrypted(&mut self, shape: &Shape, corrections: &[Nat]) -> Result<Vec<Residues>> {
        let (key, total) = (&shape.key, corrections.len());
        let mut batches = vec![Vec::new(); shape.halves()];
        for start in (0..total).step_by(BATCH) {
            let (message, count) = (self.party.receive().await?, BATCH.min(total - start));
            if start + count < total {
                self.party.send(Vec::new()).await?;
                self.party.net.progress("encrypt", start + count, total).await;
            }
            decode(&message, |reader| {
                batches
                    .iter_mut()
                    .try_for_each(|half| key.read_ciphertexts(reader, count).map(|batch| half.push(batch)))
            })?;
            let batch = batches[0].last_mut().expect("one was just read");
            *batch = key.add_plain(batch, &corrections[start..][..count]);
        }
        Ok(batches.iter().map(|half| key.mod_n2().concat(&half.iter().collect::<Vec<_>>())).collect())
    }
}

impl LeadSide {
    /// The lead's half of what [`StoreSide::mask`] opens.
    pub async fn masked(&mut self) -> Result<Masked> {
        self.masked_if(|_, _, _| true).await
    }

    /// As [`Self::masked`], for one part of a job in parts of about `size` values, opened over `range`.
    pub(super) async fn masked_part(&mut self, range: &Range, size: usize) -> Result<Masked> {
        self.masked_if(|found, packing, len| found == range && len <= size.next_multiple_of(packing.slots)).await
    }

    /// As [`Self::masked`], if the range, packing and length that the store describes suit the job.
    pub async fn masked_if(&mut self, suits: impl FnOnce(&Range, Packing, usize) -> bool) -> Result<Masked> {
        let (range, packing, len) = decode(&self.party.receive().await?, |reader| {
            Ok((Range::read(reader)?, Packing::read(self.share.public_key(), reader)?, reader.size(MAX_VALUES)?))
        })?;
        packing.expect_room(self.share.public_key(), &range)?;
        ensure!(suits(&range, packing, len), Format, "the job cannot take {len} values in the range {range}");
        let halves = self.open_exactly(Reason::MaskedToShare, packing.plaintexts_for(len)).await?;
        Ok(Masked { halves, packing, range, len })
    }

    /// The lead's part in [`StoreSide::share_out`].
    pub async fn share_in(&mut self, width: usize) -> Result<Shared> {
        let masked = self.masked().await?;
        self.party.unmask(&masked, width).await
    }

    /// The lead's part in [`StoreSide::encrypt`].
    pub async fn encrypt(&mut self, x: &Shared, output: Output<'_>) -> Result<()> {
        let owner = match output {
            Output::For(name) => {
                let (named, key) = self.receive_owner().await?;
                ensure!(named == name, Refused, "the store wants the result for {named}, but it is {name}'s");
                Some(key)
            }
            _ => None,
        };
        let shape = output.shape(self.share.public_key(), owner, x)?;
        let masked = self.party.reveal_masked(x).await?;
        self.send_encrypted(shape.owner.as_ref(), &join(&shape, &masked)).await
    }

    /// Encrypts plaintexts below N for the store, never more than one batch ahead of it.
    pub(super) async fn send_encrypted(&mut self, owner: Option<&OwnerPublicKey>, plaintexts: &[Nat]) -> Result<()> {
        let key = self.share.public_key();
        for (number, batch) in plaintexts.chunks(BATCH).enumerate() {
            let halves = key.encrypt_halves(owner, batch, &mut self.party.rng);
            if number > 0 {
                self.party.receive().await?;
            }
            self.party
                .send(encode(|writer| halves.iter().for_each(|half| key.write_ciphertexts(writer, half))))
                .await?;
        }
        Ok(())
    }
}

/// Masked values spill 40 bits into the slots above them, and the masks' own sum takes that back.
fn join(shape: &Shape, values: &[u128]) -> Vec<Nat> {
    shape.packing.join(&shape.key, &values.iter().map(|&value| value.into()).collect::<Vec<_>>())
}
