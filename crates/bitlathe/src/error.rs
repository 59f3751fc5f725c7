//! The one error type, and how the errors of each layer become it.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::ir::LimitExceeded;
use crate::ir::verify::Faults;
use crate::{Limit, bitcode, passes, printable};

/// The result of anything that can be refused.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// A refusal. It prints as the file, the place and the cause; programs match on [`Error::kind`].
///
/// ```
/// use bitlathe::{ErrorKind, Input, Job};
///
/// let error = Job::new().read(Input::new("kernel.bc", b"")).unwrap_err();
/// assert_eq!((error.kind(), error.file()), (ErrorKind::Unrecognized, Some("kernel.bc")));
/// assert_eq!(error.to_string(), "kernel.bc: the file is empty");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    message: String,
    symbols: Vec<Vec<u8>>,
}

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

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, file: None, message: message.to_string(), symbols: Vec::new() }))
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

    /// The symbols that a link or a pass refused, as the module spells them.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.symbols.iter().map(Vec::as_slice)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            // A message about text opens with `line:column`, which editors expect right after the name.
            let gap = if self.0.message.starts_with(|first: char| first.is_ascii_digit()) { "" } else { " " };
            write!(f, "{}:{gap}", printable(file.as_bytes()))?;
        }
        f.write_str(&self.0.message)
    }
}

impl core::error::Error for Error {}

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
        Self::new(ErrorKind::Limit(error.limit), error)
    }
}

impl From<Faults> for Error {
    fn from(faults: Faults) -> Self {
        Self::new(ErrorKind::Invalid, format_args!("the module is not valid\n{faults}"))
    }
}

impl From<bitcode::Error> for Error {
    fn from(error: bitcode::Error) -> Self {
        Self::new(kind_of_bitcode_error(&error), error)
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
        Self::new(kind, error.message()).in_file(error.file().unwrap_or_default()).about(error.symbols())
    }
}

#[cfg(feature = "text")]
impl From<crate::ir::text::ParseError> for Error {
    fn from(error: crate::ir::text::ParseError) -> Self {
        Self::new(error.limit().map_or(ErrorKind::Syntax, ErrorKind::Limit), error)
    }
}
