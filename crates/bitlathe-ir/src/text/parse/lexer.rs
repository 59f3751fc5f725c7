//! Splits IR text into tokens that borrow from it.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{char, digit0, digit1, hex_digit0, hex_digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::delimited;
use nom::{IResult, Parser as _};

use super::scan::find;

/// The kind of a token. In the examples, `Token::text` holds the part that is in capitals or digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A keyword, a type such as `i32`, or a name such as `DW_TAG_member`.
    Word,
    /// `NAME:`, `"NAME":` or `12:`.
    Label,
    /// `%NAME`, `%"NAME"` or `%12`.
    Local,
    /// `@NAME`, `@"NAME"` or `@12`.
    Global,
    /// `$NAME` or `$"NAME"`.
    Comdat,
    /// `!NAME`.
    MetaName,
    /// `#NAME` or `#12`.
    Hash,
    /// `^12`.
    Summary,
    /// `"TEXT"`.
    String,
    /// `12` or `-12`.
    Integer,
    /// `1.5e3`, `0x3FF0000000000000`, `f0x3F800000`, `0x1.8p+1`, `+inf` or `-nan(0x1)`.
    Float,
    /// `...`
    Dots,
    /// One of `=,*|!:()[]{}<>`.
    Punct(u8),
    /// A character that starts no token, or a string or comment that never ends.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: TokenKind,
    /// Whether `text` stood in quotes, so that it may hold escapes and is never a number.
    pub quoted: bool,
    pub text: &'t [u8],
    /// Where the token starts in the file.
    pub offset: usize,
}

impl Token<'_> {
    /// The number of a token such as `%12`.
    #[inline]
    pub(super) fn number(&self) -> Option<u64> {
        if self.quoted { None } else { decimal(self.text) }
    }
}

/// The value of a run of decimal digits, if it is one and fits.
#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u64, |value, &digit| {
        let digit = digit.is_ascii_digit().then(|| u64::from(digit - b'0'))?;
        value.checked_mul(10)?.checked_add(digit)
    })
}

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// White space, and the first bytes of comments.
const STARTS_BLANK: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b';' | b'/');
        byte += 1;
    }
    table
};

#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

#[inline(always)]
fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'=' | b',' | b'*' | b'|' | b':' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>')
}

type Lexed<'t, T> = IResult<&'t [u8], T, ()>;
/// A token's kind, whether it is quoted, and its text.
type TokenParts<'t> = (TokenKind, bool, &'t [u8]);

/// Reads a name. This is written by hand because most tokens are names of a few bytes, and without LTO the compiler
/// does not inline nom's `take_while1`.
#[inline(always)]
fn name(input: &[u8]) -> Lexed<'_, &[u8]> {
    let (text, rest) = input.split_at(input.iter().position(|&byte| !is_name_byte(byte)).unwrap_or(input.len()));
    if text.is_empty() { Err(nom::Err::Error(())) } else { Ok((rest, text)) }
}

fn quoted(input: &[u8]) -> Lexed<'_, &[u8]> {
    delimited(char('"'), take_till(|byte| byte == b'"'), char('"')).parse(input)
}

fn comment(input: &[u8]) -> Lexed<'_, &[u8]> {
    if input.starts_with(b";") {
        let (text, rest) = input.split_at(find(input, *b"\n\r").unwrap_or(input.len()));
        return Ok((rest, text));
    }
    delimited(tag("/*"), take_until("*/"), tag("*/")).parse(input)
}

fn decimal_float(input: &[u8]) -> Lexed<'_, &[u8]> {
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    recognize((opt(one_of("+-")), digit1, char('.'), digit0, opt(exponent))).parse(input)
}

/// A number in C's hexadecimal notation, such as `-0x1.8p+1`.
fn hexadecimal_float(input: &[u8]) -> Lexed<'_, &[u8]> {
    let exponent = (one_of("pP"), opt(one_of("+-")), digit1);
    recognize((opt(one_of("+-")), tag("0x"), hex_digit1, char('.'), hex_digit0, exponent)).parse(input)
}

/// An infinity or a NaN, which always has a sign.
fn special_float(input: &[u8]) -> Lexed<'_, &[u8]> {
    let with_payload = recognize((opt(char('s')), tag("nan(0x"), hex_digit1, char(')')));
    recognize((one_of("+-"), alt((tag("inf"), tag("qnan"), with_payload)))).parse(input)
}

