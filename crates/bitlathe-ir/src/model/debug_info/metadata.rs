//! A view of any metadata, and the methods of a module that give such views.

use core::fmt;

use crate::{AttachmentsId, Field, GlobalId, MetaId, Module, Node};

/// A metadata string, value or node.
#[derive(Clone, Copy)]
pub struct Metadata<'m> {
    module: &'m Module,
    id: MetaId,
}

/// Reading metadata.
impl Module {
    /// A view of metadata.
    pub fn metadata(&self, id: MetaId) -> Metadata<'_> {
        Metadata { module: self, id }
    }

    /// The nodes of one kind, such as `reqd_work_group_size`, among the attachments of a global or an instruction.
    pub fn attached<'m>(
        &'m self,
        attachments: AttachmentsId,
        kind: &str,
    ) -> impl Iterator<Item = Metadata<'m>> + use<'m> {
        let kind = self.find_str(kind);
        let matching = self.attachments(attachments).iter().filter(move |attachment| Some(attachment.kind) == kind);
        matching.map(|attachment| self.metadata(attachment.node))
    }

    /// The nodes of named metadata, such as `nvvm.annotations`.
    pub fn listed<'m>(&'m self, name: &str) -> impl Iterator<Item = Metadata<'m>> + use<'m> {
        self.find_named_metadata(name).unwrap_or_default().iter().map(|&id| self.metadata(id))
    }
}

impl<'m> Metadata<'m> {
    /// Its id in the module.
    pub fn id(self) -> MetaId {
        self.id
    }

    /// The bytes, if it is a string.
    pub fn as_bytes(self) -> Option<&'m [u8]> {
        self.module.meta_str(self.id)
    }

    /// The zero-extended value, if it is an integer of up to 64 bits.
    pub fn as_int(self) -> Option<u64> {
        self.module.as_int(self.module.meta_value(self.id)?)
    }

    /// The global that it names, looking through pointer casts.
    pub fn as_global(self) -> Option<GlobalId> {
        self.module.strip_pointer_casts(self.module.meta_value(self.id)?).as_global()
    }

    /// The operands of a tuple, with `None` for `null`. Other metadata has none.
    pub fn operands(self) -> impl Iterator<Item = Option<Self>> {
        self.node().into_iter().flat_map(Node::operands).map(move |id| id.map(|id| Self { id, ..self }))
    }

    /// What a field of a debug-info node refers to.
    pub fn field(self, field: Field) -> Option<Self> {
        Some(Self { id: self.node()?.reference(field)?, ..self })
    }

    /// The number in a field of a debug-info node, whether this release stores it in place or refers to a constant.
    pub fn number(self, field: Field) -> Option<u64> {
        self.node()?.number(field).or_else(|| self.field(field)?.as_int())
    }

    pub(super) fn module(self) -> &'m Module {
        self.module
    }

    pub(super) fn node(self) -> Option<Node<'m>> {
        self.module.node(self.id)
    }

    pub(super) fn text(self, field: Field) -> &'m [u8] {
        self.field(field).and_then(Self::as_bytes).unwrap_or_default()
    }

    /// A number such as a line or a column, cut to the 32 bits that LLVM keeps. It is 0 if the field is absent.
    pub(super) fn small(self, field: Field) -> u32 {
        self.number(field).unwrap_or(0) as u32
    }

    pub(super) fn list(self, field: Field) -> impl Iterator<Item = Self> {
        self.field(field).into_iter().flat_map(Self::operands).flatten()
    }

    /// A field that may hold a type. Before LLVM 3.9 the field can hold the type's identifier in place of the type, and
    /// then all metadata is searched for it.
    pub(super) fn type_field(self, field: Field) -> Option<Self> {
        self.field(field)?.resolve_type()
    }

    pub(super) fn resolve_type(self) -> Option<Self> {
        if self.as_bytes().is_none() {
            return Some(self);
        }
        self.module.metas().map(|id| Self { id, ..self }).find(|ty| ty.field(Field::Identifier) == Some(self))
    }

    /// This node and then each one that `next` leads to. The sequence ends if it runs into a cycle.
    pub(super) fn chain(self, next: impl Fn(Self) -> Option<Self>) -> impl Iterator<Item = Self> {
        // Brent's method: mark the node at each power of two of steps. A cycle soon returns to the latest mark.
        let (mut mark, mut steps) = (self, 0usize);
        core::iter::successors(Some(self), move |&current| {
            steps += 1;
            if steps.is_power_of_two() {
                mark = current;
            }
            next(current).filter(|&next| next != mark)
        })
    }
}

impl PartialEq for Metadata<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && core::ptr::eq(self.module, other.module)
    }
}

impl Eq for Metadata<'_> {}

impl fmt::Debug for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}
