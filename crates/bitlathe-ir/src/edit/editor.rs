//! The editor: the only way to change operands while use-lists exist, so that they cannot go stale.

use alloc::vec::Vec;
use core::cell::OnceCell;

use smallvec::SmallVec;

use super::uses::{Use, UseLists};
use crate::{Body, Const, GlobalId, Inst, InstId, Meta, Module, Op, TypeId, Value};

impl Module {
    /// Runs `change` with an [`Editor`] of a function's body. A declaration that is given a block becomes a definition.
    ///
    /// Meanwhile the body is the editor's: a walk over [`Editor::module`] does not meet it.
    ///
    /// # Panics
    /// If `function` is not a function.
    pub fn edit<R>(&mut self, function: GlobalId, change: impl FnOnce(&mut Editor<'_>) -> R) -> R {
        assert!(self.global(function).is_function(), "only a function has a body to edit");
        let (was_pending, original) = (self.is_pending(function), self.take_body(function));
        let had_body = original.is_some();
        // So that a recursive call does not look like the call of a declaration.
        self.set_pending(function, was_pending || had_body);
        let body = original.unwrap_or_else(|| Body::new(self.global(function).value_type()));
        let mut editor = Editor { module: self, function, body, uses: OnceCell::new() };
        let result = change(&mut editor);
        let body = editor.body;
        if had_body || body.entry().is_some() {
            self.set_body(function, body);
        }
        self.set_pending(function, was_pending);
        result
    }
}

/// Changes one function's body, and knows who uses each value in it. [`Module::edit`] makes one.
///
/// The use-lists are built in one pass when first asked for. From then on each change keeps them up in constant time.
#[derive(Debug)]
pub struct Editor<'m> {
    module: &'m mut Module,
    function: GlobalId,
    /// Whatever changes its operands must also tell `uses`, so only this file does.
    pub(super) body: Body,
    uses: OnceCell<UseLists>,
}

/// Looking.
impl Editor<'_> {
    /// The module.
    pub fn module(&self) -> &Module {
        self.module
    }

    /// The module, to add types, constants and globals to.
    pub fn module_mut(&mut self) -> &mut Module {
        self.module
    }

    /// The function that is being edited.
    pub fn function(&self) -> GlobalId {
        self.function
    }

    /// The body as it is now.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The type of any operand.
    pub fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(self.module, value)
    }

    /// The operands in this body that are `value`, those of debug info included. A value inside a constant is not one.
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> {
        self.uses.get_or_init(|| UseLists::of(&self.body)).iter(&self.body, value.into())
    }

    /// Whether an operand is taken as metadata, as by debug info. Such a use only observes: it does not affect meaning.
    pub fn is_metadata_use(&self, Use { user, position }: Use) -> bool {
        match self.body.inst(user).op {
            Op::DebugRecord(_) | Op::ArgList => true,
            Op::Call(call) => {
                let params = self.module.signature(call.signature).map_or(&[][..], |signature| signature.params);
                position.checked_sub(1).and_then(|argument| params.get(argument)) == Some(&TypeId::METADATA)
            }
            _ => false,
        }
    }
}

/// Changing instructions.
impl Editor<'_> {
    /// An instruction's operation, type and metadata, to change.
    pub fn inst_mut(&mut self, inst: InstId) -> &mut Inst {
        self.body.inst_mut(inst)
    }

    /// Names an argument, an instruction or a block.
    ///
    /// # Panics
    /// If `value` is none of those.
    pub fn set_name(&mut self, value: impl Into<Value>, name: impl AsRef<[u8]>) {
        let name = self.module.intern_str(name);
        self.body.set_name(value.into(), name);
    }

    /// Changes one operand. Where metadata is expected, a constant is wrapped.
    ///
    /// # Panics
    /// If `user` has no operand at `position`.
    pub fn set_operand(&mut self, user: InstId, position: usize, mut value: Value) {
        let operand = Use { user, position };
        assert!(position < self.body.operands(user).len(), "{user:?} has no operand {position}");
        if value.is_constant() && self.is_metadata_use(operand) {
            value = self.module.add_meta(Meta::Value(value)).into();
        }
        self.update_uses(|uses, body| uses.remove(body, operand));
        self.body.operands_mut(user)[position] = value;
        self.update_uses(|uses, body| uses.add(body, operand));
    }

    /// Gives an instruction other operands, of any number. They are taken as they are.
    pub fn set_operands(&mut self, user: InstId, operands: &[Value]) {
        self.update_uses(|uses, body| uses.remove_operands(body, user));
        self.body.set_operands(user, operands);
        self.update_uses(|uses, body| uses.add_operands(body, user));
    }

    /// Makes every use of `old` in this body a use of `new`.
    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: Value) {
        let uses: SmallVec<[Use; 8]> = self.uses(old).collect();
        for Use { user, position } in uses {
            self.set_operand(user, position, new);
        }
    }

    /// Gives the users of `inst` the value `new` instead, and erases it.
    pub fn replace(&mut self, inst: InstId, new: Value) {
        self.replace_all_uses(inst, new);
        self.erase(inst);
    }

    /// Erases an instruction. Whatever still uses it, such as debug info, gets `undef`.
    pub fn erase(&mut self, inst: InstId) {
        if self.uses(inst).next().is_some() {
            let undef = self.module.intern_const(self.body.inst(inst).ty, Const::Undef);
            self.replace_all_uses(inst, undef);
        }
        let operands = self.body.operands(inst).iter().filter_map(|operand| operand.as_inst());
        let lists: Vec<InstId> = operands.filter(|&operand| self.body.inst(operand).op == Op::ArgList).collect();
        self.blank(inst);
        // An argument list is in no block, so it goes with its last user.
        for list in lists {
            if self.uses(list).next().is_none() {
                self.blank(list);
            }
        }
    }

    /// Moves `inst` ahead of `next`.
    ///
    /// # Panics
    /// If `next` is `inst` or is in no block.
    pub fn move_before(&mut self, inst: InstId, next: InstId) {
        self.body.place_before(inst, next);
    }

    /// Makes an instruction that is in no block yet.
    pub(super) fn create(&mut self, inst: Inst, operands: &[Value]) -> InstId {
        let id = self.body.create(inst, operands);
        self.update_uses(|uses, body| uses.add_operands(body, id));
        id
    }

    fn blank(&mut self, inst: InstId) {
        self.update_uses(|uses, body| uses.remove_operands(body, inst));
        self.body.erase(inst);
    }

    fn update_uses(&mut self, update: impl FnOnce(&mut UseLists, &Body)) {
        if let Some(uses) = self.uses.get_mut() {
            update(uses, &self.body);
        }
    }
}
