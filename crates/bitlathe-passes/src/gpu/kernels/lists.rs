//! The lists that OpenCL keeps for each kernel, such as the names of its arguments.
//!
//! From Clang 3.9 on, each list is an attachment of the function. Before that, the kernel's entry in
//! `!opencl.kernels` holds the lists, and each starts with its own name.

use bitlathe_ir::{GlobalId, IdMap, MetaId, Module};

use super::metadata::{entries, operands, text};

pub(super) struct OpenClProperties<'m> {
    module: &'m Module,
    /// Each kernel's first entry in `!opencl.kernels`.
    entries: IdMap<GlobalId, Option<MetaId>>,
}

impl<'m> OpenClProperties<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let mut properties = Self { module, entries: IdMap::default() };
        for (entry, function) in entries(module, "opencl.kernels") {
            properties.entries[function].get_or_insert(entry);
        }
        properties
    }

    /// The values in the list with this name. There are none if the kernel has no such list.
    pub(super) fn list(&self, kernel: GlobalId, name: &str) -> impl Iterator<Item = Option<MetaId>> + use<'m> {
        let module = self.module;
        let is_named = |&node: &MetaId| text(module, operands(module, node).next().flatten()) == Some(name.as_bytes());
        let attached = module.find_attachment(module.global(kernel).attachments, name).map(|node| (node, 0));
        let listed = || operands(module, self.entries[kernel]?).flatten().find(is_named).map(|node| (node, 1));
        attached.or_else(listed).into_iter().flat_map(move |(node, skipped)| operands(module, node).skip(skipped))
    }
}
