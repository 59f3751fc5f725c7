//! The sizes and alignments of types, and the offsets of struct fields and of `getelementptr`.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Alignments, DataLayout, DataLayoutError};
use crate::{IdMap, Module, NamedStruct, Type, TypeId, Value};

/// How a type lies in memory. Everything but `bits` is in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeLayout {
    /// The distance between array elements, and the space that a variable takes: 16 for `<3 x float>`.
    pub size: u64,
    /// How much a store may overwrite: 12 for `<3 x float>`.
    pub store_size: u64,
    /// The width of a value: 1 for `i1`.
    pub bits: u64,
    /// The alignment that the ABI demands.
    pub align: u64,
    /// The alignment that the target prefers.
    pub preferred_align: u64,
}

/// What a `getelementptr` adds to its base, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GepOffset {
    /// The sum for the indices that are plain numbers. It wraps around at 64 bits.
    pub fixed: i64,
    /// Each other index, with the bytes that one step of it covers.
    pub scaled: Vec<(Value, u64)>,
    /// Whether `fixed` never wrapped around, and each element on the way has an address of its own.
    pub(crate) is_exact: bool,
}

/// What is known of a type's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Fixed(TypeLayout),
    /// A multiple of `vscale`.
    Scalable,
    /// More than 2^64 bits.
    Huge,
    Unsized,
    /// It contains itself, or something that does.
    Endless,
}

/// Lays out the types of one module, and remembers the results.
///
/// The module may gain types in between, but a struct that was asked about must keep its fields.
///
/// ```
/// use bitlathe_ir::{Dialect, Module, Type, TypeId, datalayout::TypeLayouts};
///
/// let mut module = Module::new(Dialect::default());
/// module.header_mut().data_layout = b"e-i64:64".to_vec();
/// let pair = module.intern_type(Type::Struct { fields: &[TypeId::I8, TypeId::I64], packed: false });
///
/// let mut layouts = TypeLayouts::new(module.data_layout()?);
/// assert_eq!(layouts.of(&module, pair).map(|layout| layout.size), Some(16));
/// assert_eq!(layouts.field_offsets(&module, pair), Some(vec![0, 8]));
/// # Ok::<(), bitlathe_ir::datalayout::DataLayoutError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TypeLayouts {
    layout: DataLayout,
    extents: IdMap<TypeId, Option<Extent>>,
    offsets: BTreeMap<TypeId, Vec<u64>>,
    /// The types that are still to be measured, each with whether its members have been measured already.
    pending: Vec<(TypeId, bool)>,
}

impl Module {
    /// The module's `target datalayout`, parsed.
    ///
    /// # Errors
    /// If the string is malformed.
    pub fn data_layout(&self) -> Result<DataLayout, DataLayoutError> {
        DataLayout::parse(&self.header().data_layout)
    }
}

impl TypeLayouts {
    /// Starts with nothing laid out.
    pub fn new(layout: DataLayout) -> Self {
        Self { layout, extents: IdMap::default(), offsets: BTreeMap::new(), pending: Vec::new() }
    }

    /// The rules that it follows.
    pub fn data_layout(&self) -> &DataLayout {
        &self.layout
    }

    /// The layout of a type, unless it has no size, is scalable, or takes 2^64 bits or more.
    pub fn of(&mut self, module: &Module, ty: TypeId) -> Option<TypeLayout> {
        self.extent(module, ty);
        self.fixed(ty)
    }

    /// The offset in bytes of each field of a struct that has a layout.
    ///
    /// This copies the offsets. To ask once for each instruction, use [`offsets`](Self::offsets).
    pub fn field_offsets(&mut self, module: &Module, ty: TypeId) -> Option<Vec<u64>> {
        self.offsets(module, ty).map(<[u64]>::to_vec)
    }

