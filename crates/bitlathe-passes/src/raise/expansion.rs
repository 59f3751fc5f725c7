//! Turning the constant expressions that a release has removed into instructions, in LLVM's order and with its names.

use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{
    BlockId, Body, Const, ConstId, Escaped, Gep, GlobalId, Id, InstId, Meta, MetaId, Module, Op, Release, Source,
    TypeId, Value,
};
use hashbrown::HashMap;

use super::local_names::FreshNames;
use super::refusals::refusal;
use super::state::{ExpansionMemory, Raising};
use crate::Result;

/// The first release that removed a constant expression.
pub(super) const FIRST_REMOVAL: Release = Release::major(15);

/// The release from which a constant `getelementptr` cannot step over a scalable vector.
const NO_SCALABLE_STEPS: Release = Release::major(17);

impl ExpansionMemory {
    fn of(module: &Module, to: Release) -> Self {
        let mut memory = Self::default();
        memory.catch_up(module, to);
        memory
    }

    /// Looks at the constants that have been decoded since the last call. Their operands always come before them.
    fn catch_up(&mut self, module: &Module, to: Release) {
        for id in self.constants_seen.advance(module.constants().len()).map(ConstId::from_index) {
            let constant = module.constant(id);
            let is_removed = match constant {
                Const::Expr(Op::Gep(gep), _) => {
                    matches!(module.vector_len(gep.source), Some((_, true))) && to >= NO_SCALABLE_STEPS
                }
                Const::Expr(op, _) => !to.has_constant_expression(&op),
                Const::Aggregate(_) => false,
                _ => continue,
            };
            if is_removed || (self.has_removed && constant.operands().iter().any(|&part| self.covers(part))) {
                self.removed.insert(id);
                self.has_removed = true;
            }
        }
    }

    fn covers(&self, value: Value) -> bool {
        value.as_const().is_some_and(|id| self.removed.contains(id))
    }

    fn is_used_in(&self, body: &Body) -> bool {
        self.has_removed && body.insts().any(|inst| body.operands(inst).iter().any(|&value| self.covers(value)))
    }
}

pub(super) fn any_is_in_code(module: &Module, to: Release) -> bool {
    let memory = ExpansionMemory::of(module, to);
    memory.has_removed && module.bodies().any(|(_, body)| memory.is_used_in(body))
}

pub(super) fn any_is_in_metadata(module: &Module, to: Release) -> bool {
    let memory = ExpansionMemory::of(module, to);
    memory.has_removed && module.metas().filter_map(|id| module.meta_value(id)).any(|value| memory.covers(value))
}

/// Metadata cannot hold an instruction, so LLVM makes such a value `poison`.
pub(super) fn clear_in_metadata(raising: &mut Raising, module: &mut Module, id: MetaId) {
    let Some(value) = module.meta_value(id) else { return };
    raising.expansion.catch_up(module, raising.target.release());
    if raising.expansion.covers(value) {
        let poison = module.intern_const(module.type_of(value), Const::Poison);
        module.set_meta(id, Meta::Value(poison));
    }
}

pub(super) fn expand(raising: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    let (memory, module) = (&mut raising.expansion, source.module_mut());
    memory.catch_up(module, raising.target.release());
    if !module.body(id).is_some_and(|body| memory.is_used_in(body)) {
        return Ok(());
    }
    let mut expander = Expander { memory, budget: &mut raising.budget, names: FreshNames::default() };
    module.edit(id, |editor| expander.expand_body(editor))
}

/// The expansion of one body.
struct Expander<'r> {
    memory: &'r ExpansionMemory,
    budget: &'r mut GrowthBudget,
    names: FreshNames,
}

