//! Which functions are kernels, and what a runtime needs to know to launch one.

use alloc::vec::Vec;

use bitlathe_ir::{CallConv, GlobalId, IdMap, IdSet, MetaId, Module, TypeId, Value};

/// Clang 22 moves a kernel's body to a function with this prefix, and copies the kernel's attachments to it.
const IMPLEMENTATION_PREFIX: &[u8] = b"__clang_ocl_kern_imp_";

/// The kernels of a module. A kernel's position in this list is its index.
///
/// Those that `!opencl.kernels` lists come first, in its order. The rest follow in module order, known by their calling
/// convention, by `!nvvm.annotations`, or by a `!kernel_arg_addr_space` attachment. A declaration is never a kernel.
pub fn kernels(module: &Module) -> Vec<GlobalId> {
    let annotated: IdSet<GlobalId> = entries(module, "nvvm.annotations")
        .filter_map(|(entry, function)| says_kernel(module, entry).then_some(function))
        .collect();
    let listed = entries(module, "opencl.kernels").map(|(_, function)| function);
    let marked = module.functions().filter(|&function| annotated.contains(function) || is_marked(module, function));
    let mut seen = IdSet::default();
    listed.chain(marked).filter(|&function| !module.is_declaration(function) && seen.insert(function)).collect()
}

pub(crate) fn is_kernel_convention(conv: CallConv) -> bool {
    matches!(conv, CallConv::SPIR_KERNEL | CallConv::AMDGPU_KERNEL | CallConv::PTX_KERNEL)
}

fn is_marked(module: &Module, function: GlobalId) -> bool {
    let global = module.global(function);
    global.as_function().is_some_and(|function| is_kernel_convention(function.conv))
        || (module.find_attachment(global.attachments, "kernel_arg_addr_space").is_some()
            && !module.global_name(function).starts_with(IMPLEMENTATION_PREFIX))
}

/// The global that an operand of a node names, under any casts.
pub(crate) fn global_in(module: &Module, operand: Option<MetaId>) -> Option<GlobalId> {
    module.strip_pointer_casts(module.meta_value(operand?)?).as_global()
}

/// The entries of a named list whose first operand is a function, with that function.
fn entries(module: &Module, list: &str) -> impl Iterator<Item = (MetaId, GlobalId)> {
    let mut seen = IdSet::default();
    let listed = module.find_named_metadata(list).unwrap_or_default().iter();
    listed.filter(move |&&entry| seen.insert(entry)).filter_map(|&entry| {
        let global = global_in(module, module.node(entry)?.operand(0))?;
        module.global(global).is_function().then_some((entry, global))
    })
}

fn operands(module: &Module, tuple: MetaId) -> impl Iterator<Item = Option<MetaId>> {
    module.node(tuple).into_iter().flat_map(|node| node.operands())
}

fn number(module: &Module, operand: Option<MetaId>) -> Option<u64> {
    module.as_int(module.meta_value(operand?)?)
}

fn text(module: &Module, operand: Option<MetaId>) -> Option<&[u8]> {
    module.meta_str(operand?)
}

fn says_kernel(module: &Module, annotation: MetaId) -> bool {
    let mut pairs = operands(module, annotation).zip(operands(module, annotation).skip(1));
    pairs.any(|(key, value)| text(module, key) == Some(b"kernel") && number(module, value) == Some(1))
}

/// A kernel, as its metadata describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel<'m> {
    /// The function.
    pub function: GlobalId,
    /// Its name.
    pub name: &'m [u8],
    /// The work-group size that it requires, if any.
    pub work_group_size: Option<[u64; 3]>,
    /// Its arguments, in order.
    pub arguments: Vec<KernelArgument<'m>>,
}

/// One argument of a [`Kernel`]. What the module does not say is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelArgument<'m> {
    /// Its name in the source, which Clang records under `-cl-kernel-arg-info`, or else its name in the IR.
    pub name: Option<&'m [u8]>,
    /// Its type in the IR.
    pub ty: TypeId,
    /// Its type in the source, such as `float4*`.
    pub type_name: Option<&'m [u8]>,
    /// Its address space. OpenCL's metadata numbers them alike on every target: 0 private, 1 global, 2 constant and
    /// 3 local. Without that metadata, it is the address space of a pointer's IR type.
    pub address_space: Option<u32>,
    /// `read_only`, `write_only`, `read_write` or `none`.
    pub access: Option<&'m [u8]>,
    /// Any of `const`, `restrict`, `volatile` and `pipe`, with spaces between.
    pub qualifiers: Option<&'m [u8]>,
}

/// The [`kernels`] of a module, with their arguments and work-group sizes.
pub fn describe_kernels(module: &Module) -> Vec<Kernel<'_>> {
    let mut first_entries = IdMap::<GlobalId, Option<MetaId>>::default();
    for (entry, function) in entries(module, "opencl.kernels") {
        first_entries[function].get_or_insert(entry);
    }
    let describe = |function| Properties { module, function, entry: first_entries[function] }.describe();
    kernels(module).into_iter().map(describe).collect()
}

/// A kernel's lists of properties. They are attachments from Clang 3.9 on, and part of `!opencl.kernels` before.
struct Properties<'m> {
    module: &'m Module,
    function: GlobalId,
    entry: Option<MetaId>,
}

impl<'m> Properties<'m> {
    fn describe(&self) -> Kernel<'m> {
        let Self { module, function, .. } = *self;
        let work_group_size =
            match self.list("reqd_work_group_size").take(4).map(|size| number(module, size)).collect::<Vec<_>>()[..] {
                [Some(x), Some(y), Some(z)] => Some([x, y, z]),
                _ => None,
            };
        Kernel { function, name: module.global_name(function), work_group_size, arguments: self.arguments() }
    }

    fn arguments(&self) -> Vec<KernelArgument<'m>> {
        let Self { module, function, .. } = *self;
        let [mut names, mut types, mut spaces, mut access, mut qualifiers] =
            ["name", "type", "addr_space", "access_qual", "type_qual"]
                .map(|property| self.list(&alloc::format!("kernel_arg_{property}")));
        let local_name = |position| {
            let name = module.str(module.body(function)?.name(Value::arg(position)));
            (!name.is_empty()).then_some(name)
        };
        let params = module.signature(module.global(function).value_type()).map_or(&[][..], |ty| ty.params);
        let describe = |(position, &ty)| KernelArgument {
            name: text(module, names.next().flatten()).or_else(|| local_name(position)),
            ty,
            type_name: text(module, types.next().flatten()),
            address_space: number(module, spaces.next().flatten())
                .and_then(|space| space.try_into().ok())
                .or_else(|| module.address_space(ty)),
            access: text(module, access.next().flatten()),
            qualifiers: text(module, qualifiers.next().flatten()),
        };
        (0..).zip(params).map(describe).collect()
    }

    /// The values of one property; none if it is absent.
    fn list(&self, name: &str) -> impl Iterator<Item = Option<MetaId>> + use<'m> {
        let module = self.module;
        let is_named = |&node: &MetaId| text(module, operands(module, node).next().flatten()) == Some(name.as_bytes());
        let attached = module.find_attachment(module.global(self.function).attachments, name).map(|node| (node, 0));
        let listed = || operands(module, self.entry?).flatten().find(is_named).map(|node| (node, 1));
        attached.or_else(listed).into_iter().flat_map(move |(node, skipped)| operands(module, node).skip(skipped))
    }
}
