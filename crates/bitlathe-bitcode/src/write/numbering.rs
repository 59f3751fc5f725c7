//! The numbers that the entities of a module get in the file.

use alloc::vec::Vec;
use core::ops::Range;

use bitlathe_ir::{
    AttrSetId, AttrsId, BlockId, ComdatId, ConstId, GlobalId, Id, IdMap, MetaId, Module, Slot, StrId, TypeId, Value,
    ValueKind,
};
use hashbrown::HashMap;

use crate::error::{Error, Result, error};

/// The sync scopes that every file numbers 0 and 1.
pub(super) const FIXED_SCOPES: [&[u8]; 2] = [b"singlethread", b""];

/// Ids in the order they are written, and the position of each.
pub(super) struct Numbered<K> {
    list: Vec<K>,
    /// For each id, its position in `list` plus one, or 0 if it is absent.
    positions: IdMap<K, u32>,
}

impl<K: Id> Default for Numbered<K> {
    fn default() -> Self {
        Self { list: Vec::new(), positions: IdMap::default() }
    }
}

impl<K: Id> Numbered<K> {
    pub(super) fn list(&self) -> &[K] {
        &self.list
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub(super) fn contains(&self, id: K) -> bool {
        self.positions[id] != 0
    }

    #[inline]
    pub(super) fn position(&self, id: K) -> Option<u64> {
        self.listed(id).checked_sub(1)
    }

    /// The position plus one, or 0 for an id that was never added. This is how records encode an optional reference.
    #[inline]
    pub(super) fn listed(&self, id: K) -> u64 {
        self.positions[id].into()
    }

    /// What [`listed`](Self::listed) gives, indexed by id. The slice may end after the highest id that was added.
    pub(super) fn table(&self) -> &[u32] {
        self.positions.stored()
    }

    /// Adds `id` at the end, and says whether it was absent.
    #[inline]
    pub(super) fn add(&mut self, id: K) -> bool {
        let is_new = !self.contains(id);
        if is_new {
            self.list.reserve(if self.list.is_empty() { 64 } else { 1 });
            self.list.push(id);
            self.positions[id] = self.list.len() as u32;
        }
        is_new
    }

    /// Sorts stably, and numbers the ids again.
    pub(super) fn sort_by_key(&mut self, key: impl Fn(K) -> u64) {
        let mut list = core::mem::take(&mut self.list);
        sort_by_key(&mut list, &mut Vec::new(), key);
        self.reorder(list);
    }

    /// Numbers the same ids in the order of `list`.
    pub(super) fn reorder(&mut self, list: Vec<K>) {
        self.list = list;
        (1..).zip(&self.list).for_each(|(position, &id)| self.positions[id] = position);
    }

    /// Empties the list, in time that depends on its length and not on the size of the module.
    pub(super) fn clear(&mut self) {
        self.list.drain(..).for_each(|id| self.positions[id] = 0);
    }
}

/// Sorts stably, and computes each key only once. `keyed` is an empty buffer for the keys.
pub(super) fn sort_by_key<K: Id>(list: &mut [K], keyed: &mut Vec<(u64, K)>, key: impl Fn(K) -> u64) {
    keyed.extend(list.iter().map(|&id| (key(id), id)));
    keyed.sort_by_key(|&(key, _)| key);
    list.iter_mut().zip(keyed.drain(..)).for_each(|(place, (_, id))| *place = id);
}

/// Everything that is numbered for the module as a whole.
#[derive(Default)]
pub(super) struct Numbering {
    pub(super) types: Numbered<TypeId>,
    pub(super) attribute_lists: Numbered<AttrsId>,
    pub(super) attribute_groups: Vec<(Slot, AttrSetId)>,
    pub(super) group_ids: HashMap<(Slot, AttrSetId), u64>,
    pub(super) globals: Numbered<GlobalId>,
    /// The constants of the module's block. Each body numbers its other constants itself.
    pub(super) constants: Numbered<ConstId>,
    pub(super) metadata: Numbered<MetaId>,
    pub(super) kinds: Numbered<StrId>,
    pub(super) comdats: Numbered<ComdatId>,
    pub(super) sections: Numbered<StrId>,
    pub(super) collectors: Numbered<StrId>,
    pub(super) bundle_tags: Numbered<StrId>,
    pub(super) named_scopes: Numbered<StrId>,
    /// Has an entry for each function that a `blockaddress` points into.
    pub(super) addressed: HashMap<GlobalId, AddressTaken>,
    pub(super) inst_count: usize,
    /// The constants that instructions have as operands, body after body. A body lists each once, in order of first use.
    pub(super) constant_operands: Vec<ConstId>,
    /// For each function, its part of `constant_operands`.
    pub(super) constant_runs: IdMap<GlobalId, Range<usize>>,
}

#[derive(Default)]
pub(super) struct AddressTaken {
    pub(super) blocks: Numbered<BlockId>,
    /// The other functions that use such an address.
    pub(super) users: Vec<GlobalId>,
}

impl Numbering {
    /// The id of a type. This cannot fail, because numbering has visited every type that a record can mention.
    #[inline]
    pub(super) fn ty(&self, ty: TypeId) -> u64 {
        debug_assert!(self.types.contains(ty));
        self.types.listed(ty).saturating_sub(1)
    }

    pub(super) fn constant_operands_of(&self, function: GlobalId) -> &[ConstId] {
        &self.constant_operands[self.constant_runs[function].clone()]
    }

    /// How many value ids the module has. Those of a body start here.
    #[inline]
    pub(super) fn value_count(&self) -> u64 {
        (self.globals.len() + self.constants.len()) as u64
    }

    /// The value id of a global, or of one of the module's constants.
    #[inline]
    pub(super) fn value(&self, value: Value) -> Result<u64> {
        let id = match value.kind() {
            ValueKind::Global(id) => self.globals.position(id),
            ValueKind::Const(id) => self.constants.position(id).map(|position| self.globals.len() as u64 + position),
            _ => None,
        };
        id.ok_or_else(|| unnumbered(value))
    }

    #[inline]
    pub(super) fn meta(&self, id: MetaId) -> Result<u64> {
        self.metadata.position(id).ok_or_else(misplaced)
    }

    pub(super) fn scope(&self, module: &Module, name: StrId) -> u64 {
        let fixed = FIXED_SCOPES.iter().position(|&fixed| fixed == module.str(name));
        fixed.map_or(self.named_scopes.listed(name) + 1, |position| position as u64)
    }
}

#[cold]
pub(super) fn unnumbered(value: Value) -> Error {
    if value.as_global().is_some() { error!(Unwritable, "a deleted global is still used") } else { misplaced() }
}

#[cold]
pub(super) fn misplaced() -> Error {
    error!(Unwritable, "an operand was erased, or is of the wrong kind")
}
