//! The editor: the only way to change operands while use-lists exist, so that they cannot go stale.

use alloc::vec::Vec;
use core::cell::OnceCell;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::uses::{Use, UseLists};
use crate::{BlockId, Body, Const, GlobalId, Inst, InstId, Meta, Module, Op, TypeId, Value};

impl Module {
    /// Runs `change` with an [`Editor`] of a function's body. A declaration that is given a block becomes a definition.
    ///
    /// While `change` runs, the body is held by the editor and not by the module, so look at it through [`Editor::body`].
    ///
    /// # Panics
    /// If `function` is not a function.
    pub fn edit<R>(&mut self, function: GlobalId, change: impl FnOnce(&mut Editor<'_>) -> R) -> R {
        assert!(self.global(function).is_function(), "only a function has a body to edit");
        let (was_pending, original) = (self.is_pending(function), self.take_body(function));
        let had_body = original.is_some();
        // Without this mark, a recursive call would look like the call of a declaration while the body is out.
        self.set_pending(function, was_pending || had_body);
        let body = original.unwrap_or_else(|| Body::new(self.global(function).value_type()));
        let mut editor = Editor { module: self, function, body, uses: OnceCell::new(), capacities: HashMap::new() };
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
/// The use-lists are built in one pass when first asked for. From then on, each change of an operand updates
/// them in constant time.
#[derive(Debug)]
pub struct Editor<'m> {
    module: &'m mut Module,
    function: GlobalId,
    /// Each change of an operand must also update `uses`, so only this file changes operands.
    pub(super) body: Body,
    uses: OnceCell<UseLists>,
    /// For each instruction that has grown by `push_operands`, how many operands fit where its operands now are.
    capacities: HashMap<InstId, usize>,
}

/// Looking at the function.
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
        self.takes_metadata(&self.body.inst(user).op, position)
    }

