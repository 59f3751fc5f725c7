//! The debug info of global variables. In release 3.9 the node named its global; since then the global has the node as
//! an attachment, inside a `DIGlobalVariableExpression`.

use alloc::vec::Vec;

use bitlathe_ir::debug_info::dwarf::{OP_CONSTU, OP_STACK_VALUE};
use bitlathe_ir::{Attachment, Feature, Field, GlobalId, Meta, MetaId, Module, Node, NodeKind, Release, Shape, Source};

use super::nodes::{listed, unit_lists};
use crate::Result;
use crate::raise::state::Raising;

fn is_variable(module: &Module, id: MetaId) -> bool {
    module.node(id).is_some_and(|node| node.kind() == NodeKind::GlobalVariable)
}

pub(in crate::raise) fn any_is_bare(module: &Module, _: Release) -> bool {
    let has_one = |units: &Vec<MetaId>| {
        listed(module, units[0], Field::Globals).into_iter().flatten().any(|id| is_variable(module, id))
    };
    !module.dialect().has(Feature::VariableAttachments) && unit_lists(module, Field::Globals).iter().any(has_one)
}

pub(in crate::raise) fn wrap_in_expressions(raising: &mut Raising, source: &mut dyn Source) {
    let module = source.module_mut();
    for units in unit_lists(module, Field::Globals) {
        let mut globals = listed(module, units[0], Field::Globals);
        for entry in globals.iter_mut().flatten() {
            if is_variable(module, *entry) {
                *entry = wrap(raising, module, *entry);
            }
        }
        let list = module.add_tuple(globals);
        units.into_iter().for_each(|unit| module.set_node_reference(unit, Field::Globals, Some(list)));
    }
}

fn wrap(raising: &mut Raising, module: &mut Module, variable: MetaId) -> MetaId {
    let named = module.node(variable).and_then(|node| module.meta_value(node.reference(Field::Variable)?));
    module.set_node_reference(variable, Field::Variable, None);
    // A variable that was optimised away named its constant value instead. The first word is the version, 3.
    let words: &[u64] = match named.and_then(|value| module.as_int(value)) {
        Some(number) => &[3 << 1, OP_CONSTU, number, OP_STACK_VALUE],
        None => &[3 << 1],
    };
    let expression = module.add_meta(Meta::Node(Node::new(Shape::EXPRESSION, false, words)));
    let mut wrapper = Node::new(Shape::GLOBAL_VARIABLE_EXPRESSION, true, &[0; 3]).to_buf();
    wrapper.set_reference(Field::Var, Some(variable));
    wrapper.set_reference(Field::Expr, Some(expression));
    let wrapper = module.add_meta(wrapper.as_meta());
    if let Some(global) = named.and_then(|value| value.as_global()).filter(|&id| module.global(id).is_variable()) {
        raising.debug.variables[global].push(wrapper);
    }
    wrapper
}

/// A lazy source sets the attachments of a global when it loads it, so they cannot be added any earlier.
pub(in crate::raise) fn attach(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let nodes = core::mem::take(&mut raising.debug.variables[id]);
    if !nodes.is_empty() && raising.debug.stripper.is_none() {
        let module = source.module_mut();
        let kind = module.intern_str("dbg");
        let mut attachments = module.attachments(module.global(id).attachments).to_vec();
        attachments.extend(nodes.into_iter().map(|node| Attachment { kind, node }));
        module.global_mut(id).attachments = module.intern_attachments(&attachments);
    }
    Ok(())
}
