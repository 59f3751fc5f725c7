//! The buffer that text goes through, the limit on its length, and the texts that are kept for reuse.

use alloc::vec::Vec;

use super::{Printer, Result};
use crate::{ConstId, Id, IdMap, Module, Type, TypeId};

/// Takes a piece of text, and says whether it could.
pub(super) type Sink<'s> = &'s mut dyn FnMut(&str) -> bool;

/// The text passed its limit, or the sink failed.
pub(super) struct Stop;

const PIECE: u64 = 64 << 10;
const LONGEST_KEPT: usize = 1024;
const MOST_KEPT: usize = 64 << 20;

pub(super) struct Output<'s> {
    /// The text that the sink has not had yet.
    pub bytes: Vec<u8>,
    /// Without one, the text stays in `bytes`.
    sink: Option<Sink<'s>>,
    /// How much the sink may still be given.
    room: u64,
    kept: Vec<u8>,
}

/// For each id, where its text is among those kept. An empty range means that it is not.
pub(super) type Cache<K> = IdMap<K, (u32, u32)>;

/// A place in the text.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    room: u64,
    len: usize,
}

impl<'s> Output<'s> {
    pub(super) fn new(sink: Option<Sink<'s>>, highest: u64) -> Self {
        Self { bytes: Vec::new(), sink, room: highest, kept: Vec::new() }
    }

    /// Called between the items of anything that can be long.
    #[inline]
    pub(super) fn pause(&mut self) -> Result {
        if self.bytes.len() as u64 > PIECE.min(self.room) { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result {
        let room = self.room.checked_sub(self.bytes.len() as u64).ok_or(Stop)?;
        if let Some(sink) = &mut self.sink {
            // One long string can overshoot a piece by any amount.
            let mut pieces = self.bytes.chunks(PIECE as usize * 3 / 2);
            pieces.all(|piece| str::from_utf8(piece).is_ok_and(&mut *sink)).then_some(()).ok_or(Stop)?;
            self.bytes.clear();
            self.room = room;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark { room: self.room, len: self.bytes.len() }
    }

    /// Keeps the text since `mark`, if it is short and still here.
    pub(super) fn keep(&mut self, mark: Mark) -> (u32, u32) {
        let text = self.bytes.get(mark.len..).filter(|text| mark.room == self.room && text.len() <= LONGEST_KEPT);
        let start = self.kept.len();
        self.kept.extend_from_slice(text.filter(|_| start < MOST_KEPT).unwrap_or_default());
        (start as u32, self.kept.len() as u32)
    }

    /// Copies a text that was kept, and says whether there was one.
    #[inline]
    pub(super) fn repeat(&mut self, (start, end): (u32, u32)) -> bool {
        self.bytes.extend_from_slice(&self.kept[start as usize..end as usize]);
        start != end
    }
}

/// The least length of each type's and constant's text. Sharing can make it exponential, and the limit is high enough
/// that printing until it is reached would be no quick refusal.
pub(super) struct Floors {
    types: Vec<u64>,
    constants: Vec<u64>,
}

impl Floors {
    fn of(module: &Module) -> Self {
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
            // An operand without operands may not be printed at all, as in a splat.
            let nested = module.constant(id).operands().iter().filter(|&&operand| module.const_depth(operand) > 1);
            let floors = nested.filter_map(|operand| constants.get(operand.as_const()?.index()));
            constants.push(floors.fold(4, |sum, &n| sum.saturating_add(n)));
        }
        Self { types, constants }
    }
}

impl<'m> Printer<'m> {
    /// Prints the text of `id` as it was kept in `cache`, or else with `print`.
    #[inline]
    pub(super) fn cached<K: Id>(
        &mut self,
        cache: impl Fn(&mut Self) -> &mut Cache<K>,
        id: K,
        print: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let kept = { &*cache(self) }[id];
        if !self.out.repeat(kept) {
            let mark = self.out.mark();
            print(self)?;
            cache(self)[id] = self.out.keep(mark);
        }
        Ok(())
    }

    pub(super) fn check_type_fits(&mut self, id: TypeId) -> Result {
        self.check_fits(self.module.type_depth(id), |floors| floors.types[id.index()])
    }

    pub(super) fn check_constant_fits(&mut self, id: ConstId) -> Result {
        self.check_fits(self.module.const_depth(id.into()), |floors| floors.constants[id.index()])
    }

    /// An excerpt is not checked, because it is cut short rather than refused.
    fn check_fits(&mut self, depth: u32, floor: impl FnOnce(&Floors) -> u64) -> Result {
        let checked = depth > 2 && self.out.sink.is_some();
        if checked && floor(self.floors.get_or_insert_with(|| Floors::of(self.module))) > self.out.room {
            return Err(Stop);
        }
        Ok(())
    }
}
