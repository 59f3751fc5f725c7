//! Adding, splitting, merging and erasing blocks.

use alloc::vec::Vec;

use super::addressed::AddressedBlocks;
use super::editor::Editor;
use crate::analysis::Branch;
use crate::{BlockId, IdSet, InstId, Value};

/// Blocks.
impl Editor<'_> {
    /// Adds an empty block at the end.
    pub fn append_block(&mut self) -> BlockId {
        self.body.append_block()
    }

    /// Adds an empty block just after `previous`.
    pub fn insert_block_after(&mut self, previous: BlockId) -> BlockId {
        let block = self.body.create_block();
        self.body.place_block(block, self.body.next_block(previous));
        block
    }

    /// Moves `block` ahead of `next`, or to the end. The first block is the entry; the order of the others has no meaning.
    ///
    /// # Panics
    /// If `next` is `block` or is not in the body.
    pub fn move_block(&mut self, block: BlockId, next: Option<BlockId>) {
        self.body.place_block(block, next);
    }

    /// Moves `inst` and all that follows it into a new block, and returns that block. The old block branches to it.
    ///
    /// `inst` must not come before the block's [first insertion point](crate::Body::first_insertion_point). The time
    /// depends on how many instructions move, so to split one block in many places, go from its end to its start.
    ///
    /// # Panics
    /// If `inst` is in no block.
    pub fn split_block(&mut self, inst: InstId) -> BlockId {
        let head = self.body.block_of(inst).expect("the instruction to split at is in a block");
        let (tail, location) = (self.insert_block_after(head), self.body.inst(inst).location);
        self.move_rest_of_block(Some(inst), tail);
        self.rename_incoming(head, tail);
        self.at_end(head).with_location(location).br(tail);
        tail
    }

    /// Moves the code of `block` to the end of its predecessor, erases `block`, and returns the predecessor.
    ///
    /// The only edge into `block` must be an unconditional `br`, and the address of `block` must not be taken.
    /// Otherwise nothing changes. The time depends on the size of `block`, so to merge a chain of blocks, go from its
    /// start to its end.
    pub fn merge_into_predecessor(&mut self, block: BlockId, addressed: &AddressedBlocks) -> Option<BlockId> {
        let predecessor = self.single_predecessor(block).filter(|&predecessor| predecessor != block)?;
        let branch = self.body.terminator(predecessor)?;
        let is_movable = self.body.entry() != Some(block) && !addressed.contains(self.function(), block);
        if !is_movable || self.body.as_branch(branch) != Some(Branch::Always(block)) {
            return None;
        }
        let sole_value = |phi| Some((phi, *self.body.operands(phi).first()?));
        self.replace_all(self.body.phis(block).filter_map(sole_value).collect::<Vec<_>>());
        self.erase(branch);
        self.move_rest_of_block(self.body.first_inst(block), predecessor);
        self.rename_incoming(block, predecessor);
        self.body.erase_block(block);
        Some(predecessor)
    }

    fn move_rest_of_block(&mut self, mut next: Option<InstId>, destination: BlockId) {
        while let Some(inst) = next {
            next = self.body.next_inst(inst);
            self.body.place_at_end(inst, destination);
        }
    }

    /// [Splits the block](Self::split_block) at `inst`, and adds a block that runs before `inst` if `condition` is true.
    ///
    /// The new block holds only a `br`, which is returned so that code can be added [before](Self::before) it.
    ///
    /// ```
    /// use bitlathe_ir::{TypeId, Value};
    ///
    /// let mut module = bitlathe_ir::text::parse(b"define void @f(i1 %verbose) { ret void }")?;
    /// let (function, log) = (module.find_global("f").unwrap(), module.get_or_declare_function("log", TypeId::VOID, &[])?);
    /// module.edit(function, |editor| {
    ///     let ret = editor.body().insts().next().unwrap();
    ///     let then = editor.insert_if_then(Value::arg(0), ret);
    ///     editor.before(then).call(log, &[]);
    ///     assert_eq!(editor.body().blocks().count(), 3);
    /// });
    /// module.verify()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `inst` is in no block.
    pub fn insert_if_then(&mut self, condition: Value, inst: InstId) -> InstId {
        let (fork, tail) = self.split_for_condition(inst);
        let (then, then_end) = self.insert_arm(fork, tail);
        self.set_operands(fork, &[condition, then.into(), tail.into()]);
        then_end
    }

    /// Like [`insert_if_then`](Self::insert_if_then), with a second block for when `condition` is false.
    ///
    /// It returns the `br` of the first block and that of the second.
    ///
    /// # Panics
    /// If `inst` is in no block.
    pub fn insert_if_then_else(&mut self, condition: Value, inst: InstId) -> (InstId, InstId) {
        let (fork, tail) = self.split_for_condition(inst);
        let (then, then_end) = self.insert_arm(fork, tail);
        let (otherwise, otherwise_end) = self.insert_arm(fork, tail);
        self.set_operands(fork, &[condition, then.into(), otherwise.into()]);
        (then_end, otherwise_end)
    }

    /// Splits at `inst`, and returns the new `br` and its target.
    fn split_for_condition(&mut self, inst: InstId) -> (InstId, BlockId) {
        let head = self.body.block_of(inst);
        let tail = self.split_block(inst);
        (head.and_then(|head| self.body.last_inst(head)).expect("a split leaves a branch behind"), tail)
    }

    /// Adds a block that only branches to `tail`, with the debug location of `fork`.
    fn insert_arm(&mut self, fork: InstId, tail: BlockId) -> (BlockId, InstId) {
        let (arm, location) = (self.body.create_block(), self.body.inst(fork).location);
        self.body.place_block(arm, Some(tail));
        (arm, self.at_end(arm).with_location(location).br(tail))
    }

    /// Erases a block with its instructions, and the phi entries of the edges that leave it.
    ///
    /// Whatever still branches to the block must be erased or redirected too.
    pub fn erase_block(&mut self, block: BlockId) {
        self.erase_terminator(block, None);
        while let Some(inst) = self.body.last_inst(block) {
            self.erase(inst);
        }
        self.body.erase_block(block);
    }

    /// Erases the blocks that cannot be reached from the entry, and then [prunes the phis](Self::prune_phis).
    ///
    /// A block for which `has_address` holds stays, as a lone `unreachable`; see [`AddressedBlocks`]. This visits the whole
    /// body.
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
}
