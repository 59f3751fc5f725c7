//! Unpacking the blocks whose records are kept raw. Function blocks hold constants and metadata too.

use alloc::vec::Vec;
use core::ops::Range;

use bitlathe_bitstream::{Bits, Cursor, Entry, Unread};
use bitlathe_ir::Shape;

use super::records::{Record, Records};
use crate::budget::Budget;
use crate::codes::{block, constant, metadata, ty};
use crate::error::{Result, ensure, error};
use crate::record::{Operands, for_each_record, to_index, unknown_block, unknown_record, with_blob};

/// The context of a constant before any type is set, which makes it an `i32`, and of a type without a name.
pub(crate) const NO_CONTEXT: u32 = u32::MAX;

/// The metadata records that take no id.
#[derive(Debug, Default)]
pub(crate) struct MetadataRoots {
    /// Each name, then its list.
    pub(crate) named: Records,
    /// `[value id, (kind, node)...]`
    pub(crate) global_attachments: Records,
    /// The value id and the position of each of those, sorted.
    pub(crate) attached_globals: Vec<(u64, usize)>,
    /// `[kind, name...]`, where an old release has them among the nodes.
    pub(crate) kinds: Records,
}

/// What becomes of long records. A link needs few of a library's tables, and all of a body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Long {
    Read,
    Unread,
}

/// Unpacks blocks into [`Records`].
pub(crate) struct Unpacker<'a> {
    pub(crate) stream: &'a [u8],
    pub(crate) budget: &'a mut Budget,
    pub(crate) words: &'a mut Vec<u64>,
}

impl Unpacker<'_> {
    /// Keeps every record.
    pub(crate) fn plain(&mut self, cursor: Cursor<'_>, records: &mut Records) -> Result<()> {
        records.reserve_for(&cursor);
        for_each_record(cursor, self.words, |code, words, cursor| {
            records.push(Record { code, context: 0, words, bit: cursor.entry_position() }, self.budget)
        })
    }

    /// Keeps every record, the long ones unread. They are mostly text, of which a link needs little.
    pub(crate) fn attribute_groups(&mut self, cursor: Cursor<'_>, groups: &mut Records) -> Result<()> {
        self.each_record(cursor, Long::Unread, |code, words, unread, cursor, budget| {
            let record = Record { code, context: 0, words, bit: cursor.entry_position() };
            match unread {
                Some(unread) => groups.push_unread(record, unread, budget),
                None => groups.push(record, budget),
            }
        })
    }

    /// Like [`for_each_record`], but a long record may come with its operands unread, and no words.
    #[inline]
    fn each_record(
        &mut self,
        mut cursor: Cursor<'_>,
        long: Long,
        mut visit: impl FnMut(u32, &[u64], Option<Unread>, &mut Cursor<'_>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        loop {
            let (code, words, unread) = match (long == Long::Unread).then(|| cursor.pass_long_record()).flatten() {
                Some((code, unread)) => (code, &[][..], Some(unread)),
                None => match cursor.next_in(self.words)? {
                    (Entry::End, _) => return Ok(()),
                    (Entry::Block(header), _) => return Err(unknown_block(header)),
                    (Entry::Record(code), words) => (code, words, None),
                },
            };
            visit(code, words, unread, &mut cursor, self.budget).map_err(|error| error.at(cursor.entry_position()))?;
        }
    }

    /// Keeps one record for each type id. A name belongs to the next type that can have one.
    pub(crate) fn types(&mut self, cursor: Cursor<'_>, types: &mut Records, names: &mut Records) -> Result<()> {
        let mut name = NO_CONTEXT;
        types.reserve_for(&cursor);
        for_each_record(cursor, self.words, |code, words, cursor| {
            let record = Record { code, context: NO_CONTEXT, words, bit: cursor.entry_position() };
            match code {
                ty::COUNT => Ok(()),
                ty::NAME => {
                    name = names.len() as u32;
                    self.budget.spend_on_name(words.len() as u64)?;
                    names.push(record, self.budget)
                }
                ty::NAMED_STRUCT | ty::OPAQUE_STRUCT | ty::TARGET => {
                    types.push(Record { context: core::mem::replace(&mut name, NO_CONTEXT), ..record }, self.budget)
                }
                _ => types.push(record, self.budget),
            }
        })
    }

    /// Keeps one record for each value id, with its type as context.
    pub(crate) fn constants(&mut self, cursor: Cursor<'_>, constants: &mut Records, long: Long) -> Result<()> {
        let (mut context, stream) = (NO_CONTEXT, self.stream);
        self.each_record(cursor, long, |code, words, unread, cursor, budget| {
            if code == constant::SET_TYPE {
                let ty = unread.map_or_else(|| Operands(words).next(), |unread| Ok(unread.read(stream)?[0]))?;
                context = ty.min(u64::from(NO_CONTEXT - 1)) as u32;
                return Ok(());
            }
            let record = Record { code, context, words, bit: cursor.entry_position() };
            match (unread, cursor.take_blob()) {
                (Some(unread), _) => constants.push_unread(record, unread, budget),
                (None, blob) if blob.is_empty() => constants.push(record, budget),
                (None, blob) => constants.push(Record { words: &with_blob(words, &stream[blob]), ..record }, budget),
            }
        })
    }

    /// Keeps one record for each metadata id. Only the module's own blocks have `roots`.
    ///
    /// A string from a blob becomes a `STRINGS` record of its own, which holds its range in the stream.
    pub(crate) fn metadata(
        &mut self,
        cursor: Cursor<'_>,
        nodes: &mut Records,
        mut roots: Option<&mut MetadataRoots>,
    ) -> Result<()> {
        nodes.reserve_for(&cursor);
        for_each_record(cursor, self.words, |code, words, cursor| {
            let record = Record { code, context: 0, words, bit: cursor.entry_position() };
            match (code, &mut roots) {
                (metadata::INDEX_OFFSET | metadata::INDEX, _) => Ok(()),
                (metadata::STRINGS, _) => split_strings(self.stream, words, cursor.take_blob(), |text| {
                    nodes.push(Record { words: &[text.start as u64, text.end as u64], ..record }, self.budget)
                }),
                (metadata::NAME | metadata::NAMED_LIST, Some(roots)) => {
                    let expected = [metadata::NAME, metadata::NAMED_LIST][roots.named.len() % 2];
                    ensure!(code == expected, Malformed, "a metadata name and its list are not paired");
                    roots.named.push(record, self.budget)
                }
                (metadata::GLOBAL_ATTACHMENT, Some(roots)) => {
                    roots.attached_globals.push((Operands(words).next()?, roots.global_attachments.len()));
                    roots.global_attachments.push(record, self.budget)
                }
                (metadata::KIND, Some(roots)) => roots.kinds.push(record, self.budget),
                _ if takes_metadata_id(code) => nodes.push(record, self.budget),
                // It may or may not take an id, so no later id could be trusted.
                _ => Err(unknown_record(block::METADATA, code)),
            }
        })
    }
}

#[inline]
fn takes_metadata_id(code: u32) -> bool {
    use metadata::{ARG_LIST, DISTINCT_TUPLE, OLD_LOCAL_TUPLE, OLD_TUPLE, STRING, TUPLE, VALUE};
    matches!(code, STRING | VALUE | TUPLE | DISTINCT_TUPLE | OLD_TUPLE | OLD_LOCAL_TUPLE | ARG_LIST)
        || Shape::kind_of_record(code).is_some()
}

/// `[count, offset of the text]`, and a blob: the lengths as a stream of their own, then the text.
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
