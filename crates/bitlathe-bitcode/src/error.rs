//! Why bitcode could not be read or written.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Escaped, Limit, LimitExceeded, Release};

use crate::producer::is_from_newer_release;

pub(crate) type Result<T, E = Error> = core::result::Result<T, E>;

/// Why bitcode could not be read or written, and where: `bit 81234, in @saxpy: value 91 is not defined`.
///
/// If the fault lies in the bitstream, or a limit was exceeded, [`source`](core::error::Error::source) gives the
/// [`bitlathe_bitstream::Error`] or the [`LimitExceeded`].
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    bit: Option<u64>,
    symbol: Option<Vec<u8>>,
    producer: Option<Vec<u8>>,
    cause: Option<UnderlyingError>,
}

#[derive(Clone, Debug)]
enum UnderlyingError {
    Bitstream(bitlathe_bitstream::Error),
    Limit(LimitExceeded),
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are not bitcode at all.
    NotBitcode,
    /// The file is damaged or truncated.
    Malformed,
    /// A record, attribute or field is unknown. A newer release may have written it.
    Unknown,
    /// The file is not damaged, but holds something that a module cannot: a ThinLTO summary index, for example.
    Unsupported,
    /// One module was asked for, and the file holds several.
    SeveralModules,
    /// The input exceeded one of the limits.
    Limit(Limit),
    /// The module is not valid, or holds something that bitcode of its release cannot express.
    Unwritable,
}

/// Makes an [`Error`] of the kind named, with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)*))
    };
}

/// Returns an [`Error`] from the enclosing function unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)*) => {
        if !$condition {
            return Err($crate::error::error!($($error)*));
        }
    };
}

pub(crate) use {ensure, error};

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind, message, bit: None, symbol: None, producer: None, cause: None }))
    }

    /// Adds the position. The first call wins, because the innermost caller knows the position best.
    #[cold]
    pub(crate) fn at(mut self, bit: u64) -> Self {
        self.0.bit.get_or_insert(bit);
        self
    }

    /// Adds the name of the global that was being read or written. The first call with a name wins.
    #[cold]
    pub(crate) fn in_global(mut self, name: &[u8]) -> Self {
        if !name.is_empty() {
            self.0.symbol.get_or_insert_with(|| name.into());
        }
        self
    }

    #[cold]
    pub(crate) fn written_by(mut self, producer: Option<&[u8]>) -> Self {
        self.0.producer = producer.map(Vec::from);
        self
    }

    fn caused_by(mut self, cause: UnderlyingError) -> Self {
        self.0.cause = Some(cause);
        self
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the position, the symbol and the producer.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The position of the faulty record, in bits from the start of the bitcode. A Darwin wrapper is not counted.
    pub fn bit(&self) -> Option<u64> {
        self.0.bit
    }

    /// The name of the global that was being read or written.
    pub fn symbol(&self) -> Option<&[u8]> {
        self.0.symbol.as_deref()
    }

    /// The producer string of the file, such as `LLVM19.1.7`, if the reader got that far.
    pub fn producer(&self) -> Option<&[u8]> {
        self.0.producer.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (message, newest) = (self.message(), Release::NEWEST);
        match (self.bit(), self.symbol().map(Escaped)) {
            (Some(bit), Some(symbol)) => write!(f, "bit {bit}, in @{symbol}: {message}")?,
            (Some(bit), None) => write!(f, "bit {bit}: {message}")?,
            (None, Some(symbol)) => write!(f, "in @{symbol}: {message}")?,
            (None, None) => f.write_str(message)?,
        }
        // What a newer release changed can also look like damage.
        let may_be_too_new = match self.kind() {
            ErrorKind::Unknown => true,
            ErrorKind::Malformed => self.producer().is_some_and(is_from_newer_release),
            _ => false,
        };
        if may_be_too_new {
            let producer = Escaped(self.producer().unwrap_or(b"an unnamed producer"));
            write!(f, " (written by {producer}; the newest supported release is LLVM {newest})")?;
        }
        Ok(())
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(match self.0.cause.as_ref()? {
            UnderlyingError::Bitstream(error) => error,
            UnderlyingError::Limit(error) => error,
        })
    }
}

impl From<bitlathe_bitstream::Error> for Error {
    #[cold]
    fn from(error: bitlathe_bitstream::Error) -> Self {
        error!(Malformed, "{}", error.kind()).at(error.bit()).caused_by(UnderlyingError::Bitstream(error))
    }
}

impl From<LimitExceeded> for Error {
    #[cold]
    fn from(error: LimitExceeded) -> Self {
        Self::new(ErrorKind::Limit(error.limit), format_args!("{error}")).caused_by(UnderlyingError::Limit(error))
    }
}
