//! Sharing the work on one module among threads.
//!
//! With the `parallel` feature, these functions use [rayon]'s thread pool when there is enough work. Without the
//! feature, or where no thread can start, they do all the work on the calling thread, with the same result. The
//! calling thread always takes part, since a small job can be over before another thread has woken up.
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
//!
//! [rayon]: https://docs.rs/rayon

#[cfg(feature = "parallel")]
extern crate std;

use alloc::vec::Vec;

/// Below this many instructions, waking threads costs more than it saves.
#[cfg(feature = "parallel")]
const LEAST_WORK: usize = 8_000;

/// How many threads can share work. The first call starts them.
///
/// This is 1 without the `parallel` feature, and also where no thread can start, as in a container at its limit of
/// processes. Rayon itself panics there, so call rayon directly only if this returns more than 1.
pub fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    {
        use core::error::Error;

        static HAS_POOL: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        // An error without a source says only that the host has already started the pool.
        let start =
            || rayon::ThreadPoolBuilder::new().build_global().err().is_none_or(|error| error.source().is_none());
        if rayon::current_thread_index().is_some() || *HAS_POOL.get_or_init(start) {
            return rayon::current_num_threads();
        }
    }
    1
}

/// Cuts `items` into consecutive runs, calls `job` on each run, and returns the results in order.
///
/// `work` gives the size of one item. Where the cuts fall depends on the machine, so the caller must combine the
/// results in a way that does not depend on the cuts.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn map_runs<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> usize, job: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if let total @ LEAST_WORK.. = items.iter().map(&work).sum()
        && let threads @ 2.. = thread_count().min(2 * total / LEAST_WORK)
    {
        // With several runs for each thread, a thread that starts late simply takes fewer.
        let (share, mut gathered) = (total / (6 * threads), 0);
        let runs = items.split_inclusive(|item| {
            gathered = work(item) + if gathered < share { gathered } else { 0 };
            gathered >= share
        });
        return map_on(threads, &runs.collect::<Vec<_>>(), |run| job(run));
    }
    alloc::vec![job(items)]
}

/// Each of the threads takes the next item that no other has taken.
#[cfg(feature = "parallel")]
fn map_on<T: Sync, R: Send>(threads: usize, items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    use core::sync::atomic::{AtomicUsize, Ordering};

    let taken = AtomicUsize::new(0);
    let take_all = || {
        let positions = core::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
        positions.map_while(|position| Some((position, job(items.get(position)?)))).collect::<Vec<_>>()
    };
    let mut of_other_threads: Vec<_> = (1..threads).map(|_| Vec::new()).collect();
    let mut results = rayon::in_place_scope(|scope| {
        of_other_threads.iter_mut().for_each(|results| scope.spawn(|_| *results = take_all()));
        take_all()
    });
    results.extend(of_other_threads.into_iter().flatten());
    results.sort_unstable_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs two jobs and returns both results. If `work`, the size of the two together, is large enough, `aside` runs on
/// another thread while `here` runs on this one.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn join<A: Send, B>(work: usize, aside: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    #[cfg(feature = "parallel")]
    if work >= LEAST_WORK && thread_count() > 1 {
        let mut first = None;
        let second = rayon::in_place_scope(|scope| {
            scope.spawn(|_| first = Some(aside()));
            here()
        });
        return (first.expect("a scope waits for its jobs"), second);
    }
    (aside(), here())
}

#[cfg(all(test, feature = "parallel"))]
mod tests {
    use super::*;

    #[test]
    fn runs_come_back_in_order_and_a_heavy_item_ends_its_own() {
        let items: Vec<usize> = (0..1000).map(|position| if position == 3 { 1_000_000 } else { position }).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let runs = pool.install(|| map_runs(&items, |&work| work, <[usize]>::to_vec));
        assert_eq!(runs.concat(), items);
        assert_eq!(runs[0], [0, 1, 2, 1_000_000]);
    }
}
