//! The order in which functions and calls are visited.
//!
//! Callees come before their callers, so that a function is as small as it will get before it is measured and copied.
//! That order alone is quadratic on a chain of functions with one call each, since every link would copy all the links
//! below it. So a function that will move into its only caller *waits*: it is inlined as it is, and its calls are then
//! visited as part of the caller.

use alloc::vec::Vec;

use bitlathe_ir::analysis::CallGraph;
use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{AttrKind, AttrsId, CallForm, GlobalId, IdSet, InstId, MetaId, Module, Op, Slot, TypeId};

use super::attributes::Pairings;
use super::forecast::Knowledge;
use super::policy::{self, Demand, InlineMode};
use super::residue::Residues;
use super::site::Candidate;
use super::splice::splice;
use super::stack;
use super::summary::Summaries;
use super::usage::Usage;
use crate::{ErrorKind, Result};

/// Simplifies a function that calls were inlined into.
pub(crate) type Cleaner<'a> = dyn FnMut(&mut Module, GlobalId, &mut GrowthBudget) -> Result<()> + 'a;

/// The forecast may count code that cleaning will fold away. So when there is a cleaner, a forecast causes a refusal
/// only if it exceeds the budget by this factor, and the budget divided by this number has really been spent.
const FORECAST_MARGIN: u64 = 16;

pub(super) struct Inliner<'b> {
    known: Knowledge,
    residues: Residues,
    budget: &'b mut GrowthBudget,
    /// The functions whose own calls have been visited.
    finished: IdSet<GlobalId>,
    /// The function that is being changed, and the callees whose copied calls are being visited, outermost first.
    active: Vec<GlobalId>,
    is_active: IdSet<GlobalId>,
    has_inlined: bool,
}

/// The function that calls are being inlined into.
struct Caller {
    id: GlobalId,
    /// Whether it takes optional inlining, which an `optnone` function does not.
    is_optimized: bool,
    is_recursive: bool,
    subprogram: Option<MetaId>,
    exception_type: Option<TypeId>,
    added_frame_bytes: u64,
    has_changed: bool,
    /// See [`Spliced::placeholder`](super::splice::Spliced::placeholder).
    placeholders: Vec<InstId>,
}

/// Why a call is inlined.
#[derive(Clone, Copy, PartialEq)]
enum Motive {
    /// The mode forces it, or the callee is small, or this is its only call.
    Callee,
    /// Most of the callee will fold away for these arguments.
    ConstantArguments,
}

enum Work {
    Visit(InstId),
    /// All the calls that were copied from the innermost active callee have been visited.
    LeaveCallee,
}

impl<'b> Inliner<'b> {
    /// Runs the pass, and says whether it inlined anything.
    pub(super) fn run(
        module: &mut Module,
        mode: InlineMode,
        kept: &IdSet<GlobalId>,
        budget: &'b mut GrowthBudget,
        clean: Option<&mut Cleaner<'_>>,
    ) -> Result<bool> {
        let layouts = TypeLayouts::new(module.data_layout()?);
        let (graph, usage, summaries) =
            (CallGraph::of(module), Usage::of(module, kept), Summaries::new(module, layouts));
        if mode == InlineMode::All
            && let Some(cycle) = module
                .functions()
                .find(|&function| graph.is_recursive(function))
                .and_then(|first| graph.cycle_through(first))
        {
            return Err(mode.recursion(module, &cycle));
        }
        let known = Knowledge { mode, graph, usage, summaries, pairings: Pairings::default() };
        let (finished, is_active) = (IdSet::default(), IdSet::default());
        let mut inliner = Self {
            known,
            residues: Residues::new(module),
            budget,
            finished,
            active: Vec::new(),
            is_active,
            has_inlined: false,
        };
        let outcome = inliner.visit_functions(module, clean);
        inliner.known.usage.delete_removed(module);
        outcome.map(|()| inliner.has_inlined)
    }

    fn visit_functions(&mut self, module: &mut Module, mut clean: Option<&mut Cleaner<'_>>) -> Result<()> {
        let initial_budget = self.budget.remaining();
        let margin = if clean.is_some() { FORECAST_MARGIN } else { 1 };
        let mut next_forecast = if clean.is_some() { initial_budget / margin } else { 0 };
        let order: Vec<GlobalId> = self.known.graph.components().flatten().copied().collect();
        // A function that waited and was not inlined after all gets its turn in the second round, callers first.
        let rounds =
            order.iter().map(|&function| (function, true)).chain(order.iter().rev().map(|&function| (function, false)));
        for (function, may_wait) in rounds {
            if module.body(function).is_none()
                || self.finished.contains(function)
                || (may_wait && self.waits(module, function))
            {
                continue;
            }
            let spent = initial_budget - self.budget.remaining();
            if spent >= next_forecast {
                self.heed_forecast(module, margin)?;
                next_forecast = (2 * spent).max(initial_budget / FORECAST_MARGIN).max(1);
            }
            if self.visit_calls(module, function)? {
                self.has_inlined = true;
                self.known.summaries.forget(function);
                clean.as_mut().map_or(Ok(()), |clean| clean(module, function, self.budget))?;
            }
            self.finished.insert(function);
        }
        Ok(())
    }

