//! The pass over the module block that fills the [`Index`].

use alloc::vec::Vec;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry};
use bitlathe_ir::{Dialect, Linkage, Module, StrId};

use super::records::Records;
use super::tables::{Long, Unpacker};
use super::{GlobalEntry, Index, NameSpan};
use crate::budget::Budget;
use crate::codes::{block, module, table, value_name};
use crate::container::Located;
use crate::error::{Result, ensure, error};
use crate::fields::{COMDAT_SELECTIONS, LINKAGES, implies_comdat};
use crate::record::{
    Operands, for_each_record, from_bytes, record_buffer, to_bytes, to_index, unknown_block, unknown_record,
};

/// What a global takes, here and once it is declared.
const GLOBAL_BYTES: u64 = 256;

impl Index {
    pub(crate) fn new(file: &[u8], located: &Located, mut budget: Budget) -> Result<Self> {
        // An empty module's pools take a few kilobytes, and its block a dozen bytes.
        budget.spend(1, 4096)?;
        let mut scan = Scan {
            stream: &file[located.stream.clone()],
            located,
            index: Self::empty(located, budget),
            words: record_buffer(),
            offset_list: None,
        };
        scan.module()
            .and_then(|()| scan.index.conclude(scan.stream, located))
            .map_err(|error| error.written_by(located.producer.as_deref()))?;
        Ok(scan.index)
    }

    fn empty(located: &Located, budget: Budget) -> Self {
        let strtab = located.strtab.clone().unwrap_or_default();
        // Growing a library's tables would copy them.
        let likely_globals = (strtab.len() / 24).min(1 << 16);
        Self {
            stream: located.stream.clone(),
            prototype: Module::new(Dialect::default()),
            budget,
            block_info: BlockInfo::default(),
            module_records: Default::default(),
            version: 0,
            strtab,
            own_names: Vec::new(),
            program_space: 0,
            alloca_space: 0,
            globals: Vec::with_capacity(likely_globals),
            defined_functions: Vec::with_capacity(likely_globals),
            bodies: Vec::new(),
            bodies_are_listed: false,
            appending: Vec::new(),
            comdats: Vec::new(),
            uses_comdats: false,
            types: Records::default(),
            type_names: Records::default(),
            attribute_lists: Records::default(),
            attribute_groups: Records::default(),
            group_positions: Default::default(),
            constants: Records::default(),
            metadata: Records::default(),
            metadata_roots: Default::default(),
            sections: Vec::new(),
            collectors: Vec::new(),
            bundle_tags: Vec::new(),
            sync_scopes: Vec::new(),
            kinds: Default::default(),
        }
    }

    #[inline(always)]
    fn add_global(&mut self, entry: GlobalEntry, has_body: bool, linkage: Option<u64>) -> Result<()> {
        let id = self.globals.len() as u32;
        self.globals.push(entry);
        if has_body {
            self.defined_functions.push(id);
        }
        let Some(linkage) = linkage else { return Ok(()) };
        if LINKAGES.decode(linkage)? == Linkage::Appending {
            self.appending.push(id);
        }
        self.uses_comdats |= implies_comdat(linkage);
        Ok(())
    }
}

struct Scan<'a> {
    stream: &'a [u8],
    located: &'a Located,
    index: Index,
    words: Vec<u64>,
    /// The offset of the block that lists the offsets of bodies, until it has been tried.
    offset_list: Option<u64>,
}

