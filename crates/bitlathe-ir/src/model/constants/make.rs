//! Making constants, in their canonical form.

use smallvec::SmallVec;

use crate::{CastOp, Const, Flags, Id, Module, Op, Type, TypeId, Value};

/// Making constants.
impl Module {
    /// The constant of type `ty` with these contents, in canonical form.
    ///
    /// Integers are cut to their width, uniform aggregates become `Zero`, `Undef` or `Poison`, sequences of plain
    /// numbers become `Data`, and a `bitcast` that changes nothing is its operand. Nothing else is folded.
    ///
    /// # Panics
    /// May panic if an operand is not a constant or a global.
    #[inline]
    pub fn intern_const(&mut self, ty: TypeId, contents: Const<'_>) -> Value {
        self.plain_number(ty, contents).unwrap_or_else(|| self.intern_any_const(ty, contents))
    }

    fn intern_any_const(&mut self, ty: TypeId, contents: Const<'_>) -> Value {
        let contents = match contents {
            Const::Zero if self.int_or_byte_bits(ty).is_some() => self.canonical_int(ty, &[0]),
            Const::Int(value) => self.canonical_int(ty, &[value]),
            Const::WideInt(words) => {
                let words: SmallVec<[u64; 4]> = self.words(words).into();
                let contents = self.canonical_int(ty, &words);
                return self.plain_number(ty, contents).unwrap_or_else(|| self.store_const(ty, contents));
            }
            Const::Float([0, 0]) if self.vector_len(ty).is_some() => Const::Zero,
            Const::Data(bytes) if self.str(bytes).iter().all(|&byte| byte == 0) => Const::Zero,
            Const::Aggregate(elements) => self.canonical_aggregate(ty, elements),
            Const::Expr(op @ Op::Cast(CastOp::BitCast, _), &[operand]) => {
                let operand = self.under_pointer_bitcast(operand);
                return match self.type_of(operand) == ty {
                    true => operand,
                    false => self.store_const(ty, Const::Expr(op, &[operand])),
                };
            }
            _ => contents,
        };
        let known = self.constants.pool.len();
        let value = self.store_const(ty, contents);
        if let (Const::Data(bytes), Some(id)) = (contents, value.as_const().filter(|id| id.index() == known))
            && let Some(size) = self.vector_len(ty).and_then(|_| self.data_element_bytes(self.scalar_type(ty)))
            && self.str(bytes).get(size..).is_some_and(|shifted| self.str(bytes).starts_with(shifted))
        {
            self.constants.splats.insert(id);
        }
        value
    }

    /// An integer constant, cut to the width of `ty`.
    pub fn int(&mut self, ty: TypeId, value: u64) -> Value {
        self.intern_const(ty, Const::Int(value))
    }

