//! Steps that several rewrites share: finding the calls of a builtin, and deleting symbols afterwards.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Expansion, GlobalUses};
use bitlathe_ir::{Body, Const, GlobalId, InstId, Module};

use crate::dead_globals::delete_globals;

/// The position of the first argument among a call's operands. The callee comes before it.
pub(super) const FIRST_ARGUMENT: usize = 1;

/// A `call` of a known function.
#[derive(Clone, Copy)]
pub(super) struct DirectCall {
    pub(super) inst: InstId,
    pub(super) callee: GlobalId,
}

/// Each function that directly calls a wanted callee, with those calls in order. An `invoke` does not count as a call.
pub(super) fn direct_calls(module: &Module, is_wanted: impl Fn(GlobalId) -> bool) -> Vec<(GlobalId, Vec<DirectCall>)> {
    let calls_in = |body: &Body| -> Vec<DirectCall> {
        let calls =
            body.insts().filter_map(|inst| Some(DirectCall { inst, callee: body.direct_callee(module, inst)? }));
        calls.filter(|call| is_wanted(call.callee) && !body.inst(call.inst).op.is_terminator()).collect()
    };
    module.bodies().map(|(function, body)| (function, calls_in(body))).filter(|(_, calls)| !calls.is_empty()).collect()
}

/// The function with this name.
pub(super) fn find_function(module: &Module, name: &str) -> Option<GlobalId> {
    module.find_global(name).filter(|&global| module.global(global).is_function())
}

/// Deletes those of `candidates` that are declarations and have no use left.
pub(super) fn delete_unused_declarations(module: &mut Module, candidates: &[GlobalId]) {
    let uses = GlobalUses::of_only(module, candidates.iter().copied());
    let unused = candidates.iter().copied().filter(|&global| module.is_declaration(global) && !uses.is_used(global));
    delete(module, &unused.collect::<Vec<_>>());
}

/// Deletes globals that only metadata still uses.
///
/// Where a debug intrinsic gives such a global as the location of a source variable, the location becomes `undef`.
pub(crate) fn delete(module: &mut Module, doomed: &[GlobalId]) {
    let mentions = Expansion::of_globals(module, doomed.iter().copied());
    for (function, calls) in direct_calls(module, |callee| module.global_name(callee).starts_with(b"llvm.dbg.")) {
        module.edit(function, |editor| {
            for DirectCall { inst, .. } in calls {
                let wrapped = editor.body().operands(inst).get(FIRST_ARGUMENT).and_then(|operand| operand.as_meta());
                let location = wrapped.and_then(|wrapped| editor.module().meta_value(wrapped));
                if let Some(ty) = location.filter(|&value| mentions.covers(value)).map(|value| editor.type_of(value)) {
                    let undef = editor.module_mut().intern_const(ty, Const::Undef);
                    editor.set_operand(inst, FIRST_ARGUMENT, undef);
                }
            }
        });
    }
    delete_globals(module, doomed);
}