/// The records of the module block.
impl Scan<'_> {
    fn module(&mut self) -> Result<()> {
        let none = BlockInfo::default();
        let (mut cursor, mut words) = (Cursor::enter(self.stream, self.located.block, &none), record_buffer());
        loop {
            self.skim_functions(&mut cursor)?;
            let outcome = match cursor.next(&mut words)? {
                Entry::End => break,
                Entry::Block(header) if header.id() == block::FUNCTION => {
                    let list = self.offset_list.take().filter(|_| self.index.bodies.is_empty());
                    let origin = self.located.origin;
                    if !list.is_some_and(|list| self.index.skip_listed_bodies(self.stream, &mut cursor, origin, list)) {
                        self.index.bodies.push(cursor.entry_position());
                    }
                    Ok(())
                }
                Entry::Block(header) => self.block(header),
                Entry::Record(
                    code @ (module::VARIABLE | module::FUNCTION | module::OLD_ALIAS | module::ALIAS | module::IFUNC),
                ) => self.global(code, Operands(&words), cursor.entry_position()),
                Entry::Record(code) => {
                    words.extend(from_bytes(&self.stream[cursor.take_blob()]));
                    self.record(code, &words)
                }
            };
            outcome.map_err(|error| error.at(cursor.entry_position()))?;
        }
        self.index.module_records = cursor.to_revisit();
        Ok(())
    }

    /// Most of opening a library is this loop. It does what [`Self::global`] does, for functions with names in STRTAB.
    #[inline(never)]
    fn skim_functions(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let Self { index, located, .. } = self;
        if !index.has_strtab() || index.constants.len() > 0 {
            return Ok(());
        }
        // Copies, so that they stay in registers.
        let (strtab_len, mut budget) = (index.strtab.len(), index.budget);
        let skimmed = cursor.skim(
            module::FUNCTION,
            #[inline(always)]
            |bit, [start, len, _, _, is_declaration, linkage]| {
                budget.spend(1, GLOBAL_BYTES)?;
                let name = strtab_name([start, len], strtab_len, located, &mut budget)?;
                index.add_global(GlobalEntry { bit, name }, is_declaration == 0, Some(linkage))
            },
        );
        index.budget = budget;
        skimmed.map_err(|error| error.at(cursor.entry_position()))
    }

    /// Variable: `[type, flags, initializer, linkage, ...]`. Function: `[type, convention, is declaration, linkage, ...]`.
    fn global(&mut self, code: u32, mut operands: Operands<'_>, bit: u64) -> Result<()> {
        ensure!(self.index.constants.len() == 0, Unsupported, "a global is declared after the constants");
        self.index.budget.spend(1, GLOBAL_BYTES)?;
        let name = if self.index.has_strtab() { self.take_strtab_name(&mut operands)? } else { NameSpan::default() };
        let linkage = operands.0.get(3).copied().filter(|_| matches!(code, module::VARIABLE | module::FUNCTION));
        let has_body = code == module::FUNCTION && matches!(operands.0, [_, _, 0, _, ..]);
        self.index.add_global(GlobalEntry { bit, name }, has_body, linkage)
    }

    fn take_strtab_name(&mut self, operands: &mut Operands<'_>) -> Result<NameSpan> {
        strtab_name([operands.next()?, operands.next()?], self.index.strtab.len(), self.located, &mut self.index.budget)
    }

    fn own_name(index: &mut Index, text: &[u64]) -> Result<NameSpan> {
        index.budget.spend_on_name(text.len() as u64)?;
        let start = index.own_names.len() as u32;
        index.own_names.extend(to_bytes(text));
        Ok(NameSpan { start, len: text.len() as u32 })
    }

    fn record(&mut self, code: u32, words: &[u64]) -> Result<()> {
        self.index.budget.spend(words.len() as u64 + 32, 2)?;
        let (header, text) = (self.index.prototype.header_mut(), || to_bytes(words).collect::<Vec<u8>>());
        match code {
            module::VERSION => return self.version(Operands(words).next()?),
            module::COMDAT => return self.comdat(Operands(words)),
            module::TRIPLE => header.triple = text(),
            module::DATA_LAYOUT => header.data_layout = text(),
            module::SOURCE_FILENAME => header.source_filename = Some(text()),
            module::DEPENDENT_LIBRARY => header.dependent_libraries.push(text()),
            module::ASM => {
                header.asm = text();
                header.asm.extend(header.asm.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
            }
            module::SECTION_NAME => self.index.sections.push(self.index.prototype.intern_str(text())),
            module::GC_NAME => self.index.collectors.push(self.index.prototype.intern_str(text())),
            module::VALUE_NAMES_OFFSET => self.offset_list = words.first().copied(),
            // These describe the bytes of the file, not the module.
            module::METADATA_COUNT | module::HASH => {}
            _ => return Err(unknown_record(block::MODULE, code)),
        }
        Ok(())
    }

    fn version(&mut self, version: u64) -> Result<()> {
        ensure!(version <= 2, Unknown, "unknown module version {version}");
        let has_names = !self.index.globals.is_empty() || !self.index.comdats.is_empty();
        ensure!(!has_names || version == self.index.version, Malformed, "the module's version changes midway");
        self.index.version = version;
        Ok(())
    }

    /// `[name offset, name size, selection]`, or before release 5 `[selection, name size, name...]`.
    fn comdat(&mut self, mut operands: Operands<'_>) -> Result<()> {
        let (name, selection) = match self.index.has_strtab() {
            true => (self.take_strtab_name(&mut operands)?, operands.next()?),
            false => {
                let selection = operands.next()?;
                (Self::own_name(&mut self.index, operands.counted()?)?, selection)
            }
        };
        self.index.comdats.push((name, COMDAT_SELECTIONS.decode(selection)?));
        self.index.uses_comdats = true;
        operands.finish("a comdat")
    }
}