    /// The constant of type `ty` with every bit clear.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.intern_const(ty, Const::Zero)
    }

    /// A constant pointer as pointer type `ty`: itself, a `bitcast` or an `addrspacecast`.
    pub fn const_pointer_cast(&mut self, pointer: Value, ty: TypeId) -> Value {
        let same_space = self.address_space(self.type_of(pointer)) == self.address_space(ty);
        let cast = if same_space { CastOp::BitCast } else { CastOp::AddrSpaceCast };
        self.intern_const(ty, Const::Expr(Op::Cast(cast, Flags::empty()), &[pointer]))
    }

    /// The elements of a constant array, vector or struct, however it is stored.
    ///
    /// Answers `None` for other constants, and for more than `limit` elements: a few bytes can claim billions.
    pub fn const_elements(&mut self, value: Value, limit: usize) -> Option<alloc::vec::Vec<Value>> {
        let ty = self.const_type(value.as_const()?);
        let len = match self.sequence(ty) {
            Some((_, len)) => usize::try_from(len).ok()?,
            None => self.struct_fields(ty)?.len(),
        };
        (len <= limit).then(|| (0..len).map(|index| self.const_element(value, index)).collect())?
    }

    /// One element of a constant array, vector or struct, however it is stored.
    pub fn const_element(&mut self, value: Value, index: usize) -> Option<Value> {
        let id = value.as_const()?;
        let ty = match self.sequence(self.const_type(id)) {
            Some((element, len)) => ((index as u64) < len).then_some(element)?,
            None => *self.struct_fields(self.const_type(id))?.get(index)?,
        };
        let contents = match self.constant(id) {
            Const::Aggregate(elements) => return elements.get(index).copied(),
            Const::Data(bytes) => {
                let element = self.str(bytes).chunks_exact(self.data_element_bytes(ty)?).nth(index)?;
                let bits = element.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                if self.int_or_byte_bits(ty).is_some() { Const::Int(bits) } else { Const::Float([bits, 0]) }
            }
            uniform @ (Const::Zero
            | Const::Undef
            | Const::Poison
            | Const::Int(_)
            | Const::WideInt(_)
            | Const::Float(_)) => uniform.with_operands(&[]),
            _ => return None,
        };
        Some(self.intern_const(ty, contents))
    }

    /// The quick way to intern a scalar number of up to 64 bits. Returns `None` for any other constant.
    #[inline(always)]
    fn plain_number(&mut self, ty: TypeId, contents: Const<'_>) -> Option<Value> {
        let bits = match contents {
            Const::Int(bits) | Const::Float([bits, 0]) => bits,
            Const::Zero => 0,
            _ => return None,
        };
        let (is_float, bits) = match (self.int_or_byte_bits(ty), contents) {
            (Some(width @ 1..=64), Const::Int(_) | Const::Zero) => (false, bits & u64::MAX >> (64 - width)),
            (None, Const::Float(_) | Const::Zero) => self.float_kind(ty).map(|_| (true, bits))?,
            _ => return None,
        };
        Some(self.constants.number(ty, is_float, bits).into())
    }

    #[inline]
    fn store_const(&mut self, ty: TypeId, contents: Const<'_>) -> Value {
        let id = self.constants.pool.intern((ty, contents.with_operands(&[])), contents.operands());
        if let Some(depth) = contents.operands().iter().map(|&operand| self.const_depth(operand)).max() {
            self.constants.depths[id] = depth + 1;
        }
        id.into()
    }

    #[inline]
    fn canonical_int(&mut self, ty: TypeId, words: &[u64]) -> Const<'static> {
        let scalar = self.scalar_type(ty);
        let bits = self.int_or_byte_bits(scalar).unwrap_or(64).max(1);
        let top_mask = u64::MAX >> (bits.wrapping_neg() % 64);
        if bits <= 64 {
            let value = words.first().map_or(0, |word| word & top_mask);
            return if value == 0 && scalar != ty { Const::Zero } else { Const::Int(value) };
        }
        let len = bits.div_ceil(64) as usize;
        let mut words: SmallVec<[u64; 4]> = words.iter().take(len).copied().collect();
        if let Some(top) = words.get_mut(len - 1) {
            *top &= top_mask;
        }
        while words.last() == Some(&0) {
            words.pop();
        }
        if words.is_empty() && scalar != ty { Const::Zero } else { Const::WideInt(self.intern_words(&words)) }
    }

    fn canonical_aggregate<'a>(&mut self, ty: TypeId, elements: &'a [Value]) -> Const<'a> {
        if elements.iter().all(|&element| self.is_zero(element)) {
            return Const::Zero;
        }
        for uniform in [Const::Undef, Const::Poison] {
            if elements.iter().all(|&element| self.as_constant(element) == Some(uniform)) {
                return uniform;
            }
        }
        self.as_data(ty, elements).map_or(Const::Aggregate(elements), |bytes| Const::Data(self.intern_str(bytes)))
    }

    fn as_data(&self, ty: TypeId, elements: &[Value]) -> Option<SmallVec<[u8; 128]>> {
        let (element_type, _) = self.sequence(ty)?;
        let size = self.data_element_bytes(element_type)?;
        let mut bytes = SmallVec::new();
        for element in elements {
            match *self.constants.pool.head(element.as_const()?) {
                (ty, Const::Int(bits) | Const::Float([bits, _])) if ty == element_type => {
                    bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
                }
                _ => return None,
            }
        }
        Some(bytes)
    }

    fn under_pointer_bitcast(&self, value: Value) -> Value {
        match self.as_constant(value) {
            Some(Const::Expr(Op::Cast(CastOp::BitCast, _), &[inner]))
                if matches!(self.ty(self.type_of(inner)), Type::Pointer { .. }) =>
            {
                inner
            }
            _ => value,
        }
    }
}
