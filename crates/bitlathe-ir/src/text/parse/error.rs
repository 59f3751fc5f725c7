//! What the parser reports: a cause, and the line it was found on.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use crate::{Limit, LimitExceeded};

/// Why the parser stopped, and at which byte. It becomes a [`ParseError`] once it reaches the top of the parser.
#[derive(Debug)]
pub(super) struct TextFault(Box<Unlocated>);

#[derive(Debug)]
struct Unlocated {
    offset: usize,
    message: String,
    symbol: Option<Vec<u8>>,
    limit: Option<Limit>,
}

pub(super) type Result<T> = core::result::Result<T, TextFault>;

impl TextFault {
    #[cold]
    pub(super) fn new(offset: usize, message: impl fmt::Display) -> Self {
        Self(Box::new(Unlocated { offset, message: alloc::format!("{message}"), symbol: None, limit: None }))
    }

    #[cold]
    pub(super) fn over_limit(offset: usize, exceeded: LimitExceeded) -> Self {
        let mut fault = Self::new(offset, exceeded);
        fault.0.limit = Some(exceeded.limit);
        fault
    }

    pub(super) fn offset(&self) -> usize {
        self.0.offset
    }

    pub(super) fn is_over_limit(&self) -> bool {
        self.0.limit.is_some()
    }

    /// Records the name of the global whose definition holds the fault.
    pub(super) fn in_symbol(mut self, symbol: Option<Vec<u8>>) -> Self {
        self.0.symbol = symbol;
        self
    }

    /// Turns the byte offset into a line and a column of `text`.
    pub(super) fn locate(self, text: &[u8]) -> ParseError {
        let Unlocated { offset, message, symbol, limit } = *self.0;
        // The end of the text is shown on its last line that holds anything.
        let offset = offset.min(text.trim_ascii_end().len());
        let (before, after) = text.split_at(offset);
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let head = String::from_utf8_lossy(before.rsplit(is_break).next().unwrap_or_default());
        let tail = String::from_utf8_lossy(after.split(is_break).next().unwrap_or_default());
        let pairs = before.windows(2).filter(|pair| pair == b"\r\n").count();
        let column = head.chars().count();
        let hidden = column.saturating_sub(CONTEXT);
        let shown = head.chars().skip(hidden).chain(tail.chars().take(CONTEXT));
        ParseError(Box::new(ParseErrorDetails {
            line: before.iter().filter(|byte| is_break(byte)).count() + 1 - pairs,
            column: column + 1,
            message: message.chars().map(harmless).collect(),
            source: shown.map(harmless).collect(),
            caret: column - hidden,
            symbol,
            limit,
        }))
    }
}

/// How many characters of a long line are shown on each side of the fault.
const CONTEXT: usize = 160;

/// Replaces a control character, so that a quoted line cannot send commands to a terminal. One character replaces one,
/// which keeps the caret in place.
fn harmless(character: char) -> char {
    match character {
        '\t' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Why IR text was refused, and where.
///
/// It displays as `line:column: message`, then the line itself and a caret.
#[derive(Clone, PartialEq, Eq)]
pub struct ParseError(Box<ParseErrorDetails>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct ParseErrorDetails {
    line: usize,
    column: usize,
    message: String,
    source: String,
    caret: usize,
    symbol: Option<Vec<u8>>,
    limit: Option<Limit>,
}

impl ParseError {
    /// The line of the fault, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column of the fault in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name, without the `@`, of the function or other global whose definition holds the fault.
    pub fn symbol(&self) -> Option<&[u8]> {
        self.0.symbol.as_deref()
    }

    /// The limit that the text exceeded, if that is the cause.
    pub fn limit(&self) -> Option<Limit> {
        self.0.limit
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ParseErrorDetails { line, column, message, source, caret, .. } = &*self.0;
        write!(f, "{line}:{column}: {message}\n{source}\n{:caret$}", "")?;
        f.write_char('^')
    }
}

impl fmt::Debug for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ParseError({}:{}: {})", self.0.line, self.0.column, self.0.message)
    }
}

impl core::error::Error for ParseError {}
