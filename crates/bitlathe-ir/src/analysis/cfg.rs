//! The control-flow graph of one body.

use alloc::vec::Vec;

use super::groups::Groups;
use crate::{BlockId, Body, Id};

/// The edges between a body's blocks, in both directions.
///
/// A `switch` with two cases for one block makes two edges, just as the phis of that block have two entries. An edge to
/// a block that is not in the body is left out.
///
/// A pass that changes edges as it goes should ask [`Editor::predecessors`](crate::edit::Editor::predecessors) instead,
/// which is always up to date.
#[derive(Clone, Debug, Default)]
pub struct ControlFlowGraph {
    entry: Option<BlockId>,
    successors: Groups<BlockId>,
    predecessors: Groups<BlockId>,
}

impl ControlFlowGraph {
    /// The graph of `body`.
    pub fn of(body: &Body) -> Self {
        let mut graph = Self::default();
        graph.recompute(body);
        graph
    }

    /// Becomes the graph of `body`, reusing the memory of the previous graph.
    pub fn recompute(&mut self, body: &Body) {
        let successors = (0..body.block_count()).map(BlockId::from_index).map(|block| {
            let is_placed = body.has_block(block);
            body.successors(block).filter(move |&target| is_placed && body.has_block(target))
        });
        self.set_edges(body.entry(), successors);
    }

    /// Becomes the graph in which block number `n` has the `n`th list of successors. Each successor must have a list.
    pub(crate) fn set_edges(
        &mut self,
        entry: Option<BlockId>,
        successors: impl IntoIterator<Item = impl IntoIterator<Item = BlockId>>,
    ) {
        self.entry = entry;
        self.successors.clear();
        successors.into_iter().for_each(|list| self.successors.push(list));
        let reversed = self.successors.numbered().map(|(source, target)| (target.index(), BlockId::from_index(source)));
        self.predecessors.sort_from(self.successors.count(), reversed);
    }

    /// The entry block, unless the body has no blocks.
    pub fn entry(&self) -> Option<BlockId> {
        self.entry
    }

    /// The blocks that `block` passes control to, one for each edge, in the order of its terminator's operands.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.get(block.index())
    }

    /// The blocks that pass control to `block`, one for each edge, sorted by id. Unreachable blocks are included.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.get(block.index())
    }

    /// The blocks that can be reached from the entry, each before its successors except along an edge that closes a
    /// cycle.
    ///
    /// In this order a value's definition comes before all its uses other than phis.
    pub fn reverse_post_order(&self) -> Vec<BlockId> {
        let Some(entry) = self.entry else { return Vec::new() };
        let (mut order, mut seen) = (Vec::new(), alloc::vec![false; self.block_count()]);
        let mut stack = alloc::vec![(entry, self.successors(entry).iter())];
        seen[entry.index()] = true;
        while let Some((block, successors)) = stack.last_mut() {
            // Visiting the last successor first puts a `then` block ahead of its `else` block in the result.
            match successors.rfind(|successor| !seen[successor.index()]) {
                Some(&next) => {
                    seen[next.index()] = true;
                    stack.push((next, self.successors(next).iter()));
                }
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// A bound on the ids of the graph's blocks.
    pub(super) fn block_count(&self) -> usize {
        self.successors.count()
    }
}
