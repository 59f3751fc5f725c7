//! The index of a module: where its globals and bodies lie, and its raw tables of types, constants and metadata.

use alloc::vec::Vec;
use core::ops::Range;

use bitlathe_bitstream::{BlockInfo, Revisit};
use bitlathe_ir::{ComdatSelection, Dialect, Feature, Keyed, Module, Pointers, Release, StrId};
use hashbrown::HashMap;

use super::records::RecordTable;
use crate::budget::Budget;
use crate::container::ModuleLocation;

/// Where a name lies: in STRTAB, or before release 5 in [`ModuleIndex::own_names`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NameSpan {
    pub(super) start: u32,
    pub(crate) len: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GlobalEntry {
    /// The position of the global's record in the stream.
    pub(crate) bit: u64,
    pub(crate) name: NameSpan,
}

/// What is known of a module before any of it is decoded. It holds positions, and borrows nothing.
#[derive(Debug)]
pub(crate) struct ModuleIndex {
    /// Where the bitstream lies in the file. Every other position counts from the start of that stream.
    pub(crate) stream: Range<usize>,
    /// The module that every reader starts with a copy of. It has the dialect, the header, and the strings that the
    /// tables at the end of this struct refer to.
    pub(crate) prototype: Module,
    /// What indexing has left of the memory budget. Each reader gets a copy.
    pub(crate) budget: Budget,
    pub(crate) block_info: BlockInfo,
    /// Reads the record of a global again when the global is declared.
    pub(crate) module_records: Revisit,
    /// The module's version. In 0, instructions name values by absolute ids, and from 1 by relative ones. From 2, the
    /// names of globals are in STRTAB.
    pub(super) version: u64,
    pub(super) strtab: Range<usize>,
    /// The names of globals and comdats, for a module without STRTAB.
    pub(super) own_names: Vec<u8>,
    /// The data layout's address spaces for functions and for `alloca`, which apply where a record names none.
    pub(crate) program_space: u32,
    pub(crate) alloca_space: u32,
    /// The form of the pointers in the type table, if it has any.
    pub(crate) pointers: Option<Pointers>,

    /// By value id.
    pub(crate) globals: Vec<GlobalEntry>,
    /// The value ids of the functions that have a body, in rising order. `bodies` has the same order.
    pub(super) defined_functions: Vec<u32>,
    /// The bit at which the header of each function block starts.
    pub(super) bodies: Vec<u64>,
    /// Whether `bodies` comes from the file's own list of offsets, and so has not been checked yet.
    pub(super) bodies_are_listed: bool,
    /// The value ids of the globals with appending linkage.
    pub(crate) appending: Vec<u32>,
    pub(crate) comdats: Vec<(NameSpan, ComdatSelection)>,
    /// Whether any global may be in a comdat: one that its record names, or one that an old linkage implies.
    pub(crate) uses_comdats: bool,

    pub(crate) types: RecordTable,
    /// The names of structs and target types.
    pub(crate) type_names: RecordTable,
    pub(crate) attribute_lists: RecordTable,
    pub(crate) attribute_groups: RecordTable,
    /// Maps the id in the record of an attribute group to the group's position in `attribute_groups`.
    pub(crate) group_positions: HashMap<u64, usize, Keyed>,
    /// The module's constants. Their value ids follow those of the globals.
    pub(crate) constants: RecordTable,
    /// By metadata id.
    pub(crate) metadata: RecordTable,
    pub(crate) metadata_roots: MetadataRoots,

    pub(crate) sections: Vec<StrId>,
    /// The names of garbage collectors.
    pub(crate) collectors: Vec<StrId>,
    pub(crate) bundle_tags: Vec<StrId>,
    pub(crate) sync_scopes: Vec<StrId>,
    /// Maps the file's id for a kind of attachment to its name.
    pub(crate) kinds: HashMap<u64, StrId, Keyed>,
}

