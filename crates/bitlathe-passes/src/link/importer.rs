//! Moving the definitions that were taken from one input into the output.

use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::remap::{ConstMemo, Copier, Memo};
use bitlathe_ir::{
    ComdatId, Escaped, Global, GlobalId, GlobalKind, IdSet, Mapper, Module, Select, Source, StrId, TypeId,
};
use smallvec::SmallVec;

use super::bind::{self, Binder, Mover};
use super::bindings::{Bindings, CopyPhase, PendingCopy};
use super::defines::Defines;
use super::files::FileIndex;
use super::output::LinkOutput;
use super::resolve::VariableSizes;
use super::{metadata, target};
use crate::comdats::{Aliasees, ComdatMembers, is_alias};
use crate::raise::Raised;
use crate::{Error, ErrorKind, Result, Warning, WarningKind};

/// Asking each input for each of a list of names costs the product of their numbers, while listing an input's symbols
/// costs its size. Asking is much cheaper for a few large libraries, so listing starts only at this many inputs.
pub(super) const MANY_INPUTS: usize = 32;

/// How many comdats have their members looked up one at a time, before the members of all are listed at once.
/// A source may have to look at every global for each lookup.
const SINGLE_COMDAT_LOOKUPS: u32 = 64;

/// One input of the link, from when it is opened until its module-level metadata has been copied.
pub(super) struct Importer<'s> {
    name: &'s str,
    source: Raised<'s>,
    pub(super) bindings: Bindings,
    memo: Memo,
    /// Aliases and ifuncs that [`Self::pin_aliases`] has not seen yet.
    unpinned_aliases: Vec<PendingCopy>,
    /// The constants that were copied for the targets of aliases. A global in one of those may stand for an internal
    /// copy, so they are remembered apart from all other constants.
    alias_constants: ConstMemo,
    /// The members of all the input's comdats, once they have been listed.
    pub(super) comdat_members: Option<ComdatMembers>,
    comdat_lookups: u32,
    completed_comdats: IdSet<ComdatId>,
    /// Every global of the output that got its contents from this input.
    pub(super) defined: Vec<GlobalId>,
}

impl<'s> Importer<'s> {
    /// Opens a source that the output has [admitted](LinkOutput::admit).
    pub(super) fn open(
        output: &mut LinkOutput,
        name: &'s str,
        source: &'s mut dyn Source,
        bindings: Bindings,
    ) -> Result<Self> {
        let LinkOutput { module, state, .. } = output;
        let source =
            Raised::new(source, module.dialect(), &state.settings.limits).map_err(|error| error.in_file(name))?;
        if module.header().data_layout.is_empty() && !source.module().header().data_layout.is_empty() {
            // The output is about to get its data layout, so the sizes that were measured without one are stale.
            state.index.sizes = VariableSizes::default();
        }
        state.target.merge(module, source.module().header(), bindings.file, &mut state.files)?;
        let mut importer = Self {
            name,
            source,
            bindings,
            memo: Memo::default(),
            unpinned_aliases: Vec::new(),
            alias_constants: ConstMemo::default(),
            comdat_members: None,
            comdat_lookups: 0,
            completed_comdats: IdSet::default(),
            defined: Vec::new(),
        };
        importer.note_known_names(&mut state.defines)?;
        Ok(importer)
    }

    pub(super) fn file(&self) -> FileIndex {
        self.bindings.file
    }

    pub(super) fn module(&self) -> &Module {
        self.source.module()
    }

    /// The input's module, to change. A library that is changed cannot keep what it has decoded for the next link.
    pub(super) fn module_mut(&mut self) -> &mut Module {
        self.source.module_mut()
    }

