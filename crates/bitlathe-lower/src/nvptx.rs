//! What NVPTX has respelled outside its intrinsics: kernels, launch bounds and the orderings of atomics.

use alloc::vec::Vec;

use bitlathe_ir::{CallConv, Escaped, GlobalId, IdSet, Limits, Meta, MetaId, Module, Op, Release, Slot, TypeId};
use bitlathe_passes::{Result, Warning, WarningKind};

use crate::membars::{ThreadScope, make_orderings_explicit};
use crate::nvptx_math;
use crate::refusal::{refusal, require};
use crate::release::Ability;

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

/// `from` is the release that the module was written for. [`lower_with`](crate::driver::lower_with) explains `trusts_target`.
pub(crate) fn lower(
    module: &mut Module,
    from: Release,
    trusts_target: bool,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    if !trusts_target {
        keep_orderings(module, from, warnings)?;
        nvptx_math::lower(module, limits)?;
    }
    annotate_kernels(module, trusts_target)
}

/// NVPTX's back end once aborted on a fence or an ordered load, and took any other atomic for a relaxed one of the device.
///
/// An ordering that the back end of `from` ignores too is left alone. Front ends of that time asked for `seq_cst` where
/// CUDA promises no order, and a `membar` is slow.
fn keep_orderings(module: &mut Module, from: Release, warnings: &mut Vec<Warning>) -> Result<()> {
    let release = module.dialect().release();
    let is_lost = |ability: Ability| ability.is_lost(from, release);
    let loses_scope = |op| match op {
        Op::AtomicRmw(..) => is_lost(Ability::PtxOrderedRmw),
        Op::CmpXchg(_) => is_lost(Ability::PtxScopedCmpXchg),
        _ => false,
    };
    let is_of_system =
        |op: Op| op.atomic().is_some_and(|it| ThreadScope::named(module, it.scope) == ThreadScope::System);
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

/// The functions that `!nvvm.annotations` calls kernels.
pub(crate) fn annotated_kernels(module: &Module) -> IdSet<GlobalId> {
    let mut seen = IdSet::default();
    let entries = module.listed(ANNOTATIONS).filter(|entry| seen.insert(entry.id()));
    let marked = entries.filter(|entry| entry.operands().flatten().any(|key| key.as_bytes() == Some(b"kernel")));
    marked.filter_map(|entry| entry.operands().next()??.as_global()).collect()
}

/// Adds `!{ptr @function, !"key", value}` to `!nvvm.annotations`.
pub(crate) fn annotate(module: &mut Module, function: GlobalId, key: &str, value: MetaId) {
    let operands = [module.add_meta(Meta::Value(function.into())), module.add_meta_str(key), value];
    let (entry, list) = (module.add_tuple(operands.map(Some)), module.intern_str(ANNOTATIONS));
    module.named_metadata_mut(list).push(entry);
}

/// Lists NVPTX's kernels and their launch bounds in `!nvvm.annotations`, where older releases look for them.
fn annotate_kernels(module: &mut Module, trusts_target: bool) -> Result<()> {
    let release = module.dialect().release();
    let takes_grid_constants = trusts_target || Ability::GridConstants.is_in(release);
    if let Some(list) = module.find_named_metadata(ANNOTATIONS).filter(|_| !takes_grid_constants) {
        let key_of = |entry| module.meta_str(module.node(entry)?.operand(1)?);
        let others = list.iter().copied().filter(|&entry| key_of(entry) != Some(b"grid_constant")).collect();
        module.set_named_metadata(ANNOTATIONS, others);
    }
    let listed = annotated_kernels(module);

    for function in module.functions().collect::<Vec<_>>() {
        if !Ability::LaunchBoundAttributes.is_in(release) {
            let conv = module.global(function).as_function().map(|function| function.conv);
            if conv == Some(CallConv::PTX_KERNEL) && !listed.contains(function) {
                let one = module.add_meta_int(TypeId::I32, 1);
                annotate(module, function, "kernel", one);
            }
            move_launch_bounds(module, function, trusts_target)?;
        }
        if takes_grid_constants
            && !Ability::GridConstantAttributes.is_in(release)
            && let Some(positions) = grid_constants(module, function)
        {
            annotate(module, function, "grid_constant", positions);
        }
    }
    Ok(())
}

fn move_launch_bounds(module: &mut Module, function: GlobalId, trusts_target: bool) -> Result<()> {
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
            let bound = module.add_meta_int(TypeId::I32, bound.into());
            annotate(module, function, key, bound);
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
    let positions: Vec<_> =
        marked.collect::<Vec<_>>().into_iter().map(|at| Some(module.add_meta_int(TypeId::I32, at))).collect();
    (!positions.is_empty()).then(|| module.add_tuple(positions))
}