/// The metadata records that take no metadata id.
#[derive(Debug, Default)]
pub(crate) struct MetadataRoots {
    /// Named metadata, as pairs of records: the name, then the list of nodes.
    pub(crate) named: RecordTable,
    /// `[value id, (kind, node)...]`
    pub(crate) global_attachments: RecordTable,
    /// For each of `global_attachments`, the value id and the record's position, sorted.
    pub(crate) attached_globals: Vec<(u64, usize)>,
    /// `[kind, name...]`. These have a block of their own from release 3.8.
    pub(crate) kinds: RecordTable,
}

impl ModuleIndex {
    pub(super) fn empty(location: &ModuleLocation, budget: Budget) -> Self {
        let strtab = location.strtab.clone().unwrap_or_default();
        // A library has thousands of globals, and growing these tables would copy them. A name takes about 24 bytes.
        let likely_globals = (strtab.len() / 24).min(1 << 16);
        Self {
            stream: location.stream.clone(),
            prototype: Module::new(Dialect::default()),
            budget,
            block_info: BlockInfo::default(),
            module_records: Default::default(),
            version: 0,
            strtab,
            own_names: Vec::new(),
            program_space: 0,
            alloca_space: 0,
            pointers: None,
            globals: Vec::with_capacity(likely_globals),
            defined_functions: Vec::with_capacity(likely_globals),
            bodies: Vec::new(),
            bodies_are_listed: false,
            appending: Vec::new(),
            comdats: Vec::new(),
            uses_comdats: false,
            types: RecordTable::default(),
            type_names: RecordTable::default(),
            attribute_lists: RecordTable::default(),
            attribute_groups: RecordTable::default(),
            group_positions: Default::default(),
            constants: RecordTable::default(),
            metadata: RecordTable::default(),
            metadata_roots: Default::default(),
            sections: Vec::new(),
            collectors: Vec::new(),
            bundle_tags: Vec::new(),
            sync_scopes: Vec::new(),
            kinds: Default::default(),
        }
    }

    pub(crate) fn has_relative_operands(&self) -> bool {
        self.version >= 1
    }

    pub(crate) fn has_strtab(&self) -> bool {
        self.version >= 2
    }

    /// Whether `release` could have written the pointers of the type table.
    pub(crate) fn pointers_suit(&self, release: Release) -> bool {
        match self.pointers {
            Some(Pointers::Typed) => !release.has(Feature::OnlyOpaquePointers),
            Some(Pointers::Opaque) => release.has(Feature::OptionalOpaquePointers),
            None => true,
        }
    }

    /// Whether a weak linkage in an old record implies a comdat. LLVM's reader adds such a comdat only while it reads
    /// names from a symbol table block, and never for Mach-O, which has no comdats.
    pub(crate) fn has_implied_comdats(&self) -> bool {
        const MACH_O: [&[u8]; 4] = [b"darwin", b"macos", b"ios", b"macho"];
        let mut parts = self.prototype.header().triple.split(|&byte| byte == b'-').take(8);
        !self.has_strtab() && !parts.any(|part| MACH_O.iter().any(|name| part.starts_with(name)))
    }

    /// The bytes that every [`NameSpan`] lies in.
    #[inline]
    pub(crate) fn names<'a>(&'a self, stream: &'a [u8]) -> NameBytes<'a> {
        NameBytes(if self.has_strtab() { &stream[self.strtab.clone()] } else { &self.own_names })
    }

    pub(crate) fn producer(&self) -> Option<&[u8]> {
        self.prototype.header().producer.as_deref()
    }
}

/// The bytes that the names of globals and comdats lie in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NameBytes<'a>(pub(crate) &'a [u8]);

impl<'a> NameBytes<'a> {
    #[inline]
    pub(crate) fn get(self, name: NameSpan) -> &'a [u8] {
        &self.0[name.start as usize..][..name.len as usize]
    }
}
