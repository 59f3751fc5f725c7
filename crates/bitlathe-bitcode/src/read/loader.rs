//! Declaring and loading globals on request.

use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{ComdatId, DebugForm, GlobalId, Module, Select};
use hashbrown::HashMap;

use super::body::{BodyBuffers, read_body};
use super::decoder::{Decoder, DecoderState};
use crate::budget::Budget;
use crate::error::{Result, error};
use crate::index::tables::ModuleIndex;

/// Declares and loads the globals of one module.
pub(crate) struct Loader<'a> {
    decoder: Decoder<'a>,
    state: LoaderState,
}

/// A [`Loader`] without the references to its file, so that it can be stored beside the file.
pub(crate) struct DetachedLoader {
    decoder: DecoderState<(), ()>,
    state: LoaderState,
}

#[derive(Default)]
struct LoaderState {
    buffers: BodyBuffers,
    has_named_metadata: bool,
    /// The value ids of each comdat's members, once they have been asked for.
    comdat_members: Option<HashMap<ComdatId, Vec<u32>>>,
}

impl DetachedLoader {
    /// Goes on with the file that the loader was detached from, and with a whole budget again.
    pub(crate) fn attach<'a>(mut self, index: &'a ModuleIndex, stream: &'a [u8]) -> Loader<'a> {
        self.decoder.budget = index.budget;
        Loader { decoder: self.decoder.with_file(index, stream), state: self.state }
    }
}

impl<'a> Loader<'a> {
    pub(crate) fn new(index: &'a ModuleIndex, stream: &'a [u8]) -> Self {
        Self { decoder: Decoder::new(index, stream), state: LoaderState::default() }
    }

    pub(crate) fn detach(self) -> DetachedLoader {
        DetachedLoader { decoder: self.decoder.with_file((), ()), state: self.state }
    }

    pub(crate) fn module(&self) -> &Module {
        &self.decoder.module
    }

    pub(crate) fn module_mut(&mut self) -> &mut Module {
        &mut self.decoder.module
    }

    /// How many bytes of the memory budget the loader has spent since it was made or attached.
    pub(crate) fn cost(&self) -> u64 {
        self.decoder.index.budget.bytes_left() - self.decoder.budget.bytes_left()
    }

    /// Whether loading has added to the header's list of unknown blocks and records.
    pub(crate) fn has_skipped_in_bodies(&self) -> bool {
        self.module().header().skipped.len() > self.decoder.index.prototype.header().skipped.len()
    }

    /// The value id that a global has in the file.
    pub(crate) fn value_id(&self, global: GlobalId) -> Option<u32> {
        self.decoder.global_parts[global].map(|parts| parts.id)
    }

    /// Declares the global with this value id.
    pub(crate) fn declare(&mut self, id: u32) -> Result<GlobalId> {
        self.decoder.global(id.into())
    }

    /// Declares a group of globals, in the order of the file.
    pub(crate) fn select(&mut self, which: Select) -> Result<Vec<GlobalId>> {
        let mut ids: Vec<u32> = match which {
            Select::All => (0..self.decoder.index.globals.len() as u32).collect(),
            Select::Appending => self.decoder.index.appending.clone(),
            Select::InComdats => self.comdat_members()?.values().flatten().copied().collect(),
            Select::Comdat(comdat) => self.comdat_members()?.get(&comdat).cloned().unwrap_or_default(),
            _ => return Err(error!(Unsupported, "a reader of bitcode cannot select {which:?}")),
        };
        ids.sort_unstable();
        ids.into_iter().map(|id| self.declare(id)).collect()
    }

    fn comdat_members(&mut self) -> Result<&HashMap<ComdatId, Vec<u32>>> {
        let members = match self.state.comdat_members.take() {
            Some(members) => members,
            None => self.decoder.comdat_members()?,
        };
        Ok(self.state.comdat_members.insert(members))
    }

    /// Decodes the rest of a declared global. A second call does nothing.
    pub(crate) fn load(&mut self, global: GlobalId) -> Result<()> {
        let Some(parts) = self.decoder.global_parts[global].as_mut().filter(|parts| !parts.is_loaded) else {
            return Ok(());
        };
        parts.is_loaded = true;
        let parts = *parts;
        let loaded = self.decoder.load_constants_and_attachments(global, &parts).and_then(|()| {
            let Some(position) = parts.body else { return Ok(()) };
            let block = self.decoder.index.body(self.decoder.stream, position)?;
            read_body(&mut self.decoder, &mut self.state.buffers, global, block)
        });
        self.decoder.module.set_pending(global, false);
        loaded.map_err(|error| error.in_global(self.module().global_name(global)))
    }

    pub(crate) fn load_named_metadata(&mut self) -> Result<()> {
        if mem::replace(&mut self.state.has_named_metadata, true) { Ok(()) } else { self.decoder.named_metadata() }
    }

    /// Gives the whole module, and what is left of the budget.
    pub(crate) fn load_all(mut self) -> Result<(Module, Budget)> {
        self.load_everything().map_err(|error| error.written_by(self.decoder.index.producer()))?;
        let Decoder { mut module, budget, .. } = self.decoder;
        if self.state.buffers.saw_debug_records {
            module.set_dialect(module.dialect().with_debug_form(DebugForm::Records));
        }
        Ok((module, budget))
    }

    /// Also decodes the types, attributes, constants and metadata that nothing uses, so that no damage goes unreported.
    fn load_everything(&mut self) -> Result<()> {
        let index = self.decoder.index;
        (0..index.types.len()).try_for_each(|id| self.decoder.ty(id as u64).map(drop))?;
        (1..=index.attribute_lists.len()).try_for_each(|id| self.decoder.attrs(id as u64).map(drop))?;
        index.attribute_groups.check_unread(self.decoder.stream, |group| self.decoder.groups[group].is_some())?;
        let globals = self.select(Select::All)?;
        (globals.len()..self.decoder.values.len()).try_for_each(|id| self.decoder.value(id as u64).map(drop))?;
        self.decoder.all_metadata()?;
        self.load_named_metadata()?;
        globals.into_iter().try_for_each(|global| self.load(global))
    }
}
