//! The order of the steps.

use alloc::vec::Vec;

use bitlathe_ir::{Limits, Module};
use bitlathe_passes::{Result, Warning};

use super::{assembly, atomics, calls, globals, math, refusals, signatures};
use crate::driver::{lower, lower_with};
use crate::expand::{Expandable, expand};
use crate::intrinsics::refuse_unknown;
use crate::membars;
use crate::release::TARGETS;

/// Rewrites a valid module for `nvptx64` as NVVM IR 2.0, which libNVVM of CUDA 12 and 13 compiles.
///
/// The result may call functions of libdevice, so that library must be given to libNVVM too.
///
/// ```
/// use bitlathe_ir::{Limits, text};
///
/// let mut module = text::parse(br#"
///     target triple = "nvptx64-nvidia-cuda"
///     define ptx_kernel void @unlock(ptr %lock) {
///       store atomic i32 0, ptr %lock syncscope("device") release, align 4
///       ret void
///     }"#)?;
/// bitlathe_lower::lower_to_nvvm(&mut module, &Limits::default())?;
/// let printed = text::print(&module)?;
/// assert!(printed.contains("call void @llvm.nvvm.membar.gl()") && printed.contains("store volatile i32 0"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the module is for another target, or holds something that NVVM IR cannot express. The module is then partly
/// rewritten, and should be dropped.
pub fn lower_to_nvvm(module: &mut Module, limits: &Limits) -> Result<Vec<Warning>> {
    let (release, mut warnings) = (TARGETS.first(), Vec::new());
    refusals::check_target(module)?;
    if !TARGETS.contains(module.dialect().release()) {
        warnings.extend(lower(module, release, limits)?);
    }
    calls::remove_unwinding(module);
    membars::make_orderings_explicit(module, |_| true)?;
    refusals::check_atomics(module)?;
    let should_expand = |module: &Module, what| match what {
        Expandable::Intrinsic(intrinsic, function) => !math::is_handled(module, intrinsic, function),
        Expandable::AtomicRmw(op, ty) => atomics::mnemonic(op, ty).is_none(),
        _ => false,
    };
    expand(module, should_expand, limits)?;
    atomics::rewrite(module)?;
    math::negate_by_subtracting(module)?;
    math::rewrite_newer_functions(module, limits)?;
    assembly::replace_intrinsics(module)?;

    // libNVVM knows newer annotations than LLVM 7 does. An intrinsic that it lacks would become an external function.
    let own_release = module.dialect().release();
    warnings.extend(lower_with(module, release, limits, true)?);
    refuse_unknown(module, own_release, false)?;

    // The general lowering may have brought in older intrinsics that libNVVM lacks too.
    expand(module, should_expand, limits)?;
    assembly::replace_intrinsics(module)?;
    math::rewrite(module, limits)?;
    signatures::pass_halves_as_integers(module, limits)?;
    refusals::check_code(module)?;
    globals::annotate_kernels(module);
    calls::simplify_attributes(module);
    globals::rewrite(module, &mut warnings)?;
    Ok(warnings)
}
