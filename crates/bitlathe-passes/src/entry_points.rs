//! Naming the definitions that a module exists for.

use alloc::sync::Arc;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Module};

use crate::assembly::globals_used_by_assembly;
use crate::gpu::kernels::patch_functions;
use crate::{Pattern, PatternSet, gpu};

/// The definitions that [`keep`](crate::keep()) keeps: the kernels, the names that match a pattern, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct EntryPoints {
    pub(crate) kernels: bool,
    /// Shared, since a job gives a copy to the linker of each archive, and the list may be long.
    pub(crate) patterns: Arc<PatternSet>,
}

impl EntryPoints {
    /// No entry points.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether every kernel is an entry point.
    pub fn kernels(self, kernels: bool) -> Self {
        Self { kernels, ..self }
    }

    /// Adds the definitions whose names match.
    pub fn matching(mut self, names: Pattern) -> Self {
        Arc::make_mut(&mut self.patterns).insert(names);
        self
    }

    /// Whether nothing is named.
    pub fn is_empty(&self) -> bool {
        !self.kernels && self.patterns.is_empty()
    }

    /// The globals of one input that a link must bring even if the input's IR does not use them.
    pub(crate) fn in_module(&self, module: &Module) -> IdSet<GlobalId> {
        if self.is_empty() {
            return IdSet::default();
        }
        let kernels = if self.kernels { gpu::kernels(module) } else { Vec::new() };
        let named = module.globals().filter(|&id| self.patterns.matches(module.global_name(id)));
        let named: IdSet<GlobalId> = named.chain(kernels).collect();
        named.iter().chain(globals_used_by_assembly(module)).chain(patch_functions(module, &named)).collect()
    }
}
