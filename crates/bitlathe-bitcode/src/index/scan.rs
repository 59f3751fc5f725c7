//! The pass over the module block that fills the [`ModuleIndex`].

use alloc::vec::Vec;
use core::mem;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry};
use bitlathe_ir::{AsmProperties, Escaped, Linkage, Skipped, StrId};

use super::tables::{GlobalEntry, ModuleIndex, NameSpan};
use super::unpack::BlockUnpacker;
use crate::budget::Budget;
use crate::codes::{attribute, block, metadata, module, table, value_name};
use crate::container::ModuleLocation;
use crate::error::{Result, ensure, error};
use crate::fields::{COMDAT_SELECTIONS, LINKAGES, implies_comdat};
use crate::record::{Operands, from_bytes, record_buffer, to_bytes, to_index, unknown_record};
use crate::walker::{BlockView, LongRecords, Visited, Walker};

/// The memory that a global takes, in the index and in a module once it is declared.
const GLOBAL_BYTES: u64 = 256;

/// Indexes the module at `location` in `stream`. Its dialect is left to the caller.
pub(crate) fn scan(stream: &[u8], location: &ModuleLocation, mut budget: Budget) -> Result<ModuleIndex> {
    // The pools of an empty module take a few kilobytes, though its block takes only a dozen bytes.
    budget.spend(1, 4096)?;
    let mut scanner = Scanner {
        stream,
        location,
        index: ModuleIndex::empty(location, budget),
        walker: Walker::new(),
        offset_list: None,
        asm_properties: AsmProperties::default(),
    };
    scanner.run()?;
    Ok(scanner.index)
}

impl ModuleIndex {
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

struct Scanner<'a> {
    stream: &'a [u8],
    location: &'a ModuleLocation,
    index: ModuleIndex,
    walker: Walker,
    /// The offset of the block that lists the offsets of bodies. It is taken when the first body is met.
    offset_list: Option<u64>,
    /// The properties for the next record of module assembly.
    asm_properties: AsmProperties,
}

