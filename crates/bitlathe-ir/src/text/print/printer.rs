//! The printer's state and its smallest steps. The other files of this folder each add the methods for one construct.

use super::groups::GroupNumbers;
use super::numbering::{NodeNumbers, ValueNames};
use super::output::{LeastLengths, Result, Stop, TextBuffer, TextCache, TextSink};
use super::plans::NodePlans;
use super::structs::UsedStructs;
use crate::text::syntax::escape::push_string;
use crate::text::syntax::integer::push_unsigned;
use crate::text::syntax::release::TextChange;
use crate::{AttachmentsId, AttrSetId, ConstId, GlobalId, Id, Module, Release, TypeId};

pub(super) struct Printer<'m> {
    pub module: &'m Module,
    pub release: Release,
    /// Whether the data layout puts functions outside address space 0. Functions and calls then always print their
    /// space.
    pub has_program_space: bool,
    pub out: TextBuffer<'m>,
    pub names: ValueNames<'m>,
    /// The structs that the module uses, once they are needed.
    pub structs: Option<UsedStructs>,
    pub floors: Option<LeastLengths>,
    pub groups: GroupNumbers,
    pub nodes: NodeNumbers,
    pub plans: NodePlans,
    pub type_texts: TextCache<TypeId>,
    pub constant_texts: TextCache<ConstId>,
    pub global_texts: TextCache<GlobalId>,
    pub set_texts: TextCache<AttrSetId>,
    pub attachment_texts: TextCache<AttachmentsId>,
}

impl<'m> Printer<'m> {
    pub(super) fn new(module: &'m Module, sink: Option<TextSink<'m>>, highest: u64) -> Self {
        Self {
            module,
            release: module.dialect().release(),
            has_program_space: module.data_layout().is_ok_and(|layout| layout.program_address_space() != 0),
            out: TextBuffer::new(sink, highest),
            names: ValueNames::default(),
            structs: None,
            floors: None,
            groups: GroupNumbers::default(),
            nodes: NodeNumbers::default(),
            plans: NodePlans::default(),
            type_texts: TextCache::default(),
            constant_texts: TextCache::default(),
            global_texts: TextCache::default(),
            set_texts: TextCache::default(),
            attachment_texts: TextCache::default(),
        }
    }

    #[inline]
    pub(super) fn has(&self, change: TextChange) -> bool {
        change.is_in(self.release)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn put(&mut self, text: &str) {
        self.out.bytes.extend_from_slice(text.as_bytes());
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn put_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.put(text);
        }
    }

    /// Prints `before` and then a number.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn number(&mut self, before: &str, number: impl Into<u64>) {
        self.put(before);
        push_unsigned(&mut self.out.bytes, number.into());
    }

    /// Prints `before` and then a string in quotes.
    pub(super) fn string(&mut self, before: &str, bytes: &[u8]) {
        self.put(before);
        push_string(&mut self.out.bytes, bytes);
    }

    /// Prints each item, with `separator` between them.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn join<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> Result,
    ) -> Result {
        for (index, item) in items.into_iter().enumerate() {
            self.put_if(index > 0, separator);
            print(self, item)?;
            self.out.pause()?;
        }
        Ok(())
    }
}

impl<'m> Printer<'m> {
    /// Copies the text of `id` from `cache`, or prints it with `print` and caches it.
    #[inline]
    pub(super) fn cached<K: Id>(
        &mut self,
        cache: impl Fn(&mut Self) -> &mut TextCache<K>,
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

    /// Stops if a deeply nested type or constant is certain to exceed the limit on the length of the text.
    fn check_fits(&mut self, depth: u32, floor: impl FnOnce(&LeastLengths) -> u64) -> Result {
        if let Some(room) = self.out.room().filter(|_| depth > 2)
            && floor(self.floors.get_or_insert_with(|| LeastLengths::of(self.module))) > room
        {
            return Err(Stop);
        }
        Ok(())
    }
}
