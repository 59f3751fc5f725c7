//! Follows chains of debug-info nodes to their end.
//!
//! A scope leads through its parents to a subprogram, a location leads to the function that it was inlined into, and a
//! typedef leads to a type that states a size.

use alloc::vec::Vec;

use crate::verify::cause::{Check, cause};
use crate::{Field, IdMap, MetaId, Module, Node, NodeKind};

/// Remembers the end for every node on a chain, so that all the queries together take linear time.
#[derive(Default)]
pub(super) struct ChainEnds {
    ends: IdMap<MetaId, Option<ChainEnd>>,
    path: Vec<MetaId>,
}

#[derive(Clone, Copy)]
enum ChainEnd {
    At(MetaId),
    Cycle,
}

impl ChainEnds {
    /// The subprogram that a scope is in. For a location, the subprogram that it ended up in after all inlining.
    ///
    /// The result is `None` if the chain ends in another kind of node. That is reported when the node itself is
    /// checked.
    #[inline]
    pub(super) fn subprogram(&mut self, module: &Module, start: Option<MetaId>) -> Check<Option<MetaId>> {
        let Some(start) = start else { return Ok(None) };
        let end = self.end(module, start).ok_or_else(|| cause!("scopes or inlined calls form a cycle"))?;
        Ok(module.node(end).is_some_and(|node| node.kind() == NodeKind::Subprogram).then_some(end))
    }

    /// The size in bits of a variable, if its type states one.
    pub(super) fn size(&mut self, module: &Module, variable: Node<'_>) -> Option<u64> {
        size_of(module, module.node(self.end(module, variable.reference(Field::Type)?)?)?)
    }

    #[inline]
    fn end(&mut self, module: &Module, start: MetaId) -> Option<MetaId> {
        let mut id = start;
        let end = loop {
            if let Some(end) = self.ends[id] {
                break end;
            }
            let Some(next) = module.node(id).and_then(|node| step(module, node)) else { break ChainEnd::At(id) };
            // If the chain comes back to this node, it finds `Cycle` and ends.
            self.ends[id] = Some(ChainEnd::Cycle);
            self.path.push(id);
            id = next;
        };
        for id in self.path.drain(..) {
            self.ends[id] = Some(end);
        }
        if let ChainEnd::At(id) = end { Some(id) } else { None }
    }
}

#[inline]
fn step(module: &Module, node: Node<'_>) -> Option<MetaId> {
    match node.kind() {
        NodeKind::Location => node.reference(Field::InlinedAt).or(node.reference(Field::Scope)),
        NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => node.reference(Field::Scope),
        NodeKind::DerivedType if size_of(module, node).is_none() => node.reference(Field::BaseType),
        _ => None,
    }
}

fn size_of(module: &Module, ty: Node<'_>) -> Option<u64> {
    let referred = || module.as_int(module.meta_value(ty.reference(Field::Size)?)?);
    ty.number(Field::Size).or_else(referred).filter(|&bits| bits != 0)
}
