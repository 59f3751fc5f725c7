//! Integers of any width, to and from digits. Wide ones are 64-bit words, lowest first.

use alloc::vec::Vec;

use super::escape::{HEX_DIGITS, hex_digit};

/// The most decimal digits that always fit a word.
const WORD_DIGITS: usize = 19;
/// Decimal conversion is quadratic, so a number of more words than this is spelled in hexadecimal (`u0x…`).
const MOST_DECIMAL_WORDS: usize = 1024;
/// The longest decimal number that is read.
pub(crate) const MOST_DECIMAL_DIGITS: usize = 20 * MOST_DECIMAL_WORDS;

/// Appends the first `len` bytes of `padded`. Copying all of them and taking some back needs no call to `memcpy`, which
/// would take longer than the copy (`tools/speed text`).
#[inline(always)]
pub(crate) fn push_start<const N: usize>(out: &mut Vec<u8>, padded: &[u8; N], len: usize) {
    let end = out.len() + len;
    out.extend_from_slice(padded);
    out.truncate(end);
}

#[inline]
pub(crate) fn push_unsigned(out: &mut Vec<u8>, value: u64) {
    let Ok(small @ ..10_000) = u32::try_from(value) else { return push_padded(out, value, 1) };
    let digits =
        u32::from_le_bytes([small / 1000, small / 100 % 10, small / 10 % 10, small % 10].map(|digit| digit as u8));
    let zeros = (digits | 1 << 24).trailing_zeros() / 8;
    push_start(out, &((digits | 0x3030_3030) >> (8 * zeros)).to_le_bytes(), 4 - zeros as usize);
}

#[inline(never)]
fn push_padded(out: &mut Vec<u8>, mut value: u64, least_digits: usize) {
    let (mut digits, mut start) = ([b'0'; 20], 20);
    while value > 0 {
        start -= 1;
        digits[start] = b'0' + (value % 10) as u8;
        value /= 10;
    }
    out.extend_from_slice(&digits[start.min(20 - least_digits)..]);
}

#[inline]
pub(crate) fn push_signed(out: &mut Vec<u8>, value: i64) {
    if value < 0 {
        out.push(b'-');
    }
    push_unsigned(out, value.unsigned_abs());
}

pub(crate) fn push_hex(out: &mut Vec<u8>, value: u64, digits: u32) {
    out.extend((0..digits).rev().map(|place| HEX_DIGITS[(value >> (4 * place)) as usize & 15]));
}

/// The low `width` bits of `value`, read as signed.
#[inline]
pub(crate) fn sign_extend(value: u64, width: u32) -> i64 {
    let spare = 64 - width.clamp(1, 64);
    (value << spare) as i64 >> spare
}

/// A natural number of any size, with no high zero words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Natural(Vec<u64>);

impl Natural {
    pub(crate) fn new(words: &[u64]) -> Self {
        let mut number = Self(words.to_vec());
        number.trim();
        number
    }

    pub(crate) fn from_decimal(digits: &[u8]) -> Self {
        let mut number = Self::default();
        for chunk in digits.chunks(WORD_DIGITS) {
            let value = chunk.iter().fold(0, |value, digit| value * 10 + u64::from(digit & 15));
            number.multiply_add(10u64.pow(chunk.len() as u32), value);
        }
        number
    }

    pub(crate) fn from_hex(digits: &[u8]) -> Option<Self> {
        let words: Vec<u64> = digits.rchunks(16).map(hex_word).collect::<Option<_>>()?;
        (!words.is_empty()).then(|| Self::new(&words))
    }

    fn trim(&mut self) {
        self.0.truncate(self.0.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
    }

    pub(crate) fn bit_length(&self) -> usize {
        self.0.last().map_or(0, |top| 64 * self.0.len() - top.leading_zeros() as usize)
    }

    pub(crate) fn is_power_of_two(&self) -> bool {
        self.0.iter().map(|word| word.count_ones()).sum::<u32>() == 1
    }

    pub(crate) fn multiply_add(&mut self, factor: u64, mut carry: u64) {
        for word in &mut self.0 {
            let product = u128::from(*word) * u128::from(factor) + u128::from(carry);
            (*word, carry) = (product as u64, (product >> 64) as u64);
        }
        self.0.extend((carry != 0).then_some(carry));
    }

    /// Divides in place and gives the remainder.
    fn divide(&mut self, divisor: u64) -> u64 {
        let mut remainder = 0;
        for word in self.0.iter_mut().rev() {
            let dividend = u128::from(remainder) << 64 | u128::from(*word);
            (*word, remainder) = ((dividend / u128::from(divisor)) as u64, (dividend % u128::from(divisor)) as u64);
        }
        self.trim();
        remainder
    }

    /// The number, or its negation, as a two's-complement integer of `width` bits. High words that are zero may be
    /// missing.
    pub(crate) fn into_words(mut self, negated: bool, width: u32) -> Vec<u64> {
        let length = width.div_ceil(64) as usize;
        self.0.truncate(length);
        if negated {
            self.0.resize(length, 0);
            let mut carry = true;
            for word in &mut self.0 {
                (*word, carry) = (!*word).overflowing_add(u64::from(carry));
            }
        }
        if let Some(top) = self.0.get_mut(width as usize / 64) {
            *top &= (1 << (width % 64)) - 1;
        }
        self.0
    }

    pub(crate) fn push_decimal(mut self, out: &mut Vec<u8>) {
        let mut chunks = Vec::new();
        while !self.0.is_empty() {
            chunks.push(self.divide(10u64.pow(WORD_DIGITS as u32)));
        }
        push_unsigned(out, chunks.pop().unwrap_or(0));
        chunks.iter().rev().for_each(|&chunk| push_padded(out, chunk, WORD_DIGITS));
    }
}

/// The value of at most 16 hexadecimal digits.
pub(crate) fn hex_word(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |value, &digit| Some(value.checked_mul(16)? | u64::from(hex_digit(digit)?)))
}

/// Appends an integer of `width` bits. Missing high words are zero.
pub(crate) fn push_wide(out: &mut Vec<u8>, words: &[u64], width: u32, signed: bool) {
    let sign_bit = width.saturating_sub(1);
    let negative = signed && words.get(sign_bit as usize / 64).is_some_and(|word| word >> (sign_bit % 64) & 1 == 1);
    let magnitude = Natural::new(&Natural::new(words).into_words(negative, width));
    if magnitude.0.len() > MOST_DECIMAL_WORDS {
        out.extend_from_slice(b"u0x");
        return words.iter().rev().for_each(|&word| push_hex(out, word, 16));
    }
    if negative {
        out.push(b'-');
    }
    magnitude.push_decimal(out);
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn wide_integers_agree_with_i128(value: i128) {
            let (words, mut text) = ([value as u64, (value >> 64) as u64], Vec::new());
            push_wide(&mut text, &words, 128, true);
            prop_assert_eq!(text, value.to_string().into_bytes());
            let magnitude = Natural::from_decimal(value.unsigned_abs().to_string().as_bytes());
            prop_assert_eq!(Natural::new(&magnitude.into_words(value < 0, 128)), Natural::new(&words));
        }
    }
}
