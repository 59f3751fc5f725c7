//! Constants that changed their form: `bitcast` between address spaces, and `inrange` on an index.

use alloc::vec::Vec;

use bitlathe_ir::{
    CastOp, Const, ConstId, Flags, Gep, GlobalId, Id, IdMap, Inst, Mapper, Meta, MetaId, Module, Op, Release, Source,
    TypeId, Value,
};

use super::state::{Raising, for_each_inst};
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
    for_each_inst(source.module_mut(), id, |module, body, inst| {
        let Inst { op, ty, location, .. } = *body.inst(inst);
        if let (Op::Cast(CastOp::BitCast, _), &[pointer]) = (op, body.operands(inst))
            && changes_address_space(module, body.type_of(module, pointer), ty)
            && body.block_of(inst).is_some()
        {
            let mut first = Inst::new(TO_INTEGER, module.shaped_like(ty, TypeId::I64));
            first.location = location;
            let bits = body.create(first, &[pointer]);
            body.place_before(bits, inst);
            body.inst_mut(inst).op = TO_POINTER;
            body.set_operands(inst, &[bits.into()]);
        }
    });
    Ok(())
}

/// Replaces the outdated constants in a global, and in the metadata that was decoded with it.
pub(super) fn rewrite(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let (to, memory, module) = (raising.to(), &mut raising.constants, source.module_mut());
    // The operands of a constant come before it, so they already have their replacements.
    for constant in memory.constants_seen.advance(module.constants().len()).map(ConstId::from_index) {
        let is_replaced = |part: &Value| part.as_const().is_some_and(|part| { &memory.replacements }[part].is_some());
        let holds_one = memory.has_replacements && module.constant(constant).operands().iter().any(is_replaced);
        if holds_one || is_outdated(module, constant, to) {
            memory.replacements[constant] = Some(rebuild(module, constant, &memory.replacements, to));
            memory.has_replacements = true;
        }
    }
    if !memory.has_replacements {
        return Ok(());
    }
    let mut replacer = Replacer(&memory.replacements);
    for wrapper in memory.metadata_seen.advance(module.metas().len()).map(MetaId::from_index) {
        if let Some(value) = module.meta_value(wrapper).filter(|&value| replacer.value(value) != value) {
            module.set_meta(wrapper, Meta::Value(replacer.value(value)));
        }
    }
    module.global_mut(id).kind = module.global(id).map_refs(&mut replacer).kind;
    if let Some(body) = module.body_mut(id) {
        body.map_refs(&mut replacer);
    }
    Ok(())
}

fn rebuild(module: &mut Module, id: ConstId, replacements: &IdMap<ConstId, Option<Value>>, to: Release) -> Value {
    let (ty, outdated, mut buffer) = (module.const_type(id), is_outdated(module, id, to), Vec::new());
    match module.constant(id).map_refs(&mut Replacer(replacements), &mut buffer) {
        Const::Expr(Op::Gep(gep), operands) if outdated => {
            module.intern_const(ty, Const::Expr(Op::Gep(Gep::new(gep.source, gep.flags)), operands))
        }
        Const::Expr(Op::Cast(..), pointer) if outdated => {
            let integer = module.shaped_like(ty, TypeId::I64);
            let bits = module.intern_const(integer, Const::Expr(TO_INTEGER, pointer));
            module.intern_const(ty, Const::Expr(TO_POINTER, &[bits]))
        }
        contents => module.intern_const(ty, contents),
    }
}

struct Replacer<'r>(&'r IdMap<ConstId, Option<Value>>);

impl Mapper for Replacer<'_> {
    fn value(&mut self, value: Value) -> Value {
        value.as_const().and_then(|id| self.0[id]).unwrap_or(value)
    }
}
