//! [`Lanes`] on real AVX-512 registers.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::ifma::Lanes;

/// Proof that this CPU has AVX-512F and IFMA, which is all that each `unsafe` block here needs.
#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma")).then_some(Self(()))
    }
}

macro_rules! instructions {
    ($result:ty: $($name:ident($($argument:ident: $type:ty),+) = $intrinsic:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),+) -> $result {
            // SAFETY: `self` comes from `detect`.
            unsafe { $intrinsic }
        }
    )+};
}

impl Lanes for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn enable(self, work: impl FnOnce()) {
        #[target_feature(enable = "avx512f,avx512ifma")]
        fn enabled(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` comes from `detect`.
        unsafe { enabled(work) }
    }

    instructions! { u8:
        above(a: __m512i, b: __m512i) = _mm512_cmpgt_epu64_mask(a, b);
    }

    instructions! { __m512i:
        ones(bits: u8) = _mm512_maskz_set1_epi64(bits, 1);
        splat(word: u64) = _mm512_set1_epi64(word as i64);
        add(a: __m512i, b: __m512i) = _mm512_add_epi64(a, b);
        and(a: __m512i, b: __m512i) = _mm512_and_si512(a, b);
        xor(a: __m512i, b: __m512i) = _mm512_xor_si512(a, b);
        carry(a: __m512i) = _mm512_srli_epi64::<52>(a);
        equal(a: __m512i, b: __m512i) = _mm512_maskz_set1_epi64(_mm512_cmpeq_epi64_mask(a, b), -1);
        add_low(sum: __m512i, a: __m512i, b: __m512i) = _mm512_madd52lo_epu64(sum, a, b);
        add_high(sum: __m512i, a: __m512i, b: __m512i) = _mm512_madd52hi_epu64(sum, a, b);
        permute(words: [__m512i; 2], index: __m512i) = _mm512_permutex2var_epi64(words[0], index, words[1]);
    }
}
