//! Giving every pointer a pointee, and replacing the other types that an older release lacks.
//!
//! Each type has a *plain* form, in which `ptr` is `i8*`. Memory, phis and most parameters hold plain types. A value may
//! have a more exact type by nature, as an `alloca` or a global has, and a user may demand one, as a `load` does. A
//! `bitcast` joins the two wherever they differ, so the result is right whatever the pointers are used for.
//!
//! The module is changed in place. Named structs get new fields, and metadata is touched only where it wraps a constant.

mod code;
mod constants;
mod opencl;
mod plain;
mod signatures;

use alloc::vec::Vec;

use bitlathe_ir::{Module, Pointers};
use bitlathe_passes::Result;

/// Turns the opaque pointers of a valid module into typed ones. The module keeps its release and its ids.
///
/// A pointer is `i8*`, and is cast where it is used as another type. These get their exact types instead:
///
/// - Globals, `alloca`s and the results of `getelementptr`.
/// - Parameters that are `byval`, `sret`, `elementtype` or the like, those of intrinsics, and the lists of constructors.
/// - OpenCL's handles: `target("spirv.Sampler")` becomes `%opencl.sampler_t addrspace(2)*`, and so on.
/// - The parameters of kernels and of OpenCL's builtins, where metadata or a mangled name gives their source types.
///
/// ```
/// use bitlathe_ir::{TypeId, text};
///
/// let mut module = text::parse(br#"
///     define spir_kernel void @clear(ptr addrspace(1) %out) !kernel_arg_base_type !{!"float*"} {
///       store i32 0, ptr addrspace(1) %out
///       ret void
///     }"#)?;
/// bitlathe_lower::assign_pointees(&mut module)?;
///
/// let kernel = module.global(module.find_global("clear").unwrap());
/// let out = module.signature(kernel.value_type()).unwrap().params[0];
/// assert_eq!(module.pointee(out), Some(TypeId::FLOAT));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the module declares an intrinsic of a target, and the pointee of one of its parameters is not known. The module
/// is then of no further use.
pub fn assign_pointees(module: &mut Module) -> Result<()> {
    retype(module, Pointers::Typed)?;
    crate::intrinsics::rename(module);
    Ok(())
}

/// Gives the module this form of pointers, and replaces the byte types and OpenCL handles that its release lacks.
pub(crate) fn retype(module: &mut Module, pointers: Pointers) -> Result<()> {
    if module.dialect().pointers() == Pointers::Typed {
        return Ok(());
    }
    module.set_dialect(module.dialect().with_pointers(pointers));
    let Some(mut types) = plain::PlainTypes::of(module) else { return Ok(()) };
    let globals: Vec<_> = module.globals().collect();
    let declared = signatures::retype_globals(module, &globals, &mut types)?;
    let constants = constants::retype(module, &globals, &mut types);
    let mut code = code::Retyping::new(types, constants, declared);
    for function in module.defined_functions() {
        module.with_body(function, |module, body| code.retype_body(module, function, body));
    }
    code.finish(module);
    Ok(())
}
