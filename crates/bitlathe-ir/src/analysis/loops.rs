//! The natural loops of a body, and how they nest.

use alloc::vec::Vec;

use super::cfg::ControlFlowGraph;
use super::dominators::DominatorTree;
use super::groups::Groups;
use crate::{BlockId, Id};

/// One loop of a [`Loops`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(u32);

impl Id for LoopId {
    fn from_index(index: usize) -> Self {
        // Each loop has a header block of its own, so its index has the same bound as that of a block.
        Self(BlockId::from_index(index).index() as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The natural loops of a body.
///
/// A loop has one *header*, which dominates all its blocks, and one or more *latches*, which branch back to the header.
/// As in LLVM, a cycle that can be entered at two blocks is not a loop, and unreachable blocks are in no loop. The
/// [module's page](super) has an example.
#[derive(Clone, Debug)]
pub struct Loops {
    /// Each loop is followed at once by the loops inside it.
    loops: Vec<LoopRow>,
    /// By block: the innermost loop around it.
    innermost: Vec<Option<LoopId>>,
    /// By loop: its blocks that are in no deeper loop, with the header first.
    own_blocks: Groups<BlockId>,
    latches: Groups<BlockId>,
}

#[derive(Clone, Copy, Debug)]
struct LoopRow {
    header: BlockId,
    parent: Option<LoopId>,
    depth: u32,
    /// How many loops this one holds, counting itself.
    size: usize,
}

impl Loops {
    /// The loops of `graph`, whose dominator tree is `tree`.
    pub fn of(graph: &ControlFlowGraph, tree: &DominatorTree) -> Self {
        let nesting = Nesting::of(graph, tree);
        let (mut loops, mut innermost) = (Vec::<LoopRow>::new(), alloc::vec![None; graph.block_count()]);
        let headers = tree.preorder().iter().copied().filter(|&block| nesting.is_header[block.index()]);
        // List 0 holds the outermost headers, and list `n + 1` those directly inside the loop of block `n`.
        let list_of = |header: Option<BlockId>| header.map_or(0, |header| header.index() + 1);
        let inner_headers = headers.rev().map(|header| (list_of(nesting.enclosing[header.index()]), header));
        let inner_headers = Groups::sorted(graph.block_count() + 1, inner_headers);

        let mut pending = inner_headers.get(0).to_vec();
        while let Some(header) = pending.pop() {
            let parent: Option<LoopId> = nesting.enclosing[header.index()].and_then(|outer| innermost[outer.index()]);
            let depth = parent.map_or(1, |parent| loops[parent.index()].depth + 1);
            innermost[header.index()] = Some(LoopId::from_index(loops.len()));
            loops.push(LoopRow { header, parent, depth, size: 1 });
            pending.extend(inner_headers.get(list_of(Some(header))));
        }
        for index in (0..loops.len()).rev() {
            if let LoopRow { parent: Some(parent), size, .. } = loops[index] {
                loops[parent.index()].size += size;
            }
        }
        for block in tree.preorder().iter().filter(|block| !nesting.is_header[block.index()]) {
            innermost[block.index()] = nesting.enclosing[block.index()].and_then(|header| innermost[header.index()]);
        }

        let members = tree.preorder().iter().filter_map(|&block| Some((innermost[block.index()]?.index(), block)));
        let (own_blocks, mut latches) = (Groups::sorted(loops.len(), members), Groups::default());
        loops.iter().for_each(|row| latches.push(find_latches(graph, tree, row.header)));
        Self { loops, innermost, own_blocks, latches }
    }

    /// Every loop, each before the loops inside it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        (0..self.loops.len()).map(LoopId::from_index)
    }

    /// The innermost loop that holds `block`.
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        *self.innermost.get(block.index())?
    }

    /// How many loops hold `block`.
    pub fn depth_of(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id.index()].depth)
    }

    /// The only block through which control enters a loop.
    pub fn header(&self, id: LoopId) -> BlockId {
        self.loops[id.index()].header
    }

    /// The blocks of a loop that branch to its header, each once.
    pub fn latches(&self, id: LoopId) -> &[BlockId] {
        self.latches.get(id.index())
    }

    /// The loop directly around a loop.
    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id.index()].parent
    }

    /// The blocks of a loop and of the loops inside it, with the header first.
    pub fn blocks(&self, id: LoopId) -> &[BlockId] {
        self.own_blocks.joined(id.index()..id.index() + self.loops[id.index()].size)
    }

    /// Whether `block` is among the [blocks](Self::blocks) of a loop. It takes constant time.
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|inner| inner.index().wrapping_sub(id.index()) < self.loops[id.index()].size)
    }
}

fn find_latches(graph: &ControlFlowGraph, tree: &DominatorTree, header: BlockId) -> impl Iterator<Item = BlockId> {
    let distinct = graph.predecessors(header).chunk_by(BlockId::eq).map(|repeats| repeats[0]);
    distinct.filter(move |&source| tree.is_reachable(source) && tree.dominates(header, source))
}

/// Which loop each block is in, with loops named by their headers. The tables are indexed by block.
struct Nesting {
    is_header: Vec<bool>,
    /// The header of the innermost loop around the block. If the block is itself a header, its own loop does not count.
    enclosing: Vec<Option<BlockId>>,
}

impl Nesting {
    /// Walks backwards from the latches of each header, inner loops first. A loop that is already known is crossed in
    /// one step to its header, so each edge is followed once.
    fn of(graph: &ControlFlowGraph, tree: &DominatorTree) -> Self {
        let count = graph.block_count();
        let mut nesting = Self { is_header: alloc::vec![false; count], enclosing: alloc::vec![None; count] };
        // A union-find structure, which leads from a block to the header of the outermost loop found around it so far.
        let mut outermost: Vec<BlockId> = (0..count).map(BlockId::from_index).collect();
        let mut pending = Vec::new();
        for &header in tree.preorder().iter().rev() {
            pending.extend(find_latches(graph, tree, header));
            nesting.is_header[header.index()] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while outermost[block.index()] != block {
                    outermost[block.index()] = outermost[outermost[block.index()].index()];
                    block = outermost[block.index()];
                }
                if block != header {
                    outermost[block.index()] = header;
                    nesting.enclosing[block.index()] = Some(header);
                    pending.extend(graph.predecessors(block).iter().filter(|&&source| tree.is_reachable(source)));
                }
            }
        }
        nesting
    }
}
