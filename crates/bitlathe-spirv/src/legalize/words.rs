//! Small steps on integers and lanes, which the rewrites of operations share.

use bitlathe_ir::edit::Builder;
use bitlathe_ir::{BinOp, CastOp, Type, TypeId, Value};

/// Conveniences of a [`Builder`].
pub(super) trait IntegerSteps {
    /// The width of an integer, or of the lanes of a vector of integers.
    fn bits(&self, ty: TypeId) -> u32;
    /// A binary operation whose second operand is a number. A shift by zero is left out.
    fn with_number(&mut self, op: BinOp, value: Value, number: u64) -> Value;
    /// One lane of a vector. Anything else is its own only lane.
    fn lane(&mut self, value: Value, lane: u32) -> Value;
    /// The low and the high 64 bits of an integer of up to 128 bits, which is first extended to 128.
    fn halves(&mut self, value: Value, signed: bool) -> [Value; 2];
    /// The integer of type `ty` that holds the low bits of these halves.
    fn join(&mut self, halves: [Value; 2], ty: TypeId) -> Value;
}

impl IntegerSteps for Builder<'_, '_> {
    fn bits(&self, ty: TypeId) -> u32 {
        self.module().int_bits(self.module().scalar_type(ty)).unwrap_or(0)
    }

    fn with_number(&mut self, op: BinOp, value: Value, number: u64) -> Value {
        if number == 0 && matches!(op, BinOp::Shl | BinOp::LShr | BinOp::AShr) {
            return value;
        }
        self.binary_with_int(op, value, number)
    }

    fn lane(&mut self, value: Value, lane: u32) -> Value {
        // The index of a struct's field must stay a constant when a `getelementptr` of vectors is taken apart.
        let is_vector = self.module().vector_len(self.type_of(value)).is_some();
        let constant = is_vector.then(|| self.module_mut().const_element(value, lane as usize)).flatten();
        constant.unwrap_or_else(|| self.extract_lane(value, lane))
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
