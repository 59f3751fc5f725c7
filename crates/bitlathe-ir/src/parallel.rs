//! Sharing the work on one module among threads.
//!
//! The calling thread starts on the work while the others wake, since a kernel's link is over in milliseconds.

use alloc::vec::Vec;

/// Below this many instructions, starting threads costs more than it saves.
#[cfg(feature = "parallel")]
const LEAST_WORK: usize = 8_000;

/// Runs `job` on consecutive runs of `items`, and returns the results in order.
///
/// `work` counts the instructions or nodes of an item. How the items are cut depends on the machine, so what a caller
/// makes of the results must not.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn map_runs<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> usize, job: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if let total @ LEAST_WORK.. = items.iter().map(&work).sum() {
        let threads = rayon::current_num_threads().min(2 * total / LEAST_WORK);
        // Several runs a thread even out threads that start late.
        let (share, mut gathered) = (total / (6 * threads), 0);
        let runs = items.split_inclusive(|item| {
            gathered = work(item) + if gathered < share { gathered } else { 0 };
            gathered >= share
        });
        return map_on(threads, &runs.collect::<Vec<_>>(), |run| job(run));
    }
    alloc::vec![job(items)]
}

/// Each of the threads takes the next item that none has taken.
#[cfg(feature = "parallel")]
fn map_on<T: Sync, R: Send>(threads: usize, items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    use core::sync::atomic::{AtomicUsize, Ordering};

    let taken = AtomicUsize::new(0);
    let take_all = || {
        let positions = core::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
        positions.map_while(|position| Some((position, job(items.get(position)?)))).collect::<Vec<_>>()
    };
    let mut of_helpers: Vec<_> = (1..threads).map(|_| Vec::new()).collect();
    let mut results = rayon::in_place_scope(|scope| {
        of_helpers.iter_mut().for_each(|results| scope.spawn(|_| *results = take_all()));
        take_all()
    });
    results.extend(of_helpers.into_iter().flatten());
    results.sort_unstable_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs both jobs, side by side if `work` is enough.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn join<A: Send, B>(work: usize, aside: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    #[cfg(feature = "parallel")]
    if work >= LEAST_WORK {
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
        let runs = map_runs(&items, |&work| work, <[usize]>::to_vec);
        assert_eq!(runs.concat(), items);
        assert_eq!(runs[0], [0, 1, 2, 1_000_000]);
    }
}
