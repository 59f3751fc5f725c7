//! Drops the debug info of variables and compile units that are no longer in the module.

use alloc::vec::Vec;

use bitlathe_ir::debug_info::dwarf::{OP_CONSTS, OP_CONSTU, OP_STACK_VALUE};
use bitlathe_ir::{AttachmentsId, Field, IdMap, IdSet, MetaId, Module, NodeKind};

const UNITS: &str = "llvm.dbg.cu";

pub(super) fn strip_dead_debug_info(module: &mut Module) {
    let Some(units) = module.find_named_metadata(UNITS).map(<[MetaId]>::to_vec) else { return };
    let with_variables = prune_variables(module, &units);
    let live = reachable(module, with_variables);
    let name = module.intern_str(UNITS);
    module.named_metadata_mut(name).retain(|&unit| live.contains(unit));
}

fn attached(module: &Module, attachments: AttachmentsId) -> impl Iterator<Item = MetaId> {
    module.attachments(attachments).iter().map(|attachment| attachment.node)
}

/// Takes dead variables out of each unit's list, and returns the units that still list any.
fn prune_variables(module: &mut Module, units: &[MetaId]) -> Vec<MetaId> {
    let in_use: IdSet<MetaId> =
        module.variables().flat_map(|id| attached(module, module.global(id).attachments)).collect();
    let (mut pruned, mut with_variables) = (IdMap::<MetaId, Option<MetaId>>::default(), Vec::new());
    for &id in units {
        let Some(list) = module.node(id).and_then(|unit| unit.reference(Field::Globals)) else { continue };
        let kept = *pruned[list].get_or_insert_with(|| {
            let entries = module.node(list).into_iter().flat_map(|list| list.operands());
            let is_live =
                |entry: &Option<MetaId>| entry.is_none_or(|id| in_use.contains(id) || !needs_variable(module, id));
            let (count, kept) = (entries.clone().count(), entries.filter(is_live).collect::<Vec<_>>());
            if kept.len() < count { module.add_tuple(kept) } else { list }
        });
        if kept != list {
            module.set_node_reference(id, Field::Globals, Some(kept));
        }
        with_variables.extend(module.node(kept).and_then(|list| list.operands().next()).map(|_| id));
    }
    with_variables
}

/// Whether an entry in a unit's list of globals is useless once its variable is gone. An entry whose expression is a
/// constant is still useful, as a debugger can show that value.
fn needs_variable(module: &Module, entry: MetaId) -> bool {
    let Some(entry) = module.node(entry).filter(|entry| entry.kind() == NodeKind::GlobalVariableExpression) else {
        return false;
    };
    let expression = entry.reference(Field::Expr).and_then(|expression| module.node(expression));
    !expression.is_some_and(|found| {
        matches!(found.tail(), [OP_CONSTU | OP_CONSTS, _] | [OP_CONSTU | OP_CONSTS, _, OP_STACK_VALUE, ..])
    })
}

/// The metadata that `pending`, the globals and the code refer to, at any depth.
fn reachable(module: &Module, mut pending: Vec<MetaId>) -> IdSet<MetaId> {
    pending.extend(module.globals().flat_map(|id| attached(module, module.global(id).attachments)));
    for (_, body) in module.bodies() {
        for inst in body.insts() {
            pending.extend(body.inst(inst).location);
            pending.extend(attached(module, body.inst(inst).attachments));
            pending.extend(body.operands(inst).iter().filter_map(|operand| operand.as_meta()));
        }
    }
    let mut reached = IdSet::default();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(module.node(id).into_iter().flat_map(|node| node.references()));
        }
    }
    reached
}
