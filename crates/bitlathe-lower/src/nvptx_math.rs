//! The approximations that NVPTX's back end makes of generic intrinsics. An older one aborts on them instead.

use bitlathe_ir::{Body, Flags, InstId, Intrinsic, Limit, Limits, Module, TypeId};
use bitlathe_passes::Result;

use crate::editing::{call_for_each_lane, rewrite_insts};
use crate::gpus::is_nvptx;
use crate::release::Ability;
use crate::walk::callee_of;

pub(crate) fn lower(module: &mut Module, limits: &Limits) -> Result<()> {
    if !is_nvptx(module) || Ability::PtxApproximations.is_in(module.dialect().release()) {
        return Ok(());
    }
    let mut added = 0;
    let has_one = |module: &Module, body: &Body, inst| approximation(module, body, inst).is_some();
    rewrite_insts(module, has_one, |editor, inst| {
        added += editor.module().vector_len(editor.body().inst(inst).ty).map_or(0, |(lanes, _)| 4 * u64::from(lanes));
        limits.check(Limit::Expansion, added)?;
        let name = approximation(editor.module(), editor.body(), inst);
        name.map(|name| call_for_each_lane(editor, inst, name)).transpose()
    })
}

/// The intrinsic of NVVM that a newer back end would use for a call.
fn approximation(module: &Module, body: &Body, inst: InstId) -> Option<&'static str> {
    let call = body.inst(inst);
    let is_scalable = module.vector_len(call.ty).is_some_and(|(_, scalable)| scalable);
    let has_type = matches!(module.scalar_type(call.ty), TypeId::HALF | TypeId::FLOAT) && !is_scalable;
    let intrinsic = module.intrinsic(callee_of(body, inst).filter(|_| has_type)?)?;
    match (intrinsic, call.op.flags().contains(Flags::AFN)) {
        (Intrinsic::EXP2, _) => Some("llvm.nvvm.ex2.approx.f"),
        (Intrinsic::LOG2, true) => Some("llvm.nvvm.lg2.approx.f"),
        (Intrinsic::SIN, true) => Some("llvm.nvvm.sin.approx.f"),
        (Intrinsic::COS, true) => Some("llvm.nvvm.cos.approx.f"),
        _ => None,
    }
}
