//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression: O(edges log blocks).

use alloc::vec::Vec;
use core::iter::successors;
use core::ops::Range;

use super::cfg::ControlFlowGraph;
use crate::{BlockId, Body, CallForm, Id, InstId, Op};

const NONE: u32 = u32::MAX;

/// Which blocks lie on every path from the entry to each other block.
///
/// Block `a` *dominates* block `b` if every path from the entry to `b` passes through `a`. So each block dominates
/// itself and, as in LLVM, an unreachable block is dominated by every block. The [module's page](super) has an example.
#[derive(Clone, Debug, Default)]
pub struct DominatorTree {
    /// By block: its index in `vertices`, or `NONE` if it is unreachable.
    indices: Vec<u32>,
    /// The reachable blocks, in the order of a depth-first search of the graph.
    vertices: Vec<Vertex>,
    /// The reachable blocks, in the order of a depth-first walk of the tree.
    preorder: Vec<BlockId>,
    /// Stacks that are empty between calls, and kept for their memory.
    search: Vec<(BlockId, u32)>,
    path: Vec<u32>,
}

/// One reachable block. Fields that name another vertex hold its index.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    block: BlockId,
    /// The vertex from which the search found this one.
    parent: u32,
    semidominator: u32,
    /// The immediate dominator, once the algorithm has finished.
    dominator: u32,
    /// The vertices that have been processed form a forest. This is a compressed link towards the root in that forest.
    ancestor: u32,
    /// The vertex with the least semidominator among those that the link to `ancestor` skips.
    least: u32,
    /// The head of a linked list of the vertices whose semidominator is this one.
    bucket: u32,
    next_in_bucket: u32,
    /// The blocks that this one dominates are `preorder[first..first + size]`.
    first: u32,
    size: u32,
    /// The predecessor through which control must first arrive in this block. There is none if several edges could
    /// bring it here first.
    sole_entry: Option<BlockId>,
}

impl DominatorTree {
    /// The dominator tree of `graph`.
    pub fn of(graph: &ControlFlowGraph) -> Self {
        let mut tree = Self::default();
        tree.recompute(graph);
        tree
    }

    /// Becomes the dominator tree of `graph`, reusing the memory of the previous tree.
    pub fn recompute(&mut self, graph: &ControlFlowGraph) {
        self.search(graph);
        for index in (1..self.vertices.len() as u32).rev() {
            self.find_semidominator(graph, index);
            self.empty_bucket(self.at(index).parent);
        }
        for index in 1..self.vertices.len() {
            let Vertex { dominator, semidominator, .. } = self.vertices[index];
            if dominator != semidominator {
                self.vertices[index].dominator = self.at(dominator).dominator;
            }
        }
        self.number_tree();
        self.find_sole_entries(graph);
    }

    /// Whether some path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.vertex(block).is_some()
    }

    /// Whether every path from the entry to `block` passes through `dominator`. It takes constant time.
    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let Some(inner) = self.vertex(block) else { return true };
        self.vertex(dominator).is_some_and(|outer| inner.first.wrapping_sub(outer.first) < outer.size)
    }

    /// Whether every path from the entry to `block` takes the edge from `source` to `target`.
    ///
    /// As in LLVM, one of several parallel edges dominates no reachable block.
    pub fn edge_dominates(&self, source: BlockId, target: BlockId, block: BlockId) -> bool {
        let is_only_way_in = self.vertex(target).is_some_and(|target| target.sole_entry == Some(source));
        !self.is_reachable(block) || (is_only_way_in && self.dominates(target, block))
    }

    /// Whether `definition` has always run, and given its result, by the time that control reaches `user`.
    ///
    /// An instruction does not dominate itself. A phi uses each value at the end of the incoming block, so ask about
    /// that block's terminator. Within one block, this takes time in proportion to the distance between the
    /// instructions.
    pub fn inst_dominates(&self, body: &Body, definition: InstId, user: InstId) -> bool {
        let (Some(home), Some(place)) = (body.block_of(definition), body.block_of(user)) else { return false };
        match body.inst(definition).op {
            _ if !self.is_reachable(place) => true,
            // The result of an invoke exists only along its normal edge.
            Op::Call(call) if call.form == CallForm::Invoke => {
                body.successors(home).next().is_some_and(|normal| self.edge_dominates(home, normal, place))
            }
            _ if home == place => comes_before(body, definition, user),
            _ => self.dominates(home, place),
        }
    }

    /// The parent of `block` in the tree. The entry and unreachable blocks have none.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.vertex(block).filter(|vertex| vertex.first != 0).map(|vertex| self.at(vertex.dominator).block)
    }

    /// The blocks whose immediate dominator is `block`.
    pub fn children(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let below = self.dominated_by(block).get(1..);
        let siblings = successors(below, |rest| rest.get(self.span(*rest.first()?).len()..));
        siblings.filter_map(|rest| rest.first().copied())
    }

    /// The reachable blocks. Each is followed at once by all the others that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// The reachable blocks that `block` dominates, in [preorder](Self::preorder), starting with `block` itself.
    pub fn dominated_by(&self, block: BlockId) -> &[BlockId] {
        &self.preorder[self.span(block)]
    }

    /// Where the blocks that `block` dominates are in the preorder. The range is empty if `block` is unreachable.
    pub(super) fn span(&self, block: BlockId) -> Range<usize> {
        self.vertex(block).map_or(0..0, |vertex| vertex.first as usize..(vertex.first + vertex.size) as usize)
    }
}

