//! Sums of shared columns that the store picks and the lead cannot tell.
//!
//! Each result is ⊕ⱼ pickⱼ·columnⱼ. The store multiplies its own shares alone. For the lead's, four results
//! and one column make one group of `extension`, with fresh seeds: the four picks are its Δ, and the lead's
//! column stands in for the choices. So a column crosses the link once for four results, whatever is picked.

use bytemuck::cast_slice;

use super::extension::{TILE, cipher, fold_streams, xor_into};
use super::seeds::{self, GROUP_BITS, GROUPS, SEEDS, Sums};
use crate::base::Result;
use crate::base::codec::decode;
use crate::base::threads::spread;
use crate::shares::{Columns, Party, Secret, secret};

/// What the lead sends in one round, unless a single batch is longer.
const ROUND_BYTES: usize = 4 << 20;

/// The groups that one Δ of 128 bits serves. Group g pairs column g mod n with the results from 4·⌊g/n⌋.
type Batch = std::ops::Range<usize>;

impl Party {
    /// `count` columns, each the exclusive or of those that one of the store's `picks` lists. The lead has no
    /// picks, and learns only `count`.
    pub async fn select(&mut self, columns: &Columns, count: usize, picks: &[Vec<usize>]) -> Result<Columns> {
        let (sources, stride) = (columns.count(), columns.stride());
        let groups = count.div_ceil(GROUP_BITS) * sources;
        let batches: Vec<_> = (0..groups).step_by(GROUPS).map(|first| first..groups.min(first + GROUPS)).collect();
        let mut deltas = Secret::new(vec![0u128; batches.len()]);
        for (result, pick) in picks.iter().enumerate() {
            for bit in pick.iter().map(|column| (result / GROUP_BITS * sources + column) * GROUP_BITS) {
                deltas[bit / 128] ^= 1 << (bit % 128 + result % GROUP_BITS);
            }
        }

        let mut results = Columns::zero(count, columns.rows());
        let per_round = (ROUND_BYTES / (size_of::<Sums>() + GROUPS * 8 * stride)).max(1);
        for (batches, deltas) in batches.chunks(per_round).zip(deltas.chunks(per_round)) {
            let terms = if self.is_store() {
                self.pick_columns(columns, batches, deltas).await?
            } else {
                self.offer_columns(columns, batches).await?
            };
            let terms = terms.iter().flat_map(|terms| terms.chunks(GROUP_BITS * stride));
            for (group, terms) in (batches[0].start..).zip(terms) {
                xor_into(&mut results.words[group / sources * GROUP_BITS * stride..], terms);
            }
        }
        Ok(results)
    }

    /// The lead's shares of each group's four terms.
    async fn offer_columns(&mut self, columns: &Columns, batches: &[Batch]) -> Result<Vec<Secret<u64>>> {
        let [zeros, ones] = self.transfer(&[], 2 * batches.len()).await?.offered;
        let pads = zeros.chunks(128).zip(ones.chunks(128));
        let jobs: Vec<_> = batches.iter().zip(pads).map(|(batch, pads)| (batch, pads, self.rng.split())).collect();
        let offers = spread(jobs.into_iter(), |(batch, pads, mut rng)| {
            let (seeds, mut message) = seeds::grow(pads.into(), &mut rng);
            let (terms, mut masked) = expand(&seeds, batch.len(), columns.stride());
            for (group, masked) in batch.clone().zip(masked.chunks_mut(columns.stride())) {
                xor_into(masked, columns.column(group % columns.count()));
            }
            message.extend_from_slice(cast_slice(&masked));
            (message, terms)
        });
        let (messages, terms): (Vec<_>, _) = offers.into_iter().unzip();
        self.send(messages.concat()).await?;
        Ok(terms)
    }

    /// The store's shares of the same terms.
    async fn pick_columns(
        &mut self,
        columns: &Columns,
        batches: &[Batch],
        deltas: &[u128],
    ) -> Result<Vec<Secret<u64>>> {
        let pads = self.transfer(cast_slice(&secret(deltas.iter().map(|delta| !delta))), 0).await?.chosen;
        let (message, stride) = (self.receive().await?, columns.stride());
        let offers: Vec<(Sums, _)> = decode(&message, |reader| {
            batches.iter().map(|batch| Ok((reader.array()?, reader.items(batch.len(), 8 * stride)?))).collect()
        })?;
        let jobs = batches.iter().zip(deltas).zip(pads.chunks(128)).zip(&offers);
        Ok(spread(jobs, |(((batch, &delta), pads), (sums, masked))| {
            let (mut terms, _) = expand(&seeds::regrow(delta, pads, sums), batch.len(), stride);
            for (bit, term) in terms.chunks_mut(stride).enumerate() {
                let (group, mask) =
                    (bit / GROUP_BITS, std::hint::black_box(((delta >> bit) as u64 & 1).wrapping_neg()));
                let (theirs, mine) =
                    (&masked.as_chunks().0[group * stride..], columns.column((batch.start + group) % columns.count()));
                for ((term, &theirs), mine) in term.iter_mut().zip(theirs).zip(mine) {
                    *term ^= mask & (u64::from_le_bytes(theirs) ^ mine);
                }
            }
            terms
        }))
    }
}

/// For each of the first `groups` groups, its four rows, and the sum of all its streams, `words` words each.
fn expand(seeds: &[u128], groups: usize, words: usize) -> (Secret<u64>, Secret<u64>) {
    let (mut rows, mut sums) = (secret(vec![0; groups * GROUP_BITS * words]), secret(vec![0; groups * words]));
    let mut scratch = secret(vec![0; SEEDS * TILE / 2]);
    for ((seeds, rows), sum) in seeds.chunks(SEEDS).zip(rows.chunks_mut(GROUP_BITS * words)).zip(sums.chunks_mut(words))
    {
        let ciphers: Vec<_> = seeds.iter().map(cipher).collect();
        for (start, sum) in (0..).step_by(TILE).zip(sum.chunks_mut(TILE)) {
            let rows = rows.chunks_mut(words).map(|row| &mut row[start..][..sum.len()]);
            let folded = fold_streams(&ciphers, start as u64, sum.len(), &mut scratch, rows);
            sum.copy_from_slice(folded);
        }
    }
    (rows, sums)
}