    fn takes_metadata(&self, op: &Op, position: usize) -> bool {
        match op {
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

    /// Changes one operand. Where metadata is expected, a constant is wrapped. A call that becomes direct is
    /// [kept valid](Self::settle_direct_call).
    ///
    /// # Panics
    /// If `user` has no operand at `position`.
    pub fn set_operand(&mut self, user: InstId, position: usize, value: Value) {
        let operand = Use { user, position };
        assert!(position < self.body.operands(user).len(), "{user:?} has no operand {position}");
        let op = self.body.inst(user).op;
        let value = self.operand_for(&op, position, value);
        self.update_uses(|uses, body| uses.remove(body, operand));
        let old = core::mem::replace(&mut self.body.operands_mut(user)[position], value);
        self.update_uses(|uses, body| uses.add(body, operand));
        if position == 0 && matches!(op, Op::Call(_)) && old.is_local() {
            self.settle_direct_call(user);
        }
    }

    /// `value` in the form that it has as an operand of `op`: a constant is wrapped where metadata is expected.
    pub(super) fn operand_for(&mut self, op: &Op, position: usize, value: Value) -> Value {
        let needs_wrapping = value.is_constant() && self.takes_metadata(op, position);
        if needs_wrapping { self.module.add_meta(Meta::Value(value)).into() } else { value }
    }

    /// Gives an instruction other operands, of any number. Constants are not wrapped as metadata.
    pub fn set_operands(&mut self, user: InstId, operands: &[Value]) {
        self.update_uses(|uses, body| uses.remove_operands(body, user));
        self.body.set_operands(user, operands);
        self.capacities.remove(&user);
        self.update_uses(|uses, body| uses.add_operands(body, user));
    }

    /// Appends operands. When they do not fit, all move to a place of twice the size, so that a loop of calls is linear.
    pub(super) fn push_operands(&mut self, user: InstId, added: &[Value]) {
        let old_len = self.body.operands(user).len();
        let new_len = old_len + added.len();
        if self.capacities.get(&user).is_none_or(|&capacity| capacity < new_len) {
            let mut padded = self.body.operands(user).to_vec();
            padded.resize(2 * new_len, vacant());
            self.set_operands(user, &padded);
            self.truncate_operands(user, old_len);
            self.capacities.insert(user, padded.len());
        }
        self.body.set_operand_count(user, new_len);
        self.body.operands_mut(user)[old_len..].copy_from_slice(added);
        self.update_uses(|uses, body| (old_len..new_len).for_each(|position| uses.add(body, Use { user, position })));
    }

    /// Drops the operands after the first `len`.
    pub(super) fn truncate_operands(&mut self, user: InstId, len: usize) {
        let dropped = len..self.body.operands(user).len();
        self.update_uses(|uses, body| dropped.for_each(|position| uses.remove(body, Use { user, position })));
        self.body.operands_mut(user)[len..].fill(vacant());
        self.body.set_operand_count(user, len);
    }

    /// Removes the two operands from `position` on, which are a phi's entry or a `switch`'s case. The last two take their place.
    pub(super) fn swap_remove_pair(&mut self, user: InstId, position: usize) {
        let last = self.body.operands(user).len() - 2;
        for offset in 0..2 {
            self.set_operand(user, position + offset, self.body.operands(user)[last + offset]);
        }
        self.truncate_operands(user, last);
    }

    /// Makes every use of `old` in this body a use of `new`.
    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: Value) {
        let uses: SmallVec<[Use; 8]> = self.uses(old).collect();
        for Use { user, position } in uses {
            self.set_operand(user, position, new);
        }
    }

    /// Gives the users of `inst` the value `new` instead, and erases it.
    ///
    /// This visits each use. If `new` may be replaced in turn, those uses are visited again, and a long chain takes quadratic
    /// time. So either replace definitions before their users, or collect the pairs for [`replace_all`](Self::replace_all).
    pub fn replace(&mut self, inst: InstId, new: Value) {
        self.replace_all_uses(inst, new);
        self.erase(inst);
    }

    /// [Replaces](Self::replace) each instruction by the value given with it, visiting each use only once.
    ///
    /// A value may be another of the instructions, and then stands for whatever that one is replaced by, in any order.
    /// Instructions that replace one another in a circle, which valid code allows only where it is unreachable, become
    /// `undef`.
    pub fn replace_all(&mut self, replacements: impl IntoIterator<Item = (InstId, Value)>) {
        let replacements: Vec<(InstId, Value)> = replacements.into_iter().collect();
        let mut pending: HashMap<InstId, Value> = replacements.iter().copied().collect();
        let (mut outcomes, mut chain) = (HashMap::new(), Vec::new());
        for (first, _) in replacements {
            let mut end = Value::from(first);
            while let Some((inst, next)) = end.as_inst().and_then(|inst| pending.remove_entry(&inst)) {
                chain.push(inst);
                end = next;
            }
            let outcome = match end.as_inst() {
                Some(inst) if chain.contains(&inst) => self.module.intern_const(self.body.inst(inst).ty, Const::Undef),
                _ => outcomes.get(&end).copied().unwrap_or(end),
            };
            for inst in chain.drain(..) {
                outcomes.insert(Value::from(inst), outcome);
                self.replace(inst, outcome);
            }
        }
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
        // An argument list is in no block, so it is erased together with its last user.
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

    /// Moves `inst` to the end of `block`.
    pub fn move_to_end(&mut self, inst: InstId, block: BlockId) {
        self.body.place_at_end(inst, block);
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
        self.capacities.remove(&inst);
    }

    fn update_uses(&mut self, update: impl FnOnce(&mut UseLists, &Body)) {
        if let Some(uses) = self.uses.get_mut() {
            update(uses, &self.body);
        }
    }
}

/// What fills the unused slots of a body's operand pool. It must refer to nothing in the module.
fn vacant() -> Value {
    Value::arg(0)
}
