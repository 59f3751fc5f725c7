//! Types: interned by structure, except named structs, which have identity.

mod typing;

use crate::model::release::range::releases;
use crate::model::storage::entity::{Id, IdMap, id};
use crate::model::storage::keyword::keywords;
use crate::model::storage::pool::Pool;
use crate::model::storage::strings::Namespace;
use crate::{Module, Pointers, ReleaseRange, StrId, WordsId};

id! {
    /// A type. Two types of one module are the same exactly when their ids are.
    TypeId
}

keywords! {
    /// A floating-point format.
    FloatKind {
        Half = "half",
        BFloat = "bfloat" (11..),
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The size of the format.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// The structure of a type, as [`Module::ty`] shows it and [`Module::intern_type`] takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type<'m> {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// `x86_mmx`
    X86Mmx,
    /// `x86_amx`
    X86Amx,
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// `ptr addrspace(N)`, or `T addrspace(N)*`.
    Pointer {
        /// What a typed pointer points to.
        pointee: Option<TypeId>,
        /// The address space.
        space: u32,
    },
    /// `[N x T]`
    Array {
        /// The number of elements.
        len: u64,
        /// Their type.
        element: TypeId,
    },
    /// `<N x T>`, or `<vscale x N x T>`.
    Vector {
        /// The number of elements, or the least number if scalable.
        len: u32,
        /// Their type.
        element: TypeId,
        /// Whether the length is multiplied by `vscale`.
        scalable: bool,
    },
    /// A literal struct, `{ T, U }`.
    Struct {
        /// The types of the fields.
        fields: &'m [TypeId],
        /// Whether the fields lie without padding.
        packed: bool,
    },
    /// A struct with identity, made by [`Module::add_struct`].
    Named(NamedStruct<'m>),
    /// `R (T, U, ...)`
    Function(Signature<'m>),
    /// `target("name", T, N)`
    Target {
        /// The name that the target knows it by.
        name: StrId,
        /// The type parameters.
        types: &'m [TypeId],
        /// The integer parameters.
        ints: WordsId,
    },
    /// `bN`, from LLVM 23: this many bits of raw memory, which may hold a number or a pointer.
    Byte(u32),
}

/// A struct with identity. It may contain itself, and may have no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NamedStruct<'m> {
    /// The type itself.
    pub id: TypeId,
    /// Its name, empty if it is only numbered.
    pub name: StrId,
    /// Its fields, unless it is opaque.
    pub fields: Option<&'m [TypeId]>,
    /// Whether the fields lie without padding.
    pub packed: bool,
}

/// The type of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature<'m> {
    /// The result.
    pub result: TypeId,
    /// The fixed parameters.
    pub params: &'m [TypeId],
    /// Whether more arguments may follow them.
    pub variadic: bool,
}

macro_rules! primitives {
    ($($index:literal $name:ident $word:literal $ty:expr;)*) => {
        impl TypeId {
            $(#[doc = concat!("`", $word, "`, in every module.")] pub const $name: Self = Self::at($index);)*
        }
        const PRIMITIVES: &[Type<'static>] = &[$($ty),*];
    };
}

primitives! {
    0 VOID "void" Type::Void;
    1 LABEL "label" Type::Label;
    2 METADATA "metadata" Type::Metadata;
    3 TOKEN "token" Type::Token;
    4 I1 "i1" Type::Int(1);
    5 I8 "i8" Type::Int(8);
    6 I16 "i16" Type::Int(16);
    7 I32 "i32" Type::Int(32);
    8 I64 "i64" Type::Int(64);
    9 HALF "half" Type::Float(FloatKind::Half);
    10 FLOAT "float" Type::Float(FloatKind::Float);
    11 DOUBLE "double" Type::Float(FloatKind::Double);
}

impl Type<'_> {
    /// The releases that have this kind of type. The types inside it are not looked at.
    pub fn releases(&self) -> ReleaseRange {
        match *self {
            Type::Void | Type::Label | Type::Metadata | Type::Int(_) | Type::Array { .. } => releases!(),
            Type::Struct { .. } | Type::Named(_) | Type::Function(_) => releases!(),
            Type::Float(kind) => kind.releases(),
            Type::Token => releases!(3.8..),
            Type::X86Mmx => releases!(..=19),
            Type::X86Amx => releases!(12..),
            Type::Pointer { pointee: Some(_), .. } => releases!(..=16),
            Type::Pointer { pointee: None, .. } => releases!(13..),
            Type::Vector { scalable: false, .. } => releases!(),
            Type::Vector { scalable: true, .. } => releases!(9..),
            Type::Target { .. } => releases!(16..),
            Type::Byte(_) => releases!(23..),
        }
    }

    /// The widest integer type.
    pub const MAX_INT_BITS: u32 = 1 << 23;
    /// The highest address space.
    pub const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;
}

impl<'m> Type<'m> {
    /// The run of types that this holds: fields, parameters or type parameters.
    #[inline]
    fn list(&self) -> &'m [TypeId] {
        match *self {
            Type::Struct { fields, .. } | Type::Named(NamedStruct { fields: Some(fields), .. }) => fields,
            Type::Function(signature) => signature.params,
            Type::Target { types, .. } => types,
            _ => &[],
        }
    }

    /// The same type around another run. The pool stores each type around an empty one.
    #[inline]
    pub(crate) fn with_list<'n>(self, list: &'n [TypeId]) -> Type<'n> {
        match self {
            Type::Void => Type::Void,
            Type::Label => Type::Label,
            Type::Metadata => Type::Metadata,
            Type::Token => Type::Token,
            Type::X86Mmx => Type::X86Mmx,
            Type::X86Amx => Type::X86Amx,
            Type::Int(bits) => Type::Int(bits),
            Type::Byte(bits) => Type::Byte(bits),
            Type::Float(kind) => Type::Float(kind),
            Type::Pointer { pointee, space } => Type::Pointer { pointee, space },
            Type::Array { len, element } => Type::Array { len, element },
            Type::Vector { len, element, scalable } => Type::Vector { len, element, scalable },
            Type::Struct { packed, .. } => Type::Struct { fields: list, packed },
            Type::Named(NamedStruct { id, name, fields, packed }) => {
                Type::Named(NamedStruct { id, name, fields: fields.map(|_| list), packed })
            }
            Type::Function(Signature { result, variadic, .. }) => {
                Type::Function(Signature { result, params: list, variadic })
            }
            Type::Target { name, ints, .. } => Type::Target { name, types: list, ints },
        }
    }

    /// Every type that this mentions directly, a named struct's fields included.
    pub fn children(self) -> impl DoubleEndedIterator<Item = TypeId> + use<'m> {
        let first = match self {
            Type::Pointer { pointee, .. } => pointee,
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            Type::Function(signature) => Some(signature.result),
            _ => None,
        };
        first.into_iter().chain(self.list().iter().copied())
    }
}

