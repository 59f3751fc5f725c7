//! Metadata: strings, wrapped constants and nodes, and the attachments and named lists that refer to them.

mod attachment_kinds;
pub(crate) mod column;
pub(crate) mod module_flags;
mod node;
mod shape;
mod shape_row;
mod shapes;
mod vocabulary;

use alloc::vec::Vec;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use crate::model::storage::entity::{Id, id};
use crate::model::storage::pool::Pool;
use crate::{Module, StrId, Value};
pub use node::{Node, NodeBuf};
pub use shape::Shape;
pub use vocabulary::{Field, NodeKind};

id! {
    /// A metadata string, value or node.
    MetaId
}

impl MetaId {
    /// The word that stands for a reference among a node's [words](Node::words). A null reference is 0.
    #[inline]
    pub fn to_word(id: Option<Self>) -> u64 {
        id.map_or(0, |id| id.index() as u64 + 1)
    }

    /// The reference that a word of a node stands for: the reverse of [`to_word`](Self::to_word).
    #[inline]
    pub fn from_word(word: u64) -> Option<Self> {
        (word as u32).checked_sub(1).map(Self::at)
    }
}

/// The contents of metadata, as [`Module::meta`] shows them and [`Module::add_meta`] takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meta<'m> {
    /// `!"text"`
    String(StrId),
    /// A constant or a global. A local value is never wrapped in metadata: it is an operand of its user directly.
    Value(Value),
    /// A tuple or a debug-info node.
    Node(Node<'m>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head {
    String(StrId),
    Value(Value),
    Node {
        shape: Shape,
        distinct: bool,
    },
    /// A node from `reserve_node`. It reads as an empty distinct tuple until its contents are set.
    Reserved,
}

id! {
    /// The interned metadata attachments of an instruction or a global.
    AttachmentsId
}

impl AttachmentsId {
    /// No attachments.
    pub const EMPTY: Self = Self::at(0);
}

/// One `!kind !node` on an instruction or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The name of the kind, such as `tbaa`.
    pub kind: StrId,
    /// The node.
    pub node: MetaId,
}

#[derive(Clone)]
pub(crate) struct MetadataPools {
    pool: Pool<MetaId, Head, u64>,
    attachments: Pool<AttachmentsId, (), Attachment>,
    kinds: IndexSet<StrId, RandomState>,
    named: IndexMap<StrId, Vec<MetaId>, RandomState>,
}

impl Default for MetadataPools {
    fn default() -> Self {
        Self {
            pool: Pool::default(),
            attachments: Pool::starting_with_empty(()),
            kinds: IndexSet::default(),
            named: IndexMap::default(),
        }
    }
}

impl<'m> Meta<'m> {
    #[inline]
    fn split(self) -> (Head, &'m [u64]) {
        match self {
            Meta::String(text) => (Head::String(text), &[]),
            Meta::Value(value) => (Head::Value(value), &[]),
            Meta::Node(node) => (Head::Node { shape: node.shape(), distinct: node.is_distinct() }, node.words()),
        }
    }
}

impl Head {
    fn is_uniqued(self) -> bool {
        !matches!(self, Head::Node { distinct: true, .. } | Head::Reserved)
    }
}

/// Strings, values and nodes.
impl Module {
    /// The contents of metadata.
    #[inline]
    pub fn meta(&self, id: MetaId) -> Meta<'_> {
        match *self.metadata.pool.head(id) {
            Head::String(text) => Meta::String(text),
            Head::Value(value) => Meta::Value(value),
            Head::Node { shape, distinct } => Meta::Node(Node::new(shape, distinct, self.metadata.pool.items(id))),
            Head::Reserved => Meta::Node(Node::new(Shape::TUPLE, true, &[])),
        }
    }

    /// The contents of `id`, if it is a node.
    #[inline]
    pub fn node(&self, id: MetaId) -> Option<Node<'_>> {
        match self.meta(id) {
            Meta::Node(node) => Some(node),
            _ => None,
        }
    }

    /// The bytes of `id`, if it is a string.
    pub fn meta_str(&self, id: MetaId) -> Option<&[u8]> {
        match self.meta(id) {
            Meta::String(text) => Some(self.str(text)),
            _ => None,
        }
    }

    /// The constant or global that `id` wraps, if it wraps one.
    #[inline]
    pub fn meta_value(&self, id: MetaId) -> Option<Value> {
        match *self.metadata.pool.head(id) {
            Head::Value(value) => Some(value),
            _ => None,
        }
    }

    /// All metadata that was ever made, in use or not.
    pub fn metas(&self) -> impl ExactSizeIterator<Item = MetaId> + use<> {
        (0..self.metadata.pool.len()).map(MetaId::from_index)
    }

    /// Metadata with these contents: a new id for a distinct node, and otherwise the id of anything equal.
    #[inline]
    pub fn add_meta(&mut self, meta: Meta<'_>) -> MetaId {
        let (head, words) = meta.split();
        if head.is_uniqued() { self.metadata.pool.intern(head, words) } else { self.metadata.pool.push(head, words) }
    }

    /// The metadata string with these bytes.
    pub fn add_meta_str(&mut self, bytes: impl AsRef<[u8]>) -> MetaId {
        let text = self.intern_str(bytes);
        self.add_meta(Meta::String(text))
    }

    /// The uniqued tuple of these operands.
    pub fn add_tuple(&mut self, operands: impl IntoIterator<Item = Option<MetaId>>) -> MetaId {
        let words: SmallVec<[u64; 8]> = operands.into_iter().map(MetaId::to_word).collect();
        self.add_meta(Meta::Node(Node::new(Shape::TUPLE, false, &words)))
    }

    /// Makes room for this many more strings, values and nodes, with this many words in all.
    pub fn reserve_metadata(&mut self, count: usize, words: usize) {
        self.metadata.pool.reserve(count, words);
    }

    /// An id for a node whose contents come later, through [`set_meta`](Self::set_meta). This is how a node can refer
    /// to itself, or to a node that refers back to it.
    pub fn reserve_node(&mut self) -> MetaId {
        self.metadata.pool.push(Head::Reserved, &[])
    }

    /// Changes what `id` holds, for all its users.
    ///
    /// A uniqued node that comes to equal another keeps its own id; LLVM merges the two when it reads them.
    pub fn set_meta(&mut self, id: MetaId, meta: Meta<'_>) {
        let pool = &mut self.metadata.pool;
        if pool.head(id).is_uniqued() {
            pool.unlist(id);
        }
        let (head, words) = meta.split();
        pool.replace(id, head, words);
        if head.is_uniqued() {
            pool.list(id);
        }
    }
}

