//! The new name of a call: the instruction, its postfixes, and its argument types mangled.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bitlathe_ir::{Module, StrId, Type, TypeId};

use super::recognize::{Decorations, Postfix};
use super::refusal::RefusalReason;
use crate::mangle::{Builtin, MangledSignature, Parameter, ParameterId, Qualifiers};

const NO_MANGLING: RefusalReason = "the type of an argument has no mangling in OpenCL";

/// Every new symbol spells out the names of its parameters' types, and any number of symbols can share one type. These
/// bounds keep the total size linear in the module. No OpenCL type comes near them.
const LONGEST_TYPE_NAME: usize = 1024;
const MOST_TARGET_PARAMETERS: usize = 32;

/// One overload of one SPIR-V instruction.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Overload {
    pub(super) instruction: &'static str,
    pub(super) decorations: Decorations,
    pub(super) result: TypeId,
    pub(super) params: Vec<TypeId>,
    /// For an asynchronous copy between opaque pointers, the lane type and the number of lanes of what it copies.
    pub(super) copied: Option<(TypeId, u32)>,
}

impl Overload {
    /// The mangled name of the function to call.
    pub(super) fn symbol(&self, module: &Module, postfix: Postfix) -> Result<Vec<u8>, RefusalReason> {
        let Decorations { saturated, rounding } = self.decorations;
        let (result, saturation) = (result_postfix(module, postfix, self.result)?, if saturated { "_sat" } else { "" });
        let name = format!("__spirv_{}{result}{saturation}{}", self.instruction, rounding.unwrap_or_default());
        let mut signature = MangledSignature::new(name);
        for (position, &param) in self.params.iter().enumerate() {
            let pointee = match (position, self.atomic_type(), self.copied) {
                (0, Some(value), _) => (value, 1),
                (1 | 2, _, Some(element)) => element,
                _ => (TypeId::I8, 1),
            };
            let parameter = parameter(&mut signature, module, param, pointee).ok_or(NO_MANGLING)?;
            signature.push(parameter);
        }
        Ok(signature.mangle())
    }

    /// The type that the first argument of an atomic instruction points to. An opaque pointer does not say that, so it
    /// is taken from the instruction's value.
    fn atomic_type(&self) -> Option<TypeId> {
        match self.instruction.strip_prefix("Atomic")? {
            "Store" => self.params.last().copied(),
            "FlagClear" | "FlagTestAndSet" => Some(TypeId::I32),
            _ => Some(self.result),
        }
    }
}

fn result_postfix(module: &Module, postfix: Postfix, result: TypeId) -> Result<String, RefusalReason> {
    let sign = match (postfix, module.address_space(result)) {
        (Postfix::None, _) | (Postfix::UnsignedUnlessPointer, Some(_)) => return Ok(String::new()),
        (Postfix::AddressSpace, Some(0)) => return Ok("_ToPrivate".into()),
        (Postfix::AddressSpace, Some(1)) => return Ok("_ToGlobal".into()),
        (Postfix::AddressSpace, Some(3)) => return Ok("_ToLocal".into()),
        (Postfix::AddressSpace, _) => return Err("the result must point to private, global or local memory"),
        (Postfix::Signed, _) => "",
        (Postfix::Unsigned | Postfix::UnsignedUnlessPointer, _) => "u",
    };
    let (element, lanes) = match module.ty(result) {
        Type::Vector { len, element, scalable: false } => (element, len.to_string()),
        _ => (result, String::new()),
    };
    let (name, _) = scalar(element).ok_or("the result type has no name in OpenCL")?;
    let has_sign = module.int_bits(element).is_some_and(|bits| bits > 1);
    Ok(format!("_R{}{name}{lanes}", if has_sign { sign } else { "" }))
}

/// The name and the mangling of a scalar type. IR integers have no sign, and count as signed.
fn scalar(ty: TypeId) -> Option<(&'static str, Builtin)> {
    Some(match ty {
        TypeId::I1 => ("bool", Builtin::Bool),
        TypeId::I8 => ("char", Builtin::Char),
        TypeId::I16 => ("short", Builtin::Short),
        TypeId::I32 => ("int", Builtin::Int),
        TypeId::I64 => ("long", Builtin::Long),
        TypeId::HALF => ("half", Builtin::Half),
        TypeId::FLOAT => ("float", Builtin::Float),
        TypeId::DOUBLE => ("double", Builtin::Double),
        _ => return None,
    })
}

/// A vector or a pointer around another type.
enum TypeWrapper {
    Vector(u32),
    Pointer { space: u32 },
}

