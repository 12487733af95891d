//! Transfer extension: Roy's SoftSpoken with groups of 4 bits, for parties that follow the protocol.
//!
//! Each seed gives a stream rₓ. In one group the chooser sums u = ⊕ rₓ and, for each bit b, the row
//! v_b = ⊕ x_b·rₓ. The same sum over the sender's shifted places is v_b ⊕ Δ_b·u. The chooser sends
//! u ⊕ choices, which the missing seed hides, and the sender's rows become v_b ⊕ Δ_b·choices. Read
//! by columns, the chooser has t and the sender q = t ⊕ choice·Δ. Hashing gives the pads.

use aes::Aes128Enc;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use bytemuck::{cast_slice, cast_slice_mut};
use zeroize::Zeroizing;

use super::seeds::{GROUP_BITS, GROUPS, SEEDS};
use crate::base::codec::{Writer, decode};
use crate::base::threads::spread;
use crate::base::{Result, ensure};
use crate::shares::transpose::transpose;
use crate::shares::{Secret, secret};

/// Words of each row worked on at once, so that all rows stay in cache.
pub(super) const TILE: usize = 128;
/// Words of each row that make a job worth a thread.
const JOB: usize = 4 * TILE;
/// The bytes that the chooser sends for one word of choices.
const MESSAGE_BYTES: usize = GROUPS * 8;

fn encrypt(cipher: &Aes128Enc, blocks: &mut [u128]) {
    cipher.encrypt_blocks(aes::Block::cast_slice_from_core_mut(cast_slice_mut(blocks)));
}

pub(super) fn cipher(key: &u128) -> Aes128Enc {
    Aes128Enc::new(&key.to_le_bytes().into())
}

/// Writes one group's four `rows` and returns its sum u, for up to a tile of `words` from the even word `start`.
#[inline]
pub(super) fn fold_streams<'s, 'r>(
    ciphers: &[Aes128Enc],
    start: u64,
    words: usize,
    scratch: &'s mut [u128],
    rows: impl DoubleEndedIterator<Item = &'r mut [u64]>,
) -> &'s [u64] {
    let blocks = words.div_ceil(2);
    for (cipher, stream) in ciphers.iter().zip(scratch.chunks_mut(blocks)) {
        stream.iter_mut().zip(start / 2..).for_each(|(block, counter)| *block = counter.into());
        encrypt(cipher, stream);
    }
    // Row b sums the upper half of the streams left; folding that half onto the lower drops bit b.
    let mut streams: &mut [u64] = cast_slice_mut(&mut scratch[..SEEDS * blocks]);
    for row in rows.rev() {
        let (lower, upper) = streams.split_at_mut(streams.len() / 2);
        row[..words].copy_from_slice(&upper[..words]);
        upper.chunks(2 * blocks).skip(1).for_each(|stream| xor_into(row, stream));
        xor_into(lower, upper);
        streams = lower;
    }
    &streams[..words]
}

/// Makes a stream of each pad: block i is the hash of [`Streams::hash`], π(π(pad) ⊕ i) ⊕ π(pad).
pub(in crate::shares) struct Stretcher {
    permutation: Aes128Enc,
    permuted: Secret<u128>,
    streams: Secret<u128>,
}

impl Stretcher {
    /// For this many pads at a time, and streams of this many blocks. The key is that of the pads' direction.
    pub fn new(hash_key: u128, pads: usize, blocks: usize) -> Self {
        Self {
            permutation: cipher(&hash_key),
            permuted: secret(vec![0; pads]),
            streams: secret(vec![0; pads * blocks]),
        }
    }

    pub fn stretch(&mut self, pads: &[u128]) -> impl Iterator<Item = &[u128]> {
        let blocks = self.streams.len() / pads.len();
        self.permuted.copy_from_slice(pads);
        encrypt(&self.permutation, &mut self.permuted);
        for (stream, permuted) in self.streams.chunks_mut(blocks).zip(self.permuted.iter()) {
            stream.iter_mut().zip(0u64..).for_each(|(block, tweak)| *block = permuted ^ u128::from(tweak));
        }
        encrypt(&self.permutation, &mut self.streams);
        for (stream, permuted) in self.streams.chunks_mut(blocks).zip(self.permuted.iter()) {
            stream.iter_mut().for_each(|block| *block ^= permuted);
        }
        self.streams.chunks(blocks)
    }
}

