//! The types that operations yield, where they follow from the operands. Reader, parser and builder share these.

use crate::{Module, Type, TypeId, Value, ValueKind};

impl Module {
    /// The type of a global's address, a constant or metadata. For any operand, see
    /// [`Body::type_of`](crate::Body::type_of).
    ///
    /// # Panics
    /// If `value` is an instruction or an argument.
    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Global(id) => self.global(id).pointer_type(),
            ValueKind::Const(id) => self.const_type(id),
            ValueKind::Meta(_) => TypeId::METADATA,
            ValueKind::Block(_) => TypeId::LABEL,
            ValueKind::Inst(_) | ValueKind::Arg(_) => panic!("only its body knows the type of {value:?}"),
        }
    }

    /// `element`, or a vector of it if `shape` is a vector, of the same length.
    #[inline]
    pub fn shaped_like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match self.vector_len(shape) {
            Some((len, scalable)) => self.intern_type(Type::Vector { len, element, scalable }),
            None => element,
        }
    }

    /// What `cmpxchg` yields for a value of type `ty`.
    pub fn cmpxchg_type(&mut self, ty: TypeId) -> TypeId {
        self.intern_type(Type::Struct { fields: &[ty, TypeId::I1], packed: false })
    }

    /// The type at `path` inside a struct or an array, as `extractvalue` walks it.
    pub fn member_type(&self, aggregate: TypeId, path: &[u64]) -> Option<TypeId> {
        path.iter().try_fold(aggregate, |ty, &index| match self.ty(ty) {
            Type::Array { len, element } => (index < len).then_some(element),
            _ => self.struct_fields(ty)?.get(usize::try_from(index).ok()?).copied(),
        })
    }

    /// The type that a `getelementptr` over `source` reaches with `indices`, the first of which steps over the pointer.
    pub fn indexed_type(&self, source: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().skip(1).try_fold(source, |ty, &index| match self.ty(ty) {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => self.struct_fields(ty)?.get(self.field_index(index)?).copied(),
        })
    }

    /// A struct is indexed by a constant `i32`, or by a vector that repeats one.
    fn field_index(&self, index: Value) -> Option<usize> {
        index.as_const().filter(|&id| self.scalar_type(self.const_type(id)) == TypeId::I32)?;
        usize::try_from(self.as_int(index).or_else(|| self.as_splat_int(index))?).ok()
    }

    /// What a `getelementptr` over `source` yields, given the types of all its operands, the base first, and its
    /// indices.
    pub fn gep_type(&mut self, source: TypeId, operand_types: &[TypeId], indices: &[Value]) -> Option<TypeId> {
        let base = self.scalar_type(*operand_types.first()?);
        let space = self.address_space(base)?;
        let reached = self.indexed_type(source, indices)?;
        let pointer = match self.pointee(base) {
            Some(pointee) if pointee != reached => self.intern_type(Type::Pointer { pointee: Some(reached), space }),
            _ => base,
        };
        let vector = operand_types.iter().find(|&&ty| self.vector_len(ty).is_some());
        Some(vector.map_or(pointer, |&shape| self.shaped_like(shape, pointer)))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Const, Dialect, Module, Type, TypeId};

    #[test]
    fn a_vector_picks_a_field_only_if_all_its_elements_agree() {
        let mut module = Module::new(Dialect::default());
        let pair = module.intern_type(Type::Struct { fields: &[TypeId::I8, TypeId::I64], packed: false });
        let vector = module.intern_type(Type::Vector { len: 3, element: TypeId::I32, scalable: false });
        for (elements, field) in [([0, 0, 0], Some(TypeId::I8)), ([1, 1, 1], Some(TypeId::I64)), ([1, 1, 0], None)] {
            let elements = elements.map(|element| module.int(TypeId::I32, element));
            let index = module.intern_const(vector, Const::Aggregate(&elements));
            assert_eq!(module.indexed_type(pair, &[elements[0], index]), field);
        }
    }
}
