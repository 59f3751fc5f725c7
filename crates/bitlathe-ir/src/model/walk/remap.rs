//! Copying types, constants, attributes, metadata and code from one module into another.
//!
//! Each entity is copied when it is first met, and once. Nothing recurses, so chains of any length are safe.
//! Typed pointers lose their pointee on the way into a module whose pointers are opaque.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use smallvec::{SmallVec, smallvec};

use crate::{
    Attachment, AttachmentsId, Attr, AttrSetId, AttrsId, Bundle, BundlesId, ComdatId, Const, ConstId, GlobalId, IdMap,
    IdSet, Mapper, Meta, MetaId, Module, NamedStruct, Node, NodeBuf, Pointers, StrId, Type, TypeId, Value, ValueKind,
    WordsId,
};

/// Decides what becomes of the entities that have identity: globals, named structs and metadata nodes.
pub trait Policy: Sized {
    /// The value that stands for a global. With `None`, metadata that mentions it holds null, and code `poison`.
    fn global(copier: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value>;

    /// A chance to [bind](Memo::bind_type) a named struct before its fields are copied.
    fn enter_struct(_copier: &mut Copier<'_, Self>, _source: NamedStruct<'_>) {}

    /// A struct of the target that will do for one with these fields.
    fn find_struct(&mut self, _to: &Module, _fields: &[TypeId], _packed: bool) -> Option<TypeId> {
        None
    }

    /// Hears of each struct that was given fields in the target.
    fn defined_struct(&mut self, _to: &Module, _id: TypeId) {}

    /// Where a node goes. Its references are still those of the source.
    fn place_node(_copier: &mut Copier<'_, Self>, _node: Node<'_>) -> Place {
        Place::Usual
    }

    /// A chance to cut references from a distinct node, before they are followed.
    fn trim_node(&mut self, _node: &mut NodeBuf) {}

    /// Adds a uniqued node whose references have been copied.
    fn add_node(&mut self, to: &mut Module, node: Node<'_>) -> MetaId {
        to.add_meta(Meta::Node(node))
    }
}

/// Where the copy of a metadata node goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// To a new id if it is distinct, and otherwise to that of any equal node.
    Usual,
    /// Nowhere: this node of the target stands for it.
    Existing(MetaId),
    /// Over this node of the target, which becomes distinct.
    Over(MetaId),
}

/// What has been copied so far from one module to one other. Both may grow between copies.
#[derive(Debug, Default)]
pub struct Memo {
    strings: IdMap<StrId, Option<StrId>>,
    types: IdMap<TypeId, Option<TypeId>>,
    /// For each type that is being copied, how many of its children are done.
    children_done: IdMap<TypeId, u32>,
    open_structs: IdSet<TypeId>,
    /// Structs that were met inside themselves, and so were added ahead of their fields.
    cyclic_structs: IdSet<TypeId>,
    attr_sets: IdMap<AttrSetId, Option<AttrSetId>>,
    attrs: IdMap<AttrsId, Option<AttrsId>>,
    constants: ConstMemo,
    metas: IdMap<MetaId, Option<Option<MetaId>>>,
    open_nodes: IdSet<MetaId>,
    /// Distinct nodes that have an id in the target but no contents yet.
    unfilled: VecDeque<(MetaId, MetaId)>,
    attachments: IdMap<AttachmentsId, Option<AttachmentsId>>,
    type_buffer: Vec<TypeId>,
    value_buffer: Vec<Value>,
}

/// The part of a [`Memo`] that holds constants.
#[derive(Debug, Default)]
pub struct ConstMemo(IdMap<ConstId, Option<Option<Value>>>);

impl Memo {
    /// What a type has become, if it has been met.
    pub fn bound_type(&self, source: TypeId) -> Option<TypeId> {
        self.types[source]
    }

    /// Says what a type becomes, or takes that back before anything was built on it.
    pub fn bind_type(&mut self, source: TypeId, target: Option<TypeId>) {
        self.types[source] = target;
    }

    /// What metadata has become, if it has been met.
    pub fn bound_meta(&self, source: MetaId) -> Option<MetaId> {
        self.metas[source].flatten()
    }

    /// Exchanges the constants for others, for a policy that maps globals in two ways.
    pub fn swap_constants(&mut self, other: &mut ConstMemo) {
        mem::swap(&mut self.constants, other);
    }
}

