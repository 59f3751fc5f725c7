//! Decoding the next batch of inputs on other threads while this thread links the batch before it.

use alloc::vec::Vec;

use crate::Result;
use crate::ir::parallel::map_meanwhile;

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
        let work = if is_last && ready.is_empty() { 0 } else { usize::MAX };
        let consume_ready = || ready.into_iter().try_fold(state, &mut consume);
        let (consumed, prepared) = map_meanwhile(work, batch, &prepare, consume_ready);
        (state, ready) = (consumed?, prepared);
        if is_last {
            return ready.into_iter().try_fold(state, consume);
        }
    }
}
