//! What the emitter asks about a declared function: whether it is a builtin, and the instructions for a call of it.

use bitlathe_ir::{Escaped, GlobalId, InstId, Module, TypeId, Value};

use super::call::BuiltinCall;
use super::families::Family;
use super::handles::is_sampled_image;
use super::names::{self, Meaning};
use crate::assembler::{SpirvType, SpirvValue};
use crate::context::FunctionEmitter;
use crate::refusal::{Written, refuse};

/// A declared function whose calls become instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltinFunction {
    callee: GlobalId,
    family: Family,
}

/// Whether the target supplies the function or variable with this name.
pub(crate) fn is_builtin(name: &[u8]) -> bool {
    matches!(names::look_up(name), Meaning::Builtin(_))
}

/// The builtin that a declaration stands for. `None` means an ordinary function, or an intrinsic that is not ours.
pub(crate) fn recognize(module: &Module, callee: GlobalId) -> Written<Option<BuiltinFunction>> {
    let name = module.global_name(callee);
    let family = match module.intrinsic(callee) {
        Some(intrinsic) => names::for_intrinsic(intrinsic),
        None => match names::look_up(name) {
            Meaning::Builtin(family) => Some(family),
            Meaning::Unsupported(reason) => refuse!("calls @{}, {reason}", Escaped(name)),
            Meaning::Ordinary => None,
        },
    };
    let params = module.params_of(callee);
    if family.is_none() && params.iter().any(|&param| is_sampled_image(module, param)) {
        refuse!("passes a sampled image to @{}, but only an instruction that samples can take one", Escaped(name));
    }
    Ok(family.map(|family| BuiltinFunction { callee, family }))
}

/// Writes the instructions for the call `inst`, and returns its result unless that is `void`.
pub(crate) fn emit_call(
    code: &mut FunctionEmitter<'_, '_>,
    builtin: &BuiltinFunction,
    inst: InstId,
    args: &[Value],
) -> Written<Option<SpirvValue>> {
    let ty = code.body.inst(inst).ty;
    let (module, result) = (code.module, code.ty(ty)?);
    let has_odd_width = args.iter().map(|&arg| code.type_of(arg)).chain([ty]).any(|ty| is_odd_integer(module, ty));
    let mut call = BuiltinCall { code, callee: builtin.callee, args, result };
    call.ensure(!has_odd_width)?;
    let value = builtin.family.emit(&mut call)?;
    call.ensure(value.ty == result)?;
    Ok((call.describe(result) != SpirvType::Void).then_some(value))
}

/// An integer of a width that SPIR-V lacks is held in another type, for which a builtin would compute something else.
fn is_odd_integer(module: &Module, ty: TypeId) -> bool {
    module.int_bits(module.scalar_type(ty)).is_some_and(|bits| !matches!(bits, 1 | 8 | 16 | 32 | 64))
}