#[derive(Clone)]
pub(crate) struct Types {
    pool: Pool<TypeId, Type<'static>, TypeId>,
    depths: IdMap<TypeId, u32>,
    names: Namespace<TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut pool = Pool::default();
        for &primitive in PRIMITIVES {
            pool.intern(primitive, &[]);
        }
        Self { pool, depths: IdMap::filled(1), names: Namespace::default() }
    }
}

/// Making and reading types.
impl Module {
    /// The structure of a type.
    #[inline]
    pub fn ty(&self, id: TypeId) -> Type<'_> {
        self.types.pool.head(id).with_list(self.types.pool.items(id))
    }

    /// The id of a type with this structure.
    pub fn intern_type(&mut self, ty: Type<'_>) -> TypeId {
        if let Type::Named(named) = ty {
            return named.id;
        }
        let known = self.types.pool.len();
        let id = self.types.pool.intern(ty.with_list(&[]), ty.list());
        if id.index() == known {
            self.types.depths[id] = 1 + ty.children().map(|child| self.type_depth(child)).max().unwrap_or(0);
        }
        id
    }

    /// The id of a type with this structure, if the module has one.
    pub fn find_type(&self, ty: Type<'_>) -> Option<TypeId> {
        match ty {
            Type::Named(named) => Some(named.id),
            _ => self.types.pool.find(ty.with_list(&[]), ty.list()),
        }
    }

    /// Every type that was ever made, in use or not. Each comes after its children, except a named struct.
    pub fn types(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.types.pool.len()).map(TypeId::from_index)
    }

    /// How deeply a type nests. A named struct counts as 1, like a scalar, whatever it holds.
    pub fn type_depth(&self, id: TypeId) -> u32 {
        self.types.depths[id]
    }

    /// Adds an opaque struct. If the name is taken, it gets a suffix.
    pub fn add_struct(&mut self, name: StrId) -> TypeId {
        let id = TypeId::from_index(self.types.pool.len());
        let name = self.types.names.claim(&mut self.strings, name, id);
        self.types.pool.push(Type::Named(NamedStruct { id, name, fields: None, packed: false }), &[])
    }

    /// Renames a named struct. If the name is taken, it gets a suffix. With the empty name, it is only numbered.
    ///
    /// # Panics
    /// If `id` is not a named struct.
    pub fn rename_struct(&mut self, id: TypeId, name: StrId) {
        let head = self.named_struct_head(id);
        self.types.names.release(head.name);
        let name = self.types.names.claim(&mut self.strings, name, id);
        let fields = self.types.pool.items(id).to_vec();
        self.types.pool.replace(id, Type::Named(NamedStruct { name, ..head }), &fields);
    }

    /// Gives a named struct its fields.
    ///
    /// # Panics
    /// If `id` is not a named struct.
    pub fn set_struct_fields(&mut self, id: TypeId, fields: &[TypeId], packed: bool) {
        let head = NamedStruct { fields: Some(&[]), packed, ..self.named_struct_head(id) };
        self.types.pool.replace(id, Type::Named(head), fields);
    }

    fn named_struct_head(&self, id: TypeId) -> NamedStruct<'static> {
        match *self.types.pool.head(id) {
            Type::Named(head) => head,
            _ => panic!("{id:?} is not a named struct"),
        }
    }

    /// The struct with this name.
    pub fn find_struct(&self, name: impl AsRef<[u8]>) -> Option<TypeId> {
        self.types.names.holder(self.find_str(name)?)
    }

    /// A pointer in the module's dialect: `pointee` is ignored where pointers are opaque.
    pub fn pointer_type(&mut self, pointee: TypeId, space: u32) -> TypeId {
        let pointee = (self.dialect().pointers() == Pointers::Typed).then_some(pointee);
        self.intern_type(Type::Pointer { pointee, space })
    }

    /// The type of a function with a fixed number of parameters.
    pub fn function_type(&mut self, result: TypeId, params: &[TypeId]) -> TypeId {
        self.intern_type(Type::Function(Signature { result, params, variadic: false }))
    }
}