/// A [`Mapper`] from the ids of one module to those of another. A body is moved by giving it to [`Body::map_refs`].
///
/// [`Body::map_refs`]: crate::Body::map_refs
#[non_exhaustive]
pub struct Copier<'a, P> {
    /// The source.
    pub from: &'a Module,
    /// The target.
    pub to: &'a mut Module,
    /// What has been copied.
    pub memo: &'a mut Memo,
    /// What decides.
    pub policy: P,
}

impl<'a, P: Policy> Copier<'a, P> {
    /// Takes up copying where `memo` left off.
    pub fn new(from: &'a Module, to: &'a mut Module, memo: &'a mut Memo, policy: P) -> Self {
        Self { from, to, memo, policy }
    }
}

/// Types.
impl<P: Policy> Copier<'_, P> {
    /// The structure of a source type, as far as the target can tell.
    pub fn source_type(&self, id: TypeId) -> Type<'_> {
        seen_as(self.from.ty(id), self.to)
    }

    #[inline(never)]
    fn copy_type(&mut self, root: TypeId) -> TypeId {
        let mut stack: SmallVec<[TypeId; 16]> = SmallVec::new();
        stack.extend(self.open_type(root));
        while let Some(&id) = stack.last() {
            // A typed pointer may be on the stack several times. Sharing the count keeps that linear.
            let child = self.source_type(id).children().nth(self.memo.children_done[id] as usize);
            match child {
                Some(child) if self.memo.types[child].is_some() => self.memo.children_done[id] += 1,
                Some(child) => stack.extend(self.open_type(child)),
                None => {
                    stack.pop();
                    self.close_type(id);
                }
            }
        }
        self.memo.types[root].expect("the walk binds every type that it opens")
    }

    /// Gives `id` back unless it could be bound without a look at its children.
    fn open_type(&mut self, id: TypeId) -> Option<TypeId> {
        if let Type::Named(named) = self.from.ty(id) {
            if self.memo.open_structs.insert(id) {
                P::enter_struct(self, named);
            } else {
                self.memo.cyclic_structs.insert(id);
                self.add_struct(named);
            }
        }
        self.memo.types[id].is_none().then_some(id)
    }

    fn close_type(&mut self, id: TypeId) {
        match seen_as(self.from.ty(id), self.to) {
            Type::Named(named) if self.memo.cyclic_structs.contains(id) => self.fill_struct(named.id),
            _ if self.memo.types[id].is_some() => {}
            Type::Named(named) => {
                let fields = named.fields.map(|fields| self.map_types(fields));
                self.memo.types[id] = fields.and_then(|fields| self.policy.find_struct(self.to, &fields, named.packed));
                if self.memo.types[id].is_none() {
                    self.add_struct(named);
                    self.fill_struct(id);
                }
            }
            ty => {
                let mut buffer = mem::take(&mut self.memo.type_buffer);
                self.memo.types[id] = ty.map_refs(self, &mut buffer).map(|ty| self.to.intern_type(ty));
                self.memo.type_buffer = buffer;
            }
        }
    }

    fn add_struct(&mut self, source: NamedStruct<'_>) {
        let name = self.string(source.name);
        self.memo.types[source.id] = Some(self.to.add_struct(name));
    }

    /// Gives the fields of a source struct to the opaque struct that it is bound to.
    pub fn fill_struct(&mut self, source: TypeId) {
        if let Type::Named(NamedStruct { fields: Some(fields), packed, .. }) = self.from.ty(source) {
            let (target, fields) = (self.ty(source), self.map_types(fields));
            self.to.set_struct_fields(target, &fields, packed);
            self.policy.defined_struct(self.to, target);
        }
    }

    fn map_types(&mut self, types: &[TypeId]) -> SmallVec<[TypeId; 16]> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }
}

fn seen_as<'m>(ty: Type<'m>, target: &Module) -> Type<'m> {
    match ty {
        Type::Pointer { space, .. } if target.dialect().pointers() == Pointers::Opaque => {
            Type::Pointer { pointee: None, space }
        }
        Type::X86Mmx if !ty.releases().contains(target.dialect().release()) => {
            Type::Vector { len: 1, element: TypeId::I64, scalable: false }
        }
        _ => ty,
    }
}

