//! The control-flow graph and the dominator tree of one body, each computed when it is first needed.
//!
//! Many bodies need neither: they have no phi, and use each value in its own block or define it in the entry block.

use crate::Body;
use crate::analysis::{ControlFlowGraph, DominatorTree};

#[derive(Default)]
pub(super) struct LazyFlow {
    graph: ControlFlowGraph,
    tree: DominatorTree,
    has_graph: bool,
    has_tree: bool,
}

impl LazyFlow {
    /// Forgets the last body. The buffers are kept for the next one.
    pub(super) fn reset(&mut self) {
        (self.has_graph, self.has_tree) = (false, false);
    }

    #[inline]
    pub(super) fn graph(&mut self, body: &Body) -> &ControlFlowGraph {
        if !core::mem::replace(&mut self.has_graph, true) {
            self.graph.recompute(body);
        }
        &self.graph
    }

    #[inline]
    pub(super) fn tree(&mut self, body: &Body) -> &DominatorTree {
        if !core::mem::replace(&mut self.has_tree, true) {
            self.graph(body);
            self.tree.recompute(&self.graph);
        }
        &self.tree
    }
}
