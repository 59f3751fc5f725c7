//! Finds the types, constants and globals that a global mentions, directly or through other types and constants.
//!
//! Verifying one function prepares facts for just these, instead of for everything in the module.

use alloc::vec::Vec;

use crate::{AttrsId, ConstId, GlobalId, GlobalKind, IdSet, Mapper, Module, TypeId, Value, ValueKind};

/// Each list holds an id once, in the order in which the ids were met.
pub(super) struct Mentions<'m> {
    module: &'m Module,
    pub(super) types: MentionList<TypeId>,
    pub(super) constants: MentionList<ConstId>,
    pub(super) globals: MentionList<GlobalId>,
    attrs: IdSet<AttrsId>,
}

pub(super) struct MentionList<K> {
    pub(super) ids: Vec<K>,
    seen: IdSet<K>,
    /// How many of `ids` have had their own mentions collected.
    scanned: usize,
}

impl<K: crate::Id> MentionList<K> {
    fn new() -> Self {
        Self { ids: Vec::new(), seen: IdSet::default(), scanned: 0 }
    }

    fn add(&mut self, id: K) {
        if self.seen.insert(id) {
            self.ids.push(id);
        }
    }

    fn next_unscanned(&mut self) -> Option<K> {
        self.ids.get(self.scanned).copied().inspect(|_| self.scanned += 1)
    }
}

impl<'m> Mentions<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        let (types, constants, globals) = (MentionList::new(), MentionList::new(), MentionList::new());
        Self { module, types, constants, globals, attrs: IdSet::default() }
    }

    /// Adds what the header and the body of `root` mention. The bodies and initializers of other globals are not read.
    pub(super) fn collect(&mut self, root: GlobalId) {
        let (module, mut buffer) = (self.module, Vec::new());
        self.globals.add(root);
        let _ = module.global(root).map_refs(self);
        if let Some(body) = module.body(root) {
            body.visit_refs(self);
        }
        loop {
            if let Some(id) = self.constants.next_unscanned() {
                self.types.add(module.const_type(id));
                module.constant(id).map_refs(self, &mut buffer);
            } else if let Some(id) = self.globals.next_unscanned() {
                let global = module.global(id);
                self.types.add(global.value_type());
                self.types.add(global.pointer_type());
                if let GlobalKind::Alias(Some(target)) = global.kind {
                    self.value(target);
                }
            } else if let Some(id) = self.types.next_unscanned() {
                module.ty(id).children().for_each(|child| self.types.add(child));
            } else {
                return;
            }
        }
    }
}

impl Mapper for Mentions<'_> {
    fn ty(&mut self, ty: TypeId) -> TypeId {
        self.types.add(ty);
        ty
    }

    fn value(&mut self, value: Value) -> Value {
        let wrapped = value.as_meta().and_then(|id| self.module.meta_value(id));
        match wrapped.unwrap_or(value).kind() {
            ValueKind::Const(id) => self.constants.add(id),
            ValueKind::Global(id) => self.globals.add(id),
            _ => {}
        }
        value
    }

    fn attrs(&mut self, list: AttrsId) -> AttrsId {
        let module = self.module;
        if self.attrs.insert(list) {
            for attr in module.attrs(list).iter().flat_map(|&(_, set)| module.attr_set(set)) {
                let _ = attr.map_refs(self);
            }
        }
        list
    }
}