/// The source-level type for `ty`. If it is an opaque pointer, it is taken to point to `lanes` of `lane`.
fn parameter(
    signature: &mut MangledSignature,
    module: &Module,
    mut ty: TypeId,
    (lane, lanes): (TypeId, u32),
) -> Option<ParameterId> {
    let mut layers = Vec::new();
    let core = loop {
        let (layer, inner) = match module.ty(ty) {
            Type::Vector { len, element, scalable: false } => (TypeWrapper::Vector(len), element),
            Type::Array { element, .. } => (TypeWrapper::Pointer { space: 0 }, element),
            Type::Pointer { pointee: None, space } if layers.is_empty() && lanes > 1 => {
                layers.push(TypeWrapper::Pointer { space });
                (TypeWrapper::Vector(lanes), lane)
            }
            Type::Pointer { pointee: None, space } => {
                (TypeWrapper::Pointer { space }, if layers.is_empty() { lane } else { TypeId::I8 })
            }
            Type::Pointer { pointee: Some(pointee), space } => match handle_name(module, pointee) {
                Some(name) => break Parameter::Named(name),
                None => (TypeWrapper::Pointer { space }, pointee),
            },
            Type::Named(named) => break Parameter::Named(struct_name(type_name(module, named.name)?)?),
            Type::Target { name, types, ints } => {
                let name = type_name(module, name)?.strip_prefix(b"spirv.")?;
                layers.push(TypeWrapper::Pointer { space: target_address_space(name) });
                break Parameter::Named(target_name(name, types, module.words(ints))?);
            }
            _ => break Parameter::Builtin(scalar(ty)?.1),
        };
        layers.push(layer);
        ty = inner;
    };
    let core = signature.intern(core);
    Some(layers.into_iter().rev().fold(core, |inner, layer| match layer {
        TypeWrapper::Vector(length) => signature.intern(Parameter::Vector { length: length.into(), element: inner }),
        TypeWrapper::Pointer { space: 0 } => signature.intern(Parameter::Pointer(inner)),
        TypeWrapper::Pointer { space } => {
            let pointee =
                signature.intern(Parameter::Qualified(Qualifiers::in_address_space(format!("AS{space}")), inner));
            signature.intern(Parameter::Pointer(pointee))
        }
    }))
}

fn type_name(module: &Module, name: StrId) -> Option<&[u8]> {
    Some(module.str(name)).filter(|name| name.len() <= LONGEST_TYPE_NAME)
}

/// The name of the OpenCL type that a pointer to `%opencl.X_t` stands for.
fn handle_name(module: &Module, pointee: TypeId) -> Option<Vec<u8>> {
    let Type::Named(named) = module.ty(pointee) else { return None };
    // A link may have added a suffix, as in `opencl.event_t.3`.
    let name = type_name(module, named.name)?.strip_prefix(b"opencl.")?.split(|&letter| letter == b'.').next()?;
    let name: &[u8] = match name.strip_suffix(b"_t")? {
        b"clk_event" => b"clkevent",
        b"reserve_id" => b"reserveid",
        b"pipe_ro" | b"pipe_wo" | b"pipe_rw" => b"pipe",
        other => other,
    };
    Some([b"ocl_", name].concat())
}

/// The source name of a struct: `struct.X` is `X`, and `spirv.X.Y` is `__spirv_X_Y`.
fn struct_name(name: &[u8]) -> Option<Vec<u8>> {
    let name = name.strip_prefix(b"struct.").unwrap_or(name);
    if name.starts_with(b"spirv.") {
        return Some(b"__".iter().chain(name).map(|&letter| if letter == b'.' { b'_' } else { letter }).collect());
    }
    (!name.is_empty()).then(|| name.to_vec())
}

/// The address space of the pointer that stood for a SPIR-V type while pointers were typed.
fn target_address_space(name: &[u8]) -> u32 {
    match name {
        b"Image" | b"SampledImage" | b"Pipe" | b"PipeStorage" => 1,
        b"Sampler" => 2,
        _ => 0,
    }
}

/// The name of the struct that LLVM used for `target("spirv.NAME", types, ints)` while pointers were typed.
fn target_name(name: &[u8], types: &[TypeId], ints: &[u64]) -> Option<Vec<u8>> {
    if types.len() + ints.len() > MOST_TARGET_PARAMETERS {
        return None;
    }
    let mut parameters = String::from(if ints.is_empty() { "" } else { "_" });
    for &ty in types {
        parameters += "_";
        parameters += match ty {
            TypeId::VOID => "void",
            TypeId::I32 => "uint",
            TypeId::I1 | TypeId::DOUBLE => return None,
            _ => scalar(ty)?.0,
        };
    }
    parameters.extend(ints.iter().map(|int| format!("_{int}")));
    Some([b"__spirv_", name, parameters.as_bytes()].concat())
}