impl Expander<'_> {
    fn expand_body(&mut self, editor: &mut Editor<'_>) -> Result<()> {
        self.split_edges(editor);
        // A phi must have the same value on all edges from one block, so those edges share one expansion.
        let mut incoming = HashMap::new();
        for user in editor.body().insts().collect::<Vec<_>>() {
            for position in 0..editor.body().operands(user).len() {
                let value = editor.body().operands(user)[position];
                if !self.memory.covers(value) {
                    continue;
                }
                if editor.body().inst(user).op.is_exception_pad() {
                    let (name, pad) =
                        (editor.module().global_name(editor.function()), editor.body().inst(user).op.mnemonic());
                    let cause = format_args!(
                        "in @{}, a `{pad}` holds a constant expression that LLVM has removed",
                        Escaped(name)
                    );
                    // A pad comes first in its block, so there is no place for the instructions.
                    return Err(refusal(cause).about(name));
                }
                let next = edge_of(editor, user, position).and_then(|(from, _)| editor.body().last_inst(from));
                let expanded = match next {
                    None => self.expand(editor, value, user)?,
                    Some(next) if incoming.contains_key(&(user, next)) => incoming[&(user, next)],
                    Some(next) => *incoming.entry((user, next)).or_insert(self.expand(editor, value, next)?),
                };
                editor.set_operand(user, position, expanded);
            }
        }
        Ok(())
    }

    /// Gives a phi's expression a block of its own, since a division must not run on the predecessor's other paths.
    fn split_edges(&mut self, editor: &mut Editor<'_>) {
        let (body, mut edges) = (editor.body(), Vec::new());
        let can_split = |&(from, _): &(BlockId, BlockId)| {
            body.last_inst(from).is_some_and(|last| matches!(body.inst(last).op, Op::Br | Op::Switch))
        };
        for user in body.insts() {
            let positions = (0..).zip(body.operands(user)).filter(|&(_, &value)| self.memory.covers(value));
            edges.extend(positions.filter_map(|(position, _)| edge_of(editor, user, position)).filter(can_split));
        }
        if !edges.is_empty() {
            for block in editor.split_edges(&edges) {
                if editor.body().name(block.into()).is_empty() {
                    self.names.give(editor, block.into(), "phi.constexpr");
                }
            }
        }
    }

    /// Adds the instructions for `root` before `next`: operands first, from left to right, and each once.
    fn expand(&mut self, editor: &mut Editor<'_>, root: Value, next: InstId) -> Result<Value> {
        let (mut results, mut stack) = (HashMap::<Value, Value>::new(), vec![(root, false)]);
        while let Some((value, operands_done)) = stack.pop() {
            let Some(constant) = editor.module().as_constant(value).filter(|_| !results.contains_key(&value)) else {
                continue;
            };
            if !operands_done {
                self.budget.spend(1 + constant.operands().len() as u64)?;
                stack.push((value, true));
                stack.extend(
                    constant
                        .operands()
                        .iter()
                        .rev()
                        .filter(|&&part| self.memory.covers(part))
                        .map(|&part| (part, false)),
                );
                continue;
            }
            let operands: Vec<Value> =
                constant.operands().iter().map(|part| *results.get(part).unwrap_or(part)).collect();
            let ty = editor.module().type_of(value);
            let result = match constant {
                // Only a constant can be `inrange`.
                Const::Expr(Op::Gep(gep), _) => {
                    self.add(editor, Op::Gep(Gep::new(gep.source, gep.flags)), ty, &operands, next)
                }
                Const::Expr(op, _) => self.add(editor, op, ty, &operands, next),
                _ => self.assemble(editor, ty, &operands, next),
            };
            results.insert(value, result);
        }
        Ok(*results.get(&root).unwrap_or(&root))
    }

    fn assemble(&mut self, editor: &mut Editor<'_>, ty: TypeId, elements: &[Value], next: InstId) -> Value {
        let mut whole = editor.module_mut().intern_const(ty, Const::Poison);
        for (position, &element) in (0..).zip(elements) {
            let module = editor.module_mut();
            let (op, operands) = match module.vector_len(ty) {
                Some(_) => (Op::InsertElement, vec![whole, element, module.int(TypeId::I32, position)]),
                None => (Op::InsertValue(module.intern_words(&[position])), vec![whole, element]),
            };
            whole = editor.before(next).with_location(None).insert(op, ty, &operands).into();
            self.names.give(editor, whole, "constexpr.ins");
        }
        whole
    }

    fn add(&mut self, editor: &mut Editor<'_>, op: Op, ty: TypeId, operands: &[Value], next: InstId) -> Value {
        let result = editor.before(next).with_location(None).insert(op, ty, operands).into();
        self.names.give(editor, result, "constexpr");
        result
    }
}

/// The edge along which a phi gets the value at `position`.
fn edge_of(editor: &Editor<'_>, user: InstId, position: usize) -> Option<(BlockId, BlockId)> {
    let body = editor.body();
    let from = body.operands(user).get(position + 1).filter(|_| matches!(body.inst(user).op, Op::Phi(_)))?;
    Some((from.as_block().filter(|&from| body.has_block(from))?, body.block_of(user)?))
}
