//! Questions about a constant.

use crate::{CastOp, Const, ConstId, Id, Module, Op, TypeId, Value};

/// Reading constants.
impl Module {
    /// The contents of a constant.
    #[inline]
    pub fn constant(&self, id: ConstId) -> Const<'_> {
        self.constants.pool.head(id).1.with_operands(self.constants.pool.items(id))
    }

    /// The [operands](Const::operands) of a constant. This is quicker than going through [`constant`](Self::constant).
    #[inline]
    pub fn const_operands(&self, id: ConstId) -> &[Value] {
        self.constants.pool.items(id)
    }

    /// The contents of a constant, if they hold no id and so mean the same in any module: a number, zero, `undef` or
    /// `poison`. The result does not borrow the module.
    ///
    /// Use it as the quick case when copying or walking constants. Most are of these kinds, and can be given to
    /// [`intern_const`](Self::intern_const) of any module as they are, with only their type to map.
    #[inline]
    pub fn self_contained(&self, id: ConstId) -> Option<Const<'static>> {
        let contents = &self.constants.pool.head(id).1;
        matches!(contents, Const::Zero | Const::Undef | Const::Poison | Const::Int(_) | Const::Float(_))
            .then(|| *contents)
    }

    /// The contents of `value`, if it is a constant other than a global.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<Const<'_>> {
        value.as_const().map(|id| self.constant(id))
    }

    /// The type of a constant.
    #[inline]
    pub fn const_type(&self, id: ConstId) -> TypeId {
        self.constants.pool.head(id).0
    }

    /// Every constant that was ever made, in use or not. Each comes after its operands.
    pub fn constants(&self) -> impl ExactSizeIterator<Item = ConstId> + use<> {
        (0..self.constants.pool.len()).map(ConstId::from_index)
    }

    /// How deeply a constant nests. A constant without operands has a depth of 1.
    pub fn const_depth(&self, value: Value) -> u32 {
        value.as_const().map_or(1, |id| self.constants.depths[id])
    }

    /// The zero-extended value of a scalar integer constant of up to 64 bits.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<u64> {
        match *self.constants.pool.head(value.as_const()?) {
            (ty, Const::Int(value)) if self.int_bits(ty).is_some() => Some(value),
            _ => None,
        }
    }

    /// The sign-extended value of a scalar integer constant of up to 64 bits.
    pub fn as_signed_int(&self, value: Value) -> Option<i64> {
        let unsigned = self.as_int(value)?;
        let unused = 64 - self.int_bits(self.type_of(value))?.clamp(1, 64);
        Some((unsigned << unused) as i64 >> unused)
    }

    /// The bits of each element, if `value` is a vector that repeats one integer of up to 64 bits.
    ///
    /// This takes constant time, however long the vector is. It finds integers of 8, 16, 32 and 64 bits in any
    /// spelling, and other widths only if they were written as zero or as `splat`.
    pub fn as_splat_int(&self, value: Value) -> Option<u64> {
        let (id, ty) = value.as_const().map(|id| (id, self.const_type(id)))?;
        let element_bits = self.vector_len(ty).and(self.int_bits(self.scalar_type(ty))).filter(|&bits| bits <= 64)?;
        match self.constant(id) {
            Const::Zero => Some(0),
            Const::Int(bits) => Some(bits),
            Const::Data(bytes) if self.constants.splats.contains(id) => {
                let first = self.str(bytes).get(..element_bits as usize / 8)?;
                Some(first.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            _ => None,
        }
    }

    /// Whether `value` is a constant with every bit clear.
    pub fn is_zero(&self, value: Value) -> bool {
        match self.as_constant(value) {
            Some(Const::Zero | Const::Int(0) | Const::Float([0, 0])) => true,
            Some(Const::WideInt(words)) => self.words(words).is_empty(),
            _ => false,
        }
    }

    /// The size of one element of [`Const::Data`]: integers and bytes of 8, 16, 32 and 64 bits, and floats of up to 64.
    pub fn data_element_bytes(&self, element: TypeId) -> Option<usize> {
        let bits = self.int_or_byte_bits(element).or_else(|| self.float_kind(element).map(|kind| kind.bits()))?;
        matches!(bits, 8 | 16 | 32 | 64).then_some(bits as usize / 8)
    }

    /// `value` without the constant pointer casts, and `getelementptr`s by zero, around it.
    #[inline]
    pub fn strip_pointer_casts(&self, mut value: Value) -> Value {
        while let Some(id) = value.as_const() {
            value = match self.constant(id) {
                Const::Expr(Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _), &[inner]) => inner,
                Const::Expr(Op::Gep(_), [base, indices @ ..]) if indices.iter().all(|&i| self.is_zero(i)) => *base,
                _ => break,
            };
        }
        value
    }
}
