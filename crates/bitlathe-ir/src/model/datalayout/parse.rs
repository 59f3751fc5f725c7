//! The data layout string: items such as `p1:64:64`, joined by `-`.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while};
use nom::character::complete::{char, one_of, u32 as number};
use nom::combinator::{all_consuming, opt, rest, verify};
use nom::multi::{many1, separated_list1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Alignments, DataLayout, Pointer};
use crate::Release;

/// Address spaces and widths have 24 bits.
const MAX_NUMBER: u32 = (1 << 24) - 1;
const MAX_QUOTED_BYTES: usize = 40;

/// Why a data layout string was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("data layout item \"{item}\": {cause}")]
pub struct DataLayoutError {
    item: String,
    cause: Cause,
}

type Cause = &'static str;

impl DataLayoutError {
    fn new(item: &[u8], cause: Cause) -> Self {
        Self { item: item[..item.len().min(MAX_QUOTED_BYTES)].escape_ascii().to_string(), cause }
    }
}

enum Item {
    /// `e` or `E`: the letter, and whether anything follows it.
    ByteOrder(char, bool),
    /// `p`: whether the pointer is flagged as unstable or as having external state, its address space, and the fields.
    Pointer(bool, u32, Vec<u32>),
    /// `i`, `f`, `v` or `a`; the width; the fields.
    Scalar(char, u32, Vec<u32>),
    /// `A`, `P` or `G`.
    AddressSpace(char, u32),
    NonIntegral(Vec<u32>),
    NativeWidths(Vec<u32>),
    /// The alignment of the stack or of function pointers, in bits.
    CodeAlignment(u32),
    /// Name mangling, and the stack objects of releases before 3.5: neither bears on the IR.
    Irrelevant,
}

pub(super) fn layout(text: &[u8]) -> Result<DataLayout, DataLayoutError> {
    let mut layout = DataLayout::default();
    if text.is_empty() {
        return Ok(layout);
    }
    for text in text.split(|&byte| byte == b'-') {
        let (_, item) =
            all_consuming(item).parse(text).map_err(|_| DataLayoutError::new(text, "it has no known form"))?;
        if let Some((major, cause)) = retired_form(&item)
            && layout.fault_in(Release::major(major)).is_none()
        {
            layout.retired_form = Some((Release::major(major), DataLayoutError::new(text, cause)));
        }
        apply(&mut layout, item).map_err(|cause| DataLayoutError::new(text, cause))?;
    }
    Ok(layout)
}

fn item(input: &[u8]) -> IResult<&[u8], Item, ()> {
    let small = || verify(number, |&value| value <= MAX_NUMBER);
    let fields = || many1(preceded(char(':'), number));
    let pointer_flags = take_while(|byte| matches!(byte, b'u' | b'e'));
    let space_name = delimited(char('('), take_till1(|byte| byte == b')'), char(')'));
    alt((
        (one_of("eE"), rest).map(|(letter, tail): (_, &[u8])| Item::ByteOrder(letter, !tail.is_empty())),
        (char('p'), pointer_flags, opt(small()), opt(space_name), fields()).map(
            |(_, flags, space, _, fields): (_, &[u8], _, _, _)| {
                Item::Pointer(!flags.is_empty(), space.unwrap_or(0), fields)
            },
        ),
        (one_of("ifva"), opt(small()), fields())
            .map(|(letter, bits, fields)| Item::Scalar(letter, bits.unwrap_or(0), fields)),
        (one_of("APG"), small()).map(|(letter, space)| Item::AddressSpace(letter, space)),
        preceded(tag("ni"), fields()).map(Item::NonIntegral),
        preceded(char('n'), separated_list1(char(':'), number)).map(Item::NativeWidths),
        preceded(alt((tag("S"), tag("Fi"), tag("Fn"))), number).map(Item::CodeAlignment),
        (tag("m:"), one_of("elomwxa")).map(|_| Item::Irrelevant),
        (char('s'), rest).map(|_| Item::Irrelevant),
    ))
    .parse(input)
}

fn apply(layout: &mut DataLayout, item: Item) -> Result<(), Cause> {
    match item {
        Item::ByteOrder(letter, _) => layout.big_endian = letter == 'E',
        Item::Pointer(non_integral, space, fields) => {
            layout.pointers.insert(space, pointer(&fields)?);
            if non_integral {
                mark_non_integral(layout, &[space])?;
            }
        }
        Item::Scalar('a', 0, fields) => {
            // An aggregate alignment of 0 means one byte.
            let fields: Vec<u32> = fields.iter().map(|&bits| if bits == 0 { 8 } else { bits }).collect();
            layout.aggregate = alignments(&fields)?;
        }
        Item::Scalar('a', ..) => return Err("aggregates take no size"),
        Item::Scalar(letter, bits, fields) => {
            let table = match letter {
                'i' => &mut layout.integers,
                'f' => &mut layout.floats,
                _ => &mut layout.vectors,
            };
            table.insert(bits, alignments(&fields)?);
        }
        Item::AddressSpace('A', space) => layout.alloca_address_space = space,
        Item::AddressSpace('P', space) => layout.program_address_space = space,
        Item::AddressSpace(_, space) => layout.global_address_space = space,
        Item::NonIntegral(spaces) => mark_non_integral(layout, &spaces)?,
        Item::NativeWidths(widths) if widths.contains(&0) => return Err("a native width cannot be 0"),
        Item::CodeAlignment(bits) if bits != 0 => _ = alignment(bits)?,
        Item::NativeWidths(_) | Item::CodeAlignment(_) | Item::Irrelevant => {}
    }
    Ok(())
}