/// Constants.
impl<P: Policy> Copier<'_, P> {
    /// The copy of a constant, a global or metadata, unless it needs a global that the policy leaves out.
    #[inline]
    pub fn try_value(&mut self, value: Value) -> Option<Value> {
        match value.kind() {
            ValueKind::Const(id) => self.memo.constants.0[id].unwrap_or_else(|| self.copy_constant(id)),
            ValueKind::Global(id) => P::global(self, id),
            ValueKind::Meta(id) => self.meta(id).map(Value::from),
            ValueKind::Inst(_) | ValueKind::Arg(_) | ValueKind::Block(_) => Some(value),
        }
    }

    #[inline(never)]
    fn copy_constant(&mut self, id: ConstId) -> Option<Value> {
        let Some(contents) = self.from.self_contained(id) else { return self.copy_with_operands(id) };
        let ty = self.ty(self.from.const_type(id));
        *self.memo.constants.0[id].insert(Some(self.to.intern_const(ty, contents)))
    }

    #[inline(never)]
    fn copy_with_operands(&mut self, root: ConstId) -> Option<Value> {
        let mut stack: SmallVec<[(ConstId, bool); 16]> = smallvec![(root, false)];
        while let Some((id, operands_done)) = stack.pop() {
            let operands = self.from.constant(id).operands();
            if self.memo.constants.0[id].is_some() {
                continue;
            } else if operands_done || operands.is_empty() {
                self.memo.constants.0[id] = Some(self.build_constant(id));
            } else {
                stack.push((id, true));
                stack.extend(operands.iter().rev().filter_map(|operand| Some((operand.as_const()?, false))));
            }
        }
        self.memo.constants.0[root].flatten()
    }

    fn build_constant(&mut self, id: ConstId) -> Option<Value> {
        let source = self.from.constant(id);
        source.children().try_for_each(|child| self.try_value(child).map(drop))?;
        let ty = self.ty(self.from.const_type(id));
        let mut buffer = mem::take(&mut self.memo.value_buffer);
        let copy = match source.map_refs(self, &mut buffer) {
            // These have the type of their function, which may be another in the target.
            wrapper @ (Const::DsoLocalEquivalent(function) | Const::NoCfi(function)) => {
                let wrapper = self.to.intern_const(self.to.global(function).pointer_type(), wrapper);
                self.to.const_pointer_cast(wrapper, ty)
            }
            contents => self.to.intern_const(ty, contents),
        };
        self.memo.value_buffer = buffer;
        Some(copy)
    }

    #[cold]
    fn stand_in(&mut self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Meta(_) => self.to.add_tuple([]).into(),
            _ => {
                let ty = self.ty(self.from.type_of(value));
                self.to.intern_const(ty, Const::Poison)
            }
        }
    }
}

/// Metadata.
impl<P: Policy> Copier<'_, P> {
    /// The copy of metadata and of all that it refers to. Only a wrapped constant can have none.
    #[inline]
    pub fn meta(&mut self, id: MetaId) -> Option<MetaId> {
        self.memo.metas[id].unwrap_or_else(|| self.copy_meta(id))
    }

    #[inline(never)]
    fn copy_meta(&mut self, root: MetaId) -> Option<MetaId> {
        self.copy_up_to_distinct_nodes(root);
        while let Some((source, target)) = self.memo.unfilled.pop_front() {
            let Some(mut node) = self.from.node(source).map(Node::to_buf) else { continue };
            node.set_distinct(true);
            self.policy.trim_node(&mut node);
            node.map_references(|reference| self.copy_up_to_distinct_nodes(reference));
            self.to.set_meta(target, node.as_meta());
        }
        self.memo.bound_meta(root)
    }

    fn copy_up_to_distinct_nodes(&mut self, root: MetaId) -> Option<MetaId> {
        let mut stack: SmallVec<[(MetaId, bool); 32]> = smallvec![(root, false)];
        while let Some((id, references_done)) = stack.pop() {
            let copy = match self.from.meta(id) {
                Meta::Node(node) if references_done => Some(self.close_node(id, node)),
                _ if self.memo.metas[id].is_some() => continue,
                Meta::String(text) => {
                    let text = self.string(text);
                    Some(self.to.add_meta(Meta::String(text)))
                }
                Meta::Value(value) => self.try_value(value).map(|value| self.to.add_meta(Meta::Value(value))),
                Meta::Node(node) => {
                    let placed = self.open_node(id, node);
                    if placed.is_none() {
                        stack.push((id, true));
                        let unmet = node.references().rev().filter(|&reference| self.memo.metas[reference].is_none());
                        stack.extend(unmet.map(|reference| (reference, false)));
                        continue;
                    }
                    placed
                }
            };
            self.memo.metas[id] = Some(copy);
        }
        self.memo.bound_meta(root)
    }

    /// The id of a node's copy, if that does not depend on its references.
    fn open_node(&mut self, id: MetaId, node: Node<'_>) -> Option<MetaId> {
        let target = match P::place_node(self, node) {
            Place::Existing(target) => return Some(target),
            Place::Over(target) => target,
            Place::Usual if node.is_distinct() => self.to.reserve_node(),
            // A uniqued node that is met inside itself needs its id now.
            Place::Usual => return (!self.memo.open_nodes.insert(id)).then(|| self.to.reserve_node()),
        };
        self.memo.unfilled.push_back((id, target));
        Some(target)
    }

    fn close_node(&mut self, id: MetaId, node: Node<'_>) -> MetaId {
        let mut node = node.to_buf();
        node.map_references(|reference| self.memo.bound_meta(reference));
        match self.memo.bound_meta(id) {
            Some(reserved) => {
                self.to.set_meta(reserved, node.as_meta());
                reserved
            }
            None => self.policy.add_node(self.to, node.as_node()),
        }
    }

    #[inline(never)]
    fn copy_attachments(&mut self, id: AttachmentsId) -> AttachmentsId {
        let source = self.from.attachments(id).iter();
        let list: SmallVec<[Attachment; 8]> = source
            .filter_map(|attachment| {
                Some(Attachment { kind: self.string(attachment.kind), node: self.meta(attachment.node)? })
            })
            .collect();
        *self.memo.attachments[id].insert(self.to.intern_attachments(&list))
    }
}

