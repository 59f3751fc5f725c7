//! Turns constant expressions into instructions.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;

use super::budget::GrowthBudget;
use super::builder::Builder;
use super::editor::Editor;
use super::sites::{OperandSite, OperandSites};
use super::uses::Use;
use crate::{Const, ConstId, Gep, GlobalId, IdMap, IdSet, LimitExceeded, Limits, Module, Op, Value};

/// Turns each constant expression in an instruction's operands into instructions, innermost first, ahead of that user.
///
/// A constant struct, array or vector with an expression in it is rebuilt by `insertvalue` or `insertelement`. For a
/// phi, the instructions go at the end of the incoming block, or in a new block on the edge if they can trap.
/// [Fixed operands](super::fixed_constants), initializers and metadata stay as they are.
///
/// # Errors
/// If it would add more instructions than [`Limit::Expansion`](crate::Limit::Expansion) allows. The module is then
/// unchanged.
pub fn expand_constant_expressions(module: &mut Module, limits: &Limits) -> Result<(), LimitExceeded> {
    let mut expansion = Expansion::new(module, IdSet::default(), true);
    for function in expansion.plan(module, &[], limits)? {
        module.edit(function, |editor| expansion.expand_body(editor, |_, global| global.into()));
    }
    Ok(())
}

/// Expands the constants that mention certain globals, so that instructions can compute those addresses instead.
///
/// Constants are expanded as by [`expand_constant_expressions`], but only as deep as such a global lies. The methods
/// take a function `address` that adds the instructions for one mention of one global, and returns their result.
#[derive(Debug)]
pub struct Expansion {
    globals: IdSet<GlobalId>,
    sites: OperandSites,
    /// For each constant that is to be expanded, the range of `parts` that belongs to it.
    covered: IdMap<ConstId, Option<Range<u32>>>,
    /// The operands of those constants that need expanding too, with their positions. Keeping them apart means that a use
    /// of a large table does not visit all its other elements.
    parts: Vec<(u32, Value)>,
    /// For an aggregate, the constant that has `undef` in place of its parts. It is made when first needed.
    skeletons: IdMap<ConstId, Option<Value>>,
    /// For each constant, the number of the last walk that met it, so that one walk expands a shared constant only once.
    walks: IdMap<ConstId, u64>,
    walk: u64,
    results: IdMap<ConstId, Option<Value>>,
}

impl Expansion {
    /// Prepares to expand the constants that the module has now, where they mention one of `globals`.
    pub fn of_globals(module: &Module, globals: impl IntoIterator<Item = GlobalId>) -> Self {
        Self::new(module, globals.into_iter().collect(), false)
    }

    fn new(module: &Module, globals: IdSet<GlobalId>, every_expression: bool) -> Self {
        let mut this = Self {
            globals,
            sites: OperandSites::new(module),
            covered: IdMap::default(),
            parts: Vec::new(),
            skeletons: IdMap::default(),
            walks: IdMap::default(),
            walk: 0,
            results: IdMap::default(),
        };
        for id in module.constants() {
            let constant @ (Const::Expr(_, operands) | Const::Aggregate(operands)) = module.constant(id) else {
                continue;
            };
            let start = this.parts.len() as u32;
            for (position, &operand) in (0..).zip(operands) {
                if this.covers(operand) {
                    this.parts.push((position, operand));
                }
            }
            let parts = start..this.parts.len() as u32;
            if !parts.is_empty() || (every_expression && matches!(constant, Const::Expr(..))) {
                this.covered[id] = Some(parts);
            }
        }
        this
    }

    /// Whether `value` is one of the globals, or a constant that would be expanded.
    pub fn covers(&self, value: Value) -> bool {
        match value.as_const() {
            Some(id) => self.covered[id].is_some(),
            None => value.as_global().is_some_and(|global| self.globals.contains(global)),
        }
    }

    /// The functions with something to expand.
    ///
    /// # Errors
    /// If expanding them, and each of `values` once, would add more instructions than
    /// [`Limit::Expansion`](crate::Limit::Expansion) allows.
    pub fn plan(&mut self, module: &Module, values: &[Value], limits: &Limits) -> Result<Vec<GlobalId>, LimitExceeded> {
        let (mut functions, mut budget) = (Vec::new(), GrowthBudget::new(limits));
        let mut charge = |this: &mut Self, value| budget.spend(this.cost(module, value));
        values.iter().try_for_each(|&value| charge(self, value))?;
        for (function, body) in module.bodies() {
            let mut found = self.sites.in_body(module, body, |value| self.covers(value));
            found.retain(|&(_, site)| site != OperandSite::Fixed);
            found.iter().try_for_each(|&(Use { user, position }, _)| charge(self, body.operands(user)[position]))?;
            functions.extend(found.first().map(|_| function));
        }
        Ok(functions)
    }

    /// Estimates how many instructions `value` becomes. A global counts as two. Every eight operands of an instruction
    /// count as one more instruction, so that the limit bounds memory too.
    fn cost(&mut self, module: &Module, value: Value) -> u64 {
        let address_cost = |value: Value| if value.as_global().is_some() { 2 } else { 0 };
        let cost = |this: &Self, id| {
            let own = match module.constant(id) {
                Const::Expr(_, operands) => 1 + operands.len() / 8,
                _ => this.parts(id).len(),
            };
            own as u64 + this.parts(id).iter().map(|&(_, part)| address_cost(part)).sum::<u64>()
        };
        address_cost(value) + self.innermost_first(value).into_iter().map(|id| cost(self, id)).sum::<u64>()
    }

