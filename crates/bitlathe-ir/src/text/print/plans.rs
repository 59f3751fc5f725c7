//! For each shape of debug-info node, the order in which its fields print and its operands are numbered.

use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::text::syntax::debug::{PACKED, PackedField};
use crate::{Column, Form, MetaId, Node, NodeKind, Shape, Storage};

#[derive(Clone, Copy)]
pub(super) enum PlanEntry {
    Column(&'static Column),
    Packed(&'static PackedField),
    /// The fields that are stored after the columns, such as the value of an enumerator.
    Tail,
}

/// The columns of one shape, sorted for printing and for numbering.
pub(super) struct NodePlan {
    pub printed: Vec<PlanEntry>,
    /// The positions of the words that may be references, in the order in which LLVM numbers their nodes.
    visited: Vec<usize>,
}

impl NodePlan {
    fn of(shape: Shape) -> Self {
        let newest = Shape::newest(shape.kind());
        let own = shape.columns().iter().filter(|column| newest.position(column.field).is_none());
        let columns: Vec<_> = newest.columns().iter().chain(own).filter(|column| column.form != Form::Hidden).collect();
        let packed = PACKED.iter().filter(|packed| packed.kind == shape.kind());
        let mut printed: Vec<_> = columns.iter().map(|&column| (column.place, PlanEntry::Column(column))).collect();
        printed.push((u8::MAX, PlanEntry::Tail));
        printed.extend(packed.filter_map(|packed| Some((packed.place?, PlanEntry::Packed(packed)))));
        printed.sort_by_key(|&(place, _)| place);
        let references = columns.iter().filter(|column| column.storage != Storage::Number);
        let visit =
            |column: &Column| column.visit.map(usize::from).or(newest.position(column.field)).unwrap_or(usize::MAX);
        let mut visited: Vec<_> =
            references.filter_map(|column| Some((visit(column), shape.position(column.field)?))).collect();
        visited.sort_unstable();
        Self {
            printed: printed.into_iter().map(|(_, entry)| entry).collect(),
            visited: visited.into_iter().map(|(_, position)| position).collect(),
        }
    }
}

#[derive(Default)]
pub(super) struct NodePlans(Vec<Option<Rc<NodePlan>>>);

impl NodePlans {
    pub(super) fn of(&mut self, shape: Shape) -> &Rc<NodePlan> {
        self.0.resize(self.0.len().max(shape.index() + 1), None);
        self.0[shape.index()].get_or_insert_with(|| Rc::new(NodePlan::of(shape)))
    }

    /// Appends what a node refers to, in the order that LLVM keeps its operands.
    pub(super) fn push_references(&mut self, node: Node<'_>, out: &mut Vec<MetaId>) {
        if matches!(node.kind(), NodeKind::Tuple | NodeKind::Generic) {
            return out.extend(node.references());
        }
        let mask = node.shape().reference_mask(node.words());
        let positions = self.of(node.shape()).visited.iter().filter(|&position| mask >> position & 1 != 0);
        out.extend(positions.filter_map(|&position| MetaId::from_word(*node.words().get(position)?)));
    }
}
