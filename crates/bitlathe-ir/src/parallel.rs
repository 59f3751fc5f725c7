//! Sharing the work on one module among threads.
//!
//! With the `parallel` feature, these functions start threads when there is enough work. Without the feature, or
//! where no thread can start, they do all the work on the calling thread, with the same result. The calling thread
//! always takes part, since a small job can be over before another thread has started.
//!
//! There is no pool: every thread has ended when the function returns, so a host may `fork` afterwards.
//!
//! Work is counted in instructions, or in anything that takes about as long as verifying or writing an instruction.
//!
//! ```
//! # use bitlathe_ir::{Dialect, Module, Op, parallel};
//! # let module = Module::new(Dialect::default());
//! let bodies: Vec<_> = module.bodies().map(|(_, body)| body).collect();
//! let loads_in_runs = parallel::map_runs(&bodies, |body| body.inst_count(), |run| {
//!     let insts = run.iter().flat_map(|body| body.insts().map(|id| body.inst(id)));
//!     insts.filter(|inst| matches!(inst.op, Op::Load(_))).count()
//! });
//! let loads: usize = loads_in_runs.iter().sum();
//! # assert_eq!(loads, 0);
//! ```

use alloc::vec::Vec;

/// Below this many instructions, a thread costs more than it saves. With one, the largest kernel of `tools/speed`, which
/// has 30,000, was slower in every group.
const LEAST_WORK: usize = 48_000;

/// The most threads that share one job, the calling thread included.
///
/// This is the number of processors, unless the environment variable `RAYON_NUM_THREADS` gives another. It is 1
/// without the `parallel` feature, and inside a job that is already shared among all threads.
pub fn thread_count() -> usize {
    threads::available()
}

/// Whether a job of this size is shared among threads. A caller that must copy results to join them can skip that if not.
pub fn is_shared(work: usize) -> bool {
    threads_for(work) > 1
}

fn threads_for(work: usize) -> usize {
    if work < LEAST_WORK { 1 } else { thread_count().min(work / (LEAST_WORK / 2)) }
}

/// Cuts `items` into consecutive runs, calls `job` on each run, and returns the results in order.
///
/// `work` gives the size of one item. Where the cuts fall depends on the machine, so the caller must combine the
/// results in a way that does not depend on the cuts.
pub fn map_runs<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> usize, job: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let total = if cfg!(feature = "parallel") { items.iter().map(&work).sum() } else { 0 };
    match threads_for(total) {
        1 => alloc::vec![job(items)],
        threads => map_meanwhile(total, cut_into_runs(items, total / (RUNS_PER_THREAD * threads), work), job, || ()).1,
    }
}

/// Like [`map_runs`], for results that are too large to hold all at once, such as parts of an output.
///
/// `take` gets them in order, a few at a time, on the calling thread and while other threads work on the next few. Its
/// first call comes before any result is ready, and so gets none. The first error that it returns ends the work.
pub fn stream_runs<'i, T: Sync, R: Send, E>(
    items: &'i [T],
    work: impl Fn(&T) -> usize,
    job: impl Fn(&'i [T]) -> R + Sync,
    mut take: impl FnMut(Vec<R>) -> Result<(), E>,
) -> Result<(), E> {
    /// A job may have to set up tables as large as the module, so the number of runs must not grow with the module.
    const MOST_RUNS: usize = 64;
    let total: usize = items.iter().map(&work).sum();
    let runs = cut_into_runs(items, (total / MOST_RUNS).max(LEAST_WORK / 4), work);
    let mut ready = Vec::new();
    for few in runs.chunks(RUNS_PER_THREAD / 2 * threads_for(total)) {
        let taken;
        (taken, ready) = map_meanwhile(total, few.to_vec(), &job, || take(ready));
        taken?;
    }
    take(ready)
}

/// With several runs for each thread, a thread that starts late simply takes fewer.
const RUNS_PER_THREAD: usize = 6;

/// Each run ends with the item that brings its work up to `share`.
fn cut_into_runs<T>(items: &[T], share: usize, work: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut gathered = 0;
    let ends_run = |item: &T| {
        gathered = work(item) + if gathered < share { gathered } else { 0 };
        gathered >= share
    };
    items.split_inclusive(ends_run).collect()
}

