//! The approximations that NVPTX's back end makes of generic intrinsics. An older one aborts on them instead.

use bitlathe_ir::edit::GrowthBudget;
use bitlathe_ir::{Body, Flags, GlobalId, IdMap, InstId, Intrinsic, Limits, Module, TypeId};
use bitlathe_passes::Result;

use crate::library_calls::call_instead;
use crate::release::Ability;

pub(crate) fn lower(module: &mut Module, limits: &Limits) -> Result<()> {
    if Ability::PtxApproximations.is_in(module.dialect().release()) {
        return Ok(());
    }
    let mut budget = GrowthBudget::new(limits);
    let mut intrinsics = IdMap::default();
    module.functions().for_each(|id| intrinsics[id] = module.intrinsic(id));
    let has_one = |module: &Module, body: &Body, inst| approximation(module, body, inst, &intrinsics).is_some();
    module.rewrite_insts(has_one, |editor, inst| {
        let name = approximation(editor.module(), editor.body(), inst, &intrinsics);
        name.map(|name| call_instead(editor, inst, name, &mut budget)).transpose()
    })
}

/// The intrinsic of NVVM that a newer back end would use for a call.
fn approximation(
    module: &Module,
    body: &Body,
    inst: InstId,
    intrinsics: &IdMap<GlobalId, Option<Intrinsic>>,
) -> Option<&'static str> {
    let intrinsic = intrinsics[body.direct_callee(module, inst)?]?;
    let call = body.inst(inst);
    let is_scalable = module.vector_len(call.ty).is_some_and(|(_, scalable)| scalable);
    let has_type = matches!(module.scalar_type(call.ty), TypeId::HALF | TypeId::FLOAT) && !is_scalable;
    match (intrinsic, call.op.flags().contains(Flags::AFN)) {
        _ if !has_type => None,
        (Intrinsic::EXP2, _) => Some("llvm.nvvm.ex2.approx.f"),
        (Intrinsic::LOG2, true) => Some("llvm.nvvm.lg2.approx.f"),
        (Intrinsic::SIN, true) => Some("llvm.nvvm.sin.approx.f"),
        (Intrinsic::COS, true) => Some("llvm.nvvm.cos.approx.f"),
        _ => None,
    }
}
