//! Spreads a batch over threads. They live only as long as the batch, so there is no pool to
//! lose in a `fork`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};
use std::thread;

static CHOSEN: AtomicUsize = AtomicUsize::new(0);
static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Sets how many threads one batch may use, the caller's included. 0, the default, means one per core.
pub fn set_threads(count: usize) {
    CHOSEN.store(count, Ordering::Relaxed);
}

/// How many threads one batch may use.
pub fn threads() -> usize {
    match CHOSEN.load(Ordering::Relaxed) {
        0 => *CORES,
        count => count,
    }
}

/// `work` applied to each job, in order. A job should be worth a thread's start, about 50 µs.
pub(crate) fn spread<Job, T: Send>(
    jobs: impl ExactSizeIterator<Item = Job> + Send,
    work: impl Fn(Job) -> T + Sync,
) -> Vec<T> {
    let helpers = threads().min(jobs.len()).saturating_sub(1);
    if helpers == 0 {
        return jobs.map(work).collect();
    }
    let queue = Mutex::new(jobs.enumerate());
    let next = || queue.lock().expect("no job runs under the lock").next();
    let drain = || std::iter::from_fn(next).map(|(place, job)| (place, work(job))).collect::<Vec<_>>();
    let mut results = thread::scope(|scope| {
        // If the system has no thread to spare, those that did start take the whole queue.
        let started: Vec<_> =
            (0..helpers).filter_map(|_| thread::Builder::new().spawn_scoped(scope, drain).ok()).collect();
        let mut results = drain();
        for helper in started {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}
