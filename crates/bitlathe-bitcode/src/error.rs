//! Why bitcode could not be read or written.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

use bitlathe_ir::{Escaped, Limit, LimitExceeded, Release};

pub(crate) type Result<T, E = Error> = core::result::Result<T, E>;

/// Why bitcode could not be read or written, and where: `bit 81234, in @saxpy: value 91 is not defined`.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    bit: Option<u64>,
    global: Option<String>,
    producer: Option<String>,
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
    /// The file is sound, but is not a module that can be kept: a summary index, say.
    Unsupported,
    /// One module was asked for, and the file holds several.
    SeveralModules,
    /// The input passed one of the limits.
    Limit(Limit),
    /// The module holds something that bitcode of its release cannot say, or is not valid.
    Unwritable,
}

/// An [`Error`] of the kind named, with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)*))
    };
}

/// Returns such an error unless the condition holds.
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
        Self(Box::new(Details { kind, message: message.to_string(), bit: None, global: None, producer: None }))
    }

    /// Says where, unless a nearer place is known.
    #[cold]
    pub(crate) fn at(mut self, bit: u64) -> Self {
        self.0.bit.get_or_insert(bit);
        self
    }

    #[cold]
    pub(crate) fn in_global(mut self, name: &[u8]) -> Self {
        if !name.is_empty() {
            self.0.global.get_or_insert_with(|| Escaped(name).to_string());
        }
        self
    }

    #[cold]
    pub(crate) fn written_by(mut self, producer: Option<&[u8]>) -> Self {
        self.0.producer = producer.map(|producer| Escaped(producer).to_string());
        self
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The position of the faulty record, in bits from the start of the bitcode, inside any wrapper.
    pub fn bit(&self) -> Option<u64> {
        self.0.bit
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, message, bit, global, producer } = &*self.0;
        match (bit, global) {
            (Some(bit), Some(global)) => write!(f, "bit {bit}, in @{global}: {message}")?,
            (Some(bit), None) => write!(f, "bit {bit}: {message}")?,
            (None, Some(global)) => write!(f, "in @{global}: {message}")?,
            (None, None) => f.write_str(message)?,
        }
        if *kind == ErrorKind::Unknown {
            let producer = producer.as_deref().unwrap_or("an unnamed producer");
            write!(f, " (written by {producer}; the newest supported release is LLVM {})", Release::NEWEST)?;
        }
        Ok(())
    }
}

impl core::error::Error for Error {}

impl From<bitlathe_bitstream::Error> for Error {
    #[cold]
    fn from(error: bitlathe_bitstream::Error) -> Self {
        error!(Malformed, "{}", error.kind()).at(error.bit())
    }
}

impl From<LimitExceeded> for Error {
    #[cold]
    fn from(error: LimitExceeded) -> Self {
        Self::new(ErrorKind::Limit(error.limit), format_args!("{error}"))
    }
}
