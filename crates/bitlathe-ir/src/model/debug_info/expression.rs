//! The operations of a `DIExpression`, which reached their present version 3 in LLVM 5.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::dwarf::{OP_BIT_PIECE, OP_CONSTU, OP_DEREF, OP_FRAGMENT, OP_MINUS, OP_PLUS, OP_PLUS_UCONST};
use crate::Node;

/// The operations of a `DIExpression` and their arguments, as LLVM 5 and later spell them.
///
/// Those of an older expression are rewritten as LLVM's reader rewrites them.
pub fn expression_elements(expression: Node<'_>) -> Cow<'_, [u64]> {
    // The first word of the record holds the version above the bit for `distinct`.
    match expression.words().first().map_or(0, |flags| flags >> 1) {
        version @ 0..3 => upgrade(version, expression.tail()).into(),
        _ => expression.tail().into(),
    }
}

/// Version 1 renamed `bit_piece`, 2 moved a leading `deref` to the end, and 3 removed the operand of `plus` and
/// `minus`.
fn upgrade(version: u64, old: &[u64]) -> Vec<u64> {
    let mut old = old.to_vec();
    if let (0, [.., piece @ OP_BIT_PIECE, _, _]) = (version, &mut old[..]) {
        *piece = OP_FRAGMENT;
    }
    let ([operations @ .., OP_FRAGMENT, _, _] | operations) = &mut old[..];
    if version < 2 && operations.first() == Some(&OP_DEREF) {
        operations.rotate_left(1);
    }
    let (mut rest, mut current) = (&old[..], Vec::new());
    loop {
        let (operation, taken): (&[u64], _) = match *rest {
            [] => return current,
            [OP_PLUS, offset, ..] => (&[OP_PLUS_UCONST, offset], 2),
            [OP_MINUS, offset, ..] => (&[OP_CONSTU, offset, OP_MINUS], 2),
            [OP_CONSTU, _, ..] => (&rest[..2], 2),
            [OP_FRAGMENT, _, _, ..] => (&rest[..3], 3),
            _ => (&rest[..1], 1),
        };
        current.extend(operation);
        rest = &rest[taken..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_expressions_mean_the_same_in_version_3() {
        assert_eq!(
            upgrade(0, &[OP_DEREF, OP_PLUS, 8, OP_BIT_PIECE, 0, 32]),
            [OP_PLUS_UCONST, 8, OP_DEREF, OP_FRAGMENT, 0, 32]
        );
        assert_eq!(upgrade(1, &[OP_MINUS, OP_PLUS]), [OP_CONSTU, OP_PLUS, OP_MINUS]);
        assert_eq!(upgrade(2, &[OP_DEREF, OP_CONSTU, OP_MINUS]), [OP_DEREF, OP_CONSTU, OP_MINUS]);
    }

    #[test]
    fn only_in_version_0_is_a_bit_piece_a_fragment() {
        assert_eq!(upgrade(1, &[OP_BIT_PIECE, 0, 32]), [OP_BIT_PIECE, 0, 32]);
    }
}
