//! How many calls each function has, so that a function can be deleted when its last call is inlined.

use alloc::vec::Vec;

use bitlathe_ir::edit::GlobalUses;
use bitlathe_ir::{Body, ComdatId, GlobalId, IdMap, IdSet, Module};

pub(super) struct Usage {
    /// Cleaning a function may remove calls without updating these counts, so a count can be too high. It is never too
    /// low for a removable function, since only a function whose address is taken can gain a call that way.
    calls: IdMap<GlobalId, u64>,
    /// The functions that may be deleted once they have no calls.
    removable: IdSet<GlobalId>,
    removed: Vec<GlobalId>,
}

impl Usage {
    /// The functions in `kept` are never deleted.
    pub(super) fn of(module: &Module, kept: &IdSet<GlobalId>) -> Self {
        let (uses, mut calls) = (GlobalUses::of(module), IdMap::default());
        for (_, body) in module.bodies() {
            callees(module, body).for_each(|callee| calls[callee] += 1);
        }
        let (mut members, mut kept) = (IdMap::<ComdatId, u32>::default(), kept.clone());
        for global in module.globals().map(|id| module.global(id)) {
            global.comdat.into_iter().for_each(|comdat| members[comdat] += 1);
            let node = module.attached(global.attachments, "associated").next();
            node.and_then(|node| node.operands().next()??.as_global()).map(|target| kept.insert(target));
        }
        // A comdat must stay or go as a whole, and `!associated` must not lose its target.
        let is_removable = |&function: &GlobalId| {
            let global = module.global(function);
            global.linkage.is_discardable()
                && global.comdat.is_none_or(|comdat| members[comdat] == 1)
                && !kept.contains(function)
                && !uses.has_address_taken(module, function)
        };
        let removable = module.bodies().map(|(function, _)| function).filter(is_removable).collect();
        Self { calls, removable, removed: Vec::new() }
    }

    pub(super) fn is_called(&self, function: GlobalId) -> bool {
        self.calls[function] > 0
    }

    /// Whether `function` has one call and is deleted without it, so that inlining moves its code and copies nothing.
    pub(super) fn goes_with_its_call(&self, function: GlobalId) -> bool {
        self.calls[function] == 1 && self.removable.contains(function)
    }

    /// Records that a call of `callee` was replaced by code with these `calls`. Frees the callee's body if it is now unused.
    pub(super) fn note_inlined(
        &mut self,
        module: &mut Module,
        callee: GlobalId,
        calls: impl Iterator<Item = GlobalId>,
    ) {
        calls.for_each(|inner| self.calls[inner] += 1);
        let is_last = self.goes_with_its_call(callee);
        self.forget_call(callee);
        if is_last && let Some(body) = module.take_body(callee) {
            callees(module, &body).for_each(|inner| self.forget_call(inner));
            self.removed.push(callee);
        }
    }

    fn forget_call(&mut self, callee: GlobalId) {
        self.calls[callee] = self.calls[callee].saturating_sub(1);
    }

    /// Deletes the functions whose bodies were freed.
    pub(super) fn delete_removed(&mut self, module: &mut Module) {
        module.delete_globals(self.removed.drain(..));
    }
}

/// The global that each call in `body` names, under any casts.
fn callees<'a>(module: &'a Module, body: &'a Body) -> impl Iterator<Item = GlobalId> + 'a {
    body.insts().filter_map(|inst| body.direct_callee(module, inst))
}
