//! Which calls each mode wants inlined, and the refusals that name a mode.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{AttrKind, AttrsId, Escaped, GlobalId, LimitExceeded, Module, Slot};

use super::summary::Summary;
use crate::{Error, ErrorKind};

/// The most instructions that a small function has. Device libraries' wrappers have far fewer.
pub(super) const SMALL_SIZE: u64 = 32;

/// The most that a small function weighs with its debug info, which would otherwise pile up along a chain of wrappers.
const SMALL_WEIGHT: u64 = 16 * SMALL_SIZE;

/// An inlined callee's stack slots last as long as the caller does, so inlining can overflow a stack that was large
/// enough. These bound the bytes that optional inlining adds to one frame, unless the callee's frame is negligible.
const ADDED_FRAME: u64 = 64 << 10;
const ADDED_RECURSIVE_FRAME: u64 = 256;
const NEGLIGIBLE_FRAME: u64 = 128;

/// Which calls [`inline`](super::inline) replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InlineMode {
    /// `always-inline`: those where the callee or the call is `alwaysinline`.
    Always,
    /// `inline`: also calls of small functions, and the only call of an internal function, except in `optnone` functions.
    ///
    /// A function is small if it has at most 32 instructions, or will have once the call's constant arguments are folded in.
    Small,
    /// `inline<all>`: every call that can be inlined, whatever `noinline` and `optnone` say. Recursion is an error.
    All,
}

/// What a mode says about one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Demand {
    /// Inline it if that is possible.
    Forced,
    /// Inline it if that is possible, and costs little.
    Optional,
}

impl InlineMode {
    /// How much this mode wants a call of `callee` that has `call_attrs` inlined, if at all.
    pub(super) fn demand(self, module: &Module, call_attrs: AttrsId, callee: GlobalId) -> Option<Demand> {
        let call_has = |kind| module.find_attr(call_attrs, Slot::Function, kind).is_some();
        let callee_has = |kind| module.has_attr(callee, Slot::Function, kind);
        match self {
            Self::All => Some(Demand::Forced),
            _ if call_has(AttrKind::NOINLINE) || callee_has(AttrKind::OPTNONE) => None,
            _ if call_has(AttrKind::ALWAYSINLINE) || callee_has(AttrKind::ALWAYSINLINE) => Some(Demand::Forced),
            Self::Small if !callee_has(AttrKind::NOINLINE) => Some(Demand::Optional),
            _ => None,
        }
    }

    fn pass_name(self) -> &'static str {
        match self {
            Self::Always => "always-inline",
            Self::Small => "inline",
            Self::All => "inline<all>",
        }
    }

    /// The refusal for growing `function` past the limit.
    pub(super) fn too_large(self, module: &Module, function: GlobalId, exceeded: LimitExceeded) -> Error {
        let reason = format_args!("inlining its calls would go {exceeded}");
        self.refusal(ErrorKind::Limit(exceeded.limit), module, function, reason)
    }

    /// The refusal for a cycle of calls, in which each function calls the next and the last calls the first.
    pub(super) fn recursion(self, module: &Module, cycle: &[GlobalId]) -> Error {
        const MOST_SHOWN: usize = 16;
        let name = |&function: &GlobalId| alloc::format!("@{}", Escaped(module.global_name(function)));
        let mut steps: Vec<_> = cycle.iter().take(MOST_SHOWN).map(name).collect();
        steps.extend((cycle.len() > MOST_SHOWN).then(|| "...".to_string()));
        steps.extend(cycle.first().map(name));
        let message = format_args!("{}: recursion cannot be inlined: {}", self.pass_name(), steps.join(" calls "));
        let error = Error::new(ErrorKind::Unsupported, message);
        cycle.iter().fold(error, |error, &function| error.about(module.global_name(function)))
    }

    pub(super) fn refusal(
        self,
        kind: ErrorKind,
        module: &Module,
        function: GlobalId,
        reason: impl fmt::Display,
    ) -> Error {
        Error::in_pass(kind, self.pass_name(), module.global_name(function), reason)
    }
}

/// Whether a callee is small enough to copy to each of its calls.
pub(super) fn is_small(callee: &Summary) -> bool {
    callee.size <= SMALL_SIZE && callee.weight <= SMALL_WEIGHT
}

/// Whether a callee is worth examining with its constant arguments. The whole of it is copied before the rest is folded away.
pub(super) fn may_fold_to_small(callee: &Summary) -> bool {
    callee.size <= 16 * SMALL_SIZE && callee.weight <= 4 * SMALL_WEIGHT
}

/// Whether a caller whose frame has already grown by `added` bytes can take the callee's frame too.
pub(super) fn frame_fits(callee: &Summary, added: u64, caller_is_recursive: bool) -> bool {
    let total = added.saturating_add(callee.frame_bytes);
    match caller_is_recursive {
        true => callee.frame_bytes == 0 || total <= ADDED_RECURSIVE_FRAME,
        false => callee.frame_bytes <= NEGLIGIBLE_FRAME || total <= ADDED_FRAME,
    }
}
