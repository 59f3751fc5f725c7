//! Calls of the C library for the functions that have no exact result. A back end makes the same calls.

use alloc::format;

use bitlathe_ir::{BundlesId, FloatKind, Intrinsic, Op, TypeId, Value};

use super::emitter::Emitter;
use crate::library_calls::call_for_each_lane;

pub(super) fn expand(emit: &mut Emitter<'_, '_>, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    use Intrinsic as I;
    const FUNCTIONS: [Intrinsic; 17] = [
        I::SIN,
        I::COS,
        I::TAN,
        I::ASIN,
        I::ACOS,
        I::ATAN,
        I::ATAN2,
        I::SINH,
        I::COSH,
        I::TANH,
        I::EXP,
        I::EXP2,
        I::EXP10,
        I::LOG,
        I::LOG2,
        I::LOG10,
        I::POW,
    ];
    // Inside an exception handler of Windows, the new call would need the `funclet` bundle.
    let is_plain = matches!(emit.editor.body().inst(emit.inst).op, Op::Call(call) if call.bundles == BundlesId::EMPTY);
    if !FUNCTIONS.contains(&intrinsic) || !emit.target.has_c_library || !is_plain {
        return None;
    }
    let element = emit.module().scalar_type(emit.ty);
    let (suffix, computed) = match emit.module().float_kind(element)? {
        FloatKind::Half | FloatKind::BFloat | FloatKind::Float => ("f", TypeId::FLOAT),
        FloatKind::Double => ("", element),
        FloatKind::Fp128 if !emit.target.has_quad_long_double => ("f128", element),
        _ => ("l", element),
    };
    let (name, params) = (format!("{}{suffix}", intrinsic.name()), [computed; 2]);
    let function = emit.editor.module_mut().get_or_declare_function(name, computed, params.get(..args.len())?).ok()?;
    if emit.module().global(function).linkage.is_local() {
        return None;
    }
    let ty = emit.ty;
    Some(call_for_each_lane(&mut emit.build(), function, ty, args))
}
