//! Decoding the next batch of inputs on other threads while this thread links the batch before it.

use alloc::vec::Vec;

use crate::Result;

/// How many bytes of input are prepared at a time. A module in memory is about ten times its file.
const BATCH_BYTES: usize = 1 << 20;

/// Calls `prepare` on each item, and `consume` on each result in the order of the items. It stops at the first error.
pub(super) fn fold<T: Send, R: Send, S>(
    mut items: impl Iterator<Item = T>,
    size: impl Fn(&T) -> usize,
    prepare: impl Fn(T) -> R + Sync,
    mut state: S,
    mut consume: impl FnMut(S, R) -> Result<S>,
) -> Result<S> {
    let mut ready: Vec<R> = Vec::new();
    loop {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(item) = items.next()
        {
            bytes += size(&item);
            batch.push(item);
        }
        let is_last = bytes < BATCH_BYTES;
        // A small link is over before threads would have started.
        let worth_threads = !is_last || !ready.is_empty();
        let consume_ready = || ready.into_iter().try_fold(state, &mut consume);
        let (consumed, prepared) = map_meanwhile(batch, &prepare, worth_threads, consume_ready);
        (state, ready) = (consumed?, prepared);
        if is_last {
            return ready.into_iter().try_fold(state, consume);
        }
    }
}

/// Runs `job` on this thread, and applies `map` to the `items`. With threads the two happen at the same time; without
/// them the job comes first.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
fn map_meanwhile<T: Send, R: Send, J>(
    items: Vec<T>,
    map: &(impl Fn(T) -> R + Sync),
    worth_threads: bool,
    job: impl FnOnce() -> J,
) -> (J, Vec<R>) {
    #[cfg(feature = "parallel")]
    if worth_threads && crate::ir::parallel::thread_count() > 1 {
        use rayon::prelude::*;
        let mut mapped = Vec::new();
        let done = rayon::in_place_scope(|scope| {
            scope.spawn(|_| mapped = items.into_par_iter().map(map).collect());
            job()
        });
        return (done, mapped);
    }
    (job(), items.into_iter().map(map).collect())
}
