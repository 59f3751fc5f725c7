//! Keeps one kernel, and what it needs.

use alloc::vec::Vec;

use bitlathe_ir::edit::GlobalUses;
use bitlathe_ir::{
    CallConv, Escaped, GlobalId, GlobalKind, IdMap, IdSet, Linkage, MetaId, Module, Op, Reach, Slot, Value,
};

use crate::dead_globals::mark_live;
use crate::gpu::kernels::{ENTRY_POINT_ATTRIBUTES, SHADER_LISTS, global_in, is_kernel_convention, kernels};
use crate::gpu::symbols::delete;
use crate::internalize::make_local;
use crate::keep::reached_by_name;
use crate::lists::{self, ANNOTATIONS, COMPILER_USED, CONSTRUCTORS, DESTRUCTORS, USED};
use crate::{Error, ErrorKind, Result, Triple, nearest};

const KERNEL_LIST: &str = "opencl.kernels";
/// The named metadata whose entries are each about one symbol.
const SYMBOL_LISTS: [&str; 4] = [KERNEL_LIST, "nvvm.annotations", "spirv.EntryPoint", "spirv.ExecutionMode"];

/// One of a module's [`kernels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KernelChoice<'a> {
    /// The kernel with this name.
    Name(&'a [u8]),
    /// The kernel at this position in the list, from 0.
    Index(usize),
}

/// Keeps one kernel and what it reaches, and deletes every other symbol, whatever its linkage.
///
/// `llvm.used`, `llvm.compiler.used`, constructors and destructors also keep what they list, other kernels aside.
/// What module assembly uses stays, as do the variables that OpenMP's runtime looks up for the kernel.
/// Another kernel that is only called becomes an internal function. One whose address is taken stays a kernel, since
/// the device may launch it.
///
/// # Errors
/// If there is no such kernel. The module is then unchanged.
pub fn extract_kernel(module: &mut Module, choice: KernelChoice<'_>) -> Result<()> {
    let all = kernels(module);
    let chosen = choose(module, &all, choice)?;
    let others: IdSet<GlobalId> = all.into_iter().filter(|&kernel| kernel != chosen).collect();
    drop_entries_without_index(module);

    for list in [USED, COMPILER_USED] {
        retain_listed(module, list, |_, entry| entry, |global| !others.contains(global));
    }
    let live = mark_needed(module, chosen);
    let dead: Vec<GlobalId> = module.globals().filter(|&global| !live.contains(global)).collect();
    drop_entries_about(module, |global| !live.contains(global));
    delete(module, &dead);

    let uses = uses_outside_annotations(module);
    let only_called = |&kernel: &GlobalId| live.contains(kernel) && !uses.has_address_taken(module, kernel);
    let demoted: IdSet<GlobalId> = others.iter().filter(only_called).collect();
    demoted.iter().for_each(|kernel| demote(module, &uses, kernel));
    drop_entries_about(module, |global| demoted.contains(global));
    Ok(())
}

fn choose(module: &Module, kernels: &[GlobalId], choice: KernelChoice<'_>) -> Result<GlobalId> {
    match choice {
        KernelChoice::Name(name) => module.find_global(name).filter(|found| kernels.contains(found)).ok_or_else(|| {
            let hint = nearest::hint(name, kernels.iter().map(|&kernel| module.global_name(kernel)));
            Error::new(ErrorKind::NotFound, format_args!("there is no kernel named @{}{hint}", Escaped(name)))
                .about(name)
        }),
        KernelChoice::Index(index) => kernels.get(index).copied().ok_or_else(|| {
            let count = kernels.len();
            Error::new(ErrorKind::NotFound, format_args!("there is no kernel at index {index}: the module has {count}"))
        }),
    }
}

/// Keeps the entries of an `llvm.*` array whose `subject` is a global that `keep` accepts, or is no global.
fn retain_listed(
    module: &mut Module,
    list: &[u8],
    subject: fn(&Module, Value) -> Value,
    keep: impl Fn(GlobalId) -> bool,
) {
    if let Some(list) = module.find_global(list) {
        lists::retain(module, list, |module, entry| {
            module.strip_pointer_casts(subject(module, entry)).as_global().is_none_or(&keep)
        });
    }
}

