//! Moving what was chosen from one source into the output.

use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::remap::{ConstMemo, Copier, Memo};
use bitlathe_ir::{ComdatId, Escaped, Global, GlobalId, GlobalKind, IdSet, Mapper, Module, Select, StrId, TypeId};

use super::bind::{self, Binder, Bindings, Job, Mode, Mover, Phase};
use super::comdat::SourceComdats;
use super::output::{FileIndex, Output};
use super::{debug, flags, resolve, structs, target};
use crate::comdats::Aliasees;
use crate::module_flags::FLAGS;
use crate::raise::Raised;
use crate::{Error, ErrorKind, Result};

pub(super) struct Input<'s> {
    name: &'s str,
    source: Raised<'s>,
    pub(super) bindings: Bindings,
    pub(super) comdats: SourceComdats,
    memo: Memo,
    /// Aliases and ifuncs whose targets may yet have to be copied, and the constants made for those.
    aliases: Vec<Job>,
    alias_constants: ConstMemo,
    completed_comdats: IdSet<ComdatId>,
    /// Every global of the output that has been given its contents from here.
    pub(super) defined: Vec<GlobalId>,
}

impl<'s> Input<'s> {
    /// Starts on a source that the output has [admitted](Output::admit).
    pub(super) fn open(
        output: &mut Output,
        name: &'s str,
        source: &'s mut dyn bitlathe_ir::Source,
        bindings: Bindings,
    ) -> Result<Self> {
        let source = Raised::new(source, output.module.dialect()).map_err(|error| error.in_file(name))?;
        target::merge(output, source.module(), bindings.file)?;
        Ok(Self {
            name,
            source,
            bindings,
            comdats: SourceComdats::default(),
            memo: Memo::default(),
            aliases: Vec::new(),
            alias_constants: ConstMemo::default(),
            completed_comdats: IdSet::default(),
            defined: Vec::new(),
        })
    }

    pub(super) fn file(&self) -> FileIndex {
        self.bindings.file
    }

    pub(super) fn module(&self) -> &Module {
        self.source.module()
    }

    pub(super) fn module_mut(&mut self) -> &mut Module {
        self.source.module_mut()
    }

    pub(super) fn mover<'a>(&'a mut self, output: &'a mut Output) -> Mover<'a> {
        let binder = Binder { tables: &mut output.tables, input: &mut self.bindings };
        Copier::new(self.source.module(), &mut output.module, &mut self.memo, binder)
    }

