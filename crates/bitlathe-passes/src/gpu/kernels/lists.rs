//! The lists that OpenCL keeps for each kernel, such as the names of its arguments.

use bitlathe_ir::{GlobalId, IdMap, MetaId, Module};

use super::metadata::{entries, operands, text};

/// Finds a kernel's lists, such as `kernel_arg_type` and `reqd_work_group_size`, wherever its release keeps them.
///
/// From Clang 3.9 on, each list is an attachment of the function. Before that, the kernel's entry in `!opencl.kernels`
/// holds the lists, and each starts with its own name. Any number of kernels can share one long list, so read no more
/// of it than the kernel has parameters.
///
/// ```
/// let module = bitlathe_ir::text::parse(br#"define spir_kernel void @k(i32) !kernel_arg_name !{!"size"} { ret void }"#)?;
/// let (lists, kernel) = (bitlathe_passes::gpu::KernelLists::of(&module), module.find_global("k").unwrap());
/// assert!(lists.strings(&module, kernel, "kernel_arg_name").eq([Some(&b"size"[..])]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelLists {
    /// Each kernel's first entry in `!opencl.kernels`.
    entries: IdMap<GlobalId, Option<MetaId>>,
}

impl KernelLists {
    /// Prepares to ask about the kernels of `module`.
    pub fn of(module: &Module) -> Self {
        let mut lists = Self { entries: IdMap::default() };
        for (entry, function) in entries(module, "opencl.kernels") {
            lists.entries[function].get_or_insert(entry);
        }
        lists
    }

    /// The values in the list with this name, if the kernel has one.
    pub fn find<'m>(
        &self,
        module: &'m Module,
        kernel: GlobalId,
        name: &str,
    ) -> Option<impl Iterator<Item = Option<MetaId>> + use<'m>> {
        let is_named = |&node: &MetaId| text(module, operands(module, node).next().flatten()) == Some(name.as_bytes());
        let attached = module.find_attachment(module.global(kernel).attachments, name).map(|node| (node, 0));
        let listed = || operands(module, self.entries[kernel]?).flatten().find(is_named).map(|node| (node, 1));
        attached.or_else(listed).map(|(node, skipped)| operands(module, node).skip(skipped))
    }

    /// The strings in a list, with `None` for any other value. A list that is missing counts as empty.
    pub fn strings<'m>(
        &self,
        module: &'m Module,
        kernel: GlobalId,
        name: &str,
    ) -> impl Iterator<Item = Option<&'m [u8]>> + use<'m> {
        self.find(module, kernel, name).into_iter().flatten().map(move |value| text(module, value))
    }
}
