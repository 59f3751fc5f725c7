//! The buffer between the printer and its sink. It enforces the limit on the length, and caches text for reuse.

use alloc::vec::Vec;

use crate::text::syntax::integer::push_start;
use crate::{Id, IdMap, Module, Type};

/// Receives a piece of text, and returns false if it failed.
pub(super) type TextSink<'s> = &'s mut dyn FnMut(&str) -> bool;

/// The text exceeded its limit, or the sink failed.
pub(super) struct Stop;

pub(super) type Result<T = ()> = core::result::Result<T, Stop>;

const PIECE: u64 = 64 << 10;
/// A cached text of up to this many bytes is copied without a call.
const SHORT: usize = 32;
const LONGEST_KEPT: usize = 1024;
const MOST_KEPT: usize = 64 << 20;

pub(super) struct TextBuffer<'s> {
    /// The text that has not been given to the sink yet.
    pub bytes: Vec<u8>,
    /// Without a sink, all the text stays in `bytes`.
    sink: Option<TextSink<'s>>,
    /// How many more bytes the sink may be given.
    room: u64,
    /// The cached texts, one after another.
    kept: Vec<u8>,
}

/// For each id, the range of its text in `TextBuffer::kept`. An empty range means that its text is not cached.
pub(super) type TextCache<K> = IdMap<K, (u32, u32)>;

/// A place in the text.
#[derive(Clone, Copy)]
pub(super) struct TextMark {
    room: u64,
    len: usize,
}

impl<'s> TextBuffer<'s> {
    pub(super) fn new(sink: Option<TextSink<'s>>, highest: u64) -> Self {
        Self { bytes: Vec::new(), sink, room: highest, kept: Vec::new() }
    }

    /// How many more bytes the sink may be given. It is `None` without a sink, where long text is cut and not refused.
    pub(super) fn room(&self) -> Option<u64> {
        self.sink.is_some().then_some(self.room)
    }

    /// Passes the text on if the buffer is full. Every loop that can print a lot calls this between its items.
    #[inline]
    pub(super) fn pause(&mut self) -> Result {
        if self.bytes.len() as u64 > PIECE.min(self.room) { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result {
        let room = self.room.checked_sub(self.bytes.len() as u64).ok_or(Stop)?;
        if let Some(sink) = &mut self.sink {
            // One long string can make the buffer any amount longer than a piece, so the buffer is given to the sink in
            // several pieces.
            let mut pieces = self.bytes.chunks(PIECE as usize * 3 / 2);
            pieces.all(|piece| str::from_utf8(piece).is_ok_and(&mut *sink)).then_some(()).ok_or(Stop)?;
            self.bytes.clear();
            self.room = room;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn mark(&self) -> TextMark {
        TextMark { room: self.room, len: self.bytes.len() }
    }

    /// Caches the text since `mark` and returns its range. Text that is long, or was already passed on, is not cached.
    pub(super) fn keep(&mut self, mark: TextMark) -> (u32, u32) {
        let text = self.bytes.get(mark.len..).filter(|text| mark.room == self.room && text.len() <= LONGEST_KEPT);
        let start = self.kept.len();
        self.kept.extend_from_slice(text.filter(|_| start < MOST_KEPT).unwrap_or_default());
        (start as u32, self.kept.len() as u32)
    }

    /// Appends a cached text, and returns false if there was none.
    #[inline]
    pub(super) fn repeat(&mut self, (start, end): (u32, u32)) -> bool {
        let (text, len) = (&self.kept[start as usize..], (end - start) as usize);
        match text.first_chunk::<SHORT>() {
            Some(padded) if len <= SHORT => push_start(&mut self.bytes, padded, len),
            _ => self.bytes.extend_from_slice(&text[..len]),
        }
        start != end
    }
}

/// A lower bound on the length of each type's and each constant's text.
///
/// A small module can describe an enormous text, such as a struct of two copies of a struct of two copies, and so on.
/// These bounds let the printer refuse it at once, instead of printing gigabytes until it meets the limit.
pub(super) struct LeastLengths {
    pub types: Vec<u64>,
    pub constants: Vec<u64>,
}

impl LeastLengths {
    pub(super) fn of(module: &Module) -> Self {
        let mut types: Vec<u64> = Vec::new();
        for id in module.types() {
            types.push(match module.ty(id) {
                Type::Named(_) => 2,
                ty => {
                    ty.children().filter_map(|child| types.get(child.index())).fold(2, |sum, &n| sum.saturating_add(n))
                }
            });
        }
        let mut constants: Vec<u64> = Vec::new();
        for id in module.constants() {
            // Operands that have no operands themselves are not counted, since a splat prints only one of them.
            let nested = module.constant(id).operands().iter().filter(|&&operand| module.const_depth(operand) > 1);
            let floors = nested.filter_map(|operand| constants.get(operand.as_const()?.index()));
            constants.push(floors.fold(4, |sum, &n| sum.saturating_add(n)));
        }
        Self { types, constants }
    }
}
