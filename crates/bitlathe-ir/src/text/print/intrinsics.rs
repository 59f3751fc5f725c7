//! The function attributes that the declaration of an intrinsic prints with.
//!
//! When LLVM reads a module, it replaces the attributes of each intrinsic with those in its own table. So llvm-dis
//! never shows what passes have added to them, such as `mustprogress`. To print the same, this takes the attributes of
//! a generic intrinsic from our table. For the intrinsics of targets there is no table here, so it removes what passes
//! add.

use alloc::vec::Vec;

use hashbrown::HashSet;

use crate::text::syntax::release::{OLDEST_TEXT, TextChange};
use crate::{Attr, AttrKind as K, GlobalId, Intrinsic, MemoryEffects, Module, Release, Slot};

/// The targets that have intrinsics, as they follow `llvm.` in a name. Another vendor's intrinsics keep their
/// attributes.
#[rustfmt::skip]
const TARGETS: &[&str] = &[
    "aarch64", "amdgcn", "arm", "bpf", "dx", "hexagon", "loongarch", "mips", "nvvm", "ppc", "r600", "riscv", "s390",
    "spv", "ve", "wasm", "x86", "xcore",
];

/// The only function attributes that LLVM's table gives to any intrinsic.
#[rustfmt::skip]
const FROM_THE_TABLE: &[K] = &[
    K::ARGMEMONLY, K::COLD, K::CONVERGENT, K::INACCESSIBLEMEMONLY, K::INACCESSIBLEMEM_OR_ARGMEMONLY, K::MEMORY,
    K::NOCALLBACK, K::NOCREATEUNDEFORPOISON, K::NODUPLICATE, K::NOFREE, K::NOMERGE, K::NORETURN, K::NOSYNC, K::NOUNWIND,
    K::READNONE, K::READONLY, K::SPECULATABLE, K::STRICTFP, K::WILLRETURN, K::WRITEONLY,
];

/// An intrinsic that LLVM knows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PrintedIntrinsic {
    Generic(Intrinsic),
    OfTarget { is_amdgpu: bool },
}

impl PrintedIntrinsic {
    pub(super) fn of(module: &Module, id: GlobalId) -> Option<Self> {
        let rest = module.global_name(id).strip_prefix(b"llvm.").filter(|_| module.is_intrinsic(id))?;
        if let Some(intrinsic) = module.intrinsic(id) {
            let is_known = intrinsic.releases().contains(module.dialect().release().max(OLDEST_TEXT));
            return is_known.then_some(Self::Generic(intrinsic));
        }
        let target = rest.split(|&byte| byte == b'.').next()?;
        let is_known = TARGETS.iter().any(|known| known.as_bytes() == target);
        is_known.then_some(Self::OfTarget { is_amdgpu: matches!(target, b"amdgcn" | b"r600") })
    }

    /// Turns the function attributes of the declaration into those that LLVM would give it.
    pub(super) fn restore(self, attrs: &mut Vec<Attr>, release: Release) {
        match self {
            Self::Generic(intrinsic) => {
                let all = intrinsic.attrs(release.max(OLDEST_TEXT)).into_iter().flatten();
                *attrs = all.filter(|&(slot, _)| slot == Slot::Function).map(|(_, attr)| attr).collect();
                // A row can name an attribute that later releases also give it by default.
                let mut seen = HashSet::new();
                attrs.retain(|&attr| seen.insert(attr));
            }
            Self::OfTarget { is_amdgpu } => remove_inferred(attrs, is_amdgpu, release),
        }
    }
}

fn remove_inferred(attrs: &mut Vec<Attr>, is_amdgpu: bool, release: Release) {
    let has = |kind| attrs.iter().any(|attr| attr.kind() == Some(kind));
    let only_reads = attrs.iter().filter_map(|&attr| MemoryEffects::from_attr(attr)).any(|effects| !effects.writes());
    // Passes infer `nofree` and `nosync` for a function that only reads. But most intrinsics also get both from LLVM's
    // default set of attributes. Only that set has `nocallback`, so `nocallback` shows that they came from there. In
    // LLVM 14 the set had no `nocallback`, and AMD's intrinsics did not use it.
    let has_defaults = has(K::WILLRETURN)
        && if TextChange::IntrinsicsHaveNoCallback.is_in(release) { has(K::NOCALLBACK) } else { !is_amdgpu };
    let is_inferred = |kind| matches!(kind, K::NOFREE | K::NOSYNC) && only_reads && !has_defaults;
    attrs.retain(|attr| attr.kind().is_some_and(|kind| FROM_THE_TABLE.contains(&kind) && !is_inferred(kind)));
}