/// Attachments.
impl Module {
    /// The attachments in a list, in the order they were given.
    #[inline]
    pub fn attachments(&self, id: AttachmentsId) -> &[Attachment] {
        self.metadata.attachments.items(id)
    }

    /// Interns a list of attachments. Only a global may have several of one kind.
    pub fn intern_attachments(&mut self, attachments: &[Attachment]) -> AttachmentsId {
        let known = self.metadata.attachments.len();
        let id = self.metadata.attachments.intern((), attachments);
        if id.index() == known {
            self.metadata.kinds.extend(attachments.iter().map(|attachment| attachment.kind));
        }
        id
    }

    /// The first node attached with this kind.
    pub fn find_attachment(&self, id: AttachmentsId, kind: impl AsRef<[u8]>) -> Option<MetaId> {
        let found = self.attachments(id).iter().find(|attachment| self.str(attachment.kind) == kind.as_ref());
        found.map(|attachment| attachment.node)
    }

    /// The list without any attachment of this kind, and then with `node` attached, if there is one.
    pub fn with_attachment(&mut self, id: AttachmentsId, kind: StrId, node: Option<MetaId>) -> AttachmentsId {
        let others = self.attachments(id).iter().copied().filter(|attachment| attachment.kind != kind);
        let list: SmallVec<[Attachment; 8]> = others.chain(node.map(|node| Attachment { kind, node })).collect();
        self.intern_attachments(&list)
    }

    /// The kinds of attachment in the order that they were declared or first used. LLVM prints an instruction's
    /// attachments of its [own kinds](crate::Release::attachment_kinds) first, and all others in this order.
    pub fn attachment_kinds(&self) -> impl ExactSizeIterator<Item = StrId> {
        self.metadata.kinds.iter().copied()
    }

    /// The position of `kind` in [`attachment_kinds`](Self::attachment_kinds).
    pub fn attachment_kind_position(&self, kind: StrId) -> Option<usize> {
        self.metadata.kinds.get_index_of(&kind)
    }

    /// Makes a kind of attachment known ahead of its first use.
    pub fn declare_attachment_kind(&mut self, kind: StrId) {
        self.metadata.kinds.insert(kind);
    }
}

/// Named metadata.
impl Module {
    /// Each `!name = !{...}`, in order.
    pub fn named_metadata(&self) -> impl ExactSizeIterator<Item = (StrId, &[MetaId])> {
        self.metadata.named.iter().map(|(&name, nodes)| (name, nodes.as_slice()))
    }

    /// The nodes listed under this name.
    pub fn find_named_metadata(&self, name: impl AsRef<[u8]>) -> Option<&[MetaId]> {
        self.metadata.named.get(&self.find_str(name)?).map(Vec::as_slice)
    }

    /// The nodes listed under this name, to change. The list is made if there is none.
    pub fn named_metadata_mut(&mut self, name: StrId) -> &mut Vec<MetaId> {
        self.metadata.named.entry(name).or_default()
    }

    /// Deletes the lists whose name `keep` rejects.
    pub fn retain_named_metadata(&mut self, mut keep: impl FnMut(&[u8]) -> bool) {
        self.metadata.named.retain(|&name, _| keep(self.strings.items(name)));
    }
}
