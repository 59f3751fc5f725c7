//! A function's blocks: their shape, the operands of their instructions, branches, phis and dominance.

use alloc::vec::Vec;
use core::cell::OnceCell;

use super::attributes::Kinds;
use super::cause::{Check, Site, cause, ensure, same_type};
use super::constants::Holds;
use super::dominators::refill;
use super::flow::Flow;
use super::operations::wrong_operands;
use super::release::Rule;
use super::types::Class;
use super::worker::Worker;
use crate::{
    AttrKind, BlockId, Body, CallForm, Const, GlobalId, Id, Inst, InstId, Op, Signature, Slot, TypeId, Value, ValueKind,
};

/// Buffers that are reused from one body to the next.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) flow: Flow,
    /// The funclet pads and catchswitches of this body.
    pub(super) pads: Vec<InstId>,
    /// The type that this body's landing pads and resumes agree on.
    pub(super) exception: Option<TypeId>,
    pub(super) has_swift_error: bool,
    /// By instruction: whether the walk has passed it.
    passed: Vec<bool>,
    operand_types: Vec<TypeId>,
    sorted: Vec<(u32, Value)>,
}

/// The function that is being checked.
pub(super) struct Function<'m> {
    pub(super) id: GlobalId,
    pub(super) body: &'m Body,
    pub(super) signature: Signature<'m>,
    /// The kinds of attribute anywhere on it.
    pub(super) attrs: Kinds,
    /// By block: the exception pad that opens it.
    pub(super) pads: OnceCell<Vec<Option<InstId>>>,
    entry: BlockId,
    hides_args: bool,
}

/// The instruction that is being checked.
pub(super) struct At<'m> {
    pub(super) function: &'m Function<'m>,
    pub(super) block: BlockId,
    pub(super) id: InstId,
    pub(super) inst: &'m Inst,
    pub(super) operands: &'m [Value],
}

impl Function<'_> {
    pub(super) fn site(&self, inst: InstId) -> Site {
        Site { global: Some(self.id), inst: Some(inst), node: None }
    }

    /// The operation that defines a value, if an instruction does.
    pub(super) fn op_of(&self, value: Value) -> Option<&Op> {
        value.as_inst().map(|inst| &self.body.inst(inst).op)
    }
}

impl At<'_> {
    pub(super) fn site(&self) -> Site {
        self.function.site(self.id)
    }
}

