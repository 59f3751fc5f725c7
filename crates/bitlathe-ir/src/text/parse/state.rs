//! What the parser remembers about attribute groups, numbered nodes, and the values and blocks of bodies.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;

use super::tables::{NameTable, TextName};
use crate::{Align, AttrSetId, BlockId, GlobalId, IdMap, MetaId, TypeId, Value};

/// A set of function attributes. Text writes the function's alignment among them, but a module stores it separately.
#[derive(Clone, Copy)]
pub(super) struct AttrGroup {
    pub set: AttrSetId,
    pub align: Option<Align>,
}

/// How far a numbered node has been read.
#[derive(Clone, Copy)]
pub(super) enum NodeDefinition {
    /// The node's text runs from `start`, just after its `=`, to `end`.
    Unread {
        start: usize,
        end: usize,
    },
    /// The node is being read. It already has an id only if one of its operands led back to it.
    Open(Option<MetaId>),
    Done(MetaId),
}

/// The names of the body being read.
#[derive(Default)]
pub(super) struct LocalSymbols {
    pub function: Option<GlobalId>,
    pub defined: NameTable<(Value, TypeId)>,
    /// Each use of a value before its definition: the name, the type that the use gave it, and the offset in the text.
    pub early_values: Vec<(TextName, TypeId, usize)>,
    /// The blocks that were used before their label.
    pub early_blocks: NameTable<BlockId>,
    /// The offset of the first use of each of `early_blocks`.
    pub first_uses: Vec<(BlockId, usize)>,
}

/// The blocks that `blockaddress` can name from outside their function.
#[derive(Default)]
pub(super) struct BlockLabels {
    /// Every block that has been read. Few are ever named by a `blockaddress`, so they enter `blocks` only on demand.
    pub all: Vec<(TextName, BlockId)>,
    /// For each function, the range of `all` that has not entered `blocks` yet.
    pub runs: IdMap<GlobalId, Range<usize>>,
    pub blocks: HashMap<(GlobalId, TextName), BlockId>,
    /// For each function whose body has not been read, the blocks that a `blockaddress` named, with the offsets. These
    /// blocks are given the body's first ids.
    pub promised: HashMap<GlobalId, Vec<(TextName, usize)>>,
}
