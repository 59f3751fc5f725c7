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
type Slot = u32;

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    user: Option<InstId>,
    prev: Option<Slot>,
    next: Option<Slot>,
}

#[derive(Debug, Default)]
pub(super) struct UseLists {
    /// Parallel to the operand pool.
    links: Vec<Link>,
    inst_heads: IdMap<InstId, Option<Slot>>,
    block_heads: IdMap<BlockId, Option<Slot>>,
    /// A table by id would make each body cost as much as the whole module.
    other_heads: HashMap<Value, Option<Slot>>,
}

impl UseLists {
    pub(super) fn of(body: &Body) -> Self {
        let mut lists = Self::default();
        // Uses join at the front, so going backwards lists them in the order they were made.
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
        (0..body.operands(user).len()).rev().for_each(|position| self.add(body, Use { user, position }));
    }

    pub(super) fn remove_operands(&mut self, body: &Body, user: InstId) {
        (0..body.operands(user).len()).for_each(|position| self.remove(body, Use { user, position }));
    }

    /// Lists an operand, which the body must already hold.
    pub(super) fn add(&mut self, body: &Body, Use { user, position }: Use) {
        let slot = first_slot(body, user) + position;
        self.links.resize(body.operands.len(), Link::default());
        let next = self.head(body.operands[slot]).replace(slot as Slot);
        if let Some(next) = next {
            self.links[next as usize].prev = Some(slot as Slot);
        }
        self.links[slot] = Link { user: Some(user), prev: None, next };
    }

    /// Unlists an operand, which the body must still hold.
    pub(super) fn remove(&mut self, body: &Body, Use { user, position }: Use) {
        let slot = first_slot(body, user) + position;
        let Link { prev, next, .. } = core::mem::take(&mut self.links[slot]);
        match prev {
            Some(prev) => self.links[prev as usize].next = next,
            None => *self.head(body.operands[slot]) = next,
        }
        if let Some(next) = next {
            self.links[next as usize].prev = prev;
        }
    }

    fn head(&mut self, value: Value) -> &mut Option<Slot> {
        match value.kind() {
            ValueKind::Inst(inst) => &mut self.inst_heads[inst],
            ValueKind::Block(block) => &mut self.block_heads[block],
            _ => self.other_heads.entry(value).or_default(),
        }
    }
}

fn first_slot(body: &Body, user: InstId) -> usize {
    body.insts[user.index()].operands.range().start
}
