//! A function's blocks: their order, their phis and their terminators.

use alloc::vec::Vec;

use bitlathe_ir::analysis::{Branch, ControlFlowGraph};
use bitlathe_ir::{BinOp, BlockId, Body, Flags, GlobalId, IdMap, InstId, Op as IrOp, Value};
use spirv::{LinkageType, Op, Word};

use super::calls::{self, CallTargets};
use super::signatures::{CallTree, WrittenFunction, start_function};
use super::{arithmetic, atomics, casts, composites, memory};
use crate::assembler::{SpirvType, SpirvValue, universal_limits};
use crate::context::{FunctionEmitter, ModuleEmitter};
use crate::refusal::{Written, literal_name, refuse};

/// Writes a function whose callees have all been written.
pub(super) fn write_function<'m>(
    shared: &mut ModuleEmitter<'m>,
    targets: &mut CallTargets,
    function: GlobalId,
    body: &'m Body,
    is_kernel: bool,
) -> Written<WrittenFunction> {
    let written = start_function(shared, function)?;
    let name = literal_name(shared.module.global_name(function));
    if shared.is_exported(function) && !is_kernel {
        shared.out.link(written.id, name?, LinkageType::Export);
    } else if let Ok(name) = name {
        shared.out.name(written.id, name);
    }

    let mut emitter = FunctionEmitter::new(shared, body);
    emitter.params.clone_from(&written.params);
    let mut walk = BlockWalk {
        emitter,
        targets,
        call_tree: CallTree::default(),
        labels: IdMap::default(),
        phi_operands: Vec::new(),
        leaving: IdMap::default(),
        first_operand: IdMap::default(),
    };
    walk.write_blocks()?;
    let call_tree = CallTree { builtin_variables: walk.emitter.builtin_variables, ..walk.call_tree };
    Ok(WrittenFunction { call_tree, ..written })
}

struct BlockWalk<'w, 'e, 'm> {
    emitter: FunctionEmitter<'e, 'm>,
    targets: &'w mut CallTargets,
    call_tree: CallTree,
    /// The id of each reachable block, and 0 for the others.
    labels: IdMap<BlockId, Word>,
    /// The operands of all phis, those of one phi together.
    phi_operands: Vec<PhiOperand>,
    /// For each block, the positions in `phi_operands` of the values that come from it.
    leaving: IdMap<BlockId, Vec<usize>>,
    first_operand: IdMap<InstId, usize>,
}

/// One incoming value of a phi. It gets its id at the end of its source block, where a pointer can be cast to bytes.
/// That may be before or after the phi is written, so the ids are filled in when the function is complete.
struct PhiOperand {
    value: Value,
    id: Word,
    /// Where in the code the id belongs.
    position: usize,
}

