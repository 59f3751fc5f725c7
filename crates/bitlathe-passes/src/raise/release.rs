//! The release in which each form that raising converts came to an end.

use bitlathe_ir::{AttrKind, Release};

/// Something that a release expects, and that older modules may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// A subprogram names its unit, and types are not referred to by name. LLVM still reads every layout since.
    LastingDebugLayouts,
    /// `DIExpression` is at version 3.
    ExpressionVersion3,
    /// `llvm.dbg.value` has no offset.
    DebugValueWithoutOffset,
    /// Loads, stores and allocas state their alignment.
    StatedAlignment,
    /// `atomicrmw` and `cmpxchg` state theirs.
    StatedAtomicAlignment,
    /// An x86 interrupt handler's frame is `byval`.
    InterruptFrameByVal,
    /// `llvm.preserve.*.access.index` takes `elementtype`.
    AccessIndexElementType,
    /// Indirect operands of inline assembly take `elementtype`.
    AsmElementType,
    /// ARM's exclusive loads and stores take `elementtype`.
    ExclusiveElementType,
    /// Of two `PIC Level` or `PIE Level` flags the greater wins.
    HighestCodeLevel,
    /// Of two branch-protection flags the lesser wins.
    LowestBranchProtection,
    /// Of two `PIC Level` flags the lesser wins.
    LowestPicLevel,
    /// `amdgpu_code_object_version` is `amdhsa_code_object_version`.
    AmdhsaFlagName,
    /// A lifetime marker has no size.
    UnsizedLifetimes,
}

impl Change {
    pub(super) fn is_in(self, release: Release) -> bool {
        release
            >= match self {
                Self::LastingDebugLayouts => Release::new(3, 9),
                Self::ExpressionVersion3 | Self::HighestCodeLevel => Release::major(5),
                Self::DebugValueWithoutOffset => Release::major(6),
                Self::StatedAlignment => Release::major(11),
                Self::InterruptFrameByVal => Release::major(12),
                Self::StatedAtomicAlignment | Self::AccessIndexElementType => Release::major(13),
                Self::AsmElementType => Release::major(14),
                Self::ExclusiveElementType | Self::LowestBranchProtection => Release::major(15),
                Self::LowestPicLevel => Release::major(16),
                Self::AmdhsaFlagName => Release::major(19),
                Self::UnsizedLifetimes => Release::major(22),
            }
    }
}

/// Whether `release` spells this attribute of a pointer with the type pointed to.
pub(super) fn names_pointee(kind: AttrKind, release: Release) -> bool {
    match kind {
        AttrKind::BYVAL => release >= Release::major(9),
        AttrKind::SRET => release >= Release::major(12),
        AttrKind::INALLOCA => release >= Release::major(13),
        _ => false,
    }
}

/// The releases on either side of a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) from: Release,
    pub(super) to: Release,
}

impl Span {
    pub(super) fn crosses(self, change: Change) -> bool {
        change.is_in(self.to) && !change.is_in(self.from)
    }

    pub(super) fn goes_down(self) -> bool {
        self.to < self.from
    }

    pub(super) fn goes_up(self) -> bool {
        self.to > self.from
    }

    pub(super) fn newer(self) -> Release {
        self.from.max(self.to)
    }
}
