//! The one error type, and how the errors of each layer become it.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::ir::LimitExceeded;
use crate::ir::verify::{Fault, Faults};
use crate::{Limit, bitcode, passes, printable};

/// The result of anything that can be refused.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// A refusal. It prints as the file, the place and the cause; programs match on [`Error::kind`].
///
/// Each part of the message is also there on its own: the [file](Self::file), the [bit offset](Self::bit_offset) in
/// bitcode or the [line](Self::line) and [column](Self::column) in text, and the [symbols](Self::symbols).
/// [`source`](core::error::Error::source) is the error of the layer that refused, such as a [`bitcode::Error`] or the
/// verifier's [`Faults`]. The message already includes the text of that error.
///
/// ```
/// use bitlathe::{ErrorKind, Input, Job};
///
/// let error = Job::new().read(Input::new("kernel.bc", b"")).unwrap_err();
/// assert_eq!((error.kind(), error.file()), (ErrorKind::Unrecognized, Some("kernel.bc")));
/// assert_eq!(error.to_string(), "kernel.bc: the file is empty");
///
/// let error = Job::new().read(Input::new("kernel.ll", "@a = global i8 0\n@b = globl i8 0")).unwrap_err();
/// assert_eq!((error.kind(), error.line(), error.column()), (ErrorKind::Syntax, Some(2), Some(6)));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    message: String,
    symbols: Vec<Vec<u8>>,
    bit_offset: Option<u64>,
    line_and_column: Option<(usize, usize)>,
    source: Option<LowerError>,
}

/// The error of a lower layer. It is shared, because [`Error`] can be cloned and not every lower error can.
#[derive(Clone)]
struct LowerError(Arc<dyn core::error::Error + Send + Sync>);

/// The message of an [`Error`] includes the text of its source, so comparing the messages is enough.
impl PartialEq for LowerError {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for LowerError {}

// An error is never changed once it has been made.
impl UnwindSafe for LowerError {}
impl RefUnwindSafe for LowerError {}

/// The cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input holds neither bitcode nor IR text.
    Unrecognized,
    /// An input is damaged or cut short.
    Malformed,
    /// IR text does not parse.
    Syntax,
    /// An input is sound, but uses something that bitlathe, or one of its passes, has no correct result for.
    Unsupported,
    /// An input is over one of the [`Limits`](crate::Limits).
    Limit(Limit),
    /// A module does not pass the verifier.
    Invalid,
    /// Two inputs define one symbol, or a pass would add a symbol that exists.
    Duplicate,
    /// Inputs disagree: in a module flag, a comdat, an appending variable, or a warning made strict.
    Conflict,
    /// Symbols are used but not defined.
    Undefined,
    /// A name, pattern or index matches nothing in the module.
    NotFound,
    /// An option cannot be used, such as an unknown pass or a broken pattern.
    InvalidArgument,
    /// The module cannot be expressed in the release asked for.
    Release,
}

impl ErrorKind {
    /// The word by which JavaScript and Python know this kind, such as `not-found`.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidArgument => "invalid-argument",
            Self::Unrecognized => "unrecognized",
            Self::Malformed => "malformed",
            Self::Syntax => "syntax",
            Self::Unsupported => "unsupported",
            Self::Limit(_) => "limit",
            Self::Invalid => "invalid",
            Self::Duplicate => "duplicate",
            Self::Conflict => "conflict",
            Self::Undefined => "undefined",
            Self::NotFound => "not-found",
            Self::Release => "release",
        }
    }
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            message: message.to_string(),
            symbols: Vec::new(),
            bit_offset: None,
            line_and_column: None,
            source: None,
        }))
    }

    /// The module failed the verifier right after `step`, having passed it before.
    pub(crate) fn broken_by(step: impl fmt::Display, faults: Faults) -> Self {
        Self::invalid(format_args!("the module is not valid after {step}"), faults)
    }

    pub(crate) fn from_custom_pass(name: &str, cause: Box<dyn core::error::Error + Send + Sync>) -> Self {
        let mut error = Self::new(ErrorKind::Unsupported, format_args!("{}: {cause}", printable(name.as_bytes())));
        error.0.source = Some(LowerError(cause.into()));
        error
    }

    fn invalid(heading: impl fmt::Display, faults: Faults) -> Self {
        let mut symbols: Vec<&[u8]> = faults.iter().filter_map(Fault::symbol).collect();
        // The faults of one global share one copy of its name, so there is no need to compare long names.
        symbols.dedup_by(|one, other| core::ptr::eq(*one, *other));
        Self::new(ErrorKind::Invalid, format_args!("{heading}\n{faults}")).about(symbols.into_iter()).caused_by(faults)
    }

    /// Keeps the error of a lower layer as the source. The message should already include its text.
    pub(crate) fn caused_by(mut self, source: impl core::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(LowerError(Arc::new(source)));
        self
    }

    /// Takes the place and the symbol from an error of the bitcode reader.
    fn placed_as(mut self, error: &bitcode::Error) -> Self {
        self.0.bit_offset = error.bit();
        let is_unnamed = self.0.symbols.is_empty();
        self.about(error.symbol().filter(|_| is_unnamed).into_iter())
    }

    /// Names the file, unless the error has one already or `name` is empty.
    pub(crate) fn in_file(mut self, name: &str) -> Self {
        if self.0.file.is_none() && !name.is_empty() {
            self.0.file = Some(name.into());
        }
        self
    }

    pub(crate) fn about<'a>(mut self, symbols: impl Iterator<Item = &'a [u8]>) -> Self {
        self.0.symbols.extend(symbols.map(<[u8]>::to_vec));
        self
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The name of the input at fault, when there is just one. A member of an archive is `archive(member)`.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Where the reader stopped in damaged or unsupported bitcode, in bits from the start of the bitcode.
    pub fn bit_offset(&self) -> Option<u64> {
        self.0.bit_offset
    }

    /// The line of IR text that does not parse, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line_and_column.map(|(line, _)| line)
    }

    /// The column in that [line](Self::line), counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.line_and_column.map(|(_, column)| column)
    }

    /// The symbols that the error is about, as the module spells them: those that a link or a pass refused, those in
    /// which the verifier found faults, or the one that was being read.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.symbols.iter().map(Vec::as_slice)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            // A message about text opens with `line:column`, which editors expect right after the name.
            let gap = if self.line().is_some() { "" } else { " " };
            write!(f, "{}:{gap}", printable(file.as_bytes()))?;
        }
        f.write_str(&self.0.message)
    }
}

