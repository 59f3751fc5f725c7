//! Reading tokens: looking, taking, and saying what was expected.

use alloc::borrow::Cow;
use core::fmt::Display;

use super::error::{Result, TextFault};
use super::lexer::{Lexer, Token, TokenKind, decimal};
use super::parser::Parser;
use crate::text::syntax::escape::unescape;
use crate::text::syntax::integer::{MOST_DECIMAL_DIGITS, Natural, hex_word};
use crate::text::syntax::lookup;
use crate::{Align, Escaped, Misfit, ReleaseRange, StrId};

/// An integer literal of any size.
pub(super) struct IntegerLiteral {
    pub negative: bool,
    pub magnitude: Natural,
}

impl<'t> Token<'t> {
    /// The text of a word. It is empty for any other kind of token.
    #[inline]
    pub(super) fn word(&self) -> &'t [u8] {
        if self.kind == TokenKind::Word { self.text } else { b"" }
    }

    /// [`word`](Self::word) as a `str`.
    #[inline]
    pub(super) fn word_str(&self) -> &'t str {
        str::from_utf8(self.word()).unwrap_or_default()
    }

    /// Whether this is `12`, `-12`, `u0xC` or `s0xC`.
    #[inline]
    pub(super) fn is_integer(&self) -> bool {
        self.kind == TokenKind::Integer || matches!(self.word(), [b'u' | b's', b'0', b'x', ..])
    }

    pub(super) fn integer(&self) -> Result<IntegerLiteral> {
        let fault = |message| TextFault::new(self.offset, message);
        if self.kind == TokenKind::Integer {
            let digits = self.text.strip_prefix(b"-").unwrap_or(self.text);
            if digits.len() > MOST_DECIMAL_DIGITS {
                return Err(fault(
                    "this number is over the limit for decimals; write it as u0x and hexadecimal digits",
                ));
            }
            return Ok(IntegerLiteral {
                negative: digits.len() < self.text.len(),
                magnitude: Natural::from_decimal(digits),
            });
        }
        let digits = self.text.get(3..).filter(|_| self.is_integer());
        let bits = digits.and_then(Natural::from_hex).ok_or_else(|| fault("expected an integer"))?;
        // The highest bit that is set is the sign of an `s0x` number.
        let width = bits.bit_length() as u32;
        let negative = self.text[0] == b's' && width > 0;
        Ok(IntegerLiteral {
            negative,
            magnitude: if negative { Natural::new(&bits.into_words(true, width)) } else { bits },
        })
    }
}

