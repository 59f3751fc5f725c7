//! Putting a [`Loader`] aside after one link, to go on from there in the next.

use super::{Decoding, Loader, Progress};
use crate::budget::Budget;
use crate::index::Index;

/// A reader that has spent more bytes than this on bodies is not kept.
const LARGEST_KEPT: u64 = 16 << 20;

/// What a reader has decoded, for a later reader of the same library to go on from.
#[doc(hidden)]
pub struct Decoded {
    decoder: Decoding<(), ()>,
    progress: Progress,
}

impl<'a> Loader<'a> {
    /// Each link has the whole budget, so that none fails for what another decoded.
    pub(crate) fn resume(index: &'a Index, stream: &'a [u8], decoded: Decoded) -> Self {
        Self { decoder: decoded.decoder.with_file(index, stream, index.budget), progress: decoded.progress }
    }

    pub(crate) fn suspend(self) -> Option<Decoded> {
        let Self { decoder, mut progress } = self;
        // Of two that share a name, the one decoded later is renamed, and a link would see which that was.
        let inherited = progress.inherited.or_else(|| decoder.index.has_unique_names(decoder.stream).then_some(0))?;
        let whole = decoder.index.budget;
        let size = inherited + (whole.bytes_left() - decoder.budget.bytes_left());
        progress.inherited = Some(size);
        (size <= LARGEST_KEPT.min(whole.bytes_left()))
            .then(|| Decoded { decoder: decoder.with_file((), (), whole), progress })
    }
}

impl<I, S> Decoding<I, S> {
    fn with_file<J, T>(self, index: J, stream: T, budget: Budget) -> Decoding<J, T> {
        Decoding {
            index,
            stream,
            budget,
            module: self.module,
            types: self.types,
            groups: self.groups,
            attribute_lists: self.attribute_lists,
            values: self.values,
            metadata: self.metadata,
            unloaded: self.unloaded,
            unfilled_structs: self.unfilled_structs,
            unfilled_nodes: self.unfilled_nodes,
            words: self.words,
            node: self.node,
            text: self.text,
        }
    }
}
