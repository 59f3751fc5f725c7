//! Searching all libraries and archives at once, until nothing more resolves.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Linkage, Module};

use super::archives::Archives;
use super::libraries::{AdmittedMember, SymbolLibraries};
use super::options::SearchedLibrary;
use super::output::LinkOutput;
use super::resolve::{Strength, lacks_definition};
use crate::Result;
use crate::assembly::AssemblySymbols;

pub(super) fn search(output: &mut LinkOutput, libraries: Vec<SearchedLibrary<'_>>) -> Result<()> {
    let (by_member, by_symbol): (Vec<_>, Vec<_>) =
        libraries.into_iter().partition(|library| library.takes_whole_members);
    if by_member.is_empty() && by_symbol.is_empty() {
        return Ok(());
    }
    let mut by_name = NamesOutsideIr::default();
    by_name.requested.extend(output.state.settings.entry_points.patterns.plain_names().map(Vec::from));
    by_name.add_assembly(&output.module);
    by_name.requested.retain(|name| is_missing(&output.module, name));

    let members = by_member.into_iter().flat_map(|archive| archive.members).collect();
    let mut archives = Archives::open(output, members, &by_name.requested)?;
    archives.link_extracted(output)?.into_iter().for_each(|member| by_name.add_assembly(member));

    // An open library is raised to the dialect that the output has when it is opened, so that dialect must be final.
    // The members of archives count too, as a library's function may yet need any of them.
    let mut admitted = Vec::new();
    for (library, SearchedLibrary { members, .. }) in by_symbol.into_iter().enumerate() {
        for source in members {
            by_name.add_assembly(source.1.module());
            admitted.push(AdmittedMember { file: output.admit(source.0, source.1.module(), true)?, source, library });
        }
    }
    if admitted.is_empty() {
        return Ok(());
    }
    archives.remaining_dialects().try_for_each(|dialect| output.raise_to_hold(dialect))?;
    let libraries = SymbolLibraries::open(output, admitted)?;
    LibrarySearch { archives, libraries, by_name, searched: IdSet::default() }.run(output)
}

/// Whether the output has no real definition of this name, not even a local one.
fn is_missing(module: &Module, name: &[u8]) -> bool {
    module.find_global(name).is_none_or(|id| lacks_definition(module, id))
}

/// The needs and the definitions that do not show in the IR.
#[derive(Default)]
struct NamesOutsideIr {
    /// The entry points that have a plain name, and the names that module assembly uses.
    requested: Vec<Vec<u8>>,
    /// All the assembly that the output has or will get.
    assembly: AssemblySymbols,
}

impl NamesOutsideIr {
    fn add_assembly(&mut self, module: &Module) {
        let symbols = AssemblySymbols::of(module);
        let needed = symbols.iter().filter(|(_, symbol)| !symbol.is_defined && !symbol.is_weak);
        self.requested.extend(needed.map(|(name, _)| name.into()));
        self.assembly.add(module);
    }
}

struct LibrarySearch<'a> {
    archives: Archives<'a>,
    libraries: SymbolLibraries<'a>,
    by_name: NamesOutsideIr,
    /// The `available_externally` globals for which the libraries have nothing better.
    searched: IdSet<GlobalId>,
}

impl LibrarySearch<'_> {
    /// Each step can add work for the steps before it, so the loop starts again after any step that did something.
    fn run(mut self, output: &mut LinkOutput) -> Result<()> {
        let (mut next_wanted, mut next_requested) = (0, 0);
        loop {
            while let Some(&wanted) = output.state.index.wanted.get(next_wanted) {
                next_wanted += 1;
                self.resolve_global(output, wanted)?;
            }
            while let Some(name) = self.by_name.requested.get(next_requested).cloned() {
                next_requested += 1;
                self.resolve_name(output, &name)?;
            }
            if self.libraries.copy_definitions(output)? {
                continue;
            }
            // Members are linked only while no library has a definition waiting to be copied.
            let members = self.archives.link_extracted(output)?;
            members.iter().for_each(|member| self.by_name.add_assembly(member));
            if members.is_empty() && !self.libraries.pin_aliases(output) {
                return self.libraries.close(output, &self.by_name.requested);
            }
        }
    }

    fn resolve_global(&mut self, output: &mut LinkOutput, wanted: GlobalId) -> Result<()> {
        let (module, name) = (&output.module, output.module.global_name(wanted));
        let strength = Strength::of(module, wanted);
        if strength > Strength::ForInlining || module.is_intrinsic(wanted) || self.is_off_limits(output, name) {
            return Ok(());
        }
        if self.archives.provide(name) {
            if module.global(wanted).linkage != Linkage::ExternWeak {
                self.archives.need(name);
            }
        } else if (strength == Strength::Declared || self.searched.insert(wanted))
            && let Some(found) = self.libraries.find(name)?.filter(|found| found.strength > strength)
        {
            self.libraries.take(output, found);
        }
        Ok(())
    }

    fn resolve_name(&mut self, output: &mut LinkOutput, name: &[u8]) -> Result<()> {
        if !is_missing(&output.module, name) || self.is_off_limits(output, name) {
            return Ok(());
        }
        if self.archives.provide(name) {
            self.archives.need(name);
        } else if let Some(found) = self.libraries.find(name)?.filter(|found| found.strength > Strength::ForInlining) {
            self.libraries.take(output, found);
        }
        Ok(())
    }

    /// Whether no library may define `name`, because the caller or module assembly does.
    fn is_off_limits(&self, output: &LinkOutput, name: &[u8]) -> bool {
        name.is_empty() || output.state.defines.contains(name) || self.by_name.assembly.defines(name)
    }
}
