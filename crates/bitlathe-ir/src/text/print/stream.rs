//! Runs a printer against a caller's sink, and says why printing stopped if it did.

use core::convert::Infallible;

use super::output::{Result, Stop};
use super::printer::Printer;
use crate::{Limit, LimitExceeded, Limits, Module};

/// Why printing stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError<E = Infallible> {
    /// The text is too long.
    #[error(transparent)]
    Limit(LimitExceeded),
    /// The sink failed.
    #[error(transparent)]
    Sink(E),
}

/// Gives `sink` the text that `print` makes.
pub(super) fn stream<E>(
    module: &Module,
    limits: &Limits,
    mut sink: impl FnMut(&str) -> core::result::Result<(), E>,
    print: impl FnOnce(&mut Printer<'_>) -> Result,
) -> core::result::Result<(), PrintError<E>> {
    let mut failure = None;
    let mut sink = |piece: &str| sink(piece).map_err(|error| failure = Some(error)).is_ok();
    let mut printer = Printer::new(module, Some(&mut sink), limits.get(Limit::TextSize));
    let printed = print(&mut printer).and_then(|()| printer.out.flush());
    drop(printer);
    printed.map_err(|Stop| failure.map_or(PrintError::Limit(limits.exceeded(Limit::TextSize)), PrintError::Sink))
}