    /// Expands every operand in a body that is not [fixed](super::fixed_constants).
    pub fn expand_body(
        &mut self,
        editor: &mut Editor<'_>,
        mut address: impl FnMut(&mut Builder<'_, '_>, GlobalId) -> Value,
    ) {
        // A phi must have one value for each block, however many edges come from there.
        let mut incoming = HashMap::new();
        for (Use { user, position }, site) in self.sites_after_splitting(editor) {
            let OperandSite::Before(next) = site else { continue };
            let (value, location) = (editor.body().operands(user)[position], editor.body().inst(user).location);
            let mut expand =
                || self.expand_value(&mut editor.before(next).with_location(location), value, &mut address);
            let expanded =
                if next == user { expand() } else { *incoming.entry((user, next, value)).or_insert_with(expand) };
            editor.set_operand(user, position, expanded);
        }
    }

    fn sites_after_splitting(&self, editor: &mut Editor<'_>) -> Vec<(Use, OperandSite)> {
        let find = |editor: &Editor<'_>| self.sites.in_body(editor.module(), editor.body(), |value| self.covers(value));
        let found = find(editor);
        let as_edge = |&(_, site): &(Use, OperandSite)| match site {
            OperandSite::Edge(source, target) => Some((source, target)),
            _ => None,
        };
        let edges: Vec<_> = found.iter().filter_map(as_edge).collect();
        if edges.is_empty() {
            return found;
        }
        editor.split_edges(&edges);
        find(editor)
    }

    /// Adds the instructions that compute `value`, and returns their result. What is not covered is returned as it is.
    pub fn expand_value(
        &mut self,
        build: &mut Builder<'_, '_>,
        value: Value,
        mut address: impl FnMut(&mut Builder<'_, '_>, GlobalId) -> Value,
    ) -> Value {
        let mut result_of = |this: &Self, build: &mut Builder<'_, '_>, value: Value| match value.as_global() {
            Some(global) if this.globals.contains(global) => address(build, global),
            _ => value.as_const().and_then(|id| this.results[id]).unwrap_or(value),
        };
        for id in self.innermost_first(value) {
            let parts = self.parts(id).iter().map(|&(position, part)| (position, result_of(self, build, part)));
            let parts: Vec<_> = parts.collect();
            self.results[id] = Some(match build.module().constant(id) {
                Const::Expr(op, operands) => {
                    let mut operands = operands.to_vec();
                    parts.into_iter().for_each(|(position, part)| operands[position as usize] = part);
                    build.insert(as_instruction(op), build.module().const_type(id), &operands).into()
                }
                _ => self.rebuild_aggregate(build, id, &parts),
            });
        }
        result_of(self, build, value)
    }

    fn rebuild_aggregate(&mut self, build: &mut Builder<'_, '_>, id: ConstId, parts: &[(u32, Value)]) -> Value {
        let skeleton = self.skeletons[id].unwrap_or_else(|| self.skeleton(build.module_mut(), id));
        self.skeletons[id] = Some(skeleton);
        let is_vector = build.module().vector_len(build.type_of(skeleton)).is_some();
        parts.iter().fold(skeleton, |aggregate, &(position, part)| {
            if is_vector {
                build.insert_lane(aggregate, position, part)
            } else {
                build.insert_value(aggregate, part, &[position.into()])
            }
        })
    }

    fn skeleton(&self, module: &mut Module, id: ConstId) -> Value {
        let mut elements = module.constant(id).operands().to_vec();
        for &(position, part) in self.parts(id) {
            elements[position as usize] = module.intern_const(module.type_of(part), Const::Undef);
        }
        module.intern_const(module.const_type(id), Const::Aggregate(&elements))
    }

    fn parts(&self, id: ConstId) -> &[(u32, Value)] {
        self.covered[id].as_ref().map_or(&[], |run| &self.parts[run.start as usize..run.end as usize])
    }

    /// The covered constants in `root`, each once and after its parts.
    fn innermost_first(&mut self, root: Value) -> Vec<ConstId> {
        self.walk += 1;
        let mut order = Vec::new();
        let mut stack: Vec<_> = root.as_const().filter(|_| self.covers(root)).map(|id| (id, 0)).into_iter().collect();
        while let Some((id, next_part)) = stack.pop() {
            let Some(&(_, part)) = self.parts(id).get(next_part) else {
                order.push(id);
                continue;
            };
            stack.push((id, next_part + 1));
            if let Some(part) = part.as_const().filter(|&part| self.walks[part] != self.walk) {
                self.walks[part] = self.walk;
                stack.push((part, 0));
            }
        }
        order
    }
}

/// The operation without `inrange`, which only a constant expression may have.
fn as_instruction(op: Op) -> Op {
    match op {
        Op::Gep(gep) => Op::Gep(Gep::new(gep.source, gep.flags)),
        _ => op,
    }
}
