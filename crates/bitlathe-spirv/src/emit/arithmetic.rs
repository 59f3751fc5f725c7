//! Arithmetic, comparisons, `select` and `freeze`.

use bitlathe_ir::{BinOp, Const, FloatPredicate, IntPredicate, TypeId, Value};
use spirv::Op;

use crate::assembler::{SpirvType, SpirvValue};
use crate::context::FunctionEmitter;
use crate::refusal::{Written, refuse};

fn is_boolean(emitter: &FunctionEmitter<'_, '_>, value: Value) -> bool {
    emitter.module.scalar_type(emitter.type_of(value)) == TypeId::I1
}

pub(super) fn binary(
    emitter: &mut FunctionEmitter<'_, '_>,
    operator: BinOp,
    left: Value,
    right: Value,
) -> Written<SpirvValue> {
    let op = match (operator, is_boolean(emitter, left)) {
        (BinOp::And, true) => Op::LogicalAnd,
        (BinOp::Or, true) => Op::LogicalOr,
        (BinOp::Xor, true) => Op::LogicalNotEqual,
        (BinOp::And, _) => Op::BitwiseAnd,
        (BinOp::Or, _) => Op::BitwiseOr,
        (BinOp::Xor, _) => Op::BitwiseXor,
        (BinOp::Add, _) => Op::IAdd,
        (BinOp::Sub, _) => Op::ISub,
        (BinOp::Mul, _) => Op::IMul,
        (BinOp::UDiv, _) => Op::UDiv,
        (BinOp::SDiv, _) => Op::SDiv,
        (BinOp::URem, _) => Op::UMod,
        (BinOp::SRem, _) => Op::SRem,
        (BinOp::Shl, _) => Op::ShiftLeftLogical,
        (BinOp::LShr, _) => Op::ShiftRightLogical,
        (BinOp::AShr, _) => Op::ShiftRightArithmetic,
        (BinOp::FAdd, _) => Op::FAdd,
        (BinOp::FSub, _) => Op::FSub,
        (BinOp::FMul, _) => Op::FMul,
        (BinOp::FDiv, _) => Op::FDiv,
        (BinOp::FRem, _) => Op::FRem,
        _ => refuse!("SPIR-V has no {operator}"),
    };
    let (left, right) = (emitter.operand(left)?, emitter.operand(right)?);
    Ok(emitter.emit(op, left.ty, &[left.id, right.id]))
}

pub(super) fn compare_integers(
    emitter: &mut FunctionEmitter<'_, '_>,
    predicate: IntPredicate,
    left: Value,
    right: Value,
) -> Written<SpirvValue> {
    let op = match (predicate, is_boolean(emitter, left)) {
        (IntPredicate::Eq, true) => Op::LogicalEqual,
        (IntPredicate::Ne, true) => Op::LogicalNotEqual,
        (IntPredicate::Eq, _) => Op::IEqual,
        (IntPredicate::Ne, _) => Op::INotEqual,
        (IntPredicate::Ugt, _) => Op::UGreaterThan,
        (IntPredicate::Uge, _) => Op::UGreaterThanEqual,
        (IntPredicate::Ult, _) => Op::ULessThan,
        (IntPredicate::Ule, _) => Op::ULessThanEqual,
        (IntPredicate::Sgt, _) => Op::SGreaterThan,
        (IntPredicate::Sge, _) => Op::SGreaterThanEqual,
        (IntPredicate::Slt, _) => Op::SLessThan,
        (IntPredicate::Sle, _) => Op::SLessThanEqual,
        _ => refuse!("SPIR-V has no icmp {predicate}"),
    };
    let (left, right) = (as_number(emitter, left)?, as_number(emitter, right)?);
    let ty = emitter.out().shaped_like(left.ty, SpirvType::Bool);
    Ok(emitter.emit(op, ty, &[left.id, right.id]))
}

/// An integer, or the address that a pointer holds, because version 1.0 cannot compare pointers.
fn as_number(emitter: &mut FunctionEmitter<'_, '_>, value: Value) -> Written<SpirvValue> {
    let operand = emitter.plain_operand(value)?;
    if emitter.module.int_or_byte_bits(emitter.module.scalar_type(emitter.type_of(value))).is_some() {
        return Ok(operand);
    }
    emitter.storage_class(operand)?;
    let size_type = emitter.out().size_type();
    Ok(emitter.emit(Op::ConvertPtrToU, size_type, &[operand.id]))
}

pub(super) fn compare_floats(
    emitter: &mut FunctionEmitter<'_, '_>,
    predicate: FloatPredicate,
    left: Value,
    right: Value,
) -> Written<SpirvValue> {
    let (left, right) = (emitter.operand(left)?, emitter.operand(right)?);
    let ty = emitter.out().shaped_like(left.ty, SpirvType::Bool);
    let op = match predicate {
        FloatPredicate::False => return Ok(emitter.out().number(ty, 0)),
        FloatPredicate::True => return Ok(emitter.out().number(ty, 1)),
        FloatPredicate::Ord => Op::Ordered,
        FloatPredicate::Uno => Op::Unordered,
        FloatPredicate::Oeq => Op::FOrdEqual,
        FloatPredicate::One => Op::FOrdNotEqual,
        FloatPredicate::Ogt => Op::FOrdGreaterThan,
        FloatPredicate::Oge => Op::FOrdGreaterThanEqual,
        FloatPredicate::Olt => Op::FOrdLessThan,
        FloatPredicate::Ole => Op::FOrdLessThanEqual,
        FloatPredicate::Ueq => Op::FUnordEqual,
        FloatPredicate::Une => Op::FUnordNotEqual,
        FloatPredicate::Ugt => Op::FUnordGreaterThan,
        FloatPredicate::Uge => Op::FUnordGreaterThanEqual,
        FloatPredicate::Ult => Op::FUnordLessThan,
        FloatPredicate::Ule => Op::FUnordLessThanEqual,
        _ => refuse!("SPIR-V has no fcmp {predicate}"),
    };
    Ok(emitter.emit(op, ty, &[left.id, right.id]))
}

/// A `select` of numbers, vectors or pointers. Legalising has turned the others into branches.
pub(super) fn select(
    emitter: &mut FunctionEmitter<'_, '_>,
    condition: Value,
    then: Value,
    otherwise: Value,
) -> Written<SpirvValue> {
    let (then, otherwise) = (emitter.plain_operand(then)?, emitter.plain_operand(otherwise)?);
    let condition = emitter.operand(condition)?;
    // Version 1.0 needs a condition for each lane.
    let condition = emitter.splat(condition, then.ty);
    Ok(emitter.emit(Op::Select, then.ty, &[condition.id, then.id, otherwise.id]))
}

pub(super) fn freeze(emitter: &mut FunctionEmitter<'_, '_>, value: Value) -> Written<SpirvValue> {
    match emitter.module.as_constant(value) {
        Some(Const::Undef | Const::Poison) => emitter.shared.zero(emitter.type_of(value)),
        _ => emitter.operand(value),
    }
}
