//! The spellings that the printer and the parser share.

pub(super) mod attrs;
pub(super) mod debug;
pub(super) mod dwarf;
pub(super) mod escape;
pub(super) mod float;
pub(super) mod integer;
pub(super) mod release;

use crate::Sanitizer;

pub(super) const SANITIZER_WORDS: &[(Sanitizer, &str)] = &[
    (Sanitizer::NO_ADDRESS, "no_sanitize_address"),
    (Sanitizer::NO_HWADDRESS, "no_sanitize_hwaddress"),
    (Sanitizer::MEMTAG, "sanitize_memtag"),
    (Sanitizer::ADDRESS_DYNINIT, "sanitize_address_dyninit"),
];

/// The value that a table of words gives `word`.
#[inline]
pub(super) fn lookup<T: Copy>(table: &[(T, &str)], word: &[u8]) -> Option<T> {
    table.iter().find(|row| row.1.as_bytes() == word).map(|row| row.0)
}
