//! The one place that may use threads.

use alloc::vec::Vec;

/// Below this many instructions, starting threads costs more than it saves.
#[cfg(feature = "parallel")]
const LEAST_WORK: usize = 20_000;

/// Runs `job` on consecutive runs of `items`, and returns the results in order.
///
/// `work` is the number of instructions in all the items. How the items are cut depends on the machine, so what a caller
/// makes of the results must not.
pub fn map_runs<T: Sync, R: Send>(items: &[T], work: usize, job: impl Fn(&[T]) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if work >= LEAST_WORK && items.len() > 1 {
        use rayon::prelude::*;
        // Several runs a thread even out bodies of unequal size.
        return items.par_chunks(items.len().div_ceil(4 * rayon::current_num_threads())).map(job).collect();
    }
    let _ = work;
    alloc::vec![job(items)]
}

/// Runs both jobs, side by side if `work` is enough.
pub fn join<A: Send, B: Send>(work: usize, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "parallel")]
    if work >= LEAST_WORK {
        return rayon::join(a, b);
    }
    let _ = work;
    (a(), b())
}
