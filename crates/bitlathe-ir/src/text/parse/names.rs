//! Turns the token of a name, such as `%x`, `@"a b"` or `%12`, into a [`TextName`].

use super::error::{Result, TextFault};
use super::lexer::Token;
use super::parser::Parser;
use super::tables::TextName;
use crate::text::syntax::escape::unescape;
use crate::{Limit, StrId};

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn name_of(&mut self, token: Token<'_>) -> Result<TextName> {
        match token.number().map(u32::try_from) {
            Some(Ok(number)) => Ok(TextName::Number(number)),
            Some(Err(_)) => Err(TextFault::new(token.offset, "this number is too large")),
            None if token.quoted && unescape(token.text).contains(&0) => {
                Err(TextFault::new(token.offset, "a name cannot hold a zero byte"))
            }
            None => self.text_of(token).map(TextName::Text),
        }
    }

    /// The name in a token, even if it is all digits.
    #[inline(always)]
    pub(super) fn text_of(&mut self, token: Token<'_>) -> Result<StrId> {
        self.intern_name(token.text, token.offset)
    }

    fn intern_name(&mut self, text: &[u8], offset: usize) -> Result<StrId> {
        let bytes = unescape(text);
        let checked = self.limits.check(Limit::NameLength, bytes.len() as u64);
        checked.map_err(|exceeded| TextFault::over_limit(offset, exceeded))?;
        Ok(self.module.intern_str(bytes))
    }

    #[cold]
    pub(super) fn undefined(&self, offset: usize) -> TextFault {
        TextFault::new(offset, format_args!("`{}` is not defined", self.spelling(offset)))
    }
}
