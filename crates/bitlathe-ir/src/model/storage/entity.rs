//! Typed 32-bit ids, and the side tables keyed by them.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

/// A dense index into one of a module's or a body's pools.
///
/// An id means something only to the module or body that gave it out. Using it with another may panic.
pub trait Id: Copy + Eq {
    /// The id at `index`.
    ///
    /// # Panics
    /// If `index` needs more than 29 bits. [`Limits`](crate::Limits) keeps inputs below that.
    fn from_index(index: usize) -> Self;

    /// The position in the pool, from 0.
    fn index(self) -> usize;
}

/// Ids leave three bits free for the kind in a [`Value`](crate::Value).
pub(crate) const INDEX_BITS: u32 = 29;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(core::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn at(index: u32) -> Self {
                Self(core::num::NonZeroU32::MIN.saturating_add(index))
            }
        }

        impl $crate::model::storage::entity::Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                assert!(index >> $crate::model::storage::entity::INDEX_BITS == 0, "too many entities of one kind");
                Self::at(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.0.get() - 1)
            }
        }
    };
}
pub(crate) use id;

/// A side table that holds a default for every id, and grows when written to.
#[derive(Clone, Debug)]
pub struct IdMap<K, V> {
    values: Vec<V>,
    default: V,
    keys: PhantomData<K>,
}

impl<K: Id, V: Clone> IdMap<K, V> {
    /// A table in which every id maps to `default`.
    pub fn filled(default: V) -> Self {
        Self { values: Vec::new(), default, keys: PhantomData }
    }

    /// Resets every id to the default, keeping the allocation.
    pub fn clear(&mut self) {
        self.values.clear();
    }

    /// The values as a slice, by [index](Id::index). It reaches at least to the highest id that was written to, and
    /// every id past its end has the default.
    ///
    /// Use it to visit the values without knowing their ids, or as a table of [`ValueTables`](crate::ValueTables).
    pub fn stored(&self) -> &[V] {
        &self.values
    }

    pub(crate) fn stored_mut(&mut self) -> &mut [V] {
        &mut self.values
    }

    #[cold]
    fn grow_to_hold(&mut self, index: usize) {
        // The table grows further than is needed, so that writing to ids in order does not grow it at every write.
        let ahead = (3 * index).min(1024).max(index / 2).max(512 / size_of::<V>().max(1));
        self.values.resize(index + 1 + ahead, self.default.clone());
    }
}

impl<K: Id, V: Clone + Default> Default for IdMap<K, V> {
    fn default() -> Self {
        Self::filled(V::default())
    }
}

impl<K: Id, V> Index<K> for IdMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.values.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Id, V: Clone> IndexMut<K> for IdMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.values.len() {
            self.grow_to_hold(key.index());
        }
        &mut self.values[key.index()]
    }
}

/// A set of ids.
#[derive(Clone, Debug)]
pub struct IdSet<K> {
    /// One byte for each id. A byte is tested and set in a third of the time that a bit takes.
    members: IdMap<K, bool>,
}

impl<K> Default for IdSet<K> {
    fn default() -> Self {
        Self { members: IdMap { values: Vec::new(), default: false, keys: PhantomData } }
    }
}

impl<K: Id> IdSet<K> {
    /// Adds `key`, and says whether it was absent.
    #[inline]
    pub fn insert(&mut self, key: K) -> bool {
        !core::mem::replace(&mut self.members[key], true)
    }

    /// Removes `key`, and says whether it was present.
    #[inline]
    pub fn remove(&mut self, key: K) -> bool {
        self.members.values.get_mut(key.index()).is_some_and(core::mem::take)
    }

    /// Whether `key` is in the set.
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.members.values.get(key.index()) == Some(&true)
    }

    /// Whether the set holds nothing.
    pub fn is_empty(&self) -> bool {
        !self.members.values.contains(&true)
    }

    /// Empties the set, keeping the allocation.
    pub fn clear(&mut self) {
        self.members.clear();
    }

    /// The members, in id order.
    pub fn iter(&self) -> impl Iterator<Item = K> {
        self.members
            .values
            .iter()
            .enumerate()
            .filter(|&(_, &is_member)| is_member)
            .map(|(index, _)| K::from_index(index))
    }
}

impl<K: Id> FromIterator<K> for IdSet<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut set = Self::default();
        for key in keys {
            set.insert(key);
        }
        set
    }
}
