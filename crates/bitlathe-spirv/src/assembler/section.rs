//! A sequence of instructions, as words.

use alloc::vec::Vec;

use spirv::{Op, Word};

use super::universal_limits::INSTRUCTION_WORDS;

/// One of the sections of a module.
#[derive(Debug, Default)]
pub(crate) struct WordSection {
    pub(super) words: Vec<Word>,
    /// The length of the longest instruction that was left out, which makes the module fail its check of limits.
    pub(super) too_long: usize,
}

impl WordSection {
    /// Appends an instruction whose operands are `head` and then `tail`.
    #[inline]
    pub(crate) fn push(&mut self, op: Op, head: &[Word], tail: &[Word]) {
        let len = 1 + head.len() + tail.len();
        if len > INSTRUCTION_WORDS.most {
            self.too_long = self.too_long.max(len);
            return;
        }
        self.words.push((len as Word) << 16 | op as Word);
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(tail);
    }

    /// The position that the next word will have.
    pub(crate) fn end(&self) -> usize {
        self.words.len()
    }

    /// Replaces a word that was not known when its instruction was appended, unless that instruction was left out.
    pub(crate) fn patch(&mut self, position: usize, word: Word) {
        if self.too_long == 0 {
            self.words[position] = word;
        }
    }
}

/// A literal string: its bytes, four to a word, with a zero byte at the end.
pub(crate) fn string_words(text: &str) -> impl Iterator<Item = Word> {
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    let last = rest.iter().rfold(0, |word, &byte| word << 8 | Word::from(byte));
    whole.iter().map(|&bytes| Word::from_le_bytes(bytes)).chain([last])
}
