//! The record of what has been copied so far.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use crate::{AttachmentsId, AttrSetId, AttrsId, ConstId, IdMap, IdSet, MetaId, StrId, TypeId, Value};

/// What has been copied so far from one module to one other. Both may grow between copies.
#[derive(Debug, Default)]
pub struct Memo {
    pub(super) strings: IdMap<StrId, Option<StrId>>,
    pub(super) types: IdMap<TypeId, Option<TypeId>>,
    /// For each type that is being copied, how many of its children are done.
    pub(super) children_done: IdMap<TypeId, u32>,
    pub(super) open_structs: IdSet<TypeId>,
    /// Structs that were met inside themselves, and so were added ahead of their fields.
    pub(super) cyclic_structs: IdSet<TypeId>,
    pub(super) attr_sets: IdMap<AttrSetId, Option<AttrSetId>>,
    pub(super) attrs: IdMap<AttrsId, Option<AttrsId>>,
    pub(super) constants: ConstMemo,
    pub(super) metas: IdMap<MetaId, Option<Option<MetaId>>>,
    pub(super) open_nodes: IdSet<MetaId>,
    /// Distinct nodes that have an id in the target but no contents yet.
    pub(super) unfilled: VecDeque<(MetaId, MetaId)>,
    pub(super) attachments: IdMap<AttachmentsId, Option<AttachmentsId>>,
    pub(super) type_buffer: Vec<TypeId>,
    pub(super) value_buffer: Vec<Value>,
}

/// The part of a [`Memo`] that holds constants.
#[derive(Debug, Default)]
pub struct ConstMemo(pub(super) IdMap<ConstId, Option<Option<Value>>>);

impl Memo {
    /// What a type has become, if it has been met.
    pub fn bound_type(&self, source: TypeId) -> Option<TypeId> {
        self.types[source]
    }

    /// Says what a type of the source becomes in the target. `None` undoes that, which is safe only while nothing that
    /// uses the type has been copied.
    pub fn bind_type(&mut self, source: TypeId, target: Option<TypeId>) {
        self.types[source] = target;
    }

    /// What metadata has become, if it has been met.
    pub fn bound_meta(&self, source: MetaId) -> Option<MetaId> {
        self.metas[source].flatten()
    }

    /// Exchanges the record of copied constants with `other`.
    ///
    /// The copy of a constant depends on what its globals became. A policy that maps one global to different values in
    /// different places therefore needs one record for each kind of place.
    pub fn swap_constants(&mut self, other: &mut ConstMemo) {
        mem::swap(&mut self.constants, other);
    }
}
