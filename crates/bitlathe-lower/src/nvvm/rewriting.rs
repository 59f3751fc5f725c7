//! What the steps share: address spaces, inline PTX, and the wording of a refusal.

use core::fmt::Display;

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{Attr, AttrKind, AttrsId, Call, Const, Escaped, GlobalId, InlineAsm, Module, Slot, TypeId, Value};
use bitlathe_passes::{Error, ErrorKind};
use smallvec::SmallVec;

pub(super) const GENERIC_SPACE: u32 = 0;
pub(super) const GLOBAL_SPACE: u32 = 1;
pub(super) const SHARED_SPACE: u32 = 3;
pub(super) const CONSTANT_SPACE: u32 = 4;

/// Refuses a function or a variable, because NVVM IR lacks something that it has.
pub(super) fn lacks(module: &Module, global: GlobalId, what: impl Display) -> Error {
    let name = module.global_name(global);
    Error::new(ErrorKind::Unsupported, format_args!("@{}: NVVM IR has no {what}", Escaped(name))).about(name)
}

/// The letter of the constraint for a register that holds this type.
pub(super) fn register_class(module: &Module, ty: TypeId) -> char {
    match ty {
        TypeId::I16 => 'h',
        TypeId::FLOAT => 'f',
        TypeId::DOUBLE => 'd',
        _ if ty == TypeId::I64 || module.address_space(ty).is_some() => 'l',
        _ => 'r',
    }
}

/// Runs inline PTX. Unless it `is_pure`, it is kept in order with every access to memory, and is never made divergent.
pub(super) fn call_ptx(
    build: &mut Builder<'_, '_>,
    (text, constraints): (&str, &str),
    is_pure: bool,
    result: TypeId,
    args: &[Value],
) -> Value {
    let params: SmallVec<[TypeId; 4]> = args.iter().map(|&arg| build.type_of(arg)).collect();
    let module = build.module_mut();
    let signature = module.function_type(result, &params);
    let clobber = match (is_pure, constraints) {
        (true, _) => "",
        (false, "") => "~{memory}",
        (false, _) => ",~{memory}",
    };
    let mut asm =
        InlineAsm::new(signature, module.intern_str(text), module.intern_str([constraints, clobber].concat()));
    asm.side_effects = !is_pure;
    let (pointer, mut call) = (module.pointer_type(signature, GENERIC_SPACE), Call::new(signature));
    let attrs = [AttrKind::NOUNWIND, AttrKind::CONVERGENT].map(Attr::Flag);
    call.attrs = module.with_attrs(AttrsId::EMPTY, Slot::Function, &attrs[..if is_pure { 1 } else { 2 }]);
    let callee = module.intern_const(pointer, Const::InlineAsm(asm));
    build.call_with(call, callee, args)
}
