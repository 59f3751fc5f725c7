//! What the verifier knows about intrinsics by name.

use super::release::Rule;
use crate::{Module, Signature, Type, TypeId};

/// Signatures by name, with every form that some release wrote. LLVM upgrades the older forms as it reads.
///
/// A form is the result and then the parameters, a letter each. `#` before a parameter means it must be a literal.
///
/// | Fixed | Any type of a kind | Follows the first capital |
/// |---|---|---|
/// | `v` void, `m` metadata, `p` pointer | `I` integer, `F` float, `P` pointer, or vectors of those | `=` the same, `e` its element |
/// | `b` i1, `c` i8, `w` i32, `l` i64 | `V` vector, `A` anything | `k` its mask, `o` it and its mask |
fn forms(name: &str) -> Option<&'static str> {
    Some(match name {
        "abs" => "I=#b",
        "bitreverse" | "bswap" | "ctpop" => "I=",
        "ctlz" | "cttz" => "I=#b I=",
        "smax" | "smin" | "umax" | "umin" | "expect" => "I==",
        "sadd.sat" | "ssub.sat" | "sshl.sat" | "uadd.sat" | "usub.sat" | "ushl.sat" => "I==",
        "fshl" | "fshr" => "I===",
        "sadd.with.overflow" | "ssub.with.overflow" | "smul.with.overflow" => "oI=",
        "uadd.with.overflow" | "usub.with.overflow" | "umul.with.overflow" => "oI=",
        "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix" | "smul.fix.sat" | "umul.fix.sat" => "I==#w",
        "scmp" | "ucmp" => "III",

        "sqrt" | "sin" | "cos" | "tan" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => "F=",
        "fabs" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" | "canonicalize" => "F=",
        "pow" | "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" => "F==",
        "fma" | "fmuladd" => "F===",
        "powi" | "ldexp" => "F=I",
        "lrint" | "llrint" | "lround" | "llround" | "fptosi.sat" | "fptoui.sat" => "IF",
        "is.fpclass" => "kF#w",

        "vector.reduce.add" | "vector.reduce.mul" | "vector.reduce.and" | "vector.reduce.or" | "vector.reduce.xor" => {
            "eV"
        }
        "vector.reduce.smax" | "vector.reduce.smin" | "vector.reduce.umax" | "vector.reduce.umin" => "eV",
        "vector.reduce.fmax" | "vector.reduce.fmin" => "eV",
        "vector.reduce.fadd" | "vector.reduce.fmul" => "eeV",
        "masked.load" => "Vpk= Vp#wk=",
        "masked.store" => "vVpk vVp#wk",
        "masked.gather" => "VPk= VP#wk=",
        "masked.scatter" => "vVPk vVP#wk",

        "memcpy" | "memmove" | "memcpy.inline" => "vppI#b vppI#w#b",
        "memset" | "memset.inline" => "vpcI#b vpcI#w#b",
        "lifetime.start" | "lifetime.end" => "vp v#lp",
        "invariant.start" => "p#lp",
        "invariant.end" => "vp#lp",
        "objectsize" => "Ip#b#b#b Ip#b#b Ip#b",
        "prefetch" => "vp#w#w#w",
        "ptrmask" => "PPI",
        "threadlocal.address" | "launder.invariant.group" | "strip.invariant.group" => "P=",

        "va_start" | "va_end" | "stackrestore" => "vp",
        "va_copy" | "stackprotector" => "vpp",
        "stacksave" => "p",
        "returnaddress" | "frameaddress" => "p#w",
        "eh.typeid.for" => "wp",
        "trap" | "debugtrap" | "donothing" | "sideeffect" => "v",
        "ubsantrap" => "v#c",
        "assume" => "vb",
        "is.constant" => "bA",
        "vscale" => "I",

        "dbg.declare" | "dbg.addr" => "vmmm vmm",
        "dbg.value" => "vmmm vmlmm vmlm",
        "dbg.assign" => "vmmmmmm",
        "dbg.label" | "experimental.noalias.scope.decl" => "vm",
        _ if reads_the_grid(name) => "w",
        _ => return None,
    })
}

/// The starts of the names of the intrinsics that may throw.
pub(super) const INVOKABLE: [&str; 9] = [
    "coro.await.suspend.",
    "coro.destroy",
    "coro.resume",
    "donothing",
    "experimental.gc.statepoint",
    "experimental.patchpoint",
    "seh.",
    "wasm.rethrow",
    "wasm.throw",
];

/// Whether LLVM reads calls of this intrinsic as `atomicrmw`, whatever their arguments.
pub(super) fn is_now_an_instruction(name: &[u8]) -> bool {
    let starts = [&b"atomic.dec"[..], b"atomic.inc", b"ds.f"];
    name.strip_prefix(b"llvm.amdgcn.").is_some_and(|rest| starts.iter().any(|start| rest.starts_with(start)))
}

/// Whether this reads a position or a size in a GPU's grid, as `nvvm.read.ptx.sreg.tid.x` does.
fn reads_the_grid(name: &str) -> bool {
    let Some((stem, "x" | "y" | "z")) = name.rsplit_once('.') else { return false };
    matches!(stem, "amdgcn.workitem.id" | "amdgcn.workgroup.id")
        || matches!(stem.strip_prefix("nvvm.read.ptx.sreg."), Some("tid" | "ntid" | "ctaid" | "nctaid"))
}