/// What follows `%`, `@`, `$`, `#` or `^`.
#[inline(always)]
fn after_sigil(kind: TokenKind, input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    let is_quoted = input.first() == Some(&b'"');
    let (rest, text) = if is_quoted { quoted(input) } else { name(input) }?;
    Ok((rest, (kind, is_quoted, text)))
}

fn after_bang(input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    if input.first().is_some_and(u8::is_ascii_digit) {
        return Ok((input, (TokenKind::Punct(b'!'), false, b"!")));
    }
    let (rest, text) = take_while(|byte| is_name_byte(byte) || byte == b'\\')(input)?;
    Ok((rest, if text.is_empty() { (TokenKind::Punct(b'!'), false, b"!") } else { (TokenKind::MetaName, false, text) }))
}

fn string_or_label(input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    Ok(match quoted(input)? {
        ([b':', rest @ ..], text) => (rest, (TokenKind::Label, true, text)),
        (rest, text) => (rest, (TokenKind::String, true, text)),
    })
}

/// A token that starts with a name byte: a label, a word, a number, a comdat or `...`.
#[inline(always)]
fn bare(input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    let (rest, text) = name(input)?;
    if let [b':', rest @ ..] = rest {
        return Ok((rest, (TokenKind::Label, false, text)));
    }
    let kind = match text {
        [b'f', b'0', b'x', ..] => TokenKind::Float,
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => TokenKind::Word,
        [b'0', b'x', ..] if !text.contains(&b'.') => TokenKind::Float,
        [b'$', ..] => return after_sigil(TokenKind::Comdat, &input[1..]),
        b"..." => TokenKind::Dots,
        _ if text.iter().all(u8::is_ascii_digit) => TokenKind::Integer,
        _ => return number(input),
    };
    Ok((rest, (kind, false, text)))
}

fn number(input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    let unsigned = input.strip_prefix(b"-").unwrap_or(input);
    let (rest, digits) = digit0(unsigned)?;
    if digits.is_empty() || rest.starts_with(b".") || unsigned.starts_with(b"0x") {
        return float(input);
    }
    Ok((rest, (TokenKind::Integer, false, &input[..input.len() - rest.len()])))
}

fn float(input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    alt((decimal_float, hexadecimal_float, special_float)).map(|text| (TokenKind::Float, false, text)).parse(input)
}

/// Reads one token. It dispatches on the first byte, since trying each alternative in turn would take most of the parse
/// time.
#[inline(always)]
fn piece(input: &[u8]) -> Lexed<'_, TokenParts<'_>> {
    let Some((&first, rest)) = input.split_first() else {
        return Ok((input, (TokenKind::End, false, input)));
    };
    match first {
        _ if is_punctuation(first) => Ok((rest, (TokenKind::Punct(first), false, &input[..1]))),
        b'%' => after_sigil(TokenKind::Local, rest),
        b'@' => after_sigil(TokenKind::Global, rest),
        b'#' => after_sigil(TokenKind::Hash, rest),
        b'^' => after_sigil(TokenKind::Summary, rest),
        b'!' => after_bang(rest),
        b'"' => string_or_label(input),
        b'+' => float(input),
        _ => bare(input),
    }
}

/// A position in the text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'t> {
    text: &'t [u8],
    rest: &'t [u8],
}

impl<'t> Lexer<'t> {
    pub(super) fn at(text: &'t [u8], offset: usize) -> Self {
        Self { text, rest: text.get(offset..).unwrap_or_default() }
    }