/// Whether `first` is ahead of `second` in their block. Searching from both at once finds a near neighbour quickly.
fn comes_before(body: &Body, first: InstId, second: InstId) -> bool {
    let after = |inst| successors(body.next_inst(inst), |&inst| body.next_inst(inst));
    let mut after_second = after(second);
    for inst in after(first) {
        match after_second.next() {
            _ if inst == second => return true,
            Some(other) if other == first => return false,
            Some(_) => {}
            None => return true,
        }
    }
    false
}

/// The algorithm.
impl DominatorTree {
    #[inline]
    fn vertex(&self, block: BlockId) -> Option<&Vertex> {
        self.vertices.get(*self.indices.get(block.index())? as usize)
    }

    fn at(&self, index: u32) -> &Vertex {
        &self.vertices[index as usize]
    }

    fn at_mut(&mut self, index: u32) -> &mut Vertex {
        &mut self.vertices[index as usize]
    }

    fn search(&mut self, graph: &ControlFlowGraph) {
        self.indices.clear();
        self.indices.resize(graph.block_count(), NONE);
        self.vertices.clear();
        self.search.extend(graph.entry().map(|entry| (entry, 0)));
        while let Some((block, parent)) = self.search.pop() {
            if self.is_reachable(block) {
                continue;
            }
            let index = self.vertices.len() as u32;
            self.indices[block.index()] = index;
            self.vertices.push(Vertex {
                block,
                parent,
                semidominator: index,
                dominator: 0,
                ancestor: NONE,
                least: index,
                bucket: NONE,
                next_in_bucket: NONE,
                first: 0,
                size: 1,
                sole_entry: None,
            });
            self.search.extend(graph.successors(block).iter().map(|&successor| (successor, index)));
        }
    }

    fn find_semidominator(&mut self, graph: &ControlFlowGraph, index: u32) {
        let mut semidominator = index;
        for &predecessor in graph.predecessors(self.at(index).block) {
            if self.is_reachable(predecessor) {
                let least = self.least_above(self.indices[predecessor.index()]);
                semidominator = semidominator.min(self.at(least).semidominator);
            }
        }
        let next_in_bucket = core::mem::replace(&mut self.at_mut(semidominator).bucket, index);
        let vertex = self.at_mut(index);
        *vertex = Vertex { semidominator, next_in_bucket, ancestor: vertex.parent, ..*vertex };
    }

    fn empty_bucket(&mut self, owner: u32) {
        let mut index = core::mem::replace(&mut self.at_mut(owner).bucket, NONE);
        while index != NONE {
            let least = self.least_above(index);
            let lower = self.at(least).semidominator < self.at(index).semidominator;
            self.at_mut(index).dominator = if lower { least } else { owner };
            index = self.at(index).next_in_bucket;
        }
    }

    /// The vertex with the least semidominator between `start` and the root of its tree in the forest.
    fn least_above(&mut self, start: u32) -> u32 {
        let mut index = start;
        while self.at(index).ancestor != NONE && self.at(self.at(index).ancestor).ancestor != NONE {
            self.path.push(index);
            index = self.at(index).ancestor;
        }
        while let Some(index) = self.path.pop() {
            let Vertex { ancestor, least, .. } = *self.at(self.at(index).ancestor);
            if self.at(least).semidominator < self.at(self.at(index).least).semidominator {
                self.at_mut(index).least = least;
            }
            self.at_mut(index).ancestor = ancestor;
        }
        self.at(start).least
    }

    /// Finds the preorder. The search met each block after its dominator, so two sweeps can replace a walk of the tree.
    fn number_tree(&mut self) {
        for index in (1..self.vertices.len()).rev() {
            let Vertex { dominator, size, .. } = self.vertices[index];
            // Until the next sweep, `first` is the offset from the dominator's own position.
            self.vertices[index].first = self.at(dominator).size;
            self.at_mut(dominator).size += size;
        }
        self.preorder.clear();
        self.preorder.extend(self.vertices.iter().map(|vertex| vertex.block));
        for index in 1..self.vertices.len() {
            self.vertices[index].first += self.at(self.vertices[index].dominator).first;
            self.preorder[self.vertices[index].first as usize] = self.vertices[index].block;
        }
    }

    /// An edge from a block that its target dominates cannot be the first to arrive, so only the other edges count.
    fn find_sole_entries(&mut self, graph: &ControlFlowGraph) {
        for index in 1..self.vertices.len() {
            let block = self.vertices[index].block;
            let mut entries = graph.predecessors(block).iter().copied().filter(|&from| !self.dominates(block, from));
            let sole_entry = entries.next().filter(|_| entries.next().is_none());
            self.vertices[index].sole_entry = sole_entry;
        }
    }
}
