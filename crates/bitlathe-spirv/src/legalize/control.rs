//! What SPIR-V asks of a function's blocks and edges.

use alloc::vec::Vec;

use bitlathe_ir::analysis::ControlFlowGraph;
use bitlathe_ir::{BlockId, GlobalId, IdMap, InstId, Module, Op, Type};

use crate::refusal::{Written, refuse};

/// Refuses a function whose stack has no fixed size. SPIR-V allocates each variable once, when its function starts.
pub(super) fn check_stack(module: &Module, function: GlobalId) -> Written<()> {
    let Some(body) = module.body(function) else { return Ok(()) };
    let allocates = |block| body.block_insts(block).any(|inst| matches!(body.inst(inst).op, Op::Alloca(_)));
    if !body.blocks().skip(1).any(allocates) {
        return Ok(());
    }
    // In this order, every block of a cycle lies between the two ends of some edge that leads backwards.
    let order = ControlFlowGraph::of(body).reverse_post_order();
    let mut positions = IdMap::<BlockId, usize>::default();
    order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    let mut earliest_target = usize::MAX;
    for (position, &block) in order.iter().enumerate().rev() {
        earliest_target = body.successors(block).map(|target| positions[target]).fold(earliest_target, usize::min);
        if earliest_target <= position && allocates(block) {
            refuse!("a stack allocation inside a loop makes the size of the stack depend on the run");
        }
    }
    Ok(())
}

/// Turns each `select` of a struct, an array, an image, a sampler or an event into a branch and a phi.
pub(super) fn branch_for_selects(module: &mut Module, function: GlobalId) {
    let Some(body) = module.body(function) else { return };
    let needs_branch = |&inst: &InstId| {
        let ty = body.inst(inst).ty;
        matches!(body.inst(inst).op, Op::Select(_))
            && match module.ty(ty) {
                Type::Struct { .. } | Type::Named(_) | Type::Array { .. } | Type::Target { .. } => true,
                Type::Pointer { .. } => matches!(crate::builtins::handle_type(module, ty), Ok(Some(_))),
                _ => false,
            }
    };
    let selects: Vec<InstId> = body.insts().filter(needs_branch).collect();
    if selects.is_empty() {
        return;
    }
    module.edit(function, |editor| {
        // Going backwards, splitting a block never moves an instruction twice.
        for select in selects.into_iter().rev() {
            let (&[condition, then, otherwise], Some(head)) =
                (editor.body().operands(select), editor.body().block_of(select))
            else {
                continue;
            };
            let branch = editor.insert_if_then(condition, select);
            let (arm, ty) = (editor.body().block_of(branch).unwrap_or(head), editor.type_of(then));
            let phi = editor.before(select).phi(ty, &[(then, arm), (otherwise, head)]);
            editor.replace(select, phi);
        }
    });
}

/// Sends all the edges from one block to a block with phis through one new block.
///
/// A phi of SPIR-V names each predecessor once, while LLVM wants an entry for each edge. Drivers turn SPIR-V back into
/// LLVM IR, so only a phi that satisfies both rules is safe.
pub(super) fn merge_parallel_edges(module: &mut Module, function: GlobalId) {
    let Some(body) = module.body(function) else { return };
    let (mut last_source, mut edges) = (IdMap::<BlockId, Option<BlockId>>::default(), Vec::new());
    for source in body.blocks() {
        for target in body.successors(source).filter(|&target| body.phis(target).next().is_some()) {
            if last_source[target].replace(source) == Some(source) {
                edges.push((source, target));
            }
        }
    }
    // Only a branch and a switch can be split. The other terminators are refused later.
    edges.retain(|&(source, _)| {
        body.terminator(source).is_some_and(|it| matches!(body.inst(it).op, Op::Br | Op::Switch))
    });
    edges.sort_unstable();
    edges.dedup();
    if !edges.is_empty() {
        module.edit(function, |editor| editor.split_edges(&edges));
    }
}
