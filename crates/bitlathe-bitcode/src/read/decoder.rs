//! The state of decoding: the module so far, and what each id of the file has become in it.

use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::{AttrSetId, AttrsId, GlobalId, IdMap, Meta, MetaId, Module, Node, Shape, Slot, StrId, TypeId, Value};

use crate::budget::Budget;
use crate::error::Result;
use crate::index::tables::ModuleIndex;
use crate::record::{record_buffer, to_bytes};

/// A value with its type. Instruction records leave out every type that follows from their operands.
#[derive(Clone, Copy, Debug)]
pub(super) struct TypedValue {
    pub(super) value: Value,
    pub(super) ty: TypeId,
}

/// What a declared global still needs in order to be loaded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GlobalParts {
    /// The global's value id.
    pub(super) id: u32,
    pub(super) is_loaded: bool,
    /// Which of the function blocks is its body, if it has one.
    pub(super) body: Option<u32>,
    /// This and the next three are value ids plus one, with 0 for none.
    pub(super) initializer: u64,
    pub(super) prologue: u64,
    pub(super) prefix: u64,
    pub(super) personality: u64,
}

/// The metadata node that is being decoded.
pub(super) struct NodeDraft {
    pub(super) shape: Shape,
    pub(super) distinct: bool,
    pub(super) words: Vec<u64>,
}

impl Default for NodeDraft {
    fn default() -> Self {
        Self { shape: Shape::TUPLE, distinct: false, words: Vec::new() }
    }
}

impl NodeDraft {
    #[inline]
    pub(super) fn as_meta(&self) -> Meta<'_> {
        Meta::Node(Node::new(self.shape, self.distinct, &self.words))
    }
}

/// Decodes the entities of one file.
pub(super) type Decoder<'a> = DecoderState<&'a ModuleIndex, &'a [u8]>;

/// The fields of a [`Decoder`]. Between links it is stored beside its file, and so cannot borrow from it: `I` and `S`
/// are then `()`.
pub(super) struct DecoderState<I, S> {
    pub(super) index: I,
    pub(super) stream: S,
    pub(super) module: Module,
    pub(super) budget: Budget,
    // These five tables are indexed by the ids of the file. An entry is `None` until it is decoded.
    pub(super) types: Vec<Option<TypeId>>,
    pub(super) groups: Vec<Option<(Slot, AttrSetId)>>,
    pub(super) attribute_lists: Vec<Option<AttrsId>>,
    /// The globals, then the module's constants. While a body is read, its arguments, constants and results follow.
    pub(super) values: Vec<Option<TypedValue>>,
    /// The module's metadata. While a body is read, its own metadata follows.
    pub(super) metadata: Vec<Option<MetaId>>,
    pub(super) global_parts: IdMap<GlobalId, Option<GlobalParts>>,
    /// Named structs that exist in the module but have no fields yet, each with its id in the file.
    pub(super) unfilled_structs: Vec<(usize, TypeId)>,
    /// Nodes that exist in the module but have no operands yet, each with its id in the file.
    pub(super) unfilled_nodes: Vec<(usize, MetaId)>,
    // Buffers for one record, one node and one string.
    pub(super) words: Vec<u64>,
    pub(super) node: NodeDraft,
    pub(super) text: Vec<u8>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(index: &'a ModuleIndex, stream: &'a [u8]) -> Self {
        // The spare room is for a body's values, so that the first body does not make the table move.
        let module_values = index.globals.len() + index.constants.len();
        let mut values = Vec::with_capacity(module_values + 2048);
        values.resize(module_values, None);
        Self {
            index,
            stream,
            module: index.prototype.clone(),
            budget: index.budget,
            types: vec![None; index.types.len()],
            groups: vec![None; index.attribute_groups.len()],
            attribute_lists: vec![None; index.attribute_lists.len()],
            values,
            metadata: vec![None; index.metadata.len()],
            global_parts: IdMap::default(),
            unfilled_structs: Vec::new(),
            unfilled_nodes: Vec::new(),
            words: record_buffer(),
            node: NodeDraft::default(),
            text: Vec::with_capacity(256),
        }
    }

    /// Interns text that has one byte in each operand.
    pub(super) fn intern_text(&mut self, words: &[u64]) -> StrId {
        self.text.clear();
        self.text.extend(to_bytes(words));
        self.module.intern_str(&self.text)
    }

    /// Like [`intern_text`](Self::intern_text), for text that the limit on names applies to.
    pub(super) fn intern_name(&mut self, words: &[u64]) -> Result<StrId> {
        self.budget.spend_on_name(words.len() as u64)?;
        Ok(self.intern_text(words))
    }
}

impl<I, S> DecoderState<I, S> {
    /// The same state with other references to its file.
    pub(super) fn with_file<J, T>(self, index: J, stream: T) -> DecoderState<J, T> {
        DecoderState {
            index,
            stream,
            module: self.module,
            budget: self.budget,
            types: self.types,
            groups: self.groups,
            attribute_lists: self.attribute_lists,
            values: self.values,
            metadata: self.metadata,
            global_parts: self.global_parts,
            unfilled_structs: self.unfilled_structs,
            unfilled_nodes: self.unfilled_nodes,
            words: self.words,
            node: self.node,
            text: self.text,
        }
    }
}