impl BlockWalk<'_, '_, '_> {
    fn write_blocks(&mut self) -> Written<()> {
        let body = self.emitter.body;
        // SPIR-V wants each block after those that dominate it.
        let order = ControlFlowGraph::of(body).reverse_post_order();
        order.iter().for_each(|&block| self.labels[block] = self.emitter.out().new_id());
        for phi in order.iter().flat_map(|&block| body.phis(block)) {
            self.first_operand[phi] = self.phi_operands.len();
            for (value, source) in self.incoming(phi) {
                self.leaving[source].push(self.phi_operands.len());
                self.phi_operands.push(PhiOperand { value, id: 0, position: 0 });
            }
        }

        for &block in &order {
            self.emitter.emit_void(Op::Label, &[self.labels[block]]);
            if Some(block) == body.entry() {
                memory::write_variables(&mut self.emitter, &order)?;
            }
            for inst in body.block_insts(block) {
                if body.inst(inst).op.is_terminator() {
                    for &operand in &self.leaving[block] {
                        self.phi_operands[operand].id =
                            self.emitter.plain_operand(self.phi_operands[operand].value)?.id;
                    }
                }
                if let Some(result) = self.write_instruction(inst)? {
                    self.emitter.results[inst] = result;
                }
            }
        }
        self.emitter.emit_void(Op::FunctionEnd, &[]);
        self.phi_operands.iter().for_each(|operand| self.emitter.out().code.patch(operand.position, operand.id));
        Ok(())
    }

    /// The entries of a phi for the reachable blocks. Legalising has left at most one for each block.
    fn incoming(&self, phi: InstId) -> Vec<(Value, BlockId)> {
        let entries = self.emitter.body.as_phi(phi).into_iter().flat_map(|phi| phi.incoming());
        entries.filter(|&(_, source)| self.labels[source] != 0).collect()
    }

    fn write_instruction(&mut self, inst: InstId) -> Written<Option<SpirvValue>> {
        let emitter = &mut self.emitter;
        let (op, ty) = (emitter.body.inst(inst).op, emitter.body.inst(inst).ty);
        Ok(Some(match (op, emitter.body.operands(inst)) {
            (IrOp::DebugRecord(_) | IrOp::Alloca(_), _) => return Ok(None),
            (IrOp::Ret | IrOp::Br | IrOp::Switch | IrOp::Unreachable, _) => {
                return self.write_terminator(inst).map(|()| None);
            }
            (IrOp::Phi(_), _) => self.write_phi(inst)?,
            (IrOp::Call(_), _) if !op.is_terminator() => {
                return calls::call(emitter, self.targets, &mut self.call_tree, inst);
            }
            (IrOp::Binary(operator, flags), &[left, right]) => {
                let is_sum = matches!(operator, BinOp::FAdd | BinOp::FSub);
                self.call_tree.forbids_contraction |= is_sum && !flags.contains(Flags::CONTRACT);
                arithmetic::binary(emitter, operator, left, right)?
            }
            (IrOp::FNeg(_), &[value]) => {
                let value = emitter.operand(value)?;
                emitter.emit(Op::FNegate, value.ty, &[value.id])
            }
            (IrOp::ICmp(predicate, _), &[left, right]) => {
                arithmetic::compare_integers(emitter, predicate, left, right)?
            }
            (IrOp::FCmp(predicate, _), &[left, right]) => arithmetic::compare_floats(emitter, predicate, left, right)?,
            (IrOp::Select(_), &[condition, then, otherwise]) => {
                arithmetic::select(emitter, condition, then, otherwise)?
            }
            (IrOp::Freeze, &[value]) => arithmetic::freeze(emitter, value)?,
            (IrOp::Cast(cast, _), &[value]) => casts::cast(emitter, cast, value, ty)?,
            (IrOp::ExtractElement, &[vector, index]) => composites::extract_element(emitter, vector, index)?,
            (IrOp::InsertElement, &[vector, lane, index]) => composites::insert_element(emitter, vector, lane, index)?,
            (IrOp::ShuffleVector, &[left, right, mask]) => composites::shuffle(emitter, left, right, mask, ty)?,
            (IrOp::ExtractValue(path), &[aggregate]) => composites::extract_value(emitter, aggregate, path, ty)?,
            (IrOp::InsertValue(path), &[aggregate, member]) => {
                composites::insert_value(emitter, aggregate, member, path)?
            }
            (IrOp::Gep(gep), [base, indices @ ..]) => memory::element_address(emitter, gep, *base, indices, ty)?,
            (IrOp::Load(access), &[pointer]) if access.atomic.is_none() => memory::load(emitter, access, pointer, ty)?,
            (IrOp::Store(access), &[value, pointer]) if access.atomic.is_none() => {
                return memory::store(emitter, access, value, pointer).map(|()| None);
            }
            (IrOp::Load(_) | IrOp::Store(_) | IrOp::AtomicRmw(..) | IrOp::CmpXchg(_), _) => {
                return atomics::atomic_access(emitter, inst);
            }
            (IrOp::Fence(atomic), _) => return atomics::fence(emitter, atomic).map(|()| None),
            (IrOp::VaArg, _) => refuse!("SPIR-V has no va_arg"),
            (IrOp::IndirectBr, _) => refuse!("SPIR-V has no indirect branches"),
            _ => refuse!("SPIR-V has no exceptions, and no calls that branch"),
        }))
    }

    fn write_phi(&mut self, phi: InstId) -> Written<SpirvValue> {
        let ty = self.emitter.ty(self.emitter.body.inst(phi).ty)?;
        let operands: Vec<Word> = self.incoming(phi).iter().flat_map(|&(_, source)| [0, self.labels[source]]).collect();
        // The opcode, the type and the result come before the first pair.
        let first = self.emitter.out().code.end() + 3;
        let own = self.phi_operands[self.first_operand[phi]..].iter_mut().take(operands.len() / 2);
        own.enumerate().for_each(|(number, operand)| operand.position = first + 2 * number);
        Ok(self.emitter.emit(Op::Phi, ty, &operands))
    }

    fn write_terminator(&mut self, inst: InstId) -> Written<()> {
        let (emitter, labels) = (&mut self.emitter, &self.labels);
        let body = emitter.body;
        if let Some(switch) = body.as_switch(inst) {
            universal_limits::SWITCH_CASES.check(switch.cases().count())?;
            let selector = emitter.operand(switch.value)?;
            let words = if emitter.out().type_of_id(selector.ty) == SpirvType::Int(64) { 2 } else { 1 };
            let mut operands = alloc::vec![selector.id, labels[switch.default]];
            for (case, target) in switch.cases() {
                let Some(case) = emitter.module.as_int(case) else { refuse!("a switch has a case that is no number") };
                operands.extend([case as Word, (case >> 32) as Word].into_iter().take(words).chain([labels[target]]));
            }
            emitter.emit_void(Op::Switch, &operands);
            return Ok(());
        }
        match (body.as_branch(inst), body.inst(inst).op, body.operands(inst)) {
            (Some(Branch::Always(target)), ..) => emitter.emit_void(Op::Branch, &[labels[target]]),
            (Some(Branch::Conditional { condition, then, otherwise }), ..) => {
                let condition = emitter.operand(condition)?;
                emitter.emit_void(Op::BranchConditional, &[condition.id, labels[then], labels[otherwise]]);
            }
            (_, IrOp::Ret, &[value]) => {
                let value = emitter.plain_operand(value)?;
                emitter.emit_void(Op::ReturnValue, &[value.id]);
            }
            (_, IrOp::Ret, _) => emitter.emit_void(Op::Return, &[]),
            _ => emitter.emit_void(Op::Unreachable, &[]),
        }
        Ok(())
    }
}