    fn heed_forecast(&mut self, module: &Module, margin: u64) -> Result<()> {
        let allowance = self.budget.remaining().saturating_mul(margin);
        match self.known.first_to_exceed(module, allowance) {
            Some(function) => self.pay(module, function, allowance.saturating_add(1)),
            None => Ok(()),
        }
    }

    fn pay(&mut self, module: &Module, function: GlobalId, amount: u64) -> Result<()> {
        self.budget.spend(amount).map_err(|exceeded| self.known.mode.too_large(module, function, exceeded))
    }

    /// Whether `function` is expected to move into its only caller.
    fn waits(&mut self, module: &Module, function: GlobalId) -> bool {
        let known = &mut self.known;
        let &[caller] = known.graph.callers(function) else { return false };
        let can_move = known.usage.goes_with_its_call(function)
            && !known.graph.is_recursive(function)
            && known.summaries.get(module, function).is_some_and(|summary| summary.is_inlinable);
        can_move
            && match known.mode.demand(module, AttrsId::EMPTY, function) {
                Some(Demand::Forced) => true,
                Some(Demand::Optional) => self.takes_only_call(module, caller, function),
                None => false,
            }
    }

    /// Whether `caller` should take in `callee` whatever its size, as that removes the callee and adds no code.
    fn takes_only_call(&self, module: &Module, caller: GlobalId, callee: GlobalId) -> bool {
        let usage = &self.known.usage;
        // A large callee would be multiplied with a caller that is itself copied to many places.
        let is_copied = module.has_attr(caller, Slot::Function, AttrKind::ALWAYSINLINE)
            && usage.is_called(caller)
            && !usage.goes_with_its_call(caller);
        module.global(callee).linkage.is_local() && usage.goes_with_its_call(callee) && !is_copied
    }

    /// Inlines the chosen calls of one function, and says whether there were any.
    fn visit_calls(&mut self, module: &mut Module, function: GlobalId) -> Result<bool> {
        let (Some(body), Some(summary)) = (module.body(function), self.known.summaries.get(module, function)) else {
            return Ok(false);
        };
        // The last call is visited first, so that splitting a block moves each instruction only once.
        let calls = body.insts().filter(|&inst| matches!(body.inst(inst).op, Op::Call(_)));
        let mut work: Vec<Work> = calls.map(Work::Visit).collect();
        let mut caller = Caller {
            id: function,
            is_optimized: !module.has_attr(function, Slot::Function, AttrKind::OPTNONE),
            is_recursive: self.known.graph.is_recursive(function),
            subprogram: module.subprogram_of(function).map(|subprogram| subprogram.metadata().id()),
            exception_type: summary.exception_type,
            added_frame_bytes: 0,
            has_changed: false,
            placeholders: Vec::new(),
        };
        self.enter(function);
        work.insert(0, Work::LeaveCallee);
        module.edit(function, |editor| {
            let mut outcome = Ok(());
            while let (Ok(()), Some(next)) = (&outcome, work.pop()) {
                match next {
                    Work::Visit(call) => outcome = self.visit_call(editor, &mut caller, call, &mut work),
                    Work::LeaveCallee => _ = self.active.pop().map(|callee| self.is_active.remove(callee)),
                }
            }
            let with_operand = |&placeholder: &InstId| (placeholder, editor.body().operands(placeholder)[0]);
            editor.replace_all(caller.placeholders.iter().map(with_operand).collect::<Vec<_>>());
            outcome.map(|()| caller.has_changed)
        })
    }

    fn enter(&mut self, function: GlobalId) {
        self.active.push(function);
        self.is_active.insert(function);
    }

