//! Constants with their new types, and the initializers and metadata that hold them.

use alloc::vec::Vec;

use bitlathe_ir::edit::ConstantMap;
use bitlathe_ir::{CastOp, Const, ConstId, Flags, GlobalId, GlobalKind, Module, Op, TypeId, Value};
use smallvec::SmallVec;

use super::plain::PlainTypes;
use super::signatures::is_structor_list;

pub(super) const BITCAST: Op = Op::Cast(CastOp::BitCast, Flags::empty());

/// Rebuilds every constant whose type or operands change. The globals must have their new types already.
pub(super) fn retype(module: &mut Module, globals: &[GlobalId], types: &mut PlainTypes) -> ConstantMap {
    let (mut changed, mut buffer) = (ConstantMap::default(), Vec::new());
    for id in module.constants() {
        let ty = module.const_type(id);
        if types.get(ty) != ty || !module.const_operands(id).is_empty() {
            let contents = module.constant(id).map_refs(types, &mut buffer);
            let new = rebuild(module, id, contents, types, &changed);
            if new != id.into() {
                changed.insert(id, new);
            }
        }
    }
    changed.apply_to_metadata(module, module.metas());
    for &id in globals {
        let mut global = module.global(id).map_refs(&mut changed);
        let Some(value) = global.initializer() else {
            module.global_mut(id).kind = global.kind;
            continue;
        };
        global.set_initializer(Some(match global.kind {
            GlobalKind::Alias(_) => cast(module, value, global.pointer_type()),
            GlobalKind::IFunc(_) => {
                let resolver = module.function_type(global.pointer_type(), &[]);
                let pointer = types.pointing_to(module, module.type_of(value), resolver);
                cast(module, value, pointer)
            }
            _ if is_structor_list(module, id) => structors(module, value, global.value_type()).unwrap_or(value),
            _ => cast(module, value, global.value_type()),
        }));
        module.global_mut(id).kind = global.kind;
    }
    changed
}

/// A constant as type `ty`, which differs from its own at most in a pointee.
pub(super) fn cast(module: &mut Module, value: Value, ty: TypeId) -> Value {
    match value.as_const().and_then(|id| module.self_contained(id)) {
        _ if module.type_of(value) == ty => value,
        Some(uniform) => module.intern_const(ty, uniform),
        None => module.intern_const(ty, Const::Expr(BITCAST, &[value])),
    }
}

/// The plain type of a constant or a global of the original module.
pub(super) fn plain_type(module: &mut Module, value: Value, types: &mut PlainTypes) -> TypeId {
    match value.as_global() {
        Some(global) => types.pointing_to(module, module.global(global).pointer_type(), TypeId::I8),
        None => types.get(module.type_of(value)),
    }
}

/// A byte type can be `bitcast` to and from a pointer, but the integer that replaces it cannot. Gives the two casts that
/// do the same, and the type between them.
pub(super) fn casts_through_integer(module: &mut Module, from: TypeId, to: TypeId) -> Option<([Op; 2], TypeId)> {
    let space = |ty| module.address_space(module.scalar_type(ty));
    let (casts, pointer, space) = match (space(from), space(to)) {
        (Some(space), None) => ([CastOp::PtrToInt, CastOp::BitCast], from, space),
        (None, Some(space)) => ([CastOp::BitCast, CastOp::IntToPtr], to, space),
        _ => return None,
    };
    let integer = bitlathe_ir::Type::Int(module.data_layout().ok()?.pointer_bits(space));
    let integer = module.intern_type(integer);
    Some((casts.map(|cast| Op::Cast(cast, Flags::empty())), module.shaped_like(pointer, integer)))
}

/// `contents` has plain types, and still the old operands.
fn rebuild(
    module: &mut Module,
    id: ConstId,
    contents: Const<'_>,
    types: &mut PlainTypes,
    changed: &ConstantMap,
) -> Value {
    let mut ty = types.get(module.const_type(id));
    let mut operands = SmallVec::<[Value; 8]>::new();
    for &old in contents.operands() {
        let (new, plain) = (changed.get(old), plain_type(module, old, types));
        let wanted = match contents {
            Const::Expr(Op::Gep(gep), _) if operands.is_empty() => types.pointing_to(module, plain, gep.source),
            Const::Expr(Op::Cast(..), _) => module.type_of(new),
            _ => plain,
        };
        operands.push(cast(module, new, wanted));
    }
    let contents = match (contents, &operands[..]) {
        (Const::Aggregate(_), _) => Const::Aggregate(&operands),
        (Const::PtrAuth(_), _) => Const::PtrAuth(&operands),
        (Const::Expr(op @ Op::Gep(gep), _), [_, indices @ ..]) => {
            ty = module.indexed_type(gep.source, indices).map_or(ty, |reached| types.pointing_to(module, ty, reached));
            Const::Expr(op, &operands)
        }
        (Const::Expr(op @ Op::Cast(CastOp::AddrSpaceCast, _), _), &[pointer]) => {
            ty = module.pointee(module.type_of(pointer)).map_or(ty, |pointee| types.pointing_to(module, ty, pointee));
            Const::Expr(op, &operands)
        }
        (Const::Expr(op @ Op::Cast(CastOp::BitCast, _), _), &[value]) => {
            if let Some(([first, second], between)) = casts_through_integer(module, module.type_of(value), ty) {
                let between = module.intern_const(between, Const::Expr(first, &[value]));
                return module.intern_const(ty, Const::Expr(second, &[between]));
            }
            Const::Expr(op, &operands)
        }
        (Const::Expr(op, _), _) => Const::Expr(op, &operands),
        (Const::DsoLocalEquivalent(global) | Const::NoCfi(global), _) => {
            ty = module.global(global).pointer_type();
            contents
        }
        (Const::InlineAsm(asm), _) => {
            ty = types.pointing_to(module, ty, asm.signature);
            contents
        }
        _ => contents,
    };
    module.intern_const(ty, contents)
}

/// A list of constructors or destructors with the exact type `ty`, given the list with plain types.
fn structors(module: &mut Module, list: Value, ty: TypeId) -> Option<Value> {
    if let Some(uniform) = module.self_contained(list.as_const()?) {
        return Some(module.intern_const(ty, uniform));
    }
    let (entry_type, mut entries) = (module.sequence(ty)?.0, module.const_operands(list.as_const()?).to_vec());
    let function_type = *module.struct_fields(entry_type)?.get(1)?;
    for entry in &mut entries {
        let mut fields = module.const_elements(*entry, 3)?;
        fields[1] = cast(module, fields[1], function_type);
        *entry = module.intern_const(entry_type, Const::Aggregate(&fields));
    }
    Some(module.intern_const(ty, Const::Aggregate(&entries)))
}
