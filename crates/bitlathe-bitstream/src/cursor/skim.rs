//! Passing over records, and reading only as much of each as an index needs.

use alloc::vec::Vec;

use super::{Cursor, find_abbrev};
use crate::abbrev::Tail;
use crate::bits::WINDOW;
use crate::entry_id::UNABBREVIATED;
use crate::operands::{checked_count, read_singles};
use crate::vbr6::{self, Run};
use crate::{Bits, Encoding, Error, ErrorKind};

/// The operands of a record that were left in the stream.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Unread {
    start: u64,
    count: usize,
}

impl Unread {
    /// How many there are, which is never zero.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The first of them.
    pub fn first(&self, bytes: &[u8]) -> u64 {
        Bits::new(bytes, self.start).vbr(6)
    }

    /// All of them.
    pub fn read(&self, bytes: &[u8]) -> Result<Vec<u64>, Error> {
        let (mut bits, mut operands) = (Bits::new(bytes, self.start), alloc::vec![0; self.count]);
        Run::new(&mut bits).fill(&mut operands);
        if bits.position() < Bits::OVERFLOWED { Ok(operands) } else { Err(Error::new(self.start, ErrorKind::Overflow)) }
    }
}

impl Cursor<'_> {
    /// Passes the next entry if it is a sound record with many operands and no abbreviation, and gives its code.
    #[doc(hidden)]
    #[inline]
    pub fn pass_long_record(&mut self) -> Option<(u32, Unread)> {
        let mut bits = self.bits;
        if bits.fixed(self.header.width) != UNABBREVIATED {
            return None;
        }
        let code = u32::try_from(bits.vbr(6)).ok()?;
        let count = checked_count(bits.vbr(6), &mut bits, self.limit, 6);
        let unread = (count as u64 >= vbr6::LONG_RUN).then_some(Unread { start: bits.position(), count })?;
        vbr6::skip(&mut bits, count as u64);
        (bits.position() <= self.limit).then(|| {
            self.entry_position = core::mem::replace(&mut self.bits, bits).position();
            (code, unread)
        })
    }

    /// Gives `visit` the position and the first `N` operands of each record ahead, which is faster than reading them.
    ///
    /// It stops before the first entry that is not a sound record with this `code` and at least that many operands. It
    /// also stops at an abbreviated record, unless that has just `N` single operands.
    #[inline(always)]
    pub fn skim<const N: usize, E>(
        &mut self,
        code: u32,
        mut visit: impl FnMut(u64, [u64; N]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (code, limit) = (u64::from(code), self.limit);
        loop {
            let (id, before) = ({ self.bits }.fixed(self.header.width), self.position());
            let mut alike =
                Alike { bits: &mut self.bits, last: &mut self.entry_position, id, width: self.header.width, limit };
            let abbrev = find_abbrev(self.shared, &self.own, id);
            if id == UNABBREVIATED {
                alike.each(|bits| unabbreviated(bits, limit, code), &mut visit)?;
            } else if let Some(abbrev) = abbrev.filter(|it| it.operands.len() == N && it.tail == Tail::None) {
                if abbrev.code.encoding == Encoding::Literal(code)
                    && abbrev.operands.iter().all(|operand| operand.encoding == Encoding::Vbr(8))
                {
                    alike.each(in_bytes, &mut visit)?;
                } else {
                    let mut operands = [0; N];
                    alike.each(
                        |bits| (read_singles(bits, abbrev, &mut operands) == code).then_some(operands),
                        &mut visit,
                    )?;
                }
            }
            if self.position() == before {
                return Ok(());
            }
        }
    }
}

/// The records ahead that have one abbreviation id, and so are read by one tight loop.
struct Alike<'c, 'a> {
    bits: &'c mut Bits<'a>,
    /// Where the last one started.
    last: &'c mut u64,
    id: u64,
    width: u32,
    limit: u64,
}

impl Alike<'_, '_> {
    #[inline(always)]
    fn each<T, E>(
        &mut self,
        mut read: impl FnMut(&mut Bits<'_>) -> Option<T>,
        visit: &mut impl FnMut(u64, T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut passed, mut last, mut outcome) = (*self.bits, *self.last, Ok(()));
        while outcome.is_ok()
            && let mut bits = passed
            && bits.fixed(self.width) == self.id
            && let Some(operands) = read(&mut bits).filter(|_| bits.position() <= self.limit)
        {
            (last, passed) = (passed.position(), bits);
            outcome = visit(last, operands);
        }
        (*self.bits, *self.last) = (passed, last);
        outcome
    }
}

#[inline(always)]
fn unabbreviated<const N: usize>(bits: &mut Bits<'_>, limit: u64, code: u64) -> Option<[u64; N]> {
    let mut run = Run::new(bits);
    if run.next() != code {
        return None;
    }
    let rest = checked_count(run.next(), run.bits, limit, 6).checked_sub(N)?;
    let mut operands = [0; N];
    // Spelled out, so that each operand stays in a register and has branches of its own to be predicted by.
    macro_rules! read {
        ($($position:literal)*) => { $(if let Some(operand) = operands.get_mut($position) { *operand = run.next() })* };
    }
    read!(0 1 2 3 4 5);
    operands.iter_mut().skip(6).for_each(|operand| *operand = run.next());
    vbr6::skip(bits, rest as u64);
    Some(operands)
}

/// Numbers in chunks of 8 bits, as a list of offsets has them.
#[inline(always)]
fn in_bytes<const N: usize>(bits: &mut Bits<'_>) -> Option<[u64; N]> {
    let (mut window, mut used, mut operands) = (bits.peek(), 0, [0; N]);
    for operand in &mut operands {
        let ends = !window & 0x8080_8080;
        let (chunks, width) = (window & (ends ^ ends.wrapping_sub(1)), ends.trailing_zeros() + 1);
        let pairs = chunks & 0x007f_007f | chunks >> 1 & 0x3f80_3f80;
        *operand = pairs & 0x3fff | pairs >> 16 << 14;
        (window, used) = (window.wrapping_shr(width), used + width);
    }
    if used > WINDOW {
        return Some(bits.apart(|bits| [(); N].map(|()| bits.vbr(8))));
    }
    bits.skip(used.into());
    Some(operands)
}
