//! Turning the constant expressions that a release has removed into instructions, in LLVM's order and with its names.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use alloc::{format, vec};

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BlockId, Const, ConstId, Gep, IdSet, InstId, Limit, Limits, Module, Op, TypeId, Value};
use hashbrown::{HashMap, HashSet};

use super::release::Change;
use crate::Result;

pub(super) fn expand_retired(module: &mut Cow<'_, Module>, limits: &Limits) -> Result<()> {
    let Some(covered) = retired_and_their_users(module) else { return Ok(()) };
    let mut expander = Expander { covered, limits, cost: 0, names: HashSet::new(), suffix: 0 };
    let functions: Vec<_> = module
        .bodies()
        .filter(|(_, body)| body.insts().any(|inst| body.operands(inst).iter().any(|&value| expander.covers(value))))
        .map(|(function, _)| function)
        .collect();
    functions.into_iter().try_for_each(|function| module.to_mut().edit(function, |editor| expander.expand_body(editor)))
}

/// There is no set if there are none.
fn retired_and_their_users(module: &Module) -> Option<IdSet<ConstId>> {
    let (release, mut covered) = (module.dialect().release(), None::<IdSet<ConstId>>);
    for id in module.constants() {
        let constant = module.constant(id);
        let is_retired = match constant {
            Const::Expr(Op::Gep(gep), _) => {
                matches!(module.vector_len(gep.source), Some((_, true))) && Change::NoScalableConstantGep.is_in(release)
            }
            Const::Expr(op, _) => !release.has_constant_expression(&op),
            Const::Aggregate(_) => false,
            _ => continue,
        };
        let mut parts = constant.operands().iter().filter_map(|operand| operand.as_const());
        if is_retired || covered.as_ref().is_some_and(|covered| parts.any(|part| covered.contains(part))) {
            covered.get_or_insert_default().insert(id);
        }
    }
    covered
}

struct Expander<'l> {
    covered: IdSet<ConstId>,
    limits: &'l Limits,
    cost: u64,
    /// The names that this body has without a number, and the last number that it has used.
    names: HashSet<&'static str>,
    suffix: u64,
}

impl Expander<'_> {
    fn covers(&self, value: Value) -> bool {
        value.as_const().is_some_and(|id| self.covered.contains(id))
    }

    fn expand_body(&mut self, editor: &mut Editor<'_>) -> Result<()> {
        (self.names, self.suffix) = (HashSet::new(), 0);
        self.split_edges(editor);
        // A phi must have one value for each block, however many edges come from there.
        let mut incoming = HashMap::new();
        for user in editor.body().insts().collect::<Vec<_>>() {
            for position in 0..editor.body().operands(user).len() {
                let value = editor.body().operands(user)[position];
                if !self.covers(value) {
                    continue;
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

    /// A division must not run on the other paths out of a phi's predecessor.
    fn split_edges(&mut self, editor: &mut Editor<'_>) {
        let (body, mut edges) = (editor.body(), Vec::new());
        let can_split = |&(from, _): &(BlockId, BlockId)| {
            body.last_inst(from).is_some_and(|last| matches!(body.inst(last).op, Op::Br | Op::Switch))
        };
        for user in body.insts() {
            let positions = (0..).zip(body.operands(user)).filter(|&(_, &value)| self.covers(value));
            edges.extend(positions.filter_map(|(position, _)| edge_of(editor, user, position)).filter(can_split));
        }
        if !edges.is_empty() {
            for block in editor.split_edges(&edges) {
                if editor.body().name(block.into()).is_empty() {
                    self.name(editor, block.into(), "phi.constexpr");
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
                self.cost += 1 + constant.operands().len() as u64;
                self.limits.check(Limit::Expansion, self.cost)?;
                stack.push((value, true));
                stack.extend(
                    constant.operands().iter().rev().filter(|&&part| self.covers(part)).map(|&part| (part, false)),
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
            self.name(editor, whole, "constexpr.ins");
        }
        whole
    }

    fn add(&mut self, editor: &mut Editor<'_>, op: Op, ty: TypeId, operands: &[Value], next: InstId) -> Value {
        let result = editor.before(next).with_location(None).insert(op, ty, operands).into();
        self.name(editor, result, "constexpr");
        result
    }

    fn name(&mut self, editor: &mut Editor<'_>, value: Value, stem: &'static str) {
        if self.names.insert(stem) {
            editor.set_name(value, stem);
        } else {
            self.suffix += 1;
            editor.set_name(value, format!("{stem}{}", self.suffix));
        }
    }
}

/// The edge along which a phi gets the value at `position`.
fn edge_of(editor: &Editor<'_>, user: InstId, position: usize) -> Option<(BlockId, BlockId)> {
    let body = editor.body();
    let from = body.operands(user).get(position + 1).filter(|_| matches!(body.inst(user).op, Op::Phi(_)))?;
    Some((from.as_block().filter(|&from| body.has_block(from))?, body.block_of(user)?))
}
