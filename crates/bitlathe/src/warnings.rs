//! The warnings that a job adds to those of the linker and the passes.

use alloc::vec::Vec;

use crate::ir::verify::Faults;
use crate::{Module, Release, Warning, WarningKind, printable};

pub(crate) fn if_summary_dropped(file: &str, module: &Module) -> Option<Warning> {
    let file = module.header().had_summary.then(|| printable(file.as_bytes()))?;
    let message = format_args!("{file}: ThinLTO summaries are dropped; the output links by full LTO");
    Some(Warning::new(WarningKind::Summary, message))
}

/// A warning for each kind of record or block that the reader did not know, and skipped as LLVM does.
pub(crate) fn skipped_records<'a>(file: &'a str, module: &'a Module) -> impl Iterator<Item = Warning> + 'a {
    let warn = |skipped| Warning::new(WarningKind::Skipped, format_args!("{}: {skipped}", printable(file.as_bytes())));
    module.header().skipped.iter().map(warn)
}

/// Bitcode of a newer release is read as far as its records are known, but their meaning may have changed.
pub(crate) fn if_too_new(file: &str, module: &Module) -> Option<Warning> {
    let producer = module
        .header()
        .producer
        .as_deref()
        .filter(|_| module.dialect().release().max(Release::NEWEST) != Release::NEWEST)?;
    let (file, producer, newest) = (printable(file.as_bytes()), printable(producer), Release::NEWEST);
    let message = format_args!("{file}: written by {producer}; the newest supported release is LLVM {newest}");
    Some(Warning::new(WarningKind::Release, message))
}

/// Leaves one warning about summaries: a program built for ThinLTO has one in every file.
pub(crate) fn condense(warnings: &mut Vec<Warning>) {
    let mut first = true;
    warnings.retain(|warning| warning.kind() != WarningKind::Summary || core::mem::take(&mut first));
}

pub(crate) fn debug_info_unversioned(file: &str) -> Warning {
    let file = printable(file.as_bytes());
    let message = format_args!("{file}: stripped debug info, because the flag \"Debug Info Version\" is not 3");
    Warning::new(WarningKind::DebugInfo, message)
}

pub(crate) fn debug_info_stripped(faults: &Faults) -> Warning {
    Warning::new(WarningKind::DebugInfo, format_args!("stripped invalid debug info\n{faults}"))
}
