//! Reads a mangled name into a signature.

use alloc::vec::Vec;

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_while};
use nom::character::complete::{char, u64 as decimal, usize as length};
use nom::combinator::{fail, opt, verify};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Builtin, Parameter, ParameterId, Qualifiers, Signature};

/// How many pointers, arrays and qualifiers one parameter may spell out around its core.
const MAX_DEPTH: usize = 1024;

/// Why a symbol is not the name of an overloaded C function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The symbol is not mangled, is damaged, or uses a part of C++ that is not supported.
    #[error("not the mangled name of an overloaded C function (at byte {0})")]
    Unrecognized(usize),
    /// A type is nested too deeply.
    #[error("a type is nested beyond the limit of {MAX_DEPTH} (at byte {0})")]
    TooDeep(usize),
}

/// The language a name was compiled from, which decides how its substitutions count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C or C++.
    C,
    /// OpenCL C. Every pointee has an address space, so `Pi` takes two substitutions where C's takes one.
    OpenCl,
}

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// What a type wraps around the type that follows it.
enum Layer {
    Pointer,
    Reference,
    Atomic,
    Vector(u64),
    Array(u64),
    Qualified(Qualifiers),
}

/// What ends a type.
enum Core<'a> {
    Builtin(Builtin),
    Named(&'a [u8]),
    Substitution(usize),
}

impl Signature {
    /// Reads a mangled name, such as `_Z6vload4mPU3AS1Kf`.
    pub fn parse(symbol: &[u8], language: Language) -> Result<Self, ParseError> {
        let (rest, (is_static, name)) =
            preceded(tag("_Z"), (flag('L'), source_name)).parse(symbol).map_err(|_| ParseError::Unrecognized(0))?;
        let signature = Self { is_static, ..Self::new(name) };
        let mut reader = Reader { symbol, rest, language, signature, substitutions: Vec::new() };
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

struct Reader<'a> {
    symbol: &'a [u8],
    rest: &'a [u8],
    language: Language,
    signature: Signature,
    substitutions: Vec<ParameterId>,
}

impl<'a> Reader<'a> {
    fn offset(&self) -> usize {
        self.symbol.len() - self.rest.len()
    }

    fn accept<T>(&mut self, parser: fn(&'a [u8]) -> Parsed<'a, T>) -> Option<T> {
        let (rest, parsed) = parser(self.rest).ok()?;
        self.rest = rest;
        Some(parsed)
    }

    fn parameter(&mut self) -> Result<ParameterId, ParseError> {
        let mut layers = Vec::new();
        while let Some(layer) = self.accept(layer) {
            if layers.len() == MAX_DEPTH {
                return Err(ParseError::TooDeep(self.offset()));
            }
            layers.push(layer);
        }
        let unrecognized = ParseError::Unrecognized(self.offset());
        let core = match self.accept(core).ok_or(unrecognized)? {
            Core::Builtin(builtin) => self.signature.intern(Parameter::Builtin(builtin)),
            Core::Named(name) => self.complete(Parameter::Named(name.to_vec())),
            Core::Substitution(number) => *self.substitutions.get(number).ok_or(unrecognized)?,
        };
        Ok(layers.into_iter().rev().fold(core, |inner, layer| self.wrap(inner, layer)))
    }

    fn wrap(&mut self, mut inner: ParameterId, layer: Layer) -> ParameterId {
        let is_in_memory = matches!(layer, Layer::Pointer | Layer::Reference | Layer::Array(_));
        // An array's qualifiers are on its elements.
        let has_qualifiers = matches!(self.signature.get(inner), Parameter::Qualified(..) | Parameter::Array { .. });
        if self.language == Language::OpenCl && is_in_memory && !has_qualifiers {
            inner = self.complete(Parameter::Qualified(Qualifiers::in_address_space(""), inner));
        }
        self.complete(layer.around(inner))
    }

    fn complete(&mut self, parameter: Parameter) -> ParameterId {
        let id = self.signature.intern(parameter);
        self.substitutions.push(id);
        id
    }
}

impl Layer {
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

fn layer(input: &[u8]) -> Parsed<'_, Layer> {
    alt((
        char('P').map(|_| Layer::Pointer),
        char('R').map(|_| Layer::Reference),
        tag("U7_Atomic").map(|_| Layer::Atomic),
        delimited(tag("Dv"), decimal, char('_')).map(Layer::Vector),
        delimited(char('A'), decimal, char('_')).map(Layer::Array),
        verify(qualifiers, |found| *found != Qualifiers::default()).map(Layer::Qualified),
    ))
    .parse(input)
}

fn qualifiers(input: &[u8]) -> Parsed<'_, Qualifiers> {
    let address_space = opt(preceded(char('U'), source_name).map(<[u8]>::to_vec));
    let (rest, (address_space, is_restrict, is_volatile, is_const)) =
        (address_space, flag('r'), flag('V'), flag('K')).parse(input)?;
    Ok((rest, Qualifiers { address_space, is_restrict, is_volatile, is_const }))
}

fn core(input: &[u8]) -> Parsed<'_, Core<'_>> {
    alt((builtin.map(Core::Builtin), source_name.map(Core::Named), substitution.map(Core::Substitution))).parse(input)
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
