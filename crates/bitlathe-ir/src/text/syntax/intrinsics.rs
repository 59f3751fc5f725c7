//! The attributes of an intrinsic's declaration.
//!
//! As LLVM reads a module it gives each intrinsic the attributes in its table, whatever passes have done to them. That
//! table has 16,000 rows and changes with every release, so this undoes what the passes do instead.

use alloc::vec::Vec;

use super::release::TextChange;
use crate::{Attr, AttrKind as K, MemoryEffects, MemoryLocation, ModRef, Release};

/// What follows `llvm.` in the names that LLVM 14 or 22 knows, in order. A vendor's own intrinsic keeps its attributes.
#[rustfmt::skip]
const FAMILIES: &[&str] = &[
    "aarch64", "abs", "acos", "addressofreturnaddress", "adjust", "alloc", "allow", "amdgcn", "annotation",
    "arithmetic", "arm", "asan", "asin", "assume", "atan", "atan2", "bitreverse", "bpf", "bswap", "call", "callbr",
    "canonicalize", "ceil", "clear_cache", "clmul", "codeview", "convert", "copysign", "coro", "cos", "cosh",
    "ctlz", "ctpop", "cttz", "dbg", "debugtrap", "donothing", "dx", "eh", "exp", "exp10", "exp2", "expect",
    "experimental", "fabs", "fake", "floor", "flt", "fma", "fmuladd", "fptosi", "fptoui", "fptrunc", "frameaddress",
    "frexp", "fshl", "fshr", "gcread", "gcroot", "gcwrite", "get", "hexagon", "hwasan", "icall", "init",
    "instrprof", "invariant", "is", "launder", "ldexp", "lifetime", "llrint", "llround", "load", "localaddress",
    "localescape", "localrecover", "log", "log10", "log2", "loongarch", "loop", "lrint", "lround", "masked",
    "matrix", "maximum", "maximumnum", "maxnum", "memcpy", "memmove", "memset", "minimum", "minimumnum", "minnum",
    "mips", "modf", "nearbyint", "nvvm", "objc", "objectsize", "pcmarker", "pow", "powi", "ppc", "prefetch",
    "preserve", "protected", "pseudoprobe", "ptr", "ptrauth", "ptrmask", "public", "r600", "read_register",
    "read_volatile_register", "readcyclecounter", "readsteadycounter", "reloc", "reset", "returnaddress", "rint",
    "riscv", "round", "roundeven", "s390", "sadd", "scmp", "sdiv", "seh", "set", "sideeffect", "sin", "sincos",
    "sincospi", "sinh", "smax", "smin", "smul", "sponentry", "spv", "sqrt", "ssa", "sshl", "ssub", "stackaddress",
    "stackguard", "stackprotector", "stackrestore", "stacksave", "start", "stepvector", "strip", "swift", "tan",
    "tanh", "test", "thread", "threadlocal", "trap", "trunc", "type", "uadd", "ubsantrap", "ucmp", "udiv", "umax",
    "umin", "umul", "ushl", "usub", "va_copy", "va_end", "va_start", "var", "ve", "vector", "vp", "vscale", "wasm",
    "write_register", "x86", "xcore", "xray",
];

/// The only attributes of a function as a whole that the table gives.
#[rustfmt::skip]
const IN_THE_TABLE: &[K] = &[
    K::ARGMEMONLY, K::COLD, K::CONVERGENT, K::INACCESSIBLEMEMONLY, K::INACCESSIBLEMEM_OR_ARGMEMONLY, K::MEMORY,
    K::NOCALLBACK, K::NOCREATEUNDEFORPOISON, K::NODUPLICATE, K::NOFREE, K::NOMERGE, K::NORETURN, K::NOSYNC, K::NOUNWIND,
    K::READNONE, K::READONLY, K::SPECULATABLE, K::STRICTFP, K::WILLRETURN, K::WRITEONLY,
];

const UPDATES_ARGUMENTS: MemoryEffects = MemoryEffects::only(MemoryLocation::Arguments, ModRef::ReadWrite);
const READS_ARGUMENTS: MemoryEffects = MemoryEffects::only(MemoryLocation::Arguments, ModRef::Read);
const WRITES_ARGUMENTS: MemoryEffects = MemoryEffects::only(MemoryLocation::Arguments, ModRef::Write);
const WRITES_UNSEEN: MemoryEffects = MemoryEffects::only(MemoryLocation::Inaccessible, ModRef::Write);

/// How a name starts, and the effects that AddressSanitizer removes from it when it adds `nobuiltin`.
#[rustfmt::skip]
const SANITIZED: &[(&str, MemoryEffects)] = &[
    ("assume", WRITES_UNSEEN), ("invariant.", UPDATES_ARGUMENTS), ("lifetime.", UPDATES_ARGUMENTS),
    ("load.relative", READS_ARGUMENTS), ("masked.load", READS_ARGUMENTS), ("masked.scatter", MemoryEffects::WRITE),
    ("masked.store", WRITES_ARGUMENTS), ("memcpy", UPDATES_ARGUMENTS), ("memmove", UPDATES_ARGUMENTS),
    ("memset", WRITES_ARGUMENTS), ("trap", WRITES_UNSEEN), ("ubsantrap", WRITES_UNSEEN),
];

/// All that matters here about an intrinsic's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct IntrinsicFamily {
    is_amdgpu: bool,
    sanitized_row: Option<usize>,
}

impl IntrinsicFamily {
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.")?;
        let family = name.split(|&byte| byte == b'.').next()?;
        FAMILIES.binary_search_by_key(&family, |known| known.as_bytes()).ok()?;
        Some(Self {
            is_amdgpu: matches!(family, b"amdgcn" | b"r600"),
            sanitized_row: SANITIZED.iter().position(|row| name.starts_with(row.0.as_bytes())),
        })
    }

    /// Turns the attributes that its declaration has as a whole into those of the table.
    pub(crate) fn restore(self, attrs: &mut Vec<Attr>, release: Release) {
        let has = |kind| attrs.iter().any(|attr| attr.kind() == Some(kind));
        let only_reads =
            attrs.iter().filter_map(|&attr| MemoryEffects::from_attr(attr)).any(|effects| !effects.writes());
        // Most intrinsics have a default set, which holds `nofree` and `nosync`. In release 14, AMD's lacked it.
        let has_defaults = has(K::WILLRETURN)
            && if TextChange::IntrinsicsHaveNoCallback.is_in(release) { has(K::NOCALLBACK) } else { !self.is_amdgpu };
        let was_sanitized = has(K::NOBUILTIN) && !has(K::MEMORY) && K::MEMORY.releases().contains(release);

        let is_inferred = |kind| matches!(kind, K::NOFREE | K::NOSYNC) && only_reads && !has_defaults;
        attrs.retain(|attr| attr.kind().is_some_and(|kind| IN_THE_TABLE.contains(&kind) && !is_inferred(kind)));
        let lost = self.sanitized_row.filter(|_| was_sanitized);
        attrs.extend(lost.map(|row| Attr::Int(K::MEMORY, SANITIZED[row].1.to_word(release))));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn families_can_be_searched() {
        assert!(super::FAMILIES.is_sorted());
    }
}
