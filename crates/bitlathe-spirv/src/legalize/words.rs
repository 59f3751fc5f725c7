//! Small steps on integers and lanes, which the rewrites of operations share.

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{BinOp, CastOp, Const, Type, TypeId, Value};

/// Conveniences of a [`Builder`].
pub(super) trait IntegerSteps {
    /// The width of an integer, or of the lanes of a vector of integers.
    fn bits(&self, ty: TypeId) -> u32;
    /// The integer type of this width, or a vector of it if `shape` is one.
    fn ints_like(&mut self, shape: TypeId, bits: u32) -> TypeId;
    /// A binary operation whose second operand is a number.
    fn with_number(&mut self, op: BinOp, value: Value, number: u64) -> Value;
    /// An integer extended or cut to another width.
    fn with_bits(&mut self, value: Value, bits: u32, signed: bool) -> Value;
    /// One lane of a vector. Anything else is its own only lane.
    fn lane(&mut self, value: Value, lane: u32) -> Value;
    /// A value of type `ty` whose lanes `make` gives. A type that is no vector has one lane.
    fn gather(&mut self, ty: TypeId, make: impl FnMut(&mut Self, u32) -> Value) -> Value;
    /// The low and the high 64 bits of an integer of up to 128 bits, which is first extended to 128.
    fn halves(&mut self, value: Value, signed: bool) -> [Value; 2];
    /// The integer of type `ty` that holds the low bits of these halves.
    fn join(&mut self, halves: [Value; 2], ty: TypeId) -> Value;
}

impl IntegerSteps for Builder<'_, '_> {
    fn bits(&self, ty: TypeId) -> u32 {
        self.module().int_bits(self.module().scalar_type(ty)).unwrap_or(0)
    }

    fn ints_like(&mut self, shape: TypeId, bits: u32) -> TypeId {
        let lane = self.module_mut().intern_type(Type::Int(bits));
        self.module_mut().shaped_like(shape, lane)
    }

    fn with_number(&mut self, op: BinOp, value: Value, number: u64) -> Value {
        if number == 0 && matches!(op, BinOp::Shl | BinOp::LShr | BinOp::AShr) {
            return value;
        }
        let number = self.int(self.type_of(value), number);
        self.binary(op, value, number)
    }

    fn with_bits(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let ty = self.ints_like(self.type_of(value), bits);
        if signed { self.sext_or_trunc(value, ty) } else { self.zext_or_trunc(value, ty) }
    }

    fn lane(&mut self, value: Value, lane: u32) -> Value {
        if self.module().vector_len(self.type_of(value)).is_none() {
            return value;
        }
        // The index of a struct's field must stay a constant when a `getelementptr` of vectors is taken apart.
        if let Some(constant) = self.module_mut().const_element(value, lane as usize) {
            return constant;
        }
        let index = self.int(TypeId::I32, lane.into());
        self.extract_element(value, index)
    }

    fn gather(&mut self, ty: TypeId, mut make: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let Some((lanes, _)) = self.module().vector_len(ty) else { return make(self, 0) };
        let empty = self.module_mut().intern_const(ty, Const::Undef);
        (0..lanes).fold(empty, |vector, lane| {
            let (value, index) = (make(self, lane), self.int(TypeId::I32, lane.into()));
            self.insert_element(vector, value, index)
        })
    }

    fn halves(&mut self, value: Value, signed: bool) -> [Value; 2] {
        let bits = self.bits(self.type_of(value));
        if bits <= 64 {
            let low = self.with_bits(value, 64, signed);
            return [low, if signed { self.with_number(BinOp::AShr, low, 63) } else { self.int(TypeId::I64, 0) }];
        }
        let (whole, pair) = (self.with_bits(value, 128, false), two_words(self));
        let pair = self.cast(CastOp::BitCast, whole, pair);
        let [low, high] = [0, 1].map(|lane| self.lane(pair, lane));
        let unused = if signed { u64::from(128 - bits) } else { 0 };
        let raised = self.with_number(BinOp::Shl, high, unused);
        [low, self.with_number(BinOp::AShr, raised, unused)]
    }

    fn join(&mut self, halves: [Value; 2], ty: TypeId) -> Value {
        if self.bits(ty) <= 64 {
            return self.zext_or_trunc(halves[0], ty);
        }
        let (pair, whole) = (two_words(self), self.ints_like(ty, 128));
        let pair = self.gather(pair, |_, lane| halves[lane as usize]);
        let whole = self.cast(CastOp::BitCast, pair, whole);
        self.zext_or_trunc(whole, ty)
    }
}

/// `<2 x i64>`
pub(super) fn two_words(build: &mut Builder<'_, '_>) -> TypeId {
    build.module_mut().intern_type(Type::Vector { len: 2, element: TypeId::I64, scalable: false })
}
