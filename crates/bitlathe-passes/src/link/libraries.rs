//! Finding a definition among the libraries from which single symbols are taken.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{GlobalId, IdMap, Linkage, Reach, Select};

use super::bindings::{Bindings, ImportMode};
use super::files::FileIndex;
use super::importer::{Importer, MANY_INPUTS};
use super::options::NamedSource;
use super::output::LinkOutput;
use super::resolve::{self, Strength};
use super::{appending, bind};
use crate::dead_globals::definitions;
use crate::{Result, Warning, WarningKind};

/// With [`MANY_INPUTS`], the members' definitions are listed once this many bytes of names have been looked up in each.
const MANY_NAME_BYTES: usize = 16 << 10;

/// What looking up a name costs besides its length, in the same unit.
const LOOKUP_OVERHEAD: usize = 48;

/// A member that the output has [admitted](LinkOutput::admit).
pub(super) struct AdmittedMember<'a> {
    pub(super) source: NamedSource<'a>,
    pub(super) file: FileIndex,
    /// The position of its library among the libraries.
    pub(super) library: usize,
}

struct OpenMember<'a> {
    importer: Importer<'a>,
    library: usize,
    brought_constructors: bool,
}

/// A definition in one of the members.
#[derive(Clone, Copy)]
pub(super) struct FoundDefinition {
    member: usize,
    global: GlobalId,
    pub(super) strength: Strength,
}

/// The members of all such libraries, in order.
pub(super) struct SymbolLibraries<'a> {
    members: Vec<OpenMember<'a>>,
    /// For each name, the positions of the members that define it, once listing them has become worth its cost.
    directory: Option<BTreeMap<Vec<u8>, Vec<usize>>>,
    looked_up_bytes: usize,
    /// The members with definitions to copy. An archive may have thousands of members that each need the next, so only
    /// those with work to do are visited.
    busy: BTreeSet<usize>,
    /// The members that have copied definitions since their aliases were last pinned.
    unpinned: BTreeSet<usize>,
}

impl<'a> SymbolLibraries<'a> {
    /// Opens the members, and links their appending arrays.
    pub(super) fn open(output: &mut LinkOutput, admitted: Vec<AdmittedMember<'a>>) -> Result<Self> {
        let mut members = Vec::with_capacity(admitted.len());
        for AdmittedMember { source: (name, source), file, library } in admitted {
            let importer = Importer::open(output, name, source, Bindings::new(file, ImportMode::Library, false))?;
            members.push(OpenMember { importer, library, brought_constructors: false });
        }
        for OpenMember { importer, brought_constructors, .. } in &mut members {
            for array in importer.declare(Select::Appending)? {
                bind::match_symbol_types(&mut importer.mover(output), array);
                let count = appending::append(importer, output, array)?;
                *brought_constructors |=
                    count > 0 && crate::lists::is_structor_list(importer.module().global_name(array));
            }
        }
        let mut busy = BTreeSet::new();
        busy.extend(0..members.len());
        Ok(Self { members, directory: None, looked_up_bytes: 0, busy, unpinned: BTreeSet::new() })
    }

    /// The definition that a link takes for `name`: the strongest one in the first library that has any.
    ///
    /// An `available_externally` body is found only if no library has a real definition.
    pub(super) fn find(&mut self, name: &[u8]) -> Result<Option<FoundDefinition>> {
        self.looked_up_bytes += name.len() + LOOKUP_OVERHEAD;
        if self.directory.is_none() && self.looked_up_bytes >= MANY_NAME_BYTES && self.members.len() >= MANY_INPUTS {
            self.list_definitions()?;
        }
        let (listed, unlisted) = match &self.directory {
            Some(directory) => (directory.get(name), 0..0),
            None => (None, 0..self.members.len()),
        };
        let mut best: Option<FoundDefinition> = None;
        for member in listed.into_iter().flatten().copied().chain(unlisted) {
            if let Some(best) = best.filter(|best| best.strength > Strength::ForInlining)
                && (best.strength == Strength::Strong
                    || self.members[best.member].library != self.members[member].library)
            {
                break;
            }
            let importer = &mut self.members[member].importer;
            let Some(global) = importer.find_symbol(name)? else { continue };
            let strength = Strength::of(importer.module(), global);
            let is_array = importer.module().global(global).linkage == Linkage::Appending;
            if !is_array && strength > best.map_or(Strength::Declared, |best| best.strength) {
                best = Some(FoundDefinition { member, global, strength });
            }
        }
        Ok(best)
    }