    /// The global of this name, unless it is local.
    pub(super) fn find_symbol(&mut self, name: &[u8]) -> Result<Option<GlobalId>> {
        Ok(self.find(name)?.filter(|&id| !self.module().global(id).linkage.is_local()))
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

    /// Copies the contents of what was chosen, and of what that chooses in turn. Says whether there was anything.
    pub(super) fn copy_definitions(&mut self, output: &mut Output) -> Result<bool> {
        let any = !self.bindings.jobs.is_empty();
        while let Some(job) = self.bindings.jobs.pop_front() {
            // Another library's comdat may have claimed the global since.
            if output.tables.index.origins[job.target] == self.file() {
                self.load(job.source)?;
                self.complete_comdat(output, job.source)?;
                self.copy_definition(output, job)?;
            }
            structs::fill_claimed(&mut self.mover(output));
        }
        Ok(any)
    }

    /// The linkonce members of a comdat come along with any one member.
    fn complete_comdat(&mut self, output: &mut Output, member: GlobalId) -> Result<()> {
        let comdat = self.module().global(member).comdat.filter(|_| self.bindings.taken.contains(member));
        let Some(comdat) = comdat.filter(|&comdat| self.completed_comdats.insert(comdat)) else { return Ok(()) };
        for sibling in self.comdat_members(comdat)? {
            if self.module().global(sibling).linkage.is_link_once() && !self.bindings.taken.contains(sibling) {
                let mut mover = self.mover(output);
                let wins = match bind::counterpart(&mut mover, sibling) {
                    Some(existing) => resolve::prevails(&mover, sibling, existing)?,
                    None => true,
                };
                if wins && !mover.from.is_declaration(sibling) {
                    bind::take(&mut mover, sibling);
                }
            }
        }
        Ok(())
    }

    fn copy_definition(&mut self, output: &mut Output, job: Job) -> Result<()> {
        let global = *self.module().global(job.source);
        let body = match self.bindings.taken.contains(job.source) {
            true => self.source.hand_over(job.source),
            false => self.module().body(job.source).cloned(),
        };
        if body.is_none() && global.initializer().is_none() {
            return Err(self.malformed(job.source, "has no definition left; was this source linked before?"));
        }

        let mut mover = self.mover(output);
        let mut contents = Global::new(StrId::EMPTY, TypeId::VOID, global.kind);
        contents.attachments = global.attachments;
        let contents = contents.map_refs(&mut mover);
        let target = mover.to.global_mut(job.target);
        (target.kind, target.attachments) = (contents.kind, contents.attachments);
        if let Some(mut body) = body {
            body.map_refs(&mut mover);
            output.tables.index.callbacks.allow_in(&mut output.module, &mut body);
            output.module.set_body(job.target, body);
        }
        output.module.set_pending(job.target, false);
        if let GlobalKind::Alias(_) | GlobalKind::IFunc(_) = global.kind {
            self.aliases.push(job);
        }
        self.defined.push(job.target);
        Ok(())
    }

    /// Once it is known which definitions won, points each alias at this input's own. Says whether there was any.
    pub(super) fn pin_aliases(&mut self, output: &mut Output) -> bool {
        let aliases = mem::take(&mut self.aliases);
        self.memo.swap_constants(&mut self.alias_constants);
        self.bindings.phase = Phase::Aliases;
        let mut mover = self.mover(output);
        for job in &aliases {
            if mover.policy.tables.index.origins[job.target] == mover.policy.input.file {
                let target = mover.from.global(job.source).initializer().map(|target| mover.value(target));
                mover.to.global_mut(job.target).set_initializer(target);
            }
        }
        self.bindings.phase = Phase::Definitions;
        self.memo.swap_constants(&mut self.alias_constants);
        !aliases.is_empty()
    }

    /// Copies what belongs to the module as a whole, after all definitions.
    pub(super) fn close(&mut self, output: &mut Output) -> Result<()> {
        self.bindings.phase = Phase::Metadata;
        self.enter_aliases_in_comdats(output);
        for job in mem::take(&mut self.bindings.declared) {
            if output.module.is_declaration(job.target) {
                self.load(job.source)?;
                let mut mover = self.mover(output);
                mover.to.global_mut(job.target).attachments =
                    mover.attachments(mover.from.global(job.source).attachments);
            }
        }
        let mut mover = self.mover(output);
        copy_named_metadata(&mut mover);
        if mover.policy.input.mode == Mode::Whole {
            debug::copy_type_definitions(&mut mover);
        }
        flags::merge(&mut mover)?;
        structs::fill_claimed(&mut mover);
        target::append_assembly(&mut output.module, self.module());
        output.tables.warnings.extend(self.source.warning().map(|warning| warning.in_file(self.name)));
        Ok(())
    }

    /// Offers a closed library to later links. A search changes none of its globals.
    pub(super) fn give_back(&mut self) {
        self.source.give_back();
    }

    fn enter_aliases_in_comdats(&self, output: &mut Output) {
        let mut aliasees = Aliasees::default();
        for &id in self.defined.iter().filter(|&&id| matches!(output.module.global(id).kind, GlobalKind::Alias(_))) {
            if let Some(comdat) = aliasees.comdat(&output.module, id) {
                output.tables.index.members[comdat].push(id);
            }
        }
    }
}

fn copy_named_metadata(mover: &mut Mover) {
    let prunes = mover.policy.input.mode == Mode::Library;
    let mut units = None;
    for (name, nodes) in mover.from.named_metadata() {
        match mover.from.str(name) {
            text if text == FLAGS.as_bytes() => {}
            debug::UNITS if prunes => units = Some((name, nodes)),
            _ => extend_list(mover, name, nodes),
        }
    }
    // Last, since any other list may reach a unit.
    if let Some((name, nodes)) = units {
        let reached = debug::reached_units(mover, nodes);
        if !reached.is_empty() {
            extend_list(mover, name, &reached);
        }
    }
}

/// Adds nodes of the input to a list of the output, unless they are there.
fn extend_list(mover: &mut Mover, name: StrId, nodes: &[bitlathe_ir::MetaId]) {
    let name = mover.string(name);
    let mut list = mem::take(mover.to.named_metadata_mut(name));
    let listed = &mut mover.policy.tables.index.listed;
    if listed.insert((name, None)) {
        listed.extend(list.iter().map(|&node| (name, Some(node))));
    }
    // A library that was itself linked from thousands of files repeats its few nodes as often.
    for run in nodes.chunk_by(|a, b| a == b) {
        list.extend(mover.meta(run[0]).filter(|&node| mover.policy.tables.index.listed.insert((name, Some(node)))));
    }
    *mover.to.named_metadata_mut(name) = list;
}
