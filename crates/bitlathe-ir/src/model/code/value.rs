//! The one-word handle to anything that can be an operand.

use core::fmt;
use core::num::NonZeroU32;

use crate::model::storage::entity::{INDEX_BITS, Id};
use crate::{BlockId, ConstId, GlobalId, InstId, MetaId};

/// An operand. Make one with `From` or [`Value::arg`], and take it apart with [`Value::kind`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(NonZeroU32);

/// What a [`Value`] refers to. The first three belong to a body, the rest to the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The result of an instruction.
    Inst(InstId),
    /// The function's argument at this position.
    Arg(u32),
    /// A basic block.
    Block(BlockId),
    /// The address of a global.
    Global(GlobalId),
    /// A constant.
    Const(ConstId),
    /// Metadata, as the argument of an intrinsic or a debug record.
    Meta(MetaId),
}

const KIND_BITS: u32 = 32 - INDEX_BITS;
const INST: u32 = 1;
const ARG: u32 = 2;
const BLOCK: u32 = 3;
const GLOBAL: u32 = 4;
const CONST: u32 = 5;
const META: u32 = 6;

impl Value {
    #[inline]
    fn pack(tag: u32, index: u32) -> Self {
        Self(NonZeroU32::new(index << KIND_BITS | tag).expect("tags are not zero"))
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0.get() & ((1 << KIND_BITS) - 1)
    }

    #[inline]
    fn index(self) -> u32 {
        self.0.get() >> KIND_BITS
    }

    /// The function's argument at `position`.
    #[inline]
    pub fn arg(position: u32) -> Self {
        Self::pack(ARG, position)
    }

    /// What this refers to.
    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        let index = self.index();
        match self.tag() {
            INST => ValueKind::Inst(InstId::at(index)),
            ARG => ValueKind::Arg(index),
            BLOCK => ValueKind::Block(BlockId::at(index)),
            GLOBAL => ValueKind::Global(GlobalId::at(index)),
            CONST => ValueKind::Const(ConstId::at(index)),
            _ => ValueKind::Meta(MetaId::at(index)),
        }
    }

    /// Whether this belongs to a body: an instruction, an argument or a block.
    #[inline]
    pub fn is_local(self) -> bool {
        self.tag() < GLOBAL
    }

    /// Whether this is a constant or the address of a global.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self.tag(), GLOBAL | CONST)
    }

    /// The position, if this is an argument.
    #[inline]
    pub fn as_arg(self) -> Option<u32> {
        (self.tag() == ARG).then(|| self.index())
    }
}

macro_rules! holds {
    ($($id:ident, $tag:ident, $accessor:ident;)*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Self {
                Self::pack($tag, id.index() as u32)
            }
        }

        impl Value {
            #[doc = concat!("The [`", stringify!($id), "`], if that is what this holds.")]
            #[inline]
            pub fn $accessor(self) -> Option<$id> {
                (self.tag() == $tag).then(|| $id::at(self.index()))
            }
        }
    )*};
}

holds! {
    InstId, INST, as_inst;
    BlockId, BLOCK, as_block;
    GlobalId, GLOBAL, as_global;
    ConstId, CONST, as_const;
    MetaId, META, as_meta;
}

/// One side table for each kind of value, for a hot loop that looks up operands of every kind.
///
/// A `match` on [`Value::kind`] is a branch that the processor cannot predict. This lookup has no such branch. It
/// pays in a writer that numbers every operand of a module. Elsewhere a `match` is simpler.
///
/// ```
/// use bitlathe_ir::{Value, ValueTables};
///
/// let registers = ValueTables::new(&[], &["rdi", "rsi"], &[], &[]);
/// assert_eq!(registers.get(Value::arg(1)), Some("rsi"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ValueTables<'a, T>([&'a [T]; 1 << KIND_BITS]);

impl<'a, T: Copy> ValueTables<'a, T> {
    /// Each table is indexed by [`Id::index`], or for arguments by position. Blocks and metadata have no table.
    pub fn new(insts: &'a [T], args: &'a [T], globals: &'a [T], constants: &'a [T]) -> Self {
        let mut tables = [&[][..]; 1 << KIND_BITS];
        for (tag, table) in [(INST, insts), (ARG, args), (GLOBAL, globals), (CONST, constants)] {
            tables[tag as usize] = table;
        }
        Self(tables)
    }

    /// The entry of `value`, if its table reaches that far.
    #[inline(always)]
    pub fn get(&self, value: Value) -> Option<T> {
        self.0[value.tag() as usize].get(value.index() as usize).copied()
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
