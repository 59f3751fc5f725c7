//! Prints all functions of a module, on several threads if there are many (`tools/speed text`).

use alloc::vec::Vec;

use super::groups::GroupNumbers;
use super::output::Result;
use super::printer::Printer;
use super::structs::UsedStructs;
use crate::{Body, GlobalId, IdMap, MetaId, Module, parallel};

/// A run of functions whose text is longer is left to the main printer, which does not hold it in memory.
const LONGEST_RUN: u64 = 32 << 20;

impl Printer<'_> {
    pub(super) fn functions(&mut self) -> Result {
        let module = self.module;
        let functions: Vec<_> = module.functions().filter(|&id| !self.is_replaced_by_records(id)).collect();
        let work = |&id: &GlobalId| module.body(id).map_or(0, Body::inst_count);
        if !parallel::is_shared(functions.iter().map(work).sum()) {
            return self.run_of_functions(&functions);
        }
        self.number_everything();
        let (groups, nodes, structs) = (self.groups.clone(), self.nodes.numbers.clone(), self.structs.clone());
        let numbers = SharedNumbers { groups, nodes, structs };
        let longest = self.out.room().map_or(LONGEST_RUN, |room| room.min(LONGEST_RUN));
        let print = |run| (run, numbers.text_of(module, run, longest));
        parallel::stream_runs(&functions, work, print, |printed| {
            printed.into_iter().try_for_each(|(run, text)| match text {
                Some(text) => self.out.append(&text),
                None => self.run_of_functions(run),
            })
        })
    }

    fn run_of_functions(&mut self, functions: &[GlobalId]) -> Result {
        functions.iter().try_for_each(|&id| {
            self.put("\n");
            self.global(id)
        })
    }
}

/// The numbers that the printers of all threads must agree on.
struct SharedNumbers {
    /// Copied before any function is printed, so that no group refers yet to text that the main printer has cached.
    groups: GroupNumbers,
    nodes: IdMap<MetaId, Option<u32>>,
    structs: Option<UsedStructs>,
}

impl SharedNumbers {
    fn text_of(&self, module: &Module, functions: &[GlobalId], longest: u64) -> Option<Vec<u8>> {
        let mut printer = Printer::new(module, None, longest);
        (printer.groups, printer.nodes.numbers) = (self.groups.clone(), self.nodes.clone());
        printer.structs.clone_from(&self.structs);
        printer.run_of_functions(functions).ok()?;
        // Only the main printer may give out numbers.
        let gave_none =
            printer.nodes.in_order.is_empty() && printer.groups.contents.len() == self.groups.contents.len();
        gave_none.then_some(printer.out.bytes)
    }
}
