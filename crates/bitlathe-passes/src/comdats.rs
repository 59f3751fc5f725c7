//! Finding the comdat that a global belongs to. An alias belongs to the comdat of the object that it points into.

use alloc::vec::Vec;
use core::iter;

use bitlathe_ir::{BinOp, ComdatId, Const, GlobalId, GlobalKind, IdMap, Module, Op, Value};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// The members of each comdat.
pub(crate) type ComdatMembers = IdMap<ComdatId, SmallVec<[GlobalId; 2]>>;

/// Follows aliases to their objects. It remembers its answers, because many aliases may share one long chain.
#[derive(Default)]
pub(crate) struct Aliasees {
    /// The object behind each address that has been followed. A hash table, so that a few questions about a large
    /// module cost little.
    objects: HashMap<Value, Option<GlobalId>>,
}

impl Aliasees {
    /// The function or variable that `global` is, or points into.
    pub(crate) fn object(&mut self, module: &Module, global: GlobalId) -> Option<GlobalId> {
        if !is_alias(module, global) {
            return Some(global);
        }
        let (mut chain, mut address) = (Vec::new(), Value::from(global));
        let object = loop {
            if let Some(&known) = self.objects.get(&address) {
                break known;
            }
            // A cycle of aliases comes back to this entry, and so finds no object.
            self.objects.insert(address, None);
            chain.push(address);
            match next_address(module, address) {
                Some(next) => address = next,
                None => break address.as_global().filter(|&id| !is_alias(module, id)),
            }
        };
        self.objects.extend(chain.into_iter().map(|address| (address, object)));
        object
    }

    /// Forgets the answers if any of them depended on `global`, which is about to become an alias or get a new target.
    pub(crate) fn invalidate(&mut self, global: GlobalId) {
        if self.objects.contains_key(&Value::from(global)) {
            *self = Self::default();
        }
    }

    /// The comdat of `global`.
    pub(crate) fn comdat(&mut self, module: &Module, global: GlobalId) -> Option<ComdatId> {
        module.global(self.object(module, global)?).comdat
    }

    /// Sorts `globals` into their comdats.
    pub(crate) fn members(&mut self, module: &Module, globals: impl Iterator<Item = GlobalId>) -> ComdatMembers {
        let mut members = ComdatMembers::default();
        if module.comdats().len() > 0 {
            for global in globals {
                if let Some(comdat) = self.comdat(module, global) {
                    members[comdat].push(global);
                }
            }
        }
        members
    }
}

pub(crate) fn is_alias(module: &Module, global: GlobalId) -> bool {
    matches!(module.global(global).kind, GlobalKind::Alias(_))
}

/// One step towards an object: the target of an alias, or the address inside a cast or an offset.
pub(crate) fn next_address(module: &Module, address: Value) -> Option<Value> {
    match (address.as_global(), module.as_constant(address)) {
        (Some(global), _) if is_alias(module, global) => module.global(global).initializer(),
        (_, Some(Const::Expr(Op::Binary(BinOp::Add, _), &[left, right]))) if module.as_int(left).is_some() => {
            Some(right)
        }
        (_, Some(Const::Expr(Op::Binary(BinOp::Add | BinOp::Sub, _) | Op::Cast(..) | Op::Gep(_), &[first, ..]))) => {
            Some(first)
        }
        _ => None,
    }
}

/// The global that a constant address is an offset from. It may be an alias.
pub(crate) fn base(module: &Module, address: Value) -> Option<GlobalId> {
    iter::successors(Some(address), |&address| next_address(module, address)).find_map(Value::as_global)
}
