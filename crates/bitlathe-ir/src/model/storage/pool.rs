//! The flat, interning store behind strings, types, constants, attributes and metadata.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
use core::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::Keyed;
use crate::model::storage::entity::Id;

/// A run of items in a shared vector.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ItemSpan {
    start: u32,
    len: u32,
}

impl ItemSpan {
    /// Appends `new` to `items`.
    #[inline(always)]
    pub(crate) fn push<T: Copy>(items: &mut Vec<T>, new: &[T]) -> Self {
        let start = items.len();
        // The usual lengths are copied without a call.
        match *new {
            [] => {}
            [only] => items.push(only),
            [first, second] => items.extend([first, second]),
            [first, second, third] => items.extend([first, second, third]),
            _ => items.extend_from_slice(new),
        }
        assert!(u32::try_from(items.len()).is_ok(), "a pool holds at most 2^32 items");
        Self { start: start as u32, len: new.len() as u32 }
    }

    /// Makes this span hold `new`, in place if it fits.
    pub(crate) fn replace<T: Copy>(&mut self, items: &mut Vec<T>, new: &[T]) {
        if new.len() <= self.len as usize {
            self.len = new.len() as u32;
            items[self.range()].copy_from_slice(new);
        } else {
            *self = Self::push(items, new);
        }
    }

    #[inline]
    pub(crate) fn start(self) -> u32 {
        self.start
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// An array of entries, each made of a `Head` of fixed size and any number of `Item`s.
///
/// A hash table lists the entries that were interned, so two of those are equal exactly when their ids are. Entries
/// that were only pushed are not listed in the table.
#[derive(Clone)]
pub(crate) struct Pool<K, Head, Item> {
    entries: Vec<(Head, ItemSpan)>,
    items: Vec<Item>,
    table: HashTable<TableSlot<K>>,
    hasher: Keyed,
    keys: PhantomData<K>,
}

/// An entry of the hash table. Keeping the hash lets the table grow, and reject most candidates, without
/// touching the entries.
#[derive(Clone, Copy)]
struct TableSlot<K> {
    hash: u32,
    id: K,
}

/// The table reads both the high and the low bits of its 64-bit hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// How many entries to add to a full table of `len`, or 0 to let the table double as usual.
///
/// Small tables grow in larger steps. In a module as small as a GPU kernel, growing each table by doubling from nothing
/// would take longer than filling it.
pub(crate) fn small_growth(len: usize) -> usize {
    match len {
        ..14 => 14 - len,
        14..112 => 112 - len,
        112..448 => 448 - len,
        448..1792 => 1792 - len,
        _ => 0,
    }
}

impl<K, Head, Item> Default for Pool<K, Head, Item> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            items: Vec::new(),
            table: HashTable::new(),
            hasher: Keyed::default(),
            keys: PhantomData,
        }
    }
}

impl<K: Id, Head: Copy + Eq + Hash, Item: Copy + Eq + Hash> Pool<K, Head, Item> {
    /// A pool whose first id is the entry without items.
    pub(crate) fn starting_with_empty(head: Head) -> Self {
        let mut pool = Self::default();
        pool.intern(head, &[]);
        pool
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn head(&self, id: K) -> &Head {
        &self.entries[id.index()].0
    }

    #[inline]
    pub(crate) fn items(&self, id: K) -> &[Item] {
        &self.items[self.entries[id.index()].1.range()]
    }

    #[inline]
    fn hash(&self, head: &Head, items: &[Item]) -> u32 {
        self.hasher.hash_one((head, items)) as u32
    }

    pub(crate) fn find(&self, head: Head, items: &[Item]) -> Option<K> {
        let hash = self.hash(&head, items);
        let same =
            |slot: &TableSlot<K>| slot.hash == hash && *self.head(slot.id) == head && self.items(slot.id) == items;
        self.table.find(widen(hash), same).map(|slot| slot.id)
    }

    #[inline]
    pub(crate) fn intern(&mut self, head: Head, items: &[Item]) -> K {
        if self.table.len() == self.table.capacity() {
            self.grow();
        }
        let hash = self.hash(&head, items);
        let same = |slot: &TableSlot<K>| {
            slot.hash == hash && {
                let (other, span) = &self.entries[slot.id.index()];
                *other == head && self.items[span.range()] == *items
            }
        };
        match self.table.entry(widen(hash), same, |slot| widen(slot.hash)) {
            Entry::Occupied(found) => found.get().id,
            Entry::Vacant(place) => {
                let id = K::from_index(self.entries.len());
                self.entries.push((head, ItemSpan::push(&mut self.items, items)));
                place.insert(TableSlot { hash, id });
                id
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let more = small_growth(self.table.len());
        self.reserve(more, if more > 0 { 7 * self.items.len().min(1024) } else { 0 });
    }

    /// Makes room for this many more entries, and items in all.
    pub(crate) fn reserve(&mut self, entries: usize, items: usize) {
        self.entries.reserve(entries);
        self.items.reserve(items);
        self.table.reserve(entries, |slot| widen(slot.hash));
    }

    pub(crate) fn reserve_unlisted(&mut self, entries: usize) {
        self.entries.reserve(entries);
    }

    /// Adds an entry with an identity of its own, which interning never returns.
    #[inline]
    pub(crate) fn push(&mut self, head: Head, items: &[Item]) -> K {
        self.entries.push((head, ItemSpan::push(&mut self.items, items)));
        K::from_index(self.entries.len() - 1)
    }

    /// Changes an entry. It must not be in the hash table, so it must have been pushed or [unlisted](Self::unlist).
    pub(crate) fn replace(&mut self, id: K, head: Head, items: &[Item]) {
        let entry = &mut self.entries[id.index()];
        entry.0 = head;
        entry.1.replace(&mut self.items, items);
    }

    /// Stops interning from returning `id`.
    pub(crate) fn unlist(&mut self, id: K) {
        let hash = self.hash(self.head(id), self.items(id));
        if let Ok(entry) = self.table.find_entry(widen(hash), |slot| slot.id == id) {
            entry.remove();
        }
    }

    /// Lets interning return `id`, unless it already knows an equal entry.
    pub(crate) fn list(&mut self, id: K) {
        if self.find(*self.head(id), self.items(id)).is_none() {
            let hash = self.hash(self.head(id), self.items(id));
            self.table.insert_unique(widen(hash), TableSlot { hash, id }, |slot| widen(slot.hash));
        }
    }
}
