//! Data layouts, to which LLVM's reader adds the items that their target has gained.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::datalayout::{DataLayout, TypeLayouts};
use bitlathe_ir::{Escaped, Module, Release, ReleaseRange, Source, Type};

use super::state::{Raising, since};
use crate::{Warning, WarningKind};

/// The first release in [`EDITS`].
pub(super) const FIRST_EDIT: Release = EDITS[0].0.first();

const AMDGCN: &[&str] = &["amdgcn", "amdgpu"];
const AMDGPU: &[&str] = &["amdgcn", "amdgpu", "r600"];
const AARCH64: &[&str] = &["aarch64", "arm64"];
const X86: &[&str] = &["x86_64", "amd64", "i386", "i486", "i586", "i686"];
const MIXED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";

/// The releases that make an edit, the ways in which the triple may start, and the edit. They apply in this order.
const EDITS: &[(ReleaseRange, &[&str], LayoutEdit)] = &[
    (since(10), X86, LayoutEdit::Add("p270:", MIXED_POINTERS, Place::AfterMangling)),
    (since(12), AMDGPU, LayoutEdit::Add("G", "G1", Place::End)),
    (since(14), &["i386-pc-windows-msvc", "i686-pc-windows-msvc"], LayoutEdit::Replace("f80:32", "f80:128")),
    (since(16), &["riscv64"], LayoutEdit::Replace("n64", "n32:64")),
    (since(17), AMDGCN, LayoutEdit::Add("ni", "ni:7:8", Place::End)),
    (since(17), AMDGCN, LayoutEdit::Replace("ni:7", "ni:7:8")),
    (since(17), AMDGCN, LayoutEdit::Add("p7", "p7:160:256:256:32", Place::End)),
    (since(17), AMDGCN, LayoutEdit::Add("p8", "p8:128:128", Place::End)),
    (since(18), AMDGCN, LayoutEdit::Replace("ni:7:8", "ni:7:8:9")),
    (since(18), AMDGCN, LayoutEdit::Add("p9", "p9:192:256:256:32", Place::End)),
    (since(18), X86, LayoutEdit::Add("i128:", "i128:128", Place::AfterIntegers)),
    (since(19), &["spir-", "spir64", "spirv32", "spirv64"], LayoutEdit::Add("G", "G1", Place::End)),
    (since(19), &["loongarch64"], LayoutEdit::Replace("n64", "n32:64")),
    (since(19), AARCH64, LayoutEdit::Add("Fn32", "Fn32", Place::End)),
    (since(20), AARCH64, LayoutEdit::Add("p270:", MIXED_POINTERS, Place::AfterMangling)),
    (
        since(20),
        &["sparc", "mips64", "powerpc64", "ppc64", "wasm"],
        LayoutEdit::Add("i128:", "i128:128", Place::After("i64:64")),
    ),
    (since(21), AMDGCN, LayoutEdit::Replace("p8:128:128", "p8:128:128:128:48")),
    (since(22), AMDGPU, LayoutEdit::Add("m:", "m:e", Place::Start)),
    (
        since(22),
        &["powerpc-ibm-aix", "powerpc64-ibm-aix"],
        LayoutEdit::Add("f64:", "f64:32:64", Place::BeforeOrEnd("S128")),
    ),
    (since(23), &["s390x", "systemz"], LayoutEdit::Add("S64", "S64", Place::After("E"))),
];

#[derive(Clone, Copy)]
enum LayoutEdit {
    /// Adds the second text at a place, unless an item starts with the first text.
    Add(&'static str, &'static str, Place),
    /// Puts the second item in place of the first.
    Replace(&'static str, &'static str),
}

