//! Use-lists: each slot of a body's operand pool, chained to the others that hold the same value.

use alloc::vec::Vec;
use core::iter::successors;

use hashbrown::HashMap;

use crate::{BlockId, Body, Id, IdMap, InstId, Value, ValueKind};

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    /// The instruction.
    pub user: InstId,
    /// The position among its operands.
    pub position: usize,
}

/// An index into the operand pool.
type PoolIndex = u32;

#[derive(Clone, Copy, Debug, Default)]
struct UseLink {
    user: Option<InstId>,
    prev: Option<PoolIndex>,
    next: Option<PoolIndex>,
}

#[derive(Debug, Default)]
pub(super) struct UseLists {
    /// One link for each slot of the operand pool.
    links: Vec<UseLink>,
    inst_heads: IdMap<InstId, Option<PoolIndex>>,
    block_heads: IdMap<BlockId, Option<PoolIndex>>,
    /// For arguments, globals, constants and metadata. A table indexed by their ids would be as large as the module, however
    /// small the body is.
    other_heads: HashMap<Value, Option<PoolIndex>>,
}

impl UseLists {
    pub(super) fn of(body: &Body) -> Self {
        let mut lists = Self::default();
        // A new use goes to the front of its list, so adding them backwards leaves each list in the order of creation.
        (0..body.inst_count()).rev().for_each(|index| lists.add_operands(body, InstId::from_index(index)));
        lists
    }

    pub(super) fn iter(&self, body: &Body, value: Value) -> impl Iterator<Item = Use> {
        let head = match value.kind() {
            ValueKind::Inst(inst) => self.inst_heads[inst],
            ValueKind::Block(block) => self.block_heads[block],
            _ => self.other_heads.get(&value).copied().flatten(),
        };
        successors(head, |&slot| self.links[slot as usize].next).filter_map(|slot| {
            let user = self.links[slot as usize].user?;
            Some(Use { user, position: slot as usize - first_slot(body, user) })
        })
    }

    pub(super) fn add_operands(&mut self, body: &Body, user: InstId) {
        self.links.resize(body.operands.len(), UseLink::default());
        body.operand_range(user).rev().for_each(|slot| self.link(slot, body.operands[slot], user));
    }

    pub(super) fn remove_operands(&mut self, body: &Body, user: InstId) {
        (0..body.operands(user).len()).for_each(|position| self.remove(body, Use { user, position }));
    }

    /// Adds an operand to the list of its value. The body must already hold the operand.
    pub(super) fn add(&mut self, body: &Body, Use { user, position }: Use) {
        let slot = first_slot(body, user) + position;
        self.links.resize(body.operands.len(), UseLink::default());
        self.link(slot, body.operands[slot], user);
    }

    #[inline]
    fn link(&mut self, slot: usize, value: Value, user: InstId) {
        let next = self.head(value).replace(slot as PoolIndex);
        if let Some(next) = next {
            self.links[next as usize].prev = Some(slot as PoolIndex);
        }
        self.links[slot] = UseLink { user: Some(user), prev: None, next };
    }

    /// Removes an operand from the list of its value. The body must still hold the operand.
    pub(super) fn remove(&mut self, body: &Body, Use { user, position }: Use) {
        let slot = first_slot(body, user) + position;
        let UseLink { prev, next, .. } = core::mem::take(&mut self.links[slot]);
        match prev {
            Some(prev) => self.links[prev as usize].next = next,
            None => *self.head(body.operands[slot]) = next,
        }
        if let Some(next) = next {
            self.links[next as usize].prev = prev;
        }
    }

    #[inline]
    fn head(&mut self, value: Value) -> &mut Option<PoolIndex> {
        match value.kind() {
            ValueKind::Inst(inst) => &mut self.inst_heads[inst],
            ValueKind::Block(block) => &mut self.block_heads[block],
            _ => self.other_heads.entry(value).or_default(),
        }
    }
}

fn first_slot(body: &Body, user: InstId) -> usize {
    body.operand_range(user).start
}
