//! The printer. It prints any module, verified or not, in one pass and without recursion.
//!
//! Metadata nodes, and the attribute groups of calls, get their numbers when they are first printed. LLVM numbers them
//! in the same order. The text of each type, constant, global name, attribute set and attachment list is cached, so
//! printing one again is a copy.
//!
//! The steps that print a usual instruction are inlined into one loop, and the rare ones are kept out of it. Together
//! with a table of local numbers, that saves a quarter of the printer's work (`tools/speed text`). WebAssembly is built
//! for size, so it keeps the calls.

mod attrs;
mod body;
mod call;
mod constant;
mod debug;
mod display;
mod expression;
mod functions;
mod global;
mod groups;
mod inst;
mod intrinsics;
mod metadata;
mod module;
mod names;
mod numbering;
mod output;
mod plans;
mod printer;
mod stream;
mod structs;
mod types;

use alloc::string::String;

pub use self::display::Excerpts;
pub use self::stream::PrintError;
use self::stream::stream;
use crate::{Limits, Module};

/// How to print.
#[derive(Clone, Debug, Default)]
pub struct PrintOptions {
    limits: Limits,
    name: Option<String>,
}

impl PrintOptions {
    /// The default limits, and no name.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the bound on the length of the text, [`Limit::TextSize`](crate::Limit::TextSize).
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Names the module in a first comment, and as its `source_filename` if it has none, as `llvm-dis` does.
    #[must_use]
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

/// The text of a module, with the default options.
///
/// # Errors
/// If the text would exceed [`Limit::TextSize`](crate::Limit::TextSize).
pub fn print(module: &Module) -> Result<String, PrintError> {
    let mut text = String::new();
    print_with(module, &PrintOptions::default(), |piece| {
        text.push_str(piece);
        Ok(())
    })?;
    Ok(text)
}

/// Gives the text of a module to `sink`, a piece at a time. The text is ASCII.
///
/// # Errors
/// If the text would exceed [`Limit::TextSize`](crate::Limit::TextSize), or the sink fails. The sink may have received
/// a part of the text by then.
pub fn print_with<E>(
    module: &Module,
    options: &PrintOptions,
    sink: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), PrintError<E>> {
    stream(module, &options.limits, sink, |printer| printer.whole_module(options.name.as_deref()))
}
