//! Searches text and reads numbers eight bytes at a time.
//!
//! Most runs are short, and a loop over their bytes is mispredicted when it ends (`tools/speed text`).

const ONES: u64 = u64::MAX / 0xFF;

/// The first eight bytes, with the first in the lowest place.
#[inline]
pub(super) fn first_word(text: &[u8]) -> Option<u64> {
    text.first_chunk().map(|bytes| u64::from_le_bytes(*bytes))
}

/// Sets the top bit of the first byte that is one of `wanted`. Higher bits mean nothing.
#[inline]
pub(super) fn mark_first<const N: usize>(word: u64, wanted: [u8; N]) -> u64 {
    let differences = wanted.map(|byte| word ^ (ONES * u64::from(byte)));
    differences.iter().fold(0, |marks, &difference| marks | difference.wrapping_sub(ONES) & !difference) & ONES << 7
}

/// How many bytes come before the first mark, or 8 if there is none.
#[inline]
pub(super) fn bytes_before(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// The position of the first byte that is one of `wanted`.
#[inline]
pub(super) fn find<const N: usize>(text: &[u8], wanted: [u8; N]) -> Option<usize> {
    let (words, tail) = text.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let marks = mark_first(u64::from_le_bytes(word), wanted);
        if marks != 0 {
            return Some(8 * index + bytes_before(marks));
        }
    }
    tail.iter().position(|byte| wanted.contains(byte)).map(|position| 8 * words.len() + position)
}

/// The value and the length of the decimal number that a word starts with, if it has one to seven digits.
#[inline]
pub(super) fn short_decimal(word: u64) -> Option<(u32, usize)> {
    let digits = word ^ (ONES * u64::from(b'0'));
    let len = bytes_before((digits.wrapping_add(ONES * (0x80 - 10)) | digits) & ONES << 7);
    (1..8).contains(&len).then(|| {
        // Each step joins neighbours: digits into pairs, pairs into fours, and those into the number.
        let pairs = (digits << (64 - 8 * len)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
        ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, len)
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_search_agrees_with_one_by_bytes(text in vec(any::<u8>(), 0..200), wanted: [u8; 3]) {
            prop_assert_eq!(find(&text, wanted), text.iter().position(|byte| wanted.contains(byte)));
        }

        #[test]
        fn a_short_decimal_ends_with_its_digits(digits in "[0-9]{0,8}", after: [u8; 8]) {
            let text = [digits.as_bytes(), &after].concat();
            let len = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let want = str::from_utf8(&text[..len]).unwrap().parse().ok().filter(|_| len < 8).map(|value| (value, len));
            prop_assert_eq!(short_decimal(first_word(&text).unwrap()), want);
        }
    }
}
