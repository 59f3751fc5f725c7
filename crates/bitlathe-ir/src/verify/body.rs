//! A function's blocks: their shape, the operands of their instructions, branches, phis and dominance.

use alloc::vec::Vec;
use core::cell::OnceCell;

use super::cause::{Check, FaultSite, cause, ensure, same_type, wrong_operands};
use super::checker::GlobalChecker;
use super::constant_facts::Holds;
use super::position::{At, FunctionScope, check_targets};
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use crate::{
    AttrKind, BlockId, Body, CallForm, Const, GlobalId, Id, Inst, InstId, Misfit, Op, Slot, TypeId, Value, ValueKind,
};

impl<'c> GlobalChecker<'c> {
    pub(super) fn check_body(&mut self, id: GlobalId, body: &'c Body) {
        let function = match self.enter(id, body) {
            Ok(function) => function,
            Err(cause) => return self.findings.fatal(FaultSite::global(id), Err(cause)),
        };
        let mut types = core::mem::take(&mut self.scratch.operand_types);
        for block in body.blocks() {
            self.check_block(&function, block, &mut types);
        }
        self.scratch.operand_types = types;
        if !self.scratch.pads.is_empty() {
            self.check_funclets(&function);
        }
        if self.scratch.has_swift_error {
            self.check_swift_errors(&function);
        }
    }

