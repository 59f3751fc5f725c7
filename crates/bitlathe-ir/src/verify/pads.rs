//! Exception handling: landing pads, and the funclets of Windows and WebAssembly.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::body::{At, Function, check_targets};
use super::calls::bundles;
use super::cause::{Check, cause, ensure, same_type};
use super::context::Context;
use super::dominators::{Dominators, Graph};
use super::operations::wrong_operands;
use super::release::Rule;
use super::types::Class;
use super::worker::Worker;
use crate::{BlockId, CallForm, Const, Id, InstId, Op, Type, TypeId, Value};

impl Function<'_> {
    /// The exception pad that opens a block.
    fn pad_of(&self, block: Value) -> Option<InstId> {
        let body = self.body;
        let opening_pad = |block| {
            let first =
                body.block_insts(block).find(|&inst| !matches!(body.inst(inst).op, Op::Phi(_) | Op::DebugRecord(_)))?;
            body.inst(first).op.is_exception_pad().then_some(first)
        };
        let pads =
            self.pads.get_or_init(|| (0..body.block_count()).map(BlockId::from_index).map(opening_pad).collect());
        *pads.get(block.as_block()?.index())?
    }

    /// The block that a terminator unwinds to.
    fn unwind_target(&self, inst: InstId) -> Option<Value> {
        match (&self.body.inst(inst).op, self.body.operands(inst)) {
            (Op::Call(call), &[.., target]) if call.form == CallForm::Invoke => Some(target),
            (Op::CleanupRet | Op::CatchSwitch { unwinds: true }, &[_, .., target]) => Some(target),
            _ => None,
        }
    }
}

pub(super) fn check_unwind_target(function: &Function<'_>, target: Value) -> Check {
    ensure!(function.pad_of(target).is_some(), "the block that it unwinds to does not start with an exception pad");
    Ok(())
}

fn check_personality(cx: &Context<'_>, at: &At<'_>) -> Check {
    let personality = cx.module.global(at.function.id).as_function().and_then(|function| function.personality);
    ensure!(personality.is_some(), "`{}` needs a function with a personality", at.inst.op.mnemonic());
    Ok(())
}

