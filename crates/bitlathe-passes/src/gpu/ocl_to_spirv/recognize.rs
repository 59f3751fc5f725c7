//! Tells from a function's mangled name which OpenCL C++ builtin it is.

use bitlathe_ir::TypeId;
use nom::bytes::complete::{is_not, tag, take_while};
use nom::character::complete::one_of;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::instructions;
use super::refusal::RefusalReason;
use crate::mangle::{Parameter, parse_type, source_name};

/// A function that the pass rewrites. A name in a variant is that of a SPIR-V instruction, without its `Op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClBuiltin {
    /// `sub_group_barrier`.
    Barrier,
    /// `Decorate(x, kind, value)`, which adds saturation or a rounding mode to the call that gave `x`.
    Decorate,
    /// A conversion, with the decorations from its template arguments.
    Conversion(&'static str, Postfix, Decorations),
    /// Any other instruction, which keeps its arguments.
    Other(&'static str),
    /// A builtin whose calls are refused.
    Refused(RefusalReason),
}

/// What a conversion's new name says about its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Postfix {
    None,
    /// The result type, as in `_Rint4`.
    Signed,
    /// The result type, as in `_Ruint4`.
    Unsigned,
    /// Like `Unsigned`, except that a result which is a pointer gets no postfix.
    UnsignedUnlessPointer,
    /// The result's address space, as in `_ToGlobal`.
    AddressSpace,
}

/// The decorations of one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Decorations {
    pub(super) saturated: bool,
    /// The rounding mode, spelled as the postfix of a name, such as `_rte`.
    pub(super) rounding: Option<&'static str>,
}

impl Decorations {
    /// Adds a rounding mode, by SPIR-V's number for it. `None` stands for a mode that is not a constant.
    pub(super) fn with_rounding(self, mode: Option<u64>) -> Result<Self, RefusalReason> {
        let postfix = match mode {
            Some(0) => "_rte",
            Some(1) => "_rtz",
            Some(2) => "_rtp",
            Some(3) => "_rtn",
            _ => return Err("the rounding mode must be a constant from 0 to 3"),
        };
        match self.rounding {
            Some(earlier) if earlier != postfix => Err("one value has two different rounding modes"),
            _ => Ok(Self { rounding: Some(postfix), ..self }),
        }
    }
}

pub(super) fn builtin(symbol: &[u8]) -> Option<ClBuiltin> {
    if let Some([_, ..]) = symbol.strip_prefix(b"_Z17sub_group_barrier") {
        return Some(ClBuiltin::Barrier);
    }
    let namespace = (tag("_ZN"), take_while(|letter| b"rVKRO".contains(&letter)), tag("2cl7__spirv"));
    let (rest, (name, end)) = preceded(namespace, (source_name, one_of("EI"))).parse(symbol).ok()?;
    let name = instructions::find(name.strip_prefix(b"Op").unwrap_or(name))?;
    Some(match (name, conversion_postfix(name)) {
        ("Decorate", _) => ClBuiltin::Decorate,
        ("ExtInst", _) => ClBuiltin::Refused("an extended instruction has no __spirv_ function of this form"),
        (_, None) => ClBuiltin::Other(name),
        (_, Some(postfix)) => template_decorations(if end == 'I' { rest } else { &[] })
            .map_or_else(ClBuiltin::Refused, |decorations| ClBuiltin::Conversion(name, postfix, decorations)),
    })
}

/// The lane type and the number of lanes of what a mangled name's first pointer into an address space points to.
///
/// The whole name cannot be parsed, because it has namespaces and templates.
pub(super) fn first_pointee(symbol: &[u8]) -> Option<(TypeId, u32)> {
    let start = symbol.windows(4).position(|part| part == b"U3AS")?;
    let (types, pointee) = parse_type(&symbol[start..])?;
    let (lane, lanes) = match *types.unqualified(pointee) {
        Parameter::Vector { length, element } => (element, length.try_into().ok()?),
        _ => (pointee, 1),
    };
    Some((types.number_type(lane)?, lanes))
}

/// The conversions are opcodes 109 to 124.
fn conversion_postfix(name: &str) -> Option<Postfix> {
    Some(match name {
        "ConvertFToS" | "SConvert" | "SatConvertUToS" => Postfix::Signed,
        "ConvertFToU" | "UConvert" | "SatConvertSToU" | "ConvertPtrToU" => Postfix::Unsigned,
        "ConvertSToF" | "ConvertUToF" | "FConvert" | "QuantizeToF16" => Postfix::Unsigned,
        "Bitcast" => Postfix::UnsignedUnlessPointer,
        "ConvertUToPtr" | "PtrCastToGeneric" | "GenericCastToPtr" => Postfix::None,
        "GenericCastToPtrExplicit" => Postfix::AddressSpace,
        _ => return None,
    })
}

/// Reads the optional rounding mode and saturation at the start of a conversion's mangled template arguments.
fn template_decorations(arguments: &[u8]) -> Result<Decorations, RefusalReason> {
    let literal = |start| opt(delimited(tag(start), is_not("E"), tag("E")));
    let parsed: IResult<_, _, ()> = (literal("LNS_13rounding_modeE"), literal("LNS_8saturateE")).parse(arguments);
    let (_, (rounding, saturation)) = parsed.unwrap_or_default();
    let number = |digits| str::from_utf8(digits).ok()?.parse::<u64>().ok();
    let saturated = match saturation.map(number) {
        None | Some(Some(0)) => false,
        Some(Some(1)) => true,
        Some(_) => return Err("the saturation must be 0 or 1"),
    };
    let decorations = Decorations { saturated, rounding: None };
    rounding.map_or(Ok(decorations), |mode| decorations.with_rounding(number(mode)))
}
