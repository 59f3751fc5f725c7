//! Copying constants.

use core::mem;

use smallvec::{SmallVec, smallvec};

use super::copier::{Copier, Policy};
use crate::{Const, ConstId, Mapper, Value, ValueKind};

/// Constants.
impl<P: Policy> Copier<'_, P> {
    /// The copy of a constant, a global or metadata, unless it needs a global that the policy leaves out.
    #[inline]
    pub fn try_value(&mut self, value: Value) -> Option<Value> {
        match value.kind() {
            ValueKind::Const(id) => self.memo.constants.0[id].unwrap_or_else(|| self.copy_constant(id)),
            ValueKind::Global(id) => P::global(self, id),
            ValueKind::Meta(id) => self.meta(id).map(Value::from),
            ValueKind::Inst(_) | ValueKind::Arg(_) | ValueKind::Block(_) => Some(value),
        }
    }

    #[inline(never)]
    fn copy_constant(&mut self, id: ConstId) -> Option<Value> {
        let Some(contents) = self.from.self_contained(id) else { return self.copy_with_operands(id) };
        let ty = self.ty(self.from.const_type(id));
        *self.memo.constants.0[id].insert(Some(self.to.intern_const(ty, contents)))
    }

    #[inline(never)]
    fn copy_with_operands(&mut self, root: ConstId) -> Option<Value> {
        let mut stack: SmallVec<[(ConstId, bool); 16]> = smallvec![(root, false)];
        while let Some((id, operands_done)) = stack.pop() {
            let operands = self.from.constant(id).operands();
            if self.memo.constants.0[id].is_some() {
                continue;
            } else if operands_done || operands.is_empty() {
                self.memo.constants.0[id] = Some(self.build_constant(id));
            } else {
                stack.push((id, true));
                stack.extend(operands.iter().rev().filter_map(|operand| Some((operand.as_const()?, false))));
            }
        }
        self.memo.constants.0[root].flatten()
    }

    fn build_constant(&mut self, id: ConstId) -> Option<Value> {
        let source = self.from.constant(id);
        source.children().try_for_each(|child| self.try_value(child).map(drop))?;
        let ty = self.ty(self.from.const_type(id));
        let mut buffer = mem::take(&mut self.memo.value_buffer);
        let copy = match source.map_refs(self, &mut buffer) {
            // These constants have the type of their function's address, which may differ in the target module.
            wrapper @ (Const::DsoLocalEquivalent(function) | Const::NoCfi(function)) => {
                let wrapper = self.to.intern_const(self.to.global(function).pointer_type(), wrapper);
                self.to.const_pointer_cast(wrapper, ty)
            }
            contents => self.to.intern_const(ty, contents),
        };
        self.memo.value_buffer = buffer;
        Some(copy)
    }

    #[cold]
    pub(super) fn stand_in(&mut self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Meta(_) => self.to.add_tuple([]).into(),
            _ => {
                let ty = self.ty(self.from.type_of(value));
                self.to.intern_const(ty, Const::Poison)
            }
        }
    }
}
