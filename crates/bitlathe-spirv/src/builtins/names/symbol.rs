//! What a symbol says beyond the IR: the function's name in the source, and the signs and pointees of its parameters.

use bitlathe_passes::mangle::{Builtin, Language, MangledSignature, Parameter, ParameterId};

use crate::assembler::SpirvType;
use crate::builtins::families::copies::ElementType;

/// The name of a function that is in no namespace, and whether the symbol is mangled.
pub(crate) fn plain_name(symbol: &[u8]) -> Option<(&str, bool)> {
    let symbol = str::from_utf8(symbol).ok()?;
    let Some(mangled) = symbol.strip_prefix("_Z") else {
        // LLVM appends a number such as `.1` to the second of two equal names.
        let numbered = symbol.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok());
        return Some((numbered.map_or(symbol, |(name, _)| name), false));
    };
    let (length, rest) = mangled.split_at(mangled.find(|letter: char| !letter.is_ascii_digit())?);
    Some((rest.get(..length.parse().ok()?)?, true))
}

/// The types of a function's parameters in the source, if its name is mangled as OpenCL C's are.
pub(crate) fn source_signature(symbol: &[u8]) -> Option<MangledSignature> {
    MangledSignature::parse(symbol, Language::OpenCl).ok()
}

/// The kinds of number, between which many builtins choose their instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberKind {
    Signed,
    Unsigned,
    Float,
}

/// The first parameter of a builtin, or what it points to. It decides between the builtin's overloads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FirstParameter {
    pub(super) kind: Option<NumberKind>,
    pub(super) element: Option<ElementType>,
}

impl FirstParameter {
    /// Gives `None` if any parameter has a type that no builtin takes, because the function is then the user's own.
    pub(super) fn of(symbol: &[u8]) -> Option<Self> {
        let signature = source_signature(symbol)?;
        let params = signature.parameters();
        let first = params.first().map_or(Some(Self::default()), |&first| Self::describe(&signature, first));
        first.filter(|_| params.iter().all(|&param| Self::describe(&signature, param).is_some()))
    }

    /// The pointee of the first parameter that is a pointer.
    pub(super) fn first_pointee(symbol: &[u8]) -> Option<ElementType> {
        let signature = source_signature(symbol)?;
        let pointer =
            signature.parameters().iter().find(|&&param| matches!(signature.get(param), Parameter::Pointer(_)));
        Self::describe(&signature, *pointer?)?.element
    }

    fn describe(signature: &MangledSignature, mut param: ParameterId) -> Option<Self> {
        let mut lanes = 1;
        // The longest chain is a pointer to an atomic type, with the two layers of qualifiers that SPIR 1.2 writes.
        for _ in 0..6 {
            match signature.get(param) {
                Parameter::Pointer(inner) | Parameter::Atomic(inner) | Parameter::Qualified(_, inner) => param = *inner,
                &Parameter::Vector { length: length @ (2 | 3 | 4 | 8 | 16), element } => {
                    (lanes, param) = (length as u32, element);
                }
                &Parameter::Builtin(builtin) => {
                    let (kind, lane) = number(builtin).unzip();
                    return Some(Self { kind, element: lane.map(|lane| (lane, lanes)) });
                }
                Parameter::Named(name) => {
                    let is_opencl = name.starts_with(b"ocl_") || matches!(&name[..], b"memory_order" | b"memory_scope");
                    return is_opencl.then(Self::default);
                }
                _ => break,
            }
        }
        None
    }
}

fn number(builtin: Builtin) -> Option<(NumberKind, SpirvType)> {
    use NumberKind::{Float, Signed, Unsigned};
    Some(match builtin {
        Builtin::Char | Builtin::SignedChar => (Signed, SpirvType::Int(8)),
        Builtin::Short => (Signed, SpirvType::Int(16)),
        Builtin::Int => (Signed, SpirvType::Int(32)),
        Builtin::Long | Builtin::LongLong => (Signed, SpirvType::Int(64)),
        Builtin::UnsignedChar => (Unsigned, SpirvType::Int(8)),
        Builtin::UnsignedShort => (Unsigned, SpirvType::Int(16)),
        Builtin::UnsignedInt => (Unsigned, SpirvType::Int(32)),
        Builtin::UnsignedLong | Builtin::UnsignedLongLong => (Unsigned, SpirvType::Int(64)),
        Builtin::Half | Builtin::Float16 => (Float, SpirvType::Float(16)),
        Builtin::Float => (Float, SpirvType::Float(32)),
        Builtin::Double => (Float, SpirvType::Float(64)),
        _ => return None,
    })
}
