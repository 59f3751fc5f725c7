//! Attributes: one attribute, the interned set in one slot, and the interned list of a function or a call.

pub(crate) mod kinds;
pub(crate) mod memory;
mod of_globals;
mod upgrade;

use smallvec::SmallVec;

use crate::model::release::range::releases;
use crate::model::storage::entity::{Id, id};
use crate::model::storage::pool::Pool;
use crate::{MemoryEffects, Module, ReleaseRange, StrId, TypeId, WordsId};
pub use kinds::{AttrKind, AttrPayload};

/// One attribute. It keeps the form its release gave it: an old `byval` is a flag, and a new one has a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attr {
    /// `nounwind`
    Flag(AttrKind),
    /// `align 4`, `memory(read)`: the number is the one that bitcode holds.
    Int(AttrKind, u64),
    /// `byval(T)`
    Type(AttrKind, TypeId),
    /// `range(..)` and `initializes(..)`, as [`Ranges`](crate::Ranges).
    Ranges(AttrKind, WordsId),
    /// `"key"="value"`. The value may be empty.
    String(StrId, StrId),
}

impl Attr {
    /// The kind, unless this is a string attribute.
    #[inline]
    pub fn kind(&self) -> Option<AttrKind> {
        match *self {
            Attr::Flag(kind) | Attr::Int(kind, _) | Attr::Type(kind, _) | Attr::Ranges(kind, _) => Some(kind),
            Attr::String(..) => None,
        }
    }

    /// The releases that write this attribute in this form. For example, `byval` has a type from LLVM 9, and is a bare
    /// flag before that. [`AttrKind::releases_in`] narrows this down to one slot.
    pub fn releases(&self) -> ReleaseRange {
        match *self {
            Attr::Flag(kind) => kind.releases_as_flag(),
            Attr::Int(AttrKind::MEMORY, word) => MemoryEffects::releases_of_word(word),
            Attr::Int(kind, _) | Attr::Type(kind, _) | Attr::Ranges(kind, _) => kind.releases_with_payload(),
            Attr::String(..) => releases!(3.3..),
        }
    }
}

/// What a set of attributes describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// The function or call as a whole, or a variable.
    Function,
    /// The result.
    Return,
    /// The parameter at this position, from 0.
    Param(u32),
}

id! {
    /// The interned attributes of one [`Slot`].
    AttrSetId
}

id! {
    /// The interned attributes of a function, a call or a variable: a set for each slot that has any.
    AttrsId
}

impl AttrSetId {
    /// No attributes.
    pub const EMPTY: Self = Self::at(0);
}

impl AttrsId {
    /// No attributes.
    pub const EMPTY: Self = Self::at(0);
}

#[derive(Clone)]
pub(crate) struct Attributes {
    sets: Pool<AttrSetId, (), Attr>,
    lists: Pool<AttrsId, (), (Slot, AttrSetId)>,
}

impl Default for Attributes {
    fn default() -> Self {
        Self { sets: Pool::starting_with_empty(()), lists: Pool::starting_with_empty(()) }
    }
}

impl Module {
    /// The attributes in a set: by kind, then the string attributes by key.
    #[inline]
    pub fn attr_set(&self, id: AttrSetId) -> &[Attr] {
        self.attributes.sets.items(id)
    }

    /// Interns a set, given in any order. Of several attributes with one kind or key, the last stays.
    pub fn intern_attr_set(&mut self, attrs: &[Attr]) -> AttrSetId {
        let order = |a: &Attr, b: &Attr| match (*a, *b) {
            (Attr::String(a, _), Attr::String(b, _)) if a == b => core::cmp::Ordering::Equal,
            (Attr::String(a, _), Attr::String(b, _)) => self.str(a).cmp(self.str(b)),
            (Attr::String(..), _) | (_, Attr::String(..)) => b.kind().cmp(&a.kind()),
            _ => a.kind().cmp(&b.kind()),
        };
        let mut sorted = SmallVec::<[Attr; 32]>::from_slice(attrs);
        sorted.sort_by(order);
        sorted.dedup_by(|later, earlier| {
            let is_repeat = match (*later, *earlier) {
                (Attr::String(a, _), Attr::String(b, _)) => a == b,
                _ => later.kind() == earlier.kind(),
            };
            if is_repeat {
                *earlier = *later;
            }
            is_repeat
        });
        self.attributes.sets.intern((), &sorted)
    }

