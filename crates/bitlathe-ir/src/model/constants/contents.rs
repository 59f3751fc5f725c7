//! What a constant consists of.

use crate::model::release::range::releases;
use crate::model::storage::entity::id;
use crate::{BlockId, GlobalId, Op, ReleaseRange, StrId, TypeId, Value, WordsId};

id! {
    /// A constant other than the address of a global.
    ConstId
}

/// The contents of a constant, as [`Module::constant`](crate::Module::constant) shows them and
/// [`Module::intern_const`](crate::Module::intern_const) takes them.
///
/// Operands are constants or globals. `Int`, `WideInt` and `Float` with a vector type fill every element.
/// A constant of a [byte type](crate::Type::Byte) is an `Int` or a `WideInt` too.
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
    /// An array or vector of plain numbers as little-endian bytes.
    /// [`Module::data_element_bytes`](crate::Module::data_element_bytes) tells which numbers are plain.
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

    /// The releases that have this kind of constant. Its type and its operands are not looked at.
    #[inline]
    pub fn releases(&self) -> ReleaseRange {
        match self {
            Const::Zero | Const::Undef | Const::Int(_) | Const::WideInt(_) | Const::Float(_) => releases!(),
            Const::Data(_) | Const::Aggregate(_) | Const::BlockAddress(..) => releases!(),
            Const::Expr(op, _) => op.releases_as_constant(),
            Const::Poison => releases!(12..),
            Const::DsoLocalEquivalent(_) => releases!(13..),
            Const::NoCfi(_) => releases!(14..),
            Const::PtrAuth([_, _, _, _, _, ..]) => releases!(22..),
            Const::PtrAuth(_) => releases!(19..),
            Const::InlineAsm(InlineAsm { unwind: true, .. }) => releases!(13..),
            Const::InlineAsm(_) => releases!(),
        }
    }

    /// The same constant with other operands. The pool stores a constant without operands, and the operands beside it.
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
