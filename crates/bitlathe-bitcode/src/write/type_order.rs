//! The order of the type table: each type after those it mentions.
//!
//! Only a named struct may be mentioned ahead of its record, and from release 20 not as a parameter, so this refers
//! ahead only from a pointer, or where a cycle leaves no choice.

use alloc::vec::Vec;

use bitlathe_ir::{IdSet, Module, Type, TypeId};

use super::numbering::Numbered;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Visit,
    /// Visits a type that is met again inside itself. It enters no named struct, so no type is expanded a third time.
    CloseCycle,
    Add,
}

#[derive(Default)]
pub(super) struct TypeOrder {
    stack: Vec<(TypeId, Step)>,
    entered: IdSet<TypeId>,
    postponed: Vec<TypeId>,
}

impl TypeOrder {
    /// Adds `root` and everything it mentions to `types`.
    #[inline(never)]
    pub(super) fn add(&mut self, module: &Module, types: &mut Numbered<TypeId>, root: TypeId) {
        self.postponed.push(root);
        while let Some((id, step)) = self.stack.pop().or_else(|| Some((self.postponed.pop()?, Step::Visit))) {
            if step == Step::Add {
                types.add(id);
            } else if !types.contains(id) {
                self.expand(module, id, step);
            }
        }
    }

    fn expand(&mut self, module: &Module, id: TypeId, step: Step) {
        let is_named = |id| matches!(module.ty(id), Type::Named(_));
        let step = if step == Step::Visit && self.entered.insert(id) { Step::Visit } else { Step::CloseCycle };
        if step == Step::CloseCycle && is_named(id) {
            return self.postponed.push(id);
        }
        self.stack.push((id, Step::Add));
        match module.pointee(id) {
            Some(pointee) if is_named(pointee) => self.postponed.push(pointee),
            _ => self.stack.extend(module.ty(id).children().rev().map(|child| (child, step))),
        }
    }
}