impl<'t> Parser<'t> {
    /// Takes the current token.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Token<'t> {
        let token = self.token;
        self.skip();
        token
    }

    /// Moves to the next token.
    ///
    /// The lexer is inlined here and in the next method, so that it writes the token in place. Returning the token by value
    /// took a sixth of the time of `bitlathe as`.
    #[inline(never)]
    pub(super) fn skip(&mut self) {
        match self.lexer.next_if_common() {
            Some(token) => self.token = token,
            None => self.skip_to_any_token(),
        }
    }

    #[inline(never)]
    fn skip_to_any_token(&mut self) {
        self.token = self.lexer.next_inline();
    }

    pub(super) fn seek(&mut self, offset: usize) {
        self.lexer = Lexer::at(self.text, offset);
        self.skip();
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token<'t> {
        { self.lexer }.next()
    }

    /// The token at `offset` as it stands in the text, cut short if it is long.
    pub(super) fn spelling(&self, offset: usize) -> Escaped<'t> {
        let mut lexer = Lexer::at(self.text, offset);
        let start = lexer.next().offset;
        Escaped(&self.text[start..lexer.offset().min(start + 80)])
    }

    #[cold]
    pub(super) fn fault(&self, message: impl Display) -> TextFault {
        TextFault::new(self.token.offset, message)
    }

    #[cold]
    pub(super) fn expected(&self, what: impl Display) -> TextFault {
        self.expected_at(self.token.offset, what)
    }

    #[cold]
    pub(super) fn expected_at(&self, offset: usize, what: impl Display) -> TextFault {
        let token = Lexer::at(self.text, offset).next();
        let found = match (token.kind, token.text) {
            (TokenKind::End, _) => "the end of the text",
            (TokenKind::Invalid, [b'"', ..] | [b'%' | b'@' | b'$', b'"', ..]) => "a string that is never closed",
            (TokenKind::Invalid, [b'/', b'*', ..]) => "a comment that is never closed",
            (TokenKind::Invalid, _) => "a character that starts no token",
            _ => {
                let found = self.spelling(token.offset);
                return TextFault::new(token.offset, format_args!("expected {what}, found `{found}`"));
            }
        };
        TextFault::new(token.offset, format_args!("expected {what}, found {found}"))
    }

    /// The fault for a construct at `offset` that the text's release does not have.
    #[cold]
    pub(super) fn lacks(&self, offset: usize, what: impl Display) -> TextFault {
        TextFault::new(offset, format_args!("LLVM {} has no {what}{}", self.release, self.release_hint()))
    }

    fn release_hint(&self) -> &'static str {
        if self.release_is_named { "" } else { "; name the text's release with --llvm or ParseOptions::release" }
    }

    /// Refuses `what`, which is at `offset`, if the first of its `releases` is newer than the text.
    #[inline]
    pub(super) fn require_since(&self, releases: ReleaseRange, offset: usize, what: impl Display) -> Result<()> {
        if releases.first() <= self.release {
            return Ok(());
        }
        let (first, release) = (releases.first(), self.release);
        Err(TextFault::new(
            offset,
            format_args!(
                "{what} needs LLVM {first} or later, but the text is read as LLVM {release}{}",
                self.release_hint()
            ),
        ))
    }

    /// Refuses the construct at `offset` if it is too new for the text's release.
    #[inline]
    pub(super) fn refuse_misfit(&self, misfit: Option<Misfit>, offset: usize) -> Result<()> {
        misfit.map_or(Ok(()), |misfit| self.require_since(misfit.releases, offset, misfit.construct))
    }

    /// Refuses the token at `offset` unless it is `present` in the release.
    #[inline]
    pub(super) fn require(&self, present: bool, offset: usize) -> Result<()> {
        if present { Ok(()) } else { Err(self.lacks(offset, format_args!("`{}`", self.spelling(offset)))) }
    }

    #[inline]
    pub(super) fn at(&self, punct: u8) -> bool {
        self.token.kind == TokenKind::Punct(punct)
    }

    #[inline]
    pub(super) fn eat_if(&mut self, matches: bool) -> bool {
        if matches {
            self.skip();
        }
        matches
    }

    #[inline]
    pub(super) fn eat(&mut self, punct: u8) -> bool {
        self.eat_if(self.at(punct))
    }

    #[inline]
    pub(super) fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected(format_args!("`{}`", char::from(punct)))) }
    }

    #[inline]
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.token.word() == word.as_bytes()
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.eat_if(self.at_word(word))
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("`{word}`"))) }
    }

    #[inline]
    pub(super) fn expect_kind(&mut self, kind: TokenKind, what: &str) -> Result<Token<'t>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// Takes the current word if `from_keyword` knows it.
    #[inline]
    pub(super) fn keyword<T>(&mut self, from_keyword: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        from_keyword(self.token.word_str()).inspect(|_| self.skip())
    }

    #[inline]
    pub(super) fn expect_keyword<T>(&mut self, from_keyword: impl FnOnce(&str) -> Option<T>, what: &str) -> Result<T> {
        self.keyword(from_keyword).ok_or_else(|| self.expected(what))
    }

    pub(super) fn expect_listed<T: Copy>(&mut self, table: &[(T, &str)], what: &str) -> Result<T> {
        self.expect_keyword(|word| lookup(table, word.as_bytes()), what)
    }

    /// Reads what follows an item of a list. Returns true for a comma, and false for `close`.
    #[inline]
    pub(super) fn continues(&mut self, close: u8) -> Result<bool> {
        match self.token.kind {
            TokenKind::Punct(punct) if punct == b',' || punct == close => {
                self.skip();
                Ok(punct == b',')
            }
            _ => Err(self.expected(format_args!("`,` or `{}`", char::from(close)))),
        }
    }

    /// Reads a list between `brackets`, whose items are separated by commas. It may be empty.
    #[inline]
    pub(super) fn list(&mut self, brackets: &[u8; 2], mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(brackets[0])?;
        let mut more = !self.eat(brackets[1]);
        while more {
            item(self)?;
            more = self.continues(brackets[1])?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn parenthesised<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let value = inside(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    /// Moves past the braces or parentheses that the current token opens.
    pub(super) fn skip_group(&mut self) -> Result<()> {
        let (open, close) = match self.token.kind {
            TokenKind::Punct(b'(') => (b'(', b')'),
            TokenKind::Punct(b'{') => (b'{', b'}'),
            _ => return Err(self.expected("`(` or `{`")),
        };
        let closed = self.lexer.skip_group(open, close);
        closed.ok_or_else(|| self.fault(format_args!("expected a `{}` to close this", char::from(close))))?;
        self.skip();
        Ok(())
    }

    /// An unsigned integer of at most `highest`.
    #[inline]
    pub(super) fn unsigned(&mut self, highest: u64) -> Result<u64> {
        let value = match self.token.kind {
            TokenKind::Integer => decimal(self.token.text),
            _ => self.token.word().strip_prefix(b"u0x").and_then(hex_word),
        };
        match value.filter(|&value| value <= highest) {
            Some(value) => {
                self.skip();
                Ok(value)
            }
            None => Err(self.expected(format_args!("a number from 0 to {highest}"))),
        }
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.unsigned(u32::MAX.into()).map(|value| value as u32)
    }

    /// A signed integer that fits `T`.
    pub(super) fn signed<T: core::str::FromStr>(&mut self) -> Result<T> {
        let digits = str::from_utf8(self.token.text).ok().filter(|_| self.token.kind == TokenKind::Integer);
        let bits = 8 * size_of::<T>();
        let value = digits.and_then(|digits| digits.parse().ok());
        value.inspect(|_| self.skip()).ok_or_else(|| self.expected(format_args!("a signed number of {bits} bits")))
    }

    /// The number of bytes after `align`.
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let token = self.token;
        let bytes = self.unsigned(u64::MAX).ok();
        bytes
            .and_then(Align::from_bytes)
            .ok_or_else(|| self.expected_at(token.offset, "a power of two, at most 4294967296"))
    }

    pub(super) fn string(&mut self) -> Result<Cow<'t, [u8]>> {
        Ok(unescape(self.expect_kind(TokenKind::String, "a string")?.text))
    }

    pub(super) fn interned_string(&mut self) -> Result<StrId> {
        let bytes = self.string()?;
        Ok(self.module.intern_str(bytes))
    }
}