/// Marks what the kernel, the symbols that are found by name and LLVM's own lists reach. A list that has become empty is
/// not marked, so it is deleted.
fn mark_needed(module: &mut Module, kernel: GlobalId) -> Reach {
    let mut roots = reached_by_name(module, &[kernel].into_iter().collect(), false);
    roots.push(kernel);
    let mark = |module: &Module, names: &[&[u8]]| {
        let found = names.iter().filter_map(|name| module.find_global(name));
        mark_live(module, found.filter(|&list| !lists::entries(module, list).is_empty()).chain(roots.iter().copied()))
    };
    let live = mark(module, &[USED, COMPILER_USED, CONSTRUCTORS, DESTRUCTORS]);
    if module.find_global(ANNOTATIONS).is_none() {
        return live;
    }
    // An annotation does not keep the annotated global alive. If that global stays, so do the annotation's strings.
    let annotated = |module: &Module, entry| lists::field(module, entry, 0).unwrap_or(entry);
    retain_listed(module, ANNOTATIONS, annotated, |global| live.contains(global));
    mark(module, &[USED, COMPILER_USED, CONSTRUCTORS, DESTRUCTORS, ANNOTATIONS])
}

/// The uses of all globals, apart from those in `llvm.global.annotations`. That list holds a kernel's address, but the
/// device cannot launch the kernel through it.
fn uses_outside_annotations(module: &mut Module) -> GlobalUses {
    let Some(list) = module.find_global(ANNOTATIONS) else { return GlobalUses::of(module) };
    let entries = module.global(list).initializer();
    module.global_mut(list).set_initializer(None);
    let uses = GlobalUses::of(module);
    module.global_mut(list).set_initializer(entries);
    uses
}

/// Makes a kernel an ordinary internal function.
fn demote(module: &mut Module, uses: &GlobalUses, kernel: GlobalId) {
    let plain = if Triple::of(module).is_any(&["spir"]) { CallConv::SPIR_FUNC } else { CallConv::C };
    let demote_convention = |conv: &mut CallConv| {
        if is_kernel_convention(*conv) {
            *conv = plain;
        }
    };
    let attachments = module.filter_attachments(module.global(kernel).attachments, |kind| !describes_kernel(kind));
    for key in ENTRY_POINT_ATTRIBUTES {
        module.remove_string_attr(kernel, Slot::Function, key);
    }

    let global = module.global_mut(kernel);
    make_local(global, Linkage::Internal);
    global.comdat = None;
    global.attachments = attachments;
    if let GlobalKind::Function(function) = &mut global.kind {
        demote_convention(&mut function.conv);
    }
    for (caller, inst) in uses.calls(module, kernel) {
        if let Some(Op::Call(call)) = module.body_mut(caller).map(|body| &mut body.inst_mut(inst).op) {
            demote_convention(&mut call.conv);
        }
    }
}

fn describes_kernel(kind: &[u8]) -> bool {
    kind.starts_with(b"kernel_arg_")
        || matches!(kind, b"reqd_work_group_size" | b"work_group_size_hint" | b"vec_type_hint")
}

/// Drops the entries of `!opencl.kernels` that [`kernels`] does not count: repeats, and functions without a body.
fn drop_entries_without_index(module: &mut Module) {
    let mut seen = IdSet::default();
    retain_entries(module, KERNEL_LIST, |module, entry| {
        let function = module.node(entry).and_then(|entry| global_in(module, entry.operand(0)));
        function.is_some_and(|function| module.body(function).is_some() && seen.insert(function))
    });
}

/// Drops the named-metadata entries whose [`subject`] is gone.
fn drop_entries_about(module: &mut Module, is_gone: impl Fn(GlobalId) -> bool) {
    for list in SYMBOL_LISTS.into_iter().chain(SHADER_LISTS) {
        // A list may repeat one wide node any number of times.
        let mut verdicts = IdMap::<MetaId, Option<bool>>::default();
        retain_entries(module, list, |module, entry| {
            *verdicts[entry].get_or_insert_with(|| !subject(module, entry).is_some_and(&is_gone))
        });
    }
}

/// The symbol that an entry describes, which is the first that it names. An entry of `!spirv.ExecutionMode` may name
/// none, and start with the node of its entry point instead.
fn subject(module: &Module, entry: MetaId) -> Option<GlobalId> {
    let first_symbol = |node| module.node(node)?.operands().find_map(|operand| global_in(module, operand));
    first_symbol(entry).or_else(|| first_symbol(module.node(entry)?.operand(0)?))
}

fn retain_entries(module: &mut Module, list: &str, mut keep: impl FnMut(&Module, MetaId) -> bool) {
    let Some(entries) = module.find_named_metadata(list) else { return };
    let kept = entries.iter().copied().filter(|&entry| keep(module, entry)).collect();
    module.set_named_metadata(list, kept);
}
