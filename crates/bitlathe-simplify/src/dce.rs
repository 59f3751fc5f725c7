//! `dce`: removes the instructions whose results nothing needs.
//!
//! Every instruction is presumed dead until one with a side effect is found to need it. Counting uses instead would
//! keep phis that only feed one another.

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{Body, IdSet, InstId, Module};

use crate::functions::optimisable_functions;

/// Removes the instructions that have no side effects and whose results nothing needs, as LLVM's `adce` does.
///
/// Debug info keeps nothing alive: a variable whose value is removed becomes undefined.
pub fn eliminate_dead_code(module: &mut Module) {
    for function in optimisable_functions(module) {
        module.edit(function, run);
    }
}

/// Runs on one function, and says whether it changed.
pub(crate) fn run(editor: &mut Editor<'_>) -> bool {
    let dead = find_dead(editor.module(), editor.body());
    // Users mostly follow their operands, so going backwards seldom erases a value that is still in use.
    dead.iter().rev().for_each(|&inst| editor.erase(inst));
    !dead.is_empty()
}

fn find_dead(module: &Module, body: &Body) -> Vec<InstId> {
    let code = body.insts().filter(|&inst| !body.is_debug_inst(module, inst));
    let (mut removable, mut pending): (Vec<_>, Vec<_>) =
        code.partition(|&inst| body.is_removable_when_unused(module, inst));
    let mut needed = IdSet::default();
    while let Some(inst) = pending.pop() {
        let operands = body.operands(inst).iter().filter_map(|operand| operand.as_inst());
        pending.extend(operands.filter(|&operand| needed.insert(operand)));
    }
    removable.retain(|&inst| !needed.contains(inst));
    removable
}
