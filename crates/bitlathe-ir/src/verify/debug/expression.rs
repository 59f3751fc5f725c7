//! The rules on the operations of a `DIExpression`.

use crate::Node;
use crate::verify::cause::{Check, cause, ensure};
use crate::verify::release::Allowance;

const DEREF: u64 = 0x06;
const CONSTU: u64 = 0x10;
const CONSTS: u64 = 0x11;
const SWAP: u64 = 0x16;
const PLUS_UCONST: u64 = 0x23;
const REGX: u64 = 0x90;
const BREGX: u64 = 0x92;
const DEREF_SIZE: u64 = 0x94;
const PUSH_OBJECT_ADDRESS: u64 = 0x97;
const STACK_VALUE: u64 = 0x9f;
const FRAGMENT: u64 = 0x1000;
const CONVERT: u64 = 0x1001;
const TAG_OFFSET: u64 = 0x1002;
const ENTRY_VALUE: u64 = 0x1003;
const IMPLICIT_POINTER: u64 = 0x1004;
const ARG: u64 = 0x1005;
const EXTRACT_BITS_SEXT: u64 = 0x1006;
const EXTRACT_BITS_ZEXT: u64 = 0x1007;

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
        let is_first = rest.len() == all.len() || (rest.len() + 2 == all.len() && all.starts_with(&[ARG, 0]));
        let count = argument_count(operation)
            .ok_or_else(|| cause!("the expression has the unknown operation {}", operation))?;
        let (arguments, after) =
            after.split_at_checked(count).ok_or_else(|| cause!("the expression ends inside an operation"))?;
        let needed = [summary.newest_operation, allowance_for(operation)];
        summary.newest_operation = needed.into_iter().flatten().max_by_key(|allowance| allowance.since());
        match (operation, arguments) {
            (FRAGMENT, &[offset, size]) => {
                ensure!(after.is_empty(), "a fragment must end the expression");
                summary.fragment = Some((offset, size));
            }
            (STACK_VALUE, _) => {
                ensure!(matches!(after, [] | [FRAGMENT, ..]), "only a fragment can follow DW_OP_stack_value")
            }
            (SWAP, _) => ensure!(all.len() > 1, "DW_OP_swap needs two values"),
            (ENTRY_VALUE, _) => {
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
        EXTRACT_BITS_SEXT | EXTRACT_BITS_ZEXT => Some(Allowance::ExpressionBitExtraction),
        // DW_OP_rot, abs and neg.
        0x17 | 0x19 | 0x1f => Some(Allowance::ExpressionSignOperations),
        _ => None,
    }
}

fn argument_count(operation: u64) -> Option<usize> {
    Some(match operation {
        FRAGMENT | CONVERT | EXTRACT_BITS_SEXT | EXTRACT_BITS_ZEXT | BREGX => 2,
        // The range is DW_OP_breg0 to 31.
        CONSTU | CONSTS | PLUS_UCONST | DEREF_SIZE | REGX | TAG_OFFSET | ENTRY_VALUE | ARG | 0x70..=0x8f => 1,
        DEREF | PUSH_OBJECT_ADDRESS | STACK_VALUE | IMPLICIT_POINTER => 0,
        // DW_OP_dup, drop and over; swap to xor; the comparisons; DW_OP_lit0 to lit31 and reg0 to reg31.
        0x12..=0x14 | SWAP..=0x27 | 0x29..=0x2e | 0x30..=0x6f => 0,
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