    /// The offset in bytes of each field of a struct that has a layout. They are worked out once for each struct.
    pub fn offsets(&mut self, module: &Module, ty: TypeId) -> Option<&[u64]> {
        if !self.offsets.contains_key(&ty) {
            self.of(module, ty)?;
            let (fields, packed) = as_struct(module.ty(ty))?;
            let mut offsets = Vec::with_capacity(fields.len());
            self.place_fields(fields, packed, |offset| offsets.push(offset))?;
            self.offsets.insert(ty, offsets);
        }
        self.offsets.get(&ty).map(Vec::as_slice)
    }

    /// The offset that `indices` select from a pointer to `source`, unless that has no layout or no such member.
    pub fn gep_offset(&mut self, module: &Module, source: TypeId, indices: &[Value]) -> Option<GepOffset> {
        let (mut ty, mut offset) = (source, GepOffset { fixed: 0, scaled: Vec::new(), is_exact: true });
        for (position, &index) in indices.iter().enumerate() {
            let number = module.as_signed_int(index);
            let (count, bytes) = if let Some(fields) = module.struct_fields(ty).filter(|_| position > 0) {
                let field = usize::try_from(number?).ok()?;
                let start = *self.offsets(module, ty)?.get(field)?;
                ty = fields[field];
                (Some(1), start)
            } else {
                if position > 0 {
                    offset.is_exact &= self.stride(module, ty).is_some();
                    ty = module.sequence(ty)?.0;
                }
                (number, self.of(module, ty)?.size)
            };
            let Some(count) = count else {
                offset.scaled.push((index, bytes));
                continue;
            };
            let (step, step_wraps) = bytes.cast_signed().overflowing_mul(count);
            let (sum, sum_wraps) = offset.fixed.overflowing_add(step);
            offset.is_exact &= i64::try_from(bytes).is_ok() && !step_wraps && !sum_wraps;
            offset.fixed = sum;
        }
        Some(offset)
    }

    /// The bytes from one element of an array or a vector to the next.
    ///
    /// A vector packs its elements without padding, so some have no address of their own.
    pub(crate) fn stride(&mut self, module: &Module, ty: TypeId) -> Option<u64> {
        let layout = self.of(module, module.sequence(ty)?.0)?;
        (module.vector_len(ty).is_none() || layout.size.checked_mul(8) == Some(layout.bits)).then_some(layout.size)
    }

    pub(crate) fn extent(&mut self, module: &Module, root: TypeId) -> Extent {
        self.pending.push((root, false));
        while let Some((id, members_done)) = self.pending.pop() {
            let ty = module.ty(id);
            if members_done {
                self.extents[id] = Some(self.measure(module, ty));
            } else if self.extents[id].is_none() {
                // A member that leads back to this type finds this mark, which is how a cycle is noticed.
                self.extents[id] = Some(Extent::Endless);
                self.pending.push((id, true));
                self.pending.extend(members(ty).map(|member| (member, false)));
            }
        }
        self.known(root)
    }

    fn known(&self, ty: TypeId) -> Extent {
        self.extents[ty].unwrap_or(Extent::Unsized)
    }

    fn fixed(&self, ty: TypeId) -> Option<TypeLayout> {
        match self.known(ty) {
            Extent::Fixed(layout) => Some(layout),
            _ => None,
        }
    }

