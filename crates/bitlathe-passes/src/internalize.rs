//! Giving definitions internal linkage, apart from those that something outside the module needs.

use alloc::vec::Vec;

use bitlathe_ir::{ComdatSelection, DllStorage, Global, GlobalId, GlobalKind, IdSet, Linkage, Module, Visibility};
use hashbrown::HashSet;

use crate::comdats::{Aliasees, ComdatMembers};
use crate::lists;
use crate::triple::Triple;

/// Makes every definition internal unless `keep` accepts its name, as LLVM's `internalize` does.
///
/// These stay as they are too: what `llvm.used` lists, `dllexport` symbols, `externally_initialized` variables, ifuncs,
/// LLVM's own lists, the symbols that code generators refer to, and the whole of a comdat if one member stays.
pub fn internalize(module: &mut Module, mut keep: impl FnMut(&[u8]) -> bool) {
    internalize_except(module, |module, id| keep(module.global_name(id)));
}

pub(crate) fn internalize_except(module: &mut Module, keep: impl FnMut(&Module, GlobalId) -> bool) {
    let mut aliasees = Aliasees::default();
    let mut members = aliasees.members(module, module.globals());
    let used = lists::listed_globals(module, lists::USED).collect();
    let all: Vec<GlobalId> = module.globals().collect();
    let target = TargetRules::of(Triple(&module.header().triple));
    Internalizer { aliasees: &mut aliasees, members: &mut members, used: &used, target }.run(module, &all, keep);
}

/// The ways in which internalizing depends on the target.
#[derive(Clone, Copy, Default)]
pub(crate) struct TargetRules {
    is_aix: bool,
    is_nvptx: bool,
    is_wasm: bool,
}

impl TargetRules {
    pub(crate) fn of(triple: Triple<'_>) -> Self {
        Self { is_aix: triple.is_aix(), is_nvptx: triple.is_nvptx(), is_wasm: triple.is_wasm() }
    }
}

/// What internalizing needs to know of the whole module. The linker keeps these tables up to date, so that it can
/// internalize one input without looking at the earlier ones.
pub(crate) struct Internalizer<'a> {
    pub(crate) aliasees: &'a mut Aliasees,
    /// A list may also hold former members and repeats.
    pub(crate) members: &'a mut ComdatMembers,
    /// What `llvm.used` lists.
    pub(crate) used: &'a IdSet<GlobalId>,
    pub(crate) target: TargetRules,
}

impl Internalizer<'_> {
    /// Makes the `candidates` internal, apart from those that must stay and those that `keep` accepts.
    pub(crate) fn run(
        self,
        module: &mut Module,
        candidates: &[GlobalId],
        mut keep: impl FnMut(&Module, GlobalId) -> bool,
    ) {
        let mut stays = |module: &Module, id: GlobalId| {
            is_reached_from_outside(module, id) || (!module.global(id).linkage.is_local() && keep(module, id))
        };
        let mut seen = HashSet::new();
        for &id in candidates {
            let Some(comdat) = self.aliasees.comdat(module, id) else {
                if !(self.used.contains(id) || is_reserved(module.global_name(id), self.target) || stays(module, id)) {
                    make_internal(module.global_mut(id));
                }
                continue;
            };
            if !seen.insert(comdat) {
                continue;
            }
            // Every input of a link can add to one `nodeduplicate` comdat. So that each does not visit the members of all
            // the others, a member that stays is moved to the front, and members that have become internal are forgotten.
            let members = &mut self.members[comdat];
            let mut is_member = |module: &Module, member| self.aliasees.comdat(module, member) == Some(comdat);
            if let Some(position) = members.iter().position(|&it| is_member(module, it) && stays(module, it)) {
                members.swap(0, position);
                continue;
            }
            members.retain(|&mut member| is_member(module, member));
            members.sort_unstable();
            members.dedup();
            members.iter().for_each(|&member| make_internal(module.global_mut(member)));
            // The comdat still keeps its members together, but a linker must no longer drop it for another comdat of
            // the same name. WebAssembly has no selection kind for that.
            match members[..] {
                [only] => module.global_mut(only).comdat = None,
                _ if self.target.is_wasm => {}
                _ => module.set_comdat_selection(comdat, ComdatSelection::NoDeduplicate),
            }
            // Two are enough to show that it has several, and such a comdat never loses its members to another.
            if module.comdat(comdat).selection == ComdatSelection::NoDeduplicate {
                members.truncate(2);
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
fn is_reserved(name: &[u8], target: TargetRules) -> bool {
    match name {
        lists::USED | lists::CONSTRUCTORS | lists::DESTRUCTORS => true,
        lists::COMPILER_USED | lists::ANNOTATIONS | b"__stack_chk_fail" => true,
        b"__ssp_canary_word" => target.is_aix,
        b"__stack_chk_guard" => !target.is_aix,
        b"__llvm_rpc_client" => target.is_nvptx,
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
