//! Unpacking blocks into tables of raw records. Function blocks use this too, for their metadata.

use core::mem;
use core::ops::Range;

use bitlathe_bitstream::Bits;
use bitlathe_ir::Shape;

use super::records::{NO_CONTEXT, RecordTable, StoredRecord, type_context};
use super::tables::MetadataRoots;
use crate::budget::Budget;
use crate::codes::{constant, metadata, ty};
use crate::error::{Result, ensure, error};
use crate::record::{Operands, to_index};
use crate::walker::{BlockView, LongRecords, Visited, Walker};

/// Unpacks one block into a [`RecordTable`], in which a record's position is its id.
pub(crate) struct BlockUnpacker<'a> {
    pub(crate) view: BlockView<'a>,
    pub(crate) budget: &'a mut Budget,
    pub(crate) walker: &'a mut Walker,
}

impl BlockUnpacker<'_> {
    /// Keeps the records that have one of these codes, and skips any other.
    pub(crate) fn listed(self, codes: &[u32], long: LongRecords, records: &mut RecordTable) -> Result<()> {
        if long == LongRecords::Read {
            records.reserve_for(self.view);
        }
        self.walker.for_each_record(self.view, long, |found| match codes.contains(&found.code) {
            true => records.push_found(&found, NO_CONTEXT, self.budget).map(|()| Visited::Known),
            false => Ok(Visited::Unknown),
        })
    }

    /// Keeps one record for each type id. A name belongs to the next type that can have one.
    pub(crate) fn types(self, types: &mut RecordTable, names: &mut RecordTable) -> Result<()> {
        let mut name = NO_CONTEXT;
        types.reserve_for(self.view);
        self.walker.for_each_record(self.view, LongRecords::Read, |found| {
            match found.code {
                ty::COUNT => {}
                ty::NAME => {
                    name = names.len() as u32;
                    self.budget.spend_on_name(found.words.len() as u64)?;
                    names.push_found(&found, NO_CONTEXT, self.budget)?;
                }
                ty::NAMED_STRUCT | ty::OPAQUE_STRUCT | ty::TARGET => {
                    types.push_found(&found, mem::replace(&mut name, NO_CONTEXT), self.budget)?;
                }
                // An unknown record takes an id like any other, and is refused when it is decoded.
                _ => types.push_found(&found, NO_CONTEXT, self.budget)?,
            }
            Ok(Visited::Known)
        })
    }

    /// Keeps one record for each value id, with the id of its type as context.
    pub(crate) fn constants(self, constants: &mut RecordTable) -> Result<()> {
        let mut ty = NO_CONTEXT;
        self.walker.for_each_record(self.view, LongRecords::LeaveUnread, |found| {
            if found.code == constant::SET_TYPE {
                let id = match found.unread {
                    Some(unread) => unread.read(self.view.stream)?[0],
                    None => Operands(found.words).next()?,
                };
                ty = type_context(id);
            } else {
                constants.push_found(&found, ty, self.budget)?;
            }
            Ok(Visited::Known)
        })
    }

    /// Keeps one record for each metadata id. `roots` is given for the module's blocks, and not for a function's.
    ///
    /// Each string of a blob becomes a `STRINGS` record of its own, whose two operands are its range in the stream.
    pub(crate) fn metadata(self, nodes: &mut RecordTable, mut roots: Option<&mut MetadataRoots>) -> Result<()> {
        nodes.reserve_for(self.view);
        self.walker.for_each_record(self.view, LongRecords::Read, |found| {
            let (code, bit) = (found.code, found.bit);
            match (code, &mut roots) {
                _ if takes_metadata_id(code) => nodes.push_found(&found, NO_CONTEXT, self.budget)?,
                (metadata::INDEX_OFFSET | metadata::INDEX, _) => {}
                (metadata::STRINGS, _) => split_strings(self.view.stream, found.words, found.blob, |text| {
                    let words = &[text.start as u64, text.end as u64];
                    nodes.push(StoredRecord { code, context: NO_CONTEXT, words, bit }, self.budget)
                })?,
                (metadata::NAME | metadata::NAMED_LIST, Some(roots)) => {
                    let expected = [metadata::NAME, metadata::NAMED_LIST][roots.named.len() % 2];
                    ensure!(code == expected, Malformed, "a metadata name and its list are not paired");
                    roots.named.push_found(&found, NO_CONTEXT, self.budget)?;
                }
                (metadata::GLOBAL_ATTACHMENT, Some(roots)) => {
                    roots.attached_globals.push((Operands(found.words).next()?, roots.global_attachments.len()));
                    roots.global_attachments.push_found(&found, NO_CONTEXT, self.budget)?;
                }
                (metadata::KIND, Some(roots)) => roots.kinds.push_found(&found, NO_CONTEXT, self.budget)?,
                (metadata::NAME | metadata::NAMED_LIST | metadata::GLOBAL_ATTACHMENT | metadata::KIND, None) => {
                    return Err(error!(Unsupported, "metadata record {code} belongs to the module, not to a function"));
                }
                // As in LLVM's reader, it takes no id.
                _ => return Ok(Visited::Unknown),
            }
            Ok(Visited::Known)
        })
    }
}

#[inline]
fn takes_metadata_id(code: u32) -> bool {
    use metadata::{ARG_LIST, DISTINCT_TUPLE, OLD_LOCAL_TUPLE, OLD_TUPLE, STRING, TUPLE, VALUE};
    matches!(code, STRING | VALUE | TUPLE | DISTINCT_TUPLE | OLD_TUPLE | OLD_LOCAL_TUPLE | ARG_LIST)
        || Shape::kind_of_record(code).is_some()
}

/// The operands are `[count, offset of the text]`. The blob holds the lengths, in chunks of 6 bits, and then the text.
fn split_strings(
    stream: &[u8],
    words: &[u64],
    blob: Range<usize>,
    mut visit: impl FnMut(Range<usize>) -> Result<()>,
) -> Result<()> {
    let damaged = || error!(Malformed, "the metadata strings overrun their record");
    let &[count, offset] = words else { return Err(damaged()) };
    let lengths = stream[blob.clone()].get(..to_index(offset)).ok_or_else(damaged)?;
    let (mut bits, mut start) = (Bits::new(lengths, 0), blob.start + lengths.len());
    for _ in 0..count {
        let end = start.saturating_add(to_index(bits.vbr(6)));
        if end > blob.end || bits.position() > 8 * offset {
            return Err(damaged());
        }
        visit(start..end)?;
        start = end;
    }
    Ok(())
}
