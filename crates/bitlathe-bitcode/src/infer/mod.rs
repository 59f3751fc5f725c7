//! Inferring the release of a module whose producer names none: it is the oldest that could have written the module.

mod evidence;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use bitlathe_bitstream::{BlockHeader, BlockInfo, Cursor, Entry};
use bitlathe_ir::{MisfitKind, Release};

use crate::codes::block;
use crate::container::ModuleLocation;
use crate::error::Result;
use crate::index::tables::ModuleIndex;
use crate::read::loader::Loader;
use crate::release::since;

/// The oldest release that has every block and record of the module. This reads them all, bodies included.
pub(crate) fn release_of_records(stream: &[u8], location: &ModuleLocation, index: &ModuleIndex) -> Result<Release> {
    let first = if location.producer.is_some() { since::identification } else { Release::OLDEST };
    let mut survey = RecordSurvey { stream, index, words: Vec::new(), release: first };
    let (none, mut info) = (BlockInfo::default(), BlockInfo::default());
    let mut cursor = Cursor::enter(stream, location.block, &none);
    while let Some(header) = survey.next_inner_block(&mut cursor, block::MODULE)? {
        match header.id() {
            // Zig writes this block late, and its abbreviations do not apply to the blocks before it.
            block::BLOCKINFO => info = BlockInfo::read(stream, header)?,
            // Bodies are decoded after the scan, and so always with the last BLOCKINFO.
            block::FUNCTION => survey.function(header)?,
            _ => survey.table(header, &info)?,
        }
    }
    Ok(survey.release)
}

/// The release of the module, or a later one if it declares an intrinsic with a signature that only later ones have.
pub(crate) fn release_of_intrinsics(stream: &[u8], index: &ModuleIndex) -> Release {
    let (own, names) = (index.prototype.dialect().release(), index.names(stream));
    let intrinsics = (0..).zip(&index.globals).filter(|(_, global)| names.get(global.name).starts_with(b"llvm."));
    let mut loader = Loader::new(index, stream);
    // A damaged declaration ends the search. Whoever needs that declaration will meet the damage again, and report it.
    let declared: Vec<_> = intrinsics.map_while(|(id, _)| loader.declare(id).ok()).collect();
    let misfits = declared.into_iter().filter_map(|global| loader.module().intrinsic_misfit(global, own));
    // An intrinsic that the release lacks altogether proves nothing, because vendors add intrinsics ahead of LLVM.
    let needed = misfits.filter(|misfit| misfit.kind != MisfitKind::Intrinsic).map(|misfit| misfit.releases.first());
    needed.filter(|&release| index.pointers_suit(release)).fold(own, Release::max)
}

/// A walk over the records of a module.
struct RecordSurvey<'a> {
    stream: &'a [u8],
    index: &'a ModuleIndex,
    words: Vec<u64>,
    /// The oldest release that has everything seen so far.
    release: Release,
}

impl RecordSurvey<'_> {
    /// Looks at the records up to the next inner block, and returns that block. Returns `None` at the end.
    fn next_inner_block(&mut self, cursor: &mut Cursor<'_>, block: u32) -> Result<Option<BlockHeader>> {
        loop {
            match cursor.next_in(&mut self.words)? {
                (Entry::End, _) => return Ok(None),
                (Entry::Record(code), words) => {
                    self.release = self.release.max(evidence::of_record(self.index, block, code, words));
                }
                (Entry::Block(header), _) => {
                    self.release = self.release.max(evidence::of_block(header.id()));
                    return Ok(Some(header));
                }
            }
        }
    }

    fn function(&mut self, header: BlockHeader) -> Result<()> {
        let info = &self.index.block_info;
        let mut cursor = Cursor::enter(self.stream, header, info);
        while let Some(inner) = self.next_inner_block(&mut cursor, block::FUNCTION)? {
            self.table(inner, info)?;
        }
        Ok(())
    }

    /// Looks at the records of a block, if it is of a kind whose records differ between releases.
    fn table(&mut self, header: BlockHeader, info: &BlockInfo) -> Result<()> {
        if matches!(header.id(), block::ATTRIBUTE_GROUPS | block::TYPES | block::CONSTANTS | block::METADATA) {
            let mut cursor = Cursor::enter(self.stream, header, info);
            while self.next_inner_block(&mut cursor, header.id())?.is_some() {}
        }
        Ok(())
    }
}
