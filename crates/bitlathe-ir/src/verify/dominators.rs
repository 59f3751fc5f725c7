//! A directed graph over dense numbers, and its dominator tree.

use alloc::vec::Vec;

const NONE: u32 = u32::MAX;

/// Edges in both directions. The buffers are reused from one function to the next.
#[derive(Default)]
pub(super) struct Graph {
    successors: Lists,
    predecessors: Lists,
}

/// One list per block, stored end to end.
#[derive(Default)]
struct Lists {
    ends: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn get(&self, block: u32) -> &[u32] {
        let start = block.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.items[start as usize..self.ends[block as usize] as usize]
    }
}

impl Graph {
    pub(super) fn clear(&mut self) {
        self.successors.ends.clear();
        self.successors.items.clear();
    }

    /// Adds the next block. Its successors must all exist by the time of `finish`.
    pub(super) fn push_block(&mut self, successors: impl IntoIterator<Item = u32>) {
        self.successors.items.extend(successors);
        self.successors.ends.push(self.successors.items.len() as u32);
    }

    /// Derives the predecessors by a counting sort.
    pub(super) fn finish(&mut self) {
        let Lists { ends, items } = &mut self.predecessors;
        refill(ends, self.successors.ends.len(), 0);
        refill(items, self.successors.items.len(), 0);
        for &target in &self.successors.items {
            ends[target as usize] += 1;
        }
        let mut start = 0;
        for cursor in ends.iter_mut() {
            start += core::mem::replace(cursor, start);
        }
        for block in 0..ends.len() as u32 {
            for &target in self.successors.get(block) {
                items[ends[target as usize] as usize] = block;
                ends[target as usize] += 1;
            }
        }
    }

    /// In ascending order, one for each edge.
    pub(super) fn predecessors(&self, block: u32) -> &[u32] {
        self.predecessors.get(block)
    }
}

pub(super) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// Lengauer and Tarjan's algorithm with path compression: O(edges log blocks), without recursion.
#[derive(Default)]
pub(super) struct Dominators {
    /// Each block's index in `nodes`, or `NONE` if it is unreachable.
    order: Vec<u32>,
    /// The reachable blocks in depth-first order. Their fields index this list, apart from `block`.
    nodes: Vec<Node>,
    search: Vec<(u32, u32)>,
    path: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    block: u32,
    parent: u32,
    semidominator: u32,
    dominator: u32,
    /// The compressed link towards the root of the forest, and the node with the least semidominator along it.
    ancestor: u32,
    least: u32,
    /// A linked list of the nodes whose semidominator this is.
    bucket: u32,
    next_in_bucket: u32,
    /// The node's subtree in the dominator tree is `first..first + size` of a preorder numbering.
    first: u32,
    size: u32,
}

impl Dominators {
    pub(super) fn compute(&mut self, graph: &Graph, entry: u32) {
        self.search(graph, entry);
        for index in (1..self.nodes.len() as u32).rev() {
            self.find_semidominator(graph, index);
            self.empty_bucket(self.node(index).parent);
        }
        for index in 1..self.nodes.len() {
            let Node { dominator, semidominator, .. } = self.nodes[index];
            if dominator != semidominator {
                self.nodes[index].dominator = self.node(dominator).dominator;
            }
        }
        self.number_tree();
    }

    pub(super) fn is_reachable(&self, block: u32) -> bool {
        self.order[block as usize] != NONE
    }

    /// Whether every path from the entry to `block` passes through `dominator`, which holds when there is no path.
    pub(super) fn dominates(&self, dominator: u32, block: u32) -> bool {
        let node = |block: u32| self.nodes.get(self.order[block as usize] as usize);
        node(block)
            .is_none_or(|inner| node(dominator).is_some_and(|outer| inner.first.wrapping_sub(outer.first) < outer.size))
    }

    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    fn search(&mut self, graph: &Graph, entry: u32) {
        refill(&mut self.order, graph.successors.ends.len(), NONE);
        self.nodes.clear();
        self.search.push((entry, 0));
        while let Some((block, parent)) = self.search.pop() {
            if self.is_reachable(block) {
                continue;
            }
            let index = self.nodes.len() as u32;
            self.order[block as usize] = index;
            self.nodes.push(Node {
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
            });
            self.search.extend(graph.successors.get(block).iter().map(|&successor| (successor, index)));
        }
    }

