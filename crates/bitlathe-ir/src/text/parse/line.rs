//! Takes the local names out of an instruction's line. What is left is the key of its [template](super::templates).

use alloc::vec::Vec;

use super::lexer::{Token, TokenKind, is_name_byte};
use super::scan::{bytes_before, first_word, mark_first, short_decimal};

/// A longer line seldom repeats.
const MOST_WORDS: usize = 40;

/// A `%name` or a `%12`.
#[derive(Clone, Copy)]
pub(super) struct NameInLine {
    pub offset: usize,
    /// The number, if the name is a short one.
    pub number: Option<u32>,
}

/// The text of an instruction up to the end of its line, or up to its first metadata, which differs too often.
pub(super) struct InstLine {
    words: [u64; MOST_WORDS],
    word_count: usize,
    /// A hash of the key, in 16 bits.
    pub hash: usize,
    /// The names after that of the instruction itself.
    pub names: Vec<NameInLine>,
    /// The offset of the line break or the `!`.
    pub end: usize,
}

impl InstLine {
    pub(super) fn new() -> Self {
        Self { words: [0; MOST_WORDS], word_count: 0, hash: 0, names: Vec::new(), end: 0 }
    }

    /// Whether the instruction has a name, and then its text without names, eight bytes at a time. A `%`, a `!` or a
    /// line break is the last byte of its word.
    #[inline]
    pub(super) fn key(&self) -> &[u64] {
        &self.words[..self.word_count]
    }

    /// Reads from `start`, which is after the instruction's name if it has one. Fails if the line is long, is at the
    /// end of the text, or has a quoted name.
    #[inline(never)]
    pub(super) fn read(&mut self, text: &[u8], start: usize, is_named: bool) -> Option<()> {
        self.names.clear();
        self.words[0] = is_named.into();
        let (mut rest, mut hash) = (&text[start..], 0u64);
        for index in 1..MOST_WORDS {
            let word = first_word(rest)?;
            let marks = mark_first(word, *b"%!\n");
            self.words[index] = word & (marks ^ marks.wrapping_sub(1));
            hash = (hash.rotate_left(23) ^ self.words[index]).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            if marks == 0 {
                rest = &rest[8..];
                continue;
            }
            rest = &rest[bytes_before(marks)..];
            let offset = text.len() - rest.len();
            let [b'%', name @ ..] = rest else {
                (self.word_count, self.hash, self.end) = (index + 1, (hash >> 48) as usize, offset);
                return Some(());
            };
            let (number, len) = match short_decimal(first_word(name)?) {
                Some((number, len)) if !is_name_byte(name[len]) => (Some(number), len),
                _ => (None, name.iter().position(|&byte| !is_name_byte(byte)).filter(|&len| len > 0)?),
            };
            self.names.push(NameInLine { offset, number });
            rest = &name[len..];
        }
        None
    }

    /// Whether the instruction ends with the line, given the token after the line. An instruction may go on over
    /// several lines, but none goes on with one of these tokens.
    #[inline]
    pub(super) fn is_ended_by(&self, next: &Token<'_>) -> bool {
        next.kind == TokenKind::Local || self.is_ended_by_other(next)
    }

    fn is_ended_by_other(&self, next: &Token<'_>) -> bool {
        match next.kind {
            TokenKind::Label | TokenKind::Punct(b'}') => true,
            TokenKind::MetaName => next.offset == self.end,
            TokenKind::Hash => next.text.starts_with(b"dbg_"),
            _ => matches!(
                next.word(),
                b"br" | b"call" | b"invoke" | b"ret" | b"store" | b"switch" | b"tail" | b"unreachable"
            ),
        }
    }
}
