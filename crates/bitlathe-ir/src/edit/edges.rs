//! Changing the edges of the control-flow graph, together with the phi entries that belong to them.

use alloc::vec::Vec;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::editor::Editor;
use super::uses::Use;
use crate::{BlockId, Call, CallForm, InstId, Op, Value};

/// Edges.
impl Editor<'_> {
    /// The blocks that pass control to `block` now, one for each edge, in no particular order.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let branches = self.uses(block).filter(|used| self.body.inst(used.user).op.is_terminator());
        branches.filter_map(|used| self.body.block_of(used.user))
    }

    /// The block that passes control to `block`, if exactly one edge leads there.
    pub fn single_predecessor(&self, block: BlockId) -> Option<BlockId> {
        let mut predecessors = self.predecessors(block);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// Makes the edges from `source` to `old` lead to `new`.
    ///
    /// The phis of `old` lose their entries for `source`. Each phi of `new` gains entries with the value that `incoming`
    /// gives for that phi, which is asked before anything changes. If `source` leads to `new` already, that must be the
    /// value which the phi has for it.
    pub fn redirect_edges(
        &mut self,
        source: BlockId,
        old: BlockId,
        new: BlockId,
        mut incoming: impl FnMut(&Self, InstId) -> Value,
    ) {
        let edges = self.edge_operands(source, old);
        if edges.is_empty() || old == new {
            return;
        }
        let values: SmallVec<[_; 8]> = self.body.phis(new).map(|phi| (phi, incoming(self, phi))).collect();
        for &Use { user, position } in &edges {
            self.set_operand(user, position, new.into());
            values.iter().for_each(|&(phi, value)| self.add_incoming(phi.into(), value, source));
        }
        self.remove_entries(old, source, usize::MAX);
    }

    /// Removes the edges from `source` to `target`, which the caller knows are never taken, and their phi entries.
    ///
    /// A conditional `br` becomes unconditional, and an `invoke` that loses its unwind edge becomes a `call`. A `switch`
    /// loses those cases and its branch weights, and its default becomes a new unreachable block if need be. An
    /// unconditional `br` becomes `unreachable`. For any other edge, this changes nothing and answers false.
    pub fn remove_edges(&mut self, source: BlockId, target: BlockId) -> bool {
        let edges = self.edge_operands(source, target);
        let Some(&Use { user: terminator, position }) = edges.first() else { return false };
        match (self.body.inst(terminator).op, self.body.operands(terminator)) {
            (Op::Br, _) => {
                let other = self.body.successors(source).find(|&other| other != target);
                match other {
                    Some(other) => self.replace_with_branch(source, other),
                    None => self.replace_with_unreachable(terminator),
                };
            }
            (Op::Switch, _) => self.remove_cases(terminator, &edges),
            (Op::Call(call), [kept @ .., normal, _]) if call.form == CallForm::Invoke && position > kept.len() => {
                let (count, Some(normal)) = (kept.len(), normal.as_block()) else { return false };
                self.truncate_operands(terminator, count);
                self.inst_mut(terminator).op = Op::Call(Call { form: CallForm::Plain, ..call });
                self.set_attachment(terminator, "prof", None);
                let location = self.body.inst(terminator).location;
                self.at_end(source).with_location(location).br(normal);
            }
            _ => return false,
        }
        self.remove_entries(target, source, usize::MAX);
        true
    }

    fn remove_cases(&mut self, switch: InstId, edges: &[Use]) {
        for &Use { position, .. } in edges.iter().rev() {
            if position > 1 {
                self.swap_remove_pair(switch, position - 1);
            } else {
                let nowhere = self.append_block();
                self.at_end(nowhere).unreachable();
                self.set_operand(switch, position, nowhere.into());
            }
        }
        self.set_attachment(switch, "prof", None);
    }

    /// Replaces the terminator of `block` by a `br` to `target`, and returns that.
    ///
    /// One of the old edges to `target` keeps its phi entries, and all other edges lose theirs. If there was no edge to
    /// `target`, the caller must [add the entries](Self::add_incoming). The debug location and `!llvm.loop` are kept.
    pub fn replace_with_branch(&mut self, block: BlockId, target: BlockId) -> InstId {
        let old = self.body.terminator(block).map(|terminator| *self.body.inst(terminator));
        self.erase_terminator(block, Some(target));
        let branch = self.at_end(block).with_location(old.and_then(|old| old.location)).br(target);
        if let Some(hints) = old.and_then(|old| self.module().find_attachment(old.attachments, "llvm.loop")) {
            self.set_attachment(branch, "llvm.loop", Some(hints));
        }
        branch
    }

    /// Replaces `inst` and the rest of its block by `unreachable`, and returns that. The block's edges lose their phi entries.
    ///
    /// # Panics
    /// If `inst` is in no block.
    pub fn replace_with_unreachable(&mut self, inst: InstId) -> InstId {
        let block = self.body.block_of(inst).expect("the instruction to replace is in a block");
        let location = self.body.inst(inst).location;
        self.erase_terminator(block, None);
        while self.body.block_of(inst).is_some()
            && let Some(last) = self.body.last_inst(block)
        {
            self.erase(last);
        }
        self.at_end(block).with_location(location).unreachable()
    }

    /// Erases the terminator of `block`, and the phi entries of all its edges except one to `kept`.
    pub(super) fn erase_terminator(&mut self, block: BlockId, kept: Option<BlockId>) {
        let Some(terminator) = self.body.terminator(block) else { return };
        let mut targets: SmallVec<[BlockId; 4]> = self.body.successors(block).collect();
        targets.sort_unstable();
        for parallel in targets.chunk_by(BlockId::eq) {
            self.remove_entries(parallel[0], block, parallel.len() - usize::from(Some(parallel[0]) == kept));
        }
        self.erase(terminator);
    }

    /// The operands of the terminator of `source` that are `target`.
    fn edge_operands(&self, source: BlockId, target: BlockId) -> SmallVec<[Use; 8]> {
        let terminator = self.body.terminator(source);
        self.operands_naming(target, terminator.into_iter(), |user| Some(user) == terminator)
    }

    /// Adds a block on each edge, given as source and target, and returns the new blocks in that order.
    ///
    /// Parallel edges, as a `switch` can have, share one block. An unwind edge, or one that leaves an `indirectbr` or a
    /// `callbr`, cannot validly be split. This visits the whole body, so give it all the edges at once.
    pub fn split_edges(&mut self, edges: &[(BlockId, BlockId)]) -> Vec<BlockId> {
        let original: Vec<InstId> = self.body.insts().collect();
        let mut middles: HashMap<(BlockId, BlockId), BlockId> = HashMap::new();
        let added = edges.iter().map(|&edge| *middles.entry(edge).or_insert_with(|| self.add_middle(edge))).collect();
        for inst in original {
            let (op, Some(here)) = (self.body.inst(inst).op, self.body.block_of(inst)) else { continue };
            for position in 0..self.body.operands(inst).len() {
                let Some(other) = self.body.operands(inst)[position].as_block() else { continue };
                let edge = if matches!(op, Op::Phi(_)) { (other, here) } else { (here, other) };
                if let Some(&middle) = middles.get(&edge) {
                    self.set_operand(inst, position, middle.into());
                }
            }
        }
        self.prune_phis();
        added
    }

    fn add_middle(&mut self, (source, target): (BlockId, BlockId)) -> BlockId {
        let middle = self.body.create_block();
        self.body.place_block(middle, self.body.next_block(source));
        let location = self.body.last_inst(source).and_then(|branch| self.body.inst(branch).location);
        self.at_end(middle).with_location(location).br(target);
        middle
    }
}
