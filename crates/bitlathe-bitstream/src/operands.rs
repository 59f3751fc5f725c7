//! Reading the code and the operands of one record, after its abbreviation id.
//!
//! Nothing here fails. A record that overruns leaves the position past `limit`, which the caller checks once.

use alloc::vec::Vec;
use core::ops::Range;

use crate::abbrev::{Abbrev, AbbrevTail};
use crate::bits::{Bits, WINDOW};
use crate::encoding::Encoding;
use crate::vbr6::Vbr6Run;

/// Checks a count of items that take at least `least` bits each. A count that the block has no room for becomes 0, and
/// moves the position past `limit`, so a false count cannot make the reader allocate much memory.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn checked_count(count: u64, bits: &mut Bits<'_>, limit: u64, least: u64) -> usize {
    // A small count cannot allocate much, and if it overruns the block, the caller sees that from the position.
    if count < 64 || count <= (limit.saturating_sub(bits.position()) / least).min(isize::MAX as u64) {
        return count as usize;
    }
    bits.skip(limit + 1);
    0
}

/// The first `len` elements of `room`, which grows if it is shorter.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn places(room: &mut Vec<u64>, len: usize) -> &mut [u64] {
    #[cold]
    fn grow(room: &mut Vec<u64>, len: usize) {
        room.resize(len, 0);
    }
    if room.len() < len {
        grow(room, len);
    }
    &mut room[..len]
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn read_unabbreviated<'r>(bits: &mut Bits<'_>, limit: u64, room: &'r mut Vec<u64>) -> (u64, &'r [u64]) {
    let mut run = Vbr6Run::new(bits);
    let code = run.next();
    let operands = places(room, checked_count(run.next(), run.bits, limit, 6));
    run.fill(operands);
    (code, operands)
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn read_abbreviated<'r>(
    bits: &mut Bits<'_>,
    limit: u64,
    abbrev: &Abbrev,
    room: &'r mut Vec<u64>,
    blob: &mut Range<usize>,
) -> (u64, &'r [u64]) {
    let mut len = abbrev.operands.len();
    let code = read_singles(bits, abbrev, places(room, len));
    match abbrev.tail {
        AbbrevTail::None => {}
        AbbrevTail::Array(Encoding::Vbr(6)) => {
            let mut run = Vbr6Run::new(bits);
            len += checked_count(run.next(), run.bits, limit, 6);
            run.fill(&mut places(room, len)[abbrev.operands.len()..]);
        }
        AbbrevTail::Array(element) => len = bits.apart(|bits| read_array(bits, limit, element, room, len)),
        AbbrevTail::Blob => bits.apart(|bits| read_blob(bits, limit, blob)),
        AbbrevTail::Unusable => bits.fail_on_unusable_abbrev(),
    }
    (code, &room[..len])
}

/// Fills `operands`, which has a place for each single operand, and returns the code.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn read_singles(bits: &mut Bits<'_>, abbrev: &Abbrev, operands: &mut [u64]) -> u64 {
    let code = abbrev.code.read(bits);
    // Most records fit one load from the stream. A record that turns out not to fit is read again below.
    if abbrev.is_short
        && let used @ ..=WINDOW = take_singles(bits.peek(), abbrev, operands)
    {
        bits.skip(used.into());
        return code;
    }
    bits.apart(|bits| operands.iter_mut().zip(&abbrev.operands).for_each(|(operand, it)| *operand = it.read(bits)));
    code
}

/// Fills `operands` from `window`, for a short abbreviation. Returns how many bits that took. If the window did not
/// have that many, the operands are wrong.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn take_singles(mut window: u64, abbrev: &Abbrev, operands: &mut [u64]) -> u32 {
    let mut used = 0;
    for (operand, packing) in operands.iter_mut().zip(&abbrev.operands) {
        *operand = packing.take(&mut window, &mut used);
    }
    used
}

/// Reads an array into `room` from `start` on, and returns where it ends.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn read_array(bits: &mut Bits<'_>, limit: u64, element: Encoding, room: &mut Vec<u64>, start: usize) -> usize {
    let end = start + checked_count(bits.vbr(6), bits, limit, 1);
    let operands = places(room, end)[start..].iter_mut();
    // Each common encoding has a loop of its own, so that it is not matched again for every element.
    match element {
        Encoding::Fixed(width) => operands.for_each(|operand| *operand = bits.fixed(width)),
        Encoding::Char6 => operands.for_each(|operand| *operand = Encoding::Char6.read(bits)),
        _ => operands.for_each(|operand| *operand = element.read(bits)),
    }
    end
}

fn read_blob(bits: &mut Bits<'_>, limit: u64, blob: &mut Range<usize>) {
    let len = checked_count(bits.vbr(6), bits, limit, 8);
    bits.align_to_word();
    let start = bits.position();
    bits.skip(8 * len as u64);
    *blob = if bits.position() <= limit { (start / 8) as usize..(bits.position() / 8) as usize } else { 0..0 };
    bits.align_to_word();
}