impl Worker<'_> {
    /// `landingpad` and `resume`.
    pub(super) fn check_landing(&mut self, at: &At<'_>, types: &[TypeId]) -> Check {
        let cx = self.cx;
        let exception = match (at.inst.op, types) {
            (Op::Resume, &[exception]) => exception,
            (Op::LandingPad { cleanup }, _) => {
                ensure!(cleanup || !types.is_empty(), "a `landingpad` needs a clause or `cleanup`");
                at.operands.iter().zip(types).try_for_each(|(&clause, &ty)| check_clause(cx, clause, ty))?;
                let is_invoke = |op: &Op| matches!(op, Op::Call(call) if call.form == CallForm::Invoke);
                self.check_entries(
                    at,
                    is_invoke,
                    "a `landingpad` can be reached only by the unwinding of an `invoke`",
                )?;
                at.inst.ty
            }
            _ => return Err(wrong_operands(&at.inst.op)),
        };
        // Before 3.7 only the landing pads named a personality, and a function could resume without one.
        if cx.enforces(Rule::LandingPadTypesAgree) {
            check_personality(cx, at)?;
            same_type("the exception", exception, *self.scratch.exception.get_or_insert(exception))?;
        }
        Ok(())
    }

    /// Requires each edge into a pad's block to be the unwind edge of an operation that `may_enter`.
    fn check_entries(&mut self, at: &At<'_>, may_enter: impl Fn(&Op) -> bool, message: &'static str) -> Check {
        let (function, body) = (at.function, at.function.body);
        let predecessors = self.scratch.flow.predecessors(body, at.block);
        let unwinds_here = |&from: &u32| {
            let last = body.last_inst(BlockId::from_index(from as usize));
            last.is_some_and(|last| {
                may_enter(&body.inst(last).op) && function.unwind_target(last) == Some(at.block.into())
            })
        };
        ensure!(predecessors.iter().all(unwinds_here) && predecessors.is_sorted_by(|a, b| a < b), "{}", message);
        Ok(())
    }

    pub(super) fn check_funclet_inst(&mut self, at: &At<'_>) -> Check {
        let (cx, function, op) = (self.cx, at.function, &at.inst.op);
        let (&parent, rest) = at.operands.split_first().ok_or_else(|| wrong_operands(op))?;
        let parent_op = function.op_of(parent);
        let is_none = cx.module.as_constant(parent) == Some(Const::Zero) && cx.module.type_of(parent) == TypeId::TOKEN;
        let (suits, wanted) = match op {
            Op::CatchRet => (parent_op == Some(&Op::CatchPad), "a `catchpad`"),
            Op::CleanupRet => (parent_op == Some(&Op::CleanupPad), "a `cleanuppad`"),
            Op::CatchPad => (matches!(parent_op, Some(Op::CatchSwitch { .. })), "a `catchswitch`"),
            _ => (is_none || matches!(parent_op, Some(Op::CatchPad | Op::CleanupPad)), "a funclet or to `none`"),
        };
        ensure!(suits, "`{}` must belong to {}", op.mnemonic(), wanted);
        if op.is_exception_pad() {
            self.scratch.pads.push(at.id);
            check_personality(cx, at)?;
            same_type("the result", at.inst.ty, TypeId::TOKEN)?;
        }
        if op.is_terminator() {
            check_targets(at, rest)?;
        }
        if let Some(target) = function.unwind_target(at.id) {
            let pad = function.pad_of(target).map(|pad| function.body.inst(pad).op);
            ensure!(
                matches!(pad, Some(Op::CleanupPad | Op::CatchSwitch { .. })),
                "`{}` must unwind to a `cleanuppad` or a `catchswitch`",
                op.mnemonic()
            );
        }
        match (*op, rest) {
            (Op::CatchRet, [_]) | (Op::CleanupRet, [] | [_]) => Ok(()),
            (Op::CatchPad, _) => {
                let home = parent
                    .as_inst()
                    .and_then(|switch| function.body.block_of(switch))
                    .map(|block| block.index() as u32);
                let predecessors = self.scratch.flow.predecessors(function.body, at.block);
                ensure!(
                    predecessors.iter().all(|&from| Some(from) == home),
                    "a `catchpad` can be reached only from its `catchswitch`"
                );
                Ok(())
            }
            (Op::CatchSwitch { unwinds }, _) => {
                let handlers = &rest[..rest.len().saturating_sub(unwinds.into())];
                let is_handler = |&block: &Value| {
                    function.pad_of(block).is_some_and(|pad| function.body.inst(pad).op == Op::CatchPad)
                };
                ensure!(
                    !handlers.is_empty() && handlers.iter().all(is_handler),
                    "a `catchswitch` needs handlers that start with `catchpad`"
                );
                self.check_entries(at, |_| true, "a `catchswitch` can be reached only by unwinding")
            }
            (Op::CleanupPad, _) => self.check_entries(at, |_| true, "a `cleanuppad` can be reached only by unwinding"),
            _ => Err(wrong_operands(op)),
        }
    }

    /// The rules on how unwind edges cross the nesting of funclets.
    pub(super) fn check_funclets(&mut self, function: &Function<'_>) {
        let mut nest = Nest::new(function, &self.scratch.pads);
        if let Some(&pad) = self.scratch.pads.iter().find(|&&pad| !nest.tree.is_reachable(nest.number(pad))) {
            return self.findings.fatal(function.site(pad), Err(cause!("exception pads are nested in a cycle")));
        }
        for terminator in function.body.blocks().filter_map(|block| function.body.terminator(block)) {
            self.findings.fatal(function.site(terminator), nest.add_edge(self.cx, terminator));
        }
        if let Some(pad) = nest.find_cycle() {
            self.findings.fatal(function.site(pad), Err(cause!("exception pads unwind to each other in a cycle")));
        }
    }
}

fn check_clause(cx: &Context<'_>, clause: Value, ty: TypeId) -> Check {
    let is_filter = matches!(cx.module.ty(ty), Type::Array { .. })
        && matches!(cx.module.as_constant(clause), Some(Const::Aggregate(_) | Const::Zero));
    ensure!(
        is_filter || (clause.is_constant() && cx.types[ty].is_scalar(Class::Pointer)),
        "a clause must be a constant pointer or an array of them"
    );
    Ok(())
}

/// Stands for the function itself as a parent, and for its caller as the target of unwinding.
const OUTSIDE: u32 = 0;

/// The tree of a function's funclet pads and catchswitches, numbered from 1.
struct Nest<'a> {
    function: &'a Function<'a>,
    pads: &'a [InstId],
    numbers: HashMap<InstId, u32>,
    parents: Vec<u32>,
    /// In a tree, to dominate is to be an ancestor.
    tree: Dominators,
    /// Where exceptions that leave each pad go, once an edge has shown it.
    exits: Vec<Option<u32>>,
}

