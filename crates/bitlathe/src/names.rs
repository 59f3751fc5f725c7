//! Names from a file, made fit to show.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use core::fmt::Write;

use crate::ir::{Escaped, Module};

/// `bytes` as text that is safe on a terminal and stays on one line.
///
/// Control characters, characters that reorder text, and bytes that are not UTF-8 become `\XX`, as in IR text.
///
/// ```
/// assert_eq!(bitlathe::printable("café\x1b[2J".as_bytes()), r"café\1B[2J");
/// ```
pub fn printable(bytes: &[u8]) -> Cow<'_, str> {
    escape(bytes, steers_a_terminal)
}

/// The name of the global that [`printable`] shows as `shown`, or `shown` itself if there is none.
///
/// A host that hands out printable names uses this to take one back.
pub fn name_shown_as<'a>(module: &'a Module, shown: &'a str) -> &'a [u8] {
    let mut names = module.globals().map(|id| module.global_name(id));
    shown.contains('\\').then(|| names.find(|&name| printable(name) == shown)).flatten().unwrap_or(shown.as_bytes())
}

pub(crate) fn steers_a_terminal(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes as `\XX` the bytes that are not UTF-8, and those of each character that `must_go`.
pub(crate) fn escape(bytes: &[u8], must_go: fn(char) -> bool) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(must_go)
    {
        return Cow::Borrowed(text);
    }
    let push_escaped = |text: &mut String, bytes: &[u8]| bytes.iter().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            if must_go(letter) {
                push_escaped(&mut text, letter.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                text.push(letter);
            }
        }
        push_escaped(&mut text, chunk.invalid());
    }
    Cow::Owned(text)
}

/// A symbol for a message: demangled if possible, and always with its own spelling, which is what flags take.
pub(crate) fn describe(symbol: &[u8]) -> String {
    #[cfg(feature = "demangle")]
    if let Some(source_name) = crate::demangle(symbol) {
        return alloc::format!("{} [{}]", Escaped(source_name.as_bytes()), Escaped(symbol));
    }
    Escaped(symbol).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_steers_a_terminal_is_printable() {
        assert_eq!(printable(b"a\n\x7f\xc2\x9b\x9b\xe2\x80\xaeb"), r"a\0A\7F\C2\9B\9B\E2\80\AEb");
    }
}
