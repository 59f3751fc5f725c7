//! The state of one input while it is linked: what its globals stand for, and which are still to be copied.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdMap, IdSet, Value};

use super::files::FileIndex;
use super::resolve::VariableSizes;
use super::structs::StructMatcher;

/// How much of an input is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ImportMode {
    /// Every definition, apart from discardable ones that nothing uses.
    Whole,
    /// The definitions that the output declares, and those that they mention in turn: llvm-link's `--only-needed`.
    Needed,
    /// Only what a search of all libraries picks. If a body mentions another symbol of its own library, that symbol is
    /// declared and searched for, since an earlier library may define it too.
    Library,
}

/// What is being copied, which decides what happens when the copy mentions a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CopyPhase {
    /// Code and data. The global is linked or declared.
    Definitions,
    /// The targets of aliases and ifuncs. An alias must keep pointing at its own input's definition, so if another
    /// input's definition has won the name, the alias gets an internal copy.
    Aliases,
    /// Module-level metadata, which keeps nothing alive. A global that is not in the output by now becomes null.
    Metadata,
}

/// A global of the input and its global in the output, which has not been given its contents yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct PendingCopy {
    pub(super) source: GlobalId,
    pub(super) target: GlobalId,
}

/// The ids in these tables are those of the input, unless they are called a target.
pub(super) struct Bindings {
    pub(super) file: FileIndex,
    pub(super) mode: ImportMode,
    /// Whether this input's definitions replace earlier ones.
    pub(super) overriding: bool,
    pub(super) phase: CopyPhase,
    /// The address in the output that each global stands for, once it has been mentioned.
    pub(super) values: IdMap<GlobalId, Option<Value>>,
    /// The definitions that the output takes from this input.
    pub(super) taken: IdSet<GlobalId>,
    /// The internal copies that were made in [`CopyPhase::Aliases`].
    pub(super) alias_targets: IdMap<GlobalId, Option<GlobalId>>,
    /// Definitions whose bodies or initializers are still to be copied.
    pub(super) pending: VecDeque<PendingCopy>,
    /// The declarations that this input added to the output. Their attachments are copied last.
    pub(super) declared: Vec<PendingCopy>,
    /// The first intrinsic of the output that this input declares with another signature.
    pub(super) clashing_intrinsic: Option<GlobalId>,
    pub(super) structs: StructMatcher,
    pub(super) sizes: VariableSizes,
}

impl Bindings {
    pub(super) fn new(file: FileIndex, mode: ImportMode, overriding: bool) -> Self {
        Self {
            file,
            mode,
            overriding,
            phase: CopyPhase::Definitions,
            values: IdMap::default(),
            taken: IdSet::default(),
            alias_targets: IdMap::default(),
            pending: VecDeque::new(),
            declared: Vec::new(),
            clashing_intrinsic: None,
            structs: StructMatcher::default(),
            sizes: VariableSizes::default(),
        }
    }
}
