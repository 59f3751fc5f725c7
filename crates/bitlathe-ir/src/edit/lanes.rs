//! Short ways to work on integers of any width and on the lanes of vectors, for passes that take operations apart.

use super::builder::Builder;
use crate::{BinOp, Const, Module, Type, TypeId, Value};

impl Module {
    /// The type with as many bits as the number or vector `ty` that is one `element`, or a vector of them.
    pub fn same_bits_as(&mut self, ty: TypeId, element: Type<'_>) -> Option<TypeId> {
        let element = self.intern_type(element);
        let (whole, each) = (self.total_bits(ty)?, self.total_bits(element)?);
        let len = whole.checked_div(each).filter(|len| len * each == whole)?;
        Some(if len == 1 { element } else { self.intern_type(Type::Vector { len, element, scalable: false }) })
    }
}

/// Integers and lanes.
impl Builder<'_, '_> {
    /// The integer type of this width, as a vector if `shape` is one.
    pub fn ints_like(&mut self, shape: TypeId, bits: u32) -> TypeId {
        let int = self.module_mut().intern_type(Type::Int(bits));
        self.module_mut().shaped_like(shape, int)
    }

    /// An operation whose right operand is a number, in every lane.
    pub fn binary_with_int(&mut self, op: BinOp, left: Value, right: u64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    /// An integer, or each lane of a vector, extended or truncated to `bits`.
    pub fn with_bits(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let ty = self.ints_like(self.type_of(value), bits);
        if signed { self.sext_or_trunc(value, ty) } else { self.zext_or_trunc(value, ty) }
    }

    /// `extractelement` at a constant index. A value that is no vector stands for itself in every lane.
    pub fn extract_lane(&mut self, value: Value, lane: u32) -> Value {
        if self.module().vector_len(self.type_of(value)).is_none() {
            return value;
        }
        let index = self.int(TypeId::I32, lane.into());
        self.extract_element(value, index)
    }

    /// `insertelement` at a constant index.
    pub fn insert_lane(&mut self, vector: Value, lane: u32, element: Value) -> Value {
        let index = self.int(TypeId::I32, lane.into());
        self.insert_element(vector, element, index)
    }

    /// The value of type `ty` whose lanes `make` gives. A type that is no vector has one lane. It must not be scalable.
    pub fn gather(&mut self, ty: TypeId, mut make: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let Some((lanes, _)) = self.module().vector_len(ty) else { return make(self, 0) };
        let empty = self.module_mut().intern_const(ty, Const::Undef);
        (0..lanes).fold(empty, |vector, lane| {
            let element = make(self, lane);
            self.insert_lane(vector, lane, element)
        })
    }
}