    fn visit_call(
        &mut self,
        editor: &mut Editor<'_>,
        caller: &mut Caller,
        call: InstId,
        work: &mut Vec<Work>,
    ) -> Result<()> {
        let (module, body) = (editor.module(), editor.body());
        // The call graph has no edge for a call through a pointer, which inlining can turn into a recursive one.
        if let Some(callee) = body.direct_callee(module, call).filter(|&callee| self.is_active.contains(callee)) {
            let cycle = || self.active.iter().copied().skip_while(|&outer| outer != callee).collect::<Vec<_>>();
            return if self.known.mode == InlineMode::All {
                Err(self.known.mode.recursion(module, &cycle()))
            } else {
                Ok(())
            };
        }
        let Some(site) = Candidate::of(module, body, call, &mut self.known.summaries) else { return Ok(()) };
        let Some(motive) = self.choose(editor, caller, &site) else { return Ok(()) };
        self.pay(editor.module(), caller.id, site.cost)?;
        let nodes_before = editor.module().metas().len();
        let calls = self.inline_call(editor, caller, &site)?;
        self.pay(editor.module(), caller.id, (editor.module().metas().len() - nodes_before) as u64)?;

        self.enter(site.callee);
        work.push(Work::LeaveCallee);
        let callees: Vec<_> = calls.iter().map(|&call| editor.body().direct_callee(editor.module(), call)).collect();
        self.known.usage.note_inlined(editor.module_mut(), site.callee, callees.iter().flatten().copied());
        // Many of the copied calls are then in code that is about to fold away, so they are left for a later run.
        if motive == Motive::ConstantArguments {
            return Ok(());
        }
        // Following calls round a cycle would unroll it, in as many ways as the cycle has paths.
        let leaves_cycle =
            |inner: GlobalId| inner == site.callee || !self.known.graph.in_same_component(inner, site.callee);
        let onward = calls.into_iter().zip(callees).filter(|&(_, inner)| inner.is_some_and(leaves_cycle));
        work.extend(onward.map(|(call, _)| Work::Visit(call)));
        Ok(())
    }

    /// Decides whether to inline a call.
    fn choose(&mut self, editor: &mut Editor<'_>, caller: &Caller, site: &Candidate) -> Option<Motive> {
        let (module, callee, summary) = (editor.module(), site.callee, &site.summary);
        let demand = self.known.mode.demand(module, site.call.attrs, callee)?;
        // All the landing pads of a function must have one type.
        let is_possible = !self.is_active.contains(callee)
            && caller.exception_type.zip(summary.exception_type).is_none_or(|(outer, inner)| outer == inner)
            && self.known.allows(module, caller.id, site);
        if !is_possible || demand == Demand::Forced {
            return is_possible.then_some(Motive::Callee);
        }
        // A function that is not finished may look small only because its own calls are still to be inlined.
        let is_finished = self.finished.contains(callee);
        if self.takes_only_call(module, caller.id, callee) || (is_finished && policy::is_small(summary)) {
            return self.is_harmless(module, caller, site).then_some(Motive::Callee);
        }
        let args = editor.body().call_args(module, site.inst);
        let has_constants = args.iter().any(|arg| arg.is_constant());
        if !(has_constants
            && is_finished
            && policy::may_fold_to_small(summary)
            && self.is_harmless(module, caller, site))
        {
            return None;
        }
        // A call through a cast passes constants of other types than the callee's code expects.
        editor.body().as_call(module, site.inst)?.function()?;
        let constants = args.iter().map(|&arg| arg.is_constant().then_some(arg)).collect();
        self.residues.is_small(editor.module_mut(), callee, constants).then_some(Motive::ConstantArguments)
    }

    /// Whether inlining changes nothing that a user could notice, as optional inlining must not.
    fn is_harmless(&mut self, module: &Module, caller: &Caller, site: &Candidate) -> bool {
        // Nothing would free the callee's dynamic allocas when an exception leaves it.
        let leaks_stack = site.summary.has_dynamic_alloca && site.call.form == CallForm::Invoke;
        caller.is_optimized
            && !site.summary.observes_frame
            && !leaks_stack
            && policy::frame_fits(&site.summary, caller.added_frame_bytes, caller.is_recursive)
            && self.known.pairings.of(module, caller.id, site.callee, false).is_harmless
            && !self.known.graph.is_recursive(site.callee)
    }

    /// Inlines one call, and returns the copies of the callee's calls.
    fn inline_call(&mut self, editor: &mut Editor<'_>, caller: &mut Caller, site: &Candidate) -> Result<Vec<InstId>> {
        if !core::mem::replace(&mut caller.has_changed, true) {
            let allocas = stack::static_allocas(editor.module(), editor.body());
            stack::hoist(editor, allocas.into_iter());
        }
        // In a function with debug info, calls that could be inlined need a location, and the callee's may have none.
        if let (None, Some(subprogram)) = (editor.body().inst(site.inst).location, caller.subprogram) {
            editor.inst_mut(site.inst).location = Some(editor.module_mut().add_location(0, 0, subprogram, None));
        }
        let spliced = splice(editor, &mut self.known.summaries.layouts, site)
            .map_err(|error| self.known.mode.refusal(ErrorKind::Unsupported, editor.module(), caller.id, error))?;
        self.known.pairings.merge(editor.module_mut(), caller.id, site.callee, site.summary.exception_type.is_some());
        caller.exception_type = caller.exception_type.or(site.summary.exception_type);
        caller.added_frame_bytes = caller.added_frame_bytes.saturating_add(site.summary.frame_bytes);
        caller.placeholders.extend(spliced.placeholder);
        Ok(spliced.calls)
    }
}
