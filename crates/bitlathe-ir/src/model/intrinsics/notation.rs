//! Takes apart the declarations in the table of intrinsics. The top of `table.rs` explains how they are written.
//!
//! The text is our own, and a test takes all of it apart, so a fault in it is a panic here.

use alloc::vec::Vec;

use crate::model::release::range::releases;
use crate::{Attr, AttrKind, MemoryEffects, MemoryLocation, ModRef, Release, ReleaseRange, Slot, TypeId};

/// The releases that give `nocallback` to intrinsics. The attribute itself is older.
const NOCALLBACK_ON_INTRINSICS: ReleaseRange = releases!(15..);

/// The parts of one declaration.
pub(super) struct Declaration {
    /// What is allowed for each overloaded type, such as `int`.
    pub(super) constraints: Vec<&'static str>,
    /// The result and then the parameters, each as its type and its attributes.
    pub(super) values: Vec<(&'static str, &'static str)>,
    pub(super) variadic: bool,
    function_attrs: &'static str,
}

impl Declaration {
    pub(super) fn parse(text: &'static str) -> Self {
        let (overloads, text) = text.strip_prefix('<').and_then(|text| text.split_once("> ")).unwrap_or(("", text));
        let (result, rest) = text.split_once(" (").expect("a declaration has parameters");
        let (params, function_attrs) = split_outside_brackets(rest, b')');
        let values = [result].into_iter().chain(items(params, b',')).filter(|&value| value != "...");
        Self {
            constraints: items(overloads, b',').map(|overload| &overload["A: ".len()..]).collect(),
            values: values.map(|value| split_outside_brackets(value, b' ')).collect(),
            variadic: params.ends_with("..."),
            function_attrs,
        }
    }

    /// The attributes of each slot, in the spelling of `release`.
    pub(super) fn attrs(&self, release: Release) -> Vec<(Slot, Attr)> {
        let slots = [Slot::Return].into_iter().chain((0..).map(Slot::Param));
        let of_values = slots.zip(self.values.iter().map(|&(_, attrs)| attrs));
        let mut all = Vec::new();
        for (slot, text) in [(Slot::Function, self.function_attrs)].into_iter().chain(of_values) {
            let mut attrs = Vec::new();
            words_in(text, release).for_each(|word| push_attrs(word, release, &mut attrs));
            Attr::upgrade_all(&mut attrs, slot, release);
            attrs.retain(|attr| attr.kind().is_some_and(|kind| kind.releases_in(slot).contains(release)));
            all.extend(attrs.into_iter().map(|attr| (slot, attr)));
        }
        all
    }

    /// A bit for each parameter that is marked `immarg`.
    pub(super) fn immediate_params(&self, release: Release) -> u32 {
        let is_immediate = |attrs| words_in(attrs, release).any(|word| word == "immarg");
        self.values[1..].iter().rfold(0, |bits, &(_, attrs)| bits << 1 | u32::from(is_immediate(attrs)))
    }
}

/// The outermost layer of a type in a declaration. Overloaded types are given by position.
#[derive(Clone, Copy)]
pub(super) enum TypePattern {
    Fixed(TypeId),
    Overload(usize),
    /// With the pattern of the pointee.
    Pointer(&'static str),
    /// With the patterns of the fields, separated by commas.
    Struct(&'static str),
    Like(usize, &'static str),
    Element(usize),
    Part(usize, u32),
}

impl TypePattern {
    pub(super) fn parse(text: &'static str) -> Self {
        if let Some(fields) = text.strip_prefix('{') {
            return Self::Struct(split_outside_brackets(fields, b'}').0);
        }
        let (word, arguments) = call(text);
        let (first, second) = split_outside_brackets(arguments, b',');
        match word {
            "void" => Self::Fixed(TypeId::VOID),
            "metadata" => Self::Fixed(TypeId::METADATA),
            "token" => Self::Fixed(TypeId::TOKEN),
            "i1" => Self::Fixed(TypeId::I1),
            "i8" => Self::Fixed(TypeId::I8),
            "i16" => Self::Fixed(TypeId::I16),
            "i32" => Self::Fixed(TypeId::I32),
            "i64" => Self::Fixed(TypeId::I64),
            "double" => Self::Fixed(TypeId::DOUBLE),
            "ptr" => Self::Pointer(if first.is_empty() { "i8" } else { first }),
            "like" => Self::Like(overload_position(first), second),
            "element" => Self::Element(overload_position(first)),
            "part" => Self::Part(overload_position(first), second.parse().expect("a divisor is a number")),
            letter => Self::Overload(overload_position(letter)),
        }
    }
}

pub(super) fn overload_position(letter: &str) -> usize {
    match letter.as_bytes() {
        [letter @ b'A'..=b'Z'] => usize::from(letter - b'A'),
        _ => panic!("`{letter}` is not a type"),
    }
}

/// Splits `word(arguments)`, or gives a bare word with no arguments.
pub(super) fn call(text: &'static str) -> (&'static str, &'static str) {
    text.strip_suffix(')').and_then(|text| text.split_once('(')).unwrap_or((text, ""))
}

/// The items of a list. A separator inside brackets belongs to its item.
pub(super) fn items(mut list: &'static str, separator: u8) -> impl Iterator<Item = &'static str> + Clone {
    core::iter::from_fn(move || {
        let item;
        (item, list) = split_outside_brackets(list, separator);
        Some(item).filter(|item| !item.is_empty())
    })
}

fn split_outside_brackets(text: &'static str, separator: u8) -> (&'static str, &'static str) {
    let mut depth = 0;
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            _ if byte == separator && depth == 0 => {
                return (&text[..position], text[position + 1..].trim_ascii_start());
            }
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth -= 1,
            _ => {}
        }
    }
    (text, "")
}

/// The attributes in a list that apply in `release`, without their `[releases]`.
fn words_in(attrs: &'static str, release: Release) -> impl Iterator<Item = &'static str> {
    items(attrs, b' ').filter_map(move |item| {
        let (word, releases) = item.split_once('[').unwrap_or((item, ""));
        ReleaseRange::from_notation(releases).contains(release).then_some(word)
    })
}

fn push_attrs(word: &'static str, release: Release, attrs: &mut Vec<Attr>) {
    const DEFAULT: [AttrKind; 5] =
        [AttrKind::NOCALLBACK, AttrKind::NOFREE, AttrKind::NOSYNC, AttrKind::NOUNWIND, AttrKind::WILLRETURN];
    match call(word) {
        ("pure", _) => {
            ["default", "speculatable", "memory(none)"].into_iter().for_each(|word| push_attrs(word, release, attrs));
        }
        ("default", _) => DEFAULT.iter().for_each(|kind| push_attrs(kind.keyword(), release, attrs)),
        ("memory", accesses) => attrs.extend(memory_effects(accesses, release).to_attrs(release)),
        ("nocallback", _) if !NOCALLBACK_ON_INTRINSICS.contains(release) => {}
        _ => attrs.push(Attr::Flag(AttrKind::from_keyword(word).expect("a word is an attribute"))),
    }
}

fn memory_effects(accesses: &'static str, release: Release) -> MemoryEffects {
    let access = |word| ModRef::from_keyword(word).expect("a word is an access");
    items(accesses, b',').fold(MemoryEffects::NONE, |effects, item| match item.split_once(": ") {
        Some((name, word)) => effects.with(MemoryLocation::from_keyword(name).expect("a known location"), access(word)),
        None => MemoryLocation::all_in(release).fold(effects, |effects, location| effects.with(location, access(item))),
    })
}
