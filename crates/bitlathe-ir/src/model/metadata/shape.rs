//! [`Shape`]: which layout a node has, and the questions that the table of shapes answers about it.

use core::fmt;

use super::column::Column;
use super::node::SetBits;
use super::shape_row::ShapeRow;
use super::shapes::{FIRST_ROWS, ROWS};
use crate::model::release::range::releases;
use crate::{Field, NodeKind, Release, ReleaseRange};

/// The layout of a node's words: which word holds which field, and which words are references.
///
/// One [`NodeKind`] can have several shapes, because some releases rearranged its bitcode record.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape(pub(super) u8);

impl Shape {
    #[inline]
    const fn row(self) -> &'static ShapeRow {
        &ROWS[self.0 as usize]
    }

    /// The layout of a bitcode record with this code and these operands.
    ///
    /// There is none for a record that is longer than any known, because its extra fields may be references.
    pub fn of_record(code: u32, words: &[u64]) -> Option<Self> {
        let first = usize::from(*FIRST_ROWS.get(code as usize)?);
        let mut candidates = ROWS[first..].iter().take_while(|row| u32::from(row.code) == code);
        candidates.position(|row| row.fits(words)).map(|offset| Self((first + offset) as u8))
    }

    /// Puts the operands of a bitcode record in the order of a node's words. For all shapes but
    /// [`FIXED_POINT_TYPE_23`](Self::FIXED_POINT_TYPE_23), the two orders are the same.
    #[inline]
    pub fn order_as_node(self, words: &mut [u64]) {
        if let Some((count, moved)) = self.reordered_part(words) {
            moved.rotate_right(count);
        }
    }

    /// Puts a node's words in the order of its bitcode record: the reverse of [`order_as_node`](Self::order_as_node).
    #[inline]
    pub fn order_as_record(self, words: &mut [u64]) {
        if let Some((count, moved)) = self.reordered_part(words) {
            moved.rotate_left(count);
        }
    }

    #[inline]
    fn reordered_part(self, words: &mut [u64]) -> Option<(usize, &mut [u64])> {
        let count = usize::from(self.row().fields_after_tail);
        (count != 0 && words.len() >= self.fixed_len()).then(|| (count, &mut words[self.fixed_len() - count..]))
    }

    /// What records with this code describe.
    pub fn kind_of_record(code: u32) -> Option<NodeKind> {
        let row = &ROWS[usize::from(*FIRST_ROWS.get(code as usize)?)];
        (u32::from(row.code) == code).then_some(row.kind)
    }

    /// The code of its bitcode record.
    #[inline]
    pub const fn code(self) -> u32 {
        self.row().code as u32
    }

    /// What it describes.
    #[inline]
    pub fn kind(self) -> NodeKind {
        self.row().kind
    }

    /// The releases that write this layout. The older of those releases may leave out fields at the end.
    #[inline]
    pub fn releases(self) -> ReleaseRange {
        self.row().releases
    }

    /// The releases in which this layout has `field`.
    pub fn field_releases(self, field: Field) -> ReleaseRange {
        let column = self.position(field).map(|position| &self.columns()[position - 1]);
        column.map_or(ReleaseRange::NONE, |column| self.releases().intersection(column.releases))
    }

    /// The releases that write a node with these words, judging by their number and by the layout flags.
    #[inline]
    pub fn releases_of_words(self, words: &[u64]) -> ReleaseRange {
        let row = self.row();
        // Releases append their fields, so the last field that is present is the newest.
        let stored = words.len().saturating_sub(1).min(row.columns.len());
        let by_length = row.columns[..stored].last().map_or(Release::OLDEST, |column| column.releases.first());
        let sizes_refer = words.first().is_some_and(|flags| flags & u64::from(row.size_flag) != 0);
        let by_flags = if sizes_refer { releases!(21..) } else { releases!() };
        row.releases.intersection(ReleaseRange::since(by_length)).intersection(by_flags)
    }

    /// Its fields, which are the words from 1 on.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field> {
        self.row().columns.iter().map(|column| column.field)
    }

    /// The word that holds `field`.
    #[inline]
    pub fn position(self, field: Field) -> Option<usize> {
        Some(usize::from(self.row().positions[field as usize])).filter(|&position| position != 0)
    }

    /// Which of a node's `words` are references. Bit `n` stands for word `n`, and bit 63 also for all later words.
    #[inline]
    pub(crate) fn reference_mask(self, words: &[u64]) -> u64 {
        let row = self.row();
        let sizes_refer = words.first().is_some_and(|flags| flags & u64::from(row.size_flag) != 0);
        if sizes_refer { row.references | row.sizes } else { row.references }
    }

    /// The positions of the references among a node's `words`, null ones included.
    #[inline]
    pub fn reference_positions(self, words: &[u64]) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let (mask, len) = (self.reference_mask(words), words.len());
        SetBits(mask & !(u64::MAX << len.min(63))).chain(63..if mask >> 63 == 0 { 0 } else { len })
    }

    pub(crate) fn columns(self) -> &'static [Column] {
        self.row().columns
    }

    #[inline]
    pub(crate) fn min_len(self) -> usize {
        self.row().min_len.into()
    }

    pub(crate) fn fixed_len(self) -> usize {
        self.row().fixed_len()
    }
}

/// What the printer and the parser ask.
#[cfg_attr(not(feature = "text"), allow(dead_code))]
impl Shape {
    /// The newest layout of a kind.
    pub(crate) fn newest(kind: NodeKind) -> Self {
        Self(ROWS.iter().position(|row| row.kind == kind).unwrap_or(0) as u8)
    }

    /// The layout in which `release`, from 14 on, writes a kind. For a kind that it lacks, this is the newest layout.
    pub(crate) fn written_by(kind: NodeKind, release: Release) -> Self {
        let position = ROWS.iter().position(|row| row.kind == kind && row.releases.first() <= release);
        position.map_or_else(|| Self::newest(kind), |position| Self(position as u8))
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// Word 0 of a new node.
    pub(crate) fn first_word(self, sizes_refer: bool) -> u64 {
        let row = self.row();
        (row.flags.1 | row.set_flags | if sizes_refer { row.size_flag } else { 0 }).into()
    }
}

impl NodeKind {
    /// The releases that have this kind of node, in any layout.
    pub fn releases(self) -> ReleaseRange {
        let oldest_first = ROWS.iter().rev().filter(|row| row.kind == self).map(|row| row.releases);
        oldest_first.reduce(ReleaseRange::through).unwrap_or(ReleaseRange::NONE)
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
