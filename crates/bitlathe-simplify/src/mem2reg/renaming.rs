//! Giving each load the value that reaches it, and erasing the locals.
//!
//! With the phis in place, the value of a local at the start of a block is the one at the end of its immediate dominator.
//! So one walk of the dominator tree is enough, if it undoes the assignments of each subtree that it leaves.

use alloc::vec::Vec;

use bitlathe_ir::analysis::{ControlFlowGraph, DominatorTree};
use bitlathe_ir::debug_info::dwarf::{OP_BIT_PIECE, OP_CONSTU, OP_DEREF, OP_FRAGMENT, OP_SWAP, OP_XDEREF};
use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BlockId, Const, InstId, Meta, MetaId, Module, Node, Value};
use smallvec::SmallVec;

use super::locals::{Action, Local, Promotable};

/// A source variable that lived in a local, with the expression that describes it by the local's value.
struct SourceVariable {
    variable: MetaId,
    expression: MetaId,
    location: Option<MetaId>,
}

/// A phi that was added for a local.
struct NewPhi {
    block: BlockId,
    local: usize,
    phi: Value,
}

struct Renamer<'a, 'm> {
    editor: &'a mut Editor<'m>,
    /// By local: `undef` of its type, the value that it has at this point, and the source variables in it.
    undefined: Vec<Value>,
    current: Vec<Value>,
    variables: Vec<SmallVec<[SourceVariable; 1]>>,
    /// Each local that was assigned on the way from the entry to this block, with the value that it had before.
    undo: Vec<(usize, Value)>,
}

/// Promotes every local. `sites` lists the blocks that need phis, sorted.
pub(super) fn promote(
    editor: &mut Editor<'_>,
    graph: &ControlFlowGraph,
    tree: &DominatorTree,
    locals: &Promotable,
    sites: &[(BlockId, u32)],
) {
    let undefined: Vec<Value> =
        locals.list.iter().map(|local| editor.module_mut().intern_const(local.ty, Const::Undef)).collect();
    let variables = locals.list.iter().map(|local| take_declares(editor, local)).collect();
    let phis: Vec<NewPhi> =
        sites.iter().filter_map(|&(block, local)| add_phi(editor, block, local as usize, locals)).collect();
    let phis_in =
        |block| phis[phis.partition_point(|new| new.block < block)..].iter().take_while(move |new| new.block == block);
    let mut renamer = Renamer { editor, current: undefined.clone(), undefined, variables, undo: Vec::new() };

    // The blocks from the entry down to the current one, each with the length of `undo` when it was entered.
    let mut path: Vec<(BlockId, usize)> = Vec::new();
    for &block in tree.preorder() {
        while let Some((_, length)) = path.pop_if(|(above, _)| !tree.dominates(*above, block)) {
            renamer.undo_to(length);
        }
        path.push((block, renamer.undo.len()));
        let start = renamer.editor.body().first_insertion_point(block);
        phis_in(block).for_each(|new| renamer.assign(new.local, new.phi, start));
        renamer.rewrite_block(block, locals);
        for new in graph.successors(block).iter().flat_map(|&successor| phis_in(successor)) {
            renamer.editor.add_incoming(new.phi, renamer.current[new.local], block);
        }
    }

    // Unreachable blocks have no values, but a phi still needs an entry for each of their edges.
    renamer.undo_to(0);
    let unreachable: Vec<BlockId> = renamer.editor.body().blocks().filter(|&block| !tree.is_reachable(block)).collect();
    for block in unreachable {
        for new in graph.successors(block).iter().flat_map(|&successor| phis_in(successor)) {
            renamer.editor.add_incoming(new.phi, renamer.undefined[new.local], block);
        }
        let accesses: Vec<InstId> =
            renamer.editor.body().block_insts(block).filter(|&inst| locals.actions[inst].is_some()).collect();
        accesses.into_iter().for_each(|inst| renamer.editor.erase(inst));
    }
    for local in &locals.list {
        local.addresses.iter().rev().for_each(|&address| editor.erase(address));
    }
}

/// Adds a phi without entries, named after the local.
fn add_phi(editor: &mut Editor<'_>, block: BlockId, index: usize, locals: &Promotable) -> Option<NewPhi> {
    let (local, first) = (&locals.list[index], editor.body().first_inst(block)?);
    let phi = editor.before(first).with_location(None).phi(local.ty, &[]);
    let name: SmallVec<[u8; 32]> = editor.module().str(editor.body().name(local.addresses[0].into())).into();
    editor.set_name(phi, name);
    Some(NewPhi { block, local: index, phi })
}

impl Renamer<'_, '_> {
    fn rewrite_block(&mut self, block: BlockId, locals: &Promotable) {
        let mut next = self.editor.body().first_inst(block);
        while let Some(inst) = next {
            next = self.editor.body().next_inst(inst);
            let Some((action, local)) = locals.actions[inst] else { continue };
            let local = local as usize;
            match action {
                Action::Load => self.editor.replace_all_uses(inst, self.current[local]),
                Action::Store => self.assign(local, self.editor.body().operands(inst)[0], Some(inst)),
                Action::Reset => self.assign(local, self.undefined[local], None),
            }
            self.editor.erase(inst);
        }
    }

    /// Gives a local a new value, and tells the debugger so just before `place`.
    fn assign(&mut self, local: usize, value: Value, place: Option<InstId>) {
        self.undo.push((local, core::mem::replace(&mut self.current[local], value)));
        let Some(place) = place else { return };
        for source in &self.variables[local] {
            self.editor.before(place).with_location(source.location).debug_value(
                value,
                source.variable,
                source.expression,
            );
        }
    }

    fn undo_to(&mut self, length: usize) {
        for (local, value) in self.undo.drain(length..).rev() {
            self.current[local] = value;
        }
    }
}

/// Erases the debug info that gives the address of a local, and returns the source variables that it named.
fn take_declares(editor: &mut Editor<'_>, local: &Local) -> SmallVec<[SourceVariable; 1]> {
    let take = |&declare: &InstId| {
        let (found, location) =
            (editor.body().as_debug_variable(editor.module(), declare)?, editor.body().inst(declare).location);
        editor.erase(declare);
        let expression = value_expression(editor.module_mut(), found.expression)?;
        Some(SourceVariable { variable: found.variable, expression, location })
    };
    local.declares.iter().filter_map(take).collect()
}

/// Turns an expression about the address of a local into one about its value. One that computes an offset has no such form.
fn value_expression(module: &mut Module, expression: MetaId) -> Option<MetaId> {
    let node = module.node(expression)?;
    // On GPUs, Clang starts with these operations to say which address space the address is in.
    let rest = match node.tail() {
        [OP_CONSTU, _, OP_SWAP, OP_XDEREF, rest @ ..] => rest,
        all => all,
    };
    let header = &node.words()[..node.words().len() - node.tail().len()];
    let (shape, words) = (node.shape(), [header, rest].concat());
    matches!(rest, [] | [OP_DEREF] | [OP_FRAGMENT | OP_BIT_PIECE, _, _])
        .then(|| module.add_meta(Meta::Node(Node::new(shape, false, &words))))
}
