//! The layout string that an older back end expects.

use alloc::vec::Vec;

use bitlathe_ir::{Escaped, Module, Release};
use bitlathe_passes::{Result, Triple, older};

use crate::refusal::require;
use crate::release::is_before;

/// The layout of x86-64 in LLVM 7.
pub(super) const X86_64: &[u8] = b"e-m:e-i64:64-f80:128-n8:16:32:64-S128";

/// The items that a target gained and that LLVM's reader does not add, so that raising does not know them. Each row has
/// the release, how the architecture's name starts, and how the item starts.
const UNANNOUNCED_ITEMS: &[(u8, &str, &str)] = &[
    (9, "", "F"),
    (9, "amdgcn", "ni:"),
    (12, "", "G"),
    (12, "powerpc64", "v256:"),
    (12, "powerpc64", "v512:"),
    (13, "powerpc64", "S128"),
    (13, "wasm", "ni:"),
    (14, "wasm", "p10:"),
    (14, "wasm", "p20:"),
    (16, "s390x", "v128:"),
    (17, "powerpc", "F"),
    (21, "nvptx", "p6:"),
    (21, "nvptx", "p7:"),
    (22, "nvptx", "i256:"),
];

pub(super) fn older_layout(module: &Module, newer: &[u8]) -> Result<Vec<u8>> {
    let (release, triple) = (module.dialect().release(), &module.header().triple);
    let layout = older::data_layout_in(newer, triple, release);
    let mut items: Vec<&[u8]> = layout.split(|&byte| byte == b'-').collect();
    for &(since, target, start) in UNANNOUNCED_ITEMS {
        if is_before(release, since) && Triple::of(module).is_any(&[target]) {
            items.retain(|item| !item.starts_with(start.as_bytes()));
        }
    }
    for item in &items {
        let first = match *item {
            [b'p', b'e' | b'u', ..] => 22,
            _ if item.contains(&b'(') => 22,
            [b'p', b'o' | b'z', ..] | b"ve" => 23,
            _ => continue,
        };
        require(module, None, Release::major(first), format_args!("`{}` in the data layout", Escaped(item)))?;
    }
    Ok(items.join(&b'-'))
}
