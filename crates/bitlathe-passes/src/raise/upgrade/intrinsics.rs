//! The suffixes of intrinsics' names, which spell out the types of their arguments.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Module, Pointers};

use super::release::widened_intrinsics;

/// An intrinsic keeps its name if the new one is taken. LLVM merges the two when it reads the text.
pub(super) fn rename(module: &mut Cow<'_, Module>) {
    if module.dialect().pointers() == Pointers::Typed {
        return;
    }
    let renames: Vec<_> = module.functions().filter_map(|id| Some((id, new_name(module, id)?))).collect();
    let mut renamed = IdSet::default();
    for (id, name) in &renames {
        if module.find_global(name).is_none() {
            let name = module.to_mut().intern_str(name);
            module.to_mut().rename_global(*id, name);
            renamed.insert(*id);
        }
    }
    if let Cow::Owned(module) = module {
        module.sort_globals_by_key(|id| renamed.contains(id));
    }
}

fn new_name(module: &Module, id: GlobalId) -> Option<String> {
    let old = str::from_utf8(Some(module.global_name(id)).filter(|name| name.starts_with(b"llvm."))?).ok()?;
    let signature = module.signature(module.global(id).value_type())?;
    let types = signature.params.iter().chain([&signature.result]);
    let spaces = types.filter_map(|&ty| module.address_space(module.scalar_type(ty)));
    let last_space = spaces.take(2).last()?;

    let mut name = without_pointees(old);
    for (stem, wanted) in widened_intrinsics(module.dialect().release()) {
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

/// What follows `pN` in the part for a pointer or a vector of them.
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
