//! The printer. It prints any module, verified or not, in one pass and without recursion.
//!
//! Metadata nodes and the attribute groups of calls get their numbers when first printed, which is LLVM's order too.
//! The text of types, constants, globals, attributes and attachments is kept, and copied when they come again.

mod attrs;
mod body;
mod call;
mod constant;
mod debug;
mod display;
mod expression;
mod global;
mod inst;
mod metadata;
mod module;
mod names;
mod output;
mod structs;
mod types;

use alloc::string::String;
use core::convert::Infallible;

pub use self::display::Excerpts;
use self::output::{Cache, Output, Sink, Stop};
use super::syntax::release::Change;
use crate::{AttachmentsId, AttrSetId, ConstId, GlobalId, Limit, LimitExceeded, Limits, Module, Release, TypeId};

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

    /// Sets the bound on the length of the text, [`Limit::TextSize`].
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

/// The text of a module, with the default options.
///
/// # Errors
/// If the text would pass [`Limit::TextSize`].
pub fn print(module: &Module) -> core::result::Result<String, PrintError> {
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
/// If the text would pass [`Limit::TextSize`], or the sink fails. The sink may have had a part of the text by then.
pub fn print_with<E>(
    module: &Module,
    options: &PrintOptions,
    sink: impl FnMut(&str) -> core::result::Result<(), E>,
) -> core::result::Result<(), PrintError<E>> {
    stream(module, &options.limits, sink, |printer| printer.whole_module(options.name.as_deref()))
}

fn stream<E>(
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

type Result<T = ()> = core::result::Result<T, Stop>;

struct Printer<'m> {
    module: &'m Module,
    release: Release,
    /// Whether functions and calls say their address space even when it is 0.
    has_program_space: bool,
    out: Output<'m>,
    names: names::Names<'m>,
    /// The structs that the module uses, once they are needed.
    structs: Option<structs::Structs>,
    floors: Option<output::Floors>,
    groups: attrs::Groups,
    nodes: metadata::Nodes,
    plans: debug::Plans,
    type_texts: Cache<TypeId>,
    constant_texts: Cache<ConstId>,
    global_texts: Cache<GlobalId>,
    set_texts: Cache<AttrSetId>,
    attachment_texts: Cache<AttachmentsId>,
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module, sink: Option<Sink<'m>>, highest: u64) -> Self {
        Self {
            module,
            release: module.dialect().release(),
            has_program_space: module.data_layout().is_ok_and(|layout| layout.program_address_space() != 0),
            out: Output::new(sink, highest),
            names: names::Names::default(),
            structs: None,
            floors: None,
            groups: attrs::Groups::default(),
            nodes: metadata::Nodes::default(),
            plans: debug::Plans::default(),
            type_texts: Cache::default(),
            constant_texts: Cache::default(),
            global_texts: Cache::default(),
            set_texts: Cache::default(),
            attachment_texts: Cache::default(),
        }
    }

    #[inline]
    fn has(&self, change: Change) -> bool {
        change.is_in(self.release)
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.out.bytes.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn put_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.put(text);
        }
    }

    /// `before` and then a number.
    #[inline]
    fn number(&mut self, before: &str, number: impl Into<u64>) {
        self.put(before);
        super::syntax::integer::push_unsigned(&mut self.out.bytes, number.into());
    }

    /// `before` and then a string in quotes.
    fn string(&mut self, before: &str, bytes: &[u8]) {
        self.put(before);
        super::syntax::escape::push_string(&mut self.out.bytes, bytes);
    }

    /// Prints each item, with `separator` between them.
    #[inline]
    fn join<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> Result,
    ) -> Result {
        for (index, item) in items.into_iter().enumerate() {
            self.put_if(index > 0, separator);
            print(self, item)?;
            self.out.pause()?;
        }
        Ok(())
    }
}
