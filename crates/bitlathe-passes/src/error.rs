//! Why a pass refused.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::datalayout::DataLayoutError;
use bitlathe_ir::{Escaped, Limit, LimitExceeded, SourceError};

/// The result of a pass.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// A refusal. It prints as a message for a person; programs match on [`Error::kind`].
#[derive(Debug)]
pub struct Error(Box<PassRefusal>);

#[derive(Debug)]
struct PassRefusal {
    kind: ErrorKind,
    message: String,
    symbols: Vec<Vec<u8>>,
    file: Option<String>,
    /// The error of the layer below, for [`ErrorKind::Source`] and [`ErrorKind::Limit`].
    cause: Option<SourceError>,
}

/// The cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input could not be decoded; see [`Error::source_error`].
    Source,
    /// An input holds IR that is not valid.
    Malformed,
    /// The work would exceed this limit.
    Limit(Limit),
    /// The input is valid, but the pass has no correct result for it.
    Unsupported,
    /// Two inputs define one symbol, or a pass would add a symbol that exists.
    Duplicate,
    /// Inputs disagree: in a module flag, a comdat, an appending variable, or a warning made strict.
    Conflict,
    /// A name, pattern or index matches nothing in the module.
    NotFound,
    /// An argument of the pass cannot be used, such as a broken pattern.
    InvalidArgument,
    /// The module cannot be expressed in the release asked for.
    Release,
}

impl Error {
    /// A refusal that prints as `message`, for a pass in another crate.
    ///
    /// ```
    /// use bitlathe_passes::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Unsupported, "@fib calls itself").about(b"fib");
    /// assert!(error.symbols().eq([b"fib"]));
    /// ```
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(PassRefusal { kind, message: message.to_string(), symbols: Vec::new(), file: None, cause: None }))
    }

    /// A refusal by `pass` because of `symbol`. It prints as `pass: @symbol: reason`.
    #[cold]
    pub fn in_pass(kind: ErrorKind, pass: &str, symbol: &[u8], reason: impl fmt::Display) -> Self {
        Self::new(kind, format_args!("{pass}: @{}: {reason}", Escaped(symbol))).about(symbol)
    }

    /// A refusal by `pass`, which has no correct result because of `symbol`.
    #[cold]
    pub(crate) fn refused(pass: &str, symbol: &[u8], reason: impl fmt::Display) -> Self {
        Self::in_pass(ErrorKind::Unsupported, pass, symbol, reason)
    }

    /// Records a symbol that the message is about.
    #[must_use]
    pub fn about(mut self, symbol: &[u8]) -> Self {
        self.0.symbols.push(symbol.to_vec());
        self
    }

    /// A source could not supply what was asked of it.
    #[cold]
    pub(crate) fn unreadable(cause: SourceError) -> Self {
        let mut error = Self::new(ErrorKind::Source, &cause);
        error.0.cause = Some(cause);
        error
    }

    /// Names the input at fault, unless one is named already.
    pub(crate) fn in_file(mut self, name: &str) -> Self {
        self.0.file.get_or_insert_with(|| name.into());
        self
    }

    /// The message, without the file that it starts with when it is printed.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The input at fault, if there is just one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The error that a [`Source`](bitlathe_ir::Source) reported, which can be downcast to the reader's error type.
    ///
    /// [`source`](core::error::Error::source) gives the same error. The message already includes its text.
    pub fn source_error(&self) -> Option<&SourceError> {
        self.0.cause.as_ref().filter(|_| self.0.kind == ErrorKind::Source)
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The symbols that the message is about, as the module spells them.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.symbols.iter().map(Vec::as_slice)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file().map_or(Ok(()), |file| write!(f, "{}: ", Escaped(file.as_bytes())))?;
        f.write_str(self.message())
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(&**self.0.cause.as_ref()?)
    }
}

impl From<DataLayoutError> for Error {
    fn from(fault: DataLayoutError) -> Self {
        Self::new(ErrorKind::Malformed, fault)
    }
}

impl From<LimitExceeded> for Error {
    fn from(exceeded: LimitExceeded) -> Self {
        let mut error = Self::new(ErrorKind::Limit(exceeded.limit), exceeded);
        error.0.cause = Some(exceeded.into());
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_costs_one_word() {
        assert_eq!(size_of::<Result<()>>(), size_of::<usize>());
    }

    #[test]
    fn a_readers_error_stays_the_source_and_a_file_name_stays_on_one_line() {
        let error = Error::unreadable(fmt::Error.into()).in_file("a\nb.bc").in_file("other.bc");
        assert!(core::error::Error::source(&error).is_some_and(|cause| cause.is::<fmt::Error>()));
        assert_eq!(error.file(), Some("a\nb.bc"));
        assert!(error.to_string().starts_with(r"a\0Ab.bc: "));
    }
}
