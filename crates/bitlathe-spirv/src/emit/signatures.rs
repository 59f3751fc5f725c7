//! The start of a function: its type, its parameters and their attributes.

use bitlathe_ir::{Attr, AttrKind, GlobalId, Slot, TypeId};
use smallvec::SmallVec;
use spirv::{Decoration, FunctionControl, FunctionParameterAttribute, Op, Word};

use crate::assembler::{SpirvType, SpirvValue, universal_limits};
use crate::context::ModuleEmitter;
use crate::refusal::{Written, refuse};

/// A function that has been written or imported, with what its callers need to know.
#[derive(Debug)]
pub(super) struct WrittenFunction {
    pub(super) id: Word,
    pub(super) result: Word,
    pub(super) params: SmallVec<[SpirvValue; 8]>,
    pub(super) call_tree: CallTree,
}

/// What an entry point must say about a function and all that it calls.
#[derive(Debug, Default)]
pub(super) struct CallTree {
    pub(super) builtin_variables: SmallVec<[Word; 4]>,
    /// Whether there is a floating-point sum that must not be fused with a product.
    pub(super) forbids_contraction: bool,
}

/// Writes `OpFunction` and the parameters, among the imports if the function has no body.
pub(super) fn start_function(emitter: &mut ModuleEmitter<'_>, function: GlobalId) -> Written<WrittenFunction> {
    let module = emitter.module;
    let signature = module.signature_of(function);
    let Some(signature) = signature.filter(|signature| !signature.variadic) else {
        refuse!("only printf may take a variable number of arguments")
    };
    universal_limits::PARAMETERS.check(signature.params.len())?;
    let (id, result) = (emitter.out.new_id(), emitter.ty(signature.result)?);
    write_attributes(emitter, function, Slot::Return, SpirvValue { id, ty: result });
    let mut params = SmallVec::<[SpirvValue; 8]>::new();
    for (position, &ty) in (0..).zip(signature.params) {
        let ty = parameter_type(emitter, function, position, ty)?;
        let param = emitter.out.new_value(ty);
        write_attributes(emitter, function, Slot::Param(position), param);
        params.push(param);
    }

    let types: SmallVec<[Word; 8]> = params.iter().map(|param| param.ty).collect();
    let function_type = emitter.out.function_type(result, &types);
    let mut control = FunctionControl::NONE;
    control.set(FunctionControl::INLINE, module.has_attr(function, Slot::Function, AttrKind::ALWAYSINLINE));
    control.set(FunctionControl::DONT_INLINE, module.has_attr(function, Slot::Function, AttrKind::NOINLINE));
    let section = if module.is_declaration(function) { &mut emitter.out.imports } else { &mut emitter.out.code };
    section.push(Op::Function, &[result, id, control.bits(), function_type], &[]);
    params.iter().for_each(|param| section.push(Op::FunctionParameter, &[param.ty, param.id], &[]));
    Ok(WrittenFunction { id, result, params, call_tree: CallTree::default() })
}

fn parameter_type(emitter: &mut ModuleEmitter<'_>, function: GlobalId, position: u32, ty: TypeId) -> Written<Word> {
    let (module, plain) = (emitter.module, emitter.ty(ty)?);
    let stated = |kind| module.param_pointee(function, position, kind);
    match (stated(AttrKind::BYVAL).or_else(|| stated(AttrKind::SRET)), emitter.out.type_of_id(plain)) {
        (Some(pointee), SpirvType::Pointer(class, _)) => {
            let pointee = emitter.variable_type(pointee, 1)?;
            Ok(emitter.out.ty(SpirvType::Pointer(class, pointee)))
        }
        _ => Ok(plain),
    }
}

fn write_attributes(emitter: &mut ModuleEmitter<'_>, function: GlobalId, slot: Slot, target: SpirvValue) {
    let module = emitter.module;
    let signature = module.signature_of(function);
    let ir_type = signature.and_then(|signature| match slot {
        Slot::Param(position) => signature.params.get(position as usize).copied(),
        _ => Some(signature.result),
    });
    let ty = emitter.out.type_of_id(target.ty);
    let is_pointer_parameter = matches!(ty, SpirvType::Pointer(..)) && slot != Slot::Return;
    // An integer of an odd width is held with zeros above it, whatever its attribute says.
    let is_integer = matches!(ty, SpirvType::Int(bits) if ir_type.and_then(|ty| module.int_bits(ty)) == Some(bits));
    for attr in module.attr_set(module.slot_set(module.global(function).attrs, slot)) {
        let attribute = match *attr {
            Attr::Int(AttrKind::ALIGN, bytes @ 1..=0x8000_0000)
                if is_pointer_parameter && module.has_attr(function, slot, AttrKind::BYVAL) =>
            {
                emitter.out.decorate(target.id, Decoration::Alignment, &[bytes as Word]);
                continue;
            }
            _ => match attr.kind() {
                Some(AttrKind::ZEROEXT) if is_integer || ty == SpirvType::Bool => FunctionParameterAttribute::Zext,
                Some(AttrKind::SIGNEXT) if is_integer => FunctionParameterAttribute::Sext,
                Some(AttrKind::BYVAL) if is_pointer_parameter => FunctionParameterAttribute::ByVal,
                Some(AttrKind::SRET) if is_pointer_parameter => FunctionParameterAttribute::Sret,
                Some(AttrKind::NOALIAS) if is_pointer_parameter => FunctionParameterAttribute::NoAlias,
                _ => continue,
            },
        };
        emitter.out.decorate(target.id, Decoration::FuncParamAttr, &[attribute as Word]);
    }
}
