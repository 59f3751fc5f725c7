//! What the verifier knows about an intrinsic from its declaration.
//!
//! LLVM checks the signature of each intrinsic that it knows, and takes any other function named `llvm.*` as declared.
//! So a module may call an intrinsic that is newer than its release. It may also use an older signature, which LLVM's
//! reader converts, but not a newer one.

use super::cause::{Check, cause, ensure, too_new};
use crate::{GlobalId, Intrinsic, Module, ReleaseRange, Signature, TypeId};

/// An intrinsic whose signature is known in the module's release.
#[derive(Clone, Copy)]
pub(super) struct KnownIntrinsic {
    /// It is `None` for the intrinsics that read a GPU's grid, which belong to one target.
    pub(super) generic: Option<Intrinsic>,
    fit: SignatureFit,
}

#[derive(Clone, Copy)]
enum SignatureFit {
    /// The declaration is right. The mask has a bit for each parameter that is `immarg`.
    Fits(u32),
    /// The declaration has the signature of these later releases.
    TooNew(ReleaseRange),
    Wrong,
}

impl KnownIntrinsic {
    pub(super) fn find(module: &Module, function: GlobalId) -> Option<Self> {
        let (name, ty) = (module.global_name(function), module.global(function).value_type());
        let (release, signature) = (module.dialect().release(), module.signature(ty)?);
        if reads_the_grid(name) {
            let fits = signature == Signature { result: TypeId::I32, params: &[], variadic: false };
            return Some(Self { generic: None, fit: if fits { SignatureFit::Fits(0) } else { SignatureFit::Wrong } });
        }
        let intrinsic = Intrinsic::from_name(name)?;
        let is_newer = |releases: ReleaseRange| releases.first() > release && !module.header().release_is_inferred;
        if is_newer(intrinsic.releases()) {
            return None;
        }
        let fit = match module.match_intrinsic(intrinsic, ty) {
            Some(found) if is_newer(found.releases()) => SignatureFit::TooNew(found.releases()),
            Some(found) => {
                let immediates = (0..signature.params.len().min(32) as u32).filter(|&param| found.is_immediate(param));
                SignatureFit::Fits(immediates.fold(0, |mask, param| mask | 1 << param))
            }
            None if !intrinsic.releases().contains(release) || is_ancient_form(intrinsic, signature) => return None,
            None => SignatureFit::Wrong,
        };
        Some(Self { generic: Some(intrinsic), fit })
    }

    /// Requires the declaration to have a signature that the release accepts. Returns the mask of its `immarg`
    /// parameters.
    #[inline]
    pub(super) fn check_signature(self, module: &Module, function: GlobalId) -> Check<u32> {
        match self.fit {
            SignatureFit::Fits(immediates) => Ok(immediates),
            SignatureFit::TooNew(releases) => Err(too_new!(module, releases, "this signature of {}", function)),
            SignatureFit::Wrong => {
                Err(cause!("{} cannot have type {}", function, module.global(function).value_type()))
            }
        }
    }
}

/// Before LLVM 3.1, `llvm.ctlz` and `llvm.cttz` had one parameter. Every later reader still converts that form.
fn is_ancient_form(intrinsic: Intrinsic, signature: Signature<'_>) -> bool {
    matches!(intrinsic, Intrinsic::CTLZ | Intrinsic::CTTZ) && signature.params == [signature.result]
}

/// Refuses a name such as `llvm.trap.1`, which is what declaring `llvm.trap` a second time gives.
///
/// This is stricter than LLVM's verifier. LLVM takes the name for an unknown function, and the program fails to link.
pub(super) fn check_not_renamed(module: &Module, function: GlobalId) -> Check {
    let name = module.global_name(function);
    let stem =
        name.iter().rposition(|byte| !byte.is_ascii_digit()).filter(|&dot| name[dot] == b'.' && dot + 1 < name.len());
    let original =
        stem.and_then(|dot| Intrinsic::from_name(&name[..dot])).filter(|_| Intrinsic::from_name(name).is_none());
    let Some(original) = original else { return Ok(()) };
    ensure!(
        !original.releases().contains(module.dialect().release()),
        "this is a second declaration of llvm.{}, and with its suffix LLVM does not know it as an intrinsic",
        original.name()
    );
    Ok(())
}

/// Whether this reads a position or a size in a GPU's grid, as `llvm.nvvm.read.ptx.sreg.tid.x` does.
fn reads_the_grid(name: &[u8]) -> bool {
    let [stem @ .., b'.', b'x' | b'y' | b'z'] = name else { return false };
    matches!(stem, b"llvm.amdgcn.workitem.id" | b"llvm.amdgcn.workgroup.id")
        || matches!(stem.strip_prefix(b"llvm.nvvm.read.ptx.sreg."), Some(b"tid" | b"ntid" | b"ctaid" | b"nctaid"))
}

/// Whether the intrinsic may throw, so that it can be the callee of an `invoke`.
pub(super) fn can_be_invoked(name: &[u8]) -> bool {
    const PREFIXES: [&str; 9] = [
        "llvm.coro.await.suspend.",
        "llvm.coro.destroy",
        "llvm.coro.resume",
        "llvm.donothing",
        "llvm.experimental.gc.statepoint",
        "llvm.experimental.patchpoint",
        "llvm.seh.",
        "llvm.wasm.rethrow",
        "llvm.wasm.throw",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
}

/// Whether LLVM reads calls of this intrinsic as `atomicrmw`, whatever their arguments.
pub(super) fn is_now_an_instruction(name: &[u8]) -> bool {
    let starts = [&b"atomic.dec"[..], b"atomic.inc", b"ds.f"];
    name.strip_prefix(b"llvm.amdgcn.").is_some_and(|rest| starts.iter().any(|start| rest.starts_with(start)))
}

/// The position of the argument that needs `elementtype`, if the intrinsic has one.
#[inline]
pub(super) fn typed_argument(name: &[u8], generic: Option<Intrinsic>) -> Option<u32> {
    match generic {
        Some(Intrinsic::PRESERVE_ARRAY_ACCESS_INDEX | Intrinsic::PRESERVE_STRUCT_ACCESS_INDEX) => Some(0),
        Some(Intrinsic::EXPERIMENTAL_GC_STATEPOINT) => Some(2),
        Some(_) => None,
        None => {
            let rest = name.strip_prefix(b"llvm.aarch64.").or_else(|| name.strip_prefix(b"llvm.arm."))?;
            match rest.split(|&byte| byte == b'.').next()? {
                b"ldaxr" | b"ldxr" | b"ldaex" | b"ldrex" => Some(0),
                b"stlxr" | b"stxr" | b"stlex" | b"strex" => Some(1),
                _ => None,
            }
        }
    }
}
