//! `lower-samplers`: a sampler literal becomes a handle whose bits are the literal.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::DataLayout;
use bitlathe_ir::edit::Builder;
use bitlathe_ir::{Body, CastOp, Const, Flags, InstId, Module, Op, Type, TypeId, Value};

use super::symbols::{delete_unused_declarations, direct_calls, find_function};
use crate::{Error, Result};

const INITIALIZER: &str = "__translate_sampler_initializer";

/// Replaces each `call @__translate_sampler_initializer(V)` by a pointer or an integer whose bits are V.
///
/// A constant V gives a constant. The declaration is deleted if nothing else uses it.
///
/// # Errors
/// If a call does not have exactly one integer argument, or yields a type that no integer can be cast to, such as
/// `target("spirv.Sampler")`.
pub fn lower_samplers(module: &mut Module) -> Result<()> {
    let Some(initializer) = find_function(module, INITIALIZER) else { return Ok(()) };
    let layout = module.data_layout()?;
    let callers = direct_calls(module, |callee| callee == initializer);
    for (body, calls) in callers.iter().filter_map(|(function, calls)| Some((module.body(*function)?, calls))) {
        calls.iter().try_for_each(|call| check(module, body, call.inst))?;
    }
    for (function, calls) in callers {
        module.edit(function, |editor| {
            let mut handles = Vec::new();
            for call in calls {
                let literal = editor.body().call_args(editor.module(), call.inst)[0];
                let ty = editor.body().inst(call.inst).ty;
                handles.push((call.inst, handle(&mut editor.before(call.inst), &layout, literal, ty)));
            }
            editor.replace_all(handles);
        });
    }
    delete_unused_declarations(module, &[initializer]);
    Ok(())
}

fn check(module: &Module, body: &Body, call: InstId) -> Result<()> {
    let refuse = |reason| Err(Error::refused("lower-samplers", INITIALIZER.as_bytes(), reason));
    if !matches!(*body.call_args(module, call), [literal] if module.int_bits(body.type_of(module, literal)).is_some()) {
        return refuse("a call must have exactly one integer argument");
    }
    match module.ty(body.inst(call).ty) {
        Type::Int(_) | Type::Pointer { .. } => Ok(()),
        _ => refuse("its result is neither a pointer nor an integer, so no cast leads there from the sampler's bits"),
    }
}

/// A value of type `ty` that has the bits of `literal`.
fn handle(build: &mut Builder<'_, '_>, layout: &DataLayout, literal: Value, ty: TypeId) -> Value {
    let bits_type = match build.module().address_space(ty) {
        Some(space) => build.module_mut().intern_type(Type::Int(layout.pointer_bits(space))),
        None => ty,
    };
    let bits = match build.module().as_constant(literal) {
        Some(Const::Int(value)) => build.int(bits_type, value),
        Some(Const::WideInt(words)) => build.module_mut().intern_const(bits_type, Const::WideInt(words)),
        // An undefined literal may have any bits, so it gets zeros.
        Some(Const::Undef | Const::Poison) => build.int(bits_type, 0),
        // Newer releases have no constant `zext`, but `inttoptr` extends and truncates by itself.
        Some(_) if bits_type != ty => literal,
        _ => build.zext_or_trunc(literal, bits_type),
    };
    if bits_type == ty || !bits.is_constant() {
        build.cast(CastOp::IntToPtr, bits, ty)
    } else if build.module().is_zero(bits) {
        build.module_mut().zero(ty)
    } else {
        build.module_mut().intern_const(ty, Const::Expr(Op::Cast(CastOp::IntToPtr, Flags::empty()), &[bits]))
    }
}
