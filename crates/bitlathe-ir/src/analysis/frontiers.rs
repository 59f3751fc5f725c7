//! Dominance frontiers, which say where a variable needs phis.
//!
//! Storing each block's frontier can take quadratic memory, and walking a subtree for each variable takes quadratic
//! time. So the edges are sorted by the position of their source in the dominator tree's preorder. The edges that leave
//! from a subtree are then one run, and a tree of minima picks those that matter out of the run in logarithmic time
//! each.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashSet;

use super::cfg::ControlFlowGraph;
use super::dominators::DominatorTree;
use super::groups::Groups;
use crate::{BlockId, Id};

/// For each block, the blocks where its dominance ends.
///
/// The *frontier* of `a` holds each block that `a` does not strictly dominate, though `a` dominates one of its
/// predecessors. A value that is assigned in `a` meets values from other paths there. Unreachable blocks are ignored.
///
/// ```
/// use bitlathe_ir::analysis::{ControlFlowGraph, DominanceFrontiers, DominatorTree};
///
/// let module = bitlathe_ir::text::parse(b"
///     define void @f(i1 %c) {
///     entry:
///       br i1 %c, label %then, label %join
///     then:
///       br label %join
///     join:
///       ret void
///     }")?;
/// let (_, body) = module.bodies().next().unwrap();
/// let [entry, then, join] = body.blocks().collect::<Vec<_>>()[..] else { unreachable!() };
///
/// let graph = ControlFlowGraph::of(body);
/// let mut frontiers = DominanceFrontiers::of(&graph, &DominatorTree::of(&graph));
/// // A variable that is assigned in `entry` and in `then` needs a phi in `join`.
/// assert_eq!(frontiers.iterated([entry, then], |_| true), [join]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct DominanceFrontiers {
    /// By block: its position in the preorder, and the run of edges whose sources it dominates.
    subtrees: Vec<(u32, Range<usize>)>,
    /// The target of each edge.
    targets: Vec<BlockId>,
    /// A binary tree in which node `n` holds the lesser of nodes `2n` and `2n + 1`. Its second half has one leaf for
    /// each edge, which holds that edge's *threshold*. Take any block that dominates the edge's source. The edge puts
    /// its target in that block's frontier if the block's position in the preorder is at least the threshold.
    minima: Vec<u32>,
}

impl DominanceFrontiers {
    /// Prepares for questions about `graph`, whose dominator tree is `tree`.
    pub fn of(graph: &ControlFlowGraph, tree: &DominatorTree) -> Self {
        let blocks = (0..graph.block_count()).map(BlockId::from_index);
        let past = |block: BlockId| tree.span(block).start as u32 + 1;
        // The target's immediate dominator, and whatever is above it, dominates the target strictly.
        let mut thresholds: Vec<u32> =
            blocks.clone().map(|target| tree.immediate_dominator(target).map_or(0, past)).collect();
        let (mut edges, mut leaves) = (Groups::default(), Vec::new());
        for &source in tree.preorder() {
            let targets = graph.successors(source);
            edges.push(targets.iter().copied());
            // A block that also dominates the previous edge to this target has found the target there already.
            leaves
                .extend(targets.iter().map(|target| core::mem::replace(&mut thresholds[target.index()], past(source))));
        }
        let mut minima = [&leaves[..], &leaves[..]].concat();
        for node in (1..leaves.len()).rev() {
            minima[node] = minima[2 * node].min(minima[2 * node + 1]);
        }
        let subtree = |span: Range<usize>| (span.start as u32, edges.start(span.start)..edges.start(span.end));
        let subtrees = blocks.map(|block| subtree(tree.span(block))).collect();
        Self { subtrees, targets: edges.joined(0..edges.count()).to_vec(), minima }
    }

    /// The frontier of `block`, sorted by id.
    pub fn frontier(&self, block: BlockId) -> Vec<BlockId> {
        let mut frontier: Vec<_> = self.leaving_edges(block).into_iter().map(|edge| self.targets[edge]).collect();
        frontier.sort_unstable();
        frontier
    }

    /// The blocks that need a phi for a variable that is assigned in `definitions`, sorted by id.
    ///
    /// This is the frontier of those blocks, the frontier of that, and so on. A block that `is_live_in` refuses gets no
    /// phi, and is not followed further. The time depends on the size of the answer, and hardly on the size of the
    /// function.
    pub fn iterated(
        &mut self,
        definitions: impl IntoIterator<Item = BlockId>,
        mut is_live_in: impl FnMut(BlockId) -> bool,
    ) -> Vec<BlockId> {
        let mut pending: Vec<BlockId> = definitions.into_iter().collect();
        let (mut found, mut seen, mut hidden) = (Vec::new(), HashSet::new(), Vec::new());
        while let Some(block) = pending.pop() {
            for edge in self.leaving_edges(block) {
                // Nested loops share most of their frontiers, so an edge is hidden once it has been found.
                hidden.push((edge, self.replace_threshold(edge, u32::MAX)));
                let target = self.targets[edge];
                if seen.insert(target) && is_live_in(target) {
                    found.push(target);
                    pending.push(target);
                }
            }
        }
        for (edge, threshold) in hidden {
            self.replace_threshold(edge, threshold);
        }
        found.sort_unstable();
        found
    }

    /// One edge to each block in the frontier of `block`.
    fn leaving_edges(&self, block: BlockId) -> Vec<usize> {
        let Some((position, run)) = self.subtrees.get(block.index()) else { return Vec::new() };
        let (first_leaf, mut nodes, mut edges) = (self.targets.len(), Vec::new(), Vec::new());
        // First find the few nodes that together cover exactly the leaves of the run.
        let (mut low, mut high) = (first_leaf + run.start, first_leaf + run.end);
        while low < high {
            nodes.extend((low % 2 == 1).then_some(low).into_iter().chain((high % 2 == 1).then_some(high - 1)));
            (low, high) = (low.div_ceil(2), high / 2);
        }
        while let Some(node) = nodes.pop() {
            if self.minima[node] <= *position {
                match node.checked_sub(first_leaf) {
                    Some(edge) => edges.push(edge),
                    None => nodes.extend([2 * node, 2 * node + 1]),
                }
            }
        }
        edges
    }

    fn replace_threshold(&mut self, edge: usize, threshold: u32) -> u32 {
        let mut node = self.targets.len() + edge;
        let old = core::mem::replace(&mut self.minima[node], threshold);
        while node > 1 {
            node /= 2;
            self.minima[node] = self.minima[2 * node].min(self.minima[2 * node + 1]);
        }
        old
    }
}
