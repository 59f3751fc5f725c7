//! Finding the globals that must stay, and deleting the rest.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdMap, IdSet, Module, Op, Reach};

use crate::comdats::Aliasees;
use crate::lists;

/// Deletes every global that no root reaches, as LLVM's `globaldce` does.
///
/// The roots are the definitions that another module could use. A comdat stays or goes as a whole, metadata keeps
/// nothing alive, and a constructor that does nothing leaves `llvm.global_ctors`.
pub fn eliminate_dead_globals(module: &mut Module) {
    eliminate_dead_globals_except(module, &IdSet::default());
}

/// Does what [`eliminate_dead_globals`] does, with `kept` as further roots, whatever their linkage.
///
/// ```
/// use bitlathe_passes::{EntryPoints, eliminate_dead_globals_except};
///
/// let mut module = bitlathe_ir::text::parse(b"define linkonce_odr ptx_kernel void @fill() { ret void }")?;
/// let kept = EntryPoints::new().kernels(true).kept_in(&module);
/// eliminate_dead_globals_except(&mut module, &kept);
/// assert!(module.find_global("fill").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn eliminate_dead_globals_except(module: &mut Module, kept: &IdSet<GlobalId>) {
    drop_empty_constructors(module);
    let live = mark_live(module, roots(module).chain(kept.iter()));
    delete_unless(module, |_, id| live.contains(id));
}

/// Deletes the declarations that nothing uses, as LLVM's `strip-dead-prototypes` does.
pub fn strip_dead_prototypes(module: &mut Module) {
    let mut used = Reach::default();
    module.globals().for_each(|id| used.scan(module, id));
    delete_unless(module, |module, id| used.contains(id) || !module.is_declaration(id));
}

pub(crate) fn definitions(module: &Module) -> impl DoubleEndedIterator<Item = GlobalId> {
    module.globals().filter(|&id| !module.is_declaration(id))
}

/// The definitions that must stay even if nothing in the module uses them.
pub(crate) fn roots(module: &Module) -> impl Iterator<Item = GlobalId> {
    definitions(module).filter(|&id| !module.global(id).linkage.is_discardable())
}

/// Marks what `roots` reach through operands, initializers and shared comdats.
pub(crate) fn mark_live(module: &Module, roots: impl IntoIterator<Item = GlobalId>) -> Reach {
    let mut aliasees = Aliasees::default();
    let members = aliasees.members(module, module.globals());
    let (mut live, mut live_comdats) = (Reach::default(), IdSet::default());
    roots.into_iter().for_each(|root| live.mark(root, None));
    while let Some(global) = live.pop() {
        live.scan(module, global);
        if let Some(comdat) = aliasees.comdat(module, global).filter(|&comdat| live_comdats.insert(comdat)) {
            members[comdat].iter().for_each(|&member| live.mark(member, Some(global)));
        }
    }
    live
}

/// Deletes the globals that `keep` rejects.
pub(crate) fn delete_unless(module: &mut Module, keep: impl Fn(&Module, GlobalId) -> bool) {
    let doomed: Vec<GlobalId> = module.globals().filter(|&id| !keep(module, id)).collect();
    delete_globals(module, &doomed);
}

/// Deletes globals, and each `!associated` attachment that names one of them. Other metadata gets `null` in place of a
/// deleted global, but LLVM refuses `null` in `!associated`.
pub(crate) fn delete_globals(module: &mut Module, doomed: &[GlobalId]) {
    const KIND: &str = "associated";
    module.delete_globals(doomed.iter().copied());
    let Some(kind) = module.find_str(KIND).filter(|_| !doomed.is_empty()) else { return };
    let is_orphaned = |&id: &GlobalId| {
        let node = module.find_attachment(module.global(id).attachments, KIND).and_then(|node| module.node(node));
        node.is_some_and(|node| node.operand(0).is_none())
    };
    for id in module.globals().filter(is_orphaned).collect::<Vec<_>>() {
        module.global_mut(id).attachments = module.with_attachment(module.global(id).attachments, kind, None);
    }
}

/// Takes the functions that only return out of `llvm.global_ctors`.
fn drop_empty_constructors(module: &mut Module) {
    let Some(list) = module.find_global(lists::CONSTRUCTORS) else { return };
    let mut is_empty = IdMap::<GlobalId, Option<bool>>::default();
    lists::retain(module, list, |module, entry| {
        let function = lists::field(module, entry, 1).and_then(|function| function.as_global());
        !function.is_some_and(|function| *is_empty[function].get_or_insert_with(|| does_nothing(module, function)))
    });
}

fn does_nothing(module: &Module, function: GlobalId) -> bool {
    module.body(function).is_some_and(|body| {
        let first = body.insts().find(|&inst| !body.is_debug_inst(module, inst));
        first.is_some_and(|inst| body.inst(inst).op == Op::Ret && body.operands(inst).is_empty())
    })
}
