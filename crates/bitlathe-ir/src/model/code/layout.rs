//! The order of a body's blocks and instructions, as doubly linked lists through their ids.
//!
//! A packed body has no links between its instructions, since their ids are in order. It gets them with its first change.

use core::iter::{from_fn, successors};

use crate::model::code::body::InstPlace;
use crate::model::storage::entity::Id;
use crate::{BlockId, Body, Inst, InstId, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Links<K> {
    prev: Option<K>,
    next: Option<K>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends<K> {
    first: Option<K>,
    last: Option<K>,
}

impl<K> Default for Links<K> {
    fn default() -> Self {
        Self { prev: None, next: None }
    }
}

impl<K> Default for Ends<K> {
    fn default() -> Self {
        Self { first: None, last: None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockNode {
    insts: Ends<InstId>,
    links: Links<BlockId>,
}

trait ListNode<K> {
    fn links(&mut self) -> &mut Links<K>;
}

impl ListNode<InstId> for InstPlace {
    fn links(&mut self) -> &mut Links<InstId> {
        &mut self.links
    }
}

impl ListNode<BlockId> for BlockNode {
    fn links(&mut self) -> &mut Links<BlockId> {
        &mut self.links
    }
}

impl<K: Id> Ends<K> {
    /// Links `id` in ahead of `next`, or at the end.
    #[inline]
    fn insert(&mut self, nodes: &mut [impl ListNode<K>], id: K, next: Option<K>) {
        let prev = next.map_or(&mut self.last, |next| &mut nodes[next.index()].links().prev).replace(id);
        *prev.map_or(&mut self.first, |prev| &mut nodes[prev.index()].links().next) = Some(id);
        *nodes[id.index()].links() = Links { prev, next };
    }

    fn remove(&mut self, nodes: &mut [impl ListNode<K>], id: K) {
        let Links { prev, next } = core::mem::take(nodes[id.index()].links());
        *prev.map_or(&mut self.first, |prev| &mut nodes[prev.index()].links().next) = next;
        *next.map_or(&mut self.last, |next| &mut nodes[next.index()].links().prev) = prev;
    }
}

/// Blocks.
impl Body {
    /// The blocks in order, the entry first.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        successors(self.entry(), |&block| self.next_block(block))
    }

    /// The first block.
    pub fn entry(&self) -> Option<BlockId> {
        self.block_ends.first
    }

    /// The block that comes after `block`.
    #[inline]
    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block.index()].links.next
    }

    /// Whether `block` is among [`blocks`](Self::blocks). This does not panic for an id of another body.
    pub fn has_block(&self, block: BlockId) -> bool {
        self.entry() == Some(block) || self.blocks.get(block.index()).is_some_and(|node| node.links.prev.is_some())
    }

    /// Makes an empty block that has no place in the order yet.
    #[inline]
    pub fn create_block(&mut self) -> BlockId {
        self.blocks.push(BlockNode::default());
        BlockId::from_index(self.blocks.len() - 1)
    }

    /// Makes an empty block at the end.
    #[inline]
    pub fn append_block(&mut self) -> BlockId {
        let block = self.create_block();
        self.block_ends.insert(&mut self.blocks, block, None);
        block
    }

    /// Puts or moves `block` ahead of `next`, or to the end.
    ///
    /// # Panics
    /// If `next` is `block` or has no place itself.
    pub fn place_block(&mut self, block: BlockId, next: Option<BlockId>) {
        if self.first_inst(block).is_some() {
            self.unpack();
        }
        self.detach_block(block);
        assert!(next.is_none_or(|next| self.has_block(next)), "{next:?} has no place in the body");
        self.block_ends.insert(&mut self.blocks, block, next);
    }

    fn detach_block(&mut self, block: BlockId) {
        if self.has_block(block) {
            self.block_ends.remove(&mut self.blocks, block);
        }
    }

    /// Erases a block with its instructions. Their users are left as they are.
    pub fn erase_block(&mut self, block: BlockId) {
        while let Some(inst) = self.first_inst(block) {
            self.erase(inst);
        }
        self.detach_block(block);
    }
}

/// Instructions.
impl Body {
    /// The instructions of every block, in order, debug records included.
    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = InstId> {
        let is_packed = self.places.is_empty();
        let (mut packed, mut blocks) = (
            0..if is_packed { self.insts.len() as u32 } else { 0 },
            successors(self.entry().filter(|_| !is_packed), |&block| self.next_block(block)),
        );
        let mut linked = None;
        from_fn(move || {
            packed.next().map(InstId::at).or_else(|| {
                let inst = linked.or_else(|| blocks.find_map(|block| self.first_inst(block)))?;
                linked = self.places[inst.index()].links.next;
                Some(inst)
            })
        })
    }

    /// The instructions of one block, in order, debug records included.
    #[inline]
    pub fn block_insts(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        let (mut packed, mut linked) = match self.blocks[block.index()].insts {
            Ends { first: Some(first), last: Some(last) } if self.places.is_empty() => {
                (first.index() as u32..last.index() as u32 + 1, None)
            }
            Ends { first, .. } => (0..0, first),
        };
        from_fn(move || {
            let next_linked = || linked.inspect(|inst| linked = self.places[inst.index()].links.next);
            packed.next().map(InstId::at).or_else(next_linked)
        })
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block.index()].insts.first
    }

    /// The last instruction of a block.
    #[inline]
    pub fn last_inst(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block.index()].insts.last
    }

    /// The last instruction of a block, if it is a terminator.
    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self.last_inst(block).filter(|&last| self.inst(last).op.is_terminator())
    }

    /// The blocks that `block` passes control to, with repeats.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.last_inst(block).into_iter().flat_map(|last| self.inst(last).op.successors(self.operands(last)))
    }

    /// The instruction after `inst` in its block.
    #[inline]
    pub fn next_inst(&self, inst: InstId) -> Option<InstId> {
        self.places.get(inst.index()).map_or_else(|| self.packed_neighbour(inst, 1), |place| place.links.next)
    }

    /// The instruction before `inst` in its block.
    #[inline]
    pub fn prev_inst(&self, inst: InstId) -> Option<InstId> {
        self.places.get(inst.index()).map_or_else(|| self.packed_neighbour(inst, -1), |place| place.links.prev)
    }

    #[inline]
    fn packed_neighbour(&self, inst: InstId, step: isize) -> Option<InstId> {
        let (block, index) = (self.block_of(inst), inst.index().wrapping_add_signed(step));
        (self.insts.get(index)?.block == block).then(|| InstId::at(index as u32))
    }

    /// The block that holds `inst`.
    #[inline]
    pub fn block_of(&self, inst: InstId) -> Option<BlockId> {
        self.insts[inst.index()].block
    }

    /// Makes an instruction at the end of a block.
    #[inline(always)]
    pub fn append(&mut self, block: BlockId, inst: Inst, operands: &[Value]) -> InstId {
        // Reading bitcode spends most of its time here, nearly always in the block that has the last instruction.
        let (ends, count) = (&mut self.blocks[block.index()].insts, self.insts.len());
        if !self.places.is_empty() || ends.last.is_none_or(|last| last.index() + 1 != count) {
            return self.append_elsewhere(block, inst, operands);
        }
        ends.last = Some(InstId::from_index(count));
        self.push_node(inst, operands, Some(block))
    }

    #[inline(never)]
    fn append_elsewhere(&mut self, block: BlockId, inst: Inst, operands: &[Value]) -> InstId {
        let BlockNode { insts: ends, links } = self.blocks[block.index()];
        let is_next = self.insts.last().map_or(self.entry() == Some(block), |last| last.block == links.prev);
        if self.places.is_empty() && ends.first.is_none() && is_next {
            let id = self.push_node(inst, operands, Some(block));
            self.blocks[block.index()].insts = Ends { first: Some(id), last: Some(id) };
            return id;
        }
        let id = self.create(inst, operands);
        self.link(id, block, None);
        id
    }

    /// Gives every instruction its place, if the body is still packed.
    #[inline]
    pub(super) fn unpack(&mut self) {
        if self.places.len() < self.insts.len() {
            self.make_places();
        }
    }

    #[cold]
    fn make_places(&mut self) {
        let mut places = core::mem::take(&mut self.places);
        places.reserve(self.insts.capacity());
        places.extend((0..self.insts.len() as u32).map(InstId::at).map(|id| InstPlace {
            operand_count: self.operand_range(id).len() as u32,
            links: Links { prev: self.prev_inst(id), next: self.next_inst(id) },
        }));
        self.places = places;
    }

    /// Puts or moves `inst` to the end of `block`.
    pub fn place_at_end(&mut self, inst: InstId, block: BlockId) {
        self.detach(inst);
        self.link(inst, block, None);
    }

    /// Puts or moves `inst` ahead of `next`.
    ///
    /// # Panics
    /// If `next` is `inst` or is in no block.
    pub fn place_before(&mut self, inst: InstId, next: InstId) {
        self.detach(inst);
        let block = self.block_of(next).expect("the instruction to place before is in a block");
        self.link(inst, block, Some(next));
    }

    #[inline]
    fn link(&mut self, inst: InstId, block: BlockId, next: Option<InstId>) {
        self.insts[inst.index()].block = Some(block);
        self.blocks[block.index()].insts.insert(&mut self.places, inst, next);
    }

    pub(crate) fn detach(&mut self, inst: InstId) {
        self.unpack();
        if let Some(block) = self.insts[inst.index()].block.take() {
            self.blocks[block.index()].insts.remove(&mut self.places, inst);
        }
    }
}
