//! `DIExpression`s with operations that the release does not have.

use bitlathe_ir::debug_info::dwarf::OP_FRAGMENT;
use bitlathe_ir::{Meta, MetaId, Module, Node, Shape};

use crate::release::is_before;

/// Word 0 of an expression in the current version, which is the only one that has new operations.
const CURRENT_VERSION: u64 = 3 << 1;

/// The first release whose verifier and back ends take an operation, and how many arguments follow it.
fn operation(code: u64) -> (u8, usize) {
    match code {
        // deref; dup; swap; xderef; and to mul; not to plus; shl to xor; lit0; stack_value
        0x06 | 0x12 | 0x16 | 0x18 | 0x1a..=0x1e | 0x20..=0x22 | 0x24..=0x27 | 0x30 | 0x9f => (7, 0),
        // constu; plus_uconst
        0x10 | 0x23 => (7, 1),
        OP_FRAGMENT => (7, 2),
        // deref_size; LLVM_tag_offset
        0x94 | 0x1002 => (9, 1),
        // LLVM_convert
        0x1001 => (9, 2),
        // push_object_address
        0x97 => (11, 0),
        // over; reg0 to reg31
        0x14 | 0x50..=0x6f => (12, 0),
        // consts; breg0 to breg31; regx
        0x11 | 0x70..=0x90 => (12, 1),
        // bregx
        0x92 => (12, 2),
        // LLVM_implicit_pointer
        0x1004 => (13, 0),
        // LLVM_arg
        0x1005 => (13, 1),
        // eq to ne
        0x29..=0x2e => (17, 0),
        // LLVM_entry_value
        0x1003 => (17, 1),
        // LLVM_extract_bits_sext and _zext
        0x1006 | 0x1007 => (19, 2),
        _ => (22, 0),
    }
}

/// If the release lacks an operation of the expression, leaves only its fragment, and returns true. Whatever uses the
/// expression must then stop claiming a value.
pub(super) fn clear_if_too_new(module: &mut Module, id: MetaId) -> bool {
    let Some(node) = module.node(id).filter(|node| node.words().first() == Some(&CURRENT_VERSION)) else {
        return false;
    };
    let (mut rest, mut is_too_new, mut kept) =
        (node.tail(), false, smallvec::SmallVec::<[u64; 4]>::from([CURRENT_VERSION].as_slice()));
    while let [code, ..] = *rest {
        let ((since, count), this);
        (since, count) = operation(code);
        (this, rest) = rest.split_at(rest.len().min(1 + count));
        is_too_new |= is_before(module.dialect().release(), since);
        if code == OP_FRAGMENT {
            kept.extend_from_slice(this);
        }
    }
    if is_too_new {
        module.set_meta(id, Meta::Node(Node::new(Shape::EXPRESSION, node.is_distinct(), &kept)));
    }
    is_too_new
}