/// Shows the kind and the start of the message, since this is what a user sees when `main` returns the error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LINES_SHOWN: usize = 8;
        let message = self.to_string();
        let mut lines = message.lines();
        write!(f, "{:?}: {}", self.kind(), lines.by_ref().take(LINES_SHOWN).collect::<Vec<_>>().join("\n"))?;
        match lines.count() {
            0 => Ok(()),
            hidden => write!(f, "\n(and {hidden} more lines)"),
        }
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(&*self.0.source.as_ref()?.0)
    }
}

/// Gives the error of any layer the name of a file.
pub(crate) trait InFile<T> {
    fn in_file(self, name: &str) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, name: &str) -> Result<T> {
        self.map_err(|error| error.into().in_file(name))
    }
}

impl From<LimitExceeded> for Error {
    fn from(error: LimitExceeded) -> Self {
        Self::new(ErrorKind::Limit(error.limit), error).caused_by(error)
    }
}

impl From<Faults> for Error {
    fn from(faults: Faults) -> Self {
        Self::invalid("the module is not valid", faults)
    }
}

impl From<bitcode::Error> for Error {
    fn from(error: bitcode::Error) -> Self {
        Self::new(kind_of_bitcode_error(&error), &error).placed_as(&error).caused_by(error)
    }
}

fn kind_of_bitcode_error(error: &bitcode::Error) -> ErrorKind {
    match error.kind() {
        bitcode::ErrorKind::Limit(limit) => ErrorKind::Limit(limit),
        bitcode::ErrorKind::NotBitcode => ErrorKind::Unrecognized,
        bitcode::ErrorKind::Malformed => ErrorKind::Malformed,
        _ => ErrorKind::Unsupported,
    }
}

impl From<passes::Error> for Error {
    fn from(error: passes::Error) -> Self {
        let unreadable = error.source_error().and_then(|cause| cause.downcast_ref());
        let kind = match error.kind() {
            passes::ErrorKind::Source => unreadable.map_or(ErrorKind::Malformed, kind_of_bitcode_error),
            passes::ErrorKind::Malformed => ErrorKind::Invalid,
            passes::ErrorKind::Duplicate => ErrorKind::Duplicate,
            passes::ErrorKind::Conflict => ErrorKind::Conflict,
            passes::ErrorKind::Limit(limit) => ErrorKind::Limit(limit),
            passes::ErrorKind::NotFound => ErrorKind::NotFound,
            passes::ErrorKind::InvalidArgument => ErrorKind::InvalidArgument,
            passes::ErrorKind::Release => ErrorKind::Release,
            _ => ErrorKind::Unsupported,
        };
        let refusal = Self::new(kind, error.message()).in_file(error.file().unwrap_or_default()).about(error.symbols());
        unreadable.into_iter().fold(refusal, Self::placed_as).caused_by(error)
    }
}

#[cfg(feature = "text")]
impl From<crate::ir::text::ParseError> for Error {
    fn from(error: crate::ir::text::ParseError) -> Self {
        let mut refusal = Self::new(error.limit().map_or(ErrorKind::Syntax, ErrorKind::Limit), &error);
        refusal.0.line_and_column = Some((error.line(), error.column()));
        refusal.about(error.symbol().into_iter()).caused_by(error)
    }
}
