//! Finding the blocks of functions.
//!
//! The *n*th function block is the body of the *n*th function that has one. Each block's header gives its length, so
//! hopping from header to header finds them in every release, but each hop is a cache miss. From release 5 a file also
//! lists their offsets in one place, and the scan reads that list instead (`tools/speed cold`).

use alloc::vec::Vec;

use bitlathe_bitstream::{BlockHeader, Cursor, Entry};

use super::tables::ModuleIndex;
use crate::codes::{block, value_name};
use crate::error::{Result, error};

impl ModuleIndex {
    /// Which of the function blocks is the body of the global with this value id.
    pub(crate) fn body_position(&self, global: u32) -> Option<u32> {
        self.defined_functions.binary_search(&global).ok().map(|position| position as u32)
    }

    /// The function block at `position`. An offset from the file's list is checked only now, when it is used: a function
    /// block must start there, and must end where the next one is said to start.
    pub(crate) fn body(&self, stream: &[u8], position: u32) -> Result<BlockHeader> {
        let start = self.bodies[position as usize];
        let next = self.bodies.get(position as usize + 1).filter(|_| self.bodies_are_listed);
        let header = self.module_records.block_at(stream, start);
        header
            .filter(|header| header.id() == block::FUNCTION && next.is_none_or(|&next| next == header.bits().end))
            .ok_or_else(|| error!(Malformed, "its body is not where the list of offsets says").at(start))
    }

    /// Takes the positions of the bodies from the list at offset `list`. Offsets count words from the bit `origin`.
    ///
    /// `cursor` must have just passed the first body. This notes every body but the last, and moves `cursor` to the
    /// last, so that the scan goes on from there. If the list does not give every body, in order, nothing is changed
    /// and the answer is false.
    #[inline(never)]
    pub(super) fn skip_listed_bodies(
        &mut self,
        stream: &[u8],
        cursor: &mut Cursor<'_>,
        origin: u64,
        list: u64,
    ) -> bool {
        let position = |offset: u64| offset.saturating_mul(32).saturating_add(origin);
        let (mut ahead, mut words) = (cursor.clone(), Vec::new());
        ahead.seek(position(list));
        let Ok(Entry::Block(header)) = ahead.next(&mut words) else { return false };
        let (mut entries, mut last) = (Cursor::enter(stream, header, &self.block_info), None);
        self.bodies.reserve(self.defined_functions.len());
        let mut functions = self.defined_functions.iter();
        let mut note = |_, [id, offset]: [u64; 2]| {
            let (start, previous) = (position(offset), last.replace(position(offset)));
            self.bodies.extend(previous);
            let follows = previous.map_or(start == cursor.entry_position(), |previous| previous < start);
            (follows && functions.next().is_some_and(|&function| id == function.into())).then_some(()).ok_or(())
        };
        // `skim` stops at the definition of an abbreviation, so the first entry, which follows one, is read in full.
        let is_sound = match (entries.next(&mut words), &words[..]) {
            (Ok(Entry::Record(value_name::FUNCTION)), &[id, offset]) => {
                note(0, [id, offset]).and_then(|()| entries.skim(value_name::FUNCTION, note)).is_ok()
            }
            _ => false,
        };
        let is_complete = is_sound && functions.len() == 0;
        let last = last.filter(|&last| is_complete && header.id() == block::VALUE_NAMES && last < position(list));
        match last {
            Some(last) => cursor.seek(last),
            None => self.bodies.clear(),
        }
        self.bodies_are_listed = last.is_some();
        self.bodies_are_listed
    }
}
