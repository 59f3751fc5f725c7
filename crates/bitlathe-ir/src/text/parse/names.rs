//! Names and numbers, and the tables that say what they stand for.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::lexer::Token;
use super::{Fault, Parser, Result};
use crate::text::syntax::escape::unescape;
use crate::{IdMap, Limit, StrId};

/// What follows `%` or `@`, or stands before the colon of a label.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Number(u32),
    Text(StrId),
}

impl Name {
    /// The name to store. Numbers are not stored.
    pub(super) fn text(self) -> StrId {
        match self {
            Name::Number(_) => StrId::EMPTY,
            Name::Text(text) => text,
        }
    }
}

/// A map from numbers that nearly always count up from 0, but may be anything.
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
        let index = number as usize;
        self.count += 1;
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
pub(super) struct Table<T> {
    named: IdMap<StrId, Option<T>>,
    /// The names in use, so that clearing takes time for those alone.
    names: Vec<StrId>,
    numbered: NumberMap<T>,
    next_number: u32,
}

impl<T: Copy> Default for Table<T> {
    fn default() -> Self {
        Self { named: IdMap::default(), names: Vec::new(), numbered: NumberMap::default(), next_number: 0 }
    }
}

impl<T: Copy> Table<T> {
    #[inline]
    pub(super) fn get(&self, name: Name) -> Option<T> {
        match name {
            Name::Number(number) => self.numbered.get(number),
            Name::Text(text) => self.named[text],
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, name: Name, value: T) {
        match name {
            Name::Number(number) => self.numbered.insert(number, value),
            Name::Text(text) => {
                self.named[text] = Some(value);
                self.names.push(text);
            }
        }
    }

    /// The name for a new entry: the one given at `offset`, or else the next number. Numbers may skip but not go back.
    #[inline]
    pub(super) fn claim(&mut self, name: Option<Name>, offset: usize) -> Result<Name> {
        let next = self.next_number;
        let number = match name {
            None | Some(Name::Text(StrId::EMPTY)) => next,
            Some(Name::Number(number)) if number >= next => number,
            Some(Name::Number(_)) => {
                return Err(Fault::new(offset, format_args!("expected the number {next} or higher")));
            }
            Some(name) if self.get(name).is_some() => return Err(Fault::new(offset, "this name is already defined")),
            Some(name) => return Ok(name),
        };
        self.next_number = number.checked_add(1).ok_or_else(|| Fault::new(offset, "this number is too large"))?;
        Ok(Name::Number(number))
    }

    pub(super) fn clear(&mut self) {
        for name in self.names.drain(..) {
            self.named[name] = None;
        }
        self.numbered.clear();
        self.next_number = 0;
    }
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn name_of(&mut self, token: Token<'_>) -> Result<Name> {
        match token.number().map(u32::try_from) {
            Some(Ok(number)) => Ok(Name::Number(number)),
            Some(Err(_)) => Err(Fault::new(token.offset, "this number is too large")),
            None if token.quoted && unescape(token.text).contains(&0) => {
                Err(Fault::new(token.offset, "a name cannot hold a zero byte"))
            }
            None => self.text_of(token).map(Name::Text),
        }
    }

    /// The name in a token, even if it is all digits.
    #[inline(always)]
    pub(super) fn text_of(&mut self, token: Token<'_>) -> Result<StrId> {
        self.intern_name(token.text, token.offset)
    }

    fn intern_name(&mut self, text: &[u8], offset: usize) -> Result<StrId> {
        let bytes = unescape(text);
        let checked = self.limits.check(Limit::NameLength, bytes.len() as u64);
        checked.map_err(|exceeded| Fault::over_limit(offset, exceeded))?;
        Ok(self.module.intern_str(bytes))
    }

    #[cold]
    pub(super) fn undefined(&self, offset: usize) -> Fault {
        Fault::new(offset, format_args!("`{}` is not defined", self.spelling(offset)))
    }
}
