//! The symbol tables, which say what each name and number stands for.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::error::{Result, TextFault};
use crate::{IdMap, StrId};

/// What follows `%` or `@`, or stands before the colon of a label.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TextName {
    Number(u32),
    Text(StrId),
}

impl TextName {
    /// The name to store. Numbers are not stored.
    pub(super) fn text(self) -> StrId {
        match self {
            TextName::Number(_) => StrId::EMPTY,
            TextName::Text(text) => text,
        }
    }
}

/// A map keyed by numbers, which nearly always count up from 0. Those go into a vector, and outliers into a hash map.
pub(super) struct NumberMap<T> {
    dense: Vec<Option<T>>,
    sparse: HashMap<u32, T, crate::Keyed>,
    count: usize,
}

impl<T> Default for NumberMap<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: HashMap::default(), count: 0 }
    }
}

impl<T: Copy> NumberMap<T> {
    #[inline]
    pub(super) fn get(&self, number: u32) -> Option<T> {
        self.dense.get(number as usize).copied().flatten().or_else(|| self.sparse.get(&number).copied())
    }

    #[inline]
    pub(super) fn insert(&mut self, number: u32, value: T) {
        self.count += 1;
        if number as usize == self.dense.len() {
            self.dense.push(Some(value))
        } else {
            self.insert_out_of_order(number, value)
        }
    }

    #[inline(never)]
    fn insert_out_of_order(&mut self, number: u32, value: T) {
        let index = number as usize;
        if index > 2 * self.count + 64 {
            self.sparse.insert(number, value);
            return;
        }
        if index >= self.dense.len() {
            self.dense.resize(index + 1, None);
        }
        self.dense[index] = Some(value);
    }

    fn clear(&mut self) {
        self.dense.clear();
        if !self.sparse.is_empty() {
            self.sparse = HashMap::default();
        }
        self.count = 0;
    }
}

/// One namespace: globals, types, or the values and blocks of a body.
pub(super) struct NameTable<T> {
    named: IdMap<StrId, Option<T>>,
    /// The names in use, so that clearing takes time for those alone.
    names: Vec<StrId>,
    numbered: NumberMap<T>,
    next_number: u32,
}

impl<T: Copy> Default for NameTable<T> {
    fn default() -> Self {
        Self { named: IdMap::default(), names: Vec::new(), numbered: NumberMap::default(), next_number: 0 }
    }
}

impl<T: Copy> NameTable<T> {
    #[inline]
    pub(super) fn get(&self, name: TextName) -> Option<T> {
        match name {
            TextName::Number(number) => self.numbered.get(number),
            TextName::Text(text) => self.named[text],
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, name: TextName, value: T) {
        match name {
            TextName::Number(number) => self.numbered.insert(number, value),
            TextName::Text(text) => {
                self.named[text] = Some(value);
                self.names.push(text);
            }
        }
    }

    /// Checks and returns the name for a new entry. An entry without a name gets the next number. Written numbers may
    /// leave gaps, but must rise.
    #[inline]
    pub(super) fn claim(&mut self, name: Option<TextName>, offset: usize) -> Result<TextName> {
        let next = self.next_number;
        let number = match name {
            None | Some(TextName::Text(StrId::EMPTY)) => next,
            Some(TextName::Number(number)) if number >= next => number,
            Some(TextName::Number(_)) => {
                return Err(TextFault::new(offset, format_args!("expected the number {next} or higher")));
            }
            Some(name) if self.get(name).is_some() => {
                return Err(TextFault::new(offset, "this name is already defined"));
            }
            Some(name) => return Ok(name),
        };
        self.next_number = number.checked_add(1).ok_or_else(|| TextFault::new(offset, "this number is too large"))?;
        Ok(TextName::Number(number))
    }

    pub(super) fn clear(&mut self) {
        for name in self.names.drain(..) {
            self.named[name] = None;
        }
        self.numbered.clear();
        self.next_number = 0;
    }
}
