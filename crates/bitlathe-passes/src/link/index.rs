//! The tables about the output module that let each input be linked without a look at all the earlier ones.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{ComdatId, Global, GlobalId, GlobalKind, IdMap, IdSet, MetaId, Module, StrId, TypeId, Value};
use hashbrown::{HashMap, HashSet};

use super::calls::Callbacks;
use super::files::FileIndex;
use super::odr_types::OdrTypes;
use super::resolve::{VariableSizes, lacks_definition};
use super::structs::StructsByFields;
use crate::comdats::{Aliasees, ComdatMembers, is_alias};
use crate::lists;

/// Everything that the linker knows about the output by id. It is built anew when raising renumbers the module.
#[derive(Default)]
pub(super) struct OutputIndex {
    /// The input that defined each global or, if none did, the input that first declared it.
    pub(super) origins: IdMap<GlobalId, FileIndex>,
    /// Globals that lacked a definition when they were put on this list. They may have one by now, and may repeat.
    pub(super) wanted: Vec<GlobalId>,
    /// Pairs of a global and the global that took its place, where the two addresses have different types. The users
    /// of all of them are changed in one sweep, since a sweep visits the whole module.
    pub(super) replaced: Vec<(GlobalId, GlobalId)>,
    /// Intrinsics that had to take a suffix, by their own name and signature.
    pub(super) displaced_intrinsics: HashMap<(StrId, TypeId), GlobalId>,
    /// The members of each comdat. A list may also hold former members and repeats; see [`Self::comdat_members`].
    pub(super) members: ComdatMembers,
    pub(super) aliasees: Aliasees,
    /// Former members of comdats that lost to larger ones. They are declarations now, and are deleted if unused.
    pub(super) evicted: Vec<GlobalId>,
    /// What `llvm.used` lists.
    pub(super) used: IdSet<GlobalId>,
    /// The nodes in each list of named metadata that the link has added to.
    pub(super) listed: HashMap<StrId, HashSet<MetaId>>,
    /// The entries of each appending array. The array's constant is built once, at the end.
    pub(super) arrays: BTreeMap<GlobalId, AppendedArray>,
    pub(super) structs: StructsByFields,
    pub(super) odr_types: OdrTypes,
    pub(super) callbacks: Callbacks,
    pub(super) sizes: VariableSizes,
}

pub(super) struct AppendedArray {
    pub(super) element: TypeId,
    pub(super) entries: Vec<Value>,
}

impl OutputIndex {
    pub(super) fn of(module: &Module) -> Self {
        Self {
            wanted: module.globals().filter(|&id| lacks_definition(module, id)).collect(),
            members: Aliasees::default().members(module, module.globals()),
            used: lists::listed_globals(module, lists::USED).collect(),
            structs: StructsByFields::of(module),
            odr_types: OdrTypes::of(module),
            ..Self::default()
        }
    }

    /// Puts `global` in the place of `old` for all the users of `old`, and returns its id.
    ///
    /// That is the id of `old`, unless the new address has another type.
    pub(super) fn redefine(&mut self, module: &mut Module, old: GlobalId, global: Global) -> GlobalId {
        if is_alias(module, old) || matches!(global.kind, GlobalKind::Alias(_)) {
            self.aliasees.invalidate(old);
        }
        module.take_body(old);
        module.set_pending(old, false);
        if module.pointer_type(global.value_type(), global.address_space()) == module.global(old).pointer_type() {
            module.set_global(old, global);
            return old;
        }
        module.rename_global(old, StrId::EMPTY);
        let new = module.add_global(global);
        self.origins[new] = self.origins[old];
        self.replace(module, old, new);
        new
    }

    /// Frees the name of `old` now. [`Self::sweep_replaced`] later sends its users to `new`, and deletes it.
    pub(super) fn replace(&mut self, module: &mut Module, old: GlobalId, new: GlobalId) {
        module.rename_global(old, StrId::EMPTY);
        module.global_mut(old).comdat = None;
        if self.used.contains(old) {
            self.used.insert(new);
        }
        self.replaced.push((old, new));
    }

    pub(super) fn sweep_replaced(&mut self, module: &mut Module) {
        let replaced = mem::take(&mut self.replaced);
        // A replacement may itself have been replaced, by a later pair. Going backwards finds the final one first.
        let mut last: IdMap<GlobalId, Option<GlobalId>> = IdMap::default();
        let mut casts = Vec::with_capacity(replaced.len());
        for &(old, new) in replaced.iter().rev() {
            let new = last[new].unwrap_or(new);
            last[old] = Some(new);
            casts.push((old, module.const_pointer_cast(new.into(), module.global(old).pointer_type())));
        }
        module.replace_globals(casts);
        module.delete_globals(replaced.into_iter().map(|(old, _)| old));
        self.aliasees = Aliasees::default();
    }

    /// Any one current member of a comdat, if it has one.
    pub(super) fn comdat_member(&mut self, module: &Module, comdat: ComdatId) -> Option<GlobalId> {
        let members = &mut self.members[comdat];
        while members.last().is_some_and(|&last| self.aliasees.comdat(module, last) != Some(comdat)) {
            members.pop();
        }
        members.last().copied()
    }

    /// The current members of a comdat, each once. This also tidies the comdat's list in [`Self::members`].
    pub(super) fn comdat_members(&mut self, module: &Module, comdat: ComdatId) -> &[GlobalId] {
        let members = &mut self.members[comdat];
        members.retain(|&mut id| self.aliasees.comdat(module, id) == Some(comdat));
        members.sort_unstable();
        members.dedup();
        members
    }
}
