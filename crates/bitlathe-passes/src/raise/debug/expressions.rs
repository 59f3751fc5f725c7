//! `DIExpression`s, which reached their present version 3 in release 5.

use alloc::vec::Vec;

use bitlathe_ir::debug_info::dwarf::{
    OP_BIT_PIECE, OP_CONSTU, OP_DEREF, OP_FRAGMENT, OP_MINUS, OP_PLUS, OP_PLUS_UCONST,
};
use bitlathe_ir::{GlobalId, Meta, MetaId, Module, Node, Shape, Source, Value};

use crate::Result;
use crate::raise::state::Raising;

const VERSION: u64 = 3;

/// This cannot be left to LLVM's reader: one old expression makes it rewrite the declares of the whole module, those
/// from newer inputs included.
pub(in crate::raise) fn upgrade(raising: &mut Raising, module: &mut Module, id: MetaId) {
    // The first word of the record holds the version above the bit for `distinct`.
    if let Some(node) = module.node(id).filter(|node| node.shape() == Shape::EXPRESSION)
        && let [first, elements @ ..] = node.words()
        && let version @ 0..VERSION = first >> 1
    {
        raising.debug.declares_state_deref |= version < 2;
        let words = expression_words(&modern_elements(version, elements));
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

/// Version 1 renamed `bit_piece`, 2 moved a leading `deref` to the end, and 3 removed the operand of `plus` and
/// `minus`.
fn modern_elements(version: u64, old: &[u64]) -> Vec<u64> {
    let mut old = old.to_vec();
    if let (0, [.., piece @ OP_BIT_PIECE, _, _]) = (version, &mut old[..]) {
        *piece = OP_FRAGMENT;
    }
    if version < 2 && old.first() == Some(&OP_DEREF) {
        let end = before_fragment(&old);
        old[..end].rotate_left(1);
    }
    let (mut rest, mut modern) = (&old[..], Vec::new());
    loop {
        let (operation, taken): (&[u64], _) = match *rest {
            [] => return modern,
            [OP_PLUS, offset, ..] => (&[OP_PLUS_UCONST, offset], 2),
            [OP_MINUS, offset, ..] => (&[OP_CONSTU, offset, OP_MINUS], 2),
            [OP_CONSTU, _, ..] => (&rest[..2], 2),
            [OP_FRAGMENT, _, _, ..] => (&rest[..3], 3),
            _ => (&rest[..1], 1),
        };
        modern.extend(operation);
        rest = &rest[taken..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_expressions_mean_the_same_in_version_3() {
        assert_eq!(
            modern_elements(0, &[OP_DEREF, OP_PLUS, 8, OP_BIT_PIECE, 0, 32]),
            [OP_PLUS_UCONST, 8, OP_DEREF, OP_FRAGMENT, 0, 32]
        );
        assert_eq!(modern_elements(1, &[OP_MINUS, OP_PLUS]), [OP_CONSTU, OP_PLUS, OP_MINUS]);
        assert_eq!(modern_elements(2, &[OP_DEREF, OP_CONSTU, OP_MINUS]), [OP_DEREF, OP_CONSTU, OP_MINUS]);
    }
}
