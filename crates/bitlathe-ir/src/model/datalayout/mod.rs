//! The target's data layout: byte order, address spaces, and the sizes and alignments of types.
//!
//! ```
//! use bitlathe_ir::datalayout::DataLayout;
//!
//! let layout = DataLayout::parse(b"e-p3:32:32-i64:64-A5-G1")?;
//! assert_eq!(layout.pointer_bits(3), 32);
//! assert_eq!(layout.pointer_bits(1), 64);
//! assert_eq!(layout.alloca_address_space(), 5);
//! # Ok::<(), bitlathe_ir::datalayout::DataLayoutError>(())
//! ```

mod parse;
mod types;

use alloc::collections::{BTreeMap, BTreeSet};

use crate::Release;

pub use parse::DataLayoutError;
pub(crate) use types::Extent;
pub use types::{GepOffset, TypeLayout, TypeLayouts};

/// A parsed `target datalayout` string. The default is what the empty string means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    big_endian: bool,
    alloca_address_space: u32,
    program_address_space: u32,
    global_address_space: u32,
    /// By address space. Spaces that are not listed follow space 0.
    pointers: BTreeMap<u32, Pointer>,
    non_integral: BTreeSet<u32>,
    /// This map and the next two are keyed by width in bits.
    integers: BTreeMap<u32, Alignments>,
    floats: BTreeMap<u32, Alignments>,
    vectors: BTreeMap<u32, Alignments>,
    aggregate: Alignments,
    /// The first release that refuses the string, and its reason.
    retired_form: Option<(Release, DataLayoutError)>,
}

/// In bytes, each a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignments {
    abi: u64,
    preferred: u64,
}

impl Alignments {
    const fn both(bytes: u64) -> Self {
        Self { abi: bytes, preferred: bytes }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    bits: u32,
    index_bits: u32,
    alignments: Alignments,
}

const DEFAULT_POINTER: Pointer = Pointer { bits: 64, index_bits: 64, alignments: Alignments::both(8) };

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Alignments::both(u64::from(bits.div_ceil(8))));
        Self {
            big_endian: false,
            alloca_address_space: 0,
            program_address_space: 0,
            global_address_space: 0,
            pointers: BTreeMap::new(),
            non_integral: BTreeSet::new(),
            integers: [natural(1), natural(8), natural(16), natural(32), (64, Alignments { abi: 4, preferred: 8 })]
                .into(),
            floats: [16, 32, 64, 128].map(natural).into(),
            vectors: [64, 128].map(natural).into(),
            aggregate: Alignments { abi: 1, preferred: 8 },
            retired_form: None,
        }
    }
}

impl DataLayout {
    /// Parses a layout string as any supported release writes it.
    ///
    /// # Errors
    /// When no release would accept the string.
    pub fn parse(text: &[u8]) -> Result<Self, DataLayoutError> {
        parse::layout(text)
    }

    /// Whether the most significant byte comes first in memory.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The address space of an `alloca` that names none.
    pub fn alloca_address_space(&self) -> u32 {
        self.alloca_address_space
    }

    /// The address space of a function that names none.
    pub fn program_address_space(&self) -> u32 {
        self.program_address_space
    }

    /// The address space in which passes should create global variables.
    pub fn global_address_space(&self) -> u32 {
        self.global_address_space
    }

    /// The width of a pointer into an address space.
    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    /// The width of the offsets that `getelementptr` computes in an address space.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    /// Whether pointers into an address space lack a stable integer value.
    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.non_integral.contains(&address_space)
    }

    /// Why `release` refuses the string, if it holds an item that only older releases accept.
    pub(crate) fn fault_in(&self, release: Release) -> Option<&DataLayoutError> {
        self.retired_form.as_ref().filter(|(since, _)| release >= *since).map(|(_, fault)| fault)
    }

    fn pointer(&self, address_space: u32) -> Pointer {
        self.pointers.get(&address_space).or_else(|| self.pointers.get(&0)).copied().unwrap_or(DEFAULT_POINTER)
    }
}
