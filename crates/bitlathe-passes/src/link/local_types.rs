//! Repairing subprograms after the types that are local to them have been merged.
//!
//! From LLVM 23, a subprogram lists its local types in `retainedNodes`. If two inputs both have an inline function, its
//! local types merge by their identifiers but its two subprograms stay apart. A merged type belongs to one subprogram,
//! and the other must not list it.

use alloc::vec::Vec;

use bitlathe_ir::{Field, IdMap, MetaId, Module, NodeKind};
use hashbrown::HashSet;

/// Takes out of each subprogram's `retainedNodes` the types that belong to another subprogram.
pub(super) fn drop_foreign_retained_types(module: &mut Module) {
    let mut owners = TypeOwners::default();
    // Many subprograms can share one list. For each list: the owners of its types, and the list without any type.
    let mut lists = IdMap::<MetaId, Option<(HashSet<MetaId>, Option<MetaId>)>>::default();
    for id in module.metas() {
        let Some(subprogram) = module.node(id).filter(|node| node.kind() == NodeKind::Subprogram) else { continue };
        let Some(list) = subprogram.reference(Field::RetainedNodes) else { continue };
        let Some(entries) = module.node(list) else { continue };
        let (list_owners, without_types) = lists[list]
            .get_or_insert_with(|| (entries.references().filter_map(|entry| owners.of(module, entry)).collect(), None));
        if list_owners.iter().all(|&owner| owner == id) {
            continue;
        }
        let mut subprogram = subprogram.to_buf();
        let kept = match *without_types {
            _ if list_owners.contains(&id) => owners.filter(module, list, id),
            Some(known) => known,
            None => *without_types.insert(owners.filter(module, list, id)),
        };
        subprogram.set_reference(Field::RetainedNodes, Some(kept));
        module.set_meta(id, subprogram.as_meta());
    }
}

/// Finds the subprogram that a type is local to.
#[derive(Default)]
struct TypeOwners {
    /// The subprogram around each lexical block that has been visited.
    around_block: IdMap<MetaId, Option<Option<MetaId>>>,
}

impl TypeOwners {
    /// The subprogram that `entry` is local to, if it is a composite type. Only those are merged.
    fn of(&mut self, module: &Module, entry: MetaId) -> Option<MetaId> {
        let mut scope =
            module.node(entry).filter(|node| node.kind() == NodeKind::CompositeType)?.reference(Field::Scope);
        let mut blocks = Vec::new();
        let owner = loop {
            let Some((id, node)) = scope.and_then(|id| Some((id, module.node(id)?))) else { break None };
            match (node.kind(), self.around_block[id]) {
                (NodeKind::Subprogram, _) => break Some(id),
                (_, Some(known)) => break known,
                (NodeKind::LexicalBlock | NodeKind::LexicalBlockFile, None) => {
                    // A cycle of blocks comes back to this entry, and so finds no subprogram.
                    self.around_block[id] = Some(None);
                    blocks.push(id);
                    scope = node.reference(Field::Scope);
                }
                _ => break None,
            }
        };
        blocks.into_iter().for_each(|block| self.around_block[block] = Some(owner));
        owner
    }

    /// A copy of `list` without the types that are local to any subprogram but `subprogram`.
    fn filter(&mut self, module: &mut Module, list: MetaId, subprogram: MetaId) -> MetaId {
        let entries = module.node(list).into_iter().flat_map(|list| list.references());
        let kept: Vec<_> = entries.filter(|&entry| self.of(module, entry).is_none_or(|it| it == subprogram)).collect();
        module.add_tuple(kept.into_iter().map(Some))
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use bitlathe_ir::Release;
    use bitlathe_ir::text::{ParseOptions, parse_with};

    use super::*;
    use crate::{Import, Linker};

    #[test]
    fn a_merged_local_type_is_retained_only_by_its_own_subprogram() {
        let add = |linker: Linker, name: &str| {
            let text = format!(
                r#"define void @{name}() !dbg !2 {{ ret void }}
                !llvm.dbg.cu = !{{!0}}
                !llvm.module.flags = !{{!5}}
                !5 = !{{i32 2, !"Debug Info Version", i32 3}}
                !0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
                !1 = !DIFile(filename: "a.h", directory: "")
                !2 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: !{{null}}),
                  spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{{!4}})
                !3 = distinct !DILexicalBlock(scope: !2, file: !1)
                !4 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "L", scope: !3, identifier: "L")"#
            );
            let mut input = parse_with(text.as_bytes(), &ParseOptions::new().release(Release::major(23))).unwrap();
            linker.add(name, &mut input, Import::new()).unwrap()
        };
        let module = ["a", "b", "c"].into_iter().fold(Linker::new(), add).finish().unwrap().module;
        module.verify().unwrap();
        let retained = |name| {
            let subprogram = module.find_attachment(module.global(module.find_global(name)?).attachments, "dbg")?;
            Some(module.node(module.node(subprogram)?.reference(Field::RetainedNodes)?)?.operands().len())
        };
        assert_eq!(["a", "b", "c"].map(retained), [Some(1), Some(0), Some(0)]);
    }
}
