//! The copier, and the decisions that it leaves to its user.

use super::memo::Memo;
use crate::{GlobalId, Meta, MetaId, Module, NamedStruct, Node, NodeBuf, TypeId, Value};

/// Tells a [`Copier`] what to do with globals, named structs and metadata nodes.
///
/// Each of those has an identity, so the copier cannot know whether the target module already has its counterpart.
/// Only [`global`](Self::global) must be implemented. By default, every struct and every distinct node is copied anew.
pub trait Policy: Sized {
    /// The value in the target module that stands for a global of the source. This is called for every use.
    ///
    /// `None` leaves the global out: metadata then holds null in its place, and code holds `poison`. Where the source
    /// has a `blockaddress`, `no_cfi` or `dso_local_equivalent` of the global, the value must be a global or a cast of
    /// one.
    fn global(copier: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value>;

    /// Called when a named struct is first met. It may [bind](Memo::bind_type) the struct to a type of the target, and
    /// the struct is then not copied.
    fn enter_struct(_copier: &mut Copier<'_, Self>, _source: NamedStruct<'_>) {}

    /// A struct of the target to use in place of a new one with these fields, which are already types of the target.
    fn find_struct(&mut self, _to: &Module, _fields: &[TypeId], _packed: bool) -> Option<TypeId> {
        None
    }

    /// Called for each struct of the target that the copier has given fields.
    fn defined_struct(&mut self, _to: &Module, _id: TypeId) {}

    /// Where the copy of a node goes. The references in `node` are still ids of the source.
    fn place_node(_copier: &mut Copier<'_, Self>, _node: Node<'_>) -> NodePlace {
        NodePlace::Usual
    }

    /// Called for each distinct node before its references are followed. It may clear references that are not wanted.
    fn trim_node(&mut self, _node: &mut NodeBuf) {}

    /// Adds a uniqued node to the target. The references in `node` are already ids of the target.
    fn add_node(&mut self, to: &mut Module, node: Node<'_>) -> MetaId {
        to.add_meta(Meta::Node(node))
    }
}

/// Where the copy of a metadata node goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodePlace {
    /// A distinct node gets a new id. A uniqued node gets the id of any equal node in the target.
    Usual,
    /// The node is not copied, and this node of the target stands for it.
    Existing(MetaId),
    /// The copy replaces the contents of this node of the target, which becomes distinct.
    Over(MetaId),
}

/// A [`Mapper`] from the ids of one module to those of another. A body is moved by giving it to [`Body::map_refs`].
///
/// [`Body::map_refs`]: crate::Body::map_refs
/// [`Mapper`]: crate::Mapper
#[non_exhaustive]
pub struct Copier<'a, P> {
    /// The source.
    pub from: &'a Module,
    /// The target.
    pub to: &'a mut Module,
    /// What has been copied.
    pub memo: &'a mut Memo,
    /// What decides about globals, named structs and nodes.
    pub policy: P,
}

impl<'a, P: Policy> Copier<'a, P> {
    /// A copier that goes on from what `memo` records. Start with an empty memo for each pair of modules.
    pub fn new(from: &'a Module, to: &'a mut Module, memo: &'a mut Memo, policy: P) -> Self {
        Self { from, to, memo, policy }
    }
}
