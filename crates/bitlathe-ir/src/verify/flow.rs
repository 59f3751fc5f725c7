//! Questions about one body's control flow. Most bodies raise none, so each table is built when first needed.

use alloc::vec::Vec;

use super::dominators::{Dominators, Graph, refill};
use crate::{BlockId, Body, Id};

/// Every block that it is asked about must be in the body.
#[derive(Default)]
pub(super) struct Flow {
    graph: Graph,
    dominators: Dominators,
    /// By block: the predecessor, if only one edge comes from outside what the block dominates.
    sole_entries: Vec<Option<Option<u32>>>,
    has_graph: bool,
    has_dominators: bool,
}

fn number(block: BlockId) -> u32 {
    block.index() as u32
}

impl Flow {
    /// Forgets the body, keeping the buffers.
    pub(super) fn reset(&mut self) {
        (self.has_graph, self.has_dominators) = (false, false);
    }

    /// The indices of the predecessors in ascending order, one for each edge.
    pub(super) fn predecessors(&mut self, body: &Body, block: BlockId) -> &[u32] {
        self.build_graph(body);
        self.graph.predecessors(number(block))
    }

    pub(super) fn is_reachable(&mut self, body: &Body, block: BlockId) -> bool {
        self.tree(body).is_reachable(number(block))
    }

    pub(super) fn dominates(&mut self, body: &Body, dominator: BlockId, block: BlockId) -> bool {
        self.tree(body).dominates(number(dominator), number(block))
    }

    /// Whether every path from the entry to `block` takes the edge from `from` to `to`.
    pub(super) fn edge_dominates(&mut self, body: &Body, from: BlockId, to: BlockId, block: BlockId) -> bool {
        if !self.is_reachable(body, block) {
            return true;
        }
        let sole_entry = self.sole_entries[to.index()].get_or_insert_with(|| {
            let predecessors = self.graph.predecessors(number(to)).iter().copied();
            let mut entries = predecessors.filter(|&other| !self.dominators.dominates(number(to), other));
            entries.next().filter(|_| entries.next().is_none())
        });
        *sole_entry == Some(number(from)) && self.dominates(body, to, block)
    }

    fn build_graph(&mut self, body: &Body) {
        if core::mem::replace(&mut self.has_graph, true) {
            return;
        }
        self.graph.clear();
        for block in (0..body.block_count()).map(BlockId::from_index) {
            let is_placed = body.has_block(block);
            self.graph.push_block(body.successors(block).filter(|&to| is_placed && body.has_block(to)).map(number));
        }
        self.graph.finish();
    }

    #[inline]
    fn tree(&mut self, body: &Body) -> &Dominators {
        if !core::mem::replace(&mut self.has_dominators, true) {
            self.build_graph(body);
            self.dominators.compute(&self.graph, body.entry().map_or(0, number));
            refill(&mut self.sole_entries, body.block_count(), None);
        }
        &self.dominators
    }
}
