//! Decoding a module on demand. Reading it whole is asking for everything.
//!
//! The [`Decoder`] turns the ids of a file into the ids of a module, decoding each entity when it is first named. Each
//! file here adds the methods for one kind of entity; `body` adds what a function block needs.

pub(crate) mod attrs;
mod body;
mod constants;
mod expressions;
mod globals;
mod metadata;
mod post_order;
pub(crate) mod ranges;
mod suspend;
mod types;

use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::{
    AttrSetId, AttrsId, ComdatId, DebugForm, GlobalId, IdMap, MetaId, Module, Select, Slot, StrId, TypeId, Value,
};
use hashbrown::HashMap;

use crate::budget::Budget;
use crate::error::{Result, error};
use crate::index::Index;
use crate::record::{record_buffer, to_bytes};
pub use suspend::Decoded;

/// A value and its type, which instruction records leave out wherever it follows.
#[derive(Clone, Copy, Debug)]
struct Typed {
    value: Value,
    ty: TypeId,
}

/// The module so far, and what each id of the file has become in it.
type Decoder<'a> = Decoding<&'a Index, &'a [u8]>;

/// A [`Decoder`], which between links borrows nothing.
struct Decoding<I, S> {
    index: I,
    stream: S,
    module: Module,
    budget: Budget,
    types: Vec<Option<TypeId>>,
    groups: Vec<Option<(Slot, AttrSetId)>>,
    attribute_lists: Vec<Option<AttrsId>>,
    /// Globals, then the module's constants, then, while a body is read, its arguments, constants and results.
    values: Vec<Option<Typed>>,
    /// The module's metadata, then, while a body is read, its own.
    metadata: Vec<Option<MetaId>>,
    /// What is still to do for each global that has been declared but not loaded.
    unloaded: IdMap<GlobalId, Option<globals::Unloaded>>,
    /// Named structs and nodes that have an id but no contents yet, by their ids in the file.
    unfilled_structs: Vec<(usize, TypeId)>,
    unfilled_nodes: Vec<(usize, MetaId)>,
    /// Buffers for one record, one node and one string.
    words: Vec<u64>,
    node: metadata::Contents,
    text: Vec<u8>,
}

impl Decoder<'_> {
    fn intern_text(&mut self, words: &[u64]) -> StrId {
        self.text.clear();
        self.text.extend(to_bytes(words));
        self.module.intern_str(&self.text)
    }

    fn intern_name(&mut self, words: &[u64]) -> Result<StrId> {
        self.budget.spend_on_name(words.len() as u64)?;
        Ok(self.intern_text(words))
    }
}

/// Declares and loads the globals of one module.
pub(crate) struct Loader<'a> {
    decoder: Decoder<'a>,
    progress: Progress,
}

/// What a [`Loader`] has beside its decoder.
#[derive(Default)]
struct Progress {
    buffers: body::Buffers,
    has_named_metadata: bool,
    comdat_members: Option<HashMap<ComdatId, Vec<u32>>>,
    /// The bytes that earlier links paid for, if there were any.
    inherited: Option<u64>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(index: &'a Index, stream: &'a [u8]) -> Self {
        // With room for a body's values, so that the first body does not copy the table.
        let module_values = index.globals.len() + index.constants.len();
        let mut values = Vec::with_capacity(module_values + 2048);
        values.resize(module_values, None);
        let decoder = Decoder {
            index,
            stream,
            module: index.prototype.clone(),
            budget: index.budget,
            types: vec![None; index.types.len()],
            groups: vec![None; index.attribute_groups.len()],
            attribute_lists: vec![None; index.attribute_lists.len()],
            values,
            metadata: vec![None; index.metadata.len()],
            unloaded: IdMap::default(),
            unfilled_structs: Vec::new(),
            unfilled_nodes: Vec::new(),
            words: record_buffer(),
            node: metadata::Contents::default(),
            text: Vec::with_capacity(256),
        };
        Self { decoder, progress: Progress::default() }
    }

    pub(crate) fn module(&self) -> &Module {
        &self.decoder.module
    }

    pub(crate) fn module_mut(&mut self) -> &mut Module {
        &mut self.decoder.module
    }

    /// Declares the global with this value id.
    pub(crate) fn declare(&mut self, id: u32) -> Result<GlobalId> {
        self.decoder.global(id.into())
    }

    pub(crate) fn select(&mut self, which: Select) -> Result<Vec<GlobalId>> {
        let mut ids: Vec<u32> = match which {
            Select::All => (0..self.decoder.index.globals.len() as u32).collect(),
            Select::Appending => self.decoder.index.appending.clone(),
            Select::InComdats => self.comdat_members()?.values().flatten().copied().collect(),
            Select::Comdat(comdat) => self.comdat_members()?.get(&comdat).cloned().unwrap_or_default(),
            _ => return Err(error!(Unsupported, "a library cannot select {which:?}")),
        };
        ids.sort_unstable();
        ids.into_iter().map(|id| self.declare(id)).collect()
    }

    fn comdat_members(&mut self) -> Result<&HashMap<ComdatId, Vec<u32>>> {
        let members = match self.progress.comdat_members.take() {
            Some(members) => members,
            None => self.decoder.comdat_members()?,
        };
        Ok(self.progress.comdat_members.insert(members))
    }

    pub(crate) fn load(&mut self, global: GlobalId) -> Result<()> {
        let Some(unloaded) = self.decoder.unloaded[global].take() else { return Ok(()) };
        let loaded = self.decoder.load_constants_and_attachments(global, &unloaded).and_then(|()| {
            let Some(position) = unloaded.body else { return Ok(()) };
            let block = self.decoder.index.body(self.decoder.stream, position)?;
            body::read(&mut self.decoder, &mut self.progress.buffers, global, block)
        });
        self.decoder.module.set_pending(global, false);
        loaded.map_err(|error| error.in_global(self.module().global_name(global)))
    }

    pub(crate) fn load_named_metadata(&mut self) -> Result<()> {
        if core::mem::replace(&mut self.progress.has_named_metadata, true) {
            Ok(())
        } else {
            self.decoder.named_metadata()
        }
    }

    /// The whole module, and what is left of the budget.
    pub(crate) fn load_all(mut self) -> Result<(Module, Budget)> {
        self.load_everything().map_err(|error| error.written_by(self.decoder.index.producer()))?;
        let Decoder { mut module, budget, .. } = self.decoder;
        if self.progress.buffers.saw_debug_records {
            module.set_dialect(module.dialect().with_debug_form(DebugForm::Records));
        }
        Ok((module, budget))
    }

    /// Even what nothing uses is decoded, so that no unknown record goes unreported.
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
