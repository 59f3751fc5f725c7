//! `DIExpression`s, which reached their present version 3 in release 5.

use alloc::vec::Vec;

use bitlathe_ir::debug_info::dwarf::{OP_DEREF, OP_FRAGMENT};
use bitlathe_ir::debug_info::expression_elements;
use bitlathe_ir::{GlobalId, Meta, MetaId, Module, Node, Shape, Source, Value};

use crate::Result;
use crate::raise::state::Raising;

const VERSION: u64 = 3;

/// This cannot be left to LLVM's reader: one old expression makes it rewrite the declares of the whole module, those
/// from newer inputs included.
pub(in crate::raise) fn upgrade(raising: &mut Raising, module: &mut Module, id: MetaId) {
    // The first word of the record holds the version above the bit for `distinct`.
    if let Some(node) = module.node(id).filter(|node| node.shape() == Shape::EXPRESSION)
        && let [first, ..] = node.words()
        && let version @ 0..VERSION = first >> 1
    {
        raising.debug.declares_state_deref |= version < 2;
        let words = expression_words(&expression_elements(node));
        module.set_meta(id, Meta::Node(Node::new(Shape::EXPRESSION, node.is_distinct(), &words)));
    }
}

/// Old front ends marked an argument that is passed by reference with a `DW_OP_deref`, which a declare now implies.
pub(in crate::raise) fn drop_deref_from_declares(
    raising: &mut Raising,
    source: &mut dyn Source,
    id: GlobalId,
) -> Result<()> {
    let declare = source.module().find_global("llvm.dbg.declare").filter(|_| raising.debug.declares_state_deref);
    let Some(declare) = declare else { return Ok(()) };
    source.module_mut().change_insts_of(id, |module, body, inst| {
        if body.direct_callee(module, inst) == Some(declare)
            && let [_, address, _, expression] = body.operands_mut(inst)
            && address.as_arg().is_some()
        {
            *expression = edit_expression(module, *expression, |elements| {
                if elements.first() == Some(&OP_DEREF) {
                    elements.remove(0);
                }
            });
        }
    });
    Ok(())
}

/// An expression that describes what lies at the address that `expression` computes.
pub(in crate::raise) fn with_deref(module: &mut Module, expression: Value) -> Value {
    edit_expression(module, expression, |elements| elements.insert(before_fragment(elements), OP_DEREF))
}

fn expression_words(elements: &[u64]) -> Vec<u64> {
    [&[VERSION << 1], elements].concat()
}

fn edit_expression(module: &mut Module, expression: Value, edit: impl FnOnce(&mut Vec<u64>)) -> Value {
    let node = expression.as_meta().and_then(|id| module.node(id)).filter(|node| node.shape() == Shape::EXPRESSION);
    let Some(mut elements) = node.map(|node| node.tail().to_vec()) else { return expression };
    edit(&mut elements);
    module.add_meta(Meta::Node(Node::new(Shape::EXPRESSION, false, &expression_words(&elements)))).into()
}

/// Where the operations end: a fragment is always last.
fn before_fragment(elements: &[u64]) -> usize {
    match elements {
        [operations @ .., OP_FRAGMENT, _, _] => operations.len(),
        _ => elements.len(),
    }
}
