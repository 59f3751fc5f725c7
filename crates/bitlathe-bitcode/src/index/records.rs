//! Whole records, kept for later.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bitlathe_bitstream::{Cursor, Unread};

use crate::budget::Budget;
use crate::error::Result;

/// One of [`Records`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    pub(crate) code: u32,
    /// What earlier records of the block set for this one: a constant's type, or the position of a type's name.
    pub(crate) context: u32,
    pub(crate) words: &'a [u64],
    pub(crate) bit: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stored {
    code: u32,
    context: u32,
    start: u32,
    end: u32,
    bit: u64,
}

/// Records that were unpacked from the stream, and whose meaning is decoded only when something needs it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    stored: Vec<Stored>,
    words: Vec<u64>,
    /// By rising position, the records whose operands are still in the stream. They are stored with none.
    unread: Vec<(usize, Unread)>,
}

impl Records {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.stored.len()
    }

    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Makes room for a typical block of this length.
    pub(crate) fn reserve_for(&mut self, cursor: &Cursor<'_>) {
        let bits = cursor.bits_left().min(1 << 24) as usize;
        self.stored.reserve(bits / 32);
        self.words.reserve(bits / 8);
    }

    pub(crate) fn clear(&mut self) {
        self.stored.clear();
        self.words.clear();
        self.unread.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, record: Record<'_>, budget: &mut Budget) -> Result<()> {
        // The price covers the entity that the record becomes, too.
        budget.spend(8 + record.words.len() as u64, 8)?;
        let start = self.words.len() as u32;
        match *record.words {
            // Most constants, which are not worth a call.
            [only] => self.words.push(only),
            _ => self.words.extend_from_slice(record.words),
        }
        let Record { code, context, bit, .. } = record;
        self.stored.push(Stored { code, context, start, end: self.words.len() as u32, bit });
        Ok(())
    }

    /// Adds a `record` without words, and pays for reading them later.
    pub(crate) fn push_unread(&mut self, record: Record<'_>, unread: Unread, budget: &mut Budget) -> Result<()> {
        budget.spend(unread.count() as u64, 8)?;
        self.unread.push((self.len(), unread));
        self.push(record, budget)
    }

    fn unread(&self, index: usize) -> Option<Unread> {
        self.unread.binary_search_by_key(&index, |&(position, _)| position).ok().map(|found| self.unread[found].1)
    }

    /// The first operand of a record, which may be unread.
    pub(crate) fn first_word(&self, index: usize, stream: &[u8]) -> Option<u64> {
        self.get(index)?.words.first().copied().or_else(|| Some(self.unread(index)?.first(stream)))
    }

    /// The operands of the record at `index`, which may be unread, given the `words` that it is stored with.
    #[inline]
    pub(crate) fn all_words<'w>(&self, index: usize, words: &'w [u64], stream: &[u8]) -> Result<Cow<'w, [u64]>> {
        match words.is_empty().then(|| self.unread(index)).flatten() {
            Some(unread) => Ok(unread.read(stream)?.into()),
            None => Ok(words.into()),
        }
    }

    /// Reads the operands that nothing has needed, only to find any damage.
    pub(crate) fn check_unread(&self, stream: &[u8], is_decoded: impl Fn(usize) -> bool) -> Result<()> {
        let mut left = self.unread.iter().filter(|&&(index, _)| !is_decoded(index));
        Ok(left.try_for_each(|(_, unread)| unread.read(stream).map(drop))?)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Record<'_>> {
        let &Stored { code, context, start, end, bit } = self.stored.get(index)?;
        Some(Record { code, context, words: &self.words[start as usize..end as usize], bit })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}
