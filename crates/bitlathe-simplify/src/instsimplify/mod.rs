//! `instsimplify`: replaces an instruction by a constant, or by a value that exists already. It never adds one.

mod bounds;
mod identities;

use bitlathe_ir::analysis::ControlFlowGraph;
use bitlathe_ir::edit::Editor;
use bitlathe_ir::fold::Folder;
use bitlathe_ir::{Inst, InstId, Module, Op, TypeId, Value};
use smallvec::SmallVec;

use crate::functions::optimisable_functions;
use identities::Identities;

/// Replaces each instruction that folds to a constant or always equals an earlier value, as LLVM's `instsimplify` does.
///
/// The operands that this leaves unused stay, for [`eliminate_dead_code`](crate::eliminate_dead_code) to remove.
pub fn simplify_instructions(module: &mut Module) {
    let mut folder = Folder::new(module);
    for function in optimisable_functions(module) {
        module.edit(function, |editor| run(editor, &mut folder));
    }
}

/// Runs on one function, and says whether it changed.
pub(crate) fn run(editor: &mut Editor<'_>, folder: &mut Folder) -> bool {
    folder.enter_function(editor.module(), editor.function());
    let mut changed = false;
    // This order simplifies operands before their users, so one sweep follows a whole chain. It also skips unreachable
    // blocks, where an instruction may be its own operand.
    for block in ControlFlowGraph::of(editor.body()).reverse_post_order() {
        let mut next = editor.body().first_inst(block);
        while let Some(inst) = next {
            next = editor.body().next_inst(inst);
            if let Some(value) = simpler_value(editor, folder, inst) {
                editor.replace(inst, value);
                changed = true;
            }
        }
    }
    changed
}

fn simpler_value(editor: &mut Editor<'_>, folder: &mut Folder, inst: InstId) -> Option<Value> {
    let Inst { op, ty, .. } = *editor.body().inst(inst);
    if ty == TypeId::VOID {
        return None;
    }
    let value = if let Op::Phi(_) = op {
        sole_incoming_value(editor, inst)
    } else {
        let operands: SmallVec<[Value; 4]> = editor.body().operands(inst).into();
        folder.fold(editor.module_mut(), op, ty, &operands).or_else(|| Identities::new(editor, ty).find(op, &operands))
    };
    value.filter(|&value| value != inst.into() && editor.type_of(value) == ty)
}

/// The value that a phi has on every edge, not counting the edges on which its incoming value is the phi itself.
fn sole_incoming_value(editor: &Editor<'_>, phi: InstId) -> Option<Value> {
    let mut values = editor.body().as_phi(phi)?.incoming().map(|(value, _)| value).filter(|&value| value != phi.into());
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
