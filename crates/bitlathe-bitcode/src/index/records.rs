//! A table of records that are kept undecoded until something needs them.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bitlathe_bitstream::Unread;

use crate::budget::Budget;
use crate::error::Result;
use crate::walker::{BlockView, FoundRecord};

/// The `context` of a type without a name, and of a constant before any type is set, which makes it an `i32`.
pub(crate) const NO_CONTEXT: u32 = u32::MAX;

/// The `context` of a constant whose type has this id. An id that is too large stays one that no type has.
pub(crate) fn type_context(id: u64) -> u32 {
    id.min(u64::from(NO_CONTEXT - 1)) as u32
}

/// A record in a [`RecordTable`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredRecord<'a> {
    pub(crate) code: u32,
    /// What earlier records of the block set for this one: a constant's type, or the position of a type's name.
    pub(crate) context: u32,
    pub(crate) words: &'a [u64],
    pub(crate) bit: u64,
}

#[derive(Clone, Copy, Debug)]
struct RecordSlot {
    code: u32,
    context: u32,
    start: u32,
    end: u32,
    bit: u64,
}

/// Records that were unpacked from the stream, and whose meaning is decoded only when something needs it.
#[derive(Clone, Debug, Default)]
pub(crate) struct RecordTable {
    stored: Vec<RecordSlot>,
    words: Vec<u64>,
    /// The records whose operands are still in the stream, by rising position. `words` has nothing for them.
    unread: Vec<(usize, Unread)>,
}

impl RecordTable {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.stored.len()
    }

    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Makes room for the records that a block of this length typically has.
    pub(crate) fn reserve_for(&mut self, view: BlockView<'_>) {
        let bits = view.len_in_bits().min(1 << 24) as usize;
        self.stored.reserve(bits / 32);
        self.words.reserve(bits / 8);
    }

    pub(crate) fn clear(&mut self) {
        self.stored.clear();
        self.words.clear();
        self.unread.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, record: StoredRecord<'_>, budget: &mut Budget) -> Result<()> {
        // This charge also covers the memory of the entity that the record is later decoded into.
        budget.spend(8 + record.words.len() as u64, 8)?;
        let start = self.words.len() as u32;
        match *record.words {
            // Most constants have one operand, which is not worth a call to `memcpy`.
            [only] => self.words.push(only),
            _ => self.words.extend_from_slice(record.words),
        }
        let StoredRecord { code, context, bit, .. } = record;
        self.stored.push(RecordSlot { code, context, start, end: self.words.len() as u32, bit });
        Ok(())
    }

    /// Adds a record as it was found. If its operands are still in the stream, this pays for reading them later.
    #[inline]
    pub(crate) fn push_found(&mut self, found: &FoundRecord<'_>, context: u32, budget: &mut Budget) -> Result<()> {
        if let Some(unread) = found.unread {
            budget.spend(unread.count() as u64, 8)?;
            self.unread.push((self.len(), unread));
        }
        self.push(StoredRecord { code: found.code, context, words: found.words, bit: found.bit }, budget)
    }

    fn unread(&self, index: usize) -> Option<Unread> {
        self.unread.binary_search_by_key(&index, |&(position, _)| position).ok().map(|found| self.unread[found].1)
    }

    /// The first operand of a record, from the stream if the record is unread.
    pub(crate) fn first_word(&self, index: usize, stream: &[u8]) -> Option<u64> {
        self.get(index)?.words.first().copied().or_else(|| Some(self.unread(index)?.first(stream)))
    }

    /// The operands of the record at `index`: the `words` that [`get`](Self::get) gave, or those still in the stream.
    #[inline]
    pub(crate) fn all_words<'w>(&self, index: usize, words: &'w [u64], stream: &[u8]) -> Result<Cow<'w, [u64]>> {
        match words.is_empty().then(|| self.unread(index)).flatten() {
            Some(unread) => Ok(unread.read(stream)?.into()),
            None => Ok(words.into()),
        }
    }

    /// Reads the unread operands of the records that were never decoded, only to find damage in them.
    pub(crate) fn check_unread(&self, stream: &[u8], is_decoded: impl Fn(usize) -> bool) -> Result<()> {
        let mut left = self.unread.iter().filter(|&&(index, _)| !is_decoded(index));
        Ok(left.try_for_each(|(_, unread)| unread.read(stream).map(drop))?)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<StoredRecord<'_>> {
        let &RecordSlot { code, context, start, end, bit } = self.stored.get(index)?;
        Some(StoredRecord { code, context, words: &self.words[start as usize..end as usize], bit })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = StoredRecord<'_>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}
