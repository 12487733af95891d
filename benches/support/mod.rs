//! What the benchmarks share.

use std::mem::MaybeUninit;

/// This process's CPU seconds and peak megabytes so far.
#[allow(unsafe_code)]
pub fn usage() -> (f64, f64) {
    let mut usage = MaybeUninit::zeroed();
    // SAFETY: the pointer is to an `rusage`, and all zeros are a valid one.
    let usage = unsafe {
        libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr());
        usage.assume_init()
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    (seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as f64 * 1024.0 / 1e6)
}
