//! One pass over a module block that finds everything and decodes almost nothing.
//!
//! Globals and bodies are kept as positions. Types, attributes, constants and metadata, a few percent of a library,
//! are kept as raw records, or as positions too where they are long. Nothing is allocated or interned for a symbol.

mod bodies;
mod conclude;
mod infer;
pub(crate) mod records;
mod scan;
pub(crate) mod symbols;
pub(crate) mod tables;

use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Range;

use bitlathe_bitstream::{BlockInfo, Revisit};
use bitlathe_ir::{ComdatSelection, Keyed, Module, StrId};
use hashbrown::{HashMap, HashSet};

use crate::budget::Budget;
use crate::codes::ty;
use records::Records;

/// Where a name lies: in STRTAB, or before release 5 in [`Index::own_names`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NameSpan {
    start: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GlobalEntry {
    /// The position of its record.
    pub(crate) bit: u64,
    pub(crate) name: NameSpan,
}

/// What is known of a module before any of it is decoded. It holds positions, and borrows nothing.
#[derive(Debug)]
pub(crate) struct Index {
    /// In the file. Every other position is in this stream.
    pub(crate) stream: Range<usize>,
    /// Every reader starts from a copy of this: the dialect, the header and the strings of the tables below.
    pub(crate) prototype: Module,
    /// What is left for each reader.
    pub(crate) budget: Budget,
    pub(crate) block_info: BlockInfo,
    pub(crate) module_records: Revisit,
    /// 0 has absolute operands, 1 relative ones, and 2 its names in STRTAB.
    version: u64,
    strtab: Range<usize>,
    own_names: Vec<u8>,
    /// The layout's address spaces, for records that do not name theirs.
    pub(crate) program_space: u32,
    pub(crate) alloca_space: u32,

    /// By value id.
    pub(crate) globals: Vec<GlobalEntry>,
    /// The value ids of the functions that have a body, rising. The body of each is at the same position in `bodies`.
    defined_functions: Vec<u32>,
    /// The bit at which each block's header starts.
    bodies: Vec<u64>,
    /// Whether those come from the file's list, and so are yet to be checked.
    bodies_are_listed: bool,
    pub(crate) appending: Vec<u32>,
    pub(crate) comdats: Vec<(NameSpan, ComdatSelection)>,
    /// Whether any global may be in a comdat, stated or implied.
    pub(crate) uses_comdats: bool,

    pub(crate) types: Records,
    /// The names of structs and target types.
    pub(crate) type_names: Records,
    pub(crate) attribute_lists: Records,
    pub(crate) attribute_groups: Records,
    /// From the id that a group gives itself to its position.
    pub(crate) group_positions: HashMap<u64, usize, Keyed>,
    /// Their value ids follow those of the globals.
    pub(crate) constants: Records,
    /// By metadata id.
    pub(crate) metadata: Records,
    pub(crate) metadata_roots: tables::MetadataRoots,

    pub(crate) sections: Vec<StrId>,
    pub(crate) collectors: Vec<StrId>,
    pub(crate) bundle_tags: Vec<StrId>,
    pub(crate) sync_scopes: Vec<StrId>,
    pub(crate) kinds: HashMap<u64, StrId, Keyed>,
}

impl Index {
    pub(crate) fn has_relative_operands(&self) -> bool {
        self.version >= 1
    }

    pub(crate) fn has_strtab(&self) -> bool {
        self.version >= 2
    }

    /// LLVM gives old weak linkages a comdat only while it reads old names, and not on Mach-O, which has none.
    pub(crate) fn has_implied_comdats(&self) -> bool {
        const MACH_O: [&[u8]; 4] = [b"darwin", b"macos", b"ios", b"macho"];
        let mut parts = self.prototype.header().triple.split(|&byte| byte == b'-').take(8);
        !self.has_strtab() && !parts.any(|part| MACH_O.iter().any(|name| part.starts_with(name)))
    }

    /// The bytes that every [`NameSpan`] lies in.
    #[inline]
    pub(crate) fn names<'a>(&'a self, stream: &'a [u8]) -> Names<'a> {
        Names(if self.has_strtab() { &stream[self.strtab.clone()] } else { &self.own_names })
    }

    /// Whether no two globals, structs or comdats share a name. Only damage makes them.
    pub(crate) fn has_unique_names(&self, stream: &[u8]) -> bool {
        fn are_unique<'a, T: Hash + Eq + 'a>(names: impl Iterator<Item = &'a [T]>) -> bool {
            let mut seen = HashSet::with_capacity_and_hasher(names.size_hint().0, Keyed::default());
            names.filter(|name| !name.is_empty()).all(|name| seen.insert(name))
        }
        let names = self.names(stream);
        // Target types have names too, and may share them.
        let structs = self.types.iter().filter(|record| record.code != ty::TARGET);
        are_unique(self.globals.iter().map(|global| names.get(global.name)))
            && are_unique(self.comdats.iter().map(|&(name, _)| names.get(name)))
            && are_unique(structs.filter_map(|record| Some(self.type_names.get(record.context as usize)?.words)))
    }

    pub(crate) fn producer(&self) -> Option<&[u8]> {
        self.prototype.header().producer.as_deref()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Names<'a>(pub(crate) &'a [u8]);

impl<'a> Names<'a> {
    #[inline]
    pub(crate) fn get(self, name: NameSpan) -> &'a [u8] {
        &self.0[name.start as usize..][..name.len as usize]
    }
}
