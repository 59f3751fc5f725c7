//! Constants: interned in one canonical form, so that equal constants have equal ids.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::model::storage::entity::{Id, IdMap, id};
use crate::model::storage::pool::{Pool, small_growth};
use crate::{BlockId, CastOp, Flags, GlobalId, Keyed, Module, Op, StrId, Type, TypeId, Value, WordsId};

id! {
    /// A constant other than the address of a global.
    ConstId
}

/// The contents of a constant, as [`Module::constant`] shows them and [`Module::intern_const`] takes them.
///
/// Operands are constants or globals. `Int`, `WideInt` and `Float` with a vector type fill every element.
/// A constant of a [byte type](Type::Byte) is an `Int` or a `WideInt` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Const<'m> {
    /// `null`, `none` or `zeroinitializer`. A scalar number is never `Zero`.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// An integer of up to 64 bits, zero-extended.
    Int(u64),
    /// An integer of more than 64 bits: its words, lowest first, zero-extended and without high zero words.
    WideInt(WordsId),
    /// The bits of a floating-point number, lowest word first.
    Float([u64; 2]),
    /// An array or vector of plain numbers (see [`Module::data_element_bytes`]), as little-endian bytes.
    Data(StrId),
    /// Any other array, vector or struct.
    Aggregate(&'m [Value]),
    /// A constant expression, with the operands that the instruction would have.
    Expr(Op, &'m [Value]),
    /// `blockaddress(@f, %block)`. Only the verifier checks that the function has this block.
    BlockAddress(GlobalId, BlockId),
    /// `dso_local_equivalent @f`
    DsoLocalEquivalent(GlobalId),
    /// `no_cfi @f`
    NoCfi(GlobalId),
    /// `ptrauth`: pointer, key, discriminator, address discriminator and, from release 22, deactivation symbol.
    PtrAuth(&'m [Value]),
    /// Inline assembly, which has a pointer type and can only be called.
    InlineAsm(InlineAsm),
}

/// A piece of inline assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct InlineAsm {
    /// The function type that it is called with.
    pub signature: TypeId,
    /// The assembly text.
    pub text: StrId,
    /// The constraint string.
    pub constraints: StrId,
    /// `sideeffect`
    pub side_effects: bool,
    /// `alignstack`
    pub align_stack: bool,
    /// `inteldialect`
    pub intel_dialect: bool,
    /// `unwind`
    pub unwind: bool,
}

impl InlineAsm {
    /// Assembly with none of the flags.
    pub fn new(signature: TypeId, text: StrId, constraints: StrId) -> Self {
        Self {
            signature,
            text,
            constraints,
            side_effects: false,
            align_stack: false,
            intel_dialect: false,
            unwind: false,
        }
    }
}

impl<'m> Const<'m> {
    /// The operands of an aggregate, an expression or `ptrauth`.
    #[inline]
    pub fn operands(&self) -> &'m [Value] {
        match *self {
            Const::Aggregate(operands) | Const::Expr(_, operands) | Const::PtrAuth(operands) => operands,
            _ => &[],
        }
    }

    /// Every constant and global that this mentions directly.
    #[inline]
    pub fn children(self) -> impl DoubleEndedIterator<Item = Value> + use<'m> {
        let global = match self {
            Const::BlockAddress(global, _) | Const::DsoLocalEquivalent(global) | Const::NoCfi(global) => {
                Some(global.into())
            }
            _ => None,
        };
        global.into_iter().chain(self.operands().iter().copied())
    }

    /// The same constant around other operands. The pool stores each constant around none.
    #[inline]
    pub(crate) fn with_operands<'n>(self, operands: &'n [Value]) -> Const<'n> {
        match self {
            Const::Zero => Const::Zero,
            Const::Undef => Const::Undef,
            Const::Poison => Const::Poison,
            Const::Int(value) => Const::Int(value),
            Const::WideInt(words) => Const::WideInt(words),
            Const::Float(bits) => Const::Float(bits),
            Const::Data(bytes) => Const::Data(bytes),
            Const::Aggregate(_) => Const::Aggregate(operands),
            Const::Expr(op, _) => Const::Expr(op, operands),
            Const::BlockAddress(function, block) => Const::BlockAddress(function, block),
            Const::DsoLocalEquivalent(global) => Const::DsoLocalEquivalent(global),
            Const::NoCfi(global) => Const::NoCfi(global),
            Const::PtrAuth(_) => Const::PtrAuth(operands),
            Const::InlineAsm(asm) => Const::InlineAsm(asm),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Constants {
    pool: Pool<ConstId, (TypeId, Const<'static>), Value>,
    /// Most constants are numbers of one word. They are found here by type and bits, and the pool does not list them.
    numbers: HashMap<(TypeId, u64), ConstId, Keyed>,
    depths: IdMap<ConstId, u32>,
}

impl Default for Constants {
    fn default() -> Self {
        Self { pool: Pool::default(), numbers: HashMap::default(), depths: IdMap::filled(1) }
    }
}

impl Constants {
    fn number(&mut self, ty: TypeId, is_float: bool, bits: u64) -> ConstId {
        if self.numbers.len() == self.numbers.capacity() {
            self.grow();
        }
        *self.numbers.entry((ty, bits)).or_insert_with(|| {
            self.pool.push((ty, if is_float { Const::Float([bits, 0]) } else { Const::Int(bits) }), &[])
        })
    }

    #[cold]
    fn grow(&mut self) {
        let more = small_growth(self.numbers.len());
        self.numbers.reserve(more);
        self.pool.reserve_unlisted(more);
    }
}

/// Reading constants.
impl Module {
    /// The contents of a constant.
    #[inline]
    pub fn constant(&self, id: ConstId) -> Const<'_> {
        self.constants.pool.head(id).1.with_operands(self.constants.pool.items(id))
    }

    /// The [operands](Const::operands) of a constant, without a look at its kind.
    #[doc(hidden)]
    #[inline]
    pub fn const_operands(&self, id: ConstId) -> &[Value] {
        self.constants.pool.items(id)
    }

    /// The contents of a constant, if they mention nothing else of the module.
    #[inline]
    #[doc(hidden)]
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

    /// How deeply a constant nests. Whatever has no operands counts as 1.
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
        loop {
            value = match self.as_constant(value) {
                Some(Const::Expr(Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _), &[inner])) => inner,
                Some(Const::Expr(Op::Gep(_), [base, indices @ ..])) if indices.iter().all(|&i| self.is_zero(i)) => {
                    *base
                }
                _ => return value,
            };
        }
    }
}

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
        self.store_const(ty, contents)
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

    /// The constant, if it is a scalar of up to 64 bits that suits its type.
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