    fn measure(&self, module: &Module, ty: Type<'_>) -> Extent {
        let any = |extent| members(ty).any(|member| self.known(member) == extent);
        if let Some(inherited) = [Extent::Endless, Extent::Unsized].into_iter().find(|&extent| any(extent)) {
            return inherited;
        }
        if any(Extent::Scalable) {
            // A struct with scalable fields has a size only if all its fields have the same type.
            let first = members(ty).next();
            return if members(ty).all(|member| Some(member) == first) { Extent::Scalable } else { Extent::Unsized };
        }
        let layout = match ty {
            Type::Int(bits) | Type::Byte(bits) => scalar(bits.into(), self.layout.integer(bits)),
            Type::Float(kind) => scalar(kind.bits().into(), self.layout.float(kind.bits())),
            Type::Pointer { space, .. } => self.pointer(space),
            Type::X86Mmx => self.vector(64),
            Type::X86Amx => scalar(8192, Alignments::both(64)),
            Type::Vector { scalable: true, .. } => return Extent::Scalable,
            Type::Vector { len, element, .. } => {
                self.fixed(element).and_then(|element| self.vector(element.bits.checked_mul(len.into())?))
            }
            Type::Array { len, element } => self.array(len, element),
            Type::Target { name, ints, .. } => return self.target(module.str(name), module.words(ints)),
            _ => match as_struct(ty) {
                Some((fields, packed)) => self.structure(fields, packed),
                None => return Extent::Unsized,
            },
        };
        layout.map_or(Extent::Huge, Extent::Fixed)
    }

    fn pointer(&self, space: u32) -> Option<TypeLayout> {
        let pointer = self.layout.pointer(space);
        scalar(pointer.bits.into(), pointer.alignments)
    }

    fn vector(&self, bits: u64) -> Option<TypeLayout> {
        scalar(bits, self.layout.vector(bits))
    }

    fn array(&self, len: u64, element: TypeId) -> Option<TypeLayout> {
        let element = self.fixed(element)?;
        let size = element.size.checked_mul(len)?;
        Some(TypeLayout { size, store_size: size, bits: size.checked_mul(8)?, ..element })
    }

    fn structure(&self, fields: &[TypeId], packed: bool) -> Option<TypeLayout> {
        let (size, align) = self.place_fields(fields, packed, |_| {})?;
        let least = self.layout.aggregate;
        let abi = if packed { 1 } else { align.max(least.abi) };
        scalar(size.checked_mul(8)?, Alignments { abi, preferred: align.max(least.preferred) })
    }

    /// Gives the size with tail padding, and the greatest alignment of a field.
    fn place_fields(&self, fields: &[TypeId], packed: bool, mut place: impl FnMut(u64)) -> Option<(u64, u64)> {
        let (mut end, mut greatest) = (0u64, 1);
        for &field in fields {
            let field = self.fixed(field)?;
            let align = if packed { 1 } else { field.align };
            let offset = end.checked_next_multiple_of(align)?;
            place(offset);
            (end, greatest) = (offset.checked_add(field.size)?, greatest.max(align));
        }
        Some((end.checked_next_multiple_of(greatest)?, greatest))
    }

    /// The layout of a `target(..)` type. LLVM has a fixed list of these, which the data layout string does not affect.
    fn target(&self, name: &[u8], ints: &[u64]) -> Extent {
        let bytes = |size: u64, align: u64| scalar(size.checked_mul(8)?, Alignments::both(align.max(1)));
        let layout = match (name, ints) {
            (b"aarch64.svcount" | b"riscv.vector.tuple", _) => return Extent::Scalable,
            (b"amdgcn.named.barrier", _) => self.vector(128),
            (b"spirv.Padding" | b"dx.Padding", &[size]) => bytes(size, 1),
            (b"spirv.Type", &[_, size, align]) if size != 0 && align != 0 => bytes(size, align),
            (b"spirv.Type", _) => scalar(32, self.layout.integer(32)),
            _ if name.starts_with(b"spirv.") || name.starts_with(b"dx.") => self.pointer(0),
            _ => return Extent::Unsized,
        };
        layout.map_or(Extent::Huge, Extent::Fixed)
    }
}

impl DataLayout {
    /// An integer width that the layout does not list is aligned like the next wider one that it lists, or else like
    /// the widest.
    fn integer(&self, bits: u32) -> Alignments {
        let entry = self.integers.range(bits..).next().or(self.integers.last_key_value());
        entry.map_or_else(|| natural(bits.into()), |(_, &alignments)| alignments)
    }

