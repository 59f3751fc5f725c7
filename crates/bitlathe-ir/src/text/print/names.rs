//! Prints references to globals, values and blocks, by name or by number.

use super::numbering::{LocalNumbers, NO_NUMBER, number_globals};
use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::escape::push_name;
use crate::{BlockId, GlobalId, StrId, Value};

impl Printer<'_> {
    /// Makes `function` the one whose values are printed.
    pub(super) fn enter(&mut self, function: GlobalId) {
        if self.names.locals.function != Some(function) {
            let spare = core::mem::take(&mut self.names.locals);
            self.names.locals = self.names.number(self.module, function, spare);
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn local(&mut self, value: Value) {
        self.names.locals.push(&mut self.out.bytes, self.module, value);
    }

    /// Prints the block of a `blockaddress`, which may be in any function.
    pub(super) fn block_of(&mut self, function: GlobalId, block: BlockId) {
        if !self.names.others.contains_key(&function) {
            let locals = self.names.number(self.module, function, LocalNumbers::default());
            self.names.others.insert(function, locals);
        }
        self.names.others[&function].push(&mut self.out.bytes, self.module, block.into());
    }

    /// Prints `sigil` and then a name, in quotes if it needs them.
    pub(super) fn name(&mut self, sigil: &str, name: StrId) {
        self.put(sigil);
        push_name(&mut self.out.bytes, self.module.str(name));
    }

    #[inline]
    pub(super) fn global_name(&mut self, id: GlobalId) -> Result {
        self.cached(
            |printer| &mut printer.global_texts,
            id,
            |printer| {
                let module = printer.module;
                match module.global(id).name() {
                    StrId::EMPTY => match { &*printer.names.globals.get_or_insert_with(|| number_globals(module)) }[id]
                    {
                        NO_NUMBER => printer.put("@<badref>"),
                        number => printer.number("@", number),
                    },
                    name => printer.name("@", name),
                }
                Ok(())
            },
        )
    }
}