/// Common questions about a type. Each answers `None` for a type of another kind.
impl Module {
    /// The width of an integer type.
    #[inline]
    pub fn int_bits(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of a byte type.
    #[inline]
    pub fn byte_bits(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Byte(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of an integer type or a byte type. The constants of both are [`Const::Int`](crate::Const::Int) and
    /// [`Const::WideInt`](crate::Const::WideInt).
    #[inline]
    pub fn int_or_byte_bits(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Int(bits) | Type::Byte(bits) => Some(bits),
            _ => None,
        }
    }

    /// The format of a floating-point type.
    #[inline]
    pub fn float_kind(&self, ty: TypeId) -> Option<FloatKind> {
        match *self.types.pool.head(ty) {
            Type::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The address space of a pointer type.
    #[inline]
    pub fn address_space(&self, ty: TypeId) -> Option<u32> {
        match *self.types.pool.head(ty) {
            Type::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        match *self.types.pool.head(ty) {
            Type::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The length of a vector type, and whether it is scalable.
    #[inline]
    pub fn vector_len(&self, ty: TypeId) -> Option<(u32, bool)> {
        match *self.types.pool.head(ty) {
            Type::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    /// The element of a vector type, or else the type itself.
    #[inline]
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        match *self.types.pool.head(ty) {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The result and parameters of a function type.
    #[inline]
    pub fn signature(&self, ty: TypeId) -> Option<Signature<'_>> {
        match *self.types.pool.head(ty) {
            Type::Function(head) => Some(Signature { params: self.types.pool.items(ty), ..head }),
            _ => None,
        }
    }

    /// The fields of a struct, literal or named, unless it is opaque.
    #[inline]
    pub fn struct_fields(&self, ty: TypeId) -> Option<&[TypeId]> {
        match self.types.pool.head(ty) {
            Type::Struct { .. } | Type::Named(NamedStruct { fields: Some(_), .. }) => Some(self.types.pool.items(ty)),
            _ => None,
        }
    }

    /// The element type and length of an array or a fixed vector.
    #[inline]
    pub fn sequence(&self, ty: TypeId) -> Option<(TypeId, u64)> {
        match *self.types.pool.head(ty) {
            Type::Array { len, element } => Some((element, len)),
            Type::Vector { len, element, scalable: false } => Some((element, len.into())),
            _ => None,
        }
    }
}