    /// The slots that have attributes, in order.
    #[inline]
    pub fn attrs(&self, id: AttrsId) -> &[(Slot, AttrSetId)] {
        self.attributes.lists.items(id)
    }

    /// Every list that was ever made, in use or not.
    pub(crate) fn attr_lists(&self) -> impl Iterator<Item = AttrsId> + use<> {
        (0..self.attributes.lists.len()).map(AttrsId::from_index)
    }

    /// Interns a list, given in any order. Several sets for one slot are joined. Where two of them have the same kind
    /// or key, the later set's attribute stays.
    pub fn intern_attrs(&mut self, sets: &[(Slot, AttrSetId)]) -> AttrsId {
        if sets.is_sorted_by(|a, b| a.0 < b.0) && sets.iter().all(|&(_, set)| set != AttrSetId::EMPTY) {
            return self.attributes.lists.intern((), sets);
        }
        let mut sorted: SmallVec<[_; 8]> = sets.iter().copied().filter(|&(_, set)| set != AttrSetId::EMPTY).collect();
        sorted.sort_by_key(|&(slot, _)| slot);
        sorted.dedup();
        let mut list: SmallVec<[_; 8]> = SmallVec::new();
        for run in sorted.chunk_by(|a, b| a.0 == b.0) {
            list.push(match run {
                [only] => *only,
                _ => {
                    let all: SmallVec<[Attr; 16]> =
                        run.iter().flat_map(|&(_, set)| self.attr_set(set)).copied().collect();
                    (run[0].0, self.intern_attr_set(&all))
                }
            });
        }
        self.attributes.lists.intern((), &list)
    }

    /// The set in one slot.
    #[inline]
    pub fn slot_set(&self, id: AttrsId, slot: Slot) -> AttrSetId {
        // The function's slot sorts first.
        let list = self.attrs(id);
        if slot == Slot::Function {
            return list.first().filter(|first| first.0 == slot).map_or(AttrSetId::EMPTY, |first| first.1);
        }
        list.binary_search_by_key(&slot, |&(slot, _)| slot).map_or(AttrSetId::EMPTY, |index| list[index].1)
    }

    /// The attribute of this kind in one slot.
    pub fn find_attr(&self, id: AttrsId, slot: Slot, kind: AttrKind) -> Option<Attr> {
        let kinded = self.attr_set(self.slot_set(id, slot)).iter().take_while(|attr| attr.kind().is_some());
        kinded.copied().find(|attr| attr.kind() == Some(kind))
    }

    /// The value of the string attribute with this key in one slot.
    pub fn find_string_attr(&self, id: AttrsId, slot: Slot, key: impl AsRef<[u8]>) -> Option<StrId> {
        self.attr_set(self.slot_set(id, slot)).iter().find_map(|attr| match *attr {
            Attr::String(other, value) if self.str(other) == key.as_ref() => Some(value),
            _ => None,
        })
    }

    /// The list with `attrs` added to one slot, each replacing any of its kind or key.
    pub fn with_attrs(&mut self, id: AttrsId, slot: Slot, attrs: &[Attr]) -> AttrsId {
        let mut sets: SmallVec<[_; 8]> = self.attrs(id).into();
        sets.push((slot, self.intern_attr_set(attrs)));
        self.intern_attrs(&sets)
    }

    /// The list without the attribute of this kind in one slot.
    pub fn without_attr(&mut self, id: AttrsId, slot: Slot, kind: AttrKind) -> AttrsId {
        if self.find_attr(id, slot, kind).is_none() {
            return id;
        }
        self.filter_attrs(id, |other, attr| other != slot || attr.kind() != Some(kind))
    }

    /// The list with only the attributes that `keep` accepts.
    pub fn filter_attrs(&mut self, id: AttrsId, mut keep: impl FnMut(Slot, &Attr) -> bool) -> AttrsId {
        let mut sets: SmallVec<[_; 8]> = self.attrs(id).into();
        for (slot, set) in &mut sets {
            let kept: SmallVec<[Attr; 16]> =
                self.attr_set(*set).iter().filter(|attr| keep(*slot, attr)).copied().collect();
            *set = self.intern_attr_set(&kept);
        }
        self.intern_attrs(&sets)
    }
}