/// The argument whose pointee an intrinsic must be told.
pub(super) fn typed_argument(name: &[u8]) -> Option<u32> {
    if !matches!(name, [b'a', b'a' | b'r', ..] | [b'p', b'r', ..] | [b'e', b'x', ..]) {
        return None;
    }
    match without_type_suffix(str::from_utf8(name).ok()?) {
        "aarch64.ldaxr" | "aarch64.ldxr" | "arm.ldaex" | "arm.ldrex" => Some(0),
        "preserve.array.access.index" | "preserve.struct.access.index" => Some(0),
        "aarch64.stlxr" | "aarch64.stxr" | "arm.stlex" | "arm.strex" => Some(1),
        "experimental.gc.statepoint" => Some(2),
        _ => None,
    }
}

/// What a declaration says about the calls of a known intrinsic.
#[derive(Clone, Copy)]
pub(super) struct Intrinsic {
    pub(super) kind: Kind,
    /// A bit for each parameter that must be a literal, unless the declaration fits no form.
    pub(super) literals: Option<u8>,
}

/// The intrinsics that have rules beyond their signature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    Assume,
    Bswap,
    DebugAssign,
    DebugDeclare,
    DebugLabel,
    DebugValue,
    IsFpClass,
    Lifetime,
    Prefetch,
    PtrMask,
    ThreadLocalAddress,
    VaStart,
}

impl Intrinsic {
    /// `name` lacks the leading `llvm.`.
    pub(super) fn find(module: &Module, name: &[u8], ty: TypeId) -> Option<Self> {
        let (full, signature) = (str::from_utf8(name).ok()?, module.signature(ty)?);
        let name = without_type_suffix(full);
        let is_unknown_yet = (name.starts_with("vector.reduce.") && !Rule::ReductionIntrinsics.holds_in(module))
            || (name.ends_with(".sat") && !Rule::SaturatingIntrinsics.holds_in(module));
        let forms = forms(name).filter(|_| !is_unknown_yet)?;
        if name != full && !forms.contains(|letter: char| letter == 'p' || letter.is_ascii_uppercase()) {
            return None;
        }
        let kind = match name {
            "assume" => Kind::Assume,
            "bswap" => Kind::Bswap,
            "dbg.assign" => Kind::DebugAssign,
            "dbg.declare" => Kind::DebugDeclare,
            "dbg.label" => Kind::DebugLabel,
            "dbg.value" | "dbg.addr" => Kind::DebugValue,
            "is.fpclass" => Kind::IsFpClass,
            "lifetime.start" | "lifetime.end" => Kind::Lifetime,
            "prefetch" => Kind::Prefetch,
            "ptrmask" => Kind::PtrMask,
            "threadlocal.address" => Kind::ThreadLocalAddress,
            "va_start" => Kind::VaStart,
            _ => Kind::Plain,
        };
        Some(Self { kind, literals: forms.split(' ').find(|form| fits(module, form, signature)).map(literals) })
    }
}

/// Cuts `memcpy.p0.p0.i64` to `memcpy`. LLVM corrects a wrong suffix by itself.
fn without_type_suffix(name: &str) -> &str {
    let starts_with_type = |rest: &str| {
        let after = ["nxv", "ppcf", "bf", "i", "f", "p", "v", "a"].iter().find_map(|prefix| rest.strip_prefix(prefix));
        after.is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()))
    };
    name.match_indices('.').find(|&(at, _)| starts_with_type(&name[at + 1..])).map_or(name, |(at, _)| &name[..at])
}

fn fits(module: &Module, form: &str, signature: Signature<'_>) -> bool {
    let letters = form.bytes().filter(|&letter| letter != b'#');
    let pairs = letters.clone().zip([signature.result].into_iter().chain(signature.params.iter().copied()));
    let model = pairs.clone().find(|(letter, _)| letter.is_ascii_uppercase()).map_or(TypeId::VOID, |(_, ty)| ty);
    !signature.variadic && letters.count() == 1 + signature.params.len() && { pairs }
        .all(|(letter, ty)| suits(module, letter, ty, model))
}

fn suits(module: &Module, letter: u8, ty: TypeId, model: TypeId) -> bool {
    let is_mask = |ty| module.scalar_type(ty) == TypeId::I1 && module.vector_len(ty) == module.vector_len(model);
    match (letter, module.ty(module.scalar_type(ty))) {
        (b'I', Type::Int(_)) | (b'F', Type::Float(_)) | (b'P', Type::Pointer { .. }) | (b'A', _) => true,
        (b'V', _) => module.vector_len(ty).is_some(),
        (b'p', _) => module.address_space(ty).is_some(),
        (b'=', _) => ty == model,
        (b'e', _) => ty == module.scalar_type(model),
        (b'k', _) => is_mask(ty),
        (b'o', _) => matches!(module.struct_fields(ty), Some(&[value, mask]) if value == model && is_mask(mask)),
        _ => matches!(
            (letter, ty),
            (b'v', TypeId::VOID)
                | (b'm', TypeId::METADATA)
                | (b'b', TypeId::I1)
                | (b'c', TypeId::I8)
                | (b'w', TypeId::I32)
                | (b'l', TypeId::I64)
        ),
    }
}

fn literals(form: &str) -> u8 {
    form.match_indices('#').enumerate().fold(0, |bits, (earlier, (at, _))| bits | 1 << (at - earlier - 1))
}
