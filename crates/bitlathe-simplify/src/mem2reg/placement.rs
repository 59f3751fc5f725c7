//! Deciding which blocks need a phi for each local.
//!
//! A phi belongs where the values of different stores meet, which is the iterated dominance frontier of their blocks. It
//! is only needed if the local is *live* there: some path leads to a load without passing a store.

use alloc::vec::Vec;

use bitlathe_ir::analysis::{ControlFlowGraph, DominanceFrontiers, DominatorTree};
use bitlathe_ir::edit::GrowthBudget;
use bitlathe_ir::{BlockId, Body, IdMap, LimitExceeded};
use smallvec::SmallVec;

use super::locals::{Action, Promotable};

/// How many edges the search for a local's live blocks may follow, for each block that loads it.
///
/// Without a bound, many locals that are each live across most of a huge function would take quadratic time.
const EDGES_PER_LOAD: usize = 128;

/// The reachable blocks that act on one local, in the dominator tree's preorder.
#[derive(Clone, Default)]
struct AccessBlocks {
    /// The blocks that store or reset it.
    writers: SmallVec<[BlockId; 4]>,
    /// The blocks that load it before they write it.
    readers: SmallVec<[BlockId; 4]>,
}

/// Each block that needs a phi with the index of its local, sorted. The phis and debug values are paid for here.
pub(super) fn phi_sites(
    body: &Body,
    graph: &ControlFlowGraph,
    tree: &DominatorTree,
    locals: &Promotable,
    budget: &mut GrowthBudget,
) -> Result<Vec<(BlockId, u32)>, LimitExceeded> {
    let (mut sites, mut frontiers, mut liveness) = (Vec::new(), None, Liveness::default());
    for ((index, blocks), local) in (0..).zip(access_blocks(body, tree, locals, budget)?).zip(&locals.list) {
        let Some(&first_writer) = blocks.writers.first().filter(|_| !blocks.readers.is_empty()) else { continue };
        // If one write comes before every load, the local is not live outside the blocks that this write dominates.
        let is_below = |block| block != first_writer && tree.dominates(first_writer, block);
        let is_scoped = blocks.readers.iter().all(|&reader| is_below(reader));
        if is_scoped && blocks.writers.len() == 1 {
            continue;
        }
        let is_exact = liveness.search(graph, index, &blocks);
        let may_be_live = |block| if is_exact { liveness.is_live(block, index) } else { !is_scoped || is_below(block) };
        let frontiers = frontiers.get_or_insert_with(|| DominanceFrontiers::of(graph, tree));
        for block in frontiers.iterated(blocks.writers.iter().copied(), may_be_live) {
            budget.spend((graph.predecessors(block).len() + local.declares.len()) as u64)?;
            sites.push((block, index));
        }
    }
    sites.sort_unstable();
    Ok(sites)
}

fn access_blocks(
    body: &Body,
    tree: &DominatorTree,
    locals: &Promotable,
    budget: &mut GrowthBudget,
) -> Result<Vec<AccessBlocks>, LimitExceeded> {
    let mut access_blocks = alloc::vec![AccessBlocks::default(); locals.list.len()];
    for &block in tree.preorder() {
        for (action, index) in body.block_insts(block).filter_map(|inst| locals.actions[inst]) {
            let AccessBlocks { writers, readers } = &mut access_blocks[index as usize];
            let list = if action == Action::Load && writers.last() != Some(&block) { readers } else { writers };
            if list.last() != Some(&block) {
                list.push(block);
            }
            if action == Action::Store {
                // The first debug value only takes the place of the store.
                budget.spend(locals.list[index as usize].declares.len().saturating_sub(1) as u64)?;
            }
        }
    }
    Ok(access_blocks)
}

/// Finds the blocks at whose start a local is live. Blocks are marked with the local's index, so nothing needs clearing.
#[derive(Default)]
struct Liveness {
    live: IdMap<BlockId, Option<u32>>,
    writes: IdMap<BlockId, Option<u32>>,
    pending: Vec<BlockId>,
}

impl Liveness {
    /// Walks backwards from the loads to the writes. Says whether it finished within its bound.
    fn search(&mut self, graph: &ControlFlowGraph, local: u32, blocks: &AccessBlocks) -> bool {
        blocks.writers.iter().for_each(|&block| self.writes[block] = Some(local));
        blocks.readers.iter().for_each(|&block| self.live[block] = Some(local));
        self.pending.clear();
        self.pending.extend(&blocks.readers);
        let mut allowance = EDGES_PER_LOAD * blocks.readers.len();
        while let Some(block) = self.pending.pop() {
            let Some(left) = allowance.checked_sub(graph.predecessors(block).len()) else { return false };
            allowance = left;
            for &source in graph.predecessors(block) {
                if self.writes[source] != Some(local) && self.live[source].replace(local) != Some(local) {
                    self.pending.push(source);
                }
            }
        }
        true
    }

    fn is_live(&self, block: BlockId, local: u32) -> bool {
        self.live[block] == Some(local)
    }
}
