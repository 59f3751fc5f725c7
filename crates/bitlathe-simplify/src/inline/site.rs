//! Whether one call can be inlined, as far as the call itself decides that.

use bitlathe_ir::analysis::CallSite;
use bitlathe_ir::{AttrKind, Body, Call, CallForm, GlobalId, GlobalKind, InstId, Module, Op, Slot, TypeId};

use super::summary::{Summaries, Summary};

/// How many aliases are followed to a callee. Compilers make chains of one.
const MOST_ALIASES: usize = 8;

/// A call that can be inlined, if the caller and the callee suit each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) inst: InstId,
    pub(super) call: Call,
    pub(super) callee: GlobalId,
    pub(super) summary: Summary,
    /// What inlining it costs, from the limit on expansion.
    pub(super) cost: u64,
}

impl Candidate {
    pub(super) fn of(module: &Module, body: &Body, inst: InstId, summaries: &mut Summaries) -> Option<Self> {
        let callee = definition_behind(module, body.direct_callee(module, inst)?, summaries)?;
        let site = body.as_call(module, inst)?;
        let summary = summaries.get(module, callee).filter(|summary| summary.is_inlinable)?;
        let is_ordinary = !matches!(site.call.form, CallForm::CallBr(_))
            && site.bundles().next().is_none()
            && !site.has_function_attr(AttrKind::RETURNS_TWICE);
        if !is_ordinary || !passes_what_callee_takes(module, body, &site, callee, summaries) {
            return None;
        }
        let mut cost = summary.weight;
        if let Some(block) = site.unwind_target() {
            let pad = body.block_insts(block).find(|&inst| body.inst(inst).op.is_exception_pad());
            let pad = pad.filter(|&pad| matches!(body.inst(pad).op, Op::LandingPad { .. }))?;
            // Each new edge adds an entry to every phi there, and each inlined pad takes on every clause.
            let width = body.phis(block).count() + body.operands(pad).len();
            cost = cost.saturating_add(summary.unwind_points.saturating_mul(width as u64) / 4);
        }
        Some(Self { inst, call: site.call, callee, summary, cost })
    }
}

/// The function with a body that `global` is, or is certain to stand for.
fn definition_behind(module: &Module, mut global: GlobalId, summaries: &Summaries) -> Option<GlobalId> {
    for _ in 0..=MOST_ALIASES {
        match module.global(global).kind {
            GlobalKind::Alias(Some(target)) if !summaries.is_replaceable(module, global) => {
                global = module.strip_pointer_casts(target).as_global()?;
            }
            _ => return module.body(global).map(|_| global),
        }
    }
    None
}

/// Whether the arguments and the result have the callee's types. Typed pointers may differ in their pointees, as they do
/// after linking files that declare a struct differently.
fn passes_what_callee_takes(
    module: &Module,
    body: &Body,
    site: &CallSite<'_>,
    callee: GlobalId,
    summaries: &mut Summaries,
) -> bool {
    let signatures = module.signature(site.call.signature).zip(module.signature_of(callee));
    let Some((called_as, defined_as)) = signatures else { return false };
    let is_alike = |first: TypeId, second: TypeId| {
        first == second || module.address_space(first).is_some_and(|space| module.address_space(second) == Some(space))
    };
    let stack_space = summaries.layouts.data_layout().alloca_address_space();
    let mut passes = |position: usize, param: TypeId| {
        let is_copied = module.find_attr(site.call.attrs, Slot::Param(position as u32), AttrKind::BYVAL).is_some();
        let can_copy = match module.param_pointee(callee, position as u32, AttrKind::BYVAL) {
            // The copy is on the stack, so its address must fit the parameter, as it is or as a generic pointer.
            Some(ty) => {
                summaries.layouts.of(module, ty).is_some()
                    && module.address_space(param).is_some_and(|space| space == stack_space || space == 0)
            }
            None => !is_copied,
        };
        can_copy && is_alike(body.type_of(module, site.args[position]), param)
    };
    !called_as.variadic
        && site.args.len() == defined_as.params.len()
        && is_alike(called_as.result, defined_as.result)
        && defined_as.params.iter().enumerate().all(|(position, &param)| passes(position, param))
}
