//! One row of the table of shapes, and the methods that the table builds its rows with.

use super::column::{Column, Storage};
use crate::{Field, NodeKind, ReleaseRange};

/// What may follow the named fields.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tail {
    None,
    Numbers,
    References,
}

pub(super) struct ShapeRow {
    pub(super) kind: NodeKind,
    pub(super) code: u8,
    pub(super) min_len: u8,
    pub(super) columns: &'static [Column],
    pub(super) tail: Tail,
    /// A mask for word 0, and the value that those bits have in a record of this shape.
    pub(super) flags: (u8, u8),
    /// The bit of word 0 which says that sizes and offsets are references and not numbers.
    pub(super) size_flag: u8,
    /// The further bits of word 0 that releases from 14 on always set.
    pub(super) set_flags: u8,
    pub(super) releases: ReleaseRange,
    /// Bit `n` is set if word `n` is a reference; bit 63 stands for all later words.
    pub(super) references: u64,
    /// Bit `n` is set if word `n` is a size or an offset.
    pub(super) sizes: u64,
    /// How many of the last fields the record holds after the tail. A node holds them before it, like all others.
    pub(super) fields_after_tail: u8,
    /// The word that holds each field, or 0.
    pub(super) positions: [u8; Field::ALL.len()],
}

/// A row for records numbered `code` with at least `min_len` operands.
pub(super) const fn row(
    kind: NodeKind,
    code: u8,
    min_len: u8,
    releases: ReleaseRange,
    columns: &'static [Column],
) -> ShapeRow {
    let (mut references, mut sizes, mut positions) = (0, 0, [0; Field::ALL.len()]);
    let mut word = 1;
    while word <= columns.len() {
        match columns[word - 1].storage {
            Storage::Reference => references |= 1 << word,
            Storage::Extent => sizes |= 1 << word,
            Storage::Number => {}
        }
        positions[columns[word - 1].field as usize] = word as u8;
        word += 1;
    }
    let (tail, flags) = (Tail::None, (0, 0));
    ShapeRow {
        kind,
        code,
        min_len,
        columns,
        tail,
        flags,
        size_flag: 0,
        set_flags: 0,
        fields_after_tail: 0,
        releases,
        references,
        sizes,
        positions,
    }
}

impl ShapeRow {
    /// A record has this shape only if the bits `mask` of its first word are `value`.
    pub(super) const fn when_flags(self, mask: u8, value: u8) -> Self {
        Self { flags: (mask, value), ..self }
    }

    /// Sizes and offsets are references when this bit of the first word is set, as it is from LLVM 21.
    pub(super) const fn sizes_refer_when(self, size_flag: u8) -> Self {
        Self { size_flag, ..self }
    }

    /// The parser also sets these bits in the first word of a new node.
    pub(super) const fn setting(self, set_flags: u8) -> Self {
        Self { set_flags, ..self }
    }

    pub(super) const fn with_fields_after_tail(self, fields_after_tail: u8) -> Self {
        Self { fields_after_tail, ..self }
    }

    /// Any number of words may follow the fields.
    pub(super) const fn then(mut self, tail: Tail) -> Self {
        if matches!(tail, Tail::References) {
            self.references |= u64::MAX << self.fixed_len();
        }
        Self { tail, ..self }
    }

    /// The number of words before the tail: the word of flags and the fields. A tuple has neither.
    pub(super) const fn fixed_len(&self) -> usize {
        if matches!(self.kind, NodeKind::Tuple) { 0 } else { 1 + self.columns.len() }
    }

    /// Whether a record with this row's code has this shape.
    pub(super) fn fits(&self, words: &[u64]) -> bool {
        let flags = words.first().map_or(0, |&word| word as u8);
        flags & self.flags.0 == self.flags.1
            && words.len() >= usize::from(self.min_len)
            && (self.tail != Tail::None || words.len() <= self.fixed_len())
            && (self.fields_after_tail == 0 || self.has_fields_after_wide_integers(words))
    }

    /// Whether a record has two wide integers and then exactly the fields that follow them.
    #[cold]
    fn has_fields_after_wide_integers(&self, words: &[u64]) -> bool {
        // The high half of a wide integer's first word counts the words that follow.
        let skip = |start: usize| start.checked_add(1)?.checked_add((words.get(start)? >> 32) as usize);
        let after_tail = usize::from(self.fields_after_tail);
        skip(self.fixed_len() - after_tail).and_then(skip) == Some(words.len() - after_tail)
    }
}