    fn find_semidominator(&mut self, graph: &Graph, index: u32) {
        let mut semidominator = index;
        for &predecessor in graph.predecessors(self.node(index).block) {
            if self.is_reachable(predecessor) {
                let least = self.least_above(self.order[predecessor as usize]);
                semidominator = semidominator.min(self.node(least).semidominator);
            }
        }
        let next_in_bucket = core::mem::replace(&mut self.node_mut(semidominator).bucket, index);
        let node = self.node_mut(index);
        *node = Node { semidominator, next_in_bucket, ancestor: node.parent, ..*node };
    }

    fn empty_bucket(&mut self, owner: u32) {
        let mut index = core::mem::replace(&mut self.node_mut(owner).bucket, NONE);
        while index != NONE {
            let least = self.least_above(index);
            let lower = self.node(least).semidominator < self.node(index).semidominator;
            self.node_mut(index).dominator = if lower { least } else { owner };
            index = self.node(index).next_in_bucket;
        }
    }

    /// The node with the least semidominator between `start` and the root of its tree in the forest.
    fn least_above(&mut self, start: u32) -> u32 {
        let mut index = start;
        while self.node(index).ancestor != NONE && self.node(self.node(index).ancestor).ancestor != NONE {
            self.path.push(index);
            index = self.node(index).ancestor;
        }
        while let Some(index) = self.path.pop() {
            let Node { ancestor, least, .. } = *self.node(self.node(index).ancestor);
            if self.node(least).semidominator < self.node(self.node(index).least).semidominator {
                self.node_mut(index).least = least;
            }
            self.node_mut(index).ancestor = ancestor;
        }
        self.node(start).least
    }

    /// A dominator precedes what it dominates, so two sweeps stand in for a walk of the tree.
    fn number_tree(&mut self) {
        for index in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[index];
            // For now, `first` is the offset from the dominator's own number.
            self.nodes[index].first = self.node(dominator).size;
            self.node_mut(dominator).size += size;
        }
        for index in 1..self.nodes.len() {
            self.nodes[index].first += self.node(self.nodes[index].dominator).first;
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use proptest::prelude::*;

    use super::*;

    fn reaches_avoiding(edges: &[Vec<u32>], avoided: u32, target: u32) -> bool {
        let (mut seen, mut stack) = (vec![false; edges.len()], vec![0]);
        while let Some(block) = stack.pop() {
            if block != avoided && !core::mem::replace(&mut seen[block as usize], true) {
                stack.extend(&edges[block as usize]);
            }
        }
        seen[target as usize]
    }

    fn dominators(edges: &[Vec<u32>]) -> Dominators {
        let (mut graph, mut dominators) = (Graph::default(), Dominators::default());
        edges.iter().for_each(|successors| graph.push_block(successors.iter().copied()));
        graph.finish();
        dominators.compute(&graph, 0);
        dominators
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn agrees_with_the_definition(edges in prop::collection::vec(prop::collection::vec(0..16u32, 1..4), 16)) {
            let tree = dominators(&edges);
            for (outer, inner) in (0..16).flat_map(|outer| (0..16).map(move |inner| (outer, inner))) {
                prop_assert_eq!(tree.dominates(outer, inner), !reaches_avoiding(&edges, outer, inner));
            }
        }
    }

    #[test]
    fn a_long_ring_needs_no_stack() {
        let blocks = 200_000;
        let tree = dominators(&(0..blocks).map(|block| vec![1, (block + 1) % blocks]).collect::<Vec<_>>());
        assert!(tree.dominates(2, blocks - 1) && !tree.dominates(blocks - 1, 2));
    }
}
