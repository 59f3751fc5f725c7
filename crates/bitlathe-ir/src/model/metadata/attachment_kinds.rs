//! The kinds of metadata attachment that LLVM defines itself.

use crate::model::release::range::releases;
use crate::{Release, ReleaseRange};

/// In the order of LLVM's numbers for them.
#[rustfmt::skip]
const KINDS: &[(ReleaseRange, &[&str])] = &[
    (releases!(), &["dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct"]),
    (releases!(3.3..), &["invariant.load"]),
    (releases!(3.6..), &["alias.scope", "noalias", "nontemporal", "llvm.mem.parallel_loop_access", "nonnull"]),
    (releases!(3.7..), &["dereferenceable", "dereferenceable_or_null"]),
    (releases!(3.8..), &["make.implicit", "unpredictable", "invariant.group", "align"]),
    (releases!(3.9..), &["llvm.loop", "type"]),
    (releases!(4..), &["section_prefix", "absolute_symbol"]),
    (releases!(5..), &["associated"]),
    (releases!(6..), &["callees", "irr_loop"]),
    (releases!(8..), &["llvm.access.group"]),
    (releases!(9..), &["callback", "llvm.preserve.access.index"]),
    (releases!(10..), &["vcall_visibility"]),
    (releases!(12..), &["noundef", "annotation"]),
    (releases!(15..), &["nosanitize", "func_sanitize", "exclude", "memprof", "callsite"]),
    (releases!(16..), &["kcfi_type", "pcsections", "DIAssignID"]),
    (releases!(18..), &["coro.outside.frame"]),
    (releases!(19..), &["mmra"]),
    (releases!(20..), &["noalias.addrspace"]),
    (releases!(22..), &["callee_type", "nofree", "captures", "alloc_token", "implicit.ref"]),
    (releases!(23..), &[
        "nofpclass", "call_target", "inline_history", "elf_section_properties", "guid", "mem.cache_hint",
        "block.uniformity.profile", "callgraph",
    ]),
];

impl Release {
    /// The kinds of attachment that this release defines, in the order that it prints them. A module may also use
    /// kinds of its own, in any release.
    pub fn attachment_kinds(self) -> impl Iterator<Item = &'static str> {
        KINDS.iter().filter(move |(releases, _)| releases.contains(self)).flat_map(|(_, kinds)| kinds.iter().copied())
    }
}