    fn list_definitions(&mut self) -> Result<()> {
        let directory = self.directory.insert(BTreeMap::new());
        for (position, OpenMember { importer, .. }) in self.members.iter_mut().enumerate() {
            for id in importer.symbols()?.into_iter().filter(|&id| !importer.module().is_declaration(id)) {
                directory.entry(importer.module().global_name(id).into()).or_default().push(position);
            }
        }
        Ok(())
    }

    /// Takes a definition, in place of the output's global of that name if there is one.
    pub(super) fn take(&mut self, output: &mut LinkOutput, found: FoundDefinition) {
        let mut mover = self.members[found.member].importer.mover(output);
        if !mover.policy.input.taken.contains(found.global) {
            bind::match_symbol_types(&mut mover, found.global);
            let global = match bind::counterpart(&mut mover, found.global) {
                Some(existing) => resolve::merge_properties(mover.from, found.global, mover.to, existing),
                None => *mover.from.global(found.global),
            };
            bind::take_as(&mut mover, found.global, global);
            self.busy.insert(found.member);
        }
    }

    /// Copies the definitions that have been taken. Returns false if there were none.
    pub(super) fn copy_definitions(&mut self, output: &mut LinkOutput) -> Result<bool> {
        let busy = mem::take(&mut self.busy);
        for &member in &busy {
            self.members[member].importer.copy_definitions(output)?;
        }
        self.unpinned.extend(&busy);
        Ok(!busy.is_empty())
    }

    /// [Pins](Importer::pin_aliases) the aliases that have been copied. Returns false if there were none.
    pub(super) fn pin_aliases(&mut self, output: &mut LinkOutput) -> bool {
        self.busy = mem::take(&mut self.unpinned);
        self.busy.retain(|&member| self.members[member].importer.pin_aliases(output));
        !self.busy.is_empty()
    }

    /// Ends the search. `requested` are the names that were asked for although no IR mentions them.
    pub(super) fn close(mut self, output: &mut LinkOutput, requested: &[Vec<u8>]) -> Result<()> {
        for OpenMember { importer, .. } in &mut self.members {
            importer.close(output)?;
            importer.warn_of_skipped_records(output);
        }
        for file in self.unneeded_with_constructors(output, requested) {
            let message = "nothing needs this module, but its constructors or destructors are linked; \
                --archive leaves out the members that are not needed";
            output.state.files.warn_about(file, Warning::new(WarningKind::Constructors, message));
        }
        Ok(())
    }

    /// The members that brought constructors or destructors, although the program reaches none of their definitions.
    ///
    /// It is not enough to ask whether anything was taken from a member, since its own constructors take what they call.
    fn unneeded_with_constructors(&self, output: &LinkOutput, requested: &[Vec<u8>]) -> Vec<FileIndex> {
        if !self.members.iter().any(|member| member.brought_constructors) {
            return Vec::new();
        }
        let (module, index) = (&output.module, &output.state.index);
        let mut unneeded = BTreeMap::<FileIndex, &OpenMember>::new();
        unneeded.extend(self.members.iter().map(|member| (member.importer.file(), member)));
        let mut replacements = IdMap::<GlobalId, Option<GlobalId>>::default();
        index.replaced.iter().for_each(|&(old, new)| replacements[old] = Some(new));

        let mut reach = Reach::default();
        let program = definitions(module).filter(|&id| !unneeded.contains_key(&index.origins[id]));
        program.chain(requested.iter().filter_map(|name| module.find_global(name))).for_each(|id| reach.mark(id, None));
        while let Some(id) = reach.pop() {
            reach.scan(module, id);
            let member = if module.is_declaration(id) { None } else { unneeded.remove(&index.origins[id]) };
            let defined = member.into_iter().flat_map(|member| &member.importer.defined);
            defined.chain(&replacements[id]).for_each(|&next| reach.mark(next, None));
        }
        unneeded.into_iter().filter(|(_, member)| member.brought_constructors).map(|(file, _)| file).collect()
    }
}