fn mark_non_integral(layout: &mut DataLayout, spaces: &[u32]) -> Result<(), Cause> {
    if spaces.contains(&0) {
        return Err("address space 0 is always integral");
    }
    layout.non_integral.extend(spaces);
    Ok(())
}

/// `size:abi[:preferred[:index]]`
fn pointer(fields: &[u32]) -> Result<Pointer, Cause> {
    let (&bits, rest) = fields.split_first().ok_or("the size is missing")?;
    let index_bits = rest.get(2).copied().unwrap_or(bits);
    if [bits, index_bits].iter().any(|width| !(1..=MAX_NUMBER).contains(width)) {
        return Err("a size must be between 1 and 2^24 - 1");
    }
    Ok(Pointer { bits, index_bits, alignments: alignments(rest)? })
}

/// `abi[:preferred]`
fn alignments(fields: &[u32]) -> Result<Alignments, Cause> {
    let abi = alignment(*fields.first().ok_or("the alignment is missing")?)?;
    let preferred = fields.get(1).map_or(Ok(abi), |&bits| alignment(if bits == 0 { 8 } else { bits }))?;
    if preferred < abi {
        return Err("the preferred alignment is below the ABI alignment");
    }
    Ok(Alignments { abi, preferred })
}

fn alignment(bits: u32) -> Result<u64, Cause> {
    if !(8..1 << 19).contains(&bits) || !bits.is_power_of_two() {
        return Err("an alignment must be a power of two of bytes, below 65,536");
    }
    Ok(u64::from(bits / 8))
}

/// For an item that only older releases accept, the first release that refuses it, and the reason.
fn retired_form(item: &Item) -> Option<(u8, Cause)> {
    Some(match item {
        Item::Scalar('i', 8, fields) if fields.first() != Some(&8) => (16, "i8 must be aligned to one byte"),
        Item::Pointer(_, _, fields) if fields.get(3) > fields.first() => (18, "the index is wider than the pointer"),
        Item::ByteOrder(_, true) => (20, "nothing may follow the byte order"),
        Item::Pointer(_, _, fields) if fields.len() > 4 => (20, "it has too many fields"),
        Item::Scalar(_, _, fields) if fields.len() > 2 => (20, "it has too many fields"),
        Item::Scalar('i' | 'f' | 'v', 0, _) => (20, "a size cannot be 0"),
        Item::CodeAlignment(0) => (20, "an alignment cannot be 0"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_layouts_of_old_and_new_releases() {
        let old =
            layout(b"E-p:32:32:32-i1:8:8-i64:64:64-v24:32:32-a0:0:64-s0:64:64-f80:128:128-n8:16:32-S128").unwrap();
        assert!(old.is_big_endian() && old.retired_form.is_none());
        assert_eq!((old.pointer_bits(0), old.pointer_bits(7)), (32, 32));
        assert_eq!(old.integers[&64], Alignments::both(8));

        let new = layout(b"e-m:e-p7:160:256:256:32-pe200(cap):128:128:128:64-Fn32-ni:7:8-A5-P2-G1").unwrap();
        assert_eq!((new.pointer_bits(7), new.index_bits(7), new.index_bits(200)), (160, 32, 64));
        assert_eq!([7, 8, 9, 200].map(|space| new.is_non_integral(space)), [true, true, false, true]);
        assert_eq!((new.alloca_address_space(), new.program_address_space(), new.global_address_space()), (5, 2, 1));
    }

    #[test]
    fn refuses_what_no_release_accepts() {
        let refused =
            "e- -e x p p:64 p:0:64 p16777216:64:64 pu:64:64 i32 i32:0 i32:24 i64:64:32 a8:8 n0 n8: ni:0 A S12 m:z Fx8";
        for text in refused.split(' ') {
            assert!(layout(text.as_bytes()).is_err(), "{text}");
        }
        let error = layout(b"e-\x1b[0m").unwrap_err();
        assert_eq!(error.to_string(), r#"data layout item "\x1b[0m": it has no known form"#);
    }

    #[test]
    fn notes_what_only_older_releases_accept() {
        for text in ["ex", "p:64:64:64:64:3", "p:32:32:32:64", "i64:64:64:64", "i0:8", "i8:16", "S0"] {
            let layout = layout(text.as_bytes()).unwrap();
            assert_eq!([15, 20].map(|major| layout.fault_in(Release::major(major)).is_some()), [false, true], "{text}");
        }
    }
}
