//! Chains of debug-info nodes: a scope to its subprogram, a location to the function it was inlined into, a type to its size.

use alloc::vec::Vec;

use crate::verify::cause::{Check, cause};
use crate::{Field, IdMap, MetaId, Module, Node, NodeKind};

/// Remembers where every node on a chain leads, so that all queries together take linear time.
#[derive(Default)]
pub(super) struct Chains {
    ends: IdMap<MetaId, Option<End>>,
    path: Vec<MetaId>,
}

#[derive(Clone, Copy)]
enum End {
    At(MetaId),
    Cycle,
}

impl Chains {
    /// The subprogram that a scope is in, or that a location ended up in after inlining.
    ///
    /// There is none if the chain breaks off, which is a fault of the node where it does.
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
            let Some(next) = module.node(id).and_then(|node| step(module, node)) else { break End::At(id) };
            // This is what the chain finds if it comes back here.
            self.ends[id] = Some(End::Cycle);
            self.path.push(id);
            id = next;
        };
        for id in self.path.drain(..) {
            self.ends[id] = Some(end);
        }
        if let End::At(id) = end { Some(id) } else { None }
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
