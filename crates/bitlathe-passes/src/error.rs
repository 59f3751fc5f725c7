//! Why a pass refused, and what it wants the user to know when it did not.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

pub(crate) use bitlathe_ir::Escaped as Shown;

/// The result of a pass.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// A refusal. It prints as a message for a person; programs match on [`Error::kind`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    symbols: Vec<Vec<u8>>,
}

/// The cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input could not be decoded, or holds IR that is not valid.
    Malformed,
    /// The input is valid, but the pass has no correct result for it.
    Unsupported,
    /// Two inputs define one symbol, or a pass would add a symbol that exists.
    Duplicate,
    /// Inputs disagree: in a module flag, a comdat, an appending variable, or a warning made strict.
    Conflict,
    /// Symbols are used but not defined.
    Undefined,
    /// A name, pattern or index matches nothing in the module.
    NotFound,
    /// An argument of the pass cannot be used, such as a broken pattern.
    InvalidArgument,
    /// The module cannot be expressed in the release asked for.
    Release,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), symbols: Vec::new() }))
    }

    /// `pass` has no correct result because of `symbol`.
    #[cold]
    pub(crate) fn refused(pass: &str, symbol: &[u8], reason: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, format_args!("{pass}: @{}: {reason}", Shown(symbol))).about(symbol)
    }

    /// Records a symbol that the message is about.
    pub(crate) fn about(mut self, symbol: &[u8]) -> Self {
        self.0.symbols.push(symbol.to_vec());
        self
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

/// Something suspect that did not stop a pass.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
}

/// The cause of a [`Warning`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// Inputs are for different architectures.
    Architecture,
    /// Inputs are for one architecture, but differ in the rest of the triple or in data layout.
    Target,
    /// A call and the definition it reaches differ in signature or calling convention.
    Call,
    /// Inputs give different values to a module flag that only asks for a warning.
    ModuleFlag,
    /// Debug info that the output's release cannot read was left out.
    DebugInfo,
}

impl Warning {
    #[cold]
    pub(crate) fn new(kind: WarningKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// The cause.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_costs_one_word() {
        assert_eq!(size_of::<Result<()>>(), size_of::<usize>());
    }
}
