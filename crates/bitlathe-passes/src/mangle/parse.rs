//! Reads a mangled name into a signature.

use alloc::vec::Vec;

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_while};
use nom::character::complete::{char, u64 as decimal, usize as length};
use nom::combinator::{fail, opt, verify};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::signature::{Builtin, MangledSignature, Parameter, ParameterId, Qualifiers};

/// How many pointers, arrays and qualifiers one parameter may have around its innermost type.
const MAX_DEPTH: usize = 1024;

/// Why a symbol is not the name of an overloaded C function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MangledNameError {
    /// The symbol is not mangled, is damaged, or uses a part of C++ that is not supported.
    #[error("not the mangled name of an overloaded C function (at byte {0})")]
    Unrecognized(usize),
    /// A type is nested too deeply.
    #[error("a type is nested beyond the limit of {MAX_DEPTH} (at byte {0})")]
    TooDeep(usize),
}

/// The language a name was compiled from, which decides how its substitutions are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C or C++.
    C,
    /// OpenCL C. Every pointee has an address space, so `Pi` takes two substitutions where C's takes one.
    OpenCl,
}

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// A code that makes a new type out of the type that follows it, as `P` makes a pointer.
enum TypePrefix {
    Pointer,
    Reference,
    Atomic,
    Vector(u64),
    Array(u64),
    Qualified(Qualifiers),
}

/// The code that ends a type, after all its prefixes.
enum InnermostType<'a> {
    Builtin(Builtin),
    Named(&'a [u8]),
    Substitution(usize),
}

impl MangledSignature {
    /// Reads a mangled name, such as `_Z6vload4mPU3AS1Kf`.
    pub fn parse(symbol: &[u8], language: Language) -> Result<Self, MangledNameError> {
        let (rest, (is_static, name)) = preceded(tag("_Z"), (flag('L'), source_name))
            .parse(symbol)
            .map_err(|_| MangledNameError::Unrecognized(0))?;
        let signature = Self { is_static, ..Self::new(name) };
        let mut reader = SymbolParser { symbol, rest, language, signature, substitutions: Vec::new() };
        loop {
            let parameter = reader.parameter()?;
            reader.signature.push(parameter);
            if matches!(reader.rest, [] | [b'.', ..]) {
                break;
            }
        }
        let mut signature = Self { suffix: reader.rest.to_vec(), ..reader.signature };
        if matches!(signature.parameters[..], [only] if *signature.get(only) == Parameter::Builtin(Builtin::Void)) {
            signature.parameters.clear();
        }
        Ok(signature)
    }
}

/// Reads the one type that `text` starts with, into a signature of its own.
pub(crate) fn parse_type(text: &[u8]) -> Option<(MangledSignature, ParameterId)> {
    let (language, signature) = (Language::OpenCl, MangledSignature::new(""));
    let mut reader = SymbolParser { symbol: text, rest: text, language, signature, substitutions: Vec::new() };
    let id = reader.parameter().ok()?;
    Some((reader.signature, id))
}

struct SymbolParser<'a> {
    symbol: &'a [u8],
    rest: &'a [u8],
    language: Language,
    signature: MangledSignature,
    substitutions: Vec<ParameterId>,
}

impl<'a> SymbolParser<'a> {
    fn offset(&self) -> usize {
        self.symbol.len() - self.rest.len()
    }