/// What both roles have: a stream for each seed, and the hash.
struct Streams {
    ciphers: Vec<Aes128Enc>,
    permutation: Aes128Enc,
    /// Words of every stream used so far. It only grows.
    used: u64,
}

/// One thread's working memory.
struct Scratch {
    streams: Secret<u128>,
    rows: Secret<u64>,
    /// A row's length in memory.
    stride: usize,
    permuted: Secret<u128>,
}

impl Streams {
    fn new(seeds: &[u128], hash_key: u128) -> Self {
        Self { ciphers: seeds.iter().map(cipher).collect(), permutation: cipher(&hash_key), used: 0 }
    }

    /// Sets `words` words aside and returns where they start, always on an AES block.
    fn reserve(&mut self, words: usize) -> u64 {
        let start = self.used;
        self.used += words.next_multiple_of(2) as u64;
        start
    }

    /// Fills `columns` with the tile of transfers that starts at word `start`. `finish` gets each
    /// group's number, its sum u and its four rows, before they are read by columns.
    fn tile(
        &self,
        start: u64,
        columns: &mut [u128],
        scratch: &mut Scratch,
        mut finish: impl FnMut(usize, &[u64], &mut [u64]),
    ) {
        let (words, stride) = (columns.len() / 64, scratch.stride);
        for (group, (ciphers, rows)) in
            self.ciphers.chunks(SEEDS).zip(scratch.rows.chunks_mut(GROUP_BITS * stride)).enumerate()
        {
            let sum = fold_streams(ciphers, start, words, &mut scratch.streams, rows.chunks_mut(stride));
            finish(group, sum, rows);
        }
        let (low, high) = scratch.rows.split_at_mut(64 * stride);
        transpose(low, stride, words);
        transpose(high, stride, words);
        for (word, columns) in columns.chunks_mut(64).enumerate() {
            for ((column, low), high) in columns.iter_mut().zip(low.chunks(stride)).zip(high.chunks(stride)) {
                *column = u128::from(low[word]) | u128::from(high[word]) << 64;
            }
        }
    }

    /// π(π(x) ⊕ i) ⊕ π(x) for transfer i: the tweakable correlation-robust hash of Guo, Katz, Wang and Yu.
    fn hash(&self, start: u64, values: &mut [u128], scratch: &mut Scratch) {
        for (values, first) in
            values.chunks_mut(scratch.permuted.len()).zip((u128::from(start) * 64..).step_by(scratch.permuted.len()))
        {
            encrypt(&self.permutation, values);
            let permuted = &mut scratch.permuted[..values.len()];
            permuted.iter_mut().zip(&*values).zip(first..).for_each(|((out, value), tweak)| *out = value ^ tweak);
            encrypt(&self.permutation, permuted);
            xor_into(cast_slice_mut(values), cast_slice(permuted));
        }
    }
}

impl Scratch {
    /// For a job of this many words.
    fn new(words: usize) -> Self {
        // A full tile's rows get a length that is no power of two, or they would all share a few cache sets.
        let stride = if words < TILE { words } else { TILE + 8 };
        Self {
            streams: secret(vec![0; SEEDS * words.min(TILE).div_ceil(2)]),
            rows: secret(vec![0; 128 * stride]),
            stride,
            permuted: secret(vec![0; (64 * words).min(960)]),
        }
    }
}

pub(super) fn xor_into(sum: &mut [u64], words: &[u64]) {
    sum.iter_mut().zip(words).for_each(|(sum, word)| *sum ^= word);
}

/// The side that has every seed.
pub(super) struct Chooser(Streams);