impl<'c> Worker<'c> {
    pub(super) fn check_body(&mut self, id: GlobalId, body: &'c Body) {
        let function = match self.enter(id, body) {
            Ok(function) => function,
            Err(cause) => return self.findings.fatal(Site::global(id), Err(cause)),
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

    fn enter(&mut self, id: GlobalId, body: &'c Body) -> Check<Function<'c>> {
        let (module, global) = (self.cx.module, self.cx.module.global(id));
        same_type("the body", body.signature(), global.value_type())?;
        let signature = module.signature(body.signature()).filter(|_| global.is_function());
        let signature = signature.ok_or_else(|| cause!("only a function can have a body"))?;
        let entry = body.entry().ok_or_else(|| cause!("the body has no blocks"))?;
        let attrs = self.kinds_anywhere(global.attrs);
        self.scratch.flow.reset();
        self.scratch.pads.clear();
        self.scratch.exception = None;
        self.scratch.has_swift_error = attrs.has(AttrKind::SWIFTERROR);
        refill(&mut self.scratch.passed, body.inst_count(), false);
        let is_naked = self.kinds_at(global.attrs, Slot::Function).has(AttrKind::NAKED);
        Ok(Function {
            id,
            body,
            signature,
            attrs,
            pads: OnceCell::new(),
            entry,
            hides_args: is_naked && self.cx.enforces(Rule::NakedArgumentsAreUnused),
        })
    }

    fn check_block(&mut self, function: &Function<'c>, block: BlockId, types: &mut Vec<TypeId>) {
        let body = function.body;
        if body.first_inst(block).is_none() {
            self.findings.fatal(Site::global(function.id), Err(cause!("a block is empty")));
        }
        let mut past_phis = false;
        for id in body.block_insts(block) {
            let at = At { function, block, id, inst: body.inst(id), operands: body.operands(id) };
            self.findings.fatal(at.site(), check_position(&at, past_phis));
            past_phis |= !matches!(at.inst.op, Op::Phi(_) | Op::DebugRecord(_));

            let check = self.check_operands(&at, types).and_then(|()| self.check_inst(&at, types));
            self.findings.fatal(at.site(), check);
            self.check_inst_metadata(&at);
            self.scratch.passed[id.index()] = true;
        }
    }

    /// Checks that each operand exists and can be used here, and collects their types.
    #[inline]
    fn check_operands(&mut self, at: &At<'_>, types: &mut Vec<TypeId>) -> Check {
        let (cx, function) = (self.cx, at.function);
        types.clear();
        for (position, &operand) in at.operands.iter().enumerate() {
            let is_callee = || position == 0 && matches!(at.inst.op, Op::Call(_));
            types.push(match operand.kind() {
                ValueKind::Inst(_) | ValueKind::Arg(_) if self.is_metadata_position(at, position) => {
                    self.check_local_metadata(function, operand)?;
                    TypeId::METADATA
                }
                ValueKind::Inst(definition) => {
                    self.check_dominance(at, position, definition)?;
                    let ty = function.body.inst(definition).ty;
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

    /// A local value that is passed as metadata need not dominate its use.
    fn check_local_metadata(&self, function: &Function<'_>, operand: Value) -> Check {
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
            Some(list) if body.inst(list).op == Op::ArgList => body.operands(list),
            _ => &[operand],
        };
        ensure!(
            values.iter().all(|&value| exists(value)),
            "metadata wraps something that is not a value of this function"
        );
        Ok(())
    }

    #[inline]
    fn check_dominance(&mut self, at: &At<'_>, position: usize, definition: InstId) -> Check {
        let body = at.function.body;
        let Some(home) = body.block_of(definition) else {
            return Err(cause!("it uses an instruction that is in no block"));
        };
        let is_phi = matches!(at.inst.op, Op::Phi(_));
        if home == at.block && !is_phi && self.scratch.passed[definition.index()] {
            return Ok(());
        }
        ensure!(body.has_block(home), "it uses an instruction whose block is not in the function");
        // A phi uses its value at the end of the predecessor.
        let incoming = is_phi.then(|| at.operands.get(position + 1)?.as_block().filter(|&from| body.has_block(from)));
        let place = incoming.flatten().unwrap_or(at.block);
        let flow = &mut self.scratch.flow;
        let dominates = match (&body.inst(definition).op, body.operands(definition)) {
            // The result of an invoke exists only along its normal edge.
            (Op::Call(call), &[.., normal, _]) if call.form == CallForm::Invoke => {
                normal.as_block().filter(|&normal| body.has_block(normal)).is_none_or(|normal| {
                    (is_phi && (place, at.block) == (home, normal)) || flow.edge_dominates(body, home, normal, place)
                })
            }
            _ if home == place => is_phi || !flow.is_reachable(body, place),
            _ => home == at.function.entry || flow.dominates(body, home, place),
        };
        ensure!(dominates || definition != at.id, "only a phi may use its own result");
        ensure!(dominates, "{} does not dominate this use", Value::from(definition));
        Ok(())
    }

    #[inline]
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
                    self.cx.types[address].is_scalar(Class::Pointer),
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
        ensure!(self.cx.types[ty].is_scalar(Class::Int), "`switch` does not work on {}", ty);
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
        let predecessors = self.scratch.flow.predecessors(at.function.body, at.block);
        ensure!(
            entries.len() == predecessors.len(),
            "the edges into the block number {}, and the phi's entries {}",
            predecessors.len(),
            entries.len()
        );
        entries.sort_unstable_by_key(|&(from, _)| from);
        ensure!(
            entries.iter().map(|(from, _)| from).eq(predecessors),
            "the phi's entries are not the block's predecessors"
        );
        ensure!(
            entries.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1),
            "the phi has two values for one predecessor"
        );
        Ok(())
    }
}

#[inline]
fn check_position(at: &At<'_>, past_phis: bool) -> Check {
    let (body, op) = (at.function.body, &at.inst.op);
    match (op.is_terminator(), body.next_inst(at.id).is_none()) {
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
    if body.has_names() && at.inst.ty == TypeId::VOID {
        ensure!(body.name(at.id.into()).is_empty(), "an instruction without a result cannot have a name");
    }
    Ok(())
}

/// Checks the operands that an instruction passes control to.
#[inline]
pub(super) fn check_targets(at: &At<'_>, targets: &[Value]) -> Check {
    for target in targets {
        let block = target.as_block().ok_or_else(|| cause!("a target is not a block"))?;
        ensure!(block != at.function.entry, "nothing may branch to the entry block");
    }
    Ok(())
}
