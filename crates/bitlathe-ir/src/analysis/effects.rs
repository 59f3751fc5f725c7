//! What an instruction may do besides giving a result. Where the IR promises nothing, the answer is the cautious one.

use super::views::CallSite;
use crate::{AttrKind, Body, CallForm, Const, InstId, Module, Op};

/// Effects of instructions.
impl Body {
    /// Whether the instruction may read memory. A volatile or atomic store counts, as it is ordered with other
    /// accesses.
    pub fn may_read_memory(&self, module: &Module, inst: InstId) -> bool {
        self.reads_and_writes(module, inst).0
    }

    /// Whether the instruction may write memory. A volatile or atomic load counts, as it is ordered with other
    /// accesses.
    pub fn may_write_memory(&self, module: &Module, inst: InstId) -> bool {
        self.reads_and_writes(module, inst).1
    }

    /// Whether the instruction may raise an exception or pass one on, to a pad in this function or to the caller.
    pub fn may_unwind(&self, module: &Module, inst: InstId) -> bool {
        match self.inst(inst).op {
            Op::Call(_) => self.as_call(module, inst).is_none_or(|site| !site.has_function_attr(AttrKind::NOUNWIND)),
            Op::Resume | Op::CleanupRet | Op::CatchSwitch { .. } => true,
            _ => false,
        }
    }

    /// Whether the instruction may write memory, unwind, or never return.
    ///
    /// An instruction without side effects can still be undefined for some operands, as a division by zero is. So it
    /// may be deleted, but it may not always be moved to where it would run more often.
    pub fn has_side_effects(&self, module: &Module, inst: InstId) -> bool {
        match self.as_call(module, inst) {
            Some(site) => {
                call_reads_and_writes(module, &site).1
                    || !site.has_function_attr(AttrKind::NOUNWIND)
                    || !will_return(module, &site)
            }
            None => self.may_write_memory(module, inst) || self.may_unwind(module, inst),
        }
    }

    /// Whether the instruction may be erased if nothing uses its result.
    ///
    /// That needs an instruction without [side effects](Self::has_side_effects) that is not a terminator, an exception
    /// pad or [debug info](Self::is_debug_inst).
    pub fn is_removable_when_unused(&self, module: &Module, inst: InstId) -> bool {
        let op = &self.inst(inst).op;
        if op.is_terminator() || op.is_exception_pad() || self.is_debug_inst(module, inst) {
            return false;
        }
        // `llvm.stacksave` claims to write memory only so that it keeps its place among the allocas.
        let saves_stack = |site: CallSite<'_>| site.intrinsic_name().is_some_and(|name| name.starts_with(b"stacksave"));
        !self.has_side_effects(module, inst) || self.as_call(module, inst).is_some_and(saves_stack)
    }

    fn reads_and_writes(&self, module: &Module, inst: InstId) -> (bool, bool) {
        match self.inst(inst).op {
            Op::Load(access) => (true, access.volatile || access.atomic.is_some()),
            Op::Store(access) => (access.volatile || access.atomic.is_some(), true),
            Op::Fence(_) | Op::CmpXchg(_) | Op::AtomicRmw(..) | Op::VaArg | Op::CatchPad | Op::CatchRet => (true, true),
            Op::Call(_) => self.as_call(module, inst).map_or((true, true), |site| call_reads_and_writes(module, &site)),
            _ => (false, false),
        }
    }
}

fn call_reads_and_writes(module: &Module, site: &CallSite<'_>) -> (bool, bool) {
    if matches!(module.as_constant(site.callee), Some(Const::InlineAsm(asm)) if asm.side_effects) {
        return (true, true);
    }
    let effects = module.call_memory_effects(&site.call, site.callee);
    (effects.reads(), effects.writes())
}

/// Whether a call that writes no memory is known to come back.
fn will_return(module: &Module, site: &CallSite<'_>) -> bool {
    // Before the attribute `mustprogress` existed, LLVM assumed that all code without other effects terminates.
    let assumes_progress = module.dialect().release() < AttrKind::MUSTPROGRESS.since();
    let is_promised = site.has_function_attr(AttrKind::WILLRETURN) || assumes_progress;
    is_promised && !site.has_function_attr(AttrKind::NORETURN) && site.call.form != CallForm::MustTail
}