    /// Resets the scratch state for a new body, and checks that the body can be walked at all.
    fn enter(&mut self, id: GlobalId, body: &'c Body) -> Check<FunctionScope<'c>> {
        let (module, global) = (self.cx.module, self.cx.module.global(id));
        same_type("the body", body.signature(), global.value_type())?;
        let signature = module.signature(body.signature()).filter(|_| global.is_function());
        let signature = signature.ok_or_else(|| cause!("only a function can have a body"))?;
        let entry = body.entry().ok_or_else(|| cause!("the body has no blocks"))?;
        let attrs = self.attributes.kinds_anywhere(global.attrs);
        self.scratch.flow.reset();
        self.scratch.pads.clear();
        self.scratch.exception = None;
        self.scratch.has_swift_error = attrs.has(AttrKind::SWIFTERROR);
        self.scratch.passed.clear();
        self.scratch.passed.resize(body.inst_count(), None);
        let is_naked = self.attributes.kinds_at(global.attrs, Slot::Function).has(AttrKind::NAKED);
        Ok(FunctionScope {
            id,
            body,
            signature,
            attrs,
            pads: OnceCell::new(),
            entry,
            hides_args: is_naked && self.cx.enforces(Rule::NakedArgumentsAreUnused),
        })
    }

    fn check_block(&mut self, function: &FunctionScope<'c>, block: BlockId, types: &mut Vec<TypeId>) {
        let body = function.body;
        if body.first_inst(block).is_none() {
            self.findings.fatal(FaultSite::global(function.id), Err(cause!("a block is empty")));
        }
        let (last, mut past_phis) = (body.last_inst(block), false);
        for id in body.block_insts(block) {
            let at = At { function, block, id, inst: body.inst(id), operands: body.operands(id) };
            self.findings.fatal(at.site(), check_position(&at, past_phis, last == Some(id)));
            past_phis |= !matches!(at.inst.op, Op::Phi(_) | Op::DebugRecord(_));

            let check = self.check_operands(&at, types).and_then(|()| self.check_inst(&at, types));
            self.findings.fatal(at.site(), check);
            self.findings.note_misfit(at.site(), Misfit::of_inst(self.cx.module, body, id, self.cx.newest_allowed));
            self.check_inst_metadata(&at);
            self.scratch.passed[id.index()] = Some((block, at.inst.ty));
        }
    }

    /// Checks that each operand exists and may be used here, and puts the type of each into `types`.
    #[inline]
    fn check_operands(&mut self, at: &At<'_>, types: &mut Vec<TypeId>) -> Check {
        let (cx, function) = (self.cx, at.function);
        let (is_phi, takes_metadata) = (matches!(at.inst.op, Op::Phi(_)), self.takes_metadata(at));
        types.clear();
        for (position, &operand) in at.operands.iter().enumerate() {
            let is_callee = || position == 0 && matches!(at.inst.op, Op::Call(_));
            types.push(match operand.kind() {
                ValueKind::Inst(_) | ValueKind::Arg(_) if takes_metadata && self.is_metadata_position(at, position) => {
                    self.check_local_metadata(function, operand)?;
                    TypeId::METADATA
                }
                ValueKind::Inst(definition) => {
                    let ty = match self.scratch.passed[definition.index()] {
                        Some((home, ty)) if home == at.block && !is_phi => ty,
                        _ => self
                            .check_dominance(at, position, definition)
                            .map(|()| function.body.inst(definition).ty)?,
                    };
                    ensure!(ty != TypeId::VOID, "{} has no result to use", operand);
                    ty
                }
                ValueKind::Arg(index) => {
                    ensure!(!function.hides_args, "a naked function cannot use its arguments");
                    *function
                        .signature
                        .params
                        .get(index as usize)
                        .ok_or_else(|| cause!("there is no argument {}", index))?
                }
                ValueKind::Block(block) => {
                    ensure!(function.body.has_block(block), "a block that it names is not in the function");
                    TypeId::LABEL
                }
                ValueKind::Global(id) => {
                    if !self.may_name_intrinsic(at, position) {
                        cx.check_address(id)?;
                    }
                    cx.module.global(id).pointer_type()
                }
                ValueKind::Const(id) => {
                    let is_asm_call = is_callee() && matches!(cx.module.constant(id), Const::InlineAsm(_));
                    cx.constants.check(id, if is_asm_call { Holds::MALFORMED } else { Holds::BAD_OPERAND })?;
                    cx.module.const_type(id)
                }
                ValueKind::Meta(_) => TypeId::METADATA,
            });
        }
        Ok(())
    }

    /// Checks a local value that is passed as metadata. It must exist, but unlike other operands it need not dominate
    /// the use.
    fn check_local_metadata(&mut self, function: &FunctionScope<'_>, operand: Value) -> Check {
        let (body, module) = (function.body, self.cx.module);
        let exists = |value: Value| match value.kind() {
            ValueKind::Inst(id) => {
                body.inst(id).ty != TypeId::VOID && body.block_of(id).is_some_and(|block| body.has_block(block))
            }
            ValueKind::Arg(index) => (index as usize) < function.signature.params.len(),
            ValueKind::Meta(id) => module.meta_value(id).is_some(),
            _ => false,
        };
        let values = match operand.as_inst() {
            Some(list) if body.inst(list).op == Op::ArgList => {
                self.findings
                    .note_misfit(FaultSite::global(function.id), Misfit::of_op(&Op::ArgList, self.cx.newest_allowed));
                body.operands(list)
            }
            _ => &[operand],
        };
        ensure!(
            values.iter().all(|&value| exists(value)),
            "metadata wraps something that is not a value of this function"
        );
        Ok(())
    }

    /// Checks that `definition` dominates its use as the operand at `position`. The caller has already accepted a
    /// definition that comes earlier in the same block, unless the user is a phi.
    ///
    /// This does not call `DominatorTree::inst_dominates`, because the walk already knows the order within a block, and
    /// because the common cases need no dominator tree.
    #[inline(never)]
    fn check_dominance(&mut self, at: &At<'_>, position: usize, definition: InstId) -> Check {
        let body = at.function.body;
        let Some(home) = body.block_of(definition) else {
            return Err(cause!("it uses an instruction that is in no block"));
        };
        let is_phi = matches!(at.inst.op, Op::Phi(_));

        ensure!(body.has_block(home), "it uses an instruction whose block is not in the function");
        // A phi uses each incoming value at the end of the predecessor that it comes from.
        let incoming = is_phi.then(|| at.operands.get(position + 1)?.as_block().filter(|&from| body.has_block(from)));
        let place = incoming.flatten().unwrap_or(at.block);
        let flow = &mut self.scratch.flow;
        let dominates = match &body.inst(definition).op {
            // The result of an `invoke` exists only along its normal edge. In older releases, the same holds for a
            // `callbr`.
            Op::Call(call)
                if call.form == CallForm::Invoke
                    || (matches!(call.form, CallForm::CallBr(_))
                        && !self.cx.allows(Allowance::CallBrResultsOnIndirectEdges)) =>
            {
                body.successors(home).next().filter(|&normal| body.has_block(normal)).is_none_or(|normal| {
                    (is_phi && (place, at.block) == (home, normal))
                        || flow.tree(body).edge_dominates(home, normal, place)
                })
            }
            _ if home == place => is_phi || !flow.tree(body).is_reachable(place),
            _ => home == at.function.entry || flow.tree(body).dominates(home, place),
        };
        ensure!(dominates || definition != at.id, "only a phi may use its own result");
        ensure!(dominates, "{} does not dominate this use", Value::from(definition));
        Ok(())
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn check_inst(&mut self, at: &At<'_>, types: &[TypeId]) -> Check {
        let (cx, Inst { op, ty, .. }) = (self.cx, at.inst);
        match op {
            Op::Load(_) | Op::Store(_) | Op::Fence(_) | Op::CmpXchg(_) | Op::AtomicRmw(..) => {
                cx.check_memory(op, *ty, types)
            }
            Op::Alloca(alloca) => {
                self.scratch.has_swift_error |= alloca.swifterror;
                cx.check_memory(op, *ty, types)
            }
            Op::Call(call) => self.check_call(at, call, types),
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Unreachable => self.check_branch(at, types),
            Op::Phi(_) => self.check_phi(at, types),
            Op::LandingPad { .. } | Op::Resume => self.check_landing(at, types),
            Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchRet | Op::CleanupRet => {
                self.check_funclet_inst(at)
            }
            Op::VaArg => {
                ensure!(types.len() == 1 && cx.types[*ty].is_storable(), "`va_arg` takes one list and gives a value");
                Ok(())
            }
            Op::DebugRecord(record) => self.check_record_operands(*record, types),
            _ => cx.check_operation(op, *ty, at.operands, types),
        }
    }

    fn check_branch(&mut self, at: &At<'_>, types: &[TypeId]) -> Check {
        let (op, result) = (&at.inst.op, at.function.signature.result);
        match (op, types) {
            (Op::Ret, []) => same_type("the returned value", TypeId::VOID, result),
            (Op::Ret, &[value]) => same_type("the returned value", value, result),
            (Op::Unreachable, []) => Ok(()),
            (Op::Br, [_]) => check_targets(at, at.operands),
            (Op::Br, &[condition, _, _]) => {
                same_type("the condition", condition, TypeId::I1)?;
                check_targets(at, &at.operands[1..])
            }
            (Op::IndirectBr, &[address, ..]) => {
                ensure!(
                    self.cx.types[address].is_scalar(TypeClass::Pointer),
                    "the address has type {}, not a pointer type",
                    address
                );
                check_targets(at, &at.operands[1..])
            }
            (Op::Switch, &[value, ..]) if types.len().is_multiple_of(2) => self.check_switch(at, value),
            _ => Err(wrong_operands(op)),
        }
    }

    fn check_switch(&mut self, at: &At<'_>, ty: TypeId) -> Check {
        let (module, cases) = (self.cx.module, &mut self.scratch.sorted);
        ensure!(self.cx.types[ty].is_scalar(TypeClass::Int), "`switch` does not work on {}", ty);
        check_targets(at, &at.operands[1..2])?;
        cases.clear();
        for &[case, target] in at.operands[2..].as_chunks().0 {
            let id = case.as_const().filter(|&id| matches!(module.constant(id), Const::Int(_) | Const::WideInt(_)));
            let id = id.ok_or_else(|| cause!("a case is not a plain integer"))?;
            same_type("a case", module.const_type(id), ty)?;
            check_targets(at, &[target])?;
            cases.push((id.index() as u32, case));
        }
        cases.sort_unstable_by_key(|&(id, _)| id);
        cases
            .windows(2)
            .find(|pair| pair[0] == pair[1])
            .map_or(Ok(()), |pair| Err(cause!("the case {} is repeated", pair[0].1)))
    }

    fn check_phi(&mut self, at: &At<'_>, types: &[TypeId]) -> Check {
        let (ty, entries) = (at.inst.ty, &mut self.scratch.sorted);
        ensure!(self.cx.types[ty].is_storable(), "`phi` does not work on {}", ty);
        entries.clear();
        for (pair, types) in at.operands.chunks(2).zip(types.chunks(2)) {
            let from = pair.get(1).and_then(|from| from.as_block()).ok_or_else(|| wrong_operands(&at.inst.op))?;
            same_type("an incoming value", types[0], ty)?;
            entries.push((from.index() as u32, pair[0]));
        }
        let predecessors = self.scratch.flow.graph(at.function.body).predecessors(at.block);
        ensure!(
            entries.len() == predecessors.len(),
            "the edges into the block number {}, and the phi's entries {}",
            predecessors.len(),
            entries.len()
        );
        entries.sort_unstable_by_key(|&(from, _)| from);
        ensure!(
            entries.iter().map(|&(from, _)| from as usize).eq(predecessors.iter().map(|block| block.index())),
            "the phi's entries are not the block's predecessors"
        );
        ensure!(
            entries.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1),
            "the phi has two values for one predecessor"
        );
        Ok(())
    }
}

/// Checks where an instruction stands in its block: phis first, then any exception pad, and a terminator last.
#[inline]
fn check_position(at: &At<'_>, past_phis: bool, is_last: bool) -> Check {
    let (body, op) = (at.function.body, &at.inst.op);
    match (op.is_terminator(), is_last) {
        (true, false) => return Err(cause!("a terminator stands in the middle of a block")),
        (false, true) => return Err(cause!("the block does not end in a terminator")),
        _ => {}
    }
    if let Op::Phi(_) = op {
        let follows_phi = body.prev_inst(at.id).is_none_or(|previous| matches!(body.inst(previous).op, Op::Phi(_)));
        ensure!(follows_phi && !past_phis, "phis must come first in their block");
    } else if op.is_exception_pad() {
        ensure!(!past_phis, "`{}` must come first in its block, after the phis", op.mnemonic());
        ensure!(at.block != at.function.entry, "`{}` cannot be in the entry block", op.mnemonic());
    }
    if at.inst.ty == TypeId::VOID {
        ensure!(body.name(at.id.into()).is_empty(), "an instruction without a result cannot have a name");
    }
    Ok(())
}
