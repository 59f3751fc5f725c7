//! Source types.

use super::dwarf::FLAG_VECTOR;
use super::metadata::Metadata;
use super::view::view;
use crate::{Field, NodeKind};

view! {
    /// A type in the source, or a member of one.
    Type = BasicType | DerivedType | CompositeType | SubroutineType | StringType | SubrangeType | FixedPointType
}

/// What a [`Type`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// A truth value.
    Boolean,
    /// A signed integer or character.
    Signed,
    /// An unsigned integer or character.
    Unsigned,
    /// A floating-point number.
    Float,
    /// A pointer to its [`base`](Type::base).
    Pointer,
    /// A reference to its base, lvalue or rvalue.
    Reference,
    /// Another name for its base.
    Typedef,
    /// Its base with `const`.
    Const,
    /// Its base with `volatile`.
    Volatile,
    /// Its base with `restrict`.
    Restrict,
    /// Its base with `_Atomic`.
    Atomic,
    /// An array of its base, with [`dimensions`](Type::dimensions).
    Array,
    /// A SIMD vector of its base, with one dimension.
    Vector,
    /// A struct or a class, with [`members`](Type::members).
    Struct,
    /// A union, with members.
    Union,
    /// An enumeration, with [`enumerators`](Type::enumerators).
    Enum,
    /// A field, whose type is its base.
    Member,
    /// A base class, as a member of the class that derives from it.
    Inheritance,
    /// The type of a function, with a [`result`](Type::result) and [`parameters`](Type::parameters).
    Function,
    /// Anything else. Its DWARF tag is the number in [`Field::Tag`].
    Other,
}

impl<'m> Type<'m> {
    /// What it is.
    pub fn kind(self) -> TypeKind {
        if self.0.node().is_some_and(|node| node.kind() == NodeKind::SubroutineType) {
            return TypeKind::Function;
        }
        // The numbers are DWARF's DW_TAG and DW_ATE constants.
        match (self.0.small(Field::Tag), self.0.small(Field::Encoding)) {
            (0x01, _) if u64::from(self.0.small(Field::Flags)) & FLAG_VECTOR != 0 => TypeKind::Vector,
            (0x01, _) => TypeKind::Array,
            (0x02 | 0x13, _) => TypeKind::Struct,
            (0x04, _) => TypeKind::Enum,
            (0x0d, _) => TypeKind::Member,
            (0x0f, _) => TypeKind::Pointer,
            (0x10 | 0x42, _) => TypeKind::Reference,
            (0x16, _) => TypeKind::Typedef,
            (0x17, _) => TypeKind::Union,
            (0x1c, _) => TypeKind::Inheritance,
            (0x24, 0x02) => TypeKind::Boolean,
            (0x24, 0x04) => TypeKind::Float,
            (0x24, 0x05 | 0x06) => TypeKind::Signed,
            (0x24, 0x07 | 0x08 | 0x10) => TypeKind::Unsigned,
            (0x26, _) => TypeKind::Const,
            (0x35, _) => TypeKind::Volatile,
            (0x37, _) => TypeKind::Restrict,
            (0x47, _) => TypeKind::Atomic,
            _ => TypeKind::Other,
        }
    }

    /// Its name, which pointers, arrays and qualified types usually lack.
    pub fn name(self) -> &'m [u8] {
        self.0.text(Field::Name)
    }

    /// The type that it is made from. There is none for `void`, as in `void *`.
    pub fn base(self) -> Option<Self> {
        Self::new(self.0.type_field(Field::BaseType)?)
    }

    /// The type without the typedefs and qualifiers around it, unless that is `void`.
    pub fn unqualified(self) -> Option<Self> {
        use TypeKind::{Atomic, Const, Restrict, Typedef, Volatile};
        let mut layers = self.0.chain(|ty| ty.type_field(Field::BaseType)).map_while(Self::new);
        layers.find(|ty| !matches!(ty.kind(), Typedef | Const | Volatile | Restrict | Atomic))
    }

    /// Its size, unless it is incomplete, empty or known only at run time.
    pub fn size_in_bits(self) -> Option<u64> {
        let stated = |ty: Self| ty.0.number(Field::Size).filter(|&bits| bits != 0);
        stated(self).or_else(|| stated(self.unqualified()?))
    }

    /// Where a member lies in its struct.
    pub fn offset_in_bits(self) -> Option<u64> {
        self.0.number(Field::Offset).filter(|_| matches!(self.kind(), TypeKind::Member | TypeKind::Inheritance))
    }

    /// The fields and base classes of a struct or a union.
    pub fn members(self) -> impl Iterator<Item = Self> {
        self.0.list(Field::Elements).filter_map(Metadata::resolve_type).filter_map(Self::new)
    }

    /// The length of each dimension of an array or a vector, where it is a stated constant.
    pub fn dimensions(self) -> impl Iterator<Item = Option<u64>> {
        let is_range = |element: &Metadata<'_>| {
            element.node().is_some_and(|node| {
                matches!(node.kind(), NodeKind::Subrange | NodeKind::GenericSubrange | NodeKind::SubrangeType)
            })
        };
        self.0
            .list(Field::Elements)
            .filter(is_range)
            .map(|range| range.number(Field::Count).filter(|&count| count != u64::MAX))
    }

    /// The named values of an enumeration.
    pub fn enumerators(self) -> impl Iterator<Item = Enumerator<'m>> {
        self.0.list(Field::Elements).filter_map(Enumerator::new)
    }

    /// What a function type returns, unless that is `void`.
    pub fn result(self) -> Option<Self> {
        self.signature().next()?
    }

    /// The parameters of a function type. `None` stands for `...`.
    pub fn parameters(self) -> impl Iterator<Item = Option<Self>> {
        self.signature().skip(1)
    }

    fn signature(self) -> impl Iterator<Item = Option<Self>> {
        self.0.field(Field::Types).into_iter().flat_map(Metadata::operands).map(|ty| Self::new(ty?.resolve_type()?))
    }
}

view! {
    /// One named value of an enumeration.
    Enumerator = Enumerator
}

impl<'m> Enumerator<'m> {
    /// Its name.
    pub fn name(self) -> &'m [u8] {
        self.0.text(Field::Name)
    }

    /// Its value, if it has at most 64 bits.
    pub fn value(self) -> Option<i128> {
        const UNSIGNED: u64 = 2;
        let node = self.0.node()?;
        let bits = node.number(Field::BitWidth).unwrap_or(64);
        let unused = 64u64.checked_sub(bits).filter(|&unused| unused < 64)?;
        // Bitcode keeps the sign in the lowest bit, and "-0" stands for `i64::MIN`.
        let word = match node.number(Field::Value).or(node.tail().first().copied()).unwrap_or(0) {
            1 => 1 << 63,
            rotated if rotated & 1 == 1 => (rotated >> 1).wrapping_neg(),
            rotated => rotated >> 1,
        } << unused;
        Some(if node.words().first()? & UNSIGNED != 0 {
            (word >> unused).into()
        } else {
            (word.cast_signed() >> unused).into()
        })
    }
}