/// Attributes and strings.
impl<P: Policy> Copier<'_, P> {
    #[inline(never)]
    fn copy_attrs(&mut self, id: AttrsId) -> AttrsId {
        let sets: SmallVec<[_; 8]> =
            self.from.attrs(id).iter().map(|&(slot, set)| (slot, self.attr_set(set))).collect();
        *self.memo.attrs[id].insert(self.to.intern_attrs(&sets))
    }

    fn attr_set(&mut self, id: AttrSetId) -> AttrSetId {
        self.memo.attr_sets[id].unwrap_or_else(|| {
            let attrs: SmallVec<[Attr; 16]> = self.from.attr_set(id).iter().map(|attr| attr.map_refs(self)).collect();
            *self.memo.attr_sets[id].insert(self.to.intern_attr_set(&attrs))
        })
    }

    #[inline(never)]
    fn copy_string(&mut self, id: StrId) -> StrId {
        *self.memo.strings[id].insert(self.to.intern_str(self.from.str(id)))
    }
}

impl<P: Policy> Mapper for Copier<'_, P> {
    #[inline]
    fn ty(&mut self, ty: TypeId) -> TypeId {
        self.memo.bound_type(ty).unwrap_or_else(|| self.copy_type(ty))
    }

    #[inline]
    fn value(&mut self, value: Value) -> Value {
        self.try_value(value).unwrap_or_else(|| self.stand_in(value))
    }

    /// # Panics
    /// If the policy gives something other than a global or a cast of one.
    fn global(&mut self, global: GlobalId) -> GlobalId {
        let value = self.value(global.into());
        self.to.strip_pointer_casts(value).as_global().expect("a global stands for a global")
    }

    #[inline]
    fn location(&mut self, location: MetaId) -> Option<MetaId> {
        self.meta(location)
    }

    #[inline]
    fn attachments(&mut self, attachments: AttachmentsId) -> AttachmentsId {
        if attachments == AttachmentsId::EMPTY {
            return attachments;
        }
        self.memo.attachments[attachments].unwrap_or_else(|| self.copy_attachments(attachments))
    }

    #[inline]
    fn attrs(&mut self, attrs: AttrsId) -> AttrsId {
        self.memo.attrs[attrs].unwrap_or_else(|| self.copy_attrs(attrs))
    }

    #[inline]
    fn bundles(&mut self, bundles: BundlesId) -> BundlesId {
        if bundles == BundlesId::EMPTY {
            return bundles;
        }
        let source = self.from.bundles(bundles).iter();
        let list: SmallVec<[Bundle; 4]> =
            source.map(|&bundle| Bundle { tag: self.string(bundle.tag), ..bundle }).collect();
        self.to.intern_bundles(&list)
    }

    /// The comdat of the same name, which takes the source's selection.
    fn comdat(&mut self, comdat: ComdatId) -> ComdatId {
        let source = self.from.comdat(comdat);
        let name = self.string(source.name);
        let target = self.to.intern_comdat(name);
        self.to.set_comdat_selection(target, source.selection);
        target
    }

    #[inline]
    fn string(&mut self, string: StrId) -> StrId {
        self.memo.strings[string].unwrap_or_else(|| self.copy_string(string))
    }

    fn words(&mut self, words: WordsId) -> WordsId {
        self.to.intern_words(self.from.words(words))
    }
}
