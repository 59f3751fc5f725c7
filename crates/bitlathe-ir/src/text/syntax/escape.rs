//! Quoting and escaping of names and strings, in both directions.

use alloc::borrow::Cow;
use alloc::vec::Vec;

pub(crate) const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

fn push_escape(out: &mut Vec<u8>, byte: u8) {
    out.extend_from_slice(&[b'\\', HEX_DIGITS[usize::from(byte >> 4)], HEX_DIGITS[usize::from(byte & 15)]]);
}

/// Appends `text` in quotes. The result is printable ASCII.
pub(crate) fn push_string(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'\\' => out.extend_from_slice(b"\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte),
            _ => push_escape(out, byte),
        }
    }
    out.push(b'"');
}

/// Appends the name of a value, block, type or comdat, in quotes if it needs them.
pub(crate) fn push_name(out: &mut Vec<u8>, name: &[u8]) {
    // `fold` has no early exit, unlike `all`, so the compiler can check many bytes at a time.
    let plain = name.iter().fold(true, |plain, byte| plain & (byte.is_ascii_alphanumeric() | b"-._".contains(byte)));
    if plain && name.first().is_some_and(|first| !first.is_ascii_digit()) {
        out.extend_from_slice(name);
    } else {
        push_string(out, name);
    }
}

/// Appends the name of a metadata kind or of named metadata, which takes escapes but no quotes.
pub(crate) fn push_metadata_name(out: &mut Vec<u8>, name: &[u8]) {
    for (index, &byte) in name.iter().enumerate() {
        if byte.is_ascii_alphabetic() || b"-$._".contains(&byte) || (index > 0 && byte.is_ascii_digit()) {
            out.push(byte);
        } else {
            push_escape(out, byte);
        }
    }
}

pub(crate) fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}

/// The bytes that `text` stands for. A backslash that starts no escape stands for itself.
///
/// A string may span lines. CRLF there reads as LF, so that a file means the same however it was saved.
#[inline]
pub(crate) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.iter().fold(false, |found, byte| found | matches!(byte, b'\\' | b'\r')) {
        return Cow::Borrowed(text);
    }
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', high, low, ..] => match (hex_digit(high), hex_digit(low)) {
                (Some(high), Some(low)) => (high << 4 | low, 3),
                _ => (first, 1),
            },
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_quoting() {
        let (bytes, mut text) = ((0..=255).collect::<Vec<u8>>(), Vec::new());
        push_string(&mut text, &bytes);
        assert!(text.iter().all(|byte| (b' '..=b'~').contains(byte)));
        assert_eq!(unescape(&text[1..text.len() - 1]), bytes);
    }

    #[test]
    fn names_are_quoted_only_when_they_must_be() {
        for (name, want) in [("a.b-c_1", "a.b-c_1"), ("1a", "\"1a\""), ("a$", "\"a$\""), ("é", "\"\\C3\\A9\"")] {
            let mut text = Vec::new();
            push_name(&mut text, name.as_bytes());
            assert_eq!(text, want.as_bytes());
        }
    }
}