    fn float(&self, bits: u32) -> Alignments {
        self.floats.get(&bits).copied().unwrap_or(natural(bits.into()))
    }

    fn vector(&self, bits: u64) -> Alignments {
        u32::try_from(bits).ok().and_then(|bits| self.vectors.get(&bits)).copied().unwrap_or(natural(bits))
    }
}

fn natural(bits: u64) -> Alignments {
    Alignments::both(bits.div_ceil(8).next_power_of_two())
}

fn scalar(bits: u64, alignments: Alignments) -> Option<TypeLayout> {
    let store_size = bits.div_ceil(8);
    let size = store_size.checked_next_multiple_of(alignments.abi)?;
    Some(TypeLayout { size, store_size, bits, align: alignments.abi, preferred_align: alignments.preferred })
}

fn as_struct(ty: Type<'_>) -> Option<(&[TypeId], bool)> {
    match ty {
        Type::Struct { fields, packed } | Type::Named(NamedStruct { fields: Some(fields), packed, .. }) => {
            Some((fields, packed))
        }
        _ => None,
    }
}

/// The types that a value of this type holds in place.
fn members(ty: Type<'_>) -> impl Iterator<Item = TypeId> {
    let holds_children = matches!(ty, Type::Array { .. } | Type::Vector { .. } | Type::Struct { .. } | Type::Named(_));
    ty.children().take_while(move |_| holds_children)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dialect, FloatKind, StrId};

    fn layouts(text: &str) -> TypeLayouts {
        TypeLayouts::new(DataLayout::parse(text.as_bytes()).unwrap())
    }

    #[test]
    fn pads_and_aligns_as_llvm_does() {
        let mut module = Module::new(Dialect::default());
        let vector = |len, element| Type::Vector { len, element, scalable: false };
        let fields = &[TypeId::I8, TypeId::I64, TypeId::I16];
        let cases = [
            (Type::Int(1), [1, 1, 1, 1]),
            (Type::Int(24), [4, 3, 4, 4]),
            (Type::Int(128), [16, 16, 4, 8]),
            (Type::Float(FloatKind::X86Fp80), [12, 10, 4, 4]),
            (Type::Pointer { pointee: None, space: 3 }, [2, 2, 2, 2]),
            (vector(3, TypeId::FLOAT), [16, 12, 16, 16]),
            (vector(9, TypeId::I1), [2, 2, 2, 2]),
            (Type::Array { len: 3, element: TypeId::I16 }, [6, 6, 2, 2]),
            (Type::Struct { fields, packed: false }, [16, 16, 4, 8]),
            (Type::Struct { fields, packed: true }, [11, 11, 1, 8]),
        ];
        let mut layouts = layouts("e-p3:16:16-f80:32");
        for (ty, wanted) in cases {
            let id = module.intern_type(ty);
            let got = layouts.of(&module, id).unwrap();
            assert_eq!([got.size, got.store_size, got.align, got.preferred_align], wanted, "{ty:?}");
        }
    }

    #[test]
    fn long_chains_overflow_and_cycles_are_answered() {
        let mut module = Module::new(Dialect::default());
        let mut wrap = |fields: &dyn Fn(TypeId) -> [TypeId; 2]| {
            let outer = module.add_struct(StrId::EMPTY);
            module.set_struct_fields(outer, &fields(outer), false);
            outer
        };
        let chain = (0..100_000).fold(TypeId::I8, |inner, _| wrap(&|_| [TypeId::I8, inner]));
        let doubled = (0..100).fold(TypeId::I8, |inner, _| wrap(&|_| [inner, inner]));
        let cycle = wrap(&|itself| [TypeId::I8, itself]);
        let mut layouts = layouts("");
        assert_eq!(layouts.of(&module, chain).map(|layout| layout.size), Some(100_001));
        assert_eq!([doubled, cycle].map(|ty| layouts.extent(&module, ty)), [Extent::Huge, Extent::Endless]);
    }
}
