//! Adding up what forced inlining will copy, without copying it.
//!
//! Sixty functions that each call the next twice would fill any memory. Their sizes can be summed in an instant.

use bitlathe_ir::analysis::CallGraph;
use bitlathe_ir::{GlobalId, IdMap, Module};

use super::attributes::Pairings;
use super::policy::{Demand, InlineMode};
use super::site::Candidate;
use super::summary::Summaries;
use super::usage::Usage;

/// What the inliner knows about the module. The forecast and the inlining itself go by the same facts.
pub(super) struct Knowledge {
    pub(super) mode: InlineMode,
    pub(super) graph: CallGraph,
    pub(super) usage: Usage,
    pub(super) summaries: Summaries,
    pub(super) pairings: Pairings,
}

impl Knowledge {
    /// Whether inlining `site` into `caller` keeps the program's meaning.
    pub(super) fn allows(&mut self, module: &Module, caller: GlobalId, site: &Candidate) -> bool {
        let pairing = self.pairings.of(module, caller, site.callee, site.summary.exception_type.is_some());
        // As in LLVM, `alwaysinline` says that the callee is meant to take on its caller's denormal mode.
        let asks_for_it = || InlineMode::Always.demand(module, site.call.attrs, site.callee).is_some();
        pairing.is_possible
            && (pairing.keeps_denormals || !site.summary.computes_with_floats || asks_for_it())
            && (pairing.keeps_vector_registers || !site.summary.passes_wide_value)
            && (!site.summary.has_no_duplicate_call || self.usage.goes_with_its_call(site.callee))
    }

    /// The function at which the copies that the mode forces come to more than `allowance`, if they do.
    pub(super) fn first_to_exceed(&mut self, module: &Module, allowance: u64) -> Option<GlobalId> {
        let order: alloc::vec::Vec<GlobalId> = self.graph.components().flatten().copied().collect();
        let (mut final_weights, mut total) = (IdMap::<GlobalId, u64>::default(), 0_u64);
        for function in order {
            let Some((body, summary)) = module.body(function).zip(self.summaries.get(module, function)) else {
                continue;
            };
            let (mut copied, mut replaced) = (0_u64, 0);
            for inst in body.insts() {
                if let Some(site) = Candidate::of(module, body, inst, &mut self.summaries)
                    && self.mode.demand(module, site.call.attrs, site.callee) == Some(Demand::Forced)
                    && !self.graph.in_same_component(function, site.callee)
                    && self.allows(module, function, &site)
                {
                    copied = copied.saturating_add(final_weights[site.callee]);
                    // The call and one `ret` disappear.
                    replaced += 2 + body.operands(inst).len() as u64 / 8;
                }
            }
            final_weights[function] = summary.weight.saturating_add(copied).saturating_sub(replaced);
            // A function that moves into its only caller has its calls inlined there, and they are counted there.
            if !self.usage.goes_with_its_call(function) {
                total = total.saturating_add(copied);
            }
            if total.max(copied) > allowance {
                return Some(function);
            }
        }
        None
    }
}
