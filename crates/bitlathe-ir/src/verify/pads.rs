//! The instructions of exception handling: landing pads, and the funclet pads that Windows and WebAssembly use.

use super::cause::{Check, ensure, same_type, wrong_operands};
use super::checker::GlobalChecker;
use super::context::VerifyContext;
use super::funclets;
use super::position::{At, FunctionScope, check_targets};
use super::release::Rule;
use super::type_facts::TypeClass;
use crate::{BlockId, CallForm, Const, Op, Type, TypeId, Value};

pub(super) fn check_unwind_target(function: &FunctionScope<'_>, target: Value) -> Check {
    ensure!(function.pad_of(target).is_some(), "the block that it unwinds to does not start with an exception pad");
    Ok(())
}

fn check_personality(cx: &VerifyContext<'_>, at: &At<'_>) -> Check {
    let personality = cx.module.global(at.function.id).as_function().and_then(|function| function.personality);
    ensure!(personality.is_some(), "`{}` needs a function with a personality", at.inst.op.mnemonic());
    Ok(())
}

impl GlobalChecker<'_> {
    /// Checks a `landingpad` or a `resume`.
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
        // Before LLVM 3.7 the personality was an operand of each landing pad, so a function with only a `resume` had
        // none.
        if cx.enforces(Rule::LandingPadTypesAgree) {
            check_personality(cx, at)?;
            same_type("the exception", exception, *self.scratch.exception.get_or_insert(exception))?;
        }
        Ok(())
    }

    /// Requires every edge into the block of a pad to be an unwind edge, from a terminator that `may_enter` accepts.
    fn check_entries(&mut self, at: &At<'_>, may_enter: impl Fn(&Op) -> bool, message: &'static str) -> Check {
        let (function, body) = (at.function, at.function.body);
        let predecessors = self.scratch.flow.graph(body).predecessors(at.block);
        let unwinds_here = |&from: &BlockId| {
            let last = body.last_inst(from);
            last.is_some_and(|last| {
                may_enter(&body.inst(last).op) && function.unwind_target(last) == Some(at.block.into())
            })
        };
        ensure!(predecessors.iter().all(unwinds_here) && predecessors.is_sorted_by(|a, b| a < b), "{}", message);
        Ok(())
    }

    /// Checks a `catchswitch`, `catchpad`, `cleanuppad`, `catchret` or `cleanupret`. The first operand of each is a
    /// pad.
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
                let home = parent.as_inst().and_then(|switch| function.body.block_of(switch));
                let predecessors = self.scratch.flow.graph(function.body).predecessors(at.block);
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

    /// Checks how the unwind edges of a function cross the nesting of its funclets.
    pub(super) fn check_funclets(&mut self, function: &FunctionScope<'_>) {
        funclets::check(self.cx, function, &self.scratch.pads, &mut self.findings);
    }
}

fn check_clause(cx: &VerifyContext<'_>, clause: Value, ty: TypeId) -> Check {
    let is_filter = matches!(cx.module.ty(ty), Type::Array { .. })
        && matches!(cx.module.as_constant(clause), Some(Const::Aggregate(_) | Const::Zero));
    ensure!(
        is_filter || (clause.is_constant() && cx.types[ty].is_scalar(TypeClass::Pointer)),
        "a clause must be a constant pointer or an array of them"
    );
    Ok(())
}
