//! The names of intrinsics, whose suffixes spell out the types that they are overloaded on.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{Feature, GlobalId, IdSet, Module, Pointers, Release, ReleaseRange};

use crate::raise::state::{Raising, since};

/// The intrinsics that came to take a pointer to any address space: the releases, the name, and how many parts its
/// suffix has had since. LLVM's reader and its parser both rename these, so only printing does it here.
const WIDENED: &[(ReleaseRange, &str, usize)] = &[
    (since(16), "llvm.annotation", 2),
    (since(16), "llvm.ptr.annotation", 2),
    (since(16), "llvm.var.annotation", 2),
    (since(18), "llvm.stackrestore", 1),
    (since(18), "llvm.stacksave", 1),
    (since(19), "llvm.eh.typeid.for", 1),
    (since(19), "llvm.va_copy", 1),
    (since(19), "llvm.va_end", 1),
    (since(19), "llvm.va_start", 1),
    (since(21), "llvm.thread.pointer", 1),
    (since(23), "llvm.returnaddress", 1),
];

/// Objective-C's `clang.arc.use` was an ordinary name, though nothing ever defined it.
pub(in crate::raise) fn rename_arc_use(_: &mut Raising, module: &mut Module, id: GlobalId) {
    if module.global_name(id) == b"clang.arc.use" && module.is_declaration(id) {
        let name = module.intern_str("llvm.objc.clang.arc.use");
        module.rename_global(id, name);
    }
}

pub(in crate::raise) fn any_is_outdated(module: &Module, to: Release) -> bool {
    (module.dialect().pointers() == Pointers::Opaque || to.has(Feature::OnlyOpaquePointers))
        && module.functions().any(|id| new_name(module, id).is_some())
}

/// Renames intrinsics as LLVM does, which also moves them to the end of the module.
///
/// An intrinsic keeps its name if the new one is taken. LLVM merges the two when it reads the text.
pub(in crate::raise) fn remangle(_: &mut Raising, module: &mut Module) {
    let renames: Vec<_> = module.functions().filter_map(|id| Some((id, new_name(module, id)?))).collect();
    let mut renamed = IdSet::default();
    for (id, name) in renames {
        if module.find_global(&name).is_none() {
            let name = module.intern_str(name);
            module.rename_global(id, name);
            renamed.insert(id);
        }
    }
    module.sort_globals_by_key(|id| renamed.contains(id));
}

fn new_name(module: &Module, id: GlobalId) -> Option<String> {
    let old = str::from_utf8(Some(module.global_name(id)).filter(|name| name.starts_with(b"llvm."))?).ok()?;
    let signature = module.signature_of(id)?;
    let types = signature.params.iter().chain([&signature.result]);
    let spaces = types.filter_map(|&ty| module.address_space(module.scalar_type(ty)));
    let last_space = spaces.take(2).last()?;

    let mut name = without_pointees(old);
    for &(_, stem, wanted) in WIDENED.iter().filter(|row| row.0.contains(module.dialect().release())) {
        if let Some(suffix) = name.strip_prefix(stem).filter(|suffix| suffix.is_empty() || suffix.starts_with('.')) {
            name += &format!(".p{last_space}").repeat(wanted.saturating_sub(suffix.matches('.').count()));
        }
    }
    (name != old).then_some(name)
}

/// Turns `llvm.masked.gather.v4i32.v4p0i32` into `llvm.masked.gather.v4i32.v4p0`.
fn without_pointees(name: &str) -> String {
    let (mut parts, mut kept) = (name.split('.'), Vec::new());
    while let Some(part) = parts.next() {
        let pointee = pointee_of(part).unwrap_or_default();
        kept.push(&part[..part.len() - pointee.len()]);
        // A struct is `s_NAMEs`, and its name may hold dots.
        if pointee.contains("s_") && !pointee.ends_with('s') {
            parts.find(|part| part.ends_with('s'));
        }
    }
    kept.join(".")
}

/// The spelling of the pointee, if `part` spells a typed pointer or a vector of them: `i32` in `v4p0i32`.
fn pointee_of(part: &str) -> Option<&str> {
    fn after_number(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
    }
    let element = part.trim_start_matches("nx").strip_prefix('v').and_then(after_number).unwrap_or(part);
    let pointee = after_number(element.strip_prefix('p')?)?;
    let is_sized = ["i", "f", "bf", "p", "v", "nxv", "a"]
        .iter()
        .any(|kind| pointee.strip_prefix(kind).and_then(after_number).is_some());
    (is_sized || ["s_", "sl_", "f_"].iter().any(|kind| pointee.starts_with(kind))).then_some(pointee)
}
