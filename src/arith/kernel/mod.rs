//! The few limb operations that Montgomery arithmetic needs, and the choice of who does them.
//!
//! A kernel works on several values at once, one in each *lane*. A *row* holds one number per lane,
//! limb by limb: word `limb · lanes + lane`. With L limbs to a row, R = 2^(L · radix). A *wide* row
//! has 2L limbs and accumulates products, with carries left in each word's spare bits.

#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(test)]
mod emulated;
#[cfg(any(test, target_arch = "x86_64"))]
mod ifma;
#[cfg(any(test, target_arch = "x86_64"))]
mod lone;
mod one_lane;
mod portable;

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use zeroize::Zeroize;

/// R exceeds every modulus by this many bits, so that no result needs a conditional subtraction.
const HEADROOM_BITS: usize = 12;

/// The number of entries in a table for [`Kernel::look_up`].
pub(super) const TABLE_ENTRIES: usize = 64;

pub(super) trait Kernel: Send + Sync {
    fn name(&self) -> &'static str;

    fn lanes(&self) -> usize;

    /// Bits in a limb.
    fn radix(&self) -> usize;

    /// L, for a modulus of this many bits.
    fn limbs(&self, bits: usize) -> usize;

    /// `wide += a·b`.
    fn add_product(&self, wide: &mut [u64], a: &[u64], b: &[u64]);

    /// `wide = a²`. Needs `wide` zero.
    fn square(&self, wide: &mut [u64], a: &[u64]);

    /// `wide *= 2`.
    fn double(&self, wide: &mut [u64]);

    /// `columns += row`, but with `half_r` in place of the row's top bit, which is worth R/2.
    fn add_folded(&self, columns: &mut [u64], row: &[u64], half_r: &[u64]);

    /// Finds the `quotient` below R for which `out = (wide + quotient·n) / R` is whole, and leaves `wide`
    /// zero. `inverse` has each lane's −1/n modulo 2⁶⁴. Needs `out` to come out below R.
    fn reduce(&self, out: &mut [u64], wide: &mut [u64], quotient: &mut [u64], n: &[u64], inverse: &[u64]);

    /// Gives each lane of `out` that lane of `rows[index[lane]]`, reading all rows.
    fn select(&self, out: &mut [u64], rows: &[u64], index: &[u64]);

    /// Gives each lane of `out` entry `index[lane]` of a table that all lanes share, reading all of it.
    /// The table's word `limb · TABLE_ENTRIES + entry` is that limb of that entry.
    fn look_up(&self, out: &mut [u64], table: &[u64], index: &[u64]);
}

/// A kernel for batches and one for lone values, with the same limbs.
#[derive(Clone, Copy)]
pub(super) struct Kernels {
    pub batch: &'static dyn Kernel,
    pub lone: &'static dyn Kernel,
}

impl Kernels {
    const PORTABLE: Self = Self { batch: &portable::Portable, lone: &portable::Portable };

    /// The fastest that this CPU has, unless `VEILFIT_KERNEL=portable`.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Kernels> = LazyLock::new(|| {
            let allowed = std::env::var_os("VEILFIT_KERNEL").is_none_or(|name| name != "portable");
            Kernels::native_ifma().filter(|_| allowed).unwrap_or(Kernels::PORTABLE)
        });
        *CHOSEN
    }

    /// The kernel for so many values.
    pub fn for_count(self, count: usize) -> &'static dyn Kernel {
        if are_lone(count) { self.lone } else { self.batch }
    }

    fn native_ifma() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        {
            static KERNELS: LazyLock<Option<(ifma::Ifma<avx512::Avx512>, lone::Lone<avx512::Avx512>)>> =
                LazyLock::new(|| avx512::Avx512::detect().map(|lanes| (ifma::Ifma(lanes), lone::Lone(lanes))));
            KERNELS.as_ref().map(|(batch, lone)| Self { batch, lone })
        }
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// Those to test: portable, IFMA on emulated lanes, and IFMA itself where the CPU has it.
    #[cfg(test)]
    pub fn all() -> [Option<Self>; 3] {
        let emulated = Self { batch: &ifma::Ifma(emulated::Emulated), lone: &lone::Lone(emulated::Emulated) };
        [Some(Self::PORTABLE), Some(emulated), Self::native_ifma()]
    }
}

/// Whether so many values are done sooner one by one than side by side.
pub(super) fn are_lone(count: usize) -> bool {
    count <= 3
}

/// The arithmetic kernel in use: `"ifma"` or `"portable"`.
pub fn kernel_name() -> &'static str {
    Kernels::chosen().batch.name()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([u64; 8]);

/// Words aligned for any kernel, and wiped on drop.
#[derive(Clone)]
pub(super) struct Words {
    lines: Vec<CacheLine>,
    len: usize,
}

impl Words {
    pub fn zero(len: usize) -> Self {
        Self { lines: vec![CacheLine::zeroed(); len.div_ceil(8)], len }
    }
}

impl Deref for Words {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        self.deref_mut().zeroize();
    }
}
