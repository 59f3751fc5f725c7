//! Constants that changed their form: `bitcast` between address spaces, and `inrange` on an index.

use bitlathe_ir::{
    CastOp, Const, ConstId, Flags, Gep, GlobalId, Id, Inst, MetaId, Module, Op, Release, Source, TypeId, Value,
};

use super::state::Raising;
use crate::Result;

const TO_INTEGER: Op = Op::Cast(CastOp::PtrToInt, Flags::empty());
const TO_POINTER: Op = Op::Cast(CastOp::IntToPtr, Flags::empty());

fn changes_address_space(module: &Module, from: TypeId, to: TypeId) -> bool {
    let space = |ty| module.address_space(module.scalar_type(ty));
    space(from).zip(space(to)).is_some_and(|(from, to)| from != to)
}

fn is_outdated(module: &Module, id: ConstId, to: Release) -> bool {
    match module.constant(id) {
        // The reader of a release that no longer has `inrange` on an index drops that hint.
        Const::Expr(op @ Op::Gep(gep), _) => {
            gep.in_range_index.is_some() && op.releases().last().is_some_and(|last| last < to)
        }
        Const::Expr(Op::Cast(CastOp::BitCast, _), &[pointer]) => {
            changes_address_space(module, module.type_of(pointer), module.const_type(id))
        }
        _ => false,
    }
}

pub(super) fn any_is_outdated(module: &Module, to: Release) -> bool {
    module.constants().any(|id| is_outdated(module, id, to))
}

/// Before `addrspacecast`, a `bitcast` could change the address space. It kept the bits, as a 64-bit integer does.
pub(super) fn split_bitcast_instructions(_: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    source.module_mut().change_insts_of(id, |module, body, inst| {
        let Inst { op, ty, .. } = *body.inst(inst);
        if let (Op::Cast(CastOp::BitCast, _), &[pointer]) = (op, body.operands(inst))
            && changes_address_space(module, body.type_of(module, pointer), ty)
            && body.block_of(inst).is_some()
        {
            let bits = body.insert_before(inst, TO_INTEGER, module.shaped_like(ty, TypeId::I64), &[pointer]);
            body.inst_mut(inst).op = TO_POINTER;
            body.set_operands(inst, &[bits]);
        }
    });
    Ok(())
}

/// Replaces the outdated constants in a global, and in the metadata that was decoded with it.
pub(super) fn rewrite(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let (to, memory, module) = (raising.to(), &mut raising.constants, source.module_mut());
    let (map, fresh) = (&mut memory.replacements, memory.constants_seen.advance(module.constants().len()));
    map.rebuild(module, fresh.map(ConstId::from_index), |module, id| is_outdated(module, id, to), rebuild)?;
    if !map.is_empty() {
        let fresh = memory.metadata_seen.advance(module.metas().len());
        map.apply_to_metadata(module, fresh.map(MetaId::from_index));
        map.apply_to_global(module, id);
    }
    Ok(())
}

fn rebuild(module: &mut Module, ty: TypeId, outdated: Const<'_>) -> Result<Value> {
    Ok(match outdated {
        Const::Expr(Op::Gep(gep), operands) => {
            module.intern_const(ty, Const::Expr(Op::Gep(Gep::new(gep.source, gep.flags)), operands))
        }
        _ => {
            let integer = module.shaped_like(ty, TypeId::I64);
            let bits = module.intern_const(integer, Const::Expr(TO_INTEGER, outdated.operands()));
            module.intern_const(ty, Const::Expr(TO_POINTER, &[bits]))
        }
    })
}
