//! The words inside attributes such as `memory(..)`, the numbers that bitcode holds for them, and their older forms.

use alloc::vec::Vec;

use super::release::TextChange;
use crate::{Attr, AttrKind, Release, Slot};

/// `allocsize` without a count.
pub(crate) const NO_COUNT: u64 = 0xFFFF_FFFF;
pub(crate) const UNWIND_TABLE_SYNC: u64 = 1;
pub(crate) const UNWIND_TABLE_ASYNC: u64 = 2;

pub(crate) const ALLOC_KINDS: &[(u64, &str)] =
    &[(1, "alloc"), (2, "realloc"), (4, "free"), (8, "uninitialized"), (16, "zeroed"), (32, "aligned")];

/// In this table and the next, a word that covers others comes before them.
#[rustfmt::skip]
pub(crate) const FLOAT_CLASSES: &[(u64, &str)] = &[
    (0x3FF, "all"),
    (0x003, "nan"), (0x001, "snan"), (0x002, "qnan"),
    (0x204, "inf"), (0x004, "ninf"), (0x200, "pinf"),
    (0x060, "zero"), (0x020, "nzero"), (0x040, "pzero"),
    (0x090, "sub"), (0x010, "nsub"), (0x080, "psub"),
    (0x108, "norm"), (0x008, "nnorm"), (0x100, "pnorm"),
];

/// `captures` holds these for the result, and above them for everything else.
pub(crate) const CAPTURES: &[(u64, &str)] =
    &[(3, "address"), (1, "address_is_null"), (12, "provenance"), (4, "read_provenance"), (0, "none")];
pub(crate) const CAPTURE_BITS: u32 = 4;

pub(super) const READ: u8 = 1;
pub(super) const WRITE: u8 = 2;
pub(crate) const ACCESSES: &[(u8, &str)] =
    &[(0, "none"), (READ, "read"), (WRITE, "write"), (READ | WRITE, "readwrite")];

/// What a function may do to each of [`Memory::LOCATIONS`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Memory(pub [u8; 6]);

impl Memory {
    /// The locations, in the order that the newest release stores them. All other memory has no word.
    pub(crate) const LOCATIONS: [&str; 6] = ["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"];
    pub(crate) const OTHER: usize = 3;
    const ERRNO: usize = 2;
    const ANY: Self = Self([READ | WRITE; 6]);
    const VERSION_SHIFT: u32 = 56;

    /// The locations that a release has, in the order it stores them.
    pub(crate) fn locations(release: Release) -> &'static [usize] {
        match () {
            () if TextChange::TargetMemory.is_in(release) => &[0, 1, 2, 3, 4, 5],
            () if TextChange::ErrnoMemory.is_in(release) => &[0, 1, 2, 3],
            () => &[0, 1, 3],
        }
    }

    pub(crate) fn decode(word: u64) -> Self {
        let mut memory = Self(core::array::from_fn(|location| (word >> (2 * location)) as u8 & 3));
        if word >> Self::VERSION_SHIFT == 0 {
            // Errno was still a part of other memory.
            memory.0[Self::OTHER] = memory.0[Self::ERRNO];
        }
        memory
    }

    pub(crate) fn encode(self, release: Release) -> u64 {
        let accesses = Self::locations(release).iter().rfold(0, |word, &at| word << 2 | u64::from(self.0[at]));
        accesses | u64::from(TextChange::ErrnoMemory.is_in(release)) << Self::VERSION_SHIFT
    }

    /// What an attribute from before `memory(..)` allows.
    fn of_flag(kind: AttrKind) -> Option<Self> {
        let any = READ | WRITE;
        Some(Self(match kind {
            AttrKind::READNONE => [0; 6],
            AttrKind::READONLY => [READ; 6],
            AttrKind::WRITEONLY => [WRITE; 6],
            AttrKind::ARGMEMONLY => [any, 0, 0, 0, 0, 0],
            AttrKind::INACCESSIBLEMEMONLY => [0, any, 0, 0, 0, 0],
            AttrKind::INACCESSIBLEMEM_OR_ARGMEMONLY => [any, any, 0, 0, 0, 0],
            _ => return None,
        }))
    }
}

/// Puts attributes in the form that `release` gives them when it reads them, from text or from bitcode.
pub(crate) fn modernise(attrs: &mut Vec<Attr>, slot: Slot, release: Release) {
    let has_memory = slot == Slot::Function && TextChange::MemoryAttribute.is_in(release);
    let mut memory = Memory::ANY;
    attrs.retain_mut(|attr| {
        let Attr::Flag(kind) = *attr else { return true };
        if let Some(allowed) = Memory::of_flag(kind).filter(|_| has_memory) {
            memory.0.iter_mut().zip(allowed.0).for_each(|(access, allowed)| *access &= allowed);
            return false;
        }
        match kind {
            AttrKind::NOCAPTURE if TextChange::CapturesAttribute.is_in(release) => {
                *attr = Attr::Int(AttrKind::CAPTURES, 0)
            }
            AttrKind::UWTABLE if TextChange::UnwindTableKinds.is_in(release) => {
                *attr = Attr::Int(kind, UNWIND_TABLE_ASYNC)
            }
            _ => {}
        }
        true
    });
    if memory != Memory::ANY {
        attrs.retain(|attr| attr.kind() != Some(AttrKind::MEMORY));
        attrs.push(Attr::Int(AttrKind::MEMORY, memory.encode(release)));
    }
}