    fn accept<T>(&mut self, parser: fn(&'a [u8]) -> Parsed<'a, T>) -> Option<T> {
        let (rest, parsed) = parser(self.rest).ok()?;
        self.rest = rest;
        Some(parsed)
    }

    fn parameter(&mut self) -> Result<ParameterId, MangledNameError> {
        let mut layers = Vec::new();
        while let Some(layer) = self.accept(layer) {
            if layers.len() == MAX_DEPTH {
                return Err(MangledNameError::TooDeep(self.offset()));
            }
            layers.push(layer);
        }
        let unrecognized = MangledNameError::Unrecognized(self.offset());
        let core = match self.accept(core).ok_or(unrecognized)? {
            InnermostType::Builtin(builtin) => self.signature.intern(Parameter::Builtin(builtin)),
            InnermostType::Named(name) => self.complete(Parameter::Named(name.to_vec())),
            InnermostType::Substitution(number) => *self.substitutions.get(number).ok_or(unrecognized)?,
        };
        Ok(layers.into_iter().rev().fold(core, |inner, layer| self.wrap(inner, layer)))
    }

    fn wrap(&mut self, mut inner: ParameterId, layer: TypePrefix) -> ParameterId {
        let is_in_memory = matches!(layer, TypePrefix::Pointer | TypePrefix::Reference | TypePrefix::Array(_));
        // An array's qualifiers are on its elements.
        let has_qualifiers = matches!(self.signature.get(inner), Parameter::Qualified(..) | Parameter::Array { .. });
        if self.language == Language::OpenCl && is_in_memory && !has_qualifiers {
            inner = self.complete(Parameter::Qualified(Qualifiers::in_address_space(""), inner));
        }
        self.complete(layer.around(inner))
    }

    /// Adds a type that has been read to its end, and gives it the next number for substitutions.
    fn complete(&mut self, parameter: Parameter) -> ParameterId {
        let id = self.signature.intern(parameter);
        self.substitutions.push(id);
        id
    }
}

impl TypePrefix {
    fn around(self, inner: ParameterId) -> Parameter {
        match self {
            Self::Pointer => Parameter::Pointer(inner),
            Self::Reference => Parameter::Reference(inner),
            Self::Atomic => Parameter::Atomic(inner),
            Self::Vector(length) => Parameter::Vector { length, element: inner },
            Self::Array(length) => Parameter::Array { length, element: inner },
            Self::Qualified(qualifiers) => Parameter::Qualified(qualifiers, inner),
        }
    }
}

/// A decimal length, then that many bytes.
pub(crate) fn source_name(input: &[u8]) -> Parsed<'_, &[u8]> {
    verify(length, |&length| length > 0).flat_map(take).parse(input)
}

fn flag<'a>(code: char) -> impl Parser<&'a [u8], Output = bool, Error = ()> {
    opt(char(code)).map(|found| found.is_some())
}

fn layer(input: &[u8]) -> Parsed<'_, TypePrefix> {
    alt((
        char('P').map(|_| TypePrefix::Pointer),
        char('R').map(|_| TypePrefix::Reference),
        tag("U7_Atomic").map(|_| TypePrefix::Atomic),
        delimited(tag("Dv"), decimal, char('_')).map(TypePrefix::Vector),
        delimited(char('A'), decimal, char('_')).map(TypePrefix::Array),
        verify(qualifiers, |found| *found != Qualifiers::default()).map(TypePrefix::Qualified),
    ))
    .parse(input)
}

fn qualifiers(input: &[u8]) -> Parsed<'_, Qualifiers> {
    let address_space = opt(preceded(char('U'), source_name).map(<[u8]>::to_vec));
    let (rest, (address_space, is_restrict, is_volatile, is_const)) =
        (address_space, flag('r'), flag('V'), flag('K')).parse(input)?;
    Ok((rest, Qualifiers { address_space, is_restrict, is_volatile, is_const }))
}

fn core(input: &[u8]) -> Parsed<'_, InnermostType<'_>> {
    alt((
        builtin.map(InnermostType::Builtin),
        source_name.map(InnermostType::Named),
        substitution.map(InnermostType::Substitution),
    ))
    .parse(input)
}

fn builtin(input: &[u8]) -> Parsed<'_, Builtin> {
    let found = Builtin::ALL.iter().find_map(|&builtin| Some((input.strip_prefix(builtin.code())?, builtin)));
    found.map_or_else(|| fail().parse(input), Ok)
}

fn substitution(input: &[u8]) -> Parsed<'_, usize> {
    let digits = take_while(|byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    let number = |digits: &[u8]| match digits {
        [] => Some(0),
        _ => usize::from_str_radix(str::from_utf8(digits).ok()?, 36).ok()?.checked_add(1),
    };
    delimited(char('S'), digits, char('_')).map_opt(number).parse(input)
}
