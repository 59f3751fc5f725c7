//! The order of the type table: each type after those it mentions.
//!
//! LLVM's reader allows a forward reference only to a named struct, and from release 20 not even that among a
//! function's parameters. So a type refers forward only if it is a typed pointer to a named struct, or if a cycle of
//! types leaves no choice.

use alloc::vec::Vec;

use bitlathe_ir::{IdSet, Module, Type, TypeId};

use super::numbering::Numbered;

#[derive(Clone, Copy, PartialEq)]
enum OrderingStep {
    Visit,
    /// Visits a type that was met again inside itself. This step does not enter named structs, which ends the cycle.
    CloseCycle,
    Add,
}

#[derive(Default)]
pub(super) struct TypeOrder {
    stack: Vec<(TypeId, OrderingStep)>,
    entered: IdSet<TypeId>,
    postponed: Vec<TypeId>,
}

impl TypeOrder {
    /// Adds `root` and everything it mentions to `types`.
    #[inline(never)]
    pub(super) fn add(&mut self, module: &Module, types: &mut Numbered<TypeId>, root: TypeId) {
        self.postponed.push(root);
        while let Some((id, step)) = self.stack.pop().or_else(|| Some((self.postponed.pop()?, OrderingStep::Visit))) {
            if step == OrderingStep::Add {
                types.add(id);
            } else if !types.contains(id) {
                self.expand(module, id, step);
            }
        }
    }

    fn expand(&mut self, module: &Module, id: TypeId, step: OrderingStep) {
        let is_named = |id| matches!(module.ty(id), Type::Named(_));
        let step = if step == OrderingStep::Visit && self.entered.insert(id) {
            OrderingStep::Visit
        } else {
            OrderingStep::CloseCycle
        };
        if step == OrderingStep::CloseCycle && is_named(id) {
            return self.postponed.push(id);
        }
        self.stack.push((id, OrderingStep::Add));
        match module.pointee(id) {
            Some(pointee) if is_named(pointee) => self.postponed.push(pointee),
            _ => self.stack.extend(module.ty(id).children().rev().map(|child| (child, step))),
        }
    }
}
