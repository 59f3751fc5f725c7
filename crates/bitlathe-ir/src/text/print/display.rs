//! Parts of a module as text: whole through `Display`, or as one short line for a message.

use alloc::string::String;
use core::fmt::{self, Display};

use super::output::Result;
use super::printer::Printer;
use super::stream::{PrintError, stream};
use crate::{GlobalId, InstId, Limits, MetaId, Module, TypeId, Value};

const LONGEST_EXCERPT: usize = 400;

/// Quotes parts of one module for messages, each as one line of ASCII that is cut short if it is long.
///
/// Values, nodes and attribute groups have the numbers they have in the module's text. Finding those takes a pass over
/// the module, which is made when first needed, so keep one of these for a whole run of messages.
pub struct Excerpts<'m> {
    printer: Printer<'m>,
    numbered: bool,
}

impl<'m> Excerpts<'m> {
    /// Excerpts from `module`.
    pub fn new(module: &'m Module) -> Self {
        Self { printer: Printer::new(module, None, LONGEST_EXCERPT as u64), numbered: false }
    }

    /// A type.
    pub fn ty(&mut self, ty: TypeId) -> String {
        self.quote(|printer| printer.ty(ty))
    }

    /// A constant or the address of a global, after its type.
    pub fn value(&mut self, value: Value) -> String {
        self.quote(|printer| printer.typed(value))
    }

    /// An instruction of `function`.
    pub fn inst(&mut self, function: GlobalId, inst: InstId) -> String {
        self.number();
        self.quote(|printer| printer.inst_of(function, inst))
    }

    /// The definition of a node, or a string or a constant as metadata.
    pub fn node(&mut self, id: MetaId) -> String {
        self.number();
        self.quote(|printer| printer.definition(id))
    }

    fn number(&mut self) {
        if !core::mem::replace(&mut self.numbered, true) {
            self.printer.number_everything();
        }
    }

    fn quote(&mut self, print: impl FnOnce(&mut Printer<'m>) -> Result) -> String {
        let stopped = print(&mut self.printer).is_err();
        let bytes = core::mem::take(&mut self.printer.out.bytes);
        let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_EXCERPT)]);
        let line = shown.lines().map(str::trim).collect::<alloc::vec::Vec<_>>().join(" ");
        if stopped || bytes.len() > LONGEST_EXCERPT { line + "..." } else { line }
    }
}

impl fmt::Debug for Excerpts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Excerpts").finish_non_exhaustive()
    }
}

impl Printer<'_> {
    fn inst_of(&mut self, function: GlobalId, inst: InstId) -> Result {
        self.enter(function);
        self.module.body(function).map_or(Ok(()), |body| self.inst(body, inst))
    }
}

/// Runs the printer for a `Display` impl. `Display` may fail only if its formatter fails, so text that is over the
/// default limit is cut, and ends with a comment that says so.
fn show(module: &Module, f: &mut fmt::Formatter<'_>, print: impl FnOnce(&mut Printer<'_>) -> Result) -> fmt::Result {
    match stream(module, &Limits::default(), |piece| f.write_str(piece), print) {
        Ok(()) => Ok(()),
        Err(PrintError::Limit(exceeded)) => write!(f, "\n; the rest is {exceeded}"),
        Err(PrintError::Sink(error)) => Err(error),
    }
}

/// The module's text, as [`text::print`](crate::text::print()) gives it.
impl Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self, f, |printer| printer.whole_module(None))
    }
}

/// Parts of a module as text. For many short quotations, [`Excerpts`] is faster.
impl Module {
    /// A type, such as `[4 x i8]`.
    pub fn display_type(&self, ty: TypeId) -> impl Display {
        fmt::from_fn(move |f| show(self, f, |printer| printer.ty(ty)))
    }

    /// A constant or the address of a global, after its type.
    pub fn display_constant(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| show(self, f, |printer| printer.typed(value)))
    }

    /// An instruction of `function`. This takes a pass over the module, to number its nodes and attribute groups.
    pub fn display_inst(&self, function: GlobalId, inst: InstId) -> impl Display {
        self.display_numbered(move |printer| printer.inst_of(function, inst))
    }

    /// A function with its body, or any other global, ending in a newline. This takes a pass over the module too.
    pub fn display_global(&self, global: GlobalId) -> impl Display {
        self.display_numbered(move |printer| printer.global(global))
    }

    fn display_numbered(&self, print: impl Fn(&mut Printer<'_>) -> Result) -> impl Display {
        fmt::from_fn(move |f| {
            show(self, f, |printer| {
                printer.number_everything();
                print(printer)
            })
        })
    }
}