#[inline(always)]
fn strtab_name([start, len]: [u64; 2], strtab_len: usize, located: &Located, budget: &mut Budget) -> Result<NameSpan> {
    if start.saturating_add(len) > strtab_len.min(u32::MAX as usize) as u64 {
        return Err(match located.strtab {
            Some(_) => error!(Malformed, "a name lies outside the string table"),
            None => error!(Malformed, "the file is truncated: the string table is missing"),
        });
    }
    budget.spend_on_name(len)?;
    Ok(NameSpan { start: start as u32, len: len as u32 })
}

/// The blocks inside the module block.
impl Scan<'_> {
    fn block(&mut self, header: BlockHeader) -> Result<()> {
        let index = &mut self.index;
        let cursor = Cursor::enter(self.stream, header, &index.block_info);
        let mut unpacker = Unpacker { stream: self.stream, budget: &mut index.budget, words: &mut self.words };
        match header.id() {
            block::BLOCKINFO => index.block_info = BlockInfo::read(self.stream, header)?,
            block::TYPES => unpacker.types(cursor, &mut index.types, &mut index.type_names)?,
            block::ATTRIBUTE_LISTS => unpacker.plain(cursor, &mut index.attribute_lists)?,
            block::ATTRIBUTE_GROUPS => unpacker.attribute_groups(cursor, &mut index.attribute_groups)?,
            block::CONSTANTS => unpacker.constants(cursor, &mut index.constants, Long::Unread)?,
            block::METADATA => unpacker.metadata(cursor, &mut index.metadata, Some(&mut index.metadata_roots))?,
            block::METADATA_KINDS => unpacker.plain(cursor, &mut index.metadata_roots.kinds)?,
            block::BUNDLE_TAGS => self.index.bundle_tags = self.string_list(header)?,
            block::SYNC_SCOPES => self.index.sync_scopes = self.string_list(header)?,
            // With a string table, this holds only the offsets of bodies.
            block::VALUE_NAMES if index.has_strtab() => {}
            block::VALUE_NAMES => self.global_names(header)?,
            block::USE_LISTS => {}
            block::SUMMARY | block::FULL_LTO_SUMMARY => index.prototype.header_mut().had_summary = true,
            block::SUMMARY_PATHS => return Err(error!(Unsupported, "this is a ThinLTO summary index, not a module")),
            _ => return Err(unknown_block(header)),
        }
        Ok(())
    }

    fn string_list(&mut self, header: BlockHeader) -> Result<Vec<StrId>> {
        let (index, mut list, mut text) = (&mut self.index, Vec::with_capacity(16), Vec::with_capacity(32));
        for_each_record(Cursor::enter(self.stream, header, &index.block_info), &mut self.words, |code, words, _| {
            if code != table::ENTRY {
                return Err(unknown_record(header.id(), code));
            }
            index.budget.spend_on_name(words.len() as u64)?;
            text.clear();
            text.extend(to_bytes(words));
            list.push(index.prototype.intern_str(&text));
            index.budget.spend(1, 32)
        })?;
        Ok(list)
    }

    /// `[value id, name...]`; a function's record may have the offset of its body before the name.
    fn global_names(&mut self, header: BlockHeader) -> Result<()> {
        let info = core::mem::take(&mut self.index.block_info);
        for_each_record(Cursor::enter(self.stream, header, &info), &mut self.words, |code, words, _| {
            let mut operands = Operands(words);
            let id = operands.next()?;
            match code {
                value_name::VALUE => {}
                value_name::FUNCTION => _ = operands.next()?,
                _ => return Err(unknown_record(block::VALUE_NAMES, code)),
            }
            let name = Self::own_name(&mut self.index, operands.rest())?;
            let global = self.index.globals.get_mut(to_index(id));
            global.map(|global| global.name = name).ok_or_else(|| error!(Malformed, "global {id} is not defined"))
        })?;
        self.index.block_info = info;
        Ok(())
    }
}
