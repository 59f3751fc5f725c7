//! Decoding the next inputs on other threads while the linker takes the last ones.

use alloc::vec::Vec;

use crate::Result;

/// How many bytes of input are prepared at a time. A module in memory is about ten times its file.
const BATCH_BYTES: usize = 1 << 20;

/// Folds the prepared `items` into `state`, in order, up to the first error.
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

/// Runs `job` on this thread, and maps `items` in order: at the same time if there are threads, or else after it.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
fn map_meanwhile<T: Send, R: Send, J>(
    items: Vec<T>,
    map: &(impl Fn(T) -> R + Sync),
    worth_threads: bool,
    job: impl FnOnce() -> J,
) -> (J, Vec<R>) {
    #[cfg(feature = "parallel")]
    if worth_threads {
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
