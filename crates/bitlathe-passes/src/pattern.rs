//! Choosing symbols by name: LLVM's glob patterns.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::Escaped;
use bitvec::BitArr;

use crate::{Error, ErrorKind, Result};

/// A glob over symbol names: `*`, `?`, `[a-z]`, `[!a-z]` or `[^a-z]`, and `\` before a literal byte.
///
/// ```
/// let pattern = bitlathe_passes::Pattern::new("__oclc_*_[0-9]")?;
/// assert!(pattern.matches(b"__oclc_isa_9"));
/// assert!(!pattern.matches(b"__ocml_sin_f32"));
/// # Ok::<(), bitlathe_passes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern {
    text: String,
    parts: Vec<GlobPart>,
}

type ByteSet = BitArr!(for 256, in u32);

#[derive(Debug, Clone, PartialEq, Eq)]
enum GlobPart {
    Byte(u8),
    /// Boxed, since a list may hold a hundred thousand plain names, and each of their bytes is a part.
    OneOf(Box<ByteSet>),
    AnyRun,
}

impl GlobPart {
    fn as_byte(&self) -> Option<u8> {
        match *self {
            Self::Byte(byte) => Some(byte),
            _ => None,
        }
    }
}

impl Pattern {
    /// Parses a pattern.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`] for an unclosed `[`, a range that runs backwards or a trailing `\`.
    pub fn new(text: &str) -> Result<Self> {
        let parts = parse(text.as_bytes()).map_err(|fault| {
            Error::new(ErrorKind::InvalidArgument, format_args!("the pattern '{}' {fault}", Escaped(text.as_bytes())))
        })?;
        Ok(Self { text: text.into(), parts })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The bytes that every match starts with.
    pub(crate) fn prefix(&self) -> Vec<u8> {
        self.parts.iter().map_while(GlobPart::as_byte).collect()
    }

    /// The bytes that every match ends with.
    pub(crate) fn suffix(&self) -> Vec<u8> {
        let length = self.parts.iter().rev().map_while(GlobPart::as_byte).count();
        self.parts[self.parts.len() - length..].iter().filter_map(GlobPart::as_byte).collect()
    }

    /// The one name that matches, if the pattern has no wildcard.
    pub(crate) fn plain_name(&self) -> Option<Vec<u8>> {
        self.parts.iter().map(GlobPart::as_byte).collect()
    }

    /// Whether the whole of `name` matches.
    pub fn matches(&self, name: &[u8]) -> bool {
        let (mut part, mut at) = (0, 0);
        // After a mismatch, the latest `*` takes one more byte. Going back to an earlier `*` could never help.
        let mut retry = None;
        while let Some(&byte) = name.get(at) {
            match self.parts.get(part) {
                Some(GlobPart::AnyRun) => retry = Some((part, at + 1)),
                Some(GlobPart::Byte(wanted)) if *wanted == byte => at += 1,
                Some(GlobPart::OneOf(set)) if set[usize::from(byte)] => at += 1,
                _ => {
                    let Some((run, end)) = retry else { return false };
                    (part, at, retry) = (run, end, Some((run, end + 1)));
                }
            }
            part += 1;
        }
        self.parts[part..].iter().all(|part| *part == GlobPart::AnyRun)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(self.text.as_bytes()).fmt(f)
    }
}

fn parse(mut text: &[u8]) -> Result<Vec<GlobPart>, &'static str> {
    let mut parts = Vec::new();
    while let Some(&first) = text.split_off_first() {
        parts.push(match first {
            b'*' => GlobPart::AnyRun,
            b'?' => GlobPart::OneOf(Box::new(!ByteSet::ZERO)),
            b'[' => GlobPart::OneOf(parse_class(&mut text)?.into()),
            b'\\' => GlobPart::Byte(*text.split_off_first().ok_or("ends in a lone \\")?),
            byte => GlobPart::Byte(byte),
        });
    }
    Ok(parts)
}

/// Consumes a class from after its `[` through its `]`. A `]` right after the `[` is a member of the class.
fn parse_class(text: &mut &[u8]) -> Result<ByteSet, &'static str> {
    let negated = matches!(text.first(), Some(b'!' | b'^'));
    let start = usize::from(negated);
    let end = text.iter().skip(start + 1).position(|&byte| byte == b']').ok_or("has a [ with no ]")? + start + 1;
    let (mut members, mut set) = (&text[start..end], ByteSet::ZERO);
    *text = &text[end + 1..];
    while let [low, b'-', high, rest @ ..] | [low @ high, rest @ ..] = members {
        if low > high {
            return Err("has a range that runs backwards");
        }
        set[usize::from(*low)..=usize::from(*high)].fill(true);
        members = rest;
    }
    Ok(if negated { !set } else { set })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_whole_names() {
        let table = [
            ("a*c", "abbc", true),
            ("a*c", "abcb", false),
            ("*ab*ab", "aabxabab", true),
            ("*", "", true),
            ("a?", "a", false),
            ("[a-c]x", "bx", true),
            ("[!a-c]x", "bx", false),
            ("[^a]", "b", true),
            ("[]-]", "-", true),
            (r"\*", "*", true),
            (r"\*", "a", false),
            ("main", "main2", false),
        ];
        for (pattern, name, expected) in table {
            assert_eq!(Pattern::new(pattern).unwrap().matches(name.as_bytes()), expected, "{pattern} on {name}");
        }
    }

    #[test]
    fn broken_patterns_are_refused() {
        for text in ["[a", "[", "[]", "[z-a]", "a\\"] {
            assert_eq!(Pattern::new(text).unwrap_err().kind(), ErrorKind::InvalidArgument, "{text}");
        }
    }
}