/// The records of the module block.
impl Scanner<'_> {
    fn run(&mut self) -> Result<()> {
        self.location.skipped.iter().for_each(|&skipped| self.walker.skip(skipped));
        self.module()?;
        self.walker
            .report_skipped(self.location.producer.as_deref(), &mut self.index.prototype.header_mut().skipped)?;
        self.index.conclude(self.stream)
    }

    fn module(&mut self) -> Result<()> {
        let none = BlockInfo::default();
        let (mut cursor, mut words) = (Cursor::enter(self.stream, self.location.block, &none), record_buffer());
        loop {
            self.skim_functions(&mut cursor)?;
            let outcome = match cursor.next(&mut words)? {
                Entry::End => break,
                Entry::Block(header) if header.id() == block::FUNCTION => {
                    let list = self.offset_list.take().filter(|_| self.index.bodies.is_empty());
                    let origin = self.location.origin;
                    if !list.is_some_and(|list| self.index.skip_listed_bodies(self.stream, &mut cursor, origin, list)) {
                        self.index.bodies.push(cursor.entry_position());
                    }
                    Ok(())
                }
                Entry::Block(header) => self.block(header, cursor.entry_position()),
                Entry::Record(
                    code @ (module::VARIABLE | module::FUNCTION | module::OLD_ALIAS | module::ALIAS | module::IFUNC),
                ) => match cursor.take_blob().is_empty() {
                    true => self.global(code, Operands(&words), cursor.entry_position()),
                    false => Err(error!(Unsupported, "the record of a global holds a blob")),
                },
                Entry::Record(code) => {
                    words.extend(from_bytes(&self.stream[cursor.take_blob()]));
                    self.record(code, &words, cursor.entry_position())
                }
            };
            outcome.map_err(|error| error.at(cursor.entry_position()))?;
        }
        self.index.module_records = cursor.to_revisit();
        Ok(())
    }

    /// Indexes a run of function records, reading only the first five operands of each. It does the same as
    /// [`Self::global`], except that with a string table no linkage of a function matters to the index. This loop
    /// is most of the time that opening a library takes (`tools/speed cold`).
    #[inline(never)]
    fn skim_functions(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let Self { index, location, .. } = self;
        if !index.has_strtab() || index.constants.len() > 0 {
            return Ok(());
        }
        // The loop works on copies of these fields, so that they can stay in registers.
        let (strtab_len, mut budget) = (index.strtab.len(), index.budget);
        let skimmed = cursor.skim(
            module::FUNCTION,
            #[inline(always)]
            |bit, [start, len, _, _, is_declaration]| {
                budget.spend(1, GLOBAL_BYTES)?;
                let name = strtab_name([start, len], strtab_len, location, &mut budget)?;
                index.add_global(GlobalEntry { bit, name }, is_declaration == 0, None)
            },
        );
        index.budget = budget;
        skimmed.map_err(|error| error.at(cursor.entry_position()))
    }

    /// Variable: `[type, flags, initializer, linkage, ...]`.
    /// Function: `[type, convention, is declaration, linkage, ...]`.
    fn global(&mut self, code: u32, mut operands: Operands<'_>, bit: u64) -> Result<()> {
        ensure!(self.index.constants.len() == 0, Unsupported, "a global is declared after the constants");
        self.index.budget.spend(1, GLOBAL_BYTES)?;
        let name = if self.index.has_strtab() { self.take_strtab_name(&mut operands)? } else { NameSpan::default() };
        let linkage = operands.0.get(3).copied().filter(|_| matches!(code, module::VARIABLE | module::FUNCTION));
        let has_body = code == module::FUNCTION && matches!(operands.0, [_, _, 0, ..]);
        self.index.add_global(GlobalEntry { bit, name }, has_body, linkage)
    }

    fn take_strtab_name(&mut self, operands: &mut Operands<'_>) -> Result<NameSpan> {
        strtab_name(
            [operands.next()?, operands.next()?],
            self.index.strtab.len(),
            self.location,
            &mut self.index.budget,
        )
    }

    /// Copies a name that a record spells out, as records do before release 5.
    fn own_name(index: &mut ModuleIndex, text: &[u64]) -> Result<NameSpan> {
        index.budget.spend_on_name(text.len() as u64)?;
        let start = index.own_names.len() as u32;
        index.own_names.extend(to_bytes(text));
        Ok(NameSpan { start, len: text.len() as u32 })
    }

    fn record(&mut self, code: u32, words: &[u64], bit: u64) -> Result<()> {
        self.index.budget.spend(words.len() as u64 + 32, 2)?;
        let (header, text) = (self.index.prototype.header_mut(), || to_bytes(words).collect::<Vec<u8>>());
        match code {
            module::VERSION => return self.version(Operands(words).next()?),
            module::COMDAT => return self.comdat(Operands(words)),
            module::TRIPLE => header.triple = text(),
            module::DATA_LAYOUT => header.data_layout = text(),
            module::SOURCE_FILENAME => header.source_filename = Some(text()),
            module::DEPENDENT_LIBRARY => header.dependent_libraries.push(text()),
            module::ASM => header.push_asm(&text(), &mem::take(&mut self.asm_properties)),
            module::ASM_PROPERTY => return self.asm_property(&text(), bit),
            module::SECTION_NAME => self.index.sections.push(self.index.prototype.intern_str(text())),
            module::GC_NAME => self.index.collectors.push(self.index.prototype.intern_str(text())),
            module::VALUE_NAMES_OFFSET => self.offset_list = words.first().copied(),
            // These describe the bytes of the file, not the module, so they would be stale after any change.
            module::METADATA_COUNT | module::HASH | module::GUIDS => {}
            _ => self.walker.skip(Skipped::new(block::MODULE, Some(code), bit)),
        }
        Ok(())
    }

    /// `[name..., 0, value...]`. Vendors used this record's code for purposes of their own before release 23 did.
    fn asm_property(&mut self, text: &[u8], bit: u64) -> Result<()> {
        let mut parts = text.splitn(2, |&byte| byte == 0);
        let (Some(name), Some(value)) = (parts.next(), parts.next()) else {
            self.walker.skip(Skipped::new(block::MODULE, Some(module::ASM_PROPERTY), bit));
            return Ok(());
        };
        ensure!(
            self.asm_properties.set(name, value),
            Unknown,
            "unknown property of module assembly: {}",
            Escaped(name)
        );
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

/// Checks the offset and the size of a name in STRTAB, and pays for the name.
#[inline(always)]
fn strtab_name(
    [start, len]: [u64; 2],
    strtab_len: usize,
    location: &ModuleLocation,
    budget: &mut Budget,
) -> Result<NameSpan> {
    if start.saturating_add(len) > strtab_len.min(u32::MAX as usize) as u64 {
        return Err(match location.strtab {
            Some(_) => error!(Malformed, "a name lies outside the string table"),
            None => error!(Malformed, "the file is truncated: the string table is missing"),
        });
    }
    budget.spend_on_name(len)?;
    Ok(NameSpan { start: start as u32, len: len as u32 })
}

/// The blocks inside the module block.
impl Scanner<'_> {
    fn block(&mut self, header: BlockHeader, bit: u64) -> Result<()> {
        let index = &mut self.index;
        let view = BlockView { stream: self.stream, header, info: &index.block_info };
        let unpacker = BlockUnpacker { view, budget: &mut index.budget, walker: &mut self.walker };
        match header.id() {
            block::BLOCKINFO => index.block_info = BlockInfo::read(self.stream, header)?,
            block::TYPES => unpacker.types(&mut index.types, &mut index.type_names)?,
            block::ATTRIBUTE_LISTS => {
                unpacker.listed(&[attribute::LIST, attribute::MASKS], LongRecords::Read, &mut index.attribute_lists)?;
            }
            block::ATTRIBUTE_GROUPS => {
                unpacker.listed(&[attribute::GROUP], LongRecords::LeaveUnread, &mut index.attribute_groups)?;
            }
            block::CONSTANTS => unpacker.constants(&mut index.constants)?,
            block::METADATA => unpacker.metadata(&mut index.metadata, Some(&mut index.metadata_roots))?,
            block::METADATA_KINDS => {
                unpacker.listed(&[metadata::KIND], LongRecords::Read, &mut index.metadata_roots.kinds)?;
            }
            block::BUNDLE_TAGS => self.index.bundle_tags = self.string_list(header)?,
            block::SYNC_SCOPES => self.index.sync_scopes = self.string_list(header)?,
            // With a string table, this block holds only the offsets of bodies, which `bodies.rs` reads.
            block::VALUE_NAMES if index.has_strtab() => {}
            block::VALUE_NAMES => self.global_names(header)?,
            block::USE_LISTS => {}
            block::SUMMARY => index.prototype.header_mut().had_summary = true,
            // A module with this summary takes part in regular LTO, and so does one without any. Nothing is lost.
            block::FULL_LTO_SUMMARY => {}
            block::SUMMARY_PATHS => return Err(error!(Unsupported, "this is a ThinLTO summary index, not a module")),
            id => self.walker.skip(Skipped::new(id, None, bit)),
        }
        Ok(())
    }

    /// Reads a block of strings that other records name by position. LLVM refuses an unknown record in such a block.
    fn string_list(&mut self, header: BlockHeader) -> Result<Vec<StrId>> {
        let (index, mut list, mut text) = (&mut self.index, Vec::with_capacity(16), Vec::with_capacity(32));
        let view = BlockView { stream: self.stream, header, info: &index.block_info };
        self.walker.for_each_record(view, LongRecords::Read, |found| {
            if found.code != table::ENTRY {
                return Err(unknown_record(header.id(), found.code));
            }
            index.budget.spend_on_name(found.words.len() as u64)?;
            text.clear();
            text.extend(to_bytes(found.words));
            list.push(index.prototype.intern_str(&text));
            index.budget.spend(1, 32).map(|()| Visited::Known)
        })?;
        Ok(list)
    }

    /// `[value id, name...]`, or for a function `[value id, offset of its body, name...]`.
    fn global_names(&mut self, header: BlockHeader) -> Result<()> {
        let info = mem::take(&mut self.index.block_info);
        self.walker.for_each_record(
            BlockView { stream: self.stream, header, info: &info },
            LongRecords::Read,
            |found| {
                let mut operands = Operands(found.words);
                let id = match found.code {
                    value_name::VALUE => operands.next()?,
                    value_name::FUNCTION => operands.take(2)?[0],
                    _ => return Ok(Visited::Unknown),
                };
                let name = Self::own_name(&mut self.index, operands.rest())?;
                let global = self.index.globals.get_mut(to_index(id));
                global.ok_or_else(|| error!(Malformed, "global {id} is not defined"))?.name = name;
                Ok(Visited::Known)
            },
        )?;
        self.index.block_info = info;
        Ok(())
    }
}