/// Where a new item goes. A layout that has no such place is not the target's usual one, and is left alone.
#[derive(Clone, Copy)]
enum Place {
    Start,
    /// After the byte order, the mangling and the size of a 32-bit pointer, provided that no other pointer follows.
    AfterMangling,
    /// After the byte order, the mangling, the pointers and the integers.
    AfterIntegers,
    After(&'static str),
    /// Before this item, or at the end if there is none.
    BeforeOrEnd(&'static str),
    End,
}

impl Place {
    fn find(self, items: &[&[u8]]) -> Option<usize> {
        let is_early = |item: &&[u8]| matches!(item, [b'e' | b'm' | b'p' | b'i', ..]);
        match (self, items) {
            (Self::Start, _) => Some(0),
            (Self::AfterMangling, [_, [b'm', ..], b"p:32:32", [b'i' | b'f', ..], ..]) => Some(3),
            (Self::AfterMangling, [_, [b'm', ..], [b'i' | b'f', ..], ..]) => Some(2),
            (Self::AfterIntegers, [b"e", ..]) => {
                let count = items.iter().copied().take_while(is_early).count();
                (!items[count..].iter().any(is_early)).then_some(count)
            }
            (Self::After(wanted), _) => items.iter().position(|item| *item == wanted.as_bytes()).map(|at| at + 1),
            (Self::BeforeOrEnd(wanted), _) => Some(items.iter().take_while(|item| **item != wanted.as_bytes()).count()),
            (Self::End, _) => Some(items.len()),
            _ => None,
        }
    }
}

/// A module from before release 14 is printed with the layout that its own release would give it.
pub(super) fn is_outdated(module: &Module, _: Release) -> bool {
    let header = module.header();
    upgraded_data_layout(&header.data_layout, &header.triple, module.dialect().release()) != header.data_layout
}

pub(super) fn upgrade(raising: &mut Raising, source: &mut dyn Source) {
    let header = source.module_mut().header_mut();
    let upgraded = upgraded_data_layout(&header.data_layout, &header.triple, raising.to());
    if upgraded != header.data_layout {
        raising.layout = Some(mem::replace(&mut header.data_layout, upgraded));
    }
}

/// A warning if the new layout moves a field of a struct that has been decoded, or makes a named struct larger.
///
/// LLVM does the same in silence, although code that reaches the fields by their old offsets then goes wrong.
pub(super) fn warning(raising: &Raising, module: &Module) -> Option<Warning> {
    let mut old = TypeLayouts::new(DataLayout::parse(raising.layout.as_ref()?).ok()?);
    let mut new = TypeLayouts::new(module.data_layout().ok()?);
    let changed = module.types().filter(|&ty| module.struct_fields(ty).is_some()).find(|&ty| {
        // The results of intrinsics are literal structs that are never in memory, so their size does not matter.
        let is_named = matches!(module.ty(ty), Type::Named(_));
        let size = |layouts: &mut TypeLayouts| layouts.of(module, ty).map(|layout| layout.size);
        (is_named && size(&mut old) != size(&mut new)) || old.offsets(module, ty) != new.offsets(module, ty)
    })?;
    let which = match module.ty(changed) {
        Type::Named(named) => format!("%{}", Escaped(module.str(named.name))),
        _ => String::from("a literal struct"),
    };
    let message = format_args!(
        "LLVM {} lays out {which} differently from LLVM {}, so code that relies on its size or offsets will go wrong",
        raising.to(),
        raising.from
    );
    Some(Warning::new(WarningKind::Target, message))
}

/// What the reader of release `to` makes of a layout string. A module that states no layout gets none.
pub(crate) fn upgraded_data_layout(layout: &[u8], triple: &[u8], to: Release) -> Vec<u8> {
    if layout.is_empty() {
        return Vec::new();
    }
    let mut items: Vec<&[u8]> = layout.split(|&byte| byte == b'-').collect();
    // Intel's MCU keeps its own alignment of i128, and MIPS's o32 ABI, known by its mangling, has no i128.
    let keeps_i128 = triple.ends_with(b"elfiamcu") || (triple.starts_with(b"mips") && items.contains(&&b"m:m"[..]));
    let is_for_target = |starts: &[&str]| starts.iter().any(|start| triple.starts_with(start.as_bytes()));
    for &(_, _, edit) in EDITS.iter().filter(|row| row.0.contains(to) && is_for_target(row.1)) {
        match edit {
            LayoutEdit::Add("i128:", ..) if keeps_i128 => {}
            LayoutEdit::Add(key, ..) if items.iter().any(|item| item.starts_with(key.as_bytes())) => {}
            LayoutEdit::Add(_, item, place) => {
                place.find(&items).into_iter().for_each(|at| items.insert(at, item.as_bytes()))
            }
            LayoutEdit::Replace(old, new) => {
                items.iter_mut().filter(|item| **item == old.as_bytes()).for_each(|item| *item = new.as_bytes());
            }
        }
    }
    items.join(&b'-')
}

/// The layout string with the items that its target has in `release`, and without those that later releases added.
///
/// Only the items that LLVM's reader adds are known here. Without an item, a type may have another size or alignment.
///
/// ```
/// use bitlathe_ir::Release;
///
/// let layout = bitlathe_passes::older::data_layout_in(b"e-m:e-i64:64-i128:128", b"x86_64-linux", Release::major(9));
/// assert_eq!(layout, b"e-m:e-i64:64");
/// ```
pub fn data_layout_in(layout: &[u8], triple: &[u8], release: Release) -> Vec<u8> {
    let upgraded = upgraded_data_layout(layout, triple, release);
    let mut items: Vec<&[u8]> = upgraded.split(|&byte| byte == b'-').collect();
    let is_for_target = |starts: &[&str]| starts.iter().any(|start| triple.starts_with(start.as_bytes()));
    for &(_, _, edit) in EDITS.iter().rev().filter(|row| !row.0.contains(release) && is_for_target(row.1)) {
        match edit {
            LayoutEdit::Add(_, added, _) => items.retain(|item| added.split('-').all(|new| new.as_bytes() != *item)),
            LayoutEdit::Replace(old, new) => {
                items.iter_mut().filter(|item| **item == new.as_bytes()).for_each(|item| *item = old.as_bytes());
            }
        }
    }
    items.join(&b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_gains_only_what_its_target_had_gained_by_then() {
        let upgrade = |layout: &str, triple: &str, to| {
            upgraded_data_layout(layout.as_bytes(), triple.as_bytes(), Release::major(to))
        };
        let x86 = "e-m:e-i64:64-f80:128-S128";
        assert_eq!(upgrade(x86, "x86_64-pc-linux", 9), x86.as_bytes());
        assert_eq!(
            upgrade(x86, "x86_64-pc-linux", 18),
            b"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-S128"
        );
        assert_eq!(upgrade("E-m:e-i64:64", "s390x-ibm-linux", 22), b"E-m:e-i64:64");
        assert_eq!(upgrade("E-m:e-i64:64", "s390x-ibm-linux", 23), b"E-S64-m:e-i64:64");
        assert_eq!(upgrade("E-m:m-i64:64", "mips64-linux-gnu", 23), b"E-m:m-i64:64");
        assert_eq!(upgrade("", "amdgcn--", 23), b"");
    }
}
