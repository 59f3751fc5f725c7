//! The rules on the operations of a `DIExpression`.

use crate::Node;
use crate::debug_info::dwarf::{
    OP_ARG, OP_BREGX, OP_CONSTS, OP_CONSTU, OP_CONVERT, OP_DEREF, OP_DEREF_SIZE, OP_ENTRY_VALUE, OP_EXTRACT_BITS_SEXT,
    OP_EXTRACT_BITS_ZEXT, OP_FRAGMENT, OP_IMPLICIT_POINTER, OP_PLUS_UCONST, OP_PUSH_OBJECT_ADDRESS, OP_REGX,
    OP_STACK_VALUE, OP_SWAP, OP_TAG_OFFSET,
};
use crate::verify::cause::{Check, cause, ensure};
use crate::verify::release::Allowance;

/// Expressions of earlier versions spell some operations differently. LLVM rewrites them, so they are not checked.
const CURRENT_VERSION: u64 = 3;

/// What the checks of a variable need to know about its expression.
#[derive(Clone, Copy, Default)]
pub(super) struct ExpressionSummary {
    /// The offset and the size in bits of the part of the variable that the expression describes.
    pub(super) fragment: Option<(u64, u64)>,
    pub(super) is_entry_value: bool,
    /// What the release must allow for the most recently added of its operations.
    pub(super) newest_operation: Option<Allowance>,
}

pub(super) fn version(expression: Node<'_>) -> u64 {
    expression.words().first().map_or(0, |flags| flags >> 1)
}

pub(super) fn summarise(expression: Node<'_>) -> Check<ExpressionSummary> {
    let (all, mut summary) = (expression.tail(), ExpressionSummary::default());
    ensure!(version(expression) <= CURRENT_VERSION, "there is no version {} of expressions", version(expression));
    let mut rest = if version(expression) == CURRENT_VERSION { all } else { &[] };
    while let [operation, ref after @ ..] = *rest {
        let is_first = rest.len() == all.len() || (rest.len() + 2 == all.len() && all.starts_with(&[OP_ARG, 0]));
        let count = argument_count(operation)
            .ok_or_else(|| cause!("the expression has the unknown operation {}", operation))?;
        let (arguments, after) =
            after.split_at_checked(count).ok_or_else(|| cause!("the expression ends inside an operation"))?;
        let needed = [summary.newest_operation, allowance_for(operation)];
        summary.newest_operation = needed.into_iter().flatten().max_by_key(|allowance| allowance.since());
        match (operation, arguments) {
            (OP_FRAGMENT, &[offset, size]) => {
                ensure!(after.is_empty(), "a fragment must end the expression");
                summary.fragment = Some((offset, size));
            }
            (OP_STACK_VALUE, _) => {
                ensure!(matches!(after, [] | [OP_FRAGMENT, ..]), "only a fragment can follow DW_OP_stack_value")
            }
            (OP_SWAP, _) => ensure!(all.len() > 1, "DW_OP_swap needs two values"),
            (OP_ENTRY_VALUE, _) => {
                ensure!(
                    is_first && arguments == [1],
                    "an entry value must start the expression and cover one operation"
                );
                return Ok(ExpressionSummary { is_entry_value: true, ..summary });
            }
            // LLVM accepts whatever follows `DW_OP_reg` or `DW_OP_breg`.
            (0x50..=0x8f, _) => break,
            _ => {}
        }
        rest = after;
    }
    Ok(summary)
}

fn allowance_for(operation: u64) -> Option<Allowance> {
    match operation {
        // DW_OP_eq to ne.
        0x29..=0x2e => Some(Allowance::ExpressionComparisons),
        OP_EXTRACT_BITS_SEXT | OP_EXTRACT_BITS_ZEXT => Some(Allowance::ExpressionBitExtraction),
        // DW_OP_rot, abs and neg.
        0x17 | 0x19 | 0x1f => Some(Allowance::ExpressionSignOperations),
        _ => None,
    }
}

fn argument_count(operation: u64) -> Option<usize> {
    Some(match operation {
        OP_FRAGMENT | OP_CONVERT | OP_EXTRACT_BITS_SEXT | OP_EXTRACT_BITS_ZEXT | OP_BREGX => 2,
        OP_CONSTU | OP_CONSTS | OP_PLUS_UCONST | OP_DEREF_SIZE | OP_REGX | OP_TAG_OFFSET | OP_ENTRY_VALUE | OP_ARG => 1,
        // DW_OP_breg0 to 31.
        0x70..=0x8f => 1,
        OP_DEREF | OP_PUSH_OBJECT_ADDRESS | OP_STACK_VALUE | OP_IMPLICIT_POINTER => 0,
        // DW_OP_dup, drop and over; swap to xor; the comparisons; DW_OP_lit0 to lit31 and reg0 to reg31.
        0x12..=0x14 | OP_SWAP..=0x27 | 0x29..=0x2e | 0x30..=0x6f => 0,
        _ => return None,
    })
}

/// A fragment must be a proper part of its variable.
pub(super) fn check_fragment((offset, size): (u64, u64), variable_size: Option<u64>) -> Check {
    let Some(whole) = variable_size else { return Ok(()) };
    // LLVM does this sum in 32 bits.
    ensure!(u64::from(offset.wrapping_add(size) as u32) <= whole, "the fragment reaches outside its variable");
    ensure!(size != whole, "the fragment covers its whole variable");
    Ok(())
}
