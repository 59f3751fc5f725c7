//! Finding, adding and removing the entries of phis.

use alloc::vec::Vec;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::editor::Editor;
use super::uses::Use;
use crate::{BlockId, InstId, Op, Value};

/// Phis.
impl Editor<'_> {
    /// The value that `phi` takes when control comes from `source`. This stays quick for a phi with very many entries.
    pub fn incoming_value(&self, phi: InstId, source: BlockId) -> Option<Value> {
        let entry = *self.operands_naming(source, [phi].into_iter(), |user| user == phi).first()?;
        Some(self.body.operands(phi)[entry.position.checked_sub(1)?])
    }

    /// Adds an entry to a phi, for a new edge or for a value that did not exist yet when the phi was made.
    ///
    /// # Panics
    /// If `phi` is not an instruction.
    pub fn add_incoming(&mut self, phi: Value, value: Value, source: BlockId) {
        self.push_operands(phi.as_inst().expect("a phi is an instruction"), &[value, source.into()]);
    }

    /// Removes one entry for `source` from each phi of `target`. Call it after taking one such edge out of a terminator.
    ///
    /// The last entry of the phi fills the gap. A phi that loses its only entry is erased.
    pub fn remove_incoming(&mut self, target: BlockId, source: BlockId) {
        self.remove_entries(target, source, 1);
    }

    /// Removes up to `count` entries for `source` from each phi of `target`.
    pub(super) fn remove_entries(&mut self, target: BlockId, source: BlockId, count: usize) {
        let is_in_target = |user| self.body.block_of(user) == Some(target) && self.body.as_phi(user).is_some();
        let mut entries = self.operands_naming(source, self.body.phis(target), is_in_target);
        entries.retain(|entry| entry.position % 2 == 1);
        for of_one_phi in entries.chunk_by(|first, second| first.user == second.user) {
            let phi = of_one_phi[0].user;
            // Going backwards, the entry that fills a gap is never one that is still to be removed.
            for entry in of_one_phi.iter().rev().take(count) {
                self.swap_remove_pair(phi, entry.position - 1);
            }
            if self.body.operands(phi).is_empty() {
                self.erase(phi);
            }
        }
    }

    /// Makes every phi entry that comes from `old` come from `new`, once the terminator of `old` has moved there.
    pub(super) fn rename_incoming(&mut self, old: BlockId, new: BlockId) {
        let successors = self.body.successors(new).collect::<SmallVec<[BlockId; 2]>>();
        let phis = successors.iter().flat_map(|&successor| self.body.phis(successor));
        for Use { user, position } in self.operands_naming(old, phis, |user| self.body.as_phi(user).is_some()) {
            self.set_operand(user, position, new.into());
        }
    }

    /// The operands of `users` that are `block`, sorted. `is_user` must recognise those same instructions.
    ///
    /// Either the operands of the users or the uses of the block can be very many, as around a large `switch`. So this
    /// steps through both lists together, and takes its answer from the shorter one.
    pub(super) fn operands_naming(
        &self,
        block: BlockId,
        users: impl Iterator<Item = InstId>,
        is_user: impl Fn(InstId) -> bool,
    ) -> SmallVec<[Use; 8]> {
        let operands_of = |user| (0..self.body.operands(user).len()).map(move |position| Use { user, position });
        let (mut operands, mut uses) = (users.flat_map(operands_of), self.uses(block));
        let (mut among_operands, mut among_uses) = (SmallVec::new(), SmallVec::new());
        let mut found: SmallVec<[Use; 8]> = loop {
            let Some(operand) = operands.next() else { break among_operands };
            let Some(used) = uses.next() else { break among_uses };
            among_operands
                .extend((self.body.operands(operand.user)[operand.position] == block.into()).then_some(operand));
            among_uses.extend(is_user(used.user).then_some(used));
        };
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Removes the entries of phis whose edges are gone, and keeps the order of the others.
    ///
    /// This visits the whole body, so call it once, after changing any number of terminators by hand.
    pub fn prune_phis(&mut self) {
        let mut edges: HashMap<(BlockId, BlockId), usize> = HashMap::new();
        for source in self.body.blocks() {
            self.body.successors(source).for_each(|target| *edges.entry((source, target)).or_default() += 1);
        }
        let phis: Vec<InstId> =
            self.body.insts().filter(|&inst| matches!(self.body.inst(inst).op, Op::Phi(_))).collect();
        for phi in phis {
            let mut seen: HashMap<Value, usize> = HashMap::new();
            let has_edge = |&&[_, source]: &&[Value; 2]| {
                let edge = source.as_block().zip(self.body.block_of(phi));
                let entries = seen.entry(source).or_default();
                *entries += 1;
                edge.and_then(|edge| edges.get(&edge)).is_some_and(|count| *entries <= *count)
            };
            let (entries, _) = self.body.operands(phi).as_chunks();
            let kept: Vec<Value> = entries.iter().filter(has_edge).flatten().copied().collect();
            if kept.is_empty() {
                self.erase(phi);
            } else if kept.len() < self.body.operands(phi).len() {
                self.set_operands(phi, &kept);
            }
        }
    }
}