impl Chooser {
    pub fn new(seeds: &[u128], hash_key: u128) -> Self {
        Self(Streams::new(seeds, hash_key))
    }

    /// The message for the sender, and the pad that each choice bit picks.
    pub fn extend(&mut self, choices: &[u64]) -> (Vec<u8>, Secret<u128>) {
        let (start, streams) = (self.0.reserve(choices.len()), &self.0);
        let (mut message, mut pads) = (Writer::default(), Secret::new(vec![0; 64 * choices.len()]));
        let space = message.u64(start).space(choices.len() * MESSAGE_BYTES);
        let jobs = choices.chunks(JOB).zip(space.chunks_mut(JOB * MESSAGE_BYTES)).zip(pads.chunks_mut(JOB * 64));
        spread(jobs.enumerate(), |(job, ((choices, space), pads))| {
            let scratch = &mut Scratch::new(choices.len());
            let tiles =
                choices.chunks(TILE).zip(space.chunks_mut(TILE * MESSAGE_BYTES)).zip(pads.chunks_mut(TILE * 64));
            for (((choices, space), pads), start) in tiles.zip((start + (job * JOB) as u64..).step_by(TILE)) {
                streams.tile(start, pads, scratch, |group, sum, _| {
                    let out = &mut space.as_chunks_mut().0[group * choices.len()..];
                    out.iter_mut()
                        .zip(sum)
                        .zip(choices)
                        .for_each(|((out, sum), choices)| *out = (sum ^ choices).to_le_bytes());
                });
                streams.hash(start, pads, scratch);
            }
        });
        (message.finish(), pads)
    }
}

/// The side that has Δ.
pub(super) struct Sender {
    streams: Streams,
    delta: Zeroizing<u128>,
}

impl Sender {
    pub fn new(delta: u128, seeds: &[u128], hash_key: u128) -> Self {
        Self { streams: Streams::new(seeds, hash_key), delta: Zeroizing::new(delta) }
    }

    /// Both pads of each of the transfers in `words` words, from the chooser's message.
    pub fn extend(&mut self, message: &[u8], words: usize) -> Result<[Secret<u128>; 2]> {
        let (start, streams, delta) = (self.streams.reserve(words), &self.streams, &*self.delta);
        let message = decode(message, |reader| {
            ensure!(reader.u64()? == start, Link, "the two sides' transfers are out of step");
            reader.items(words, MESSAGE_BYTES)
        })?;
        let [mut zeros, mut ones] = [(); 2].map(|()| Secret::new(vec![0; 64 * words]));
        let jobs = message.chunks(JOB * MESSAGE_BYTES).zip(zeros.chunks_mut(JOB * 64)).zip(ones.chunks_mut(JOB * 64));
        spread(jobs.enumerate(), |(job, ((message, zeros), ones))| {
            let scratch = &mut Scratch::new(zeros.len() / 64);
            let tiles =
                message.chunks(TILE * MESSAGE_BYTES).zip(zeros.chunks_mut(TILE * 64)).zip(ones.chunks_mut(TILE * 64));
            for (((message, zeros), ones), start) in tiles.zip((start + (job * JOB) as u64..).step_by(TILE)) {
                streams.tile(start, zeros, scratch, |group, sum, rows| {
                    let masked_choices = &message.as_chunks().0[group * sum.len()..][..sum.len()];
                    for (bit, row) in (group * GROUP_BITS..).zip(rows.chunks_mut(rows.len() / GROUP_BITS)) {
                        let mask = std::hint::black_box(((delta >> bit) as u64 & 1).wrapping_neg());
                        row.iter_mut()
                            .zip(masked_choices)
                            .for_each(|(row, &word)| *row ^= mask & u64::from_le_bytes(word));
                    }
                });
                ones.iter_mut().zip(&*zeros).for_each(|(one, zero)| *one = zero ^ delta);
                streams.hash(start, zeros, scratch);
                streams.hash(start, ones, scratch);
            }
        });
        Ok([zeros, ones])
    }
}
