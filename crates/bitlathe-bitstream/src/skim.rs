//! Passing over records, and reading only as much of each as an index needs.

use alloc::vec::Vec;

use crate::abbrev::AbbrevTail;
use crate::bits::{Bits, WINDOW};
use crate::cursor::{Cursor, find_abbrev};
use crate::encoding::Encoding;
use crate::entry_id::UNABBREVIATED;
use crate::error::{Error, ErrorKind};
use crate::operands::{checked_count, read_singles};
use crate::vbr6::{self, Vbr6Run};

/// The operands of a record that [`Cursor::pass_long_record`] left in the stream. Its methods take the same stream.
#[derive(Clone, Copy, Debug)]
pub struct Unread {
    start: u64,
    count: usize,
}

impl Unread {
    /// How many operands there are. It is never zero.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Reads the first operand.
    pub fn first(&self, bytes: &[u8]) -> u64 {
        Bits::new(bytes, self.start).vbr(6)
    }

    /// Reads all the operands. This fails if one does not fit 64 bits.
    pub fn read(&self, bytes: &[u8]) -> Result<Vec<u64>, Error> {
        let (mut bits, mut operands) = (Bits::new(bytes, self.start), alloc::vec![0; self.count]);
        Vbr6Run::new(&mut bits).fill(&mut operands);
        if bits.position() < Bits::OVERFLOWED { Ok(operands) } else { Err(Error::new(self.start, ErrorKind::Overflow)) }
    }
}

impl Cursor<'_> {
    /// Passes over the next entry if it is a long record without an abbreviation, and returns its code and where its
    /// operands are. That is several times as fast as reading them, which can be done later if they are needed.
    ///
    /// For any other entry, or a damaged one, this returns `None` and does not move. Read such an entry with
    /// [`next`](Self::next).
    ///
    /// ```
    /// use bitlathe_bitstream::{BlockInfo, Cursor, Entry, Writer};
    ///
    /// let mut writer = Writer::new(*b"DEMO");
    /// writer.block(8, 3, |writer| writer.record(1, &[7; 100]));
    /// let (bytes, info) = (writer.finish(), BlockInfo::default());
    ///
    /// let Entry::Block(header) = Cursor::top_level(&bytes).next(&mut Vec::new())? else { unreachable!() };
    /// let (code, unread) = Cursor::enter(&bytes, header, &info).pass_long_record().unwrap();
    /// assert_eq!((code, unread.read(&bytes)?), (1, vec![7; 100]));
    /// # Ok::<(), bitlathe_bitstream::Error>(())
    /// ```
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
    /// It accepts two kinds of undamaged record with this `code`: an unabbreviated one with at least `N` operands, and
    /// an abbreviated one with exactly `N` operands and no array or blob. It stops before the first entry that is
    /// neither.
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
                alike.each(|bits, ahead| unabbreviated(bits, ahead, limit, code), &mut visit)?;
            } else if let Some(abbrev) = abbrev.filter(|it| it.operands.len() == N && it.tail == AbbrevTail::None) {
                if abbrev.code.encoding() == Encoding::Literal(code)
                    && abbrev.operands.iter().all(|operand| operand.encoding() == Encoding::Vbr(8))
                {
                    alike.each(in_bytes, &mut visit)?;
                } else {
                    let mut operands = [0; N];
                    alike.each(
                        |bits, _| (read_singles(bits, abbrev, &mut operands) == code).then_some(operands),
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

/// A run of records with the same abbreviation id, which one tight loop can read.
struct Alike<'c, 'a> {
    bits: &'c mut Bits<'a>,
    /// Where the last record that was read started.
    last: &'c mut u64,
    id: u64,
    width: u32,
    limit: u64,
}

/// The bits after an abbreviation id that were loaded together with that id.
#[derive(Clone, Copy)]
struct Ahead {
    window: u64,
    /// How many bits of `window` are sure to come from the stream.
    width: u32,
}

impl Alike<'_, '_> {
    #[inline(always)]
    fn each<T, E>(
        &mut self,
        mut read: impl FnMut(&mut Bits<'_>, Ahead) -> Option<T>,
        visit: &mut impl FnMut(u64, T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut passed, mut last, mut outcome) = (*self.bits, *self.last, Ok(()));
        while outcome.is_ok()
            && let mut bits = passed
            && let ahead = (Ahead { window: bits.peek() >> self.width, width: WINDOW - self.width })
            && bits.fixed(self.width) == self.id
            && let Some(operands) = read(&mut bits, ahead).filter(|_| bits.position() <= self.limit)
        {
            (last, passed) = (passed.position(), bits);
            outcome = visit(last, operands);
        }
        (*self.bits, *self.last) = (passed, last);
        outcome
    }
}

#[inline(always)]
fn unabbreviated<const N: usize>(bits: &mut Bits<'_>, ahead: Ahead, limit: u64, code: u64) -> Option<[u64; N]> {
    if let Some((operands, passed)) = usual_unabbreviated(*bits, ahead, code) {
        *bits = passed;
        return Some(operands);
    }
    bits.apart(|bits| {
        let count = (bits.vbr(6) == code).then(|| checked_count(bits.vbr(6), bits, limit, 6))?;
        let rest = count.checked_sub(N)?;
        let operands = [(); N].map(|()| bits.vbr(6));
        vbr6::skip(bits, rest as u64);
        Some(operands)
    })
}

/// Reads a record whose code and count take one chunk each, whose first two operands are in the bits `ahead`, and whose
/// other wanted operands fit one more load. That takes no branch for an operand, and almost no work for one that the
/// caller does not use (`tools/speed cold`).
#[inline(always)]
fn usual_unabbreviated<const N: usize>(mut bits: Bits<'_>, ahead: Ahead, code: u64) -> Option<([u64; N], Bits<'_>)> {
    let (count, mut operands) = (ahead.window >> 6 & 0o37, [0; N]);
    let (first, others) = operands.split_at_mut(N.min(2));
    if code >= 32 || ahead.window & 0o4077 != code || count < N as u64 {
        return None;
    }
    bits.skip(12 + vbr6::take_from(ahead.window >> 12, ahead.width - 12, first)?);
    vbr6::take_from(bits.peek(), WINDOW, others)?;
    vbr6::skip(&mut bits, count - first.len() as u64);
    Some((operands, bits))
}

/// Reads numbers in chunks of 8 bits, which is how LLVM writes its list of the offsets of function bodies.
#[inline(always)]
fn in_bytes<const N: usize>(bits: &mut Bits<'_>, Ahead { mut window, width }: Ahead) -> Option<[u64; N]> {
    let (mut used, mut operands) = (0, [0; N]);
    for operand in &mut operands {
        // A number of more than four chunks seems to take the whole word.
        let ends = !window & 0x8080_8080 | 1 << 63;
        let (chunks, width) = (window & (ends ^ (ends - 1)), ends.trailing_zeros() + 1);
        let pairs = (chunks & 0x007f_007f | chunks >> 1 & 0x3f80_3f80) as u32;
        *operand = (pairs & 0x3fff | pairs >> 16 << 14).into();
        (window, used) = (window.wrapping_shr(width), used + width);
    }
    if used > width {
        return Some(bits.apart(|bits| [(); N].map(|()| bits.vbr(8))));
    }
    bits.skip(used.into());
    Some(operands)
}