/// Calls `map` on each item on other threads, while this thread runs `here`. When `here` returns, this thread takes
/// its part of the items that are left. The results come back in the order of the items.
///
/// `work` is the size of everything together. Pass `usize::MAX` if threads are known to be worth starting.
pub fn map_meanwhile<T: Send, R: Send, H>(
    work: usize,
    items: Vec<T>,
    map: impl Fn(T) -> R + Sync,
    here: impl FnOnce() -> H,
) -> (H, Vec<R>) {
    match (threads_for(work) - 1).min(items.len()) {
        0 => (here(), items.into_iter().map(map).collect()),
        others => threads::share(others, items, |item| threads::without_more(|| map(item)), here),
    }
}

/// Runs two jobs and returns both results. If `work`, the size of the two together, is large enough, `aside` runs on
/// another thread while `here` runs on this one.
pub fn join<A: Send, B>(work: usize, aside: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    if threads_for(work) == 1 {
        return (aside(), here());
    }
    let (second, mut first) = threads::share(1, alloc::vec![aside], |job| job(), here);
    (first.pop().expect("one item gives one result"), second)
}

#[cfg(feature = "parallel")]
mod threads {
    extern crate std;

    use alloc::vec::Vec;
    use core::cell::Cell;
    use std::sync::{Mutex, OnceLock, PoisonError};
    use std::thread;

    std::thread_local! {
        static IS_IN_SHARED_JOB: Cell<bool> = const { Cell::new(false) };
    }

    pub(super) fn available() -> usize {
        static COUNT: OnceLock<usize> = OnceLock::new();
        let asked_for = || std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok().filter(|&count| count > 0);
        let count = || asked_for().unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        if IS_IN_SHARED_JOB.get() { 1 } else { *COUNT.get_or_init(count) }
    }

    /// Runs a job that may start no threads of its own, since every processor already has one.
    pub(super) fn without_more<R>(job: impl FnOnce() -> R) -> R {
        let before = IS_IN_SHARED_JOB.replace(true);
        let result = job();
        IS_IN_SHARED_JOB.set(before);
        result
    }

    /// Starts as many of `others` threads as the system allows. Each takes the next item that no thread has taken.
    pub(super) fn share<T: Send, R: Send, H>(
        others: usize,
        items: Vec<T>,
        map: impl Fn(T) -> R + Sync,
        here: impl FnOnce() -> H,
    ) -> (H, Vec<R>) {
        let queue = Mutex::new(items.into_iter().enumerate());
        let take_all = || {
            let taken = core::iter::from_fn(|| queue.lock().unwrap_or_else(PoisonError::into_inner).next());
            taken.map(|(position, item)| (position, map(item))).collect::<Vec<_>>()
        };
        thread::scope(|scope| {
            let started: Vec<_> =
                (0..others).map_while(|_| thread::Builder::new().spawn_scoped(scope, take_all).ok()).collect();
            let (own, mut results) = (here(), take_all());
            for thread in started {
                results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results.sort_unstable_by_key(|&(position, _)| position);
            (own, results.into_iter().map(|(_, result)| result).collect())
        })
    }
}

#[cfg(not(feature = "parallel"))]
mod threads {
    use alloc::vec::Vec;

    pub(super) fn available() -> usize {
        1
    }

    pub(super) fn without_more<R>(job: impl FnOnce() -> R) -> R {
        job()
    }

    pub(super) fn share<T, R, H>(
        _: usize,
        items: Vec<T>,
        map: impl Fn(T) -> R,
        here: impl FnOnce() -> H,
    ) -> (H, Vec<R>) {
        (here(), items.into_iter().map(map).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heavy_item_ends_its_run() {
        let items = [0, 1, 2, 1_000_000, 4, 5];
        assert_eq!(cut_into_runs(&items, 100, |&work| work), [&items[..4], &items[4..]]);
    }

    #[test]
    fn results_come_back_in_order_whichever_thread_made_them() {
        let items: Vec<usize> = (0..10_000).collect();
        assert_eq!(threads::share(3, items.clone(), |item| item, || "here"), ("here", items.clone()));
        assert_eq!(map_runs(&items, |&work| work, <[usize]>::to_vec).concat(), items);
        let mut streamed = Vec::new();
        let take = |runs: Vec<&[usize]>| {
            streamed.extend(runs.concat());
            Ok::<_, ()>(())
        };
        assert_eq!((stream_runs(&items, |&work| work, |run| run, take), streamed), (Ok(()), items.clone()));
        assert_eq!(join(usize::MAX, || 1, || 2), (1, 2));
    }
}
