//! What the steps know and remember while they raise one input.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::{ConstantMap, GrowthBudget};
use bitlathe_ir::{AttrsId, ConstId, Dialect, GlobalId, IdMap, IdSet, Limits, MetaId, Release, ReleaseRange, StrId};

use super::rules::rewriter::Declarations;
use super::rules::rule::Verdict;
use crate::strip_debug::Stripper;

/// The raising of one input. Each field after the first three belongs to the file that it is named after.
pub(super) struct Raising {
    /// The release of the input.
    pub(super) from: Release,
    pub(super) target: Dialect,
    /// What expanding constant expressions may still add, in instructions and operands.
    pub(super) budget: GrowthBudget,
    pub(super) alignment: Option<OldLayout>,
    pub(super) attributes: AttributeMemory,
    /// What the module flags asked of every function, if they did.
    pub(super) branch_protection: Option<BranchProtection>,
    pub(super) constants: ConstantMemory,
    pub(super) debug: DebugMemory,
    pub(super) expansion: ExpansionMemory,
    pub(super) intrinsics: IntrinsicMemory,
    /// The input's own data layout string, if it has been replaced.
    pub(super) layout: Option<Vec<u8>>,
    /// The constants that are known to hold no expression that the target release has removed.
    pub(super) refusals: IdSet<ConstId>,
}

impl Raising {
    pub(super) fn new(from: Release, target: Dialect, limits: Limits) -> Self {
        Self {
            from,
            target,
            budget: GrowthBudget::new(&limits),
            alignment: None,
            attributes: AttributeMemory::default(),
            branch_protection: None,
            constants: ConstantMemory::default(),
            debug: DebugMemory::default(),
            expansion: ExpansionMemory::default(),
            intrinsics: IntrinsicMemory::default(),
            layout: None,
            refusals: IdSet::default(),
        }
    }

    /// The release that the input is raised to.
    pub(super) fn to(&self) -> Release {
        self.target.release()
    }

    /// Whether the input is older than `release`, and the target is not.
    pub(super) fn crosses(&self, release: Release) -> bool {
        self.from < release && release <= self.to()
    }
}

/// The release `major` and every later one. A row of a table gives this as the releases that make its change.
pub(super) const fn since(major: u8) -> ReleaseRange {
    ReleaseRange::since(Release::major(major))
}

/// How much of a growing pool a step has looked at. A lazy source adds to its pools as it decodes.
#[derive(Default)]
pub(super) struct PoolCursor(usize);

impl PoolCursor {
    /// The positions that were added since the last call, given how many there are now.
    pub(super) fn advance(&mut self, count: usize) -> core::ops::Range<usize> {
        core::mem::replace(&mut self.0, count)..count
    }
}

/// The data layout that the input was written for.
pub(super) struct OldLayout {
    /// An error if the layout string cannot be parsed.
    pub(super) layouts: Result<TypeLayouts, alloc::string::String>,
    pub(super) includes_atomics: bool,
}

#[derive(Default)]
pub(super) struct AttributeMemory {
    pub(super) upgraded: IdMap<AttrsId, Option<AttrsId>>,
    /// The same for the lists of functions, which have more changes than those of calls.
    pub(super) upgraded_for_functions: IdMap<AttrsId, Option<AttrsId>>,
    /// The functions that had `"amdgpu-unsafe-fp-atomics"="true"`.
    pub(super) unsafe_atomics: IdSet<GlobalId>,
}

/// The protection that ARM's module flags ask for.
#[derive(Clone, Copy)]
pub(super) struct BranchProtection {
    /// Whether each of `branch_protection::SWITCHES` is on.
    pub(super) switches: [bool; 3],
    /// Which functions sign their return address, and with which key.
    pub(super) signing: Option<(&'static str, &'static str)>,
}

#[derive(Default)]
pub(super) struct ConstantMemory {
    pub(super) constants_seen: PoolCursor,
    pub(super) metadata_seen: PoolCursor,
    pub(super) replacements: ConstantMap,
}

#[derive(Default)]
pub(super) struct DebugMemory {
    /// Present if the target release cannot read the input's debug info at all.
    pub(super) stripper: Option<Stripper>,
    pub(super) metadata_seen: PoolCursor,
    pub(super) has_debug_info: bool,
    /// Whether there was an expression from the time before a declare implied a `DW_OP_deref`.
    pub(super) declares_state_deref: bool,
    /// The `DIGlobalVariableExpression`s that each global variable is to get as attachments.
    pub(super) variables: IdMap<GlobalId, Vec<MetaId>>,
}

#[derive(Default)]
pub(super) struct ExpansionMemory {
    pub(super) constants_seen: PoolCursor,
    /// The expressions that the target release has removed, and the constants that hold one.
    pub(super) removed: IdSet<ConstId>,
    pub(super) has_removed: bool,
}

#[derive(Default)]
pub(super) struct IntrinsicMemory {
    pub(super) globals_seen: PoolCursor,
    /// For each declaration that the target release does not have, what happens to its calls, and its original name.
    pub(super) verdicts: IdMap<GlobalId, Option<(Verdict, StrId)>>,
    pub(super) has_verdicts: bool,
    /// The declarations whose calls have been converted.
    pub(super) converted: IdSet<GlobalId>,
    /// Whether old declarations that nothing called are left for LLVM's reader, which keeps them in their new form. In
    /// a link they are deleted, since they would stand in the way of that form.
    pub(super) keeps_uncalled: bool,
    pub(super) declarations: Declarations,
}
