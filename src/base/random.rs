//! Randomness. Each operation seeds its own generator from the system, so no state is shared
//! between threads or inherited by a forked child.

use chacha20::ChaCha20Rng;
use rand_core::{Rng as _, SeedableRng};
use zeroize::Zeroizing;

use super::{Result, error};

/// A ChaCha20 stream, wiped on drop.
pub(crate) struct Rng(ChaCha20Rng);

impl Rng {
    pub fn new() -> Result<Self> {
        let mut seed = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *seed).map_err(|cause| error!(Random, "the system's random generator failed: {cause}"))?;
        Ok(Self::from_seed(&seed))
    }

    /// The stream that everyone who knows `seed` can repeat.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(ChaCha20Rng::from_seed(*seed))
    }

    /// The stream that everyone who knows `material` can repeat. It is another for each `context`.
    pub fn derived(context: &str, material: &[u8]) -> Self {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key(context));
        Self::from_seed(&Zeroizing::new(hasher.update(material).finalize().into()))
    }

    /// An independent stream, for another thread.
    pub fn split(&mut self) -> Self {
        Self::from_seed(&Zeroizing::new(self.array()))
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    pub fn array<const LEN: usize>(&mut self) -> [u8; LEN] {
        let mut bytes = [0; LEN];
        self.fill(&mut bytes);
        bytes
    }

    pub fn u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// `len` uniform integers of any primitive type.
    pub fn vec<T: bytemuck::Pod + zeroize::Zeroize>(&mut self, len: usize) -> Zeroizing<Vec<T>> {
        let mut values = Zeroizing::new(vec![T::zeroed(); len]);
        self.fill(bytemuck::cast_slice_mut(&mut values));
        values
    }

    /// A repeatable stream for tests.
    #[cfg(test)]
    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha20Rng::seed_from_u64(seed))
    }
}