impl<'a> Nest<'a> {
    fn new(function: &'a Function<'a>, pads: &'a [InstId]) -> Self {
        let numbers = pads.iter().copied().zip(1..).collect();
        let exits = vec![None; pads.len() + 1];
        let mut nest = Self { function, pads, numbers, parents: vec![OUTSIDE], tree: Dominators::default(), exits };
        let mut children = vec![Vec::new(); pads.len() + 1];
        for (number, &pad) in (1..).zip(pads) {
            let parent = nest.number_of(function.body.operands(pad).first().copied());
            nest.parents.push(parent);
            children[parent as usize].push(number);
        }
        let mut graph = Graph::default();
        children.into_iter().for_each(|children| graph.push_block(children));
        graph.finish();
        nest.tree.compute(&graph, OUTSIDE);
        nest
    }

    fn number(&self, pad: InstId) -> u32 {
        self.numbers.get(&pad).copied().unwrap_or(OUTSIDE)
    }

    fn number_of(&self, pad: Option<Value>) -> u32 {
        pad.and_then(Value::as_inst).map_or(OUTSIDE, |pad| self.number(pad))
    }

    /// Where a terminator unwinds to, unless that is a landing pad or a fault.
    fn target(&self, terminator: InstId) -> Option<u32> {
        match self.function.unwind_target(terminator) {
            Some(block) => self.numbers.get(&self.function.pad_of(block)?).copied(),
            None => Some(OUTSIDE),
        }
    }

    fn add_edge(&mut self, cx: &Context<'_>, terminator: InstId) -> Check {
        let (op, operands) = (&self.function.body.inst(terminator).op, self.function.body.operands(terminator));
        let from = match op {
            Op::CleanupRet => self.number_of(operands.first().copied()),
            // One that says "to caller" may sit in a funclet that unwinds elsewhere.
            Op::CatchSwitch { unwinds: true } => self.number(terminator),
            Op::Call(call) if call.form == CallForm::Invoke => {
                let Some(split) =
                    cx.module.call_operands(call, operands).filter(|split| !cx.is_intrinsic(split.callee))
                else {
                    return Ok(());
                };
                let funclet = bundles(cx.module, call, split.bundled).find(|&(tag, _)| tag == b"funclet");
                self.number_of(funclet.and_then(|(_, inputs)| inputs.first().copied()))
            }
            _ => return Ok(()),
        };
        let Some(to) = self.target(terminator) else { return Ok(()) };
        let stays_in = self.parents[to as usize];
        if to != OUTSIDE {
            ensure!(!self.tree.dominates(to, from), "a pad cannot handle exceptions raised inside it");
            ensure!(self.tree.dominates(stays_in, from), "an unwind edge can enter only one pad");
            ensure!(*op != Op::CleanupRet || from != stays_in, "a `cleanupret` must leave its cleanup");
        }
        self.leave(from, stays_in, to)
    }

    /// Records that the pads from `pad` up to `stays_in` unwind to `to`. It stops at one that is known, so all calls take linear time.
    fn leave(&mut self, mut pad: u32, stays_in: u32, to: u32) -> Check {
        while pad != stays_in && pad != OUTSIDE {
            let (inst, parent) = (self.pads[pad as usize - 1], self.parents[pad as usize]);
            if self.function.body.inst(inst).op == Op::CatchPad && parent != OUTSIDE {
                let agrees = self.target(self.pads[parent as usize - 1]).is_none_or(|target| target == to);
                ensure!(agrees, "a catch must unwind to where its `catchswitch` does");
                break;
            }
            if let Some(known) = self.exits[pad as usize] {
                ensure!(known == to, "all unwinding out of a funclet must go to one place");
                break;
            }
            self.exits[pad as usize] = Some(to);
            pad = parent;
        }
        Ok(())
    }

    /// Edges never go deeper into the nest, so any cycle is among siblings.
    fn find_cycle(&self) -> Option<InstId> {
        let mut reached_from = vec![OUTSIDE; self.exits.len()];
        for start in 1..self.exits.len() as u32 {
            let mut pad = start;
            while pad != OUTSIDE && reached_from[pad as usize] == OUTSIDE {
                reached_from[pad as usize] = start;
                pad = self.exits[pad as usize].unwrap_or(OUTSIDE);
            }
            if reached_from[pad as usize] == start {
                return Some(self.pads[pad as usize - 1]);
            }
        }
        None
    }
}