    pub(super) fn mover<'a>(&'a mut self, output: &'a mut LinkOutput) -> Mover<'a, 'a> {
        let binder = Binder { state: &mut output.state, input: &mut self.bindings };
        Copier::new(self.source.module(), &mut output.module, &mut self.memo, binder)
    }

    /// The global of this name, unless it is local.
    pub(super) fn find_symbol(&mut self, name: &[u8]) -> Result<Option<GlobalId>> {
        Ok(self.find(name)?.filter(|&id| !self.module().global(id).linkage.is_local()))
    }

    /// Every global that is not local, in the order of the file.
    pub(super) fn symbols(&mut self) -> Result<Vec<GlobalId>> {
        let mut all = self.declare(Select::All)?;
        all.retain(|&id| !self.module().global(id).linkage.is_local());
        Ok(all)
    }

    pub(super) fn find(&mut self, name: &[u8]) -> Result<Option<GlobalId>> {
        self.source.find(name).map_err(|error| error.in_file(self.name))
    }

    pub(super) fn declare(&mut self, which: Select) -> Result<Vec<GlobalId>> {
        self.source.declare(which).map_err(|error| error.in_file(self.name))
    }

    pub(super) fn load(&mut self, id: GlobalId) -> Result<()> {
        self.source.load(id).map_err(|error| error.in_file(self.name))
    }

    pub(super) fn malformed(&self, id: GlobalId, fault: &str) -> Error {
        let name = self.module().global_name(id);
        Error::new(ErrorKind::Malformed, format_args!("@{} {fault}", Escaped(name))).about(name).in_file(self.name)
    }

    fn note_known_names(&mut self, defines: &mut Defines) -> Result<()> {
        if defines.len().min(self.file() as usize) < MANY_INPUTS {
            return defines.note_known_if(|name| Ok(self.find_symbol(name)?.is_some()));
        }
        self.symbols()?.into_iter().for_each(|id| defines.note_known(self.module().global_name(id)));
        Ok(())
    }

    /// Copies the contents of the definitions that were taken, and of those that they take in turn.
    ///
    /// Returns whether there were any.
    pub(super) fn copy_definitions(&mut self, output: &mut LinkOutput) -> Result<bool> {
        let any = !self.bindings.pending.is_empty();
        while let Some(copy) = self.bindings.pending.pop_front() {
            // While the copy was waiting, another library may have taken the global over as a member of a comdat.
            if output.state.index.origins[copy.target] == self.file() {
                self.load(copy.source)?;
                self.complete_comdat(output, copy.source)?;
                self.copy_definition(output, copy)?;
            }
            bind::fill_opaque_structs(&mut self.mover(output));
        }
        Ok(any)
    }

    /// Takes the other `linkonce` members of the comdat of `member`, because a comdat must be linked as a whole.
    fn complete_comdat(&mut self, output: &mut LinkOutput, member: GlobalId) -> Result<()> {
        let comdat = self.module().global(member).comdat.filter(|_| self.bindings.taken.contains(member));
        let Some(comdat) = comdat.filter(|&comdat| self.completed_comdats.insert(comdat)) else { return Ok(()) };
        for sibling in self.members_of(comdat)? {
            if self.module().global(sibling).linkage.is_link_once() && !self.bindings.taken.contains(sibling) {
                let mut mover = self.mover(output);
                let wins = match bind::counterpart(&mut mover, sibling) {
                    Some(existing) => bind::prevails(&mut mover, sibling, existing)?,
                    None => true,
                };
                if wins && !mover.from.is_declaration(sibling) {
                    bind::take(&mut mover, sibling);
                }
            }
        }
        Ok(())
    }

    fn members_of(&mut self, comdat: ComdatId) -> Result<SmallVec<[GlobalId; 2]>> {
        if self.comdat_members.is_none() {
            if self.comdat_lookups < SINGLE_COMDAT_LOOKUPS {
                self.comdat_lookups += 1;
                return Ok(self.declare(Select::Comdat(comdat))?.into());
            }
            let all = self.declare(Select::InComdats)?;
            self.comdat_members = Some(Aliasees::default().members(self.module(), all.into_iter()));
        }
        Ok(self.comdat_members.iter().flat_map(|members| members[comdat].iter().copied()).collect())
    }

    fn copy_definition(&mut self, output: &mut LinkOutput, copy: PendingCopy) -> Result<()> {
        let global = *self.module().global(copy.source);
        // The body of a definition that lost is cloned, as it can be needed for more than one local copy.
        let body = if self.bindings.taken.contains(copy.source) {
            self.source.hand_over(copy.source)
        } else {
            self.module().body(copy.source).cloned()
        };
        if body.is_none() && global.initializer().is_none() {
            return Err(self.malformed(copy.source, "has no definition left; was this source linked before?"));
        }

        let mut mover = self.mover(output);
        let mut contents = Global::new(StrId::EMPTY, TypeId::VOID, global.kind);
        contents.attachments = global.attachments;
        // llvm-link does not carry this hint over, and a link is meant to give llvm-link's module.
        if let GlobalKind::Function(function) = &mut contents.kind {
            function.preferred_align = None;
        }
        let contents = contents.map_refs(&mut mover);
        let target = mover.to.global_mut(copy.target);
        (target.kind, target.attachments) = (contents.kind, contents.attachments);
        if let Some(mut body) = body {
            body.map_refs(&mut mover);
            output.state.index.callbacks.allow_in(&mut output.module, &mut body);
            output.module.set_body(copy.target, body);
        }
        output.module.set_pending(copy.target, false);
        if let GlobalKind::Alias(_) | GlobalKind::IFunc(_) = global.kind {
            output.state.index.aliasees.invalidate(copy.target);
            self.unpinned_aliases.push(copy);
        }
        self.defined.push(copy.target);
        Ok(())
    }

    /// Points each alias that has been copied at this input's own definition of its target; see [`CopyPhase::Aliases`].
    ///
    /// Call this once it is known which definitions have won. It returns whether there was any alias, in which case
    /// there may be more definitions to copy.
    pub(super) fn pin_aliases(&mut self, output: &mut LinkOutput) -> bool {
        let aliases = mem::take(&mut self.unpinned_aliases);
        self.memo.swap_constants(&mut self.alias_constants);
        self.bindings.phase = CopyPhase::Aliases;
        let mut mover = self.mover(output);
        for alias in &aliases {
            if mover.policy.state.index.origins[alias.target] == mover.policy.input.file {
                let address = mover.from.global(alias.source).initializer().map(|address| mover.value(address));
                mover.to.global_mut(alias.target).set_initializer(address);
                mover.policy.state.index.aliasees.invalidate(alias.target);
            }
        }
        self.bindings.phase = CopyPhase::Definitions;
        self.memo.swap_constants(&mut self.alias_constants);
        !aliases.is_empty()
    }

    /// Copies what belongs to the module as a whole, after all definitions.
    pub(super) fn close(&mut self, output: &mut LinkOutput) -> Result<()> {
        if let Some(intrinsic) = self.bindings.clashing_intrinsic {
            let name = output.module.global_name(intrinsic);
            let (first, second) = (output.state.shown_origin(intrinsic), output.state.files.shown(self.file()));
            let advice = "compile both with one release";
            let message = format_args!("@{} has different signatures in {first} and {second}; {advice}", Escaped(name));
            return Err(Error::new(ErrorKind::Release, message).about(name));
        }
        self.bindings.phase = CopyPhase::Metadata;
        self.enter_aliases_in_comdats(output);
        for declaration in mem::take(&mut self.bindings.declared) {
            if output.module.is_declaration(declaration.target) {
                self.load(declaration.source)?;
                let mut mover = self.mover(output);
                let attachments = mover.attachments(mover.from.global(declaration.source).attachments);
                mover.to.global_mut(declaration.target).attachments = attachments;
            }
        }
        let mut mover = self.mover(output);
        metadata::copy_module_metadata(&mut mover)?;
        bind::fill_opaque_structs(&mut mover);
        target::append_assembly(output.module.header_mut(), self.module().header());
        self.source.warnings().into_iter().for_each(|warning| output.state.files.warn_about(self.file(), warning));
        Ok(())
    }

    /// Warns of the records that a lazy reader has skipped. Whoever reads an input whole can do that before the link.
    pub(super) fn warn_of_skipped_records(&self, output: &mut LinkOutput) {
        for skipped in &self.module().header().skipped {
            output.state.files.warn_about(self.file(), Warning::new(WarningKind::Skipped, skipped));
        }
    }

    /// An alias has no comdat of its own, so its comdat is known only once its target is.
    fn enter_aliases_in_comdats(&self, output: &mut LinkOutput) {
        let LinkOutput { module, state, .. } = output;
        for &id in self.defined.iter().filter(|&&id| is_alias(module, id)) {
            if let Some(comdat) = state.index.aliasees.comdat(module, id) {
                state.index.members[comdat].push(id);
            }
        }
    }
}
