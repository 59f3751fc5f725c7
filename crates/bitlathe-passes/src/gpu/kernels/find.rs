//! The ways in which languages and targets mark a function as a kernel.

use alloc::vec::Vec;

use bitlathe_ir::{CallConv, GlobalId, IdSet, Module, Slot};

use super::metadata::{entries, nvvm_annotations};

/// The named metadata in which DXIL and Apple's AIR list their shaders. Each entry starts with the function.
pub(crate) const SHADER_LISTS: [&str; 6] =
    ["dx.entryPoints", "air.kernel", "air.vertex", "air.fragment", "air.object", "air.mesh"];

/// The function attributes that mark an entry point: QIR's, the one that QIR used at first, and that of clang's HLSL.
pub(crate) const ENTRY_POINT_ATTRIBUTES: [&str; 3] = ["entry_point", "EntryPoint", "hlsl.shader"];

/// Clang 22 moves a kernel's body to a function with this prefix, and copies the kernel's attachments to it.
const IMPLEMENTATION_PREFIX: &[u8] = b"__clang_ocl_kern_imp_";

/// The kernels of a module. A kernel's position in this list is its index.
///
/// Those that `!opencl.kernels` lists come first, in its order. The rest follow in module order. They are known by a
/// kernel calling convention, by `!nvvm.annotations`, by a `!kernel_arg_addr_space` attachment, by being the entry
/// point of a QIR program, or by being a DXIL or Metal shader. A declaration is never a kernel.
pub fn kernels(module: &Module) -> Vec<GlobalId> {
    let annotated = nvvm_annotations(module).filter(|&(_, key, value)| key == b"kernel" && value == 1);
    let shaders = SHADER_LISTS.iter().flat_map(|list| entries(module, list)).map(|(_, function)| function);
    let in_metadata: IdSet<GlobalId> = annotated.map(|(function, ..)| function).chain(shaders).collect();

    let listed = entries(module, "opencl.kernels").map(|(_, function)| function);
    // Few modules hold any of these keys, which spares a search through the attributes of every function.
    let keys: Vec<_> = ENTRY_POINT_ATTRIBUTES.into_iter().filter(|key| module.find_str(key).is_some()).collect();
    let marked =
        module.functions().filter(|&function| in_metadata.contains(function) || is_marked(module, function, &keys));
    let mut seen = IdSet::default();
    listed.chain(marked).filter(|&function| !module.is_declaration(function) && seen.insert(function)).collect()
}

pub(crate) fn is_kernel_convention(conv: CallConv) -> bool {
    matches!(conv, CallConv::SPIR_KERNEL | CallConv::AMDGPU_KERNEL | CallConv::PTX_KERNEL)
}

/// Whether the function itself carries the mark of a kernel. `attribute_keys` are the attributes that count as one.
fn is_marked(module: &Module, function: GlobalId, attribute_keys: &[&str]) -> bool {
    let global = module.global(function);
    let has_attribute = |key| module.find_string_attr(global.attrs, Slot::Function, key).is_some();
    global.as_function().is_some_and(|function| is_kernel_convention(function.conv))
        || attribute_keys.iter().any(has_attribute)
        || (module.find_attachment(global.attachments, "kernel_arg_addr_space").is_some()
            && !module.global_name(function).starts_with(IMPLEMENTATION_PREFIX))
}
