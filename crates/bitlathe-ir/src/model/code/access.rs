//! The immediate parts of the operations on memory: alignments, orderings, stack slots and address computations.

use crate::{Flags, Ordering, StrId, TypeId, WordsId};

/// An alignment: a power of two, up to 2^32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(core::num::NonZeroU8);

impl Align {
    /// One byte.
    pub const ONE: Self = Self(core::num::NonZeroU8::MIN);

    /// The alignment of `2^log2` bytes.
    #[inline]
    pub fn from_log2(log2: u32) -> Option<Self> {
        (log2 <= 32).then(|| Self(Self::ONE.0.saturating_add(log2 as u8)))
    }

    /// The alignment of `bytes`, if that is a power of two.
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        Self::from_log2(bytes.trailing_zeros()).filter(|_| bytes.is_power_of_two())
    }

    /// The exponent.
    #[inline]
    pub fn log2(self) -> u32 {
        u32::from(self.0.get()) - 1
    }

    /// The alignment in bytes.
    pub fn bytes(self) -> u64 {
        1 << self.log2()
    }
}

/// How an operation synchronises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Atomic {
    /// The ordering.
    pub ordering: Ordering,
    /// The name in `syncscope("..")`, empty for the whole system.
    pub scope: StrId,
}

impl Atomic {
    /// Synchronises with `ordering` within `scope`.
    pub fn new(ordering: Ordering, scope: StrId) -> Self {
        Self { ordering, scope }
    }
}

/// How an operation touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// The alignment. Without one, it is the data layout's for the type, or an atomic operation's size.
    pub align: Option<Align>,
    /// `volatile`
    pub volatile: bool,
    /// Present on atomic operations.
    pub atomic: Option<Atomic>,
    /// `elementwise`, on an `atomicrmw` from LLVM 23: each element of the vector is atomic on its own.
    pub elementwise: bool,
}

impl Access {
    /// An access that is neither volatile nor atomic.
    #[inline]
    pub fn new(align: Option<Align>) -> Self {
        Self { align, volatile: false, atomic: None, elementwise: false }
    }
}

/// The immediate parts of `cmpxchg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CmpXchg {
    /// The access, whose ordering applies on success.
    pub access: Access,
    /// The ordering on failure.
    pub failure: Ordering,
    /// `weak`
    pub weak: bool,
}

impl CmpXchg {
    /// A strong exchange.
    pub fn new(access: Access, failure: Ordering) -> Self {
        Self { access, failure, weak: false }
    }
}

/// The immediate parts of `alloca`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Alloca {
    /// The type of one element.
    pub allocated: TypeId,
    /// The alignment. Without one, it is the data layout's preferred one.
    pub align: Option<Align>,
    /// `inalloca`
    pub inalloca: bool,
    /// `swifterror`
    pub swifterror: bool,
}

impl Alloca {
    /// An ordinary stack slot.
    pub fn new(allocated: TypeId, align: Option<Align>) -> Self {
        Self { allocated, align, inalloca: false, swifterror: false }
    }
}

/// The immediate parts of `getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Gep {
    /// The type that the base points to.
    pub source: TypeId,
    /// `inbounds`, `nusw` and `nuw`.
    pub flags: Flags,
    /// In a constant up to release 18: which index is marked `inrange`, from 0.
    pub in_range_index: Option<u16>,
    /// In a constant from release 19: `inrange(lower, upper)`, as [`Ranges`](crate::Ranges).
    pub in_range: Option<WordsId>,
}

impl Gep {
    /// An address computation without `inrange`.
    #[inline]
    pub fn new(source: TypeId, flags: Flags) -> Self {
        Self { source, flags, in_range_index: None, in_range: None }
    }
}
