//! The module that a link builds, with the settings and tables that last for the whole link.

use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Dialect, Escaped, GlobalId, Keyed, Limits, Module, Release};
use hashbrown::HashMap;

use super::defines::Defines;
use super::files::{FileIndex, LinkedFiles};
use super::flags::MergedFlags;
use super::index::OutputIndex;
use super::target::MergedTarget;
use super::{cleanup, local_types};
use crate::raise::{self, joint_dialect, raise_module, raise_with_limits};
use crate::{EntryPoints, Result, lists};

pub(super) struct LinkOutput {
    pub(super) module: Module,
    pub(super) state: LinkState,
    is_prepared: bool,
}

/// All that a link knows besides its module. It stands apart so that it can be borrowed while the module is changed.
#[derive(Default)]
pub(super) struct LinkState {
    pub(super) settings: LinkSettings,
    pub(super) defines: Defines,
    pub(super) files: LinkedFiles,
    pub(super) flags: MergedFlags,
    pub(super) target: MergedTarget,
    pub(super) index: OutputIndex,
}

/// What the methods of the same names on [`Linker`](crate::Linker) have set.
#[derive(Default)]
pub(super) struct LinkSettings {
    pub(super) inherit_attributes: bool,
    pub(super) keep_unused: bool,
    pub(super) skip_debug_type_map: bool,
    pub(super) entry_points: EntryPoints,
    pub(super) release: Option<Release>,
    pub(super) limits: Limits,
}

impl LinkState {
    /// The name, for a message, of the input that a global of the output came from.
    pub(super) fn shown_origin(&self, global: GlobalId) -> Escaped<'_> {
        self.files.shown(self.index.origins[global])
    }

    pub(super) fn is_from_library(&self, global: GlobalId) -> bool {
        self.files.is_library(self.index.origins[global])
    }
}

impl LinkOutput {
    pub(super) fn empty() -> Self {
        Self { module: Module::new(Dialect::default()), state: LinkState::default(), is_prepared: true }
    }

    /// Starts from a module that is linked in place rather than copied. [`Self::prepare`] must come next.
    pub(super) fn adopt(name: &str, module: Module) -> Self {
        let mut state = LinkState::default();
        state.files.push(name, &module, false);
        Self { module, state, is_prepared: false }
    }

    /// Converts the old forms in an adopted module, and builds the tables for it. Any later call does nothing.
    ///
    /// This can fail and [`Linker::from_module`](crate::Linker::from_module) cannot, so the linker's next step calls it.
    pub(super) fn prepare(&mut self) -> Result<()> {
        let Self { module, state, is_prepared } = self;
        if !mem::replace(is_prepared, true) {
            raise::adopt(module, &state.settings.limits).map_err(|error| error.in_file(state.files.name(0)))?;
            (state.index, state.target) = (OutputIndex::of(module), MergedTarget::of(module));
            state.index.callbacks.allow_everywhere(module);
        }
        Ok(())
    }

    /// Registers an input before anything is taken from it, and raises the output if the input is newer.
    pub(super) fn admit(&mut self, name: &str, input: &Module, is_library: bool) -> Result<FileIndex> {
        let (own, other) = (self.module.dialect(), input.dialect());
        let is_first = self.state.files.len() == 0;
        if is_first {
            self.module = Module::new(other);
            self.module.header_mut().source_filename.clone_from(&input.header().source_filename);
        } else {
            self.raise_to_hold(other)?;
        }
        // The output takes its producer string from the first input that names the output's release as its own.
        let (header, theirs) = (self.module.header_mut(), input.header());
        if is_first
            || other.release() > own.release()
            || (header.release_is_inferred && own.release() == other.release())
        {
            header.producer.clone_from(&theirs.producer);
            header.release_is_inferred = theirs.release_is_inferred;
        }
        Ok(self.state.files.push(name, input, is_library))
    }

    /// Raises the output, if it must be raised before an input of dialect `other` can join it.
    pub(super) fn raise_to_hold(&mut self, other: Dialect) -> Result<()> {
        let joint = joint_dialect(self.module.dialect(), other);
        if joint != self.module.dialect() {
            let limits = self.state.settings.limits;
            let warnings = self.renumber(|module| raise_module(module, joint, &limits))?;
            warnings.into_iter().for_each(|warning| self.state.files.warn_about(0, warning));
        }
        Ok(())
    }

    /// Raises the finished output to the release that the caller asked for.
    pub(super) fn raise_to(&mut self, release: Release) -> Result<()> {
        let limits = self.state.settings.limits;
        let warnings = if release == self.module.dialect().release() {
            raise_with_limits(&mut self.module, release, &limits)?
        } else {
            self.renumber(|module| raise_with_limits(module, release, &limits))?
        };
        self.state.files.warnings.extend(warnings);
        Ok(())
    }

    /// Runs a change after which ids may mean something else, and builds the index again. Origins carry over by name.
    fn renumber<T>(&mut self, change: impl FnOnce(&mut Module) -> Result<T>) -> Result<T> {
        self.settle();
        let Self { module, state, .. } = self;
        let named = module.globals().map(|id| (module.global_name(id).to_vec(), state.index.origins[id]));
        let origins: HashMap<Vec<u8>, FileIndex, Keyed> = named.collect();
        let result = change(module).map_err(|error| {
            let origin = error.symbols().next().and_then(|name| origins.get(name)).copied();
            error.in_file(state.files.name(origin.unwrap_or_default()))
        })?;
        state.index = OutputIndex::of(module);
        for id in module.globals() {
            state.index.origins[id] = origins.get(module.global_name(id)).copied().unwrap_or_default();
        }
        Ok(result)
    }

    /// Does the work that each input has put off because it visits the whole module. The module is then complete.
    pub(super) fn settle(&mut self) {
        let Self { module, state, .. } = self;
        state.flags.write(module);
        for (id, array) in mem::take(&mut state.index.arrays) {
            let whole = lists::holding(module, id, array.element, &array.entries);
            state.index.redefine(module, id, whole);
        }
        state.index.sweep_replaced(module);
        cleanup::delete_unused_declarations(module, &mem::take(&mut state.index.evicted));
        cleanup::follow_renamed_leaders(module);
        if mem::take(&mut state.index.odr_types.has_merged) {
            local_types::drop_foreign_retained_types(module);
        }
    }
}
