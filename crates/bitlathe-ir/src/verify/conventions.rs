//! What calling conventions demand of signatures and calls.

use super::attr_kinds::AttrKindSet;
use super::cause::{Check, cause, ensure};
use super::context::VerifyContext;
use super::release::Rule;
use crate::{AttrKind as K, CallConv, Signature};

const TAIL: CallConv = CallConv(18);
const SWIFT_TAIL: CallConv = CallConv(20);
const PTX_DEVICE: CallConv = CallConv(72);
const INTEL_OCL_BI: CallConv = CallConv(77);
pub(super) const X86_INTERRUPT: CallConv = CallConv(83);
/// `amdgpu_vs`, `_gs`, `_ps`, `_cs` and `_hs`.
const AMDGPU_SHADERS: [CallConv; 5] = [CallConv(87), CallConv(88), CallConv(89), CallConv(90), CallConv(93)];
/// `amdgpu_ls` and `_es`.
const AMDGPU_EARLY_SHADERS: [CallConv; 2] = [CallConv(95), CallConv(96)];
/// `amdgpu_cs_chain` and `_cs_chain_preserve`.
const AMDGPU_CHAINS: [CallConv; 2] = [CallConv(104), CallConv(105)];

fn is_kernel(conv: CallConv) -> bool {
    matches!(conv, CallConv::AMDGPU_KERNEL | CallConv::SPIR_KERNEL) || AMDGPU_CHAINS.contains(&conv)
}

/// Whether a function with this convention is started by the GPU's driver, and not called by other code.
fn is_entry_point(conv: CallConv) -> bool {
    is_kernel(conv) || AMDGPU_SHADERS.contains(&conv)
}

pub(super) fn guarantees_tail_calls(conv: CallConv) -> bool {
    matches!(conv, TAIL | SWIFT_TAIL)
}

/// Checks a function's signature against its convention. `kinds` are the attributes that appear anywhere on the
/// function.
pub(super) fn check_function(
    cx: &VerifyContext<'_>,
    conv: CallConv,
    signature: Signature<'_>,
    kinds: AttrKindSet,
) -> Check {
    ensure!(conv.0 <= CallConv::MAX.0, "there is no calling convention {}", u32::from(conv.0));
    if conv == CallConv::C || !cx.enforces(Rule::ConventionsLimitSignatures) {
        return Ok(());
    }
    ensure!(!is_kernel(conv) || signature.result == crate::TypeId::VOID, "a kernel must return void");
    if is_entry_point(conv) {
        let copies = conv != CallConv::SPIR_KERNEL && cx.enforces(Rule::KernelsTakeNoByval);
        let banned = if copies {
            kinds.among(&[K::SRET, K::BYVAL, K::INALLOCA, K::PREALLOCATED])
        } else {
            kinds.among(&[K::SRET])
        };
        banned.first().map_or(Ok(()), |kind| Err(cause!("this calling convention does not allow `{}`", kind)))?;
    }
    let is_fixed = is_entry_point(conv)
        || matches!(conv, CallConv::FAST | CallConv::COLD | CallConv::PTX_KERNEL | PTX_DEVICE | INTEL_OCL_BI);
    ensure!(!(is_fixed && signature.variadic), "this calling convention has no variadic functions");
    Ok(())
}

#[inline]
pub(super) fn check_call(cx: &VerifyContext<'_>, conv: CallConv) -> Check {
    if conv != CallConv::C {
        ensure!(conv.0 <= CallConv::MAX.0, "there is no calling convention {}", u32::from(conv.0));
        let is_uncallable =
            cx.enforces(Rule::KernelsAreNotCalled) && (is_entry_point(conv) || AMDGPU_EARLY_SHADERS.contains(&conv));
        ensure!(
            !is_uncallable && !AMDGPU_CHAINS.contains(&conv),
            "in this release, nothing can be called with a kernel's calling convention"
        );
    }
    Ok(())
}
