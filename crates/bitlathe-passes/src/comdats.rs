//! Which comdat a global belongs to. An alias belongs to that of the object it points into.

use alloc::vec::Vec;

use bitlathe_ir::{BinOp, ComdatId, Const, GlobalId, GlobalKind, IdMap, Module, Op, Value};
use smallvec::SmallVec;

/// The members of each comdat.
pub(crate) type Members = IdMap<ComdatId, SmallVec<[GlobalId; 2]>>;

/// Follows aliases to their objects. It remembers its answers, as chains of aliases can be long.
#[derive(Default)]
pub(crate) struct Aliasees {
    objects: IdMap<GlobalId, Option<Option<GlobalId>>>,
}

impl Aliasees {
    /// The function or variable that `global` is, or points into.
    pub(crate) fn object(&mut self, module: &Module, global: GlobalId) -> Option<GlobalId> {
        let mut chain = Vec::new();
        let mut next = Some(global);
        while let Some(alias) = next
            && let GlobalKind::Alias(target) = module.global(alias).kind
        {
            if let Some(known) = self.objects[alias] {
                next = known;
                break;
            }
            // A cycle comes back here, and finds no object.
            self.objects[alias] = Some(None);
            chain.push(alias);
            next = target.and_then(|target| base(module, target));
        }
        chain.into_iter().for_each(|alias| self.objects[alias] = Some(next));
        next
    }

    /// The comdat of `global`.
    pub(crate) fn comdat(&mut self, module: &Module, global: GlobalId) -> Option<ComdatId> {
        module.global(self.object(module, global)?).comdat
    }

    /// Sorts `globals` into their comdats.
    pub(crate) fn members(&mut self, module: &Module, globals: impl Iterator<Item = GlobalId>) -> Members {
        let mut members = Members::default();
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

/// The global that a constant address is an offset from.
pub(crate) fn base(module: &Module, mut address: Value) -> Option<GlobalId> {
    loop {
        address = match module.as_constant(address) {
            None => return address.as_global(),
            Some(Const::Expr(Op::Binary(BinOp::Add, _), &[left, right])) if module.as_int(left).is_some() => right,
            Some(Const::Expr(Op::Binary(BinOp::Add | BinOp::Sub, _) | Op::Cast(..) | Op::Gep(_), &[first, ..])) => {
                first
            }
            Some(_) => return None,
        };
    }
}
