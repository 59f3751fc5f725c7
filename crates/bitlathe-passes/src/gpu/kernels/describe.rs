//! Puts together the description of each kernel.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Module, TypeId, Value};

use super::find::kernels;
use super::lists::KernelLists;
use super::metadata::{dimensions, number, nvvm_annotations};
use super::thread_counts::ThreadCounts;
use crate::gpu::launch::LaunchLayouts;

/// A kernel, with what a runtime needs to launch it. What is not known is `None`.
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
    /// The bytes of static shared memory (OpenCL's local memory) that it and the functions it calls use, with the
    /// back end's padding. This is known for NVPTX and AMDGPU.
    pub shared_memory: Option<u64>,
    /// Whether the launch must add shared memory: for an `extern __shared__` array, or for an argument that points to
    /// shared memory. This is known for NVPTX and AMDGPU.
    pub dynamic_shared_memory: Option<bool>,
    /// The most threads that it allows in one work-group, if it states a launch bound.
    pub max_threads: Option<u64>,
}

/// One argument of a [`Kernel`]. What is not known is `None`.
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
    /// The bytes that it takes in the kernel's buffer of arguments. This is known for NVPTX and AMDGPU.
    pub size: Option<u64>,
    /// Its alignment in that buffer.
    pub align: Option<u64>,
    /// Its distance from the first argument in that buffer.
    pub offset: Option<u64>,
}

/// The [`kernels`] of a module, with their arguments, their shared memory and their bounds.
///
/// ```
/// let module = bitlathe_ir::text::parse(br#"
///     target triple = "nvptx64-nvidia-cuda"
///     define ptx_kernel void @fill(i16 %count, ptr %out) "nvvm.maxntid"="32,4" { ret void }"#)?;
///
/// let kernel = &bitlathe_passes::gpu::describe_kernels(&module)[0];
/// assert_eq!((kernel.max_threads, kernel.shared_memory), (Some(128), Some(0)));
/// assert_eq!((kernel.arguments[1].offset, kernel.arguments[1].size), (Some(8), Some(8)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn describe_kernels(module: &Module) -> Vec<Kernel<'_>> {
    describe_each_kernel(module).collect()
}

/// The same as [`describe_kernels`], but one kernel at a time.
///
/// Prefer this for a module that you do not trust. Many kernels can share one long signature, so the list of all their
/// arguments can be far larger than the module's file.
pub fn describe_each_kernel(module: &Module) -> impl ExactSizeIterator<Item = Kernel<'_>> {
    let kernels = kernels(module);
    let (lists, threads) = (KernelLists::of(module), ThreadCounts::of(module));
    let mut layouts = LaunchLayouts::of(module, &kernels, nvvm_annotations(module));
    kernels.into_iter().map(move |function| {
        let mut arguments = describe_arguments(module, &lists, function);
        let mut shared = None;
        if let Some(layouts) = &mut layouts {
            for (argument, place) in arguments.iter_mut().zip(layouts.arguments(function)) {
                (argument.size, argument.align, argument.offset) = (place.size, place.align, place.offset);
            }
            shared = layouts.shared_memory(function);
        }
        let required_size =
            lists.find(module, function, "reqd_work_group_size").and_then(|sizes| dimensions(module, sizes));
        Kernel {
            function,
            name: module.global_name(function),
            work_group_size: required_size.or(threads.dxil_size(function)),
            arguments,
            shared_memory: shared.and_then(|shared| shared.static_size),
            dynamic_shared_memory: shared.map(|shared| shared.is_dynamic),
            max_threads: threads.max_threads(function),
        }
    })
}

/// The arguments as the source language has them, without their places.
fn describe_arguments<'m>(module: &'m Module, lists: &KernelLists, kernel: GlobalId) -> Vec<KernelArgument<'m>> {
    let [mut names, mut types, mut access, mut qualifiers] =
        ["kernel_arg_name", "kernel_arg_type", "kernel_arg_access_qual", "kernel_arg_type_qual"]
            .map(|list| lists.strings(module, kernel, list));
    let mut spaces = lists.find(module, kernel, "kernel_arg_addr_space").into_iter().flatten();
    let local_name = |position| {
        let name = module.str(module.body(kernel)?.name(Value::arg(position)));
        (!name.is_empty()).then_some(name)
    };
    let params = module.params_of(kernel);
    let describe = |(position, &ty)| KernelArgument {
        name: names.next().flatten().or_else(|| local_name(position)),
        ty,
        type_name: types.next().flatten(),
        address_space: number(module, spaces.next().flatten())
            .and_then(|space| space.try_into().ok())
            .or_else(|| module.address_space(ty)),
        access: access.next().flatten(),
        qualifiers: qualifiers.next().flatten(),
        size: None,
        align: None,
        offset: None,
    };
    (0..).zip(params).map(describe).collect()
}
