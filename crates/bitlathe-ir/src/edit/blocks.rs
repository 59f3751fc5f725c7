//! Changing control flow. Edges change in batches, since each batch takes a pass over the phis.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::Editor;
use crate::{BlockId, IdSet, InstId, Op, Value};

/// An edge of the control-flow graph, as its source and its target.
type Edge = (BlockId, BlockId);

/// Blocks.
impl Editor<'_> {
    /// Adds an empty block at the end.
    pub fn append_block(&mut self) -> BlockId {
        self.body.append_block()
    }

    /// Adds a block on each edge, given as source and target, and returns them in that order.
    ///
    /// Parallel edges, as a `switch` can have, share one block. An unwind edge, or one that leaves an `indirectbr` or a
    /// `callbr`, cannot validly be split.
    pub fn split_edges(&mut self, edges: &[(BlockId, BlockId)]) -> Vec<BlockId> {
        let original: Vec<InstId> = self.body.insts().collect();
        let mut middles: HashMap<Edge, BlockId> = HashMap::new();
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

    fn add_middle(&mut self, (source, target): Edge) -> BlockId {
        let middle = self.body.create_block();
        self.body.place_block(middle, self.body.next_block(source));
        let location = self.body.last_inst(source).and_then(|branch| self.body.inst(branch).location);
        self.at_end(middle).with_location(location).br(target);
        middle
    }

    /// Erases the blocks that cannot be reached from the entry, and then [prunes the phis](Self::prune_phis).
    ///
    /// A block for which `has_address` holds, because a `blockaddress` names it, stays as a lone `unreachable`.
    pub fn erase_unreachable_blocks(&mut self, mut has_address: impl FnMut(BlockId) -> bool) {
        let mut reached = IdSet::default();
        let mut pending: Vec<BlockId> = self.body.entry().into_iter().collect();
        while let Some(block) = pending.pop() {
            if reached.insert(block) {
                pending.extend(self.body.successors(block));
            }
        }
        let unreached: Vec<BlockId> = self.body.blocks().filter(|&block| !reached.contains(block)).collect();
        for block in unreached {
            while let Some(inst) = self.body.last_inst(block) {
                self.erase(inst);
            }
            if has_address(block) {
                self.at_end(block).unreachable();
            } else {
                self.body.erase_block(block);
            }
        }
        self.prune_phis();
    }

    /// Removes the entries of phis whose edges are gone. Call it once, after changing any number of terminators.
    pub fn prune_phis(&mut self) {
        let mut edges: HashMap<Edge, usize> = HashMap::new();
        for source in self.body.blocks() {
            self.body.successors(source).for_each(|target| *edges.entry((source, target)).or_default() += 1);
        }
        let phis: Vec<InstId> =
            self.body.insts().filter(|&inst| matches!(self.body.inst(inst).op, Op::Phi(_))).collect();
        for phi in phis {
            let mut seen: HashMap<Value, usize> = HashMap::new();
            let has_edge = |&&[_, source]: &&[Value; 2]| {
                let edge = source.as_block().zip(self.body.block_of(phi));
                let entries = seen.entry(source).or_default();
                *entries += 1;
                edge.and_then(|edge| edges.get(&edge)).is_some_and(|count| *entries <= *count)
            };
            let (entries, _) = self.body.operands(phi).as_chunks();
            let kept: Vec<Value> = entries.iter().filter(has_edge).flatten().copied().collect();
            if kept.is_empty() {
                self.erase(phi);
            } else if kept.len() < self.body.operands(phi).len() {
                self.set_operands(phi, &kept);
            }
        }
    }
}
