//! The buffer between the printer and its sink. It enforces the limit on the length, and caches text for reuse.

use alloc::vec::Vec;

use crate::text::syntax::integer::push_start;
use crate::{Id, IdMap, Module, Type};

/// Receives a piece of text, and returns false if it failed.
pub(super) type TextSink<'s> = &'s mut dyn FnMut(&str) -> bool;

/// The text exceeded its limit, or the sink failed.
pub(super) struct Stop;

pub(super) type Result<T = ()> = core::result::Result<T, Stop>;

/// The sink gets pieces of exactly this size, and then the rest. Linux writes whole, aligned blocks to a file in two
/// thirds of the time (`tools/speed text`).
const PIECE: usize = 64 << 10;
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
        let len = self.bytes.len();
        if len as u64 > self.room.min(PIECE as u64) { self.pass_on(len - len % PIECE) } else { Ok(()) }
    }

    /// Adds a long text that another printer made.
    pub(super) fn append(&mut self, text: &[u8]) -> Result {
        text.chunks(PIECE).try_for_each(|piece| {
            self.bytes.extend_from_slice(piece);
            self.pause()
        })
    }

    pub(super) fn flush(&mut self) -> Result {
        self.pass_on(self.bytes.len())
    }

    /// Gives the sink the first `len` bytes, unless the whole buffer would exceed the limit.
    fn pass_on(&mut self, len: usize) -> Result {
        if self.bytes.len() as u64 > self.room {
            return Err(Stop);
        }
        if let Some(sink) = &mut self.sink {
            let mut pieces = self.bytes[..len].chunks(PIECE);
            pieces.all(|piece| str::from_utf8(piece).is_ok_and(&mut *sink)).then_some(()).ok_or(Stop)?;
            self.bytes.drain(..len);
            self.room -= len as u64;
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
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn repeat(&mut self, (start, end): (u32, u32)) -> bool {
        let (start, len) = (start as usize, (end - start) as usize);
        match self.kept.get(start..start + SHORT).and_then(<[u8]>::first_chunk::<SHORT>) {
            Some(padded) if (1..=SHORT).contains(&len) => push_start(&mut self.bytes, padded, len),
            _ => return self.repeat_slowly(start, len),
        }
        true
    }

    #[inline(never)]
    fn repeat_slowly(&mut self, start: usize, len: usize) -> bool {
        self.bytes.extend_from_slice(&self.kept[start..start + len]);
        len > 0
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
