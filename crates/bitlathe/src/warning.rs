//! What a job has to say when it does not refuse.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::ir::verify::Faults;
use crate::{passes, printable};

/// Something suspect, or left out, that did not stop a job. It prints as a message; programs match on [`Warning::kind`].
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
    /// Inputs are for one architecture, but differ in the rest of the triple or in data layout.
    Target,
    /// A call and the definition it reaches differ in signature or calling convention.
    Call,
    /// Inputs give different values to a module flag that only asks for a warning.
    ModuleFlag,
    /// Debug info was left out, because it is not valid or the output's release cannot read it.
    DebugInfo,
    /// A name to define or rename is in none of the inputs.
    UnusedName,
    /// An input held a ThinLTO summary, which is not kept.
    Summary,
    /// None of the above. A later version may give such a warning a kind of its own.
    Other,
}

impl Warning {
    /// The cause.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    fn new(kind: WarningKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn summary_dropped(file: &str) -> Self {
        let file = printable(file.as_bytes());
        let message = format_args!("{file}: ThinLTO summaries are dropped; the output links by full LTO");
        Self::new(WarningKind::Summary, message)
    }

    /// Leaves one warning about summaries: a program built for ThinLTO has one in every file.
    pub(crate) fn condense(warnings: &mut Vec<Self>) {
        let mut first = true;
        warnings.retain(|warning| warning.kind != WarningKind::Summary || core::mem::take(&mut first));
    }

    pub(crate) fn debug_info_unversioned(file: &str) -> Self {
        let file = printable(file.as_bytes());
        let message = format_args!("{file}: stripped debug info, because the flag \"Debug Info Version\" is not 3");
        Self::new(WarningKind::DebugInfo, message)
    }

    pub(crate) fn debug_info_stripped(faults: &Faults) -> Self {
        Self::new(WarningKind::DebugInfo, format_args!("stripped invalid debug info\n{faults}"))
    }
}

impl From<passes::Warning> for Warning {
    fn from(warning: passes::Warning) -> Self {
        let kind = match warning.kind() {
            passes::WarningKind::Architecture => WarningKind::Architecture,
            passes::WarningKind::Target => WarningKind::Target,
            passes::WarningKind::Call => WarningKind::Call,
            passes::WarningKind::ModuleFlag => WarningKind::ModuleFlag,
            passes::WarningKind::DebugInfo => WarningKind::DebugInfo,
            passes::WarningKind::UnusedName => WarningKind::UnusedName,
            _ => WarningKind::Other,
        };
        Self::new(kind, warning)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
