//! Constants: `poison`, vectors that are written as one number, and the flags of constant expressions.

use alloc::vec;

use bitlathe_ir::edit::GrowthBudget;
use bitlathe_ir::{CastOp, Const, ConstId, Flags, Limits, Module, Op, Release, TypeId, Value};
use bitlathe_passes::Result;

pub(crate) fn lower(module: &mut Module, limits: &Limits) -> Result<()> {
    let (release, mut budget) = (module.dialect().release(), GrowthBudget::new(limits));
    let is_affected = |module: &Module, id: ConstId| match module.constant(id) {
        Const::Poison => !Const::Poison.releases().contains(release),
        Const::Expr(op, _) => older_op(op, release) != op,
        Const::Int(_) | Const::WideInt(_) | Const::Float(_) => module.vector_len(module.const_type(id)).is_some(),
        _ => false,
    };
    module.rewrite_constants(is_affected, |module, ty, contents| {
        Ok(match contents {
            Const::Poison => module.intern_const(ty, Const::Undef),
            Const::Expr(op, operands) => module.intern_const(ty, Const::Expr(older_op(op, release), operands)),
            number => {
                budget.spend(module.vector_len(ty).map_or(0, |(len, _)| len.into()))?;
                splat(module, ty, number)
            }
        })
    })
}

/// The operation of an instruction or a constant, without the flags and hints that `release` lacks.
pub(crate) fn older_op(op: Op, release: Release) -> Op {
    let op = match op {
        // It yields the low bits of the pointer, as `ptrtoint` does, and only promises that the pointer does not escape.
        Op::Cast(cast @ CastOp::PtrToAddr, flags) if !cast.releases().contains(release) => {
            Op::Cast(CastOp::PtrToInt, flags)
        }
        Op::Gep(mut gep) if gep.in_range.is_some() && !op.releases().contains(release) => {
            gep.in_range = None;
            Op::Gep(gep)
        }
        _ => op,
    };
    if op.flags() == Flags::empty() { op } else { op.with_flags(op.flags() & op.allowed_flags(release)) }
}

/// A scalar, or a vector that repeats it in the form that every release reads.
pub(crate) fn splat(module: &mut Module, ty: TypeId, number: Const<'_>) -> Value {
    let element = module.intern_const(module.scalar_type(ty), number);
    match module.vector_len(ty) {
        None => return element,
        Some((len, false)) => return module.intern_const(ty, Const::Aggregate(&vec![element; len as usize])),
        Some(_) => {}
    }
    let (undef, first) = (module.intern_const(ty, Const::Undef), module.int(TypeId::I32, 0));
    let one_lane = module.intern_const(ty, Const::Expr(Op::InsertElement, &[undef, element, first]));
    let mask = module.shaped_like(ty, TypeId::I32);
    let mask = module.zero(mask);
    module.intern_const(ty, Const::Expr(Op::ShuffleVector, &[one_lane, undef, mask]))
}
