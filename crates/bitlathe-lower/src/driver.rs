//! The steps of lowering, in their order, and the last check that nothing too new is left.

use alloc::vec::Vec;

use bitlathe_ir::{Dialect, FlagBehavior, Limits, Module, Pointers, Release};
use bitlathe_passes::{Error, ErrorKind, Result, Triple, Warning, older, raise_with_limits};

use crate::refusal::refusal;
use crate::release::{Ability, TARGETS};
use crate::{
    amdgpu, back_ends, constants, debug, expansions, instructions, intrinsics, labels, layout, nvptx, pointees, x86,
};

/// Rewrites a valid module so that it holds only what `release` has. A module that is older is raised instead.
///
/// The warnings say what was left out of the debug info. Hints to the optimiser are weakened without a warning.
///
/// # Errors
/// [`ErrorKind::Release`] if `release` is not among [`TARGETS`], or if the module uses something that it can neither
/// hold nor express. [`ErrorKind::Limit`] if the new code would pass [`Limit::Expansion`](bitlathe_ir::Limit::Expansion).
/// After an error the module may be lowered in part, and is of no further use.
pub fn lower(module: &mut Module, release: Release, limits: &Limits) -> Result<Vec<Warning>> {
    lower_with(module, release, limits, false)
}

/// Does what [`lower`] does. A vendor's compiler can know more about its target than the LLVM inside it, so with
/// `trusts_target` the target's intrinsics and annotations are kept even if `release` lacks them.
pub(crate) fn lower_with(
    module: &mut Module,
    release: Release,
    limits: &Limits,
    trusts_target: bool,
) -> Result<Vec<Warning>> {
    if !TARGETS.contains(release) {
        return Err(Error::new(ErrorKind::Release, format_args!("a module can be lowered only to {TARGETS}")));
    }
    let own = module.dialect();
    // An inferred release is only the oldest that could have written the module, so such a module may be newer.
    if own.release() < release || (own.release() == release && !module.header().release_is_inferred) {
        return raise_with_limits(module, release, limits);
    }
    // From here on, whatever a step declares is in the form of the older release.
    let usual = Dialect::new(release);
    module.set_dialect(usual.with_pointers(own.pointers()).with_debug_form(own.debug_form()));
    module.confirm_release();

    let mut warnings = Vec::new();
    if Triple::of(module).is_nvptx() {
        nvptx::lower(module, own.release(), trusts_target, limits, &mut warnings)?;
    } else if Triple::of(module).is_amdgpu() {
        amdgpu::lower(module, own.release(), limits, &mut warnings)?;
    }
    lower_header(module);
    intrinsics::restore_older_forms(module, own.release())?;
    expansions::expand_what_is_lacking(module, limits)?;
    intrinsics::refuse_unknown(module, own.release(), trusts_target)?;
    back_ends::refuse_what_aborts(module)?;
    x86::lower(module, own.release(), &mut warnings)?;
    labels::pass_addresses(module)?;
    layout::lower(module, own.release(), limits)?;
    // This needs `elementtype` and the types in `byval`, which the step for instructions may drop.
    pointees::retype(module, if own.pointers() == Pointers::Typed { Pointers::Typed } else { usual.pointers() })?;
    intrinsics::rename(module);
    let lost_variables = debug::lower(module, &mut warnings)?;
    constants::lower(module, limits)?;
    instructions::lower(module, lost_variables)?;

    match module.misfits(module.dialect()).first() {
        Some(misfit) => Err(refusal(module, misfit.global, misfit)),
        None => Ok(warnings),
    }
}

fn lower_header(module: &mut Module) {
    const DWARF_VERSION: &str = "Dwarf Version";
    let release = module.dialect().release();
    older::restore_module_flags(module, release);
    if let Some(version) = module.module_flag_int(DWARF_VERSION)
        && !Ability::MaximalDwarfVersion.is_in(release)
    {
        let highest = if Ability::Dwarf5.is_in(release) { 5 } else { 4 };
        module.set_module_flag_int(FlagBehavior::Warning, DWARF_VERSION, version.min(highest) as u32);
    }
    // Without its properties, assembly is assembled for the processor that the whole module is compiled for.
    let header = module.header_mut();
    if header.asm_pieces().any(|(_, properties)| !properties.releases().contains(release)) {
        let text = core::mem::take(&mut header.asm);
        header.clear_asm();
        header.asm = text;
    }
}