    pub(super) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    #[inline(always)]
    fn after_blanks(&self) -> &'t [u8] {
        // About half of all tokens follow one space, so a branch here would often be mispredicted.
        let mut rest = &self.rest[usize::from(self.rest.first() == Some(&b' '))..];
        while rest.first().is_some_and(|&byte| STARTS_BLANK[usize::from(byte)]) {
            rest = match rest {
                [b';' | b'/', ..] => match comment(rest) {
                    Ok((rest, _)) => rest,
                    Err(_) => break,
                },
                // LLVM pads each label to the column of its comment.
                _ => rest.strip_prefix(&[b' '; 8]).unwrap_or(&rest[1..]),
            };
        }
        rest
    }

    /// The next token. After `Invalid` or `End` the lexer stays where it is.
    #[inline(never)]
    pub(super) fn next(&mut self) -> Token<'t> {
        self.next_inline()
    }

    /// The next token if it is punctuation, an unquoted local name or a keyword, spaced as LLVM prints it. Otherwise the
    /// lexer stays where it is.
    ///
    /// Those are three quarters of all tokens. Without the other kinds this needs few registers, and takes half the time
    /// (`tools/speed text`).
    #[inline(always)]
    pub(super) fn next_if_common(&mut self) -> Option<Token<'t>> {
        let start = match self.rest {
            [b'\n', b' ', b' ', start @ ..] => start,
            rest => &rest[usize::from(rest.first() == Some(&b' '))..],
        };
        let (kind, (rest, text)) = match *start {
            [b'%', ..] => (TokenKind::Local, name(&start[1..]).ok()?),
            [b'f', b'0', b'x', ..] => return None,
            [b'a'..=b'z', ..] => (TokenKind::Word, name(start).ok().filter(|(rest, _)| rest.first() != Some(&b':'))?),
            [first, ..] if is_punctuation(first) => (TokenKind::Punct(first), (&start[1..], &start[..1])),
            _ => return None,
        };
        self.rest = rest;
        Some(Token { kind, quoted: false, text, offset: self.text.len() - start.len() })
    }

    #[inline(always)]
    pub(super) fn next_inline(&mut self) -> Token<'t> {
        let start = self.after_blanks();
        let offset = self.text.len() - start.len();
        let (rest, (kind, quoted, text)) = piece(start).unwrap_or((start, (TokenKind::Invalid, false, start)));
        self.rest = rest;
        Token { kind, quoted, text, offset }
    }

    /// Moves past the `close` that matches an `open` just read, without forming tokens. Fails if there is none.
    pub(super) fn skip_group(&mut self, open: u8, close: u8) -> Option<()> {
        let is_stop = |byte: u8| (byte == open) | (byte == close) | (byte == b'"') | (byte == b';') | (byte == b'/');
        let mut depth = 1usize;
        while depth > 0 {
            // `fold` has no early exit, unlike `any`, so the compiler can check a whole chunk at a time.
            let is_plain = |chunk: &&[u8; 32]| !chunk.iter().fold(false, |found, &byte| found | is_stop(byte));
            let rest = &self.rest[32 * self.rest.as_chunks().0.iter().take_while(is_plain).count()..];
            let rest = &rest[find(rest, [open, close, b'"', b';', b'/'])?..];
            self.rest = match rest[0] {
                b'"' => quoted(rest).ok()?.0,
                b';' | b'/' => comment(rest).ok()?.0,
                byte => {
                    depth = depth + usize::from(byte == open) - usize::from(byte == close);
                    &rest[1..]
                }
            };
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    fn tokens(text: &str) -> Vec<(TokenKind, &str)> {
        let mut lexer = Lexer::at(text.as_bytes(), 0);
        core::iter::repeat_with(|| lexer.next())
            .take_while(|token| !matches!(token.kind, TokenKind::End | TokenKind::Invalid))
            .map(|token| (token.kind, core::str::from_utf8(token.text).unwrap()))
            .collect()
    }

    #[test]
    fn a_colon_makes_a_label_of_anything() {
        let labels = ["a.b", "12", "-1", "$x", "a b"].map(|text| (TokenKind::Label, text));
        assert_eq!(tokens("a.b: 12: -1: $x: \"a b\":"), labels);
    }

    #[test]
    fn numbers_end_where_their_digits_do() {
        let want = [
            (TokenKind::Float, "-1.5e+10"),
            (TokenKind::Integer, "4"),
            (TokenKind::Word, "x"),
            (TokenKind::Float, "0xK00"),
        ];
        assert_eq!(tokens("-1.5e+10 4x 0xK00"), want);
    }

    #[test]
    fn the_floats_of_llvm_23_are_single_tokens() {
        let floats = ["+inf", "-qnan", "-snan(0x1)", "+nan(0xAB)", "f0x3F800000", "0x1.8p+1", "-0x1.p-3"];
        assert_eq!(tokens(&floats.join(" ")), floats.map(|text| (TokenKind::Float, text)));
    }

    #[test]
    fn comments_end_at_any_line_ending() {
        assert_eq!(tokens("; a\rb ; c\r\n/* ; */ d"), [(TokenKind::Word, "b"), (TokenKind::Word, "d")]);
    }

    #[test]
    fn a_group_ignores_brackets_in_strings_and_comments() {
        let mut lexer = Lexer::at(b"{ } \"}*\" ; }\n } after", 0);
        assert_eq!(lexer.skip_group(b'{', b'}'), Some(()));
        assert_eq!(lexer.next().text, b"after");
    }
}
