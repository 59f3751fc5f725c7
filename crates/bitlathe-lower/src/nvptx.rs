//! What NVPTX and AMDGPU have respelled outside their intrinsics: launch bounds, triples, flags and atomics.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::{
    CallConv, CmpXchg, Escaped, FlagBehavior, GlobalId, IdSet, Meta, MetaId, Module, Op, Release, Slot, TypeId,
};
use bitlathe_passes::{Result, Warning, WarningKind};

use crate::membars::{ThreadScope, atomic_part, make_orderings_explicit};
use crate::refusal::{refusal, require};
use crate::release::Ability;
use crate::walk::{callee_of, each_body, inst_ids};

const ANNOTATIONS: &str = "nvvm.annotations";

/// Each attribute that holds launch bounds, with the annotation that held each of its numbers.
const LAUNCH_BOUNDS: [(&str, &[&str]); 6] = [
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
];

pub(crate) fn lower(
    module: &mut Module,
    from: Release,
    trusts_target: bool,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    if is_nvptx(module) {
        if !trusts_target {
            keep_nvptx_orderings(module, from, warnings)?;
        }
        annotate_kernels(module, trusts_target)?;
    } else if is_amdgpu(module) {
        restore_amdgcn_triple(module);
        lower_code_object_version(module, from, warnings)?;
        widen_amdgpu_scopes(module)?;
    }
    Ok(())
}

pub(crate) fn is_nvptx(module: &Module) -> bool {
    module.header().triple.starts_with(b"nvptx")
}

pub(crate) fn is_amdgpu(module: &Module) -> bool {
    module.header().triple.starts_with(b"amdg")
}

/// NVPTX's back end once aborted on a fence or an ordered load, and took any other atomic for a relaxed one of the device.
///
/// An ordering that the back end of `from` ignores too is left alone. Front ends of that time asked for `seq_cst` where
/// CUDA promises no order, and a `membar` is slow.
fn keep_nvptx_orderings(module: &mut Module, from: Release, warnings: &mut Vec<Warning>) -> Result<()> {
    let release = module.dialect().release();
    let is_lost = |ability: Ability| ability.is_lost(from, release);
    let loses_scope = |op| match op {
        Op::AtomicRmw(..) => is_lost(Ability::PtxOrderedRmw),
        Op::CmpXchg(_) => is_lost(Ability::PtxScopedCmpXchg),
        _ => false,
    };
    let is_of_system =
        |op| atomic_part(op).is_some_and(|it| ThreadScope::named(module, it.scope) == ThreadScope::System);
    let is_narrowed = |op| loses_scope(op) && is_of_system(op);
    if let Some((function, _)) = module.bodies().find(|(_, body)| body.insts().any(|it| is_narrowed(body.inst(it).op)))
    {
        let message = format_args!(
            "LLVM {release} makes an atomic operation of the system, as in @{}, atomic only within one GPU",
            Escaped(module.global_name(function))
        );
        warnings.push(Warning::new(WarningKind::Lowered, message));
    }
    make_orderings_explicit(module, |op| match op {
        Op::AtomicRmw(..) => loses_scope(op),
        Op::CmpXchg(_) => loses_scope(op) || is_lost(Ability::PtxFencedCmpXchg),
        _ => !Ability::PtxFences.is_in(release),
    })
}

fn number(module: &mut Module, value: u64) -> MetaId {
    let value = module.int(TypeId::I32, value);
    module.add_meta(Meta::Value(value))
}

