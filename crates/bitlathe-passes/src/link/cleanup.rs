//! Repairs to the output that look at the whole module, and so wait until the inputs are linked.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Module, Reach};

use crate::EntryPoints;
use crate::assembly::globals_used_by_assembly;
use crate::comdats::Aliasees;
use crate::dead_globals::{delete_unless, mark_live, roots};
use crate::triple::Triple;

/// Deletes those of the `candidates` that are still declarations, and that nothing uses.
pub(super) fn delete_unused_declarations(module: &mut Module, candidates: &[GlobalId]) {
    if !candidates.is_empty() {
        let mut used = Reach::default();
        module.globals().for_each(|id| used.scan(module, id));
        let unused = candidates.iter().copied().filter(|&id| module.is_declaration(id) && !used.contains(id));
        module.delete_globals(unused.collect::<Vec<_>>());
    }
}

/// Deletes the declarations and discardable definitions that nothing uses, apart from entry points.
pub(super) fn delete_unused(module: &mut Module, entry_points: &EntryPoints) {
    let entry_points = entry_points.in_module(module);
    let live = mark_live(module, roots(module).chain(entry_points.iter()).chain(globals_used_by_assembly(module)));
    delete_unless(module, |_, id| live.contains(id));
}

/// Renames each comdat whose leader has been renamed, on COFF.
///
/// COFF requires that a comdat has the name of one of its members, the leader. A local leader gets a suffix such as
/// `.1` when another input uses its name.
pub(super) fn follow_renamed_leaders(module: &mut Module) {
    if !Triple(&module.header().triple).is_coff() {
        return;
    }
    let is_numbered =
        |suffix: &[u8]| suffix.starts_with(b".") && suffix.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    let members = Aliasees::default().members(module, module.globals());
    for comdat in module.comdats() {
        let (old, members) = (module.comdat(comdat), &members[comdat]);
        let suffix = |id: GlobalId| module.global_name(id).strip_prefix(module.str(old.name));
        if members.iter().any(|&id| suffix(id) == Some(b"")) {
            continue;
        }
        let Some(&leader) = members.iter().find(|&&id| suffix(id).is_some_and(is_numbered)) else { continue };
        let new = module.intern_comdat(module.global(leader).name());
        module.set_comdat_selection(new, old.selection);
        for &member in members {
            let global = module.global_mut(member);
            global.comdat = global.comdat.and(Some(new));
        }
    }
}
