//! Warnings: what a pass or a job reports without refusing.

use alloc::string::{String, ToString};
use core::fmt;

use bitlathe_ir::Escaped;

/// Something suspect, or left out, that did not stop the work. It prints as a message; programs match on [`Warning::kind`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
}

/// The cause of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// Inputs are for different architectures.
    Architecture,
    /// Inputs for one architecture differ in triple or in data layout, or raising lays out a struct differently.
    Target,
    /// A call and the definition it reaches differ in signature or calling convention.
    Call,
    /// Inputs give different values to a module flag that only asks for a warning.
    ModuleFlag,
    /// Debug info was left out, because it is not valid or the output's release cannot read it.
    DebugInfo,
    /// A name to define is in none of the inputs.
    UnusedName,
    /// An input held a ThinLTO summary, which is not kept.
    Summary,
    /// The output is in a newer release than any bitcode input, because text does not name its own.
    Release,
    /// A library's constructors or destructors were linked, although nothing needs the archive member that has them.
    Constructors,
    /// Part of an input was passed over: records that the reader does not know, or an archive without bitcode.
    Skipped,
    /// A hint or a part of the debug info was left out, because the older release that is written lacks it.
    Lowered,
}

impl WarningKind {
    /// A stable name in lower case, such as `module-flag`, for hosts in other languages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Architecture => "architecture",
            Self::Target => "target",
            Self::Call => "call",
            Self::ModuleFlag => "module-flag",
            Self::DebugInfo => "debug-info",
            Self::UnusedName => "unused-name",
            Self::Summary => "summary",
            Self::Release => "release",
            Self::Constructors => "constructors",
            Self::Skipped => "skipped",
            Self::Lowered => "lowered",
        }
    }
}

impl Warning {
    /// A warning that prints as `message`.
    #[cold]
    pub fn new(kind: WarningKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn in_file(self, name: &str) -> Self {
        Self::new(self.kind, format_args!("{}: {}", Escaped(name.as_bytes()), self.message))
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
