//! Giving definitions internal linkage, apart from those that something outside the module needs.

use alloc::vec::Vec;

use bitlathe_ir::{ComdatSelection, DllStorage, Global, GlobalId, GlobalKind, IdSet, Linkage, Module, Visibility};

use crate::comdats::{Aliasees, Members};
use crate::lists;
use crate::triple::Triple;

/// Makes every definition internal unless `keep` accepts its name, as LLVM's `internalize` does.
///
/// These stay as they are too: what `llvm.used` lists, `dllexport` symbols, `externally_initialized` variables, ifuncs,
/// LLVM's own lists, the symbols that code generators refer to, and every member of a comdat of which one stays.
pub fn internalize(module: &mut Module, mut keep: impl FnMut(&[u8]) -> bool) {
    internalize_except(module, |module, id| keep(module.global_name(id)));
}

pub(crate) fn internalize_except(module: &mut Module, keep: impl FnMut(&Module, GlobalId) -> bool) {
    let mut aliasees = Aliasees::default();
    let members = aliasees.members(module, module.globals());
    let used = lists::listed_globals(module, lists::USED).collect();
    let all: Vec<GlobalId> = module.globals().collect();
    Internalizer { aliasees, members: &members, used: &used }.run(module, &all, keep);
}

/// What internalizing needs to know of the whole module. A linker keeps it up to date, rather than looking again.
pub(crate) struct Internalizer<'a> {
    pub(crate) aliasees: Aliasees,
    pub(crate) members: &'a Members,
    /// What `llvm.used` lists.
    pub(crate) used: &'a IdSet<GlobalId>,
}

impl Internalizer<'_> {
    pub(crate) fn run(
        mut self,
        module: &mut Module,
        candidates: &[GlobalId],
        mut keep: impl FnMut(&Module, GlobalId) -> bool,
    ) {
        let mut stays = |module: &Module, id: GlobalId| {
            is_reached_from_outside(module, id) || (!module.global(id).linkage.is_local() && keep(module, id))
        };
        let mut seen = IdSet::default();
        for &id in candidates {
            let Some(comdat) = self.aliasees.comdat(module, id) else {
                if !(self.used.contains(id) || is_reserved(module, id) || stays(module, id)) {
                    make_internal(module.global_mut(id));
                }
                continue;
            };
            let members = &self.members[comdat];
            if !seen.insert(comdat) || members.iter().any(|&member| stays(module, member)) {
                continue;
            }
            members.iter().for_each(|&member| make_internal(module.global_mut(member)));
            // The group still ties its sections together, but must no longer yield to another of its name.
            match members[..] {
                [only] => module.global_mut(only).comdat = None,
                _ if Triple(&module.header().triple).is_wasm() => {}
                _ => module.set_comdat_selection(comdat, ComdatSelection::NoDeduplicate),
            }
        }
    }
}

fn is_reached_from_outside(module: &Module, id: GlobalId) -> bool {
    let global = module.global(id);
    module.is_declaration(id)
        || global.linkage == Linkage::AvailableExternally
        || global.dll_storage == Some(DllStorage::Export)
        || global.as_variable().is_some_and(|variable| variable.externally_initialized)
        || matches!(global.kind, GlobalKind::IFunc(_))
}

/// LLVM's lists, and the symbols that a code generator or a GPU loader looks for by name.
fn is_reserved(module: &Module, id: GlobalId) -> bool {
    let triple = Triple(&module.header().triple);
    match module.global_name(id) {
        lists::USED | lists::CONSTRUCTORS | lists::DESTRUCTORS => true,
        b"llvm.compiler.used" | b"llvm.global.annotations" | b"__stack_chk_fail" => true,
        b"__ssp_canary_word" => triple.is_aix(),
        b"__stack_chk_guard" => !triple.is_aix(),
        b"__llvm_rpc_client" => triple.architecture().starts_with(b"nvptx"),
        _ => false,
    }
}

fn make_internal(global: &mut Global) {
    if !global.linkage.is_local() {
        make_local(global, Linkage::Internal);
    }
}

/// Sets a local linkage, with everything that it implies.
pub(crate) fn make_local(global: &mut Global, linkage: Linkage) {
    global.linkage = linkage;
    global.visibility = Visibility::Default;
    global.dll_storage = None;
    global.dso_local = true;
}
