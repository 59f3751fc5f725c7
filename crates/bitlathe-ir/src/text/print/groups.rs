//! The numbers of attribute groups, the `#0` in `attributes #0 = { ... }`.

use alloc::vec::Vec;

use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::IndexMap;

use super::intrinsics::PrintedIntrinsic;
use crate::{Attr, AttrSetId, IdMap};

/// The sets of function attributes that have been given a number.
#[derive(Clone, Default)]
pub(super) struct GroupNumbers {
    pub numbers: IdMap<AttrSetId, Option<u32>>,
    /// The numbers for declarations of intrinsics, which may print with other attributes than their set holds.
    pub intrinsics: HashMap<(AttrSetId, PrintedIntrinsic), Option<u32>>,
    /// The groups in order of number: the attributes as they print, and where the text of their comment is cached.
    pub contents: IndexMap<Vec<Attr>, (u32, u32), DefaultHashBuilder>,
}

impl GroupNumbers {
    /// The number for these attributes. Different sets that print the same share a number.
    pub(super) fn number(&mut self, attrs: Vec<Attr>) -> Option<u32> {
        (!attrs.is_empty()).then(|| self.contents.insert_full(attrs, (0, 0)).0 as u32)
    }
}
