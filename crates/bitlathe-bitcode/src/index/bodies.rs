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
        let (mut ahead, mut words) = (cursor.clone(), Vec::new());
        ahead.seek(list.saturating_mul(32).saturating_add(origin));
        let Ok(Entry::Block(header)) = ahead.next(&mut words) else { return false };
        let mut entries = Cursor::enter(stream, header, &self.block_info);
        let (mut bodies, mut previous) = (alloc::vec![0; self.defined_functions.len()], 0);
        let mut unlisted = self.defined_functions.iter().zip(&mut bodies);
        let mut note = |_, [id, offset]: [u64; 2]| match unlisted.next() {
            Some((&function, start)) if id == function.into() && (previous + 1..list).contains(&offset) => {
                (*start, previous) = (offset.wrapping_mul(32).wrapping_add(origin), offset);
                Ok(())
            }
            _ => Err(()),
        };
        // `skim` stops at the definition of an abbreviation, so the first entry, which follows one, is read in full.
        let is_sound = match (entries.next(&mut words), &words[..]) {
            (Ok(Entry::Record(value_name::FUNCTION)), &[id, offset]) => {
                note(0, [id, offset]).and_then(|()| entries.skim(value_name::FUNCTION, note)).is_ok()
            }
            _ => false,
        };
        self.bodies_are_listed = is_sound
            && unlisted.len() == 0
            && header.id() == block::VALUE_NAMES
            && bodies.first() == Some(&cursor.entry_position());
        if self.bodies_are_listed {
            bodies.pop().into_iter().for_each(|last| cursor.seek(last));
            self.bodies = bodies;
        }
        self.bodies_are_listed
    }
}
