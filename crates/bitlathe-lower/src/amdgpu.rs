//! What AMDGPU has respelled outside its intrinsics: the triple, the version of code objects, and sync scopes.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::{Escaped, FlagBehavior, Limits, Module, Release, Slot};
use bitlathe_passes::{Result, Warning, WarningKind};

use crate::amdgpu_math;
use crate::refusal::require;
use crate::release::Ability;

/// `from` is the release that the module was written for.
pub(crate) fn lower(module: &mut Module, from: Release, limits: &Limits, warnings: &mut Vec<Warning>) -> Result<()> {
    restore_amdgcn_triple(module);
    lower_code_object_version(module, from, warnings)?;
    widen_scopes(module)?;
    amdgpu_math::lower(module, from, limits, warnings)
}

/// `amdgpu9.0a-amd-amdhsa` becomes `amdgcn-amd-amdhsa`, and its functions name the processor `gfx90a`.
fn restore_amdgcn_triple(module: &mut Module) {
    let triple = module.header().triple.clone();
    let Some(rest) = triple.strip_prefix(b"amdgpu") else { return };
    if Ability::AmdgpuTriples.is_in(module.dialect().release()) {
        return;
    }
    let (version, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'-').unwrap_or(rest.len()));
    module.header_mut().triple = [b"amdgcn", rest].concat();
    let processor = match str::from_utf8(version).unwrap_or_default().split_once('.') {
        Some((major, minor)) if minor.len() == 2 => format!("gfx{major}{minor}"),
        Some((major, minor)) => format!("gfx{major}-{minor}-generic"),
        None if version.is_empty() => return,
        None => format!("gfx{}-generic", Escaped(version)),
    };
    for function in module.defined_functions() {
        if module.string_attr(function, Slot::Function, "target-cpu").is_none() {
            module.set_string_attr(function, Slot::Function, "target-cpu", &processor);
        }
    }
}

/// The implicit arguments of a kernel moved in version 5, so code that reads them needs a back end that agrees.
fn lower_code_object_version(module: &mut Module, from: Release, warnings: &mut Vec<Warning>) -> Result<()> {
    let release = module.dialect().release();
    let keys = ["amdhsa_code_object_version", "amdgpu_code_object_version"];
    let Some((key, version)) = keys.into_iter().find_map(|key| Some((key, module.module_flag_int(key)?))) else {
        return Ok(());
    };
    // Version 6 only added generic processors.
    if version > 500 && !Ability::CodeObject6.is_in(release) && Ability::CodeObject6.is_in(from) {
        module.set_module_flag_int(FlagBehavior::Error, key, 500);
    }
    let pointer = module.find_global("llvm.amdgcn.implicitarg.ptr");
    if version < 500 || pointer.is_none() || Ability::CodeObjectFlag.is_in(release) {
        return Ok(());
    }
    if let Some((reader, _)) =
        module.bodies().find(|(_, body)| body.insts().any(|inst| body.direct_callee(module, inst) == pointer))
    {
        let construct = "reading the implicit arguments of a code object of version 5";
        require(module, Some(reader), Ability::CodeObject5.since(), construct)?;
        let message =
            format_args!("LLVM {release} ignores the flag {key}: compile with --amdhsa-code-object-version=5");
        warnings.push(Warning::new(WarningKind::Lowered, message));
    }
    Ok(())
}

/// Replaces each sync scope that the release lacks with one that orders more.
fn widen_scopes(module: &mut Module) -> Result<()> {
    let release = module.dialect().release();
    let (has_one_space, has_cluster) = (Ability::OneSpaceScopes.is_in(release), Ability::ClusterScope.is_in(release));
    if has_one_space && has_cluster {
        return Ok(());
    }
    module.change_all_insts(|module, _, body, inst| {
        let Some(atomic) = body.inst_mut(inst).op.atomic_mut() else { return Ok(()) };
        let mut scope = module.str(atomic.scope).to_vec();
        if let Some(rest) = scope.strip_prefix(b"cluster").filter(|_| !has_cluster) {
            scope = [b"agent", rest].concat();
        }
        let all_spaces = scope.strip_suffix(b"-one-as").or(scope.strip_suffix(b"one-as"));
        atomic.scope = module.intern_str(all_spaces.filter(|_| !has_one_space).unwrap_or(&scope));
        Ok(())
    })
}
