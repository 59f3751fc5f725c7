//! Splitting the record of an attribute group into its attributes, without a module to decode them into.

use bitlathe_ir::{AttrKind, AttrPayload, Type};

use crate::codes::attribute_form as form;
use crate::error::{Result, ensure, error};
use crate::record::Operands;

/// One attribute as a group spells it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RawAttr<'a> {
    Flag(AttrKind),
    Int(AttrKind, u64),
    Type(AttrKind, u64),
    Ranges(AttrKind, RawRanges<'a>),
    String(&'a [u64], &'a [u64]),
}

/// The attributes in a group's record, after its id and slot.
pub(crate) fn raw_attrs(words: &[u64]) -> impl Iterator<Item = Result<RawAttr<'_>>> {
    let mut operands = Operands(words);
    core::iter::from_fn(move || Some(raw_attr(operands.optional()?, &mut operands)))
}

fn raw_attr<'a>(form: u64, operands: &mut Operands<'a>) -> Result<RawAttr<'a>> {
    match form {
        form::KEY => return Ok(RawAttr::String(operands.terminated()?, &[])),
        form::KEY_AND_VALUE => return Ok(RawAttr::String(operands.terminated()?, operands.terminated()?)),
        _ => {}
    }
    let code = operands.next()?;
    let kind = AttrKind::from_code(code).ok_or_else(|| error!(Unknown, "unknown attribute {code}"))?;
    // Older releases write these without the type or the number that they have now.
    let was_once_a_flag = kind.payload_in(kind.since()) == AttrPayload::Flag;
    Ok(match (form, kind.payload()) {
        (form::FLAG, AttrPayload::Flag) => RawAttr::Flag(kind),
        (form::FLAG, _) | (form::TYPE_OMITTED, AttrPayload::Type) if was_once_a_flag => RawAttr::Flag(kind),
        (form::INT, AttrPayload::Int) => RawAttr::Int(kind, operands.next()?),
        (form::TYPE, AttrPayload::Type) => RawAttr::Type(kind, operands.next()?),
        (form::RANGE, AttrPayload::Range) => RawAttr::Ranges(kind, RawRanges::take(operands, 1)?),
        (form::RANGE_LIST, AttrPayload::RangeList) => {
            let count = operands.next()?;
            RawAttr::Ranges(kind, RawRanges::take(operands, count)?)
        }
        _ => return Err(error!(Unknown, "unknown form {form} of the attribute {}", kind.keyword())),
    })
}

/// Integer ranges as a record spells them: those of an attribute, or the `inrange` of a `getelementptr`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawRanges<'a> {
    pub(crate) bits: u64,
    pub(crate) count: u64,
    pub(crate) words: &'a [u64],
}

impl<'a> RawRanges<'a> {
    /// Takes `[width, range...]`.
    pub(crate) fn take(operands: &mut Operands<'a>, count: u64) -> Result<Self> {
        let bits = operands.next()?;
        ensure!((1..=Type::MAX_INT_BITS.into()).contains(&bits), Malformed, "a range has {bits} bits");
        let start = operands.0;
        for _ in 0..count {
            take_bounds(operands, bits)?;
        }
        Ok(Self { bits, count, words: &start[..start.len() - operands.len()] })
    }
}

/// Takes one range: `[lower, upper]`, or above 64 bits `[the lengths of both in one word, lower..., upper...]`.
pub(crate) fn take_bounds<'a>(operands: &mut Operands<'a>, bits: u64) -> Result<[&'a [u64]; 2]> {
    let lengths = if bits > 64 { operands.next()? } else { 1 << 32 | 1 };
    Ok([operands.take(lengths & u64::from(u32::MAX))?, operands.take(lengths >> 32)?])
}