/// Lists NVPTX's kernels and their launch bounds in `!nvvm.annotations`, where older releases look for them.
fn annotate_kernels(module: &mut Module, trusts_target: bool) -> Result<()> {
    let release = module.dialect().release();
    let mut list = module.find_named_metadata(ANNOTATIONS).unwrap_or_default().to_vec();
    let key_of = |module: &Module, entry, key: &[u8]| {
        module.node(entry).and_then(|entry| module.meta_str(entry.operand(1)?)) == Some(key)
    };
    let takes_grid_constants = trusts_target || Ability::GridConstants.is_in(release);
    list.retain(|&entry| takes_grid_constants || !key_of(module, entry, b"grid_constant"));
    let listed = list.iter().filter(|&&entry| key_of(module, entry, b"kernel"));
    let listed: IdSet<GlobalId> =
        listed.filter_map(|&entry| module.meta_value(module.node(entry)?.operand(0)?)?.as_global()).collect();

    for function in module.functions().collect::<Vec<_>>() {
        let mut pairs: Vec<(&str, MetaId)> = Vec::new();
        if !Ability::LaunchBoundAttributes.is_in(release) {
            let conv = module.global(function).as_function().map(|function| function.conv);
            if conv == Some(CallConv::PTX_KERNEL) && !listed.contains(function) {
                pairs.push(("kernel", number(module, 1)));
            }
            take_launch_bounds(module, function, trusts_target, &mut pairs)?;
        }
        if takes_grid_constants && !Ability::GridConstantAttributes.is_in(release) {
            pairs.extend(grid_constants(module, function).map(|positions| ("grid_constant", positions)));
        }
        for (key, value) in pairs {
            let operands = [module.add_meta(Meta::Value(function.into())), module.add_meta_str(key), value];
            list.push(module.add_tuple(operands.map(Some)));
        }
    }
    if list != module.find_named_metadata(ANNOTATIONS).unwrap_or_default() {
        let name = module.intern_str(ANNOTATIONS);
        *module.named_metadata_mut(name) = list;
    }
    Ok(())
}

fn take_launch_bounds(
    module: &mut Module,
    function: GlobalId,
    trusts_target: bool,
    pairs: &mut Vec<(&'static str, MetaId)>,
) -> Result<()> {
    for (attribute, keys) in LAUNCH_BOUNDS {
        let Some(text) = module.string_attr(function, Slot::Function, attribute).map(<[u8]>::to_vec) else { continue };
        if attribute == "nvvm.cluster_dim" && !trusts_target {
            require(module, Some(function), Ability::ClusterDimensions.since(), "the attribute \"nvvm.cluster_dim\"")?;
        }
        for (&key, digits) in keys.iter().zip(text.split(|&byte| byte == b',')) {
            let Some(bound) = str::from_utf8(digits).ok().and_then(|digits| digits.trim().parse::<u32>().ok()) else {
                let cause = format_args!("\"{attribute}\"=\"{}\" is not a list of numbers", Escaped(&text));
                return Err(refusal(module, Some(function), cause));
            };
            pairs.push((key, number(module, bound.into())));
        }
        module.remove_string_attr(function, Slot::Function, attribute);
    }
    Ok(())
}

/// The list of the positions, counted from 1, of the parameters that are `"nvvm.grid_constant"`.
fn grid_constants(module: &mut Module, function: GlobalId) -> Option<MetaId> {
    let is_marked = |slot| module.string_attr(function, slot, "nvvm.grid_constant").is_some();
    let marked = module.attrs(module.global(function).attrs).iter().filter_map(|&(slot, _)| match slot {
        Slot::Param(position) if is_marked(slot) => Some(u64::from(position) + 1),
        _ => None,
    });
    let positions: Vec<_> = marked.collect::<Vec<_>>().into_iter().map(|at| Some(number(module, at))).collect();
    (!positions.is_empty()).then(|| module.add_tuple(positions))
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
    for function in module.bodies().map(|(function, _)| function).collect::<Vec<_>>() {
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
        module.bodies().find(|(_, body)| body.insts().any(|inst| callee_of(body, inst) == pointer))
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
fn widen_amdgpu_scopes(module: &mut Module) -> Result<()> {
    let release = module.dialect().release();
    let (has_one_space, has_cluster) = (Ability::OneSpaceScopes.is_in(release), Ability::ClusterScope.is_in(release));
    each_body(module, |module, _, body| {
        for inst in inst_ids(body) {
            let atomic = match &mut body.inst_mut(inst).op {
                Op::Fence(atomic) => Some(atomic),
                Op::Load(access)
                | Op::Store(access)
                | Op::AtomicRmw(_, access)
                | Op::CmpXchg(CmpXchg { access, .. }) => access.atomic.as_mut(),
                _ => None,
            };
            let Some(atomic) = atomic else { continue };
            let mut scope = module.str(atomic.scope).to_vec();
            if let Some(rest) = scope.strip_prefix(b"cluster").filter(|_| !has_cluster) {
                scope = [b"agent", rest].concat();
            }
            let all_spaces = scope.strip_suffix(b"-one-as").or(scope.strip_suffix(b"one-as"));
            atomic.scope = module.intern_str(all_spaces.filter(|_| !has_one_space).unwrap_or(&scope));
        }
        Ok(())
    })
}
